//! How to log in, as data.

use std::time::Duration;

use http::header::{AUTHORIZATION, COOKIE};
use http::{HeaderName, HeaderValue};
use serde::Serialize;
use serde_json::Value;

use super::{Location, Request};
use crate::Error;
use crate::tls::Account;

/// The default is HTTP Basic on every request.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash, Serialize)]
#[serde(rename_all = "camelCase")]
pub struct Scheme {
    pub token: Option<TokenLogin>,
    pub enable: Option<EnableSlot>,
    /// Paths beside those of `token` that hand out or end sessions.
    pub reserved_paths: Vec<Location>,
}

#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize)]
#[serde(rename_all = "camelCase")]
pub struct TokenLogin {
    pub login: TokenRequest,
    pub refresh: Option<TokenRequest>,
    pub logout: Option<LoginRequest>,
    pub refresh_after: Duration,
    pub carrier: Carrier,
    /// Paths that take HTTP Basic in place of the token.
    pub basic_paths: Vec<Location>,
}

#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize)]
#[serde(rename_all = "camelCase")]
pub struct TokenRequest {
    pub request: LoginRequest,
    /// A JSON Pointer into the reply.
    pub token_at: String,
}

/// A POST if it has a body, or else a GET.
#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize)]
pub struct LoginRequest {
    pub location: Location,
    /// The strings `$username` and `$password` stand for the credential.
    pub body: Option<Value>,
}

#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize)]
#[serde(rename_all = "camelCase")]
pub enum Carrier {
    Cookie(String),
    Header(String),
    Bearer,
}

/// In a body for `location`, `placeholder` at the JSON Pointer `at` gives way to `filled`.
#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize)]
pub struct EnableSlot {
    pub location: Location,
    pub at: String,
    pub placeholder: Value,
    /// The string `$enable-password` stands for the password.
    pub filled: Value,
}

impl Scheme {
    /// Whether it chooses where in a request a password goes, which only a trusted author may do.
    pub fn places_passwords(&self) -> bool {
        self.token.is_some() || self.enable.is_some()
    }

    /// Says why the scheme could never work.
    pub fn check(&self) -> Result<(), String> {
        let tokens = self.token.iter().flat_map(TokenLogin::token_requests);
        let mut pointers = tokens.map(|step| &step.token_at).chain(self.enable.iter().map(|slot| &slot.at));
        if let Some(pointer) = pointers.find(|pointer| !pointer.starts_with('/')) {
            return Err(format!("{pointer:?} is not a JSON Pointer to a member"));
        }
        match self.token.as_ref().map(|token| &token.carrier) {
            Some(Carrier::Cookie(name) | Carrier::Header(name)) if name.parse::<HeaderName>().is_err() => {
                Err(format!("{name:?} cannot name a cookie or a header"))
            }
            _ => Ok(()),
        }
    }

    /// Refuses a request that is malformed, or that only the session itself may make.
    pub fn permit(&self, request: &Request) -> Result<(), Error> {
        request.check()?;
        let own =
            self.token.iter().flat_map(|token| token.token_requests().map(|step| &step.request).chain(&token.logout));
        if own.map(|request| &request.location).chain(&self.reserved_paths).any(|own| request.location.resembles(own)) {
            return Err(Error::InvalidRequest(format!("{} is a login path", request.location.path())));
        }
        Ok(())
    }
}

impl TokenLogin {
    fn token_requests(&self) -> impl Iterator<Item = &TokenRequest> {
        [&self.login].into_iter().chain(&self.refresh)
    }

    pub(super) fn covers(&self, request: &Request) -> bool {
        self.basic_paths.iter().all(|basic| basic.path() != request.location.path())
    }
}

impl TokenRequest {
    pub(super) fn token_in(&self, body: &str) -> Option<String> {
        let reply: Value = serde_json::from_str(body).ok()?;
        reply.pointer(&self.token_at)?.as_str().filter(|token| !token.is_empty()).map(str::to_owned)
    }
}

impl LoginRequest {
    pub(super) fn filled(&self, account: &Account) -> Request {
        let values = [("$username", account.username.as_str()), ("$password", account.password.as_str())];
        match &self.body {
            Some(body) => Request::post(self.location.clone(), fill(body, &values).to_string()),
            None => Request::get(self.location.clone()),
        }
    }
}

impl Carrier {
    /// None if no header can hold the token.
    pub(super) fn header(&self, token: &str) -> Option<(HeaderName, HeaderValue)> {
        let (name, value) = match self {
            Self::Cookie(name) => (COOKIE, format!("{name}={token}")),
            Self::Header(name) => (name.parse().ok()?, token.to_owned()),
            Self::Bearer => (AUTHORIZATION, format!("Bearer {token}")),
        };
        let mut value = HeaderValue::try_from(value).ok()?;
        value.set_sensitive(true);
        Some((name, value))
    }
}

impl EnableSlot {
    /// None if the request has no placeholder in the slot.
    pub(super) fn filled(&self, request: &Request, password: &str) -> Option<Request> {
        let text = request.body.as_deref().filter(|_| request.location == self.location)?;
        let mut body: Value = serde_json::from_str(text).ok()?;
        let slot = body.pointer_mut(&self.at).filter(|found| **found == self.placeholder)?;
        *slot = fill(&self.filled, &[("$enable-password", password)]);
        Some(Request { body: Some(body.to_string()), ..request.clone() })
    }
}

/// Only whole strings are replaced, so a password stays one value whatever is in it.
fn fill(template: &Value, values: &[(&str, &str)]) -> Value {
    match template {
        Value::String(text) => values.iter().find(|(name, _)| name == text).map_or(text.as_str(), |pair| pair.1).into(),
        Value::Array(items) => items.iter().map(|item| fill(item, values)).collect(),
        Value::Object(members) => members.iter().map(|(name, member)| (name, fill(member, values))).collect(),
        other => other.clone(),
    }
}
