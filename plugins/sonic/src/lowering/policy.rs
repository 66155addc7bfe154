//! Access lists, prefix lists and route maps.

use linecard_sdk::lower::{Given, Lowering, Place, Rule};
use linecard_sdk::{Error, Step, Value, invalid, json};

use super::UNMODELLED;

const HIGHEST_PRIORITY: u64 = 999_999;
const PASSING_ALL: &str = "LINECARD-ALL";

pub(super) fn lower(it: &Lowering<'_>) {
    it.section("accessControlLists").items().for_each(|given| access_list(it, &given));
    it.section("prefixSets").items().for_each(|given| prefix_list(it, &given));
    it.section("routingPolicies").items().for_each(|given| route_map(it, &given));
}

pub(super) fn table<'a>(it: &'a Lowering<'_>, name: &Given<'_>, is_ipv6: bool) -> Place<'a> {
    let table = it.family("access_list").entry("tables", json!({"name": name.value()}), name);
    table.set("type", if is_ipv6 { "L3V6" } else { "L3" }, name);
    table
}

/// Makes a route map that permits everything, and names it.
pub(super) fn passing_all(it: &Lowering<'_>, from: &Given<'_>) -> &'static str {
    let map = it.family("route_map").entry("route_maps", json!({"name": PASSING_ALL}), from);
    map.entry("statements", json!({"sequence": 10, "route_operation": "permit"}), from);
    PASSING_ALL
}

/// Refuses to put the map that passes everything in place of a peer's filter, which nobody asked to lose.
pub(crate) fn keep_filters(desired: &Value, observed: &Value) -> Result<(), Error> {
    let mut pairs = vec![(Vec::new(), desired, observed)];
    for (list, key) in [("instances", "vrf"), ("neighbors", "neighbor"), ("address_families", "afi_safi")] {
        for (path, desired, observed) in std::mem::take(&mut pairs) {
            for entry in desired[list].as_array().into_iter().flatten() {
                let held = observed[list].as_array().into_iter().flatten().find(|it| it[key] == entry[key]);
                let path = [path.clone(), vec![Step::entry(list, [key], entry)]].concat();
                pairs.extend(held.map(|held| (path, entry, held)));
            }
        }
    }
    for (path, desired, observed) in pairs {
        let replaced = ["route_map_in", "route_map_out"].into_iter().filter(|key| desired[key] == PASSING_ALL);
        if let Some(filter) = replaced.filter_map(|key| observed[key].as_str()).find(|name| *name != PASSING_ALL) {
            return Err(invalid(path, format!("the peer is filtered by {filter}: name that policy or another")));
        }
    }
    Ok(())
}

fn access_list(it: &Lowering<'_>, list: &Given<'_>) {
    let is_ipv6 = list.is_ipv6_list();
    let (table, suffix) = (table(it, &list.get("name"), is_ipv6), if is_ipv6 { "ipv6" } else { "ip" });
    for Rule { given, sequence, action, protocol, ends } in list.rules() {
        given.get("description").lacking(UNMODELLED);
        let priority = HIGHEST_PRIORITY.checked_sub(sequence).filter(|priority| *priority > 1);
        let place = table.entry("rules", json!({"rule": format!("RULE_{sequence}")}), &given);
        place
            .set("priority", given.get("sequence").needs(priority, "must be under 999998 here"), &given)
            .set("packet_action", if action == "permit" { "FORWARD" } else { "DROP" }, &given)
            .set("ip_protocol", protocol.map(|it| if it == "icmp" && is_ipv6 { json!(58) } else { json!(it) }), &given);
        for (side, (prefix, ports)) in ["src", "dst"].iter().zip(ends) {
            place.set(&format!("{side}_{suffix}"), prefix.to_string(), &given);
            match ports {
                Some([from, to]) if from == to => place.set(&format!("l4_{side}_port"), from, &given),
                Some([from, to]) => place.set(&format!("l4_{side}_port_range"), format!("{from}-{to}"), &given),
                None => &place,
            };
        }
    }
    // Elsewhere a list ends by denying the rest.
    let ip_type = if is_ipv6 { "IPV6ANY" } else { "IPV4ANY" };
    table.entry(
        "rules",
        json!({"rule": "DEFAULT_RULE", "priority": 1, "packet_action": "DROP", "ip_type": ip_type}),
        list,
    );
}

fn prefix_list(it: &Lowering<'_>, given: &Given<'_>) {
    let place = it.family("prefix_list").entry("prefix_sets", json!({"name": given.get("name").value()}), given);
    place.set("mode", if given.is_ipv6_list() { "IPv6" } else { "IPv4" }, given);
    for entry in given.get("entries").items() {
        let range = entry.get("maskLengthRange");
        let bounds =
            range.get("min").number().zip(range.get("max").number()).filter(|_| entry.length_bounds() != [None; 2]);
        place
            .entry("entries", json!({"sequence": entry.get("sequence").value(), "action": "permit"}), &entry)
            .copy("prefix", &entry.get("prefix"))
            .set("masklength_range", bounds.map(|(min, max)| format!("{min}..{max}")), &range);
    }
}

fn route_map(it: &Lowering<'_>, given: &Given<'_>) {
    let map = it.family("route_map").entry("route_maps", json!({"name": given.get("name").value()}), given);
    for statement in given.get("statements").items() {
        let set = statement.get("conditions.matchPrefixSet.prefixSet");
        let key =
            if set.names_ipv6_list("prefixSets") == Some(true) { "match_ipv6_prefix_set" } else { "match_prefix_set" };
        let verdicts = [("AcceptRoute", "permit"), ("RejectRoute", "deny")];
        let targets = statement.get("actions.bgpActions.setExtCommunity.communities");
        let marked = targets.items().filter_map(|target| Some(format!("route-target:{}", target.text()?)));
        map.entry("statements", json!({"sequence": statement.get("sequence").value()}), &statement)
            .set("set_ext_community_inline", targets.peek().map(|_| marked.collect::<Value>()), &targets)
            .translate("route_operation", &statement.get("actions.routeDisposition"), &verdicts)
            .copy(key, &set)
            .copy("set_community_inline", &statement.get("actions.bgpActions.setCommunity.communities"));
    }
}
