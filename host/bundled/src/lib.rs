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

/// What `linecard fabric init` must know of a bundled platform to wire it up.
#[derive(Clone, Copy)]
pub struct FabricSwitch {
    pub platform: &'static str,
    pub first_port: &'static str,
    pub port_step: usize,
    pub derives_route_targets: bool,
}

/// The first is the default.
pub const FABRIC_SWITCHES: [FabricSwitch; 3] = [
    FabricSwitch { platform: "eos", first_port: "Ethernet1", port_step: 1, derives_route_targets: false },
    FabricSwitch { platform: "nxos", first_port: "Ethernet1/1", port_step: 1, derives_route_targets: false },
    FabricSwitch { platform: "sonic", first_port: "Ethernet0", port_step: 4, derives_route_targets: true },
];
