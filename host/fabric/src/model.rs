//! The fabric as it is in force, with every reference resolved and every number known. Maps go by objects' names.

use std::collections::{BTreeMap, BTreeSet};
use std::net::Ipv4Addr;
use std::sync::Arc;

use ipnet::Ipv4Net;
use linecard_api::fabric::{FabricSpec, Port, Redundancy, RedundancyType, SwitchRole, Vlans};

use crate::Id;

pub type ByName<T> = BTreeMap<String, Arc<T>>;

#[derive(Default)]
pub struct Model {
    pub fabric: FabricSpec,
    pub ipv4_namespaces: ByName<Ipv4Namespace>,
    pub vlan_namespaces: ByName<VlanNamespace>,
    pub switches: ByName<Switch>,
    pub servers: ByName<Server>,
    pub connections: ByName<Connection>,
    pub vpcs: ByName<Vpc>,
    pub externals: ByName<External>,
    pub attachments: ByName<Attachment>,
    pub peerings: ByName<Peering>,
    pub external_attachments: ByName<ExternalAttachment>,
    pub external_peerings: ByName<ExternalPeering>,
}

pub struct Ipv4Namespace {
    pub id: Id,
    pub blocks: Vec<Ipv4Net>,
}

pub struct VlanNamespace {
    pub id: Id,
    pub ranges: Vec<Vlans>,
}

impl VlanNamespace {
    pub fn has(&self, vlan: u32) -> bool {
        self.ranges.iter().any(|span| span.range().contains(&vlan))
    }
}

pub struct Switch {
    pub id: Id,
    pub device: String,
    pub role: SwitchRole,
    pub description: Option<String>,
    pub asn: u32,
    pub router_id: Ipv4Addr,
    /// None for a spine.
    pub vtep: Option<Ipv4Addr>,
    pub vlan_namespaces: Vec<Arc<VlanNamespace>>,
    pub redundancy: Option<Redundancy>,
    pub derives_route_targets: bool,
}

impl Switch {
    /// The MCLAG group with which it shares its tunnel address.
    pub fn pair(&self) -> Option<&str> {
        self.redundancy.as_ref().filter(|it| it.method == RedundancyType::Mclag).map(|it| it.group.as_str())
    }
}

pub struct Server {
    pub description: Option<String>,
}

pub struct Connection {
    pub id: Id,
    pub cables: Vec<Cable>,
    pub purpose: Purpose,
}

/// The near end is on a switch. For a link of the fabric that is the spine.
pub struct Cable {
    pub near: Terminal,
    pub far: FarEnd,
}

#[derive(Clone)]
pub struct Terminal {
    pub switch: Arc<Switch>,
    pub port: String,
}

pub enum FarEnd {
    Switch(Terminal),
    Server(Port),
    Outside,
}

pub enum Purpose {
    /// With the near and the far address of each cable.
    Fabric(Vec<[Ipv4Net; 2]>),
    Server {
        mtu: Option<u32>,
        bundle: Option<Bundle>,
    },
    Domain(Domain),
    External,
}

#[derive(Clone, Copy)]
pub struct Bundle {
    pub channel: u32,
    pub sharing: Sharing,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Sharing {
    None,
    Mclag,
    /// With a number that no other segment has.
    Segment(u32),
}

pub struct Domain {
    pub number: u32,
    /// So many of the cables are peer links. The session links follow.
    pub peer_links: usize,
    pub peer_channel: u32,
    pub session_channel: u32,
    /// Each switch, with its address for the session.
    pub ends: [(Arc<Switch>, Ipv4Net); 2],
}

impl Cable {
    /// The ends that are on switches.
    pub fn terminals(&self) -> impl Iterator<Item = &Terminal> {
        let far = if let FarEnd::Switch(terminal) = &self.far { Some(terminal) } else { None };
        [&self.near].into_iter().chain(far)
    }

    /// What lies across from one of its [`Self::terminals`].
    pub fn across(&self, end: &Terminal) -> Option<Port> {
        match &self.far {
            FarEnd::Switch(far) if far.switch.id == end.switch.id => Some(self.near.as_port()),
            FarEnd::Switch(far) => Some(far.as_port()),
            FarEnd::Server(port) => Some(port.clone()),
            FarEnd::Outside => None,
        }
    }
}

impl Terminal {
    pub fn as_port(&self) -> Port {
        Port { node: self.switch.id.name.to_string(), name: self.port.clone() }
    }
}

impl Connection {
    /// Each once.
    pub fn switches(&self) -> Vec<&Arc<Switch>> {
        switches_of(&self.cables)
    }

    /// The field of its spec.
    pub fn type_name(&self) -> &'static str {
        match &self.purpose {
            Purpose::Fabric(_) => "fabric",
            Purpose::Server { bundle, .. } => match bundle.map(|bundle| bundle.sharing) {
                None => "unbundled",
                Some(Sharing::None) => "bundled",
                Some(Sharing::Mclag) => "mclag",
                Some(Sharing::Segment(_)) => "eslag",
            },
            Purpose::Domain(_) => "mclagDomain",
            Purpose::External => "external",
        }
    }
}

pub(crate) fn switches_of(cables: &[Cable]) -> Vec<&Arc<Switch>> {
    let ends = cables.iter().flat_map(Cable::terminals).map(|end| (&end.switch.id, &end.switch));
    ends.collect::<BTreeMap<_, _>>().into_values().collect()
}

/// A VRF that spans the fabric.
pub struct Vrf {
    pub name: String,
    pub vni: u32,
    /// With a router ID, its route distinguisher.
    pub distinguisher: u32,
}

pub struct Vpc {
    pub id: Id,
    pub addresses: Arc<Ipv4Namespace>,
    pub vlans: Id,
    /// None if it is bridged.
    pub vrf: Option<Vrf>,
    pub subnets: ByName<Subnet>,
    /// Groups of subnets that reach each other in spite of isolation.
    pub permits: Vec<BTreeSet<String>>,
}

pub struct Subnet {
    pub name: String,
    pub prefix: Ipv4Net,
    pub vlan: u32,
    pub vni: u32,
    /// With the prefix's length. None in a bridged VPC.
    pub gateway: Option<Ipv4Net>,
    pub is_isolated: bool,
    pub dhcp_relay: Option<Ipv4Addr>,
}

pub struct Attachment {
    pub id: Id,
    pub connection: Arc<Connection>,
    pub vpc: Arc<Vpc>,
    pub subnet: Arc<Subnet>,
    pub is_native: bool,
}

/// Some subnets of a routed VPC.
pub struct Share {
    pub vpc: Arc<Vpc>,
    pub subnets: Vec<Arc<Subnet>>,
}

impl Share {
    pub fn has(&self, subnet: &Subnet) -> bool {
        self.subnets.iter().any(|own| own.vni == subnet.vni)
    }
}

pub struct Peering {
    pub id: Id,
    pub permits: Vec<[Share; 2]>,
}

pub struct External {
    pub id: Id,
    pub addresses: Arc<Ipv4Namespace>,
    pub vrf: Vrf,
    pub outbound_community: Option<String>,
}

pub struct ExternalAttachment {
    pub id: Id,
    pub external: Arc<External>,
    pub connection: Id,
    pub terminal: Terminal,
    pub vlan: Option<u32>,
    pub address: Ipv4Net,
    pub neighbor: Ipv4Addr,
    pub neighbor_asn: u32,
}

pub struct ExternalPeering {
    pub id: Id,
    pub share: Share,
    pub external: Arc<External>,
    pub prefixes: Vec<Ipv4Net>,
}

/// What the spellings of one port have in common, such as `Ethernet1/1` and `eth1/1`.
pub(crate) fn port_key(name: &str) -> String {
    let (letters, number) = name.split_at(name.find(|c: char| c.is_ascii_digit()).unwrap_or(0));
    letters.chars().take(2).chain(number.chars()).collect::<String>().to_lowercase()
}
