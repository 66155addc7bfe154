//! The kinds that hold numbers and addresses for others to draw on.

use std::net::Ipv4Addr;

use ipnet::Ipv4Net;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::{Cidr, Span, Vlans};
use crate::{DriftPolicy, Interval};

/// The EVPN fabric of this namespace, and its pools. What was drawn from a pool stays when the pool is changed.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase", deny_unknown_fields, default)]
pub struct FabricSpec {
    /// The AS that the spines share. Defaults to 65100.
    #[serde(rename = "spineASN")]
    #[schemars(range(min = 1, max = 4_294_967_294_u32))]
    pub spine_asn: u32,
    /// An AS for each leaf or MCLAG pair. Defaults to 65101 to 65534.
    #[serde(rename = "leafASNs")]
    pub leaf_asns: Span<4_294_967_294>,
    /// A router ID for each switch. Defaults to 172.30.8.0/22.
    pub protocol_subnet: Cidr,
    /// A tunnel address for each leaf or MCLAG pair. Defaults to 172.30.12.0/22.
    pub vtep_subnet: Cidr,
    /// A /31 for each link between switches. Defaults to 172.30.128.0/17.
    pub fabric_subnet: Cidr,
    /// A VNI for each subnet, routed VPC and External. Defaults to 10000 to 999999.
    pub vnis: Span<16_777_214>,
    /// Port-channel numbers, on each switch. Defaults to 100 to 999.
    pub port_channels: Span<4094>,
    /// The VLAN of each MCLAG pair's own session. Defaults to 3967.
    #[serde(rename = "mclagSessionVLAN")]
    #[schemars(range(min = 2, max = 4094))]
    pub mclag_session_vlan: u32,
    /// Of the links between switches. VXLAN takes 50 bytes of it. Defaults to 9100.
    #[serde(rename = "fabricMTU")]
    #[schemars(range(min = 1550, max = 9216))]
    pub fabric_mtu: u32,
    /// The MAC address of every subnet's gateway. Defaults to 02:1c:00:00:00:01.
    #[schemars(pattern(r"^[0-9A-Fa-f][02468ACEace](:[0-9A-Fa-f]{2}){5}$"))]
    pub anycast_gateway_mac: String,
    /// The settings of each switch's DeviceConfig.
    pub config: ConfigSettings,
}

impl Default for FabricSpec {
    fn default() -> Self {
        let block = |third, length| Cidr(Ipv4Net::new_assert(Ipv4Addr::new(172, 30, third, 0), length));
        Self {
            spine_asn: 65100,
            leaf_asns: Span { from: 65101, to: 65534 },
            protocol_subnet: block(8, 22),
            vtep_subnet: block(12, 22),
            fabric_subnet: block(128, 17),
            vnis: Span { from: 10_000, to: 999_999 },
            port_channels: Span { from: 100, to: 999 },
            mclag_session_vlan: 3967,
            fabric_mtu: 9100,
            anycast_gateway_mac: "02:1c:00:00:00:01".to_owned(),
            config: ConfigSettings::default(),
        }
    }
}

#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase", deny_unknown_fields, default)]
pub struct ConfigSettings {
    /// What to do when a switch is changed by hand: revert (the default), report or pause.
    pub drift_policy: Option<DriftPolicy>,
    /// How often to look for drift. Defaults to 5m.
    pub drift_detect_interval: Option<Interval>,
    /// Save the running configuration as the startup one after a change.
    pub write_startup: bool,
    /// Show in each config's status what would change, and write nothing.
    pub dry_run: bool,
}

/// Addresses for VPCs. Subnets within one namespace cannot overlap, so its VPCs can be peered.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Ipv4NamespaceSpec {
    /// The blocks that its subnets lie in.
    #[schemars(length(min = 1, max = 64))]
    pub subnets: Vec<Cidr>,
}

/// VLANs for VPCs. Each goes to one subnet.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct VlanNamespaceSpec {
    /// The VLANs that it holds.
    #[schemars(length(min = 1, max = 64))]
    pub ranges: Vec<Vlans>,
}
