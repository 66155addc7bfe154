//! Access lists, prefix lists and route maps.

use linecard_sdk::json;
use linecard_sdk::lower::{Given, Lowering, Rule};

pub(super) fn lower(it: &Lowering<'_>) {
    it.section("accessControlLists").items().for_each(|given| access_list(it, &given));
    it.section("prefixSets").items().for_each(|given| prefix_list(it, &given));
    it.section("routingPolicies").items().for_each(|given| route_map(it, &given));
}

fn access_list(it: &Lowering<'_>, given: &Given<'_>) {
    let (is_ipv6, rules, keys) = (given.is_ipv6_list(), given.rules(), json!({"name": given.get("name").value()}));
    let list = it.family("access_list_extended").entry(if is_ipv6 { "ipv6" } else { "extended" }, keys, given);
    for rule @ Rule { given, sequence, action, protocol, ends } in &rules {
        if is_ipv6 && let Some((sequence, remark)) = rule.remark(&rules) {
            list.entry("entries", json!({"sequence": sequence, "remark": remark}), given);
        }
        let protocol = match (protocol.as_deref(), is_ipv6) {
            (None, true) => json!("ipv6"),
            (Some("ospf"), true) => json!(89),
            (Some("pim"), true) => json!(103),
            (protocol, _) => json!(protocol.unwrap_or("ip")),
        };
        let place = list.entry("entries", json!({"sequence": sequence, "action": action, "protocol": protocol}), given);
        if !is_ipv6 {
            place.copy("remark", &given.get("description"));
        }
        for (side, (prefix, ports)) in ["source", "destination"].iter().zip(*ends) {
            let (end, address) = (place.at(side), prefix.address.to_string());
            match prefix.length {
                0 => end.set("any", true, given),
                length if length == prefix.bits() => end.set("host", address, given),
                _ if is_ipv6 => end.set("prefix", prefix.to_string(), given),
                _ => end.set("prefix", address, given).set("prefix_mask", (!prefix.mask()).to_string(), given),
            };
            match ports {
                Some([from, to]) if from == to => end.set("port_type", "equal", given).set("port", from, given),
                Some([from, to]) => end.set("port_type", "range", given).set("port_range_from", from, given).set(
                    "port_range_to",
                    to,
                    given,
                ),
                None => &end,
            };
        }
    }
}

fn prefix_list(it: &Lowering<'_>, given: &Given<'_>) {
    let list = if given.is_ipv6_list() { "ipv6_prefix_lists" } else { "prefix_lists" };
    let list = it.family("prefix_list").entry(list, json!({"name": given.get("name").value()}), given);
    for entry in given.get("entries").items() {
        let [ge, le] = entry.length_bounds();
        let place = list.entry("seqs", json!({"seq": entry.get("sequence").value(), "action": "permit"}), &entry);
        place.copy("prefix", &entry.get("prefix")).set("greater_equal", ge, &entry).set("less_equal", le, &entry);
    }
}

fn route_map(it: &Lowering<'_>, given: &Given<'_>) {
    let map = it.family("route_map").entry("route_maps", json!({"name": given.get("name").value()}), given);
    for statement in given.get("statements").items() {
        let (set, actions) = (statement.get("conditions.matchPrefixSet.prefixSet"), statement.get("actions"));
        let version = if set.names_ipv6_list("prefixSets") == Some(true) { "ipv6" } else { "ipv4" };
        map.entry("entries", json!({"seq": statement.get("sequence").value()}), &statement)
            .translate(
                "operation",
                &actions.get("routeDisposition"),
                &[("AcceptRoute", "permit"), ("RejectRoute", "deny")],
            )
            .map(&format!("match.{version}_address_prefix_lists"), &set, |name| json!([name]))
            .copy("set.communities", &actions.get("bgpActions.setCommunity.communities"))
            .copy("set.extcomunity_rt", &actions.get("bgpActions.setExtCommunity.communities"));
    }
}
