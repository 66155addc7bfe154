//! IS-IS.

use linecard_sdk::prelude::*;

use super::section;
use crate::kinds::{name, switch};

pub(crate) const ROUTER_ISIS: Family = section("router_isis", || {
    let title = matching(r"[0-9a-f]{2}(\.[0-9a-f]{4}){3,9}\.00", "49.0001.0000.0000.0001.00");
    let unicast = |family: &str| {
        let line = format!("address-family {family} unicast!");
        group(format!("address_family_{family}"), "", [switch("enabled", line).disruptive()])
    };
    let on_startup = leaf("delay", "set-overload-bit on-startup = {}", int(1, 3600));
    all([
        leaf("instance", "router isis {}!", name()).kept_while_required().disruptive(),
        within(
            "router isis {instance}!",
            [
                leaf("net", "net {}", title).disruptive(),
                leaf("is_type", "is-type = {}", one_of(&["level-1", "level-1-2", "level-2"]))
                    .default_to("level-1-2")
                    .disruptive(),
                switch("log_adjacency_changes", "log-adjacency-changes"),
                group(
                    "set_overload_bit",
                    "",
                    [switch("enabled", "set-overload-bit").disruptive(), group("on_startup", "", [on_startup])],
                )
                .tidy(only_on_startup),
                unicast("ipv4"),
                unicast("ipv6"),
            ],
        )
        .requires("instance"),
    ])
})
.needs(&["system"]);

/// With `on_startup` beside it, AVD's `enabled` does not ask for the bit to stay set.
fn only_on_startup(overload: &mut Value) {
    if overload["enabled"] == true && overload["on_startup"].get("delay").is_some() {
        overload["enabled"] = false.into();
    }
}
