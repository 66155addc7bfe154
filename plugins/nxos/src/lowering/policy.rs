//! Access lists, prefix lists and route maps.

use linecard_sdk::json;
use linecard_sdk::lower::{Given, Lowering, Place, Rule};

use super::UNCONFIRMED;

const PASSING_ALL: &str = "LINECARD-ALL";
const KEEPING_NEXT_HOPS: &str = "LINECARD-NEXT-HOP-UNCHANGED";

pub(super) fn lower(it: &Lowering<'_>) {
    it.section("accessControlLists").items().for_each(|given| access_list(it, &given));
    it.section("prefixSets").items().for_each(|given| prefix_list(it, &given));
    it.section("routingPolicies").items().for_each(|given| route_map(it, &given));
}

/// Makes a route map that permits everything, and names it. Nothing is redistributed without one.
pub(super) fn passing_all(it: &Lowering<'_>, from: &Given<'_>) -> &'static str {
    statement(it, PASSING_ALL, Some(10), from);
    PASSING_ALL
}

pub(super) fn keeping_next_hops(it: &Lowering<'_>, from: &Given<'_>) -> &'static str {
    statement(it, KEEPING_NEXT_HOPS, Some(10), from).set("set_ip_next_hop_unchanged", true, from);
    KEEPING_NEXT_HOPS
}

fn statement<'a>(it: &'a Lowering<'_>, map: &str, order: Option<u64>, from: &Given<'_>) -> Place<'a> {
    it.family("route_map").entry("route_maps", json!({"name": map}), from).entry(
        "entries",
        json!({"order": order}),
        from,
    )
}

/// The entry of `given` in the family for its IP version, and that version's word.
fn list<'a>(it: &'a Lowering<'_>, given: &Given<'_>, what: &str) -> (Place<'a>, &'static str) {
    let version = if given.is_ipv6_list() { "ipv6" } else { "ip" };
    let family = format!("{version}_{what}");
    (it.family(&family).entry(&format!("{family}s"), json!({"name": given.get("name").value()}), given), version)
}

fn access_list(it: &Lowering<'_>, given: &Given<'_>) {
    let ((list, any), rules) = (list(it, given, "access_list"), given.rules());
    for rule @ Rule { given, sequence, action, protocol, ends } in &rules {
        if let Some((sequence, remark)) = rule.remark(&rules) {
            list.entry("entries", json!({"sequence_number": sequence, "remark": remark}), given);
        }
        let protocol = match protocol.as_deref() {
            Some("icmp") if any == "ipv6" => json!(58),
            protocol => json!(protocol.unwrap_or(any)),
        };
        let place =
            list.entry("entries", json!({"sequence_number": sequence, "action": action, "protocol": protocol}), given);
        for (side, (prefix, ports)) in ["source", "destination"].iter().zip(ends) {
            let end = place.at(side);
            end.set("prefix", prefix.address.to_string(), given).set("prefix_length", prefix.length, given);
            if let Some([from, to]) = *ports {
                end.set("port_operator", if from == to { "eq" } else { "range" }, given).set("port_1", from, given);
                end.set("port_2", (from != to).then_some(to), given);
            }
        }
    }
}

fn prefix_list(it: &Lowering<'_>, given: &Given<'_>) {
    let (list, _) = list(it, given, "prefix_list");
    for entry in given.get("entries").items() {
        let [ge, le] = entry.length_bounds();
        let place = list.entry("entries", json!({"seq": entry.get("sequence").value()}), &entry);
        place.copy("prefix", &entry.get("prefix")).set("ge", ge, &entry).set("le", le, &entry);
    }
}

fn route_map(it: &Lowering<'_>, given: &Given<'_>) {
    let name = given.get("name").text().unwrap_or_default();
    for given in given.get("statements").items() {
        let place = statement(it, name, given.get("sequence").number(), &given);
        let set = given.get("conditions.matchPrefixSet.prefixSet");
        let version = if set.names_ipv6_list("prefixSets") == Some(true) { "ipv6" } else { "ip" };
        place.copy(&format!("match_{version}_address_prefix_list"), &set);
        place.translate(
            "action",
            &given.get("actions.routeDisposition"),
            &[("AcceptRoute", "permit"), ("RejectRoute", "deny")],
        );
        place.copy("set_community", &given.get("actions.bgpActions.setCommunity.communities"));
        given.get("actions.bgpActions.setExtCommunity").unimplemented(UNCONFIRMED);
    }
}
