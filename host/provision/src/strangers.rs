//! Pure: which refusals the administrator is told of. Anyone can cause one, so there is a bound.

use std::collections::HashSet;
use std::time::{Duration, Instant};

use crate::Identity;

const PERIOD: Duration = Duration::from_hours(1);
const MAX_IN_A_PERIOD: usize = 100;

#[derive(Default)]
pub(crate) struct Strangers {
    since: Option<Instant>,
    /// Each with the cause of its refusal.
    told: HashSet<(Identity, String)>,
}

impl Strangers {
    pub(crate) fn is_news(&mut self, switch: &Identity, cause: &str, now: Instant) -> bool {
        if self.since.is_none_or(|since| now >= since + PERIOD) {
            *self = Self { since: Some(now), told: HashSet::new() };
        }
        self.told.len() < MAX_IN_A_PERIOD && self.told.insert((switch.clone(), cause.to_owned()))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn each_is_told_of_once_in_a_period_and_only_so_many() {
        let (mut strangers, start) = (Strangers::default(), Instant::now());
        let switch = |number: usize| Identity { platform: "a".into(), serial: number.to_string().try_into().unwrap() };
        let mut told = |count, at| (0..count).filter(|it| strangers.is_news(&switch(*it), "", start + at)).count();
        assert_eq!([told(10, Duration::ZERO), told(1000, PERIOD / 2), told(1000, PERIOD)], [10, 90, 100]);
    }
}
