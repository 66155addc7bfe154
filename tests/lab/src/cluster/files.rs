//! The credentials and configuration of a throwaway cluster.

use std::path::Path;

use base64::Engine as _;
use base64::engine::general_purpose::STANDARD;
use ring::rand::SystemRandom;
use ring::signature::{ECDSA_P256_SHA256_ASN1_SIGNING, EcdsaKeyPair, KeyPair as _};
use serde_json::Value;

use crate::{Error, Result};

/// What precedes a P-256 point in a DER `SubjectPublicKeyInfo`.
const P256_PUBLIC_KEY_HEADER: [u8; 26] = [
    0x30, 0x59, 0x30, 0x13, 0x06, 0x07, 0x2a, 0x86, 0x48, 0xce, 0x3d, 0x02, 0x01, 0x06, 0x08, 0x2a, 0x86, 0x48, 0xce,
    0x3d, 0x03, 0x01, 0x07, 0x03, 0x42, 0x00,
];

/// The private and the public key for service-account tokens, as PEM.
pub(super) fn signing_keys() -> Result<(String, String)> {
    let (algorithm, random) = (&ECDSA_P256_SHA256_ASN1_SIGNING, SystemRandom::new());
    let generate = || {
        let private = EcdsaKeyPair::generate_pkcs8(algorithm, &random).ok()?;
        let pair = EcdsaKeyPair::from_pkcs8(algorithm, private.as_ref(), &random).ok()?;
        let public = [&P256_PUBLIC_KEY_HEADER, pair.public_key().as_ref()].concat();
        Some((pem("PRIVATE KEY", private.as_ref()), pem("PUBLIC KEY", &public)))
    };
    generate().ok_or_else(|| Error::Invalid("the system gives no random numbers for a signing key".to_owned()))
}

fn pem(label: &str, der: &[u8]) -> String {
    let lines: String = der.chunks(48).map(|line| STANDARD.encode(line) + "\n").collect();
    format!("-----BEGIN {label}-----\n{lines}-----END {label}-----\n")
}

pub(super) fn kubeconfig(port: u16, authority: &[u8], token: &str) -> String {
    let (authority, token) = (STANDARD.encode(authority), Value::from(token));
    format!(
        "apiVersion: v1
kind: Config
current-context: lab
clusters:
  - name: lab
    cluster:
      server: https://127.0.0.1:{port}
      certificate-authority-data: {authority}
users:
  - name: lab
    user:
      token: {token}
contexts:
  - name: lab
    context:
      cluster: lab
      user: lab
      namespace: default
"
    )
}

/// Variables rather than flags, because kubectl refuses flags before a plugin's name.
pub(super) fn kubectl_script(kubectl: &Path, kubeconfig: &Path, cache: &Path) -> String {
    let quoted = |path: &Path| format!("'{}'", path.to_string_lossy().replace('\'', r"'\''"));
    let (kubectl, kubeconfig, cache) = (quoted(kubectl), quoted(kubeconfig), quoted(cache));
    format!("#!/bin/sh\nKUBECONFIG={kubeconfig} KUBECACHEDIR={cache} exec {kubectl} \"$@\"\n")
}
