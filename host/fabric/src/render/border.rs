//! Each External's VRF on its border leaves, its BGP sessions, and the routes that may cross them.

use std::collections::{BTreeMap, BTreeSet};

use ipnet::Ipv4Net;
use serde_json::{Value, json};

use super::index::{Index, Local};
use super::{Sheet, filters, in_sequence};
use crate::Id;
use crate::model::{External, ExternalAttachment, ExternalPeering, Purpose};

impl Sheet<'_> {
    pub(super) fn border(&mut self, local: &Local<'_>, index: &Index<'_>) {
        for connection in local.connections.iter().filter(|it| matches!(it.purpose, Purpose::External)) {
            let sessions: Vec<_> = local.sessions.iter().copied().filter(|it| it.connection == connection.id).collect();
            connection.cables.iter().for_each(|cable| self.outward_port(&connection.id, &cable.near.port, &sessions));
        }
        let mut externals = BTreeMap::<&Id, (&External, Vec<&ExternalAttachment>)>::new();
        for session in &local.sessions {
            self.session(session);
            externals.entry(&session.external.id).or_insert((&session.external, Vec::new())).1.push(session);
        }
        for (external, sessions) in externals.into_values() {
            let peerings = index.exits(&external.id);
            let askers = sessions.iter().map(|it| &it.id).chain([&external.id]);
            let askers: Vec<&Id> = askers.chain(peerings.iter().map(|it| &it.id)).collect();
            let filter = json!({"name": named(external, "filter"), "entries": filters::of_border(&sessions, peerings)});
            self.push("accessControlLists", &askers, filter);
            self.vrf(&askers, &external.vrf, peerings.iter().flat_map(|it| &it.share.vpc.vrf), &json!({}));
            self.policies(&askers, external, peerings);
        }
    }

    fn outward_port(&mut self, connection: &Id, port: &str, sessions: &[&ExternalAttachment]) {
        let askers: Vec<&Id> = sessions.iter().map(|it| &it.id).chain([connection]).collect();
        let settings = match sessions {
            [session] if session.vlan.is_none() => addressed(session),
            _ => {
                let vlans: BTreeSet<u32> = sessions.iter().filter_map(|it| it.vlan).collect();
                json!({"switchport": {"mode": "Trunk", "allowedVlans": vlans}})
            }
        };
        self.interface(&askers, ("Physical", port), settings);
    }

    fn session(&mut self, session: &ExternalAttachment) {
        let (askers, external) = (&[&session.id], &session.external);
        if let Some(vlan) = session.vlan {
            self.push("vlans", askers, json!({"id": vlan}));
            self.routed_vlan(askers, vlan, addressed(session));
        }
        let unicast = json!({
            "importPolicy": named(external, "in"),
            "exportPolicy": named(external, "out"),
            "sendCommunity": external.outbound_community.as_ref().map(|_| "Standard"),
        });
        let peer = json!({
            "address": session.neighbor,
            "vrf": external.vrf.name,
            "asNumber": session.neighbor_asn,
            "description": external.id.name,
            "addressFamilies": {"ipv4Unicast": unicast},
        });
        self.push("bgpPeers", askers, peer);
    }

    fn policies(&mut self, askers: &[&Id], external: &External, peerings: &[&ExternalPeering]) {
        let (accept, reject) = (json!({"routeDisposition": "AcceptRoute"}), json!({"routeDisposition": "RejectRoute"}));
        let community = external.outbound_community.as_ref().map(|it| json!({"setCommunity": {"communities": [it]}}));
        let announce = json!({"routeDisposition": "AcceptRoute", "bgpActions": community});

        let own = external.addresses.blocks.iter().copied().map(and_longer);
        let theirs = peerings.iter().flat_map(|it| &it.prefixes).copied().collect::<BTreeSet<_>>();
        let shared = peerings.iter().flat_map(|it| &it.share.subnets).map(|it| it.prefix).collect::<BTreeSet<_>>();
        let inbound = vec![
            self.statement(askers, &named(external, "own"), own.collect(), &reject),
            self.statement(askers, &named(external, "in"), theirs.into_iter().map(and_longer).collect(), &accept),
        ];
        let shared = shared.iter().map(|prefix| json!({"prefix": prefix.to_string()})).collect();
        let outbound = vec![self.statement(askers, &named(external, "out"), shared, &announce)];
        for (way, statements) in [("in", inbound), ("out", outbound)] {
            let statements = in_sequence(statements.into_iter().flatten().chain([json!({"actions": reject})]));
            self.push("routingPolicies", askers, json!({"name": named(external, way), "statements": statements}));
        }
    }

    /// Adds a prefix set, and gives the statement that matches it. A set cannot be empty.
    fn statement(&mut self, askers: &[&Id], name: &str, entries: Vec<Value>, actions: &Value) -> Option<Value> {
        (!entries.is_empty()).then(|| {
            self.push("prefixSets", askers, json!({"name": name, "entries": in_sequence(entries)}));
            json!({"conditions": {"matchPrefixSet": {"prefixSet": name}}, "actions": actions})
        })
    }
}

fn named(external: &External, purpose: &str) -> String {
    format!("{}-{purpose}", external.vrf.name)
}

fn addressed(session: &ExternalAttachment) -> Value {
    json!({
        "vrf": session.external.vrf.name,
        "ipv4": {"addresses": [session.address.to_string()]},
        "accessLists": {"ingress": named(&session.external, "filter")},
    })
}

fn and_longer(prefix: Ipv4Net) -> Value {
    let lengths = (prefix.prefix_len() < 32).then(|| json!({"min": prefix.prefix_len(), "max": 32}));
    json!({"prefix": prefix.to_string(), "maskLengthRange": lengths})
}
