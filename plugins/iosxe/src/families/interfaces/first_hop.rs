//! Gateways that two devices share.

use linecard_sdk::prelude::*;

use crate::common::SWITCH;

/// A Catalyst's model allows only version 3.
pub(super) fn vrrp() -> Node {
    list(
        "vrrp_v2",
        "vrrp:vrrp/vrrp-group-v2[group-id={group_id}]",
        [
            key("group_id", int(1, 255)),
            leaf("description", "description", text(80)),
            leaf("ip_primary_address", "ip/primary/address", ipv4()).disruptive(),
            leaf("ip_secondary_addresses", "ip/secondary[address={}]", set_of(ipv4())).plus("secondary").disruptive(),
            leaf("priority", "priority", int(1, 254)).default_to(100),
            leaf("preempt", "preempt-config/preempt", boolean()).default_to(true),
            leaf("preempt_delay_minimum", "preempt/delay/minimum", int(0, 3600)).default_to(0),
            leaf("timers_advertise_interval", "timers/advertise/interval", int(1, 255)).default_to(1),
            leaf("authentication_text", "authentication/text", word(8)).secret().disruptive(),
            tracks("track/event[object-id={object_id}]"),
            flag("shutdown", "shutdown").disruptive(),
        ],
    )
    .without_feature(SWITCH)
    .disruptive()
}

pub(super) fn hsrp() -> Node {
    let rows = [
        key("group_id", int(0, 4095)),
        leaf("ip_address", "ip-config!/address", ipv4()).since("17.15").disruptive(),
        leaf("priority", "priority", int(0, 255)).default_to(100),
        flag("preempt", "preempt"),
        leaf("preempt_delay_minimum", "preempt/delay/minimum", int(0, 3600)).default_to(0).requires("preempt"),
        tracks("track[number={object_id}]"),
    ];
    group(
        "hsrp",
        "standby",
        [
            // Groups above 255 exist only in version 2.
            leaf("version", "version", one_of(&["1", "2"])).default_to("1").order(-1).disruptive(),
            list("groups", "standby-list[group-number={group_id}]", rows).disruptive(),
        ],
    )
}

fn tracks(path: &'static str) -> Node {
    list("tracks", path, [key("object_id", int(1, 1000)), leaf("decrement", "decrement", int(1, 255)).default_to(10)])
}
