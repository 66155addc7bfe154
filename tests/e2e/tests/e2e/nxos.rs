//! NX-OS, and with it all that is first met over HTTPS.

mod conformance;
mod refusals;
mod survival;
mod trust;

use linecard_e2e::{Manifest, config};

const PORT: &str = "sys/intf/phys-[eth1/1]";
const MODEL_SOURCE: &str = "modelSource:
  format: netascode-nxos
  modelVersion: 0.3.0
  schemaDigest: sha256:5d5482679fb28e751d34cdc49342f8434914a7714966ba8244923b95d678698d
  resolved: true
  exporter: exporter@1.0.0
  sourceRevision: aaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaa";

/// The config `net`, for the device `nx1`.
fn native(intent: &str) -> Manifest {
    config("net", "nx1", intent)
}

fn strict(intent: &str) -> Manifest {
    native(intent).with(MODEL_SOURCE).of_kind("NXOSConfig")
}

fn ethernet(leaves: &str) -> String {
    format!("interfaces: {{ethernets: [{{id: 1/1, {leaves}}}]}}")
}
