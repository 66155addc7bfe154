//! Decides which new and edited specs take effect.
//!
//! Usually all of them are tried at once, and those with faults of their own drop out. If that breaks a spec which is
//! in force, as a VPC that loses a subnet breaks its attachments, the change to blame is found by halving.

use std::collections::{BTreeMap, BTreeSet, HashSet};

use linecard_api::Document;
use linecard_intent::{Field, Problem};

use crate::admit::Admission;
use crate::model::Model;
use crate::numbers::{Numbers, Space};
use crate::part::Part;
use crate::record::Entry;
use crate::{Id, Record};

pub(crate) struct Candidate<'a> {
    pub(crate) id: &'a Id,
    /// What is in force.
    pub(crate) standing: Option<(Part, &'a Entry)>,
    /// What is asked for, if that differs.
    pub(crate) change: Option<(Part, &'a Document)>,
}

impl Candidate<'_> {
    fn parts(&self) -> impl Iterator<Item = &Part> {
        self.standing.iter().map(|(part, _)| part).chain(self.change.iter().map(|(part, _)| part))
    }
}

pub(crate) struct Settled {
    pub(crate) model: Model,
    pub(crate) record: Record,
    pub(crate) faults: BTreeMap<Id, Problem>,
}

struct Settlement<'a> {
    candidates: Vec<Candidate<'a>>,
    record: &'a Record,
    deleted: &'a BTreeSet<Id>,
    given: HashSet<(Space, u32)>,
}

/// `candidates` are oldest first. The error is of a spec in force that fails even if nothing is changed.
pub(crate) fn settle(
    mut candidates: Vec<Candidate<'_>>,
    record: &Record,
    deleted: &BTreeSet<Id>,
) -> Result<Settled, Problem> {
    // What is named goes before what names it. Within a kind, what stands goes before edits, and edits before the new.
    candidates.sort_by_key(|it| {
        (it.id.kind, !it.parts().any(Part::is_mclag_domain), it.change.is_some(), it.standing.is_none())
    });
    let given = candidates.iter().flat_map(Candidate::parts).flat_map(Part::given_numbers).collect();
    let settlement = Settlement { candidates, record, deleted, given };
    let changes: Vec<&Id> = settlement.candidates.iter().filter(|it| it.change.is_some()).map(|it| it.id).collect();
    settlement.attempt(&changes.iter().copied().collect()).or_else(|_| settlement.sift(&changes))
}

impl Settlement<'_> {
    fn sift(&self, changes: &[&Id]) -> Result<Settled, Problem> {
        let (mut allowed, mut culprits) = (HashSet::new(), BTreeMap::new());
        let mut settled = self.attempt(&allowed)?;
        let mut untried = vec![changes];
        while let Some(batch) = untried.pop() {
            let trial = allowed.iter().chain(batch).copied().collect();
            match (self.attempt(&trial), batch) {
                (Ok(better), _) => (settled, allowed) = (better, trial),
                (Err(broken), [culprit]) => {
                    let message = format!("it would break {broken}");
                    culprits.insert(
                        (*culprit).clone(),
                        Problem::invalid(&culprit.object_name(), Field::dotted("spec"), message),
                    );
                }
                (Err(_), _) => {
                    let (first, second) = batch.split_at(batch.len() / 2);
                    untried.extend([second, first]);
                }
            }
        }
        settled.faults.extend(culprits);
        Ok(settled)
    }

    /// Fails if, with the `allowed` changes, a spec that is in force no longer fits.
    fn attempt(&self, allowed: &HashSet<&Id>) -> Result<Settled, Problem> {
        let mut numbers = Numbers::new(&self.record.cursors, &self.given);
        for Candidate { id, standing, .. } in &self.candidates {
            standing.iter().flat_map(|(_, entry)| entry.numbers.values()).for_each(|it| numbers.reserve(id, it));
        }
        let mut admission = Admission::new(numbers, self.deleted);
        let (mut objects, mut faults) = (BTreeMap::new(), BTreeMap::new());
        for Candidate { id, standing, change } in &self.candidates {
            let had = standing.as_ref().map(|(_, entry)| *entry);
            let change = change.as_ref().filter(|_| allowed.contains(id));
            let changed = change.and_then(|(part, spec)| {
                admission.admit(id, part, spec, had).map_err(|fault| faults.insert((*id).clone(), fault.of(id))).ok()
            });
            let entry = match (changed, standing) {
                (Some(entry), _) => entry,
                (None, Some((part, entry))) => admission.admit(id, part, &entry.spec, had).map_err(|it| it.of(id))?,
                (None, None) => continue,
            };
            objects.insert((*id).clone(), entry);
        }
        Ok(Settled { model: admission.model, record: Record { objects, cursors: admission.numbers.cursors }, faults })
    }
}
