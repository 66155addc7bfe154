//! How an interface takes part in routing protocols.

use linecard_sdk::prelude::*;

use crate::common::{encoded_secret, name};

const NETWORK_TYPES: &[&str] = &["broadcast", "non-broadcast", "point-to-multipoint", "point-to-point"];

pub(super) fn protocols() -> Node {
    all([ospf(), ospfv3(), pim(), group("igmp", "ip/igmp:igmp", [leaf("version", "version", int(1, 3)).default_to(2)])])
}

pub(super) fn mpls() -> Node {
    group("mpls", "mpls", [all([flag("ip", "mpls:ip"), leaf("mtu", "mpls:mtu", int(64, 9216))]).disruptive()])
}

fn ospf() -> Node {
    let areas = || set_of(any_of([int(0, u32::MAX.into()), ipv4()]));
    let adjacency = [
        list(
            "process_ids",
            "process-id[id]",
            [key("id", int(1, 65535)), leaf("areas", "area[area-id={}]", areas()).example(json!([0])).disruptive()],
        ),
        leaf("multi_area_ids", "multi-area/multi-area-id[area-id={}]", areas()).example(json!([1, "0.0.0.2"])),
        leaf("network_type", "network/{}", one_of(NETWORK_TYPES)),
        leaf("cost", "cost", int(1, 65535)).default_to(1),
        hello_protocol(),
        leaf("ttl_security_hops", "ttl-security!/hops", int(1, 254)),
        choice([
            leaf("authentication_key_chain", "authentication/key-chain", name()),
            flag("authentication_message_digest", "authentication/message-digest"),
            flag("authentication_null", "authentication/null"),
        ]),
        list(
            "message_digest_keys",
            "message-digest-key[id]",
            [
                key("id", int(1, 255)),
                encoded_secret(["md5_auth_key", "md5/auth-key"], ["md5_auth_type", "md5/auth-type"], &["0", "7"]),
            ],
        ),
    ];
    group(
        "ospf",
        "ip/ospf:router-ospf/ospf",
        [
            all(adjacency).disruptive(),
            leaf("mtu_ignore", "mtu-ignore", boolean()).default_to(false),
            flag("bfd", "bfd"),
        ],
    )
}

fn ospfv3() -> Node {
    group(
        "ospfv3",
        "ospfv3:ospfv3",
        [
            leaf("network_type", "network-type/{}", one_of(NETWORK_TYPES)).disruptive(),
            leaf("cost", "cost-config/value", int(1, 65535)).disruptive(),
            hello_protocol().disruptive(),
            flag("mtu_ignore", "mtu-ignore"),
            flag("bfd", "bfd"),
        ],
    )
}

fn hello_protocol() -> Node {
    all([
        leaf("hello_interval", "hello-interval", int(1, 65535)).default_to(10),
        leaf("dead_interval", "dead-interval", int(1, 65535)).default_to(40),
        leaf("priority", "priority", int(0, 255)).default_to(1),
    ])
}

pub(super) fn isis() -> Node {
    let point_to_point = leaf("network_point_to_point", "isis/isis:network/point-to-point", boolean());
    let bfd = flag("bfd", "isis/isis:bfd[!disable]");
    group("isis", "", [isis_without_a_link(), point_to_point.default_to(false).disruptive(), bfd])
}

/// The rows of the `isis` group that a loopback has too.
pub(super) fn isis_without_a_link() -> Node {
    let metric = [key("level", one_of(&["level-1", "level-2"])), leaf("value", "value", int(1, 16_777_214)).required()];
    all([
        leaf("area_tag", "ip/router/isis:isis!/tag", name()),
        leaf("ipv6_area_tag", "ipv6/router/isis:isis!/tag", name()),
        list("ipv4_metric_levels", "isis/isis:metric/metric-list[levels={level}]", metric),
    ])
    .disruptive()
}

fn pim() -> Node {
    let modes = choice([
        flag("passive", "passive"),
        flag("dense_mode", "dense-mode"),
        flag("sparse_mode", "sparse-mode"),
        flag("sparse_dense_mode", "sparse-dense-mode"),
    ]);
    group(
        "pim",
        "ip/pim",
        [
            within("multicast:pim-mode-choice-cfg", [modes]).disruptive(),
            flag("bfd", "multicast:bfd"),
            flag("border", "multicast:border"),
            flag("bsr_border", "multicast:bsr-border"),
            leaf("dr_priority", "multicast:dr-priority", int(0, 4_294_967_294)).default_to(1),
        ],
    )
}

pub(super) fn bfd() -> Node {
    let timers = together([
        leaf("interval", "msecs", int(50, 9999)).requires("interval_min_rx"),
        leaf("interval_min_rx", "min_rx", int(50, 9999)).requires("interval_multiplier"),
        leaf("interval_multiplier", "multiplier", int(3, 50)).requires("interval"),
    ]);
    let rows = [
        leaf("enable", "bfd:enable", boolean()).default_to(true),
        leaf("template", "bfd:template", name()),
        leaf("local_address", "bfd:local-address", ip()),
        within("bfd:interval-interface!", [timers]),
        leaf("echo", "bfd:echo", boolean()).default_to(true),
    ];
    group("bfd", "bfd", [all(rows).disruptive()])
}
