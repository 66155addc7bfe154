//! The calls in flight on one connection.

use std::sync::Arc;
use std::time::Duration;

use tokio::sync::{Mutex, MutexGuard, watch};

#[derive(Default)]
pub(crate) struct Calls {
    /// Each call holds a receiver.
    open: watch::Sender<()>,
    begun: watch::Sender<()>,
    exclusive: Arc<Mutex<()>>,
}

/// Among a request's extensions. Its connection is not idle while it is held.
#[derive(Clone)]
pub(crate) struct Call {
    _open: watch::Receiver<()>,
    exclusive: Arc<Mutex<()>>,
}

impl Calls {
    pub(crate) fn begin(&self) -> Call {
        let call = Call { _open: self.open.subscribe(), exclusive: self.exclusive.clone() };
        self.begun.send_replace(());
        call
    }

    pub(crate) async fn are_idle_for(&self, pause: Duration) {
        let mut begun = self.begun.subscribe();
        loop {
            self.open.closed().await;
            if tokio::time::timeout(pause, begun.changed()).await.is_err() {
                return;
            }
        }
    }
}

impl Call {
    /// A turn that only one call of the connection has at a time.
    pub(crate) fn alone(&self) -> Option<MutexGuard<'_, ()>> {
        self.exclusive.try_lock().ok()
    }
}
