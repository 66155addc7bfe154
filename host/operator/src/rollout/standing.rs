//! Pure: from a device's run to where it stands with its policy.

use std::time::Duration;

use jiff::Timestamp;
use linecard_api::{Device, DeviceRollout, DeviceRolloutPhase as Phase, RolloutStage, Turn, TurnOutcome as Outcome};
use linecard_engine::{Backlog, Errand, Passage, Progress};

use super::orders::{Orders, barred, is_hurt, is_last_word, is_pinned, is_soaking};
use crate::status::{clipped, counted, summary, whole_seconds};

const LOOK_WHILE_IN_FLIGHT: Duration = Duration::from_secs(1);
const LOOK_WHILE_SOAKING: Duration = Duration::from_secs(30);

pub(crate) type Found<'a> = Result<&'a Passage, NoPassage>;

#[derive(Debug, thiserror::Error)]
pub(crate) enum NoPassage {
    #[error("{0}")]
    Obstructed(String),
    /// The ledger is unavailable, or not yet to be trusted. Only it can tell whether a change has begun.
    #[error("{0}")]
    Unrecorded(String),
}

/// For a device that has outlived its policy.
pub(crate) fn without_policy(device: &Device, found: &Found) -> Option<DeviceRollout> {
    let last = barred(device)?.clone();
    let is_over = found.as_ref().is_ok_and(|it| it.intent != last.intent || it.backlog.is_empty());
    (!is_over).then_some(last)
}

/// How a device looks after a change or its undoing.
enum Condition {
    /// With what cannot be known.
    Well(Option<String>),
    /// It may yet recover.
    Ailing(String),
    Unread(String),
    Failed(String),
}

impl Orders<'_> {
    /// `epoch` is read after the run, which another rollout may have begun during.
    pub(crate) fn standing(&self, found: &Found, epoch: u32, now: Timestamp) -> DeviceRollout {
        let mut standing = self.last.cloned().unwrap_or_else(|| self.newcomer(epoch));
        match found {
            Ok(Passage { intent, .. }) if *intent != standing.intent => {
                (standing.intent, standing.since) = (intent.clone(), whole_seconds(now));
                standing.epoch = standing.unseen_since.take().unwrap_or(epoch);
                (standing.settled, standing.came_pinned) = (false, false);
            }
            Ok(_) => standing.unseen_since = None,
            Err(_) => standing.unseen_since = standing.unseen_since.or(Some(epoch)),
        }
        let backlog = found.as_ref().map_or_else(|why| Backlog::Unknown(why.to_string()), |it| it.backlog.clone());
        let errand = self.errand();
        let is_restored = matches!(errand, Some((_, Errand::Restore)));
        standing.settled = backlog == Backlog::Settled || (standing.settled && !is_restored);
        if let Some((ticket, errand)) = errand {
            match self.turn(&standing, (ticket, &errand), found, now) {
                Some(turn) => standing.turn = Some(turn),
                None if matches!(found, Err(NoPassage::Unrecorded(_))) => {}
                None => standing.skipped = ticket,
            }
        }
        let (phase, message) = self.phase(&standing, backlog);
        DeviceRollout { phase, message: clipped(&message), ..standing }
    }

    fn newcomer(&self, epoch: u32) -> DeviceRollout {
        let (policy, pinned) = (&self.policy.object, barred(self.device));
        DeviceRollout {
            policy: policy.name().to_owned(),
            policy_uid: policy.uid().to_owned(),
            intent: pinned.map(|it| it.intent.clone()).unwrap_or_default(),
            came_pinned: pinned.is_some(),
            epoch,
            ..DeviceRollout::default()
        }
    }

    /// Whether its earlier intent may still be kept up, or brought back.
    pub(crate) fn looks_back(&self, standing: &DeviceRollout) -> bool {
        !standing.settled || self.errand().is_some()
    }

    /// When to look again, if sooner than for drift.
    pub(crate) fn next_look(&self, standing: &DeviceRollout, now: Timestamp) -> Option<Duration> {
        let until_soaked = self.status.soak_until.map(|end| now.duration_until(end).try_into().unwrap_or_default());
        match standing.phase {
            Phase::Changing | Phase::Restoring => Some(LOOK_WHILE_IN_FLIGHT),
            Phase::Soaking => {
                Some(until_soaked.unwrap_or(LOOK_WHILE_SOAKING).clamp(LOOK_WHILE_IN_FLIGHT, LOOK_WHILE_SOAKING))
            }
            _ => None,
        }
    }

    /// None if the admission is not known to have come to anything.
    fn turn(
        &self,
        standing: &DeviceRollout,
        (ticket, errand): (u32, &Errand),
        found: &Found,
        now: Timestamp,
    ) -> Option<Turn> {
        let progress = found.as_ref().map(|passage| passage.progress.as_ref());
        let mut turn = match (self.last_turn().filter(|turn| turn.ticket == ticket), errand, &progress) {
            (Some(turn), ..) => turn.clone(),
            (None, Errand::Change { intent, .. }, Ok(Some(_))) => Turn {
                ticket,
                during: self.status.wave_id(),
                intent: intent.clone(),
                since: whole_seconds(now),
                ..Turn::default()
            },
            (None, ..) => return None,
        };
        let condition = match progress {
            Ok(Some(progress)) => self.condition(progress, found),
            Ok(None) => Condition::Failed("what it was like before is no longer on record".to_owned()),
            Err(why) => Condition::Unread(why.to_string()),
        };
        match errand {
            Errand::Rest => return Some(turn),
            Errand::Watch if turn.outcome.is_harmful() => return Some(self.convalesce(standing, turn, &condition)),
            Errand::Restore if turn.outcome != Outcome::Restoring => {
                (turn.outcome, turn.since) = (Outcome::Restoring, whole_seconds(now));
            }
            Errand::Change { .. } | Errand::Restore | Errand::Watch => {}
        }
        Some(self.judge(turn, condition))
    }

    /// A device counts as failed until someone has answered that with an edit or a retry, and it is well again.
    fn convalesce(&self, standing: &DeviceRollout, turn: Turn, condition: &Condition) -> Turn {
        let is_answered = !is_last_word(&self.status, standing, &turn);
        match (turn.outcome, condition) {
            (Outcome::Reached, _) | (_, Condition::Unread(_)) => turn,
            // A device with no checkpoint has been replaced.
            (_, Condition::Failed(_)) => Turn { outcome: Outcome::Recovered, doubt: None, ..turn },
            (Outcome::Unreached, _) if turn.during.rollout > self.status.memory.retried_through => {
                Turn { outcome: Outcome::Reached, doubt: None, ..turn }
            }
            (_, Condition::Well(_)) if is_answered => Turn { outcome: Outcome::Recovered, doubt: None, ..turn },
            _ => turn,
        }
    }

    fn condition(&self, Progress { left, health }: &Progress, found: &Found) -> Condition {
        let health = match (left, health, found.as_ref().map(|passage| &passage.backlog)) {
            (Backlog::Failed(why), ..) => return Condition::Failed(why.clone()),
            (Backlog::Held(why), ..) => return Condition::Ailing(why.clone()),
            (Backlog::Changes(count), ..) => {
                return Condition::Ailing(format!("{} not made", counted(*count, "change")));
            }
            (Backlog::Unknown(why), ..) | (_, None, Ok(Backlog::Unknown(why))) => {
                return Condition::Unread(why.clone());
            }
            (_, None, _) => return Condition::Unread("it is out of reach".to_owned()),
            (_, Some(health), _) => health,
        };
        let may_lose = &self.policy.object.spec.may_lose;
        let lost =
            health.lost.iter().filter(|sign| !may_lose.iter().any(|name| name.eq_ignore_ascii_case(sign.name())));
        match summary(lost.map(ToString::to_string), ", ") {
            Some(lost) => Condition::Ailing(format!("it lost {lost}")),
            None => Condition::Well(health.doubt.clone()),
        }
    }

    /// Deadlines go by the time before the device was read, so that a slow run is given no verdict on an early reading.
    fn judge(&self, turn: Turn, condition: Condition) -> Turn {
        let soak_end = self.status.soak_until.filter(|_| self.status.memory.stage == RolloutStage::Soaking);
        let start = if turn.outcome == Outcome::Changed { soak_end } else { Some(turn.since) };
        let recovery = self.policy.object.spec.recovery();
        let is_overdue = start.and_then(|it| it.checked_add(recovery).ok()).is_some_and(|end| self.now > end);
        let (outcome, why) = match (turn.outcome, condition) {
            (Outcome::Restoring, Condition::Well(doubt)) => (Outcome::Restored, doubt),
            (Outcome::Changed, Condition::Well(doubt)) if soak_end.is_some_and(|end| self.now >= end) => {
                (Outcome::Soaked, doubt)
            }
            (_, Condition::Well(doubt)) => (Outcome::Changed, doubt),
            (Outcome::Changed, Condition::Ailing(why)) => (Outcome::Failed, Some(why)),
            (same, Condition::Ailing(why) | Condition::Unread(why)) if !is_overdue => (same, Some(why)),
            (Outcome::Restoring, Condition::Unread(why)) => (Outcome::Unreached, Some(why)),
            (was, Condition::Ailing(why) | Condition::Unread(why) | Condition::Failed(why)) => {
                (if was == Outcome::Restoring { Outcome::NotRestored } else { Outcome::Failed }, Some(why))
            }
        };
        let why = why.as_deref().map(clipped);
        match outcome {
            Outcome::Failed => Turn { outcome, failure: why, doubt: None, ..turn },
            _ => Turn { outcome, doubt: why, ..turn },
        }
    }

    fn phase(&self, standing: &DeviceRollout, backlog: Backlog) -> (Phase, String) {
        let status = &self.status;
        let with =
            |text: &str, note: &Option<String>| note.as_ref().map_or(text.to_owned(), |it| format!("{text}; {it}"));
        let turn = standing.turn.as_ref();
        let failure = turn.filter(|turn| turn.intent == standing.intent).and_then(|turn| turn.failure.clone());
        match (turn, backlog) {
            (Some(it), _) if it.outcome == Outcome::Changing => {
                (Phase::Changing, with("it is being changed", &it.doubt))
            }
            (Some(it), _) if it.outcome == Outcome::Restoring => {
                (Phase::Restoring, with("it is being restored", &it.doubt))
            }
            (Some(it), _) if is_soaking(status, it) => (Phase::Soaking, with("it is changed", &it.doubt)),
            (Some(it), _) if matches!(it.outcome, Outcome::Unreached | Outcome::Reached) => {
                (Phase::Failed, with("it is restored once it can be reached", &it.doubt))
            }
            (Some(it), backlog)
                if is_hurt(status, it) && (backlog.is_empty() || is_last_word(status, standing, it)) =>
            {
                let unrestored =
                    (it.outcome == Outcome::NotRestored).then(|| with("it could not be restored", &it.doubt));
                (Phase::Failed, unrestored.or(it.failure.clone()).unwrap_or_default())
            }
            (_, Backlog::Settled | Backlog::Empty) => (Phase::Current, "no new intent is waiting".to_owned()),
            _ if is_pinned(status, standing) => {
                (Phase::Pinned, with("its intent is kept out until it changes, or the rollout is retried", &failure))
            }
            (_, Backlog::Changes(count)) => (Phase::Waiting, format!("{} waiting", counted(count, "change"))),
            (_, Backlog::Held(why) | Backlog::Failed(why) | Backlog::Unknown(why)) => (Phase::Blocked, why),
        }
    }
}
