//! The status of a Provider.

use std::collections::{BTreeMap, BTreeSet};

use jiff::Timestamp;
use linecard_api::{HeldChange, PreviewedDevice, Provider, ProviderPhase, ProviderStatus, ProviderVersion};
use linecard_supply::Fault;

use super::{Conditions, MAX_LINES, READY, counted, find, first_few};
use crate::cache::Key;
use crate::events::{Notice, Severity};

const SERVING: &str = "Serving";

/// Where what the spec asks for stands.
pub(crate) enum Standing {
    Current,
    Held(HeldChange),
    Failed(Fault),
}

pub(crate) fn held(digests: &BTreeSet<String>, harmed: &BTreeMap<Key, Vec<String>>) -> HeldChange {
    let shown = |(key, changes): (&Key, &Vec<String>)| PreviewedDevice {
        device: name(key),
        changes: first_few(changes.iter().cloned()),
    };
    let devices = harmed.iter().take(MAX_LINES).map(shown).collect();
    HeldChange { digests: digests.iter().cloned().collect(), device_count: count(harmed.len()), devices }
}

/// `unloaded` is why `serving` could not be loaded again.
pub(crate) fn status(
    provider: &Provider,
    serving: Option<ProviderVersion>,
    unloaded: Option<&Fault>,
    standing: &Standing,
    served: &[Key],
    now: Timestamp,
) -> ProviderStatus {
    let mut conditions =
        Conditions::new(provider, provider.status.iter().flat_map(|it| it.conditions.clone()).collect(), now);
    let (serves, serving_reason, serving_message) = match (&serving, unloaded) {
        (None, _) => (false, "NoVersion", "no version has been promoted".to_owned()),
        (Some(version), None) => (true, "Loaded", serving_message(provider, version)),
        (Some(version), Some(fault)) => (
            false,
            fault.reason,
            format!("{} cannot be loaded, so its devices wait: {}", version.digest, fault.message),
        ),
    };
    let (phase, reason, message) = match standing {
        Standing::Current if serves => (ProviderPhase::Serving, "Serving", serving_message.clone()),
        Standing::Current => (ProviderPhase::Failed, serving_reason, serving_message.clone()),
        Standing::Failed(fault) if serves => {
            (ProviderPhase::Failed, fault.reason, format!("{}; the last good version still serves", fault.message))
        }
        Standing::Failed(fault) => (ProviderPhase::Failed, fault.reason, fault.message.clone()),
        Standing::Held(held) => (ProviderPhase::Held, "AwaitingApproval", held_message(provider, held)),
    };
    conditions.set(READY, Some(phase == ProviderPhase::Serving), reason, &message);
    conditions.set(SERVING, Some(serves), serving_reason, &serving_message);
    ProviderStatus {
        observed_generation: conditions.generation,
        conditions: conditions.list,
        phase,
        serving,
        devices: count(served.len()),
        device_names: served.iter().take(MAX_LINES).map(name).collect(),
        held: if let Standing::Held(held) = standing { Some(held.clone()) } else { None },
    }
}

pub(crate) fn notices(old: Option<&ProviderStatus>, new: &ProviderStatus) -> Option<Notice> {
    let ready = find(&new.conditions, READY)?;
    let told = old.and_then(|old| find(&old.conditions, READY)).is_some_and(|old| old.message == ready.message);
    let severity = if new.phase == ProviderPhase::Serving { Severity::Normal } else { Severity::Warning };
    (!told).then(|| Notice::new(severity, &ready.reason, &ready.message))
}

fn serving_message(provider: &Provider, version: &ProviderVersion) -> String {
    let ProviderVersion { name, version: number, digest, grants_asked, source, .. } = version;
    let lacks = source.bundled.is_none() && grants_asked.iter().any(|asked| !provider.spec.grants.contains(asked));
    let advice = if lacks { "; it asks for grants that spec.grants does not give" } else { "" };
    format!("{name} {number} ({digest}) serves{advice}")
}

fn held_message(provider: &Provider, held: &HeldChange) -> String {
    let what = if provider.is_terminating() { "deleting this Provider" } else { "the new version" };
    let devices = counted(held.device_count as usize, "device");
    let digests = held.digests.join(" and ");
    format!(
        "{what} would change or fail {devices} now in sync; see status.held, then add {digests} to spec.approvedDigests"
    )
}

pub(crate) fn name(device: &Key) -> String {
    format!("{}/{}", device.namespace, device.name)
}

fn count(count: usize) -> u32 {
    u32::try_from(count).unwrap_or(u32::MAX)
}
