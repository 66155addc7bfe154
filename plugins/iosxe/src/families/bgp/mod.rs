//! BGP: the one process that a device can run.

mod address_family;
mod policy;
mod session;

use linecard_sdk::prelude::*;

use crate::common::{interface_choice, name};
use crate::routing_terms::uint32;
use session::Peer;

pub(super) const BGP: Family = Family::new("bgp", || {
    let rows = [process(), best_path(), peers(), templates(), monitoring(), address_family::address_families()];
    // No row has an order, so a neighbour and its filters arrive in one request.
    all([
        leaf("as_number", "router/bgp:bgp[id={}]!*", asn())
            .about("Withdrawing it removes the process only if nothing else is left in it.")
            .kept_while_required()
            .assess(warn_of_restart),
        within("router/bgp:bgp[id={as_number}]", rows).requires("as_number"),
    ])
})
.needs(&[
    "route_map",
    "system",
    "vrf",
    "ospf",
    "interface_ethernet",
    "interface_loopback",
    "interface_port_channel",
    "interface_vlan",
])
.model("routing.bgp");

fn warn_of_restart(review: &Review<'_>) -> Option<(Impact, String)> {
    review.change.before.as_ref().map(|_| (Impact::Disruptive, "ends the process and all its sessions".into()))
}

fn process() -> Node {
    all([
        router_id(),
        leaf("cluster_id", "bgp/cluster-id", cluster_id()).disruptive(),
        leaf("default_ipv4_unicast", "bgp/default/ipv4-unicast", boolean()).default_to(true).disruptive(),
        leaf("default_route_target_filter", "bgp/default/route-target/filter", boolean()).default_to(true).disruptive(),
        leaf("log_neighbor_changes", "bgp/log-neighbor-changes", boolean()).default_to(true),
        flag("graceful_restart", "bgp/gr-options/graceful-restart"),
        leaf("update_delay", "bgp/update-delay", int(1, 3600)).default_to(120),
        together([
            leaf("timers_keepalive", "timers/bgp/keepalive-interval", int(0, 65535)).default_to(60).example(30),
            leaf("timers_holdtime", "timers/bgp/holdtime", int(0, 65535)).default_to(180).example(90),
        ]),
    ])
}

fn router_id() -> Node {
    choice([
        leaf("router_id", "bgp/router-id/ip-id", ipv4()),
        interface_choice("router_id_interface", "bgp/router-id/interface"),
    ])
    .disruptive()
}

fn cluster_id() -> Kind {
    any_of([ipv4(), int(1, 4_294_967_294)])
}

fn best_path() -> Node {
    within(
        "bgp",
        [
            leaf("default_local_preference", "default/local-preference", uint32(0)).default_to(100),
            leaf("bestpath_as_path", "bestpath/as-path", one_of(&["ignore", "multipath-relax"])),
            flag("bestpath_compare_routerid", "bestpath/compare-routerid"),
            flag("always_compare_med", "always-compare-med"),
            flag("deterministic_med", "deterministic-med"),
        ],
    )
    .disruptive()
}

fn peers() -> Node {
    let range = [key("prefix", any_of([ipv4_prefix(), ipv6_prefix()])), key("peer_group", name())];
    all([
        list("peer_groups", "peer-group/neighbor[id={name}]", [key("name", name()), session::settings(Peer::Group)])
            .plus("peer-group"),
        list("neighbors", "neighbor[id={ip}]", [key("ip", ip()), session::settings(Peer::Neighbor)])
            .check(session::has_sound_timers),
        list("listen_ranges", "bgp/listen/range[network-range={prefix}][peer-group={peer_group}]", range),
        leaf("listen_limit", "bgp/listen/limit", int(1, 10000)).default_to(100),
    ])
    .disruptive()
}

fn templates() -> Node {
    all([
        list(
            "peer_session_templates",
            "template/peer-session[name={template_name}]",
            [key("template_name", name()), session::settings(Peer::Template)],
        )
        .check(session::has_sound_timers),
        list("template_peer_policies", "template/peer-policy[name]", [key("name", name()), policy::template()]),
    ])
    .disruptive()
}

fn monitoring() -> Node {
    let seconds = |name, path| leaf(name, path, int(1, 3600));
    list(
        "bmp_servers",
        "bmp/server[id]",
        [
            key("id", int(1, 4)),
            together([
                leaf("address", "address-config/address", ip()).requires("port_number"),
                leaf("port_number", "address-config/port-number", int(1, 65535)).requires("address"),
            ]),
            flag("activate", "activate").requires("address"),
            leaf("description", "description", text(80)),
            seconds("failure_retry_delay", "failure-retry-delay").default_to(600),
            seconds("flapping_delay", "flapping-delay").default_to(1800),
            seconds("initial_delay", "initial-delay").default_to(600),
            seconds("stats_reporting_period", "stats-reporting-period"),
            interface_choice("update_source_interface", "update-source"),
        ],
    )
}
