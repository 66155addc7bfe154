//! Access lists, for when a VRF has routes that the packets from one of its interfaces may not use.

use std::collections::BTreeSet;
use std::net::Ipv4Addr;

use ipnet::Ipv4Net;
use serde_json::{Value, json};

use super::in_sequence;
use super::index::Index;
use crate::model::{ExternalAttachment, ExternalPeering, Subnet, Vpc};

const ANYWHERE: Ipv4Net = Ipv4Net::new_assert(Ipv4Addr::UNSPECIFIED, 0);
const DHCP_SERVER_PORT: u16 = 67;

/// It lists what is allowed, so that it does not change with the VPCs that are none of its business.
pub(super) fn of_gateway(vpc: &Vpc, subnet: &Subnet, index: &Index<'_>) -> Option<Value> {
    let (peers, exits) = (index.peers(&vpc.id), index.exits(&vpc.id));
    let own = vpc.subnets.values().filter(|other| reaches(vpc, subnet, other));
    let peered = peers.iter().filter(|peer| peer.own.has(subnet)).flat_map(|peer| &peer.theirs.subnets);
    let allowed: BTreeSet<Ipv4Net> = own.chain(peered).map(|it| it.prefix).collect();
    let mut routed = vpc.subnets.values().chain(peers.iter().flat_map(|peer| peer.theirs.vpc.subnets.values()));
    if exits.is_empty() && routed.all(|it| allowed.contains(&it.prefix)) {
        return None;
    }

    let mut entries: Vec<Value> = allowed.into_iter().map(|to| rule("Permit", to)).collect();
    for server in subnet.dhcp_relay.into_iter().flat_map(|relay| [Ipv4Addr::BROADCAST, relay]) {
        entries.push(json!({
            "action": "Permit",
            "protocol": "UDP",
            "sourceAddress": ANYWHERE.to_string(),
            "destinationAddress": Ipv4Net::from(server).to_string(),
            "destinationPort": {"from": DHCP_SERVER_PORT},
        }));
    }
    let outside: BTreeSet<_> = exits.iter().filter(|it| it.share.has(subnet)).flat_map(|it| &it.prefixes).collect();
    if !outside.is_empty() {
        // An External's VRF has routes to every VPC that peers with it, so a default route would lead there.
        entries.extend(vpc.addresses.blocks.iter().map(|block| rule("Deny", *block)));
        entries.extend(outside.iter().map(|to| rule("Permit", **to)));
    }
    entries.extend((!outside.contains(&ANYWHERE)).then(|| rule("Deny", ANYWHERE)));
    Some(in_sequence(entries))
}

/// A router outside could send to a subnet that it was never told of, and the VRF has routes to all of a peered VPC.
pub(super) fn of_border(sessions: &[&ExternalAttachment], peerings: &[&ExternalPeering]) -> Value {
    let own = sessions.iter().map(|it| Ipv4Net::from(it.address.addr()));
    let shared = peerings.iter().flat_map(|it| &it.share.subnets).map(|it| it.prefix);
    let allowed: BTreeSet<Ipv4Net> = own.chain(shared).collect();
    in_sequence(allowed.into_iter().map(|to| rule("Permit", to)).chain([rule("Deny", ANYWHERE)]))
}

fn reaches(vpc: &Vpc, from: &Subnet, to: &Subnet) -> bool {
    from.name == to.name
        || !from.is_isolated && !to.is_isolated
        || vpc.permits.iter().any(|group| group.contains(&from.name) && group.contains(&to.name))
}

fn rule(action: &str, to: Ipv4Net) -> Value {
    json!({"action": action, "sourceAddress": ANYWHERE.to_string(), "destinationAddress": to.to_string()})
}
