//! Reporting what a device is doing, and answering questions about it.

use serde_json::Value;

use crate::Error;
pub use crate::bindings::state::{Boot, Counters, Neighbor, Port, PortKind, Session, SessionState, Snapshot};

/// Words that lead to configuration or keys, wherever they stand in a command.
const REVEALING: [&str; 6] =
    ["running-config", "startup-config", "configuration", "authentication", "keys", "key-chain"];

/// One part of a snapshot. A device that declines to tell it leaves the others standing.
pub fn part<T>(outcome: Result<T, Error>) -> Result<Result<T, String>, Error> {
    match outcome {
        Ok(found) => Ok(Ok(found)),
        Err(Error::Refused(why) | Error::Unsupported(why) | Error::Failed(why)) => Ok(Err(why)),
        Err(error) => Err(error),
    }
}

/// The members of a JSON object. None for anything else.
pub fn members(object: &Value) -> impl Iterator<Item = (&String, &Value)> {
    object.as_object().into_iter().flatten()
}

/// A count, whether it is a number or text.
pub fn count(value: &Value) -> Option<u64> {
    value.as_u64().or_else(|| value.as_str()?.parse().ok())
}

/// Text, or none for anything else.
pub fn text(value: &Value) -> String {
    value.as_str().unwrap_or_default().to_owned()
}

impl PortKind {
    /// By the first of `prefixes` that a name begins with. A subinterface is of no kind.
    pub fn of(name: &str, prefixes: &[(&str, Self)]) -> Self {
        let known = prefixes.iter().find(|(prefix, _)| name.starts_with(prefix) && !name.contains('.'));
        known.map_or(Self::Other, |(_, kind)| *kind)
    }
}

impl SessionState {
    /// From any usual spelling, such as `OpenSent` or `open-sent`. A vendor's own states are all ways of being idle.
    pub fn of(text: &str) -> Self {
        match text.to_lowercase().replace('-', "").as_str() {
            "connect" => Self::Connect,
            "active" => Self::Active,
            "opensent" => Self::OpenSent,
            "openconfirm" => Self::OpenConfirm,
            "established" => Self::Established,
            _ => Self::Idle,
        }
    }
}

impl Counters {
    /// From the names of the octets, errors and discards, each in and then out.
    pub fn named(names: [&str; 6], read: impl Fn(&str) -> Option<u64>) -> Self {
        let [in_octets, out_octets, in_errors, out_errors, in_discards, out_discards] = names.map(read);
        Self { in_octets, out_octets, in_errors, out_errors, in_discards, out_discards }
    }
}

/// Admits a plain `show` command that begins with one of `topics`, spelled in full.
///
/// A list of what is allowed holds against abbreviations, aliases and new commands, where a list of dumps would not.
pub fn show_command(question: &str, topics: &[&str]) -> Result<String, Error> {
    let words: Vec<&str> = question.split(' ').filter(|word| !word.is_empty()).collect();
    let command = words.join(" ");
    let is_plain = command.chars().all(|c| c.is_ascii_alphanumeric() || " _./:-".contains(c));
    let is_known = topics.iter().any(|topic| format!("{command} ").starts_with(&format!("show {topic} ")));
    let reveals = |word: &&str| REVEALING.iter().any(|it| it.starts_with(&word.to_lowercase()));
    if is_plain && is_known && !words.iter().any(reveals) {
        return Ok(command);
    }
    Err(Error::Unsupported(format!(
        "a query may not show configuration. It is `show`, with no pipe, and then one of: {}",
        topics.join(", ")
    )))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_a_plain_command_on_a_known_topic_passes() {
        let admit = |question| show_command(question, &["version", "ip bgp"]).ok();
        assert_eq!(admit(" show  ip bgp summary").as_deref(), Some("show ip bgp summary"));
        for question in [
            "show running-config",
            "sh run",
            "show ip bgp conf",
            "show ip bgpx",
            "show version | tee flash:x",
            "show version ; reload",
            "show version\nreload",
            "",
        ] {
            assert_eq!(admit(question), None, "{question}");
        }
    }
}
