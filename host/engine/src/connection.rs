//! A session over any transport, with the standard steps of a change on that transport.

use std::sync::Arc;
use std::time::Duration;

use linecard_intent::{Failure, FailureKind, Scrubber};
use linecard_sandbox::{Abilities, Link};
use linecard_transport::Error;
use linecard_transport::netconf::{self, Credential};
use tokio::sync::Mutex;

use crate::Login;

impl Login {
    pub(crate) fn username(&self) -> &str {
        match self {
            Self::Netconf(target) => &target.username,
        }
    }

    pub(crate) fn port(&self) -> u16 {
        match self {
            Self::Netconf(target) => target.port,
        }
    }

    /// How long to keep asking a busy device.
    pub(crate) fn patience(&self) -> Duration {
        match self {
            Self::Netconf(target) => target.deadlines.lock,
        }
    }

    /// A device could echo the password, as part of its configuration.
    pub(crate) fn teach(&self, scrubber: &Scrubber) {
        match self {
            Self::Netconf(target) => {
                if let Credential::Password(password) = &target.credential {
                    scrubber.learn(password);
                }
            }
        }
    }
}

pub(crate) struct Connection {
    session: Session,
    pub(crate) host_key: Option<String>,
    pub(crate) address: String,
    /// What the transport can do by itself.
    pub(crate) abilities: Abilities,
}

enum Session {
    Netconf(Arc<Mutex<netconf::Session>>),
}

impl Connection {
    /// `remembered` is the host key to insist on when the login pins none.
    pub(crate) async fn open(login: &Login, remembered: Option<&str>) -> Result<Self, Error> {
        match login {
            Login::Netconf(target) => {
                let host_key = target.host_key.clone().or(remembered.map(str::to_owned));
                let session = netconf::Session::connect(&netconf::Target { host_key, ..target.clone() }).await?;
                let netconf::Abilities { atomic, rollback_timer } = session.abilities();
                Ok(Self {
                    host_key: Some(session.host_key().to_owned()),
                    address: session.peer_address().to_string(),
                    abilities: Abilities { atomic, rollback_timer },
                    session: Session::Netconf(Arc::new(Mutex::new(session))),
                })
            }
        }
    }

    pub(crate) fn link(&self) -> Link {
        match &self.session {
            Session::Netconf(session) => Link::netconf(Arc::clone(session)),
        }
    }

    pub(crate) async fn is_open(&self) -> bool {
        match &self.session {
            Session::Netconf(session) => session.lock().await.is_open(),
        }
    }

    pub(crate) async fn take(&self, step: Step) -> Result<(), Error> {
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
        }
    }
}

/// A transport that lacks a step takes it by doing nothing.
#[derive(Clone, Copy)]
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
