//! A work queue: one run at a time for each key, a bound on runs in all, and one run for a burst of changes.
//!
//! kube's `Controller` is not used, as it drops work for objects that do not exist (a config must learn that its
//! Device is missing) and its debounce can be put off for ever.

mod agenda;

use std::collections::HashMap;
use std::fmt::Display;
use std::time::Duration;

use futures::StreamExt;
use futures::channel::mpsc::UnboundedReceiver;
use futures::future::OptionFuture;
use tokio::task::JoinSet;
use tokio::time::{Instant, sleep_until};
use tokio_util::sync::CancellationToken;

pub(crate) use self::agenda::Cue;
use self::agenda::{Agenda, Ending};
use crate::Error;

/// When to run again if nothing changes.
pub(crate) type Next = Result<Option<Duration>, Error>;

pub(crate) type Changes<K> = UnboundedReceiver<(K, Cue)>;

/// Runs `work` for each key from `changes`. After `stop` it starts nothing, and returns once all runs have ended.
pub(crate) async fn serve<K, F>(
    changes: Changes<K>,
    concurrency: usize,
    stop: &CancellationToken,
    work: impl Fn(K) -> F,
) where
    K: Clone + Ord + Display,
    F: Future<Output = Next> + Send + 'static,
{
    serve_warily(changes, concurrency, stop, |_| false, work).await;
}

/// Like [`serve`], with the keys that are ailing kept to the slow lane.
pub(crate) async fn serve_warily<K, F>(
    mut changes: Changes<K>,
    concurrency: usize,
    stop: &CancellationToken,
    is_ailing: impl Fn(&K) -> bool,
    work: impl Fn(K) -> F,
) where
    K: Clone + Ord + Display,
    F: Future<Output = Next> + Send + 'static,
{
    let mut agenda = Agenda::new(concurrency);
    let (mut runs, mut keys) = (JoinSet::new(), HashMap::new());
    loop {
        tokio::select! {
            biased;
            () = stop.cancelled() => break,
            Some(ended) = runs.join_next_with_id() => {
                let (task, next) = ended.unwrap_or_else(|crash| (crash.id(), Err(Error::Crashed(crash))));
                if let Some(key) = keys.remove(&task) {
                    agenda.end(&key, ending(&key, next), is_ailing(&key), Instant::now());
                }
            }
            Some((key, cue)) = changes.next() => agenda.change(&key, cue, is_ailing(&key), Instant::now()),
            Some(()) = OptionFuture::from(agenda.next_start().map(sleep_until)) => {
                while let Some(key) = agenda.start(Instant::now()) {
                    keys.insert(runs.spawn(work(key.clone())).id(), key);
                }
            }
        }
    }
    while runs.join_next().await.is_some() {}
}

fn ending(key: &impl Display, next: Next) -> Ending {
    match next {
        Ok(again_in) => return Ending::Done(again_in),
        Err(error) if error.is_race() => tracing::debug!(object = %key, "{error}"),
        Err(error) => tracing::warn!(object = %key, "{error}"),
    }
    Ending::Failed
}

#[cfg(test)]
mod tests {
    use std::sync::Arc;
    use std::sync::atomic::{AtomicUsize, Ordering};

    use futures::channel::mpsc::unbounded;

    use super::*;

    #[tokio::test]
    async fn a_crashed_run_is_retried_and_a_stop_waits_for_the_run_in_progress() {
        let (sender, changes) = unbounded();
        sender.unbounded_send(('a', Cue::Change)).unwrap();
        let (stop, steps) = (CancellationToken::new(), Arc::new(AtomicUsize::new(0)));
        let work = |_| {
            let (stop, steps) = (stop.clone(), steps.clone());
            async move {
                assert!(steps.fetch_add(1, Ordering::SeqCst) > 0, "the first run crashes on purpose");
                stop.cancel();
                tokio::task::yield_now().await;
                steps.fetch_add(1, Ordering::SeqCst);
                Ok(Some(Duration::ZERO))
            }
        };
        serve(changes, 1, &stop, work).await;
        assert_eq!(steps.load(Ordering::SeqCst), 3);
    }
}
