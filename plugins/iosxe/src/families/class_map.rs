//! Class maps, for QoS and for the control of subscriber sessions.

use linecard_sdk::prelude::*;

use crate::common::name;
use crate::routing_terms::items;
use linecard_sdk::packet_names::{DSCP, PRECEDENCES};

const TYPES: &[&str] = &["access-control", "appnav", "control", "inspect", "multicast-flows", "stack", "traffic"];

pub(super) const CLASS_MAP: Family = Family::new("class_map", || {
    list(
        "class_maps",
        "policy/policy:class-map[name]",
        [
            key("name", word(205)),
            leaf("type", "type", one_of(TYPES)).disruptive(),
            flag("subscriber", "subscriber").when("type", "control").disruptive(),
            leaf("prematch", "prematch", one_of(&["match-all", "match-any", "match-none"]))
                .required()
                .permanent()
                .disruptive(),
            leaf("description", "description", text(200)),
            group("match", "match", [all([packets(), access_groups(), sessions()]).disruptive()]),
        ],
    )
    .model("policy.class_maps")
    .disruptive()
})
.needs(&["access_list_standard", "access_list_extended"]);

fn packets() -> Node {
    let (dscp, precedence) = (|| set_of(named(DSCP, 0, 63)), || set_of(numbered(PRECEDENCES, 0, 7)));
    all([
        leaf("dscp", "dscp", dscp()),
        leaf("ip_dscp", "ip/dscp", dscp()).example(json!(["ef", "af41"])),
        leaf("precedence", "precedence", precedence()),
        leaf("ip_precedence", "ip/precedence", precedence()).example(json!([5, 6])),
        leaf("cos", "cos", set_of(int(0, 7))),
        leaf("qos_groups", "qos-group", set_of(int(0, 99))),
        leaf("protocols", "protocol/protocols-list[protocols={}]", set_of(name())),
        // The class maps that it names must exist by then.
        leaf("class_maps", "class-map", set_of(name())).order(1),
    ])
}

/// The device keeps numbered lists apart from named ones, and before 17.18 takes only one.
fn access_groups() -> Node {
    let numbers = leaf("numbers", "index_list", set_of(int(1, 2699)))
        .formerly("17.18", "index")
        .only_if("numbers", |numbers| numbers.get(1).is_none());
    let parts = [within("access-group", [numbers, leaf("names", "name", set_of(name()))])];
    computed("access_groups", set_of(any_of([int(1, 2699), word(64)])), split_groups, join_groups, parts)
        .alias("access_groups_legacy")
        .steps(remove_number_first)
}

fn split_groups(groups: &Value) -> Value {
    let (numbers, names): (Vec<Value>, Vec<Value>) = items(groups).iter().cloned().partition(Value::is_number);
    [("numbers", numbers), ("names", names)].into_iter().filter(|(_, part)| !part.is_empty()).collect()
}

fn join_groups(parts: &Value) -> Option<Value> {
    Some(items(&parts["numbers"]).iter().chain(items(&parts["names"])).cloned().collect())
}

/// One request cannot both remove and set the leaf that holds the number.
fn remove_number_first(before: &[Value], after: &[Value]) -> Vec<Vec<Value>> {
    let has_own_number = |one: &[Value], other: &[Value]| one.iter().any(|it| it.is_number() && !other.contains(it));
    let between = before.iter().filter(|group| !group.is_number() || after.contains(group)).cloned().collect();
    if has_own_number(before, after) && has_own_number(after, before) { vec![between] } else { Vec::new() }
}

fn sessions() -> Node {
    let conditions = [
        "authorization-status/authorized",
        "authorization-status/unauthorized",
        "method/dot1x",
        "method/mab",
        "result-type/aaa-timeout",
        "result-type/success",
        "result-type/method/dot1x/agent-not-found",
        "result-type/method/dot1x/authoritative",
        "result-type/method/dot1x/method-timeout",
        "result-type/method/mab/authoritative",
    ];
    all([
        all(conditions.map(|path| flag(path.replace(['/', '-'], "_"), path))),
        leaf(
            "authorizing_method_priority_greater_than",
            "authorizing-method-priority/greater-than",
            set_of(int(1, 254)),
        ),
        list(
            "activated_service_templates",
            "activated-service-template[service-name={service_name}]",
            [key("service_name", name())],
        ),
    ])
}
