//! The values that specs write as text, against the patterns that the CRDs hold them to.

use std::net::{IpAddr, Ipv4Addr};
use std::sync::LazyLock;
use std::time::Duration;

use linecard_api::fabric::{Cidr, Port};
use linecard_api::{Checksum, ImageUrl, Interval, Serial, Share, Subnet, Window};
use linecard_test_support::inputs::{around, like, seeded};
use proptest::collection::vec;
use proptest::prelude::*;
use proptest::sample::select;
use regex::Regex;
use schemars::JsonSchema;
use serde::Serialize;
use serde::de::DeserializeOwned;
use serde_json::{Value, json};

const UNITS: &[(&str, u64)] = &[("ms", 1), ("s", 1_000), ("m", 60_000), ("h", 3_600_000)];
const IMAGE_URL: &str = r"https?://(h\.example|\[2001:db8::1\])(:8443)?(/[a-z.%]{1,4}){0,2}/os\.bin(\?a=b&c=%2F)?";

fn read<T: DeserializeOwned>(text: &str) -> Option<T> {
    serde_json::from_value(text.into()).ok()
}

fn respelled<T: DeserializeOwned + Serialize>(text: &str) -> Option<Value> {
    read::<T>(text).map(|value| json!(value))
}

fn pattern_of<T: JsonSchema>() -> Regex {
    Regex::new(json!(schemars::schema_for!(T))["pattern"].as_str().unwrap()).unwrap()
}

fn is_allowed(length: Duration) -> bool {
    (Duration::from_secs(1)..=Duration::from_hours(720)).contains(&length)
}

proptest! {
    #![proptest_config(seeded(512))]

    #[test]
    fn an_interval_is_the_sum_of_its_parts(parts in vec((0..1000_u64, select(UNITS)), 1..4)) {
        let text: String = parts.iter().map(|(count, (unit, _))| format!("{count}{unit}")).collect();
        let sum = Duration::from_millis(parts.iter().map(|(count, (_, millis))| count * millis).sum());
        assert_eq!(read::<Interval>(&text).map(|it| it.get()), is_allowed(sum).then_some(sum));
    }

    #[test]
    fn an_interval_is_in_range_and_keeps_its_spelling(
        text in around(like(r"(([0-9]{1,3}|[0-9]{18,22})(\.[0-9]{1,2})?(ms|s|m|h)){1,3}")),
    ) {
        if let Some(interval) = read::<Interval>(&text) {
            assert!(is_allowed(interval.get()));
            assert_eq!(String::from(interval), text);
        }
    }

    #[test]
    fn a_time_of_day_is_exactly_what_the_crd_admits(text in around(like("[0-2][0-9]:[0-6][0-9]"))) {
        static PATTERN: LazyLock<Regex> = LazyLock::new(|| {
            let schema = json!(schemars::schema_for!(Window));
            Regex::new(schema["$defs"]["TimeOfDay"]["pattern"].as_str().unwrap()).unwrap()
        });
        let written = json!({"start": text, "end": "00:00"});
        let window = serde_json::from_value::<Window>(written.clone()).ok();
        assert_eq!(window.map(|it| json!(it)), PATTERN.is_match(&text).then_some(written));
    }

    #[test]
    fn a_percentage_that_the_crd_admits_is_read_and_none_passes_the_whole(text in around(like("1?[0-9]{1,2}%"))) {
        static PATTERN: LazyLock<Regex> = LazyLock::new(pattern_of::<Share>);
        match read::<Share>(&text) {
            Some(share) => assert!(share.of(100) <= 100 && text.trim_end_matches('%').parse() == Ok(share.of(100))),
            None => assert!(!PATTERN.is_match(&text)),
        }
    }

    #[test]
    fn a_port_that_the_crd_admits_is_read_and_parts_at_its_first_slash(
        text in around(like("[a-z0-9.-]{1,64}/[A-Za-z0-9/.:_-]{1,64}")),
    ) {
        static PATTERN: LazyLock<Regex> = LazyLock::new(pattern_of::<Port>);
        match read::<Port>(&text) {
            Some(port) => {
                assert!(text.is_ascii() && !port.node.contains('/') && port.node.len().max(port.name.len()) <= 63);
                assert_eq!(port.to_string(), text);
            }
            None => assert!(!PATTERN.is_match(&text)),
        }
    }

    #[test]
    fn a_subnet_holds_the_addresses_that_share_its_first_bits(bits: u32, length in 0..=32_u32, flipped in 0..32_u32) {
        let subnet: Subnet = read(&format!("{}/{length}", Ipv4Addr::from_bits(bits))).unwrap();
        assert_eq!(subnet.contains(IpAddr::V4((bits ^ (1 << (31 - flipped))).into())), flipped >= length);
    }

    #[test]
    fn a_prefix_has_one_spelling(text in around(like(r"(192\.0\.2\.[0-9]{1,3}|2001:DB8:0::[0-9a-f])/[0-9]{1,2}"))) {
        for respell in [respelled::<Cidr>, respelled::<Subnet>] {
            if let Some(spelled) = respell(&text) {
                assert_eq!(respell(spelled.as_str().unwrap()), Some(spelled));
            }
        }
    }

    #[test]
    fn text_for_boot_scripts_holds_nothing_that_ends_a_quoted_word(
        serial in around(like("[A-Z0-9]{1,66}")),
        checksum in around(like("sha256:[0-9a-f]{64}")),
        url in around(like(IMAGE_URL)),
    ) {
        let admitted = [respelled::<Serial>(&serial), respelled::<Checksum>(&checksum), respelled::<ImageUrl>(&url)];
        for text in admitted.iter().flatten().map(|it| it.as_str().unwrap()) {
            assert!(text.chars().all(|c| c.is_ascii_graphic() && !"\"'`$\\;|<>(){}".contains(c)), "{text}");
        }
        assert!(serial.len() <= 64 || admitted[0].is_none());
    }
}
