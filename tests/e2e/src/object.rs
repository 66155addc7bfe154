//! One object in the cluster, and what its status says.

use std::fmt;
use std::ops::Deref;

use kube::api::{DeleteParams, Patch, PatchParams};
use linecard_api::names::SYNC_ANNOTATION;
use serde_json::{Value, json};

use crate::wait::block_on;
use crate::{Cluster, assert_mentions, until, yaml};

pub struct Object<'a> {
    cluster: &'a Cluster,
    kind: String,
    name: String,
}

/// An object's status. It indexes as JSON does.
#[derive(Clone, PartialEq)]
pub struct Status {
    value: Value,
    /// Whether it describes the spec as that stands.
    is_current: bool,
}

impl<'a> Object<'a> {
    pub(crate) fn new(cluster: &'a Cluster, kind: &str, name: &str) -> Self {
        Self { cluster, kind: kind.to_owned(), name: name.to_owned() }
    }

    /// Null if it does not exist.
    #[track_caller]
    pub fn get(&self) -> Value {
        self.cluster.assert_operator_alive();
        json!(block_on(self.cluster.api(&self.kind).get_opt(&self.name)).expect("the API server answers"))
    }

    #[track_caller]
    pub fn status(&self) -> Status {
        let object = self.get();
        let is_current = object["status"]["observedGeneration"] == object["metadata"]["generation"];
        Status { value: object["status"].clone(), is_current }
    }

    /// Waits for a status that describes the current spec.
    #[track_caller]
    pub fn until(&self, what: &str, wanted: impl Fn(&Status) -> bool) -> Status {
        until(&format!("{self} {what}"), || self.status(), |status| status.is_current && wanted(status))
    }

    #[track_caller]
    pub fn reaches(&self, phase: &str) -> Status {
        self.until(&format!("is {phase}"), |status| status["phase"] == phase)
    }

    /// Waits until the Ready condition gives this reason.
    #[track_caller]
    pub fn reports(&self, reason: &str) -> Status {
        self.until(&format!("reports {reason}"), |status| status.condition("Ready")["reason"] == reason)
    }

    /// Merges YAML into the spec, as `kubectl patch --type=merge` does.
    #[track_caller]
    pub fn edit(&self, spec: &str) -> &Self {
        self.patch(&json!({"spec": yaml(spec)}))
    }

    /// Replaces the inline intent.
    #[track_caller]
    pub fn intend(&self, intent: &str) -> &Self {
        let replace = json!([{"op": "add", "path": "/spec/source/inline", "value": yaml(intent)}]);
        self.send(&Patch::Json(serde_json::from_value(replace).expect("this is a JSON patch")))
    }

    #[track_caller]
    pub fn label(&self, labels: &str) -> &Self {
        self.patch(&json!({"metadata": {"labels": yaml(labels)}}))
    }

    /// Asks for a run now, and for another try at what was given up on.
    #[track_caller]
    pub fn sync(&self) -> &Self {
        self.patch(&json!({"metadata": {"annotations": {SYNC_ANNOTATION: self.version()}}}))
    }

    #[track_caller]
    pub fn patch(&self, patch: &Value) -> &Self {
        self.send(&Patch::Merge(patch))
    }

    #[track_caller]
    fn send(&self, patch: &Patch<&Value>) -> &Self {
        let (api, options) = (self.cluster.api(&self.kind), PatchParams::default().validation_strict());
        block_on(api.patch(&self.name, &options, patch)).expect("the API server takes the patch");
        self
    }

    /// Changes with every write to the object.
    #[track_caller]
    pub fn version(&self) -> Value {
        self.get()["metadata"]["resourceVersion"].take()
    }

    /// Does not wait for finalizers.
    #[track_caller]
    pub fn delete(&self) -> &Self {
        let deleted = block_on(self.cluster.api(&self.kind).delete(&self.name, &DeleteParams::background()));
        deleted.expect("the object exists");
        self
    }

    #[track_caller]
    pub fn goes(&self) {
        until(&format!("{self} is gone"), || self.get(), Value::is_null);
    }

    /// Each as `Warning Drifted: the message`.
    #[track_caller]
    pub fn events(&self) -> Vec<String> {
        let is_own =
            |it: &Value| it["involvedObject"]["kind"] == self.kind && it["involvedObject"]["name"] == self.name;
        let line = |it: Value| format!("{} {}: {}", text(&it["type"]), text(&it["reason"]), text(&it["message"]));
        self.cluster.list("Event").into_iter().filter(is_own).map(line).collect()
    }

    /// Waits for an Event that holds `part`, and returns it.
    #[track_caller]
    pub fn announces(&self, part: &str) -> String {
        let find = |events: &Vec<String>| events.iter().find(|event| event.contains(part)).cloned();
        let events = until(&format!("{self} announces {part:?}"), || self.events(), |events| find(events).is_some());
        find(&events).unwrap_or_default()
    }
}

impl fmt::Display for Object<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}/{}", self.kind, self.name)
    }
}

impl Status {
    /// Null if there is none.
    pub fn condition(&self, name: &str) -> &Value {
        self.entry("conditions", "type", name)
    }

    /// Null if there is none.
    pub fn family(&self, name: &str) -> &Value {
        self.entry("familyStatuses", "family", name)
    }

    /// One of a family's texts, such as its `driftSummary`.
    pub fn text_of(&self, family: &str, field: &str) -> &str {
        text(&self.family(family)[field])
    }

    pub fn message(&self) -> &str {
        text(&self.condition("Ready")["message"])
    }

    /// Asserts on the message of the Ready condition.
    #[track_caller]
    pub fn saying(self, parts: &[&str]) -> Self {
        assert_mentions(self.message(), parts);
        self
    }

    fn entry(&self, list: &str, key: &str, name: &str) -> &Value {
        self.value[list].as_array().into_iter().flatten().find(|entry| entry[key] == name).unwrap_or(&Value::Null)
    }
}

impl Deref for Status {
    type Target = Value;

    fn deref(&self) -> &Value {
        &self.value
    }
}

impl fmt::Debug for Status {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}{}", self.value, if self.is_current { "" } else { " (of an earlier spec)" })
    }
}

fn text(value: &Value) -> &str {
    value.as_str().unwrap_or_default()
}
