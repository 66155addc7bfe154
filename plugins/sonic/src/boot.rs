//! ONIE, which installs SONiC on a bare switch, and SONiC's own ZTP, which configures it.

use linecard_sdk::boot::{ConfigFormat, DhcpClient, DhcpOffer, Gate, Kit, PasswordHash, Script, Server};

const ZTP: &str = "boot/sonic.py";
/// ONIE also tries this name on port 80 of its DHCP server and others, unprompted.
const ONIE: &str = "onie-installer";

const ONIE_URL_OPTION: u8 = 114;
/// Not option 67, which ONIE would try as well.
const ZTP_SCRIPT_OPTION: u8 = 239;

pub(crate) fn kit(server: &Server) -> Kit {
    let script = server.python_script("#!/usr/bin/env python3", include_str!("../boot/ztp.py"), "Sonic");
    let client = DhcpClient::UserClass("SONiC-ZTP".into());
    let mut kit = Kit {
        scripts: vec![Script::open(ZTP, script)],
        offers: vec![DhcpOffer::new("sonic", client, ZTP_SCRIPT_OPTION, server.url_of(ZTP))],
        password_hash: PasswordHash::Sha512Crypt,
        config_format: ConfigFormat::Document,
    };
    // ONIE's wget has no TLS.
    if server.is_plain() {
        let client = DhcpClient::VendorClass("onie_vendor:".into());
        kit.offers.push(DhcpOffer::new("sonic-onie", client, ONIE_URL_OPTION, server.url_of(ONIE)));
        kit.scripts.push(installer(server));
    }
    kit
}

/// ONIE goes on looking elsewhere after a 404, and asks in the same way for updates of itself.
fn installer(server: &Server) -> Script {
    let headers = vec![("ONIE-OPERATION".into(), "os-install".into())];
    let url = server.url.replace('\'', r"'\''");
    Script {
        path: ONIE.into(),
        text: format!("#!/bin/sh\noperator='{url}'\n{}", include_str!("../boot/onie.sh")),
        gate: Some(Gate { serial_header: "ONIE-SERIAL-NUMBER".into(), headers }),
    }
}
