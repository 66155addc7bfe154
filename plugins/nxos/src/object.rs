//! The tree of managed objects that a device holds.

use std::cell::{Cell, RefCell};
use std::collections::BTreeMap;

use linecard_sdk::{Error, Value};

/// Written to a property, it brings back the default.
pub(crate) const UNSET: &str = "DME_UNSET_PROPERTY_MARKER";
const METADATA: [&str; 6] = ["childAction", "dn", "modTs", "persistentOnReload", "rn", "status"];

#[derive(Default)]
pub(crate) struct Object {
    properties: BTreeMap<String, Property>,
    children: BTreeMap<String, Siblings>,
    /// Whether a table has accounted for it.
    pub(crate) visited: Cell<bool>,
}

pub(crate) struct Property {
    pub(crate) value: String,
    /// Otherwise the value is the device's default.
    pub(crate) is_set: bool,
    visited: Cell<bool>,
}

/// The children of one class.
#[derive(Default)]
struct Siblings {
    objects: Vec<Object>,
    /// Positions by property and value, made when a property is first searched.
    indexes: RefCell<BTreeMap<&'static str, BTreeMap<String, Vec<usize>>>>,
}

impl Object {
    /// Joins two reads of `sys`: one with every property, and one with those that are set.
    pub(crate) fn of_system(mut effective: Value, mut configured: Value) -> Result<Self, Error> {
        let system = |reply: &mut Value| reply.pointer_mut("/0/topSystem").map(Value::take);
        match (system(&mut effective), system(&mut configured)) {
            (Some(effective), Some(configured)) => Ok(Self::new(effective, configured)),
            _ => Err(Error::Failed("the device's reply holds no topSystem".into())),
        }
    }

    fn new(mut effective: Value, mut configured: Value) -> Self {
        let mut object = Self::default();
        for (content, is_set) in [(&effective, false), (&configured, true)] {
            let attributes = content["attributes"].as_object().into_iter().flatten();
            for (name, value) in attributes.filter(|(name, _)| !METADATA.contains(&name.as_str())) {
                let Some(value) = value.as_str().filter(|value| *value != UNSET) else { continue };
                object.properties.insert(name.clone(), Property { value: value.into(), is_set, visited: false.into() });
            }
        }
        let mut pairs: Vec<_> = children(&mut effective).map(|(class, it)| (class, it, Value::Null)).collect();
        let names = pairs.iter().enumerate().filter_map(|(position, (_, it, _))| Some((name_of(it)?, position)));
        let positions: BTreeMap<String, usize> = names.collect();
        for (class, content) in children(&mut configured) {
            let position = match name_of(&content).filter(|_| !positions.is_empty()) {
                Some(name) => positions.get(&name).copied(),
                None => pairs.iter().position(|(other, full, _)| *other == class && covers(full, &content)),
            };
            match position.and_then(|position| pairs.get_mut(position)) {
                Some((.., configured)) => *configured = content,
                None => pairs.push((class, Value::Null, content)),
            }
        }
        for (class, effective, configured) in pairs {
            object.children.entry(class).or_default().objects.push(Self::new(effective, configured));
        }
        object
    }

    pub(crate) fn property(&self, name: &str) -> Option<&Property> {
        self.properties.get(name).inspect(|property| property.visited.set(true))
    }

    pub(crate) fn value(&self, name: &str) -> Option<&str> {
        Some(&self.property(name)?.value)
    }

    /// The names of the properties that are set, each with whether a table has accounted for it.
    pub(crate) fn settings(&self) -> impl Iterator<Item = (&str, bool)> {
        self.properties.iter().filter(|(_, it)| it.is_set).map(|(name, it)| (name.as_str(), it.visited.get()))
    }

    pub(crate) fn children(&self) -> impl Iterator<Item = (&str, &Self)> {
        self.children.iter().flat_map(|(class, siblings)| siblings.objects.iter().map(move |it| (class.as_str(), it)))
    }

    /// The children of a class, or those of them in which a property has a value.
    pub(crate) fn find(&self, class: &str, having: Option<(&'static str, &str)>) -> Vec<&Self> {
        let Some(Siblings { objects, indexes }) = self.children.get(class) else { return Vec::new() };
        let Some((property, value)) = having else { return objects.iter().collect() };
        let mut indexes = indexes.borrow_mut();
        let index = indexes.entry(property).or_insert_with(|| {
            let mut index = BTreeMap::<_, Vec<_>>::new();
            for (position, object) in objects.iter().enumerate() {
                let value = object.properties.get(property).map_or("", |it| &it.value);
                index.entry(unbracketed(value)).or_default().push(position);
            }
            index
        });
        index.get(&unbracketed(value)).into_iter().flatten().filter_map(|position| objects.get(*position)).collect()
    }

    pub(crate) fn account_for_all(&self) {
        self.visited.set(true);
        self.properties.values().for_each(|property| property.visited.set(true));
        self.children().for_each(|(_, child)| child.account_for_all());
    }

    /// Whether it says nothing: a bare container, or something that a device keeps for itself.
    pub(crate) fn is_blank(&self, class: &str) -> bool {
        let only_leads_on = self.settings().all(|(name, _)| name == "name" && class.ends_with("Dom"));
        class == "bgpEvtHist" || only_leads_on && self.children().all(|(class, child)| child.is_blank(class))
    }
}

/// A device may drop or add the brackets in a name.
pub(crate) fn unbracketed(text: &str) -> String {
    text.replace(['[', ']'], "")
}

fn children(content: &mut Value) -> impl Iterator<Item = (String, Value)> + use<> {
    let children = content.get_mut("children").and_then(Value::as_array_mut).map(std::mem::take).unwrap_or_default();
    children.into_iter().flat_map(|mut child| child.as_object_mut().map(std::mem::take).unwrap_or_default())
}

fn name_of(content: &Value) -> Option<String> {
    content["attributes"]["rn"].as_str().map(str::to_owned)
}

fn covers(full: &Value, part: &Value) -> bool {
    let mut attributes = part["attributes"].as_object().into_iter().flatten();
    attributes.all(|(name, value)| METADATA.contains(&name.as_str()) || full["attributes"][name] == *value)
}
