//! The operational models of interfaces, LLDP and BGP.

use crate::wiring::{OCTETS, PREFIXES, Wiring};
use crate::yang::Node;

const INTERFACES: &str = "http://cisco.com/ns/yang/Cisco-IOS-XE-interfaces-oper";
const LLDP: &str = "http://cisco.com/ns/yang/Cisco-IOS-XE-lldp-oper";
const BGP: &str = "http://cisco.com/ns/yang/Cisco-IOS-XE-bgp-oper";

pub(super) fn interfaces(running: &Node, wiring: &Wiring) -> Node {
    let configured = running.select("native/interface").into_iter().flat_map(|all| &all.children);
    let shown = configured.filter_map(|interface| {
        let name = format!("{}{}", interface.name, interface.text_at("name")?);
        let is_up = !interface.has("shutdown") && wiring.is_up(&name);
        let counts =
            Node::new(INTERFACES, "statistics").with_leaf("in-octets", OCTETS).with_leaf("out-octets-64", 2 * OCTETS);
        let status = if is_up { "if-oper-state-ready" } else { "if-oper-state-no-pass" };
        Some(Node::new(INTERFACES, "interface").with_leaf("name", name).with_leaf("oper-status", status).with(counts))
    });
    shown.fold(Node::new(INTERFACES, "interfaces"), Node::with)
}

pub(super) fn neighbors(wiring: &Wiring) -> Node {
    let heard = wiring.neighbors().map(|[port, system, remote_port]| {
        Node::new(LLDP, "lldp-entry")
            .with_leaf("device-id", system)
            .with_leaf("local-interface", port)
            .with_leaf("connecting-interface", remote_port)
    });
    heard.fold(Node::new(LLDP, "lldp-entries"), Node::with)
}

pub(super) fn peers(running: &Node, wiring: &Wiring) -> Node {
    let global = running.select("native/router/bgp/neighbor").into_iter().map(|peer| ("default", peer));
    let vrfs = running.select("native/router/bgp/address-family/with-vrf/ipv4/vrf").into_iter();
    let in_vrfs = vrfs.flat_map(|vrf| {
        vrf.select("ipv4-unicast/neighbor").into_iter().map(|peer| (vrf.text_at("name").unwrap_or_default(), peer))
    });
    let shown = global.chain(in_vrfs).filter_map(|(vrf, peer)| {
        let address = peer.text_at("id")?;
        let (state, prefixes) = if wiring.is_up(address) { ("fsm-established", PREFIXES) } else { ("fsm-idle", 0) };
        let received = Node::new(BGP, "received").with_leaf("current-prefixes", prefixes);
        let keys =
            [("afi-safi", "ipv4-unicast"), ("vrf-name", vrf), ("neighbor-id", address), ("session-state", state)];
        let neighbor = keys.iter().fold(Node::new(BGP, "neighbor"), |node, (name, text)| node.with_leaf(name, text));
        Some(neighbor.with(Node::new(BGP, "prefix-activity").with(received)))
    });
    Node::new(BGP, "bgp-state-data").with(shown.fold(Node::new(BGP, "neighbors"), Node::with))
}
