//! The resolver's view of the cache, for one run on one device.

use std::collections::{BTreeMap, BTreeSet, HashMap};
use std::sync::Arc;

use k8s_openapi::Resource as _;
use k8s_openapi::api::core::v1::{ConfigMap, Secret};
use linecard_api::{
    ConfigDefaults, ConfigRevision, ConfigTemplate, Device, DeviceConfig, DeviceGroupConfig, InterfaceGroupConfig,
    Kind, Object, Role, names,
};
use linecard_intent::{Field, ObjectName, Problem};
use linecard_resolver::{Catalog, SecretData};

use crate::Error;
use crate::cache::{Cache, Key, Selects, Shelf, Stored, World};
use crate::cluster::Cluster;

type Layers<S> = Result<Vec<Arc<Object<S>>>, Problem>;

pub(super) struct CachedCatalog {
    cache: Arc<Cache>,
    device: Key,
    defaults: Result<Vec<Arc<ConfigDefaults>>, Problem>,
    device_groups: Result<Vec<Arc<DeviceGroupConfig>>, Problem>,
    interface_groups: Result<Vec<Arc<InterfaceGroupConfig>>, Problem>,
    /// The layers that a config's status lists and that no longer exist.
    deleted: BTreeSet<String>,
    pinned: HashMap<Key, Result<Arc<ConfigRevision>, Problem>>,
}

impl CachedCatalog {
    pub(super) async fn new(cluster: &Cluster, device: &Device, configs: &[&DeviceConfig]) -> Result<Self, Error> {
        let pinned = pinned_revisions(cluster, configs).await?;
        let world = cluster.cache.read();
        let listed = configs.iter().flat_map(|config| &config.status).flat_map(|status| &status.layers);
        Ok(Self {
            cache: cluster.cache.clone(),
            device: Key::of(device),
            defaults: selecting(&world.defaults, "", device),
            device_groups: selecting(&world.device_groups, device.namespace(), device),
            interface_groups: selecting(&world.interface_groups, device.namespace(), device),
            deleted: listed.filter(|layer| !exists(&world, device.namespace(), layer)).cloned().collect(),
            pinned,
        })
    }

    /// Whether a layer that went into the config's applied intent has been deleted, rather than edited or deselected.
    pub(super) fn has_lost_a_layer(&self, config: &DeviceConfig) -> bool {
        config.status.iter().flat_map(|status| &status.layers).any(|layer| self.deleted.contains(layer))
    }

    fn look_up<T>(&self, shelf: fn(&World) -> &Shelf<T>, key: Key) -> Option<Arc<T>> {
        self.cache.record_lookup(&self.device, key.clone());
        shelf(&self.cache.read()).get(&key)
    }
}

impl Catalog for CachedCatalog {
    fn defaults(&self) -> Result<Vec<Arc<ConfigDefaults>>, Problem> {
        self.defaults.clone()
    }

    fn device_groups(&self, _: &str) -> Result<Vec<Arc<DeviceGroupConfig>>, Problem> {
        self.device_groups.clone()
    }

    fn interface_groups(&self, _: &str) -> Result<Vec<Arc<InterfaceGroupConfig>>, Problem> {
        self.interface_groups.clone()
    }

    fn template(
        &self,
        kind: &'static Kind,
        namespace: &str,
        name: &str,
    ) -> Result<Option<Arc<ConfigTemplate>>, Problem> {
        self.look_up(|world| &world.templates, Key::new(kind.name, namespace, name)).map(|it| it.whole()).transpose()
    }

    fn revision(
        &self,
        kind: &'static Kind,
        namespace: &str,
        name: &str,
    ) -> Result<Option<Arc<ConfigRevision>>, Problem> {
        self.pinned.get(&Key::new(kind.name, namespace, name)).cloned().transpose()
    }

    fn config_map(&self, namespace: &str, name: &str) -> Result<Arc<BTreeMap<String, String>>, String> {
        let found = self.look_up(|world| &world.config_maps, Key::new(ConfigMap::KIND, namespace, name));
        let found = found.ok_or_else(|| format!("ConfigMap {name:?} does not exist"))?;
        Ok(Arc::new(found.data.clone().unwrap_or_default()))
    }

    fn secret(&self, namespace: &str, name: &str) -> Result<Arc<SecretData>, String> {
        let label = names::READABLE_LABEL;
        let found = self.look_up(|world| &world.secrets, Key::new(Secret::KIND, namespace, name)).ok_or_else(|| {
            format!("Secret {name:?} does not exist, or lacks the label {label}: \"true\" that lets Linecard read it")
        })?;
        Ok(Arc::new(found.data.iter().flatten().map(|(key, value)| (key.clone(), value.0.clone())).collect()))
    }
}

fn selecting<S: Selects>(shelf: &Shelf<Stored<S>>, namespace: &str, device: &Device) -> Layers<S> {
    shelf.within(namespace).filter(|layer| S::selects(&layer.object, device)).map(|layer| layer.whole()).collect()
}

fn layer_kind(name: &str) -> Option<&'static Kind> {
    let roles = [Role::Defaults, Role::DeviceGroup, Role::InterfaceGroup];
    roles.into_iter().flat_map(Role::kinds).find(|kind| kind.name == name)
}

/// `layer` reads as `Kind/name`.
fn exists(world: &World, namespace: &str, layer: &str) -> bool {
    let Some((Some(kind), name)) = layer.split_once('/').map(|(kind, name)| (layer_kind(kind), name)) else {
        return false;
    };
    let key = Key::new(kind.name, if kind.is_namespaced() { namespace } else { "" }, name);
    world.defaults.get(&key).is_some()
        || world.device_groups.get(&key).is_some()
        || world.interface_groups.get(&key).is_some()
}

async fn pinned_revisions(
    cluster: &Cluster,
    configs: &[&DeviceConfig],
) -> Result<HashMap<Key, Result<Arc<ConfigRevision>, Problem>>, Error> {
    let mut pinned = HashMap::new();
    for config in configs {
        let kind = config.kind.related(Role::Revision);
        let Some(name) = config.spec.rollback_to.as_deref().filter(|name| is_object_name(name)) else { continue };
        let Some(stored) = cluster.get(kind, config.namespace(), name).await? else { continue };
        let revision = Object::from_stored(kind, stored.metadata, &stored.data).map(Arc::new).map_err(|unreadable| {
            Problem::invalid(&ObjectName::new(kind.name, name), Field::dotted(&unreadable.field), unreadable.cause)
        });
        pinned.insert(Key::new(kind.name, config.namespace(), name), revision);
    }
    Ok(pinned)
}

/// Anything else cannot exist, and must not become part of a request's path.
fn is_object_name(name: &str) -> bool {
    name.starts_with(|c: char| c.is_ascii_alphanumeric())
        && name.chars().all(|c| c.is_ascii_alphanumeric() || "-.".contains(c))
}
