use std::net::Ipv6Addr;

use linecard_sdk::json;
use linecard_sdk::netconf::Reply;
use proptest::prelude::*;

use super::{KEY, canonical, to_xml};
use crate::database::{Database, Entry, Table};
use crate::inputs::{any_text, around, like, seeded};

proptest! {
    #![proptest_config(seeded(256))]

    #[test]
    fn an_address_in_a_key_is_respelled_and_nothing_else(address: Ipv6Addr, length in like("(/[0-9]{1,3})?")) {
        let in_full = address.segments().map(|segment| format!("{segment:04X}")).join(":");
        assert_eq!(canonical(&format!("Vlan10|{in_full}{length}|A")), format!("Vlan10|{address}{length}|A"));
    }

    #[test]
    fn a_key_has_one_spelling_and_keeps_its_parts(key in around(like(r"Vlané\|2001:0?DB8:0?:1(/64)?"))) {
        let spelled = canonical(&key);
        assert_eq!(spelled.split('|').count(), key.split('|').count());
        assert_eq!(canonical(&spelled), spelled);
    }

    #[test]
    fn any_entry_is_one_element_with_its_key_and_field(
        [table, key, field, value] in [any_text(), any_text(), any_text(), any_text()],
    ) {
        let entry = Entry::from([(field, json!(format!("={value}")))]);
        let xml = to_xml(&Database::from([(table, Table::from([(key, entry)]))]));
        let reply = Reply::parse(&xml).unwrap();
        let entries = reply.root().children().flat_map(|database| database.children());
        let members: Vec<_> = entries.flat_map(|entry| entry.children()).collect();
        assert_eq!((members.len(), members[0].name()), (2, KEY));
        let read = members[1].text();
        assert_eq!(read.chars().count(), 1 + value.chars().count());
        assert!(read.chars().skip(1).zip(value.chars()).all(|(read, held)| read == held || read == '\u{fffd}'));
    }
}
