//! JSON files that outlive a release: snapshots and saved plans.

use std::fs::File;
use std::io::Read;
use std::path::Path;

use anyhow::{Context, ensure};
use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};

use crate::{output, state};

const MAX_BYTES: u64 = 256 << 20;

pub(crate) trait Versioned: Serialize + DeserializeOwned {
    const KIND: &str;
    const FORMAT: u32;

    fn with_header(&self) -> impl Serialize {
        Headed { header: Header { kind: Self::KIND.to_owned(), format: Self::FORMAT }, content: self }
    }

    fn read(path: &Path) -> anyhow::Result<Self> {
        let read = || {
            let mut bytes = Vec::new();
            File::open(path)?.take(MAX_BYTES + 1).read_to_end(&mut bytes)?;
            ensure!(bytes.len() as u64 <= MAX_BYTES, "it is larger than {} MiB", MAX_BYTES >> 20);
            let header = serde_json::from_slice::<Header>(&bytes).ok().filter(|header| header.kind == Self::KIND);
            let Header { format, .. } =
                header.with_context(|| format!("it is not a whole {}", Self::KIND.to_lowercase()))?;
            ensure!(format == Self::FORMAT, "it has format {format}, and this linecard knows {}", Self::FORMAT);
            Ok(serde_json::from_slice(&bytes)?)
        };
        read().with_context(|| format!("cannot read {}", path.display()))
    }

    fn write(&self, path: &Path) -> anyhow::Result<()> {
        let text = output::json(&self.with_header())? + "\n";
        state::replace(path, text.as_bytes()).with_context(|| format!("cannot write {}", path.display()))
    }
}

#[derive(Serialize, Deserialize)]
struct Header {
    kind: String,
    format: u32,
}

#[derive(Serialize)]
struct Headed<'a, T> {
    #[serde(flatten)]
    header: Header,
    #[serde(flatten)]
    content: &'a T,
}
