//! OSPF, IS-IS and PIM.

use linecard_sdk::lower::{Form, Given, Lowering, OVERLOAD_SECONDS};
use linecard_sdk::{Value, json};

use super::interfaces::{entry, type_and_id};
use super::routing::{carry_ipv6, route};

pub(super) fn lower(it: &Lowering<'_>) {
    it.section("ospf").items().for_each(|given| ospf(it, &given));
    it.section("isis").items().for_each(|given| isis(it, &given));
    it.section("pim").present().inspect(|given| pim(it, given));
}

fn ospf(it: &Lowering<'_>, given: &Given<'_>) {
    let instance = given.get("instance");
    let keys =
        json!({"id": instance.needs(instance.text().and_then(|it| it.parse::<u16>().ok()), "must be a number here")});
    route(it, given);
    let process = it.family("ospf").entry("ospf_processes", keys.clone(), given);
    process.copy("router_id", &given.get("routerId")).copy("log_adjacency_changes", &given.get("logAdjacencyChanges"));
    for member in given.get("interfaces").items() {
        let Some(interface) = member.get("name").interface() else { continue };
        let area = |area: &Value| {
            json!([area.as_str().and_then(|it| it.parse::<u32>().ok()).map_or(area.clone(), Value::from)])
        };
        entry(it, &interface, &member).entry("ospf.process_ids", keys.clone(), &member).map(
            "areas",
            &member.get("area"),
            area,
        );
        if member.get("passive").flag() == Some(true) {
            let [kind, id] = type_and_id(&interface);
            process.entry(
                "passive_interfaces",
                json!({"interface_type": kind, "interface_id": id}),
                &member.get("passive"),
            );
        }
    }
}

fn isis(it: &Lowering<'_>, given: &Given<'_>) {
    let (name, overload) = (given.get("instance").text(), given.get("overloadBit"));
    let levels = [("Level1", "level-1"), ("Level2", "level-2-only"), ("Level1-2", "level-1-2")];
    route(it, given);
    let process = it.family("isis").entry("isis_processes", json!({"area_tag": name}), given);
    process
        .map("nets", &given.get("networkEntityTitle"), |title| json!([title.as_str().map(str::to_lowercase)]))
        .translate("is_type", &given.get("type"), &levels)
        .map("set_overload_bit", &overload, |it| it != "Never")
        .map("set_overload_bit_on_startup", &overload, |it| (it == "OnStartup").then_some(OVERLOAD_SECONDS));
    let family = |name| given.get("addressFamilies").items().find(|family| family.is(&[name]));
    let (ipv4, ipv6) = (family("IPv4Unicast"), family("IPv6Unicast"));
    given.get("addressFamilies").value();
    if let Some(ipv6) = &ipv6 {
        carry_ipv6(it, None, ipv6);
        process.set("address_family_ipv6", true, ipv6);
    }
    for member in given.get("interfaces").items() {
        let Some(interface) = member.get("name").interface() else { continue };
        let (place, bfd) = (entry(it, &interface, &member), member.get("bfd.enabled"));
        place
            .set("isis.area_tag", ipv4.as_ref().and(name), &member)
            .set("isis.ipv6_area_tag", ipv6.as_ref().and(name), &member)
            .set("ipv6.enable", ipv6.as_ref().map(|_| true), &member);
        match interface.form {
            Form::Loopback(_) => bfd.only(false),
            _ => _ = place.copy("isis.bfd", &bfd),
        }
    }
}

fn pim(it: &Lowering<'_>, given: &Given<'_>) {
    route(it, given);
    it.family("system").set("ip_multicast_routing", true, given);
    for point in given.get("rendezvousPoints").items() {
        let (address, groups) = (point.get("address"), point.get("multicastGroups"));
        for router in point.get("anycastAddresses").items() {
            router.unimplemented("the platform shares an RP through MSDP");
        }
        if groups.items().next().is_none() {
            it.family("pim").copy("rp_address", &address);
            continue;
        }
        let name = format!("LINECARD-RP-{}", address.text().unwrap_or_default());
        it.family("pim").entry("rp_addresses", json!({"access_list": name}), &point).copy("rp_address", &address);
        let list = it.family("access_list_standard").entry("standard", json!({"name": name}), &groups);
        for (sequence, prefix) in (10..).step_by(10).zip(groups.items().filter_map(|group| group.prefix())) {
            let (address, wildcard) = (prefix.address.to_string(), (!prefix.mask()).to_string());
            let rule = json!({"sequence": sequence, "action": "permit", "prefix": address, "prefix_mask": wildcard});
            list.entry("entries", rule, &groups);
        }
    }
    for member in given.get("interfaces").items() {
        let key = if member.get("mode").is(&["Dense"]) { "pim.dense_mode" } else { "pim.sparse_mode" };
        member.get("name").interface().inspect(|interface| _ = entry(it, interface, &member).set(key, true, &member));
    }
}
