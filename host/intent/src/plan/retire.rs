//! What becomes of a leaf that has left the intent of its last owner.

use std::collections::BTreeMap;

use serde_json::Value;

use super::aim::Want;
use super::{Observed, Party, Seat};
use crate::leaves::inside;
use crate::ledger::{Entry, FamilyRecord, Reading};
use crate::vault::holds_secret;
use crate::{Path, Shape, WhyLeft};

#[derive(Clone, Debug, PartialEq)]
pub(super) enum Retirement {
    /// The device needs no change.
    Done,
    Delete,
    Restore(Value),
    Stays(WhyLeft),
}

type Retiring = BTreeMap<Path, (Vec<Seat>, Retirement)>;

pub(super) fn retirements(
    shape: &Shape,
    parties: &[Party],
    record: &FamilyRecord,
    wanted: &BTreeMap<Path, Want>,
    observed: &Observed,
) -> Retiring {
    let seats: BTreeMap<_, _> = parties.iter().enumerate().map(|(seat, party)| (&party.claim.object, seat)).collect();
    let mut retiring = Retiring::new();
    // Backwards, so that the fate of everything in an entry is known before the entry's own.
    for (path, entry) in record.leaves.iter().rev().filter(|(path, _)| !wanted.contains_key(path)) {
        let mut owners: Vec<Seat> = entry.owners.iter().filter_map(|owner| seats.get(owner).copied()).collect();
        owners.sort_unstable();
        if owners.is_empty() {
            continue;
        }
        let mut retirement = match shape.node(path) {
            Some(_) => retire(path, entry, observed),
            None => Retirement::Stays(WhyLeft::UnknownToProvider),
        };
        if retirement == Retirement::Delete
            && let Some(child) = foreign_child(path, record, &retiring, observed)
        {
            retirement = Retirement::Stays(WhyLeft::Holds(child));
        }
        if retirement == Retirement::Delete {
            // Nothing is restored in an entry that goes.
            let children = retiring.range_mut(path..).take_while(|(child, _)| path.contains(child));
            for (_, (_, child)) in children.filter(|(_, (_, child))| matches!(child, Retirement::Restore(_))) {
                *child = Retirement::Delete;
            }
        }
        retiring.insert(path.clone(), (owners, retirement));
    }
    retiring
}

fn retire(path: &Path, entry: &Entry, observed: &Observed) -> Retirement {
    let now = observed.get(path);
    if entry.prior.is(now) || !observed.has_room_for(path) {
        return Retirement::Done;
    }
    let as_we_left_it = entry.seen.is(now) || (now.is_some() && now == entry.pending.as_ref());
    match &entry.prior {
        _ if now.is_none() && !as_we_left_it => Retirement::Done,
        Reading::Unknown => Retirement::Stays(WhyLeft::EarlierValueUnknown),
        _ if !as_we_left_it => Retirement::Stays(WhyLeft::ChangedByHand),
        Reading::Absent => Retirement::Delete,
        Reading::Value(prior) if holds_secret(prior) => Retirement::Stays(WhyLeft::EarlierValueSecret),
        Reading::Value(_) if let Some(name) = &entry.prior_lacks => {
            Retirement::Stays(WhyLeft::EarlierValuePartial(name.clone()))
        }
        Reading::Value(prior) => Retirement::Restore(prior.clone()),
    }
}

/// Something in the entry at `path` that deleting it would take along, and that is not ours to take.
fn foreign_child(path: &Path, record: &FamilyRecord, retiring: &Retiring, observed: &Observed) -> Option<String> {
    let goes = |child: &Path, value: &Value| {
        let holder = child.enclosing_entries().filter_map(|entry| record.leaves.get(&entry));
        matches!(retiring.get(child), Some((_, Retirement::Delete | Retirement::Restore(_) | Retirement::Done)))
            || holder.into_iter().any(|entry| entry.side_effects.get(child) == Some(value))
    };
    if let Some((child, _)) = inside(&observed.leaves, path).find(|(child, value)| !goes(child, value)) {
        return Some(Path(child.0.iter().skip(path.0.len()).cloned().collect()).to_string());
    }
    let mut within = observed.unmodelled.range(path..).take_while(|(entry, _)| path.contains(entry));
    within.find_map(|(entry, names)| {
        let expected = record.leaves.get(entry).map(|entry| &entry.unmodelled_side_effects);
        names.iter().find(|name| expected.is_none_or(|expected| !expected.contains(*name))).cloned()
    })
}
