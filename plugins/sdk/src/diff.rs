//! The leaves of a goal that differ in meaning from what a device holds.

use std::collections::BTreeMap;

use serde_json::Value;

use crate::entries::{Entries, items};
use crate::kind::{Shape, Vlans};
use crate::table::{Form, Node, Table, find};
use crate::trail::Trail;
use crate::{Device, Error, Impact, Path, State, Step, normalize, prerequisites};

/// What the host wants of one family.
#[derive(Clone, Debug, Default)]
pub struct Goal {
    /// The family's name.
    pub family: String,
    /// The leaves to have.
    pub desired: Value,
    /// The leaves and entries to be rid of.
    pub removals: Vec<Path>,
}

/// One leaf that differs.
#[derive(Clone, Debug, PartialEq)]
pub struct Change {
    /// The leaf, or the entry whose existence changes.
    pub path: Path,
    /// What the device holds.
    pub before: Option<Value>,
    /// What it should hold.
    pub after: Option<Value>,
    /// What the change may do to a network in service.
    pub impact: Impact,
    /// A sentence for whoever reviews the plan.
    pub note: Option<String>,
}

/// A change, as a table's [`assess`](Node::assess) hook sees it.
pub struct Review<'a> {
    /// The device.
    pub device: &'a Device,
    /// The change itself.
    pub change: &'a Change,
    /// The members between the row that has the hook and the leaf, as `ipv4.address`. Empty at that row.
    pub below: &'a str,
    /// What the device holds in the entry nearest to that row, or in the family. Null if the entry is new.
    pub entry: &'a Value,
    /// What the device holds in the whole family.
    pub observed: &'a Value,
    /// What is wanted of the whole family.
    pub desired: &'a Value,
}

pub(crate) struct Differences {
    pub(crate) changes: Vec<Change>,
    /// Whether writing some change depends on other members, so that only a rehearsal shows if it can be done.
    pub(crate) entangled: bool,
}

pub(crate) fn diff(table: &Table, device: &Device, goal: &Goal, observed: &Value) -> Result<Differences, Error> {
    let found = Differences { changes: Vec::new(), entangled: false };
    let mut differ = Differ { device, desired: &goal.desired, observed, found };
    let held = Held { configured: Some(observed), defaults: observed.get(State::DEFAULTS) };
    differ.compare_members(&table.members, None, &goal.desired, held)?;
    let removals: Vec<&[Step]> = goal.removals.iter().map(Vec::as_slice).collect();
    differ.remove_members(&table.members, None, &removals, observed);
    prerequisites::keep(table, goal, observed, &mut differ.found.changes)?;
    Ok(differ.found)
}

/// An object on the device.
#[derive(Clone, Copy)]
struct Held<'a> {
    configured: Option<&'a Value>,
    /// What the device says that its absent leaves mean.
    defaults: Option<&'a Value>,
}

/// A place in the document, and what the device holds in the object around it and in its entry.
#[derive(Clone, Copy)]
struct Place<'a> {
    trail: Trail<'a>,
    outer: Option<&'a Place<'a>>,
    siblings: &'a [Node],
    held_around: Option<&'a Value>,
    default: Option<&'a Value>,
    held_entry: Option<&'a Value>,
}

impl<'a> Place<'a> {
    fn new(outer: Option<&'a Self>, node: &'a Node, siblings: &'a [Node], around: Held<'a>) -> Self {
        let trail = Trail::member(outer.map(|outer| &outer.trail), node);
        let default = node.value_in(around.defaults);
        Self { trail, outer, siblings, held_around: around.configured, default, held_entry: None }
    }

    fn at_entry(self, entry: &'a Value, held_entry: Option<&'a Value>) -> Self {
        Self { trail: self.trail.at_entry(entry), held_entry, ..self }
    }

    fn outwards(&self) -> impl Iterator<Item = &Self> {
        std::iter::successors(Some(self), |place| place.outer)
    }

    fn held(&self) -> Option<&'a Value> {
        self.trail.node.value_in(self.held_around)
    }
}

struct Differ<'a> {
    device: &'a Device,
    desired: &'a Value,
    observed: &'a Value,
    found: Differences,
}

impl Differ<'_> {
    fn compare_members(
        &mut self,
        members: &[Node],
        outer: Option<&Place<'_>>,
        wanted: &Value,
        held: Held<'_>,
    ) -> Result<(), Error> {
        for (name, value) in wanted.as_object().into_iter().flatten() {
            let Some(node) = find(members, name).filter(|node| !node.is_key) else { continue };
            let place = Place::new(outer, node, members, held);
            if node.is_leaf() {
                self.compare_leaf(&place, value, wanted)?;
            } else if node.is_list() {
                self.compare_entries(&place, value)?;
            } else {
                check(&place.trail, value)?;
                let held = Held { configured: place.held(), defaults: place.default };
                self.compare_members(&node.members, Some(&place), value, held)?;
            }
        }
        Ok(())
    }

    fn compare_entries(&mut self, list: &Place<'_>, wanted: &Value) -> Result<(), Error> {
        let node = list.trail.node;
        let (held_entries, defaults) = (Entries::new(node, list.held()), Entries::new(node, list.default));
        for entry in items(Some(wanted)) {
            let held = held_entries.like(entry);
            if held == Some(entry) {
                continue;
            }
            let place = list.at_entry(entry, held);
            check(&place.trail, entry)?;
            if held.is_none() {
                self.expect_available(&place.trail)?;
                // The host hides a secret key from `normalize`, so this is the first sight of it.
                for key in node.keys().filter(|key| key.secret) {
                    let mut value = key.value_in(Some(entry)).cloned().unwrap_or_default();
                    normalize::member(&Trail::member(Some(&list.trail), key), &mut value)?;
                }
                self.record(&place, None, Some(keys_of(node, entry)));
            }
            let held = Held { configured: held, defaults: defaults.like(entry) };
            self.compare_members(&node.members, Some(&place), entry, held)?;
        }
        Ok(())
    }

    fn compare_leaf(&mut self, place: &Place<'_>, wanted: &Value, around: &Value) -> Result<(), Error> {
        let node = place.trail.node;
        if node.same(Some(wanted), place.held().or(place.default)) {
            return Ok(());
        }
        self.expect_available(&place.trail)?;
        // Layers were normalised one by one, and without their secrets.
        normalize::member(&place.trail, &mut wanted.clone())?;
        if let Some(rival) = rivals(place, Some(around)).next().filter(|_| node.is_set(Some(wanted))) {
            return Err(place.trail.invalid(format!("cannot be set together with {rival}")));
        }
        self.check_inside(&place.trail, wanted)?;
        self.record(place, place.held().cloned(), Some(wanted.clone()));
        Ok(())
    }

    /// Runs the checks on a leaf, which may be a list owned whole.
    fn check_inside(&self, trail: &Trail<'_>, value: &Value) -> Result<(), Error> {
        let node = trail.node;
        if node.is_set(Some(value)) {
            self.expect_available(trail)?;
        }
        if node.kind().is_some() {
            return check(trail, value);
        }
        for object in if node.is_list() { items(Some(value)) } else { std::slice::from_ref(value) } {
            let trail = trail.at_entry(object);
            check(&trail, object)?;
            for (member, value) in node.members.iter().filter_map(|it| Some((it, object.get(it.name())?))) {
                self.check_inside(&Trail::member(Some(&trail), member), value)?;
            }
        }
        Ok(())
    }

    fn remove_members(&mut self, members: &[Node], outer: Option<&Place<'_>>, paths: &[&[Step]], held: &Value) {
        let mut by_step: BTreeMap<&Step, Vec<&[Step]>> = BTreeMap::new();
        for (step, rest) in paths.iter().filter_map(|path| path.split_first()) {
            by_step.entry(step).or_default().push(rest);
        }
        let mut lists: BTreeMap<&str, Entries<'_>> = BTreeMap::new();
        for (step, rests) in by_step {
            let Some(node) = find(members, &step.name).filter(|node| !node.is_key) else { continue };
            let place = Place::new(outer, node, members, Held { configured: Some(held), defaults: None });
            let Some(value) = place.held() else { continue };
            let is_named = rests.iter().any(|rest| rest.is_empty());
            if node.is_leaf() {
                let stays = node.is_permanent(value) || stays_implied(&place, paths);
                if is_named && step.keys.is_empty() && node.is_set(Some(value)) && !stays {
                    self.record(&place, Some(value.clone()), None);
                }
            } else if node.is_list() {
                let entries = lists.entry(node.name()).or_insert_with(|| Entries::new(node, Some(value)));
                let Some((_, entry)) = entries.named(step) else { continue };
                let place = place.at_entry(entry, Some(entry));
                if is_named && !node.is_permanent(entry) {
                    self.record(&place, Some(step.key_object()), None);
                }
                self.remove_members(&node.members, Some(&place), &rests, entry);
            } else {
                self.remove_members(&node.members, Some(&place), &rests, value);
            }
        }
    }

    fn expect_available(&self, trail: &Trail<'_>) -> Result<(), Error> {
        if trail.node.is_available() {
            return Ok(());
        }
        let names: Vec<String> = trail.path().into_iter().map(|step| step.name).collect();
        let name = names.join(".");
        let first = trail.node.routes.iter().map(|route| route.since).min().flatten();
        let mut features = trail.node.routes.iter().flat_map(|route| &route.features);
        Err(Error::Unsupported(match first.zip(self.device.release) {
            Some((first, release)) if release < first => {
                format!("{name} needs release {first} or later, and the device runs {release}")
            }
            _ if let Some((feature, _)) = features.find(|(feature, wanted)| *wanted && !self.device.has(feature)) => {
                format!("{name} is not available on this device, which lacks {feature}")
            }
            _ => format!("{name} is not available on this device"),
        }))
    }

    fn record(&mut self, place: &Place<'_>, before: Option<Value>, after: Option<Value>) {
        let node = place.trail.node;
        let is_new_entry = place.trail.entry.is_some() && before.is_none();
        // A port is in service whether or not the device lists any configuration for it.
        let is_new = |it: &Place<'_>| {
            it.held_entry.is_none() && it.trail.entry.is_some_and(|entry| !it.trail.node.is_permanent(entry))
        };
        let in_new_entry = place.outwards().any(is_new);
        let impact = node.impact.filter(|_| !is_new_entry && !in_new_entry).unwrap_or(Impact::Routine);
        let mut change = Change { path: place.trail.path(), before, after, impact, note: None };
        if let Some(lost) = lost_vlans(node, &change, place.default).filter(|_| !in_new_entry) {
            raise(&mut change, (Impact::Disruptive, format!("loses VLANs {lost}")));
        }
        if let Some(rival) = rivals(place, place.held_around).next().filter(|_| node.is_set(change.after.as_ref())) {
            raise(&mut change, (Impact::Routine, format!("replaces {rival}")));
        }
        self.assess(place, &mut change);
        self.found.entangled |= is_entangled(node);
        self.found.changes.push(change);
    }

    fn assess(&self, place: &Place<'_>, change: &mut Change) {
        for (depth, judge) in place.outwards().enumerate().filter(|(_, it)| !it.trail.node.assessors.is_empty()) {
            let names = change.path.iter().skip(change.path.len() - depth).map(|step| step.name.as_str());
            let below = names.collect::<Vec<_>>().join(".");
            let nearest = judge.outwards().find(|place| place.trail.entry.is_some());
            let entry = nearest.map_or(self.observed, |place| place.held_entry.unwrap_or(&Value::Null));
            for assess in &judge.trail.node.assessors {
                let Self { device, desired, observed, .. } = *self;
                if let Some(verdict) = assess(&Review { device, change, below: &below, entry, observed, desired }) {
                    raise(change, verdict);
                }
            }
        }
    }
}

fn check(trail: &Trail<'_>, value: &Value) -> Result<(), Error> {
    trail.node.checks.iter().try_for_each(|check| check(value)).map_err(|reason| trail.invalid(reason))
}

/// Whether a flag's container holds a sibling that is not among the removals.
fn stays_implied(flag: &Place<'_>, removals: &[&[Step]]) -> bool {
    let is_removed = |name| removals.iter().any(|path| path.first().is_some_and(|step| step.name == name));
    let mut siblings = flag.trail.node.implied_by.iter().filter_map(|name| find(flag.siblings, name));
    siblings.any(|sibling| sibling.is_set(sibling.value_in(flag.held_around)) && !is_removed(sibling.name()))
}

fn keys_of(list: &Node, entry: &Value) -> Value {
    list.keys().filter_map(|key| Some((key.name(), entry.get(key.name())?.clone()))).collect()
}

/// The other cases of a leaf's choice that `object` sets.
fn rivals<'a>(place: &'a Place<'a>, object: Option<&'a Value>) -> impl Iterator<Item = &'a str> {
    let nodes = place.trail.node.rivals.iter().filter_map(|name| find(place.siblings, name));
    nodes.filter(move |rival| rival.is_set(rival.value_in(object))).map(Node::name)
}

fn raise(change: &mut Change, (impact, note): (Impact, String)) {
    change.impact = change.impact.max(impact);
    change.note = Some(change.note.take().map(|earlier| format!("{earlier}; {note}")).unwrap_or(note));
}

fn lost_vlans(node: &Node, change: &Change, default: Option<&Value>) -> Option<Vlans> {
    let Shape::Vlans { .. } = node.kind()?.0 else { return None };
    let vlans =
        |value: &Option<Value>| value.as_ref().or(default).or(node.default.as_ref()).and_then(Vlans::from_value);
    Some(vlans(&change.before)?.without(&vlans(&change.after).unwrap_or_default())).filter(|lost| !lost.is_empty())
}

fn is_entangled(node: &Node) -> bool {
    let has_conditions = node.routes.is_empty() || node.routes.iter().any(|route| !route.tests.is_empty());
    has_conditions
        || !node.partners.is_empty()
        || match node.form {
            Form::Leaf(_) => node.routes.iter().any(|route| route.mentions().next().is_some()),
            Form::List => node.whole || !node.sightings.is_empty() || node.keys().any(|key| !key.required),
            _ => true,
        }
}
