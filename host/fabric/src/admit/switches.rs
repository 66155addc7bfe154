//! The Fabric, its namespaces, and its switches and servers.

use std::net::Ipv4Addr;
use std::ops::RangeInclusive;
use std::sync::Arc;

use linecard_api::fabric::{
    Cidr, FabricKind, FabricSpec, Ipv4NamespaceSpec, RedundancyType, ServerSpec, SwitchRole, SwitchSpec,
    VlanNamespaceSpec,
};
use linecard_intent::Field;

use super::{Applicant, Claim, DEFAULT_NAMESPACE, network};
use crate::id::{Fault, require, spec};
use crate::model::{Ipv4Namespace, Server, Switch, VlanNamespace};
use crate::numbers::{Pool, Request};

const MAX_NODE_NAME: usize = 63;

impl Applicant<'_, '_> {
    pub(super) fn fabric(&mut self, fabric: &FabricSpec) -> Result<(), Fault> {
        self.claim(&Field::dotted("metadata.namespace"), Claim::TheFabric, || "this namespace".into())?;
        network(&spec("protocolSubnet"), fabric.protocol_subnet)?;
        network(&spec("vtepSubnet"), fabric.vtep_subnet)?;
        network(&spec("fabricSubnet"), fabric.fabric_subnet)?;
        upwards(&spec("leafASNs"), &fabric.leaf_asns.range())?;
        upwards(&spec("vnis"), &fabric.vnis.range())?;
        upwards(&spec("portChannels"), &fabric.port_channels.range())?;
        self.admission.model.fabric = fabric.clone();
        Ok(())
    }

    pub(super) fn ipv4_namespace(&mut self, namespace: &Ipv4NamespaceSpec) -> Result<(), Fault> {
        let blocks =
            namespace.subnets.iter().enumerate().map(|(at, block)| network(&spec("subnets").index(at), *block));
        let namespace = Ipv4Namespace { id: self.id.clone(), blocks: blocks.collect::<Result<_, _>>()? };
        self.add(|it| &mut it.ipv4_namespaces, namespace);
        Ok(())
    }

    pub(super) fn vlan_namespace(&mut self, namespace: &VlanNamespaceSpec) -> Result<(), Fault> {
        for (at, span) in namespace.ranges.iter().enumerate() {
            let field = spec("ranges").index(at);
            upwards(&field, &span.range())?;
            require(span.from > 1, &field, || "VLAN 1 is that of every port which is not configured".into())?;
        }
        let namespace = VlanNamespace { id: self.id.clone(), ranges: namespace.ranges.clone() };
        self.add(|it| &mut it.vlan_namespaces, namespace);
        Ok(())
    }

    pub(super) fn server(&mut self, server: &ServerSpec) -> Result<(), Fault> {
        self.limit_name(MAX_NODE_NAME)?;
        self.add(|it| &mut it.servers, Server { description: server.description.clone() });
        Ok(())
    }

    pub(super) fn switch(&mut self, switch: &SwitchSpec) -> Result<(), Fault> {
        self.limit_name(MAX_NODE_NAME)?;
        let device = switch.device_ref.as_ref().map_or_else(|| self.id.name.to_string(), |it| it.name.clone());
        self.claim(&spec("deviceRef"), Claim::Device(device.clone()), || format!("Device/{device}"))?;
        let is_spine = switch.role == SwitchRole::Spine;
        for (name, is_given) in [
            ("vtepIP", switch.vtep_ip.is_some()),
            ("vlanNamespaces", !switch.vlan_namespaces.is_empty()),
            ("redundancy", switch.redundancy.is_some()),
            ("derivesRouteTargets", switch.derives_route_targets),
        ] {
            require(!(is_spine && is_given), &spec(name), || "only a leaf has this".into())?;
        }
        let vlan_namespaces = if is_spine { Vec::new() } else { self.vlans_of(switch)? };
        let partner = self.mclag_partner(switch)?;
        let pair = switch.redundancy.as_ref().filter(|it| it.method == RedundancyType::Mclag);
        let group = pair.map(|it| format!("mclag {}", it.group)).or_else(|| is_spine.then(|| "spines".into()));

        let fabric = &self.model().fabric;
        let asn = as_partner(&spec("asn"), switch.asn, partner.as_deref().map(|it| (it, it.asn)))?;
        let asn = asn.or(is_spine.then_some(fabric.spine_asn));
        let asn = Request::new(Pool::Asn, [fabric.leaf_asns.range()]).unless(asn).shared_by(group.clone());
        let router_id = loopback(&spec("protocolIP"), switch.protocol_ip)?;
        let router_id = Request::new(Pool::Protocol, hosts(fabric.protocol_subnet)).unless(router_id);
        let theirs = partner.as_deref().and_then(|it| Some((it, it.vtep?.to_bits())));
        let vtep = as_partner(&spec("vtepIP"), loopback(&spec("vtepIP"), switch.vtep_ip)?, theirs)?;
        let vtep = Request::new(Pool::Vtep, hosts(fabric.vtep_subnet)).unless(vtep).shared_by(group);

        let admitted = Switch {
            id: self.id.clone(),
            device,
            role: switch.role,
            description: switch.description.clone(),
            asn: self.number(&spec("asn"), "asn", asn)?,
            router_id: self.number(&spec("protocolIP"), "protocolIP", router_id)?.into(),
            vtep: if is_spine {
                None
            } else {
                Some(Ipv4Addr::from_bits(self.number(&spec("vtepIP"), "vtepIP", vtep)?))
            },
            vlan_namespaces,
            redundancy: switch.redundancy.clone(),
            derives_route_targets: switch.derives_route_targets,
        };
        if let Some(redundancy) = &switch.redundancy {
            self.admission.groups.entry(redundancy.group.clone()).or_default().push(self.id.name.to_string());
        }
        self.add(|it| &mut it.switches, admitted);
        Ok(())
    }

    fn vlans_of(&mut self, switch: &SwitchSpec) -> Result<Vec<Arc<VlanNamespace>>, Fault> {
        let (field, mut found) = (spec("vlanNamespaces"), Vec::<Arc<VlanNamespace>>::new());
        let usual = switch.vlan_namespaces.is_empty().then_some(DEFAULT_NAMESPACE);
        for name in switch.vlan_namespaces.iter().map(String::as_str).chain(usual) {
            let next = self.find(&field, (FabricKind::VlanNamespace, name), |it| &it.vlan_namespaces)?;
            let starts_in = |one: &VlanNamespace, other: &VlanNamespace| one.ranges.iter().any(|it| other.has(it.from));
            if let Some(other) = found.iter().find(|other| starts_in(other, &next) || starts_in(&next, other)) {
                return Err(Fault::invalid(&field, format!("{} overlaps {}", next.id, other.id)));
            }
            found.push(next);
        }
        Ok(found)
    }

    /// The other leaf of its pair, if that is in already.
    fn mclag_partner(&self, switch: &SwitchSpec) -> Result<Option<Arc<Switch>>, Fault> {
        let Some(redundancy) = &switch.redundancy else { return Ok(None) };
        let names = self.admission.groups.get(&redundancy.group).map_or(&[][..], Vec::as_slice);
        let Some(first) = names.first().and_then(|name| self.model().switches.get(name)) else { return Ok(None) };
        let field = spec("redundancy");
        require(first.redundancy.as_ref() == Some(redundancy), &field, || {
            format!("{} has this group with another type", first.id)
        })?;
        if redundancy.method == RedundancyType::Eslag {
            return Ok(None);
        }
        require(names.len() == 1, &field, || format!("the pair is complete with {}", names.join(" and ")))?;
        Ok(Some(first.clone()))
    }
}

fn upwards(field: &Field, range: &RangeInclusive<u32>) -> Result<(), Fault> {
    require(!range.is_empty(), field, || "from must not exceed to".into())
}

fn hosts(Cidr(pool): Cidr) -> Option<RangeInclusive<u32>> {
    Some(pool.hosts().next()?.to_bits()..=pool.hosts().next_back()?.to_bits())
}

fn loopback(field: &Field, given: Option<Cidr>) -> Result<Option<u32>, Fault> {
    require(given.is_none_or(|it| it.0.prefix_len() == 32), field, || "it must be a /32".into())?;
    Ok(given.map(|it| it.0.addr().to_bits()))
}

/// A number that both leaves of a pair must have.
fn as_partner(field: &Field, given: Option<u32>, partner: Option<(&Switch, u32)>) -> Result<Option<u32>, Fault> {
    let Some((partner, theirs)) = partner else { return Ok(given) };
    require(given.is_none_or(|it| it == theirs), field, || format!("it must be that of its partner, {}", partner.id))?;
    Ok(Some(theirs))
}
