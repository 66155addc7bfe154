//! IS-IS processes that have a name.

use linecard_sdk::prelude::*;

use crate::common::name;
use crate::routing_terms::with_options;

pub(super) const ISIS: Family = Family::new("isis", || {
    let title = matching(r"[0-9a-f]{2}(\.[0-9a-f]{4}){3,9}\.00", "49.0001.0000.0000.0001.00");
    let styles =
        ["narrow", "transition", "wide"].map(|it| flag(format!("metric_style_{it}"), format!("metric-style/{it}")));
    let on_startup = leaf("set_overload_bit_on_startup", "on-startup/time!/time", int(5, 86400))
        .about("Sets the bit only for so many seconds after a start.");
    list(
        "isis_processes",
        "router/isis:isis-container/isis[area-tag={area_tag}]",
        [
            key("area_tag", name()),
            all([
                leaf("nets", "net[tag={}]", set_of(title)),
                leaf("is_type", "is-type/levels", one_of(&["level-1", "level-1-2", "level-2-only"]))
                    .default_to("level-1-2"),
                choice(styles),
                with_options("set_overload_bit", "set-overload-bit", [on_startup]),
                flag("address_family_ipv6", "address-family/ipv6[v6-address-family-types=unicast]"),
            ])
            .disruptive(),
            leaf("log_adjacency_changes", "log-adj-changes/log-adjacency-changes", boolean()).default_to(true),
            flag("log_adjacency_changes_all", "log-adj-changes/all"),
        ],
    )
    .model("routing.isis_processes")
    .disruptive()
})
.needs(&["system"]);
