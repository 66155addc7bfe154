//! Policy maps: QoS and firewall actions for classes of traffic, and the events of subscriber sessions.

use linecard_sdk::prelude::*;

use crate::common::name;
use crate::routing_terms::items;
use linecard_sdk::packet_names::DSCP;

const TYPES: &[&str] =
    &["access-control", "appnav", "control", "epbr", "inspect", "performance-monitor", "queueing", "service"];
#[rustfmt::skip]
const ACTIONS: &[&str] = &[
    "priority", "bandwidth", "drop", "fair-queue", "police", "queue-buffers", "queue-limit", "random-detect",
    "service-policy", "set", "shape",
];
const FASTEST: i64 = 100_000_000_000;
const LARGEST_BURST: i64 = 512_000_000;

pub(super) const POLICY_MAP: Family = Family::new("policy_map", || {
    list(
        "policy_maps",
        "policy/policy:policy-map[name]",
        [
            key("name", word(203)),
            leaf("type", "type", one_of(TYPES)).disruptive(),
            flag("subscriber", "subscriber").when("type", "control").disruptive(),
            leaf("description", "description", text(200)),
            classes(),
            super::policy_events::events(),
        ],
    )
    .model("policy.policy_maps")
    .check(has_default_class_last)
    .disruptive()
})
.needs(&["class_map"]);

fn classes() -> Node {
    let actions = [
        key("type", one_of(ACTIONS)),
        queueing(),
        within("shape/average", [shaping()]).when("type", "shape"),
        policing().when("type", "police"),
        within("set", [marking()]).when("type", "set"),
        leaf("service_policy", "service-policy", name()).when("type", "service-policy"),
    ];
    list(
        "classes",
        "class[name]",
        [
            key("name", word(205)),
            leaf("type", "type", one_of(&["inspect"])),
            leaf("action", "policy/action", one_of(&["drop", "inspect", "pass"])),
            flag("log", "policy/log").requires("action"),
            leaf("parameter_map", "policy/parameter-map", name()).requires("action"),
            list("actions", "action-list[action-type={type}]", actions),
        ],
    )
    .ordered()
    .order_by(|classes| classes.is_some_and(names_a_policy).into())
    .disruptive()
}

/// A policy that names another is written after it.
fn names_a_policy(classes: &Value) -> bool {
    items(classes)
        .iter()
        .flat_map(|class| items(&class["actions"]))
        .any(|action| action.get("service_policy").is_some())
}

fn has_default_class_last(policy: &Value) -> Result<(), String> {
    let misplaced = items(&policy["classes"]).iter().rev().skip(1).any(|class| class["name"] == "class-default");
    if misplaced {
        Err("class-default must be the last class, which is where the device puts it".into())
    } else {
        Ok(())
    }
}

fn queueing() -> Node {
    let remaining = |kind: &'static str, most| {
        leaf(format!("bandwidth_remaining_{kind}"), format!("remaining/{kind}"), int(1, most))
            .when("bandwidth_remaining_option", kind)
    };
    let bandwidth = choice([
        leaf("bandwidth_bits", "bits", int(1, 100_000_000)).about("In kilobits a second.").example(10_000),
        leaf("bandwidth_percent", "percent", int(1, 100)),
        all([
            leaf("bandwidth_remaining_option", "remaining/rem-option", one_of(&["percent", "ratio"])),
            remaining("percent", 100),
            remaining("ratio", 65536),
        ]),
    ]);
    let priority = [
        leaf("priority_level", "level", int(1, 2)),
        choice([
            leaf("priority_kilo_bits", "kilo-bits", int(8, 100_000_000)),
            leaf("priority_percent", "percent", int(1, 100)),
        ]),
        leaf("priority_burst", "burst", int(32, 2_000_000)),
    ];
    let limit = [
        leaf("queue_limit", "queue-limit-value", int(1, 64_000_000)),
        leaf("queue_limit_type", "queue-limit-type", one_of(&["bytes", "ms", "packets", "us"])).requires("queue_limit"),
    ];
    all([
        within("bandwidth", [bandwidth]).when("type", "bandwidth"),
        within("priority", priority).when("type", "priority"),
        within("queue-limit", limit).when("type", "queue-limit"),
        leaf("queue_buffers_ratio", "queue-buffers/ratio", int(0, 100)).when("type", "queue-buffers"),
        flag("random_detect_dscp_based", "random-detect/dscp-based").when("type", "random-detect"),
    ])
}

fn shaping() -> Node {
    choice([
        all([
            leaf("shape_average_bit_rate", "bit-rate", int(1000, FASTEST)).example(100_000_000),
            leaf("shape_average_bits_per_interval_sustained", "bits-per-interval-sustained", int(32, 800_000_000))
                .requires("shape_average_bit_rate"),
            leaf("shape_average_bits_per_interval_excess", "bits-per-interval-excess", int(0, 154_400_000))
                .requires("shape_average_bits_per_interval_sustained"),
        ]),
        all([
            leaf("shape_average_percent", "percent", int(0, 100)),
            leaf("shape_average_burst_size_sustained", "burst-size-sustained", int(10, 2000))
                .requires("shape_average_percent"),
            flag("shape_average_ms", "ms").requires("shape_average_burst_size_sustained"),
        ]),
    ])
}

/// The model has a container for each way to give the rate, and each has its own actions.
fn policing() -> Node {
    let bits = |name, path| leaf(name, path, int(8000, FASTEST)).example(8_000_000);
    let burst = |name, path, least| leaf(name, path, int(least, LARGEST_BURST)).example(64_000);
    let committed = [
        burst("police_bc", "bc", 1000),
        burst("police_be", "be", 1000).requires("police_bc"),
        bits("police_pir", "pir"),
        burst("police_pir_be", "pir-be/be", 1000).requires("police_pir"),
    ];
    let target = [
        burst("police_target_bitrate_conform_burst_byte", "confirm_burst-byte", 100),
        burst("police_target_bitrate_excess_burst_byte", "excess_burst-byte", 100),
    ];
    choice([
        policer("police-policy-map/police", bits("police_cir", "cir"), committed),
        policer("police-target-bitrate/police", bits("police_target_bitrate", "bit-rate"), target),
        policer("police-rate-percent/police/rate/percent", leaf("police_rate_percent", "percentage", int(0, 100)), []),
    ])
}

fn policer(path: &'static str, rate: Node, options: impl IntoIterator<Item = Node>) -> Node {
    let name = rate.name().to_owned();
    let verdict = |when: &str, action: &str| {
        flag(format!("{name}_{when}_{action}"), format!("actions/{when}-{action}/{when}-action/{action}"))
    };
    let verdicts = [verdict("conform", "transmit"), choice([verdict("exceed", "drop"), verdict("exceed", "transmit")])];
    within(path, [rate, all(options.into_iter().chain(verdicts)).requires(name)])
}

fn marking() -> Node {
    all([
        leaf("set_dscp", "dscp/dscp-val", named(DSCP, 0, 63)),
        leaf("set_cos", "cos/val", int(0, 7)),
        leaf("set_qos_group", "qos-group/qos-group-value", int(0, 99)),
    ])
}
