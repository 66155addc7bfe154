//! Physical ports.

use linecard_sdk::prelude::*;

use crate::common::{SWITCH, interface_id, name};
use crate::management::{lockout, management_interface};

const TYPES: &[&str] = &[
    "GigabitEthernet",
    "TwoGigabitEthernet",
    "FiveGigabitEthernet",
    "TenGigabitEthernet",
    "TwentyFiveGigE",
    "FortyGigabitEthernet",
    "HundredGigE",
];

pub(super) const INTERFACE_ETHERNET: Family = Family::new("interface_ethernet", || {
    list(
        "ethernets",
        "interface/{type}[name={id}]",
        [
            key("type", one_of(TYPES)),
            key("id", interface_id()).alias("name"),
            leaf("description", "description", text(200)),
            flag("shutdown", "shutdown").order(-9).disruptive(),
            leaf("mtu", "mtu", int(64, 18000)).disruptive(),
            leaf("vrf_forwarding", "vrf/forwarding", name()).clears(&["ipv4"]).disruptive(),
            group(
                "switchport",
                "",
                [leaf("enable", "switchport-conf/switchport", boolean())
                    .default_by(|device| Some(device.has(SWITCH).into()))
                    .order_by(|enable| if enable.is_some_and(|enable| enable == false) { -1 } else { 1 })
                    .disruptive()],
            ),
            group(
                "ipv4",
                "ip/address",
                [choice([
                    together([
                        leaf("address", "primary/address", ipv4()).requires("address_mask"),
                        leaf("address_mask", "primary/mask", netmask()).requires("address"),
                    ]),
                    flag("address_dhcp", "dhcp"),
                ])
                .disruptive()],
            ),
        ],
    )
    .alias("interfaces")
    .model("interfaces.ethernets")
    .permanent()
    .assess(protect_management)
});

fn protect_management(review: &Review<'_>) -> Option<(Impact, String)> {
    let Review { device, entry, change, .. } = review;
    let name = format!("{}{}", entry["type"].as_str()?, entry["id"].as_str()?);
    let is_in_use = device.is_reached_at(&entry["ipv4"]["address"]) || management_interface(device) == Some(&name);
    let cuts = match review.below {
        "shutdown" => change.after == Some(true.into()),
        "vrf_forwarding" | "switchport.enable" | "ipv4.address" | "ipv4.address_mask" | "ipv4.address_dhcp" => true,
        _ => false,
    };
    lockout("interface").filter(|_| is_in_use && cuts)
}
