//! The rows and kinds that several families share.

use linecard_sdk::prelude::*;

/// A leaf that is the field of its own name.
pub(crate) fn field(name: &'static str, kind: Kind) -> Node {
    leaf(name, name, kind)
}

pub(crate) fn switches<const N: usize>(names: [&'static str; N]) -> Node {
    all(names.map(|name| field(name, boolean())))
}

/// A boolean that the field spells with two words.
pub(crate) fn worded(name: &'static str, words: &'static [(&'static str, &'static str)]) -> Node {
    field(name, boolean()).spelled(words)
}

pub(crate) const ENABLED: &[(&str, &str)] = &[("true", "enabled"), ("false", "disabled")];
pub(crate) const CAPITALS: &[(&str, &str)] = &[("true", "True"), ("false", "False")];

/// It becomes a part of keys, and a word in the commands that the switch gives its daemons.
pub(crate) fn name() -> Kind {
    matching(r"[\w.:+-]{1,64}", "EXAMPLE")
}

pub(crate) fn host() -> Kind {
    any_of([ip(), matching(r"[A-Za-z0-9][A-Za-z0-9.-]{0,252}", "time.example.com")])
}

pub(crate) fn prefix() -> Kind {
    any_of([ipv4_prefix(), ipv6_prefix()])
}

pub(crate) fn vlan_id() -> Kind {
    int(2, 4094)
}

pub(crate) fn vrf_name() -> Kind {
    matching(r"Vrf[\w-]{1,12}", "VrfBlue")
}

pub(crate) fn any_vrf() -> Kind {
    any_of([one_of(&["default"]), vrf_name()])
}

pub(crate) fn port() -> Kind {
    matching(r"Ethernet[0-9]+", "Ethernet0")
}

pub(crate) fn port_channel() -> Kind {
    matching(r"PortChannel[0-9]{1,4}", "PortChannel1")
}

pub(crate) fn loopback() -> Kind {
    matching(r"Loopback[0-9]{1,4}", "Loopback1")
}

pub(crate) fn interface() -> Kind {
    matching(r"(Loopback|Ethernet|PortChannel|Vlan|eth)[0-9]+", "Loopback1")
}

pub(crate) fn admin_status() -> Node {
    field("admin_status", one_of(&["up", "down"])).disruptive()
}

pub(crate) fn may_go_unread(review: &Review<'_>) -> Option<(Impact, String)> {
    review.change.after.as_ref().map(|_| (Impact::Routine, "stored, but no daemon is known to read it".into()))
}
