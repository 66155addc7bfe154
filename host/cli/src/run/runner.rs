//! Starts work on each device, a limited number at a time.

use std::collections::BTreeMap;
use std::num::NonZeroU16;
use std::sync::Arc;

use linecard_engine::{Contact, Engine, Job, Mode};
use linecard_intent::{Failure, FingerprintKey};
use tokio::sync::Semaphore;
use tokio::task::JoinHandle;

use crate::briefing::{Ledger, Task};
use crate::progress::Progress;

/// A process may often hold no more than 1,024 files. In a larger fleet, each device is logged in to twice.
const MAX_IDLE_SESSIONS: usize = 200;

/// All that work on one device needs.
pub(super) struct Visit {
    pub(super) engine: Arc<Engine>,
    pub(super) job: Arc<Job>,
    pub(super) ledger: Ledger,
}

pub(super) struct Runner {
    engine: Arc<Engine>,
    slots: Arc<Semaphore>,
}

impl Runner {
    pub(super) fn new(key: FingerprintKey, concurrency: NonZeroU16) -> Self {
        Self { engine: Arc::new(Engine::new(key)), slots: Arc::new(Semaphore::new(concurrency.get().into())) }
    }

    /// Identifies every device, so that two Devices that are one switch are known before any write.
    ///
    /// When ledgers are written, older Devices go first. A newcomer that is not yet known to be a twin would get a
    /// ledger, and so an age.
    pub(super) async fn identify(&self, tasks: &[Task<'_>]) -> anyhow::Result<Vec<Result<(), Failure>>> {
        let progress = Arc::new(Progress::new("Logging in", tasks.len()));
        let mut by_age: BTreeMap<_, Vec<_>> = BTreeMap::new();
        for (index, task) in tasks.iter().enumerate() {
            by_age
                .entry((task.job.mode == Mode::Apply).then_some(task.job.device.created))
                .or_default()
                .push((index, task));
        }
        let (mut identities, keeps_session) = (BTreeMap::new(), tasks.len() <= MAX_IDLE_SESSIONS);
        for peers in by_age.into_values() {
            let identify = |task| {
                self.spawn(task, &progress, keeps_session, |mut visit| async move {
                    match visit.engine.identify(&visit.job, &mut visit.ledger).await {
                        Contact::Failed(failure) => Err(failure),
                        Contact::Reached(_) | Contact::NotNeeded => Ok(()),
                    }
                })
            };
            for (index, identity) in peers.into_iter().map(|(index, task)| (index, identify(task))).collect::<Vec<_>>()
            {
                identities.insert(index, identity.await?);
            }
        }
        Ok(identities.into_values().collect())
    }

    /// The device's session ends with the work.
    pub(super) fn start<Work>(
        &self,
        task: &Task<'_>,
        progress: &Arc<Progress>,
        work: impl FnOnce(Visit) -> Work,
    ) -> JoinHandle<Work::Output>
    where
        Work: Future<Output: Send> + Send + 'static,
    {
        self.spawn(task, progress, false, work)
    }

    fn spawn<Work>(
        &self,
        task: &Task<'_>,
        progress: &Arc<Progress>,
        keeps_session: bool,
        work: impl FnOnce(Visit) -> Work,
    ) -> JoinHandle<Work::Output>
    where
        Work: Future<Output: Send> + Send + 'static,
    {
        let (engine, job, slots, progress) =
            (self.engine.clone(), task.job.clone(), self.slots.clone(), progress.clone());
        let work = Box::pin(work(Visit { engine: engine.clone(), job: job.clone(), ledger: task.ledger.clone() }));
        tokio::spawn(async move {
            let _slot = slots.acquire().await;
            let outcome = work.await;
            if !keeps_session {
                engine.hang_up(&job.device).await;
            }
            progress.step();
            outcome
        })
    }
}
