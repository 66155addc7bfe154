//! gRPC's framing and statuses, over HTTP/2.

use std::convert::Infallible;
use std::pin::Pin;
use std::task::{Context, Poll};

use http_body_util::BodyExt as _;
use hyper::body::{Body, Bytes, Frame, Incoming};
use hyper::header::{CONTENT_TYPE, HeaderMap, HeaderValue};
use prost::Message;
use tokio::sync::mpsc;

const LARGEST_MESSAGE: usize = 4 << 20;
const HEADER_BYTES: usize = 5;
const QUEUE: usize = 16;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Code {
    Ok = 0,
    Unknown = 2,
    InvalidArgument = 3,
    NotFound = 5,
    ResourceExhausted = 8,
    Unimplemented = 12,
    Internal = 13,
    Unavailable = 14,
    Unauthenticated = 16,
}

#[derive(Debug)]
pub(super) struct Status {
    pub code: Code,
    pub message: String,
}

impl Code {
    pub(super) fn saying(self, message: impl Into<String>) -> Status {
        Status { code: self, message: message.into() }
    }
}

/// The first message of a request. The rest of its body stays unread.
pub(super) async fn receive<M: Message + Default>(body: &mut Incoming) -> Result<M, Status> {
    let mut bytes = Vec::new();
    loop {
        if let Some(([_, length @ ..], rest)) = bytes.split_first_chunk::<HEADER_BYTES>() {
            let length = within_limit(u32::from_be_bytes(*length) as usize)?;
            if let Some(message) = rest.get(..length as usize) {
                return M::decode(message).map_err(|error| Code::Internal.saying(error.to_string()));
            }
        }
        let frame = body.frame().await.and_then(Result::ok).and_then(|frame| frame.into_data().ok());
        bytes.extend(frame.ok_or_else(|| Code::Internal.saying("the request was cut short"))?);
    }
}

fn within_limit(length: usize) -> Result<u32, Status> {
    let too_large = || format!("grpc: message larger than max ({length} vs. {LARGEST_MESSAGE})");
    let fitting = u32::try_from(length).ok().filter(|_| length <= LARGEST_MESSAGE);
    fitting.ok_or_else(|| Code::ResourceExhausted.saying(too_large()))
}

pub(super) struct Replies(mpsc::Receiver<Frame<Bytes>>);

pub(super) struct Sender(mpsc::Sender<Frame<Bytes>>);

pub(super) fn response() -> (Sender, hyper::Response<Replies>) {
    let (sender, receiver) = mpsc::channel(QUEUE);
    let mut response = hyper::Response::new(Replies(receiver));
    response.headers_mut().insert(CONTENT_TYPE, HeaderValue::from_static("application/grpc"));
    (Sender(sender), response)
}

impl Sender {
    pub(super) async fn send(&self, message: Vec<u8>) -> Result<(), Status> {
        let frame = [&[0][..], &within_limit(message.len())?.to_be_bytes(), &message].concat();
        self.0.send(Frame::data(frame.into())).await.map_err(|_| Code::Unavailable.saying("the client has gone"))
    }

    pub(super) async fn is_abandoned(&self) {
        self.0.closed().await;
    }

    pub(super) async fn finish(self, outcome: Result<(), Status>) {
        let Status { code, message } = outcome.err().unwrap_or(Code::Ok.saying(""));
        let escape = |byte: u8| match byte {
            b' '..=b'~' if byte != b'%' => char::from(byte).to_string(),
            _ => format!("%{byte:02X}"),
        };
        let mut trailers = HeaderMap::new();
        trailers.insert("grpc-status", (code as u16).into());
        if let Ok(message) = message.bytes().map(escape).collect::<String>().try_into() {
            trailers.insert("grpc-message", message);
        }
        let _ = self.0.send(Frame::trailers(trailers)).await;
    }
}

impl Body for Replies {
    type Data = Bytes;
    type Error = Infallible;

    fn poll_frame(
        mut self: Pin<&mut Self>,
        context: &mut Context<'_>,
    ) -> Poll<Option<Result<Frame<Bytes>, Infallible>>> {
        self.0.poll_recv(context).map(|frame| frame.map(Ok))
    }
}
