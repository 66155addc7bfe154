//! The `log` import, standard output and standard error, under one budget.

use std::mem;
use std::sync::Arc;

use bytes::Bytes;
use parking_lot::Mutex;
use tokio::io::AsyncWrite;
use wasmtime_wasi::cli::{IsTerminal, StdoutStream};
use wasmtime_wasi::p2::{OutputStream, Pollable, StreamError};

use super::{Host, Setting};
use crate::StopReason;
use crate::bindings::log::{self, Level};
use crate::text::printable;

/// What a line costs however short it is, so that the budget caps their number too.
const LINE_BYTES: usize = 256;
const WRITE_BYTES: usize = 64 << 10;
const LAST_LINES: usize = 5;

#[derive(Clone)]
pub(super) struct Log(Arc<Mutex<Spent>>);

struct Spent {
    limit: usize,
    used: usize,
    /// Held until the call ends, because a secret can be split between two writes.
    printed: Vec<u8>,
}

impl Spent {
    fn charge(&mut self, bytes: usize) -> Result<(), StopReason> {
        self.used = self.used.saturating_add(bytes);
        if self.used <= self.limit {
            return Ok(());
        }
        // It may end in the middle of a secret.
        self.printed.clear();
        Err(StopReason::LogFlood(self.limit))
    }
}

impl Log {
    pub(super) fn new(limit: usize) -> Self {
        Self(Arc::new(Mutex::new(Spent { limit, used: 0, printed: Vec::new() })))
    }

    /// Logs what the call printed and returns its last lines, which tend to explain a crash.
    pub(super) fn finish(&self, setting: &Setting) -> String {
        let mut spent = self.0.lock();
        spent.used = 0;
        let printed = mem::take(&mut spent.printed);
        if printed.is_empty() {
            return String::new();
        }
        let printed = setting.scrubber.scrub(&String::from_utf8_lossy(&printed));
        let lines: Vec<&str> = printed.lines().filter(|line| !line.trim().is_empty()).collect();
        for line in lines.iter().take(spent.limit / LINE_BYTES) {
            emit(setting, Level::Info, &printable(line));
        }
        printable(&lines.rchunks(LAST_LINES).next().unwrap_or_default().join("\n"))
    }
}

fn emit(setting: &Setting, level: Level, line: &str) {
    // On one line, so that it cannot pass for the host's own.
    let (provider, line) = (setting.provider.as_str(), line.replace('\n', "\\n"));
    match level {
        Level::Debug => tracing::debug!(target: "provider", provider, "{line}"),
        Level::Info => tracing::info!(target: "provider", provider, "{line}"),
        Level::Warn => tracing::warn!(target: "provider", provider, "{line}"),
    }
}

impl log::Host for Host {
    fn log(&mut self, level: Level, message: String) -> wasmtime::Result<()> {
        self.log.0.lock().charge(message.len().max(LINE_BYTES))?;
        emit(&self.setting, level, &self.presentable(&message));
        Ok(())
    }
}

impl IsTerminal for Log {
    fn is_terminal(&self) -> bool {
        false
    }
}

impl StdoutStream for Log {
    fn p2_stream(&self) -> Box<dyn OutputStream> {
        Box::new(self.clone())
    }

    /// Only WASI 0.3 writes here, and it is not linked.
    fn async_stream(&self) -> Box<dyn AsyncWrite + Send + Sync> {
        Box::new(tokio::io::sink())
    }
}

impl OutputStream for Log {
    fn write(&mut self, bytes: Bytes) -> Result<(), StreamError> {
        let mut spent = self.0.lock();
        spent.charge(bytes.len()).map_err(|reason| StreamError::Trap(reason.into()))?;
        spent.printed.extend_from_slice(&bytes);
        Ok(())
    }

    fn flush(&mut self) -> Result<(), StreamError> {
        Ok(())
    }

    fn check_write(&mut self) -> Result<usize, StreamError> {
        Ok(WRITE_BYTES)
    }
}

#[wasmtime_wasi::async_trait]
impl Pollable for Log {
    async fn ready(&mut self) {}
}
