//! Puts changes in order: the configurations that a device passes through, one for each request.

use std::collections::{BTreeMap, BTreeSet};

use serde_json::{Map, Value};

use crate::entries::{Entries, items};
use crate::table::{Node, Order, Table, find};
use crate::trail::invalid;
use crate::{Change, Error, Goal, Path, Step};

/// What a family holds after one request.
#[derive(Debug)]
pub struct Stage {
    /// In the shape of intent.
    pub config: Value,
    /// Members to send even if they did not change.
    pub resend: Vec<Path>,
}

/// The table's order, and then the steps within it.
type Moment = (i8, isize);

struct Edit {
    path: Path,
    value: Option<Value>,
    moment: Moment,
}

pub(crate) fn stages(table: &Table, goal: &Goal, observed: &Value, changes: &[Change]) -> Result<Vec<Stage>, Error> {
    let is_entry = |change: &&Change| change.path.last().is_some_and(|step| !step.keys.is_empty());
    let entries = changes.iter().filter(is_entry).map(|change| (change.path.as_slice(), change)).collect();
    let mut planner = Planner { table, desired: &goal.desired, observed, entries, plan: Plan::default() };
    changes.iter().try_for_each(|change| planner.add(change))?;
    Ok(planner.plan.into_stages(table, observed))
}

struct Planner<'a> {
    table: &'a Table,
    desired: &'a Value,
    observed: &'a Value,
    /// The changes that create or remove an entry.
    entries: BTreeMap<&'a [Step], &'a Change>,
    plan: Plan,
}

#[derive(Default)]
struct Plan {
    edits: Vec<Edit>,
    resend: Vec<(Moment, Path)>,
    /// What the device forgets, and when.
    cleared: Vec<Edit>,
    /// Flags to remove if none of the siblings that imply them is left.
    implied: BTreeSet<Path>,
}

impl Planner<'_> {
    fn add(&mut self, change: &Change) -> Result<(), Error> {
        let unknown = || invalid(change.path.clone(), "this family has no such key");
        let nodes = nodes_along(self.table, &change.path).ok_or_else(unknown)?;
        let (node, outer) = nodes.split_last().ok_or_else(unknown)?;
        let mut order = order_of(&nodes, change.after.as_ref());
        for length in 1..nodes.len() {
            let Some(entry) = change.path.get(..length).and_then(|path| self.entries.get(path)) else { continue };
            if entry.after.is_none() {
                return Ok(());
            }
            order = order.max(order_of(nodes.get(..length).unwrap_or_default(), entry.after.as_ref()));
        }
        let moment = (order, 0);
        let siblings = outer.last().map_or(self.table.members.as_slice(), |parent| &parent.members);
        self.add_steps(node, change, order);
        self.add_clearing(node, change, moment);
        if node.is_set(change.after.as_ref()) || !node.is_leaf() && change.after.is_some() {
            self.add_rivals(&nodes, change, moment);
        }
        for partner in node.partners.iter().filter(|name| **name != node.name).filter_map(|name| find(siblings, name)) {
            if change.after.is_some() {
                self.add_partner(partner, change, moment)?;
            } else if node.secret && partner.write_only && !partner.secret {
                // An encoding goes with its secret, even if it was the device that chose it.
                self.plan.edits.push(Edit { path: sibling(&change.path, partner.name()), value: None, moment });
            }
        }
        if !node.is_set(change.after.as_ref()) {
            self.add_implied(&nodes, change);
        }
        self.plan.edits.push(Edit { path: change.path.clone(), value: change.after.clone(), moment });
        Ok(())
    }

    fn add_steps(&mut self, node: &Node, change: &Change, order: i8) {
        if change.after.is_none() || node.steps.is_none() && !node.is_ordered() {
            return;
        }
        let [before, after] = [&change.before, &change.after].map(|value| comparable(node, value.as_ref()));
        let steps = node.steps.unwrap_or(make_room)(&before, &after);
        for (countdown, step) in (1..).zip(steps.into_iter().rev()) {
            let moment = (order, -countdown);
            self.plan.edits.push(Edit { path: change.path.clone(), value: Some(step.into()), moment });
        }
    }

    fn add_clearing(&mut self, node: &Node, change: &Change, moment: Moment) {
        for path in node.clears.iter().map(|name| sibling(&change.path, name)) {
            if let Some(held) = lookup(self.table, self.observed, &path) {
                self.plan.cleared.push(Edit { path, value: Some(held.clone()), moment });
            }
        }
    }

    /// Removes the other cases of each choice that the change lies in.
    fn add_rivals(&mut self, nodes: &[&Node], change: &Change, moment: Moment) {
        for (length, node) in (1..).zip(nodes) {
            let chosen = change.path.get(..length).unwrap_or_default();
            let removals = node.rivals.iter().map(|name| Edit { path: sibling(chosen, name), value: None, moment });
            self.plan.edits.extend(removals);
        }
    }

    fn add_implied(&mut self, nodes: &[&Node], change: &Change) {
        let scopes = std::iter::once(&self.table.members).chain(nodes.iter().map(|node| &node.members));
        for (length, (node, siblings)) in (1..).zip(nodes.iter().zip(scopes)) {
            let flags = siblings.iter().filter(|flag| flag.implied_by.contains(&node.name()));
            let paths = flags.map(|flag| sibling(change.path.get(..length).unwrap_or_default(), flag.name()));
            self.plan.implied.extend(paths.filter(|path| lookup(self.table, self.desired, path).is_none()));
        }
    }

    fn add_partner(&mut self, partner: &Node, change: &Change, moment: Moment) -> Result<(), Error> {
        let path = sibling(&change.path, partner.name());
        // What was read of a write-only leaf is not what was written, so it cannot be sent back.
        if partner.write_only {
            let value = lookup(self.table, self.desired, &path).or(partner.default.as_ref()).cloned();
            if value.is_none() && partner.secret && lookup(self.table, self.observed, &path).is_some() {
                return Err(invalid(change.path.clone(), format!("can only change along with {}", partner.name())));
            }
            self.plan.edits.push(Edit { path: path.clone(), value, moment });
        }
        self.plan.resend.push((moment, path));
        Ok(())
    }
}

impl Plan {
    fn into_stages(mut self, table: &Table, observed: &Value) -> Vec<Stage> {
        let mut first = Vec::new();
        for Edit { path, value, moment } in self.cleared {
            let afterwards = (moment.0, 1);
            for edit in self.edits.iter_mut().filter(|edit| edit.path.starts_with(&path)) {
                edit.moment = edit.moment.max(afterwards);
            }
            first.extend([Edit { path: path.clone(), value: None, moment }, Edit { path, value, moment: afterwards }]);
        }
        let edits: Vec<Edit> = first.into_iter().chain(self.edits).collect();
        let moments: BTreeSet<Moment> = edits.iter().map(|edit| edit.moment).collect();
        let mut config = observed.clone();
        let stage = |moment| {
            let due = edits.iter().filter(|edit| edit.moment == moment);
            patch(&table.members, &mut config, &due.map(|it| (it.path.as_slice(), &it.value)).collect::<Vec<_>>());
            let lapsed = self.implied.iter().filter(|flag| is_still_implied(table, &config, flag) == Some(false));
            let lapsed: Vec<Patch<'_>> = lapsed.map(|flag| (flag.as_slice(), &None)).collect();
            patch(&table.members, &mut config, &lapsed);
            let resend = self.resend.iter().filter(|(due, _)| *due == moment).map(|(_, path)| path.clone()).collect();
            Stage { config: config.clone(), resend }
        };
        moments.into_iter().map(stage).collect()
    }
}

fn is_still_implied(table: &Table, config: &Value, flag: &[Step]) -> Option<bool> {
    let is_set = |name: &&str| {
        let path = sibling(flag, name);
        let node = nodes_along(table, &path).and_then(|mut nodes| nodes.pop());
        node.is_some_and(|node| node.is_set(lookup(table, config, &path)))
    };
    Some(nodes_along(table, flag)?.last()?.implied_by.iter().any(is_set))
}

pub(crate) fn nodes_along<'t>(table: &'t Table, path: &[Step]) -> Option<Vec<&'t Node>> {
    let mut members = table.members.as_slice();
    path.iter().map(|step| find(members, &step.name).inspect(|node| members = &node.members)).collect()
}

fn order_of(nodes: &[&Node], after: Option<&Value>) -> i8 {
    let nearest = nodes.iter().rev().enumerate().find_map(|(distance, node)| Some((distance, node.order?)));
    match nearest {
        None => 0,
        Some((_, Order::By(order))) => order(after),
        Some((0, Order::Mirrored(order))) if after == Some(&Value::Bool(false)) => order.saturating_neg(),
        Some((_, Order::Mirrored(order))) if after.is_none() => order.saturating_neg(),
        Some((_, Order::Mirrored(order))) => order,
    }
}

fn sibling(path: &[Step], dotted_name: &str) -> Path {
    let parent = path.split_last().map_or(path, |(_, parent)| parent);
    parent.iter().cloned().chain(dotted_name.split('.').map(Step::member)).collect()
}

pub(crate) fn lookup<'v>(table: &'v Table, document: &'v Value, path: &[Step]) -> Option<&'v Value> {
    nodes_along(table, path)?.into_iter().zip(path).try_fold(document, |object, (node, step)| {
        let value = object.get(node.name())?;
        if step.keys.is_empty() { Some(value) } else { Some(Entries::new(node, Some(value)).named(step)?.1) }
    })
}

/// A list's items in their order and without defaults, so that equal items are equal values.
fn comparable(node: &Node, list: Option<&Value>) -> Vec<Value> {
    let ordered: Vec<&Value> = if node.is_ordered() || !node.is_list() {
        items(list).iter().collect()
    } else {
        Entries::new(node, list).by_key().iter().map(|(_, entry)| *entry).collect()
    };
    ordered.into_iter().map(|item| without_defaults(node, item)).collect()
}

fn without_defaults(node: &Node, value: &Value) -> Value {
    if node.kind().is_some() || !value.is_object() {
        return value.clone();
    }
    let kept = node.members.iter().filter_map(|member| {
        let inner = value.get(member.name()).filter(|inner| member.is_key || member.is_set(Some(inner)))?;
        Some((member.name(), without_defaults(member, inner)))
    });
    kept.collect()
}

/// A device appends to an ordered list. So first keep only the start of `after` that it already has in order.
fn make_room(before: &[Value], after: &[Value]) -> Vec<Vec<Value>> {
    let mut remaining = before.iter();
    let start: Vec<Value> = after.iter().take_while(|item| remaining.any(|it| it == *item)).cloned().collect();
    let only_appends = after.iter().skip(start.len()).all(|item| !before.contains(item) && !item.is_object());
    if only_appends || start.len() == before.len() || start.len() == after.len() { Vec::new() } else { vec![start] }
}

type Patch<'a> = (&'a [Step], &'a Option<Value>);

/// Carries out edits on an object. Edits of one member take effect in the order given.
fn patch(members: &[Node], object: &mut Value, edits: &[Patch<'_>]) {
    if !object.is_object() {
        *object = Map::new().into();
    }
    let Some(object) = object.as_object_mut() else { return };
    for node in members {
        let own = edits.iter().filter(|(path, _)| path.first().is_some_and(|step| step.name == node.name()));
        let own: Vec<Patch<'_>> = own.copied().collect();
        let sets_member = |(path, _): &Patch<'_>| matches!(path, [step] if step.keys.is_empty());
        for run in own.chunk_by(|one, next| !sets_member(one) && !sets_member(next)) {
            match run {
                [edit @ (_, Some(value))] if sets_member(edit) => {
                    drop(object.insert(node.name().into(), value.clone()))
                }
                [edit] if sets_member(edit) => drop(object.remove(node.name())),
                _ if node.is_list() => patch_entries(node, object.entry(node.name()).or_insert(Value::Null), run),
                _ => {
                    let inner: Vec<_> = run.iter().filter_map(|(path, value)| Some((path.get(1..)?, *value))).collect();
                    patch(&node.members, object.entry(node.name()).or_insert(Value::Null), &inner);
                }
            }
        }
    }
}

fn patch_entries(node: &Node, list: &mut Value, edits: &[Patch<'_>]) {
    let mut by_entry: BTreeMap<&Step, Vec<Patch<'_>>> = BTreeMap::new();
    for ((step, rest), value) in edits.iter().filter_map(|(path, value)| Some((path.split_first()?, *value))) {
        by_entry.entry(step).or_default().push((rest, value));
    }
    let held = Entries::new(node, Some(list));
    let positions: Vec<Option<usize>> = by_entry.keys().map(|step| Some(held.named(step)?.0)).collect();
    let mut entries = if let Value::Array(entries) = list.take() { entries } else { Vec::new() };
    for ((step, edits), position) in by_entry.into_iter().zip(positions) {
        let is_removed = edits.iter().any(|(rest, value)| rest.is_empty() && value.is_none());
        match position.and_then(|position| entries.get_mut(position)) {
            Some(entry) if is_removed => *entry = Value::Null,
            Some(entry) => patch(&node.members, entry, &edits),
            None if edits.iter().any(|(_, value)| value.is_some()) => {
                let mut entry = step.key_object();
                patch(&node.members, &mut entry, &edits);
                entries.push(entry);
            }
            None => {}
        }
    }
    entries.retain(|entry| !entry.is_null());
    *list = entries.into();
}
