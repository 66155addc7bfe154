//! WASI 0.2 with nothing behind it but clocks, randomness and the log.
//!
//! It is linked so that components from ordinary toolchains load. The context alone denies files and
//! sockets. On top of that, asking for one stops the guest, so that the attempt is seen and named.

use wasmtime::component::{Linker, Resource, ResourceTable, ResourceTableError, ResourceType};
use wasmtime_wasi::filesystem::Descriptor;
use wasmtime_wasi::p2::bindings::filesystem::types::{
    DescriptorFlags, DescriptorStat, DescriptorType, ErrorCode, MetadataHashValue, OpenFlags, PathFlags,
};
use wasmtime_wasi::{WasiCtx, WasiCtxView, WasiView};

use super::{Host, Log, MAX_HANDLES};
use crate::StopReason;

/// The version under which `wasmtime-wasi` defines its interfaces.
const VERSION: &str = "0.2.12";
const MAX_RANDOM_BYTES: u64 = 64 << 10;

/// Every use of the network starts with one of these functions.
const WAYS_TO_THE_NETWORK: [(&str, &str); 3] = [
    ("sockets/tcp-create-socket", "create-tcp-socket"),
    ("sockets/udp-create-socket", "create-udp-socket"),
    ("sockets/ip-name-lookup", "resolve-addresses"),
];

pub(super) struct Wasi {
    context: WasiCtx,
    table: ResourceTable,
    tried_file: bool,
}

impl Wasi {
    pub(super) fn new(log: &Log) -> Self {
        let context = WasiCtx::builder()
            .allow_tcp(false)
            .allow_udp(false)
            .allow_ip_name_lookup(false)
            .max_random_size(MAX_RANDOM_BYTES)
            .stdout(log.clone())
            .stderr(log.clone())
            .build();
        let mut table = ResourceTable::new();
        table.set_max_capacity(MAX_HANDLES);
        Self { context, table, tried_file: false }
    }

    /// A guest that tried to open a file is stopped at its next request, or else when it returns.
    ///
    /// Not at once, because an interpreter looks for its sources while it prints why it is crashing.
    pub(super) fn check(&self) -> Result<(), StopReason> {
        if self.tried_file { Err(StopReason::FileAccess) } else { Ok(()) }
    }
}

impl WasiView for Host {
    fn ctx(&mut self) -> WasiCtxView<'_> {
        WasiCtxView { ctx: &mut self.wasi.context, table: &mut self.wasi.table }
    }
}

pub(super) fn add_to_linker(linker: &mut Linker<Host>) -> wasmtime::Result<()> {
    wasmtime_wasi::p2::add_to_linker_async(linker)?;
    linker.allow_shadowing(true);
    for (interface, function) in WAYS_TO_THE_NETWORK {
        linker
            .instance(&qualified(interface))?
            .func_new(function, |_, _, _, _| Err(StopReason::NetworkAccess.into()))?;
    }
    add_empty_root(linker)
}

/// Runtimes list their folders as they start, so that is no sign of intent, and with no folder an
/// `open` would fail inside the guest, unseen. So they get a root that stands for nothing on disk.
fn add_empty_root(linker: &mut Linker<Host>) -> wasmtime::Result<()> {
    type Folder = Resource<Descriptor>;
    /// Beyond the resource table, so any function that is not replaced here finds nothing and traps.
    const NO_ENTRY: u32 = u32::MAX;

    linker
        .instance(&qualified("filesystem/preopens"))?
        .func_wrap("get-directories", |_, (): ()| Ok((vec![(Folder::new_own(NO_ENTRY), "/".to_owned())],)))?;
    let mut types = linker.instance(&qualified("filesystem/types"))?;
    types.resource("descriptor", ResourceType::host::<Descriptor>(), |_, _| Ok(()))?;
    types.func_wrap("[method]descriptor.get-type", |_, _: (Folder,)| {
        Ok((Ok::<_, ErrorCode>(DescriptorType::Directory),))
    })?;
    types.func_wrap("[method]descriptor.stat-at", |_, _: (Folder, PathFlags, String)| {
        Ok((Err::<DescriptorStat, _>(ErrorCode::NoEntry),))
    })?;
    types.func_wrap("[method]descriptor.metadata-hash-at", |_, _: (Folder, PathFlags, String)| {
        Ok((Err::<MetadataHashValue, _>(ErrorCode::NoEntry),))
    })?;
    type Opening = (Folder, PathFlags, String, OpenFlags, DescriptorFlags);
    types.func_wrap("[method]descriptor.open-at", |mut store, (_, _, _, flags, _): Opening| {
        // Searching folders for an optional module is ordinary.
        store.data_mut().wasi.tried_file |= !flags.contains(OpenFlags::DIRECTORY);
        Ok((Err::<Folder, _>(ErrorCode::NoEntry),))
    })
}

/// Whether a guest tried to change the empty root, or to use it as a file. No other handle can lack an entry.
pub(super) fn is_file_access(error: &wasmtime::Error) -> bool {
    matches!(error.downcast_ref(), Some(ResourceTableError::NotPresent))
}

fn qualified(interface: &str) -> String {
    format!("wasi:{interface}@{VERSION}")
}
