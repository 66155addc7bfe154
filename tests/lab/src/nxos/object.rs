//! The tree of managed objects. Copies share their subtrees, so a request can work on one and be undone for nothing.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

use serde_json::{Value, json};

use super::body::Body;
use super::classes::{Place, Role, Table};
use super::naming::{Name, Properties};
use super::refusal::Refusal;

#[derive(Clone, PartialEq)]
pub(super) struct Object {
    pub place: &'static Place,
    /// Only what was written, the naming properties included.
    pub set: Properties,
    /// By relative name.
    pub children: BTreeMap<String, Arc<Object>>,
}

impl Object {
    pub(super) fn new(place: &'static Place, set: Properties) -> Self {
        Self { place, set, children: BTreeMap::new() }
    }

    /// Takes any property and value, as long as each object has a place.
    pub(super) fn unchecked(table: &Table, place: &'static Place, body: &Body) -> Result<Self, Refusal> {
        let mut object = Self::new(place, body.attribute("rn").and_then(|rn| place.read(rn)).unwrap_or_default());
        let is_property = |name: &str| table.property(&place.class, name).is_some();
        object.set.extend(body.attributes.clone().into_iter().filter(|(name, _)| is_property(name)));
        for child in &body.children {
            let place = place.child(&child.class).ok_or_else(|| Refusal::unknown_class(&child.class))?;
            if table.role(&place.class) == Role::Config {
                let child = Self::unchecked(table, place, child)?;
                object.children.insert(place.spell(table, &child.set), Arc::new(child));
            }
        }
        Ok(object)
    }

    pub(super) fn class(&self) -> &'static str {
        &self.place.class
    }

    pub(super) fn get(&self, property: &str) -> Option<&str> {
        self.set.get(property).map(String::as_str)
    }

    /// The descendant with these relative names.
    pub(super) fn at(&self, path: &[&str]) -> Option<&Self> {
        path.iter().try_fold(self, |object, rn| object.children.get(*rn).map(Arc::as_ref))
    }

    pub(super) fn descend_mut(&mut self, table: &Table, path: &[Name]) -> Option<&mut Self> {
        path.iter().try_fold(self, |object, (place, values)| {
            object.children.get_mut(&place.spell(table, values)).map(Arc::make_mut)
        })
    }

    pub(super) fn children_of<'a>(&'a self, class: &'a str) -> impl Iterator<Item = &'a Self> {
        self.children.values().map(Arc::as_ref).filter(move |child| child.class() == class)
    }

    /// Asked of the root.
    pub(super) fn has_feature(&self, class: &str) -> bool {
        self.at(&["fm"]).is_some_and(|all| all.children_of(class).any(|it| it.get("adminSt") == Some("enabled")))
    }

    /// Each property that is set here or below, by the DN of its object.
    pub(super) fn flatten(&self, dn: String, found: &mut BTreeMap<String, (&'static str, Properties)>) {
        for (rn, child) in &self.children {
            child.flatten(format!("{dn}/{rn}"), found);
        }
        found.insert(dn, (self.class(), self.set.clone()));
    }

    pub(super) fn add_settings(&self, dn: &str, lines: &mut BTreeSet<String>) {
        let settings = self.set.iter().filter(|(name, _)| self.place.naming().all(|it| it != *name));
        lines.extend(settings.map(|(name, value)| format!("{dn} {name}={value}")));
        lines.extend((!self.place.permanent).then(|| dn.to_owned()));
        self.children.iter().for_each(|(rn, child)| child.add_settings(&format!("{dn}/{rn}"), lines));
    }

    /// As a body that would make it, less the permanent objects in which nothing is set.
    pub(super) fn to_body(&self) -> Value {
        let children: Vec<_> = self.children.values().filter(|it| !it.is_blank()).map(|it| it.to_body()).collect();
        match children.is_empty() {
            true => json!({self.class(): {"attributes": self.set}}),
            false => json!({self.class(): {"attributes": self.set, "children": children}}),
        }
    }

    fn is_blank(&self) -> bool {
        self.place.permanent && self.set.is_empty() && self.children.values().all(|child| child.is_blank())
    }
}
