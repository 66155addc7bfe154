//! What SONiC's YANG models demand of CONFIG_DB, from the table that `derive_sonic.py` makes.

use std::collections::{BTreeMap, BTreeSet};
use std::io;

use flate2::read::GzDecoder;
use serde::Deserialize;
use serde_json::Value;

use super::Release;
use super::database::{Database, Entry};
use crate::yang::Type;

/// Lists in the models that CONFIG_DB keeps as one string.
const JOINED: [(&str, char); 7] = [
    ("adv_speeds", ','),
    ("adv_interface_types", ','),
    ("src_intf", ';'),
    ("src_ip", ','),
    ("prefixes_v4", ','),
    ("prefixes_v6", ','),
    ("profile_list", ','),
];

#[derive(Deserialize)]
pub(super) struct Model(BTreeMap<String, Vec<Shape>>);

/// One form of entry. Without keys it is the single entry of its name.
#[derive(Deserialize)]
struct Shape {
    name: String,
    keys: Vec<String>,
    most: Option<usize>,
    /// Its fields are named by the user, as in a map of priorities to queues.
    open: bool,
    columns: BTreeMap<String, Column>,
}

/// A field, or a part of the key.
#[derive(Default, Deserialize)]
#[serde(default)]
struct Column {
    alternatives: Vec<Alternative>,
    many: bool,
    mandatory: bool,
    most: Option<usize>,
    cases: BTreeMap<String, String>,
}

#[derive(Deserialize)]
struct Alternative {
    r#type: Type,
    refers: Option<Reference>,
}

#[derive(Deserialize)]
struct Reference {
    shape: String,
    column: String,
    /// A column in which both entries must agree, if any.
    sharing: Vec<String>,
}

/// An entry, with the values of its key and its fields by column.
struct Row<'a> {
    place: String,
    shape: &'a Shape,
    values: BTreeMap<&'a str, Vec<&'a str>>,
}

/// Each value that can be referred to, as shape, column and value, with the VRF of its entry and with none.
type Referents<'a> = BTreeSet<(&'a str, &'a str, &'a str, Option<&'a str>)>;

impl Model {
    pub(super) fn read(table: &[u8]) -> io::Result<Self> {
        Ok(serde_json::from_str(&io::read_to_string(GzDecoder::new(table))?)?)
    }

    pub(super) fn has(&self, table: &str, release: Release) -> bool {
        self.0.contains_key(table) && release.models(table)
    }

    /// Tables without a model are passed over.
    pub(super) fn check(&self, config: &Database, release: Release) -> Result<(), String> {
        let mut rows = Vec::new();
        for (name, table) in config.iter().filter(|(name, _)| self.has(name, release)) {
            let (first, shapes) = (rows.len(), &self.0[name]);
            for (key, entry) in table {
                let place = format!("{name}|{key}");
                if let Some(field) = entry.keys().find(|field| !release.models(&format!("{name}/{field}"))) {
                    return Err(format!("{place}: unknown field {field}"));
                }
                rows.push(fit(shapes, place, key, entry)?);
            }
            for shape in shapes {
                let count = rows[first..].iter().filter(|row| row.shape.name == shape.name).count();
                if shape.most.is_some_and(|most| count > most) {
                    return Err(format!("{name}: too many entries"));
                }
            }
        }
        let referents: Referents<'_> = rows.iter().flat_map(Row::referents).collect();
        rows.iter().try_for_each(|row| row.check(&referents).map_err(|why| format!("{}: {why}", row.place)))
    }
}

/// Takes the first shape that has the key's form and all the fields.
fn fit<'a>(shapes: &'a [Shape], place: String, key: &'a str, entry: &'a Entry) -> Result<Row<'a>, String> {
    let mut problem = "no such form of key".to_owned();
    let single = shapes.iter().filter(|shape| shape.keys.is_empty() && shape.name == key);
    for shape in single.chain(shapes.iter().filter(|shape| shape.keys.len() == key.split('|').count())) {
        match shape.values(key, entry) {
            Ok(values) => return Ok(Row { place, shape, values }),
            Err(why) => problem = why,
        }
    }
    Err(format!("{place}: {problem}"))
}

impl Shape {
    fn values<'a>(&'a self, key: &'a str, entry: &'a Entry) -> Result<BTreeMap<&'a str, Vec<&'a str>>, String> {
        let parts = self.keys.iter().zip(key.split('|'));
        let mut values: BTreeMap<_, _> = parts.map(|(name, part)| (name.as_str(), vec![part])).collect();
        for (field, value) in entry.iter().filter(|_| !self.open) {
            let column = self.columns.get(field).filter(|_| !self.keys.contains(field));
            let column = column.ok_or_else(|| format!("unknown field {field}"))?;
            let separator = JOINED.iter().find(|(name, _)| name == field).map(|(_, separator)| *separator);
            let items = match (value, column.many) {
                (Value::String(text), false) => Some(vec![text.as_str()]),
                (Value::String(text), true) => separator.map(|at| text.split(at).map(str::trim).collect()),
                (Value::Array(items), true) => items.iter().map(Value::as_str).collect(),
                _ => None,
            };
            let mut items = items.ok_or_else(|| format!("{field} is of the wrong JSON type"))?;
            items.retain(|item| !column.many || !item.is_empty());
            values.insert(field, items);
        }
        Ok(values)
    }
}

impl<'a> Row<'a> {
    fn first(&self, column: &str) -> Option<&'a str> {
        self.values.get(column)?.first().copied()
    }

    fn referents(&self) -> Vec<(&'a str, &'a str, &'a str, Option<&'a str>)> {
        let (shape, scopes) = (self.shape.name.as_str(), [None, self.first("vrf_name")]);
        let values = self.values.iter().flat_map(|(column, items)| items.iter().map(move |item| (*column, *item)));
        values.flat_map(|(column, item)| scopes.map(|scope| (shape, column, item, scope))).collect()
    }

    fn check(&self, referents: &Referents<'a>) -> Result<(), String> {
        let mut cases = BTreeMap::new();
        for (name, column) in &self.shape.columns {
            let Some(items) = self.values.get(name.as_str()) else {
                if column.mandatory && !self.shape.open {
                    return Err(format!("{name} is mandatory"));
                }
                continue;
            };
            let distinct = items.iter().collect::<BTreeSet<_>>().len();
            if distinct < items.len() || column.most.is_some_and(|most| distinct > most) {
                return Err(format!("{name} has too many items, or one twice"));
            }
            if column.cases.iter().any(|(choice, case)| cases.insert(choice, case).is_some_and(|other| other != case)) {
                return Err(format!("{name} and another field are cases of one choice"));
            }
            let fits = |item: &&&str| column.alternatives.iter().any(|it| self.may_be(it, item, referents));
            if let Some(item) = items.iter().find(|item| !fits(item)) {
                return Err(format!("{name} cannot be {item:?}"));
            }
        }
        Ok(())
    }

    fn may_be(&self, alternative: &Alternative, item: &str, referents: &Referents<'_>) -> bool {
        let is_found = |to: &Reference| {
            let scope = to.sharing.first().and_then(|column| self.first(column));
            referents.contains(&(to.shape.as_str(), to.column.as_str(), item, scope))
        };
        alternative.r#type.canonical(item).is_some() && alternative.refers.as_ref().is_none_or(is_found)
    }
}
