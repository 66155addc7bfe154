//! One difference, as a plan shows it.

use std::collections::HashSet;

use linecard_intent::{Cause, Change, Difference, Fate, Impact, display};
use serde_json::Value;

pub(super) fn lines(family: &str, difference: &Difference) -> Vec<String> {
    let Change { path, before, after, note, .. } = &difference.change;
    let sign = match (before, after) {
        (_, None) => '-',
        (None, _) => '+',
        _ => '~',
    };
    let entries = entry_by_entry(before.as_ref(), after.as_ref());
    let shown: Vec<_> = [before, after].into_iter().flatten().map(display).collect();
    let is_bare = path.is_entry() || entries.is_some() || shown.is_empty();
    let values = if is_bare { String::new() } else { format!(": {}", shown.join(" -> ")) };

    let mut lines = vec![format!("  {sign} {family}.{path}{values}{}", remarks(difference))];
    lines.extend(entries.into_iter().flatten().map(|entry| format!("      {entry}")));
    lines.extend(note.iter().map(|note| format!("      note: {note}")));
    lines
}

/// For a list that is written whole, such as an access list, the entries that go and come.
fn entry_by_entry<'a>(before: Option<&'a Value>, after: Option<&'a Value>) -> Option<Vec<String>> {
    let items = |side: Option<&'a Value>| side.map_or(Some(&[][..]), |value| value.as_array().map(Vec::as_slice));
    let (before, after) = (items(before)?, items(after)?);
    if !before.iter().chain(after).any(Value::is_object) {
        return None;
    }
    let missing = |sign: char, from: &'a [Value], other: &'a [Value]| {
        let other: HashSet<_> = other.iter().collect();
        from.iter().filter(move |item| !other.contains(item)).map(move |item| format!("{sign} {}", display(item)))
    };
    let lines: Vec<_> = missing('-', before, after).chain(missing('+', after, before)).collect();
    (!lines.is_empty()).then_some(lines)
}

fn remarks(Difference { change, cause, fate }: &Difference) -> String {
    let deletion = change.after.is_none().then_some("DELETE");
    let impact = match change.impact {
        Impact::Routine => None,
        Impact::Disruptive => Some("DISRUPTIVE"),
        Impact::Lockout => Some("LOCKOUT"),
    };
    let cause = match cause {
        Cause::Intent => None,
        Cause::Drift => Some("drift"),
        Cause::Removal if change.after.is_some() => Some("no longer in the intent, so put back"),
        Cause::Removal => Some("no longer in the intent"),
    };
    let fate = match fate {
        Fate::Applied | Fate::Planned => None,
        // The cause is told once, as an error.
        Fate::Failed(_) => Some("failed".to_owned()),
        other => Some(other.to_string()),
    };
    let remarks: Vec<_> = [deletion, impact, cause, fate.as_deref()].into_iter().flatten().collect();
    if remarks.is_empty() { String::new() } else { format!("  ({})", remarks.join("; ")) }
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;

    fn shown(before: Value, after: Value) -> Vec<String> {
        let (path, note) = ("rules".parse().unwrap(), Some("mind it".to_owned()));
        let change = Change { path, before: Some(before), after: Some(after), impact: Impact::Disruptive, note };
        lines("f", &Difference { change, cause: Cause::Drift, fate: Fate::Reported })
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
}
