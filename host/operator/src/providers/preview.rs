//! Runs a swap read-only against the devices that it would reach.

use std::collections::{BTreeMap, BTreeSet, HashSet};
use std::sync::Arc;
use std::time::Duration;

use futures::{StreamExt, stream};
use linecard_api::{Device, DevicePhase};
use linecard_engine::{ClaimReport, Contact, FamilyReport, Lineup, Report};
use linecard_intent::{Change, Fate, display};

use super::{Providers, Swap, Unserved, newcomers};
use crate::cache::Key;
use crate::device::Devices;

const DEVICES_AT_ONCE: usize = 16;
/// A device that is in the middle of a change is looked at again, or an edit of its intent would let any version by.
const LOOKS: u32 = 3;
const TIME_TO_SETTLE: Duration = Duration::from_secs(1);

/// A device whose code a swap changes.
pub(super) struct Reached {
    device: Arc<Device>,
    /// None if nothing could serve it before the swap.
    before: Option<Lineup>,
    /// None while it waits for another Provider.
    after: Option<Lineup>,
}

impl Reached {
    pub(super) fn key(&self) -> Key {
        Key::of(&self.device)
    }

    pub(super) fn newcomers(&self) -> BTreeSet<String> {
        self.after.as_ref().map(|after| newcomers(self.before.as_ref(), after)).unwrap_or_default()
    }
}

#[derive(Clone, Default)]
pub(super) struct Preview {
    /// Devices that were read, and that the swap leaves as they are.
    pub(super) unchanged: HashSet<Key>,
    /// What would change or fail on each of the others that is in sync.
    pub(super) harmed: BTreeMap<Key, Vec<String>>,
    pub(super) unread: Vec<Key>,
}

impl Providers {
    /// Fails if the swap would leave a device that is served now with a lineup that cannot work.
    pub(super) fn reached_by(&self, swap: Swap) -> Result<Vec<Reached>, Unserved> {
        let devices: Vec<_> = self.cache.read().devices.all().map(|stored| stored.object.clone()).collect();
        let digests = |lineup: &Lineup| lineup.providers().map(|it| it.digest().to_owned()).collect::<Vec<_>>();
        let mut reached = Vec::new();
        for device in devices {
            let before = self.lineup(&device).ok();
            match self.lineup_after(&device, Some(swap)) {
                Ok(after) if before.as_ref().map(digests) != Some(digests(&after)) => {
                    reached.push(Reached { device, before, after: Some(after) });
                }
                Err(Unserved::Loading) => return Err(Unserved::Loading),
                Err(Unserved::Waiting(_)) => reached.push(Reached { device, before, after: None }),
                Err(error) if before.is_some() && swap.to.is_some() => return Err(error),
                _ => {}
            }
        }
        Ok(reached)
    }
}

/// With `failures_harm`, intent that works now and would not counts like a change.
pub(super) async fn preview(devices: &Devices, reached: &[Reached], failures_harm: bool) -> Preview {
    let previews: Vec<_> =
        reached.iter().map(|it| async move { (it.key(), harm(devices, it, failures_harm).await) }).collect();
    let mut previews = stream::iter(previews).buffer_unordered(DEVICES_AT_ONCE);
    let mut preview = Preview::default();
    while let Some((key, harm)) = previews.next().await {
        match harm {
            Some(harm) if harm.is_empty() => drop(preview.unchanged.insert(key)),
            Some(harm) => drop(preview.harmed.insert(key, harm)),
            None => preview.unread.push(key),
        }
    }
    preview
}

/// None if the device cannot tell now. The engine then holds the same gate at its next run.
async fn harm(devices: &Devices, reached: &Reached, failures_harm: bool) -> Option<Vec<String>> {
    let Reached { device, before, after } = reached;
    let is_away = device.status.as_ref().is_some_and(|status| status.phase == DevicePhase::Unreachable);
    let after = after.as_ref().filter(|_| !is_away && !device.spec.paused && !device.is_terminating())?;
    let findings_of = async |it: &Lineup| Some(findings(&devices.plan(device, it.clone()).await?, failures_harm));
    for look in 0..LOOKS {
        tokio::time::sleep(TIME_TO_SETTLE * look).await;
        let first = findings_of(after).await?;
        if first.is_empty() {
            return Some(Vec::new());
        }
        let current = devices.plan(device, before.clone()?).await;
        let current = current.filter(|it| matches!(it.contact, Contact::Reached(_)))?;
        // The device's own runs go on meanwhile, so only what shows both before and after `current` is certain.
        let (own, mut suspects) = (findings(&current, failures_harm), findings_of(after).await?);
        suspects.retain(|finding| !own.contains(finding) && !fails_already(&current, finding));
        let certain =
            suspects.iter().filter(|finding| first.contains(finding) && !is_about_to_change(&current, finding));
        let harm: Vec<String> = certain.map(|finding| finding.text.clone()).collect();
        if suspects.is_empty() || !harm.is_empty() {
            return Some(harm);
        }
    }
    None
}

#[derive(PartialEq)]
struct Finding {
    /// The position of the claim, and the family. None for the device, or the claim, as a whole.
    claim: Option<usize>,
    family: Option<String>,
    text: String,
}

impl Finding {
    fn claim_in<'a>(&self, report: &'a Report) -> Option<&'a ClaimReport> {
        report.claims.get(self.claim?)
    }

    fn families_in<'a>(&self, report: &'a Report) -> impl Iterator<Item = &'a FamilyReport> {
        let families = self.claim_in(report).into_iter().flat_map(|claim| &claim.families);
        families.filter(|it| self.family.as_ref().is_none_or(|name| *name == it.family))
    }
}

fn findings(report: &Report, failures_harm: bool) -> Vec<Finding> {
    let mut found = Vec::new();
    if let Contact::Failed(failure) = &report.contact {
        return vec![Finding { claim: None, family: None, text: failure.to_string() }];
    }
    for (claim, ClaimReport { problems, families, .. }) in report.claims.iter().enumerate() {
        let mut note =
            |family: Option<&String>, text| found.push(Finding { claim: Some(claim), family: family.cloned(), text });
        problems.iter().filter(|_| failures_harm).for_each(|problem| note(None, problem.to_string()));
        for report in families {
            let family = &report.family;
            for difference in report.differences.iter().filter(|it| would_write(&it.fate) || is_put_off(&it.fate)) {
                note(Some(family), describe(family, &difference.change));
            }
            report
                .failure
                .iter()
                .filter(|_| failures_harm)
                .for_each(|it| note(Some(family), format!("{family}: {it}")));
        }
    }
    found
}

fn would_write(fate: &Fate) -> bool {
    matches!(fate, Fate::Planned | Fate::AwaitingApproval { .. })
}

/// It is written once a hold ends or a policy changes, and shows as drift until then.
fn is_put_off(fate: &Fate) -> bool {
    matches!(fate, Fate::Held { .. } | Fate::Reported)
}

/// The new version may be the cure.
fn fails_already(current: &Report, finding: &Finding) -> bool {
    let has_problems = finding.claim_in(current).is_some_and(|claim| !claim.problems.is_empty());
    has_problems || finding.families_in(current).any(|family| family.failure.is_some())
}

fn is_about_to_change(current: &Report, finding: &Finding) -> bool {
    finding.families_in(current).flat_map(|family| &family.differences).any(|it| would_write(&it.fate))
}

fn describe(family: &str, change: &Change) -> String {
    let [before, after] =
        [&change.before, &change.after].map(|value| value.as_ref().map_or("absent".to_owned(), display));
    format!("{family}.{}: {before} -> {after}", change.path)
}
