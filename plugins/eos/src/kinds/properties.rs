use std::net::Ipv4Addr;

use linecard_sdk::prelude::*;
use proptest::prelude::*;
use proptest::sample::select;

use super::{MORE_PORTS, area, filter_rule, phrase, prefix_rule};
use crate::inputs::{around, like, seeded};

const FILTER: &str = r"(permit|deny|remark) (6|tcp|ip)( (any|192\.0\.2\.0/(0|24|32)|2001:DB8::/128)( eq ssh 80)?){2}";
const PREFIX: &str = r"(permit|deny)  ?(192\.0\.2\.0/24|2001:DB8::/048)( (eq|ge|le) [0-9]{1,3}){0,2}";

proptest! {
    #![proptest_config(seeded(512))]

    #[test]
    fn rules_and_phrases_have_one_spelling(filter in around(like(FILTER)), prefix in around(like(PREFIX))) {
        for (kind, text) in [(filter_rule(""), &filter), (phrase(""), &filter), (prefix_rule(""), &prefix)] {
            if let Some(value) = kind.parse(text) {
                assert_eq!(kind.canonical(&value), Some(value));
            }
        }
    }

    #[test]
    fn a_name_is_a_port_only_after_an_operator((name, port) in select(MORE_PORTS), address: Ipv4Addr) {
        let spelled = filter_rule("").parse(&format!("permit 6 {address}/32 eq {name} {name} {address}/0 {name}"));
        assert_eq!(spelled, Some(json!(format!("permit tcp host {address} eq {port} {port} any {name}"))));
    }

    #[test]
    fn an_area_is_the_same_as_a_number_and_as_an_address(address: Ipv4Addr) {
        for text in [address.to_string(), address.to_bits().to_string()] {
            assert_eq!(area().parse(&text), Some(json!(address)));
        }
    }
}
