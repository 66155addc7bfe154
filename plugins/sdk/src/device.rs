//! What is known of the device that a call is about.

use std::fmt;
use std::net::IpAddr;

use serde_json::Value;

use crate::Error;
use crate::bindings::types;

/// The numbers of a software release, so that 17.9 comes before 17.12.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Release([u32; 3]);

impl Release {
    /// Reads the first three numbers of text such as `17.15.1a` or `10.4(5)`.
    pub fn parse(text: &str) -> Option<Self> {
        let mut numbers = text.split(|c: char| !c.is_ascii_digit()).filter_map(|digits| digits.parse().ok());
        Some(Self([numbers.next()?, numbers.next().unwrap_or(0), numbers.next().unwrap_or(0)]))
    }
}

impl fmt::Display for Release {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.0 {
            [major, minor, 0] => write!(f, "{major}.{minor}"),
            [major, minor, patch] => write!(f, "{major}.{minor}.{patch}"),
        }
    }
}

/// A device. The default is one of the newest release, which has every feature.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Device {
    /// The address on which the host reached it.
    pub address: Option<IpAddr>,
    /// The name under which the host logged in.
    pub username: String,
    /// Its software release.
    pub release: Option<Release>,
    /// Its hardware model.
    pub model: Option<String>,
    /// What the probe added. The member `features`, a list of names, answers [`Device::has`].
    pub details: Value,
}

impl Device {
    /// Whether the probe listed this feature. A device with no such list has them all.
    pub fn has(&self, feature: &str) -> bool {
        self.details["features"].as_array().is_none_or(|features| features.iter().any(|name| name == feature))
    }

    /// Whether `value` is the address on which the host reached the device, with or without a prefix length.
    pub fn is_reached_at(&self, value: &Value) -> bool {
        let address = value.as_str().and_then(|text| text.split('/').next()?.parse::<IpAddr>().ok());
        address.is_some() && address == self.address
    }
}

impl TryFrom<types::Device> for Device {
    type Error = Error;

    fn try_from(types::Device { address, username, facts }: types::Device) -> Result<Self, Error> {
        Ok(Self {
            address: address.parse::<IpAddr>().ok().map(|address| address.to_canonical()),
            username,
            release: facts.release.as_deref().and_then(Release::parse),
            model: facts.model,
            details: if facts.details.is_empty() { Value::Null } else { crate::guest::parse(&facts.details)? },
        })
    }
}
