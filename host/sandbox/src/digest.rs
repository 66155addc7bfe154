//! Content addresses, written as OCI writes them.

use sha2::{Digest as _, Sha256};

/// `sha256:` and 64 hex digits.
pub fn digest(bytes: &[u8]) -> String {
    format!("sha256:{}", hex::encode(Sha256::digest(bytes)))
}
