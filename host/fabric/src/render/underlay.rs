//! Loopbacks, the links between spines and leaves, and BGP over them.
//!
//! Each link has one eBGP session, for the loopbacks and for EVPN. The spines share an AS, so a leaf's paths are equal
//! and no leaf is ever a way from one spine to another.

use ipnet::Ipv4Net;
use serde_json::json;

use super::index::Local;
use super::{ROUTER_LOOPBACK, Sheet, VTEP_LOOPBACK};
use crate::Id;
use crate::model::{FarEnd, Purpose, Terminal};

const EQUAL_PATHS: u32 = 32;

impl Sheet<'_> {
    pub(super) fn underlay(&mut self, local: &Local<'_>) {
        let switch = self.switch;
        // Not every platform runs it at first, and the cabling is checked by it.
        self.set("lldp", &[], json!({"enabled": true}));
        let mut networks = Vec::new();
        for (name, address) in [(ROUTER_LOOPBACK, Some(switch.router_id)), (VTEP_LOOPBACK, switch.vtep)] {
            let Some(address) = address.map(|it| Ipv4Net::from(it).to_string()) else { continue };
            self.interface(&[], ("Loopback", name), json!({"ipv4": {"addresses": [address]}}));
            networks.push(address);
        }
        // Routes pass between the leaves of a pair by iBGP, with next hops on these links.
        let is_paired = local.is_paired();
        for connection in &local.connections {
            let Purpose::Fabric(addresses) = &connection.purpose else { continue };
            for (cable, [spine, leaf]) in connection.cables.iter().zip(addresses) {
                let FarEnd::Switch(far) = &cable.far else { continue };
                if cable.near.switch.id == switch.id {
                    self.link(&connection.id, (&cable.near, *spine), (far, *leaf));
                } else if far.switch.id == switch.id {
                    self.link(&connection.id, (far, *leaf), (&cable.near, *spine));
                    networks.extend(is_paired.then(|| leaf.trunc().to_string()));
                }
            }
        }
        let families = json!({
            "ipv4Unicast": {"networks": networks, "multipath": {"ebgp": {"maximumPaths": EQUAL_PATHS}}},
            "l2vpnEvpn": {"routeTargetPolicy": switch.vtep.is_none().then(|| json!({"retainAll": true}))},
        });
        self.push(
            "bgp",
            &[],
            json!({"asNumber": switch.asn, "routerId": switch.router_id, "addressFamilies": families}),
        );
    }

    fn link(&mut self, connection: &Id, (own, address): (&Terminal, Ipv4Net), (far, theirs): (&Terminal, Ipv4Net)) {
        let description = far.as_port().to_string();
        let ipv4 = json!({"addresses": [address.to_string()]});
        let settings = json!({"description": description, "mtu": self.fabric.fabric_mtu, "ipv4": ipv4});
        self.interface(&[connection], ("Physical", &own.port), settings);
        let evpn = json!({"sendCommunity": "Both", "nextHopUnchanged": self.switch.vtep.is_none().then_some(true)});
        let peer = json!({
            "address": theirs.addr(),
            "asNumber": far.switch.asn,
            "description": description,
            "addressFamilies": {"ipv4Unicast": {}, "l2vpnEvpn": evpn},
        });
        self.push("bgpPeers", &[connection], peer);
    }
}
