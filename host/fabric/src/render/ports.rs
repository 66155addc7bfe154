//! The ports that face servers, and those between the leaves of an MCLAG pair.

use std::collections::HashMap;

use serde_json::{Value, json};

use super::index::Local;
use super::{Sheet, vlan_interface};
use crate::Id;
use crate::model::{Attachment, Bundle, Cable, Connection, Domain, Purpose, Sharing};

impl Sheet<'_> {
    pub(super) fn ports(&mut self, local: &Local<'_>) {
        let mut carried = HashMap::<&Id, Vec<&Attachment>>::new();
        for attachment in local.attachments.values().flatten() {
            carried.entry(&attachment.connection.id).or_default().push(attachment);
        }
        for connection in &local.connections {
            match &connection.purpose {
                Purpose::Server { mtu, bundle } => {
                    self.server(connection, *mtu, *bundle, &carried.remove(&connection.id).unwrap_or_default());
                }
                Purpose::Domain(domain) => self.domain(connection, domain, local),
                Purpose::Fabric(_) | Purpose::External => {}
            }
        }
    }

    /// Always a trunk, so that a port with nothing attached carries nothing.
    fn server(&mut self, connection: &Connection, mtu: Option<u32>, bundle: Option<Bundle>, carried: &[&Attachment]) {
        let askers: Vec<&Id> = [&connection.id].into_iter().chain(carried.iter().map(|it| &it.id)).collect();
        let vlans: Vec<u32> = carried.iter().map(|it| it.subnet.vlan).collect();
        let native = carried.iter().find(|it| it.is_native).map(|it| it.subnet.vlan);
        let switchport = json!({"mode": "Trunk", "allowedVlans": vlans, "nativeVlan": native});
        let Some(Bundle { channel, sharing }) = bundle else {
            for (port, description) in self.own_ends(&connection.cables) {
                let settings = json!({"description": description, "mtu": mtu, "switchport": switchport});
                self.interface(&askers, ("Physical", port), settings);
            }
            return;
        };
        let segment = if let Sharing::Segment(number) = sharing { Some(number) } else { None };
        let aggregation = json!({
            "memberInterfaces": self.members(&connection.id, &connection.cables),
            "multichassis": (sharing == Sharing::Mclag).then(|| json!({"id": channel})),
            "ethernetSegment": segment.map(|number| json!({"id": channel, "systemMac": system_mac(number)})),
        });
        self.aggregate(&askers, channel, json!({"mtu": mtu, "switchport": switchport, "aggregation": aggregation}));
    }

    fn domain(&mut self, connection: &Connection, domain: &Domain, local: &Local<'_>) {
        let (askers, vlan) = (&[&connection.id], self.fabric.mclag_session_vlan);
        let Some((peer_links, session_links)) = connection.cables.split_at_checked(domain.peer_links) else { return };
        let shared = json!({"mode": "Trunk", "allowedVlans": local.attachments.keys().collect::<Vec<_>>()});
        let session = json!({"mode": "Access", "accessVlan": vlan});
        // Some platforms fix the MTU of a peer link, and the others have it large already.
        for (channel, cables, switchport, mtu) in [
            (domain.peer_channel, peer_links, shared, None),
            (domain.session_channel, session_links, session, Some(self.fabric.fabric_mtu)),
        ] {
            let aggregation = json!({"memberInterfaces": self.members(&connection.id, cables)});
            let settings = json!({"mtu": mtu, "switchport": switchport, "aggregation": aggregation});
            self.aggregate(askers, channel, settings);
        }

        let [one, other] = &domain.ends;
        let ((_, own), (partner, theirs)) = if one.0.id == self.switch.id { (one, other) } else { (other, one) };
        self.push("vlans", askers, json!({"id": vlan}));
        self.routed_vlan(
            askers,
            vlan,
            json!({"mtu": self.fabric.fabric_mtu, "ipv4": {"addresses": [own.to_string()]}}),
        );
        let pair = json!({
            "domainId": domain.number,
            "peerLink": aggregate_name(domain.peer_channel),
            "localInterface": vlan_interface(vlan),
            "peerAddress": theirs.addr(),
        });
        self.set("multichassis", askers, pair);
        // A leaf that has lost its spines learns all that they would have told it from its partner.
        let peer = json!({
            "address": theirs.addr(),
            "asNumber": partner.asn,
            "description": partner.id.name,
            "addressFamilies": {"ipv4Unicast": {}, "l2vpnEvpn": {"sendCommunity": "Both"}},
        });
        self.push("bgpPeers", askers, peer);
    }

    /// This switch's ports among the cables, each with what it leads to.
    fn own_ends<'c>(&self, cables: &'c [Cable]) -> Vec<(&'c str, Option<String>)> {
        let ends = cables.iter().flat_map(|cable| cable.terminals().map(move |end| (cable, end)));
        let own = ends.filter(|(_, end)| end.switch.id == self.switch.id);
        own.map(|(cable, end)| (end.port.as_str(), cable.across(end).map(String::from))).collect()
    }

    fn members(&mut self, connection: &Id, cables: &[Cable]) -> Value {
        let ends = self.own_ends(cables);
        for (port, description) in &ends {
            self.interface(&[connection], ("Physical", port), json!({"description": description}));
        }
        ends.into_iter().map(|(port, _)| port).collect()
    }

    fn aggregate(&mut self, askers: &[&Id], channel: u32, settings: Value) {
        self.interface(askers, ("Aggregate", &aggregate_name(channel)), settings);
    }
}

fn aggregate_name(channel: u32) -> String {
    format!("PortChannel{channel}")
}

/// Locally administered.
fn system_mac(segment: u32) -> String {
    let [_, high, middle, low] = segment.to_be_bytes();
    format!("02:1c:01:{high:02x}:{middle:02x}:{low:02x}")
}
