//! Passwords as `secret sha512` takes them.

use sha_crypt::{PasswordHasher, ShaCrypt};

const SALT_BYTES: usize = 12;

/// The salt comes from the account's name, since a new one each time would be a change each time.
pub(crate) fn hash(account: &str, password: &str) -> Option<String> {
    let salt: Vec<u8> = account.bytes().chain(*b"linecard").cycle().take(SALT_BYTES).collect();
    let hash = ShaCrypt::SHA512.hash_password_with_salt(password.as_bytes(), &salt).ok()?;
    // That is the default, which a device does not print.
    Some(hash.as_str().replacen("rounds=5000$", "", 1))
}
