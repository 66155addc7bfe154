//! Holding a Lease, and with it the right to write.
//!
//! No two clocks are compared. A holder stops writing three quarters of the duration after it last sent a renewal, and
//! others wait until they have seen no renewal for the whole of it.

mod identity;
mod vigil;

use std::time::{Duration, Instant};

use jiff::Timestamp;
use k8s_openapi::Resource as _;
use k8s_openapi::api::coordination::v1::{Lease, LeaseSpec};
use k8s_openapi::apimachinery::pkg::apis::meta::v1::{MicroTime, ObjectMeta};
use kube::Api;
use linecard_engine::Fence;
use tokio::time::{sleep, timeout};

use self::identity::Identity;
pub(crate) use self::vigil::{Holding, Vigil, duration_of};
use crate::Error;

const RENEWALS_A_DURATION: u32 = 5;
/// A standby looks this often, so that a Lease which is handed back is taken at once.
const LOOK: Duration = Duration::from_secs(1);

/// One Lease, as seen by one who would hold it.
pub(crate) struct Seat {
    pub(crate) api: Api<Lease>,
    /// For a Lease that is made here. The holder's labels replace the last one's.
    pub(crate) metadata: ObjectMeta,
    pub(crate) duration: Duration,
}

/// One unbroken time of holding.
pub(crate) struct Term<'a> {
    seat: &'a Seat,
    lease: Lease,
    pub(crate) fence: Fence,
    /// Whether another may have written since [`Seat::take`] was called.
    pub(crate) was_awaited: bool,
}

impl Seat {
    pub(crate) async fn take(&self) -> Term<'_> {
        let (mut vigil, mut told, mut was_awaited) = (Vigil::default(), String::new(), false);
        loop {
            let news = match timeout(self.duration, self.try_taking(&mut vigil)).await {
                Ok(Ok(Ok(term))) => {
                    tracing::info!("holding Lease/{}", self.name());
                    return Term { was_awaited, ..term };
                }
                Ok(Ok(Err(holder))) => format!("standing by while {holder} holds Lease/{}", self.name()),
                Ok(Err(error)) => error.to_string(),
                Err(_) => format!("the API server does not answer for Lease/{}", self.name()),
            };
            if news != told {
                tracing::info!("{}", news.escape_debug());
            }
            (told, was_awaited) = (news, true);
            sleep(LOOK).await;
        }
    }

    /// Without a term, gives the holder.
    async fn try_taking(&self, vigil: &mut Vigil) -> Result<Result<Term<'_>, String>, Error> {
        let (own, name) = (Identity::own(), self.name());
        let found = self.api.get_opt(name).await.map_err(Error::api("read", Lease::KIND, name))?;
        let longest_wait = match vigil.look(found.as_ref(), Instant::now()) {
            Holding::Free => Duration::ZERO,
            // Its connections are closed, so only a request that has already arrived can still land.
            Holding::Held(holder) | Holding::Lapsed(holder) if own.succeeds(&holder) => self.duration,
            Holding::Held(holder) => return Ok(Err(holder)),
            Holding::Lapsed(_) => Duration::MAX,
        };
        let mut lease = found.clone().unwrap_or_else(|| Lease { metadata: self.metadata.clone(), spec: None });
        lease.metadata.labels.get_or_insert_default().extend(self.metadata.labels.clone().unwrap_or_default());
        let (sent, now) = (Instant::now(), Some(MicroTime(Timestamp::now())));
        lease.spec = Some(LeaseSpec {
            holder_identity: Some(own.to_string()),
            lease_duration_seconds: Some(self.duration.as_secs_f64().ceil() as i32),
            lease_transitions: Some(term_number(&lease).checked_add(1).unwrap_or_default()),
            acquire_time: now.clone(),
            renew_time: now,
            ..LeaseSpec::default()
        });
        let taken = match found {
            Some(_) => self.api.replace(name, &Default::default(), &lease).await,
            None => self.api.create(&Default::default(), &lease).await,
        };
        let lease = taken.map_err(Error::api("take", Lease::KIND, name))?;
        let fence = Fence::until(self.end_after(sent));
        log_renewal(&lease);
        fence.note_seized(longest_wait);
        Ok(Ok(Term { seat: self, lease, fence, was_awaited: false }))
    }

    pub(crate) fn name(&self) -> &str {
        self.metadata.name.as_deref().unwrap_or_default()
    }

    fn end_after(&self, sent: Instant) -> Instant {
        sent + self.duration * 3 / 4
    }
}

impl Term<'_> {
    pub(crate) fn number(&self) -> i32 {
        term_number(&self.lease)
    }

    /// Renews the Lease, and returns once it is lost.
    pub(crate) async fn keep(&mut self) {
        let (name, pause) = (self.seat.name(), self.seat.duration / RENEWALS_A_DURATION);
        loop {
            sleep(pause).await;
            if !self.fence.is_open() {
                return tracing::warn!("Lease/{name} is lost, so nothing is written until it is held again");
            }
            let sent = Instant::now();
            match timeout(pause * 2, self.amend(|spec| spec.renew_time = Some(MicroTime(Timestamp::now())))).await {
                Ok(Ok(true)) => {
                    self.fence.end_at(self.seat.end_after(sent));
                    log_renewal(&self.lease);
                }
                Ok(Ok(false)) => self.fence.end_at(sent),
                Ok(Err(error)) => tracing::warn!("{error}"),
                Err(_) => tracing::warn!("the API server does not answer for Lease/{name}"),
            }
        }
    }

    /// Tells the next holder that no write is under way.
    pub(crate) async fn release(mut self) {
        self.fence.end_at(Instant::now());
        let pause = self.seat.duration / RENEWALS_A_DURATION;
        if !matches!(timeout(pause, self.amend(|spec| spec.holder_identity = None)).await, Ok(Ok(_))) {
            tracing::warn!("Lease/{} could not be handed back, and is left to run out", self.seat.name());
        }
    }

    /// False if the Lease is no longer this term's.
    async fn amend(&mut self, edit: impl Fn(&mut LeaseSpec)) -> Result<bool, Error> {
        let (api, name) = (&self.seat.api, self.seat.name());
        loop {
            let mut edited = self.lease.clone();
            edit(edited.spec.get_or_insert_default());
            let written = api.replace(name, &Default::default(), &edited).await;
            match written.map_err(Error::api("renew", Lease::KIND, name)) {
                // The answer to an earlier renewal may have been lost.
                Err(error) if error.is_race() => {}
                written => return written.map(|lease| self.lease = lease).map(|()| true),
            }
            let current = api.get_opt(name).await.map_err(Error::api("read", Lease::KIND, name))?;
            let term = |lease: &Lease| (vigil::holder(lease).map(str::to_owned), term_number(lease));
            let Some(current) = current.filter(|it| term(it) == term(&self.lease)) else { return Ok(false) };
            self.lease = current;
        }
    }
}

fn log_renewal(lease: &Lease) {
    if let Some(MicroTime(time)) = lease.spec.as_ref().and_then(|spec| spec.renew_time.as_ref()) {
        tracing::trace!("the Lease counts from {time}");
    }
}

/// As a Lease names this process.
pub(crate) fn own_name() -> String {
    Identity::own().to_string()
}

/// Tells one term from the next.
pub(crate) fn term_number(lease: &Lease) -> i32 {
    lease.spec.as_ref().and_then(|spec| spec.lease_transitions).unwrap_or_default()
}
