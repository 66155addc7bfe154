//! DHCP snooping and relay, device-wide. Helper addresses and trust are set on interfaces.

use linecard_sdk::prelude::*;

pub(super) const DHCP: Family = Family::new("dhcp", || {
    let dialect = |name, path| leaf(name, path, one_of(&["cisco", "standard"])).default_to("cisco");
    within(
        "ip/dhcp",
        [
            flag("snooping", "dhcp:snooping").order(1).disruptive(),
            within("dhcp:snooping-conf*/snooping", [snooping()]),
            within(
                "dhcp:relay*",
                [
                    flag("relay_bootp_ignore", "bootp/ignore"),
                    flag("relay_information_option_default", "information/option/option-default"),
                    flag("relay_information_option_vpn", "information/option/vpn"),
                    flag("relay_information_trust_all", "information/trust-all"),
                ],
            ),
            dialect("compatibility_suboption_link_selection", "dhcp:compatibility/suboption/link-selection"),
            dialect("compatibility_suboption_server_override", "dhcp:compatibility/suboption/server-override"),
        ],
    )
})
// Uplinks are trusted before snooping starts to drop the offers of servers.
.needs(&["interface_ethernet", "vlan"])
.model("dhcp");

fn snooping() -> Node {
    all([
        leaf("snooping_vlans", "vlan-v2[id={}]", vlan_list()).since("17.15").disruptive(),
        leaf("snooping_database_url", "database/url", word(255)).example("flash:snooping.db"),
        leaf("snooping_information_option", "information/option", boolean()).default_to(true).disruptive(),
        within(
            "information/options/option",
            [
                flag("snooping_information_option_allow_untrusted", "allow-untrusted"),
                choice([
                    flag("snooping_information_option_format_remote_id_hostname", "format/remote-id/hostname"),
                    leaf("snooping_information_option_format_remote_id_string", "format/remote-id/string", word(63)),
                ]),
            ],
        ),
    ])
}
