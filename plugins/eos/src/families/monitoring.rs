//! Logging, SNMP and LLDP.

use linecard_sdk::prelude::*;

use super::section;
use crate::kinds::{DEFAULT_VRF, clause, host, interface, name, phrase, switch, usually_on, vrf_clause, vrf_key};

#[rustfmt::skip]
const SEVERITIES: &[(&str, i64)] = &[
    ("emergencies", 0), ("alerts", 1), ("critical", 2), ("errors", 3), ("warnings", 4), ("notifications", 5),
    ("informational", 6), ("debugging", 7),
];

pub(crate) const LOGGING: Family = section("logging", || {
    let severity = || named(SEVERITIES, 0, 7);
    let sink =
        |name: &'static str| leaf(name, format!("~logging {name} = {{}}"), any_of([severity(), one_of(&["disabled"])]));
    let hosts = list(
        "hosts",
        "logging (vrf <^name>) host {name} = (<ports*>) (protocol <protocol>)",
        [
            key("name", host()),
            clause("ports", set_of(int(1, 65535))),
            clause("protocol", one_of(&["tcp", "udp"])).default_to("udp"),
        ],
    );
    let in_a_vrf = |vrf: &Value| match vrf["name"] == DEFAULT_VRF && vrf.get("source_interface").is_some() {
        true => Err("the source_interface of the default VRF goes beside vrfs".into()),
        false => Ok(()),
    };
    all([
        sink("console").default_to("errors"),
        sink("monitor"),
        sink("trap").default_to("informational"),
        group(
            "buffered",
            "~logging buffered = (<size>) {level}",
            [clause("level", severity()), clause("size", int(10, 2_147_483_647))],
        ),
        leaf("facility", "logging facility = {}", matching("[a-z]+[0-9]*", "local7")).default_to("local4"),
        group(
            "format",
            "",
            [
                leaf("hostname", "logging format hostname = {}", one_of(&["fqdn", "ipv4"])),
                switch("rfc5424", "logging format rfc5424"),
                switch("sequence_numbers", "logging format sequence-numbers"),
            ],
        ),
        leaf("source_interface", "logging source-interface = {}", interface()),
        list(
            "vrfs",
            ".",
            [vrf_key("name"), leaf("source_interface", "logging vrf <name> source-interface = {}", interface()), hosts],
        )
        .seen_at("hosts")
        .example(json!({"name": "EXAMPLE"}))
        .check(in_a_vrf),
        list(
            "level",
            "logging level {facility} = {severity}",
            [key("facility", name()), clause("severity", severity())],
        ),
    ])
})
.needs(&["vrf"]);

pub(crate) const SNMP_SERVER: Family = section("snmp_server", || {
    let community = "snmp-server community {name} = (view <view>) <access> (<access_list_ipv4.name>)";
    let group_line =
        "snmp-server group {name} {version} (<authentication>) = (read <read>) (write <write>) (notify <notify>)";
    let says_something = |vrf: &Value| match vrf["enable"] == (vrf["name"] == DEFAULT_VRF) {
        true => Err("that is how it is unless configured, so leave the entry out".into()),
        false => Ok(()),
    };
    all([
        leaf("contact", "snmp-server contact = {}", phrase("noc@example.com")),
        leaf("location", "snmp-server location = {}", phrase("Rack 12")),
        group(
            "engine_ids",
            "",
            [leaf("local", "snmp-server engineID local = {}", matching("[0-9A-Fa-f]+", "f5717f0011"))],
        ),
        list(
            "local_interfaces",
            "snmp-server (vrf <vrf>) local-interface {name}",
            [key("name", interface()), vrf_clause()],
        ),
        list(
            "views",
            "snmp-server view {name} {mib_family_name} = {included}",
            [
                key("name", name()),
                key("mib_family_name", name()),
                clause("included", boolean()).spelled(&[("true", "included"), ("false", "excluded")]),
            ],
        ),
        list(
            "communities",
            community,
            [
                key("name", name()).secret(),
                clause("access", one_of(&["ro", "rw"])).default_to("ro"),
                clause("view", name()),
                group("access_list_ipv4", "", [clause("name", name())]),
            ],
        ),
        list(
            "groups",
            group_line,
            [
                key("name", name()),
                key("version", one_of(&["v3", "v2c", "v1"])),
                clause("authentication", one_of(&["auth", "noauth", "priv"])),
                all(["read", "write", "notify"].map(|view| clause(view, name()))),
            ],
        )
        .example(json!({"authentication": "priv"})),
        list(
            "hosts",
            "snmp-server host {host} (vrf <vrf>) version <version> {community}",
            [
                key("host", host()),
                vrf_key("vrf"),
                clause("version", one_of(&["1", "2c"])).default_to("2c"),
                clause("community", name()).secret(),
            ],
        ),
        group("traps", "", [switch("enable", "snmp-server enable traps"), single_traps()]),
        list("vrfs", ".", [key("name", name()), leaf("enable", "snmp-server vrf {name}", boolean()).example(true)])
            .seen_at("enable")
            .check(says_something),
    ])
})
.needs(&["vrf", "access_list"]);

fn single_traps() -> Node {
    let enabled = leaf("enabled", "snmp-server enable traps <name>", boolean()).example(true);
    list("snmp_traps", ".", [key("name", phrase("bgp established")), enabled]).seen_at("enabled")
}

pub(crate) const LLDP: Family = section("lldp", || {
    all([
        usually_on("run", "lldp run"),
        leaf("timer", "lldp timer = {}", int(5, 32768)).default_to(30),
        leaf("timer_reinitialization", "lldp timer reinitialization = {}", int(1, 10)).default_to(2),
        leaf("holdtime", "lldp hold-time = {}", int(10, 65535)).default_to(120),
        leaf("management_address", "lldp management-address = {}", name()).example("Management1"),
        leaf("vrf", "lldp management-address vrf = {}", name()).default_to(DEFAULT_VRF),
    ])
});
