//! The status of each object of a fabric.

use std::collections::BTreeMap;
use std::sync::Arc;

use jiff::Timestamp;
use linecard_api::fabric::{FabricKind, FabricObject, FabricPhase, FabricStatus};
use linecard_api::{Device, DeviceConfig, Phase};
use linecard_fabric::cabling::{self, Verdict as Cabling};
use linecard_fabric::{Id, Plan, SwitchIntent};
use linecard_intent::{Problem, ProblemKind};

use super::{Conditions, READY, counted, find, problem_reason, summary};
use crate::events::{Notice, Severity};

const CABLED: &str = "Cabled";
const IN_SYNC: &str = "InSync";

/// Why a whole fabric is left as it is.
#[derive(Debug, thiserror::Error)]
pub(crate) enum Hindrance {
    #[error("this namespace has no Fabric")]
    NoFabric,
    #[error("{0} is being deleted or is missing, so the switches are left as they are")]
    Dismantled(String),
    #[error("{0} went with its CRD, so the switches are left as they are until it is applied again")]
    LostWithDefinition(String),
    #[error("FabricRecord/fabric is missing; restore it, or delete this Fabric's DeviceConfigs to number all anew")]
    LostRecord,
    #[error("FabricRecord/fabric cannot be used: {0}")]
    BadRecord(String),
    #[error("what is in force cannot be planned, so the switches are left as they are: {0}")]
    Unplannable(Problem),
}

/// How far one switch is with its config.
pub(crate) enum Standing {
    InSync,
    /// Its config has not been run since it was written.
    Awaited,
    Behind(Phase, String),
    /// Its config cannot be made, and why.
    Barred(String),
}

impl Standing {
    pub(crate) fn of(config: &DeviceConfig) -> Self {
        match config.status.as_ref().filter(|it| it.observed_generation == config.metadata.generation) {
            None => Self::Awaited,
            Some(status) if status.phase == Phase::InSync => Self::InSync,
            Some(status) => {
                let why = find(&status.conditions, READY).map_or("", |ready| &ready.message);
                Self::Behind(status.phase, format!("DeviceConfig/{} is {:?}: {why}", config.name(), status.phase))
            }
        }
    }
}

struct Finding {
    phase: FabricPhase,
    reason: &'static str,
    message: String,
}

pub(crate) struct Outlook<'a> {
    plan: &'a Plan,
    reach: BTreeMap<&'a Id, Vec<&'a SwitchIntent>>,
    switches: BTreeMap<String, Standing>,
    devices: &'a BTreeMap<String, Arc<Device>>,
}

impl<'a> Outlook<'a> {
    pub(crate) fn new(
        plan: &'a Plan,
        switches: BTreeMap<String, Standing>,
        devices: &'a BTreeMap<String, Arc<Device>>,
    ) -> Self {
        Self { plan, reach: plan.reach(), switches, devices }
    }

    pub(crate) fn status(&self, object: &FabricObject, now: Timestamp) -> Option<FabricStatus> {
        let id = Id::of(object)?;
        let mut conditions = conditions_of(object, now);
        let mut finding = match self.plan.faults.get(&id) {
            Some(fault) => self.refusal(&id, fault),
            None => self.progress(&id, is_current(object).is_some_and(|it| it.phase == FabricPhase::Ready)),
        };
        if let Some((verdict, message)) = self.cabling(&id) {
            let holds = (verdict != Cabling::NotHeard).then_some(verdict == Cabling::Cabled);
            conditions.set(CABLED, holds, verdict.name(), &message);
            if verdict == Cabling::Miscabled && finding.phase != FabricPhase::Failed {
                finding = Finding { phase: FabricPhase::Failed, reason: verdict.name(), message };
            }
        }
        finding.message.extend(self.remarks(&id).into_iter().map(|remark| format!("; {remark}")));

        Some(conclude(conditions, &finding, self.plan.record.allocated(&id)))
    }

    fn refusal(&self, id: &Id, fault: &Problem) -> Finding {
        let phase = if fault.kind == ProblemKind::Awaited { FabricPhase::Pending } else { FabricPhase::Failed };
        let earlier = if self.plan.record.has(id) { "; its earlier spec stays in force" } else { "" };
        Finding {
            phase,
            reason: problem_reason(fault),
            message: format!("{}: {}{earlier}", fault.field, fault.message),
        }
    }

    fn progress(&self, id: &Id, was_ready: bool) -> Finding {
        let standings: Vec<&Standing> = match self.reach.get(id) {
            _ if id.kind == FabricKind::Fabric => self.switches.values().collect(),
            reached => reached.into_iter().flatten().filter_map(|it| self.switches.get(&*it.switch.id.name)).collect(),
        };
        let finding = |phase, reason, message| Finding { phase, reason, message };
        let troubles = |failed: bool| {
            let messages = standings.iter().filter_map(|standing| match standing {
                Standing::Barred(why) if failed => Some(why.clone()),
                Standing::Behind(phase, why) if failed == (*phase >= Phase::Conflict) => Some(why.clone()),
                _ => None,
            });
            summary(messages, "; ")
        };
        // A tenant stays Ready while a switch takes another's change, or each change would rewrite every status.
        let is_settled = was_ready && !matches!(id.kind, FabricKind::Fabric | FabricKind::Switch);
        match (troubles(true), troubles(false)) {
            (Some(why), _) => finding(FabricPhase::Failed, "ConfigFailed", why),
            (_, Some(why)) => finding(FabricPhase::Pending, "NotInSync", why),
            _ if !is_settled && standings.iter().any(|it| matches!(it, Standing::Awaited)) => {
                finding(FabricPhase::Pending, "NotInSync", "the switches are being configured".to_owned())
            }
            _ if standings.is_empty() && id.kind == FabricKind::Fabric => {
                finding(FabricPhase::Pending, "NoSwitches", "no Switch is in force".to_owned())
            }
            _ if standings.is_empty() => finding(FabricPhase::Ready, IN_SYNC, "in force".to_owned()),
            _ => finding(FabricPhase::Ready, IN_SYNC, format!("in sync on {}", counted(standings.len(), "device"))),
        }
    }

    fn cabling(&self, id: &Id) -> Option<(Cabling, String)> {
        let connection = self.plan.model.connections.get(&*id.name).filter(|it| it.id == *id)?;
        let neighbors = |name: &str| {
            self.devices.get(name).and_then(|it| it.status.as_ref()).map_or(&[][..], |status| &status.neighbors)
        };
        let findings = cabling::check(&self.plan.model, connection, neighbors);
        let worst = findings.iter().map(|it| it.verdict).max()?;
        Some((worst, summary(findings.iter().filter(|it| it.verdict == worst).map(ToString::to_string), "; ")?))
    }

    fn remarks(&self, id: &Id) -> Vec<String> {
        let Plan { record, absent, faults, .. } = self.plan;
        let kept = record.used_by(id).filter(|used| absent.contains(used));
        let kept = kept.map(|used| format!("{used} is deleted, and stays in force while this names it"));
        let refused = (id.kind == FabricKind::Fabric).then(|| summary(faults.keys().map(Id::to_string), ", "));
        kept.chain(refused.flatten().map(|names| format!("not in force as written: {names}"))).collect()
    }
}

/// None for an object whose status still holds, as the switches keep what they have.
pub(crate) fn hindered(object: &FabricObject, hindrance: &Hindrance, now: Timestamp) -> Option<FabricStatus> {
    let (phase, reason) = match hindrance {
        Hindrance::NoFabric => (FabricPhase::Pending, "NoFabric"),
        _ if object.kind != FabricKind::Fabric.kind() && is_current(object).is_some() => return None,
        Hindrance::Dismantled(_) | Hindrance::LostWithDefinition(_) => (FabricPhase::Pending, "Dismantled"),
        Hindrance::LostRecord | Hindrance::BadRecord(_) => (FabricPhase::Failed, "RecordUnavailable"),
        Hindrance::Unplannable(_) => (FabricPhase::Failed, "Unplannable"),
    };
    let allocated = object.status.as_ref().map(|it| it.allocated.clone()).unwrap_or_default();
    Some(conclude(conditions_of(object, now), &Finding { phase, reason, message: hindrance.to_string() }, allocated))
}

/// For a failure that is news. That of a config is announced on the config.
pub(crate) fn notice(object: &FabricObject, new: &FabricStatus) -> Option<Notice> {
    let ready =
        find(&new.conditions, READY).filter(|it| new.phase == FabricPhase::Failed && it.reason != "ConfigFailed")?;
    let before = object.status.as_ref().and_then(|status| find(&status.conditions, READY));
    before
        .is_none_or(|it| it.message != ready.message)
        .then(|| Notice::new(Severity::Warning, &ready.reason, &ready.message))
}

fn is_current(object: &FabricObject) -> Option<&FabricStatus> {
    object.status.as_ref().filter(|it| it.observed_generation == object.metadata.generation)
}

fn conditions_of(object: &FabricObject, now: Timestamp) -> Conditions {
    Conditions::new(object, object.status.as_ref().map(|it| it.conditions.clone()).unwrap_or_default(), now)
}

fn conclude(mut conditions: Conditions, finding: &Finding, allocated: BTreeMap<String, String>) -> FabricStatus {
    conditions.set(READY, Some(finding.phase == FabricPhase::Ready), finding.reason, &finding.message);
    FabricStatus {
        phase: finding.phase,
        observed_generation: conditions.generation,
        conditions: conditions.list,
        allocated,
    }
}
