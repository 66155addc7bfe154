//! Kinds and rows that several families share.

use linecard_sdk::prelude::*;

/// The YANG feature that marks a Catalyst switch, for `with_feature` and `without_feature`.
pub(crate) const SWITCH: &str = "features:vlan";

/// The interface types that other configuration may refer to. A short name means the first that begins so.
pub(crate) const INTERFACE_TYPES: &[&str] = &[
    "GigabitEthernet",
    "TwoGigabitEthernet",
    "FiveGigabitEthernet",
    "TenGigabitEthernet",
    "TwentyFiveGigE",
    "FortyGigabitEthernet",
    "HundredGigE",
    "Loopback",
    "Vlan",
    "Port-channel",
    "Tunnel",
];

/// The families that make what a management service may name: its source interface, its VRF and its access list.
pub(crate) const SOURCES: &[&str] = &["access_list_standard", "interface_loopback", "interface_vlan", "vrf"];

const SEVERITIES: &[(&str, i64)] = &[
    ("emergencies", 0),
    ("alerts", 1),
    ("critical", 2),
    ("errors", 3),
    ("warnings", 4),
    ("notifications", 5),
    ("informational", 6),
    ("debugging", 7),
];

/// A syslog severity.
pub(crate) fn severity() -> Kind {
    named(SEVERITIES, 0, 7)
}

/// The name of a VRF, a list, a map or the like.
pub(crate) fn name() -> Kind {
    word(128)
}

/// An address of either family, or a host's name.
pub(crate) fn host() -> Kind {
    any_of([ip(), matching("[A-Za-z0-9]([A-Za-z0-9._-]{0,251}[A-Za-z0-9])?", "host.example.com")])
}

pub(crate) fn is_ipv6(address: &Value) -> bool {
    address.as_str().is_some_and(|address| address.contains(':'))
}

/// A secret and the leaf that says how it is encoded, each as a name and a path. Either may read back changed.
pub(crate) fn encoded_secret(secret: [&str; 2], encoding: [&str; 2], encodings: &'static [&'static str]) -> Node {
    let ([name, path], [encoding, encoding_path]) = (secret.map(str::to_owned), encoding.map(str::to_owned));
    together([
        leaf(name.clone(), path, text(255)).secret().write_only().example("example-secret"),
        leaf(encoding, encoding_path, one_of(encodings)).default_to("0").write_only().requires(name),
    ])
}

/// An interface's number, such as `1/0/1` or `0`. It is always text.
pub(crate) fn interface_id() -> Kind {
    custom("an interface's number, such as 1/0/1", "1", |text| {
        let is_number = |part: &str| !part.is_empty() && part.bytes().all(|digit| digit.is_ascii_digit());
        text.split(['/', '.', ':']).all(is_number).then(|| text.into())
    })
}

/// `PREFIX_type` and `PREFIX_id`, held as `path/GigabitEthernet` with the number as its value.
pub(crate) fn interface_choice(prefix: &str, path: &str) -> Node {
    interface_reference(prefix, format!("{path}/{{{prefix}_type}}"))
}

/// `PREFIX_type` and `PREFIX_id`, held as one name in the leaf at `path`.
pub(crate) fn interface_text(prefix: &str, path: &str) -> Node {
    interface_reference(prefix, format!("{path}={{{prefix}_type}}{{}}"))
}

fn interface_reference(prefix: &str, path: String) -> Node {
    all([member(format!("{prefix}_type"), one_of(INTERFACE_TYPES)), leaf(format!("{prefix}_id"), path, interface_id())])
}
