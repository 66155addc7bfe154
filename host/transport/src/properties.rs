//! Host keys and certificate pins, as people paste them.

use linecard_test_support::inputs::{around, like, seeded};
use proptest::prelude::*;
use russh::keys::ssh_key::public::{Ed25519PublicKey, KeyData};
use russh::keys::{HashAlg, PublicKey};

use crate::HostKey;
use crate::tls::Pin;

fn keys() -> impl Strategy<Value = PublicKey> {
    any::<[u8; 32]>().prop_map(|bytes| KeyData::Ed25519(Ed25519PublicKey(bytes)).into())
}

fn key_texts() -> impl Strategy<Value = String> {
    let line = keys().prop_map(|key| key.to_openssh().unwrap());
    prop_oneof![line, keys().prop_map(|key| key.fingerprint(HashAlg::Sha256).to_string())]
}

proptest! {
    #![proptest_config(seeded(256))]

    #[test]
    fn a_key_line_and_its_fingerprint_name_one_host_key(key in keys(), comment in like("( [a-z@é]{1,8})?\n?")) {
        let fingerprint = key.fingerprint(HashAlg::Sha256).to_string();
        for text in [key.to_openssh().unwrap() + &comment, format!(" {fingerprint}\n")] {
            assert_eq!(text.parse::<HostKey>().unwrap().to_string(), fingerprint);
        }
    }

    #[test]
    fn a_host_key_has_one_spelling(text in around(key_texts())) {
        if let Ok(spelled) = text.parse::<HostKey>().map(|key| key.to_string()) {
            assert_eq!(spelled.parse::<HostKey>().unwrap().to_string(), spelled);
        }
    }

    #[test]
    fn a_pin_is_read_as_we_print_it_and_as_openssl_does(certificate: [u8; 4]) {
        let pin = Pin::of(&certificate);
        let printed = pin.to_string();
        let bytes = hex::decode(printed.trim_start_matches("sha256:")).unwrap();
        let pairs: Vec<_> = bytes.iter().map(|byte| format!("{byte:02X}")).collect();
        for text in [printed.to_uppercase(), printed, pairs.join(":") + "\n"] {
            assert_eq!(text.parse::<Pin>().unwrap(), pin);
        }
    }

    #[test]
    fn a_pin_is_the_64_digits_that_were_written(text in around(like("(sha256:)?([0-9a-fA-F]{2}:?){32}"))) {
        if let Ok(pin) = text.parse::<Pin>() {
            let written = text.trim().to_lowercase().replace(':', "");
            assert_eq!(pin.to_string(), format!("sha256:{}", written.trim_start_matches("sha256")));
        }
    }
}
