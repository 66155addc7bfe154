//! Zero-touch provisioning.

use linecard_sdk::boot::{BOOT_FILE_NAME, ConfigFormat, DhcpClient, DhcpOffer, Kit, PasswordHash, Script, Server};

const PATH: &str = "boot/iosxe.py";

pub(crate) fn kit(server: &Server) -> Kit {
    let script = server.python_script("#!/usr/bin/env python3", include_str!("../boot/ztp.py"), "Iosxe");
    let client = DhcpClient::VendorClass("ciscopnp".into());
    Kit {
        scripts: vec![Script::open(PATH, script)],
        offers: vec![DhcpOffer::new("iosxe", client, BOOT_FILE_NAME, server.url_of(PATH))],
        password_hash: PasswordHash::Scrypt,
        config_format: ConfigFormat::Text,
    }
}
