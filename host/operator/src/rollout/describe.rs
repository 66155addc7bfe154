//! Pure: a rollout in words and totals.

use jiff::Timestamp;
use linecard_api::{
    DeviceRolloutPhase, RolloutPhase as Phase, RolloutStage as Stage, RolloutStatus, TurnOutcome as Outcome,
};

use super::advance::Rollout;
use super::orders::is_pinned;
use crate::status::{Conditions, READY, counted, summary};

/// What a rollout needs before it can take another step.
pub(super) enum Wait {
    Nothing,
    Gathering,
    /// For its status to be seen.
    Moment,
    Approval,
    /// Approval of a wave whose health is not known.
    Doubt,
    Resumption,
    Window(Timestamp),
    Flights,
    Soak(Timestamp),
    Repair(String),
}

pub(super) fn status(rollout: Rollout, wait: &Wait) -> RolloutStatus {
    let Rollout { policy, fleet, status, .. } = &rollout;
    let outcomes = |wanted: &[Outcome]| rollout.turns().filter(|(_, turn)| wanted.contains(&turn.outcome)).count();
    let behind = fleet.members.iter().filter_map(|member| member.standing()).filter(|standing| {
        matches!(standing.phase, DeviceRolloutPhase::Waiting | DeviceRolloutPhase::Blocked | DeviceRolloutPhase::Pinned)
    });
    let (pinned, waiting): (Vec<_>, Vec<_>) = behind.partition(|standing| is_pinned(status, standing));

    let (phase, mut message) = verdict(&rollout, wait);
    if !pinned.is_empty() {
        message += &format!("; {} pinned", counted(pinned.len(), "device"));
    }
    if fleet.ceded > 0 {
        message += &format!("; an older policy has {} that this one selects", counted(fleet.ceded, "Device"));
    }
    let is_ready = matches!(phase, Phase::Idle | Phase::Complete | Phase::Aborted | Phase::Halted)
        && fleet.members.iter().all(|member| member.is(DeviceRolloutPhase::Current));
    let mut conditions = Conditions::new(policy, status.conditions.clone(), rollout.now);
    conditions.set(READY, Some(is_ready), &format!("{phase:?}"), &message);
    RolloutStatus {
        phase,
        observed_generation: policy.metadata.generation,
        conditions: conditions.list,
        devices: fleet.members.len(),
        waiting: waiting.len(),
        changed: outcomes(&[Outcome::Changed, Outcome::Soaked]),
        failed: rollout.turns().filter(|(_, turn)| turn.failure.is_some()).count(),
        restored: outcomes(&[Outcome::Restored]),
        pinned: pinned.len(),
        ..status.clone()
    }
}

fn verdict(rollout: &Rollout, wait: &Wait) -> (Phase, String) {
    let status = &rollout.status;
    let (whole, wave) =
        (format!("rollout {}", status.rollout), format!("wave {} of rollout {}", status.wave, status.rollout));
    let is_restoring = status.in_flight.iter().any(|flight| flight.intent.is_none());
    let (phase, text) = match (status.memory.stage, wait) {
        (_, Wait::Repair(why)) => {
            return (Phase::Invalid, format!("no device is changed until this is put right: {why}"));
        }
        (Stage::Halted | Stage::Aborting | Stage::Aborted, _) if is_restoring => {
            (Phase::Restoring, format!("{whole} is being undone"))
        }
        (Stage::Halted, Wait::Flights) => {
            (Phase::Progressing, format!("{wave} has failed, and ends with the devices in flight"))
        }
        (Stage::Halted, _) => (Phase::Halted, format!("{wave} has failed")),
        (Stage::Aborting, _) => (Phase::Progressing, format!("{whole} ends with the devices in flight")),
        (_, Wait::Gathering) => return (Phase::Gathering, "new intent is still arriving".to_owned()),
        (Stage::Aborted, _) => (Phase::Aborted, format!("{whole} was stopped")),
        (Stage::Over, _) if status.rollout == 0 => (Phase::Idle, "there has been no rollout".to_owned()),
        (Stage::Over, _) => (Phase::Complete, format!("{whole} is complete")),
        _ if rollout.policy.spec.paused => (Phase::Paused, format!("{wave} is paused")),
        (_, Wait::Approval) => (Phase::AwaitingApproval, format!("{wave} begins when it is approved")),
        (_, Wait::Doubt) => {
            let soaked = rollout
                .wave()
                .filter_map(|it| Some((it.name(), it.turn()?)))
                .filter(|(_, it)| it.outcome == Outcome::Soaked);
            let doubts =
                summary(soaked.filter_map(|(name, turn)| Some(format!("{name}: {}", turn.doubt.as_ref()?))), "; ");
            (Phase::AwaitingApproval, format!("{wave} passes only if it is approved; {}", doubts.unwrap_or_default()))
        }
        (_, Wait::Window(opens)) => (Phase::AwaitingWindow, format!("{wave} waits for the window at {opens}")),
        (Stage::Soaking, _) => (Phase::Soaking, format!("{wave} is soaking")),
        _ => (Phase::Progressing, format!("{wave} is under way")),
    };
    (phase, [text].into_iter().chain(troubles(rollout, phase)).collect::<Vec<_>>().join("; "))
}

/// The failures, and once a rollout is over, the devices that it could not take.
fn troubles(rollout: &Rollout, phase: Phase) -> Option<String> {
    let failed = rollout.turns().filter_map(|(member, turn)| {
        let unrestored =
            turn.doubt.as_ref().filter(|_| matches!(turn.outcome, Outcome::NotRestored | Outcome::Unreached));
        let notes =
            turn.failure.iter().cloned().chain(unrestored.map(|why| format!("it could not be restored: {why}")));
        Some(format!("{}: {}", member.name(), summary(notes, ", and ")?))
    });
    let blocked = rollout.fleet.members.iter().filter(|member| member.is(DeviceRolloutPhase::Blocked));
    let blocked = blocked.filter_map(|member| Some((member.name(), member.standing()?.message.clone())));
    let partnered = rollout.waiting().filter_map(|member| Some((member.name(), rollout.obstacle(member)?)));
    let left = blocked.chain(partnered).filter(|_| matches!(phase, Phase::Idle | Phase::Complete));
    summary(failed.chain(left.map(|(name, why)| format!("{name} is left out: {why}"))), "; ")
}
