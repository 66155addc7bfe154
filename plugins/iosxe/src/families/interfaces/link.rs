//! The link itself: its speed, its bundle and its place in the spanning tree.

use linecard_sdk::prelude::*;

const SPEEDS: &[&str] = &["auto", "10", "100", "1000", "2500", "5000", "10000", "25000", "40000", "100000"];

/// The device changes neither while the port is a member, so the port leaves and joins again.
const MEMBERSHIP: &[&str] = &["port_channel_id", "port_channel_mode"];

/// For ports and port channels.
pub(super) fn settings() -> Node {
    all([
        leaf("mtu", "mtu", int(64, 18000)).disruptive(),
        leaf("bandwidth", "bandwidth/kilobits", int(1, 200_000_000)),
        leaf("negotiation_auto", "ethernet:negotiation/auto", boolean()).disruptive(),
    ])
}

pub(super) fn reporting() -> Node {
    leaf("logging_event_link_status", "logging/event/link-status-enable", boolean()).default_to(true)
}

pub(super) fn physical() -> Node {
    let hold_queue = |way: &str| {
        leaf(format!("hold_queue_{way}"), format!("hold-queue[direction={way}]!/queue-length"), int(0, 240_000))
    };
    all([
        all([
            leaf("media_type", "media-type", one_of(&["auto-select", "rj45", "sfp"]))
                .only_if("type", is_below_100g)
                .default_to("auto-select"),
            choice([
                leaf("speed", "ethernet:speed/value-{}", one_of(SPEEDS))
                    .case("auto", "ethernet:speed/auto")
                    .default_to("auto"),
                flag("speed_nonegotiate", "ethernet:speed/nonegotiate"),
            ]),
            leaf("duplex", "ethernet:duplex", one_of(&["auto", "full", "half"])).default_to("auto"),
            leaf("udld", "udld:udld/port-level", one_of(&["enable", "aggressive", "disable"])),
        ])
        .disruptive(),
        leaf("carrier_delay_msec", "ethernet:carrier-delay/msec", int(0, 1000)),
        hold_queue("in"),
        hold_queue("out"),
        flag("nbar_protocol_discovery", "ip/nbar:nbar/protocol-discovery"),
    ])
}

pub(super) fn bundling() -> Node {
    let modes = one_of(&["active", "passive", "on", "auto", "desirable"]);
    all([
        together([
            leaf("port_channel_id", "ethernet:channel-group!/number", int(1, 512))
                .requires("port_channel_mode")
                .clears(MEMBERSHIP),
            leaf("port_channel_mode", "ethernet:channel-group!/mode", modes)
                .requires("port_channel_id")
                .clears(MEMBERSHIP),
        ])
        .order(2)
        .disruptive(),
        leaf("lacp_rate", "ethernet:lacp/rate", one_of(&["fast", "normal"]))
            .only_if("type", is_below_100g)
            .default_to("normal")
            .order(3),
    ])
}

fn is_below_100g(port_type: &Value) -> bool {
    port_type != "HundredGigE"
}

pub(super) fn spanning_tree() -> Node {
    let rows = [
        portfast(),
        choice([flag("bpduguard", "bpduguard/enable"), flag("bpduguard_disable", "bpduguard/disable")]),
        leaf("bpdufilter", "bpdufilter", one_of(&["enable", "disable"])),
        leaf("guard", "guard", one_of(&["loop", "none", "root"])),
        leaf("link_type", "link-type", one_of(&["point-to-point", "shared"])),
        leaf("cost", "cost", int(1, 200_000_000)),
    ];
    group("spanning_tree", "spanning-tree:spanning-tree", [all(rows).disruptive()])
        .shorthand("portfast_disable", boolean(), |is_set| portfast_as("disable", is_set))
        .shorthand("portfast_edge", boolean(), |is_set| portfast_as("edge", is_set))
        .shorthand("portfast_trunk", boolean(), |is_set| portfast_as("trunk", is_set))
        .tidy(prefer_qualified_portfast)
}

fn portfast() -> Node {
    member("portfast", any_of([boolean(), one_of(&["disable", "edge", "trunk"])]))
        .case("disable", "portfast-v2/disable")
        .formerly("17.15", "portfast!/disable")
        .case("edge", "portfast-v2/edge/access")
        .formerly("17.15", "portfast!/edge")
        .case("trunk", "portfast-v2/trunk")
        .formerly("17.15", "portfast!/trunk")
        .case(true, "portfast-v2/access")
        .formerly("17.15", "portfast!")
        .default_to(false)
}

fn portfast_as(qualifier: &str, is_set: &Value) -> Value {
    if is_set == true { json!({"portfast": qualifier}) } else { json!({}) }
}

/// Network as Code may write `portfast: true` beside `portfast_trunk: true`, which already says so.
fn prefer_qualified_portfast(settings: &mut Value) {
    let is_qualified = ["portfast_disable", "portfast_edge", "portfast_trunk"].iter().any(|it| settings[it] == true);
    if is_qualified && settings["portfast"].is_boolean() {
        settings.as_object_mut().and_then(|settings| settings.remove("portfast"));
    }
}
