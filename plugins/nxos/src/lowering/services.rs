//! LLDP, DNS, NTP, logging, SNMP, banners, accounts and management access.

use linecard_sdk::json;
use linecard_sdk::lower::{Given, Lowering};

use super::{UNCONFIRMED, UNMODELLED};

/// By their numbers in syslog.
const SEVERITIES: [&str; 8] =
    ["emergencies", "alerts", "critical", "errors", "warnings", "notifications", "information", "debugging"];

pub(super) fn lower(it: &Lowering<'_>) {
    it.family("feature").copy("lldp", &it.section("lldp.enabled"));
    it.family("dns").copy("domain_name", &it.section("dns.domain"));
    it.section("dns.servers").items().for_each(|server| server.unimplemented(UNCONFIRMED));
    it.section("dns.sourceInterfaceName").unimplemented(UNCONFIRMED);
    it.family("ntp").copy("source_interface", &it.section("ntp.sourceInterfaceName"));
    for server in it.section("ntp.servers").items() {
        let place = it.family("ntp").entry("servers", json!({"ip": server.get("address").value()}), &server);
        place.copy("prefer", &server.get("prefer")).copy("use_vrf", &server.get("vrfName"));
    }
    syslog(it, &it.section("syslog"));
    snmp(it, &it.section("snmp"));
    for banner in it.section("banners").items() {
        let key = if banner.get("type").is(&["PreLogin"]) { "motd" } else { "exec" };
        it.family("banner").copy(key, &banner.get("message"));
    }
    for user in it.section("users").items() {
        let place = it.family("aaa").entry("users.accounts", json!({"username": user.get("username").value()}), &user);
        let password = user.get("password");
        place.copy("password", &password).map("password_encryption_type", &password, |_| "clear");
        user.get("sshPublicKey").unimplemented(UNCONFIRMED);
        user.get("roles")
            .items()
            .for_each(|role| _ = place.entry("roles", json!({"name": role.get("name").value()}), &role));
    }
    it.section("certificates").unimplemented("a key is loaded over gNOI, which the provider does not speak");
    management_access(it, &it.section("managementAccess"));
}

fn management_access(it: &Lowering<'_>, given: &Given<'_>) {
    let (ssh, grpc, timeout) = (given.get("ssh"), given.get("grpc"), given.get("ssh.timeout"));
    if ssh.get("enabled").flag() == Some(false) {
        ssh.get("enabled").unimplemented("the provider never turns SSH off");
    }
    it.family("feature").copy("ssh", &ssh.get("enabled"));
    it.family("feature").set("grpc", grpc.peek().map(|_| grpc.is_enabled()), &grpc);
    it.family("system")
        .set("line_vty_exec_timeout", timeout.minutes(), &timeout)
        .copy("line_vty_session_limit", &ssh.get("sessionLimit"));
    for setting in ["port", "certificateId", "vrfName", "gnmi"].into_iter().filter(|_| grpc.is_enabled()) {
        grpc.get(setting).unimplemented(UNMODELLED);
    }
}

fn syslog(it: &Lowering<'_>, given: &Given<'_>) {
    let level = |severity: &Given<'_>| severity.severity().and_then(|number| SEVERITIES.get(number).copied());
    for server in given.get("servers").items() {
        let severity = server.get("severity");
        it.family("logging")
            .entry("servers", json!({"host": server.get("address").value()}), &server)
            .copy("port", &server.get("port"))
            .copy("use_vrf", &server.get("vrfName"))
            .set("severity", level(&severity), &severity);
    }
    for facility in given.get("facilities").items() {
        let (logging, severity) = (it.family("logging"), facility.get("severity"));
        if facility.is_default_facility() {
            // The level of all facilities at once does not read back, so it could never be put back.
            logging.set("logfile_severity", level(&severity), &severity);
        } else {
            let keys = json!({"name": facility.get("name").value()});
            logging.entry("facilities", keys, &facility).set("level", level(&severity), &severity);
        }
    }
}

fn snmp(it: &Lowering<'_>, given: &Given<'_>) {
    let place = it.family("snmp");
    place.copy("contact", &given.get("contact")).copy("location", &given.get("location"));
    place.copy("source_interface", &given.get("sourceInterfaceName"));
    given.get("communities").items().for_each(|community| community.unimplemented(UNCONFIRMED));
    for trap in given.get("traps").items() {
        place.at("traps").set(&trap.trap_key(), true, &trap);
    }
    for host in given.get("hosts").items() {
        let version = host.get("version");
        place
            .entry("hosts", json!({"host": host.get("address").value()}), &host)
            .translate("notification_type", &host.get("type"), &[("Traps", "traps"), ("Informs", "informs")])
            .set("version", version.text().unwrap_or("v2c"), &version)
            .copy("community", &host.get("community"))
            .copy("vrf", &host.get("vrfName"));
    }
}
