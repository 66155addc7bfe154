//! Pure: which key runs when.

use std::collections::{BTreeMap, BTreeSet};
use std::time::Duration;

use tokio::time::Instant;

/// A burst of changes is over after this much quiet, or this long after it began.
const QUIET: Duration = Duration::from_millis(200);
const LONGEST_BURST: Duration = Duration::from_secs(3);
const FIRST_RETRY: Duration = Duration::from_millis(500);
const SLOWEST_RETRY: Duration = Duration::from_mins(1);
/// After a run that took this long, the next waits in [`Lane::Slow`].
const SLOW: Duration = Duration::from_secs(20);

/// Why a key is to run.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Cue {
    /// A change that is complete in itself. On an idle key it does not wait to see whether a burst follows.
    WholeChange,
    Change,
    /// Nothing is known to have changed.
    Reminder,
}

/// A lane goes before those below it. Together with them it may fill only its share of the slots.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
enum Lane {
    /// Something has changed.
    Urgent,
    /// A look is due.
    #[default]
    Routine,
    /// The run is likely to end in a time-out.
    Slow,
    /// The same, but something has changed. It shares the slow lane's slots, and has the first claim on them.
    SlowChanged,
}

impl Lane {
    /// The slow lane is asked before the routine one, or a busy fleet would never try a lost device again.
    const IN_TURN: [Self; 4] = [Self::Urgent, Self::SlowChanged, Self::Slow, Self::Routine];

    fn slowed(self) -> Self {
        if matches!(self, Self::Urgent | Self::SlowChanged) { Self::SlowChanged } else { Self::Slow }
    }

    fn share_of(self, slots: usize) -> usize {
        match self {
            Self::Urgent => slots,
            Self::Routine => (slots * 3).div_ceil(4),
            Self::Slow | Self::SlowChanged => slots.div_ceil(4),
        }
    }
}

#[derive(Clone, Copy)]
pub(super) enum Ending {
    /// With the time until the next run, if one is wanted.
    Done(Option<Duration>),
    Failed,
}

#[derive(Clone, Copy, Default)]
struct Entry {
    due: Option<Instant>,
    lane: Lane,
    /// The first change that no run has seen.
    changed: Option<Instant>,
    running: Option<(Lane, Instant)>,
    last_retry: Option<Duration>,
}

impl Entry {
    fn waits_until(self) -> Option<Instant> {
        self.due.filter(|_| self.running.is_none())
    }
}

pub(super) struct Agenda<K> {
    entries: BTreeMap<K, Entry>,
    waiting: [BTreeSet<(Instant, K)>; 4],
    running: [usize; 4],
    slots: usize,
}

impl<K: Clone + Ord> Agenda<K> {
    pub(super) fn new(slots: usize) -> Self {
        Self { entries: BTreeMap::new(), waiting: Default::default(), running: [0; 4], slots }
    }

    pub(super) fn change(&mut self, key: &K, cue: Cue, is_ailing: bool, now: Instant) {
        self.update(key, |entry| {
            let is_idle = entry.changed.is_none() && entry.running.is_none();
            let quiet = if cue == Cue::WholeChange && is_idle { Duration::ZERO } else { QUIET };
            let has_news = cue != Cue::Reminder || matches!(entry.lane, Lane::Urgent | Lane::SlowChanged);
            let lane = if has_news { Lane::Urgent } else { Lane::Routine };
            entry.lane = if is_ailing || entry.lane >= Lane::Slow { lane.slowed() } else { lane };
            let first = *entry.changed.get_or_insert(now);
            // A key that is only waiting for a slot keeps its place in the line.
            if entry.waits_until().is_none_or(|due| due > now) {
                entry.due = Some((now + quiet).min(first + LONGEST_BURST));
            }
        });
    }

    pub(super) fn next_start(&self) -> Option<Instant> {
        self.heads().map(|(_, (due, _))| *due).min()
    }

    pub(super) fn start(&mut self, now: Instant) -> Option<K> {
        let (lane, (_, key)) = self.heads().find(|(_, (due, _))| *due <= now)?;
        let key = key.clone();
        self.update(&key, |entry| {
            *entry = Entry { running: Some((lane, now)), last_retry: entry.last_retry, ..Entry::default() };
        });
        self.running[lane as usize] += 1;
        Some(key)
    }

    pub(super) fn end(&mut self, key: &K, ending: Ending, is_ailing: bool, now: Instant) {
        let Some((lane, started)) = self.entries.get(key).and_then(|entry| entry.running) else { return };
        self.running[lane as usize] -= 1;
        self.update(key, |entry| {
            let last_retry = entry.last_retry.take();
            let delay = match ending {
                Ending::Done(delay) => delay,
                Ending::Failed => {
                    entry.last_retry = Some(last_retry.map_or(FIRST_RETRY, |last| (last * 2).min(SLOWEST_RETRY)));
                    entry.last_retry
                }
            };
            if is_ailing || now.duration_since(started) >= SLOW {
                entry.lane = entry.lane.slowed();
            }
            entry.running = None;
            entry.due = entry.due.or(delay.map(|delay| now + delay));
        });
    }

    /// The first in each lane that has room.
    fn heads(&self) -> impl Iterator<Item = (Lane, &(Instant, K))> {
        let is_full = |lane: Lane| self.running[lane as usize..].iter().sum::<usize>() >= lane.share_of(self.slots);
        let has_room = move |lane: &Lane| !Lane::IN_TURN.into_iter().any(|above| above <= *lane && is_full(above));
        Lane::IN_TURN.into_iter().filter(has_room).filter_map(|lane| Some((lane, self.waiting[lane as usize].first()?)))
    }

    /// Keeps `waiting` in step, and forgets a key that has nothing ahead of it.
    fn update(&mut self, key: &K, edit: impl FnOnce(&mut Entry)) {
        let mut entry = self.entries.remove(key).unwrap_or_default();
        if let Some(due) = entry.waits_until() {
            self.waiting[entry.lane as usize].remove(&(due, key.clone()));
        }
        edit(&mut entry);
        self.waiting[entry.lane as usize].extend(entry.waits_until().map(|due| (due, key.clone())));
        if entry.running.is_some() || entry.due.is_some() {
            self.entries.insert(key.clone(), entry);
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    const RUN_MILLIS: u64 = 1000;
    const ONCE: Ending = Ending::Done(None);

    /// Plays changes at the given milliseconds, and gives the start of each run in the first eight seconds.
    fn starts(concurrency: usize, changes: impl IntoIterator<Item = (u64, char)>, ending: Ending) -> Vec<(u64, char)> {
        let (mut agenda, zero) = (Agenda::new(concurrency), Instant::now());
        let changes = Vec::from_iter(changes);
        let mut starts: Vec<(u64, char)> = Vec::new();
        for millis in 0..8000 {
            let now = zero + Duration::from_millis(millis);
            starts
                .iter()
                .filter(|(at, _)| at + RUN_MILLIS == millis)
                .for_each(|(_, key)| agenda.end(key, ending, false, now));
            changes
                .iter()
                .filter(|(at, _)| *at == millis)
                .for_each(|(_, key)| agenda.change(key, Cue::Change, false, now));
            starts.extend(std::iter::from_fn(|| agenda.start(now)).map(|key| (millis, key)));
        }
        starts
    }

    #[test]
    fn fifty_changes_together_cost_one_run() {
        assert_eq!(starts(4, (1..=50).map(|n| (n * 20, 'a')), ONCE), [(1200, 'a')]);
    }

    #[test]
    fn a_whole_change_runs_at_once_unless_it_is_part_of_a_burst() {
        let (mut agenda, zero) = (Agenda::new(4), Instant::now());
        agenda.change(&'a', Cue::Change, false, zero);
        ['a', 'b'].iter().for_each(|key| agenda.change(key, Cue::WholeChange, false, zero));
        assert_eq!([agenda.start(zero), agenda.start(zero)], [Some('b'), None]);
        agenda.change(&'b', Cue::WholeChange, false, zero);
        agenda.end(&'b', ONCE, false, zero);
        assert_eq!(agenda.next_start(), Some(zero + QUIET));
    }

    #[test]
    fn endless_changes_do_not_starve_a_key() {
        assert_eq!(starts(4, (0..70).map(|n| (n * 100, 'a')), ONCE)[0], (3000, 'a'));
    }

    #[test]
    fn a_change_during_a_run_waits_for_its_end() {
        assert_eq!(starts(4, [(0, 'a'), (300, 'a')], ONCE), [(200, 'a'), (1200, 'a')]);
    }

    #[test]
    fn runs_are_bounded_and_a_waiting_key_keeps_its_place() {
        let runs = starts(1, [(0, 'c'), (10, 'b'), (20, 'a'), (900, 'b')], ONCE);
        assert_eq!(runs, [(200, 'c'), (1200, 'b'), (2200, 'a')]);
    }

    #[test]
    fn a_run_is_repeated_when_it_asks_or_sooner_for_a_change() {
        let again = Ending::Done(Some(Duration::from_secs(4)));
        assert_eq!(starts(1, [(0, 'a')], again), [(200, 'a'), (5200, 'a')]);
        assert_eq!(starts(1, [(0, 'a'), (2000, 'a')], again), [(200, 'a'), (2200, 'a'), (7200, 'a')]);
    }

    #[test]
    fn a_failed_run_is_retried_ever_more_slowly() {
        assert_eq!(starts(1, [(0, 'a')], Ending::Failed), [(200, 'a'), (1700, 'a'), (3700, 'a'), (6700, 'a')]);
    }

    #[test]
    fn new_intent_overtakes_drift_checks_and_finds_a_slot_however_many_of_them_hang() {
        let (mut agenda, zero) = (Agenda::new(8), Instant::now());
        let started = |agenda: &mut Agenda<u32>, seconds| {
            std::iter::from_fn(|| agenda.start(zero + Duration::from_secs(seconds))).collect::<Vec<_>>()
        };
        (0..100).for_each(|key| agenda.change(&key, Cue::Reminder, false, zero));
        agenda.change(&99, Cue::Change, false, zero);
        assert_eq!(started(&mut agenda, 1), [99, 0, 1, 2, 3, 4, 5]);
        assert_eq!(agenda.next_start(), None);
        agenda.change(&50, Cue::Change, false, zero + Duration::from_secs(1));
        assert_eq!(started(&mut agenda, 2), [50]);
    }

    #[test]
    fn dead_and_slow_keys_fill_a_quarter_of_the_slots_at_most_and_their_changes_go_first() {
        let (mut agenda, zero) = (Agenda::new(8), Instant::now());
        let at = |seconds| zero + Duration::from_secs(seconds);
        (0..8).for_each(|key| agenda.change(&key, Cue::Change, false, zero));
        while agenda.start(at(1)).is_some() {}
        let again = Ending::Done(Some(Duration::ZERO));
        (0..4).for_each(|key| agenda.end(&key, again, true, at(2)));
        (4..8).for_each(|key| agenda.end(&key, again, false, at(30)));
        (6..8).for_each(|key| agenda.change(&key, Cue::Change, false, at(30)));
        (10..20).for_each(|key| agenda.change(&key, Cue::Reminder, false, at(30)));
        assert_eq!(std::iter::from_fn(|| agenda.start(at(31))).collect::<Vec<_>>(), [6, 7, 10, 11, 12, 13]);
    }
}
