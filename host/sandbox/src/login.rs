//! A description's login scheme, checked and turned into the transport's.

use std::time::Duration;

use linecard_transport::https::{Carrier, EnableSlot, Location, LoginRequest, Scheme, TokenLogin, TokenRequest};
use serde_json::Value;

use crate::bindings::describe as wit;
use crate::digest;

const MAX_TEXT_BYTES: usize = 4096;
const MAX_PATHS: usize = 32;

pub(crate) fn scheme(login: wit::Login) -> Result<Scheme, String> {
    let scheme = Scheme {
        token: login.token.map(token_login).transpose()?,
        enable: login.enable.map(enable_slot).transpose()?,
        reserved_paths: locations(login.reserved_paths)?,
    };
    scheme.check().map(|()| scheme)
}

/// What an administrator must grant before the host follows the scheme.
///
/// A "login" could otherwise write the password into the configuration, for the provider to read back.
pub(crate) fn grant(scheme: &Scheme) -> Option<String> {
    // Strings, numbers and JSON always serialise.
    let json = || serde_json::to_vec(scheme).unwrap_or_default();
    scheme.places_passwords().then(|| format!("login {}", digest(&json())))
}

fn token_login(token: wit::TokenLogin) -> Result<TokenLogin, String> {
    Ok(TokenLogin {
        login: token_request(token.login)?,
        refresh: token.refresh.map(token_request).transpose()?,
        logout: token.logout.map(request).transpose()?,
        refresh_after: Duration::from_secs(token.refresh_seconds.into()),
        carrier: match token.carrier {
            wit::TokenCarrier::Cookie(name) => Carrier::Cookie(short(name)?),
            wit::TokenCarrier::Header(name) => Carrier::Header(short(name)?),
            wit::TokenCarrier::Bearer => Carrier::Bearer,
        },
        basic_paths: locations(token.basic_paths)?,
    })
}

fn token_request(step: wit::TokenRequest) -> Result<TokenRequest, String> {
    Ok(TokenRequest { request: request(step.request)?, token_at: short(step.token_at)? })
}

fn request(request: wit::LoginRequest) -> Result<LoginRequest, String> {
    Ok(LoginRequest { location: location(request.path)?, body: request.body.map(json).transpose()? })
}

fn enable_slot(slot: wit::EnableSlot) -> Result<EnableSlot, String> {
    Ok(EnableSlot {
        location: location(slot.path)?,
        at: short(slot.at)?,
        placeholder: json(slot.placeholder)?,
        filled: json(slot.filled)?,
    })
}

fn locations(paths: Vec<String>) -> Result<Vec<Location>, String> {
    if paths.len() > MAX_PATHS {
        return Err(format!("a list has {} paths, and the limit is {MAX_PATHS}", paths.len()));
    }
    paths.into_iter().map(location).collect()
}

fn location(path: String) -> Result<Location, String> {
    Location::try_from(short(path)?).map_err(|error| error.to_string())
}

fn json(text: String) -> Result<Value, String> {
    let text = short(text)?;
    serde_json::from_str(&text).map_err(|error| format!("{text:?} is not JSON: {error}"))
}

fn short(text: String) -> Result<String, String> {
    if text.len() > MAX_TEXT_BYTES {
        return Err(format!("a part of it is longer than {MAX_TEXT_BYTES} bytes"));
    }
    Ok(text)
}
