//! The objects in the operator's namespace that a Provider's source names.

use std::collections::BTreeMap;
use std::sync::Arc;

use k8s_openapi::Resource;
use k8s_openapi::api::core::v1::{ConfigMap, Secret};
use kube::Api;
use linecard_api::{ProviderSource, names};
use linecard_supply::{Fault, Fetched, Objects};

use super::Providers;
use crate::Error;
use crate::cache::Key;
use crate::cluster::Cluster;

pub(super) struct Fetcher<'a> {
    pub(super) cluster: &'a Cluster,
    pub(super) providers: &'a Providers,
    pub(super) namespace: &'a str,
    /// The Provider, which runs again when anything that is looked up for it changes.
    pub(super) reader: &'a Key,
}

impl Objects for Fetcher<'_> {
    async fn binary_data(&self, name: &str) -> Result<BTreeMap<String, Vec<u8>>, Fault> {
        // The cache drops binaryData, which is large and which nothing else reads.
        let found = Api::<ConfigMap>::namespaced(self.cluster.client.clone(), self.namespace).get_opt(name).await;
        let found = found.map_err(|it| Fault::passing("Unreadable", Error::api("read", ConfigMap::KIND, name)(it)))?;
        let data = found.ok_or_else(|| self.missing(ConfigMap::KIND, name))?.binary_data;
        Ok(data.into_iter().flatten().map(|(key, bytes)| (key, bytes.0)).collect())
    }

    fn config_map_key(&self, name: &str, key: &str) -> Result<Option<String>, Fault> {
        Ok(self.config_map(name)?.data.as_ref().and_then(|data| data.get(key).cloned()))
    }

    fn secret_key(&self, name: &str, key: &str) -> Result<Option<Vec<u8>>, Fault> {
        Ok(self.secret(name)?.data.as_ref().and_then(|data| Some(data.get(key)?.0.clone())))
    }
}

impl Fetcher<'_> {
    pub(super) async fn fetch(&self, source: &ProviderSource, last: Option<&Fetched>) -> Result<Fetched, Fault> {
        linecard_supply::fetch(&self.providers.sandbox, self, source, last).await
    }

    /// The resourceVersions of the objects that `source` names, to tell when it is worth fetching again.
    pub(super) fn versions(&self, source: &ProviderSource) -> Vec<Option<String>> {
        let ca = source.oci.as_ref().and_then(|oci| oci.ca.as_ref());
        let config_maps = source.config_map_ref.iter().map(|it| &it.name);
        let config_maps = config_maps.chain(ca.and_then(|ca| Some(&ca.config_map_ref.as_ref()?.name)));
        let secrets = source.oci.iter().flat_map(|oci| &oci.pull_secrets).map(|it| &it.name);
        let secrets = secrets.chain(ca.and_then(|ca| Some(&ca.secret_ref.as_ref()?.name)));
        let config_maps = config_maps.map(|name| self.config_map(name).ok()?.metadata.resource_version.clone());
        config_maps.chain(secrets.map(|name| self.secret(name).ok()?.metadata.resource_version.clone())).collect()
    }

    fn secret(&self, name: &str) -> Result<Arc<Secret>, Fault> {
        let key = self.look_up(Secret::KIND, name);
        self.cluster.cache.read().secrets.get(&key).ok_or_else(|| {
            let missing = self.missing(Secret::KIND, name);
            Fault::new(
                missing.reason,
                format!("{}, or lacks the label {}: \"true\"", missing.message, names::READABLE_LABEL),
            )
        })
    }

    fn config_map(&self, name: &str) -> Result<Arc<ConfigMap>, Fault> {
        let key = self.look_up(ConfigMap::KIND, name);
        self.cluster.cache.read().config_maps.get(&key).ok_or_else(|| self.missing(ConfigMap::KIND, name))
    }

    fn look_up(&self, kind: &'static str, name: &str) -> Key {
        let key = Key::new(kind, self.namespace, name);
        self.cluster.cache.record_lookup(self.reader, key.clone());
        key
    }

    fn missing(&self, kind: &str, name: &str) -> Fault {
        Fault::new("NotFound", format!("{kind}/{name} is not in the operator's namespace, {}", self.namespace))
    }
}
