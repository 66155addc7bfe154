//! A device's configuration as its providers fetch it.

use std::collections::BTreeMap;

use linecard_intent::{Failure, State};
use linecard_sandbox::{CallError, Device};

use crate::crew::{Crew, call};
use crate::patience::Patience;
use crate::run::{any_busy, for_each};
use crate::{Endpoint, Job, Provider};

/// Unlike a report, this holds the device's secrets in the open.
pub struct Reading {
    pub endpoint: Endpoint,
    pub states: BTreeMap<String, Result<State, Failure>>,
}

impl Crew {
    /// Reads those of the `wanted` families that `provider` serves, and waits out a busy device.
    pub(crate) async fn fetch(
        &mut self,
        (job, device): (&Job, &Device),
        provider: &Provider,
        wanted: impl Fn(&str) -> bool,
        name_unmodelled: bool,
    ) -> (Vec<String>, Vec<Result<State, CallError>>) {
        let served = job.lineup.families().filter(|family| family.is_served_by(provider));
        let names: Vec<String> = served.map(|family| family.name.clone()).filter(|name| wanted(name)).collect();
        if names.is_empty() {
            return (names, Vec::new());
        }
        let mut patience = Patience::new(job.login.deadlines().lock);
        loop {
            let answers = for_each(names.len(), call!(self, provider, fetch(device, &names, name_unmodelled)));
            if !any_busy(&answers) || !patience.wait().await {
                return (names, answers);
            }
        }
    }
}
