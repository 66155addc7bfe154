//! Intent generated from a provider's tables: each key is written to a lab device, read back and removed.
//!
//! The provider runs natively, as the sandbox would only add time. Samples share a device where they can, and a batch
//! that fails is split until its faults stand alone. `LINECARD_FAMILIES=vlan,bgp` narrows it.

mod eos;
mod nxos;
mod sonic;
mod web;

use std::collections::BTreeSet;
use std::{env, thread};

use linecard_sdk::samples::{self, Sample};
use linecard_sdk::table::{Node, Table};
use linecard_sdk::{Device, Driver, Goal, Provider, State};
use parking_lot::Mutex;
use serde_json::{Value, json};

const MOST_PROBLEMS_SHOWN: usize = 60;

/// A provider on a fresh lab device.
pub(crate) trait Rig: Sized {
    type Driver: Driver;

    /// The device has all that the family's samples refer to.
    fn start(family: &str) -> Self;

    fn provider(&self) -> &Provider<Self::Driver>;

    /// Carries out a goal's changes.
    fn apply(
        &self,
        goal: &Goal,
        observed: &Value,
        changes: &[linecard_sdk::Change],
    ) -> Result<(), linecard_sdk::Error> {
        self.provider().apply(&Device::default(), goal, observed, changes, None)
    }

    /// Sees each intent once the device holds it.
    fn note(&self, _family: &str, _intent: &Value) {}

    fn fetch(&self, family: &str) -> Result<State, String> {
        let states = self.provider().fetch(&Device::default(), &[family], true);
        states.and_then(|mut states| states.remove(0)).map_err(|error| format!("{error:?}"))
    }

    /// As the engine does it. Write-only leaves may go on differing.
    fn reach(&self, table: &Table, goal: &Goal) -> Result<State, String> {
        let (provider, device, observed) = (self.provider(), Device::default(), self.fetch(&goal.family)?.config);
        let explain = |error| format!("{error:?}");
        self.apply(goal, &observed, &provider.diff(&device, goal, &observed).map_err(explain)?).map_err(explain)?;
        let state = self.fetch(&goal.family)?;
        let mut remaining = provider.diff(&device, goal, &state.config).map_err(explain)?;
        remaining.retain(|change| change.after.is_none() || !table.is_write_only(&change.path));
        remaining.first().map_or(Ok(state), |change| Err(format!("it does not converge: {change:?}")))
    }
}

fn is_chosen(family: &str) -> bool {
    env::var("LINECARD_FAMILIES").ok().is_none_or(|chosen| chosen.split(',').any(|name| name == family))
}

#[track_caller]
fn report(problems: &[String]) {
    let shown = &problems[..problems.len().min(MOST_PROBLEMS_SHOWN)];
    assert!(problems.is_empty(), "{} problems:\n{}", problems.len(), shown.join("\n"));
}

/// `unsampled` names the members that stand for others, and that tests of their own cover.
pub(crate) fn try_every_key<R: Rig>(unsampled: fn(&str) -> bool) {
    let families = R::start("").provider().families;
    let waiting = Mutex::new(families.iter().map(|family| family.name).filter(|name| is_chosen(name)));
    let (next, problems) = (|| waiting.lock().next(), Mutex::new(Vec::new()));
    thread::scope(|scope| {
        for _ in 0..thread::available_parallelism().unwrap().get() {
            scope.spawn(|| {
                while let Some(family) = next() {
                    let found = try_family::<R>(family, unsampled);
                    problems.lock().extend(found);
                }
            });
        }
    });
    report(&problems.into_inner());
}

/// Reads every family, and shows that what was read is intent that plans nothing. Gives the families, and the names of
/// what none of them models.
pub(crate) fn read_everything(rig: &impl Rig) -> (Value, BTreeSet<String>) {
    let (provider, mut families, mut unmodelled) = (rig.provider(), json!({}), BTreeSet::new());
    for family in provider.families.iter().map(|family| family.name) {
        let state = rig.fetch(family).unwrap();
        let desired = provider.normalize(family, state.config.clone()).unwrap();
        let goal = Goal { family: family.into(), desired, removals: Vec::new() };
        assert_eq!(provider.diff(&Device::default(), &goal, &state.config), Ok(Vec::new()), "{family}");
        unmodelled.extend(state.unmodelled.into_iter().map(|it| it.name));
        families[family] = state.config;
    }
    (families, unmodelled)
}

fn try_family<R: Rig>(family: &str, unsampled: fn(&str) -> bool) -> Vec<String> {
    let table = R::start(family).provider().table(family, &Device::default()).unwrap();
    let mut waiting = few_of_each(samples::samples(&table));
    let (mut untouched, mut problems) = (BTreeSet::new(), Vec::new());
    add_leaves(&table.members, "", &mut untouched);
    waiting.iter().for_each(|sample| cross_off(&sample.intent, "", &mut untouched));
    problems.extend(untouched.iter().filter(|it| !unsampled(it)).map(|it| format!("{family}{it}: no sample sets it")));
    while !waiting.is_empty() {
        let mut merged = json!({});
        let batch: Vec<_> =
            waiting.extract_if(.., |sample| merge(&table.members, &mut merged, &sample.intent)).collect();
        try_batch::<R>(&table, &batch, &mut problems);
    }
    problems
}

/// The first, the middle and the last sample of each member. The words between come from the vendor's model as they are.
fn few_of_each(samples: Vec<Sample>) -> Vec<Sample> {
    let members = samples.chunk_by(|one, next| one.member == next.member);
    let few =
        members.flat_map(|all| BTreeSet::from([0, all.len() / 2, all.len() - 1]).into_iter().map(|at| all[at].clone()));
    few.collect()
}

fn try_batch<R: Rig>(table: &Table, batch: &[Sample], problems: &mut Vec<String>) {
    let mut intent = json!({});
    batch.iter().for_each(|sample| assert!(merge(&table.members, &mut intent, &sample.intent)));
    match (round_trip(&R::start(table.family), table, intent), batch) {
        (Ok(()), _) => {}
        (Err(problem), [only]) => {
            problems.push(format!("{}.{}: {problem}\n    {}", table.family, only.member, only.intent))
        }
        (Err(_), _) if problems.len() > MOST_PROBLEMS_SHOWN / 10 => {}
        (Err(_), _) => batch.chunks(batch.len().div_ceil(2)).for_each(|half| try_batch::<R>(table, half, problems)),
    }
}

fn round_trip(rig: &impl Rig, table: &Table, intent: Value) -> Result<(), String> {
    let (family, provider) = (table.family.to_owned(), rig.provider());
    let normalize = |intent| provider.normalize(&family, intent).map_err(|error| format!("{error:?}"));
    let configured = |mut state: State| {
        state.config.as_object_mut().unwrap().remove(State::DEFAULTS);
        state.config
    };
    let (desired, before) = (normalize(intent)?, rig.fetch(&family)?);
    let written = samples::paths(table, &desired);
    let state = rig.reach(table, &Goal { family: family.clone(), desired: desired.clone(), removals: Vec::new() })?;
    rig.note(&family, &desired);
    if let Some(stray) = state.unmodelled.iter().find(|it| !before.unmodelled.contains(it)) {
        return Err(format!("what was written is not all modelled: {stray:?}"));
    }
    let read = configured(state);
    if normalize(read.clone())? != read {
        return Err(format!("what was read is not normalised: {read}"));
    }
    let earlier = samples::paths(table, &configured(before));
    let removals = written.into_iter().filter(|path| !earlier.contains(path)).collect();
    let left = configured(rig.reach(table, &Goal { family, desired: json!({}), removals })?);
    let is_stray = |path: &linecard_sdk::Path| !earlier.contains(path) && !table.is_permanent(&left, path);
    samples::paths(table, &left)
        .into_iter()
        .find(is_stray)
        .map_or(Ok(()), |it| Err(format!("removing it leaves {it:?}")))
}

/// Adds a sample to an object, unless they disagree.
fn merge(members: &[Node], object: &mut Value, sample: &Value) -> bool {
    let mut merged = Vec::new();
    for (name, value) in sample.as_object().unwrap() {
        let node = members.iter().find(|node| node.name() == name).unwrap();
        let Some(mut held) = object.get(name).cloned() else {
            merged.push((name, value.clone()));
            continue;
        };
        let agrees = match (held.as_array_mut(), node.kind()) {
            (_, Some(_)) => held == *value,
            (None, None) => merge(node.members(), &mut held, value),
            (Some(entries), None) => {
                let entry = &value[0];
                match entries.iter_mut().find(|it| node.keys().all(|key| it[key.name()] == entry[key.name()])) {
                    Some(same) => merge(node.members(), same, entry),
                    None => {
                        entries.push(entry.clone());
                        true
                    }
                }
            }
        };
        if !agrees {
            return false;
        }
        merged.push((name, held));
    }
    merged.into_iter().for_each(|(name, value)| object[name] = value);
    true
}

fn add_leaves(members: &[Node], prefix: &str, found: &mut BTreeSet<String>) {
    for node in members {
        let name = format!("{prefix}.{}", node.name());
        if node.kind().is_some() { found.extend([name]) } else { add_leaves(node.members(), &name, found) }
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
