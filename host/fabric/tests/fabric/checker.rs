//! Follows a packet through the switches' common intent, as EVPN with symmetric routing would carry it.
//!
//! It reads only the documents, and uses nothing of the planner. Each router outside is taken to announce a default route.

use std::collections::BTreeMap;
use std::net::Ipv4Addr;

use ipnet::Ipv4Net;
use serde_json::Value;

pub(crate) struct Network<'a>(pub(crate) &'a BTreeMap<String, Value>);

/// A VRF on one switch.
#[derive(Clone, Copy)]
struct Table<'a> {
    switch: &'a Value,
    vrf: &'a Value,
}

#[derive(Debug, PartialEq, Eq)]
pub(crate) enum Fate {
    /// Into the VLAN of the gateway with this description.
    Delivered(String),
    LeftTheFabric,
    Dropped,
}

fn items(list: &Value) -> impl Iterator<Item = &Value> {
    list.as_array().into_iter().flatten()
}

fn prefix(text: &Value) -> Ipv4Net {
    text.as_str().unwrap().parse::<Ipv4Net>().unwrap().trunc()
}

fn named<'a>(list: &'a Value, name: &Value) -> &'a Value {
    items(list).find(|it| it["name"] == *name).unwrap_or_else(|| panic!("{name} is named and not defined"))
}

impl<'a> Table<'a> {
    fn targets(self, action: &'static str) -> impl Iterator<Item = &'a Value> {
        let applies = move |it: &&Value| {
            (it["action"] == action || it["action"] == "Both")
                && items(&it["addressFamilies"]).any(|it| it == "IPv4EVPN")
        };
        items(&self.vrf["routeTargets"]).filter(applies).map(|it| &it["value"])
    }

    fn bgp(self) -> Option<&'a Value> {
        items(&self.switch["bgp"]).find(|it| it["vrf"] == self.vrf["name"]).map(|it| &it["addressFamilies"])
    }

    fn is_on_evpn(self) -> bool {
        let is_mapped =
            items(&self.switch["evpnInstances"]).any(|it| it["type"] == "Routed" && it["vni"] == self.vrf["vni"]);
        is_mapped && self.switch["vtep"].is_object() && self.bgp().is_some_and(|it| it["l2vpnEvpn"].is_object())
    }

    fn connected(self) -> impl Iterator<Item = (Ipv4Net, &'a Value)> {
        let own = items(&self.switch["interfaces"]).filter(move |it| it["vrf"] == self.vrf["name"]);
        own.map(|it| (prefix(&it["ipv4"]["addresses"][0]), it))
    }

    /// Whether the policy of one of its peers lets a route through.
    fn passes(self, policy: &str, route: Ipv4Net) -> bool {
        let mut peers = items(&self.switch["bgpPeers"]).filter(|it| it["vrf"] == self.vrf["name"]);
        peers.any(|peer| {
            let policy = named(&self.switch["routingPolicies"], &peer["addressFamilies"]["ipv4Unicast"][policy]);
            let first =
                items(&policy["statements"]).find(|it| match &it["conditions"]["matchPrefixSet"]["prefixSet"] {
                    Value::Null => true,
                    set => items(&named(&self.switch["prefixSets"], set)["entries"]).any(|it| covers(it, route)),
                });
            first.is_some_and(|it| it["actions"]["routeDisposition"] == "AcceptRoute")
        })
    }

    fn outside(self) -> Option<Ipv4Net> {
        Some(Ipv4Net::default()).filter(|default| self.passes("importPolicy", *default))
    }

    fn exported(self) -> Vec<Ipv4Net> {
        let redistributes = self.bgp().is_some_and(|it| it["ipv4Unicast"]["redistributeConnected"].is_object());
        self.connected().map(|(subnet, _)| subnet).filter(|_| redistributes).chain(self.outside()).collect()
    }
}

fn covers(entry: &Value, route: Ipv4Net) -> bool {
    let own = prefix(&entry["prefix"]);
    let bound = |name| entry["maskLengthRange"][name].as_u64().unwrap_or(own.prefix_len().into());
    own.contains(&route) && (bound("min")..=bound("max")).contains(&route.prefix_len().into())
}

impl<'a> Network<'a> {
    fn tables(&self) -> impl Iterator<Item = Table<'a>> {
        self.0.values().flat_map(|switch| items(&switch["vrfs"]).map(move |vrf| Table { switch, vrf }))
    }

    /// What becomes of a packet that a host in `subnet` hands to its gateway, on each leaf that has that gateway.
    pub(crate) fn fates(&self, subnet: Ipv4Net, to: Ipv4Addr) -> Vec<Fate> {
        let gateways = self.tables().flat_map(|table| table.connected().map(move |it| (table, it)));
        let own = gateways.filter(|(_, (own, gateway))| *own == subnet && gateway["ipv4"]["anycastGateway"] == true);
        own.map(|(table, (_, gateway))| self.enter(table, gateway, to)).collect()
    }

    /// What becomes of a packet from a router outside, on each link to one.
    pub(crate) fn fates_from_outside(&self, to: Ipv4Addr) -> Vec<Fate> {
        let links = self.tables().flat_map(|table| table.connected().map(move |(_, it)| (table, it)));
        let outward = links.filter(|(_, link)| link["ipv4"]["anycastGateway"] != true);
        outward.map(|(table, link)| self.enter(table, link, to)).collect()
    }

    fn enter(&self, table: Table<'a>, interface: &Value, to: Ipv4Addr) -> Fate {
        if admits(table.switch, interface, to) { self.route(table, to, 4) } else { Fate::Dropped }
    }

    fn route(&self, table: Table<'a>, to: Ipv4Addr, hops_left: u8) -> Fate {
        if let Some((_, gateway)) = table.connected().find(|(subnet, _)| subnet.contains(&to)) {
            return gateway["description"].as_str().map_or(Fate::LeftTheFabric, |it| Fate::Delivered(it.to_owned()));
        }
        let imports = |other: &Table<'_>| {
            let is_wanted = other.targets("Export").any(|it| table.targets("Import").any(|own| own == it));
            is_wanted && other.is_on_evpn() && table.is_on_evpn() && !std::ptr::eq(other.vrf, table.vrf)
        };
        let learnt = self
            .tables()
            .filter(imports)
            .flat_map(|other| other.exported().into_iter().map(move |it| (it, Some(other))));
        let routes = learnt.chain(table.outside().map(|it| (it, None))).filter(|(route, _)| route.contains(&to));
        match routes.max_by_key(|(route, _)| route.prefix_len()) {
            Some((_, None)) => Fate::LeftTheFabric,
            Some((_, Some(Table { switch, vrf }))) if hops_left > 0 => {
                // The far switch knows only the VNI on the packet.
                let vrf = items(&switch["vrfs"]).find(|it| it["vni"] == vrf["vni"]).unwrap();
                self.route(Table { switch, vrf }, to, hops_left - 1)
            }
            _ => Fate::Dropped,
        }
    }

    pub(crate) fn announces(&self, route: Ipv4Net) -> bool {
        self.tables().any(|table| table.passes("exportPolicy", route))
    }

    pub(crate) fn accepts(&self, route: Ipv4Net) -> bool {
        self.tables().any(|table| table.passes("importPolicy", route))
    }
}

/// For a ping.
fn admits(switch: &Value, gateway: &Value, to: Ipv4Addr) -> bool {
    let name = &gateway["accessLists"]["ingress"];
    name.is_null() || {
        let mut entries = items(&named(&switch["accessControlLists"], name)["entries"]);
        let first = entries.find(|it| it["protocol"].is_null() && prefix(&it["destinationAddress"]).contains(&to));
        first.is_some_and(|it| it["action"] == "Permit")
    }
}
