//! What Network as Code writes in its own way, and `normalize` turns into the table's keys.

use linecard_sdk::kind::Vlans;
use linecard_sdk::prelude::*;
use linecard_sdk::serde_json::Map;
use linecard_sdk::{Error, Path, Step, invalid};

use crate::table::{List, Scope, Spelling, interface_id};

/// The endings of the two keys that give an interface.
pub(crate) const HALVES: [&str; 2] = ["type", "id"];
const RENDEZVOUS_POINT: &str = "pimStaticRP";
const ALL_GROUPS: &str = "224.0.0.0/4";

/// The keys that an entry of this class may have beside the table's.
pub(crate) fn members(class: &str) -> Vec<Node> {
    let about = "Short for one entry of group_lists.";
    let members = [("group_list", ipv4_prefix()), ("bidir", boolean()), ("override", boolean())];
    members
        .into_iter()
        .filter(|_| class == RENDEZVOUS_POINT)
        .map(|(name, kind)| member(name, kind).about(about))
        .collect()
}

/// Rewrites one object of a layer. What is malformed stays, for the table to refuse.
pub(crate) fn expand(scope: &Scope, object: &mut Value, path: &Path) -> Result<(), Error> {
    let keys = scope.keys.iter().map(|key| (key.name, &key.codec));
    let codecs = keys.chain(scope.rows.iter().map(|row| (row.name, &row.codec)));
    for (name, _) in codecs.filter(|(_, codec)| codec.spelling == Spelling::Interface) {
        if let Some((holder, name, path)) = descend(object, name, path) {
            join_interface(holder, name, path)?;
        }
    }
    for list in &scope.lists {
        let Some((holder, name, path)) = descend(object, list.name, path) else { continue };
        if let Some(Value::Array(entries)) = holder.get_mut(name) {
            expand_entries(list, name, entries, &path)?;
        }
    }
    Ok(())
}

/// The object that holds a member whose name has dots, the last part of that name, and the way there.
fn descend<'v, 'n>(
    object: &'v mut Value,
    name: &'n str,
    path: &Path,
) -> Option<(&'v mut Map<String, Value>, &'n str, Path)> {
    let mut names: Vec<&str> = name.split('.').collect();
    let last = names.pop()?;
    let holder = names.iter().try_fold(object, |object, name| object.get_mut(name))?.as_object_mut()?;
    Some((holder, last, path.iter().cloned().chain(names.into_iter().map(Step::member)).collect()))
}

fn expand_entries(list: &List, name: &str, entries: &mut Vec<Value>, path: &Path) -> Result<(), Error> {
    if let Some(key) = list.scope.keys.iter().find(|key| key.codec.spelling == Spelling::Vlans) {
        *entries = std::mem::take(entries).into_iter().flat_map(|entry| one_for_each_vlan(entry, key.name)).collect();
    }
    for entry in entries {
        let step = Step::entry(name, list.scope.keys.iter().map(|key| key.name), entry);
        let path = [&path[..], &[step]].concat();
        expand(&list.scope, entry, &path)?;
        let is_rendezvous_point = list.path.segments.last().is_some_and(|it| it.class == RENDEZVOUS_POINT);
        if let Some(entry) = entry.as_object_mut().filter(|it| is_rendezvous_point && !it.contains_key("$unset")) {
            gather_groups(entry);
        }
    }
    Ok(())
}

fn one_for_each_vlan(entry: Value, key: &str) -> Vec<Value> {
    let Some(vlans) = entry.get(key).and_then(Vlans::from_value) else { return vec![entry] };
    let with_vlan = |id: u16| {
        let mut entry = entry.clone();
        entry[key] = id.to_string().into();
        entry
    };
    vlans.ids().map(with_vlan).collect()
}

fn join_interface(object: &mut Map<String, Value>, name: &str, path: Path) -> Result<(), Error> {
    let names = HALVES.map(|half| format!("{name}_{half}"));
    let [kind, number] = names.each_ref().map(|name| object.remove(name));
    let spell = |half: Value| half.as_str().map_or_else(|| half.to_string(), str::to_owned);
    let fault = |half: &str, message: String| invalid([path, vec![Step::member(half)]].concat(), message);
    let id = match (kind.map(spell), number.map(spell)) {
        (None, None) => return Ok(()),
        (Some(_), None) => return Err(fault(&names[0], format!("needs {} beside it", names[1]))),
        (None, Some(_)) => return Err(fault(&names[1], format!("needs {} beside it", names[0]))),
        (Some(kind), Some(number)) => interface_id(&(kind + &number)),
    };
    match id.map(|id| object.insert(name.to_owned(), id.into())) {
        Some(None) => Ok(()),
        Some(Some(_)) => Err(fault(&names[0], format!("says what {name} says, which is also set"))),
        None => Err(fault(&names[0], "expected ethernet, loopback, mgmt, port-channel or vlan, and a number".into())),
    }
}

/// A rendezvous point that names no groups serves them all.
fn gather_groups(entry: &mut Map<String, Value>) {
    let mut groups: Map<_, _> =
        ["group_list", "bidir", "override"].into_iter().filter_map(|name| entry.remove_entry(name)).collect();
    if !groups.is_empty() || !entry.contains_key("group_lists") {
        groups.entry("group_list").or_insert(ALL_GROUPS.into());
        if let Value::Array(lists) = entry.entry("group_lists").or_insert(json!([])) {
            lists.push(groups.into());
        }
    }
}
