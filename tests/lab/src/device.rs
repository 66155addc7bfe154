//! What every simulated device offers, whatever its platform.

use std::collections::BTreeMap;
use std::net::SocketAddr;

use serde::{Deserialize, Serialize};

use crate::{Fault, Result, Step};

/// A device that listens on loopback until it is dropped.
pub trait Device: Send + Sync {
    fn name(&self) -> &str;

    fn platform(&self) -> &'static str;

    fn login(&self) -> Login;

    /// The running configuration, in native form.
    fn show(&self) -> String;

    /// What would be running after a restart.
    fn startup(&self) -> String;

    /// Merges a native payload as an edit by hand would: checked, but heedless of locks and injected faults.
    fn edit(&self, payload: &str) -> Result<()>;

    /// Replaces the running configuration, unchecked.
    fn load(&self, config: &str) -> Result<()>;

    fn stats(&self) -> Stats;

    fn fault(&self, fault: Fault) -> Result<()>;

    /// The edits that clients sent, accepted or not, oldest first. The vendor's `validate` takes each as it is.
    fn payloads(&self) -> Vec<String>;

    /// The last read that a client sent, as its log has it. Empty before the first.
    fn last_read(&self) -> String;

    /// The requests that clients sent, oldest first.
    fn steps(&self) -> Vec<Step>;
}

/// How to reach a device. One that has a key takes both that and the password.
#[derive(Clone, Debug)]
pub struct Login {
    pub address: SocketAddr,
    /// Where the same device listens too, if it was asked to.
    pub second_address: Option<SocketAddr>,
    pub username: String,
    pub password: String,
    /// What privileged commands need, where the device asks for more than the password.
    pub enable_password: Option<String>,
    /// In OpenSSH's format, with no passphrase.
    pub private_key: Option<String>,
    /// Whether its manifest holds the key in place of the password.
    pub prefers_key: bool,
    /// What it demands in place of the password, if it does.
    pub client_certificate: Option<ClientCertificate>,
    pub identity: Identity,
}

#[derive(Clone, Debug)]
pub struct ClientCertificate {
    pub pem: String,
    pub key_pem: String,
}

/// What a device presents to new connections.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Identity {
    /// The fingerprint of its SSH host key.
    HostKey(String),
    /// Self-signed, for the device's name and for 127.0.0.1.
    Certificate { pem: String, pin: String },
}

impl Login {
    /// As `spec.ssh.hostKey` or `spec.tls.pin` takes it.
    pub fn fingerprint(&self) -> String {
        let (Identity::HostKey(fingerprint) | Identity::Certificate { pin: fingerprint, .. }) = &self.identity;
        fingerprint.clone()
    }
}

/// The counts cover what clients did. `edit`, `load` and `show` count for nothing.
#[derive(Clone, Debug, Default, Deserialize, PartialEq, Eq, Serialize)]
#[serde(rename_all = "camelCase")]
pub struct Stats {
    pub reads: u64,
    /// Edits received, accepted or not.
    pub writes: u64,
    pub open_sessions: usize,
    pub logins: u64,
    pub failed_logins: u64,
    /// Commits that succeeded, confirming ones included.
    pub commits: u64,
    /// Confirmed commits that were undone.
    pub rollbacks: u64,
    pub saves: u64,
    pub locks_held: usize,
    pub pending_timer: bool,
    pub candidate_dirty: bool,
    /// Whether running differs from startup.
    pub unsaved: bool,
    /// Requests that a rule has struck.
    pub struck: BTreeMap<Step, u64>,
    /// Requests that a fault is holding.
    pub stalled: usize,
    /// Whether a fresh login would succeed.
    pub reachable: bool,
    pub serial: String,
}
