//! Kinds, rows and checks that the routing and policy families share.

use std::net::IpAddr;

use linecard_sdk::prelude::*;
use linecard_sdk::table::Text;

const WELL_KNOWN_COMMUNITIES: &[(&str, u32)] = &[
    ("internet", 0),
    ("gshut", 0xFFFF_0000),
    ("no-export", 0xFFFF_FF01),
    ("no-advertise", 0xFFFF_FF02),
    ("local-AS", 0xFFFF_FF03),
];

/// Any number of 32 bits, from `min` on.
pub(crate) fn uint32(min: i64) -> Kind {
    int(min, u32::MAX.into())
}

pub(crate) fn permit_or_deny() -> Kind {
    one_of(&["permit", "deny"])
}

/// A route distinguisher, a route target or a site of origin.
pub(crate) fn extended_community() -> Kind {
    matching(r"([0-9]+|[0-9]+\.[0-9]+|[0-9]{1,3}(\.[0-9]{1,3}){3}):[0-9]+", "64500:100")
}

/// A BGP community. A device spells it as one number unless it has `ip bgp-community new-format`.
pub(crate) fn community() -> Kind {
    custom("a community such as \"64500:100\" or no-export", "64500:100", |text| {
        Some(spell_community(community_number(text)?).into())
    })
}

pub(crate) fn community_number(text: &str) -> Option<u32> {
    if let Some((high, low)) = text.split_once(':') {
        return Some(u32::from(high.parse::<u16>().ok()?) << 16 | u32::from(low.parse::<u16>().ok()?));
    }
    WELL_KNOWN_COMMUNITIES.iter().find(|(name, _)| *name == text).map(|(_, number)| *number).or(text.parse().ok())
}

pub(crate) fn spell_community(number: u32) -> String {
    match WELL_KNOWN_COMMUNITIES.iter().find(|(_, known)| *known == number) {
        Some((name, _)) => (*name).to_owned(),
        None => format!("{}:{}", number >> 16, number & 0xFFFF),
    }
}

/// A flag for a presence container, and the rows inside it, which require the flag.
pub(crate) fn with_options(
    name: impl Into<Text>,
    path: impl Into<Text>,
    options: impl IntoIterator<Item = Node>,
) -> Node {
    let (name, path) = (name.into(), path.into());
    all([flag(name.clone(), path.clone()).kept_while_required(), within(path, options).requires(name)])
}

/// A group for a presence container. As in Network as Code, naming the group sets its flag `enable`.
pub(crate) fn enabled_group(name: &'static str, path: impl Into<Text>, rows: impl IntoIterator<Item = Node>) -> Node {
    group(name, "", [with_options("enable", path, rows)]).tidy(enable)
}

pub(crate) fn enable(group: &mut Value) {
    if let Some(members) = group.as_object_mut().filter(|it| !it.keys().any(|name| name.starts_with('$'))) {
        members.entry("enable").or_insert(true.into());
    }
}

/// For the entries of a list with one key, which the device does not keep when they are bare.
pub(crate) fn has_a_setting(entry: &Value) -> Result<(), String> {
    match entry.as_object() {
        Some(members) if members.len() < 2 => Err("the device keeps no entry that sets nothing".into()),
        _ => Ok(()),
    }
}

/// For an object that holds its lines in the list `member`.
pub(crate) fn has_lines(object: &Value, member: &str) -> Result<(), String> {
    match items(&object[member]) {
        [] => Err(format!("needs {member}, because the device keeps no empty list")),
        _ => Ok(()),
    }
}

/// Whether an address has bits set beyond the length of its prefix.
pub(crate) fn has_host_bits(address: IpAddr, length: u32) -> bool {
    let bits = match address {
        IpAddr::V4(address) => u128::from(address.to_bits()) << 96,
        IpAddr::V6(address) => address.to_bits(),
    };
    bits.checked_shl(length).is_some_and(|host| host != 0)
}

/// The address and the length of a prefix such as `192.0.2.0/24`.
pub(crate) fn split_prefix(prefix: &Value) -> Option<(IpAddr, u32)> {
    let (address, length) = prefix.as_str()?.split_once('/')?;
    Some((address.parse().ok()?, length.parse().ok()?))
}

/// The bits of an IPv4 address or mask.
pub(crate) fn ipv4_bits(value: &Value) -> Option<u32> {
    value.as_str()?.parse().ok().map(std::net::Ipv4Addr::to_bits)
}

pub(crate) fn items(list: &Value) -> &[Value] {
    list.as_array().map_or(&[], Vec::as_slice)
}

/// The entries of a list as a layer wrote it, for `tidy`.
pub(crate) fn entries_mut(list: &mut Value) -> impl Iterator<Item = &mut Value> {
    list.as_array_mut().into_iter().flatten().filter(|entry| entry.is_object())
}

#[cfg(test)]
mod properties;
