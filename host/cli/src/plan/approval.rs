//! What a saved plan allows on one device.

use std::collections::BTreeSet;

use linecard_engine::{Mode, Review};
use linecard_intent::Claim;

use super::{ConfigPlan, DevicePlan, Setback};

#[derive(Clone)]
pub(crate) struct Approved {
    observed: Option<String>,
    writes: BTreeSet<String>,
}

impl Approved {
    pub(crate) fn of(device: &DevicePlan) -> Self {
        Self::new(device.observed.clone(), &device.configs)
    }

    pub(crate) fn of_review(claims: &[Claim], review: &Review) -> Self {
        let configs = claims.iter().zip(&review.report.claims).map(|(claim, it)| ConfigPlan::of(claim, it, Mode::Plan));
        Self::new(Some(review.observed.clone()), &configs.collect::<Vec<_>>())
    }

    fn new(observed: Option<String>, configs: &[ConfigPlan]) -> Self {
        let written = configs.iter().flat_map(|config| &config.changes).filter(|change| change.is_written);
        Self { observed, writes: written.map(|change| change.essence()).collect() }
    }

    pub(crate) fn has_writes(&self) -> bool {
        !self.writes.is_empty()
    }

    /// Whether what would be done `now` is what was approved.
    pub(crate) fn check(&self, now: &Self) -> Result<(), Setback> {
        let stale = |why: &str| Err(Setback::Stale(format!("{why}, so it is left alone; plan again")));
        if self.observed.is_none() {
            return stale("the device could not be read when the plan was made");
        }
        if self.observed != now.observed {
            return stale("the device has moved since the plan was made, or other families are now managed");
        }
        match (now.writes.difference(&self.writes).next(), self.writes.difference(&now.writes).next()) {
            (Some(extra), _) => stale(&format!("the device would get {extra}, which is not in the plan")),
            (None, Some(lacking)) => stale(&format!("the device would no longer get {lacking}")),
            (None, None) => Ok(()),
        }
    }
}
