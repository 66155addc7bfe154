//! A written spec as the type of its kind.

use linecard_api::Document;
use linecard_api::fabric::{
    ConnectionSpec, ExternalAttachmentSpec, ExternalPeeringSpec, ExternalSpec, FabricKind, FabricSpec,
    Ipv4NamespaceSpec, ServerSpec, SwitchSpec, VlanNamespaceSpec, VpcAttachmentSpec, VpcPeeringSpec, VpcSpec,
};
use linecard_intent::{Field, Segment};
use serde::de::DeserializeOwned;
use serde_path_to_error::Segment as Step;

use crate::id::Fault;
use crate::numbers::Space;

pub(crate) enum Part {
    Fabric(FabricSpec),
    Ipv4Namespace(Ipv4NamespaceSpec),
    VlanNamespace(VlanNamespaceSpec),
    Switch(SwitchSpec),
    Server(ServerSpec),
    Connection(Box<ConnectionSpec>),
    Vpc(VpcSpec),
    External(ExternalSpec),
    VpcAttachment(VpcAttachmentSpec),
    VpcPeering(VpcPeeringSpec),
    ExternalAttachment(ExternalAttachmentSpec),
    ExternalPeering(ExternalPeeringSpec),
}

impl Part {
    pub(crate) fn read(kind: FabricKind, written: &Document) -> Result<Self, Fault> {
        match kind {
            FabricKind::Fabric => typed(written).map(Self::Fabric),
            FabricKind::Ipv4Namespace => typed(written).map(Self::Ipv4Namespace),
            FabricKind::VlanNamespace => typed(written).map(Self::VlanNamespace),
            FabricKind::Switch => typed(written).map(Self::Switch),
            FabricKind::Server => typed(written).map(Self::Server),
            FabricKind::Connection => typed(written).map(Self::Connection),
            FabricKind::Vpc => typed(written).map(Self::Vpc),
            FabricKind::External => typed(written).map(Self::External),
            FabricKind::VpcAttachment => typed(written).map(Self::VpcAttachment),
            FabricKind::VpcPeering => typed(written).map(Self::VpcPeering),
            FabricKind::ExternalAttachment => typed(written).map(Self::ExternalAttachment),
            FabricKind::ExternalPeering => typed(written).map(Self::ExternalPeering),
        }
    }

    pub(crate) fn is_mclag_domain(&self) -> bool {
        matches!(self, Self::Connection(connection) if connection.mclag_domain.is_some())
    }

    /// The numbers that it asks for by name, which a pool should not hand to an object that comes before it.
    pub(crate) fn given_numbers(&self) -> Vec<(Space, u32)> {
        let of = |space: Space| move |number: u32| (space, number);
        match self {
            Self::Fabric(fabric) => vec![(Space::Asn, fabric.spine_asn)],
            Self::Switch(switch) => {
                let loopbacks = switch.protocol_ip.iter().chain(&switch.vtep_ip).map(|it| it.0.addr().to_bits());
                loopbacks.map(of(Space::Address)).chain(switch.asn.map(of(Space::Asn))).collect()
            }
            Self::Connection(connection) => {
                let links = connection.fabric.iter().flat_map(|fabric| &fabric.links);
                let addresses = links.flat_map(|link| [link.spine.ip, link.leaf.ip]).flatten();
                let bundles = [&connection.bundled, &connection.eslag, &connection.mclag].into_iter().flatten();
                let channels = bundles.filter_map(|bundle| bundle.port_channel).map(of(Space::PortChannel));
                addresses.map(|it| (Space::Address, it.0.addr().to_bits())).chain(channels).collect()
            }
            Self::Vpc(vpc) => {
                let vnis = vpc.subnets.values().filter_map(|subnet| subnet.vni).chain(vpc.vni);
                let vlans = vpc.subnets.values().filter_map(|subnet| subnet.vlan);
                vnis.map(of(Space::Vni)).chain(vlans.map(of(Space::Vlan))).collect()
            }
            _ => Vec::new(),
        }
    }
}

fn typed<T: DeserializeOwned>(written: &Document) -> Result<T, Fault> {
    serde_path_to_error::deserialize(&written.0).map_err(|error| {
        let path = error.path().iter().map(|step| match step {
            Step::Seq { index } => Segment::Index(*index),
            named => Segment::Member(named.to_string().into()),
        });
        Fault::invalid(&Field::dotted("spec").extended(path), error.inner().to_string())
    })
}
