//! Holds the stream on which a device announces changes, so that drift is found before the next poll.
//!
//! A lookout only ever asks for a run. That run reads the device, and opens a lost stream again, so a stream needs no
//! login logic of its own. Our own write is announced too, and costs one more read, which finds nothing new.

use std::collections::BTreeSet;
use std::sync::Arc;
use std::time::Duration;

use linecard_intent::{Failure, Scrubber};
use linecard_sandbox::Feed;
use serde::{Deserialize, Serialize};
use tokio::sync::Notify;
use tokio::time::{Instant, sleep};
use tokio_util::task::AbortOnDropHandle;

use crate::connection::{Announcements, transport_failure};
use crate::crew::{Crew, call, provider_failure};
use crate::line::Line;
use crate::memo::fingerprint;
use crate::{Job, Report};

/// The least time between two calls of the alarm, however much the device says.
const REST: Duration = Duration::from_millis(100);
/// Devices that lose their streams together come back spread over this long.
const SPREAD: Duration = Duration::from_secs(1);
/// A stream that has lasted this long has proved itself.
const SETTLED: Duration = Duration::from_mins(1);
const LONGEST_PAUSE: Duration = Duration::from_mins(15);

/// Asks for a run of the device.
pub type Alarm = Arc<dyn Fn(Tidings) + Send + Sync>;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Tidings {
    Change,
    /// For a while there was no stream, so a change may have gone unannounced. The device may well be dead.
    Gap,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Watch {
    /// There is no session, nothing to watch, or nothing that the provider can watch.
    Idle,
    Live,
    Failed {
        failure: Failure,
        retry_after: Duration,
    },
}

/// The part that lives and dies with a session.
#[derive(Default)]
pub(crate) struct Lookout {
    /// What the provider was last asked, and its answer.
    asked: Option<(u64, Option<Feed>)>,
    held: Option<(Feed, AbortOnDropHandle<()>, Arc<Loss>)>,
}

type Loss = std::sync::OnceLock<Failure>;

/// The part that outlives sessions, since a stream can be what ends them.
#[derive(Default)]
pub(crate) struct Pacing {
    tries: u32,
    last_try: Option<Instant>,
    last_failure: Option<Arc<Loss>>,
}

impl Lookout {
    pub(crate) fn is_posted(&self) -> bool {
        self.held.is_some()
    }

    pub(crate) fn has_lost_its_stream(&self) -> bool {
        self.is_posted() && self.live_feed().is_none()
    }

    fn live_feed(&self) -> Option<&Feed> {
        self.held.as_ref().filter(|(_, _, loss)| loss.get().is_none()).map(|(feed, ..)| feed)
    }
}

impl Pacing {
    /// The first two tries follow at once, and then the pause doubles.
    fn pause(&self) -> Duration {
        let doubled = self.tries.checked_sub(2).map(|doublings| SPREAD.saturating_mul(2_u32.saturating_pow(doublings)));
        doubled.unwrap_or_default().min(LONGEST_PAUSE)
    }

    fn waiting(&self) -> Option<Watch> {
        let left = self.pause().checked_sub(self.last_try?.elapsed())?;
        Some(failed(self.last_failure.as_ref()?.get()?.clone(), left))
    }
}

fn failed(failure: Failure, left: Duration) -> Watch {
    Watch::Failed { failure, retry_after: left + SPREAD.mul_f64(rand::random()) }
}

impl Line {
    pub(crate) async fn watch(
        &mut self,
        (job, report): (&Job, &Report),
        pacing: &mut Pacing,
        scrubber: &Scrubber,
        alarm: Alarm,
    ) -> Watch {
        if self.lookout.live_feed().is_none()
            && let Some(waiting) = pacing.waiting()
        {
            return waiting;
        }
        let feed = match self.feed(job, report, scrubber).await.transpose() {
            None => return if self.lookout.live_feed().is_some() { Watch::Live } else { Watch::Idle },
            Some(Ok(feed)) if self.lookout.live_feed() == Some(&feed) => {
                if pacing.last_try.is_some_and(|opened| opened.elapsed() > SETTLED) {
                    pacing.tries = 0;
                }
                return Watch::Live;
            }
            Some(feed) => feed,
        };
        let loss = Arc::new(Loss::new());
        let tries = pacing.tries.saturating_add(self.lookout.live_feed().is_none().into());
        *pacing = Pacing { tries, last_try: Some(Instant::now()), last_failure: Some(loss.clone()) };
        self.lookout.held = None;
        let subscribed = async {
            let feed = feed?;
            let stream = self.connection.subscribe(&feed, job).await.map_err(|it| transport_failure(&it, scrubber))?;
            Ok((feed, stream))
        };
        match subscribed.await {
            Ok((feed, stream)) => {
                // What changed between the run's last read and now was not announced.
                alarm(Tidings::Gap);
                let task = tokio::spawn(listen(stream, alarm, loss.clone(), scrubber.clone()));
                self.lookout.held = Some((feed, AbortOnDropHandle::new(task), loss));
                Watch::Live
            }
            Err(failure) => failed(loss.get_or_init(|| failure).clone(), pacing.pause()),
        }
    }

    /// Asks the provider only when the question is new.
    async fn feed(&mut self, job: &Job, report: &Report, scrubber: &Scrubber) -> Result<Option<Feed>, Failure> {
        let provider = job.lineup.platform();
        let claimed: BTreeSet<_> =
            report.claims.iter().flat_map(|claim| &claim.families).map(|it| &it.family).collect();
        let is_its_own = |family: &&String| job.lineup.provider_of(family).is_some_and(|it| it.is(provider));
        let families: Vec<String> = claimed.into_iter().filter(is_its_own).cloned().collect();
        if families.is_empty() || !provider.component().exports().watch {
            return Ok(None);
        }
        // What a device lets one subscribe to may depend on what it holds, so new intent and a lost stream both count.
        let applied: Vec<_> = report.claims.iter().map(|claim| &claim.applied_digest).collect();
        let question = fingerprint(&(provider.digest(), provider.terms(), &families, applied));
        let stands =
            |(asked, feed): &&(u64, Option<Feed>)| *asked == question && feed.as_ref() == self.lookout.live_feed();
        if let Some((_, feed)) = self.lookout.asked.as_ref().filter(stands) {
            return Ok(feed.clone());
        }
        let mut crew = Crew::new(Some(self.connection.link()), scrubber.clone());
        let feed =
            call!(crew, provider, watch(&self.device, &families)).map_err(|it| provider_failure(provider, &it))?;
        self.lookout.asked = Some((question, feed.clone()));
        Ok(feed)
    }
}

async fn listen(mut stream: Announcements, alarm: Alarm, loss: Arc<Loss>, scrubber: Scrubber) {
    let news = Notify::new();
    let hear = async {
        loop {
            match stream.next().await {
                Ok(()) => news.notify_one(),
                Err(error) => break error,
            }
        }
    };
    let tell = async {
        loop {
            news.notified().await;
            alarm(Tidings::Change);
            sleep(REST).await;
        }
    };
    let error = tokio::select! {
        error = hear => error,
        never = tell => never,
    };
    loss.get_or_init(|| transport_failure(&error, &scrubber));
    sleep(SPREAD.mul_f64(rand::random())).await;
    alarm(Tidings::Gap);
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_pause_between_tries_doubles_up_to_a_limit() {
        let pause = |tries| Pacing { tries, ..Pacing::default() }.pause().as_secs();
        assert_eq!([0, 1, 2, 3, 4, 12, u32::MAX].map(pause), [0, 0, 1, 2, 4, 900, 900]);
    }
}
