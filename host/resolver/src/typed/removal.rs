//! Which deleted objects must stay in force, so that removal goes in the reverse order of creation.

use std::collections::{BTreeMap, BTreeSet};

use linecard_api::DeviceConfig;
use linecard_intent::ObjectName;
use linecard_intent::common::Section;
use serde_json::Value;

use super::{Objects, key};

/// The deleted objects, by kind and key, that take something off the device: no object that stays has the same key.
pub(super) struct Leaving<'a>(BTreeMap<Identity<'a>, Vec<&'a ObjectName>>);

type Identity<'a> = (&'a str, Option<String>);

impl<'a> Leaving<'a> {
    pub(super) fn among(objects: &'a Objects<'a>) -> Self {
        let identity = |config: &'a DeviceConfig| (config.kind.name, key(config).map(|key| key.to_string()));
        let (leaving, staying): (Vec<_>, Vec<_>) = objects.iter().partition(|(_, it)| it.is_terminating());
        let staying: BTreeSet<_> = staying.into_iter().map(|(_, it)| identity(it)).collect();
        let mut found = BTreeMap::<_, Vec<_>>::new();
        for (name, config) in leaving.into_iter().filter(|(_, it)| !staying.contains(&identity(it))) {
            found.entry(identity(config)).or_default().push(name);
        }
        Self(found)
    }

    /// Those that provide what a field uses. The field's value is their key, or else a flag.
    pub(super) fn providing(&self, section: Section, value: &Value) -> impl Iterator<Item = &'a ObjectName> {
        let found = self.0.get(&(section.kind(), section.key().map(|_| value.to_string())));
        found.filter(|_| *value != false).into_iter().flatten().copied()
    }
}

/// Each deleted object that one which stays holds, directly or through others, with an object that holds it.
pub(super) fn still_needed(
    objects: &Objects,
    holds: &BTreeMap<&ObjectName, Vec<ObjectName>>,
) -> BTreeMap<ObjectName, ObjectName> {
    let is_leaving = |name: &&ObjectName| objects.get(name).is_some_and(|it| it.is_terminating());
    let (mut kept_for, mut staying) = (BTreeMap::new(), Vec::from_iter(objects.keys().filter(|it| !is_leaving(it))));
    while let Some(user) = staying.pop() {
        for used in holds.get(user).into_iter().flatten().filter(is_leaving) {
            if !kept_for.contains_key(used) {
                kept_for.insert(used.clone(), user.clone());
                staying.push(used);
            }
        }
    }
    kept_for
}
