//! The providers inside the `linecard` binary. They are components like any other, and run in the same sandbox.

#[derive(Clone, Copy)]
pub struct Bundled {
    pub name: &'static str,
    pub bytes: &'static [u8],
}

const BUNDLED: &[Bundled] = include!(concat!(env!("OUT_DIR"), "/bundled.rs"));

#[derive(Clone, Copy, Debug, thiserror::Error)]
#[error(
    "this linecard was built without its providers, as Rust had no WebAssembly target; \
     run `make setup` or `rustup target add wasm32-unknown-unknown`, then `cargo build` again"
)]
pub struct Missing;

pub fn providers() -> Result<Vec<Bundled>, Missing> {
    Some(BUNDLED.to_vec()).filter(|providers| !providers.is_empty()).ok_or(Missing)
}
