//! Takes `banner` over from the IOS-XE provider, and allows only a message of the day that fits on one line.

use linecard_sdk::netconf::Netconf;
use linecard_sdk::prelude::*;

/// A family overrides the one of the same name, whole: the keys that it leaves out are no longer known.
const BANNER: Family = Family::new("banner", || leaf("motd", "banner/motd/banner", text(80)));

static PROVIDER: Provider<Netconf> = Provider {
    name: "short-banner",
    version: env!("CARGO_PKG_VERSION"),
    platform: "iosxe",
    role: Role::FamilyWriter,
    driver: Netconf::new("native:native", "http://cisco.com/ns/yang/Cisco-IOS-XE-{}"),
    families: &[BANNER],
};

linecard_sdk::export!(PROVIDER);
