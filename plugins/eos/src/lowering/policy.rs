//! Access lists, prefix lists and route maps.

use linecard_sdk::json;
use linecard_sdk::lower::{Given, Lowering, Prefix, Rule};

pub(super) fn lower(it: &Lowering<'_>) {
    it.section("accessControlLists").items().for_each(|given| access_list(it, &given));
    it.section("prefixSets").items().for_each(|given| prefix_list(it, &given));
    it.section("routingPolicies").items().for_each(|given| route_map(it, &given));
}

fn access_list(it: &Lowering<'_>, given: &Given<'_>) {
    let (list, any) = if given.is_ipv6_list() { ("ipv6_access_lists", "ipv6") } else { ("access_lists", "ip") };
    let place = it.family("access_list").entry(list, json!({"name": given.get("name").value()}), given);
    let rules = given.rules();
    for rule @ Rule { given, sequence, action, protocol, ends } in &rules {
        let remark = rule.remark(&rules).map(|(sequence, text)| (sequence, format!("remark {text}")));
        let [source, destination] = ends.each_ref().map(end);
        let line = format!("{action} {} {source} {destination}", protocol.as_deref().unwrap_or(any));
        for (sequence, action) in remark.into_iter().chain([(*sequence, line)]) {
            place.entry("sequence_numbers", json!({"sequence": sequence, "action": action}), given);
        }
    }
}

fn end((prefix, ports): &(Prefix, Option<[u64; 2]>)) -> String {
    match ports {
        None => prefix.to_string(),
        Some([from, to]) if from == to => format!("{prefix} eq {from}"),
        Some([from, to]) => format!("{prefix} range {from} {to}"),
    }
}

fn prefix_list(it: &Lowering<'_>, given: &Given<'_>) {
    let list = if given.is_ipv6_list() { "ipv6_prefix_lists" } else { "prefix_lists" };
    let place = it.family("prefix_list").entry(list, json!({"name": given.get("name").value()}), given);
    for entry in given.get("entries").items() {
        let lengths = match entry.length_bounds() {
            [Some(min), Some(max)] if min == max => format!(" eq {min}"),
            bounds => {
                ["ge", "le"].iter().zip(bounds).filter_map(|(word, it)| Some(format!(" {word} {}", it?))).collect()
            }
        };
        let action = format!("permit {}{lengths}", entry.get("prefix").text().unwrap_or_default());
        place.entry("sequence_numbers", json!({"sequence": entry.get("sequence").value(), "action": action}), &entry);
    }
}

fn route_map(it: &Lowering<'_>, given: &Given<'_>) {
    let map = it.family("route_map").entry("route_maps", json!({"name": given.get("name").value()}), given);
    for statement in given.get("statements").items() {
        let place = map.entry("sequence_numbers", json!({"sequence": statement.get("sequence").value()}), &statement);
        let verdicts = [("AcceptRoute", "permit"), ("RejectRoute", "deny")];
        place.translate("type", &statement.get("actions.routeDisposition"), &verdicts);
        let set = statement.get("conditions.matchPrefixSet.prefixSet");
        if let Some((is_ipv6, name)) = set.names_ipv6_list("prefixSets").zip(set.text()) {
            place.add("match", format!("{} address prefix-list {name}", if is_ipv6 { "ipv6" } else { "ip" }), &set);
        }
        for (field, command, word) in [("setCommunity", "community", ""), ("setExtCommunity", "extcommunity", " rt")] {
            let tags = statement.get("actions.bgpActions").get(field).get("communities");
            let words: String = tags.items().filter_map(|tag| Some(format!("{word} {}", tag.text()?))).collect();
            tags.present().inspect(|tags| _ = place.add("set", format!("{command}{words}"), tags));
        }
    }
}
