//! Switches, servers and the cables between them.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::{Cidr, Port};
use crate::Reference;

/// A Device's place in the fabric. Deleting one leaves the device as it is.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase", deny_unknown_fields)]
pub struct SwitchSpec {
    /// A spine joins leaves. A server-leaf takes servers, a border-leaf takes Externals, and a mixed-leaf both.
    pub role: SwitchRole,
    /// The Device. Defaults to the one of the same name.
    pub device_ref: Option<Reference>,
    /// Free text, for listings.
    #[schemars(length(max = 255))]
    pub description: Option<String>,
    /// Its AS, if not from the Fabric's pool.
    #[schemars(range(min = 1, max = 4_294_967_294_u32))]
    pub asn: Option<u32>,
    /// Its router ID as a /32, if not from the Fabric's pool.
    #[serde(rename = "protocolIP")]
    pub protocol_ip: Option<Cidr>,
    /// A leaf's tunnel address as a /32, if not from the Fabric's pool.
    #[serde(rename = "vtepIP")]
    pub vtep_ip: Option<Cidr>,
    /// The VLANNamespaces whose VPCs a leaf can carry. They must not overlap. Defaults to the one named default.
    #[serde(default)]
    #[schemars(length(max = 16))]
    pub vlan_namespaces: Vec<String>,
    /// The leaves with which it shares servers.
    pub redundancy: Option<Redundancy>,
    /// For a leaf that cannot be given route targets, and exports its AS and the VNI. The other leaves of its subnets
    /// then import that too. It can carry only bridged VPCs.
    #[serde(default)]
    pub derives_route_targets: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "kebab-case")]
pub enum SwitchRole {
    Spine,
    ServerLeaf,
    BorderLeaf,
    MixedLeaf,
}

impl SwitchRole {
    pub fn name(self) -> &'static str {
        match self {
            Self::Spine => "spine",
            Self::ServerLeaf => "server-leaf",
            Self::BorderLeaf => "border-leaf",
            Self::MixedLeaf => "mixed-leaf",
        }
    }
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Redundancy {
    /// A name that those leaves have in common.
    #[schemars(length(min = 1, max = 63))]
    pub group: String,
    /// With mclag two leaves act as one, with one AS and one tunnel address. With eslag EVPN joins them.
    #[serde(rename = "type")]
    pub method: RedundancyType,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
pub enum RedundancyType {
    Mclag,
    Eslag,
}

/// A machine that is cabled to leaves. Linecard does not configure it.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct ServerSpec {
    /// Free text, for listings.
    #[schemars(length(max = 255))]
    pub description: Option<String>,
}

/// Cables that serve one purpose. Exactly one of its fields is given.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase", deny_unknown_fields)]
#[schemars(extend("minProperties" = 1, "maxProperties" = 1))]
pub struct ConnectionSpec {
    /// Routed links between spines and leaves.
    pub fabric: Option<FabricLinks>,
    /// One link from a server to a leaf.
    pub unbundled: Option<Unbundled>,
    /// A port-channel from a server to one leaf.
    pub bundled: Option<BundleSpec>,
    /// A port-channel from a server to leaves of one eslag group.
    pub eslag: Option<BundleSpec>,
    /// A port-channel from a server to both leaves of an MCLAG domain.
    pub mclag: Option<BundleSpec>,
    /// The links between the two leaves of an mclag group.
    pub mclag_domain: Option<DomainSpec>,
    /// A link from a leaf to a router outside the fabric.
    pub external: Option<Outward>,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct FabricLinks {
    /// Each has a BGP session of its own.
    #[schemars(length(min = 1, max = 64))]
    pub links: Vec<FabricLink>,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct FabricLink {
    /// The spine's end.
    pub spine: RoutedEnd,
    /// The leaf's end.
    pub leaf: RoutedEnd,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct RoutedEnd {
    /// As SWITCH/PORT.
    pub port: Port,
    /// Its address in a /31 or /30, if not from the Fabric's pool. Give both ends or neither.
    pub ip: Option<Cidr>,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct End {
    /// As NAME/PORT, with the port as that machine names it.
    pub port: Port,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct ServerLink {
    /// The Server's end.
    pub server: End,
    /// The leaf's end.
    pub switch: End,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Unbundled {
    /// The cable.
    pub link: ServerLink,
    /// The largest packet, in bytes. Left as it is if omitted.
    #[schemars(range(min = 576, max = 9216))]
    pub mtu: Option<u32>,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase", deny_unknown_fields)]
pub struct BundleSpec {
    /// The members, all from one Server. They run LACP.
    #[schemars(length(min = 1, max = 32))]
    pub links: Vec<ServerLink>,
    /// The largest packet, in bytes. Left as it is if omitted.
    #[schemars(range(min = 576, max = 9216))]
    pub mtu: Option<u32>,
    /// Its number on each leaf, if not from the Fabric's pool.
    #[schemars(range(min = 1, max = 4094))]
    pub port_channel: Option<u32>,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase", deny_unknown_fields)]
pub struct DomainSpec {
    /// They carry the VLANs of the pair.
    #[schemars(length(min = 1, max = 32))]
    pub peer_links: Vec<PairLink>,
    /// They carry the pair's own session, and a way round for a leaf that has lost its spines.
    #[schemars(length(min = 1, max = 32))]
    pub session_links: Vec<PairLink>,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct PairLink {
    /// One leaf's end.
    pub switch1: End,
    /// The other's.
    pub switch2: End,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Outward {
    /// The cable.
    pub link: OutwardLink,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct OutwardLink {
    /// The leaf's end.
    pub switch: End,
}
