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
    device: &'a Device,
}

/// Intent that was halted stays out even when the policy has gone.
pub(crate) fn gate_without_policy(device: &Device) -> Option<Gate> {
    let last = device.status.as_ref()?.rollout.as_ref()?;
    let is_barred = matches!(last.phase, DeviceRolloutPhase::Pinned | DeviceRolloutPhase::Failed);
    is_barred.then(|| Gate { passes: Passes::AllBut(last.intent.clone()), trial: None })
}

impl<'a> Orders<'a> {
    pub(crate) fn new(policy: &'a Policy, device: &'a Device, now: Timestamp) -> Self {
        let last = device.status.as_ref().and_then(|status| status.rollout.as_ref());
        let last = last.filter(|it| it.policy_uid == policy.object.uid());
        Self { policy, status: policy.object.status.clone().unwrap_or_default(), last, now, device }
    }

    pub(crate) fn gate(&self) -> Gate {
        let settled = self.last.filter(|last| last.settled).map(|last| Passes::Only(last.intent.clone()));
        let trial = |(ticket, errand)| Trial {
            ticket: format!("{}/{ticket}", self.policy.object.uid()),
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
        if let Some(Flight { ticket, intent, .. }) = flight.filter(|it| !has_landed(it, self.last_turn())) {
            let change = |intent| Errand::Change { intent, may_begin: self.may_begin() };
            return Some((*ticket, intent.clone().map_or(Errand::Restore, change)));
        }
        let turn = self.last_turn().filter(|turn| is_open(&self.status, turn))?;
        Some((turn.ticket, if is_soaking(&self.status, turn) { Errand::Watch } else { Errand::Rest }))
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

pub(super) fn has_landed(flight: &Flight, turn: Option<&Turn>) -> bool {
    turn.filter(|turn| turn.ticket == flight.ticket).is_some_and(|turn| match flight.intent {
        Some(_) => turn.outcome != TurnOutcome::Changing,
        None => matches!(turn.outcome, TurnOutcome::Restored | TurnOutcome::NotRestored),
    })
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

/// The last rollout whose intent is kept out.
pub(crate) fn pinned_through(status: &RolloutStatus) -> u32 {
    match status.memory.stage {
        RolloutStage::Halted | RolloutStage::Aborting => status.rollout,
        _ => status.memory.pinned_through,
    }
}

/// Whether its intent was part of a rollout that was stopped, or has already failed on it.
pub(super) fn is_pinned(status: &RolloutStatus, standing: &DeviceRollout) -> bool {
    let was_tried = |turn: &Turn| {
        turn.intent == standing.intent
            && turn.during.rollout > standing.after_rollout.max(status.memory.retried_through)
            && turn.failure.is_some()
    };
    standing.after_rollout < pinned_through(status) || standing.turn.as_ref().is_some_and(was_tried)
}

/// Whether a failure still counts.
pub(super) fn failure_stands(status: &RolloutStatus, turn: &Turn) -> bool {
    turn.failure.is_some() && turn.during > status.memory.accepted_through
}

/// Whether the device may still be the worse for its turn.
pub(super) fn is_hurt(status: &RolloutStatus, turn: &Turn) -> bool {
    turn.during > status.memory.accepted_through
        && matches!(turn.outcome, TurnOutcome::Failed | TurnOutcome::NotRestored)
}
