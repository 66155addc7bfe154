//! Pure: providers' DHCP offers, in the words of two DHCP servers.

use std::collections::BTreeSet;
use std::ops::RangeInclusive;

use linecard_sandbox::boot::{DhcpClient, DhcpOffer};
use serde_json::{Value, json};

const VENDOR_CLASS: u8 = 60;
const USER_CLASS: u8 = 77;
/// No standard defines these, so Kea must be told their type.
const SITE_SPECIFIC: RangeInclusive<u8> = 224..=254;

/// Lines for `dnsmasq.conf`.
pub fn dnsmasq(offers: &[DhcpOffer]) -> String {
    let section = |offer: &DhcpOffer| {
        let (tag, mut lines) = (class_name(offer), vec![format!("# {}", offer.name)]);
        if let Some(seconds) = offer.shortest_lease_seconds {
            lines.push(format!("# Its dhcp-range must give a lease of at least {seconds} seconds."));
        }
        lines.push(match &offer.client {
            DhcpClient::VendorClass(text) => format!("dhcp-vendorclass=set:{tag},\"{text}\""),
            DhcpClient::UserClass(text) => format!("dhcp-userclass=set:{tag},\"{text}\""),
        });
        lines.extend(offer.options.iter().map(|(code, text)| format!("dhcp-option-force=tag:{tag},{code},\"{text}\"")));
        lines.join("\n")
    };
    offers.iter().map(section).collect::<Vec<_>>().join("\n\n")
}

/// Members for `kea-dhcp4.conf`.
pub fn kea(offers: &[DhcpOffer]) -> String {
    let codes: BTreeSet<u8> = offers.iter().flat_map(|offer| &offer.options).map(|(code, _)| *code).collect();
    let definition = |code| json!({"name": format!("linecard-{code}"), "code": code, "type": "string"});
    let definitions: Vec<_> = codes.into_iter().filter(|code| SITE_SPECIFIC.contains(code)).map(definition).collect();
    let classes: Vec<_> = offers.iter().map(kea_class).collect();
    format!("{:#}", json!({"Dhcp4": {"option-def": definitions, "client-classes": classes}}))
}

fn kea_class(offer: &DhcpOffer) -> Value {
    let (code, text) = match &offer.client {
        DhcpClient::VendorClass(text) => (VENDOR_CLASS, text),
        DhcpClient::UserClass(text) => (USER_CLASS, text),
    };
    let option = |(code, text): &(u8, String)| json!({"code": code, "data": text, "always-send": true});
    let members = [
        ("name", json!(class_name(offer))),
        ("test", json!(format!("substring(option[{code}].hex, 0, {}) == '{text}'", text.len()))),
        ("option-data", offer.options.iter().map(option).collect()),
    ];
    members.into_iter().chain(offer.shortest_lease_seconds.map(|seconds| ("valid-lifetime", seconds.into()))).collect()
}

fn class_name(offer: &DhcpOffer) -> String {
    format!("linecard-{}", offer.name)
}
