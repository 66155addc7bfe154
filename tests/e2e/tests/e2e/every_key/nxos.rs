//! The NX-OS tables: against the lab, and against the vendor's files that they are made from.

use std::collections::{BTreeMap, BTreeSet};
use std::process::Command;
use std::{env, fs};

use linecard_e2e::{Device, Nexus};
use linecard_nxos::{Dme, provider};
use linecard_sdk::Provider;
use linecard_sdk::http::{Host, Request, Session};
use linecard_test_support::{repo_root, run, shared, tool};
use serde_json::{Value, json};

use super::web::Web;
use super::{Rig, try_every_key};

const LEAST_PERCENT: usize = 90;
const TABLE_HEAD: &str = "| Keys that have a mapping | Taken | Share |\n|---|---|---|\n";

struct Lab {
    provider: Provider<Dme<Web>>,
    _switch: Nexus,
}

impl Rig for Lab {
    type Driver = Dme<Web>;

    fn start(family: &str) -> Self {
        let switch = Nexus::start("nx1");
        switch.load(&config(family).to_string()).unwrap();
        let (mut web, login) = (Web::new(switch.login()), switch.login());
        let user = json!({"aaaUser": {"attributes": {"name": login.username, "pwd": login.password}}});
        let granted: Value = web.send(&Request::post("/api/aaaLogin.json", &user)).unwrap().body.parse().unwrap();
        web.cookie =
            format!("APIC-cookie={}", granted["imdata"][0]["aaaLogin"]["attributes"]["token"].as_str().unwrap());
        Self { provider: provider(web), _switch: switch }
    }

    fn provider(&self) -> &Provider<Dme<Web>> {
        &self.provider
    }
}

/// Every feature, and the interfaces that samples are set on. It has no management path, so none can be cut.
fn config(family: &str) -> Value {
    let object = |class: &str, attributes: Value, children: Vec<Value>| json!({class: {"attributes": attributes, "children": children}});
    let table = fs::read_to_string(repo_root().join("plugins/nxos/tables/feature.txt")).unwrap();
    let features = table.lines().filter_map(|line| line.strip_prefix("at fmEntity/")).filter(|_| family != "feature");
    let features = features.map(|class| object(class, json!({"adminSt": "enabled"}), vec![])).collect();
    let others: &[_] = match family {
        "interface_ethernet" => &[("pcAggrIf", "po1"), ("pcAggrIf", "po4096")],
        "interface_subinterface" | "vpc" => &[("pcAggrIf", "po1")],
        "hsrp" => &[("pcAggrIf", "po1"), ("sviIf", "vlan1"), ("l3EncRtdIf", "eth1/1.1"), ("l3EncRtdIf", "po1.1")],
        _ => &[],
    };
    let interfaces = others.iter().chain(&[("l1PhysIf", "eth1/1")]);
    let interfaces = interfaces.map(|(class, id)| object(class, json!({"id": id}), vec![])).collect();
    let children = vec![
        object("fmEntity", json!({}), features),
        object("interfaceEntity", json!({}), interfaces),
        object("mgmtMgmtIf", json!({"id": "mgmt0", "adminSt": "down"}), vec![]),
    ];
    object("topSystem", json!({}), children)
}

#[test]
fn every_key_is_written_read_back_and_removed() {
    try_every_key::<Lab>(|name| {
        let ends = ["interface_type", "interface_id", "unnumbered_type", "unnumbered_id", ".strict"];
        ends.iter().any(|end| name.ends_with(end)) || name.rsplit('.').nth(1) == Some("rps")
    });
}

#[test]
fn the_tables_are_what_the_generator_writes() {
    let Some(shared) = shared() else { return };
    let (plugin, fresh) = (repo_root().join("plugins/nxos"), tempfile::tempdir().unwrap());
    let script = plugin.join("generate/generate.py");
    run(Command::new(tool("python3")).arg("-B").arg(script).arg(shared.join("vendors/nxos")).arg(fresh.path()));
    let tables = |folder| {
        let files = fs::read_dir(folder).unwrap().map(Result::unwrap);
        files.map(|file| (file.file_name(), fs::read_to_string(file.path()).unwrap())).collect::<BTreeMap<_, _>>()
    };
    let committed = tables(plugin.join("tables"));
    assert!(committed == tables(fresh.path().into()), "run plugins/nxos/generate/generate.py again");
    assert_eq!(committed.len(), provider(Host).families.len());
}

/// Each key of the device model that some family takes, without the marks of lists.
fn keys_taken() -> BTreeSet<String> {
    fn add(schema: &Value, name: &str, keys: &mut BTreeSet<String>) {
        keys.insert(name.to_owned());
        for (member, schema) in schema.get("items").unwrap_or(schema)["properties"].as_object().into_iter().flatten() {
            add(schema, &format!("{name}.{member}"), keys);
        }
    }
    let mut keys = BTreeSet::new();
    for family in provider(Host).describe().families {
        let schema: Value = family.schema.parse().unwrap();
        for part in schema["properties"].as_object().unwrap().values().chain([&schema]) {
            part["x-linecard-model"].as_str().inspect(|section| add(part, section, &mut keys));
        }
    }
    keys
}

#[test]
fn nine_in_ten_of_the_mapped_keys_are_taken() {
    let Some(model) = shared().map(|shared| shared.join("vendors/nxos/model")) else { return };
    let map: Value = fs::read_to_string(model.join("nac-to-dme.json")).unwrap().parse().unwrap();
    let mapped = map["rows"].as_array().unwrap().iter().flat_map(|row| row["nac"].as_array().unwrap());
    let mapped: BTreeSet<String> = mapped.map(|key| key.as_str().unwrap().replace("[]", "")).collect();
    let listed = fs::read_to_string(model.join("nac-keys.tsv")).unwrap().replace("[]", "");
    let listed: BTreeSet<&str> = listed.lines().filter_map(|line| line.split('\t').next()).collect();
    let taken = keys_taken();
    let (taken, missing): (Vec<_>, Vec<_>) =
        listed.into_iter().filter(|key| mapped.contains(*key)).partition(|key| taken.contains(*key));
    let total = taken.len() + missing.len();
    assert!(taken.len() * 100 >= total * LEAST_PERCENT, "these are not taken: {missing:?}");

    let file = repo_root().join("docs/families/nxos.md");
    let page = fs::read_to_string(&file).unwrap();
    let (before, rest) = page.split_once(TABLE_HEAD).unwrap();
    let row =
        format!("| {total} | {} | {}.{}% |", taken.len(), taken.len() * 100 / total, taken.len() * 1000 / total % 10);
    let wanted = format!("{before}{TABLE_HEAD}{row}\n{}", rest.split_once('\n').unwrap().1);
    if env::var_os("LINECARD_REWRITE").is_some() {
        return fs::write(file, wanted).unwrap();
    }
    assert!(page == wanted, "the coverage in {} is stale: run this test with LINECARD_REWRITE=1", file.display());
}
