//! The least engine that the planning rules can run in.

use std::collections::{BTreeMap, BTreeSet};

use jiff::Timestamp;
use linecard_intent::plan::{Aim, FamilyPlan, Observed, Party, Terms, enrol, next_batch, restrain};
use linecard_intent::*;
use serde_json::{Map, Value, json};

pub(crate) const FAMILY: &str = "house";

pub(crate) fn shape() -> Shape {
    let list = |keys: Value, members: Value| json!({"type": "array", "x-linecard-keys": keys, "items": {"type": "object", "properties": members}});
    let id = json!({"type": "integer", "minimum": 1, "maximum": 99});
    let text = json!({"type": "string"});
    let mut rules = list(json!(["id"]), json!({"id": id, "action": text, "who": text}));
    rules["x-linecard-whole"] = true.into();
    rules["items"]["required"] = json!(["action"]);
    let lamps = list(json!(["id"]), json!({"id": id, "colour": text}));
    Shape::new(json!({"type": "object", "properties": {
        "name": text,
        "tags": {"type": "array", "items": text},
        "door": {"type": "object", "properties": {
            "colour": text,
            "code": {"type": "string", "maxLength": 12, "x-linecard-secret": true, "writeOnly": true},
        }},
        "guests": list(json!(["word"]), json!({"word": {"type": "string", "x-linecard-secret": true}, "floor": id})),
        "rooms": list(json!(["id"]), json!({"id": id, "name": text, "floor": id, "lamps": lamps})),
        "rules": rules,
    }}))
    .unwrap()
}

pub(crate) fn vault() -> Vault {
    Vault::new(FingerprintKey::new([7; FingerprintKey::BYTES]), Scrubber::default())
}

pub(crate) fn path(text: &str) -> Path {
    text.parse().unwrap()
}

fn layer(name: &str, document: Value) -> Layer {
    let origin = Origin { object: ObjectName::new("Config", name), rank: Rank::Config, field: Field::dotted("spec") };
    Layer { origin, families: Map::from_iter([(FAMILY.to_owned(), document)]) }
}

/// Layers are named `0`, `1` and so on. The Secret `door` has the key `code`.
pub(crate) fn merged(documents: &[Value]) -> Result<FamilyIntent, Vec<Problem>> {
    let layers: Vec<_> = documents.iter().enumerate().map(|(at, it)| layer(&at.to_string(), it.clone())).collect();
    merge_layers(&layers, &mut vault())
}

fn merge_layers(layers: &[Layer], vault: &mut Vault) -> Result<FamilyIntent, Vec<Problem>> {
    let reference = SecretKeyRef { name: "door".into(), key: "code".into() };
    let secrets = Secrets { namespace: "home".into(), values: [(reference, Ok("open-sesame".into()))].into() };
    let admitted = layers.iter().map(|layer| {
        Ok((layer.origin.clone(), admit(&shape(), &layer.origin, FAMILY, &layer.families[FAMILY], &secrets, vault)?))
    });
    let admitted: Vec<_> = admitted.collect::<Result<_, Vec<Problem>>>()?;
    merge(&shape(), FAMILY, &admitted, vault)
}

pub(crate) fn claim(name: &str, document: Value) -> Claim {
    let claim = Claim::native(ObjectName::new("Config", name), document.to_string(), vec![layer(name, document)]);
    Claim { uid: name.to_owned(), ..claim }
}

pub(crate) fn with(mut claim: Claim, change: impl FnOnce(&mut Claim)) -> Claim {
    change(&mut claim);
    claim
}

#[derive(Default)]
pub(crate) struct Toy {
    pub(crate) device: Leaves,
    pub(crate) ledger: Ledger,
    pub(crate) holds: Vec<Hold>,
    pub(crate) provider: &'static str,
    /// The process dies after the device takes a write.
    pub(crate) crashes: bool,
    pub(crate) now: Timestamp,
}

#[derive(Debug, Default)]
pub(crate) struct Outcome {
    pub(crate) written: Vec<String>,
    pub(crate) standing: Vec<(String, Cause, Fate)>,
    pub(crate) conflicts: Vec<String>,
}

impl Toy {
    pub(crate) fn holding(config: Value) -> Self {
        Self { device: flatten(&shape(), &config), ..Self::default() }
    }

    pub(crate) fn config(&self) -> Value {
        assemble(&self.device)
    }

    pub(crate) fn edit(&mut self, config: Value) {
        self.device.extend(flatten(&shape(), &config));
    }

    pub(crate) fn left_behind(&self) -> Vec<String> {
        let lists = self.ledger.claims.values().flat_map(|record| record.left_behind.values());
        lists.flatten().map(ToString::to_string).collect()
    }

    pub(crate) fn run(&mut self, claims: &[Claim]) -> Outcome {
        let (shape, mut vault, mut outcome) = (shape(), vault(), Outcome::default());
        let checked: Vec<_> = claims.iter().map(|claim| check(claim, &mut vault)).collect();
        let parties = enrol(&mut self.ledger, claims.iter().zip(&checked), Absentees::LetGo, false, self.now);
        loop {
            let (plan, changes) = self.plan(&shape, &parties, &mut vault);
            let mut plans = [plan];
            restrain(&mut plans, &vec![BTreeMap::new(); parties.len()], &parties, &self.ledger);
            let [plan] = &plans;
            let Some(batch) = next_batch(&plans, &parties, &BTreeSet::new()) else {
                plan.note_retired(&parties, &BTreeSet::new(), &mut self.ledger);
                let standing = plan
                    .decisions
                    .iter()
                    .map(|it| (it.path().to_string(), it.difference.cause, it.difference.fate.clone()));
                outcome.standing = standing.collect();
                outcome.conflicts =
                    (0..parties.len()).flat_map(|it| plan.conflicts(it)).map(ToString::to_string).collect();
                return outcome;
            };
            for write in &batch.writes {
                plan.note_sending(write, &parties, &mut self.ledger);
                for change in plan.to_send(write).into_iter().map(|position| &changes[position]) {
                    assert!(!outcome.written.contains(&change.path.to_string()), "{} is written twice", change.path);
                    outcome.written.push(change.path.to_string());
                    self.take(change);
                }
                if self.crashes {
                    return outcome;
                }
                let after = plan.aim().observed().then(&shape, &self.state(), &mut vault);
                let record = self.ledger.families.get_mut(FAMILY).unwrap();
                plan.note_verified(plan.select(write), &shape, &after, record, self.now);
            }
        }
    }

    fn state(&self) -> State {
        State { config: self.config(), unmodelled: Vec::new() }
    }

    fn plan(&mut self, shape: &Shape, parties: &[Party], vault: &mut Vault) -> (FamilyPlan, Vec<Change>) {
        let state = self.state();
        let record = self.ledger.families.entry(FAMILY.to_owned()).or_default();
        let observed = Observed::new(FAMILY, shape, &state, parties, record, vault);
        let aim = Aim::new(FAMILY, shape, parties, record, observed);
        let changes = diff(&self.device, aim.goal(), vault);
        let sealed = changes.iter().map(|change| aim.observed().seal_change(shape, change, vault)).collect();
        let needs = &BTreeSet::new();
        let terms = Terms { shape, needs, holds: &self.holds, provider: self.provider, approved: false, now: self.now };
        let plan = FamilyPlan::new(aim, sealed, parties, record, &terms).unwrap();
        plan.note_findings(record);
        (plan, changes)
    }

    /// The door's code is stored hashed, and a new room gets a floor by itself.
    fn take(&mut self, change: &Change) {
        let Some(value) = change.after.clone() else {
            return self.device.retain(|path, _| !change.path.contains(path));
        };
        let hashed = (change.path == path("door.code")).then(|| digest([value.to_string()]).into());
        self.device.insert(change.path.clone(), hashed.unwrap_or(value));
        if change.path.is_entry() && change.path.0.len() == 1 && change.path.0[0].name == "rooms" {
            self.device.entry(change.path.join(Step::member("floor"))).or_insert(1.into());
        }
    }
}

fn check(claim: &Claim, vault: &mut Vault) -> Checked {
    let outcome = match merge_layers(&claim.layers, vault) {
        _ if claim.stage == Stage::Removing => Ok(BTreeMap::new()),
        merged => merged.map(|intent| [(FAMILY.to_owned(), intent)].into()),
    };
    Checked::new(claim.object.clone(), outcome)
}

/// Changing the door's colour would lock us out.
fn diff(device: &Leaves, goal: Goal, vault: &Vault) -> Vec<Change> {
    let desired = flatten(&shape(), &vault.unseal(goal.desired).unwrap()).into_iter().map(|(at, it)| (at, Some(it)));
    let removals = goal.removals.iter().map(|at| (vault.unseal_path(at).unwrap(), None));
    let change = |(at, after): (Path, Option<Value>)| {
        let impact = if at == path("door.colour") { Impact::Lockout } else { Impact::Routine };
        Change { before: device.get(&at).cloned(), path: at, after, impact, note: None }
    };
    desired.chain(removals).map(change).filter(|change| change.before != change.after).collect()
}
