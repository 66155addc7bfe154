//! VRFs and static routes.

use linecard_sdk::prelude::*;

use crate::kinds::{any_vrf, field, interface, prefix, vrf_name};
use crate::probe::ROUTING;

pub(crate) const VRF: Family = Family::new("vrf", || {
    list(
        "vrfs",
        "VRF[_={name}]",
        [
            key("name", vrf_name()),
            field("vni", int(0, 16_777_215)).default_to(0).disruptive().about("A VLAN must be mapped to it as well."),
            field("fallback", boolean()).default_to(false),
        ],
    )
    .disruptive()
});

pub(crate) const STATIC_ROUTE: Family = Family::new("static_route", || {
    list(
        "routes",
        "STATIC_ROUTE[_={vrf}|{prefix}]",
        [
            key("vrf", any_vrf()).default_to("default"),
            key("prefix", prefix()),
            for_each_hop("nexthop", "nexthop", ip()),
            for_each_hop("ifname", "ifname", interface()),
            for_each_hop("distance", "distance", int(0, 255)),
            for_each_hop("blackhole", "blackhole", boolean()),
            for_each_hop("nexthop_vrf", "nexthop-vrf", any_vrf()),
        ],
    )
    .with_feature(ROUTING)
    .check(has_lists_alike)
    .disruptive()
})
.needs(&["vrf", "interface_ethernet", "interface_vlan"]);

/// A list that the switch holds as text, with commas between the items.
fn for_each_hop(name: &'static str, path: &'static str, item: Kind) -> Node {
    let split = |list: &Value| {
        let items =
            list.as_array().into_iter().flatten().map(|it| it.as_str().map_or_else(|| it.to_string(), str::to_owned));
        json!({"text": items.collect::<Vec<_>>().join(",")})
    };
    let join = |parts: &Value| Some(parts["text"].as_str()?.split(',').collect());
    computed(name, sequence_of(item), split, join, [leaf("text", path, word(4096))])
        .steps(|_, _| Vec::new())
        .disruptive()
}

fn has_lists_alike(route: &Value) -> Result<(), String> {
    let lengths: Vec<usize> =
        route.as_object().into_iter().flatten().filter_map(|(_, it)| Some(it.as_array()?.len())).collect();
    let are_alike = lengths.windows(2).all(|pair| pair.first() == pair.last());
    if are_alike { Ok(()) } else { Err("its lists must each have one item for each next hop".into()) }
}
