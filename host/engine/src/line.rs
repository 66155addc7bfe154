//! A logged-in session with what was learned when it opened, and the care taken in opening one.

use std::collections::BTreeSet;
use std::sync::Arc;
use std::time::Duration;

use linecard_intent::{Failure, FailureKind, Scrubber};
use linecard_sandbox::{Abilities, Device, Facts, Link};
use linecard_transport::Error;
use tokio::time::Instant;

use crate::connection::{Connection, transport_failure};
use crate::crew::{Crew, call, is_busy, provider_failure};
use crate::lookout::Lookout;
use crate::memo::fingerprint;
use crate::patience::Patience;
use crate::twins::Switch;
use crate::{Identity, Job, Login, Tape};

/// Devices lock an account after a handful of rejected logins, and some never forget one.
const FIRST_WAIT_AFTER_REJECTION: Duration = Duration::from_mins(15);
const LONGEST_WAIT_AFTER_REJECTION: Duration = Duration::from_hours(8);

pub(crate) struct Line {
    pub(crate) connection: Connection,
    pub(crate) device: Device,
    /// The provider's when it has transactions of its own, and otherwise the transport's.
    pub(crate) abilities: Abilities,
    pub(crate) lookout: Lookout,
    login: Login,
    /// The digest of the provider that gave the facts.
    probed_by: Option<String>,
}

impl Line {
    pub(crate) async fn serves(&self, job: &Job) -> bool {
        let is_same = self.login == job.login && self.connection.fence == job.fence;
        is_same && self.connection.follows_scheme_of(job) && self.connection.is_open().await
    }

    /// Asks the platform's provider about the device, unless that same provider already was.
    pub(crate) async fn probe(&mut self, job: &Job, link: &Link, scrubber: &Scrubber) -> Result<(), Failure> {
        let provider = job.lineup.platform();
        // With no key to tell, another switch may have come to answer the same session.
        let is_in_doubt = job.expected.is_some() && self.connection.host_key.is_none();
        if self.probed_by.as_deref() == Some(provider.digest()) && !is_in_doubt {
            return Ok(());
        }
        let exports = provider.component().exports();
        let mut crew = Crew::new(Some(link.clone()), scrubber.clone());
        let mut patience = Patience::new(job.login.deadlines().lock);
        (self.probed_by, self.device.facts, self.abilities) = (None, Facts::default(), self.connection.abilities);
        if exports.probe {
            self.device.facts = loop {
                match call!(crew, provider, probe()) {
                    Err(error) if is_busy(&error) && patience.wait().await => {}
                    outcome => break outcome.map_err(|error| provider_failure(provider, &error))?,
                }
            };
        }
        if exports.transaction {
            self.abilities =
                call!(crew, provider, abilities(&self.device)).map_err(|it| provider_failure(provider, &it))?;
        }
        self.probed_by = Some(provider.digest().to_owned());
        Ok(())
    }

    pub(crate) fn identity(&self) -> Identity {
        let Facts { release, model, serial, .. } = self.device.facts.clone();
        Identity { host_key: self.connection.host_key.clone(), release, model, serial }
    }

    pub(crate) fn switch(&self, job: &Job) -> Switch {
        let platform = job.lineup.platform().component().description().platform.clone();
        match self.device.facts.serial.clone() {
            Some(serial) => Switch::Serial { platform, serial },
            None => Switch::Endpoint { address: self.device.address.clone(), port: job.login.port() },
        }
    }
}

/// Opens lines to one device, and does not try a rejected credential again soon.
#[derive(Default)]
pub(crate) struct Dialler {
    rejection: Option<Rejection>,
}

struct Rejection {
    /// A new credential, or a sync, is tried at once.
    attempt: u64,
    at: Instant,
    wait: Duration,
    failure: Failure,
}

impl Dialler {
    pub(crate) async fn dial(
        &mut self,
        job: &Job,
        remembered: Option<&str>,
        tape: Option<Arc<Tape>>,
        scrubber: &Scrubber,
    ) -> Result<Line, Failure> {
        self.rejection.take_if(|rejection| rejection.attempt != attempt(job));
        if let Some(rejection) = self.rejection.as_ref().filter(|it| it.at.elapsed() < it.wait) {
            return Err(rejection.failure.clone());
        }
        match Connection::open(job, remembered, tape).await {
            Ok(connection) => {
                let (address, username) = (connection.address.clone(), job.login.username().to_owned());
                let device = Device { address, username, facts: Facts::default() };
                Ok(Line {
                    abilities: connection.abilities,
                    connection,
                    device,
                    lookout: Lookout::default(),
                    login: job.login.clone(),
                    probed_by: None,
                })
            }
            Err(error) => Err(self.note(job, transport_failure(&error, scrubber))),
        }
    }

    /// Finds a login that failed after the line opened. The provider can only have called the device unreachable.
    pub(crate) fn check(&mut self, job: &Job, line: &Line, scrubber: &Scrubber) -> Result<(), Failure> {
        match line.connection.failure() {
            Some(error @ (Error::LoginRejected { .. } | Error::UntrustedCertificate { .. })) => {
                Err(self.note(job, transport_failure(&error, scrubber)))
            }
            _ => {
                self.rejection = None;
                Ok(())
            }
        }
    }

    fn note(&mut self, job: &Job, failure: Failure) -> Failure {
        if failure.kind == FailureKind::LoginRejected {
            let doubled = self.rejection.take().map(|it| (it.wait * 2).min(LONGEST_WAIT_AFTER_REJECTION));
            let wait = doubled.unwrap_or(FIRST_WAIT_AFTER_REJECTION);
            self.rejection =
                Some(Rejection { attempt: attempt(job), at: Instant::now(), wait, failure: failure.clone() });
        }
        failure
    }

    /// How long until a rejected credential is tried again.
    pub(crate) fn wait(&self) -> Option<Duration> {
        self.rejection.as_ref().map(|rejection| rejection.wait.saturating_sub(rejection.at.elapsed()))
    }
}

fn attempt(job: &Job) -> u64 {
    let syncs: BTreeSet<_> = job.claims.iter().filter_map(|claim| claim.retry.as_ref()).collect();
    fingerprint(&(&job.login, syncs))
}
