//! IPv6 access lists. Network as Code has none, so their keys follow those of the extended lists.

use linecard_sdk::packet_filter;
use linecard_sdk::packet_names::DSCP;
use linecard_sdk::prelude::*;

use super::access_list_extended::{LAST_SEQUENCE, is_complete, ports};
use crate::common::name;
use crate::management::protect_filter;

const PROTOCOLS: &[(&str, i64)] =
    &[("tcp", 6), ("udp", 17), ("esp", 50), ("ahp", 51), ("icmp", 58), ("pcp", 108), ("sctp", 132)];

pub(super) fn lists() -> Node {
    let rule = within(
        "ace-rule",
        [
            leaf("action", "action", one_of(&["permit", "deny"])),
            leaf("protocol", "protocol", any_of([named(PROTOCOLS, 0, 255), one_of(&["ipv6"])])),
            endpoint("source", "src", "any"),
            endpoint("destination", "dst", "destination-any"),
            all(["established", "fragments", "log"].map(|name| flag(name, name))),
            leaf("dscp", "dscp", named(DSCP, 0, 63)),
        ],
    );
    let entries = list(
        "entries",
        "access-list-seq-rule[sequence]",
        [key("sequence", int(1, LAST_SEQUENCE)), choice([leaf("remark", "remark", text(100)), rule])],
    )
    .example(json!({"action": "permit", "protocol": "tcp", "source": {"any": true}, "destination": {"any": true}}))
    .whole()
    .check(is_complete)
    .steps(steps)
    .disruptive();
    list("ipv6", "ipv6/access-list/acl:named-acl[name]", [key("name", name()), entries])
        .assess(protect_filter)
        .disruptive()
}

fn endpoint(role: &'static str, side: &str, any: &'static str) -> Node {
    let addresses = [
        leaf("prefix", format!("{role}-prefix"), ipv6_prefix()),
        flag("any", any),
        leaf("host", format!("{role}-host"), ipv6()),
    ];
    group(role, "", [choice(addresses), ports(side)])
}

/// The guards deny only protocols that are hardly used, since a list ends by letting neighbour discovery through.
fn steps(before: &[Value], after: &[Value]) -> Vec<Vec<Value>> {
    let deny = |protocol| json!({"action": "deny", "protocol": protocol, "source": {"any": true}, "destination": {"any": true}});
    packet_filter::steps(before, after, &["pcp", "sctp"].map(deny), LAST_SEQUENCE)
}
