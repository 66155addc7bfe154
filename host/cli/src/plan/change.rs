//! One difference, as a plan holds and shows it.

use std::collections::HashSet;

use linecard_intent::{self as intent, Difference, Fate, redacted};
use serde::{Deserialize, Serialize};
use serde_json::Value;

use super::terminal::Line;
use crate::console::Tone;

/// A secret's label is this, six digits of its fingerprint, and a parenthesis.
const SECRET: &str = "(secret ";
const FINGERPRINT_DIGITS: usize = 6;

#[derive(Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub(super) struct Change {
    pub(super) action: Action,
    /// Starts with the family.
    path: String,
    /// The existence of a list entry has neither this nor `after`.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    before: Option<Value>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    after: Option<Value>,
    pub(super) impact: Impact,
    cause: Cause,
    #[serde(rename = "written")]
    pub(super) is_written: bool,
    /// Why it is not written.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    withheld: Option<String>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    note: Option<String>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub(super) enum Action {
    Add,
    Change,
    Delete,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub(super) enum Impact {
    Routine,
    Disruptive,
    Lockout,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
enum Cause {
    Intent,
    Drift,
    Removal,
}

impl Change {
    /// `writes_planned` is false for a dry run, and once the run that could have written is over.
    pub(super) fn new(family: &str, Difference { change, cause, fate }: &Difference, writes_planned: bool) -> Self {
        let shown = |value: &Option<Value>| value.as_ref().filter(|_| !change.path.is_entry()).map(redacted);
        Self {
            action: match (&change.before, &change.after) {
                (_, None) => Action::Delete,
                (None, _) => Action::Add,
                _ => Action::Change,
            },
            path: format!("{family}.{}", change.path),
            before: shown(&change.before),
            after: shown(&change.after),
            impact: match change.impact {
                intent::Impact::Routine => Impact::Routine,
                intent::Impact::Disruptive => Impact::Disruptive,
                intent::Impact::Lockout => Impact::Lockout,
            },
            cause: match cause {
                intent::Cause::Intent => Cause::Intent,
                intent::Cause::Drift => Cause::Drift,
                intent::Cause::Removal => Cause::Removal,
            },
            is_written: *fate == Fate::Applied || *fate == Fate::Planned && writes_planned,
            withheld: match fate {
                Fate::Applied | Fate::Planned => None,
                // The cause is told once, as an error.
                Fate::Failed(_) => Some("failed".to_owned()),
                other => Some(other.to_string()),
            },
            note: change.note.clone(),
        }
    }

    /// What is written, in words that do not depend on the key of the fingerprints.
    pub(super) fn essence(&self) -> String {
        let text = format!("{} {}{}", self.sign().1, self.path, self.values());
        let mut pieces = text.split(SECRET);
        let first = pieces.next().unwrap_or_default().to_owned();
        pieces.fold(first, |text, piece| match piece.split_at_checked(FINGERPRINT_DIGITS) {
            Some((digits, rest)) if is_label_end(digits, rest) => format!("{text}(secret{rest}"),
            _ => format!("{text}{SECRET}{piece}"),
        })
    }

    pub(super) fn lines(&self) -> Vec<Line> {
        let (tone, sign) = self.sign();
        let tone = if self.impact == Impact::Routine { tone } else { Tone::Bad };
        let entries = entry_by_entry(self.before.as_ref(), self.after.as_ref());
        let values = if entries.is_some() { String::new() } else { self.values() };
        let mut lines = vec![(tone, format!("  {sign} {}{values}{}", self.path, self.remarks()))];
        lines.extend(entries.into_iter().flatten());
        lines.extend(self.note.iter().map(|note| (Tone::Plain, format!("      note: {note}"))));
        lines
    }

    fn sign(&self) -> (Tone, char) {
        match self.action {
            Action::Add => (Tone::Good, '+'),
            Action::Change => (Tone::Warning, '~'),
            Action::Delete => (Tone::Bad, '-'),
        }
    }

    fn values(&self) -> String {
        let shown: Vec<_> = self.before.iter().chain(&self.after).map(display).collect();
        if shown.is_empty() { String::new() } else { format!(": {}", shown.join(" -> ")) }
    }

    fn remarks(&self) -> String {
        let deletion = (self.action == Action::Delete).then_some("DELETE");
        let impact = match self.impact {
            Impact::Routine => None,
            Impact::Disruptive => Some("DISRUPTIVE"),
            Impact::Lockout => Some("LOCKOUT"),
        };
        let cause = match self.cause {
            Cause::Intent => None,
            Cause::Drift => Some("drift"),
            Cause::Removal if deletion.is_none() => Some("no longer in the intent, so put back"),
            Cause::Removal => Some("no longer in the intent"),
        };
        let remarks: Vec<_> = [deletion, impact, cause, self.withheld.as_deref()].into_iter().flatten().collect();
        if remarks.is_empty() { String::new() } else { format!("  ({})", remarks.join("; ")) }
    }
}

fn is_label_end(digits: &str, rest: &str) -> bool {
    digits.chars().all(|c| c.is_ascii_hexdigit()) && rest.starts_with(')')
}

/// As JSON, but for a secret's label, which needs no quotes.
fn display(value: &Value) -> String {
    let parts = value.as_str().and_then(|text| text.strip_prefix(SECRET)?.split_at_checked(FINGERPRINT_DIGITS));
    match parts {
        Some((digits, ")")) if is_label_end(digits, ")") => format!("{SECRET}{digits})"),
        _ => value.to_string(),
    }
}

/// For a list that is written whole, such as an access list, the entries that go and come.
fn entry_by_entry<'a>(before: Option<&'a Value>, after: Option<&'a Value>) -> Option<Vec<Line>> {
    let items = |side: Option<&'a Value>| side.map_or(Some(&[][..]), |value| value.as_array().map(Vec::as_slice));
    let (before, after) = (items(before)?, items(after)?);
    if !before.iter().chain(after).any(Value::is_object) {
        return None;
    }
    let missing = |tone: Tone, sign: char, from: &'a [Value], other: &'a [Value]| {
        let other: HashSet<_> = other.iter().collect();
        from.iter().filter(move |item| !other.contains(item)).map(move |item| (tone, format!("      {sign} {item}")))
    };
    let lines: Vec<_> = missing(Tone::Bad, '-', before, after).chain(missing(Tone::Good, '+', after, before)).collect();
    (!lines.is_empty()).then_some(lines)
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;

    fn change(before: Value, after: Value) -> Change {
        let (path, note, impact) = ("rules".parse().unwrap(), Some("mind it".to_owned()), intent::Impact::Disruptive);
        let change = intent::Change { path, before: Some(before), after: Some(after), impact, note };
        Change::new("f", &Difference { change, cause: intent::Cause::Drift, fate: Fate::Reported }, true)
    }

    fn shown(before: Value, after: Value) -> Vec<String> {
        change(before, after).lines().into_iter().map(|(_, text)| text).collect()
    }

    #[test]
    fn a_whole_list_shows_only_the_entries_that_differ() {
        let lines = shown(json!([{"n": 1}, {"n": 2}]), json!([{"n": 1}, {"n": 3}]));
        let head = "  ~ f.rules  (DISRUPTIVE; drift; reported only)";
        assert_eq!(lines, [head, r#"      - {"n":2}"#, r#"      + {"n":3}"#, "      note: mind it"]);
    }

    #[test]
    fn a_list_in_a_new_order_is_shown_in_full() {
        let lines = shown(json!([{"n": 1}, {"n": 2}]), json!([{"n": 2}, {"n": 1}]));
        assert!(lines[0].contains(r#"[{"n":1},{"n":2}] -> [{"n":2},{"n":1}]"#), "{lines:?}");
    }

    #[test]
    fn the_essence_of_a_change_has_no_fingerprint_and_all_of_its_text() {
        let essence = change(json!({"$sealed": "1a2b3c4d"}), json!("(secret garden)")).essence();
        assert_eq!(essence, r#"~ f.rules: (secret) -> "(secret garden)""#);
    }
}
