//! Short ways to write the objects that tests apply.

use linecard_api::{Kind, names};
use serde_json::{Value, json};

/// One object, with no namespace of its own.
#[derive(Clone, Debug)]
pub struct Manifest(pub Value);

#[track_caller]
pub fn yaml(text: &str) -> Value {
    let read = serde_saphyr::from_str(text);
    read.unwrap_or_else(|error| panic!("the test's own YAML is wrong: {error}\n{text}"))
}

/// Any of Linecard's kinds, with its spec as YAML.
#[track_caller]
pub fn object(kind: &str, name: &str, spec: &str) -> Manifest {
    Manifest(json!({"metadata": {"name": name}, "spec": yaml(spec)})).of_kind(kind)
}

/// A DeviceConfig with inline intent, which looks for drift every second.
#[track_caller]
pub fn config(name: &str, device: &str, intent: &str) -> Manifest {
    let source = json!({"inline": yaml(intent)});
    let spec = json!({"deviceRef": {"name": device}, "driftDetectInterval": "1s", "source": source});
    Manifest(json!({"metadata": {"name": name}, "spec": spec})).of_kind("DeviceConfig")
}

/// Intent for VLANs, each given as `10 DATA`.
pub fn vlans(vlans: &[impl AsRef<str>]) -> String {
    let entry = |vlan: &str| {
        let (id, name) = vlan.split_once(' ').expect("a VLAN is an id and a name");
        format!("{{id: {id}, name: {name}}}")
    };
    format!("vlan: {{vlans: [{}]}}\n", vlans.iter().map(|vlan| entry(vlan.as_ref())).collect::<Vec<_>>().join(", "))
}

/// Intent for one GigabitEthernet port, with `leaves` as `name: value, ...`.
pub fn port(id: &str, leaves: &str) -> String {
    format!("interface_ethernet: {{ethernets: [{{type: GigabitEthernet, id: {id}, {leaves}}}]}}\n")
}

/// A Secret that the operator may read.
pub fn secret(name: &str, data: &[(&str, &str)]) -> Manifest {
    let metadata = json!({"name": name, "labels": {names::READABLE_LABEL: "true"}});
    let data: Value = data.iter().copied().collect();
    Manifest(json!({"apiVersion": "v1", "kind": "Secret", "metadata": metadata, "stringData": data}))
}

pub fn config_map(name: &str, key: &str, text: &str) -> Manifest {
    Manifest(json!({"apiVersion": "v1", "kind": "ConfigMap", "metadata": {"name": name}, "data": {key: text}}))
}

impl Manifest {
    /// Every document in `text`.
    #[track_caller]
    pub fn all_in(text: &str) -> Vec<Self> {
        text.split("---\n").filter(|document| !document.trim().is_empty()).map(yaml).map(Self).collect()
    }

    /// Merges YAML into the spec.
    #[must_use]
    #[track_caller]
    pub fn with(mut self, spec: &str) -> Self {
        merge(&mut self.0["spec"], yaml(spec));
        self
    }

    #[must_use]
    #[track_caller]
    pub fn of_kind(mut self, kind: &str) -> Self {
        let known = Kind::all().find(|known| known.name == kind).unwrap_or_else(|| panic!("{kind} is not a kind"));
        merge(&mut self.0, json!({"apiVersion": known.api_version(), "kind": kind}));
        self
    }

    pub fn kind(&self) -> &str {
        self.0["kind"].as_str().expect("an object has a kind")
    }

    pub fn name(&self) -> &str {
        self.0["metadata"]["name"].as_str().expect("an object has a name")
    }
}

fn merge(target: &mut Value, patch: Value) {
    match patch {
        Value::Object(members) if target.is_object() => {
            members.into_iter().for_each(|(name, value)| merge(&mut target[name], value));
        }
        whole => *target = whole,
    }
}
