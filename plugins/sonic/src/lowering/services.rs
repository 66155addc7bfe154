//! LLDP, DNS, NTP, logging, SNMP, banners and management access.

use linecard_sdk::json;
use linecard_sdk::lower::{Given, Lowering};

use super::UNMODELLED;

#[rustfmt::skip]
const SEVERITIES: &[(&str, &str)] = &[
    ("Debug", "debug"), ("Info", "info"), ("Notice", "notice"), ("Warning", "warn"), ("Error", "error"), ("Critical", "crit"),
];

pub(super) fn lower(it: &Lowering<'_>) {
    if it.section("lldp.enabled").flag() == Some(false) {
        it.section("lldp.enabled").unimplemented("it runs unless its container is turned off");
    }
    it.family("dns").map("search", &it.section("dns.domain"), |domain| json!([domain]));
    for server in it.section("dns.servers").items() {
        it.family("dns").entry("nameservers", json!({"address": server.get("address").value()}), &server);
        server.get("vrfName").only("default");
    }
    it.section("dns.sourceInterfaceName").lacking(UNMODELLED);
    it.family("ntp").copy("src_intf", &it.section("ntp.sourceInterfaceName"));
    for server in it.section("ntp.servers").items() {
        it.family("ntp").copy("vrf", &server.get("vrfName"));
        it.family("ntp").entry("servers", json!({"address": server.get("address").value()}), &server);
        server.get("prefer").only(false);
    }
    for server in it.section("syslog.servers").items() {
        it.family("logging")
            .entry("servers", json!({"address": server.get("address").value()}), &server)
            .copy("port", &server.get("port"))
            .copy("vrf", &server.get("vrfName"))
            .translate("severity", &server.get("severity"), SEVERITIES);
    }
    for facility in it.section("syslog.facilities").items() {
        facility.needs(facility.is_default_facility().then_some(()), "the switch has a level only for default");
        it.family("logging").translate("severity", &facility.get("severity"), SEVERITIES);
    }
    snmp(it, &it.section("snmp"));
    management_access(it, &it.section("managementAccess"));
    for banner in it.section("banners").items() {
        let key = if banner.get("type").is(&["PreLogin"]) { "login" } else { "motd" };
        it.family("banner").set("enabled", true, &banner).copy(key, &banner.get("message"));
    }
}

fn management_access(it: &Lowering<'_>, given: &Given<'_>) {
    let timeout = given.get("ssh.timeout");
    given.get("ssh.enabled").only(true);
    it.family("ssh_server")
        .set("inactivity_timeout", timeout.minutes(), &timeout)
        .copy("max_sessions", &given.get("ssh.sessionLimit"));
    given.get("grpc").unimplemented("it is the server through which Linecard reaches the switch");
}

fn snmp(it: &Lowering<'_>, given: &Given<'_>) {
    let place = it.family("snmp");
    place.copy("contact", &given.get("contact")).copy("location", &given.get("location"));
    ["hosts", "sourceInterfaceName", "traps"].into_iter().for_each(|name| given.get(name).lacking(UNMODELLED));
    let rights = [("ro", "RO"), ("network-operator", "RO"), ("rw", "RW"), ("network-admin", "RW")];
    for community in given.get("communities").items() {
        let group = community.get("group");
        community.get("aclName").lacking(UNMODELLED);
        place
            .entry("communities", json!({"name": community.get("name").value()}), &community)
            .translate("type", &group, &rights)
            .set("type", group.peek().is_none().then_some("RO"), &community);
    }
}
