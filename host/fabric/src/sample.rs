//! The manifests of a whole fabric, to start from.

use std::net::Ipv4Addr;

use linecard_api::fabric::FabricKind;
use linecard_api::{Kind, Role, names};
use serde_json::{Value, json};

/// A block that is set aside for tests, and is routed nowhere.
const PLACEHOLDER_ADDRESSES: Ipv4Addr = Ipv4Addr::new(198, 18, 0, 1);
/// So many leaves fit in the Fabric's default pool of ASes.
const USUAL_LEAVES: usize = 434;
const LOGIN: &str = "fabric-login";

/// A kind of switch.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Hardware {
    pub platform: String,
    /// The name of its first port, which ends in a number.
    pub first_port: String,
    /// From the number of one port to that of the next.
    pub port_step: usize,
    pub derives_route_targets: bool,
}

impl Hardware {
    fn port(&self, switch: &str, place: usize) -> Value {
        let stem = self.first_port.trim_end_matches(|c: char| c.is_ascii_digit());
        let first: usize = self.first_port.strip_prefix(stem).and_then(|it| it.parse().ok()).unwrap_or(1);
        json!({"port": format!("{switch}/{stem}{}", first.saturating_add(place.saturating_mul(self.port_step)))})
    }
}

/// Every leaf has a link to every spine on its first ports, and then its servers.
pub struct Sample {
    pub spines: Vec<Hardware>,
    pub leaves: Vec<Hardware>,
    pub servers_per_leaf: usize,
}

impl Sample {
    /// With placeholders for their addresses and login.
    pub fn devices(&self) -> Vec<Value> {
        let secret = json!({
            "apiVersion": "v1",
            "kind": "Secret",
            "metadata": {"name": LOGIN, "labels": {names::READABLE_LABEL: "true"}},
            "stringData": {"username": "linecard", "password": "change-me"},
        });
        let switches = named("spine", &self.spines).chain(named("leaf", &self.leaves));
        let devices = switches.zip(PLACEHOLDER_ADDRESSES.to_bits()..).map(|((name, hardware), address)| {
            let address = Ipv4Addr::from_bits(address);
            let spec = json!({"platform": hardware.platform, "address": address, "credentialsRef": {"name": LOGIN}});
            manifest(Role::Device.native(), &name, spec)
        });
        [secret].into_iter().chain(devices).collect()
    }

    pub fn wiring(&self) -> Vec<Value> {
        let many = json!({"leafASNs": {"from": 4_200_000_001_u32, "to": 4_200_065_000_u32}});
        let mut all = vec![
            object(FabricKind::Fabric, "default", if self.leaves.len() > USUAL_LEAVES { many } else { json!({}) }),
            object(FabricKind::Ipv4Namespace, "default", json!({"subnets": ["10.0.0.0/12"]})),
            // Some platforms keep the VLANs above these for their own use.
            object(FabricKind::VlanNamespace, "default", json!({"ranges": [{"from": 100, "to": 999}]})),
        ];
        all.extend(
            named("spine", &self.spines).map(|(it, _)| object(FabricKind::Switch, &it, json!({"role": "spine"}))),
        );
        for (row, (leaf, hardware)) in named("leaf", &self.leaves).enumerate() {
            let spec = match hardware.derives_route_targets {
                true => json!({"role": "server-leaf", "derivesRouteTargets": true}),
                false => json!({"role": "server-leaf"}),
            };
            all.push(object(FabricKind::Switch, &leaf, spec));
            for (place, (spine, theirs)) in named("spine", &self.spines).enumerate() {
                let link = json!({"spine": theirs.port(&spine, row), "leaf": hardware.port(&leaf, place)});
                all.push(object(
                    FabricKind::Connection,
                    &format!("{spine}--{leaf}"),
                    json!({"fabric": {"links": [link]}}),
                ));
            }
            for place in 0..self.servers_per_leaf {
                let server = format!("server-{}", row * self.servers_per_leaf + place + 1);
                let switch = hardware.port(&leaf, self.spines.len() + place);
                let link = json!({"server": {"port": format!("{server}/eth0")}, "switch": switch});
                all.push(object(FabricKind::Server, &server, json!({})));
                all.push(object(
                    FabricKind::Connection,
                    &format!("{server}--{leaf}"),
                    json!({"unbundled": {"link": link}}),
                ));
            }
        }
        all
    }
}

fn named<'a>(role: &'a str, switches: &'a [Hardware]) -> impl Iterator<Item = (String, &'a Hardware)> {
    (1..).zip(switches).map(move |(number, hardware): (u32, _)| (format!("{role}-{number}"), hardware))
}

/// The manifest of one object.
pub fn object(kind: FabricKind, name: &str, spec: Value) -> Value {
    manifest(kind.kind(), name, spec)
}

fn manifest(kind: &Kind, name: &str, spec: Value) -> Value {
    json!({"apiVersion": kind.api_version(), "kind": kind.name, "metadata": {"name": name}, "spec": spec})
}
