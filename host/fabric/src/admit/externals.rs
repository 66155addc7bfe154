//! Networks outside the fabric, their BGP sessions, and their peerings with VPCs.

use ipnet::Ipv4Net;
use linecard_api::fabric::{Cidr, ExternalAttachmentSpec, ExternalPeeringSpec, ExternalSpec, FabricKind};
use linecard_intent::Field;

use super::vpcs::same_addresses;
use super::{Applicant, Claim, is_host_of, network, overlap};
use crate::id::{Fault, require, spec};
use crate::model::{External, ExternalAttachment, ExternalPeering, Purpose};

impl Applicant<'_, '_> {
    pub(super) fn external(&mut self, external: &ExternalSpec) -> Result<(), Fault> {
        let mut halves = external.outbound_community.iter().flat_map(|community| community.split(':'));
        require(halves.all(|it| it.parse::<u16>().is_ok()), &spec("outboundCommunity"), || {
            "each half can be 65535 at most".into()
        })?;
        let external = External {
            id: self.id.clone(),
            addresses: self.addresses(external.ipv4_namespace.as_deref())?,
            vrf: self.vrf("ext", None)?,
            outbound_community: external.outbound_community.clone(),
        };
        self.add(|it| &mut it.externals, external);
        Ok(())
    }

    pub(super) fn external_attachment(&mut self, written: &ExternalAttachmentSpec) -> Result<(), Fault> {
        let on = spec("connection");
        let external = self.find(&spec("external"), (FabricKind::External, &written.external), |it| &it.externals)?;
        let connection = self.find(&on, (FabricKind::Connection, &written.connection), |it| &it.connections)?;
        let (Purpose::External, [cable]) = (&connection.purpose, &connection.cables[..]) else {
            return Err(Fault::invalid(&on, format!("{} is not external", connection.id)));
        };
        let attachment = ExternalAttachment {
            id: self.id.clone(),
            external,
            connection: connection.id.clone(),
            terminal: cable.near.clone(),
            vlan: written.switch.vlan,
            address: written.switch.ip.0,
            neighbor: written.neighbor.ip,
            neighbor_asn: written.neighbor.asn,
        };
        check_session(&attachment)?;
        self.check_company(&attachment)?;
        if let Some(vlan) = attachment.vlan {
            let (field, switch) = (spec("switch.vlan"), &attachment.terminal.switch);
            if let Some(namespace) = switch.vlan_namespaces.iter().find(|it| it.has(vlan)) {
                return Err(Fault::invalid(&field, format!("{} keeps VLAN {vlan} for VPCs", namespace.id)));
            }
            self.claim(&field, Claim::Vlan(switch.id.clone(), vlan), || format!("VLAN {vlan} of {}", switch.id))?;
        }
        self.add(|it| &mut it.external_attachments, attachment);
        Ok(())
    }

    /// Against the other sessions of its switch.
    fn check_company(&self, new: &ExternalAttachment) -> Result<(), Fault> {
        let all = self.model().external_attachments.values();
        for other in all.filter(|it| it.terminal.switch.id == new.terminal.switch.id) {
            let can_share = other.connection != new.connection || other.vlan.is_some() && new.vlan.is_some();
            require(can_share, &spec("switch.vlan"), || {
                format!("it shares its port with {}, so both need one", other.id)
            })?;
            require(
                other.external.id != new.external.id || !overlap(other.address, new.address),
                &spec("switch.ip"),
                || format!("it overlaps {} of {}", other.address, other.id),
            )?;
        }
        Ok(())
    }

    pub(super) fn external_peering(
        &mut self,
        ExternalPeeringSpec { permit }: &ExternalPeeringSpec,
    ) -> Result<(), Fault> {
        let share = self.share(&spec("permit.vpc"), &permit.vpc.name, permit.vpc.subnets.as_deref())?;
        let field = spec("permit.external");
        let external = self.find(&field, (FabricKind::External, &permit.external.name), |it| &it.externals)?;
        same_addresses(&spec("permit"), &share.vpc, &external.addresses)?;
        let prefixes = permit.external.prefixes.iter().enumerate();
        let prefixes = prefixes.map(|(at, it)| outside(&field.member("prefixes").index(at), it.prefix, &external));
        let prefixes = prefixes.collect::<Result<_, _>>()?;
        let peering = ExternalPeering { id: self.id.clone(), share, external, prefixes };
        self.add(|it| &mut it.external_peerings, peering);
        Ok(())
    }
}

fn outside(field: &Field, prefix: Cidr, External { addresses, .. }: &External) -> Result<Ipv4Net, Fault> {
    let prefix = network(field, prefix)?;
    let is_inside = addresses.blocks.iter().any(|block| block.contains(&prefix));
    require(!is_inside, field, || format!("{prefix} is in {}, to which no route is taken from outside", addresses.id))?;
    Ok(prefix)
}

fn check_session(attachment: &ExternalAttachment) -> Result<(), Fault> {
    let ExternalAttachment { address, neighbor, neighbor_asn, terminal, .. } = attachment;
    let switch = &terminal.switch;
    require(!switch.derives_route_targets, &spec("connection"), || {
        format!("{} derives its route targets, so it cannot route", switch.id)
    })?;
    require(switch.pair().is_none(), &spec("connection"), || {
        format!("{} shares its tunnel address with an MCLAG partner, which would have no way out", switch.id)
    })?;
    require(is_host_of(*address, address.addr()), &spec("switch.ip"), || "it is not a host's address".into())?;
    require(is_host_of(*address, *neighbor) && *neighbor != address.addr(), &spec("neighbor.ip"), || {
        format!("it is not another host of {}", address.trunc())
    })?;
    require(*neighbor_asn != switch.asn, &spec("neighbor.asn"), || format!("it is the AS of {}", switch.id))
}
