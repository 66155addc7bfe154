//! Adds one family to the IOS-XE provider: command aliases, as in `alias exec sib show ip interface brief`.

use linecard_sdk::netconf::Netconf;
use linecard_sdk::prelude::*;

/// Each row is a key of the intent, its path on the device, and its type.
const ALIAS: Family = Family::new("alias", || {
    within("alias", [aliases("shell", "exec[alias-name={name}]"), aliases("config", "configure[alias-name={name}]")])
});

fn aliases(mode: &'static str, entry: &'static str) -> Node {
    let command = leaf("command", "new-alias-name", text(200)).required().example("show clock");
    list(mode, entry, [key("name", word(30)).example("now"), command])
}

static PROVIDER: Provider<Netconf> = Provider {
    name: "example-provider",
    version: env!("CARGO_PKG_VERSION"),
    platform: "iosxe",
    // The platform's provider still logs in, commits and saves, and serves every other family.
    role: Role::FamilyWriter,
    // Paths continue from /native, and a prefix such as `vlan:` names the module Cisco-IOS-XE-vlan.
    driver: Netconf::new("native:native", "http://cisco.com/ns/yang/Cisco-IOS-XE-{}"),
    families: &[ALIAS],
};

linecard_sdk::export!(PROVIDER);
