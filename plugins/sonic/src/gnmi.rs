//! The requests that the gNMI server of SONiC takes.

use linecard_sdk::bindings::gnmi::{self as host, DataType, Edit, Element, Encoding, Path, Query, Update};
use linecard_sdk::{Error, Value};

pub(crate) const CONFIG_DB: &str = "CONFIG_DB";
/// The target that knows the release. It is no database.
pub(crate) const OTHERS: &str = "OTHERS";

/// Changes to CONFIG_DB, each behind the names of its table, key and field. An update overwrites what it names.
#[derive(Debug, Default, PartialEq)]
pub(crate) struct Set {
    pub(crate) deletes: Vec<Vec<String>>,
    pub(crate) updates: Vec<(Vec<String>, Value)>,
}

/// A session with a switch.
pub trait Gnmi {
    /// The JSON at a path, or null if nothing is there.
    fn get(&self, query: &Query) -> Result<Value, Error>;

    fn set(&self, edit: &Edit) -> Result<(), Error>;
}

/// The session that the host holds. It exists only inside a component.
pub struct Host;

impl Gnmi for Host {
    fn get(&self, query: &Query) -> Result<Value, Error> {
        match host::get(query, DataType::All)?.pop().map(|update| update.value) {
            None => Ok(Value::Null),
            Some(host::Value::JsonIetf(text) | host::Value::Json(text)) if let Ok(value) = text.parse() => Ok(value),
            Some(_) => Err(Error::Failed("the device's reply is not JSON".into())),
        }
    }

    fn set(&self, edit: &Edit) -> Result<(), Error> {
        host::set(edit)
    }
}

fn elements<'n>(names: impl IntoIterator<Item = &'n str>) -> Vec<Element> {
    names.into_iter().map(|name| Element { name: name.into(), keys: Vec::new() }).collect()
}

fn path<'n>(database: &'n str, names: impl IntoIterator<Item = &'n str>) -> Path {
    Path { origin: "sonic-db".into(), elements: elements([database, "localhost"].into_iter().chain(names)) }
}

/// Whole tables. A read of anything smaller fails for an entry without fields, and is not escaped.
pub(crate) fn tables<'n>(database: &'n str, tables: impl IntoIterator<Item = &'n str>) -> Query {
    let paths = tables.into_iter().map(|table| path(database, [table])).collect();
    Query { target: None, paths, encoding: Encoding::JsonIetf }
}

pub(crate) fn everything() -> Query {
    Query { paths: vec![path(CONFIG_DB, [])], ..tables(CONFIG_DB, []) }
}

/// Something that the target `OTHERS` knows.
pub(crate) fn other(names: [&str; 2]) -> Query {
    let path = Path { origin: String::new(), elements: elements(names) };
    Query { target: Some(OTHERS.into()), paths: vec![path], encoding: Encoding::JsonIetf }
}

impl Set {
    /// The server makes a JSON Pointer of each path, without escaping it.
    pub(crate) fn to_edit(&self) -> Edit {
        let pointer = |names: &Vec<String>| {
            let escaped: Vec<String> = names.iter().map(|name| name.replace('~', "~0").replace('/', "~1")).collect();
            path(CONFIG_DB, escaped.iter().map(String::as_str))
        };
        let update = |(names, value): &(_, Value)| Update {
            path: pointer(names),
            value: host::Value::JsonIetf(value.to_string()),
        };
        Edit {
            target: None,
            deletes: self.deletes.iter().map(pointer).collect(),
            replaces: Vec::new(),
            updates: self.updates.iter().map(update).collect(),
            commit: None,
        }
    }
}
