//! Pure: what a policy's status means for one device.

use jiff::Timestamp;
use linecard_api::{
    Device, DeviceRollout, DeviceRolloutPhase, Flight, RolloutStage, RolloutStatus, Turn, TurnOutcome, names,
};
use linecard_engine::{Errand, Gate, Passes, Trial};

use super::Policy;

/// A device and its policy, as they stood when a run began.
pub(crate) struct Orders<'a> {
    pub(super) policy: &'a Policy,
    pub(super) status: RolloutStatus,
    /// What the device last said of this policy.
    pub(super) last: Option<&'a DeviceRollout>,
    pub(super) now: Timestamp,
    pub(super) device: &'a Device,
}

/// Intent that was halted stays out even when the policy has gone.
pub(crate) fn gate_without_policy(device: &Device) -> Option<Gate> {
    barred(device).map(|last| Gate { passes: Passes::AllBut(last.intent.clone()), trial: None })
}

/// Its standing with any policy, if that keeps its intent out.
pub(super) fn barred(device: &Device) -> Option<&DeviceRollout> {
    let last = device.status.as_ref()?.rollout.as_ref();
    last.filter(|last| matches!(last.phase, DeviceRolloutPhase::Pinned | DeviceRolloutPhase::Failed))
}

impl<'a> Orders<'a> {
    pub(crate) fn new(policy: &'a Policy, device: &'a Device, now: Timestamp) -> Self {
        let last = device.status.as_ref().and_then(|status| status.rollout.as_ref());
        let last = last.filter(|it| it.policy_uid == policy.object.uid());
        Self { policy, status: policy.object.status.clone().unwrap_or_default(), last, now, device }
    }

    pub(crate) fn gate(&self) -> Gate {
        let settled = self.last.filter(|last| last.settled).map(|last| Passes::Only(last.intent.clone()));
        let in_full = |ticket| format!("{}/{ticket}", self.policy.object.uid());
        let trial = |(ticket, errand)| Trial {
            ticket: in_full(ticket),
            follows: self.last_turn().filter(|turn| is_hurt(&self.status, turn)).map(|turn| in_full(turn.ticket)),
            errand,
            reads_state: !self.device.spec.state.disabled,
        };
        Gate { passes: settled.unwrap_or(Passes::Nothing), trial: self.errand().map(trial) }
    }

    pub(super) fn last_turn(&self) -> Option<&'a Turn> {
        self.last?.turn.as_ref()
    }

    pub(super) fn errand(&self) -> Option<(u32, Errand)> {
        let flight = self.status.in_flight.iter().find(|flight| flight.name == self.device.name());
        if let Some(Flight { ticket, intent, .. }) = flight.filter(|it| !has_landed(it, self.last)) {
            let change = |intent| Errand::Change { intent, may_begin: self.may_begin() };
            return Some((*ticket, intent.clone().map_or(Errand::Restore, change)));
        }
        let turn = self.last_turn()?;
        let is_watched = is_soaking(&self.status, turn) || is_hurt(&self.status, turn);
        let errand = if is_watched { Some(Errand::Watch) } else { is_open(&self.status, turn).then_some(Errand::Rest) };
        Some((turn.ticket, errand?))
    }

    /// An admission is void if things have changed before the device could act on it.
    fn may_begin(&self) -> bool {
        let Policy { object: policy, fault } = self.policy;
        let stops = [names::ABORT_ANNOTATION, names::RESTORE_ANNOTATION];
        self.status.memory.stage == RolloutStage::Filling
            && fault.is_none()
            && !policy.spec.paused
            && !stops.iter().any(|stop| policy.annotation(stop) == Some(&self.status.id))
            && policy.spec.calendar().is_ok_and(|calendar| calendar.next_opening(self.now).is_none())
    }
}

pub(super) fn has_landed(flight: &Flight, standing: Option<&DeviceRollout>) -> bool {
    use TurnOutcome::{Changing, NotRestored, Restored, Unreached};
    let turn = standing.and_then(|it| it.turn.as_ref()).filter(|turn| turn.ticket == flight.ticket);
    match (&flight.intent, turn) {
        (Some(_), Some(turn)) => turn.outcome != Changing,
        (None, Some(turn)) => matches!(turn.outcome, Restored | NotRestored | Unreached),
        (Some(_), None) => standing.is_some_and(|it| it.skipped == flight.ticket),
        (None, None) => true,
    }
}

/// Whether its rollout may yet be undone.
fn is_open(status: &RolloutStatus, turn: &Turn) -> bool {
    turn.during.rollout == status.rollout && !matches!(status.memory.stage, RolloutStage::Over | RolloutStage::Aborted)
}

/// All that a device which has had its turn needs to hear of.
pub(crate) fn outlook(status: &RolloutStatus, turn: &Turn) -> (bool, Option<Option<Timestamp>>) {
    (is_open(status, turn), is_soaking(status, turn).then_some(status.soak_until))
}

pub(super) fn is_soaking(status: &RolloutStatus, turn: &Turn) -> bool {
    matches!(status.memory.stage, RolloutStage::Filling | RolloutStage::Soaking)
        && turn.during == status.wave_id()
        && turn.outcome == TurnOutcome::Changed
}

/// The intent of earlier epochs is kept out.
pub(crate) fn pinned_before(status: &RolloutStatus) -> u32 {
    let memory = &status.memory;
    memory.pinned_before.max(if memory.stage == RolloutStage::Halted { memory.began } else { 0 })
}

/// Whether its intent was stopped, or has already failed on it.
pub(super) fn is_pinned(status: &RolloutStatus, standing: &DeviceRollout) -> bool {
    let has_failed =
        standing.turn.as_ref().is_some_and(|it| it.failure.is_some() && is_last_word(status, standing, it));
    let came_pinned = standing.came_pinned && standing.epoch >= status.memory.freed;
    !standing.settled && (standing.epoch < pinned_before(status) || came_pinned || has_failed)
}

/// Whether neither an edit nor a retry has come since a turn.
pub(super) fn is_last_word(status: &RolloutStatus, standing: &DeviceRollout, turn: &Turn) -> bool {
    turn.intent == standing.intent
        && turn.since >= standing.since
        && turn.during.rollout > status.memory.retried_through
}

/// Whether a failure still counts.
pub(super) fn failure_stands(status: &RolloutStatus, turn: &Turn) -> bool {
    turn.failure.is_some() && turn.during > status.memory.accepted_through
}

/// Whether the device may still be the worse for its turn, and nobody has accepted that.
pub(super) fn is_hurt(status: &RolloutStatus, turn: &Turn) -> bool {
    turn.outcome.is_harmful() && turn.during > status.memory.accepted_through
}
