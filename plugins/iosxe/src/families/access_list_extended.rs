//! Extended access lists.

use linecard_sdk::packet_filter;
use linecard_sdk::prelude::*;

use crate::common::name;
use crate::management::protect_filter;
use linecard_sdk::packet_names::{DSCP, PORTS, PRECEDENCES, PROTOCOLS, TYPES_OF_SERVICE};

pub(super) const LAST_SEQUENCE: i64 = 2_147_483_647;
const TCP_FLAGS: &[&str] = &["ack", "fin", "psh", "rst", "syn", "urg"];
const MOST_PORTS: usize = 10;

pub(super) const ACCESS_LIST_EXTENDED: Family =
    Family::new("access_list_extended", || all([ipv4_lists(), super::access_list_ipv6::lists()]));

fn ipv4_lists() -> Node {
    list(
        "extended",
        "ip/access-list/acl:extended[name]",
        [
            key("name", name()).example("WEB").example("100"),
            list(
                "entries",
                "access-list-seq-rule[sequence]",
                [
                    key("sequence", int(1, LAST_SEQUENCE)),
                    leaf("remark", "remarks", text(100)).formerly("17.18", "remark"),
                    rule(),
                ],
            )
            .example(
                json!({"action": "permit", "protocol": "tcp", "source": {"any": true}, "destination": {"any": true}}),
            )
            .shorthand("tcp_flags", set_of(one_of(TCP_FLAGS)), |flags| {
                flags.as_array().into_iter().flatten().filter_map(|flag| Some((flag.as_str()?, true))).collect()
            })
            .whole()
            .check(is_complete)
            .steps(steps)
            .disruptive(),
        ],
    )
    .assess(protect_filter)
    .model("access_lists.extended")
    .disruptive()
}

fn rule() -> Node {
    let icmp_message = any_of([int(0, 255), one_of(ICMP_MESSAGES)]);
    within(
        "ace-rule",
        [
            leaf("action", "action", one_of(&["permit", "deny"])),
            leaf("protocol", "protocol", any_of([named(PROTOCOLS, 0, 255), one_of(&["ip", "object-group"])])),
            leaf("service_object_group", "object-group-str", name()),
            endpoint("source", "src", ["ipv4-address", "mask", "any", "host-address", "object-group"]),
            endpoint(
                "destination",
                "dst",
                ["dest-ipv4-address", "dest-mask", "dst-any", "dst-host-address", "dst-object-group"],
            ),
            all(TCP_FLAGS.iter().chain(&["established", "fragments", "log"]).map(|name| flag(*name, *name))),
            flag("log_input", "log-input"),
            leaf("icmp_message_type", "msg-type", icmp_message)
                .only_if("icmp_message_type", Value::is_number)
                .or("named-msg-type")
                .only_if("icmp_message_type", Value::is_string),
            leaf("icmp_message_code", "msg-code", int(0, 255)).only_if("icmp_message_type", Value::is_number),
            leaf("dscp", "dscp", named(DSCP, 0, 63)),
            leaf("precedence", "precedence", named(PRECEDENCES, 0, 7)),
            leaf("tos", "tos", named(TYPES_OF_SERVICE, 0, 15)),
            leaf("time_range", "time-range", name()),
        ],
    )
}

fn endpoint(role: &'static str, side: &str, [prefix, mask, any, host, object_group]: [&'static str; 5]) -> Node {
    let more_ports = (2..=MOST_PORTS).map(|n| leaf(format!("{n:02}"), format!("{side}-eq-port{n}"), port()));
    group(
        role,
        "",
        [
            choice([
                all([
                    leaf("prefix", prefix, ipv4()).requires("prefix_mask").example("192.0.2.0"),
                    leaf("prefix_mask", mask, ipv4()).requires("prefix").example("0.0.0.255"),
                ]),
                flag("any", any),
                leaf("host", host, ipv4()),
                leaf("object_group", object_group, name()),
                leaf("fqdn_group", format!("{side}-fqdn-group"), name()),
            ]),
            ports(side),
            computed("additional_equal_ports", sequence_of(port()), number_ports, list_ports, more_ports)
                .when("port_type", "equal")
                .requires("port")
                .example(json!([80, 8080]))
                .check(|ports| match ports.get(MOST_PORTS - 1) {
                    Some(_) => Err(format!("a rule takes at most {MOST_PORTS} ports")),
                    None => Ok(()),
                }),
        ],
    )
}

pub(super) fn ports(side: &str) -> Node {
    let words = &[("equal", "eq"), ("not_equal", "neq"), ("greater_than", "gt"), ("lesser_than", "lt")];
    all([
        member("port_type", one_of(&["equal", "not_equal", "greater_than", "lesser_than", "range"])).spelled(words),
        leaf("port", format!("{side}-{{port_type}}"), port()).only_if("port_type", |kind| kind != "range").example(443),
        all([
            leaf("port_range_from", format!("{side}-range1"), port()).requires("port_range_to").example(1024),
            leaf("port_range_to", format!("{side}-range2"), port()).requires("port_range_from").example(2048),
        ])
        .when("port_type", "range"),
    ])
}

fn port() -> Kind {
    numbered(PORTS, 0, 65535)
}

fn number_ports(ports: &Value) -> Value {
    (2..).zip(ports.as_array().into_iter().flatten()).map(|(n, port)| (format!("{n:02}"), port.clone())).collect()
}

fn list_ports(numbered: &Value) -> Option<Value> {
    Some(numbered.as_object()?.values().cloned().collect())
}

pub(super) fn is_complete(entry: &Value) -> Result<(), String> {
    let is_remark = entry.as_object().is_some_and(|entry| entry.keys().all(|key| key == "sequence" || key == "remark"));
    if is_remark && entry.get("remark").is_some() {
        return Ok(());
    }
    if let Some(missing) = ["action", "protocol"].iter().find(|name| entry.get(name).is_none()) {
        return Err(format!("a rule needs {missing}"));
    }
    let has_address = |side: &Value| {
        side["any"] == true || ["prefix", "host", "object_group", "fqdn_group"].iter().any(|it| side.get(it).is_some())
    };
    match ["source", "destination"].iter().find(|side| !has_address(&entry[side])) {
        Some(side) => Err(format!("a rule needs a {side}: any, host, prefix, object_group or fqdn_group")),
        None => Ok(()),
    }
}

fn steps(before: &[Value], after: &[Value]) -> Vec<Vec<Value>> {
    let deny = |protocol| json!({"action": "deny", "protocol": protocol, "source": {"any": true}, "destination": {"any": true}});
    packet_filter::steps(before, after, &["ip", "pcp", "nos"].map(deny), LAST_SEQUENCE)
}

/// ICMP messages, some of which stand for a type and a code.
#[rustfmt::skip]
const ICMP_MESSAGES: &[&str] = &[
    "administratively-prohibited", "alternate-address", "conversion-error", "dod-host-prohibited",
    "dod-net-prohibited", "echo", "echo-reply", "general-parameter-problem", "host-isolated",
    "host-precedence-unreachable", "host-redirect", "host-tos-redirect", "host-tos-unreachable", "host-unknown",
    "host-unreachable", "information-reply", "information-request", "mask-reply", "mask-request", "mobile-redirect",
    "net-redirect", "net-tos-redirect", "net-tos-unreachable", "net-unreachable", "network-unknown",
    "no-room-for-option", "option-missing", "packet-too-big", "parameter-problem", "port-unreachable",
    "precedence-unreachable", "protocol-unreachable", "reassembly-timeout", "redirect", "router-advertisement",
    "router-solicitation", "source-quench", "source-route-failed", "time-exceeded", "timestamp-reply",
    "timestamp-request", "traceroute", "ttl-exceeded", "unreachable",
];
