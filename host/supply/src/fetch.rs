//! From a source to a compiled component.

use std::collections::BTreeMap;
use std::sync::Arc;

use linecard_api::{Authorities, ConfigMapSource, OciSource, ProviderSource};
use linecard_sandbox::source::{Access, Login, PublicKey, Reference, Repository, SourceError, unpack};
use linecard_sandbox::{Component, Sandbox};

use crate::Fault;

const DOCKER_CONFIG: &str = ".dockerconfigjson";

/// The ConfigMaps and Secrets that a source may name. A missing object is a fault, and a missing key is None.
pub trait Objects {
    fn binary_data(&self, config_map: &str) -> impl Future<Output = Result<BTreeMap<String, Vec<u8>>, Fault>>;

    fn config_map_key(&self, name: &str, key: &str) -> Result<Option<String>, Fault>;

    fn secret_key(&self, name: &str, key: &str) -> Result<Option<Vec<u8>>, Fault>;
}

/// A version, and what it takes to have it again.
#[derive(Clone)]
pub struct Fetched {
    pub component: Component,
    pub origin: Origin,
}

#[derive(Clone)]
pub enum Origin {
    /// As a ConfigMap or a file held them, raw or gzip.
    Bytes(Arc<[u8]>),
    /// At the digest of its manifest.
    Oci(Reference),
    Bundled(String),
}

impl Fetched {
    pub fn is_bundled(&self) -> bool {
        matches!(self.origin, Origin::Bundled(_))
    }

    /// Either the component's own, or that of its manifest.
    pub fn has_digest(&self, digest: &str) -> bool {
        self.component.digest() == digest || matches!(&self.origin, Origin::Oci(it) if it.digest() == Some(digest))
    }

    pub fn check_digest(&self, pin: &str) -> Result<(), Fault> {
        let wrong = || Fault::new("WrongDigest", format!("the source gives {}, not {pin}", self.component.digest()));
        if self.has_digest(pin) { Ok(()) } else { Err(wrong()) }
    }
}

/// `last` is what the same source gave before. A tag that has not moved is not pulled again.
pub async fn fetch(
    sandbox: &Sandbox,
    objects: &impl Objects,
    source: &ProviderSource,
    last: Option<&Fetched>,
) -> Result<Fetched, Fault> {
    match source {
        ProviderSource { config_map_ref: Some(source), oci: None, bundled: None } => {
            read(sandbox, objects, source).await
        }
        ProviderSource { config_map_ref: None, oci: Some(source), bundled: None } => {
            let fault = |error| Fault::of_source(&source.reference, &error);
            let reference: Reference = source.reference.parse().map_err(fault)?;
            let key = source.cosign_key.as_deref().map(str::parse).transpose().map_err(fault)?;
            let ca = source.ca.as_ref().map(|ca| authorities(objects, ca)).transpose()?;
            let access = Access { login: login(objects, source, &reference)?, ca, plain_http: source.plain_http };
            pull(sandbox, &reference, &access, key.as_ref(), last).await
        }
        ProviderSource { config_map_ref: None, oci: None, bundled: Some(name) } => bundled(sandbox, name).await,
        _ => Err(Fault::new("Invalid", "spec.source: give exactly one of configMapRef, oci and bundled")),
    }
}

pub async fn bundled(sandbox: &Sandbox, name: &str) -> Result<Fetched, Fault> {
    let all = linecard_bundled::providers().map_err(|missing| Fault::new("NotFound", missing))?;
    let Some(bundled) = all.iter().find(|bundled| bundled.name == name) else {
        let names: Vec<_> = all.iter().map(|bundled| bundled.name).collect();
        return Err(Fault::new("NotFound", format!("{name:?} is not bundled; these are: {}", names.join(", "))));
    };
    let loaded = sandbox.load(bundled.bytes).await;
    let component = loaded.map_err(|error| Fault::of_source(format!("the bundled {name} provider"), &error.into()))?;
    Ok(Fetched { component, origin: Origin::Bundled(name.to_owned()) })
}

/// `source` is how faults name the bytes.
pub async fn unpacked(sandbox: &Sandbox, source: &str, held: Vec<u8>) -> Result<Fetched, Fault> {
    let loading = async { Ok(sandbox.load(unpack(&held)?).await?) };
    let component = loading.await.map_err(|error: SourceError| Fault::of_source(source, &error))?;
    Ok(Fetched { component, origin: Origin::Bytes(held.into()) })
}

pub async fn pull(
    sandbox: &Sandbox,
    reference: &Reference,
    access: &Access,
    key: Option<&PublicKey>,
    last: Option<&Fetched>,
) -> Result<Fetched, Fault> {
    let pulling = async {
        let repository = Repository::open(reference.clone(), access).await?;
        if let Some(last) = last
            && last.has_digest(&repository.resolve().await?)
        {
            return Ok(last.clone());
        }
        let pulled = repository.pull(key).await?;
        let origin = Origin::Oci(reference.pinned(&pulled.manifest_digest)?);
        Ok(Fetched { component: sandbox.load(pulled.bytes).await?, origin })
    };
    pulling.await.map_err(|error: SourceError| Fault::of_source(reference, &error))
}

async fn read(sandbox: &Sandbox, objects: &impl Objects, source: &ConfigMapSource) -> Result<Fetched, Fault> {
    let (name, mut data) = (format!("ConfigMap/{}", source.name), objects.binary_data(&source.name).await?);
    let chosen = match &source.key {
        Some(key) => data.remove(key).ok_or(format!("binaryData has no key {key:?}")),
        None if data.len() > 1 => Err("binaryData has several keys; name one in spec.source.configMapRef.key".into()),
        None => data.into_values().next().ok_or("binaryData is empty".into()),
    };
    unpacked(sandbox, &name, chosen.map_err(|why| Fault::new("NotFound", format!("{name}: {why}")))?).await
}

/// From the first pull Secret that has one for the registry.
fn login(objects: &impl Objects, source: &OciSource, reference: &Reference) -> Result<Option<Login>, Fault> {
    for name in source.pull_secrets.iter().map(|secret| &secret.name) {
        let login = Login::from_docker_config(&secret_key(objects, name, DOCKER_CONFIG)?, reference);
        if let Some(login) = login.map_err(|error| Fault::of_source(format!("Secret/{name}"), &error))? {
            return Ok(Some(login));
        }
    }
    Ok(None)
}

fn authorities(objects: &impl Objects, ca: &Authorities) -> Result<String, Fault> {
    match (&ca.config_map_ref, &ca.secret_ref) {
        (Some(at), None) => {
            objects.config_map_key(&at.name, at.key())?.ok_or_else(|| no_key("ConfigMap", &at.name, at.key()))
        }
        (None, Some(at)) => Ok(String::from_utf8_lossy(&secret_key(objects, &at.name, at.key())?).into_owned()),
        _ => Err(Fault::new("Invalid", "spec.source.oci.ca: give exactly one of configMapRef and secretRef")),
    }
}

fn secret_key(objects: &impl Objects, name: &str, key: &str) -> Result<Vec<u8>, Fault> {
    objects.secret_key(name, key)?.ok_or_else(|| no_key("Secret", name, key))
}

fn no_key(kind: &str, name: &str, key: &str) -> Fault {
    Fault::new("NotFound", format!("{kind}/{name} has no key {key:?}"))
}
