//! Where a provider's requests go once the gate has passed them: a device, or a stand-in for one.

mod exchange;
mod gnmi;
mod http;
mod netconf;
mod reads;
mod recording;

use std::mem;
use std::sync::Arc;

use linecard_intent::Scrubber;
use linecard_transport::netconf::Session;
use linecard_transport::{self as transport, Error, Fence, https};
use parking_lot::Mutex;

pub(crate) use self::exchange::{Effect, Fault, Reply, Request};
pub(crate) use self::gnmi::GnmiRequest;
pub(crate) use self::http::response as http_response;
pub(crate) use self::netconf::NetconfRequest;
pub use self::reads::Reads;
use self::reads::{ReadLog, ReplyHash};
pub use self::recording::{Divergence, Recorder, Recording, RecordingError, Replay};

/// One run's way to its device. Clones share it, and the run's instances take one each.
#[derive(Clone)]
pub struct Link(Arc<Shared>);

struct Shared {
    route: Route,
    journal: Mutex<Journal>,
}

#[derive(Clone)]
struct Route {
    peer: Peer,
    recorder: Option<Recorder>,
    /// Whether writes are collected in place of being sent.
    captures: bool,
    fence: Fence,
}

#[derive(Clone)]
enum Peer {
    Netconf(Arc<tokio::sync::Mutex<Session>>),
    Http(Arc<https::Session>),
    Gnmi(Arc<transport::gnmi::Session>),
    Replay(Replay),
    Nobody,
}

/// What a reply is wanted for. One that equals an earlier reply is as sound as that was, and need not be checked.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Purpose {
    Use,
    Compare,
}

#[derive(Default)]
struct Journal {
    writes: u64,
    reads: ReadLog,
    captured: Vec<Request>,
}

impl Link {
    pub fn netconf(session: Arc<tokio::sync::Mutex<Session>>) -> Self {
        Self::along(Route::to(Peer::Netconf(session)))
    }

    pub fn http(session: Arc<https::Session>) -> Self {
        Self::along(Route::to(Peer::Http(session)))
    }

    pub fn gnmi(session: Arc<transport::gnmi::Session>) -> Self {
        Self::along(Route::to(Peer::Gnmi(session)))
    }

    /// A link on which a recording answers for the device.
    pub fn replaying(replay: &Replay) -> Self {
        Self::along(Route::to(Peer::Replay(replay.clone())))
    }

    /// A link that acknowledges writes without sending them. Reads go where `device`'s do, if it is given.
    pub fn capturing(device: Option<&Self>) -> Self {
        let route = device.map_or(Route::to(Peer::Nobody), |link| link.0.route.clone());
        Self::along(Route { captures: true, ..route })
    }

    /// A new link to the same device, whose exchanges `recorder` also gets.
    pub fn recorded_by(&self, recorder: &Recorder) -> Self {
        Self::along(Route { recorder: Some(recorder.clone()), ..self.0.route.clone() })
    }

    /// A new link to the same device, which sends no write once `fence` has closed.
    pub fn behind(&self, fence: &Fence) -> Self {
        Self::along(Route { fence: fence.clone(), ..self.0.route.clone() })
    }

    fn along(route: Route) -> Self {
        Self(Arc::new(Shared { route, journal: Mutex::default() }))
    }

    /// How many writes providers have sent, whether or not they succeeded.
    pub fn writes(&self) -> u64 {
        self.0.journal.lock().writes
    }

    /// The payloads that a capturing link has held back since the last take.
    pub fn take_captured(&self, scrubber: &Scrubber) -> Vec<String> {
        let captured = mem::take(&mut self.0.journal.lock().captured);
        captured.iter().map(|request| scrubber.scrub(&request.text())).collect()
    }

    /// What providers have read since the last take.
    pub fn take_reads(&self) -> Reads {
        mem::take(&mut self.0.journal.lock().reads).finish()
    }

    /// Sends the same reads again, with no provider, and tells whether every reply is the same.
    pub async fn reread(&self, reads: &Reads) -> Result<bool, Error> {
        let mut replies = ReplyHash::default();
        for request in &reads.requests {
            replies.add(&self.0.route.carry(request, Purpose::Compare).await?);
        }
        Ok(replies.finish() == reads.replies)
    }

    pub(crate) fn scheme(&self) -> Option<&https::Scheme> {
        match &self.0.route.peer {
            Peer::Http(session) => Some(session.scheme()),
            _ => None,
        }
    }

    pub(crate) async fn send(&self, request: Request, effect: Effect) -> Reply {
        match effect {
            Effect::Read => self.read(request).await,
            Effect::Write if self.0.route.captures => {
                let acknowledgement = request.acknowledgement();
                self.0.journal.lock().captured.push(request);
                Ok(acknowledgement)
            }
            Effect::Write => self.write(&request).await,
        }
    }

    async fn read(&self, request: Request) -> Reply {
        let reply = self.0.route.ask(&request).await;
        self.0.journal.lock().reads.note(request, &reply);
        reply
    }

    async fn write(&self, request: &Request) -> Reply {
        self.0.route.fence.pass().map_err(|error| Fault::from(&error))?;
        tracing::debug!("write");
        // Counted first: one that is cut short may still land.
        self.0.journal.lock().writes += 1;
        self.0.route.ask(request).await
    }
}

impl Route {
    fn to(peer: Peer) -> Self {
        Self { peer, recorder: None, captures: false, fence: Fence::default() }
    }

    async fn ask(&self, request: &Request) -> Reply {
        self.carry(request, Purpose::Use).await.unwrap_or_else(|error| Err(Fault::from(&error)))
    }

    /// A refusal is the device's reply like any other. An error means that there was none.
    #[tracing::instrument(name = "request", skip_all)]
    async fn carry(&self, request: &Request, purpose: Purpose) -> Result<Reply, Error> {
        let replied = |outcome| match outcome {
            Err(error @ (Error::Refused(_) | Error::Busy(_))) => Ok(Err(Fault::from(&error))),
            outcome => outcome.map(Ok),
        };
        let reply = match (&self.peer, request) {
            (Peer::Netconf(session), Request::Netconf(NetconfRequest::GetConfig(filter)))
                if purpose == Purpose::Compare && self.recorder.is_none() =>
            {
                replied(session.lock().await.skim_config(filter).await)?
            }
            (Peer::Netconf(session), Request::Netconf(request)) => {
                replied(request.send(&mut *session.lock().await).await)?
            }
            (Peer::Http(session), Request::Http(request)) => replied(http::send(request, session).await)?,
            (Peer::Gnmi(session), Request::Gnmi(request)) => replied(request.send(session).await)?,
            (Peer::Replay(replay), _) => replay.answer(request),
            (Peer::Nobody | Peer::Netconf(_) | Peer::Http(_) | Peer::Gnmi(_), _) => Err(Fault::no_device()),
        };
        if let Some(recorder) = &self.recorder {
            recorder.note(request, &reply);
        }
        Ok(reply)
    }
}
