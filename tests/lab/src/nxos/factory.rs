//! What a switch holds that no client put there.

use std::sync::Arc;

use serde_json::{Value, json};

use super::classes::{Place, Role};
use super::naming::Properties;
use super::object::Object;
use super::platform::Platform;
use super::values;
use crate::chassis::USERNAME;

/// Each slot, and the number of its ports.
const MODULES: [(u8, u8); 2] = [(1, 64), (2, 8)];

fn object(class: &str, attributes: Value, children: impl IntoIterator<Item = Value>) -> Value {
    json!({class: {"attributes": attributes, "children": Vec::from_iter(children)}})
}

/// The configuration that it starts with.
pub(super) fn config(name: &str, password: &str) -> Value {
    let bare = |class, children: Vec<Value>| object(class, json!({}), children);
    let named = |class, name: &str, children: Vec<Value>| object(class, json!({"name": name}), children);
    let enabled = |class| object(class, json!({"adminSt": "enabled"}), []);
    let ports = MODULES.into_iter().flat_map(|(slot, ports)| (1..=ports).map(move |port| format!("eth{slot}/{port}")));
    let ports = ports.map(|id| object("l1PhysIf", json!({"id": id}), []));
    let roles = named("aaaUserDomain", "all", vec![named("aaaUserRole", "network-admin", vec![])]);
    let user = object("aaaUser", json!({"name": USERNAME, "pwd": values::concealed(password)}), [roles]);
    let address = object("ipv4Addr", json!({"addr": "127.0.0.1/8"}), []);
    let management = named("ipv4Dom", "management", vec![object("ipv4If", json!({"id": "mgmt0"}), [address])]);
    let membership = object("nwRtVrfMbr", json!({"tDn": "sys/inst-management"}), []);
    let children = vec![
        bare("fmEntity", vec![enabled("fmNxapi"), enabled("fmSsh")]),
        bare("aaaUserEp", vec![user]),
        named("l3Inst", "default", vec![]),
        named("l3Inst", "management", vec![]),
        object("mgmtMgmtIf", json!({"id": "mgmt0"}), [membership]),
        bare("ipv4Entity", vec![bare("ipv4Inst", vec![named("ipv4Dom", "default", vec![]), management])]),
        bare("interfaceEntity", ports.collect()),
        bare("bdEntity", vec![object("l2BD", json!({"fabEncap": "vlan-1", "name": "default"}), [])]),
    ];
    named("topSystem", name, children)
}

/// Adds the objects that always exist, and takes away all that belongs to a feature which is off.
pub(super) fn furnish(platform: &Platform, root: &mut Object) {
    let features = root.clone();
    let is_there = |place: &Place| {
        platform.class(&place.class).is_ok_and(|class| class.role == Role::Config)
            && place.features.iter().all(|feature| features.has_feature(feature))
    };
    furnish_below(root, &is_there);
}

fn furnish_below(object: &mut Object, is_there: &impl Fn(&Place) -> bool) {
    let is_fixture = |place: &&Place| place.permanent && place.naming().next().is_none() && is_there(place);
    for place in object.place.children.iter().filter(is_fixture) {
        object.children.entry(place.rn.clone()).or_insert_with(|| Arc::new(Object::new(place, Properties::new())));
    }
    object.children.retain(|_, child| is_there(child.place));
    for child in object.children.values_mut().filter(|child| !child.place.children.is_empty()) {
        furnish_below(Arc::make_mut(child), is_there);
    }
}
