//! Native intent as it is being written.

use std::collections::BTreeMap;

use serde_json::{Map, Value};

use super::{Given, Lowered, Lowering, Origin};

/// An object in a family's intent. Paths from it are names joined with dots.
#[derive(Clone)]
pub struct Place<'a> {
    lowering: &'a Lowering<'a>,
    pointer: String,
}

#[derive(Default)]
pub(super) struct Draft {
    families: Value,
    /// By native pointer.
    origins: BTreeMap<String, String>,
    /// The pointer to each entry, by its list and keys.
    entries: BTreeMap<(String, String), String>,
}

impl<'a> Place<'a> {
    pub(super) fn root(lowering: &'a Lowering<'a>) -> Self {
        Self { lowering, pointer: String::new() }
    }

    /// An object inside this one. It appears only once something is set in it.
    pub fn at(&self, path: &str) -> Self {
        Self { lowering: self.lowering, pointer: format!("{}/{}", self.pointer, path.replace('.', "/")) }
    }

    /// The entry of a list that has these keys, made if need be. A key that is null is left out.
    pub fn entry(&self, list: &str, mut keys: Value, from: &Given<'_>) -> Self {
        if let Value::Object(keys) = &mut keys {
            keys.retain(|_, key| !key.is_null());
        }
        let identity = (self.at(list).pointer, keys.to_string());
        let known = self.lowering.draft.borrow().entries.get(&identity).cloned();
        let pointer = known.unwrap_or_else(|| self.append(list, keys, from));
        self.lowering.draft.borrow_mut().entries.insert(identity, pointer.clone());
        Self { lowering: self.lowering, pointer }
    }

    /// Adds a value to a list of plain values, unless it is there.
    pub fn add(&self, list: &str, value: impl Into<Value>, from: &Given<'_>) -> &Self {
        self.entry(list, value.into(), from);
        self
    }

    /// Sets a leaf, because of `from`. Null sets nothing. Another value for the same leaf refuses `from`.
    pub fn set(&self, path: &str, value: impl Into<Value>, from: &Given<'_>) -> &Self {
        let (value, pointer) = (value.into(), self.at(path).pointer);
        if value.is_null() {
            return self;
        }
        let mut draft = self.lowering.draft.borrow_mut();
        match draft.slot(&pointer) {
            Some(slot @ Value::Null) => *slot = value,
            Some(slot) if *slot == value => return self,
            _ => from.refuse(format!("this platform has one {path} for this and another field, and the two differ")),
        }
        draft.origins.insert(pointer, from.pointer.clone());
        self
    }

    /// Sets a leaf to the value of a field, if that is given.
    pub fn copy(&self, path: &str, from: &Given<'_>) -> &Self {
        self.map(path, from, Value::clone)
    }

    /// Sets a leaf to what `convert` makes of a field, if that is given.
    pub fn map<T: Into<Value>>(&self, path: &str, from: &Given<'_>, convert: impl FnOnce(&Value) -> T) -> &Self {
        self.set(path, from.value().map(convert), from)
    }

    /// Sets a leaf to the platform's word for an enumerated field. A value that `words` lacks is refused.
    pub fn translate<T: Clone + Into<Value>>(&self, path: &str, from: &Given<'_>, words: &[(&str, T)]) -> &Self {
        let Some(text) = from.text() else { return self };
        let word = words.iter().find(|(common, _)| *common == text).map(|(_, word)| word.clone());
        self.set(path, from.needs(word, format!("this platform does not support {text}")), from)
    }

    fn append(&self, list: &str, item: Value, from: &Given<'_>) -> String {
        let (list, mut draft) = (self.at(list).pointer, self.lowering.draft.borrow_mut());
        let slot = draft.slot(&list).map(|slot| if slot.is_null() { filled(slot, Vec::<Value>::new()) } else { slot });
        let Some(Value::Array(items)) = slot else {
            from.refuse(format!("{list} is not a list"));
            return list;
        };
        items.push(item);
        let pointer = format!("{list}/{}", items.len() - 1);
        draft.origins.entry(list).or_insert_with(|| from.pointer.clone());
        draft.origins.insert(pointer.clone(), from.pointer.clone());
        pointer
    }
}

impl Draft {
    /// Makes the objects on the way. None if a plain value is in the way.
    fn slot(&mut self, pointer: &str) -> Option<&mut Value> {
        pointer.split('/').skip(1).try_fold(&mut self.families, |value, name| {
            match if value.is_null() { filled(value, Map::new()) } else { value } {
                Value::Object(members) => Some(members.entry(name).or_insert(Value::Null)),
                Value::Array(items) => items.get_mut(name.parse::<usize>().ok()?),
                _ => None,
            }
        })
    }

    pub(super) fn finish(self) -> Lowered {
        let origins = self.origins.into_iter().map(|(native, common)| Origin { native, common }).collect();
        Lowered { families: if self.families.is_null() { Map::new().into() } else { self.families }, origins }
    }
}

fn filled(slot: &mut Value, value: impl Into<Value>) -> &mut Value {
    *slot = value.into();
    slot
}
