//! The objects of the input, by kind.

use std::collections::BTreeMap;
use std::sync::Arc;

use linecard_api::fabric::{FabricObject, FabricRecord};
use linecard_api::names::READABLE_LABEL;
use linecard_api::{
    ConfigBundle, ConfigDefaults, ConfigRevision, ConfigTemplate, Device, DeviceConfig, DeviceGroupConfig,
    InterfaceGroupConfig, Kind, Object, Provider, Spec,
};
use linecard_intent::{Field, ObjectName, Problem, did_you_mean};
use linecard_resolver::{Catalog, SecretData, Spot, Workstation, bundle_child, object_name, prerequisites};

use super::places::{Maker, Places};
use crate::diagnostics::{Diagnostics, Place};

/// By namespace and name.
pub(crate) type Table<T> = BTreeMap<(String, ObjectName), T>;
/// The data of Secrets or ConfigMaps, or why each cannot be read.
pub(super) type DataTable<T> = Table<Result<Arc<T>, String>>;

#[derive(Default)]
pub(crate) struct Inventory {
    pub(crate) devices: Table<Arc<Device>>,
    pub(crate) configs: Table<Arc<DeviceConfig>>,
    pub(crate) defaults: Table<Arc<ConfigDefaults>>,
    pub(crate) device_groups: Table<Arc<DeviceGroupConfig>>,
    pub(crate) interface_groups: Table<Arc<InterfaceGroupConfig>>,
    pub(crate) templates: Table<Arc<ConfigTemplate>>,
    pub(crate) bundles: Table<Arc<ConfigBundle>>,
    pub(crate) providers: Table<Arc<Provider>>,
    pub(crate) fabric: Table<Arc<FabricObject>>,
    pub(crate) fabric_records: Table<Arc<FabricRecord>>,
    pub(super) revisions: Table<Arc<ConfigRevision>>,
    pub(super) secrets: DataTable<SecretData>,
    pub(super) config_maps: DataTable<BTreeMap<String, String>>,
    /// Of the same ConfigMaps.
    pub(super) binary_data: Table<Result<SecretData, String>>,
    /// They stand in for Secrets, for the devices of a Network as Code repository.
    pub(super) environment_logins: BTreeMap<String, Result<Arc<SecretData>, String>>,
    pub(crate) places: Places,
    /// It holds a cluster's objects.
    pub(crate) is_live: bool,
    /// Something could not be read, so an object that is missing may yet be written somewhere.
    pub(crate) has_gaps: bool,
}

impl Inventory {
    pub(crate) fn place<S: Spec>(&self, object: &Object<S>, field: &str) -> Place {
        self.place_in_text(object, field, None)
    }

    pub(crate) fn place_in_text<S: Spec>(&self, object: &Object<S>, field: &str, line: Option<usize>) -> Place {
        self.places.find(object.namespace(), Spot::new(object_name(object), Field::dotted(field)), line)
    }

    pub(crate) fn is_empty(&self) -> bool {
        let layers =
            self.defaults.len() + self.device_groups.len() + self.interface_groups.len() + self.templates.len();
        self.devices.len() + self.configs.len() + self.bundles.len() + self.providers.len() + self.fabric.len() + layers
            == 0
    }

    pub(crate) fn device(&self, namespace: &str, name: &str) -> Option<&Arc<Device>> {
        self.devices.get(&key(namespace, "Device", name))
    }

    pub(crate) fn has_layer(&self, namespace: &str, layer: &ObjectName) -> bool {
        let key = (namespace.to_owned(), layer.clone());
        self.defaults.contains_key(&(String::new(), layer.clone()))
            || self.device_groups.contains_key(&key)
            || self.interface_groups.contains_key(&key)
    }

    /// Whether a layer that a config's status lists, as `Kind/name`, has since been deleted.
    pub(crate) fn has_lost_a_layer(&self, config: &DeviceConfig) -> bool {
        let mut listed = config.status.iter().flat_map(|status| &status.layers).filter_map(|it| it.split_once('/'));
        listed.any(|(kind, name)| !self.has_layer(config.namespace(), &ObjectName::new(kind, name)))
    }

    pub(crate) fn has_secret(&self, namespace: &str, name: &str) -> bool {
        self.secrets.contains_key(&key(namespace, "Secret", name))
    }

    /// The namespaces that have a Secret or a ConfigMap of this name.
    pub(crate) fn namespaces_with(&self, kind: &str, name: &str) -> Vec<&str> {
        let keys = self.secrets.keys().chain(self.config_maps.keys());
        keys.filter(|(_, it)| it.kind == kind && it.name == name).map(|(namespace, _)| namespace.as_str()).collect()
    }

    pub(crate) fn binary_data(&self, namespace: &str, name: &str) -> Result<SecretData, String> {
        data(&self.binary_data, "ConfigMap", namespace, name)
    }

    pub(crate) fn logs_in_from_environment(&self, device: &Device) -> bool {
        self.environment_logins.contains_key(&device.spec.credentials_ref.name)
    }

    /// Makes the configs that the operator would: bundles' children and prerequisites.
    pub(crate) fn add_children(&mut self, diagnostics: &mut Diagnostics) {
        let devices: Vec<_> = self.devices.values().cloned().collect();
        for bundle in self.bundles.values().cloned().collect::<Vec<_>>() {
            let children: Vec<_> = devices.iter().filter_map(|device| bundle_child(&bundle, device)).collect();
            if children.is_empty() && !self.has_gaps {
                diagnostics.warning(self.place(&bundle, "spec.selector"), "no Device in the input is selected");
            }
            self.adopt(&bundle, "spec.template.spec", children, diagnostics);
        }
        for device in &devices {
            self.adopt(device, "spec.configPrereqs", prerequisites(device).into_iter().collect(), diagnostics);
        }
    }

    /// Adds the configs of a Fabric, each with the Switch that stands for it in messages.
    pub(crate) fn add_planned(
        &mut self,
        fabric: &FabricObject,
        configs: Vec<(ObjectName, DeviceConfig)>,
        diagnostics: &mut Diagnostics,
    ) {
        let names: Vec<_> = configs.iter().map(|(switch, config)| (switch.clone(), object_name(config))).collect();
        self.adopt(fabric, "spec", configs.into_iter().map(|(_, config)| config).collect(), diagnostics);
        for (switch, config) in names {
            self.places.add_made(fabric.namespace(), config, Maker::Entry(Spot::new(switch, Field::dotted("spec"))));
        }
    }

    /// A dump of a cluster holds earlier children too. These replace them, and keep their age and status.
    fn adopt<S: Spec>(
        &mut self,
        owner: &Object<S>,
        spec: &str,
        children: Vec<DeviceConfig>,
        diagnostics: &mut Diagnostics,
    ) {
        let earlier: Table<_> = self.configs.extract_if(.., |_, config| config.is_controlled_by(owner)).collect();
        for child in children {
            let (namespace, name) = (owner.namespace().to_owned(), object_name(&child));
            let key = (namespace.clone(), name.clone());
            if let Some(other) = self.configs.get(&key) {
                let other = self.place(other, "metadata.name").file_and_line();
                diagnostics
                    .error(self.place(owner, spec), format!("it makes {name}, which is also defined at {other}"));
                continue;
            }
            let child = match earlier.get(&key) {
                Some(earlier) => {
                    let mut kept = DeviceConfig { spec: child.spec, ..DeviceConfig::clone(earlier) };
                    kept.metadata.generation =
                        kept.metadata.generation.map(|it| it + i64::from(kept.spec != earlier.spec));
                    kept
                }
                None => child,
            };
            self.places.add_made(&namespace, name, Maker::SpecAt(Spot::new(object_name(owner), Field::dotted(spec))));
            self.configs.insert(key, Arc::new(child));
        }
    }
}

pub(super) fn key(namespace: &str, kind: &str, name: &str) -> (String, ObjectName) {
    (namespace.to_owned(), ObjectName::new(kind, name))
}

/// Why `name` was not found, with a hint at what may have been meant.
pub(crate) fn not_found<T>(table: &Table<T>, kind: &str, namespace: &str, name: &str) -> String {
    let hint = match table.keys().find(|(_, object)| object.name == name) {
        Some((other, _)) => format!("; the one in namespace {other:?} is out of reach from {namespace:?}"),
        None => did_you_mean(name, table.keys().filter(|(it, _)| it == namespace).map(|(_, it)| it.name.as_str())),
    };
    format!("{kind} {name:?} is not in the input{hint}")
}

fn in_namespace<T: Clone>(table: &Table<T>, namespace: &str) -> Vec<T> {
    table.iter().filter(|((own, _), _)| own == namespace).map(|(_, object)| object.clone()).collect()
}

fn data<T: Clone>(table: &Table<Result<T, String>>, kind: &str, namespace: &str, name: &str) -> Result<T, String> {
    table.get(&key(namespace, kind, name)).cloned().unwrap_or_else(|| Err(not_found(table, kind, namespace, name)))
}

impl Catalog for Inventory {
    fn defaults(&self) -> Result<Vec<Arc<ConfigDefaults>>, Problem> {
        Ok(self.defaults.values().cloned().collect())
    }

    fn device_groups(&self, namespace: &str) -> Result<Vec<Arc<DeviceGroupConfig>>, Problem> {
        Ok(in_namespace(&self.device_groups, namespace))
    }

    fn interface_groups(&self, namespace: &str) -> Result<Vec<Arc<InterfaceGroupConfig>>, Problem> {
        Ok(in_namespace(&self.interface_groups, namespace))
    }

    fn template(
        &self,
        kind: &'static Kind,
        namespace: &str,
        name: &str,
    ) -> Result<Option<Arc<ConfigTemplate>>, Problem> {
        Ok(self.templates.get(&key(namespace, kind.name, name)).cloned())
    }

    fn revision(
        &self,
        kind: &'static Kind,
        namespace: &str,
        name: &str,
    ) -> Result<Option<Arc<ConfigRevision>>, Problem> {
        Ok(self.revisions.get(&key(namespace, kind.name, name)).cloned())
    }

    fn config_map(&self, namespace: &str, name: &str) -> Result<Arc<BTreeMap<String, String>>, String> {
        data(&self.config_maps, "ConfigMap", namespace, name)
    }

    fn secret(&self, namespace: &str, name: &str) -> Result<Arc<SecretData>, String> {
        if self.is_live && !self.has_secret(namespace, name) && !self.environment_logins.contains_key(name) {
            return Err(format!(
                "Secret {name:?} does not exist, lacks the label {READABLE_LABEL}, or is not yours to read"
            ));
        }
        self.environment_logins.get(name).cloned().unwrap_or_else(|| data(&self.secrets, "Secret", namespace, name))
    }

    fn workstation(&self) -> Option<&dyn Workstation> {
        Some(&self.places)
    }
}
