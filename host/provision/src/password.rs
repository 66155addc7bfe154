//! Password hashes, in the forms that switches take.

use base64::Engine as _;
use base64::alphabet::CRYPT;
use base64::engine::general_purpose::{GeneralPurpose, NO_PAD};
use linecard_sandbox::boot::PasswordHash;
use sha_crypt::{PasswordHasher, ShaCrypt};

const CRYPT_BASE64: GeneralPurpose = GeneralPurpose::new(&CRYPT, NO_PAD);
const SCRYPT_SALT_LENGTH: usize = 14;
const SCRYPT_LOG_N: u8 = 14;

/// It spells as 16 characters, the most that SHA-crypt takes.
pub(crate) type Salt = [u8; 12];

/// None only if a library refuses the fixed parameters.
pub(crate) fn hash(scheme: PasswordHash, password: &str, salt: &Salt) -> Option<String> {
    match scheme {
        PasswordHash::Sha256Crypt => sha_crypt(ShaCrypt::SHA256, password, salt),
        PasswordHash::Sha512Crypt => sha_crypt(ShaCrypt::SHA512, password, salt),
        PasswordHash::Scrypt => scrypt(password, CRYPT_BASE64.encode(salt).get(..SCRYPT_SALT_LENGTH)?),
    }
}

fn sha_crypt(hasher: ShaCrypt, password: &str, salt: &Salt) -> Option<String> {
    let hash = hasher.hash_password_with_salt(password.as_bytes(), salt).ok()?;
    // That is the default, and not every switch reads the field.
    Some(hash.as_str().replacen("rounds=5000$", "", 1))
}

fn scrypt(password: &str, salt: &str) -> Option<String> {
    let (parameters, mut key) = (scrypt::Params::new(SCRYPT_LOG_N, 1, 1).ok()?, [0; 32]);
    scrypt::scrypt(password.as_bytes(), salt.as_bytes(), &parameters, &mut key).ok()?;
    Some(format!("$9${salt}${}", CRYPT_BASE64.encode(key)))
}

#[cfg(test)]
mod tests {
    /// The example that hashcat publishes for this format.
    #[test]
    fn scrypt_matches_a_known_hash() {
        let known = "$9$2MJBozw/9R3UsU$2lFhcKvpghcyw8deP25GOfyZaagyUOGBymkryvOdfo6";
        assert_eq!(super::scrypt("hashcat", "2MJBozw/9R3UsU").unwrap(), known);
    }
}
