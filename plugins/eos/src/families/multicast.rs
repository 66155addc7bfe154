//! Multicast routing and PIM.

use linecard_sdk::prelude::*;

use super::section;
use crate::kinds::{ALL_GROUPS, clause, switch};

pub(crate) const ROUTER_MULTICAST: Family = section("router_multicast", || {
    group("ipv4", "router multicast!/ipv4!", [switch("routing", "routing").disruptive()])
})
.needs(&["system"]);

pub(crate) const ROUTER_PIM_SPARSE_MODE: Family = section("router_pim_sparse_mode", || {
    let groups = leaf("groups", "rp address {address} (<>)", set_of(ipv4_prefix()))
        .spelled(&[(ALL_GROUPS, "")])
        .example(json!(["239.0.0.0/8"]))
        .about("`224.0.0.0/4` is all of them.")
        .disruptive();
    let others = list(
        "other_anycast_rp_addresses",
        "anycast-rp <^address> {address} = (register-count <register_count>)",
        [key("address", ipv4()), clause("register_count", int(1, u32::MAX.into())).default_to(10)],
    );
    group(
        "ipv4",
        "router pim sparse-mode!/ipv4!",
        [
            list("rp_addresses", ".", [key("address", ipv4()), groups]).seen_at("groups").disruptive(),
            list("anycast_rps", ".", [key("address", ipv4()), others]).seen_at("other_anycast_rp_addresses"),
        ],
    )
})
.needs(&["router_multicast"]);
