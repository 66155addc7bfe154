//! LLDP, DNS, NTP, logging, SNMP, banners and accounts.

use linecard_sdk::json;
use linecard_sdk::lower::{Given, Lowering};

use crate::kinds::DEFAULT_VRF;

pub(super) fn lower(it: &Lowering<'_>) {
    it.family("lldp").copy("run", &it.section("lldp.enabled"));
    dns(it, &it.section("dns"));
    ntp(it, &it.section("ntp"));
    syslog(it, &it.section("syslog"));
    snmp(it, &it.section("snmp"));
    for banner in it.section("banners").items() {
        let key = if banner.get("type").is(&["PreLogin"]) { "login" } else { "motd" };
        it.family("banners").copy(key, &banner.get("message"));
    }
    it.section("users").items().for_each(|given| user(it, &given));
}

fn vrf_of<'a>(server: &Given<'a>) -> &'a str {
    server.get("vrfName").text().unwrap_or(DEFAULT_VRF)
}

/// A source interface is set for one VRF, which is taken to be that of the first server.
fn first_vrf<'a>(servers: &Given<'a>) -> &'a str {
    servers.items().next().as_ref().map_or(DEFAULT_VRF, vrf_of)
}

fn dns(it: &Lowering<'_>, given: &Given<'_>) {
    let (place, servers) = (it.family("dns"), given.get("servers"));
    place.copy("dns_domain", &given.get("domain"));
    for server in servers.items() {
        let vrf = place.entry("ip_name_server.vrfs", json!({"name": vrf_of(&server)}), &server);
        vrf.entry("servers", json!({"ip_address": server.get("address").value()}), &server);
    }
    if let Some(source) = given.get("sourceInterfaceName").present() {
        let entry = place.entry("ip_domain_lookup.source_interfaces", json!({"name": source.value()}), &source);
        entry.set("vrf", first_vrf(&servers), &source);
    }
}

fn ntp(it: &Lowering<'_>, given: &Given<'_>) {
    let (place, servers) = (it.family("ntp"), given.get("servers"));
    for server in servers.items() {
        place.set("vrf", vrf_of(&server), &server.get("vrfName"));
        let entry = place.entry("servers", json!({"name": server.get("address").value()}), &server);
        entry.copy("preferred", &server.get("prefer"));
    }
    if let Some(source) = given.get("sourceInterfaceName").present() {
        place.at("local_interface").copy("name", &source).set("vrf", first_vrf(&servers), &source);
    }
}

fn syslog(it: &Lowering<'_>, given: &Given<'_>) {
    let place = it.family("logging");
    for server in given.get("servers").items() {
        let vrf = place.entry("vrfs", json!({"name": vrf_of(&server)}), &server);
        let host = vrf.entry("hosts", json!({"name": server.get("address").value()}), &server);
        let (port, severity) = (server.get("port"), server.get("severity"));
        host.set("ports", port.number().filter(|port| *port != 514).map(|port| json!([port])), &port);
        place.set("trap", severity.severity(), &severity);
    }
    for facility in given.get("facilities").items() {
        let (keys, severity) = (json!({"facility": facility.get("name").value()}), facility.get("severity"));
        match facility.is_default_facility() {
            true => _ = place.set("buffered.level", severity.severity(), &severity),
            false => _ = place.entry("level", keys, &facility).set("severity", severity.severity(), &severity),
        }
    }
}

fn snmp(it: &Lowering<'_>, given: &Given<'_>) {
    let (place, hosts) = (it.family("snmp_server"), given.get("hosts"));
    place.copy("contact", &given.get("contact")).copy("location", &given.get("location"));
    if let Some(source) = given.get("sourceInterfaceName").present() {
        place.entry("local_interfaces", json!({"name": source.value()}), &source).set(
            "vrf",
            first_vrf(&hosts),
            &source,
        );
    }
    for trap in given.get("traps").items() {
        place.entry("traps.snmp_traps", json!({"name": trap.value()}), &trap).set("enabled", true, &trap);
    }
    let rights = [("ro", "ro"), ("network-operator", "ro"), ("rw", "rw"), ("network-admin", "rw")];
    for community in given.get("communities").items() {
        place
            .entry("communities", json!({"name": community.get("name").value()}), &community)
            .translate("access", &community.get("group"), &rights)
            .copy("access_list_ipv4.name", &community.get("aclName"));
    }
    for host in hosts.items() {
        for (field, value) in [(host.get("type"), "Informs"), (host.get("version"), "v3")] {
            if field.is(&[value]) {
                field.unimplemented(&format!("the value {value}"));
            }
        }
        place
            .entry("hosts", json!({"host": host.get("address").value(), "vrf": vrf_of(&host)}), &host)
            .translate("version", &host.get("version"), &[("v1", "1"), ("v2c", "2c")])
            .copy("community", &host.get("community"));
    }
}

fn user(it: &Lowering<'_>, given: &Given<'_>) {
    let (name, password) = (given.get("username").text().unwrap_or_default(), given.get("password"));
    let place = it.family("user").entry("local_users", json!({"name": name}), given);
    let hash = password.text().and_then(|text| password.needs(crate::password::hash(name, text), "cannot be hashed"));
    place.set("sha512_password", hash, &password);
    place.map("ssh_key", &given.get("sshPublicKey"), |key| key.as_str().map(|key| key.trim().to_owned()));
    for role in given.get("roles").items().map(|role| role.get("name")) {
        place.copy("role", &role).set("privilege", role.is(&["network-admin"]).then_some(15), &role);
    }
}
