//! One budget for all of an instance's memories and tables. Wasmtime's own limit is for each alone.

use wasmtime::ResourceLimiter;

use crate::StopReason;

/// Well above what an interpreter with its shared libraries needs.
const MAX_INSTANCES: usize = 500;
const MAX_TABLES: usize = 100;
/// Each one reserves gigabytes of address space, however small it is.
const MAX_MEMORIES: usize = 8;

pub(super) struct Memory {
    limit: usize,
    used: usize,
}

impl Memory {
    pub(super) fn new(limit: usize) -> Self {
        Self { limit, used: 0 }
    }

    /// Going over stops the guest. Left to fail by itself, it would crash without saying why.
    fn grow(&mut self, bytes: usize) -> wasmtime::Result<bool> {
        self.used = self.used.saturating_add(bytes);
        if self.used > self.limit { Err(StopReason::Memory(self.limit).into()) } else { Ok(true) }
    }
}

impl ResourceLimiter for Memory {
    fn memory_growing(&mut self, current: usize, desired: usize, _: Option<usize>) -> wasmtime::Result<bool> {
        self.grow(desired.saturating_sub(current))
    }

    fn table_growing(&mut self, current: usize, desired: usize, _: Option<usize>) -> wasmtime::Result<bool> {
        self.grow(desired.saturating_sub(current).saturating_mul(size_of::<usize>()))
    }

    fn instances(&self) -> usize {
        MAX_INSTANCES
    }

    fn tables(&self) -> usize {
        MAX_TABLES
    }

    fn memories(&self) -> usize {
        MAX_MEMORIES
    }
}
