//! VLANs, their groups and their access maps.

use linecard_sdk::prelude::*;

use crate::common::name;
use crate::management::{lockout, management_interface};
use crate::vlan_database::is_built_in;

pub(super) const VLAN: Family = Family::new("vlan", || {
    within(
        "vlan",
        [
            vlans(),
            list(
                "access_maps",
                "vlan:access-map[name][value={sequence}]",
                [
                    key("name", name()),
                    key("sequence", int(0, 65535)),
                    leaf("action", "action", one_of(&["drop", "forward"])).default_to("forward").disruptive(),
                    leaf("match_ipv4_addresses", "match/ip/address", set_of(name())).disruptive(),
                    leaf("match_ipv6_addresses", "match/ipv6/address", sequence_of(name())).disruptive(),
                ],
            )
            .disruptive(),
            list(
                "filters",
                "vlan:filter[word={name}]",
                [key("name", name()), leaf("vlan_lists", "vlan-lists", vlan_list()).disruptive()],
            ),
            list("groups", "vlan:group[name]", [key("name", name()), leaf("vlan_lists", "vlan-lists", vlan_list())]),
        ],
    )
})
.needs(&["evpn"])
.model("vlan");

fn vlans() -> Node {
    list(
        "vlans",
        "vlan:vlan-list[id]",
        [
            key("id", int(1, 4094)).example(100).example(4094),
            leaf("name", "name", text(128)).example("USERS"),
            flag("shutdown", "shutdown").disruptive(),
            leaf("state", "state", one_of(&["active", "suspend"])).default_to("active").disruptive(),
            flag("remote_span", "remote-span").disruptive(),
            within(
                "private-vlan",
                [
                    choice([
                        flag("private_vlan_primary", "primary"),
                        flag("private_vlan_community", "community"),
                        flag("private_vlan_isolated", "isolated"),
                    ]),
                    leaf("private_vlan_association", "association", vlan_set()),
                ],
            )
            .with_feature("features:private-vlan")
            .disruptive(),
            within("../vlan:configuration-entry[vlan-id={id}]!/member", [overlay()]).disruptive(),
        ],
    )
    .independent()
    .permanent_if(is_built_in)
    .disruptive()
    .assess(protect_management)
    .check(|vlan| match vlan["name"].as_str() {
        Some(name) if vlan["id"] == 1 && name != "default" => Err("VLAN 1 cannot be renamed".into()),
        _ => Ok(()),
    })
}

fn overlay() -> Node {
    let vni = || int(4096, 16_777_215);
    all([
        leaf("vni", "vni", vni()),
        leaf("access_vfi", "access-vfi", name()),
        within(
            "evi-member/evpn-instance!",
            [choice([
                within(
                    "manual-evi-config",
                    [
                        leaf("evpn_instance", "evi", int(1, 65535)),
                        leaf("evpn_instance_vni", "vni", vni()).requires("evpn_instance"),
                        flag("evpn_instance_protected", "protected").requires("evpn_instance"),
                    ],
                ),
                within(
                    "auto-evi-config",
                    [
                        leaf("evpn_instance_profile", "profile", name()),
                        flag("evpn_instance_profile_protected", "protected").requires("evpn_instance_profile"),
                    ],
                ),
            ])],
        )
        .since("17.15"),
    ])
}

fn protect_management(review: &Review<'_>) -> Option<(Impact, String)> {
    let stops = match (review.below, &review.change.after) {
        ("", None) => true,
        ("shutdown" | "remote_span", Some(after)) => *after == true,
        ("state", Some(after)) => after == "suspend",
        _ => false,
    };
    let id = management_interface(review.device).filter(|_| stops)?.strip_prefix("Vlan")?.parse::<i64>().ok()?;
    lockout("VLAN").filter(|_| review.entry["id"] == id)
}
