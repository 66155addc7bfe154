//! Holds a call to its budgets of CPU time and wall time, and makes it share its thread.

use std::future::poll_fn;
use std::io;
use std::pin::pin;
use std::sync::Arc;
use std::sync::atomic::{AtomicUsize, Ordering};
use std::task::Poll;
use std::thread::{self, Thread};
use std::time::Duration;

use rustix::time::{ClockId, clock_gettime};
use wasmtime::{Engine, Store, UpdateDeadline};

use crate::{Budget, StopReason};

/// The longest that a guest runs before other tasks get their turn.
const TICK: Duration = Duration::from_millis(5);

/// Advances the engine's epoch from a thread of its own, which sleeps while no call runs.
pub(crate) struct Clock {
    // Dropped before `ticker`, so that the thread wakes to find it gone.
    calls: Arc<AtomicUsize>,
    ticker: Ticker,
}

struct Ticker(Thread);

impl Drop for Ticker {
    fn drop(&mut self) {
        self.0.unpark();
    }
}

struct Running<'a>(&'a AtomicUsize);

impl Drop for Running<'_> {
    fn drop(&mut self) {
        self.0.fetch_sub(1, Ordering::SeqCst);
    }
}

impl Clock {
    pub(crate) fn start(engine: Engine) -> io::Result<Self> {
        let calls = Arc::new(AtomicUsize::new(0));
        let watched = Arc::downgrade(&calls);
        let ticker = thread::Builder::new().name("sandbox-clock".into()).spawn(move || {
            while let Some(running) = watched.upgrade().map(|calls| calls.load(Ordering::SeqCst)) {
                if running == 0 {
                    thread::park();
                }
                thread::sleep(TICK);
                engine.increment_epoch();
            }
        })?;
        Ok(Self { calls, ticker: Ticker(ticker.thread().clone()) })
    }

    /// Makes guests in `store` yield at every tick, which is when [`Self::limit`] can stop them.
    pub(crate) fn attach<T>(store: &mut Store<T>) {
        store.set_epoch_deadline(1);
        store.epoch_deadline_callback(|_| Ok(UpdateDeadline::YieldCustom(1, Box::pin(tokio::task::yield_now()))));
    }

    pub(crate) async fn limit<T>(&self, budget: &Budget, call: impl Future<Output = T>) -> Result<T, StopReason> {
        if self.calls.fetch_add(1, Ordering::SeqCst) == 0 {
            self.ticker.0.unpark();
        }
        let _running = Running(&self.calls);
        let metered = limit_cpu(budget.cpu_time, call);
        tokio::time::timeout(budget.wall_time, metered).await.unwrap_or(Err(StopReason::WallTime(budget.wall_time)))
    }
}

/// Counts the thread's own CPU time while it polls, so neither waiting nor a busy machine is charged.
async fn limit_cpu<T>(limit: Duration, call: impl Future<Output = T>) -> Result<T, StopReason> {
    let mut call = pin!(call);
    let mut used = Duration::ZERO;
    poll_fn(|context| {
        let start = thread_cpu_time();
        if let Poll::Ready(output) = call.as_mut().poll(context) {
            return Poll::Ready(Ok(output));
        }
        used += thread_cpu_time().saturating_sub(start);
        if used > limit { Poll::Ready(Err(StopReason::CpuTime(limit))) } else { Poll::Pending }
    })
    .await
}

fn thread_cpu_time() -> Duration {
    clock_gettime(ClockId::ThreadCPUTime).try_into().unwrap_or_default()
}
