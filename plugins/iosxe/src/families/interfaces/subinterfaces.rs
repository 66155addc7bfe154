//! Subinterfaces. Intent has them inside their parent, and the device beside it.

use linecard_sdk::prelude::*;

use super::{addressing, any_interface, first_hop, layer, lockout, routing, service_policies};
use crate::common::interface_id;

pub(super) fn of_ethernet() -> Node {
    let layer = layer("A switch's model demands false before an address or a VRF, as it does for a port.");
    list_at("../{type}[name={id}.{number}]", all([layer, ipv4_with([addressing::dhcp_relay()]), routing::mpls()]))
}

pub(super) fn of_port_channel() -> Node {
    list_at("../Port-channel-subinterface/Port-channel[name={id}.{number}]", ipv4_with([]))
}

fn ipv4_with(rows: impl IntoIterator<Item = Node>) -> Node {
    group("ipv4", "ip", [addressing::ipv4_address(), addressing::ipv4_forwarding(), addressing::helpers(), all(rows)])
}

fn list_at(path: &'static str, own_rows: Node) -> Node {
    list(
        "subinterfaces",
        path,
        [
            key("number", int(1, u32::MAX.into()))
                .alias_as("id", interface_id(), |id| id)
                .about("What follows the dot. `id` takes the whole number, as in \"1/0/1.10\".")
                .example(10),
            leaf("encapsulation_dot1q_vlan_id", "encapsulation/dot1Q/vlan-id", int(1, 4094)).disruptive(),
            any_interface(),
            own_rows,
            service_policies(),
            routing::bfd(),
            routing::isis(),
            first_hop::vrrp(),
        ],
    )
    .disruptive()
    .assess(lockout::protect_address)
}

/// Moves each entry such as `1.10` into its parent, and shortens the whole numbers of those already there.
pub(super) fn nest(list: &mut Value) {
    let Value::Array(entries) = list else { return };
    let (children, mut parents): (Vec<Value>, Vec<Value>) =
        std::mem::take(entries).into_iter().partition(|entry| id_of(entry).is_some_and(|id| id.contains('.')));
    for child in children {
        if adopt(&mut parents, &child).is_none() {
            parents.push(child);
        }
    }
    for parent in &mut parents {
        shorten_ids(parent);
    }
    *entries = parents;
}

fn id_of(entry: &Value) -> Option<String> {
    let id = interface_id().canonical(entry.get("id").or(entry.get("name"))?)?;
    id.as_str().map(str::to_owned)
}

fn adopt(parents: &mut Vec<Value>, child: &Value) -> Option<()> {
    let id = id_of(child)?;
    let (parent_id, _) = id.split_once('.')?;
    let mut child = child.as_object()?.clone();
    let kind = child.remove("type");
    child.remove("name");
    child.insert("id".into(), id.as_str().into());

    let is_parent = |entry: &Value| entry.get("type") == kind.as_ref() && id_of(entry).as_deref() == Some(parent_id);
    if !parents.iter().any(is_parent) {
        parents.push([("id", parent_id.into())].into_iter().chain(kind.clone().map(|kind| ("type", kind))).collect());
    }
    let parent = parents.iter_mut().find(|entry| is_parent(entry))?.as_object_mut()?;
    parent.entry("subinterfaces").or_insert(json!([])).as_array_mut()?.push(child.into());
    Some(())
}

/// An id under another parent's number stays whole, and is refused for that.
fn shorten_ids(parent: &mut Value) -> Option<()> {
    let prefix = id_of(parent)? + ".";
    for id in parent.get_mut("subinterfaces")?.as_array_mut()?.iter_mut().filter_map(|child| child.get_mut("id")) {
        if let Some(number) = id.as_str().and_then(|id| id.strip_prefix(&prefix)) {
            *id = number.into();
        }
    }
    Some(())
}
