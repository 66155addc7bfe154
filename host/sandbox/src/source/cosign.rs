//! Checks cosign signatures against a public key. No transparency log or trust root is consulted.
//!
//! Cosign 3 attaches a Sigstore bundle as a referrer; before that it wrote a `.sig` tag. Either way
//! the key signs a statement that names the manifest's digest, and both parts are checked.

use std::str::FromStr;

use base64::prelude::{BASE64_STANDARD, Engine as _};
use oci_client::manifest::OciDescriptor;
use ring::signature::{ECDSA_P256_SHA256_ASN1, UnparsedPublicKey};
use rustls::pki_types::SubjectPublicKeyInfoDer;
use rustls::pki_types::pem::PemObject as _;
use serde_json::Value;

use super::SourceError;

/// The DER that comes before the point in every P-256 `SubjectPublicKeyInfo`.
const P256_PREFIX: &[u8] =
    b"\x30\x59\x30\x13\x06\x07\x2a\x86\x48\xce\x3d\x02\x01\x06\x08\x2a\x86\x48\xce\x3d\x03\x01\x07\x03\x42\x00";

const SIMPLE_LAYER: &str = "application/vnd.dev.cosign.simplesigning.v1+json";
const SIMPLE_SIGNATURE: &str = "dev.cosignproject.cosign/signature";
const SIMPLE_TYPE: &str = "cosign container image signature";

const BUNDLE_LAYER_PREFIX: &str = "application/vnd.dev.sigstore.bundle";
const STATEMENT_TYPE: &str = "application/vnd.in-toto+json";
/// An attestation by the same key, such as a vulnerability report, is no approval.
const SIGN_PREDICATE: &str = "https://sigstore.dev/cosign/sign/v1";

/// The `cosign.pub` of `cosign generate-key-pair`.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct PublicKey(Vec<u8>);

impl FromStr for PublicKey {
    type Err = SourceError;

    fn from_str(pem: &str) -> Result<Self, SourceError> {
        let der = SubjectPublicKeyInfoDer::from_pem_slice(pem.trim().as_bytes())
            .map_err(|_| SourceError::BadKey("it is not a PUBLIC KEY in PEM"))?;
        let point = der.strip_prefix(P256_PREFIX).ok_or(SourceError::BadKey("only ECDSA P-256 keys are supported"))?;
        Ok(Self(point.to_vec()))
    }
}

pub(super) fn is_signature(layer: &OciDescriptor) -> bool {
    layer.media_type == SIMPLE_LAYER || layer.media_type.starts_with(BUNDLE_LAYER_PREFIX)
}

impl PublicKey {
    /// Whether a signature layer is this key's word for the manifest with `digest`.
    pub(super) fn approves(&self, digest: &str, layer: &OciDescriptor, content: &[u8]) -> bool {
        let approval = match layer.media_type.as_str() {
            SIMPLE_LAYER => self.simple_approval(digest, layer, content),
            _ => self.bundle_approval(digest, content),
        };
        approval == Some(true)
    }

    fn simple_approval(&self, digest: &str, layer: &OciDescriptor, payload: &[u8]) -> Option<bool> {
        let signature = layer.annotations.as_ref()?.get(SIMPLE_SIGNATURE)?;
        let statement: Value = serde_json::from_slice(payload).ok()?;
        Some(
            self.signed(payload, signature)
                && text(&statement, "/critical/type")? == SIMPLE_TYPE
                && text(&statement, "/critical/image/docker-manifest-digest")? == digest,
        )
    }

    fn bundle_approval(&self, digest: &str, bundle: &[u8]) -> Option<bool> {
        let bundle: Value = serde_json::from_slice(bundle).ok()?;
        let payload = BASE64_STANDARD.decode(text(&bundle, "/dsseEnvelope/payload")?).ok()?;
        // DSSE signs the type along with the payload, so one of any other type fails here.
        let header = format!("DSSEv1 {} {STATEMENT_TYPE} {} ", STATEMENT_TYPE.len(), payload.len());
        let statement: Value = serde_json::from_slice(&payload).ok()?;
        let hex = digest.strip_prefix("sha256:")?;
        let mut subjects = statement.get("subject")?.as_array()?.iter();
        Some(
            self.signed(&[header.as_bytes(), &payload].concat(), text(&bundle, "/dsseEnvelope/signatures/0/sig")?)
                && text(&statement, "/predicateType")? == SIGN_PREDICATE
                && subjects.any(|subject| text(subject, "/digest/sha256") == Some(hex)),
        )
    }

    fn signed(&self, message: &[u8], signature: &str) -> bool {
        let key = UnparsedPublicKey::new(&ECDSA_P256_SHA256_ASN1, &self.0);
        BASE64_STANDARD.decode(signature).is_ok_and(|signature| key.verify(message, &signature).is_ok())
    }
}

fn text<'a>(json: &'a Value, pointer: &str) -> Option<&'a str> {
    json.pointer(pointer)?.as_str()
}
