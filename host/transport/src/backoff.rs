use std::time::Duration;

use tokio::time::Instant;

const FIRST_PAUSE: Duration = Duration::from_millis(100);
const LONGEST_PAUSE: Duration = Duration::from_secs(4);

/// Doubling, jittered pauses that end with a budget of time.
pub(crate) struct Backoff {
    started: Instant,
    budget: Duration,
    ceiling: Duration,
}

impl Backoff {
    pub(crate) fn new(budget: Duration) -> Self {
        Self { started: Instant::now(), budget, ceiling: FIRST_PAUSE }
    }

    /// Waits for the next attempt, or returns false at once if the budget is spent.
    pub(crate) async fn pause(&mut self) -> bool {
        let left = self.budget.saturating_sub(self.started.elapsed());
        if left.is_zero() {
            return false;
        }
        tokio::time::sleep(self.ceiling.mul_f64(rand::random_range(0.5..=1.0)).min(left)).await;
        self.ceiling = (self.ceiling * 2).min(LONGEST_PAUSE);
        true
    }
}
