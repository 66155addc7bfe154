//! Matches the guarantees that a claim asks for with those that a device can give.

use std::time::Duration;

use linecard_intent::plan::Party;
use linecard_intent::{Failure, FailureKind, Stage};
use linecard_sandbox::Abilities;

use crate::Fallback;

const BASE_TIMER: Duration = Duration::from_secs(120);
/// A slow device takes longer over a bigger change, and so does reading it back.
const TIMER_FOR_EACH_CHANGE: Duration = Duration::from_millis(50);

/// What the claim goes without on this device.
pub(super) fn fallbacks(party: &Party, abilities: Abilities) -> Vec<Fallback> {
    let mut fallbacks = if party.claim.policy.allow_fallback { missing(party, abilities) } else { Vec::new() };
    if matches!(party.claim.stage, Stage::Pinned(_)) && !abilities.atomic {
        fallbacks.push(Fallback::AtomicRollback);
    }
    fallbacks
}

/// What the claim asks for and the device lacks.
fn missing(party: &Party, abilities: Abilities) -> Vec<Fallback> {
    let transaction = party.is_transactional() && !abilities.atomic;
    let timer = party.claim.policy.confirm_timeout.is_some() && !(abilities.atomic && abilities.rollback_timer);
    transaction.then_some(Fallback::Transaction).into_iter().chain(timer.then_some(Fallback::RollbackTimer)).collect()
}

/// Why the claim cannot write to this device, if it may not fall back.
pub(super) fn refusal(party: &Party, abilities: Abilities) -> Option<Failure> {
    let message = match missing(party, abilities).first().filter(|_| !party.claim.policy.allow_fallback)? {
        Fallback::RollbackTimer => "the claim sets confirmTimeoutSeconds, and the device has no rollback timer",
        _ => "the claim is transactional, and the device cannot apply changes atomically",
    };
    Some(Failure::new(FailureKind::NoTransaction, format!("{message}; nothing is written")))
}

pub(super) fn timer(party: &Party, abilities: Abilities, changes: usize) -> Option<Duration> {
    let fitted = || BASE_TIMER + TIMER_FOR_EACH_CHANGE * u32::try_from(changes).unwrap_or(u32::MAX);
    abilities.rollback_timer.then(|| party.claim.policy.confirm_timeout.unwrap_or_else(fitted))
}
