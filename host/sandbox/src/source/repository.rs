//! Pulls components from an OCI registry, and pushes them.

use std::fmt;
use std::io::Cursor;
use std::panic::AssertUnwindSafe;
use std::str::FromStr;
use std::time::Duration;

use bytes::Bytes;
use futures::FutureExt as _;
use oci_client::client::{Certificate, CertificateEncoding, ClientConfig, ClientProtocol};
use oci_client::errors::OciDistributionError;
use oci_client::manifest::{
    IMAGE_MANIFEST_LIST_MEDIA_TYPE, IMAGE_MANIFEST_MEDIA_TYPE, OCI_IMAGE_INDEX_MEDIA_TYPE, OCI_IMAGE_MEDIA_TYPE,
    OciDescriptor,
};
use oci_client::secrets::RegistryAuth;
use oci_client::{Client, RegistryOperation};
use rustls::pki_types::CertificateDer;
use rustls::pki_types::pem::PemObject as _;

use super::artifact::{self, Artifact};
use super::error::innermost;
use super::{Login, PublicKey, SourceError, cosign};
use crate::digest::is_digest;
use crate::text::printable;
use crate::{MAX_COMPONENT_BYTES, Sandbox, digest};

const CONNECT_TIMEOUT: Duration = Duration::from_secs(15);
const READ_TIMEOUT: Duration = Duration::from_secs(60);
const OPERATION_TIMEOUT: Duration = Duration::from_secs(600);

const MAX_MANIFEST_BYTES: usize = 4 << 20;
const MAX_SIGNATURE_BYTES: usize = 1 << 20;
/// How many referrers are looked at, and how many signatures in each.
const MAX_SIGNATURES: usize = 100;

const MANIFEST_TYPES: [&str; 4] =
    [OCI_IMAGE_MEDIA_TYPE, IMAGE_MANIFEST_MEDIA_TYPE, OCI_IMAGE_INDEX_MEDIA_TYPE, IMAGE_MANIFEST_LIST_MEDIA_TYPE];

/// `REGISTRY/NAME:TAG` or `REGISTRY/NAME@sha256:DIGEST`, with or without `oci://`. A digest wins over a tag.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Reference(pub(super) oci_client::Reference);

impl Reference {
    /// The manifest digest that it is pinned to.
    pub fn digest(&self) -> Option<&str> {
        self.0.digest()
    }

    /// The same repository at one manifest.
    pub fn pinned(&self, digest: &str) -> Result<Self, SourceError> {
        format!("{}/{}@{digest}", self.0.registry(), self.0.repository()).parse()
    }

    fn tagged(&self, tag: String) -> Self {
        Self(oci_client::Reference::with_tag(self.0.registry().into(), self.0.repository().into(), tag))
    }
}

impl FromStr for Reference {
    type Err = SourceError;

    fn from_str(text: &str) -> Result<Self, SourceError> {
        let name = text.strip_prefix("oci://").unwrap_or(text);
        // Code is never fetched from a default registry that nobody named.
        let names_registry = |parsed: &oci_client::Reference| name.split('/').next() == Some(parsed.registry());
        let parsed = name.parse().ok().filter(names_registry).filter(|parsed| parsed.digest().is_none_or(is_digest));
        parsed.map(Self).ok_or_else(|| SourceError::BadReference(printable(text)))
    }
}

impl fmt::Display for Reference {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.0.fmt(f)
    }
}

/// How to reach a registry.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Access {
    pub login: Option<Login>,
    /// Certificates in PEM, trusted along with the system's.
    pub ca: Option<String>,
    /// HTTP in place of HTTPS. There is never a fallback from one to the other.
    pub plain_http: bool,
}

pub struct Pulled {
    /// What is pinned and signed. The component has a digest of its own.
    pub manifest_digest: String,
    pub bytes: Vec<u8>,
}

impl fmt::Debug for Pulled {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{} bytes from {}", self.bytes.len(), self.manifest_digest)
    }
}

/// A client for one reference. Keep it to poll a tag, as it keeps its connection and its token.
#[derive(Clone)]
pub struct Repository {
    reference: Reference,
    client: Client,
    auth: RegistryAuth,
}

impl Repository {
    /// Sends nothing yet.
    pub async fn open(reference: Reference, access: &Access) -> Result<Self, SourceError> {
        // It fails only when the process already has a provider, which then serves.
        #[expect(deprecated, reason = "the Kubernetes and SSH clients use ring, and one such library is enough")]
        let _ = rustls::crypto::ring::default_provider().install_default();
        let config = ClientConfig {
            protocol: if access.plain_http { ClientProtocol::Http } else { ClientProtocol::Https },
            extra_root_certificates: access.ca.as_deref().map(certificates).transpose()?.unwrap_or_default(),
            connect_timeout: Some(CONNECT_TIMEOUT),
            read_timeout: Some(READ_TIMEOUT),
            user_agent: concat!("linecard/", env!("CARGO_PKG_VERSION")),
            ..ClientConfig::default()
        };
        // This reads the system's certificates from disk, and panics if there are none.
        let client = tokio::task::spawn_blocking(|| Client::try_from(config)).await;
        let client = client.map_err(|_| SourceError::BadCa("this system has no CA certificates".into()))?;
        let client = client.map_err(|error| SourceError::BadCa(innermost(&error)))?;
        let login = access.login.clone();
        let auth = login.map_or(RegistryAuth::Anonymous, |login| RegistryAuth::Basic(login.username, login.password));
        Ok(Self { reference, client, auth })
    }

    /// The manifest digest that the reference stands for now, by a `HEAD` request.
    pub async fn resolve(&self) -> Result<String, SourceError> {
        let asked = self.client.fetch_manifest_digest(&self.reference.0, &self.auth);
        let digest = guarded(asked.map(|digest| digest.map_err(SourceError::of))).await?;
        Some(digest).filter(|digest| is_digest(digest)).ok_or_else(not_sha256)
    }

    /// With a key, nothing is downloaded unless that key signed the very manifest that names it.
    pub async fn pull(&self, key: Option<&PublicKey>) -> Result<Pulled, SourceError> {
        guarded(async {
            let manifest = self.manifest(&self.reference).await?;
            let manifest_digest = digest(&manifest);
            if let Some(key) = key {
                self.verify(&manifest_digest, key).await?;
            }
            let layers = artifact::layers(&manifest)?;
            let bytes = self.blob(artifact::component_layer(&layers)?, "component", MAX_COMPONENT_BYTES).await?;
            Ok(Pulled { manifest_digest, bytes })
        })
        .await
    }

    /// Pushes a component that `sandbox` accepts, and returns the manifest's digest.
    pub async fn push(&self, sandbox: &Sandbox, bytes: Vec<u8>) -> Result<String, SourceError> {
        let bytes = Bytes::from(bytes);
        let Artifact { layer, config, manifest } = Artifact::new(&sandbox.load(bytes.clone()).await?, bytes);
        let manifest = serde_json::to_vec(&manifest).unwrap_or_default();
        let (client, image, manifest_digest) = (&self.client, &self.reference.0, digest(&manifest));
        let content_type = OCI_IMAGE_MEDIA_TYPE.parse().map_err(|error| SourceError::Registry(format!("{error}")))?;
        let pushed = async {
            client.auth(image, &self.auth, RegistryOperation::Push).await?;
            for blob in [layer.data, config.data] {
                client.push_blob(image, blob.clone(), &digest(&blob)).await?;
            }
            client.push_manifest_raw(image, manifest, content_type).await
        };
        guarded(pushed.map(|location| location.map_err(SourceError::of))).await?;
        Ok(manifest_digest)
    }

    /// The client checks the manifest against the digest in `reference`, if that has one.
    async fn manifest(&self, reference: &Reference) -> Result<Bytes, SourceError> {
        let pulled = self.client.pull_manifest_raw(&reference.0, &self.auth, &MANIFEST_TYPES).await;
        let (manifest, _) = pulled.map_err(SourceError::of)?;
        if manifest.len() > MAX_MANIFEST_BYTES {
            return Err(SourceError::Oversized { what: "manifest", limit: MAX_MANIFEST_BYTES });
        }
        Ok(manifest)
    }

    async fn blob(&self, layer: &OciDescriptor, what: &'static str, limit: usize) -> Result<Vec<u8>, SourceError> {
        let size = usize::try_from(layer.size).ok().filter(|&size| size <= limit);
        let mut blob = vec![0; size.ok_or(SourceError::Oversized { what, limit })?];
        if !is_digest(&layer.digest) {
            return Err(not_sha256());
        }
        // A slice takes no more than was declared. By digest alone, the layer's own URLs are not followed.
        let mut cursor = Cursor::new(blob.as_mut_slice());
        match self.client.pull_blob(&self.reference.0, layer.digest.as_str(), &mut cursor).await {
            Ok(()) if i64::try_from(cursor.position()) == Ok(layer.size) => Ok(blob),
            Ok(()) | Err(OciDistributionError::IoError(_)) => {
                Err(SourceError::Registry(format!("the {what} is not the {} bytes that its manifest says", layer.size)))
            }
            Err(error) => Err(SourceError::of(error)),
        }
    }

    /// One good signature is enough. Anything short of that is an error, whatever the cause.
    async fn verify(&self, digest: &str, key: &PublicKey) -> Result<(), SourceError> {
        let mut holders = vec![self.reference.tagged(format!("{}.sig", digest.replace(':', "-")))];
        let mut refusal = SourceError::Unsigned { digest: digest.into() };
        // Not filtered by artifact type, which cosign gets wrong on registries without the referrers API.
        match self.client.pull_referrers(&self.reference.pinned(digest)?.0, None).await {
            Ok(index) => {
                let referrers = index.manifests.iter().take(MAX_SIGNATURES);
                holders.extend(referrers.filter_map(|entry| self.reference.pinned(&entry.digest).ok()));
            }
            Err(error) => refusal = SourceError::of(error),
        }
        for holder in &holders {
            match self.verify_in(holder, digest, key).await {
                Ok(()) => return Ok(()),
                Err(SourceError::NotFound | SourceError::NotAnArtifact(_)) => {}
                Err(error) => refusal = error,
            }
        }
        Err(refusal)
    }

    async fn verify_in(&self, holder: &Reference, digest: &str, key: &PublicKey) -> Result<(), SourceError> {
        let mut layers = artifact::layers(&self.manifest(holder).await?)?;
        layers.retain(cosign::is_signature);
        for layer in layers.iter().take(MAX_SIGNATURES) {
            if key.approves(digest, layer, &self.blob(layer, "signature", MAX_SIGNATURE_BYTES).await?) {
                return Ok(());
            }
        }
        Err(if layers.is_empty() {
            SourceError::NotFound
        } else {
            SourceError::WrongSignature { digest: digest.into() }
        })
    }
}

/// Bounds an operation in time, and contains the client's panic on a token that is no valid header.
async fn guarded<T>(operation: impl Future<Output = Result<T, SourceError>>) -> Result<T, SourceError> {
    match tokio::time::timeout(OPERATION_TIMEOUT, AssertUnwindSafe(operation).catch_unwind()).await {
        Ok(Ok(outcome)) => outcome,
        Ok(Err(_)) => Err(SourceError::Registry("its reply could not be handled".into())),
        Err(_) => Err(SourceError::Unreachable(format!("it did not finish within {OPERATION_TIMEOUT:?}"))),
    }
}

fn certificates(pem: &str) -> Result<Vec<Certificate>, SourceError> {
    let parsed: Result<Vec<_>, _> = CertificateDer::pem_slice_iter(pem.as_bytes()).collect();
    let parsed = parsed.ok().filter(|certificates| !certificates.is_empty());
    let parsed = parsed.ok_or_else(|| SourceError::BadCa("it is not one or more certificates in PEM".into()))?;
    Ok(parsed.iter().map(|der| Certificate { encoding: CertificateEncoding::Der, data: der.to_vec() }).collect())
}

fn not_sha256() -> SourceError {
    SourceError::Registry("it gave a digest that is not SHA-256".into())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_reference_names_its_registry_and_pins_by_sha256() {
        let pinned: Reference = format!("oci://one.example:5000/team/acme:1@{}", digest(b"")).parse().unwrap();
        assert_eq!(pinned.digest(), Some(digest(b"").as_str()));
        let sha512 = format!("one.example/acme@sha512:{}", "0".repeat(128));
        for text in ["", "acme:1", "team/acme", "one.example/Acme", "one.example/acme@sha256:12", &sha512] {
            assert_eq!(text.parse::<Reference>(), Err(SourceError::BadReference(text.into())));
        }
    }
}
