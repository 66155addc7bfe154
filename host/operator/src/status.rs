//! Pure: from what a run found to the status and Events that tell of it.
//!
//! Every function here gives the same status for the same findings, whatever the time, so an idle device causes
//! no writes.

pub(crate) mod bundle;
pub(crate) mod config;
pub(crate) mod device;
mod drift;
pub(crate) mod fabric;
mod family;
pub(crate) mod first_boot;
pub(crate) mod live;
pub(crate) mod notices;
pub(crate) mod operation;
pub(crate) mod provider;
pub(crate) mod unattended;

use jiff::Timestamp;
use k8s_openapi::apimachinery::pkg::apis::meta::v1::{Condition, Time};
use linecard_api::{Object, Phase, Spec};
use linecard_intent::{Problem, ProblemKind};

pub(crate) const READY: &str = "Ready";
/// The most characters in one message, and the most items in one list or summary.
const MAX_TEXT: usize = 1000;
const MAX_LINES: usize = 10;
const MAX_ITEMS: usize = 128;

/// Why a device gets no run.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub(crate) enum Obstacle {
    #[error("Device/{0} does not exist in this namespace")]
    NoDevice(String),
    #[error("Device/{0} is paused")]
    Paused(String),
    #[error("{0}")]
    Problem(Problem),
    #[error("{0}")]
    NoProvider(String),
    #[error("{0}")]
    ProviderNotLoaded(String),
    #[error("{0} is being deleted or is missing, so the device is left as it is")]
    Dismantled(String),
    #[error("{0}")]
    FirstBoot(first_boot::Unprovisioned),
    #[error("{0}")]
    Agent(AgentTrouble),
}

const AGENT_SILENT: &str = "AgentSilent";

#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub(crate) enum AgentTrouble {
    #[error("apply what `linecard agent --manifests` prints for this Device: {0}")]
    NotInstalled(String),
    #[error("no agent renews Lease/{0}; the device keeps its configuration")]
    Silent(String),
    #[error("the agent's answer cannot be used: {0}")]
    Garbled(String),
    #[error("the agent has yet to let go of Lease/{0}")]
    Leaving(String),
}

impl Obstacle {
    /// Whether it can end only by a change that wakes the device.
    pub(crate) fn lasts(&self) -> bool {
        matches!(self, Self::Paused(_) | Self::Agent(AgentTrouble::Silent(_)))
            || matches!(self, Self::FirstBoot(why) if why.lasts())
    }

    fn verdict(&self) -> Verdict {
        let (phase, reason) = match self {
            Self::NoDevice(_) => (Phase::Pending, "DeviceNotFound"),
            Self::Paused(_) => (Phase::Paused, "DevicePaused"),
            Self::Problem(problem) => (Phase::Failed, problem_reason(problem)),
            Self::NoProvider(_) => (Phase::Failed, "NoProvider"),
            Self::ProviderNotLoaded(_) => (Phase::Pending, "ProviderNotLoaded"),
            Self::Dismantled(_) => (Phase::Pending, "Dismantled"),
            Self::FirstBoot(why) => why.verdict(),
            Self::Agent(AgentTrouble::NotInstalled(_)) => (Phase::Pending, "AgentNotInstalled"),
            Self::Agent(AgentTrouble::Silent(_)) => (Phase::Unknown, AGENT_SILENT),
            Self::Agent(AgentTrouble::Garbled(_)) => (Phase::Unknown, "AgentGarbled"),
            Self::Agent(AgentTrouble::Leaving(_)) => (Phase::Pending, "AgentLeaving"),
        };
        Verdict::new(phase, reason, self)
    }
}

fn problem_reason(problem: &Problem) -> &'static str {
    match problem.kind {
        ProblemKind::Invalid => "Invalid",
        ProblemKind::Unresolved => "Unresolved",
        ProblemKind::Awaited => "WaitingForReference",
    }
}

/// A phase and the reason for it.
struct Verdict {
    phase: Phase,
    reason: String,
    message: String,
}

impl Verdict {
    fn new(phase: Phase, reason: impl ToString, message: impl ToString) -> Self {
        Self { phase, reason: reason.to_string(), message: message.to_string() }
    }
}

/// The conditions of one object, as they are being brought up to date.
pub(crate) struct Conditions {
    pub(crate) list: Vec<Condition>,
    generation: Option<i64>,
    now: Timestamp,
}

impl Conditions {
    pub(crate) fn new<S: Spec>(object: &Object<S>, list: Vec<Condition>, now: Timestamp) -> Self {
        Self { list, generation: object.metadata.generation, now: whole_seconds(now) }
    }

    /// `holds` is None for unknown.
    pub(crate) fn set(&mut self, name: &str, holds: Option<bool>, reason: &str, message: &str) {
        let status = holds.map_or("Unknown", |holds| if holds { "True" } else { "False" });
        let unchanged = find(&self.list, name).filter(|old| old.status == status);
        let condition = Condition {
            type_: name.to_owned(),
            status: status.to_owned(),
            reason: reason.to_owned(),
            message: clipped(message),
            observed_generation: self.generation,
            last_transition_time: unchanged.map_or(Time(self.now), |old| old.last_transition_time.clone()),
        };
        match self.list.iter_mut().find(|old| old.type_ == name) {
            Some(old) => *old = condition,
            None => self.list.push(condition),
        }
    }
}

fn find<'a>(conditions: &'a [Condition], name: &str) -> Option<&'a Condition> {
    conditions.iter().find(|condition| condition.type_ == name)
}

/// Kubernetes keeps no fractions of a second.
pub(crate) fn whole_seconds(time: Timestamp) -> Timestamp {
    Timestamp::from_second(time.as_second()).unwrap_or(time)
}

pub(crate) fn clipped(text: &str) -> String {
    clipped_to(text, MAX_TEXT)
}

fn clipped_to(text: &str, limit: usize) -> String {
    match text.char_indices().nth(limit).and_then(|(end, _)| text.get(..end)) {
        Some(start) => format!("{start}..."),
        None => text.to_owned(),
    }
}

/// The first few items, and a count of the rest. None if there are none.
pub(crate) fn summary(items: impl Iterator<Item = String>, separator: &str) -> Option<String> {
    Some(first_few(items).join(separator)).filter(|text| !text.is_empty())
}

fn first_few(mut items: impl Iterator<Item = String>) -> Vec<String> {
    let mut shown: Vec<String> = items.by_ref().take(MAX_LINES).map(|item| clipped(&item)).collect();
    match items.count() {
        0 => {}
        more => shown.push(format!("and {more} more")),
    }
    shown
}

pub(crate) fn counted(count: usize, noun: &str) -> String {
    format!("{count} {noun}{}", if count == 1 { "" } else { "s" })
}

#[cfg(test)]
mod tests;
