//! Pure: which key runs when.

use std::collections::{BTreeMap, BTreeSet};
use std::time::Duration;

use tokio::time::Instant;

/// A burst of changes is over after this much quiet, or this long after it began.
const QUIET: Duration = Duration::from_millis(200);
const LONGEST_BURST: Duration = Duration::from_secs(3);
const FIRST_RETRY: Duration = Duration::from_millis(500);
const SLOWEST_RETRY: Duration = Duration::from_mins(1);

#[derive(Clone, Copy)]
pub(super) enum Ending {
    /// With the time until the next run, if one is wanted.
    Done(Option<Duration>),
    Failed,
}

#[derive(Clone, Copy, Default)]
struct Entry {
    due: Option<Instant>,
    /// The first change that no run has seen.
    changed: Option<Instant>,
    is_running: bool,
    last_retry: Option<Duration>,
}

impl Entry {
    fn waits_until(self) -> Option<Instant> {
        self.due.filter(|_| !self.is_running)
    }
}

pub(super) struct Agenda<K> {
    entries: BTreeMap<K, Entry>,
    waiting: BTreeSet<(Instant, K)>,
    free_slots: usize,
}

impl<K: Clone + Ord> Agenda<K> {
    pub(super) fn new(concurrency: usize) -> Self {
        Self { entries: BTreeMap::new(), waiting: BTreeSet::new(), free_slots: concurrency }
    }

    pub(super) fn change(&mut self, key: &K, now: Instant) {
        self.update(key, |entry| {
            let first = *entry.changed.get_or_insert(now);
            // A key that is only waiting for a slot keeps its place in the line.
            if entry.waits_until().is_none_or(|due| due > now) {
                entry.due = Some((now + QUIET).min(first + LONGEST_BURST));
            }
        });
    }

    pub(super) fn next_start(&self) -> Option<Instant> {
        self.waiting.first().filter(|_| self.free_slots > 0).map(|(due, _)| *due)
    }

    pub(super) fn start(&mut self, now: Instant) -> Option<K> {
        self.next_start().filter(|due| *due <= now)?;
        let (_, key) = self.waiting.pop_first()?;
        self.update(&key, |entry| *entry = Entry { is_running: true, due: None, changed: None, ..*entry });
        self.free_slots -= 1;
        Some(key)
    }

    pub(super) fn end(&mut self, key: &K, ending: Ending, now: Instant) {
        self.free_slots += 1;
        self.update(key, |entry| {
            let last_retry = entry.last_retry.take();
            let delay = match ending {
                Ending::Done(delay) => delay,
                Ending::Failed => {
                    entry.last_retry = Some(last_retry.map_or(FIRST_RETRY, |last| (last * 2).min(SLOWEST_RETRY)));
                    entry.last_retry
                }
            };
            entry.is_running = false;
            entry.due = entry.due.or(delay.map(|delay| now + delay));
        });
    }

    /// Keeps `waiting` in step, and forgets a key that has nothing ahead of it.
    fn update(&mut self, key: &K, edit: impl FnOnce(&mut Entry)) {
        let mut entry = self.entries.remove(key).unwrap_or_default();
        if let Some(due) = entry.waits_until() {
            self.waiting.remove(&(due, key.clone()));
        }
        edit(&mut entry);
        self.waiting.extend(entry.waits_until().map(|due| (due, key.clone())));
        if entry.is_running || entry.due.is_some() {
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
            starts.iter().filter(|(at, _)| at + RUN_MILLIS == millis).for_each(|(_, key)| agenda.end(key, ending, now));
            changes.iter().filter(|(at, _)| *at == millis).for_each(|(_, key)| agenda.change(key, now));
            starts.extend(std::iter::from_fn(|| agenda.start(now)).map(|key| (millis, key)));
        }
        starts
    }

    #[test]
    fn fifty_changes_together_cost_one_run() {
        assert_eq!(starts(4, (1..=50).map(|n| (n * 20, 'a')), ONCE), [(1200, 'a')]);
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
}
