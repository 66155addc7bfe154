//! The values in commands, and how the switch spells them back.

use std::collections::BTreeSet;
use std::net::{IpAddr, Ipv4Addr, Ipv6Addr};
use std::str::FromStr;

const INTERFACES: [&str; 6] = ["Ethernet", "Port-Channel", "Vlan", "Loopback", "Management", "Null"];
const SEVERITIES: [&str; 8] =
    ["emergencies", "alerts", "critical", "errors", "warnings", "notifications", "informational", "debugging"];
const PORTS: [(&str, &str); 7] = [
    ("22", "ssh"),
    ("23", "telnet"),
    ("53", "domain"),
    ("80", "www"),
    ("123", "ntp"),
    ("179", "bgp"),
    ("443", "https"),
];
const PRIORITY_STEP: u32 = 4096;

/// Takes a keyword or a `<type>` off the front of `words`.
pub(super) fn read<'w>(choice: &str, words: &'w [&'w str]) -> Option<(String, &'w [&'w str])> {
    let (word, rest) = words.split_first()?;
    match choice.strip_prefix('<').and_then(|it| it.strip_suffix('>')) {
        None => (*word == choice).then(|| (choice.to_owned(), rest)),
        Some("text") => Some((words.join(" "), &[])),
        Some("rule") => Some((filter_rule(words), &[])),
        Some(kind) => Some((spell(kind, word)?, rest)),
    }
}

fn spell(kind: &str, word: &str) -> Option<String> {
    let as_it_is = |fits: bool| fits.then(|| word.to_owned());
    match kind {
        "word" => as_it_is(true),
        "ipv4" => respell::<Ipv4Addr>(word),
        "ipv6" => respell::<Ipv6Addr>(word),
        "address" => respell::<IpAddr>(word),
        "prefix" => prefix::<Ipv4Addr>(word, 32),
        "prefix6" => prefix::<Ipv6Addr>(word, 128),
        "area" => respell::<Ipv4Addr>(word).or_else(|| Some(Ipv4Addr::from_bits(word.parse().ok()?).to_string())),
        "asn" => spell("1-4294967295", word),
        "pair" => as_it_is(word.split_once(':').is_some_and(|(_, number)| number.parse::<u32>().is_ok())),
        "mac" => hex_groups(word, 6, 2),
        "esi" => hex_groups(word, 5, 4),
        "vlans" => Some(ranges(&numbers(word)?)),
        "priority" => {
            spell("0-61440", word).filter(|_| word.parse().is_ok_and(|it: u32| it.is_multiple_of(PRIORITY_STEP)))
        }
        "severity" => as_it_is(SEVERITIES.contains(&word))
            .or_else(|| SEVERITIES.get(word.parse::<usize>().ok()?).map(ToString::to_string)),
        "interface" => INTERFACES.iter().find_map(|kind| spell(kind, word)),
        _ if INTERFACES.contains(&kind) => {
            as_it_is(word.strip_prefix(kind)?.split(['/', '.']).all(|part| part.parse::<u16>().is_ok()))
        }
        range => {
            let (least, most) = range.split_once('-')?;
            let number: u64 = word.parse().ok()?;
            (least.parse().ok()?..=most.parse().ok()?).contains(&number).then(|| number.to_string())
        }
    }
}

fn respell<T: FromStr + ToString>(word: &str) -> Option<String> {
    word.parse::<T>().ok().map(|it| it.to_string())
}

fn prefix<T: FromStr + ToString>(word: &str, longest: u8) -> Option<String> {
    let (address, length) = word.split_once('/')?;
    Some(format!("{}/{}", respell::<T>(address)?, length.parse::<u8>().ok().filter(|it| *it <= longest)?))
}

fn hex_groups(word: &str, groups: usize, digits: usize) -> Option<String> {
    let is_group = |group: &str| group.len() == digits && group.bytes().all(|it| it.is_ascii_hexdigit());
    (word.split(':').count() == groups && word.split(':').all(is_group)).then(|| word.to_lowercase())
}

/// Well-known ports get their names, and a prefix of one address or of all gets its keyword.
fn filter_rule(words: &[&str]) -> String {
    let previous = std::iter::once("").chain(words.iter().copied());
    let spelled = words.iter().zip(previous).map(|(word, previous)| match PORTS.iter().find(|it| it.0 == *word) {
        Some((_, name)) if previous == "eq" => (*name).to_owned(),
        _ if *word == "0.0.0.0/0" => "any".to_owned(),
        _ => match word.strip_suffix("/32").and_then(respell::<Ipv4Addr>) {
            Some(address) => format!("host {address}"),
            None => (*word).to_owned(),
        },
    });
    spelled.collect::<Vec<_>>().join(" ")
}

/// The VLANs in text such as `10,20-22`.
pub(super) fn numbers(text: &str) -> Option<BTreeSet<u16>> {
    let mut numbers = BTreeSet::new();
    for range in text.split(',') {
        let (first, last) = range.split_once('-').unwrap_or((range, range));
        let (first, last): (u16, u16) = (first.parse().ok()?, last.parse().ok()?);
        (1 <= first && first <= last && last <= 4094).then(|| numbers.extend(first..=last))?;
    }
    Some(numbers)
}

pub(super) fn ranges(numbers: &BTreeSet<u16>) -> String {
    let numbers: Vec<u16> = numbers.iter().copied().collect();
    let runs = numbers.chunk_by(|one, next| one + 1 == *next).map(|run| match run {
        [first, .., last] => format!("{first}-{last}"),
        _ => run[0].to_string(),
    });
    runs.collect::<Vec<_>>().join(",")
}
