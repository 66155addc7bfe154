//! Addresses, AS numbers and interface names.

use std::net::{IpAddr, Ipv4Addr, Ipv6Addr};
use std::str::FromStr;

use serde_json::Value;

use super::{Kind, Shape, custom};

/// An IPv4 address, or a wildcard mask.
pub fn ipv4() -> Kind {
    custom("an IPv4 address", "192.0.2.1", respell::<Ipv4Addr>)
}

/// An IPv6 address.
pub fn ipv6() -> Kind {
    custom("an IPv6 address", "2001:db8::1", respell::<Ipv6Addr>)
}

/// An address of either family.
pub fn ip() -> Kind {
    custom("an IP address", "192.0.2.1", respell::<IpAddr>)
}

/// An IPv4 address with a prefix length.
pub fn ipv4_prefix() -> Kind {
    custom("an IPv4 prefix such as 192.0.2.0/24", "192.0.2.0/24", |text| prefix::<Ipv4Addr>(text, 32))
}

/// An IPv6 address with a prefix length.
pub fn ipv6_prefix() -> Kind {
    custom("an IPv6 prefix such as 2001:db8::/48", "2001:db8::/48", |text| prefix::<Ipv6Addr>(text, 128))
}

/// A network mask, spelled as a dotted quad. Intent may give the prefix length.
pub fn netmask() -> Kind {
    custom("a network mask such as 255.255.255.0", "255.255.255.0", |text| {
        let bits = match text.parse::<u32>() {
            Ok(length) => u32::MAX.checked_shl(32u32.checked_sub(length)?).unwrap_or(0),
            Err(_) => text.parse::<Ipv4Addr>().ok()?.to_bits(),
        };
        (bits.leading_ones() == bits.count_ones()).then(|| Ipv4Addr::from_bits(bits).to_string().into())
    })
}

/// A MAC address, spelled with colons. Intent may use dots or hyphens.
pub fn mac() -> Kind {
    custom("a MAC address", "00:00:5e:00:53:01", |text| {
        let digits = text.replace([':', '.', '-'], "").to_ascii_lowercase();
        let pairs: Vec<&str> = (0..6).filter_map(|pair| digits.get(pair * 2..pair * 2 + 2)).collect();
        (digits.len() == 12 && digits.bytes().all(|digit| digit.is_ascii_hexdigit())).then(|| pairs.join(":").into())
    })
}

/// An AS number, spelled as one number. Intent may give it dotted, as quoted text.
pub fn asn() -> Kind {
    custom("an AS number, such as 64500 or \"1.10\" in quotes", "64500", |text| {
        let number = match text.split_once('.') {
            Some((high, low)) => u32::from(high.parse::<u16>().ok()?) << 16 | u32::from(low.parse::<u16>().ok()?),
            None => text.parse().ok()?,
        };
        (number > 0).then(|| number.into())
    })
}

/// An interface's full name. Intent may shorten the type: the first of `types` that begins so is meant.
pub fn interface_name(types: &'static [&'static str]) -> Kind {
    Kind(Shape::Interface(types))
}

pub(super) fn canonical_interface(types: &[&str], text: &str) -> Option<String> {
    let (written, number) = text.split_at(text.find(|c: char| c.is_ascii_digit())?);
    let written = written.trim_end_matches(' ');
    let begins_so = |name: &&&str| name.get(..written.len()).is_some_and(|start| start.eq_ignore_ascii_case(written));
    let name = types.iter().find(|name| name.eq_ignore_ascii_case(written)).or_else(|| types.iter().find(begins_so))?;
    let is_number = number.chars().all(|c| c.is_ascii_digit() || "/.:".contains(c));
    (written.len() > 1 && is_number).then(|| format!("{name}{number}"))
}

fn respell<T: FromStr + ToString>(text: &str) -> Option<Value> {
    text.parse::<T>().ok().map(|address| address.to_string().into())
}

fn prefix<T: FromStr + std::fmt::Display>(text: &str, longest: u8) -> Option<Value> {
    let (address, length) = text.split_once('/')?;
    let length = length.parse::<u8>().ok().filter(|length| *length <= longest)?;
    Some(format!("{}/{length}", address.parse::<T>().ok()?).into())
}
