use std::fmt;

use serde::{Deserialize, Serialize};

use super::Location;
use crate::Error;

const MAX_MEDIA_TYPE_BYTES: usize = 255;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(rename_all = "UPPERCASE")]
pub enum Method {
    Get,
    Post,
    Put,
    Patch,
    Delete,
}

/// It has no headers to set but these two, so none can touch the login or the host.
#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(rename_all = "camelCase", deny_unknown_fields)]
pub struct Request {
    pub method: Method,
    pub location: Location,
    /// Of the body. `application/json` when none is given.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub content_type: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub accept: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub body: Option<String>,
}

/// It has no headers, since they may hold a session's cookie.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Response {
    pub status: u16,
    /// Bytes that are not UTF-8 are replaced.
    pub body: String,
}

impl Request {
    pub fn get(location: Location) -> Self {
        Self { method: Method::Get, location, content_type: None, accept: None, body: None }
    }

    pub fn post(location: Location, body: String) -> Self {
        Self { method: Method::Post, body: Some(body), ..Self::get(location) }
    }

    pub(super) fn content_type(&self) -> &str {
        self.content_type.as_deref().unwrap_or("application/json")
    }

    pub(super) fn check(&self) -> Result<(), Error> {
        if self.method == Method::Get && self.body.is_some() {
            return Err(Error::InvalidRequest("a GET has no body".into()));
        }
        let is_plain =
            |text: &String| text.len() <= MAX_MEDIA_TYPE_BYTES && text.bytes().all(|b| matches!(b, b' '..=b'~'));
        if !self.content_type.iter().chain(&self.accept).all(is_plain) {
            return Err(Error::InvalidRequest(format!(
                "a media type is at most {MAX_MEDIA_TYPE_BYTES} printable ASCII characters"
            )));
        }
        Ok(())
    }
}

impl From<Method> for http::Method {
    fn from(method: Method) -> Self {
        match method {
            Method::Get => Self::GET,
            Method::Post => Self::POST,
            Method::Put => Self::PUT,
            Method::Patch => Self::PATCH,
            Method::Delete => Self::DELETE,
        }
    }
}

impl fmt::Display for Method {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(http::Method::from(*self).as_str())
    }
}
