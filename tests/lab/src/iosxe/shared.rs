//! A device's state, shared by its tasks, any of which can wait for a condition on it.

use std::sync::Arc;
use std::time::Instant;

use parking_lot::Mutex;
use tokio::sync::Notify;

use super::state::State;

pub(super) struct Shared {
    state: Mutex<State>,
    changed: Notify,
}

impl Shared {
    pub(super) fn new(state: State) -> Self {
        Self { state: Mutex::new(state), changed: Notify::new() }
    }

    pub(super) fn read<T>(&self, look: impl FnOnce(&State) -> T) -> T {
        look(&self.state.lock())
    }

    pub(super) fn update<T>(&self, change: impl FnOnce(&mut State) -> T) -> T {
        let mut state = self.state.lock();
        let result = change(&mut state);
        state.settle(Instant::now());
        self.changed.notify_waiters();
        result
    }

    pub(super) async fn until(&self, condition: impl Fn(&State) -> bool) {
        loop {
            let changed = self.changed.notified();
            if self.read(&condition) {
                return;
            }
            changed.await;
        }
    }

    /// Wakes the device when its rollback timer runs out.
    pub(super) async fn run_timer(self: Arc<Self>) {
        loop {
            let deadline = self.read(|state| state.stores.deadline());
            let moved = self.until(|state| state.stores.deadline() != deadline);
            match deadline {
                None => moved.await,
                Some(deadline) => {
                    if tokio::time::timeout_at(deadline.into(), moved).await.is_err() {
                        self.update(|_| ());
                    }
                }
            }
        }
    }
}
