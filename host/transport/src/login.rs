//! What is known of a device before a session, whatever the transport.

use std::fmt;

use serde::{Deserialize, Serialize};

use crate::{Credential, Deadlines, netconf, tls};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Transport {
    Netconf,
    Http,
    Gnmi,
}

/// How to reach a device. A host key given here is pinned.
#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub enum Login {
    Netconf(netconf::Target),
    Http(tls::Target),
    Gnmi(tls::Target),
}

impl Transport {
    pub const ALL: [Self; 3] = [Self::Netconf, Self::Http, Self::Gnmi];

    /// Also the name of its WIT interface.
    pub fn name(self) -> &'static str {
        match self {
            Self::Netconf => "netconf",
            Self::Http => "http",
            Self::Gnmi => "gnmi",
        }
    }
}

impl fmt::Display for Transport {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(self.name())
    }
}

impl Login {
    pub fn username(&self) -> &str {
        match self {
            Self::Netconf(target) => &target.username,
            Self::Http(target) | Self::Gnmi(target) => target.username(),
        }
    }

    /// None where a key or a certificate logs in.
    pub fn password(&self) -> Option<&str> {
        match self {
            Self::Netconf(netconf::Target { credential: Credential::Password(password), .. }) => Some(password),
            Self::Netconf(_) => None,
            Self::Http(target) | Self::Gnmi(target) => Some(&target.account.as_ref()?.password),
        }
    }

    pub fn port(&self) -> u16 {
        match self {
            Self::Netconf(target) => target.port,
            Self::Http(target) | Self::Gnmi(target) => target.port,
        }
    }

    /// Whether it takes the first certificate that it sees.
    pub fn trusts_first_use(&self) -> bool {
        matches!(self, Self::Http(target) | Self::Gnmi(target) if target.trusts_first_use())
    }

    pub fn deadlines(&self) -> Deadlines {
        match self {
            Self::Netconf(target) => target.deadlines,
            Self::Http(target) | Self::Gnmi(target) => target.deadlines,
        }
    }

    /// A device could echo these, as part of its configuration.
    pub fn passwords(&self) -> Vec<&str> {
        match self {
            Self::Netconf(netconf::Target { credential: Credential::Password(password), .. }) => vec![password],
            Self::Http(tls::Target { account: Some(account), .. })
            | Self::Gnmi(tls::Target { account: Some(account), .. }) => {
                [&account.password].into_iter().chain(&account.enable_password).map(String::as_str).collect()
            }
            _ => Vec::new(),
        }
    }
}
