//! Reading each device's state, at a pace of its own.
//!
//! Only a device's run writes status. A reading that would change it asks for a run.

use std::sync::Arc;
use std::time::Duration;

use jiff::Timestamp;
use linecard_api::Interval;
use linecard_engine::{Contact, Job, Report};
use linecard_intent::{FailureKind, Secrets};

use super::{Devices, Visit, pace};
use crate::cache::Key;
use crate::queue::Next;
use crate::status::live::{Live, Observation};

const USUAL_INTERVAL: Duration = Duration::from_mins(1);

/// A device that is being observed.
pub(super) struct Post {
    job: Arc<Job>,
    interval: Duration,
    live: Live,
}

impl Visit<'_> {
    /// Or why state is not read.
    pub(super) fn state_interval(&self, job: &Job) -> Result<Duration, &'static str> {
        let polling = &self.device.spec.state;
        if polling.disabled {
            return Err("spec.state.disabled is set on the Device");
        }
        if !job.lineup.platform().component().exports().state {
            return Err("the provider reports no state");
        }
        let shortest = pace::shortest(&self.configs()).into_iter().fold(USUAL_INTERVAL, Duration::min);
        Ok(polling.interval.as_ref().map_or(shortest, Interval::get))
    }

    /// Starts or ends the readings as this run calls for, and gives the last one.
    pub(super) fn keep_observing(&self, job: &Job, report: &Report) -> Live {
        let (key, mut posts) = (Key::of(self.device), self.devices.posts.lock());
        let last = posts.remove(&key);
        let interval = match self.state_interval(job) {
            Ok(interval) => interval,
            Err(why) => return Live::Off(why),
        };
        match &report.contact {
            Contact::Failed(failure) => return Live::Unknown(failure.to_string()),
            Contact::NotNeeded if last.is_none() => return Live::Unknown("the device has not been contacted".into()),
            Contact::NotNeeded | Contact::Reached(_) => {}
        }
        let has_written = report.claims.iter().any(|claim| claim.attempt.is_some());
        if has_written || last.as_ref().is_none_or(|last| last.interval != interval) {
            self.cluster().cache.observe(key.clone());
        }
        let live = last.map_or(Live::Awaited, |last| last.live);
        let job = Arc::new(Job { claims: Vec::new(), secrets: Secrets::default(), ..job.clone() });
        posts.insert(key, Post { job, interval, live: live.clone() });
        live
    }
}

impl Devices {
    pub(crate) async fn observe(self: Arc<Self>, key: Key) -> Next {
        let Some(job) = self.posts.lock().get(&key).map(|post| post.job.clone()) else {
            return self.keep_vigil(key).await;
        };
        let found = self.engine.observe(&job).await;
        let device = self.cluster.cache.read().devices.get(&key);
        let shown_boot = device.and_then(|it| it.object.status.as_ref()?.facts.as_ref()?.last_boot);
        let is_lost = found.as_ref().is_err_and(|failure| failure.kind == FailureKind::Unreachable);
        let live = match found {
            Ok(snapshot) => Live::Seen(Arc::new(Observation::new(snapshot, shown_boot, Timestamp::now()))),
            Err(failure) => Live::Unknown(failure.to_string()),
        };
        let mut posts = self.posts.lock();
        let Some(post) = posts.get_mut(&key) else { return Ok(None) };
        if is_lost || !live.shows_as(&post.live) {
            self.cluster.cache.remind(key);
        }
        post.live = live;
        Ok(Some(post.interval))
    }

    pub(super) fn observations(&self) -> Vec<(Key, Arc<Observation>)> {
        let posts = self.posts.lock();
        posts.iter().filter_map(|(key, post)| Some((key.clone(), post.live.seen()?.clone()))).collect()
    }
}
