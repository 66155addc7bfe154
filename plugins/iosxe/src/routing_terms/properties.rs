use std::net::Ipv4Addr;

use linecard_sdk::json;
use proptest::prelude::*;

use super::{community, community_number, has_host_bits, split_prefix};
use crate::common::interface_id;
use crate::inputs::{around, like, seeded};

proptest! {
    #![proptest_config(seeded(256))]

    #[test]
    fn a_community_is_the_same_in_both_formats(number in prop_oneof![any::<u32>(), 0xFFFF_FF00..0xFFFF_FF05_u32]) {
        let spelled = community().parse(&number.to_string()).unwrap();
        assert_eq!(community_number(spelled.as_str().unwrap()), Some(number));
        assert_eq!(community().parse(&format!("{}:{}", number / 65536, number % 65536)), Some(spelled));
    }

    #[test]
    fn a_community_has_one_spelling(text in around(like("no-export|[0-9]{1,10}|[0-9]{1,5}:[0-9]{1,5}"))) {
        if let Some(value) = community().parse(&text) {
            assert_eq!(community().canonical(&value), Some(value));
        }
    }

    #[test]
    fn a_prefix_has_host_bits_if_one_is_past_its_length(bit in 0..32_u32, length in 0..=32_u32) {
        let prefix = json!(format!("{}/{length}", Ipv4Addr::from_bits(1 << (31 - bit))));
        let (address, read) = split_prefix(&prefix).unwrap();
        assert_eq!(has_host_bits(address, read), bit >= length);
    }

    #[test]
    fn an_interface_number_is_digits_between_separators(text in around(like("[0-9]{1,2}([/.:][0-9]{1,2}){0,3}"))) {
        let oracle = linecard_sdk::kind::matching("[0-9]+([/.:][0-9]+)*", "1");
        assert_eq!(interface_id().parse(&text), oracle.parse(&text));
    }
}
