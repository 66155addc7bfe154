//! Prefix lists.

use linecard_sdk::packet_filter;
use linecard_sdk::prelude::*;

use crate::common::name;
use crate::routing_terms::{entries_mut, has_a_setting, has_host_bits, items, permit_or_deny, split_prefix};

const LAST_SEQUENCE: i64 = 4_294_967_294;

pub(super) const PREFIX_LIST: Family = Family::new("prefix_list", || {
    all([
        prefix_lists("prefix_lists", "ip", lines(ipv4_prefix(), 32).steps(|old, new| steps(old, new, "0.0.0.0/0", 32))),
        prefix_lists(
            "ipv6_prefix_lists",
            "ipv6",
            lines(ipv6_prefix(), 128).steps(|old, new| steps(old, new, "::/0", 128)),
        ),
    ])
});

/// The device has one flat list of lines, each of which names its prefix list.
fn prefix_lists(section: &'static str, protocol: &str, lines: Node) -> Node {
    let description = leaf("description", "prefix-list-description[name]!/description", text(80));
    list(section, format!("{protocol}/prefix-lists"), [key("name", name()), description, lines])
        .seen_at("prefixes[name]")
        .seen_at("prefix-list-description[name]")
        .model(section)
        .example(json!({"description": "An example"}))
        .check(has_a_setting)
        .check(has_distinct_lines)
        .disruptive()
}

fn lines(prefix: Kind, longest: i64) -> Node {
    list(
        "seqs",
        "prefixes[name][no={seq}]",
        [
            key("seq", int(1, LAST_SEQUENCE)),
            leaf("action", "action", permit_or_deny()).required(),
            leaf("prefix", "ip", prefix).required(),
            leaf("greater_equal", "ge", int(1, longest)).example(longest - 1),
            leaf("less_equal", "le", int(1, longest)).example(longest),
        ],
    )
    .whole()
    .tidy(drop_implied_bound)
    .check(has_sound_lengths)
    .disruptive()
}

fn longest(prefix: &Value) -> Option<u32> {
    split_prefix(prefix).map(|(address, _)| if address.is_ipv4() { 32 } else { 128 })
}

/// `ge 24 le 32` means `ge 24`, which is how the device lists it.
fn drop_implied_bound(lines: &mut Value) {
    for line in entries_mut(lines) {
        let bound = int(1, 128).canonical(&line["less_equal"]);
        if line.get("greater_equal").is_some() && bound.is_some() && bound == longest(&line["prefix"]).map(Value::from)
        {
            line.as_object_mut().map(|line| line.remove("less_equal"));
        }
    }
}

fn has_sound_lengths(line: &Value) -> Result<(), String> {
    let Some((address, length)) = split_prefix(&line["prefix"]) else { return Ok(()) };
    let [low, high] = ["greater_equal", "less_equal"].map(|bound| line[bound].as_u64());
    if has_host_bits(address, length) {
        Err("the prefix has bits set beyond its length".into())
    } else if low.or(high).is_some_and(|bound| bound <= length.into()) {
        Err(format!("greater_equal and less_equal must be above the prefix's length, {length}"))
    } else if low.zip(high).is_some_and(|(low, high)| low > high) {
        Err("greater_equal is above less_equal".into())
    } else {
        Ok(())
    }
}

fn has_distinct_lines(list: &Value) -> Result<(), String> {
    let mut seen = std::collections::BTreeMap::new();
    for line in items(&list["seqs"]) {
        let rule = ["action", "prefix", "greater_equal", "less_equal"].map(|member| line[member].to_string());
        if let Some(earlier) = seen.insert(rule, &line["seq"]) {
            return Err(format!("seq {} repeats seq {earlier}, which the device refuses", line["seq"]));
        }
    }
    Ok(())
}

/// Like an access list, a prefix list takes no line twice and permits everything while it is empty.
fn steps(before: &[Value], after: &[Value], everything: &str, longest: i64) -> Vec<Vec<Value>> {
    let guard = |bound| json!({"action": "deny", "prefix": everything, "less_equal": bound});
    let [before, after] = [before, after].map(|lines| renamed(lines.to_vec(), "seq", "sequence"));
    let steps = packet_filter::steps(&before, &after, &[longest, 1, 2].map(guard), LAST_SEQUENCE);
    steps.into_iter().map(|lines| renamed(lines, "sequence", "seq")).collect()
}

fn renamed(mut lines: Vec<Value>, from: &str, to: &str) -> Vec<Value> {
    for line in lines.iter_mut().filter_map(Value::as_object_mut) {
        let number = line.remove(from);
        line.extend(number.map(|number| (to.to_owned(), number)));
    }
    lines
}
