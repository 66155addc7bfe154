//! The kinds of value that several families share, spelled as a device prints them.

use std::net::{IpAddr, Ipv4Addr};

use linecard_sdk::packet_names::{PORTS, PROTOCOLS};
use linecard_sdk::prelude::*;

pub(crate) const DEFAULT_VRF: &str = "default";
pub(crate) const ALL_GROUPS: &str = "224.0.0.0/4";
const LONGEST_TEXT: usize = 1024;

/// The ports that EOS names beyond the usual ones.
#[rustfmt::skip]
const MORE_PORTS: &[(&str, i64)] = &[
    ("bfd", 3784), ("bfd-echo", 3785), ("https", 443), ("imap", 143), ("kerberos", 88), ("ldap", 389), ("ldaps", 636),
    ("ldp", 646), ("microsoft-ds", 445), ("mlag", 4432), ("msdp", 639), ("multihop-bfd", 4784), ("netconf-ssh", 830),
    ("nfs", 2049), ("ptp-event", 319), ("ptp-general", 320), ("radius", 1812), ("radius-acct", 1813), ("rtsp", 554),
    ("ssh", 22), ("submission", 587),
];

pub(crate) fn name() -> Kind {
    word(100)
}

pub(crate) fn vlan_id() -> Kind {
    int(1, 4094)
}

pub(crate) fn interface() -> Kind {
    interface_name(&["Loopback", "Ethernet", "Port-Channel", "Vlan", "Management", "Null"])
}

pub(crate) fn host() -> Kind {
    any_of([ip(), word(253)])
}

/// Words with one space between them, which is all that a command line keeps.
pub(crate) fn phrase(example: &'static str) -> Kind {
    custom("one line of text", example, |text| {
        (text.len() <= LONGEST_TEXT).then(|| text.split_whitespace().collect::<Vec<_>>().join(" ").into())
    })
}

pub(crate) fn description() -> Node {
    leaf("description", "description = {}", phrase("An <example> & more"))
}

/// A boolean whose line is there when it is true.
pub(crate) fn switch(name: &'static str, line: impl Into<String>) -> Node {
    leaf(name, line.into(), boolean()).default_to(false)
}

/// A boolean whose line is there, after `no`, when it is false.
pub(crate) fn usually_on(name: &'static str, line: &'static str) -> Node {
    leaf(name, line, boolean()).default_to(true)
}

/// A member that a line of its entry or group names.
pub(crate) fn clause(name: &'static str, kind: Kind) -> Node {
    leaf(name, "", kind)
}

pub(crate) fn vrf_clause() -> Node {
    clause("vrf", name()).default_to(DEFAULT_VRF)
}

pub(crate) fn vrf_key(key_name: &'static str) -> Node {
    key(key_name, name()).default_to(DEFAULT_VRF)
}

/// How a key was obscured. Linecard passes it on as it is.
pub(crate) fn key_type(name: &'static str) -> Node {
    clause(name, one_of(&["7", "8a"])).default_to("7")
}

pub(crate) fn route_target() -> Kind {
    matching(r"[0-9.]+:[0-9]+", "65000:1")
}

pub(crate) fn area() -> Kind {
    custom("an area, as a number or an address", "0.0.0.1", |text| {
        Some(text.parse().map(Ipv4Addr::from_bits).or_else(|_| text.parse()).ok()?.to_string().into())
    })
}

/// A line of an access list, less its number.
pub(crate) fn filter_rule(example: &'static str) -> Kind {
    custom("permit, deny or remark, and the rest of the rule", example, |text| {
        let words: Vec<&str> = text.split_whitespace().collect();
        match *words.first()? {
            "remark" => Some(words.join(" ").into()),
            "permit" | "deny" => Some(respell_rule(&words).join(" ").into()),
            _ => None,
        }
    })
}

fn respell_rule(words: &[&str]) -> Vec<String> {
    let (mut spelled, mut among_ports) = (Vec::<String>::new(), false);
    for (position, word) in words.iter().enumerate() {
        let port = PORTS.iter().chain(MORE_PORTS).find(|(name, _)| among_ports && name == word);
        let protocol = PROTOCOLS.iter().find(|(_, number)| position == 1 && word.parse() == Ok(*number));
        among_ports = ["eq", "neq", "lt", "gt", "range"].contains(word)
            || among_ports && (port.is_some() || word.parse::<u16>().is_ok());
        let named = port.map(|it| it.1.to_string()).or(protocol.map(|it| it.0.to_owned()));
        spelled.push(named.or_else(|| respell_address(word)).unwrap_or_else(|| (*word).to_owned()));
    }
    spelled
}

fn respell_address(word: &str) -> Option<String> {
    let (address, length) = word.split_once('/').map_or((word, None), |(address, length)| (address, Some(length)));
    let address: IpAddr = address.parse().ok()?;
    Some(match length {
        None => address.to_string(),
        Some("0") => "any".into(),
        Some(length) if length == if address.is_ipv4() { "32" } else { "128" } => format!("host {address}"),
        Some(length) => format!("{address}/{length}"),
    })
}

/// A line of a prefix list, less its number.
pub(crate) fn prefix_rule(example: &'static str) -> Kind {
    custom("permit or deny, a prefix, and optionally eq, ge or le with a length", example, |text| {
        let words: Vec<&str> = text.split_whitespace().collect();
        let [action @ ("permit" | "deny"), prefix, lengths @ ..] = &words[..] else { return None };
        let prefix = any_of([ipv4_prefix(), ipv6_prefix()]).parse(prefix)?;
        let is_length = |it: &[&str]| matches!(it, ["eq" | "ge" | "le", length] if length.parse::<u8>().is_ok());
        let words = [&[*action, prefix.as_str()?], lengths].concat();
        lengths.chunks(2).all(is_length).then(|| words.join(" ").into())
    })
}

#[cfg(test)]
mod properties;
