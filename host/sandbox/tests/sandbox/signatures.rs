use std::fs;

use linecard_sandbox::source::{PublicKey, SourceError};
use linecard_test_support::{Cosign, Registry, SignatureFormat};
use serde_json::Value;

use crate::registry::{WASM, open};

const FORMATS: [(SignatureFormat, &str); 2] = [(SignatureFormat::Bundle, ""), (SignatureFormat::Tag, ".sig")];

async fn pull(registry: &Registry, name: &str, signer: &Cosign) -> Result<Vec<u8>, SourceError> {
    let key = signer.public_key.parse().unwrap();
    Ok(open(&registry.reference(name)).await.pull(Some(&key)).await?.bytes)
}

/// Where cosign keeps what belongs to a manifest, on a registry without the referrers API.
fn tag_for(registry: &Registry, digest: &str, suffix: &str) -> String {
    registry.reference(&format!("acme:{}{suffix}", digest.replace(':', "-")))
}

#[tokio::test]
async fn only_a_signature_by_the_key_lets_a_component_through() {
    let (ours, theirs) = (Cosign::generate(), Cosign::generate());
    for (format, _) in FORMATS {
        let Some(registry) = Registry::start().await else { return };
        let digest = registry.oras_push("acme:1", b"signed", WASM);
        let pinned = registry.reference(&format!("acme@{digest}"));
        assert_eq!(pull(&registry, "acme:1", &ours).await, Err(SourceError::Unsigned { digest: digest.clone() }));
        theirs.sign(&pinned, format);
        assert_eq!(pull(&registry, "acme:1", &ours).await, Err(SourceError::WrongSignature { digest }));
        ours.sign(&pinned, format);
        assert_eq!(pull(&registry, "acme:1", &ours).await.unwrap(), b"signed", "{format:?}");
    }
}

#[tokio::test]
async fn a_signature_copied_to_another_manifest_does_not_count() {
    let ours = Cosign::generate();
    for (format, suffix) in FORMATS {
        let Some(registry) = Registry::start().await else { return };
        let signed = registry.oras_push("acme:1", b"signed", WASM);
        ours.sign(&registry.reference(&format!("acme@{signed}")), format);
        let digest = registry.oras_push("acme:1", b"swapped", WASM);
        registry.oras(&["tag", &tag_for(&registry, &signed, suffix), &tag_for(&registry, &digest, suffix)]);
        assert_eq!(pull(&registry, "acme:1", &ours).await, Err(SourceError::WrongSignature { digest }), "{format:?}");
    }
}

#[tokio::test]
async fn an_attestation_by_the_key_is_no_approval() {
    let Some(registry) = Registry::start().await else { return };
    let (ours, digest) = (Cosign::generate(), registry.oras_push("acme:1", b"reviewed", WASM));
    ours.attest(&registry.reference(&format!("acme@{digest}")));
    assert_eq!(pull(&registry, "acme:1", &ours).await, Err(SourceError::WrongSignature { digest }));
}

#[tokio::test]
async fn a_signature_that_cannot_be_read_fails_closed() {
    let Some(registry) = Registry::start().await else { return };
    let (ours, digest) = (Cosign::generate(), registry.oras_push("acme:1", b"signed", WASM));
    ours.sign(&registry.reference(&format!("acme@{digest}")), SignatureFormat::Tag);
    let manifest = registry.oras(&["manifest", "fetch", &tag_for(&registry, &digest, ".sig")]);
    let manifest: Value = serde_json::from_str(&manifest).unwrap();
    fs::remove_file(registry.stored(manifest["layers"][0]["digest"].as_str().unwrap())).unwrap();
    assert_eq!(pull(&registry, "acme:1", &ours).await.unwrap_err().reason(), "RegistryError");
}

#[test]
fn a_key_of_another_kind_is_refused() {
    let ed25519 = format!("-----BEGIN PUBLIC KEY-----\nMCowBQYDK2VwAyEA{}=\n-----END PUBLIC KEY-----", "A".repeat(43));
    assert_eq!(ed25519.parse::<PublicKey>(), Err(SourceError::BadKey("only ECDSA P-256 keys are supported")));
    assert_eq!("".parse::<PublicKey>(), Err(SourceError::BadKey("it is not a PUBLIC KEY in PEM")));
}
