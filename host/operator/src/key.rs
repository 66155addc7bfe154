//! The key behind the fingerprints of secrets, kept in a Secret so that they outlive the process.

use k8s_openapi::ByteString;
use k8s_openapi::api::core::v1::Secret;
use k8s_openapi::apimachinery::pkg::apis::meta::v1::ObjectMeta;
use kube::{Api, Client};
use linecard_intent::FingerprintKey;

use crate::Error;

const SECRET: &str = "linecard-fingerprint-key";
const ENTRY: &str = "key";

/// Reads the key, making it first if there is none. It is not labelled readable, so no Device can refer to it.
pub(crate) async fn fingerprint_key(client: &Client, namespace: &str) -> Result<FingerprintKey, Error> {
    let api = Api::<Secret>::namespaced(client.clone(), namespace);
    let name = format!("{namespace}/{SECRET}");
    let secret = match api.create(&Default::default(), &fresh()).await.map_err(Error::api("create", "Secret", &name)) {
        Err(error) if error.is_conflict() => api.get(SECRET).await.map_err(Error::api("read", "Secret", &name))?,
        created => created?,
    };
    let bytes = secret.data.and_then(|mut data| data.remove(ENTRY)).and_then(|bytes| bytes.0.try_into().ok());
    bytes.map(FingerprintKey::master).ok_or(Error::FingerprintKey(name))
}

fn fresh() -> Secret {
    let bytes: [u8; FingerprintKey::BYTES] = rand::random();
    Secret {
        metadata: ObjectMeta { name: Some(SECRET.to_owned()), ..ObjectMeta::default() },
        data: Some([(ENTRY.to_owned(), ByteString(bytes.to_vec()))].into()),
        immutable: Some(true),
        ..Secret::default()
    }
}
