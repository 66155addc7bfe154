//! The SONiC tables: against the lab, the vendor's models and its samples.

use std::fs;
use std::process::Command;

use linecard_e2e::{Device, Sonic, block_on};
use linecard_sdk::bindings::gnmi::{self, Edit, Query};
use linecard_sdk::{Error, Provider};
use linecard_sonic::{ConfigDb, Gnmi, provider};
use linecard_test_support::{repo_root, shared, tool};
use linecard_transport::gnmi::{self as wire, DataType, Encoding, Session};
use linecard_transport::tls::{Account, Target, Tls, Trust};
use serde_json::{Value, json};

use super::{Rig, read_everything, try_every_key};

/// The host's own transport, without the sandbox.
struct Direct(Session);

fn path(path: &gnmi::Path) -> wire::Path {
    let elements = path.elements.iter().map(|it| wire::Element { name: it.name.clone(), keys: [].into() });
    wire::Path { origin: path.origin.clone(), elements: elements.collect() }
}

impl Gnmi for Direct {
    fn get(&self, query: &Query) -> Result<Value, Error> {
        let paths = query.paths.iter().map(path).collect();
        let query = wire::Query { target: query.target.clone(), paths, encoding: Encoding::JsonIetf };
        match block_on(self.0.get(&query, DataType::All)).unwrap().pop().map(|update| update.value) {
            Some(wire::Value::JsonIetf(text)) => Ok(text.get().parse().unwrap()),
            _ => Ok(Value::Null),
        }
    }

    fn set(&self, edit: &Edit) -> Result<(), Error> {
        let update = |update: &gnmi::Update| {
            let gnmi::Value::JsonIetf(text) = &update.value else { panic!("SONiC takes only JSON") };
            wire::Update { path: path(&update.path), value: wire::Value::JsonIetf(serde_json::from_str(text).unwrap()) }
        };
        let (deletes, updates) = (edit.deletes.iter().map(path).collect(), edit.updates.iter().map(update).collect());
        let edit = wire::Edit { deletes, updates, ..Default::default() };
        block_on(self.0.set(&edit)).map_err(|error| Error::Refused(error.to_string()))
    }
}

struct Lab {
    provider: Provider<ConfigDb<Direct>>,
    switch: Sonic,
}

impl Rig for Lab {
    type Driver = ConfigDb<Direct>;

    fn start(family: &str) -> Self {
        let switch = Sonic::start("sw1");
        switch.by_hand(&given(family).to_string());
        let login = switch.login();
        let target = Target {
            address: login.address.ip().to_string(),
            port: login.address.port(),
            tls: Some(Tls { trust: Trust::Anyone, server_name: None, client: None }),
            account: Some(Account { username: login.username, password: login.password, enable_password: None }),
            deadlines: Default::default(),
        };
        Self { provider: provider(Direct(block_on(Session::connect(&target)).unwrap())), switch }
    }

    fn provider(&self) -> &Provider<ConfigDb<Direct>> {
        &self.provider
    }
}

/// What the samples of a family refer to, and it does not make itself.
fn given(family: &str) -> Value {
    let vlans: Value = [2, 10, 20, 21, 22, 4094].iter().map(|id| (format!("Vlan{id}"), json!({}))).collect();
    let others = [
        ("vlan", json!({"VLAN": vlans})),
        ("vrf", json!({"VRF": {"VrfBlue": {}}})),
        ("interface_port_channel", json!({"PORTCHANNEL": {"PortChannel1": {"admin_status": "up"}}})),
        ("interface_loopback", json!({"LOOPBACK_INTERFACE": {"Loopback1": {}}})),
        ("anycast_gateway", json!({"SAG": {"GLOBAL": {"gateway_mac": "00:00:5e:00:53:99"}}})),
        ("prefix_list", json!({"PREFIX_SET": {"EXAMPLE": {"mode": "IPv4"}}})),
        ("route_map", json!({"ROUTE_MAP_SET": {"EXAMPLE": {}}})),
    ];
    let own = match family {
        "ntp" => json!({"NTP_KEY": {"7": {}}}),
        "dns" => json!({"DNS_NAMESERVER": {"192.0.2.53": {}}}),
        "mlag" => json!({"MCLAG_DOMAIN": {"1": {}}}),
        "bgp" => json!({"BGP_GLOBALS": {"default": {"local_asn": "1"}}, "BGP_PEER_GROUP": {"default|SPINES": {}}}),
        _ => json!({}),
    };
    let parts = others.into_iter().filter(|(maker, _)| *maker != family).map(|(_, tables)| tables).chain([own]);
    parts.flat_map(|tables| tables.as_object().unwrap().clone()).collect()
}

#[test]
fn every_key_is_written_read_back_and_removed() {
    try_every_key::<Lab>(|_| false);
}

#[test]
fn the_list_of_fields_is_what_the_generator_writes() {
    let Some(shared) = shared() else { return };
    let plugin = repo_root().join("plugins/sonic");
    let mut generator = Command::new(tool("python3"));
    let printed = generator.arg("-B").arg(plugin.join("generate_fields.py")).arg(shared.join("vendors/sonic")).output();
    assert!(printed.unwrap().stdout == fs::read(plugin.join("fields.txt")).unwrap(), "run generate_fields.py again");
}

#[test]
fn every_sample_is_read_and_what_is_not_modelled_is_named() {
    let Some(shared) = shared() else { return };
    let [factory, leaf, old, all] =
        ["factory-tcs8400", "metal-stack-leaf", "old-t0-dump", "upstream-all-tables"].map(|name| {
            let (lab, file) = (Lab::start(""), shared.join(format!("vendors/sonic/samples/config_db-{name}.json")));
            lab.switch.load(&fs::read_to_string(file).unwrap()).unwrap();
            read_everything(&lab)
        });
    assert!(factory.0["interface_ethernet"]["ethernets"][0]["speed"].is_number() && factory.1.contains("lanes"));
    assert!(leaf.0["vlan"]["vlans"][0]["id"].is_number() && leaf.1.contains("MGMT_PORT"), "{leaf:?}");
    assert!(old.1.contains("members") && old.1.contains("BGP_NEIGHBOR"), "{:?}", old.1);
    assert!(all.0["access_list"]["tables"].is_array() && all.1.contains("BUFFER_POOL"), "{:?}", all.1);
}
