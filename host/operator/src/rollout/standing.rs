//! Pure: from a device's run to where it stands with its policy.

use std::time::Duration;

use jiff::Timestamp;
use linecard_api::{Device, DeviceRollout, DeviceRolloutPhase as Phase, RolloutStage, Turn, TurnOutcome as Outcome};
use linecard_engine::{Backlog, Errand, Passage, Progress};

use super::orders::{Orders, is_hurt, is_pinned, is_soaking};
use crate::status::{clipped, counted, summary, whole_seconds};

const LOOK_WHILE_IN_FLIGHT: Duration = Duration::from_secs(1);
const LOOK_WHILE_SOAKING: Duration = Duration::from_secs(30);

/// A run's passage, or why there was none.
pub(crate) type Found<'a> = Result<&'a Passage, String>;

/// For a device that has outlived its policy.
pub(crate) fn without_policy(device: &Device, found: &Found) -> Option<DeviceRollout> {
    let last =
        device.status.as_ref()?.rollout.clone().filter(|it| matches!(it.phase, Phase::Pinned | Phase::Failed))?;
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
    /// `latest_rollout` is read after the run, which another rollout may have begun during.
    pub(crate) fn standing(&self, found: &Found, latest_rollout: u32, now: Timestamp) -> DeviceRollout {
        let policy = &self.policy.object;
        let mut standing = self.last.cloned().unwrap_or_default();
        (standing.policy, standing.policy_uid) = (policy.name().to_owned(), policy.uid().to_owned());
        let was_behind = !matches!(standing.phase, Phase::Current | Phase::Soaking);
        let backlog = match found {
            Ok(passage) => passage.backlog.clone(),
            Err(why) if was_behind => Backlog::Unknown(why.clone()),
            Err(_) => Backlog::Empty,
        };
        if let Some(Passage { intent, .. }) = found.as_ref().ok().filter(|it| it.intent != standing.intent) {
            standing.intent.clone_from(intent);
            (standing.since, standing.after_rollout, standing.settled) = (whole_seconds(now), latest_rollout, false);
        }
        let errand = self.errand();
        let is_restored = matches!(errand, Some((_, Errand::Restore)));
        standing.settled = backlog == Backlog::Settled || (standing.settled && !is_restored);
        if let Some((ticket, errand)) = errand {
            standing.turn = Some(self.turn(ticket, &errand, found, now));
        } else if backlog.is_empty() {
            // What went wrong has been put right another way.
            standing.turn.take_if(|turn| turn.intent != standing.intent);
        }
        let (phase, message) = self.phase(&standing, backlog);
        DeviceRollout { phase, message: clipped(&message), ..standing }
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

    fn turn(&self, ticket: u32, errand: &Errand, found: &Found, now: Timestamp) -> Turn {
        let fresh = || Turn { ticket, during: self.status.wave_id(), since: whole_seconds(now), ..Turn::default() };
        let mut turn = self.last_turn().filter(|turn| turn.ticket == ticket).cloned().unwrap_or_else(fresh);
        let progress = found.as_ref().map(|passage| passage.progress.as_ref());
        match errand {
            Errand::Rest => return turn,
            Errand::Change { .. } if turn.outcome == Outcome::Skipped && !matches!(progress, Ok(Some(_))) => {
                return turn;
            }
            Errand::Change { intent, .. } => (turn.outcome, turn.intent) = (Outcome::Changing, intent.clone()),
            Errand::Restore if turn.outcome != Outcome::Restoring => {
                (turn.outcome, turn.since) = (Outcome::Restoring, whole_seconds(now));
            }
            Errand::Restore | Errand::Watch => {}
        }
        let condition = match progress {
            Ok(Some(progress)) => self.condition(progress, found),
            Ok(None) => Condition::Failed("what it was like before is no longer on record".to_owned()),
            Err(why) => Condition::Unread(why.clone()),
        };
        self.judge(turn, condition)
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
            (Some(it), _) if is_hurt(status, it) && it.intent == standing.intent => match it.outcome {
                Outcome::NotRestored => (Phase::Failed, with("it could not be restored", &it.doubt)),
                _ => (Phase::Failed, failure.unwrap_or_default()),
            },
            (_, Backlog::Settled | Backlog::Empty) => (Phase::Current, "no new intent is waiting".to_owned()),
            _ if is_pinned(status, standing) => {
                (Phase::Pinned, with("its intent is kept out until it changes, or the rollout is retried", &failure))
            }
            (_, Backlog::Changes(count)) => (Phase::Waiting, format!("{} waiting", counted(count, "change"))),
            (_, Backlog::Held(why) | Backlog::Failed(why) | Backlog::Unknown(why)) => (Phase::Blocked, why),
        }
    }
}
