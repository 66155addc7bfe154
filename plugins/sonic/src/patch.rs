//! The Sets that turn some tables into others.

use linecard_sdk::{Error, json};

use crate::database::{self, Database, Entry, Table};
use crate::diagnosis::first_fault;
use crate::gnmi::{Gnmi, Set};

const INVALID: &str = "invalid config";

pub(crate) fn send(session: &impl Gnmi, before: &Database, after: &Database) -> Result<(), Error> {
    let detached = without_moving_interfaces(before, after);
    if detached == *before {
        return change(session, before, after);
    }
    // An interface is not taken down for a move that is bound to fail.
    let mut whole = database::read_all(session)?;
    let was_sound = first_fault(&whole).is_none();
    whole.extend(after.clone());
    if let Some(fault) = first_fault(&whole).filter(|_| was_sound) {
        return Err(Error::Refused(fault));
    }
    change(session, before, &detached)?;
    change(session, &detached, after).or_else(|error| match error {
        Error::Refused(_) | Error::Busy(_) => change(session, &detached, before).and(Err(error)),
        _ => Err(error),
    })
}

fn change(session: &impl Gnmi, before: &Database, after: &Database) -> Result<(), Error> {
    let set = between(before, after);
    if set == Set::default() { Ok(()) } else { session.set(&set.to_edit()).map_err(|it| explain(session, after, it)) }
}

/// A switch passes over a move to another VRF or tag unless the interface is removed first.
fn without_moving_interfaces(before: &Database, after: &Database) -> Database {
    let mut detached = before.clone();
    for (name, table) in detached.iter_mut().filter(|(name, _)| name.ends_with("INTERFACE")) {
        let moves = |interface: &str| {
            let [old, new] = [before, after].map(|it| it.get(name)?.get(interface));
            old.zip(new).is_some_and(|(old, new)| ["vrf_name", "vlan"].iter().any(|it| old.get(*it) != new.get(*it)))
        };
        table.retain(|key, _| !moves(key.split('|').next().unwrap_or_default()));
    }
    detached
}

fn between(before: &Database, after: &Database) -> Set {
    let (mut set, none) = (Set::default(), Table::new());
    for (name, new) in after {
        match before.get(name).unwrap_or(&none) {
            old if old == new => {}
            // A table may not be empty, and before 202511 none is made on the way to an entry.
            _ if new.is_empty() => set.deletes.push(vec![name.clone()]),
            old if old.is_empty() => set.updates.push((vec![name.clone()], json!(new))),
            old => add_entries(&mut set, name, old, new),
        }
    }
    set
}

fn add_entries(set: &mut Set, table: &str, old: &Table, new: &Table) {
    set.deletes.extend(old.keys().filter(|key| !new.contains_key(*key)).map(|key| vec![table.into(), key.clone()]));
    for (key, entry) in new {
        match old.get(key) {
            Some(earlier) => add_fields(set, [table, key], earlier, entry),
            None => set.updates.push((vec![table.into(), key.clone()], json!(entry))),
        }
    }
}

/// An update of the entry would wipe what others have put in it since it was read.
fn add_fields(set: &mut Set, [table, key]: [&str; 2], old: &Entry, new: &Entry) {
    let names = |field: &String| vec![table.into(), key.into(), field.clone()];
    set.deletes.extend(old.keys().filter(|field| !new.contains_key(*field)).map(names));
    let changed = new.iter().filter(|(field, value)| old.get(*field) != Some(value));
    set.updates.extend(changed.map(|(field, value)| (names(field), value.clone())));
}

/// A switch checks its whole configuration, and does not say what it found.
fn explain(session: &impl Gnmi, tables: &Database, error: Error) -> Error {
    let Error::Refused(said) = &error else { return error };
    let whole = said.contains(INVALID).then(|| database::read_all(session).ok()).flatten();
    let fault = whole.and_then(|mut whole| {
        whole.extend(tables.clone());
        first_fault(&whole)
    });
    fault.map_or_else(|| error.clone(), |fault| Error::Refused(format!("{fault}. {said}")))
}

#[cfg(test)]
mod tests {
    use linecard_sdk::serde_json;

    use super::*;

    fn set(before: &str, after: &str) -> String {
        let [before, after] = [before, after].map(|text| serde_json::from_str(text).unwrap());
        let Set { deletes, updates } = between(&before, &after);
        let deletes = deletes.iter().map(|names| format!("-{}", names.join("/")));
        deletes
            .chain(updates.iter().map(|(names, value)| format!("{}={value}", names.join("/"))))
            .collect::<Vec<_>>()
            .join(" ")
    }

    #[test]
    fn a_set_names_no_more_than_changes() {
        let vlan = r#"{"VLAN": {"Vlan2": {"vlanid": "2", "alias": "a"}}}"#;
        assert_eq!(
            set(vlan, r#"{"VLAN": {"Vlan2": {"vlanid": "2", "mtu": "9"}}}"#),
            r#"-VLAN/Vlan2/alias VLAN/Vlan2/mtu="9""#
        );
        assert_eq!(set(vlan, r#"{"VLAN": {"Vlan3": {}}}"#), "-VLAN/Vlan2 VLAN/Vlan3={}");
    }

    #[test]
    fn the_first_and_the_last_entry_go_with_their_table() {
        let [none, one] = [r#"{"VRF": {}}"#, r#"{"VRF": {"VrfA": {}}}"#];
        assert_eq!([set(none, one), set(one, none)], [r#"VRF={"VrfA":{}}"#, "-VRF"]);
    }
}
