//! Which of Linecard's CustomResourceDefinitions the cluster has.

use std::collections::BTreeMap;

use linecard_api::Kind;

/// Whether a kind's CustomResourceDefinition is there to stay.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Definition {
    Installed,
    Terminating,
}

#[derive(Clone)]
pub(crate) struct Definitions {
    known: BTreeMap<&'static Kind, Definition>,
    /// Worked out once, because every drift check asks.
    lost: Option<&'static Kind>,
}

impl Default for Definitions {
    fn default() -> Self {
        Self::new(BTreeMap::new())
    }
}

impl Definitions {
    pub(super) fn new(known: BTreeMap<&'static Kind, Definition>) -> Self {
        let lost = Kind::all().find(|kind| match known.get(kind) {
            Some(definition) => *definition == Definition::Terminating,
            None => !kind.is_optional(),
        });
        Self { known, lost }
    }

    pub(crate) fn get(&self, kind: &'static Kind) -> Option<Definition> {
        self.known.get(kind).copied()
    }

    /// A kind whose CRD is going, or is required and missing.
    pub(crate) fn lost(&self) -> Option<&'static Kind> {
        self.lost
    }
}

#[cfg(test)]
mod tests {
    use linecard_api::Role;

    use super::*;

    #[test]
    fn compatible_definitions_may_be_missing_but_none_may_be_going() {
        assert!(Definitions::default().lost().is_some());
        let mut known: BTreeMap<_, _> =
            Kind::all().filter(|it| !it.is_optional()).map(|it| (it, Definition::Installed)).collect();
        assert_eq!(Definitions::new(known.clone()).lost(), None);
        let compatible = Role::Defaults.kinds().last().unwrap();
        known.insert(compatible, Definition::Terminating);
        assert_eq!(Definitions::new(known).lost(), Some(compatible));
    }
}
