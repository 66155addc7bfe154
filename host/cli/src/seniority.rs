//! The order in which a device's configs were first applied.
//!
//! Files have no age, so without it a new config would win a conflict by its name and overwrite what is in service.

use std::path::PathBuf;

use linecard_intent::{Claim, ObjectName};

use crate::state::{read_json, write_json};

pub(crate) struct Seniority {
    path: PathBuf,
    oldest_first: Vec<ObjectName>,
}

impl Seniority {
    pub(crate) fn read(path: PathBuf) -> anyhow::Result<Self> {
        Ok(Self { oldest_first: read_json(&path)?, path })
    }

    pub(crate) fn oldest_first(&self) -> &[ObjectName] {
        &self.oldest_first
    }

    /// With `release_missing`, a config that is not among `claims` loses its place.
    pub(crate) fn record(&self, claims: &[Claim], release_missing: bool) -> anyhow::Result<()> {
        let given = || claims.iter().map(|claim| &claim.object);
        let kept = self.oldest_first.iter().filter(|known| !release_missing || given().any(|it| it == *known));
        let order: Vec<_> = kept.chain(given().filter(|it| !self.oldest_first.contains(it))).cloned().collect();
        if order == self.oldest_first { Ok(()) } else { write_json(&self.path, &order) }
    }
}
