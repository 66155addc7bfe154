//! PowerOn Auto Provisioning.

use linecard_sdk::boot::{
    BOOT_FILE_NAME, ConfigFormat, DhcpClient, DhcpOffer, Kit, PasswordHash, Script, Server, TFTP_SERVER_NAME,
};

const PATH: &str = "boot/nxos.py";
const SHEBANG: &str = "#!/bin/env python3";
/// POAP passes over an offer with a shorter lease.
const SHORTEST_LEASE_SECONDS: u32 = 3600;

pub(crate) fn kit(server: &Server) -> Kit {
    let body = server.python_script("# script_timeout=1800", include_str!("../boot/poap.py"), "Nxos");
    // The sum covers the file without its own line.
    let sum = md5::compute(format!("{SHEBANG}\n{body}"));
    let offer = DhcpOffer {
        name: "nxos".into(),
        client: DhcpClient::VendorClass("Cisco N9K".into()),
        options: vec![(TFTP_SERVER_NAME, server.tftp_host.clone()), (BOOT_FILE_NAME, PATH.into())],
        shortest_lease_seconds: Some(SHORTEST_LEASE_SECONDS),
    };
    Kit {
        scripts: vec![Script::open(PATH, format!("{SHEBANG}\n#md5sum=\"{sum:x}\"\n{body}"))],
        offers: vec![offer],
        password_hash: PasswordHash::Sha256Crypt,
        config_format: ConfigFormat::Text,
    }
}
