//! LLDP and CDP, device-wide.

use linecard_sdk::prelude::*;

use crate::common::SWITCH;

pub(super) const LLDP: Family = Family::new("lldp", || {
    within(
        "lldp:lldp*",
        [
            flag("run", "run"),
            leaf("holdtime", "holdtime", int(0, 65535)).default_to(120),
            leaf("timer", "timer", int(5, 65534)).default_to(30),
            leaf("reinit", "reinit", int(2, 5)).default_to(2),
            all([
                leaf("management_vlan", "management-vlan", int(1, 4094)),
                leaf("ipv4_management_addresses", "management-address/ipv4", set_of(ipv4())),
                leaf("ipv6_management_addresses", "management-address/ipv6", set_of(ipv6())),
                list(
                    "system_names",
                    "system-name[switch-id={switch_id}]",
                    [key("switch_id", int(0, 17)), leaf("name", "name", word(255))],
                ),
            ])
            .with_feature(SWITCH),
        ],
    )
})
.model("lldp");

pub(super) const CDP: Family = Family::new("cdp", || {
    within(
        "cdp*",
        [
            // Phones learn their voice VLAN and their power budget from it.
            leaf("run", "cdp:run-enable", boolean()).default_to(true).disruptive(),
            leaf("holdtime", "cdp:holdtime", int(10, 255)).default_to(180),
            leaf("timer", "cdp:timer", int(5, 254)).default_to(60),
            leaf("advertise_v2", "cdp:advertise-v2", boolean()).default_to(true),
            list(
                "tlv_lists",
                "cdp:tlv-list[name]",
                [
                    key("name", word(40)),
                    flag("cos", "cos"),
                    flag("duplex", "duplex"),
                    flag("trust", "trust"),
                    flag("version", "version"),
                    flag("vtp_mgmt_domain", "vtp-mgmt-domain"),
                ],
            ),
            leaf("filter_tlv", "cdp:filter-tlv-list", word(40)).order(1),
        ],
    )
})
.model("cdp");
