use std::net::{IpAddr, SocketAddr};
use std::num::NonZeroU16;

use linecard_test_support::inputs::{around, like, seeded};
use proptest::prelude::*;

use super::{endpoint, label, name, platform, port};

const ENDPOINT: &str = r"(0?192\.0\.2\.[0-9]{1,3}|\[2001:DB8::1\]|Sw_1\.Example\.?)(:[0-9]{1,5}|/[0-9]{1,2})?";

proptest! {
    #![proptest_config(seeded(512))]

    #[test]
    fn an_address_is_read_alone_with_a_length_or_with_a_port(address: IpAddr, length in 0..=32, given in 0..4_u16) {
        for text in [address.to_string(), format!("{address}/{length}")] {
            assert_eq!(endpoint(&text), Ok((address.to_string(), None)));
        }
        let expected = NonZeroU16::new(given).map(|port| (address.to_string(), Some(port)));
        assert_eq!(endpoint(&SocketAddr::new(address, given).to_string()).ok(), expected);
    }

    #[test]
    fn an_endpoint_has_one_spelling_and_no_name_passes_for_an_address(text in around(like(ENDPOINT))) {
        if let Ok((host, _)) = endpoint(&text) {
            assert!(host.parse::<IpAddr>().is_ok() || host.contains(|c: char| !c.is_ascii_digit() && c != '.'));
            assert_eq!(endpoint(&host), Ok((host, None)));
        }
    }

    #[test]
    fn a_port_may_have_only_zeros_as_its_fraction(number in 0..70_000_u32, fraction in like("([.,][05]0?)?")) {
        let expected = u16::try_from(number).ok().and_then(NonZeroU16::new).filter(|_| !fraction.contains('5'));
        assert_eq!(port(&format!("{number}{fraction}")).ok(), expected);
    }

    #[test]
    fn names_and_labels_have_one_plain_spelling(
        text in around(like("[A-Za-z0-9]{1,30}([ _.-][A-Za-z0-9]{1,30}){0,2}")),
    ) {
        for (read, longest) in [(name as fn(&str) -> _, 253), (label, 63)] {
            if let Ok(spelled) = read(&text) {
                assert!(spelled.len() <= longest && spelled.chars().all(|c| c.is_ascii_graphic()));
                assert_eq!(read(&spelled), Ok(spelled));
            }
        }
    }

    #[test]
    fn a_platform_is_found_among_other_words(text in like("(Acmé[ _])?[sS][wW][ _-]?[oO][sS]( [0-9.]{1,4})?")) {
        let platforms = ["swos", "wos"].map(String::from);
        assert_eq!(platform(&text, &[], &platforms).as_deref(), Ok("swos"));
    }
}
