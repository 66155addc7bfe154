//! The one shape that all kinds share.

use std::borrow::Cow;
use std::collections::BTreeMap;
use std::fmt::Debug;

use k8s_openapi::apimachinery::pkg::apis::meta::v1::{ObjectMeta, OwnerReference};
use kube_core::{DynamicResourceScope, Resource};
use schemars::JsonSchema;
use serde::de::{DeserializeOwned, Error as _};
use serde::ser::SerializeMap;
use serde::{Deserialize, Deserializer, Serialize, Serializer};
use serde_json::Value;

use crate::{Kind, Role, VERSION};

/// What specs and statuses have in common.
pub trait Part: Clone + Debug + PartialEq + Serialize + DeserializeOwned + JsonSchema + Send + Sync + 'static {}

impl<T: Clone + Debug + PartialEq + Serialize + DeserializeOwned + JsonSchema + Send + Sync + 'static> Part for T {}

/// The spec of every kind with one role. Specs refuse unknown fields.
pub trait Spec: Part {
    const ROLE: Role;
    type Status: Part + Default;

    /// A spec as a kind has it written, in the shape of this type.
    fn reshaped<'v>(_: &Kind, written: &'v Value) -> Cow<'v, Value> {
        Cow::Borrowed(written)
    }
}

/// The status of a kind that has none.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
pub struct NoStatus {}

#[derive(Clone, Debug, PartialEq)]
pub struct Object<S: Spec> {
    pub kind: &'static Kind,
    pub metadata: ObjectMeta,
    pub spec: S,
    pub status: Option<S::Status>,
}

pub fn controller_in(metadata: &ObjectMeta) -> Option<&OwnerReference> {
    metadata.owner_references.iter().flatten().find(|owner| owner.controller == Some(true))
}

impl<S: Spec> Object<S> {
    /// An object of the native kind. `namespace` is dropped if that is cluster-scoped.
    pub fn new(namespace: &str, name: &str, spec: S) -> Self {
        let kind = S::ROLE.native();
        let namespace = kind.is_namespaced().then(|| namespace.to_owned());
        let metadata = ObjectMeta { name: Some(name.to_owned()), namespace, ..ObjectMeta::default() };
        Self { kind, metadata, spec, status: None }
    }

    pub fn name(&self) -> &str {
        self.metadata.name.as_deref().unwrap_or_default()
    }

    /// Empty for a cluster-scoped object.
    pub fn namespace(&self) -> &str {
        self.metadata.namespace.as_deref().unwrap_or_default()
    }

    /// Empty for an object from a file.
    pub fn uid(&self) -> &str {
        self.metadata.uid.as_deref().unwrap_or_default()
    }

    pub fn labels(&self) -> &BTreeMap<String, String> {
        static NONE: BTreeMap<String, String> = BTreeMap::new();
        self.metadata.labels.as_ref().unwrap_or(&NONE)
    }

    pub fn annotation(&self, name: &str) -> Option<&str> {
        self.metadata.annotations.as_ref()?.get(name).map(String::as_str)
    }

    pub fn is_terminating(&self) -> bool {
        self.metadata.deletion_timestamp.is_some()
    }

    /// The reference that makes this object the controller of another.
    pub fn as_controller(&self) -> OwnerReference {
        OwnerReference {
            api_version: self.kind.api_version(),
            kind: self.kind.name.to_owned(),
            name: self.name().to_owned(),
            uid: self.uid().to_owned(),
            controller: Some(true),
            block_owner_deletion: None,
        }
    }

    pub fn controller(&self) -> Option<&OwnerReference> {
        controller_in(&self.metadata)
    }

    pub fn is_controlled_by<O: Spec>(&self, owner: &Object<O>) -> bool {
        self.controller()
            .is_some_and(|it| it.uid == owner.uid() && it.kind == owner.kind.name && it.name == owner.name())
    }

    /// Reads an object as the API server holds it. A status that does not parse is dropped, to be written anew.
    pub fn from_stored(kind: &'static Kind, metadata: ObjectMeta, body: &Value) -> Result<Self, Box<Unreadable>> {
        let status = body.get("status").and_then(|status| S::Status::deserialize(status).ok());
        match serde_path_to_error::deserialize(&*S::reshaped(kind, body.get("spec").unwrap_or(&Value::Null))) {
            Ok(spec) => Ok(Self { kind, metadata, spec, status }),
            Err(error) => {
                let field =
                    if error.path().iter().len() == 0 { "spec".into() } else { format!("spec.{}", error.path()) };
                Err(Box::new(Unreadable { kind, metadata, field, cause: error.into_inner().to_string() }))
            }
        }
    }
}

/// A stored object whose spec this version cannot read, as when its CRD is newer.
#[derive(Clone, Debug, PartialEq, thiserror::Error)]
#[error("{}/{}: {field}: {cause}", kind.name, metadata.name.as_deref().unwrap_or_default())]
pub struct Unreadable {
    pub kind: &'static Kind,
    pub metadata: ObjectMeta,
    pub field: String,
    pub cause: String,
}

impl<S: Spec> Resource for Object<S> {
    type DynamicType = &'static Kind;
    type Scope = DynamicResourceScope;

    fn kind<'a>(kind: &'a &'static Kind) -> Cow<'a, str> {
        kind.name.into()
    }

    fn group<'a>(kind: &'a &'static Kind) -> Cow<'a, str> {
        kind.group.into()
    }

    fn version<'a>(_: &'a &'static Kind) -> Cow<'a, str> {
        VERSION.into()
    }

    fn plural<'a>(kind: &'a &'static Kind) -> Cow<'a, str> {
        kind.plural.into()
    }

    fn meta(&self) -> &ObjectMeta {
        &self.metadata
    }

    fn meta_mut(&mut self) -> &mut ObjectMeta {
        &mut self.metadata
    }
}

impl<S: Spec> Serialize for Object<S> {
    fn serialize<Out: Serializer>(&self, serializer: Out) -> Result<Out::Ok, Out::Error> {
        let mut map = serializer.serialize_map(None)?;
        map.serialize_entry("apiVersion", &self.kind.api_version())?;
        map.serialize_entry("kind", self.kind.name)?;
        map.serialize_entry("metadata", &self.metadata)?;
        map.serialize_entry("spec", &self.spec)?;
        if let Some(status) = &self.status {
            map.serialize_entry("status", status)?;
        }
        map.end()
    }
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase", deny_unknown_fields)]
struct Written<S, Status> {
    api_version: String,
    kind: String,
    metadata: ObjectMeta,
    spec: S,
    status: Option<Status>,
}

impl<'de, S: Spec> Deserialize<'de> for Object<S> {
    fn deserialize<In: Deserializer<'de>>(deserializer: In) -> Result<Self, In::Error> {
        let Written { api_version, kind, metadata, spec, status } = Written::deserialize(deserializer)?;
        let known = Kind::find(&api_version, &kind).filter(|known| known.role == S::ROLE);
        let expected = S::ROLE.native().name;
        let kind = known.ok_or_else(|| In::Error::custom(format!("{kind} in {api_version} is not a {expected}")))?;
        Ok(Self { kind, metadata, spec, status })
    }
}
