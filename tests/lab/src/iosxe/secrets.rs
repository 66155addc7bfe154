//! Secrets that do not read back as they were written.
//!
//! Type 7 is the real cipher. Types 6 and 9 and SNMPv3 keys have the real shape, but are plain SHA-256 inside.

use sha2::{Digest as _, Sha256};

use crate::yang::Node;

const TYPE_7_KEY: &[u8] = b"dsfd;kfoA,.iyewrkldJKDHSUBsgvca69834ncxv9873254k;fg87";
const TYPE_9_ALPHABET: &[u8] = b"./0123456789ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz";
const TYPE_6_ALPHABET: &[u8] = b"ABCDEFGHIJKLMNOPQRSTUVWXYZ";

#[derive(Clone, Copy)]
enum Protection {
    /// Always type 9.
    Hash,
    /// Type 7 under `service password-encryption`.
    Weak,
    /// Likewise, and type 6 under `password encryption aes`.
    WeakOrAes,
}

/// The container's path, the leaf that gives the encoding, and the leaf that holds the secret.
const SECRETS: [(&str, &str, &str, Protection); 11] = [
    ("native/username/secret", "encryption", "secret", Protection::Hash),
    ("native/enable/secret", "type", "secret", Protection::Hash),
    ("native/username/password", "encryption", "password", Protection::WeakOrAes),
    ("native/enable/password", "type", "secret", Protection::WeakOrAes),
    ("native/line/*/password", "type", "secret", Protection::WeakOrAes),
    ("native/tacacs/server/key", "encryption", "key", Protection::WeakOrAes),
    ("native/tacacs/server-ordered/server/key", "encryption", "key", Protection::WeakOrAes),
    ("native/radius/server/key", "encryption", "key", Protection::WeakOrAes),
    ("native/router/bgp/**/password", "enctype", "text", Protection::Weak),
    ("native/interface/*/ip/router-ospf/ospf/message-digest-key/md5", "auth-type", "auth-key", Protection::Weak),
    ("native/ntp/authentication-key", "encryption-type", "md5-cfg", Protection::Weak),
];

/// Encodes the clear secrets in `payload` as a device that runs `config` would.
pub(super) fn conceal(payload: &mut Node, config: &Node) {
    let is_on = |path| config.has(path) || payload.find(path).is_some_and(|flag| !super::quirks::is_removed(flag));
    let (weak, aes) = (is_on("native/service/password-encryption"), is_on("native/password/encryption/aes"));
    for (path, encoding, leaf, protection) in SECRETS {
        payload.update(path, &mut |holder| {
            let is_clear = holder.text_at(encoding).is_none_or(|encoding| encoding == "0");
            let Some(clear) = holder.child(leaf).filter(|leaf| is_clear && !super::quirks::is_removed(leaf)) else {
                return;
            };
            let (kind, text) = match protection {
                Protection::Hash => (9, type_9(&spell(&rand::random::<[u8; 14]>(), TYPE_9_ALPHABET), &clear.text)),
                Protection::WeakOrAes if aes => (6, type_6(&clear.text)),
                _ if weak => (7, type_7(rand::random_range(0..16), &clear.text)),
                _ => return,
            };
            holder.set_leaf(encoding, kind);
            holder.set_leaf(leaf, text);
        });
    }
    payload.update("native/snmp-server/user/names/v3/auth-config/**/password", &mut |password| {
        let key = Sha256::digest(&password.text);
        password.text = key.iter().take(20).map(|byte| format!("{byte:02X}")).collect::<Vec<_>>().join(":");
    });
}

pub(super) fn verify(encoding: &str, stored: &str, password: &str) -> bool {
    let expected = match encoding {
        "0" => Some(password.to_owned()),
        "6" => Some(type_6(password)),
        "7" => stored.get(..2).and_then(|offset| offset.parse().ok()).map(|offset| type_7(offset, password)),
        "9" => stored.split('$').nth(2).map(|salt| type_9(salt, password)),
        _ => None,
    };
    expected.as_deref() == Some(stored)
}

fn type_6(clear: &str) -> String {
    spell(&Sha256::digest(clear), TYPE_6_ALPHABET)
}

fn type_7(offset: usize, clear: &str) -> String {
    let key = TYPE_7_KEY.iter().cycle().skip(offset);
    clear.bytes().zip(key).fold(format!("{offset:02}"), |text, (byte, key)| format!("{text}{:02X}", byte ^ key))
}

fn type_9(salt: &str, clear: &str) -> String {
    let first = Sha256::digest(format!("{salt}{clear}"));
    let bytes: Vec<u8> = first.iter().chain(&Sha256::digest(first)).copied().take(43).collect();
    format!("$9${salt}${}", spell(&bytes, TYPE_9_ALPHABET))
}

fn spell(bytes: &[u8], alphabet: &[u8]) -> String {
    let letter = |byte: &u8| alphabet.get(usize::from(*byte) % alphabet.len()).copied().map(char::from);
    bytes.iter().filter_map(letter).collect()
}

#[cfg(test)]
mod tests {
    #[test]
    fn type_7_is_the_real_cipher() {
        assert!(super::verify("7", "0822455D0A16", "cisco"));
        assert!(!super::verify("7", "0822455D0A16", "cisca"));
    }
}
