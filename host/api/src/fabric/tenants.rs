//! VPCs, the networks outside, and who may reach whom.

use std::collections::BTreeMap;
use std::net::Ipv4Addr;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::Cidr;

/// A private network. Its subnets reach each other, and nothing else unless it is peered.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase", deny_unknown_fields)]
pub struct VpcSpec {
    /// Its subnets, by name.
    #[schemars(extend("minProperties" = 1, "maxProperties" = 128))]
    pub subnets: BTreeMap<String, SubnetSpec>,
    /// With routed (the default) it has a VRF, and each subnet a gateway on every leaf. With bridged it has neither.
    #[serde(default)]
    pub mode: VpcMode,
    /// Where its subnets lie. Defaults to the one named default.
    pub ipv4_namespace: Option<String>,
    /// Where its VLANs come from. Defaults to the one named default.
    pub vlan_namespace: Option<String>,
    /// Its Layer 3 VNI, if not from the Fabric's pool.
    #[schemars(range(min = 1, max = 16_777_214))]
    pub vni: Option<u32>,
    /// Whether a subnet is isolated unless it says otherwise.
    #[serde(default)]
    pub default_isolated: bool,
    /// Groups of its subnets that reach each other although they are isolated.
    #[serde(default)]
    #[schemars(length(max = 128), inner(length(min = 2, max = 128)))]
    pub permit: Vec<Vec<String>>,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
pub enum VpcMode {
    #[default]
    Routed,
    Bridged,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct SubnetSpec {
    /// Its prefix.
    pub subnet: Cidr,
    /// Its anycast gateway. Defaults to its first address.
    pub gateway: Option<Ipv4Addr>,
    /// Its VLAN on every leaf, if not the next of the VLANNamespace.
    #[schemars(range(min = 2, max = 4094))]
    pub vlan: Option<u32>,
    /// Its Layer 2 VNI, if not from the Fabric's pool.
    #[schemars(range(min = 1, max = 16_777_214))]
    pub vni: Option<u32>,
    /// Keep it from the VPC's other subnets.
    pub isolated: Option<bool>,
    /// How its hosts get addresses.
    pub dhcp: Option<Dhcp>,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Dhcp {
    /// The server that the gateway passes requests to. The subnet must be able to reach it.
    pub relay: Ipv4Addr,
}

/// Puts a subnet on a server's Connection.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct VpcAttachmentSpec {
    /// As VPC/SUBNET.
    pub subnet: String,
    /// The Connection.
    pub connection: String,
    /// Carry it untagged.
    #[serde(default, rename = "nativeVLAN")]
    pub native_vlan: bool,
}

/// Lets two routed VPCs of one IPv4Namespace reach each other. It does not extend to their other peers.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct VpcPeeringSpec {
    /// Each entry has the names of the two VPCs as its keys.
    #[schemars(length(min = 1, max = 64))]
    pub permit: Vec<BTreeMap<String, PeeredSubnets>>,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct PeeredSubnets {
    /// The subnets that take part. All of them if omitted.
    #[schemars(length(min = 1, max = 128))]
    pub subnets: Option<Vec<String>>,
}

/// A network outside the fabric, in a VRF of its own.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase", deny_unknown_fields)]
pub struct ExternalSpec {
    /// That of the VPCs which may peer with it. Routes into it are not accepted from outside. Defaults to the one
    /// named default.
    pub ipv4_namespace: Option<String>,
    /// Set on the routes that are announced to it, as ASN:NUMBER.
    #[schemars(pattern(r"^[0-9]{1,5}:[0-9]{1,5}$"))]
    pub outbound_community: Option<String>,
}

/// A BGP session with an External's router.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct ExternalAttachmentSpec {
    /// The External.
    pub external: String,
    /// An external Connection.
    pub connection: String,
    /// The leaf's end.
    pub switch: BorderEnd,
    /// The router's end.
    pub neighbor: Neighbor,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct BorderEnd {
    /// Its address and prefix length.
    pub ip: Cidr,
    /// The tag, which must be in none of the leaf's VLANNamespaces. Without it the port is routed.
    #[schemars(range(min = 2, max = 4094))]
    pub vlan: Option<u32>,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Neighbor {
    /// Its AS.
    #[schemars(range(min = 1, max = 4_294_967_294_u32))]
    pub asn: u32,
    /// Its address.
    pub ip: Ipv4Addr,
}

/// Lets a routed VPC and an External reach each other.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct ExternalPeeringSpec {
    /// The two sides.
    pub permit: ExternalPermit,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct ExternalPermit {
    /// What is announced outside.
    pub vpc: VpcSide,
    /// What can be reached there.
    pub external: ExternalSide,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct VpcSide {
    /// The VPC.
    pub name: String,
    /// The subnets that take part. All of them if omitted.
    #[schemars(length(min = 1, max = 128))]
    pub subnets: Option<Vec<String>>,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct ExternalSide {
    /// The External.
    pub name: String,
    /// Routes within these are accepted.
    #[schemars(length(min = 1, max = 128))]
    pub prefixes: Vec<ExternalPrefix>,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct ExternalPrefix {
    /// Such as 0.0.0.0/0 for everything.
    pub prefix: Cidr,
}
