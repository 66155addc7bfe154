//! Builds a Rust crate as a provider component.
//!
//! The host is built with whatever Rust the user has. Only providers need one that can target
//! WebAssembly, and this crate finds it.

mod build;
mod find;

pub use build::{BuildError, Options, target_dir_around, wrap};
pub use find::{NoToolchain, Toolchain, tool_cache};

/// Providers built for it import no WASI at all.
pub const TARGET: &str = "wasm32-unknown-unknown";
