//! A device's ledger as Kubernetes objects.
//!
//! The head holds the first slice, so a small ledger is one object and one write. Further slices go into chunks
//! named after their content. These are written first, and count only once the head, switched by its
//! resourceVersion, names them: a crash at any point leaves the old ledger or the new one, whole.

use k8s_openapi::ByteString;
use kube::api::{DeleteParams, ListParams};
use linecard_api::{Device, DeviceLedger, DeviceLedgerChunk, LedgerChunkSpec, LedgerSpec, Object, Role, Spec, names};
use linecard_engine::{LedgerStore, StoreError};
use sha2::{Digest, Sha256};

use crate::Error;
use crate::cache::{Version, version};
use crate::cluster::Cluster;

/// In base64 this is well under the 1.5 MiB that etcd takes.
const SLICE_BYTES: usize = 512 * 1024;
const NAME_HASH_DIGITS: usize = 16;

#[derive(Debug, thiserror::Error)]
enum Damage {
    #[error("DeviceLedger/{0} has format {1}, which this version of Linecard cannot read")]
    Format(String, u32),
    #[error("DeviceLedgerChunk/{chunk} is missing; delete DeviceLedger/{head} to go on without its history")]
    MissingChunk { head: String, chunk: String },
    #[error("DeviceLedger/{0} does not match its digest; delete it to go on without its history")]
    Digest(String),
}

/// The store for one run.
pub(crate) struct ClusterLedger<'a> {
    cluster: &'a Cluster,
    device: &'a Device,
    /// The head as last seen. Without one, the next write creates it, and fails if it exists after all.
    head: Option<Head>,
}

struct Head {
    version: Option<Version>,
    has_chunks: bool,
}

impl From<&DeviceLedger> for Head {
    fn from(head: &DeviceLedger) -> Self {
        Self { version: version(&head.metadata), has_chunks: !head.spec.chunks.is_empty() }
    }
}

impl<'a> ClusterLedger<'a> {
    pub(crate) fn new(cluster: &'a Cluster, device: &'a Device) -> Self {
        Self { cluster, device, head: None }
    }

    /// Of the head, as last read or written.
    pub(crate) fn version(&self) -> Option<Version> {
        self.head.as_ref()?.version
    }

    /// Makes one if there is none.
    pub(crate) async fn ensure(&mut self) -> Result<(), StoreError> {
        match self.load().await? {
            Some(_) => Ok(()),
            None => self.store(&linecard_engine::blank_ledger()?).await,
        }
    }

    async fn read<S: Spec>(&self, name: &str) -> Result<Option<Object<S>>, StoreError> {
        let kind = S::ROLE.native();
        let Some(stored) = self.cluster.get(kind, self.device.namespace(), name).await? else { return Ok(None) };
        Ok(Some(Object::from_stored(kind, stored.metadata, &stored.data)?))
    }

    /// Deletes the chunks that the head does not name, including any that a crash left behind.
    async fn sweep(&self, current: &[String]) -> Result<(), kube::Error> {
        let api = self.cluster.untyped(Role::LedgerChunk.native(), self.device.namespace());
        let label = format!("{}={}", names::DEVICE_LABEL, names::label_value(self.device.name()));
        let chunks = api.list_metadata(&ListParams::default().labels(&label)).await?;
        for name in chunks.into_iter().filter_map(|chunk| chunk.metadata.name).filter(|name| !current.contains(name)) {
            api.delete(&name, &DeleteParams::default()).await?;
        }
        Ok(())
    }
}

impl LedgerStore for ClusterLedger<'_> {
    async fn load(&mut self) -> Result<Option<Vec<u8>>, StoreError> {
        let name = self.device.name();
        let head = self.read::<LedgerSpec>(name).await?;
        self.head = head.as_ref().map(Head::from);
        // The ledger of an earlier Device of this name may not have been collected yet.
        let Some(head) = head.filter(|it| it.controller().is_none() || it.is_controlled_by(self.device)) else {
            return Ok(None);
        };
        let LedgerSpec { format, digest: expected, data: ByteString(mut bytes), chunks } = head.spec;
        if format != LedgerSpec::FORMAT {
            return Err(Damage::Format(name.to_owned(), format).into());
        }
        for chunk in chunks {
            let found = self.read::<LedgerChunkSpec>(&chunk).await?;
            bytes.extend(found.ok_or_else(|| Damage::MissingChunk { head: name.to_owned(), chunk })?.spec.data.0);
        }
        if digest(&[&bytes]) != expected {
            return Err(Damage::Digest(name.to_owned()).into());
        }
        Ok(Some(bytes))
    }

    async fn store(&mut self, ledger: &[u8]) -> Result<(), StoreError> {
        let (mut head, chunks) = split(self.device, ledger);
        for chunk in &chunks {
            self.cluster.create(chunk).await.map(drop).or_else(unless_already_there)?;
        }
        let written = match &self.head {
            Some(last) => {
                head.metadata.resource_version = last.version.map(|it| it.to_string());
                self.cluster.replace(&head).await?
            }
            None => self.cluster.create(&head).await?,
        };
        let had_chunks = self.head.replace(Head::from(&written)).is_some_and(|last| last.has_chunks);
        if (had_chunks || !chunks.is_empty())
            && let Err(error) = self.sweep(&written.spec.chunks).await
        {
            tracing::warn!(device = self.device.name(), "cannot delete old ledger chunks: {error}");
        }
        Ok(())
    }
}

/// A chunk of the same name has the same content.
fn unless_already_there(error: Error) -> Result<(), Error> {
    if error.is_conflict() { Ok(()) } else { Err(error) }
}

fn split(device: &Device, ledger: &[u8]) -> (DeviceLedger, Vec<DeviceLedgerChunk>) {
    let mut slices = ledger.chunks(SLICE_BYTES);
    let data = ByteString(slices.next().unwrap_or_default().to_vec());
    let chunk = |slice: &[u8]| {
        let hash: String = digest(&[device.uid().as_bytes(), slice]).chars().take(NAME_HASH_DIGITS).collect();
        owned(device, &names::suffixed(device.name(), &hash), LedgerChunkSpec { data: ByteString(slice.to_vec()) })
    };
    let chunks: Vec<_> = slices.map(chunk).collect();
    let names = chunks.iter().map(|chunk| chunk.name().to_owned()).collect();
    let head = LedgerSpec { format: LedgerSpec::FORMAT, digest: digest(&[ledger]), data, chunks: names };
    (owned(device, device.name(), head), chunks)
}

fn owned<S: Spec>(device: &Device, name: &str, spec: S) -> Object<S> {
    let mut object = Object::new(device.namespace(), name, spec);
    object.metadata.owner_references = Some(vec![device.as_controller()]);
    object.metadata.labels = Some([(names::DEVICE_LABEL.to_owned(), names::label_value(device.name()))].into());
    object
}

fn digest(parts: &[&[u8]]) -> String {
    hex::encode(parts.iter().fold(Sha256::new(), Sha256::chain_update).finalize())
}

#[cfg(test)]
mod tests;
