//! One switch's common intent as Linux and FRR take it, word for word. It knows nothing of fabrics.
//!
//! The kernel may lack VRF and VLAN devices, so what is in a VRF is left out, and a VLAN is a bridge of untagged ports.

use serde_json::Value;

fn items(list: &Value) -> impl Iterator<Item = &Value> {
    list.as_array().into_iter().flatten()
}

fn outside_vrfs(list: &Value) -> impl Iterator<Item = &Value> {
    items(list).filter(|it| it["vrf"].is_null())
}

fn word(value: &Value) -> String {
    assert!(value.is_string() || value.is_number(), "{value} is no word");
    value.to_string().trim_matches('"').to_owned()
}

fn bridged(intent: &Value) -> impl Iterator<Item = &Value> {
    items(&intent["evpnInstances"]).filter(|it| it["type"] == "Bridged")
}

pub(super) fn kernel(intent: &Value) -> Vec<String> {
    let mut lines = Vec::new();
    for vlan in items(&intent["vlans"]) {
        lines.push(format!("ip link add name br{} up type bridge", vlan["id"]));
    }
    for interface in outside_vrfs(&intent["interfaces"]) {
        let name = if interface["type"] == "Loopback" { "lo".to_owned() } else { word(&interface["name"]) };
        let settings = [
            interface.get("mtu").map(|mtu| format!("mtu {mtu}")),
            interface["switchport"].get("nativeVlan").map(|vlan| format!("master br{vlan}")),
            (interface["adminState"] == "Up").then(|| "up".to_owned()),
        ];
        lines.extend(settings.into_iter().flatten().map(|it| format!("ip link set dev {name} {it}")));
        lines
            .extend(items(&interface["ipv4"]["addresses"]).map(|it| format!("ip address add {} dev {name}", word(it))));
    }
    for instance in bridged(intent) {
        let source = items(&intent["interfaces"]).find(|it| it["name"] == intent["vtep"]["sourceInterface"]).unwrap();
        let (vni, vlan) = (&instance["vni"], &instance["vlan"]);
        let local = word(&source["ipv4"]["addresses"][0]).replace("/32", "");
        let tunnel = format!("type vxlan id {vni} local {local} dstport 4789 nolearning");
        lines.push(format!("ip link add name vni{vni} master br{vlan} up {tunnel}"));
    }
    lines
}

pub(super) fn bgp(intent: &Value) -> Vec<String> {
    let process = outside_vrfs(&intent["bgp"]).next().unwrap();
    let mut lines = vec![
        format!("router bgp {}", process["asNumber"]),
        format!("bgp router-id {}", word(&process["routerId"])),
        "no bgp default ipv4-unicast".to_owned(),
        // The common model passes all routes where no policy is named.
        "no bgp ebgp-requires-policy".to_owned(),
    ];
    let peers = || outside_vrfs(&intent["bgpPeers"]).map(|peer| (format!("neighbor {}", word(&peer["address"])), peer));
    for (neighbor, peer) in peers() {
        lines.extend([format!("{neighbor} remote-as {}", peer["asNumber"]), format!("{neighbor} timers connect 1")]);
    }
    for (name, spelt) in [("ipv4Unicast", "ipv4 unicast"), ("l2vpnEvpn", "l2vpn evpn")] {
        let Some(family) = process["addressFamilies"].get(name) else { continue };
        lines.push(format!("address-family {spelt}"));
        lines.extend(items(&family["networks"]).map(|it| format!("network {}", word(it))));
        lines.extend(family["multipath"]["ebgp"].get("maximumPaths").map(|it| format!("maximum-paths {it}")));
        for (neighbor, peer) in peers() {
            let Some(exchange) = peer["addressFamilies"].get(name) else { continue };
            lines.push(format!("{neighbor} activate"));
            let keeps_next_hops = exchange["nextHopUnchanged"] == true;
            lines.extend(keeps_next_hops.then(|| format!("{neighbor} attribute-unchanged next-hop")));
        }
        if name == "l2vpnEvpn" && intent["vtep"].is_object() {
            lines.push("advertise-all-vni".to_owned());
            bridged(intent).for_each(|instance| lines.extend(route_targets(instance)));
        }
        lines.push("exit-address-family".to_owned());
    }
    lines
}

fn route_targets(instance: &Value) -> Vec<String> {
    let line = |it: &Value| format!("route-target {} {}", word(&it["action"]).to_lowercase(), word(&it["value"]));
    let targets = items(&instance["routeTargets"]).map(line);
    [format!("vni {}", instance["vni"])].into_iter().chain(targets).chain(["exit-vni".to_owned()]).collect()
}
