//! The runtime that all components of a process share.

use std::collections::HashMap;
use std::path::PathBuf;
use std::sync::{Arc, Weak};

use parking_lot::Mutex;
use wasmtime::component::Linker;
use wasmtime::{Config, Engine};

use crate::clock::Clock;
use crate::component::{Code, Loaded};
use crate::host::{self, Host};
use crate::text::printable;
use crate::{Component, LoadError, StartError, cache, digest, inspect};

const GUEST_STACK_BYTES: usize = 1 << 20;
/// Imports run on the same stack as the guest, below whatever it has used.
const HOST_STACK_BYTES: usize = 2 << 20;

/// Loads components. Clones share one compiler and the components that are in use.
#[derive(Clone)]
pub struct Sandbox(Arc<Shared>);

struct Shared {
    linker: Linker<Host>,
    clock: Arc<Clock>,
    loaded: Mutex<HashMap<String, Weak<Loaded>>>,
    /// Nothing bounds the compiler's memory, so it takes one component at a time.
    compiler: Arc<tokio::sync::Mutex<()>>,
}

impl Sandbox {
    /// Compiled code is kept under `cache_dir`. A folder that cannot be used costs only time, and is logged.
    pub fn new(cache_dir: Option<PathBuf>) -> Result<Self, StartError> {
        let cache = cache_dir.and_then(|folder| {
            let opened = cache::open(&folder);
            opened
                .inspect_err(|error| tracing::warn!("not caching compiled code in {}: {error:#}", folder.display()))
                .ok()
        });
        let mut config = Config::new();
        config
            .cache(cache)
            .epoch_interruption(true)
            .max_wasm_stack(GUEST_STACK_BYTES)
            .async_stack_size(GUEST_STACK_BYTES + HOST_STACK_BYTES)
            .wasm_backtrace_max_frames(None);
        Self::start(&config).map_err(|error| StartError(format!("{error:#}")))
    }

    fn start(config: &Config) -> wasmtime::Result<Self> {
        let engine = Engine::new(config)?;
        let linker = host::linker(&engine)?;
        let clock = Arc::new(Clock::start(engine)?);
        Ok(Self(Arc::new(Shared { linker, clock, loaded: Mutex::default(), compiler: Arc::default() })))
    }

    /// Checks, compiles and links a component, and asks it who it is.
    pub async fn load(&self, bytes: impl AsRef<[u8]> + Send + 'static) -> Result<Component, LoadError> {
        inspect::check_binary(bytes.as_ref())?;
        let (digest, bytes) = off_thread(move || (digest(bytes.as_ref()), bytes)).await?;
        if let Some(component) = self.find(&digest) {
            return Ok(component);
        }
        let turn = Arc::clone(&self.0.compiler).lock_owned().await;
        if let Some(component) = self.find(&digest) {
            return Ok(component);
        }
        // The turn goes with the work, which carries on even if this future is dropped.
        let sandbox = self.clone();
        let (code, _turn) = off_thread(move || (sandbox.compile(bytes.as_ref()), turn)).await?;
        let loaded = Arc::new(Loaded::describe(code?, digest.clone()).await?);

        let mut in_use = self.0.loaded.lock();
        in_use.retain(|_, loaded| loaded.strong_count() > 0);
        in_use.insert(digest, Arc::downgrade(&loaded));
        Ok(Component(loaded))
    }

    fn find(&self, digest: &str) -> Option<Component> {
        self.0.loaded.lock().get(digest)?.upgrade().map(Component)
    }

    fn compile(&self, bytes: &[u8]) -> Result<Code, LoadError> {
        let component = wasmtime::component::Component::from_binary(self.0.linker.engine(), bytes)
            .map_err(|error| LoadError::Invalid(printable(&error.root_cause().to_string())))?;
        let (imports, exports) = inspect::names(&component);
        let exports = inspect::check_names(&imports, &exports)?;
        Code::link(&self.0.linker, &component, exports, Arc::clone(&self.0.clock))
    }
}

async fn off_thread<T: Send + 'static>(work: impl FnOnce() -> T + Send + 'static) -> Result<T, LoadError> {
    let outcome = tokio::task::spawn_blocking(work).await;
    outcome.map_err(|error| LoadError::Invalid(format!("compiling it failed: {error}")))
}
