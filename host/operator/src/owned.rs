//! Configs that the operator makes for an owner: a bundle's, and a Device's prerequisites.

use linecard_api::{DeviceConfig, Object, Spec};

use crate::Error;
use crate::cluster::Cluster;

/// What it takes for a config to be as its owner wants it.
#[derive(Debug, PartialEq)]
pub(crate) enum Step {
    Keep,
    Create,
    Update(Box<DeviceConfig>),
    /// The name belongs to a config that is someone else's.
    Taken,
}

pub(crate) fn step<O: Spec>(owner: &Object<O>, wanted: &DeviceConfig, existing: Option<&DeviceConfig>) -> Step {
    let Some(existing) = existing else { return Step::Create };
    if !existing.is_controlled_by(owner) {
        return Step::Taken;
    }
    let has_labels = wanted.labels().iter().all(|(name, value)| existing.labels().get(name) == Some(value));
    if existing.spec == wanted.spec && has_labels || existing.is_terminating() {
        return Step::Keep;
    }
    let mut updated = DeviceConfig { spec: wanted.spec.clone(), ..existing.clone() };
    updated.metadata.labels.get_or_insert_default().extend(wanted.labels().clone());
    Step::Update(Box::new(updated))
}

pub(crate) fn taken(wanted: &DeviceConfig) -> String {
    format!("{}/{} already exists and has another owner, or none", wanted.kind.name, wanted.name())
}

impl Cluster {
    /// The watch tells of the result, which brings the owner's next run.
    pub(crate) async fn take(&self, step: &Step, wanted: &DeviceConfig) -> Result<(), Error> {
        match step {
            Step::Create => self.create(wanted).await.map(drop),
            Step::Update(updated) => self.replace(updated).await.map(drop),
            Step::Keep | Step::Taken => Ok(()),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::fixtures::{config, device};

    #[test]
    fn only_an_owned_config_is_brought_into_line() {
        let owner = device("d");
        let mut wanted = config("c");
        wanted.metadata.owner_references = Some(vec![owner.as_controller()]);
        assert_eq!(step(&owner, &wanted, None), Step::Create);
        assert_eq!(step(&owner, &wanted, Some(&wanted)), Step::Keep);
        assert_eq!(step(&owner, &wanted, Some(&config("c"))), Step::Taken);

        let mut edited = wanted.clone();
        edited.spec.dry_run = true;
        edited.metadata.finalizers = Some(vec!["example.com/theirs".to_owned()]);
        let Step::Update(updated) = step(&owner, &wanted, Some(&edited)) else { panic!("not updated") };
        assert_eq!((&updated.spec, &updated.metadata.finalizers), (&wanted.spec, &edited.metadata.finalizers));
    }
}
