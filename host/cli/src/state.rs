//! The `--state` folder: a ledger, a layer log and the order of configs for each device, the record of each
//! fabric, the fingerprint key, and a lock.

use std::fs::{self, DirBuilder, File, OpenOptions, TryLockError};
use std::io::{self, ErrorKind, Write};
use std::os::unix::fs::{DirBuilderExt, OpenOptionsExt};
use std::path::{Path, PathBuf};

use anyhow::{Context, anyhow, bail, ensure};
use linecard_engine::{LedgerStore, StoreError};
use linecard_fabric::Record;
use linecard_intent::{FingerprintKey, digest};
use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};

use crate::fleet::PlannedFabric;
use crate::layer_log::LayerLog;
use crate::seniority::Seniority;

const DEFAULT_FOLDER: &str = ".linecard";
const KEY: &str = "fingerprint.key";
const LOCK: &str = "lock";
/// Of the files beside a ledger.
const FORMAT: u32 = 1;
/// File systems allow 255 bytes.
const MAX_STEM: usize = 160;

pub(crate) fn folder(named: Option<&Path>) -> PathBuf {
    let given = named.map(Path::to_owned).or_else(|| std::env::var_os("LINECARD_STATE").map(PathBuf::from));
    given.unwrap_or_else(|| DEFAULT_FOLDER.into())
}

pub(crate) struct State {
    folder: PathBuf,
    key: [u8; FingerprintKey::BYTES],
    /// Released when the process ends, however it ends.
    _lock: Option<File>,
}

impl State {
    /// Creates and changes nothing. Ledgers are replaced whole, so reading needs no lock.
    pub(crate) fn for_reading(folder: &Path) -> anyhow::Result<Self> {
        let key = read_key(folder)?.unwrap_or_else(rand::random);
        Ok(Self { folder: folder.to_owned(), key, _lock: None })
    }

    pub(crate) fn for_writing(folder: &Path) -> anyhow::Result<Self> {
        let unusable = || format!("cannot use {} for state", folder.display());
        DirBuilder::new().recursive(true).mode(0o700).create(folder).with_context(unusable)?;
        let lock =
            OpenOptions::new().append(true).create(true).mode(0o600).open(folder.join(LOCK)).with_context(unusable)?;
        match lock.try_lock() {
            Ok(()) => {}
            Err(TryLockError::WouldBlock) => bail!("another linecard apply is using {}", folder.display()),
            Err(TryLockError::Error(error)) => return Err(error).with_context(unusable),
        }
        let key = match read_key(folder)? {
            Some(key) => key,
            None => {
                let key: [u8; FingerprintKey::BYTES] = rand::random();
                replace(&folder.join(KEY), format!("{}\n", hex::encode(key)).as_bytes()).with_context(unusable)?;
                key
            }
        };
        Ok(Self { folder: folder.to_owned(), key, _lock: Some(lock) })
    }

    pub(crate) fn key(&self) -> FingerprintKey {
        FingerprintKey::new(self.key)
    }

    /// A digest that is safe to store although `text` may hold a weak secret.
    pub(crate) fn keyed_digest(&self, text: &str) -> String {
        digest([&hex::encode(self.key), text])
    }

    pub(crate) fn layer_log(&self, namespace: &str, device: &str) -> anyhow::Result<LayerLog> {
        LayerLog::read(self.ledger(namespace, device).0.with_extension("layers"))
    }

    pub(crate) fn seniority(&self, namespace: &str, device: &str) -> anyhow::Result<Seniority> {
        Seniority::read(self.ledger(namespace, device).0.with_extension("configs"))
    }

    pub(crate) fn fabric_record(folder: &Path, namespace: &str) -> anyhow::Result<Option<Record>> {
        let path = fabric_file(folder, namespace);
        let unreadable = || format!("cannot read {}", path.display());
        read_if_there(&path)
            .with_context(unreadable)?
            .map(|it| Record::decode(&it).with_context(unreadable))
            .transpose()
    }

    /// The plan was made before the lock was taken, so it may be from a record that has since been replaced.
    pub(crate) fn keep_fabric(&self, PlannedFabric { namespace, plan, stored }: &PlannedFabric) -> anyhow::Result<()> {
        let path = fabric_file(&self.folder, namespace);
        ensure!(
            Self::fabric_record(&self.folder, namespace)? == *stored,
            "{} changed meanwhile; try again",
            path.display()
        );
        let unwritable = || format!("cannot write {}", path.display());
        replace(&path, &plan.record.encode().with_context(unwritable)?).with_context(unwritable)
    }

    pub(crate) fn ledger(&self, namespace: &str, device: &str) -> LedgerFile {
        LedgerFile(self.folder.join(file_name(namespace, device, "ledger")))
    }
}

fn fabric_file(folder: &Path, namespace: &str) -> PathBuf {
    folder.join(file_name(namespace, "fabric", "record"))
}

fn read_key(folder: &Path) -> anyhow::Result<Option<[u8; FingerprintKey::BYTES]>> {
    let path = folder.join(KEY);
    let Some(text) = read_if_there(&path).with_context(|| format!("cannot read {}", path.display()))? else {
        return Ok(None);
    };
    let key = hex::decode(text.trim_ascii()).ok().and_then(|bytes| bytes.try_into().ok());
    key.map(Some)
        .ok_or_else(|| anyhow!("{} is damaged; restore it, or remove it to have secrets written anew", path.display()))
}

/// Distinct for distinct devices, even where the file system ignores case.
pub(crate) fn file_name(namespace: &str, device: &str, extension: &str) -> String {
    let escaped = |name: &str| -> String {
        let is_safe = |byte: u8| byte.is_ascii_lowercase() || byte.is_ascii_digit() || b"-.".contains(&byte);
        name.bytes().map(|byte| if is_safe(byte) { char::from(byte).into() } else { format!("%{byte:02x}") }).collect()
    };
    let stem = format!("{}_{}", escaped(namespace), escaped(device));
    if stem.len() <= MAX_STEM {
        format!("{stem}.{extension}")
    } else {
        format!("{stem:.MAX_STEM$}_{}.{extension}", digest([&stem]))
    }
}

#[derive(Clone)]
pub(crate) struct LedgerFile(PathBuf);

impl LedgerFile {
    pub(crate) fn exists(&self) -> bool {
        self.0.exists()
    }

    async fn with<T: Send + 'static>(
        &self,
        work: impl FnOnce(&Path) -> io::Result<T> + Send + 'static,
    ) -> Result<T, StoreError> {
        let path = self.0.clone();
        let outcome = tokio::task::spawn_blocking(move || work(&path)).await?;
        outcome.map_err(|error| format!("{}: {error}", self.0.display()).into())
    }
}

impl LedgerStore for LedgerFile {
    async fn load(&mut self) -> Result<Option<Vec<u8>>, StoreError> {
        self.with(read_if_there).await
    }

    async fn store(&mut self, ledger: &[u8]) -> Result<(), StoreError> {
        let ledger = ledger.to_vec();
        self.with(move |path| replace(path, &ledger)).await
    }
}

#[derive(Serialize, Deserialize)]
struct Versioned<T> {
    version: u32,
    content: T,
}

/// A file that is missing holds the default.
pub(crate) fn read_json<T: DeserializeOwned + Default>(path: &Path) -> anyhow::Result<T> {
    let unreadable = || format!("cannot read {}", path.display());
    let Some(bytes) = read_if_there(path).with_context(unreadable)? else { return Ok(T::default()) };
    let file: Versioned<serde_json::Value> = serde_json::from_slice(&bytes).with_context(unreadable)?;
    ensure!(file.version == FORMAT, "{} has format {}, and this linecard knows {FORMAT}", path.display(), file.version);
    serde_json::from_value(file.content).with_context(unreadable)
}

pub(crate) fn write_json(path: &Path, value: &impl Serialize) -> anyhow::Result<()> {
    replace(path, &serde_json::to_vec(&Versioned { version: FORMAT, content: value })?)
        .with_context(|| format!("cannot write {}", path.display()))
}

fn read_if_there(path: &Path) -> io::Result<Option<Vec<u8>>> {
    match fs::read(path) {
        Err(error) if error.kind() == ErrorKind::NotFound => Ok(None),
        read => read.map(Some),
    }
}

/// After a crash the file is the old one or the new one. Only its owner can read it.
pub(crate) fn replace(path: &Path, bytes: &[u8]) -> io::Result<()> {
    let folder = path.parent().filter(|it| !it.as_os_str().is_empty()).unwrap_or(Path::new("."));
    let mut file = tempfile::NamedTempFile::new_in(folder)?;
    file.write_all(bytes)?;
    file.as_file().sync_all()?;
    file.persist(path)?;
    File::open(folder)?.sync_all()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn file_names_are_safe_and_distinct() {
        assert_eq!(file_name("default", "leaf-1.dc", "ledger"), "default_leaf-1.dc.ledger");
        assert_eq!(file_name("..", "../A_b", "ledger"), ".._..%2f%41%5fb.ledger");
        let long = |end: &str| file_name("default", &format!("{}{end}", "x".repeat(300)), "ledger");
        assert!(long("a").len() < 255 && long("a") != long("b"));
    }
}
