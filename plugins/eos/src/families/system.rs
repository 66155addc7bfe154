//! The device's name, time and banners.

use linecard_sdk::prelude::*;
use linecard_sdk::{Error, Goal, Step, invalid};

use super::section;
use crate::kinds::{DEFAULT_VRF, clause, host, interface, key_type, name, switch, vrf_clause, vrf_key};

pub(crate) const SYSTEM: Family = Family::new("system", || {
    all([
        leaf("hostname", "hostname = {}", word(64)).default_to("localhost").model("hostname"),
        group("clock", "", [leaf("timezone", "clock timezone = {}", name()).default_to("UTC")]).model("clock"),
        switch("ip_routing", "ip routing").disruptive().model("ip_routing"),
        switch("ipv6_unicast_routing", "ipv6 unicast-routing").disruptive().model("ipv6_unicast_routing"),
        leaf(
            "service_routing_protocols_model",
            "service routing protocols model = {}",
            one_of(&["multi-agent", "ribd"]),
        )
        .about("Takes effect after a restart.")
        .model("service_routing_protocols_model"),
    ])
});

pub(crate) const DNS: Family = Family::new("dns", || {
    let servers = list(
        "servers",
        "ip name-server vrf {name} {ip_address} = (priority <priority>)",
        [key("ip_address", ip()), clause("priority", int(0, 4)).default_to(0)],
    );
    let sources = list(
        "source_interfaces",
        "ip domain lookup (vrf <vrf>) source-interface {name}",
        [key("name", interface()), vrf_clause()],
    );
    all([
        leaf("dns_domain", "dns domain = {}", word(253)).model("dns_domain"),
        leaf("domain_list", "ip domain-list {}", sequence_of(word(253))).model("domain_list"),
        group("ip_name_server", "", [list("vrfs", ".", [vrf_key("name"), servers]).seen_at("servers")])
            .model("ip_name_server"),
        group("ip_domain_lookup", "", [sources]).model("ip_domain_lookup"),
    ])
})
.needs(&["vrf"]);

pub(crate) const NTP: Family = section("ntp", || {
    let server = "ntp server (vrf <vrf>) {name} = (prefer ?preferred) (burst ?burst) (iburst ?iburst) (version <version>) \
        (minpoll <minpoll>) (maxpoll <maxpoll>) (local-interface <local_interface>) (key <key>)";
    let option = |name| clause(name, boolean()).default_to(false);
    all([
        list("authentication_keys", "ntp authentication-key {id} = {hash_algorithm} <key_type> {key}", [
            key("id", int(1, 65534)),
            clause("hash_algorithm", one_of(&["md5", "sha1"])),
            key_type("key_type"),
            clause("key", word(255)).secret(),
        ]),
        leaf("trusted_keys", "ntp trusted-key = {}", matching("[0-9,-]+", "1-2")),
        switch("authenticate", "ntp authenticate"),
        group("local_interface", "ntp local-interface = (vrf <vrf>) {name}", [clause("name", interface()), vrf_clause()]),
        member("vrf", name()).default_to("default").about("The VRF of every server."),
        list("servers", server, [
            key("name", host()),
            option("preferred"),
            option("burst"),
            option("iburst"),
            clause("version", int(1, 4)),
            clause("minpoll", int(3, 17)),
            clause("maxpoll", int(3, 17)),
            clause("local_interface", interface()),
            clause("key", int(1, 65534)),
        ]),
    ])
})
.needs(&["vrf"]);

/// One key holds the VRF of every NTP server, so it must not move one that intent does not name.
pub(crate) fn spare_other_servers(goal: &Goal, observed: &Value) -> Result<(), Error> {
    let moves = goal.desired["vrf"].as_str().is_some_and(|vrf| vrf != observed["vrf"].as_str().unwrap_or(DEFAULT_VRF));
    let servers = |config: &Value| -> Vec<Step> {
        config["servers"].as_array().into_iter().flatten().map(|it| Step::entry("servers", ["name"], it)).collect()
    };
    let named = servers(&goal.desired);
    let is_foreign =
        |server: &Step| !named.contains(server) && !goal.removals.iter().any(|it| it.first() == Some(server));
    match servers(observed).into_iter().find(is_foreign).filter(|_| moves) {
        Some(server) => {
            let message =
                format!("would also move the server {}, which intent does not name", server.key_object()["name"]);
            Err(invalid(vec![Step::member("vrf")], message))
        }
        None => Ok(()),
    }
}

pub(crate) const BANNERS: Family = section("banners", || {
    all(["login", "motd"]
        .map(|name| leaf(name, format!("banner {name} <<"), banner(65535)).tidy(drop_end).check(has_no_end)))
});

/// AVD has the word that ends a banner as its last line.
fn drop_end(value: &mut Value) {
    if let Some(text) = value.as_str().and_then(|text| text.trim_end().strip_suffix("\nEOF")) {
        *value = text.into();
    }
}

fn has_no_end(value: &Value) -> Result<(), String> {
    let ends_early = value.as_str().is_some_and(|text| text.lines().any(|line| line.trim() == "EOF"));
    if ends_early { Err("a line that reads EOF would end the banner".into()) } else { Ok(()) }
}
