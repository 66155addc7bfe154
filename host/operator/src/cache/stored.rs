//! Reading stored objects so that a bad one harms only what it reaches.

use std::sync::Arc;

use kube::api::DynamicObject;
use linecard_api::{Kind, Object, Spec};
use linecard_intent::{Field, ObjectName, Problem};
use serde_json::{Value, json};

const LAST_APPLIED: &str = "kubectl.kubernetes.io/last-applied-configuration";

pub(crate) struct Stored<S: Spec> {
    pub(crate) object: Arc<Object<S>>,
    /// Why the spec cannot be read in full. The object then holds only enough to tell what it reaches.
    pub(crate) fault: Option<Problem>,
}

impl<S: Spec + Default> Stored<S> {
    pub(crate) fn read(kind: &'static Kind, stored: DynamicObject) -> Self {
        let DynamicObject { mut metadata, data, .. } = stored;
        // These are most of an object's size, and nothing here reads them.
        metadata.managed_fields = None;
        metadata.annotations.as_mut().map(|annotations| annotations.remove(LAST_APPLIED));
        let (object, fault) = match Object::from_stored(kind, metadata, &data) {
            Ok(object) => (object, None),
            Err(unreadable) => {
                let status = data.get("status").and_then(|status| serde_json::from_value(status.clone()).ok());
                let object = Object {
                    kind,
                    metadata: unreadable.metadata,
                    spec: salvage(data.get("spec").map(|spec| S::reshaped(kind, spec)).as_deref()),
                    status,
                };
                let message = format!("{}; the CRD may be newer than the operator", unreadable.cause);
                let name = ObjectName::new(kind.name, object.name());
                (object, Some(Problem::invalid(&name, Field::dotted(&unreadable.field), message)))
            }
        };
        Self { object: Arc::new(object), fault }
    }
}

/// The default spec, with each field of the stored one that can be read.
fn salvage<S: Spec + Default>(stored: Option<&Value>) -> S {
    stored.and_then(Value::as_object).into_iter().flatten().fold(S::default(), |spec, (name, value)| {
        let Value::Object(mut trial) = json!(spec) else { return spec };
        trial.insert(name.clone(), value.clone());
        serde_json::from_value(trial.into()).unwrap_or(spec)
    })
}

impl<S: Spec> Stored<S> {
    pub(crate) fn whole(&self) -> Result<Arc<Object<S>>, Problem> {
        self.fault.clone().map_or_else(|| Ok(self.object.clone()), Err)
    }
}
