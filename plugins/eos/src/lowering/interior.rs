//! OSPF, IS-IS and PIM.

use linecard_sdk::json;
use linecard_sdk::lower::{Form, Given, Lowering, OVERLOAD_SECONDS};

use super::interfaces::{entry, name_of};
use crate::kinds::ALL_GROUPS;

pub(super) fn lower(it: &Lowering<'_>) {
    it.section("ospf").items().for_each(|given| ospf(it, &given));
    it.section("isis").items().for_each(|given| isis(it, &given));
    it.section("pim").present().inspect(|given| pim(it, given));
}

fn ospf(it: &Lowering<'_>, given: &Given<'_>) {
    let (instance, logging) = (given.get("instance"), given.get("logAdjacencyChanges"));
    let id = instance.needs(instance.text().and_then(|text| text.parse::<u16>().ok()), "must be a number here");
    let process = it.family("router_ospf").entry("process_ids", json!({"id": id}), given);
    process.copy("router_id", &given.get("routerId"));
    if logging.flag() == Some(false) {
        logging.unimplemented("the value false");
    }
    it.family("system").set("ip_routing", true, given);
    for member in given.get("interfaces").items() {
        let Some(interface) = member.get("name").interface() else { continue };
        entry(it, &interface, &member).copy("ospf_area", &member.get("area"));
        if member.get("passive").flag() == Some(true) {
            process.add("passive_interfaces", name_of(&interface), &member.get("passive"));
        }
    }
}

fn isis(it: &Lowering<'_>, given: &Given<'_>) {
    let (name, overload, process) = (given.get("instance"), given.get("overloadBit"), it.family("router_isis"));
    let levels = [("Level1", "level-1"), ("Level2", "level-2"), ("Level1-2", "level-1-2")];
    process
        .copy("instance", &name)
        .map("net", &given.get("networkEntityTitle"), |title| title.as_str().map(str::to_lowercase))
        .translate("is_type", &given.get("type"), &levels)
        .map("set_overload_bit.enabled", &overload, |it| it == "Always")
        .map("set_overload_bit.on_startup.delay", &overload, |it| (it == "OnStartup").then_some(OVERLOAD_SECONDS));
    it.family("system").set("ip_routing", true, given);
    let mut carries_ipv6 = false;
    for family in given.get("addressFamilies").items() {
        let is_ipv6 = family.is(&["IPv6Unicast"]);
        process.at(if is_ipv6 { "address_family_ipv6" } else { "address_family_ipv4" }).set("enabled", true, &family);
        it.family("system").set("ipv6_unicast_routing", is_ipv6.then_some(true), &family);
        carries_ipv6 |= is_ipv6;
    }
    for member in given.get("interfaces").items() {
        let Some(interface) = member.get("name").interface() else { continue };
        entry(it, &interface, &member)
            .set("isis_enable", name.text(), &member)
            .set("ipv6_enable", carries_ipv6.then_some(true), &member)
            .copy("isis_bfd", &member.get("bfd.enabled"));
    }
}

fn pim(it: &Lowering<'_>, given: &Given<'_>) {
    it.family("system").set("ip_routing", true, given);
    it.family("router_multicast").set("ipv4.routing", true, given);
    let place = it.family("router_pim_sparse_mode").at("ipv4");
    for point in given.get("rendezvousPoints").items() {
        let (keys, groups) = (json!({"address": point.get("address").value()}), point.get("multicastGroups"));
        let listed = groups.value().filter(|_| groups.items().next().is_some()).cloned();
        place.entry("rp_addresses", keys.clone(), &point).set("groups", listed.unwrap_or(json!([ALL_GROUPS])), &groups);
        for router in point.get("anycastAddresses").items() {
            let shared = place.entry("anycast_rps", keys.clone(), &router);
            shared.entry("other_anycast_rp_addresses", json!({"address": router.value()}), &router);
        }
    }
    for member in given.get("interfaces").items() {
        member.get("mode").only("Sparse");
        let Some(interface) = member.get("name").interface() else { continue };
        match interface.form {
            Form::Loopback(_) => member.unimplemented("PIM on a loopback"),
            _ => _ = entry(it, &interface, &member).set("pim.ipv4.sparse_mode", true, &member),
        }
    }
}
