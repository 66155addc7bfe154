//! Decides whether a swap may go ahead: by approval, by policy, or because its preview is clean.

use std::collections::{BTreeMap, BTreeSet};
use std::time::{Duration, Instant};

use linecard_api::{Promotion, Provider, Role, names};
use linecard_supply::Fault;

use super::preview::{Reached, preview};
use super::{Providers, Swap, Unserved};
use crate::cache::{Definition, Key};
use crate::device::Devices;
use crate::status::provider::{self as status, Standing};

/// What is held is previewed again, as the devices or their intent may have changed.
pub(super) const PREVIEW_LASTS: Duration = Duration::from_mins(5);

/// One Provider's gate, which remembers the preview that closed it.
#[derive(Default)]
pub(super) struct Gate(Option<Refusal>);

struct Refusal {
    question: Question,
    harmed: BTreeMap<Key, Vec<String>>,
    since: Instant,
}

/// An edit or a sync asks anew.
#[derive(PartialEq)]
struct Question {
    /// Those whose approval would open the gate.
    digests: BTreeSet<String>,
    generation: Option<i64>,
    sync: Option<String>,
}

impl Gate {
    /// None while other Providers are still being loaded, without which there is nothing to compare with.
    pub(super) async fn judge(
        &mut self,
        providers: &Providers,
        devices: &Devices,
        object: &Provider,
        to: Option<&linecard_engine::Provider>,
    ) -> Option<Standing> {
        let reached = match providers.reached_by(Swap { name: object.name(), to }) {
            Ok(reached) => reached,
            Err(Unserved::Loading) => return None,
            Err(error) => return Some(Standing::Failed(Fault::new("BadDescription", error))),
        };
        let newcomers: BTreeSet<String> = reached.iter().flat_map(Reached::newcomers).collect();
        let digests = to.map_or_else(|| newcomers.clone(), |to| [to.digest().to_owned()].into());
        let is_approved = !digests.is_empty() && digests.iter().all(|it| object.spec.approved_digests.contains(it));
        if is_approved || object.spec.promotion == Promotion::Immediate {
            providers.clear(newcomers, reached.iter().map(Reached::key).collect());
            return Some(Standing::Current);
        }
        // A CRD must not hang on its objects. Each device is still held by the engine if it would change.
        if providers.cache.read().definitions.get(Role::Provider.native()) != Some(Definition::Installed) {
            return Some(Standing::Current);
        }

        let sync = object.annotation(names::SYNC_ANNOTATION).map(str::to_owned);
        let question = Question { digests, generation: object.metadata.generation, sync };
        let refusal = match self.0.take().filter(|refusal| refusal.answers(&question, &reached)) {
            Some(refusal) => refusal,
            None => {
                let mut preview = preview(devices, &reached, to.is_some()).await;
                preview.harmed.extend(still_harmed(object, &question.digests, preview.unread));
                if preview.harmed.is_empty() {
                    providers.clear(newcomers, preview.unchanged);
                    return Some(Standing::Current);
                }
                Refusal { question, harmed: preview.harmed, since: Instant::now() }
            }
        };
        let refusal = self.0.insert(refusal);
        Some(Standing::Held(status::held(&refusal.question.digests, &refusal.harmed)))
    }
}

impl Refusal {
    fn answers(&self, question: &Question, reached: &[Reached]) -> bool {
        let reached: BTreeSet<Key> = reached.iter().map(Reached::key).collect();
        self.question == *question
            && self.since.elapsed() < PREVIEW_LASTS
            && self.harmed.keys().any(|device| reached.contains(device))
    }
}

/// What status already says of devices that cannot be read now. An outage must not release what was held.
fn still_harmed(object: &Provider, digests: &BTreeSet<String>, unread: Vec<Key>) -> Vec<(Key, Vec<String>)> {
    let held = object.status.as_ref().and_then(|status| status.held.as_ref());
    let Some(held) = held.filter(|held| held.digests.iter().eq(digests)) else { return Vec::new() };
    let shown = |device: Key| {
        let shown = held.devices.iter().find(|shown| shown.device == status::name(&device))?;
        Some((device, shown.changes.clone()))
    };
    unread.into_iter().filter_map(shown).collect()
}
