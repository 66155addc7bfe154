//! A limit on logins, as a fleet's all go to the same few AAA servers.

use std::num::NonZeroU32;
use std::time::Duration;

use parking_lot::Mutex;
use tokio::time::Instant;

/// The default one never makes anyone wait.
#[derive(Default)]
pub(crate) struct Turnstile {
    gap: Duration,
    next_turn: Mutex<Option<Instant>>,
}

impl Turnstile {
    pub(crate) fn new(per_second: NonZeroU32) -> Self {
        Self { gap: Duration::from_secs(1) / per_second.get(), next_turn: Mutex::default() }
    }

    /// Says whether it had to wait.
    pub(crate) async fn pass(&self) -> bool {
        let now = Instant::now();
        let turn = self.book(now);
        if turn > now {
            tokio::time::sleep_until(turn).await;
        }
        turn > now
    }

    fn book(&self, now: Instant) -> Instant {
        let mut next_turn = self.next_turn.lock();
        let turn = next_turn.map_or(now, |next| next.max(now));
        *next_turn = Some(turn + self.gap);
        turn
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn turns_are_evenly_spaced_and_a_quiet_spell_earns_no_burst() {
        let (turnstile, zero) = (Turnstile::new(NonZeroU32::new(4).unwrap()), Instant::now());
        let turn = |millis| (turnstile.book(zero + Duration::from_millis(millis)) - zero).as_millis();
        assert_eq!([0, 0, 100, 9000, 9000].map(turn), [0, 250, 500, 9000, 9250]);
    }
}
