//! A plan from states that are already in hand, with the requests that it would take.

use linecard_intent::Fate;
use linecard_intent::plan::{Write, next_batch};

use super::survey::{Calm, States, Survey};
use super::write::Piece;
use super::{Outcome, Run};
use crate::{Contact, LedgerStore, NativeRequests, Showing};

impl<S: LedgerStore> Run<'_, '_, S> {
    /// The run's link must be one that captures writes.
    pub(crate) async fn preview(mut self, states: &States, showing: Showing) -> (Outcome, Vec<NativeRequests>) {
        let mut survey = self.survey(states, Calm::new()).await;
        let requests = match showing {
            Showing::Changes => Vec::new(),
            Showing::Requests => self.capture_all(&mut survey).await,
        };
        survey.settle(self.agenda, &mut self.books.ledger);
        self.agenda.close_editions(&survey, &mut self.books.ledger);
        let (rehearsal, contact) = (self.rehearse(states).await, Contact::Reached(self.line.identity()));
        (Outcome { contact, survey, rehearsal, abilities: Some(self.line.abilities), ..Outcome::default() }, requests)
    }

    /// Each batch counts as applied for as long as it takes to find the next.
    async fn capture_all(&mut self, survey: &mut Survey) -> Vec<NativeRequests> {
        let (mut requests, mut sent) = (Vec::new(), Vec::new());
        while let Some(batch) = next_batch(&survey.plans, &self.agenda.parties, &self.apart) {
            for write in batch.writes {
                requests.extend(self.capture(survey, &write).await);
                set_fate(survey, &write, &Fate::Applied);
                sent.push(write);
            }
        }
        sent.iter().for_each(|write| set_fate(survey, write, &Fate::Planned));
        requests
    }

    async fn capture(&mut self, survey: &Survey, write: &Write) -> Option<NativeRequests> {
        let (plan, draft) = survey.plans.get(write.plan).zip(survey.drafts.get(write.plan))?;
        let family = self.job.lineup.family(plan.family())?;
        let failure = self.apply(Piece { family, plan, draft, write }, None).await.err();
        // A request may hold JSON as text within JSON, where a secret is escaped twice.
        for secret in self.vault.texts() {
            let quoted = serde_json::Value::from(secret).to_string();
            self.vault.scrubber().learn(quoted.get(1..quoted.len() - 1).unwrap_or_default());
        }
        let requests = self.link.take_captured(self.vault.scrubber());
        Some(NativeRequests { family: family.name.clone(), requests, failure })
    }
}

fn set_fate(survey: &mut Survey, write: &Write, fate: &Fate) {
    let Some(plan) = survey.plans.get_mut(write.plan) else { return };
    for index in &write.decisions {
        if let Some(decision) = plan.decisions.get_mut(*index) {
            decision.difference.fate = fate.clone();
        }
    }
}
