//! The kinds that a table names, and how a device spells their values.

use std::net::Ipv4Addr;

use linecard_sdk::kind::decimal;
use linecard_sdk::packet_names::{DSCP, PORTS, PRECEDENCES, TYPES_OF_SERVICE};
use linecard_sdk::prelude::*;

const LONGEST_NAME: usize = 255;
const REGULAR_COMMUNITY: &str = "regular:as2-nn2:";

#[rustfmt::skip]
const IPV4_PROTOCOLS: &[(&str, i64)] = &[
    ("ip", 0), ("icmp", 1), ("igmp", 2), ("tcp", 6), ("udp", 17), ("gre", 47), ("esp", 50), ("ahp", 51), ("eigrp", 88),
    ("ospf", 89), ("nos", 94), ("pim", 103), ("pcp", 108),
];
#[rustfmt::skip]
const IPV6_PROTOCOLS: &[(&str, i64)] = &[
    ("ipv6", 0), ("tcp", 6), ("udp", 17), ("gre", 47), ("esp", 50), ("ahp", 51), ("icmp", 58), ("eigrp", 88),
    ("ospf", 89), ("nos", 94), ("pim", 103), ("pcp", 108), ("sctp", 132),
];

/// Each type of interface as intent may write it, and as its id begins.
#[rustfmt::skip]
const INTERFACE_TYPES: &[(&str, &str)] = &[
    ("ethernet", "eth"), ("loopback", "lo"), ("management", "mgmt"), ("port-channel", "po"), ("vlan", "vlan"),
    ("vni", "vni"), ("null", "null"), ("nve", "nve"), ("tunnel", "tunnel"),
];

/// The type of one value, or of one item.
pub(crate) struct Codec {
    pub(crate) kind: Kind,
    pub(crate) spelling: Spelling,
}

#[derive(PartialEq)]
pub(crate) enum Spelling {
    Plain,
    /// Pairs of intent and device. The first pair for a value is the one that is written.
    Words(Vec<(&'static str, &'static str)>),
    Feature,
    /// A feature that gives access to the device.
    StaysEnabled,
    Interface,
    Vlans,
    UpperCase,
    Community,
    /// An extended community, behind this word and its type.
    Tagged(&'static str),
}

impl Codec {
    pub(super) fn parse(text: &'static str) -> Result<Self, String> {
        if let Some((first, second)) = text.split_once('|') {
            let (first, second) = (Self::parse(first)?, Self::parse(second)?);
            return Ok(Self { kind: any_of([first.kind, second.kind]), spelling: second.spelling });
        }
        let (name, arguments) = text.strip_suffix(')').and_then(|it| it.split_once('(')).unwrap_or((text, ""));
        let arguments: Vec<&str> = arguments.split_terminator(',').collect();
        let codec = Self::spelled(name, &arguments);
        let plain = || Some(Self { kind: plain(name, &arguments)?, spelling: Spelling::Plain });
        codec.or_else(plain).ok_or_else(|| format!("there is no kind {text}"))
    }

    fn spelled(name: &str, arguments: &[&'static str]) -> Option<Self> {
        let words = |words: &[_]| Spelling::Words(words.to_vec());
        let (kind, spelling) = match (name, arguments) {
            ("bool", []) => {
                (boolean(), words(&[("true", "true"), ("true", "yes"), ("false", "false"), ("false", "no")]))
            }
            ("bool", [yes, no]) => (boolean(), words(&[("true", yes), ("false", no)])),
            ("enum", _) => {
                let pairs: Vec<_> = arguments.iter().map(|it| it.split_once('=').unwrap_or((it, it))).collect();
                (one_of(pairs.iter().map(|(intent, _)| *intent).collect::<Vec<_>>()), Spelling::Words(pairs))
            }
            ("feature", []) => (feature(), Spelling::Feature),
            ("stays_enabled", []) => (feature(), Spelling::StaysEnabled),
            ("interface", []) => {
                let id = |text: &str| interface_id(text).map(Into::into);
                (custom("an interface such as eth1/1 or loopback0", "lo1", id), Spelling::Interface)
            }
            ("vlans", []) => (vlan_set(), Spelling::Vlans),
            ("mac", []) => (mac(), Spelling::UpperCase),
            ("community", []) => (custom("a community such as 65001:123", "65001:123", community), Spelling::Community),
            ("distinguisher", []) => (tag(), Spelling::Tagged("rd")),
            ("route_target", []) => (tag(), Spelling::Tagged("route-target")),
            _ => return None,
        };
        Some(Self { kind, spelling })
    }

    pub(crate) fn write(&self, value: &Value) -> String {
        let text = value.as_str().map_or_else(|| value.to_string(), str::to_owned);
        match (&self.spelling, text.as_str()) {
            (Spelling::Words(words), _) => words.iter().find(|it| it.0 == text).map_or(text, |it| it.1.into()),
            (Spelling::Feature | Spelling::StaysEnabled, "true") => "enabled".into(),
            (Spelling::Feature | Spelling::StaysEnabled, _) => "disabled".into(),
            (Spelling::Vlans, "all") => "1-4094".into(),
            (Spelling::Vlans, "none") => String::new(),
            (Spelling::UpperCase, _) => text.to_uppercase(),
            (Spelling::Community, _) if !text.starts_with("regular:") => format!("{REGULAR_COMMUNITY}{text}"),
            (Spelling::Tagged(tag), "auto") => format!("{tag}:unknown:0:0"),
            (Spelling::Tagged(tag), _) => match text.split(':').next().unwrap_or_default() {
                address if address.contains('.') => format!("{tag}:ipv4-nn2:{text}"),
                asn if asn.parse::<u16>().is_ok() => format!("{tag}:as2-nn2:{text}"),
                _ => format!("{tag}:as4-nn2:{text}"),
            },
            _ => text,
        }
    }

    pub(crate) fn read(&self, text: &str) -> Option<Value> {
        match &self.spelling {
            Spelling::Words(words) => self.kind.parse(words.iter().find(|it| it.1 == text).map_or(text, |it| it.0)),
            Spelling::Feature => Some((text == "enabled").into()),
            Spelling::StaysEnabled => (text == "enabled").then_some(true.into()),
            Spelling::Tagged(tag) => match text.strip_prefix(tag)?.strip_prefix(':')?.split_once(':')? {
                ("unknown", _) => Some("auto".into()),
                (_, value) => self.kind.parse(value),
            },
            _ => self.kind.parse(text),
        }
    }
}

fn plain(name: &str, arguments: &[&str]) -> Option<Kind> {
    Some(match (name, arguments) {
        ("int", [least, most]) => int(least.parse().ok()?, most.parse().unwrap_or(i64::MAX)),
        ("decimal", [least, most]) => decimal(least.parse().ok()?, most.parse().ok()?),
        ("text", [longest]) => text(longest.parse().ok()?),
        ("lines", [longest]) => banner(longest.parse().ok()?),
        ("name", []) => custom("a name without spaces, slashes or brackets", "EXAMPLE", object_name),
        ("other_vrf", []) => {
            custom("a VRF other than default", "EXAMPLE", |it| object_name(it).filter(|it| it != "default"))
        }
        ("host", []) => any_of([ip(), custom("a host name", "192.0.2.2", object_name)]),
        ("address", []) => any_of([ip(), ipv4_prefix(), ipv6_prefix()]),
        ("ipv4", []) => ipv4(),
        ("ipv6", []) => ipv6(),
        ("ipv4_prefix", []) => ipv4_prefix(),
        ("ipv6_prefix", []) => ipv6_prefix(),
        ("asn", []) => asn(),
        ("area", []) => custom("an area, as a number or an address", "0.0.0.1", area),
        ("slot_and_port", []) => custom("a slot and a port such as 1/1", "1/1", slot_and_port),
        ("management_port", []) => int(0, 0),
        ("port", []) => numbered(PORTS, 0, 65535),
        ("protocol", []) => named(IPV4_PROTOCOLS, 0, 255),
        ("protocol6", []) => named(IPV6_PROTOCOLS, 0, 255),
        ("dscp", []) => numbered(DSCP, 0, 63),
        ("precedence", []) => numbered(PRECEDENCES, 0, 7),
        ("type_of_service", []) => numbered(TYPES_OF_SERVICE, 0, 15),
        _ => return None,
    })
}

fn feature() -> Kind {
    let word = |text: &str| ["enabled", "disabled"].contains(&text).then(|| (text == "enabled").into());
    any_of([boolean(), custom("enabled or disabled", "enabled", word)])
}

/// Names become parts of other objects' names.
fn object_name(text: &str) -> Option<Value> {
    (text.len() <= LONGEST_NAME && !text.contains([' ', '/', '[', ']'])).then(|| text.into())
}

fn area(text: &str) -> Option<Value> {
    Some(text.parse().map(Ipv4Addr::from_bits).or_else(|_| text.parse()).ok()?.to_string().into())
}

fn slot_and_port(text: &str) -> Option<Value> {
    let numbers = text.split('/').map(|it| Some(it.parse::<u16>().ok()?.to_string())).collect::<Option<Vec<_>>>()?;
    (2..=3).contains(&numbers.len()).then(|| numbers.join("/").into())
}

fn community(text: &str) -> Option<Value> {
    let text = text.strip_prefix(REGULAR_COMMUNITY).unwrap_or(text);
    match text.split_once(':')? {
        ("regular", _) => object_name(text),
        (asn, number) => Some(format!("{}:{}", asn.parse::<u16>().ok()?, number.parse::<u16>().ok()?).into()),
    }
}

fn tag() -> Kind {
    custom("auto, ASN:NUMBER or ADDRESS:NUMBER", "65000:1", |text| {
        let Some((owner, number)) = text.split_once(':') else { return (text == "auto").then(|| text.into()) };
        let owner =
            owner.parse::<u32>().map(|it| it.to_string()).or(owner.parse::<Ipv4Addr>().map(|it| it.to_string()));
        Some(format!("{}:{}", owner.ok()?, number.parse::<u32>().ok()?).into())
    })
}

/// An interface's id, such as `eth1/1`, from its name in full or in short.
pub(crate) fn interface_id(name: &str) -> Option<String> {
    let (kind, number) = name.split_at(name.find(|c: char| c.is_ascii_digit())?);
    let kind = kind.trim_end().to_lowercase();
    let (_, prefix) = INTERFACE_TYPES.iter().find(|(long, short)| kind == *long || kind == *short)?;
    number.chars().all(|c| c.is_ascii_digit() || "/.".contains(c)).then(|| format!("{prefix}{number}"))
}
