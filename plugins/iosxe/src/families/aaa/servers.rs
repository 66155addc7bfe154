//! RADIUS and TACACS+ servers, and their groups.

use linecard_sdk::prelude::*;

use super::users::{protect_group, protect_last_server};
use crate::common::{encoded_secret, host, interface_choice, is_ipv6, name};

const ENCODINGS: &[&str] = &["0", "6", "7"];

fn address() -> Node {
    let address = leaf("ip", "address/ipv4", host()).or("address/ipv6").only_if("ip", is_ipv6);
    address.example("192.0.2.18").example("2001:db8::18").disruptive()
}

fn shared_key(container: &str) -> Node {
    within(container.to_owned(), [encoded_secret(["key", "key"], ["encryption", "encryption"], ENCODINGS)]).disruptive()
}

pub(super) fn radius() -> Node {
    let port = || int(0, 65534);
    group(
        "radius",
        "",
        [
            within(
                "radius-server",
                [
                    leaf("dead_criteria_time", "aaa:dead-criteria/time", int(1, 120)).default_to(10),
                    leaf("dead_criteria_tries", "aaa:dead-criteria/tries", int(1, 100)).default_to(10),
                    leaf("deadtime", "aaa:deadtime", int(1, 1440)),
                    attributes(),
                ],
            ),
            list(
                "servers",
                "radius/aaa:server[id={name}]",
                [
                    key("name", name()),
                    address(),
                    leaf("authentication_port", "address/auth-port", port()).default_to(1812).disruptive(),
                    leaf("accounting_port", "address/acct-port", port()).default_to(1813),
                    leaf("timeout", "timeout", int(1, 1000)),
                    leaf("retransmit", "retransmit", int(0, 100)),
                    shared_key("key"),
                    encoded_secret(["pac_key", "pac/key/key"], ["pac_key_encryption", "pac/key/encryption"], ENCODINGS),
                    within(
                        "automate-tester",
                        [
                            leaf("automate_tester_username", "username", name()),
                            flag("automate_tester_ignore_auth_port", "ignore-auth-port"),
                            flag("automate_tester_ignore_acct_port", "ignore-acct-port"),
                            choice([
                                flag("automate_tester_probe_on_config", "probe-on-config"),
                                leaf("automate_tester_idle_time", "idle-time-config", int(1, 35791)),
                            ]),
                        ],
                    ),
                ],
            )
            .disruptive()
            .assess(protect_last_server),
        ],
    )
}

fn attributes() -> Node {
    let uses = &["on-for-login-auth", "include-in-access-req", "include-in-accounting-req", "support-multiple"];
    list(
        "attributes",
        "aaa:attribute[number]",
        [
            key("number", int(1, 255)).example(6),
            leaf("send_attributes", "send-attribute", set_of(one_of(uses))),
            flag("access_request_include", "access-request/include"),
            list(
                "attribute_31_parameters",
                "attri31/attri31-list[calling-station-id={calling_station_id}]",
                [
                    key("calling_station_id", one_of(&["mac", "send"])),
                    leaf("id_mac_format", "id-mac/format", one_of(&["ietf"])),
                    leaf("id_mac_lu_case", "id-mac/lu-case", one_of(&["lower-case", "upper-case"])),
                    flag("id_send_nas_port_detail", "id-send/nas-port-detail"),
                    flag("id_send_mac_only", "id-send/mac-only"),
                ],
            ),
        ],
    )
}

pub(super) fn tacacs() -> Node {
    group(
        "tacacs",
        "",
        [
            within(
                "tacacs-server",
                [
                    leaf("timeout", "aaa:timeout", int(1, 1000)),
                    shared_key("aaa:key"),
                    flag("attribute_allow_unknown", "aaa:attribute/allow/unknown"),
                    flag("directed_request", "aaa:directed-request"),
                    flag("directed_request_restricted", "aaa:directed-request/restricted").requires("directed_request"),
                    flag("directed_request_no_truncate", "aaa:directed-request/no-truncate")
                        .requires("directed_request"),
                ],
            ),
            list(
                "servers",
                "tacacs/aaa:server-ordered/server[name]",
                [
                    key("name", name()),
                    address(),
                    leaf("port", "port", int(1, 65535)).default_to(49).disruptive(),
                    leaf("timeout", "timeout", int(1, 1000)),
                    shared_key("key"),
                ],
            )
            .formerly("17.18", "tacacs/aaa:server[name]")
            .disruptive()
            .assess(protect_last_server),
        ],
    )
}

pub(super) fn groups() -> Node {
    let shared = |protocol: &str| {
        all([
            key("name", name()),
            leaf("server_names", "server/name[name={}]", sequence_of(name())).disruptive(),
            leaf("vrf", "ip/vrf/forwarding", word(32)).disruptive(),
            interface_choice("source_interface", &format!("ip/{protocol}/source-interface")),
        ])
    };
    within(
        "aaa:group/server",
        [
            list("radius_groups", "radius[name]", [shared("radius"), leaf("deadtime", "deadtime", int(0, 1440))])
                .assess(protect_group),
            list("tacacs_groups", "tacacsplus[name]", [shared("tacacs")]).assess(protect_group),
        ],
    )
    .disruptive()
}

pub(super) fn dynamic_author() -> Node {
    within(
        "aaa:server/radius/dynamic-author!",
        [
            flag("radius_dynamic_author", "").implied_by(&["radius_dynamic_author_clients"]),
            list(
                "radius_dynamic_author_clients",
                "client[ip]",
                [
                    key("ip", host()),
                    encoded_secret(["key", "server-key/string"], ["key_type", "server-key/key"], ENCODINGS),
                ],
            ),
        ],
    )
}
