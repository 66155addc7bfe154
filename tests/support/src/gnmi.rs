//! A gNMI server on loopback whose gRPC and protobuf code is not ours. `gnmi_server.py` says how it behaves.

use std::fs;
use std::process::Command;

use tempfile::TempDir;

use crate::{Authority, Certified, Daemon, free_port, repo_root, tool};

pub struct GnmiServer {
    pub port: u16,
    daemon: Daemon,
    _files: TempDir,
}

impl GnmiServer {
    pub const USERNAME: &str = "operator";
    pub const PASSWORD: &str = "open sesame";

    /// With no certificate it speaks in the clear. With `clients`, it wants one of theirs in place of the password.
    pub async fn start(certified: Option<&Certified>, clients: Option<&Authority>) -> Self {
        let (files, port) = (TempDir::new().expect("a temporary folder can be made"), free_port());
        let put = |name, pem: &str| fs::write(files.path().join(name), pem).expect("the folder is writable");
        if let Some(certified) = certified {
            put("server.crt", &certified.pem);
            put("server.key", &certified.key_pem);
        }
        if let Some(clients) = clients {
            put("clients.crt", &clients.pem());
        }
        let mut command = Command::new(tool("python"));
        command.arg(repo_root().join("tests/support/gnmi_server.py")).arg(files.path());
        let mut daemon = Daemon::spawn(command.args([&port.to_string(), Self::USERNAME, Self::PASSWORD]));
        daemon.listening(port).await;
        Self { port, daemon, _files: files }
    }

    /// Every call so far: its name, a space, and its request in protobuf's text form.
    pub fn calls(&self) -> Vec<String> {
        self.daemon.output().lines().filter_map(|line| line.strip_prefix("call ")).map(str::to_owned).collect()
    }
}
