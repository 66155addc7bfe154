//! OSPF processes.

use linecard_sdk::prelude::*;

use crate::common::name;

pub(super) const OSPF: Family = Family::new("ospf", || {
    list(
        "ospf_processes",
        "router/ospf:router-ospf/ospf/process-id[id]",
        [
            key("id", int(1, 65535)),
            key("vrf", name()).optional(),
            leaf("router_id", "router-id", ipv4()).alias("router-id").disruptive(),
            leaf("shutdown", "shutdown", boolean()).default_to(false).disruptive(),
            list(
                "networks",
                "network[ip][wildcard]",
                [
                    key("ip", ipv4()),
                    key("wildcard", ipv4()).example("0.0.0.255"),
                    leaf("area", "area", any_of([int(0, u32::MAX.into()), ipv4()])).disruptive(),
                ],
            )
            .disruptive(),
        ],
    )
    .or("router/ospf:router-ospf/ospf/process-id-vrf[id][vrf]")
    .alias("processes")
    .model("routing.ospf_processes")
    .disruptive()
});
