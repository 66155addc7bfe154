//! What makes up the session with a peer, whichever routes it carries.

use linecard_sdk::prelude::*;

use super::cluster_id;
use crate::common::{encoded_secret, interface_choice, name};
use crate::routing_terms::with_options;

/// The places that have these settings.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Peer {
    Neighbor,
    VrfNeighbor,
    Group,
    Template,
}

pub(super) fn settings(peer: Peer) -> Node {
    let resets_session = [
        leaf("remote_as", "remote-as", asn()),
        flag("shutdown", "shutdown"),
        leaf("cluster_id", "cluster-id", cluster_id()),
        interface_choice("update_source_interface", "update-source/interface"),
        flag("disable_connected_check", "disable-connected-check"),
        choice([multihop(peer), leaf("ttl_security_hops", "ttl-security/hops", int(1, 254))]),
        inheritance(peer),
        local_as(),
        authentication(),
    ];
    all([
        leaf("description", "description", text(80)),
        all(resets_session).disruptive(),
        member("log_neighbor_changes", boolean())
            .case(true, "log-neighbor-changes[!disable]")
            .case(false, "log-neighbor-changes!/disable"),
        flag("ha_mode_graceful_restart", "ha-mode/graceful-restart[!disable]"),
        timers(),
        fall_over(),
    ])
}

fn inheritance(peer: Peer) -> Node {
    let template = || leaf("inherit_peer_session", "inherit/peer-session", name());
    match peer {
        Peer::Neighbor | Peer::VrfNeighbor => {
            choice([leaf("peer_group", "peer-group/peer-group-name", name()), template()])
        }
        Peer::Template => template(),
        Peer::Group => all([]),
    }
}

fn multihop(peer: Peer) -> Node {
    let (mut enabled, mut hops) = (
        flag("ebgp_multihop", "ebgp-multihop"),
        leaf("ebgp_multihop_max_hop", "ebgp-multihop/max-hop", int(2, 255)).requires("ebgp_multihop"),
    );
    // The successor in 17.18 is known for this place only. Elsewhere the older node still serves.
    if peer == Peer::Neighbor {
        enabled = enabled.before("17.18").or("ebgp-multihop-v2/enable").since("17.18");
        hops = hops.before("17.18").or("ebgp-multihop-v2/max-hop").since("17.18").requires("ebgp_multihop");
    }
    all([enabled.kept_while_required(), hops.default_to(255)])
}

fn local_as() -> Node {
    within(
        "local-as!",
        [
            leaf("local_as", "as-no", asn()).example(64999),
            flag("local_as_no_prepend", "no-prepend").requires("local_as"),
            flag("local_as_replace_as", "replace-as").requires("local_as_no_prepend"),
            flag("local_as_dual_as", "dual-as").requires("local_as"),
        ],
    )
}

fn authentication() -> Node {
    let options = [
        flag("ao_include_tcp_options", "ao/include-tcp-options"),
        flag("ao_accept_mismatch_connections", "ao/accept-ao-mismatch-connections"),
    ];
    choice([
        encoded_secret(["password", "password/text"], ["password_type", "password/enctype"], &["0", "6", "7"]),
        all([leaf("ao_keychain", "ao/keychain-name", name()), all(options).requires("ao_keychain")]),
    ])
}

fn timers() -> Node {
    let seconds = |name, path| leaf(name, path, int(0, 65535));
    within(
        "timers",
        [
            together([
                seconds("timers_keepalive", "keepalive-interval").requires("timers_holdtime").example(10),
                seconds("timers_holdtime", "holdtime").requires("timers_keepalive").example(30),
            ]),
            seconds("timers_minimum_neighbor_holdtime", "minimum-neighbor-hold")
                .requires("timers_holdtime")
                .example(20),
        ],
    )
}

pub(super) fn has_sound_timers(peer: &Value) -> Result<(), String> {
    match peer["timers_keepalive"].as_u64().zip(peer["timers_holdtime"].as_u64()) {
        None | Some((0, 0)) => Ok(()),
        Some((keepalive, holdtime)) if 0 < keepalive && keepalive < holdtime => Ok(()),
        Some(_) => Err("timers_holdtime must be above timers_keepalive, unless both are 0".into()),
    }
}

fn fall_over() -> Node {
    let bfd = [
        choice([flag("fall_over_bfd_multi_hop", "multi-hop"), flag("fall_over_bfd_single_hop", "single-hop")]),
        flag("fall_over_bfd_check_control_plane_failure", "check-control-plane-failure"),
        flag("fall_over_bfd_strict_mode", "strict-mode").disruptive(),
    ];
    within(
        "fall-over",
        [
            flag("fall_over_default_enable", "default/enable"),
            leaf("fall_over_default_route_map", "default/route-map", name()),
            leaf("fall_over_maximum_metric_route_map", "maximum-metric!/route-map", name()),
            with_options("fall_over_bfd", "bfd", bfd),
        ],
    )
}
