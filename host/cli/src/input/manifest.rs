//! One manifest as a typed object, held to the rules that the API server would apply.

use std::sync::Arc;

use k8s_openapi::apimachinery::pkg::apis::meta::v1::ObjectMeta;
use linecard_api::{GROUP, Kind, Object, Role, Spec, VERSION};
use linecard_intent::{Field, ObjectName, Segment, did_you_mean};
use serde::Deserialize;
use serde::de::DeserializeOwned;
use serde_json::Value;

use super::inventory::{DataTable, Inventory, Table};
use super::places::Source;
use super::{Reader, secret};

const TOP_LEVEL: &[&str] = &["apiVersion", "kind", "metadata", "spec", "status"];
#[rustfmt::skip]
const METADATA: &[&str] = &[
    "name", "namespace", "labels", "annotations", "creationTimestamp", "deletionGracePeriodSeconds", "deletionTimestamp",
    "finalizers", "generateName", "generation", "managedFields", "ownerReferences", "resourceVersion", "selfLink", "uid",
];
/// Fields that the API server stores as they are, nulls included.
const FREE_FORM: [&str; 3] = ["inline", "parameters", "intent"];

pub(super) struct Fault {
    pub(super) field: Field,
    pub(super) message: String,
}

impl Fault {
    pub(super) fn new(field: Field, message: impl Into<String>) -> Self {
        Self { field, message: message.into() }
    }

    fn placed(&self, source: &Source, object: &ObjectName) -> String {
        format!("{}: {}", source.place(Some(object), &self.field), self.message)
    }
}

pub(super) fn looks_like_one(value: &Value) -> bool {
    let has = |name| value.get(name).is_some();
    // A Helm chart has an apiVersion and nothing else of a manifest.
    has("kind") || has("metadata") && (has("apiVersion") || has("spec"))
}

impl Reader<'_> {
    pub(super) fn manifest(&mut self, mut value: Value, source: Source) {
        drop_nulls(&mut value);
        let text = |pointer| value.pointer(pointer).and_then(Value::as_str);
        let object = text("/kind").zip(text("/metadata/name")).map(|(kind, name)| ObjectName::new(kind, name));
        if let Err(Fault { field, message }) = self.admit(&value, &source) {
            self.diagnostics.error(source.place(object.as_ref(), &field), message);
        }
    }

    fn admit(&mut self, value: &Value, source: &Source) -> Result<(), Fault> {
        let [api_version, name] = ["apiVersion", "kind"].map(|member| {
            let text = value.get(member).and_then(Value::as_str);
            text.ok_or_else(|| Fault::new(Field::dotted(member), "this field is missing, or is not text"))
        });
        let (api_version, name) = (api_version?, name?);
        let Some(kind) = Kind::find(api_version, name) else {
            return match (api_version, name) {
                ("v1", "Secret") => self.add_data(name, value, source, secret::secret_data, |it| &mut it.secrets),
                ("v1", "ConfigMap") => {
                    self.add_data(name, value, source, secret::config_map_data, |it| &mut it.config_maps)?;
                    self.add_binary_data(value, source)
                }
                _ => check_is_unrelated(api_version, name),
            };
        };
        match kind.role {
            Role::Device => self.add(kind, value, source, |it| &mut it.devices),
            Role::Config => self.add(kind, value, source, |it| &mut it.configs),
            Role::Defaults => self.add(kind, value, source, |it| &mut it.defaults),
            Role::DeviceGroup => self.add(kind, value, source, |it| &mut it.device_groups),
            Role::InterfaceGroup => self.add(kind, value, source, |it| &mut it.interface_groups),
            Role::Template => self.add(kind, value, source, |it| &mut it.templates),
            Role::Bundle => self.add(kind, value, source, |it| &mut it.bundles),
            Role::Revision => self.add(kind, value, source, |it| &mut it.revisions),
            Role::Provider => self.add(kind, value, source, |it| &mut it.providers),
            // What the operator records has no bearing on a run from files.
            _ => Ok(()),
        }
    }

    fn add<S: Spec>(
        &mut self,
        kind: &'static Kind,
        value: &Value,
        source: &Source,
        table: fn(&mut Inventory) -> &mut Table<Arc<Object<S>>>,
    ) -> Result<(), Fault> {
        check_members(value, TOP_LEVEL, &Field::default())?;
        let metadata = self.metadata(value, kind.is_namespaced())?;
        let status = value.get("status").and_then(|status| S::Status::deserialize(status).ok());
        let reshaped = value.get("spec").map(|spec| ("spec", S::reshaped(kind, spec).into_owned()));
        let object = Object { kind, metadata, spec: typed(&Value::from_iter(reshaped), "spec")?, status };
        check_selector(value)?;

        let (namespace, name) = (object.namespace().to_owned(), linecard_resolver::object_name(&object));
        if object.is_terminating() {
            let place = source.place(Some(&name), &Field::dotted("metadata.deletionTimestamp"));
            self.diagnostics.warning(place, "skipped, as it is being deleted");
            return Ok(());
        }
        self.keep((namespace, name), Arc::new(object), source, table)
    }

    /// A Secret or ConfigMap may be meant for something else, so its faults count only when it is used.
    fn add_data<T: PartialEq>(
        &mut self,
        kind: &str,
        value: &Value,
        source: &Source,
        read: fn(&Value) -> Result<T, Fault>,
        table: fn(&mut Inventory) -> &mut DataTable<T>,
    ) -> Result<(), Fault> {
        let ObjectMeta { namespace, name, .. } = self.metadata(value, true)?;
        let name = ObjectName::new(kind, name.unwrap_or_default());
        let data = read(value).map(Arc::new);
        let data = data.map_err(|fault| fault.placed(source, &name));
        self.keep((namespace.unwrap_or_default(), name), data, source, table)
    }

    fn add_binary_data(&mut self, config_map: &Value, source: &Source) -> Result<(), Fault> {
        let ObjectMeta { namespace, name, .. } = self.metadata(config_map, true)?;
        let name = ObjectName::new("ConfigMap", name.unwrap_or_default());
        let data = secret::decoded(config_map, "binaryData").map_err(|fault| fault.placed(source, &name));
        match self.inventory.binary_data.insert((namespace.unwrap_or_default(), name), data.clone()) {
            Some(first) if first != data => {
                Err(Fault::new(Field::dotted("binaryData"), "it is also defined, differently"))
            }
            _ => Ok(()),
        }
    }

    fn keep<T: PartialEq>(
        &mut self,
        key: (String, ObjectName),
        object: T,
        source: &Source,
        table: fn(&mut Inventory) -> &mut Table<T>,
    ) -> Result<(), Fault> {
        if table(&mut self.inventory).get(&key) == Some(&object) {
            return Ok(());
        }
        self.inventory.places.add(&key.0, &key.1, source).map_err(|first| {
            Fault::new(Field::dotted("metadata.name"), format!("it is also defined, differently, at {first}"))
        })?;
        table(&mut self.inventory).insert(key, object);
        Ok(())
    }

    fn metadata(&self, value: &Value, is_namespaced: bool) -> Result<ObjectMeta, Fault> {
        let mut metadata: ObjectMeta = typed(value, "metadata")?;
        check_members(&value["metadata"], METADATA, &Field::dotted("metadata"))?;
        if metadata.name.as_ref().is_none_or(String::is_empty) {
            return Err(Fault::new(Field::dotted("metadata.name"), "this field is missing"));
        }
        let written = metadata.namespace.take().filter(|namespace| !namespace.is_empty());
        metadata.namespace = is_namespaced.then(|| written.unwrap_or_else(|| self.namespace.to_owned()));
        Ok(metadata)
    }
}

/// A slip in the kind or version of an object must not pass for someone else's kind.
fn check_is_unrelated(api_version: &str, name: &str) -> Result<(), Fault> {
    let group = api_version.split('/').next().unwrap_or_default();
    let in_group = || Kind::all().filter(|kind| kind.group == group).map(|kind| kind.name);
    let is_near = |kind: &Kind| !api_version.contains('.') || !did_you_mean(group, [kind.group]).is_empty();
    let meant = Kind::all().find(|kind| kind.name == name && (is_near(kind) || in_group().next().is_some()));
    // Other projects have kinds of the same names as the typed ones.
    if let Some(kind) =
        meant.filter(|kind| !kind.is_typed() || group.ends_with(GROUP) || !did_you_mean(group, [GROUP]).is_empty())
    {
        return Err(Fault::new(Field::dotted("apiVersion"), format!("{name} is in {}/{VERSION}", kind.group)));
    }
    let hint = did_you_mean(name, in_group());
    if group.ends_with(GROUP) || !hint.is_empty() {
        return Err(Fault::new(Field::dotted("kind"), format!("{api_version} has no kind {name:?}{hint}")));
    }
    Ok(())
}

pub(super) fn check_members(value: &Value, known: &[&str], field: &Field) -> Result<(), Fault> {
    match value.as_object().into_iter().flat_map(|members| members.keys()).find(|name| !known.contains(&name.as_str()))
    {
        Some(name) => {
            Err(Fault::new(field.member(name), format!("unknown field{}", did_you_mean(name, known.iter().copied()))))
        }
        None => Ok(()),
    }
}

/// `NotIn` with no values would select every device.
fn check_selector(manifest: &Value) -> Result<(), Fault> {
    let member = if manifest.pointer("/spec/deviceSelector").is_some() { "deviceSelector" } else { "selector" };
    let requirements = manifest["spec"][member]["matchExpressions"].as_array();
    let is_wrong = |requirement: &Value| {
        let needs_values = matches!(requirement["operator"].as_str(), Some("In" | "NotIn"));
        needs_values != requirement["values"].as_array().is_some_and(|values| !values.is_empty())
    };
    requirements.into_iter().flatten().position(is_wrong).map_or(Ok(()), |index| {
        let field = Field::dotted("spec").member(member).member("matchExpressions").index(index);
        Err(Fault::new(field, "In and NotIn need values; Exists and DoesNotExist take none"))
    })
}

fn drop_nulls(value: &mut Value) {
    match value {
        Value::Array(items) => items.iter_mut().for_each(drop_nulls),
        Value::Object(members) => {
            members.retain(|_, member| !member.is_null());
            members
                .iter_mut()
                .filter(|(name, _)| !FREE_FORM.contains(&name.as_str()))
                .for_each(|(_, it)| drop_nulls(it));
        }
        _ => {}
    }
}

fn typed<T: DeserializeOwned>(manifest: &Value, member: &str) -> Result<T, Fault> {
    let field = Field::dotted(member);
    let value = manifest.get(member).ok_or_else(|| Fault::new(field.clone(), "this field is missing"))?;
    serde_path_to_error::deserialize(value).map_err(|error| {
        let path = error.path().iter().filter_map(|segment| match segment {
            serde_path_to_error::Segment::Seq { index } => Some(Segment::Index(*index)),
            serde_path_to_error::Segment::Map { key } => Some(Segment::Member(key.clone())),
            _ => None,
        });
        Fault::new(field.extended(path), reworded(&error.inner().to_string()))
    })
}

/// Serde speaks of Rust types, and quotes a misplaced text whole, whatever secrets it holds.
fn reworded(message: &str) -> String {
    let Some((fault, expected)) = message.rsplit_once(", expected ") else { return message.to_owned() };
    if let Some(typed) = fault.strip_prefix("unknown field ") {
        return format!(
            "unknown field{}",
            did_you_mean(typed.trim_matches('`'), expected.split('`').skip(1).step_by(2))
        );
    }
    if fault.starts_with("unknown variant ") {
        return format!("expected {}", expected.replace('`', ""));
    }
    let expected = match expected {
        "a nonzero u16" => "a whole number from 1 to 65535",
        "a nonzero u8" => "a whole number from 1 to 255",
        "i16" => "a whole number from -32768 to 32767",
        "a boolean" => "true or false",
        "a string" => "text; quote it if it looks like something else",
        "a sequence" => "a list",
        _ if expected.starts_with("struct ") || expected == "ObjectMeta" => "a map",
        other => other,
    };
    format!("expected {expected}")
}
