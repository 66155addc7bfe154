//! One manifest as a typed object, held to the rules that the API server would apply.

use std::sync::Arc;

use k8s_openapi::apimachinery::pkg::apis::meta::v1::ObjectMeta;
use linecard_api::names::READABLE_LABEL;
use linecard_api::{GROUP, Kind, Object, Role, RolloutSpec, Spec, VERSION};
use linecard_intent::{Field, ObjectName, did_you_mean};
use serde::Deserialize;
use serde_json::Value;

use super::inventory::{DataTable, Inventory, Table};
use super::places::Source;
use super::typed::typed;
use super::{Reader, overlay, rules, secret};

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

pub(super) fn is_ours(manifest: &Value) -> bool {
    kind_of(manifest).is_some()
}

pub(super) fn kind_of(manifest: &Value) -> Option<&'static Kind> {
    Kind::find(manifest["apiVersion"].as_str()?, manifest["kind"].as_str()?)
}

fn is_data(manifest: &Value) -> bool {
    manifest["apiVersion"] == "v1" && matches!(manifest["kind"].as_str(), Some("Secret" | "ConfigMap"))
}

pub(super) fn name_of(manifest: &Value) -> Option<ObjectName> {
    Some(ObjectName::new(manifest["kind"].as_str()?, manifest["metadata"]["name"].as_str()?))
}

/// One manifest on its way into the inventory.
struct Entrant<'a> {
    value: &'a Value,
    source: &'a Source,
    faults: Vec<Fault>,
}

/// Only the operator follows a policy, so here it is checked and not kept.
fn check_policy(kind: &'static Kind, Entrant { value, faults, .. }: &mut Entrant<'_>) -> Option<()> {
    let before = faults.len();
    if let Some(spec) = typed::<RolloutSpec>(value.get("spec"), "spec", faults).filter(|_| faults.len() == before) {
        rules::check_spec(kind, &value["spec"], faults);
        faults.extend(
            spec.calendar().err().map(|unknown| Fault::new(Field::dotted("spec.timeZone"), unknown.to_string())),
        );
    }
    Some(())
}

impl Reader<'_> {
    pub(super) fn written(&mut self, mut manifest: Value, source: &Source) {
        drop_nulls(&mut manifest);
        let mut faults = Vec::new();
        if is_ours(&manifest) || is_data(&manifest) {
            let ambiguities = source.file.outline().ambiguities(source.document, &source.field);
            faults.extend(ambiguities.into_iter().map(|(field, why)| Fault::new(field, why.to_string())));
            self.lay_over_cluster(&mut manifest);
        }
        self.enter(Entrant { value: &manifest, source, faults });
    }

    pub(super) fn stored(&mut self, object: &Value, source: &Source) {
        self.enter(Entrant { value: object, source, faults: Vec::new() });
    }

    fn lay_over_cluster(&mut self, manifest: &mut Value) {
        let Some((live, name)) = self.live.as_mut().zip(name_of(manifest)) else { return };
        let mut namespace = String::new();
        if kind_of(manifest).is_none_or(Kind::is_namespaced) {
            let written = manifest["metadata"]["namespace"].as_str().filter(|it| !it.is_empty());
            written.unwrap_or(&self.namespace).clone_into(&mut namespace);
            manifest["metadata"]["namespace"] = namespace.as_str().into();
        }
        let merged = overlay(live.beneath((namespace, name)), manifest);
        self.overlaid.push(std::mem::replace(manifest, merged));
    }

    fn enter(&mut self, mut entrant: Entrant<'_>) {
        self.inventory.has_gaps |= self.admit(&mut entrant).is_none();
        let object = name_of(entrant.value);
        for Fault { field, message } in entrant.faults {
            self.diagnostics.error(entrant.source.place(object.as_ref(), &field), message);
        }
    }

    /// None if too little of it can be read to keep it.
    fn admit(&mut self, entrant: &mut Entrant<'_>) -> Option<()> {
        let value = entrant.value;
        let [api_version, name] = ["apiVersion", "kind"].map(|member| {
            let missing = || Fault::new(Field::dotted(member), "this field is missing, or is not text");
            entrant.note(value[member].as_str().ok_or_else(missing))
        });
        let (api_version, name) = (api_version?, name?);
        let Some(kind) = Kind::find(api_version, name) else {
            return match (api_version, name) {
                ("v1", "Secret") => {
                    let is_hidden = self.inventory.is_live && value["metadata"]["labels"][READABLE_LABEL] != "true";
                    let unlabelled = format!("the operator reads it only with the label {READABLE_LABEL}: \"true\"");
                    let data = if is_hidden {
                        Err(Fault::new(Field::dotted("metadata.labels"), unlabelled))
                    } else {
                        secret::secret_data(value)
                    };
                    self.add_data(entrant, data, |it| &mut it.secrets)
                }
                ("v1", "ConfigMap") => {
                    self.add_data(entrant, secret::config_map_data(value), |it| &mut it.config_maps)?;
                    self.add_binary_data(entrant)
                }
                _ => entrant.note(check_is_unrelated(api_version, name)),
            };
        };
        match kind.role {
            Role::Device => self.add(kind, entrant, |it| &mut it.devices),
            Role::Config => self.add(kind, entrant, |it| &mut it.configs),
            Role::Defaults => self.add(kind, entrant, |it| &mut it.defaults),
            Role::DeviceGroup => self.add(kind, entrant, |it| &mut it.device_groups),
            Role::InterfaceGroup => self.add(kind, entrant, |it| &mut it.interface_groups),
            Role::Template => self.add(kind, entrant, |it| &mut it.templates),
            Role::Bundle => self.add(kind, entrant, |it| &mut it.bundles),
            Role::Revision => self.add(kind, entrant, |it| &mut it.revisions),
            Role::Provider => self.add(kind, entrant, |it| &mut it.providers),
            Role::Rollout => check_policy(kind, entrant),
            Role::Fabric => self.add(kind, entrant, |it| &mut it.fabric),
            Role::FabricRecord => self.add(kind, entrant, |it| &mut it.fabric_records),
            // No other kind has a bearing on what a device should hold.
            _ => {
                rules::check_spec(kind, &value["spec"], &mut entrant.faults);
                Some(())
            }
        }
    }

    fn add<S: Spec>(
        &mut self,
        kind: &'static Kind,
        entrant: &mut Entrant<'_>,
        table: fn(&mut Inventory) -> &mut Table<Arc<Object<S>>>,
    ) -> Option<()> {
        let (value, source) = (entrant.value, entrant.source);
        let metadata = self.metadata(entrant, kind.is_namespaced());
        let faults = &mut entrant.faults;
        faults.extend(unknown_members(value, TOP_LEVEL, &Field::default()));
        let before = faults.len();
        let spec = typed(value.get("spec").map(|spec| S::reshaped(kind, spec)).as_deref(), "spec", faults);
        if faults.len() == before && !source.file.is_cluster() {
            rules::check_spec(kind, &value["spec"], faults);
        }
        let status = value.get("status").and_then(|status| S::Status::deserialize(status).ok());
        let object = Object { kind, metadata: metadata?, spec: spec?, status };
        rules::check_names(&object.metadata, faults);

        let (namespace, name) = (object.namespace().to_owned(), linecard_resolver::object_name(&object));
        // In a cluster, a config that is being deleted may still have its configuration to take along.
        if object.is_terminating() && !(self.inventory.is_live && kind.role == Role::Config) {
            let place = source.place(Some(&name), &Field::dotted("metadata.deletionTimestamp"));
            self.diagnostics.warning(place, "skipped, as it is being deleted");
            return Some(());
        }
        self.keep((namespace, name), Arc::new(object), entrant, table);
        Some(())
    }

    /// A Secret or ConfigMap may be meant for something else, so on files its faults count only when it is used.
    fn add_data<T: PartialEq>(
        &mut self,
        entrant: &mut Entrant<'_>,
        data: Result<T, Fault>,
        table: fn(&mut Inventory) -> &mut DataTable<T>,
    ) -> Option<()> {
        let ambiguity = if self.inventory.is_live { None } else { entrant.faults.drain(..).next() };
        let key = self.data_key(entrant)?;
        let data = ambiguity.map_or(data, Err).map(Arc::new).map_err(|fault| fault.placed(entrant.source, &key.1));
        self.keep(key, data, entrant, table);
        Some(())
    }

    fn add_binary_data(&mut self, entrant: &mut Entrant<'_>) -> Option<()> {
        let key = self.data_key(entrant)?;
        let data = secret::decoded(entrant.value, "binaryData").map_err(|fault| fault.placed(entrant.source, &key.1));
        if self.inventory.binary_data.insert(key, data.clone()).is_some_and(|first| first != data) {
            entrant.faults.push(Fault::new(Field::dotted("binaryData"), "it is also defined, differently"));
        }
        Some(())
    }

    fn data_key(&self, entrant: &mut Entrant<'_>) -> Option<(String, ObjectName)> {
        self.metadata(entrant, true)?.namespace.zip(name_of(entrant.value))
    }

    fn keep<T: PartialEq>(
        &mut self,
        key: (String, ObjectName),
        object: T,
        entrant: &mut Entrant<'_>,
        table: fn(&mut Inventory) -> &mut Table<T>,
    ) {
        if table(&mut self.inventory).get(&key) == Some(&object) {
            return;
        }
        match self.inventory.places.add(&key.0, &key.1, entrant.source) {
            Ok(()) => drop(table(&mut self.inventory).insert(key, object)),
            Err(first) => {
                let message = format!("it is also defined, differently, at {first}");
                entrant.faults.push(Fault::new(Field::dotted("metadata.name"), message));
            }
        }
    }

    fn metadata(&self, entrant: &mut Entrant<'_>, is_namespaced: bool) -> Option<ObjectMeta> {
        let (written, faults) = (entrant.value.get("metadata"), &mut entrant.faults);
        let mut metadata: ObjectMeta = typed(written, "metadata", faults)?;
        faults.extend(unknown_members(written?, METADATA, &Field::dotted("metadata")));
        if metadata.name.as_ref().is_none_or(String::is_empty) {
            faults.push(Fault::new(Field::dotted("metadata.name"), "this field is missing"));
            return None;
        }
        let written = metadata.namespace.take().filter(|namespace| !namespace.is_empty());
        metadata.namespace = is_namespaced.then(|| written.unwrap_or_else(|| self.namespace.clone()));
        Some(metadata)
    }
}

impl Entrant<'_> {
    fn note<T>(&mut self, result: Result<T, Fault>) -> Option<T> {
        result.map_err(|fault| self.faults.push(fault)).ok()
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

pub(super) fn unknown_members(value: &Value, known: &[&str], field: &Field) -> Vec<Fault> {
    let names = value.as_object().into_iter().flat_map(|members| members.keys());
    let fault =
        |name| Fault::new(field.member(name), format!("unknown field{}", did_you_mean(name, known.iter().copied())));
    names.map(String::as_str).filter(|name| !known.contains(name)).map(fault).collect()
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
