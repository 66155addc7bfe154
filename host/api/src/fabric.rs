//! The kinds of `fabric.linecard.dev`.
//!
//! They are only ever planned together, so they share one role, one status and one [`FabricObject`], whose spec is
//! read as the type of its kind when it is planned.

mod pools;
mod tenants;
mod values;
mod wiring;

use std::collections::BTreeMap;

use k8s_openapi::ByteString;
use k8s_openapi::apimachinery::pkg::apis::meta::v1::Condition;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

pub use self::pools::{ConfigSettings, FabricSpec, Ipv4NamespaceSpec, VlanNamespaceSpec};
pub use self::tenants::{
    Dhcp, ExternalAttachmentSpec, ExternalPeeringSpec, ExternalSpec, PeeredSubnets, SubnetSpec, VpcAttachmentSpec,
    VpcMode, VpcPeeringSpec, VpcSpec,
};
pub use self::values::{Cidr, Port, Span, Vlans};
pub use self::wiring::{
    BundleSpec, ConnectionSpec, DomainSpec, FabricLink, PairLink, Redundancy, RedundancyType, ServerLink, ServerSpec,
    SwitchRole, SwitchSpec,
};
use crate::{Document, Kind, NoStatus, Object, Role, Spec};

pub const GROUP: &str = "fabric.linecard.dev";

/// In an order in which each refers only to those before it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum FabricKind {
    Fabric,
    Ipv4Namespace,
    VlanNamespace,
    Switch,
    Server,
    Connection,
    Vpc,
    External,
    VpcAttachment,
    VpcPeering,
    ExternalAttachment,
    ExternalPeering,
}

const fn part(name: &'static str, plural: &'static str, short_names: &'static [&'static str]) -> Kind {
    Kind { name, group: GROUP, plural, short_names, role: Role::Fabric, platform: None }
}

pub(crate) const RECORD: Kind = Kind { role: Role::FabricRecord, ..part("FabricRecord", "fabricrecords", &[]) };

impl FabricKind {
    pub const ALL: [Self; 12] = [
        Self::Fabric,
        Self::Ipv4Namespace,
        Self::VlanNamespace,
        Self::Switch,
        Self::Server,
        Self::Connection,
        Self::Vpc,
        Self::External,
        Self::VpcAttachment,
        Self::VpcPeering,
        Self::ExternalAttachment,
        Self::ExternalPeering,
    ];

    pub const fn kind(self) -> &'static Kind {
        match self {
            Self::Fabric => &const { part("Fabric", "fabrics", &[]) },
            Self::Ipv4Namespace => &const { part("IPv4Namespace", "ipv4namespaces", &["ipns"]) },
            Self::VlanNamespace => &const { part("VLANNamespace", "vlannamespaces", &["vlanns"]) },
            Self::Switch => &const { part("Switch", "switches", &["sw"]) },
            Self::Server => &const { part("Server", "servers", &["srv"]) },
            Self::Connection => &const { part("Connection", "connections", &["conn"]) },
            Self::Vpc => &const { part("VPC", "vpcs", &[]) },
            Self::External => &const { part("External", "externals", &["ext"]) },
            Self::VpcAttachment => &const { part("VPCAttachment", "vpcattachments", &["vpcattach"]) },
            Self::VpcPeering => &const { part("VPCPeering", "vpcpeerings", &["vpcpeer"]) },
            Self::ExternalAttachment => &const { part("ExternalAttachment", "externalattachments", &["extattach"]) },
            Self::ExternalPeering => &const { part("ExternalPeering", "externalpeerings", &["extpeer"]) },
        }
    }

    pub fn named(name: &str) -> Option<Self> {
        Self::ALL.into_iter().find(|it| it.kind().name == name)
    }
}

pub type FabricObject = Object<WrittenSpec>;

/// The spec of any fabric kind, as it was written.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(transparent)]
pub struct WrittenSpec(pub Document);

impl Spec for WrittenSpec {
    const ROLE: Role = Role::Fabric;
    type Status = FabricStatus;
}

/// How far the switches have come with this object.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct FabricStatus {
    /// The state in one word. The Ready condition says why.
    #[serde(default)]
    pub phase: FabricPhase,
    /// The generation that this status describes.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub observed_generation: Option<i64>,
    /// Ready is true once this spec is on every switch that needs it. A Connection also has Cabled.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    #[schemars(extend("x-kubernetes-list-type" = "map", "x-kubernetes-list-map-keys" = ["type"]))]
    pub conditions: Vec<Condition>,
    /// The numbers and addresses that it holds, by what each is for.
    #[serde(default, skip_serializing_if = "BTreeMap::is_empty")]
    pub allocated: BTreeMap<String, String>,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
pub enum FabricPhase {
    #[default]
    Pending,
    Ready,
    Failed,
}

pub type FabricRecord = Object<RecordSpec>;

/// The specs in force in this namespace's fabric, and their allocations. The operator writes it. Keep it in backups.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct RecordSpec {
    /// The record, as gzip of JSON with its version inside.
    #[schemars(with = "String", extend("format" = "byte"))]
    pub data: ByteString,
    /// The UID of each kind's CRD, which tells objects that were deleted from those that went with their CRD.
    #[serde(default)]
    pub definitions: BTreeMap<String, String>,
}

impl RecordSpec {
    /// A namespace has one record, which outlives its Fabric.
    pub const NAME: &str = "fabric";
}

impl Spec for RecordSpec {
    const ROLE: Role = Role::FabricRecord;
    type Status = NoStatus;
}
