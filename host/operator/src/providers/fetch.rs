//! From a Provider's source to a compiled component.

use std::sync::Arc;

use k8s_openapi::api::core::v1::{ConfigMap, Secret};
use k8s_openapi::{ByteString, Resource};
use kube::Api;
use linecard_api::{Authorities, ConfigMapSource, OciSource, ProviderSource, names};
use linecard_engine::Provider;
use linecard_sandbox::Component;
use linecard_sandbox::source::{Access, Login, PublicKey, Reference, Repository, SourceError, unpack};

use super::Providers;
use crate::Error;
use crate::cache::Key;
use crate::cluster::Cluster;
use crate::status::provider::Fault;

const DOCKER_CONFIG: &str = ".dockerconfigjson";

/// A version, and what it takes to have it again.
#[derive(Clone)]
pub(super) struct Fetched {
    pub(super) component: Component,
    pub(super) origin: Origin,
}

#[derive(Clone)]
pub(super) enum Origin {
    /// As the ConfigMap held it.
    ConfigMap(Arc<[u8]>),
    Oci {
        pinned: OciSource,
        manifest_digest: String,
    },
    Bundled(String),
}

impl Fetched {
    pub(super) fn has_digest(&self, digest: &str) -> bool {
        self.component.digest() == digest
            || matches!(&self.origin, Origin::Oci { manifest_digest, .. } if manifest_digest == digest)
    }
}

pub(super) struct Fetcher<'a> {
    pub(super) cluster: &'a Cluster,
    pub(super) providers: &'a Providers,
    pub(super) namespace: &'a str,
    /// The Provider, which runs again when anything that is looked up for it changes.
    pub(super) reader: &'a Key,
}

impl Fetcher<'_> {
    /// `last` is what the same source gave before. A tag that has not moved is not pulled again.
    pub(super) async fn fetch(&self, source: &ProviderSource, last: Option<&Fetched>) -> Result<Fetched, Fault> {
        match source {
            ProviderSource { config_map: Some(source), oci: None, bundled: None } => self.read(source).await,
            ProviderSource { config_map: None, oci: Some(source), bundled: None } => self.pull(source, last).await,
            ProviderSource { config_map: None, oci: None, bundled: Some(name) } => self.bundled(name),
            _ => Err(Fault::new("Invalid", "spec.source: give exactly one of configMap, oci and bundled")),
        }
    }

    /// The resourceVersions of the objects that `source` names, to tell when it is worth fetching again.
    pub(super) fn versions(&self, source: &ProviderSource) -> Vec<Option<String>> {
        let ca = source.oci.as_ref().and_then(|oci| oci.ca.as_ref());
        let config_maps = source.config_map.iter().map(|it| &it.name);
        let config_maps = config_maps.chain(ca.and_then(|ca| Some(&ca.config_map_ref.as_ref()?.name)));
        let secrets = source.oci.iter().flat_map(|oci| &oci.pull_secrets).map(|it| &it.name);
        let secrets = secrets.chain(ca.and_then(|ca| Some(&ca.secret_ref.as_ref()?.name)));
        let config_maps = config_maps.map(|name| self.config_map(name).ok()?.metadata.resource_version.clone());
        config_maps.chain(secrets.map(|name| self.secret(name).ok()?.metadata.resource_version.clone())).collect()
    }

    fn bundled(&self, name: &str) -> Result<Fetched, Fault> {
        let bundled = &self.providers.bundled;
        let Some(provider) = bundled.iter().find(|provider| provider.name() == name) else {
            let names: Vec<_> = bundled.iter().map(Provider::name).collect();
            return Err(Fault::new("NotFound", format!("{name:?} is not bundled; these are: {}", names.join(", "))));
        };
        Ok(Fetched { component: provider.component().clone(), origin: Origin::Bundled(name.to_owned()) })
    }

    async fn read(&self, ConfigMapSource { name, key }: &ConfigMapSource) -> Result<Fetched, Fault> {
        // The cache drops binaryData, which is large and which nothing else reads.
        let found = Api::<ConfigMap>::namespaced(self.cluster.client.clone(), self.namespace).get_opt(name).await;
        let found = found.map_err(|it| Fault::passing("Unreadable", Error::api("read", ConfigMap::KIND, name)(it)))?;
        let mut data = found.ok_or_else(|| self.missing(ConfigMap::KIND, name))?.binary_data.unwrap_or_default();
        let chosen = match key {
            Some(key) => data.remove(key).ok_or(format!("binaryData has no key {key:?}")),
            None if data.len() > 1 => Err("binaryData has several keys; name one in spec.source.configMap.key".into()),
            None => data.into_values().next().ok_or("binaryData is empty".into()),
        };
        let ByteString(held) = chosen.map_err(|why| Fault::new("NotFound", format!("ConfigMap/{name}: {why}")))?;
        let loading = async { Ok(self.providers.sandbox.load(unpack(&held)?).await?) };
        let component = loading.await.map_err(|error| source_fault(&format!("ConfigMap/{name}"), &error))?;
        Ok(Fetched { component, origin: Origin::ConfigMap(held.into()) })
    }

    async fn pull(&self, source: &OciSource, last: Option<&Fetched>) -> Result<Fetched, Fault> {
        let fault = |error: SourceError| source_fault(&source.reference, &error);
        let reference: Reference = source.reference.parse().map_err(fault)?;
        let key: Option<PublicKey> = source.cosign_key.as_deref().map(str::parse).transpose().map_err(fault)?;
        let ca = source.ca.as_ref().map(|ca| self.authorities(ca)).transpose()?;
        let access = Access { login: self.login(source, &reference)?, ca, plain_http: source.plain_http };
        let pulling = async {
            let repository = Repository::open(reference.clone(), &access).await?;
            if let Some(last) = last
                && last.has_digest(&repository.resolve().await?)
            {
                return Ok(last.clone());
            }
            let pulled = repository.pull(key.as_ref()).await?;
            let reference = reference.pinned(&pulled.manifest_digest)?.to_string();
            // The signature has been checked, and the digest now stands for it.
            let pinned = OciSource { reference, poll_interval: None, cosign_key: None, ..source.clone() };
            let origin = Origin::Oci { pinned, manifest_digest: pulled.manifest_digest };
            Ok(Fetched { component: self.providers.sandbox.load(pulled.bytes).await?, origin })
        };
        pulling.await.map_err(fault)
    }

    /// From the first pull Secret that has one for the registry.
    fn login(&self, source: &OciSource, reference: &Reference) -> Result<Option<Login>, Fault> {
        for name in source.pull_secrets.iter().map(|secret| &secret.name) {
            let login = Login::from_docker_config(&self.secret_key(name, DOCKER_CONFIG)?, reference);
            if let Some(login) = login.map_err(|error| source_fault(&format!("Secret/{name}"), &error))? {
                return Ok(Some(login));
            }
        }
        Ok(None)
    }

    fn authorities(&self, ca: &Authorities) -> Result<String, Fault> {
        match (&ca.config_map_ref, &ca.secret_ref) {
            (Some(at), None) => {
                let pem = self.config_map(&at.name)?.data.as_ref().and_then(|data| data.get(at.key()).cloned());
                pem.ok_or_else(|| no_key(ConfigMap::KIND, &at.name, at.key()))
            }
            (None, Some(at)) => Ok(String::from_utf8_lossy(&self.secret_key(&at.name, at.key())?).into_owned()),
            _ => Err(Fault::new("Invalid", "spec.source.oci.ca: give exactly one of configMapRef and secretRef")),
        }
    }

    fn secret_key(&self, name: &str, key: &str) -> Result<Vec<u8>, Fault> {
        let value = self.secret(name)?.data.as_ref().and_then(|data| Some(data.get(key)?.0.clone()));
        value.ok_or_else(|| no_key(Secret::KIND, name, key))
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

fn no_key(kind: &str, name: &str, key: &str) -> Fault {
    Fault::new("NotFound", format!("{kind}/{name} has no key {key:?}"))
}

/// What is wrong in a registry may be put right there, with no event to tell of it.
fn source_fault(source: &str, error: &SourceError) -> Fault {
    use SourceError::{NotFound, Registry, Unauthorized, Unreachable, Unsigned, WrongDigest, WrongSignature};
    let passing = matches!(
        error,
        Unreachable(_)
            | Registry(_)
            | Unauthorized
            | NotFound
            | Unsigned { .. }
            | WrongSignature { .. }
            | WrongDigest { .. }
    );
    Fault { passing, ..Fault::new(error.reason(), format!("{source}: {error}")) }
}
