//! Editing an access list without leaving it empty or open between requests.
//!
//! Devices ignore a rule that the list already has under another number, and let everything
//! through a list with no rules. Entries here have a `sequence`, and an `action` of `permit` or
//! `deny` unless they are remarks.

use std::collections::BTreeSet;

use serde_json::Value;

/// The lists to pass through between `before` and `after`, for [`Node::steps`](crate::table::Node::steps).
///
/// Most edits need none. A rule that changes number leaves in a request of its own, and if it
/// denies, so do the permits behind it. When no rule stays throughout, one of `guards` holds the
/// end of the list meanwhile: each must only deny, as the end of a list does anyway.
pub fn steps(before: &[Value], after: &[Value], guards: &[Value], last_sequence: i64) -> Vec<Vec<Value>> {
    let [old, new] = [before, after].map(|list| list.iter().map(Value::to_string).collect::<BTreeSet<_>>());
    let stays = |entry: &Value| new.contains(&entry.to_string());
    let arriving: BTreeSet<String> = after.iter().filter(|it| !old.contains(&it.to_string())).map(rule).collect();
    let moves = |entry: &Value| is_rule(entry) && !stays(entry) && arriving.contains(&rule(entry));

    let first_gap = before.iter().position(|entry| moves(entry) && entry["action"] == "deny").unwrap_or(before.len());
    let holds = |(index, entry): &(usize, &Value)| !moves(entry) && (*index < first_gap || entry["action"] != "permit");
    let between: Vec<Value> = before.iter().enumerate().filter(holds).map(|(_, entry)| entry.clone()).collect();

    let may_empty = [before, after].iter().all(|list| list.iter().any(is_rule))
        && !between.iter().any(|entry| is_rule(entry) && stays(entry));
    let mut steps = if between.len() < before.len() { vec![between] } else { Vec::new() };
    if let Some(guard) = may_empty.then(|| guard(before, after, guards, last_sequence)).flatten() {
        steps.insert(0, before.to_vec());
        steps.push(after.to_vec());
        steps.iter_mut().for_each(|step| step.push(guard.clone()));
    }
    steps
}

/// Whether a permit that both lists have is missing from a list on the way.
pub fn withdraws_a_permit(before: &[Value], after: &[Value]) -> bool {
    let permits = |list: &[Value]| -> BTreeSet<String> {
        list.iter().filter(|entry| entry["action"] == "permit").map(rule).collect()
    };
    let lasting = &permits(before) & &permits(after);
    steps(before, after, &[], 0).iter().any(|step| !lasting.is_subset(&permits(step)))
}

fn is_rule(entry: &Value) -> bool {
    entry.get("action").is_some()
}

/// An entry without its number.
fn rule(entry: &Value) -> String {
    let members = entry.as_object().into_iter().flatten().filter(|(name, _)| *name != "sequence");
    members.map(|(name, value)| format!("{name}={value};")).collect()
}

fn guard(before: &[Value], after: &[Value], guards: &[Value], last_sequence: i64) -> Option<Value> {
    let taken: BTreeSet<String> = before.iter().chain(after).map(rule).collect();
    let mut guard = guards.iter().find(|guard| !taken.contains(&rule(guard)))?.clone();
    let numbers: BTreeSet<i64> = before.iter().chain(after).filter_map(|entry| entry["sequence"].as_i64()).collect();
    let sequence = (1..=last_sequence.min(numbers.last()? + 1)).rev().find(|number| !numbers.contains(number))?;
    guard.as_object_mut()?.insert("sequence".into(), sequence.into());
    Some(guard)
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;

    fn list(text: &str) -> Vec<Value> {
        let entry = |line: &str| {
            let words: Vec<&str> = line.split_whitespace().collect();
            json!({"sequence": words[0].parse::<i64>().unwrap(), "action": words[1], "host": words[2]})
        };
        text.split(',').map(entry).collect()
    }

    fn check(before: &str, after: &str, expected: &[&str]) {
        let guards = [json!({"action": "deny", "host": "any"}), json!({"action": "deny", "host": "spare"})];
        let expected: Vec<_> = expected.iter().map(|text| list(text)).collect();
        assert_eq!(steps(&list(before), &list(after), &guards, 99), expected);
    }

    #[test]
    fn an_edit_that_keeps_a_rule_is_one_request() {
        check("10 permit a, 20 permit b", "10 permit a, 20 permit c, 30 deny d", &[]);
    }

    #[test]
    fn swapped_rules_leave_before_they_return_and_a_guard_fills_the_list() {
        let steps = ["10 permit a, 20 permit b, 21 deny any", "21 deny any", "10 permit b, 20 permit a, 21 deny any"];
        check("10 permit a, 20 permit b", "10 permit b, 20 permit a", &steps);
    }

    #[test]
    fn permits_behind_a_moving_deny_wait_for_it() {
        check("5 permit a, 10 deny b, 20 permit any", "5 permit a, 15 deny b, 20 permit any", &["5 permit a"]);
    }

    #[test]
    fn the_guard_is_never_a_rule_that_the_list_has() {
        check("10 deny any", "10 permit a", &["10 deny any, 11 deny spare", "10 permit a, 11 deny spare"]);
    }
}
