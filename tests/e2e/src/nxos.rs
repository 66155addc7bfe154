//! The NX-OS device.

use std::collections::BTreeSet;

use linecard_lab::nxos::{self, Options};
use serde_json::json;

use crate::{Simulated, yaml};

pub type Nexus = Simulated<nxos::Switch>;

impl Nexus {
    pub fn start(name: &str) -> Self {
        Self::start_with(name, Options::default())
    }

    pub fn start_with(name: &str, options: Options) -> Self {
        Self::new(nxos::Switch::start(name, options).expect("the switch starts"), &[])
    }

    /// Sets properties of one object by hand. They are given as `name: value, ...`.
    #[track_caller]
    pub fn set(&self, dn: &str, class: &str, properties: &str) {
        let body = json!({class: {"attributes": yaml(&format!("{{{properties}}}"))}});
        self.post(dn, &body.to_string()).expect("the device takes the edit");
    }

    /// Its settings, less the bare objects that only lead to others. Linecard leaves those, since they may be the device's.
    pub fn configured(&self) -> BTreeSet<String> {
        const CONTAINERS: &[&str] = &[
            "kcmgr",
            "kcmgr/keychains",
            "span",
            "icmpv4",
            "icmpv4/inst",
            "rpm",
            "sas/svc",
            "acl/ipv4/policy",
            "acl/ipv4/policy/ingress",
            "acl/ipv4/policy/egress",
            "acl/ipv6/policy",
            "acl/ipv6/policy/ingress",
            "acl/ipv6/policy/egress",
            "arp/inst/vpc",
            "nd/inst/vpc",
        ];
        let only_leads_on = |line: &str| {
            let is_domain = line.rsplit('/').next().is_some_and(|rn| rn.starts_with("dom-") && !rn.contains(' '));
            is_domain && !line.contains("/bgp/") || CONTAINERS.contains(&line.trim_start_matches("sys/"))
        };
        self.settings().into_iter().filter(|line| !only_leads_on(line)).collect()
    }

    /// Each VLAN as `10 DATA`, sorted as text.
    pub fn vlans(&self) -> Vec<String> {
        let mut vlans = Vec::new();
        for (_, mut set) in self.objects().into_values().filter(|(class, _)| *class == "l2BD") {
            let [id, name] = ["fabEncap", "name"].map(|property| set.remove(property).unwrap_or_default());
            vlans.push(format!("{} {name}", id.trim_start_matches("vlan-")));
        }
        vlans.sort();
        vlans
    }
}
