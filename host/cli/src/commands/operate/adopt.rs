//! Pure: the JSON patch that makes intent say what a device now has.

use linecard_api::{DriftedLeaf, Model};
use linecard_intent::{Field, Key, Path, Step};
use serde_json::{Map, Value, json};

const UNSET: &str = "$unset";

#[derive(Debug, PartialEq, Eq, thiserror::Error)]
pub(super) enum Refusal {
    #[error("it is a secret; put the new value in its Secret")]
    Secret,
    #[error("its value is too long for status; edit the intent by hand")]
    Clipped,
    #[error("the intent spells {0} another way than the device; edit it by hand")]
    Spelling(String),
    #[error("the provider derives it from {0}, so the edit has no one meaning there; edit it by hand")]
    Derived(String),
    #[error("{0} sets it; edit it there")]
    Elsewhere(String),
}

/// The patch of one object, leaf by leaf.
pub(super) struct Adoption {
    /// The object, with the operations so far applied.
    object: Value,
    /// The pointer to the config's spec within it.
    spec: &'static str,
    model: Model,
    /// Whether a leaf that is left out might be inherited.
    has_layers: bool,
    pub(super) operations: Vec<Value>,
    gone: Vec<Path>,
}

impl Adoption {
    pub(super) fn new(object: Value, spec: &'static str, model: Model, has_layers: bool) -> Self {
        Self { object, spec, model, has_layers, operations: Vec::new(), gone: Vec::new() }
    }

    /// Leaves must come in the order of their paths. `is_own` says that the object itself sets the leaf.
    pub(super) fn adopt(&mut self, leaf: &DriftedLeaf, is_own: bool) -> Result<(), Refusal> {
        let path = leaf.exact_path().ok_or(Refusal::Clipped)?;
        if self.gone.iter().any(|entry| entry.contains(&path)) {
            return Ok(());
        }
        if leaf.secret {
            return Err(Refusal::Secret);
        }
        let parsed = |text: &Option<String>| text.as_deref().map(serde_json::from_str::<Value>).transpose();
        let observed = parsed(&leaf.observed).map_err(|_| Refusal::Clipped)?;
        let before = (self.object.clone(), self.operations.len());
        let adopted = match self.model {
            Model::Native => self.set_leaf(&path, observed.clone(), is_own),
            Model::Common if !is_own => Err(Refusal::Elsewhere(leaf.owner.clone())),
            Model::Common => self.set_field(&leaf.field, parsed(&leaf.desired).ok().flatten(), observed.clone()),
        };
        match adopted {
            Ok(()) if observed.is_none() => self.gone.push(path),
            Ok(()) => {}
            Err(_) => {
                self.object = before.0;
                self.operations.truncate(before.1);
            }
        }
        adopted
    }

    /// The config's own inline source beats every other layer, so nothing that other devices share is touched.
    fn set_leaf(&mut self, path: &Path, observed: Option<Value>, is_own: bool) -> Result<(), Refusal> {
        let unspelt = || Refusal::Spelling(path.to_string());
        let (source, inline) = (Step::member("source"), Step::member("inline"));
        let mut pointer = self.spec.to_owned();
        for step in [&source, &inline].into_iter().chain(&path.0) {
            pointer = self.reach(&pointer, step, is_own).ok_or_else(unspelt)?;
        }
        let keys = || {
            path.0.last().into_iter().flat_map(|step| &step.keys).map(|(name, key)| (name.to_string(), key.to_value()))
        };
        if is_own && !path.is_entry() {
            self.expect(&pointer);
        }
        match observed {
            Some(value) => self.put("replace", &pointer, value),
            None if self.has_layers => {
                self.put("replace", &pointer, keys().chain([(UNSET.into(), true.into())]).collect())
            }
            None => self.remove(&pointer),
        }
        Ok(())
    }

    /// The pointer one step further. What is missing is added, unless it must be there under another spelling.
    fn reach(&mut self, parent: &str, step: &Step, must_exist: bool) -> Option<String> {
        let pointer = format!("{parent}/{}", escaped(&step.name));
        if self.object.pointer(&pointer).is_none() && !must_exist {
            self.put("add", &pointer, if step.keys.is_empty() { json!({}) } else { json!([]) });
        }
        let member = self.object.pointer(&pointer)?;
        if step.keys.is_empty() {
            return Some(pointer);
        }
        let entries = member.as_array()?;
        let is_meant = |entry: &Value| {
            step.keys.iter().all(|(name, key)| entry.get(name.as_str()).is_some_and(|it| is_key(it, key)))
        };
        let Some(index) = entries.iter().position(is_meant) else {
            let entry = format!("{pointer}/{}", entries.len());
            let keys = step.keys.iter().map(|(name, key)| (name.to_string(), key.to_value()));
            return (!must_exist).then(|| self.put("add", &entry, keys.collect())).map(|()| entry);
        };
        for (name, _) in &step.keys {
            self.expect(&format!("{pointer}/{index}/{}", escaped(name)));
        }
        Some(format!("{pointer}/{index}"))
    }

    /// Only where the provider copied the field's value as it is.
    fn set_field(&mut self, field: &str, desired: Option<Value>, observed: Option<Value>) -> Result<(), Refusal> {
        let derived = || Refusal::Derived(field.to_owned());
        let spec = self.object.pointer(self.spec).ok_or_else(derived)?;
        let (pointer, written) = find(spec, &Field::dotted("spec"), self.spec, field).ok_or_else(derived)?;
        // A flag may be the opposite of the leaf that it sets.
        let is_copied = Some(written) == desired.as_ref() && (written.is_string() || written.is_number());
        let observed = observed.filter(|it| is_copied && it.is_string() == written.is_string()).ok_or_else(derived)?;
        self.expect(&pointer);
        self.put("replace", &pointer, observed);
        Ok(())
    }

    /// Makes the patch fail on an object that has been edited there since.
    fn expect(&mut self, pointer: &str) {
        let test = json!({"op": "test", "path": pointer, "value": self.object.pointer(pointer)});
        if !self.operations.contains(&test) {
            self.operations.push(test);
        }
    }

    fn put(&mut self, mut operation: &str, pointer: &str, value: Value) {
        // A placeholder that was only just added becomes the value itself.
        if self.operations.pop_if(|last| last["op"] == "add" && last["path"] == pointer).is_some() {
            operation = "add";
        }
        self.operations.push(json!({"op": operation, "path": pointer, "value": value}));
        match (self.object.pointer_mut(pointer), pointer.rsplit_once('/')) {
            (Some(slot), _) => *slot = value,
            (None, Some((parent, name))) => match self.object.pointer_mut(parent) {
                Some(Value::Array(items)) => items.push(value),
                Some(Value::Object(members)) => drop(members.insert(unescaped(name), value)),
                _ => {}
            },
            (None, None) => {}
        }
    }

    fn remove(&mut self, pointer: &str) {
        self.operations.push(json!({"op": "remove", "path": pointer}));
        let Some((parent, name)) = pointer.rsplit_once('/') else { return };
        match (self.object.pointer_mut(parent), name.parse::<usize>()) {
            (Some(Value::Array(items)), Ok(index)) if index < items.len() => drop(items.remove(index)),
            (Some(Value::Object(members)), _) => drop(members.remove(&unescaped(name))),
            _ => {}
        }
    }
}

fn is_key(written: &Value, key: &Key) -> bool {
    Key::from_value(written).is_some_and(|written| written.to_string() == key.to_string())
}

/// The pointer to the field that reads as `wanted`, and its value.
fn find<'v>(value: &'v Value, field: &Field, pointer: &str, wanted: &str) -> Option<(String, &'v Value)> {
    if !wanted.strip_prefix(&field.to_string())?.is_empty() {
        let members =
            value.as_object().into_iter().flat_map(Map::iter).map(|(name, it)| (it, field.member(name), escaped(name)));
        let items =
            value.as_array().into_iter().flatten().enumerate().map(|(at, it)| (it, field.index(at), at.to_string()));
        return members
            .chain(items)
            .find_map(|(it, field, name)| find(it, &field, &format!("{pointer}/{name}"), wanted));
    }
    Some((pointer.to_owned(), value))
}

fn escaped(name: &str) -> String {
    name.replace('~', "~0").replace('/', "~1")
}

fn unescaped(name: &str) -> String {
    name.replace("~1", "/").replace("~0", "~")
}

#[cfg(test)]
mod tests {
    use super::*;

    fn leaf(path: &str, observed: Option<Value>) -> DriftedLeaf {
        DriftedLeaf { path: path.into(), observed: observed.map(|it| it.to_string()), ..DriftedLeaf::default() }
    }

    fn native(has_layers: bool) -> Adoption {
        let inline = json!({"lamp": {"lamps": [{"id": 1, "name": "a"}, {"id": "2", "name": "b"}]}});
        Adoption::new(json!({"spec": {"source": {"inline": inline}}}), "/spec", Model::Native, has_layers)
    }

    fn lamps(adoption: &Adoption) -> &Value {
        &adoption.object["spec"]["source"]["inline"]["lamp"]["lamps"]
    }

    #[test]
    fn a_removed_entry_goes_with_all_in_it_and_later_entries_are_still_found() {
        let mut adoption = native(false);
        for leaf in [
            leaf("lamp.lamps[id=1]", None),
            leaf("lamp.lamps[id=1].name", None),
            leaf("lamp.lamps[id=2].name", Some("c".into())),
        ] {
            adoption.adopt(&leaf, true).unwrap();
        }
        assert_eq!(lamps(&adoption), &json!([{"id": "2", "name": "c"}]));
        let last = json!({"op": "replace", "path": "/spec/source/inline/lamp/lamps/0/name", "value": "c"});
        assert_eq!(adoption.operations.last(), Some(&last));
    }

    #[test]
    fn what_is_inherited_is_overridden_or_unset() {
        let mut adoption = native(true);
        adoption.adopt(&leaf("lamp.lamps[id=1].name", None), true).unwrap();
        adoption.adopt(&leaf("lamp.lamps[id=3].name", Some("c".into())), false).unwrap();
        adoption.adopt(&leaf("lamp.lamps[id=4]", None), false).unwrap();
        let expected = json!([{"id": 1, "name": {UNSET: true}}, {"id": "2", "name": "b"}, {"id": 3, "name": "c"}, {"id": 4, UNSET: true}]);
        assert_eq!(lamps(&adoption), &expected);
    }

    #[test]
    fn an_entry_under_another_spelling_is_refused_and_not_added_twice() {
        let mut adoption = native(false);
        let refusal = adoption.adopt(&leaf("lamp.lamps[id=one].name", Some("c".into())), true);
        assert_eq!(refusal, Err(Refusal::Spelling("lamp.lamps[id=one].name".into())));
        assert!(adoption.operations.is_empty());
    }

    #[test]
    fn a_common_field_is_set_only_where_it_was_copied() {
        let mut adoption = Adoption::new(json!({"spec": {"name": "a", "state": "Up"}}), "/spec", Model::Common, false);
        let of = |field: &str, desired: &str| DriftedLeaf {
            field: field.into(),
            desired: Some(json!(desired).to_string()),
            ..leaf("lamp.label", Some("b".into()))
        };
        adoption.adopt(&of("spec.name", "a"), true).unwrap();
        assert_eq!(adoption.adopt(&of("spec.state", "on"), true), Err(Refusal::Derived("spec.state".into())));
        assert_eq!(adoption.object["spec"], json!({"name": "b", "state": "Up"}));
    }
}
