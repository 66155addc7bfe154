//! Tables, keys and fields.

use std::collections::BTreeMap;

use linecard_sdk::{Error, Value};

use crate::gnmi::{self, CONFIG_DB, Gnmi};

/// Each field is text, or a list of text.
pub(crate) type Entry = BTreeMap<String, Value>;
pub(crate) type Table = BTreeMap<String, Entry>;
pub(crate) type Database = BTreeMap<String, Table>;

/// One request for each table, since one that is absent would fail the others.
pub(crate) fn read<'n>(session: &impl Gnmi, names: impl IntoIterator<Item = &'n str>) -> Result<Database, Error> {
    names.into_iter().map(|name| Ok((name.to_owned(), table(session.get(&gnmi::tables(CONFIG_DB, [name]))?)))).collect()
}

pub(crate) fn read_all(session: &impl Gnmi) -> Result<Database, Error> {
    Ok(members(session.get(&gnmi::everything())?).map(|(name, entries)| (name, table(entries))).collect())
}

fn table(entries: Value) -> Table {
    // Redis has no empty hash, so an entry without fields has this one.
    let entry = |fields| members(fields).filter(|(name, _)| name != "NULL").collect();
    members(entries).map(|(key, fields)| (key, entry(fields))).collect()
}

fn members(mut object: Value) -> impl Iterator<Item = (String, Value)> {
    object.as_object_mut().map(std::mem::take).into_iter().flatten()
}

/// The items of a field that is a list, or else its one value.
pub(crate) fn items(field: &Value) -> impl Iterator<Item = &str> {
    field.as_array().map_or(std::slice::from_ref(field), Vec::as_slice).iter().filter_map(Value::as_str)
}
