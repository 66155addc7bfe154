//! What is exchanged with a peer in one address family.

use linecard_sdk::prelude::*;

use crate::common::name;
use crate::routing_terms::with_options;

/// A neighbour is in an address family only while it is active there, so `activate` can only be true.
pub(super) fn neighbors(rows: impl IntoIterator<Item = Node>) -> Node {
    let activate = flag("activate", "activate").default_to(true).example(true).check(|active| match active {
        Value::Bool(false) => Err("the device holds no inactive neighbour: leave it out of this address family".into()),
        _ => Ok(()),
    });
    let inherited = leaf("inherit_peer_policy", "inherit/peer-policy", name()).disruptive();
    list("neighbors", "neighbor[id={ip}]", [key("ip", ip()), activate, inherited, all(rows)])
        .plus("activate")
        .disruptive()
}

pub(super) fn peer_groups(rows: impl IntoIterator<Item = Node>) -> Node {
    list("peer_groups", "peer-group/neighbor[id={name}]", [key("name", name()), all(rows)]).disruptive()
}

pub(super) fn template() -> Node {
    all([route_maps("route-map1"), attributes(), unicast(), soft_reconfiguration(), send_community()])
}

/// The settings that every address family has, but for [`send_community`].
pub(super) fn common() -> Node {
    all([route_maps("route-map"), attributes()])
}

fn attributes() -> Node {
    all([
        flag("route_reflector_client", "route-reflector-client"),
        with_options("next_hop_self", "next-hop-self", [flag("next_hop_self_all", "all")]),
        flag("allowas_in", "allowas-in").implied_by(&["allowas_in_as_number"]),
        leaf("allowas_in_as_number", "allowas-in/as-number", int(1, 10)),
        leaf("maximum_prefix", "maximum-prefix/max-prefix-no", int(1, i32::MAX.into())),
        within(
            "maximum-prefix",
            [
                leaf("maximum_prefix_threshold", "threshold", int(1, 100)).default_to(75),
                choice([
                    leaf("maximum_prefix_restart", "restart", int(1, 65535)),
                    flag("maximum_prefix_warning_only", "warning-only"),
                ]),
            ],
        )
        .requires("maximum_prefix"),
    ])
    .disruptive()
}

/// The settings that only the unicast families have.
pub(super) fn unicast() -> Node {
    all([
        with_options(
            "default_originate",
            "default-originate",
            [leaf("default_originate_route_map", "route-map", name())],
        ),
        flag("as_override", "as-override").implied_by(&["as_override_split_horizon"]),
        flag("as_override_split_horizon", "as-override/split-horizon"),
        flag("remove_private_as", "remove-private-as"),
        leaf("weight", "weight", int(0, 65535)),
        leaf("advertisement_interval", "advertisement-interval", int(0, 600)),
        by_direction("prefix_lists", "prefix-list", leaf("name", "prefix-list-name", name())),
    ])
    .disruptive()
}

pub(super) fn next_hop_unchanged() -> Node {
    flag("next_hop_unchanged", "nexthop-unchanged/next-hop-unchanged").disruptive()
}

pub(super) fn soft_reconfiguration() -> Node {
    leaf("soft_reconfiguration", "soft-reconfiguration", one_of(&["inbound"]))
}

fn route_maps(element: &str) -> Node {
    by_direction("route_maps", element, leaf("name", "route-map-name", name()).alias("route_map_name"))
}

/// At most one filter for each direction.
fn by_direction(member: &'static str, element: &str, filter: Node) -> Node {
    let direction = key("direction", one_of(&["in", "out"])).alias("in_out");
    list(member, format!("{element}[inout={{direction}}]"), [direction, filter.required().permanent().disruptive()])
        .disruptive()
}

/// The bare container means `standard`.
pub(super) fn send_community() -> Node {
    leaf("send_community", "send-community!/send-community-where", communities())
        .case("standard", "send-community")
        .disruptive()
}

/// As [`send_community`], for the one address family in which the successor in 17.18 is known.
pub(super) fn send_community_renewed() -> Node {
    leaf("send_community", "send-community-v2/send-community-where", communities())
        .formerly("17.18", "send-community!/send-community-where")
        .case("standard", "send-community")
        .before("17.18")
        .disruptive()
}

fn communities() -> Kind {
    one_of(&["both", "extended", "standard"])
}
