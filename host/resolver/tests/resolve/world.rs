//! A catalog of manifests, and two families that share a section of their device model.

use std::collections::BTreeMap;
use std::sync::Arc;

use linecard_api::{
    ConfigDefaults, ConfigRevision, ConfigTemplate, Device, DeviceConfig, DeviceGroupConfig, InterfaceGroupConfig,
    Kind, Object, Spec,
};
use linecard_intent::{Claim, Problem, yaml};
use linecard_resolver::{Catalog, Resolved, SecretData, Spot, Workstation, resolve};
use linecard_transport::Transport;
use serde_json::{Value, json};

const BASE: &str = "
kind: Device
metadata: {name: sw1, uid: d1, labels: {tier: access}}
spec: {platform: acme, address: 192.0.2.1, credentialsRef: {name: login}}
---
kind: Secret
metadata: {name: login}
data: {username: admin, password: \"hunter2\\n\"}
";

pub(crate) struct World {
    objects: Vec<Value>,
    pub(crate) files: Option<BTreeMap<&'static str, &'static str>>,
}

impl World {
    /// Manifests may leave out their version and namespace. A later one replaces an earlier one of its name.
    pub(crate) fn of(manifests: &str) -> Self {
        let mut objects: Vec<Value> = Vec::new();
        for mut object in yaml::documents(&format!("{BASE}---\n{manifests}")).unwrap() {
            let kind = Kind::all().find(|kind| object["kind"] == kind.name);
            object["apiVersion"] = kind.map_or("v1".to_owned(), Kind::api_version).into();
            object["metadata"].as_object_mut().unwrap().entry("namespace").or_insert("net".into());
            let identity =
                |it: &Value| [&it["kind"], &it["metadata"]["name"], &it["metadata"]["namespace"]].map(Value::clone);
            objects.retain(|earlier| identity(earlier) != identity(&object));
            objects.push(object);
        }
        Self { objects, files: None }
    }

    pub(crate) fn all<S: Spec>(&self, namespace: &str) -> Vec<Arc<Object<S>>> {
        let kinds: Vec<_> = S::ROLE.kinds().map(|kind| json!(kind.name)).collect();
        let objects =
            self.objects.iter().filter(|it| kinds.contains(&it["kind"]) && it["metadata"]["namespace"] == namespace);
        objects.map(|object| Arc::new(serde_json::from_value(object.clone()).unwrap())).collect()
    }

    pub(crate) fn device(&self) -> Arc<Device> {
        self.all("net").remove(0)
    }

    pub(crate) fn resolve(&self) -> Resolved {
        self.resolve_over(Transport::Netconf)
    }

    pub(crate) fn resolve_over(&self, transport: Transport) -> Resolved {
        let configs: Vec<Arc<DeviceConfig>> = self.all("net");
        let schemas = schemas();
        let schemas = schemas.as_object().unwrap().iter().map(|(name, schema)| (name.as_str(), schema)).collect();
        resolve(&self.device(), &configs.iter().map(Arc::as_ref).collect::<Vec<_>>(), self, &schemas, transport)
    }

    pub(crate) fn claim(&self) -> Claim {
        self.resolve().claims.remove(0)
    }

    /// The one problem of the first claim.
    pub(crate) fn problem(&self) -> String {
        let problems = self.claim().problems;
        assert_eq!(problems.len(), 1, "{problems:?}");
        problems[0].to_string()
    }

    fn data(&self, kind: &str, namespace: &str, name: &str) -> Result<BTreeMap<String, String>, String> {
        let is_it = |it: &&Value| {
            it["kind"] == kind && it["metadata"]["name"] == name && it["metadata"]["namespace"] == namespace
        };
        let found = self.objects.iter().find(is_it).ok_or(format!("{kind} {name:?} does not exist"))?;
        Ok(serde_json::from_value(found["data"].clone()).unwrap())
    }
}

fn schemas() -> Value {
    let list = |items| json!({"type": "array", "x-linecard-keys": ["id"], "items": items});
    let mut ports = list(json!({"properties": {"id": {}, "mtu": {}, "note": {}, "up": {}}}));
    let mut trunks = list(json!({"$ref": "#/$defs/trunk"}));
    ports["x-linecard-model"] = "interfaces.wires".into();
    trunks["x-linecard-model"] = "interfaces.wires".into();
    let contract = json!({"format": "acme-model", "modelVersion": "1.0.0", "schemaDigest": "any label"});
    json!({
        "box": {"x-linecard-model": "chassis", "properties": {"a": {}, "b": {}, "c": {}, "d": {}, "tags": {}}},
        "port": {"x-linecard-model-source": contract, "properties": {"ports": ports}},
        "trunk": {"properties": {"trunks": trunks}, "$defs": {"trunk": {"properties": {"id": {}, "tagged": {}}}}},
    })
}

fn named<S: Spec>(objects: Vec<Arc<Object<S>>>, kind: &Kind, name: &str) -> Option<Arc<Object<S>>> {
    objects.into_iter().find(|object| object.kind == kind && object.name() == name)
}

impl Catalog for World {
    fn defaults(&self) -> Result<Vec<Arc<ConfigDefaults>>, Problem> {
        Ok(self.all("net"))
    }

    fn device_groups(&self, namespace: &str) -> Result<Vec<Arc<DeviceGroupConfig>>, Problem> {
        Ok(self.all(namespace))
    }

    fn interface_groups(&self, namespace: &str) -> Result<Vec<Arc<InterfaceGroupConfig>>, Problem> {
        Ok(self.all(namespace))
    }

    fn template(
        &self,
        kind: &'static Kind,
        namespace: &str,
        name: &str,
    ) -> Result<Option<Arc<ConfigTemplate>>, Problem> {
        Ok(named(self.all(namespace), kind, name))
    }

    fn revision(
        &self,
        kind: &'static Kind,
        namespace: &str,
        name: &str,
    ) -> Result<Option<Arc<ConfigRevision>>, Problem> {
        Ok(named(self.all(namespace), kind, name))
    }

    fn config_map(&self, namespace: &str, name: &str) -> Result<Arc<BTreeMap<String, String>>, String> {
        self.data("ConfigMap", namespace, name).map(Arc::new)
    }

    fn secret(&self, namespace: &str, name: &str) -> Result<Arc<SecretData>, String> {
        let data = self.data("Secret", namespace, name)?;
        Ok(Arc::new(data.into_iter().map(|(key, text)| (key, text.into_bytes())).collect()))
    }

    fn workstation(&self) -> Option<&dyn Workstation> {
        self.files.is_some().then_some(self)
    }
}

impl Workstation for World {
    fn file(&self, path: &str, _: &Spot) -> Result<String, String> {
        self.files.as_ref().unwrap().get(path).map(|text| (*text).to_owned()).ok_or(format!("{path} is missing"))
    }

    fn variable(&self, name: &str) -> Option<String> {
        (name == "SET").then(|| "from the environment".to_owned())
    }
}

/// A DeviceConfig for the device, with more of its spec in flow style.
pub(crate) fn config(spec: &str) -> String {
    format!("kind: DeviceConfig\nmetadata: {{name: c, uid: c1}}\nspec: {{deviceRef: {{name: sw1}}, {spec}}}\n---\n")
}
