//! Where a walk is in a document. It lives on the stack and becomes a [`Path`] only on demand.

use serde_json::Value;

use crate::bindings::types::InvalidIntent;
use crate::table::Node;
use crate::{Error, Key, KeyValue, Path, Step};

/// A member of a document, or one entry of it, and the way there.
#[derive(Clone, Copy)]
pub(crate) struct Trail<'a> {
    pub(crate) parent: Option<&'a Trail<'a>>,
    pub(crate) node: &'a Node,
    pub(crate) entry: Option<&'a Value>,
}

impl<'a> Trail<'a> {
    pub(crate) fn member(parent: Option<&'a Self>, node: &'a Node) -> Self {
        Self { parent, node, entry: None }
    }

    pub(crate) fn at_entry(self, entry: &'a Value) -> Self {
        Self { entry: Some(entry), ..self }
    }

    /// This place and those around it, innermost first.
    pub(crate) fn outwards(&self) -> impl Iterator<Item = &Self> {
        std::iter::successors(Some(self), |trail| trail.parent)
    }

    pub(crate) fn path(&self) -> Path {
        let mut path: Path = self.outwards().map(|trail| step(trail.node, trail.entry)).collect();
        path.reverse();
        path
    }

    pub(crate) fn invalid(&self, message: impl Into<String>) -> Error {
        invalid(self.path(), message)
    }
}

/// The error for intent that is wrong at `path`.
pub fn invalid(path: Path, message: impl Into<String>) -> Error {
    Error::InvalidIntent(InvalidIntent { path, message: message.into() })
}

pub(crate) fn step(node: &Node, entry: Option<&Value>) -> Step {
    Step::entry(node.name(), node.keys().map(Node::name), entry.unwrap_or(&Value::Null))
}

impl Step {
    /// The step to a member that is not a list entry.
    pub fn member(name: impl Into<String>) -> Self {
        Self { name: name.into(), keys: Vec::new() }
    }

    /// The step to the entry of a list that has the members `keys`, as far as `entry` gives them.
    pub fn entry<'k>(name: impl Into<String>, keys: impl IntoIterator<Item = &'k str>, entry: &Value) -> Self {
        let key = |name: &str| {
            let value = match entry.get(name)? {
                Value::String(text) => KeyValue::Text(text.clone()),
                other => KeyValue::Number(other.as_i64()?),
            };
            Some(Key { name: name.to_owned(), value })
        };
        Self { name: name.into(), keys: keys.into_iter().filter_map(key).collect() }
    }

    /// The keys as an object, which is the value of an entry's existence.
    pub fn key_object(&self) -> Value {
        let value = |key: &Key| match &key.value {
            KeyValue::Text(text) => Value::from(text.as_str()),
            KeyValue::Number(number) => Value::from(*number),
        };
        self.keys.iter().map(|key| (key.name.clone(), value(key))).collect()
    }
}
