//! A session over any transport, with the standard steps of a change on that transport.

use std::net::IpAddr;
use std::sync::Arc;
use std::time::Duration;

use linecard_intent::{Failure, FailureKind, Scrubber};
use linecard_sandbox::{Abilities, Feed, Link, Replay};
use linecard_transport::{Deadline, Error, Fence, gnmi, https, netconf};
use tokio::sync::Mutex;

use crate::tape::Side;
use crate::{Endpoint, Job, Login, Tape};

pub(crate) struct Connection {
    session: Session,
    tape: Option<Arc<Tape>>,
    pub(crate) fence: Fence,
    pub(crate) host_key: Option<String>,
    pub(crate) address: String,
    /// What the transport can do by itself.
    pub(crate) abilities: Abilities,
}

enum Session {
    Netconf(Arc<Mutex<netconf::Session>>),
    Http(Arc<https::Session>),
    Gnmi(Arc<gnmi::Session>),
    Replay(Replay),
}

impl Connection {
    /// `remembered` is the host key or certificate to insist on when the login pins none.
    pub(crate) async fn open(job: &Job, remembered: Option<&str>, tape: Option<Arc<Tape>>) -> Result<Self, Error> {
        if let Some(Side::Play(replay, endpoint)) = tape.as_ref().map(|tape| &tape.side) {
            let (session, Endpoint { address, abilities }) = (Session::Replay(replay.clone()), endpoint.clone());
            return Ok(Self { session, tape, fence: job.fence.clone(), host_key: None, address, abilities });
        }
        let dialled = match Self::dial(job, remembered).await {
            Err(Error::UntrustedCertificate { found, .. }) if remembered.is_none() && job.login.trusts_first_use() => {
                Self::dial(job, Some(&found)).await
            }
            dialled => dialled,
        };
        Ok(Self { tape, fence: job.fence.clone(), ..dialled? })
    }

    /// A second session to the same device.
    pub(crate) async fn another(&self, job: &Job) -> Result<Self, Error> {
        Self::open(job, self.host_key.as_deref(), self.tape.clone()).await
    }

    #[tracing::instrument(name = "login", skip_all)]
    async fn dial(job: &Job, remembered: Option<&str>) -> Result<Self, Error> {
        let certificate = remembered.filter(|_| job.login.trusts_first_use()).map(str::to_owned);
        match &job.login {
            Login::Netconf(target) => {
                let host_key = target.host_key.clone().or(remembered.map(str::to_owned));
                let session = netconf::Session::connect(&netconf::Target { host_key, ..target.clone() }).await?;
                let netconf::Abilities { atomic, rollback_timer } = session.abilities();
                Ok(Self {
                    host_key: Some(session.host_key().to_owned()),
                    address: session.peer_address().to_string(),
                    abilities: Abilities { atomic, rollback_timer },
                    session: Session::Netconf(Arc::new(Mutex::new(session))),
                    tape: None,
                    fence: Fence::closed(),
                })
            }
            Login::Http(target) => {
                let session =
                    https::Session::connect(&target.recalling(remembered)?, &job.lineup.login_scheme()).await?;
                Ok(Self::plain(session.peer_address(), certificate, Session::Http(Arc::new(session))))
            }
            Login::Gnmi(target) => {
                let session = gnmi::Session::connect(&target.recalling(remembered)?).await?;
                Ok(Self::plain(session.peer_address(), certificate, Session::Gnmi(Arc::new(session))))
            }
        }
    }

    /// For a transport with no steps of its own.
    fn plain(address: IpAddr, host_key: Option<String>, session: Session) -> Self {
        let abilities = Abilities { atomic: false, rollback_timer: false };
        Self { session, tape: None, fence: Fence::closed(), host_key, address: address.to_string(), abilities }
    }

    pub(crate) fn endpoint(&self) -> Endpoint {
        Endpoint { address: self.address.clone(), abilities: self.abilities }
    }

    pub(crate) fn has_lock(&self) -> bool {
        matches!(self.session, Session::Netconf(_))
    }

    pub(crate) fn is_taped(&self) -> bool {
        self.tape.is_some()
    }

    /// For a provider to name a transaction by.
    pub(crate) fn unique_name(&self) -> String {
        format!("{:016x}", self.tape.as_ref().map_or_else(rand::random, |tape| tape.next_name()))
    }

    /// False once a new provider logs in another way.
    pub(crate) fn follows_scheme_of(&self, job: &Job) -> bool {
        match &self.session {
            Session::Http(session) => *session.scheme() == job.lineup.login_scheme(),
            Session::Netconf(_) | Session::Gnmi(_) | Session::Replay(_) => true,
        }
    }

    /// Where each request carries the credential, or makes a connection, a session can fail after it has opened.
    pub(crate) fn failure(&self) -> Option<Error> {
        match &self.session {
            Session::Netconf(_) | Session::Replay(_) => None,
            Session::Http(session) => session.failure(),
            Session::Gnmi(session) => session.failure(),
        }
    }

    pub(crate) fn link(&self) -> Link {
        let link = match &self.session {
            Session::Netconf(session) => Link::netconf(Arc::clone(session)),
            Session::Http(session) => Link::http(Arc::clone(session)),
            Session::Gnmi(session) => Link::gnmi(Arc::clone(session)),
            Session::Replay(replay) => Link::replaying(replay),
        };
        let link = link.behind(&self.fence);
        match self.tape.as_ref().map(|tape| &tape.side) {
            Some(Side::Record(recorder)) => link.recorded_by(recorder),
            _ => link,
        }
    }

    pub(crate) async fn is_open(&self) -> bool {
        match &self.session {
            Session::Netconf(session) => session.lock().await.is_open(),
            Session::Http(_) | Session::Gnmi(_) | Session::Replay(_) => self.failure().is_none(),
        }
    }

    #[tracing::instrument(name = "step", skip(self))]
    pub(crate) async fn take(&self, step: Step) -> Result<(), Error> {
        // Tidying up after ourselves needs no right to write.
        if !matches!(step, Step::Abort | Step::Unlock) {
            self.fence.pass()?;
            tracing::debug!("write");
        }
        match &self.session {
            Session::Netconf(session) => {
                let mut session = session.lock().await;
                match step {
                    Step::Lock => session.lock().await,
                    Step::Commit(timer) => session.commit(timer).await,
                    Step::Confirm => session.confirm().await,
                    Step::Abort => {
                        session.cancel_commit().await?;
                        session.discard().await
                    }
                    Step::Unlock => session.unlock().await,
                }
            }
            Session::Http(_) | Session::Gnmi(_) | Session::Replay(_) => Ok(()),
        }
    }

    /// Returns once the device has agreed to announce changes.
    pub(crate) async fn subscribe(&self, feed: &Feed, job: &Job) -> Result<Announcements, Error> {
        match (&self.session, feed) {
            (Session::Netconf(session), Feed::Netconf(wanted)) => {
                netconf::Subscription::open(session, wanted).await.map(Announcements::Netconf)
            }
            (Session::Gnmi(session), Feed::Gnmi(query)) => {
                let mut stream = session.subscribe(query, gnmi::Trigger::OnChange { updates_only: true }).await?;
                let synchronised = async {
                    while !matches!(stream.next().await?, gnmi::Event::Synchronised) {}
                    Ok(())
                };
                job.login.deadlines().enforce(Deadline::Idle, synchronised).await?;
                Ok(Announcements::Gnmi(Box::new(stream)))
            }
            _ => Err(Error::Unsupported("announcements on this session".into())),
        }
    }

    /// Says goodbye if no link is left. Otherwise the last link to go closes the socket.
    pub(crate) async fn close(self) {
        match self.session {
            Session::Netconf(session) => {
                if let Some(session) = Arc::into_inner(session) {
                    session.into_inner().close().await;
                }
            }
            Session::Http(session) => session.close().await,
            Session::Gnmi(_) | Session::Replay(_) => {}
        }
    }
}

pub(crate) enum Announcements {
    Netconf(netconf::Subscription),
    Gnmi(Box<gnmi::Subscription>),
}

impl Announcements {
    /// Waits until the device says that something has changed.
    pub(crate) async fn next(&mut self) -> Result<(), Error> {
        match self {
            Self::Netconf(stream) => stream.next().await,
            Self::Gnmi(stream) => stream.next().await.map(drop),
        }
    }
}

/// A transport that lacks a step takes it by doing nothing.
#[derive(Clone, Copy, Debug)]
pub(crate) enum Step {
    Lock,
    Commit(Option<Duration>),
    Confirm,
    /// Drops what is staged, and undoes a commit that is not confirmed.
    Abort,
    Unlock,
}

pub(crate) fn transport_failure(error: &Error, scrubber: &Scrubber) -> Failure {
    let (kind, advice) = match error {
        Error::LoginRejected { .. } => (FailureKind::LoginRejected, ""),
        Error::HostKeyChanged { .. } => {
            (FailureKind::HostKeyChanged, ". If the change is expected, pin the new key in spec.ssh.hostKey")
        }
        Error::UntrustedCertificate { .. } => (
            FailureKind::UntrustedCertificate,
            ". If it is the right one, name its issuer in spec.tls.ca or pin it in spec.tls.pin",
        ),
        Error::NoCommonAlgorithm { .. } => (FailureKind::Unreachable, ". spec.ssh.legacyAlgorithms offers older ones"),
        Error::Busy(_) => (FailureKind::Busy, ""),
        Error::Refused(_) | Error::InvalidRequest(_) => (FailureKind::Refused, ""),
        Error::Unsupported(_) => (FailureKind::Unsupported, ""),
        Error::ConfirmedTooLate(_) => (FailureKind::RolledBack, ""),
        _ => (FailureKind::Unreachable, ""),
    };
    // Our own words hold no secret, and masking a weak password in them would give it away.
    let text = match error {
        Error::Busy(_) | Error::Refused(_) | Error::Protocol(_) | Error::InvalidRequest(_) => {
            scrubber.scrub(&error.to_string())
        }
        _ => error.to_string(),
    };
    Failure::new(kind, text + advice)
}
