//! WASI 0.2 with nothing behind it but clocks, randomness and the log.
//!
//! It is linked so that components from ordinary toolchains load. The context alone denies files and
//! sockets. On top of that, asking for one stops the guest, so that the attempt is seen and named.

use wasmtime::component::{Linker, Resource, ResourceTable, ResourceType};
use wasmtime_wasi::filesystem::Descriptor;
use wasmtime_wasi::p2::bindings::filesystem::types::{DescriptorStat, DescriptorType, ErrorCode, PathFlags};
use wasmtime_wasi::{WasiCtx, WasiCtxView, WasiView};

use super::{Host, Log, MAX_HANDLES};
use crate::StopReason;

/// The version under which `wasmtime-wasi` defines its interfaces.
const VERSION: &str = "0.2.12";
const MAX_RANDOM_BYTES: u64 = 64 << 10;

/// The functions through which every use of a file or of the network has to pass.
const TRIPWIRES: [(&str, &str, StopReason); 4] = [
    ("filesystem/types", "[method]descriptor.open-at", StopReason::FileAccess),
    ("sockets/tcp-create-socket", "create-tcp-socket", StopReason::NetworkAccess),
    ("sockets/udp-create-socket", "create-udp-socket", StopReason::NetworkAccess),
    ("sockets/ip-name-lookup", "resolve-addresses", StopReason::NetworkAccess),
];

pub(super) struct Wasi {
    context: WasiCtx,
    table: ResourceTable,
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
        Self { context, table }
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
    for (interface, function, reason) in TRIPWIRES {
        linker.instance(&qualified(interface))?.func_new(function, move |_, _, _, _| Err(reason.clone().into()))?;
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
    })
}

fn qualified(interface: &str) -> String {
    format!("wasi:{interface}@{VERSION}")
}
