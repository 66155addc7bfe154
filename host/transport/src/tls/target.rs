use std::fmt;
use std::str::FromStr;

use serde::{Deserialize, Serialize};
use sha2::{Digest as _, Sha256};

use super::verify::Verifier;
use crate::{Deadlines, Error};

/// A device and how to log in to it. Equal targets can share a session.
#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct Target {
    /// A host name or an IP address.
    pub address: String,
    pub port: u16,
    /// With none, everything goes in the clear, passwords included.
    pub tls: Option<Tls>,
    /// With none, the client certificate is the only credential.
    pub account: Option<Account>,
    /// `idle` bounds the wait for a reply to start, and for each further piece of it.
    pub deadlines: Deadlines,
}

#[derive(Clone, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct Tls {
    pub trust: Trust,
    /// The name that the certificate must bear, in place of the address.
    pub server_name: Option<String>,
    pub client: Option<ClientCertificate>,
}

/// Which certificates a device may show.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub enum Trust {
    /// Those issued for its name by an authority that this machine trusts.
    #[default]
    System,
    /// Those issued for its name by one of these authorities, in PEM.
    Authorities(String),
    /// This one, whatever its names and dates.
    Pin(Pin),
    /// None, until [`Target::recalling`] names the one that was seen first.
    FirstUse,
    Anyone,
}

/// The SHA-256 of a certificate in DER. It parses from hex, with or without `sha256:` and colons.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct Pin([u8; 32]);

/// A chain and its private key, in PEM.
#[derive(Clone, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct ClientCertificate {
    pub chain: String,
    pub key: String,
}

#[derive(Clone, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct Account {
    pub username: String,
    pub password: String,
    /// A second password, for privileged mode.
    pub enable_password: Option<String>,
}

impl Target {
    /// Empty when there is no account.
    pub fn username(&self) -> &str {
        self.account.as_ref().map_or("", |account| &account.username)
    }

    /// Finds a malformed name, certificate or key without contacting the device.
    pub fn check(&self) -> Result<(), Error> {
        self.tls.iter().try_for_each(|tls| Verifier::new(tls, &self.address)?.config(tls).map(drop))
    }

    pub fn trusts_first_use(&self) -> bool {
        self.tls.as_ref().is_some_and(|tls| tls.trust == Trust::FirstUse)
    }

    /// The same target, with `first_seen` pinned if it trusts on first use.
    pub fn recalling(&self, first_seen: Option<&str>) -> Result<Self, Error> {
        let mut target = self.clone();
        if let Some((tls, pin)) = target.tls.as_mut().zip(first_seen).filter(|_| self.trusts_first_use()) {
            tls.trust = Trust::Pin(pin.parse()?);
        }
        Ok(target)
    }

    pub(crate) fn rejected(&self) -> Error {
        Error::LoginRejected { username: self.username().to_owned() }
    }
}

impl Pin {
    pub fn of(certificate: &[u8]) -> Self {
        Self(Sha256::digest(certificate).into())
    }
}

impl FromStr for Pin {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self, Error> {
        let text = text.trim().to_ascii_lowercase();
        let digits = text.strip_prefix("sha256:").unwrap_or(&text).replace(':', "");
        let mut hash = [0; 32];
        hex::decode_to_slice(digits, &mut hash)
            .map_err(|_| Error::InvalidTarget("the certificate pin is not sha256: and 64 hex digits".into()))?;
        Ok(Self(hash))
    }
}

impl fmt::Display for Pin {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "sha256:{}", hex::encode(self.0))
    }
}

impl fmt::Debug for ClientCertificate {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("ClientCertificate").finish_non_exhaustive()
    }
}

impl fmt::Debug for Account {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Account").field("username", &self.username).finish_non_exhaustive()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_pin_reads_as_we_and_openssl_print_it() {
        let pin = Pin::of(b"certificate");
        let pairs: Vec<_> = pin.0.iter().map(|byte| format!("{byte:02X}")).collect();
        assert_eq!(pin.to_string().parse(), Ok(pin));
        assert_eq!(pairs.join(":").parse(), Ok(pin));
        assert!("sha256:abcd".parse::<Pin>().is_err());
    }
}
