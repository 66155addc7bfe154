//! For seeded random devices and intents: apply, then the diff is empty; remove, then the device is as it was.

use linecard_e2e::{Cli, Device, Switch, config};
use linecard_lab::iosxe::{Datastore, Options};
use rand::rngs::Xoshiro256PlusPlus;
use rand::seq::IndexedRandom as _;
use rand::{RngExt as _, SeedableRng as _};
use serde_json::{Value, json};

const SEEDS: u64 = 16;
const EDITS: usize = 3;
const FAMILIES: &str =
    "managedFamilies: [banner, interface_ethernet, logging, ospf, snmp_server, spanning_tree, system, vlan]";

/// Draws from few enough keys and values that successive intents overlap, agree and disagree.
struct Dice(Xoshiro256PlusPlus);

impl Dice {
    /// A map that has each member half of the time, with one of the values listed for it.
    fn some_of(&mut self, choices: Value) -> Value {
        let members = choices.as_object().unwrap().iter().filter_map(|(name, values)| {
            let value = values.as_array().unwrap().choose(&mut self.0).unwrap();
            self.0.random_bool(0.5).then(|| (name.clone(), value.clone()))
        });
        Value::Object(members.collect())
    }

    /// A list that has each of `keys` half of the time, with some of the choices for that key.
    fn entries(&mut self, keys: Value, choices: impl Fn(&Value) -> Value) -> Value {
        let entries = keys.as_array().unwrap().iter().filter_map(|key| {
            let mut entry = self.some_of(choices(key));
            entry.as_object_mut().unwrap().extend(key.as_object().unwrap().clone());
            self.0.random_bool(0.5).then_some(entry)
        });
        entries.collect()
    }

    fn intent(&mut self) -> String {
        let vlans = self.entries(
            json!([{"id": 2}, {"id": 10}, {"id": 999}, {"id": 4094}]),
            |key| json!({"name": [format!("A{}", key["id"]), format!("<B{}>", key["id"])], "shutdown": [true, false]}),
        );
        let ports = ["1/0/1", "1/0/2", "1/0/48"].map(|id| json!({"type": "GigabitEthernet", "id": id}));
        let ports = self.entries(
            json!(ports),
            |_| json!({"description": ["uplink", "R&D \"lab\""], "shutdown": [true, false], "mtu": [1600, 9100]}),
        );
        let processes = self.entries(
            json!([{"id": 1}, {"id": 7}]),
            |key| json!({"router_id": [format!("192.0.2.{}", key["id"]), format!("192.0.2.1{}", key["id"])]}),
        );
        let hosts = self.entries(json!([{"ip": "192.0.2.14"}, {"ip": "2001:db8::14"}]), |_| json!({}));
        let logging =
            json!({"buffered_size": [4096, 65536], "trap_severity": ["errors", "informational"], "hosts": [hosts]});
        let intent = json!({
            "banner": self.some_of(json!({"motd": ["Staff only\n", "two\nlines"], "login": ["Who goes there?"]})),
            "interface_ethernet": {"ethernets": ports},
            "logging": self.some_of(logging),
            "ospf": {"ospf_processes": processes},
            "snmp_server": self.some_of(json!({"location": ["Floor 1", "Floor 2"], "contact": ["noc@example.com"]})),
            "spanning_tree": self.some_of(json!({"mode": ["mst", "pvst", "rapid-pvst"]})),
            "system": self.some_of(json!({"hostname": ["alpha", "beta"], "ip_routing": [true, false]})),
            "vlan": {"vlans": vlans},
        });
        intent.to_string()
    }
}

/// The running configuration, less the one default that the lab shows once it has been written.
fn meaning(switch: &Switch) -> String {
    let config: String = switch.show().lines().map(str::trim).collect();
    config.replace("<trap><severity>informational</severity></trap>", "").replace("<logging></logging>", "")
}

/// One run of the CLI serves every seed, as each has a device of its own.
fn declare(cli: &Cli, cases: &mut [(Switch, Dice)], mut intent: impl FnMut(&mut Dice) -> String) {
    for (switch, dice) in cases {
        let transactional =
            format!("transactional: {}", !switch.name().starts_with("running") && dice.0.random_bool(0.5));
        cli.put(config(switch.name(), switch.name(), &intent(dice)).with(FAMILIES).with(&transactional));
    }
    cli.converges();
}

#[test]
fn apply_converges_and_removal_leaves_the_device_as_it_was() {
    let start = |seed| {
        let datastore = if seed % 4 == 0 { Datastore::Running } else { Datastore::Candidate };
        let name = format!("{datastore:?}-seed-{seed}").to_lowercase();
        (
            Switch::start_with(&name, Options { datastore, ..Options::default() }),
            Dice(Xoshiro256PlusPlus::seed_from_u64(seed)),
        )
    };
    let mut cases: Vec<_> = (0..SEEDS).map(start).collect();
    // The first has a ledger of its own, so to the second all that it wrote stood there before.
    let [earlier, cli] = [(); 2].map(|()| Cli::default());
    for (switch, _) in &cases {
        earlier.add(switch);
        cli.add(switch);
    }
    declare(&earlier, &mut cases, Dice::intent);
    let before: Vec<_> = cases.iter().map(|(switch, _)| (meaning(switch), switch.writes())).collect();

    for _ in 0..EDITS {
        declare(&cli, &mut cases, Dice::intent);
    }
    declare(&cli, &mut cases, |_| "{}".to_owned());
    for ((switch, _), (config, writes)) in cases.iter().zip(before) {
        assert!(switch.writes() > writes, "{} was never written", switch.name());
        assert_eq!(meaning(switch), config, "{}", switch.name());
    }
}
