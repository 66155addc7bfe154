//! A GET, of an object or of a class.

use std::hash::{BuildHasher as _, BuildHasherDefault, DefaultHasher};
use std::sync::Arc;

use serde_json::{Value, json};

use super::classes::Role;
use super::naming::{self, Properties};
use super::object::Object;
use super::platform::Platform;
use super::query::{Depth, Detail, Query};
use super::refusal::Refusal;
use super::{operational, values};
use crate::wiring::Wiring;

pub(super) struct Reader<'a> {
    pub platform: &'a Platform,
    pub serial: &'a str,
    pub wiring: Wiring,
    pub query: Query,
}

/// An object, with its distinguished or its relative name.
type Named = (String, Arc<Object>);

impl Reader<'_> {
    pub(super) fn object(&self, root: Arc<Object>, dn: &str) -> Result<Value, Refusal> {
        let table = self.platform.table;
        let path = naming::resolve(table, dn).ok_or_else(|| Refusal::malformed(format!("invalid dn {dn}")))?;
        let mut found = Some(("sys".to_owned(), root));
        for (place, values) in path.iter().skip(1) {
            self.platform.class(&place.class)?;
            let wanted = place.spell(table, values);
            found = found.and_then(|(dn, parent)| {
                let (rn, child) = self.children(&parent).into_iter().find(|(rn, _)| *rn == wanted)?;
                Some((format!("{dn}/{rn}"), child))
            });
        }
        Ok(self.reply(found))
    }

    pub(super) fn class(&self, root: Arc<Object>, class: &str) -> Result<Value, Refusal> {
        self.platform.class(class)?;
        let all = self.within(("sys".to_owned(), root), Depth::Full);
        Ok(self.reply(all.into_iter().filter(|(_, object)| object.class() == class)))
    }

    fn reply(&self, found: impl IntoIterator<Item = Named>) -> Value {
        let Query { target, answers, subtree, .. } = &self.query;
        let targets = found.into_iter().flat_map(|named| self.within(named, *target));
        let targets = targets.filter(|(_, object)| answers.passes(object.class(), || self.properties(object)));
        let objects: Vec<_> = targets.map(|(dn, object)| self.render(&object, ("dn", dn), *subtree)).collect();
        json!({"totalCount": objects.len().to_string(), "imdata": objects})
    }

    fn within(&self, (dn, object): Named, depth: Depth) -> Vec<Named> {
        let children = |object| self.children(object).into_iter().map(|(rn, child)| (format!("{dn}/{rn}"), child));
        match depth {
            Depth::Alone => vec![(dn.clone(), object.clone())],
            Depth::Children => children(&object).collect(),
            Depth::Full => {
                let below = children(&object).flat_map(|child| self.within(child, Depth::Full));
                [(dn.clone(), object.clone())].into_iter().chain(below).collect()
            }
        }
    }

    /// In an order that means nothing.
    fn children(&self, parent: &Object) -> Vec<Named> {
        let (table, detail) = (self.platform.table, self.query.detail);
        let mut children = parent.children.clone();
        for child in operational::children(self.platform, self.serial, &self.wiring, parent) {
            let is_settable = table.role(child.class()) == Role::Config && child.children.is_empty();
            if detail == Detail::All || detail == Detail::Config && is_settable {
                children.entry(child.place.spell(table, &child.set)).or_insert_with(|| Arc::new(child));
            }
        }
        let mut children = Vec::from_iter(children);
        children.sort_by_cached_key(|(rn, _)| BuildHasherDefault::<DefaultHasher>::new().hash_one(rn));
        children
    }

    /// A class that is not asked for hides all that is below it.
    fn render(&self, object: &Object, (how, name): (&str, String), depth: Depth) -> Value {
        let mut attributes = self.properties(object);
        attributes.insert(how.to_owned(), name);
        let mut content = json!({"attributes": attributes});
        let children = if depth == Depth::Alone { Vec::new() } else { self.children(object) };
        let below = if depth == Depth::Full { Depth::Full } else { Depth::Alone };
        let children: Vec<_> = children
            .into_iter()
            .filter(|(_, child)| self.query.nested.passes(child.class(), || self.properties(child)))
            .map(|(rn, child)| self.render(&child, ("rn", rn), below))
            .collect();
        if !children.is_empty() {
            content["children"] = children.into();
        }
        Value::Object([(object.class().to_owned(), content)].into_iter().collect())
    }

    fn properties(&self, object: &Object) -> Properties {
        let (name, detail) = (object.class(), self.query.detail);
        let Ok(class) = self.platform.class(name) else { return Properties::new() };
        let mut shown = object.set.clone();
        for (key, property) in &class.properties {
            if property.write_only && !property.secret {
                shown.remove(key);
            }
            if detail >= Detail::Config && self.platform.property(name, key).is_some() && !shown.contains_key(key) {
                shown.insert(key.clone(), values::unset(name, key, property).to_owned());
            }
        }
        if detail == Detail::All {
            let state = shown.get("adminSt").cloned().unwrap_or_default();
            shown.extend(operational::properties(&self.wiring, object));
            for key in &class.read_only {
                shown.entry(key.clone()).or_insert_with(|| match key.as_str() {
                    "operSt" => state.clone(),
                    "serial" => self.serial.to_owned(),
                    _ => String::new(),
                });
            }
            let metadata = [("childAction", ""), ("modTs", "never"), ("persistentOnReload", "true"), ("status", "")];
            shown.extend(metadata.map(|(key, value)| (key.to_owned(), value.to_owned())));
        }
        shown
    }
}
