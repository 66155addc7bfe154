//! First boot: the script that a blank switch runs, and the DHCP options that lead it there.
//!
//! A platform writes a subclass of `Switch` from `boot/linecard_boot.py`, which speaks to the operator.

use serde_json::json;

pub use crate::bindings::bootstrap::{ConfigFormat, DhcpClient, DhcpOffer, Gate, Kit, PasswordHash, Script, Server};

/// The DHCP option that names a TFTP server.
pub const TFTP_SERVER_NAME: u8 = 66;
/// The DHCP option that names a file to boot from.
pub const BOOT_FILE_NAME: u8 = 67;

const CLIENT: &str = include_str!("boot/linecard_boot.py");
const CLIENT_IMPORT: &str = "from linecard_boot import ";

impl Server {
    /// Whether it speaks HTTP without TLS.
    pub fn is_plain(&self) -> bool {
        self.url.starts_with("http://")
    }

    /// Where a blank switch fetches a script. It trusts no private authority yet, so TFTP stands in for HTTPS.
    pub fn url_of(&self, path: &str) -> String {
        if self.is_plain() { format!("{}/{path}", self.url) } else { format!("tftp://{}/{path}", self.tftp_host) }
    }

    /// One file of Python 3.6: `header`, the shared client, `module`, and a call that provisions `class`.
    pub fn python_script(&self, header: &str, module: &str, class: &str) -> String {
        let module: String = module.split_inclusive('\n').filter(|line| !line.starts_with(CLIENT_IMPORT)).collect();
        // A JSON string is also a Python string.
        let (url, authorities) = (json!(self.url), json!(self.authorities.as_deref().unwrap_or_default()));
        format!("{header}\n{CLIENT}\n\n{module}\n\nraise SystemExit(main({class}(), {url}, {authorities}))\n")
    }
}

impl Script {
    /// A script that is served to anyone.
    pub fn open(path: &str, text: String) -> Self {
        Self { path: path.to_owned(), text, gate: None }
    }
}

impl DhcpOffer {
    /// An offer of one option, with a lease of any length.
    pub fn new(name: &str, client: DhcpClient, code: u8, text: String) -> Self {
        Self { name: name.to_owned(), client, options: vec![(code, text)], shortest_lease_seconds: None }
    }
}
