//! What a run has to look at, before the device is asked.

use std::collections::BTreeSet;

use jiff::Timestamp;
use linecard_intent::plan::{Party, enrol};
use linecard_intent::{Checked, Claim, ClaimRecord, Ledger};

use super::survey::Survey;
use crate::Job;

/// What becomes of a change that is not the answer to drift.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum NewIntent {
    Written,
    Withheld,
}

pub(crate) struct Agenda<'a> {
    pub(super) parties: Vec<Party<'a>>,
    /// For each seat, the families that concern it: those it manages, and those it is leaving.
    pub(super) families: Vec<BTreeSet<String>>,
    pub(crate) new_intent: NewIntent,
}

impl<'a> Agenda<'a> {
    pub(crate) fn new(job: &'a Job, checked: &'a [Checked], ledger: &mut Ledger) -> Self {
        Self::of(&job.claims, job, checked, ledger)
    }

    pub(super) fn of(claims: &'a [Claim], job: &Job, checked: &'a [Checked], ledger: &mut Ledger) -> Self {
        let parties = enrol(ledger, claims.iter().zip(checked), job.absentees, job.attended, Timestamp::now());
        let families = parties.iter().map(|it| it.families(ledger).into_iter().map(str::to_owned).collect()).collect();
        Self { parties, families, new_intent: NewIntent::Written }
    }

    pub(crate) fn with(self, new_intent: NewIntent) -> Self {
        Self { new_intent, ..self }
    }

    pub(crate) fn needs_device(&self, job: &Job, ledger: &Ledger) -> bool {
        (0..self.parties.len()).any(|seat| self.seat_needs_device(seat, job, ledger))
    }

    pub(super) fn seat_needs_device(&self, seat: usize, job: &Job, ledger: &Ledger) -> bool {
        self.parties.get(seat).zip(self.families.get(seat)).is_some_and(|(party, families)| {
            let has_families = families.iter().any(|family| job.lineup.family(family).is_some());
            (is_surveyed(party) && has_families) || awaits_save(party, ledger)
        })
    }

    /// The families to fetch.
    pub(super) fn surveyed(&self) -> BTreeSet<&str> {
        let surveyed = self.parties.iter().zip(&self.families).filter(|(party, _)| is_surveyed(party));
        surveyed.flat_map(|(_, families)| families).map(String::as_str).collect()
    }

    /// The active seats that `family` concerns.
    pub(super) fn seats_in(&self, family: &str) -> Vec<usize> {
        let seats = self.parties.iter().zip(&self.families).enumerate();
        seats.filter(|(_, (party, families))| party.active && families.contains(family)).map(|(seat, _)| seat).collect()
    }

    /// Notes the claims whose spec is carried out in full, saving included.
    pub(crate) fn close_editions(&self, survey: &Survey, ledger: &mut Ledger) {
        for (seat, party) in self.parties.iter().enumerate() {
            if party.active && survey.has_applied_all(seat) && !awaits_save(party, ledger) {
                record_of(party, ledger).applied_edition = Some(party.claim.edition.clone());
            }
        }
    }
}

fn is_surveyed(party: &Party) -> bool {
    party.active || (party.is_rehearsing() && !party.is_removing())
}

pub(super) fn awaits_save(party: &Party, ledger: &Ledger) -> bool {
    let unsaved = ledger.claims.get(&party.claim.object).is_some_and(|record| record.unsaved);
    party.active && party.claim.policy.write_startup && unsaved
}

pub(super) fn record_of<'l>(party: &Party, ledger: &'l mut Ledger) -> &'l mut ClaimRecord {
    ledger.claims.entry(party.claim.object.clone()).or_default()
}
