//! gRPC calls over one HTTP/2 connection.

use std::error::Error as _;
use std::sync::{Arc, Weak};

use futures::FutureExt as _;
use futures::stream::{self, StreamExt as _};
use http::uri::PathAndQuery;
use http::{HeaderMap, HeaderValue, Uri};
use hyper::client::conn::http2::{self, SendRequest};
use hyper::rt::Executor;
use hyper_util::rt::TokioIo;
use parking_lot::Mutex;
use prost::Message;
use tokio::task::JoinSet;
use tonic::client::Grpc;
use tonic::metadata::MetadataMap;
use tonic::{Code, Status, Streaming};
use tonic_prost::ProstCodec;

use super::MAX_REPLY_BYTES;
use super::proto::InBandError;
use crate::tls::{Dialer, Stream, Target};
use crate::{Deadline, Error, Reason, Refusal};

/// What every connection of a session has in common.
pub(super) struct Endpoint {
    pub(super) dialer: Dialer,
    pub(super) target: Target,
    origin: Uri,
    credentials: HeaderMap,
}

/// The connection ends when its clones and their replies have all been dropped.
#[derive(Clone)]
pub(super) struct Channel {
    endpoint: Arc<Endpoint>,
    sender: SendRequest<tonic::body::Body>,
    tasks: Arc<Tasks>,
}

/// Left to themselves, hyper's tasks would keep the socket for as long as a request is unfinished.
type Tasks = Mutex<JoinSet<()>>;

#[derive(Clone)]
struct Spawner(Weak<Tasks>);

impl<F: Future + Send + 'static> Executor<F> for Spawner {
    fn execute(&self, task: F) {
        let Some(tasks) = self.0.upgrade() else { return };
        let mut tasks = tasks.lock();
        while tasks.try_join_next().is_some() {}
        tasks.spawn(task.map(drop));
    }
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Rpc {
    Capabilities,
    Get,
    Set,
    Subscribe,
}

pub(super) struct Replies<R> {
    endpoint: Arc<Endpoint>,
    stream: Streaming<R>,
    _tasks: Arc<Tasks>,
}

impl Channel {
    pub(super) async fn open(target: &Target) -> Result<Self, Error> {
        let credentials = credentials(target)?;
        let (dialer, stream) = Dialer::open(target, "h2").await?;
        let origin = dialer.origin().parse().map_err(|error| Error::InvalidTarget(format!("the address: {error}")))?;
        Self::over(stream, Arc::new(Endpoint { dialer, target: target.clone(), origin, credentials })).await
    }

    pub(super) async fn another(endpoint: &Arc<Endpoint>) -> Result<Self, Error> {
        Self::over(endpoint.dialer.redial().await?, Arc::clone(endpoint)).await
    }

    async fn over(stream: Box<dyn Stream>, endpoint: Arc<Endpoint>) -> Result<Self, Error> {
        let tasks = Arc::default();
        let spawner = Spawner(Arc::downgrade(&tasks));
        let handshake = http2::handshake(spawner.clone(), TokioIo::new(stream));
        let (sender, connection) = handshake.await.map_err(|error| endpoint.dialer.lost(&error))?;
        spawner.execute(connection);
        Ok(Self { endpoint, sender, tasks })
    }

    pub(super) fn endpoint(&self) -> &Arc<Endpoint> {
        &self.endpoint
    }

    pub(super) fn is_closed(&self) -> bool {
        self.sender.is_closed()
    }

    pub(super) async fn unary<Q, R>(&self, rpc: Rpc, message: Q) -> Result<R, Error>
    where
        Q: Message + 'static,
        R: Message + Default + 'static,
    {
        let mut replies = self.call(rpc, message).await?;
        let reply = replies.next_in_time().await?;
        // The status comes last, and may yet be a failure.
        match (reply, replies.next_in_time().await?) {
            (Some(reply), None) => Ok(reply),
            _ => Err(Error::Protocol("the device did not send exactly one reply".into())),
        }
    }

    /// Sends one message, and waits for the reply to start.
    pub(super) async fn call<Q, R>(&self, rpc: Rpc, message: Q) -> Result<Replies<R>, Error>
    where
        Q: Message + 'static,
        R: Message + Default + 'static,
    {
        let endpoint = Arc::clone(&self.endpoint);
        // Some servers end a subscription when the client closes its half.
        let rest = if rpc == Rpc::Subscribe { stream::pending().left_stream() } else { stream::empty().right_stream() };
        let mut request = tonic::Request::new(stream::iter([message]).chain(rest));
        *request.metadata_mut() = MetadataMap::from_headers(endpoint.credentials.clone());

        let mut sender = self.sender.clone();
        let service = tower::service_fn(move |request| sender.send_request(request));
        let mut grpc = Grpc::with_origin(service, endpoint.origin.clone()).max_decoding_message_size(MAX_REPLY_BYTES);
        let call = grpc.streaming(request, rpc.path(), ProstCodec::default());
        let call = async { call.await.map_err(|status| endpoint.explain(&status)) };
        let stream = endpoint.target.deadlines.enforce(Deadline::Idle, call).await?.into_inner();
        Ok(Replies { endpoint, stream, _tasks: Arc::clone(&self.tasks) })
    }
}

impl<R> Replies<R> {
    pub(super) fn endpoint(&self) -> &Endpoint {
        &self.endpoint
    }

    pub(super) async fn next(&mut self) -> Result<Option<R>, Error> {
        self.stream.message().await.map_err(|status| self.endpoint.explain(&status))
    }

    pub(super) async fn next_in_time(&mut self) -> Result<Option<R>, Error> {
        self.endpoint.target.deadlines.enforce(Deadline::Idle, self.next()).await
    }
}

impl Rpc {
    fn path(self) -> PathAndQuery {
        PathAndQuery::from_static(match self {
            Self::Capabilities => "/gnmi.gNMI/Capabilities",
            Self::Get => "/gnmi.gNMI/Get",
            Self::Set => "/gnmi.gNMI/Set",
            Self::Subscribe => "/gnmi.gNMI/Subscribe",
        })
    }
}

impl Endpoint {
    pub(super) fn check(&self, error: Option<InBandError>) -> Result<(), Error> {
        let failure = error.filter(|error| error.code != 0);
        failure.map_or(Ok(()), |error| Err(self.explain(&Status::new(error.code.into(), error.message))))
    }

    fn explain(&self, status: &Status) -> Error {
        // Only a status that was made on this side has a source.
        if let Some(cause) = status.source() {
            return self.dialer.lost(cause);
        }
        let message = Some(status.message().to_owned()).filter(|message| !message.is_empty());
        let reason = Reason { tag: code_name(status.code()), message, ..Reason::default() };
        match status.code() {
            Code::Unauthenticated => self.target.rejected(),
            // tonic has no type for this.
            Code::OutOfRange if status.message().contains("decoded message length too large") => {
                Error::TooLarge { limit: MAX_REPLY_BYTES }
            }
            Code::Unavailable => Error::Busy(Refusal { reasons: vec![reason] }),
            // These leave it open whether a Set was carried out.
            Code::Cancelled | Code::DeadlineExceeded | Code::Internal => {
                Error::Unreachable(format!("the call broke off: {reason}"))
            }
            _ => Error::Refused(Refusal { reasons: vec![reason] }),
        }
    }
}

pub(super) fn is_not_found(error: &Error) -> bool {
    matches!(error, Error::Refused(refusal) if refusal.reasons.iter().all(|reason| reason.tag == code_name(Code::NotFound)))
}

fn code_name(code: Code) -> String {
    format!("{code:?}")
}

fn credentials(target: &Target) -> Result<HeaderMap, Error> {
    let mut headers = HeaderMap::new();
    let Some(account) = &target.account else { return Ok(headers) };
    for (name, text) in [("username", &account.username), ("password", &account.password)] {
        let mut value = HeaderValue::try_from(text).map_err(|_| {
            Error::InvalidTarget(format!("the {name} has a control character, such as a final newline"))
        })?;
        value.set_sensitive(true);
        headers.insert(name, value);
    }
    Ok(headers)
}
