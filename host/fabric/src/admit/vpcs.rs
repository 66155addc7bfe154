//! VPCs, their attachments and their peerings.

use std::collections::BTreeSet;
use std::net::Ipv4Addr;
use std::ops::RangeInclusive;
use std::sync::Arc;

use ipnet::Ipv4Net;
use linecard_api::fabric::{FabricKind, SubnetSpec, VpcAttachmentSpec, VpcMode, VpcPeeringSpec, VpcSpec};
use linecard_intent::{Field, did_you_mean};

use super::{Applicant, Claim, DEFAULT_NAMESPACE, host_in, is_host_of, network, overlap};
use crate::id::{Fault, require, spec};
use crate::model::{Attachment, ByName, Ipv4Namespace, Peering, Purpose, Share, Subnet, VlanNamespace, Vpc, Vrf};
use crate::numbers::{Pool, Request};

/// With its prefix, a VRF's name stays within the 32 characters that switches take.
const MAX_NAME: usize = 24;
/// Switches derive the distinguisher of a VLAN from its number, as it is or above 32767.
const DISTINGUISHERS: RangeInclusive<u32> = 5000..=32767;

impl Applicant<'_, '_> {
    pub(super) fn vpc(&mut self, vpc: &VpcSpec) -> Result<(), Fault> {
        self.limit_name(MAX_NAME)?;
        let addresses = self.addresses(vpc.ipv4_namespace.as_deref())?;
        let vlans = (FabricKind::VlanNamespace, vpc.vlan_namespace.as_deref().unwrap_or(DEFAULT_NAMESPACE));
        let vlans = self.find(&spec("vlanNamespace"), vlans, |it| &it.vlan_namespaces)?;
        let vrf = match vpc.mode {
            VpcMode::Routed => Some(self.vrf("vpc", vpc.vni)?),
            VpcMode::Bridged => refuse_routing(vpc).map(|()| None)?,
        };
        let mut subnets = ByName::<Subnet>::new();
        for (name, written) in &vpc.subnets {
            let field = spec("subnets").member(name);
            let subnet = self.subnet(&field, (name, written), vpc, &vlans)?;
            self.place(&field.member("subnet"), subnet.prefix, &addresses, &subnets)?;
            subnets.insert(name.clone(), Arc::new(subnet));
        }
        let permits = vpc.permit.iter().map(|names| names.iter().cloned().collect::<BTreeSet<_>>()).collect();
        let admitted = Vpc { id: self.id.clone(), addresses, vlans: vlans.id.clone(), vrf, subnets, permits };
        for (at, names) in vpc.permit.iter().enumerate() {
            names.iter().try_for_each(|name| subnet_of(&spec("permit").index(at), &admitted, name).map(drop))?;
        }
        for Subnet { prefix, .. } in admitted.subnets.values().map(Arc::as_ref) {
            self.admission
                .subnets
                .insert((admitted.addresses.id.clone(), prefix.network()), (*prefix, self.id.clone()));
        }
        self.add(|it| &mut it.vpcs, admitted);
        Ok(())
    }

    pub(super) fn addresses(&mut self, name: Option<&str>) -> Result<Arc<Ipv4Namespace>, Fault> {
        let namespace = (FabricKind::Ipv4Namespace, name.unwrap_or(DEFAULT_NAMESPACE));
        self.find(&spec("ipv4Namespace"), namespace, |it| &it.ipv4_namespaces)
    }

    pub(super) fn vrf(&mut self, prefix: &str, vni: Option<u32>) -> Result<Vrf, Fault> {
        self.limit_name(MAX_NAME)?;
        let field = if vni.is_some() { spec("vni") } else { Field::dotted("spec") };
        Ok(Vrf {
            name: format!("{prefix}-{}", self.id.name),
            vni: self.number(&field, "vni", self.vni(vni))?,
            distinguisher: self.number(&field, "distinguisher", Request::new(Pool::Distinguisher, [DISTINGUISHERS]))?,
        })
    }

    fn vni(&self, given: Option<u32>) -> Request {
        Request::new(Pool::Vni, [self.model().fabric.vnis.range()]).unless(given)
    }

    fn subnet(
        &mut self,
        field: &Field,
        (name, subnet): (&str, &SubnetSpec),
        vpc: &VpcSpec,
        vlans: &VlanNamespace,
    ) -> Result<Subnet, Fault> {
        let is_word = name.chars().all(|c| c.is_ascii_lowercase() || c.is_ascii_digit() || c == '-');
        require(is_word && (1..=MAX_NAME).contains(&name.len()), field, || {
            format!("a subnet's name has up to {MAX_NAME} lower-case letters, digits and -")
        })?;
        let prefix = network(&field.member("subnet"), subnet.subnet)?;
        require(prefix.prefix_len() <= 30, &field.member("subnet"), || "it must be a /30 or larger".into())?;
        let gateway = subnet.gateway.unwrap_or(Ipv4Addr::from_bits(prefix.network().to_bits() | 1));
        require(is_host_of(prefix, gateway), &field.member("gateway"), || format!("it is not a host of {prefix}"))?;

        let request = Request::new(Pool::Vlan, vlans.ranges.iter().map(|span| span.range()));
        let request = request.within(vec![vlans.id.name.to_string()]).unless(subnet.vlan);
        let vlan = self.number(&field.member("vlan"), format!("{name} vlan"), request)?;
        require(vlans.has(vlan), &field.member("vlan"), || format!("VLAN {vlan} is not in {}", vlans.id))?;
        Ok(Subnet {
            name: name.to_owned(),
            prefix,
            vlan,
            vni: self.number(&field.member("vni"), format!("{name} vni"), self.vni(subnet.vni))?,
            gateway: (vpc.mode == VpcMode::Routed).then(|| host_in(prefix, gateway)),
            is_isolated: subnet.isolated.unwrap_or(vpc.default_isolated),
            dhcp_relay: subnet.dhcp.as_ref().map(|dhcp| dhcp.relay),
        })
    }

    fn place(
        &self,
        field: &Field,
        prefix: Ipv4Net,
        namespace: &Ipv4Namespace,
        own: &ByName<Subnet>,
    ) -> Result<(), Fault> {
        let is_inside = namespace.blocks.iter().any(|block| block.contains(&prefix));
        require(is_inside, field, || format!("{prefix} is not in {}", namespace.id))?;
        // Those that are in do not overlap, so only the last which starts before this one ends can reach into it.
        let key = |address| (namespace.id.clone(), address);
        let before = self.admission.subnets.range(key(Ipv4Addr::UNSPECIFIED)..=key(prefix.broadcast())).next_back();
        let others = before.map(|(_, (prefix, vpc))| (*prefix, vpc));
        match own.values().map(|it| (it.prefix, self.id)).chain(others).find(|(other, _)| overlap(*other, prefix)) {
            Some((other, vpc)) => Err(Fault::invalid(field, format!("{prefix} overlaps {other} of {vpc}"))),
            None => Ok(()),
        }
    }

    pub(super) fn attachment(&mut self, attachment: &VpcAttachmentSpec) -> Result<(), Fault> {
        let (field, on) = (spec("subnet"), spec("connection"));
        let named = attachment.subnet.split_once('/');
        let (vpc, subnet) = named.ok_or_else(|| Fault::invalid(&field, "expected VPC/SUBNET, such as blue/web"))?;
        let vpc = self.find(&field, (FabricKind::Vpc, vpc), |it| &it.vpcs)?;
        let subnet = subnet_of(&field, &vpc, subnet)?;
        let connection = self.find(&on, (FabricKind::Connection, &attachment.connection), |it| &it.connections)?;
        let id = &connection.id;
        require(matches!(connection.purpose, Purpose::Server { .. }), &on, || format!("{id} leads to no Server"))?;
        for switch in connection.switches() {
            let has_vlans = switch.vlan_namespaces.iter().any(|it| it.id == vpc.vlans);
            require(has_vlans, &on, || format!("{} does not have {}", switch.id, vpc.vlans))?;
            require(vpc.vrf.is_none() || !switch.derives_route_targets, &on, || {
                format!("{} derives its route targets, so it can carry only bridged VPCs", switch.id)
            })?;
            // Tunnels end on either leaf of a pair, so there must be a way across.
            switch.pair().map_or(Ok(()), |group| self.rely_on_domain(&on, group))?;
        }
        self.claim(&field, Claim::Vlan(id.clone(), subnet.vlan), || format!("{} on {id}", attachment.subnet))?;
        if attachment.native_vlan {
            self.claim(&spec("nativeVLAN"), Claim::Untagged(id.clone()), || format!("the native VLAN of {id}"))?;
        }
        let attachment = Attachment { id: self.id.clone(), connection, vpc, subnet, is_native: attachment.native_vlan };
        self.add(|it| &mut it.attachments, attachment);
        Ok(())
    }

    pub(super) fn peering(&mut self, peering: &VpcPeeringSpec) -> Result<(), Fault> {
        let mut permits = Vec::new();
        for (at, sides) in peering.permit.iter().enumerate() {
            let field = spec("permit").index(at);
            let shares = sides.iter().map(|(vpc, side)| self.share(&field.member(vpc), vpc, side.subnets.as_deref()));
            let shares = <[Share; 2]>::try_from(shares.collect::<Result<Vec<_>, _>>()?);
            let [one, other] = shares.map_err(|_| Fault::invalid(&field, "it must name two VPCs"))?;
            same_addresses(&field, &one.vpc, &other.vpc.addresses)?;
            permits.push([one, other]);
        }
        self.add(|it| &mut it.peerings, Peering { id: self.id.clone(), permits });
        Ok(())
    }

    pub(super) fn share(&mut self, field: &Field, vpc: &str, subnets: Option<&[String]>) -> Result<Share, Fault> {
        let vpc = self.find(field, (FabricKind::Vpc, vpc), |it| &it.vpcs)?;
        require(vpc.vrf.is_some(), field, || format!("{} is bridged, so it has no routes to share", vpc.id))?;
        let subnets = match subnets {
            Some(names) => {
                names.iter().map(|it| subnet_of(&field.member("subnets"), &vpc, it)).collect::<Result<_, _>>()?
            }
            None => vpc.subnets.values().cloned().collect(),
        };
        Ok(Share { vpc, subnets })
    }
}

pub(super) fn same_addresses(field: &Field, vpc: &Vpc, wanted: &Ipv4Namespace) -> Result<(), Fault> {
    require(vpc.addresses.id == wanted.id, field, || {
        format!("{} is in {}, and the other side in {}", vpc.id, vpc.addresses.id, wanted.id)
    })
}

fn subnet_of(field: &Field, vpc: &Vpc, name: &str) -> Result<Arc<Subnet>, Fault> {
    vpc.subnets.get(name).cloned().ok_or_else(|| {
        let hint = did_you_mean(name, vpc.subnets.keys().map(String::as_str));
        Fault::invalid(field, format!("{} has no subnet {name:?}{hint}", vpc.id))
    })
}

fn refuse_routing(vpc: &VpcSpec) -> Result<(), Fault> {
    let refuse = |field: Field, is_given: bool| require(!is_given, &field, || "only a routed VPC has this".into());
    refuse(spec("vni"), vpc.vni.is_some())?;
    refuse(spec("defaultIsolated"), vpc.default_isolated)?;
    refuse(spec("permit"), !vpc.permit.is_empty())?;
    vpc.subnets.iter().try_for_each(|(name, subnet)| {
        let field = spec("subnets").member(name);
        refuse(field.member("gateway"), subnet.gateway.is_some())?;
        refuse(field.member("isolated"), subnet.isolated.is_some())?;
        refuse(field.member("dhcp"), subnet.dhcp.is_some())
    })
}
