//! The HTTPS session of a run.

use serde_json::Value;

use crate::Error;
use crate::bindings::http as host;
pub use crate::bindings::http::{Method, Request, Response};

/// The requests that a provider can make, as the WIT's `http` interface describes them.
pub trait Session {
    /// Error statuses are responses too.
    fn send(&self, request: &Request) -> Result<Response, Error>;
}

/// The session that the host holds. It exists only inside a component.
pub struct Host;

impl Session for Host {
    fn send(&self, request: &Request) -> Result<Response, Error> {
        host::send(request)
    }
}

impl Request {
    /// A GET of a path, with its query.
    pub fn get(path: impl Into<String>) -> Self {
        Self { method: Method::Get, path: path.into(), content_type: None, accept: None, body: None }
    }

    /// A POST of JSON.
    pub fn post(path: impl Into<String>, body: &Value) -> Self {
        Self { method: Method::Post, body: Some(body.to_string()), ..Self::get(path) }
    }
}

impl Response {
    /// Whether the host answered in the device's place, because it only shows what would be sent.
    pub fn is_rehearsed(&self) -> bool {
        self.status == 204 && self.body.is_empty()
    }

    /// The error for a reply whose body explains nothing.
    pub fn unexplained(&self) -> Error {
        match self.status {
            200..300 => Error::Failed("the device's reply is not the JSON that was expected".into()),
            status @ (429 | 500..=504) => Error::Busy(format!("the device answered with status {status}")),
            status => Error::Refused(format!("the device answered with status {status}")),
        }
    }
}
