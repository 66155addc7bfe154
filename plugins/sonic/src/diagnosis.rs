//! Finds what keeps a configuration from passing the models: a field that they lack, or a reference to nothing.

use crate::database::{Database, Entry, items};

const FIELDS: &str = include_str!("../fields.txt");
/// Their keys are secrets.
const UNSHOWN: &str = "SNMP_COMMUNITY";

/// A line of `fields.txt`.
struct Shape {
    table: &'static str,
    key: Vec<Column>,
    fields: Vec<Column>,
}

/// A name, and the tables that its value refers to.
type Column = (&'static str, &'static str);

pub(crate) fn first_fault(database: &Database) -> Option<String> {
    let shapes: Vec<Shape> = FIELDS.lines().filter(|line| !line.starts_with('#')).filter_map(Shape::parse).collect();
    database.iter().find_map(|(table, entries)| {
        let shapes: Vec<&Shape> = shapes.iter().filter(|shape| shape.table == table).collect();
        entries.iter().find_map(|(key, entry)| {
            let fitting = shapes.iter().filter(|shape| shape.key.len() == key.split('|').count());
            let fault = fitting.map(|shape| shape.fault(database, key, entry)).collect::<Option<Vec<_>>>()?.pop()?;
            Some(format!("{table}|{}: {fault}", if table == UNSHOWN { "(secret)" } else { key }))
        })
    })
}

impl Shape {
    fn parse(line: &'static str) -> Option<Self> {
        let column = |text: &'static str| text.split_once('>').unwrap_or((text, ""));
        let mut words = line.split(' ');
        let mut head = words.next()?.split('|');
        Some(Self { table: head.next()?, key: head.map(column).collect(), fields: words.map(column).collect() })
    }

    fn fault(&self, database: &Database, key: &str, entry: &Entry) -> Option<String> {
        let dangles = |(_, tables): &Column, value: &str| {
            let has_it =
                |table| database.get(table).is_some_and(|it| it.keys().any(|key| key.split('|').any(|it| it == value)));
            let is_missing = !tables.is_empty() && !value.is_empty() && !tables.split(',').any(has_it);
            is_missing.then(|| format!("{value} is not in {}", tables.replace(',', " or ")))
        };
        let in_key = self.key.iter().zip(key.split('|')).find_map(|(column, part)| dangles(column, part));
        in_key.or_else(|| {
            entry.iter().find_map(|(name, field)| {
                match self.fields.iter().chain(&self.key).find(|(known, _)| known == name || *known == "*") {
                    Some(column) => {
                        items(field).flat_map(|it| it.split([',', ';'])).find_map(|item| dangles(column, item))
                    }
                    None => Some(format!(
                        "the field {name} is not in the switch's models, and blocks every change until it is removed"
                    )),
                }
            })
        })
    }
}
