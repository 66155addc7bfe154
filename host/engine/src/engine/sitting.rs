//! The engine's time with one device, its ledger open.

use linecard_intent::{Checked, FailureKind, Vault};

use super::{Engine, Slot};
use crate::books::Books;
use crate::run::{Agenda, Controls, NewIntent, Outcome, Run, report};
use crate::{Contact, Job, LedgerStore, Report};

pub(super) struct Sitting<'a, 'b, S> {
    pub(super) engine: &'a Engine,
    pub(super) controls: Controls<'a>,
    pub(super) slot: &'a mut Slot,
    pub(super) books: Books<'b, S>,
    pub(super) vault: Vault,
}

impl<S: LedgerStore> Sitting<'_, '_, S> {
    /// What it notes in the ledger after its last write is left for the caller to store.
    pub(super) async fn run(&mut self, job: &Job, checked: &[Checked], new_intent: NewIntent) -> (Report, Outcome) {
        let mut agenda = Agenda::new(job, checked, &mut self.books.ledger).with(new_intent);
        let mut outcome = Outcome::default();
        if agenda.needs_device(job, &self.books.ledger) {
            outcome = self.visit(job, checked, &mut agenda).await;
        } else {
            outcome.survey.settle(&agenda, &mut self.books.ledger);
            agenda.close_editions(&outcome.survey, &mut self.books.ledger);
        }
        (report(job, &agenda, &self.books.ledger, &outcome), outcome)
    }

    async fn visit<'j>(&mut self, job: &'j Job, checked: &'j [Checked], agenda: &mut Agenda<'j>) -> Outcome {
        let Self { engine, controls, slot, books, vault } = self;
        let mut kept = slot.take_line(job).await;
        loop {
            let reused = kept.is_some();
            let serial = books.ledger.serial.clone();
            let mut wrote = false;
            let outcome = match engine.reach(slot, kept.take(), job, &mut books.ledger, vault.scrubber()).await {
                Err(failure) => Outcome::failed(failure),
                Ok((line, link)) => {
                    if books.ledger.serial != serial {
                        *agenda = Agenda::new(job, checked, &mut books.ledger).with(agenda.new_intent);
                    }
                    let run = Run::new(job, agenda, (&line, &link), books, vault, *controls);
                    let mut outcome = run.carry_out().await;
                    if let Err(failure) = slot.dialler.check(job, &line, vault.scrubber()) {
                        outcome.contact = Contact::Failed(failure);
                    }
                    wrote = link.writes() > 0;
                    slot.line = Some(line);
                    outcome
                }
            };
            // A session that was kept may have died quietly, and that says nothing about the device.
            let lost = matches!(&outcome.contact, Contact::Failed(failure) if failure.kind == FailureKind::Unreachable);
            if lost {
                slot.line = None;
            }
            if !(lost && reused && !wrote) {
                return outcome;
            }
        }
    }
}
