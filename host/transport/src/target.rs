use std::fmt;
use std::time::Duration;

use serde::{Deserialize, Serialize};

use crate::{Deadline, Error};

/// A device and how to log in to it. Equal targets can share a session.
#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct Target {
    /// A host name or an IP address.
    pub address: String,
    pub port: u16,
    pub username: String,
    pub credential: Credential,
    /// The only host key to accept: a `SHA256:` fingerprint or an OpenSSH public key line.
    /// With none, any key is accepted and the caller should remember which.
    pub host_key: Option<String>,
    /// Also offers SHA-1 key exchanges, signatures and MACs, and CBC ciphers.
    pub legacy_algorithms: bool,
    pub deadlines: Deadlines,
}

#[derive(Clone, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub enum Credential {
    Password(String),
    /// A private key in OpenSSH, PKCS#1 or PKCS#8 form.
    Key {
        pem: String,
        passphrase: Option<String>,
    },
}

impl fmt::Debug for Credential {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Self::Password(_) => "Password(..)",
            Self::Key { .. } => "Key { .. }",
        })
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct Deadlines {
    /// From the name lookup to the device's hello.
    pub connect: Duration,
    /// The longest that a request may go with no byte of it taken and no byte of its reply received.
    pub idle: Duration,
    /// From the first byte of a request to the last of its reply.
    pub operation: Duration,
    /// How long to keep asking a device that says it is busy.
    pub lock: Duration,
}

impl Default for Deadlines {
    fn default() -> Self {
        Self {
            connect: Duration::from_secs(30),
            idle: Duration::from_secs(120),
            operation: Duration::from_secs(600),
            lock: Duration::from_secs(60),
        }
    }
}

impl Deadlines {
    /// Abandons `work` when the deadline runs out.
    pub async fn enforce<T>(
        self,
        deadline: Deadline,
        work: impl Future<Output = Result<T, Error>>,
    ) -> Result<T, Error> {
        let after = match deadline {
            Deadline::Connect => self.connect,
            Deadline::Idle => self.idle,
            Deadline::Operation => self.operation,
        };
        tokio::time::timeout(after, work).await.map_err(|_| Error::Timeout { deadline, after })?
    }
}
