//! From what a device holds to intent that asks for no change to it.
//!
//! Every family is checked and compared as a plan would, and whatever stands in the way is left out and named. So the
//! first plan is empty even for a device that holds what the provider would refuse to write.

use std::collections::{BTreeMap, BTreeSet};

use linecard_intent::{
    Claim, DEVICE_DEFAULTS, Field, FingerprintKey, Goal, Layer, Leaves, Model, ObjectName, Origin, Path, Policy,
    Problem, Rank, Scrubber, SecretIndex, Secrets, Stage, StandIns, State, Vault, assemble, flatten, holds_secret,
    locate, masked_path,
};
use linecard_sandbox::{CallError, Device, ProviderError};
use serde_json::{Map, Value};

use crate::check::check;
use crate::crew::{Crew, call, provider_failure};
use crate::lineup::Family;
use crate::{DeviceSnapshot, Lineup};

/// A provider names one fault at a time. A family with more than this is left out whole.
const MAX_ROUNDS: usize = 256;

/// Places read as `family.list[key=value].leaf`. Nothing here holds a secret.
#[derive(Debug, Default)]
pub struct Imported {
    /// By family.
    pub intent: Map<String, Value>,
    /// Left out because they are secrets, hold one, or do not read back as they are written.
    pub secrets: BTreeSet<String>,
    /// The native names that no key models, under the entry that holds them.
    pub unmodelled: BTreeMap<String, BTreeSet<String>>,
    /// What the device holds and intent cannot say, with the reason.
    pub refused: BTreeMap<String, String>,
}

impl DeviceSnapshot {
    pub async fn import(&self, lineup: &Lineup, is_wanted: impl Fn(&str) -> bool) -> Imported {
        let crew = Crew::new(None, Scrubber::default());
        let mut importer = Importer { lineup, device: &self.device, crew, imported: Imported::default() };
        for family in lineup.families().filter(|family| is_wanted(&family.name)) {
            if let Some(Ok(state)) = self.families.get(&family.name) {
                importer.family(family, state).await;
            }
        }
        for (family, failure) in self.failures().filter(|(family, _)| is_wanted(family)) {
            importer.imported.refused.insert(family.to_owned(), format!("it could not be read: {failure}"));
        }
        importer.imported
    }
}

struct Importer<'a> {
    lineup: &'a Lineup,
    device: &'a Device,
    crew: Crew,
    imported: Imported,
}

/// A branch to leave out, and why.
type Obstacle = (Path, String);

impl Importer<'_> {
    async fn family(&mut self, family: &Family, sealed: &State) {
        for item in &sealed.unmodelled {
            self.imported.unmodelled.entry(place(family, &item.within)).or_default().insert(item.name.clone());
        }
        let mut leaves = flatten(&family.shape, &sealed.config);
        let secret = leaves.iter().filter(|(path, value)| holds_secret(value) || family.shape.is_write_only(path));
        // A device that took the place of this one would get the account with no password.
        let secret = secret.map(|(path, _)| family.shape.account_around(path).unwrap_or_else(|| path.clone()));
        let unread = sealed.unmodelled.iter().map(|item| &item.within);
        let mut incomplete: BTreeSet<_> = unread.filter(|entry| is_bare(&leaves, entry)).cloned().collect();
        for path in secret.collect::<Vec<_>>() {
            if take_branch(&mut leaves, &path) {
                self.imported.secrets.insert(place(family, &path));
                incomplete.extend(path.enclosing_entries().last());
            }
        }
        let mut observed = sealed.clone();
        StandIns::new(&SecretIndex::default(), &mut Secrets::default(), |_, seed| seed.to_owned()).fill(&mut observed);

        for round in 1.. {
            if leaves.is_empty() {
                return;
            }
            let mut obstacles = self.obstacles(family, &leaves, &observed).await;
            if obstacles.is_empty() {
                obstacles = self.stumps(family, leaves.clone(), &observed, std::mem::take(&mut incomplete)).await;
            }
            let Some((_, first_reason)) = obstacles.first().cloned() else { break };
            let before = leaves.len();
            for (path, reason) in obstacles {
                if take_branch(&mut leaves, &path) {
                    self.imported.refused.insert(place(family, &path), reason);
                }
            }
            if leaves.len() == before || round == MAX_ROUNDS {
                self.imported.refused.insert(family.name.clone(), first_reason);
                return;
            }
        }
        self.imported.intent.insert(family.name.clone(), assemble(&leaves));
    }

    async fn obstacles(&mut self, family: &Family, leaves: &Leaves, observed: &State) -> Vec<Obstacle> {
        let document = assemble(leaves);
        let mut vault = Vault::new(FingerprintKey::new(rand::random()), Scrubber::default());
        let claims = [claim(family, document.clone())];
        let Some(checked) = check(self.lineup, &claims, &Secrets::default(), &mut vault).await.pop() else {
            return Vec::new();
        };
        let Some(intent) = checked.families.get(&family.name) else {
            return blame(&checked.problems, family, leaves, &document);
        };
        let desired = assemble(intent.leaves.iter().map(|(path, leaf)| (path, &leaf.value)));
        let goal = Goal { family: family.name.clone(), desired, removals: Vec::new() };
        match call!(self.crew, &family.provider, diff(self.device, &goal, &observed.config)) {
            Ok(changes) => changes.into_iter().map(|it| (it.path, "it would be written anew".to_owned())).collect(),
            Err(CallError::Provider(ProviderError::InvalidIntent { path, message })) => vec![(path, message)],
            Err(error) => vec![(Path::default(), provider_failure(&family.provider, &error).to_string())],
        }
    }

    /// Those of the `incomplete` entries that are only accepted because the device has them already. On the switch that
    /// replaces it, each would fail its whole family.
    async fn stumps(
        &mut self,
        family: &Family,
        mut leaves: Leaves,
        observed: &State,
        mut incomplete: BTreeSet<Path>,
    ) -> Vec<Obstacle> {
        let whole = flatten(&family.shape, &observed.config);
        let lacking = |entries: &BTreeSet<Path>| {
            let is_gone =
                |path: &Path| entries.contains(path) || path.enclosing_entries().any(|it| entries.contains(&it));
            let mut config = assemble(whole.iter().filter(|(path, _)| !is_gone(path)));
            observed.config.get(DEVICE_DEFAULTS).inspect(|defaults| config[DEVICE_DEFAULTS] = Value::clone(defaults));
            config
        };
        let mut stumps = Vec::new();
        incomplete.retain(|entry| leaves.contains_key(entry));
        while !incomplete.is_empty()
            && let Some((path, message)) = self.objection(family, &leaves, lacking(&incomplete)).await
            && let Some(entry) = incomplete.iter().rfind(|entry| entry.contains(&path)).cloned()
        {
            incomplete.remove(&entry);
            let mut complete = leaves.clone();
            complete.extend(whole.clone().into_iter().filter(|(path, _)| entry.contains(path)));
            // What cannot be created even when complete, such as a port, is there on any such switch.
            if is_bare(&leaves, &entry)
                || self.objection(family, &complete, lacking(&[entry.clone()].into())).await.is_none()
            {
                take_branch(&mut leaves, &entry);
                stumps.push((entry, format!("it could not be created without what is left out of it: {message}")));
            }
        }
        stumps
    }

    /// Why the provider would not take a device from `observed` to `leaves`.
    async fn objection(&mut self, family: &Family, leaves: &Leaves, observed: Value) -> Option<Obstacle> {
        let goal = Goal { family: family.name.clone(), desired: assemble(leaves), removals: Vec::new() };
        match call!(self.crew, &family.provider, diff(self.device, &goal, &observed)) {
            Err(CallError::Provider(ProviderError::InvalidIntent { path, message })) => Some((path, message)),
            _ => None,
        }
    }
}

/// Whether this is an entry with nothing but its keys.
fn is_bare(leaves: &Leaves, entry: &Path) -> bool {
    entry.is_entry() && leaves.range(entry..).take_while(|(path, _)| entry.contains(path)).take(2).count() == 1
}

/// For each problem, the leaves within its field, or else the innermost leaf around it.
fn blame(problems: &[Problem], family: &Family, leaves: &Leaves, document: &Value) -> Vec<Obstacle> {
    let root = Field::default().member(&family.name);
    let fields: Vec<_> = leaves.keys().map(|path| (path, locate(document, path, root.clone()))).collect();
    let mut obstacles = Vec::new();
    for Problem { field, message, .. } in problems {
        let within: Vec<_> = fields.iter().filter(|(_, own)| own.0.starts_with(&field.0)).collect();
        let around = fields.iter().rfind(|(_, own)| within.is_empty() && field.0.starts_with(&own.0));
        let blamed: Vec<_> = within.into_iter().chain(around).map(|(path, _)| (*path).clone()).collect();
        let blamed = if blamed.is_empty() || *field == root { vec![Path::default()] } else { blamed };
        obstacles.extend(blamed.into_iter().map(|path| (path, message.clone())));
    }
    obstacles
}

/// Whether there was anything to take. A path into a list that is owned whole takes that list.
fn take_branch(leaves: &mut Leaves, branch: &Path) -> bool {
    let before = leaves.len();
    leaves.retain(|path, _| !(branch.contains(path) || !path.is_entry() && path.overlaps(branch)));
    leaves.len() < before
}

fn place(family: &Family, path: &Path) -> String {
    if path.0.is_empty() { family.name.clone() } else { format!("{}.{}", family.name, masked_path(path)) }
}

fn claim(family: &Family, document: Value) -> Claim {
    let object = ObjectName::new("DeviceConfig", "imported");
    let origin = Origin { object: object.clone(), rank: Rank::Config, field: Field::default() };
    Claim {
        object,
        uid: String::new(),
        edition: String::new(),
        model: Model::Native,
        families: [(family.name.clone(), Field::default().member(&family.name))].into(),
        layers: vec![Layer { origin, families: Map::from_iter([(family.name.clone(), document)]) }],
        problems: Vec::new(),
        rests_on: Vec::new(),
        policy: Policy::default(),
        stage: Stage::Active,
        prerequisite: false,
        retry: None,
        shown_applied: BTreeMap::new(),
    }
}
