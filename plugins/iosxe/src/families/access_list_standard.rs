//! Standard IPv4 access lists.

use linecard_sdk::packet_filter;
use linecard_sdk::prelude::*;

use super::access_list_extended::LAST_SEQUENCE;
use crate::common::name;
use crate::management::protect_filter;

pub(super) const ACCESS_LIST_STANDARD: Family = Family::new("access_list_standard", || {
    list(
        "standard",
        "ip/access-list/acl:standard[name]",
        [
            key("name", name()),
            list(
                "entries",
                "access-list-seq-rule[sequence]",
                [
                    key("sequence", int(1, LAST_SEQUENCE)),
                    leaf("remark", "remark", text(100)),
                    member("action", one_of(&["permit", "deny"])),
                    within(
                        "{action}/std-ace",
                        [
                            choice([
                                all([
                                    leaf("prefix", "ipv4-address-prefix", ipv4()).example("192.0.2.0"),
                                    leaf("prefix_mask", "mask", ipv4())
                                        .default_to("0.0.0.0")
                                        .requires("prefix")
                                        .example("0.0.0.255"),
                                ]),
                                flag("any", "any"),
                                leaf("host", "host-address", ipv4()),
                            ]),
                            flag("log", "log"),
                        ],
                    ),
                ],
            )
            .example(json!({"action": "permit", "any": true}))
            .whole()
            .check(is_complete)
            .steps(steps)
            .disruptive(),
        ],
    )
    .assess(protect_filter)
    .model("access_lists.standard")
    .disruptive()
});

fn is_complete(entry: &Value) -> Result<(), String> {
    let has_source = entry["any"] == true || entry.get("host").or(entry.get("prefix")).is_some();
    match (entry.get("action"), entry.get("remark")) {
        (Some(_), _) if !has_source => Err("a rule needs any, host or prefix".into()),
        (None, None) => Err("an entry needs an action or a remark".into()),
        _ => Ok(()),
    }
}

fn steps(before: &[Value], after: &[Value]) -> Vec<Vec<Value>> {
    let guards = [json!({"action": "deny", "any": true}), json!({"action": "deny", "host": "255.255.255.255"})];
    packet_filter::steps(before, after, &guards, LAST_SEQUENCE)
}
