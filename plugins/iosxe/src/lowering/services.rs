//! LLDP, DNS, NTP, logging, SNMP, banners, accounts and management access.

use base64ct::{Base64, Encoding};
use linecard_sdk::json;
use linecard_sdk::lower::{Given, Lowering};

use super::interfaces::refer_by_name;

pub(super) fn lower(it: &Lowering<'_>) {
    it.family("lldp").copy("run", &it.section("lldp.enabled"));
    dns(it, &it.section("dns"));
    refer_by_name(&it.family("ntp"), "source_interface", &it.section("ntp.sourceInterfaceName"));
    for server in it.section("ntp.servers").items() {
        let keys = json!({"ip": server.get("address").value(), "vrf": server.get("vrfName").vrf()});
        it.family("ntp").entry("servers", keys, &server).copy("prefer", &server.get("prefer"));
    }
    for server in it.section("syslog.servers").items() {
        let (logging, port, severity) = (it.family("logging"), server.get("port"), server.get("severity"));
        let keys = json!({"ip": server.get("address").value(), "vrf": server.get("vrfName").vrf()});
        let ports = port.number().filter(|port| *port != 514).map(|port| json!([port]));
        logging.entry("hosts", keys, &server).set("transport_udp_ports", ports, &port);
        logging.set("trap_severity", severity.severity(), &severity);
    }
    for facility in it.section("syslog.facilities").items() {
        let severity = facility.get("severity");
        facility.needs(facility.is_default_facility().then_some(()), "the platform has a level only for default");
        it.family("logging").set("buffered_severity", severity.severity(), &severity);
    }
    snmp(it, &it.section("snmp"));
    for banner in it.section("banners").items() {
        let key = if banner.get("type").is(&["PreLogin"]) { "login" } else { "exec" };
        it.family("banner").copy(key, &banner.get("message"));
    }
    for user in it.section("users").items() {
        let place = it.family("aaa").entry("usernames", json!({"name": user.get("username").value()}), &user);
        place.copy("secret", &user.get("password"));
        let key = user.get("sshPublicKey");
        let hash = key.text().and_then(|line| key.needs(key_hash(line), "Cisco's model takes only an ssh-rsa key"));
        hash.inspect(|hash| _ = place.add("ssh_key_hashes", hash.as_str(), &key));
        for role in user.get("roles").items() {
            place.translate("privilege", &role.get("name"), &[("network-admin", 15), ("network-operator", 1)]);
        }
    }
    ssh(it, &it.section("managementAccess.ssh"));
    it.section("managementAccess.grpc").unimplemented("it is in a model of its own, outside the native one");
    it.section("certificates").unimplemented("a key is imported from a file, and is no part of the configuration");
}

/// A device knows a key by the digest of its binary form.
fn key_hash(line: &str) -> Option<String> {
    let encoded = line.trim().strip_prefix("ssh-rsa ")?.split_whitespace().next()?;
    Some(format!("{:X}", md5::compute(Base64::decode_vec(encoded).ok()?)))
}

fn dns(it: &Lowering<'_>, given: &Given<'_>) {
    let system = it.family("system");
    system.copy("ip_domain_name", &given.get("domain"));
    refer_by_name(&system, "ip_domain_lookup_source_interface", &given.get("sourceInterfaceName"));
    for server in given.get("servers").items() {
        let address = server.get("address").text();
        match server.get("vrfName").vrf() {
            Some(vrf) => {
                _ = system.entry("ip_name_servers_vrf", json!({"vrf": vrf}), &server).add("servers", address, &server)
            }
            None => _ = system.add("ip_name_servers", address, &server),
        }
    }
}

fn snmp(it: &Lowering<'_>, given: &Given<'_>) {
    let place = it.family("snmp_server");
    place.copy("contact", &given.get("contact")).copy("location", &given.get("location"));
    refer_by_name(&place, "source_interface_traps", &given.get("sourceInterfaceName"));
    for trap in given.get("traps").items() {
        place.set("enable_traps", true, &trap).at("traps").set(&trap.trap_key(), true, &trap);
    }
    let rights = [("ro", "ro"), ("network-operator", "ro"), ("rw", "rw"), ("network-admin", "rw")];
    for community in given.get("communities").items() {
        place
            .entry("snmp_communities", json!({"name": community.get("name").value()}), &community)
            .translate("permission", &community.get("group"), &rights)
            .copy("ipv4_acl", &community.get("aclName"));
    }
    for host in given.get("hosts").items() {
        let (community, version) = (host.get("community"), host.get("version"));
        let community = community.needs(community.value(), "must be given here");
        let keys = json!({"ip": host.get("address").value(), "vrf": host.get("vrfName").vrf(), "community": community});
        place.entry("hosts", keys, &host).map("informs", &host.get("type"), |it| it == "Informs").set(
            "version",
            version.text().map_or("2c", |it| it.trim_start_matches('v')),
            &version,
        );
    }
}

/// Every device has these lines.
fn ssh(it: &Lowering<'_>, given: &Given<'_>) {
    if given.get("enabled").flag() == Some(false) {
        given.get("enabled").refuse("NETCONF runs over SSH, so that stays on");
    }
    it.family("system").copy("ssh.max_sessions", &given.get("sessionLimit"));
    let timeout = given.get("timeout");
    let Some(seconds) = timeout.seconds() else { return };
    for (from, to) in [(0, 4), (5, 15)] {
        let lines = it.family("line").entry("vtys", json!({"number_from": from, "number_to": to}), &timeout);
        lines.set("exec_timeout_minutes", seconds / 60, &timeout).set("exec_timeout_seconds", seconds % 60, &timeout);
    }
}
