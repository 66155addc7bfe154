use base64::prelude::{BASE64_STANDARD, Engine as _};
use linecard_test_support::inputs::{any_text, around, around_bytes, like, seeded};
use proptest::prelude::*;
use serde_json::json;

use super::{Login, Reference, pack, unpack};
use crate::digest::is_digest;

const REFERENCE: &str = r"(oci://)?[ab]\.example(:5000)?(/[a-c]{1,3}){1,2}(:v[0-9])?(@sha256:[0-9a-f]{64})?";
const COMPONENT: &[u8] = b"\0asm and so on, and so on";

proptest! {
    #![proptest_config(seeded(256))]

    #[test]
    fn a_sound_reference_keeps_its_digest(text in like(REFERENCE)) {
        assert_eq!(text.parse::<Reference>().unwrap().digest(), text.split_once('@').map(|(_, digest)| digest));
    }

    #[test]
    fn a_reference_has_one_spelling_and_the_registry_that_was_written(text in around(like(REFERENCE))) {
        if let Ok(reference) = text.parse::<Reference>() {
            assert!(text.trim_start_matches("oci://").starts_with(reference.0.registry()));
            assert!(reference.digest().is_none_or(is_digest));
            assert_eq!(reference.to_string().parse(), Ok(reference));
        }
    }

    #[test]
    fn a_login_is_read_back(username in like("[a-zé@]{1,6}"), password in any_text()) {
        let auth = BASE64_STANDARD.encode(format!("{username}:{password}"));
        let config = json!({"auths": {"a.example": {"auth": auth}}});
        let login = Login::from_docker_config(config.to_string().as_bytes(), &"a.example/b".parse().unwrap());
        assert_eq!(login, Ok(Some(Login { username, password })));
    }

    #[test]
    fn a_login_goes_only_where_its_key_says(
        key in around(like(r"(https://)?(\*|eu|us)\.a\.example(/v2|/team|/te)?/?")),
    ) {
        let config = json!({"auths": {key.as_str(): {"username": "u", "password": "p"}}}).to_string();
        let login = Login::from_docker_config(config.as_bytes(), &"eu.a.example/team/b".parse().unwrap()).unwrap();
        let scope = key.split_once("://").map_or(key.as_str(), |(_, rest)| rest).trim_end_matches('/');
        let path = scope.strip_prefix("eu.a.example").or(scope.strip_prefix("*.a.example"));
        assert_eq!(login.is_some(), matches!(path, Some("" | "/v1" | "/v2" | "/team" | "/team/b")));
    }

    #[test]
    fn damaged_gzip_never_unpacks_to_other_bytes(bytes in around_bytes(Just(pack(COMPONENT)))) {
        if let Ok(unpacked) = unpack(&bytes) {
            assert!(unpacked == COMPONENT || unpacked == bytes);
        }
    }
}
