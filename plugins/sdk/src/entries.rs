//! Finding entries of a keyed list.

use std::cell::{Cell, OnceCell};

use serde_json::Value;

use crate::table::Node;
use crate::{KeyValue, Step};

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Id<'a> {
    Number(i64),
    Text(&'a str),
}

fn id_in<'a>(entry: &'a Value, key: &str) -> Option<Id<'a>> {
    match entry.get(key)? {
        Value::String(text) => Some(Id::Text(text)),
        other => other.as_i64().map(Id::Number),
    }
}

/// A list that is searched by key. Looking entries up in the list's own order costs one
/// comparison each; any other order sorts an index once.
pub(crate) struct Entries<'a> {
    keys: Vec<&'a str>,
    entries: &'a [Value],
    next: Cell<usize>,
    sorted: OnceCell<Vec<(usize, &'a Value)>>,
}

impl<'a> Entries<'a> {
    pub(crate) fn new(list: &'a Node, value: Option<&'a Value>) -> Self {
        let keys = list.keys().map(Node::name).collect();
        Self { keys, entries: items(value), next: Cell::new(0), sorted: OnceCell::new() }
    }

    /// The entry that has the keys of `entry`.
    pub(crate) fn like(&self, entry: &Value) -> Option<&'a Value> {
        self.find(|key| id_in(entry, key)).map(|(_, found)| found)
    }

    /// The entry that `step` names, and its position.
    pub(crate) fn named(&self, step: &Step) -> Option<(usize, &'a Value)> {
        self.find(|name| {
            step.keys.iter().find(|key| key.name == name).map(|key| match &key.value {
                KeyValue::Text(text) => Id::Text(text),
                KeyValue::Number(number) => Id::Number(*number),
            })
        })
    }

    /// The entries in the order of their keys.
    pub(crate) fn by_key(&self) -> &[(usize, &'a Value)] {
        self.sorted.get_or_init(|| {
            let mut sorted: Vec<_> = self.entries.iter().enumerate().collect();
            sorted.sort_by(|(_, left), (_, right)| self.ids(left).cmp(self.ids(right)));
            sorted
        })
    }

    fn ids<'v>(&self, entry: &'v Value) -> impl Iterator<Item = Option<Id<'v>>> {
        self.keys.iter().map(|key| id_in(entry, key))
    }

    fn find<'w>(&self, wanted: impl Fn(&str) -> Option<Id<'w>>) -> Option<(usize, &'a Value)> {
        let compare = |entry: &Value| {
            let orders = self.keys.iter().map(|key| id_in(entry, key).cmp(&wanted(key)));
            orders.fold(std::cmp::Ordering::Equal, std::cmp::Ordering::then)
        };
        let found = match self.entries.get(self.next.get()) {
            Some(entry) if compare(entry).is_eq() => (self.next.get(), entry),
            _ => *self.by_key().get(self.by_key().binary_search_by(|(_, entry)| compare(entry)).ok()?)?,
        };
        self.next.set(found.0 + 1);
        Some(found)
    }
}

/// The items of a list. Anything else has none.
pub(crate) fn items(value: Option<&Value>) -> &[Value] {
    value.and_then(Value::as_array).map_or(&[], Vec::as_slice)
}
