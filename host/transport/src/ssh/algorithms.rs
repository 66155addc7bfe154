//! What we offer in the SSH handshake, best first.

use russh::keys::{Algorithm, EcdsaCurve, HashAlg};
use russh::{Preferred, cipher, kex, mac};

const KEY_EXCHANGES: &[kex::Name] = &[
    kex::CURVE25519,
    kex::CURVE25519_PRE_RFC_8731,
    kex::ECDH_SHA2_NISTP256,
    kex::ECDH_SHA2_NISTP384,
    kex::ECDH_SHA2_NISTP521,
    kex::DH_G16_SHA512,
    kex::DH_G14_SHA256,
    kex::DH_GEX_SHA256,
    kex::DH_G18_SHA512,
];
const LEGACY_KEY_EXCHANGES: &[kex::Name] = &[kex::DH_G14_SHA1, kex::DH_GEX_SHA1, kex::DH_G1_SHA1];

/// Listed among the key exchanges, though they only announce protocol extensions.
const EXTENSIONS: &[kex::Name] = &[kex::EXTENSION_SUPPORT_AS_CLIENT, kex::EXTENSION_OPENSSH_STRICT_KEX_AS_CLIENT];

// The order decides which of a device's keys is remembered on first use, so it must not change.
const HOST_KEYS: &[Algorithm] = &[
    Algorithm::Ed25519,
    Algorithm::Ecdsa { curve: EcdsaCurve::NistP256 },
    Algorithm::Ecdsa { curve: EcdsaCurve::NistP384 },
    Algorithm::Ecdsa { curve: EcdsaCurve::NistP521 },
    Algorithm::Rsa { hash: Some(HashAlg::Sha512) },
    Algorithm::Rsa { hash: Some(HashAlg::Sha256) },
];
const LEGACY_HOST_KEYS: &[Algorithm] = &[Algorithm::Rsa { hash: None }];

const CIPHERS: &[cipher::Name] = &[
    cipher::AES_256_GCM,
    cipher::AES_128_GCM,
    cipher::CHACHA20_POLY1305,
    cipher::AES_256_CTR,
    cipher::AES_192_CTR,
    cipher::AES_128_CTR,
];
const LEGACY_CIPHERS: &[cipher::Name] = &[cipher::AES_256_CBC, cipher::AES_192_CBC, cipher::AES_128_CBC];

const MACS: &[mac::Name] = &[mac::HMAC_SHA256_ETM, mac::HMAC_SHA512_ETM, mac::HMAC_SHA256, mac::HMAC_SHA512];
const LEGACY_MACS: &[mac::Name] = &[mac::HMAC_SHA1_ETM, mac::HMAC_SHA1];

/// Our offer. A device with several host keys is asked first for the kind that is `pinned`.
pub(super) fn offer(legacy: bool, pinned: Option<&Algorithm>) -> Preferred {
    let mut host_keys = listed(HOST_KEYS, LEGACY_HOST_KEYS, legacy);
    host_keys.sort_by_key(|offered| !pinned.is_some_and(|pinned| same_kind_of_key(offered, pinned)));
    Preferred {
        kex: [&listed(KEY_EXCHANGES, LEGACY_KEY_EXCHANGES, legacy), EXTENSIONS].concat().into(),
        key: host_keys.into(),
        cipher: listed(CIPHERS, LEGACY_CIPHERS, legacy).into(),
        mac: listed(MACS, LEGACY_MACS, legacy).into(),
        ..Preferred::DEFAULT
    }
}

fn listed<T: Clone>(current: &[T], old: &[T], legacy: bool) -> Vec<T> {
    [current, if legacy { old } else { &[] }].concat()
}

fn same_kind_of_key(a: &Algorithm, b: &Algorithm) -> bool {
    a == b || matches!((a, b), (Algorithm::Rsa { .. }, Algorithm::Rsa { .. }))
}
