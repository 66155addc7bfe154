//! The status of a Device.

use jiff::Timestamp;
use linecard_api::{Device, DevicePhase, DeviceRollout, DeviceStatus, Facts, Phase, names};
use linecard_engine::{Contact, Identity, Watch};
use linecard_intent::{FailureKind, Problem};

use super::live::Live;
use super::{
    AGENT_SILENT, AgentTrouble, Conditions, Obstacle, READY, Verdict, clipped_to, find, problem_reason, summary,
};

const REACHABLE: &str = "Reachable";
const AGENT_ALIVE: &str = "AgentAlive";
const STATE_KNOWN: &str = "StateKnown";
const WATCHING: &str = "Watching";
pub(super) const TEARDOWN_OBSERVED: &str = "PrereqTeardownObserved";
pub(super) const DOUBTFUL: &str = "DoubtfulIntent";
const MAX_FACT: usize = 128;

/// Where the config made from `configPrereqs` stands.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum PrerequisiteStage {
    Absent,
    Kept,
    TearingDown,
}

/// A Device's status while it is being worked out.
pub(crate) struct Draft {
    status: DeviceStatus,
    conditions: Conditions,
}

pub(crate) fn shows_silent_agent(device: &Device) -> bool {
    let condition = device.status.as_ref().and_then(|status| find(&status.conditions, AGENT_ALIVE));
    condition.is_some_and(|condition| condition.reason == AGENT_SILENT)
}

impl Draft {
    pub(crate) fn new(device: &Device, prerequisites: PrerequisiteStage, now: Timestamp) -> Self {
        let mut status = device.status.clone().unwrap_or_default();
        let mut conditions = Conditions::new(device, std::mem::take(&mut status.conditions), now);
        let config = format!("DeviceConfig/{}", names::prerequisites(device.name()));
        match prerequisites {
            PrerequisiteStage::Kept => {
                conditions.set(TEARDOWN_OBSERVED, Some(false), "InUse", &format!("{config} is in use"))
            }
            PrerequisiteStage::TearingDown => {
                conditions.set(TEARDOWN_OBSERVED, Some(false), "TearingDown", &format!("{config} is being deleted"));
            }
            PrerequisiteStage::Absent if find(&conditions.list, TEARDOWN_OBSERVED).is_some() => {
                let message = format!("{config} is gone; check the device for configuration that it left behind");
                conditions.set(TEARDOWN_OBSERVED, Some(true), "ConfigGone", &message);
            }
            PrerequisiteStage::Absent => {}
        }
        conditions.list.retain(|condition| device.spec.agent || condition.type_ != AGENT_ALIVE);
        Self { status, conditions }
    }

    pub(crate) fn answered_by_agent(mut self, has_one: bool) -> Self {
        if has_one {
            self.conditions.set(AGENT_ALIVE, Some(true), "Renewing", "the agent renews its Lease");
        }
        self
    }

    /// Shows what is probably a mistake in the device's layers, and stops nothing.
    pub(crate) fn warned(mut self, warnings: &[Problem]) -> Self {
        match summary(warnings.iter().map(ToString::to_string), "; ") {
            Some(message) => self.conditions.set(DOUBTFUL, Some(true), "Ignored", &message),
            None => self.conditions.list.retain(|condition| condition.type_ != DOUBTFUL),
        }
        self
    }

    pub(crate) fn standing(mut self, rollout: Option<DeviceRollout>) -> Self {
        self.status.rollout = rollout;
        self
    }

    pub(crate) fn watched(mut self, watch: &Watch) -> Self {
        match watch {
            Watch::Idle => self.conditions.list.retain(|condition| condition.type_ != WATCHING),
            Watch::Live => self.conditions.set(WATCHING, Some(true), "Subscribed", "the device announces its changes"),
            Watch::Failed { failure, .. } => {
                let message = format!("drift is found by polling alone: {}", failure.message);
                self.conditions.set(WATCHING, Some(false), &failure.kind.reason(), &message);
            }
        }
        self
    }

    pub(crate) fn observed(mut self, live: &Live) -> Self {
        match (live, live.gaps()) {
            (Live::Awaited, _) => return self,
            (Live::Off(_), _) => self.conditions.list.retain(|condition| condition.type_ != STATE_KNOWN),
            (_, Some(gaps)) => self.conditions.set(STATE_KNOWN, None, "NotReported", &gaps),
            (_, None) => {
                self.conditions.set(STATE_KNOWN, Some(true), "Read", "ports, neighbours and BGP sessions are known")
            }
        }
        live.show_on(&mut self.status);
        self
    }

    /// `problem` is a fault in the Device's spec that did not stop the run.
    pub(crate) fn contacted(mut self, contact: &Contact, problem: Option<&Problem>) -> DeviceStatus {
        if let Contact::Reached(identity) = contact {
            self.status.host_key.clone_from(&identity.host_key);
            self.status.facts = Some(facts(identity, self.status.facts.take().unwrap_or_default()));
        }
        if let Some(problem) = problem {
            return self.conclude(DevicePhase::Failed, problem_reason(problem), &problem.to_string());
        }
        match contact {
            Contact::Reached(_) => self.logged_in(),
            Contact::NotNeeded if self.status.phase == DevicePhase::Ready => self.logged_in(),
            Contact::NotNeeded => {
                let (reason, message) = ("NotContacted", "none of its configs has anything to read or write");
                self.conditions.set(REACHABLE, None, reason, message);
                self.conclude(DevicePhase::Pending, reason, message)
            }
            Contact::Failed(failure) => {
                use FailureKind::{HostKeyChanged, LoginRejected, Unreachable, UntrustedCertificate};
                let reason = failure.kind.reason();
                if matches!(failure.kind, Unreachable | LoginRejected | HostKeyChanged | UntrustedCertificate) {
                    self.conditions.set(REACHABLE, Some(false), &reason, &failure.message);
                }
                let phase = if failure.kind == Unreachable { DevicePhase::Unreachable } else { DevicePhase::Failed };
                self.conclude(phase, &reason, &failure.message)
            }
        }
    }

    pub(crate) fn obstructed(mut self, obstacle: &Obstacle) -> DeviceStatus {
        let Verdict { phase, reason, message } = obstacle.verdict();
        let phase = match phase {
            Phase::Paused => DevicePhase::Paused,
            Phase::Failed => DevicePhase::Failed,
            Phase::Unknown => DevicePhase::Unreachable,
            _ => DevicePhase::Pending,
        };
        self.conditions.set(REACHABLE, None, &reason, &message);
        if matches!(obstacle, Obstacle::Agent(AgentTrouble::NotInstalled(_) | AgentTrouble::Silent(_))) {
            self.conditions.set(AGENT_ALIVE, Some(false), &reason, &message);
        } else if find(&self.conditions.list, AGENT_ALIVE).is_some() {
            self.conditions.set(AGENT_ALIVE, None, &reason, &message);
        }
        self.watched(&Watch::Idle).observed(&Live::Off("")).conclude(phase, &reason, &message)
    }

    fn logged_in(mut self) -> DeviceStatus {
        let (reason, message) = ("LoggedIn", "the last login succeeded");
        self.conditions.set(REACHABLE, Some(true), reason, message);
        self.conclude(DevicePhase::Ready, reason, message)
    }

    fn conclude(mut self, phase: DevicePhase, reason: &str, message: &str) -> DeviceStatus {
        let is_known = !matches!(phase, DevicePhase::Pending | DevicePhase::Paused);
        self.conditions.set(READY, is_known.then_some(phase == DevicePhase::Ready), reason, message);
        let Conditions { list: conditions, generation: observed_generation, .. } = self.conditions;
        DeviceStatus { phase, observed_generation, conditions, ..self.status }
    }
}

fn facts(identity: &Identity, observed: Facts) -> Facts {
    let fact = |text: &Option<String>| text.as_deref().map(|text| clipped_to(text, MAX_FACT));
    Facts { release: fact(&identity.release), model: fact(&identity.model), serial: fact(&identity.serial), ..observed }
}
