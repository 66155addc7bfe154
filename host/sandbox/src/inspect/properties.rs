use linecard_test_support::inputs::{around, around_bytes, like, seeded};
use proptest::collection::vec;
use proptest::prelude::*;
use proptest::sample::Index;

use super::{MAGIC, check_binary, check_names};

const PREAMBLE: &[u8] = b"\0asm\x0d\0\x01\0";
const IMPORT: &str = r"(linecard:provider/(log|http|shell)|wasi:(cli/exit|http/types))@[01]\.[02]\.[0-9]";

/// A component's bytes, and the offsets at which its sections end.
fn components() -> impl Strategy<Value = (Vec<u8>, Vec<usize>)> {
    vec((0..12_u8, vec(any::<u8>(), 0..6)), 0..5).prop_map(|sections| {
        let (mut bytes, mut ends) = (PREAMBLE.to_vec(), vec![PREAMBLE.len()]);
        for (id, content) in sections {
            bytes.extend([id, u8::try_from(content.len()).unwrap()].into_iter().chain(content));
            ends.push(bytes.len());
        }
        (bytes, ends)
    })
}

proptest! {
    #![proptest_config(seeded(512))]

    #[test]
    fn a_component_cut_inside_a_section_is_refused((bytes, ends) in components(), cut: Index) {
        let length = cut.index(bytes.len() + 1);
        assert_eq!(check_binary(&bytes[..length]).is_ok(), ends.contains(&length));
    }

    #[test]
    fn only_webassembly_passes(bytes in around_bytes(components().prop_map(|(bytes, _)| bytes))) {
        assert!(check_binary(&bytes).is_err() || bytes.starts_with(MAGIC) && bytes.len() >= PREAMBLE.len());
    }

    #[test]
    fn an_import_passes_only_from_a_known_package_and_series(import in around(like(IMPORT))) {
        let exports = ["describe", "config"].map(|name| format!("linecard:provider/{name}@1.0.0"));
        match check_names(std::slice::from_ref(&import), &exports) {
            Ok(_) => {
                let known = ["linecard:provider/log@1.0.", "linecard:provider/http@1.0."];
                let is_wasi = import.starts_with("wasi:cli/") && import.contains("@0.2.");
                assert!(is_wasi || known.iter().any(|start| import.starts_with(start)));
            }
            Err(error) => assert!(!error.to_string().contains(['\r', '\0', '\u{85}'])),
        }
    }
}
