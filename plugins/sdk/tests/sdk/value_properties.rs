//! The values that intent and devices write as text.

use std::collections::BTreeSet;
use std::net::{IpAddr, Ipv4Addr};

use linecard_sdk::Release;
use linecard_sdk::kind::{Vlans, decimal};
use linecard_sdk::lower::{self, Lowering};
use linecard_sdk::prelude::*;
use linecard_sdk::state::show_command;
use proptest::collection::vec;
use proptest::prelude::*;
use proptest::sample::{Index, select};

use crate::inputs::{around, like, seeded};

const TYPES: &[&str] = &["GigabitEthernet", "Loopback", "Port-channel"];
const NAMES: &[(&str, i64)] = &[("tcp", 6), ("udp", 17)];

/// A kind, and the text that it reads.
type Spelling = (fn() -> Kind, &'static str);

const SPELLINGS: &[Spelling] = &[
    (ip, r"192\.0\.2\.[0-9]{1,3}|2001:0?DB8:0?:[0-9a-f]"),
    (ipv4_prefix, r"192\.0\.2\.0/0?[0-3][0-9]"),
    (ipv6_prefix, "2001:DB8:0::/1?[0-9]{2}"),
    (netmask, r"[0-3][0-9]|255\.(0|240|255)\.(0|128)\.0"),
    (mac, r"[0-9A-F]{4}(\.[0-9a-f]{4}){2}"),
    (asn, r"[0-9]{1,10}|[0-9]{1,5}\.[0-9]{1,5}"),
    (vlan_set, "all|none|[1-9]{1,2}(-[1-4][0-9]{2,3})?(, ?[0-9]{1,4}){0,2}"),
    (|| interface_name(TYPES), "(gi|LO|Port-ch) ?[0-9](/[0-9]){0,2}"),
    (|| int(-5, 500), "[-+]?[0-9]{1,3}"),
    (|| decimal(-1.0, 100.0), r"-?[0-9]{1,2}\.[0-9]{1,3}(e-?[0-9])?"),
    (|| named(NAMES, 0, 255), "tcp|0?6|[0-9]{1,3}"),
    (|| numbered(NAMES, 0, 255), "udp|17"),
    (|| matching("[a-z]+|.-.", "a"), "[a-z]{1,4}|a-b"),
    (|| word(8), "[a-zé]{6,9}"),
    (|| text(8), "[a-zé ]{6,9}"),
];

fn texts_of_each_kind() -> Vec<BoxedStrategy<String>> {
    SPELLINGS.iter().map(|(_, pattern)| around(like(pattern))).collect()
}

/// Close together, so that they touch and overlap, and at both ends of what is allowed.
fn vlan_ranges() -> impl Strategy<Value = Vec<(u16, u16)>> {
    let first = prop_oneof![0..70_u16, 4085..4095_u16];
    vec((first, 0..6_u16).prop_map(|(first, more)| (first, first + more)), 1..6)
}

fn copy_prefix(lowering: &Lowering<'_>) {
    let given = lowering.section("prefix");
    if let Some(prefix) = given.prefix() {
        lowering.family("test").set("prefix", prefix.to_string(), &given);
    }
}

proptest! {
    #![proptest_config(seeded(256))]

    #[test]
    fn every_kind_gives_one_spelling_on_one_line(texts in texts_of_each_kind()) {
        for ((kind, _), text) in SPELLINGS.iter().zip(texts) {
            let kind = kind();
            if let Some(value) = kind.parse(&text) {
                assert_eq!(kind.canonical(&value).as_ref(), Some(&value), "{text:?}");
                assert!(kind.same(&value, &json!(text)), "{text:?}");
                assert!(!value.as_str().unwrap_or_default().contains(char::is_control), "{text:?}");
            }
        }
    }

    #[test]
    fn text_is_limited_in_characters(written in like("[aé😀]{6,10}")) {
        assert_eq!(text(8).parse(&written).is_some(), written.chars().count() <= 8);
    }

    #[test]
    fn vlans_are_the_union_of_their_ranges(ranges in vlan_ranges(), comma in like(" ?, ?")) {
        let ids: BTreeSet<u16> = ranges.iter().flat_map(|(first, last)| *first..=*last).collect();
        let texts: Vec<_> = ranges.iter().map(|(first, last)| format!("{first}-{last}")).collect();
        let objects = ranges.iter().map(|(first, last)| json!({"from": first, "to": last})).collect();
        let vlans = Vlans::parse(&texts.join(&comma));
        assert_eq!(Vlans::from_value(&objects), vlans);
        assert_eq!(vlans.is_some(), ids.iter().all(|id| (1..=4094).contains(id)));
        if let Some(vlans) = vlans {
            assert_eq!(vlans.ids().collect::<BTreeSet<_>>(), ids);
            assert_eq!(vlans.to_string().split(',').count(), ids.iter().filter(|id| !ids.contains(&(*id - 1))).count());
            assert_eq!(Vlans::parse(&vlans.to_string()), Some(vlans));
        }
    }

    #[test]
    fn a_mac_is_the_same_with_colons_hyphens_and_dots(bytes: [u8; 6]) {
        let pairs = bytes.map(|byte| format!("{byte:02x}"));
        let dotted = pairs.chunks(2).map(<[String]>::concat).collect::<Vec<_>>().join(".");
        for written in [pairs.join(":"), pairs.join("-").to_uppercase(), dotted] {
            assert_eq!(mac().parse(&written), Some(json!(pairs.join(":"))));
        }
    }

    #[test]
    fn an_as_number_is_the_same_plain_and_dotted(high in prop_oneof![0..2_u64, 65534..65538_u64], low in 0..3_u64) {
        let number = high * 65536 + low;
        let expected = (1..=u32::MAX.into()).contains(&number).then(|| json!(number));
        assert_eq!(asn().parse(&format!("{high}.{low}")), expected);
        assert_eq!(asn().parse(&number.to_string()), expected);
    }

    #[test]
    fn a_mask_is_a_run_of_ones(length in 0..=32_usize, flipped in 0..32) {
        let bits = u32::from_str_radix(&format!("{:0<32}", "1".repeat(length)), 2).unwrap();
        assert_eq!(netmask().parse(&length.to_string()), Some(json!(Ipv4Addr::from_bits(bits))));
        let other = bits ^ (1_u32 << flipped);
        let is_mask = !format!("{other:032b}").contains("01");
        assert_eq!(netmask().parse(&Ipv4Addr::from_bits(other).to_string()).is_some(), is_mask);
    }

    #[test]
    fn an_interface_type_may_be_cut_to_two_letters(
        name in select(TYPES),
        cut: Index,
        number in like("[0-9][0-9/.:]{0,5}"),
    ) {
        let short = name[..=cut.index(name.len())].to_uppercase();
        let expected = (short.len() > 1).then(|| json!(format!("{name}{number}")));
        assert_eq!(interface_name(TYPES).parse(&format!("{short} {number}")), expected);
    }

    #[test]
    fn lowering_reads_a_prefix_as_the_kinds_do(
        written in around((any::<IpAddr>(), 0..140).prop_map(|(address, length)| format!("{address}/{length}"))),
    ) {
        let common = json!({"prefix": written});
        let lowered = lower::run(copy_prefix, &common, &common).ok().map(|it| it.families["test"]["prefix"].clone());
        assert_eq!(lowered, any_of([ipv4_prefix(), ipv6_prefix()]).parse(&written));
    }

    #[test]
    fn releases_are_ordered_by_their_numbers(one in [0..20_u32, 0..20, 0..20], other in [0..20_u32, 0..20, 0..20]) {
        let dotted = Release::parse(&format!("{}.{:02}.{}a", one[0], one[1], one[2])).unwrap();
        let bracketed = Release::parse(&format!("v{}.{}({})", other[0], other[1], other[2])).unwrap();
        assert_eq!(dotted.cmp(&bracketed), one.cmp(&other));
    }

    #[test]
    fn a_release_has_one_spelling(written in around(like(r"[0-9]{1,11}\.[0-9]{1,2}(\.[0-9]a|\([0-9]\))?"))) {
        if let Some(release) = Release::parse(&written) {
            assert_eq!(Release::parse(&release.to_string()), Some(release));
        }
    }

    #[test]
    fn a_query_is_one_plain_show_command(question in around(like(" ?show  ?ip bgp( (summary|1/1|RUN|conf)){0,2}"))) {
        if let Ok(command) = show_command(&question, &["ip bgp"]) {
            let words: Vec<_> = command.split(' ').collect();
            assert!(words.starts_with(&["show", "ip", "bgp"]) && !words.contains(&"RUN") && !words.contains(&"conf"));
            assert!(command.is_ascii() && !command.contains(|c: char| c.is_control() || "|;>&$`".contains(c)));
            assert_eq!(words, question.split_whitespace().collect::<Vec<_>>());
        }
    }
}
