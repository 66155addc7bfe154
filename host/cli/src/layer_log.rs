//! Which defaults and groups went into what was applied to a device.
//!
//! Nothing names them, so one whose file is left out would otherwise look like intent that was withdrawn.

use std::collections::{BTreeMap, BTreeSet};
use std::path::PathBuf;

use anyhow::Context;
use linecard_engine::Report;
use linecard_intent::{Claim, ObjectName};
use linecard_resolver::Resolved;

use crate::state::{read_if_there, replace};

pub(crate) struct LayerLog {
    path: PathBuf,
    by_claim: BTreeMap<String, BTreeSet<ObjectName>>,
}

impl LayerLog {
    pub(crate) fn read(path: PathBuf) -> anyhow::Result<Self> {
        let unreadable = || format!("cannot read {}", path.display());
        let bytes = read_if_there(&path).with_context(unreadable)?;
        let by_claim = bytes.map(|bytes| serde_json::from_slice(&bytes)).transpose().with_context(unreadable)?;
        Ok(Self { by_claim: by_claim.unwrap_or_default(), path })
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
        if by_claim == self.by_claim {
            return Ok(());
        }
        replace(&self.path, &serde_json::to_vec(&by_claim)?)
            .with_context(|| format!("cannot write {}", self.path.display()))
    }
}
