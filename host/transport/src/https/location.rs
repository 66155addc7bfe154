//! Where on the device a request goes.

use std::fmt;
use std::str::FromStr;

use percent_encoding::percent_decode_str;
use serde::{Deserialize, Serialize};

use crate::Error;

const MAX_BYTES: usize = 32 << 10;
/// Each server on the way may decode once. No honest path needs more.
const MAX_DECODINGS: usize = 3;

/// A path and perhaps a query. It cannot name a host, and no server can resolve it to another path.
#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(try_from = "String")]
pub struct Location(String);

impl Location {
    pub fn as_str(&self) -> &str {
        &self.0
    }

    pub fn path(&self) -> &str {
        self.0.split_once('?').map_or(&self.0, |(path, _)| path)
    }

    pub(super) fn query(&self) -> Option<&str> {
        self.0.split_once('?').map(|(_, query)| query)
    }

    /// Whether a server might take this for `other`.
    ///
    /// Servers mount one handler under several prefixes and extensions, and differ over case and escapes.
    /// So it is enough for any segment here to have the name of the last one there.
    pub(super) fn resembles(&self, other: &Self) -> bool {
        other.names().last().is_some_and(|name| self.names().contains(name))
    }

    /// Each segment, decoded and in lower case, up to its extension or parameters.
    fn names(&self) -> Vec<String> {
        let path = decoded(self.path()).unwrap_or_default().to_lowercase();
        let name = |segment: &str| segment.split(['.', ';', '?', '#']).next().map(|name| name.trim().to_owned());
        path.split(['/', '\\']).filter_map(name).filter(|name| !name.is_empty()).collect()
    }

    fn fault(&self) -> Option<&'static str> {
        if self.0.len() > MAX_BYTES {
            return Some("it is longer than 32 KiB");
        }
        if !self.0.starts_with('/') || self.0.starts_with("//") || self.0.starts_with("/\\") {
            return Some("it does not start with a single /, so it could name another host");
        }
        let Some(path) = decoded(self.path()) else { return Some("it is escaped too many times over") };
        if self.0.contains(char::is_control) || path.contains(char::is_control) {
            return Some("it has a control character");
        }
        if self.path().contains('\\') {
            return Some("it has a backslash that is not escaped");
        }
        let is_dots = |segment: &str| matches!(segment.split(';').next().map(str::trim), Some("." | ".."));
        path.split(['/', '\\']).any(is_dots).then_some("it has a dot segment")
    }
}

fn decoded(path: &str) -> Option<String> {
    let mut path = path.to_owned();
    for _ in 0..=MAX_DECODINGS {
        let next = percent_decode_str(&path).decode_utf8_lossy().into_owned();
        if next == path {
            return Some(path);
        }
        path = next;
    }
    None
}

impl Default for Location {
    fn default() -> Self {
        Self("/".into())
    }
}

impl TryFrom<String> for Location {
    type Error = Error;

    fn try_from(text: String) -> Result<Self, Error> {
        let location = Self(text);
        match location.fault() {
            None => Ok(location),
            Some(fault) => Err(Error::InvalidRequest(format!("the path {:?} is refused: {fault}", location.0))),
        }
    }
}

impl FromStr for Location {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self, Error> {
        text.to_owned().try_into()
    }
}

impl fmt::Display for Location {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.0)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn what_could_lead_elsewhere_is_refused() {
        for (path, fault) in [
            ("", "another host"),
            ("https://192.0.2.1/", "another host"),
            ("//192.0.2.1/", "another host"),
            ("/\\192.0.2.1/", "another host"),
            ("@192.0.2.1/", "another host"),
            ("/\t/192.0.2.1/", "control character"),
            ("/a?b\r\nCookie: c", "control character"),
            ("/a%00", "control character"),
            ("/a\\b", "backslash"),
            ("/a/../b", "dot segment"),
            ("/a/%2e%2E/b", "dot segment"),
            ("/a/..;x/b", "dot segment"),
            ("/a%5c.%252fb", "dot segment"),
            ("/%25252541", "escaped too many"),
        ] {
            let refusal = path.parse::<Location>().unwrap_err().to_string();
            assert!(refusal.contains(fault), "{path}: {refusal}");
        }
    }

    #[test]
    fn a_path_is_known_however_it_is_spelled() {
        let login: Location = "/api/signIn.json".parse().unwrap();
        let resembles = |path: &str| path.parse::<Location>().unwrap().resembles(&login);
        for path in [
            "/api/signIn.json?x=1",
            "/API/SIGNIN.xml",
            "/api//signIn.json/",
            "/api/v2/signIn",
            "/api/signIn;a=b",
            "/api/signIn.json/more",
            "/api/%73ignIn%2ejson",
            "/api%252fsign%2549n.json",
            "/api/signIn%3f",
            "/api/signIn%20",
            "/api/signIn#a",
        ] {
            assert!(resembles(path), "{path}");
        }
        for path in ["/api/ports/port-[1/1].json", "/api/signInBanner.json", "/api/user-[signIn].json", "/a?b=/signIn"]
        {
            assert!(!resembles(path), "{path}");
        }
    }
}
