//! What a property takes, and what it then reads as.

use sha2::{Digest as _, Sha256};

use super::classes::{Kind, Property};

/// Where the model's default is not what a switch was seen to report, or plainly comes from the type.
const FACTORY_VALUES: &[(&str, &str, &str)] = &[
    ("bgpPeer", "ttl", "0"),
    ("ethpmInst", "systemJumboMtu", "9216"),
    ("ipv4aclACE", "logging", "no"),
    ("ipv6aclACE", "logging", "no"),
    ("l1PhysIf", "adminSt", "down"),
    ("l1PhysIf", "bw", "default"),
    ("l1PhysIf", "userCfgdFlags", ""),
    ("pcAggrIf", "layer", "Layer2"),
    ("pcAggrIf", "userCfgdFlags", ""),
];
/// The first of these that an enumeration has stands in for a default that the model does not give.
const NEUTRAL_WORDS: [&str; 7] = ["default", "none", "unspecified", "disabled", "disable", "off", "no"];

const PORTS: &str = "7=echo 20=ftp-data 21=ftp 23=telnet 25=smtp 49=tacacs 53=domain 67=bootps 68=bootpc 69=tftp \
    80=www 110=pop3 123=ntp 161=snmp 162=snmptrap 179=bgp 500=isakmp";
const PROTOCOLS: &str = "1=icmp 2=igmp 6=tcp 17=udp 47=gre 50=esp 51=ahp 88=eigrp 89=ospf 103=pim";
const CODE_POINTS: &str = "8=cs1 10=af11 12=af12 14=af13 16=cs2 18=af21 20=af22 22=af23 24=cs3 26=af31 28=af32 \
    30=af33 32=cs4 34=af41 36=af42 38=af43 40=cs5 46=ef 48=cs6 56=cs7";

/// What the device keeps of a value, or nothing if the property does not take it.
pub(super) fn stored(class: &str, name: &str, property: &Property, value: &str) -> Option<String> {
    let kept = match &property.kind {
        Kind::Bool {} => yes_or_no(value)?.to_owned(),
        Kind::Int { names, .. } if names.iter().any(|name| name == value) => value.to_owned(),
        Kind::Int { range, .. } => {
            let number = integer(value)?;
            let fits = range.is_none_or(|(least, most)| (least..=most).contains(&number));
            (fits || property.default.as_deref() == Some(value)).then(|| number.to_string())?
        }
        Kind::Enum { values, open: false } => values.iter().find(|known| *known == value)?.clone(),
        Kind::Enum { values, open: true } => {
            flags(values, named(class, name, value).filter(|it| has(values, it)), value)?
        }
        Kind::Text { longest: Some(longest) } if value.chars().count() > *longest => return None,
        Kind::Text { .. } if is_mac_address(value) && name.to_lowercase().contains("mac") => value.to_uppercase(),
        Kind::Text { .. } => named(class, name, value).unwrap_or(value).to_owned(),
    };
    Some(if property.secret { concealed(&kept) } else { kept })
}

pub(super) fn concealed(secret: &str) -> String {
    hex::encode(&Sha256::digest(secret)[..16])
}

/// What a property reads as while nothing is set.
pub(super) fn unset<'a>(class: &str, name: &str, property: &'a Property) -> &'a str {
    if let Some((.., value)) = FACTORY_VALUES.iter().find(|known| (known.0, known.1) == (class, name)) {
        return value;
    }
    let default = property.default.as_deref();
    match &property.kind {
        Kind::Bool {} => default.and_then(yes_or_no).unwrap_or("no"),
        Kind::Int { .. } => default.unwrap_or("0"),
        Kind::Enum { values, open } => {
            let is_flags = |text: &&str| text.split(',').all(|it| has(values, it) || *open && integer(it).is_some());
            let neutral = NEUTRAL_WORDS.into_iter().find(|word| has(values, word));
            default.filter(is_flags).or(open.then_some("")).or(neutral).unwrap_or_default()
        }
        Kind::Text { .. } => default.unwrap_or_default(),
    }
}

fn has(values: &[String], value: &str) -> bool {
    values.iter().any(|known| known == value)
}

fn yes_or_no(value: &str) -> Option<&'static str> {
    match value {
        "true" | "yes" => Some("yes"),
        "false" | "no" => Some("no"),
        _ => None,
    }
}

fn integer(text: &str) -> Option<i128> {
    match text.strip_prefix("0x") {
        Some(digits) => i128::from_str_radix(digits, 16).ok(),
        None => text.parse().ok(),
    }
}

/// A set, so it comes back in the model's order and not the writer's.
fn flags(known: &[String], name: Option<&str>, value: &str) -> Option<String> {
    let mut flags: Vec<_> = name.unwrap_or(value).split(',').filter(|flag| !flag.is_empty()).collect();
    flags.sort_by_key(|flag| known.iter().position(|it| it == flag));
    flags.dedup();
    flags.iter().all(|flag| has(known, flag) || integer(flag).is_some()).then(|| flags.join(","))
}

fn named(class: &str, property: &str, number: &str) -> Option<&'static str> {
    let names = match (class, property) {
        (_, "srcPort1" | "srcPort2" | "dstPort1" | "dstPort2") => PORTS,
        (_, "protocol") if class.ends_with("aclACE") => PROTOCOLS,
        ("ipqosDscp", "val") => CODE_POINTS,
        _ if property.ends_with("SetDscpTransmit") => CODE_POINTS,
        _ => return None,
    };
    names.split(' ').find_map(|pair| pair.strip_prefix(number)?.strip_prefix('='))
}

fn is_mac_address(text: &str) -> bool {
    text.len() == 17 && text.split(':').all(|pair| pair.len() == 2 && u8::from_str_radix(pair, 16).is_ok())
}
