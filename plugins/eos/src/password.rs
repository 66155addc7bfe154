//! Passwords in the forms in which a device prints them, so that they can be compared.

use base64ct::{Base64, Encoding};
use cbc::cipher::{BlockModeEncrypt, KeyIvInit};
use sha_crypt::{PasswordHasher, ShaCrypt};

const SALT_BYTES: usize = 12;
const BLOCK_BYTES: usize = 8;
const TYPE_7_SEED: [u8; BLOCK_BYTES] = [0xd5, 0xa8, 0xc9, 0x1e, 0xf5, 0xd5, 0x8a, 0x23];
const TYPE_7_MARK: [u8; 3] = [0x4c, 0x88, 0xbb];

/// For `secret sha512`. The salt comes from the account's name, since a new one each time would be a change each time.
pub(crate) fn hash(account: &str, password: &str) -> Option<String> {
    let salt: Vec<u8> = account.bytes().chain(*b"linecard").cycle().take(SALT_BYTES).collect();
    let hash = ShaCrypt::SHA512.hash_password_with_salt(password.as_bytes(), &salt).ok()?;
    // That is the default, which a device does not print.
    Some(hash.as_str().replacen("rounds=5000$", "", 1))
}

/// For `password 7` of a BGP neighbour. Anyone who knows the neighbour can reverse it, so it is as secret as the password.
pub(crate) fn obscure(neighbor: &str, password: &str) -> String {
    let mut key = TYPE_7_SEED;
    for chunk in format!("{neighbor}_passwd").as_bytes().chunks(BLOCK_BYTES) {
        key.iter_mut().zip(chunk).for_each(|(held, byte)| *held ^= byte);
    }
    let used = TYPE_7_MARK.len() + 1 + password.len();
    let padding = used.next_multiple_of(BLOCK_BYTES) - used;
    let mut bytes = [&TYPE_7_MARK[..], &[(padding as u8) << 4 | 0xe], password.as_bytes(), &vec![0; padding]].concat();
    let mut cipher = cbc::Encryptor::<des::Des>::new(&key.map(|byte| byte & 0x7f).into(), &[0; BLOCK_BYTES].into());
    bytes.as_chunks_mut::<BLOCK_BYTES>().0.iter_mut().for_each(|block| cipher.encrypt_block(block.into()));
    Base64::encode_string(&bytes)
}

#[cfg(test)]
mod tests {
    /// The expected values are what pyavd's `bgp_encrypt` gives.
    #[test]
    fn a_neighbours_password_is_obscured_as_aristas_library_does_it() {
        assert_eq!(super::obscure("192.0.2.1", "planted-key"), "Ljbpw0MTJckiHati0CntXg==");
        assert_eq!(super::obscure("2001:db8::1", "full"), "TtadlWsAkoY=");
    }
}
