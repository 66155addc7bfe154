//! Prefixes, ports and ranges, as specs write them.

use std::borrow::Cow;
use std::fmt;
use std::ops::RangeInclusive;

use ipnet::Ipv4Net;
use schemars::{JsonSchema, Schema, SchemaGenerator, json_schema};
use serde::{Deserialize, Serialize};

const MAX_PORT_NAME: usize = 63;

#[derive(Debug, thiserror::Error)]
pub enum Malformed {
    #[error("{0:?} is not an IPv4 address with a prefix length, such as 10.0.1.0/24")]
    Cidr(String),
    #[error("{0:?} is not a name and a port, such as leaf-1/Ethernet1")]
    Port(String),
}

/// An IPv4 address with a prefix length.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(try_from = "String", into = "String")]
pub struct Cidr(pub Ipv4Net);

impl TryFrom<String> for Cidr {
    type Error = Malformed;

    fn try_from(text: String) -> Result<Self, Malformed> {
        text.parse().map(Self).map_err(|_| Malformed::Cidr(text))
    }
}

impl From<Cidr> for String {
    fn from(cidr: Cidr) -> Self {
        cidr.0.to_string()
    }
}

impl JsonSchema for Cidr {
    fn schema_name() -> Cow<'static, str> {
        "Cidr".into()
    }

    fn json_schema(_: &mut SchemaGenerator) -> Schema {
        json_schema!({ "type": "string", "format": "cidr", "maxLength": 18 })
    }
}

/// A port of a Switch or a Server.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(try_from = "String", into = "String")]
pub struct Port {
    pub node: String,
    /// As the node names it, which may be with more slashes.
    pub name: String,
}

impl TryFrom<String> for Port {
    type Error = Malformed;

    fn try_from(text: String) -> Result<Self, Malformed> {
        let is_name = |name: &str| {
            (1..=MAX_PORT_NAME).contains(&name.len())
                && name.chars().all(|c| c.is_ascii_alphanumeric() || "/.:_-".contains(c))
        };
        match text.split_once('/') {
            Some((node, name)) if is_name(node) && is_name(name) => Ok(Self { node: node.into(), name: name.into() }),
            _ => Err(Malformed::Port(text)),
        }
    }
}

impl fmt::Display for Port {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}/{}", self.node, self.name)
    }
}

impl From<Port> for String {
    fn from(port: Port) -> Self {
        port.to_string()
    }
}

impl JsonSchema for Port {
    fn schema_name() -> Cow<'static, str> {
        "Port".into()
    }

    fn json_schema(_: &mut SchemaGenerator) -> Schema {
        json_schema!({ "type": "string", "pattern": "^[A-Za-z0-9.-]{1,63}/[A-Za-z0-9/.:_-]{1,63}$" })
    }
}

/// The numbers from one to another, up to `MAX`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Span<const MAX: u32> {
    /// The first.
    #[schemars(range(min = 1, max = MAX))]
    pub from: u32,
    /// The last.
    #[schemars(range(min = 1, max = MAX))]
    pub to: u32,
}

pub type Vlans = Span<4094>;

impl<const MAX: u32> Span<MAX> {
    pub fn range(self) -> RangeInclusive<u32> {
        self.from..=self.to
    }
}
