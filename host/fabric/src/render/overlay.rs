//! The VTEP, a VNI for each attached subnet, and a VRF for each routed VPC that has one here.

use std::collections::{BTreeMap, BTreeSet};

use serde_json::{Value, json};

use super::index::{Index, Local};
use super::{ROUTER_LOOPBACK, Sheet, VTEP_LOOPBACK, VXLAN_OVERHEAD, filters};
use crate::Id;
use crate::model::{Attachment, Subnet, Vpc, Vrf};

/// The first half of every route target. It has two bytes, to leave room for a VNI.
const ADMINISTRATOR: u16 = 64512;

impl Sheet<'_> {
    pub(super) fn overlay(&mut self, local: &Local<'_>, index: &Index<'_>) {
        if self.switch.vtep.is_none() {
            return;
        }
        let mut routed = BTreeMap::<&Id, (&Vpc, &Vrf, Vec<&Attachment>)>::new();
        for attachments in local.attachments.values() {
            let Some(Attachment { vpc, subnet, .. }) = attachments.first() else { continue };
            let askers = behind(attachments, vpc);
            self.bridge(&askers, subnet, index);
            if let Some(vrf) = &vpc.vrf {
                self.gateway(&askers, (vpc, vrf), subnet, index);
                routed.entry(&vpc.id).or_insert((vpc, vrf, Vec::new())).2.extend(attachments);
            }
        }
        let with_gateways: Vec<&Id> = routed.values().flat_map(|(.., all)| all).map(|it| &it.id).collect();
        let mac = (!routed.is_empty()).then_some(&self.fabric.anycast_gateway_mac);
        // Some platforms want an address of the leaf's own beside the one that a pair shares.
        let (own, shared) =
            if local.is_paired() { (ROUTER_LOOPBACK, Some(VTEP_LOOPBACK)) } else { (VTEP_LOOPBACK, None) };
        let vtep = json!({"sourceInterface": own, "anycastSourceInterface": shared, "anycastGatewayMac": mac});
        self.set("vtep", &with_gateways, vtep);

        for (vpc, vrf, attachments) in routed.into_values() {
            let askers: Vec<&Id> = behind(&attachments, vpc).into_iter().chain(index.peerings(&vpc.id)).collect();
            let peers = index.peers(&vpc.id).iter().flat_map(|peer| &peer.theirs.vpc.vrf);
            let imported = peers.chain(index.exits(&vpc.id).iter().map(|exit| &exit.external.vrf));
            self.vrf(&askers, vrf, imported, &json!({"redistributeConnected": {}}));
        }
    }

    fn bridge(&mut self, askers: &[&Id], subnet: &Subnet, index: &Index<'_>) {
        self.push("vlans", askers, json!({"id": subnet.vlan}));
        // A leaf that derives its targets imports by the VNI alone, and exports with the low half of its AS.
        let deriving = (!self.switch.derives_route_targets).then(|| index.deriving(subnet.vni));
        let targets = deriving.map(|deriving| {
            let derived: BTreeSet<u32> = deriving.iter().map(|(asn, _)| asn & 0xffff).collect();
            let imports = derived.into_iter().filter(|it| *it != u32::from(ADMINISTRATOR));
            let imports = imports.map(|asn| json!({"value": format!("{asn}:{}", subnet.vni), "action": "Import"}));
            [json!({"value": target(subnet.vni), "action": "Both"})].into_iter().chain(imports).collect::<Value>()
        });
        let instance = json!({"vni": subnet.vni, "type": "Bridged", "vlan": subnet.vlan, "routeTargets": targets});
        let askers: Vec<&Id> =
            deriving.into_iter().flatten().map(|(_, id)| *id).chain(askers.iter().copied()).collect();
        self.push("evpnInstances", &askers, instance);
    }

    fn gateway(&mut self, askers: &[&Id], (vpc, vrf): (&Vpc, &Vrf), subnet: &Subnet, index: &Index<'_>) {
        let filter = filters::of_gateway(vpc, subnet, index).map(|entries| {
            let name = format!("FABRIC-VLAN{}", subnet.vlan);
            let askers: Vec<&Id> = index.peerings(&vpc.id).chain(askers.iter().copied()).collect();
            self.push("accessControlLists", &askers, json!({"name": name, "entries": entries}));
            json!({"ingress": name})
        });
        let settings = json!({
            "description": format!("{}/{}", vpc.id.name, subnet.name),
            "vrf": vrf.name,
            "mtu": self.fabric.fabric_mtu.saturating_sub(VXLAN_OVERHEAD),
            "accessLists": filter,
            "ipv4": {
                "addresses": subnet.gateway.map(|it| [it.to_string()]),
                "anycastGateway": true,
                "dhcpRelay": subnet.dhcp_relay.map(|server| json!({"servers": [server]})),
            },
        });
        self.routed_vlan(askers, subnet.vlan, settings);
    }

    /// A route that is imported is not exported again, so peering goes no further than one step.
    pub(super) fn vrf<'v>(
        &mut self,
        askers: &[&Id],
        vrf: &Vrf,
        imported: impl Iterator<Item = &'v Vrf>,
        unicast: &Value,
    ) {
        let entry =
            |vni, action| json!({"value": target(vni), "action": action, "addressFamilies": ["IPv4", "IPv4EVPN"]});
        let imports = imported.map(|it| it.vni).collect::<BTreeSet<_>>().into_iter().map(|vni| entry(vni, "Import"));
        let targets: Value = [entry(vrf.vni, "Both")].into_iter().chain(imports).collect();
        let (asn, router_id) = (self.switch.asn, self.switch.router_id);
        let distinguisher = format!("{router_id}:{}", vrf.distinguisher);
        let instance =
            json!({"name": vrf.name, "vni": vrf.vni, "routeDistinguisher": distinguisher, "routeTargets": targets});
        self.push("vrfs", askers, instance);
        self.push("evpnInstances", askers, json!({"vni": vrf.vni, "type": "Routed"}));
        let families = json!({"ipv4Unicast": unicast, "l2vpnEvpn": {}});
        self.push(
            "bgp",
            askers,
            json!({"vrf": vrf.name, "asNumber": asn, "routerId": router_id, "addressFamilies": families}),
        );
    }
}

fn target(vni: u32) -> String {
    format!("{ADMINISTRATOR}:{vni}")
}

fn behind<'a>(attachments: &[&'a Attachment], vpc: &'a Vpc) -> Vec<&'a Id> {
    let connections = attachments.iter().map(|it| &it.connection.id);
    attachments.iter().map(|it| &it.id).chain([&vpc.id]).chain(connections).collect()
}
