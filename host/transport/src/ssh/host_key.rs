use std::fmt;
use std::str::FromStr;

use russh::keys::ssh_key::Fingerprint;
use russh::keys::{Algorithm, HashAlg, PublicKey};

use crate::Error;

/// A trusted host key, parsed from a `SHA256:` fingerprint or an OpenSSH public key line.
///
/// It displays as its fingerprint.
#[derive(Clone, Debug)]
pub struct HostKey {
    fingerprint: Fingerprint,
    algorithm: Option<Algorithm>,
}

impl HostKey {
    pub(super) fn algorithm(&self) -> Option<&Algorithm> {
        self.algorithm.as_ref()
    }

    pub(super) fn check(&self, found: Fingerprint) -> Result<(), Error> {
        if found == self.fingerprint {
            return Ok(());
        }
        Err(Error::HostKeyChanged { expected: self.to_string(), found: found.to_string() })
    }
}

impl FromStr for HostKey {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self, Error> {
        let text = text.trim();
        let parsed = if text.starts_with("SHA256:") {
            text.parse().map(|fingerprint| Self { fingerprint, algorithm: None })
        } else {
            PublicKey::from_openssh(text)
                .map(|key| Self { fingerprint: key.fingerprint(HashAlg::Sha256), algorithm: Some(key.algorithm()) })
        };
        parsed.map_err(|_| {
            Error::InvalidTarget("the host key is neither a SHA256: fingerprint nor an OpenSSH public key line".into())
        })
    }
}

impl fmt::Display for HostKey {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Display::fmt(&self.fingerprint, f)
    }
}
