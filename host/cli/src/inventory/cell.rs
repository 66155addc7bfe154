//! From what people type in a cell to what a Device takes.

use std::net::{IpAddr, SocketAddr};
use std::num::NonZeroU16;

use linecard_api::{Authorities, AuthoritiesRef};

use crate::cluster::{is_label_value, is_object_name};

pub(super) fn name(text: &str) -> Result<String, String> {
    let name = hyphenated(&text.to_lowercase().replace('_', " "));
    if is_object_name(&name) {
        Ok(name)
    } else {
        Err(format!("{text:?} cannot be a name; use a to z, digits, - and ."))
    }
}

pub(super) fn label(text: &str) -> Result<String, String> {
    let value = hyphenated(text);
    let rule = "use up to 63 of A to Z, digits, -, _ and ., with a letter or digit at each end";
    if is_label_value(&value) && !value.is_empty() {
        Ok(value)
    } else {
        Err(format!("{text:?} cannot be in a label; {rule}"))
    }
}

/// The text is not quoted, as it may be a password that was put here by mistake.
pub(super) fn reference(text: &str) -> Result<String, String> {
    is_object_name(text)
        .then(|| text.to_owned())
        .ok_or_else(|| "expected the name of an object: a to z, digits, - and .".into())
}

pub(super) fn authorities(config_map: &str) -> Result<Authorities, String> {
    Ok(Authorities {
        config_map_ref: Some(AuthoritiesRef { name: reference(config_map)?, key: None }),
        secret_ref: None,
    })
}

pub(super) fn port(text: &str) -> Result<NonZeroU16, String> {
    // A column with a gap in it comes out of many tools as fractions.
    let whole = [".0", ".00", ",0", ",00"].iter().find_map(|zeros| text.strip_suffix(zeros)).unwrap_or(text);
    whole.parse().map_err(|_| format!("{text:?} is not a port; expected a whole number from 1 to 65535"))
}

/// An address may have its prefix length, as an address manager exports it, or a port.
pub(super) fn endpoint(text: &str) -> Result<(String, Option<NonZeroU16>), String> {
    let bare = text.split_once('/').filter(|(_, length)| length.parse::<u8>().is_ok()).map_or(text, |(bare, _)| bare);
    if let Ok(address) = bare.trim_matches(['[', ']']).parse::<IpAddr>() {
        return Ok((address.to_string(), None));
    }
    if let Ok(socket) = text.parse::<SocketAddr>() {
        return Ok((socket.ip().to_string(), Some(port(&socket.port().to_string())?)));
    }
    let (host, given_port) = text.split_once(':').map_or((text, None), |(host, port)| (host, Some(port)));
    // Resolvers read 010.0.0.1 as octal, and 10.1 as 10.0.0.1.
    if host.chars().all(|c| c.is_ascii_digit() || ".,".contains(c)) {
        return Err(format!("{text:?} is not an IP address; write four numbers up to 255, with no leading zeros"));
    }
    let host = host.to_lowercase();
    match given_port.map(port).transpose() {
        Ok(port) if is_object_name(host.replace('_', "-").trim_end_matches('.')) => Ok((host, port)),
        _ => Err(format!("{text:?} is neither an IP address nor a host name")),
    }
}

/// Finds a platform's name among the words of a cell, so that `Acme SW-OS 4` is `swos`.
pub(super) fn platform(text: &str, aliases: &[(String, String)], platforms: &[String]) -> Result<String, String> {
    let alias = aliases.iter().find(|(alias, _)| words(alias) == words(text));
    let words = words(alias.map_or(text, |(_, platform)| platform));
    let is_named = |platform: &&String| {
        let name = self::words(platform).concat();
        (1..=words.len().min(name.len())).any(|length| words.windows(length).any(|run| run.concat() == name))
    };
    match platforms.iter().filter(is_named).collect::<Vec<_>>()[..] {
        [only] => Ok(only.clone()),
        _ => Err(format!(
            "{text:?} is not one of {}; say which it is with --platform-alias TEXT=PLATFORM",
            platforms.join(", ")
        )),
    }
}

fn words(text: &str) -> Vec<String> {
    text.split(|c: char| !c.is_alphanumeric()).filter(|word| !word.is_empty()).map(str::to_lowercase).collect()
}

/// A line break or a tab stays, to be refused: what follows it is a remark or another cell.
fn hyphenated(text: &str) -> String {
    text.split([' ', '\u{a0}']).filter(|word| !word.is_empty()).collect::<Vec<_>>().join("-")
}

#[cfg(test)]
mod properties;

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn port_zero_is_refused_and_not_taken_for_the_default() {
        for text in ["192.0.2.1:0", "[2001:db8::1]:0", "sw1.example:0"] {
            assert!(endpoint(text).is_err(), "{text}");
        }
    }
}
