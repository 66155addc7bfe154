//! Values that read back changed. A device turns an edit into commands, and reports what it made of those.

use std::collections::BTreeSet;
use std::sync::Arc;

use super::secrets;
use crate::yang::Node;
use crate::yang::edit::Operation;

const TCP_PORTS: [(&str, &str); 6] =
    [("21", "ftp"), ("23", "telnet"), ("25", "smtp"), ("53", "domain"), ("80", "www"), ("179", "bgp")];
const UDP_PORTS: [(&str, &str); 6] =
    [("53", "domain"), ("67", "bootps"), ("68", "bootpc"), ("69", "tftp"), ("123", "ntp"), ("161", "snmp")];
const COMMUNITIES: [&str; 3] = [
    "native/route-map/*/set/bgp-route-map-set/bgp-community/community-well-known/*",
    "native/ip/ip-community-list/community-list/standard/action-community-list/action-community-list",
    "native/ip/ip-community-list/community-list/standard/action/bgp-community/bgp-community",
];
const VLAN_RANGES: [&str; 2] = [
    "native/interface/*/switchport-config/switchport/trunk/allowed/vlan-v2/vlan-choices/vlans",
    "native/interface/*/switchport-config/switchport/trunk/allowed/vlan/vlans",
];
/// The first five terminal lines are always listed apart from the rest.
const LAST_OF_FIRST_VTYS: u16 = 4;

/// Rewrites a checked `payload` into what a device that runs `config` would store.
pub(super) fn rewrite(payload: &mut Node, config: &Node) {
    secrets::conceal(payload, config);
    payload.update("native/banner/*/banner", &mut |banner| banner.text = tidy_banner(&banner.text));
    payload.update("native/aaa/accounting/**/wait-start", &mut |mode| mode.name = "start-stop".to_owned());
    payload.update("native/ip/access-list/extended/access-list-seq-rule/ace-rule", &mut name_ports);
    payload.update("native/line", &mut |line| line.children = line.children.iter().flat_map(split_vtys).collect());
    payload.update("native/interface/*", &mut |interface| clear_addresses_on_vrf_change(interface, config));
    for path in VLAN_RANGES {
        payload.update(path, &mut |vlans| vlans.text = merge_ranges(&vlans.text).unwrap_or_else(|| vlans.text.clone()));
    }
    if !config.has("native/ip/bgp-community/new-format") {
        for path in COMMUNITIES {
            payload.update(path, &mut |leaf| leaf.text = decimal_communities(&leaf.text));
        }
    }
}

/// An ACL silently ignores a new entry that says the same as one which it already has under another number.
pub(super) fn without_repeated_rules(mut config: Node, before: &Node) -> Node {
    config.update("native/ip/access-list/*", &mut |list| {
        let lists = before.select(&format!("native/ip/access-list/{}", list.name));
        let Some(earlier) = lists.into_iter().find(|earlier| earlier.child("name") == list.child("name")) else {
            return;
        };
        let known: BTreeSet<_> = earlier.children.iter().filter_map(|entry| rule_of(entry)).collect();
        let staying = list.children.iter().filter_map(|entry| rule_of(entry)).filter(|rule| known.contains(rule));
        let said: BTreeSet<_> = staying.map(|(_, text)| text).collect();
        list.children
            .retain(|entry| rule_of(entry).is_none_or(|rule| known.contains(&rule) || !said.contains(&rule.1)));
    });
    config
}

/// An ACL entry's sequence number and what it says. Remarks may repeat, so they do not count.
fn rule_of(entry: &Node) -> Option<(&str, String)> {
    let mut text = String::new();
    ["ace-rule", "permit", "deny"].into_iter().find_map(|name| entry.child(name))?.write("", &mut text);
    Some((entry.text_at("sequence")?, text))
}

pub(super) fn is_removed(node: &Node) -> bool {
    matches!(Operation::of(node), Ok(Some(operation)) if operation.removes())
}

fn tidy_banner(text: &str) -> String {
    text.trim().lines().map(str::trim_end).collect::<Vec<_>>().join("\n")
}

fn name_ports(rule: &mut Node) {
    let names = match rule.text_at("protocol") {
        Some("tcp") => TCP_PORTS,
        Some("udp") => UDP_PORTS,
        _ => return,
    };
    for leaf in rule.children.iter_mut().filter(|leaf| matches!(leaf.name.as_str(), "src-eq" | "dst-eq")) {
        if let Some((_, name)) = names.iter().find(|(number, _)| *number == leaf.text) {
            Arc::make_mut(leaf).text = (*name).to_owned();
        }
    }
}

fn split_vtys(line: &Arc<Node>) -> Vec<Arc<Node>> {
    let number = |name| line.text_at(name).and_then(|text| text.parse::<u16>().ok());
    let (Some(first), Some(last)) = (number("first"), number("last")) else { return vec![line.clone()] };
    if line.name != "vty" || first > LAST_OF_FIRST_VTYS || last <= LAST_OF_FIRST_VTYS {
        return vec![line.clone()];
    }
    let (mut low, mut high) = (Node::clone(line), Node::clone(line));
    low.set_leaf("last", LAST_OF_FIRST_VTYS);
    high.set_leaf("first", LAST_OF_FIRST_VTYS + 1);
    vec![Arc::new(low), Arc::new(high)]
}

/// An interface that moves to another VRF keeps only the addresses that the same edit sets.
fn clear_addresses_on_vrf_change(edit: &mut Node, config: &Node) {
    let Some(vrf) = edit.child("vrf") else { return };
    let wanted = match vrf.child("forwarding") {
        _ if is_removed(vrf) => None,
        Some(leaf) => (!is_removed(leaf)).then_some(leaf.text.as_str()),
        None => return,
    };
    let interfaces = config.select(&format!("native/interface/{}", edit.name));
    let before = interfaces.into_iter().find(|interface| interface.text_at("name") == edit.text_at("name"));
    if before.is_none_or(|before| before.text_at("vrf/forwarding") == wanted) || edit.has("ip/address") {
        return;
    }
    let removal = Node::new(&edit.namespace, "address").marked("remove");
    edit.children.insert(0, Arc::new(Node::new(&edit.namespace, "ip").with(removal)));
}

fn merge_ranges(text: &str) -> Option<String> {
    let mut vlans = BTreeSet::new();
    for part in text.split(',') {
        let (low, high) = part.split_once('-').unwrap_or((part, part));
        vlans.extend(low.parse::<u16>().ok()?..=high.parse().ok()?);
    }
    let vlans: Vec<u16> = vlans.into_iter().collect();
    let runs = vlans.chunk_by(|one, next| next - one == 1).map(|run| match run {
        [first, _, .., last] => format!("{first}-{last}"),
        short => short.iter().map(u16::to_string).collect::<Vec<_>>().join(","),
    });
    Some(runs.collect::<Vec<_>>().join(","))
}

fn decimal_communities(text: &str) -> String {
    let decimal = |word: &str| {
        let (high, low) = word.split_once(':')?;
        Some((u32::from(high.parse::<u16>().ok()?) << 16 | u32::from(low.parse::<u16>().ok()?)).to_string())
    };
    text.split(' ').map(|word| decimal(word).unwrap_or_else(|| word.to_owned())).collect::<Vec<_>>().join(" ")
}
