//! Which defaults and groups went into what was applied to a device.
//!
//! Nothing names them, so one whose file is left out would otherwise look like intent that was withdrawn.

use std::collections::{BTreeMap, BTreeSet};
use std::path::PathBuf;

use linecard_engine::Report;
use linecard_intent::{Claim, ObjectName};
use linecard_resolver::Resolved;

use crate::state::{read_json, write_json};

pub(crate) struct LayerLog {
    path: PathBuf,
    by_claim: BTreeMap<String, BTreeSet<ObjectName>>,
}

impl LayerLog {
    pub(crate) fn read(path: PathBuf) -> anyhow::Result<Self> {
        Ok(Self { by_claim: read_json(&path)?, path })
    }

    pub(crate) fn behind(&self, claim: &Claim) -> impl Iterator<Item = &ObjectName> {
        self.by_claim.get(&claim.object.to_string()).into_iter().flatten()
    }

    /// Earlier layers stay listed until a claim has been applied in full.
    pub(crate) fn record(self, resolved: &Resolved, report: &Report) -> anyhow::Result<()> {
        let mut by_claim = self.by_claim.clone();
        for (claim, report) in resolved.claims.iter().zip(&report.claims) {
            let layers = by_claim.entry(claim.object.to_string()).or_default();
            if report.applied_digest.is_some() {
                layers.clear();
            }
            layers.extend(resolved.layers_behind(claim).cloned());
        }
        by_claim.retain(|_, layers| !layers.is_empty());
        if by_claim == self.by_claim { Ok(()) } else { write_json(&self.path, &by_claim) }
    }
}
