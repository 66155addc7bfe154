//! Connections: which ports they take, and which switches they may join.

use std::collections::BTreeSet;
use std::net::Ipv4Addr;
use std::ops::RangeInclusive;

use ipnet::Ipv4Net;
use linecard_api::fabric::{
    BundleSpec, ConnectionSpec, DomainSpec, FabricKind, FabricLink, PairLink, Port, RedundancyType, ServerLink,
    SwitchRole,
};
use linecard_intent::Field;

use super::{Applicant, Claim, is_host_of};
use crate::Id;
use crate::id::{Fault, require, spec};
use crate::model::{
    Bundle, Cable, Connection, Domain, FarEnd, Purpose, Sharing, Switch, Terminal, port_key, switches_of,
};
use crate::numbers::{Pool, Request};
use crate::render::VXLAN_OVERHEAD;

const SPINES: &[SwitchRole] = &[SwitchRole::Spine];
const LEAVES: &[SwitchRole] = &[SwitchRole::ServerLeaf, SwitchRole::BorderLeaf, SwitchRole::MixedLeaf];
const SERVER_LEAVES: &[SwitchRole] = &[SwitchRole::ServerLeaf, SwitchRole::MixedLeaf];
const BORDER_LEAVES: &[SwitchRole] = &[SwitchRole::BorderLeaf, SwitchRole::MixedLeaf];
/// Each is the end of a MAC address.
const SEGMENTS: RangeInclusive<u32> = 1..=0xff_ffff;
const DOMAINS: RangeInclusive<u32> = 1..=1000;

type Wired = Result<(Vec<Cable>, Purpose), Fault>;

impl Applicant<'_, '_> {
    pub(super) fn connection(&mut self, connection: &ConnectionSpec) -> Result<(), Fault> {
        let ConnectionSpec { fabric, unbundled, bundled, eslag, mclag, mclag_domain, external } = connection;
        let (cables, purpose) = match (fabric, unbundled, (bundled, eslag, mclag), mclag_domain, external) {
            (Some(it), None, (None, None, None), None, None) => self.fabric_links(&it.links)?,
            (None, Some(it), (None, None, None), None, None) => {
                let cable = self.server_cable(&spec("unbundled.link"), &it.link)?;
                (vec![cable], Purpose::Server { mtu: self.mtu(&spec("unbundled.mtu"), it.mtu)?, bundle: None })
            }
            (None, None, (Some(it), None, None), None, None) => self.bundle(&spec("bundled"), it, None)?,
            (None, None, (None, Some(it), None), None, None) => {
                self.bundle(&spec("eslag"), it, Some(RedundancyType::Eslag))?
            }
            (None, None, (None, None, Some(it)), None, None) => {
                self.bundle(&spec("mclag"), it, Some(RedundancyType::Mclag))?
            }
            (None, None, (None, None, None), Some(it), None) => self.domain(it)?,
            (None, None, (None, None, None), None, Some(it)) => {
                let near = self.terminal(&spec("external.link.switch"), &it.link.switch.port, BORDER_LEAVES)?;
                (vec![Cable { near, far: FarEnd::Outside }], Purpose::External)
            }
            _ => return Err(Fault::invalid(&Field::dotted("spec"), "exactly one type of connection must be given")),
        };
        let connection = Connection { id: self.id.clone(), cables, purpose };
        let connection = self.add(|it| &mut it.connections, connection);
        if let Purpose::Domain(Domain { ends: [(switch, _), _], .. }) = &connection.purpose {
            self.admission.domains.extend(switch.redundancy.iter().map(|it| (it.group.clone(), self.id.clone())));
        }
        Ok(())
    }

    fn terminal(&mut self, end: &Field, port: &Port, roles: &[SwitchRole]) -> Result<Terminal, Fault> {
        let field = end.member("port");
        let switch = self.find(&field, (FabricKind::Switch, &port.node), |it| &it.switches)?;
        require(roles.contains(&switch.role), &field, || {
            let wanted: Vec<_> = roles.iter().map(|role| role.name()).collect();
            format!("{} is a {}, and this needs a {}", switch.id, switch.role.name(), wanted.join(" or "))
        })?;
        self.claim(&field, Claim::Port(switch.id.clone(), port_key(&port.name)), || format!("the port {port}"))?;
        Ok(Terminal { switch, port: port.name.clone() })
    }

    fn fabric_links(&mut self, links: &[FabricLink]) -> Wired {
        let (mut cables, mut addresses) = (Vec::new(), Vec::new());
        for (at, FabricLink { spine, leaf }) in links.iter().enumerate() {
            let field = spec("fabric.links").index(at);
            let near = self.terminal(&field.member("spine"), &spine.port, SPINES)?;
            let far = self.terminal(&field.member("leaf"), &leaf.port, LEAVES)?;
            let given = spine.ip.zip(leaf.ip).map(|(spine, leaf)| [spine.0, leaf.0]);
            require(spine.ip.is_some() == leaf.ip.is_some(), &field, || "give both ends an ip, or neither".into())?;
            addresses.push(self.link_addresses(&field, format!("link {}", spine.port), given)?);
            cables.push(Cable { near, far: FarEnd::Switch(far) });
        }
        Ok((cables, Purpose::Fabric(addresses)))
    }

    fn link_addresses(
        &mut self,
        field: &Field,
        purpose: String,
        given: Option<[Ipv4Net; 2]>,
    ) -> Result<[Ipv4Net; 2], Fault> {
        let pool = self.model().fabric.fabric_subnet.0;
        let mut request = Request::new(Pool::Link, [pool.network().to_bits()..=pool.broadcast().to_bits()]);
        if let Some([one, other]) = given {
            let is_link = one != other && one.trunc() == other.trunc() && matches!(one.prefix_len(), 30 | 31);
            require(is_link && is_host_of(one, one.addr()) && is_host_of(one, other.addr()), field, || {
                format!("{one} and {other} are not the two hosts of a /31 or /30")
            })?;
            request.shape.count = 1 << (32 - one.prefix_len());
            request.given = Some(one.network().to_bits());
        }
        let first = self.number(field, purpose, request)?;
        Ok(given.unwrap_or_else(|| [first, first | 1].map(|bits| Ipv4Net::new_assert(Ipv4Addr::from_bits(bits), 31))))
    }

    fn server_cable(&mut self, link: &Field, ServerLink { server, switch }: &ServerLink) -> Result<Cable, Fault> {
        let (field, port) = (link.member("server").member("port"), &server.port);
        self.find(&field, (FabricKind::Server, &port.node), |it| &it.servers)?;
        let claim = Claim::Port(Id::new(FabricKind::Server, &port.node), port.name.clone());
        self.claim(&field, claim, || format!("the port {port}"))?;
        let near = self.terminal(&link.member("switch"), &switch.port, SERVER_LEAVES)?;
        Ok(Cable { near, far: FarEnd::Server(port.clone()) })
    }

    fn mtu(&self, field: &Field, mtu: Option<u32>) -> Result<Option<u32>, Fault> {
        let most = self.model().fabric.fabric_mtu.saturating_sub(VXLAN_OVERHEAD);
        require(mtu.is_none_or(|it| it <= most), field, || format!("the Fabric's fabricMTU leaves room for {most}"))?;
        Ok(mtu)
    }

    fn bundle(&mut self, field: &Field, bundle: &BundleSpec, redundancy: Option<RedundancyType>) -> Wired {
        let links = field.member("links");
        let cables = bundle.links.iter().enumerate().map(|(at, link)| self.server_cable(&links.index(at), link));
        let cables = cables.collect::<Result<Vec<_>, _>>()?;
        let mut servers = bundle.links.iter().map(|link| &link.server.port.node);
        let server = servers.next();
        require(servers.all(|it| Some(it) == server), &links, || "all must come from one Server".into())?;
        let sharing = match redundancy {
            None => {
                let why = || "all must go to one Switch; for several there are eslag and mclag".into();
                require(switches_of(&cables).len() == 1, &links, why).map(|()| Sharing::None)?
            }
            Some(RedundancyType::Eslag) => {
                group_of(&links, &cables, RedundancyType::Eslag)?;
                Sharing::Segment(self.number(field, "segment", Request::new(Pool::Segment, [SEGMENTS]))?)
            }
            Some(RedundancyType::Mclag) => {
                let group = group_of(&links, &cables, RedundancyType::Mclag)?;
                self.rely_on_domain(&links, &group).map(|()| Sharing::Mclag)?
            }
        };
        let channel = self.channel(&field.member("portChannel"), "portChannel", &cables, bundle.port_channel)?;
        let mtu = self.mtu(&field.member("mtu"), bundle.mtu)?;
        Ok((cables, Purpose::Server { mtu, bundle: Some(Bundle { channel, sharing }) }))
    }

    pub(super) fn rely_on_domain(&mut self, field: &Field, group: &str) -> Result<(), Fault> {
        let missing = || Fault::awaited(field, format!("the group {group} has no mclagDomain Connection"));
        let domain = self.admission.domains.get(group).ok_or_else(missing)?.clone();
        self.rely_on(field, domain)
    }

    /// The same on each switch, as some platforms pair the halves by it.
    fn channel(&mut self, field: &Field, purpose: &str, cables: &[Cable], given: Option<u32>) -> Result<u32, Fault> {
        let switches = switches_of(cables).iter().map(|switch| switch.id.name.to_string()).collect();
        let request = Request::new(Pool::PortChannel, [self.model().fabric.port_channels.range()]);
        self.number(field, purpose, request.within(switches).unless(given))
    }

    fn domain(&mut self, domain: &DomainSpec) -> Wired {
        let (field, mut cables) = (spec("mclagDomain"), Vec::new());
        for (name, links) in [("peerLinks", &domain.peer_links), ("sessionLinks", &domain.session_links)] {
            for (at, PairLink { switch1, switch2 }) in links.iter().enumerate() {
                let link = field.member(name).index(at);
                let near = self.terminal(&link.member("switch1"), &switch1.port, LEAVES)?;
                let far = self.terminal(&link.member("switch2"), &switch2.port, LEAVES)?;
                require(near.switch.id != far.switch.id, &link, || "its ends are on one switch".into())?;
                cables.push(Cable { near, far: FarEnd::Switch(far) });
            }
        }
        let group = group_of(&field, &cables, RedundancyType::Mclag)?;
        self.claim(&field, Claim::MclagDomain(group.clone()), || format!("the group {group}"))?;
        let [one, other] = switches_of(&cables)[..] else {
            return Err(Fault::invalid(&field, "it must join two switches"));
        };
        // Each has the VLANs of the other, so a number must mean the same on both.
        let namespaces =
            |switch: &Switch| switch.vlan_namespaces.iter().map(|it| it.id.clone()).collect::<BTreeSet<_>>();
        let are_alike =
            namespaces(one) == namespaces(other) && one.derives_route_targets == other.derives_route_targets;
        require(are_alike, &field, || {
            "both switches must have the same vlanNamespaces and derivesRouteTargets".into()
        })?;
        let vlan = self.model().fabric.mclag_session_vlan;
        for switch in [one, other] {
            if let Some(namespace) = switch.vlan_namespaces.iter().find(|it| it.has(vlan)) {
                return Err(Fault::invalid(&field, format!("{} has the Fabric's mclagSessionVLAN", namespace.id)));
            }
            self.claim(&field, Claim::Vlan(switch.id.clone(), vlan), || format!("VLAN {vlan} of {}", switch.id))?;
        }
        let [first, second] = self.link_addresses(&field, "session".into(), None)?;
        let domain = Domain {
            number: self.number(&field, "domain", Request::new(Pool::Domain, [DOMAINS]))?,
            peer_links: domain.peer_links.len(),
            peer_channel: self.channel(&field, "peer portChannel", &cables, None)?,
            session_channel: self.channel(&field, "session portChannel", &cables, None)?,
            ends: [(one.clone(), first), (other.clone(), second)],
        };
        Ok((cables, Purpose::Domain(domain)))
    }
}

/// The one redundancy group of the several switches that the cables reach.
fn group_of(field: &Field, cables: &[Cable], method: RedundancyType) -> Result<String, Fault> {
    let switches = switches_of(cables);
    require(switches.len() > 1, field, || "they reach only one switch".into())?;
    let first = switches.first().and_then(|it| it.redundancy.as_ref()).filter(|it| it.method == method);
    let shared = first.filter(|_| switches.iter().all(|switch| switch.redundancy.as_ref() == first));
    let name = if method == RedundancyType::Mclag { "mclag" } else { "eslag" };
    let apart = || Fault::invalid(field, format!("the switches must have one redundancy.group, of the type {name}"));
    shared.map(|it| it.group.clone()).ok_or_else(apart)
}
