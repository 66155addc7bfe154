//! Intent generated from the tables: each key is written, read back and removed.

use std::collections::{BTreeMap, BTreeSet};
use std::path::Path;
use std::process::Command;
use std::sync::OnceLock;

use linecard_iosxe::MODEL;
use linecard_sdk::samples::{Sample, samples};
use linecard_sdk::table::{Node, Table};
use linecard_sdk::{Error, Value};

use crate::bench::{Bench, chosen_families, report};
use crate::datastore::wrap;
use crate::model::{INDEXED, Model, vendor};

#[derive(Default)]
struct Outcome {
    problems: Vec<String>,
    /// For each platform, each edit sent on the indexed release, and the member that it was for.
    payloads: BTreeMap<&'static str, BTreeMap<String, String>>,
}

#[test]
fn every_key_is_written_read_back_and_removed() {
    report(outcome().problems.clone());
}

#[test]
fn every_payload_passes_the_vendors_validator() {
    let Some(vendor) = vendor() else { return };
    for (platform, payloads) in &outcome().payloads {
        let folder = Path::new(env!("CARGO_TARGET_TMPDIR")).join(format!("payloads-{platform}-{}", std::process::id()));
        std::fs::create_dir_all(&folder).unwrap();
        let mut command = Command::new(vendor.join("validate"));
        command.args(["--strict", "--platform", platform]).current_dir(&folder);
        for (number, (payload, member)) in payloads.iter().enumerate() {
            let name = format!("{}-{number}.xml", &member[member.len().saturating_sub(60)..]);
            std::fs::write(folder.join(&name), wrap(payload)).unwrap();
            command.arg(name);
        }
        let output = command.output().unwrap();
        let said = String::from_utf8_lossy(&output.stdout) + String::from_utf8_lossy(&output.stderr);
        let complaints: Vec<&str> = said.lines().filter(|line| !line.to_lowercase().starts_with("ok")).collect();
        assert!(output.status.success(), "in {}:\n{}", folder.display(), complaints.join("\n"));
        println!("{platform}: {} payloads are valid", payloads.len());
        std::fs::remove_dir_all(folder).unwrap();
    }
}

fn outcome() -> &'static Outcome {
    static OUTCOME: OnceLock<Outcome> = OnceLock::new();
    OUTCOME.get_or_init(|| {
        let (mut outcome, models) = (Outcome::default(), Model::all());
        if !models.is_empty() {
            chosen_families().into_iter().for_each(|family| try_family(family, &models, &mut outcome));
        }
        outcome
    })
}

fn try_family(family: &str, models: &[Model], outcome: &mut Outcome) {
    let (mut tried, mut failed, mut untouched) = (BTreeSet::new(), BTreeSet::new(), BTreeSet::new());
    leaves(&Bench::new(models[0]).table(family).members, "", &mut untouched);
    for model in models {
        let bench = Bench::new(*model);
        let table = bench.table(family);
        bench.learn_keys(&table);
        let places = places(&table);
        for Sample { member, intent } in samples(&table) {
            cross_off(&intent, "", &mut untouched);
            // A sample is tried again only where its member lives somewhere else.
            if failed.contains(&member) || !tried.insert((intent.to_string(), places.get(&member).cloned())) {
                continue;
            }
            if let Err(problem) = round_trip(&bench, &table, &intent) {
                outcome.problems.push(format!("{family}.{member} on {model}: {problem}\n    intent: {intent}"));
                failed.insert(member.clone());
            }
            let edits = bench.datastore().edits.take().into_iter().filter(|_| model.release == INDEXED);
            edits.for_each(|edit| {
                drop(outcome.payloads.entry(model.platform).or_default().insert(edit, member.clone()))
            });
        }
    }
    outcome.problems.extend(untouched.iter().map(|member| format!("{family}{member}: no sample sets it")));
}

fn round_trip(bench: &Bench, table: &Table, intent: &Value) -> Result<(), String> {
    let explain = |error: Error| format!("{error:?}");
    let (family, datastore) = (table.family, bench.datastore());
    datastore.running.take();
    let goal = bench.want(family, intent.clone()).map_err(explain)?;
    if bench.reach(&goal).map_err(explain)?.is_empty() {
        return Err("nothing was written".into());
    }
    let state = bench.fetch(family).map_err(explain)?;
    let imported = bench.want(family, state.config.clone()).map_err(explain)?;
    if imported.desired != state.config || !state.unmodelled.is_empty() {
        return Err(format!("what was read is not normalised, or not all modelled: {state:?}"));
    }
    bench.reach(&bench.unwant(family, intent.clone()).map_err(explain)?).map_err(explain)?;
    let left = bench.fetch(family).map_err(explain)?;
    if !is_permanent(&table.members, &left.config)
        || !left.unmodelled.is_empty()
        || left.config == Value::Object(Default::default()) && !datastore.show().is_empty()
    {
        return Err(format!("removing it leaves {}", datastore.show()));
    }
    Ok(())
}

/// Whether an object holds only what can never be removed.
fn is_permanent(members: &[Node], object: &Value) -> bool {
    members.iter().filter_map(|node| Some((node, object.get(node.name())?))).all(|(node, value)| match value {
        _ if node.is_leaf() => node.is_permanent(value),
        Value::Array(entries) => entries.iter().all(|entry| {
            let mut rest = entry.clone();
            node.keys().for_each(|key| drop(rest.as_object_mut().unwrap().remove(key.name())));
            node.is_permanent(entry) && is_permanent(node.members(), &rest)
        }),
        _ => is_permanent(node.members(), value),
    })
}

/// Where each member lives on the device.
fn places(table: &Table) -> BTreeMap<String, String> {
    let mut places = BTreeMap::<String, String>::new();
    for target in MODEL.targets(table).unwrap() {
        places.entry(target.member).or_default().extend(target.elements.iter().map(|(_, name, _)| name.as_str()));
    }
    places
}

fn leaves(members: &[Node], prefix: &str, found: &mut BTreeSet<String>) {
    for node in members {
        let name = format!("{prefix}.{}", node.name());
        if node.kind().is_none() {
            leaves(node.members(), &name, found);
        } else if node.sample_values().iter().any(|value| Some(value) != node.hidden_default()) {
            found.insert(name);
        }
    }
}

fn cross_off(intent: &Value, name: &str, untouched: &mut BTreeSet<String>) {
    untouched.remove(name);
    match intent {
        Value::Array(items) => items.iter().for_each(|item| cross_off(item, name, untouched)),
        Value::Object(members) => {
            members.iter().for_each(|(key, it)| cross_off(it, &format!("{name}.{key}"), untouched))
        }
        _ => {}
    }
}
