//! The SNMP agent.

use linecard_sdk::prelude::*;

use super::snmp_traps::traps;
use crate::common::{SOURCES, host, interface_choice, name};

const LEVELS: &[&str] = &["auth", "noauth", "priv"];

pub(super) const SNMP_SERVER: Family = Family::new("snmp_server", || {
    within(
        "snmp-server*",
        [
            leaf("location", "snmp:location", text(255)),
            leaf("contact", "snmp:contact", text(255)),
            leaf("chassis_id", "snmp:chassis-id", text(255)),
            leaf("contexts", "snmp:context[name={}]", set_of(name())),
            leaf("packet_size", "snmp:packetsize", int(484, 17892)),
            leaf("queue_length", "snmp:queue-length", int(1, 5000)),
            flag("ifindex_persist", "snmp:ifindex/persist"),
            flag("system_shutdown", "snmp:system-shutdown"),
            interface_choice("source_interface_informs", "snmp:source-interface/informs"),
            interface_choice("source_interface_traps", "snmp:source-interface/traps"),
            within(
                "snmp:enable/enable-choice",
                [
                    flag("enable_informs", "informs"),
                    leaf("enable_logging_getop", "logging/getop", boolean()).default_to(false),
                    leaf("enable_logging_setop", "logging/setop", boolean()).default_to(true),
                    flag("enable_traps", "traps").implied_by(&["traps"]),
                    traps("traps!"),
                ],
            ),
            list(
                "views",
                "snmp:view[name][mib]",
                [
                    key("name", name()),
                    key("mib", word(255)),
                    leaf("scope", "inc-exl", one_of(&["included", "excluded"])),
                ],
            ),
            communities(),
            hosts(),
            groups(),
            users(),
        ],
    )
})
.needs(SOURCES)
.model("snmp_server");

fn communities() -> Node {
    list(
        "snmp_communities",
        "snmp:community-config[name]",
        [
            key("name", word(128)).secret(),
            leaf("permission", "permission", one_of(&["ro", "rw"]))
                .default_to("ro")
                .alias_as("ro", boolean(), |ro| if ro == true { "ro" } else { "rw" }.into())
                .alias_as("rw", boolean(), |rw| if rw == true { "rw" } else { "ro" }.into()),
            leaf("view", "view", word(214)),
            leaf("ipv4_acl", "access-list-name", name()),
            leaf("ipv6_acl", "ipv6", word(219)),
        ],
    )
    .alias("community")
}

fn hosts() -> Node {
    list(
        "hosts",
        "snmp:host-config/ip-community[ip-address={ip}][community-or-user={community}]",
        [
            key("ip", host()),
            key("vrf", name()).optional(),
            // The device holds a community and a user in one key, so a user's name is hidden as well.
            key("community", word(128)).secret().alias("user"),
            flag("informs", "informs"),
            leaf("version", "version", one_of(&["1", "2c", "3"])),
            leaf("security_level", "security-level", one_of(LEVELS)),
            leaf("encryption", "encryption", one_of(&["0", "6", "7"])).default_to("0"),
        ],
    )
    .or("snmp:host-config/ip-vrf-community[ip-address={ip}][vrf][community-or-user={community}]")
}

fn groups() -> Node {
    let view = |name: &'static str, current: &'static str, kind| {
        leaf(name, current, kind).formerly("17.15", name.replace('_', "-"))
    };
    list(
        "groups",
        "snmp:group[id={name}]",
        [
            key("name", name()),
            list(
                "v3_security_levels",
                "v3/security-level-list-config[security-level={security_level}]",
                [
                    key("security_level", one_of(LEVELS)),
                    // From 17.15 the context is a key of the entry, and before that a leaf in it.
                    key("context_node", name()).optional().or("context-node").before("17.15"),
                    view("match_node", "match", one_of(&["exact", "prefix"])).default_to("exact"),
                    view("read_node", "read", name()).default_to("v1default"),
                    view("write_node", "write", name()),
                    view("notify_node", "notify", name()),
                    access("access_"),
                ],
            )
            .formerly("17.15", "v3/security-level-list[security-level={security_level}]")
            .or("v3/security-level-list-context[security-level={security_level}][context={context_node}]")
            .since("17.15"),
        ],
    )
}

fn access(prefix: &str) -> Node {
    within(
        "access-config",
        [
            leaf(format!("{prefix}ipv6_acl"), "ipv6-acl", word(194)),
            choice([
                leaf(format!("{prefix}standard_acl"), "standard-acl", int(1, 99)),
                leaf(format!("{prefix}acl_name"), "acl-name", word(183)),
            ]),
        ],
    )
}

fn users() -> Node {
    let password = || leaf("password", "password", word(64)).secret().write_only();
    let privacy = |cipher: &'static str, settings: Vec<Node>| {
        group(
            cipher,
            format!("{cipher}!"),
            [
                flag("enable", "").implied_by(&["password"]),
                together(settings),
                group("access", "", [access("")]).requires("password"),
            ],
        )
    };
    let algorithms = one_of(&["md5", "sha", "sha-2-256", "sha-2-384", "sha-2-512"]);
    list(
        "users",
        "snmp:user/names[username={name}][grpname={group}]",
        [
            key("name", name()),
            key("group", name()),
            group(
                "v3_authentication",
                "v3!/auth-config!",
                [
                    together([
                        leaf("algorithm", "algorithm", algorithms)
                            .only_if("algorithm", |algorithm| algorithm == "md5" || algorithm == "sha")
                            .case("sha-2-256", "sha-2=256")
                            .case("sha-2-384", "sha-2=384")
                            .case("sha-2-512", "sha-2=512"),
                        password(),
                    ]),
                    group("access", "", [access("")]).requires("password"),
                    group(
                        "privacy",
                        "priv-config",
                        [choice([
                            privacy(
                                "aes",
                                vec![leaf("algorithm", "algorithm", one_of(&["128", "192", "256"])), password()],
                            ),
                            privacy("des", vec![password()]),
                            privacy("des3", vec![password()]),
                        ])],
                    ),
                ],
            ),
        ],
    )
}
