//! Runs a swap read-only against the devices that it would reach.

use std::collections::{BTreeMap, BTreeSet, HashSet};
use std::sync::Arc;

use futures::{StreamExt, stream};
use linecard_api::{Device, DevicePhase};
use linecard_engine::{ClaimReport, Contact, Lineup, Provider, Report};
use linecard_intent::{Change, Fate, display};

use super::{Providers, Swap};
use crate::cache::Key;
use crate::device::Devices;

const DEVICES_AT_ONCE: usize = 16;

/// A device whose code a swap changes.
pub(super) struct Reached {
    device: Arc<Device>,
    /// None if nothing could serve it before the swap.
    before: Option<Lineup>,
    after: Lineup,
}

impl Reached {
    pub(super) fn key(&self) -> Key {
        Key::of(&self.device)
    }

    /// The components that would serve a family that another serves now.
    pub(super) fn newcomers(&self) -> BTreeSet<String> {
        let digest = |lineup: &Lineup, family| lineup.provider_of(family).map(Provider::digest).map(str::to_owned);
        let before = |family| self.before.as_ref().and_then(|before| digest(before, family));
        let families = self.after.schemas().map(|(family, _)| family);
        families
            .filter_map(|family| digest(&self.after, family).filter(|after| Some(after) != before(family).as_ref()))
            .collect()
    }
}

#[derive(Clone, Default)]
pub(super) struct Preview {
    /// Devices that were read, and that the swap leaves as they are.
    pub(super) unchanged: HashSet<Key>,
    /// What would change or fail on each of the others that is in sync.
    pub(super) harmed: BTreeMap<Key, Vec<String>>,
}

impl Providers {
    /// Fails if the swap would leave a device that is served now with a lineup that cannot work.
    pub(super) fn reached_by(&self, swap: Swap) -> Result<Vec<Reached>, super::Unserved> {
        let devices: Vec<_> = self.cache.read().devices.all().map(|stored| stored.object.clone()).collect();
        let digests = |lineup: &Lineup| lineup.providers().map(|it| it.digest().to_owned()).collect::<Vec<_>>();
        let mut reached = Vec::new();
        for device in devices {
            let before = self.lineup(&device).ok();
            match self.lineup_after(&device, Some(swap)) {
                Ok(after) if before.as_ref().map(digests) != Some(digests(&after)) => {
                    reached.push(Reached { device, before, after });
                }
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
            None => {}
        }
    }
    preview
}

/// None if the device cannot tell now. The engine then holds the same gate at its next run.
async fn harm(devices: &Devices, reached: &Reached, failures_harm: bool) -> Option<Vec<String>> {
    let Reached { device, before, after } = reached;
    device.status.as_ref().filter(|status| status.phase == DevicePhase::Ready)?;
    let findings = async |lineup: &Lineup| Some(findings(&devices.plan(device, lineup.clone()).await?, failures_harm));
    let first = findings(after).await?;
    if first.is_empty() {
        return Some(Vec::new());
    }
    // A change that the serving code would make too is not the swap's. Nor is one that it has just made.
    let current = devices.plan(device, before.clone()?).await.filter(|it| matches!(it.contact, Contact::Reached(_)))?;
    let second = findings(after).await?;
    let lasting = second.into_iter().filter(|finding| first.contains(finding) && is_in_sync(&current, finding));
    Some(lasting.map(|finding| finding.text).collect())
}

#[derive(PartialEq)]
struct Finding {
    /// The position of the claim, and the family. None for the device, or the claim, as a whole.
    claim: Option<usize>,
    family: Option<String>,
    text: String,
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
            for difference in report.differences.iter().filter(|it| would_write(&it.fate)) {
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

fn is_in_sync(current: &Report, finding: &Finding) -> bool {
    let Some(claim) = finding.claim.and_then(|claim| current.claims.get(claim)) else { return true };
    let mut families = claim.families.iter().filter(|it| finding.family.as_ref().is_none_or(|name| *name == it.family));
    claim.problems.is_empty()
        && families.all(|family| family.failure.is_none() && !family.differences.iter().any(|it| would_write(&it.fate)))
}

fn describe(family: &str, change: &Change) -> String {
    let [before, after] =
        [&change.before, &change.after].map(|value| value.as_ref().map_or("absent".to_owned(), display));
    format!("{family}.{}: {before} -> {after}", change.path)
}
