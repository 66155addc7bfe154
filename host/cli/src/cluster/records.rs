//! What the operator keeps for itself and a plan has to read: ledgers, and the key of their fingerprints.

use anyhow::{Context, anyhow, bail, ensure};
use k8s_openapi::api::core::v1::Secret;
use kube::Api;
use kube::api::ListParams;
use linecard_api::{Device, LedgerChunkSpec, LedgerSpec, Role};
use linecard_intent::FingerprintKey;

use super::{Cluster, has_status, is_object_name, reworded};

const KEY_SECRET: &str = "linecard-fingerprint-key";
const KEY_ENTRY: &str = "key";

pub(crate) struct OperatorHome {
    pub(crate) namespace: String,
    pub(crate) key: FingerprintKey,
}

impl Cluster {
    /// By the Secret that it makes when it first starts. None if there is none that the user may read.
    pub(crate) async fn find_operator(&self, namespace: Option<&str>) -> anyhow::Result<Option<OperatorHome>> {
        ensure!(namespace.is_none_or(is_object_name), "--operator-namespace is not the name of a namespace");
        let within = |namespace| Api::<Secret>::namespaced(self.client.clone(), namespace);
        let apis = namespace
            .map_or_else(|| vec![Api::all(self.client.clone()), within(&self.namespace)], |it| vec![within(it)]);
        for api in apis {
            let found = match api.list(&ListParams::default().fields(&format!("metadata.name={KEY_SECRET}"))).await {
                Err(error) if has_status(&error, 403) => continue,
                found => found.map_err(reworded).context("cannot reach the cluster")?.items,
            };
            let mut homes = found.into_iter().filter_map(home);
            return match (homes.next(), homes.next()) {
                (Some(one), Some(other)) => {
                    bail!(
                        "an operator has run in {} and in {}; name one with --operator-namespace",
                        one.namespace,
                        other.namespace
                    )
                }
                (only, _) => Ok(only),
            };
        }
        Ok(None)
    }

    /// Compressed, as the engine takes it. That also checks that it is whole.
    pub(crate) async fn ledger(&self, device: &Device) -> anyhow::Result<Option<Vec<u8>>> {
        let home = self.within(device.namespace());
        let head = home.get::<LedgerSpec>(Role::Ledger.native(), device.name()).await?;
        // The ledger of an earlier Device of this name may not have been collected yet.
        let Some(head) = head.filter(|it| it.controller().is_none() || it.is_controlled_by(device)) else {
            return Ok(None);
        };
        let LedgerSpec { format, data, chunks, .. } = head.spec;
        ensure!(format == LedgerSpec::FORMAT, "it has format {format}, and this linecard knows {}", LedgerSpec::FORMAT);
        let mut bytes = data.0;
        for name in chunks {
            let chunk = home.get::<LedgerChunkSpec>(Role::LedgerChunk.native(), &name).await?;
            bytes.extend(chunk.ok_or_else(|| anyhow!("DeviceLedgerChunk/{name} is missing"))?.spec.data.0);
        }
        Ok(Some(bytes))
    }
}

fn home(secret: Secret) -> Option<OperatorHome> {
    let key = FingerprintKey::master(secret.data?.remove(KEY_ENTRY)?.0.try_into().ok()?);
    Some(OperatorHome { namespace: secret.metadata.namespace?, key })
}
