//! A plan for a person to approve: what would change, in which requests, and from which state.

use std::collections::{BTreeMap, BTreeSet};

use linecard_intent::{Checked, Concealer, Failure, Ledger, State, Vault, digest, flatten, masked, masked_path};
use linecard_sandbox::{Device, Link};

use crate::books::Books;
use crate::line::Line;
use crate::run::{Agenda, Controls, Run, report};
use crate::{Job, LedgerStore, Mode, Report, StoreError};

pub(crate) type States = BTreeMap<String, Result<State, Failure>>;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Showing {
    Changes,
    /// The native requests too.
    Requests,
}

pub struct Review {
    pub report: Report,
    /// In the order of sending.
    pub requests: Vec<NativeRequests>,
    /// A digest of what the device holds in the families concerned. It says nothing of any secret.
    pub observed: String,
}

/// What one write of a family would send, with secrets masked.
pub struct NativeRequests {
    pub family: String,
    pub requests: Vec<String>,
    /// Why there may be more. A provider that reads the device in order to write cannot do so from a snapshot.
    pub failure: Option<Failure>,
}

/// A device as one read found it, secrets and all, with the intent and the ledger that go with it.
pub(crate) struct Sighting {
    pub(crate) checked: Vec<Checked>,
    pub(crate) ledger: Ledger,
    pub(crate) states: States,
    pub(crate) vault: Vault,
}

/// The families that a plan may have to look at.
fn concerned<'a>(checked: &'a [Checked], ledger: &'a Ledger) -> BTreeSet<&'a str> {
    let owned = ledger.families.iter().filter(|(_, record)| !record.is_empty()).map(|(family, _)| family);
    checked.iter().flat_map(|intent| intent.families.keys()).chain(owned).map(String::as_str).collect()
}

impl Sighting {
    pub(crate) fn concealed(&mut self, job: &Job) -> States {
        let mut states = self.states.clone();
        let mut concealer = Concealer { intents: &self.checked, ledger: &self.ledger, vault: &mut self.vault };
        for (family, state) in &mut states {
            if let Some((shape, state)) = job.lineup.shape_of(family).zip(state.as_mut().ok()) {
                concealer.seal_known_places(family, shape, state);
            }
        }
        for (family, state) in &mut states {
            state.iter_mut().for_each(|state| concealer.seal_quotations(family, state));
        }
        states
    }

    /// Of `concealed` states. Masking makes it the same from a snapshot as from the device.
    pub(crate) fn digest(&self, job: &Job, device: &Device, concealed: &States) -> String {
        let mut lines = Vec::from_iter(device.facts.serial.clone());
        for family in concerned(&self.checked, &self.ledger) {
            let Some((shape, Ok(state))) = job.lineup.shape_of(family).zip(concealed.get(family)) else { continue };
            let leaves = flatten(shape, &state.config);
            lines
                .extend(leaves.iter().map(|(path, value)| format!("{family}.{} {}", masked_path(path), masked(value))));
        }
        lines.sort_unstable();
        digest(lines)
    }

    /// Providers may read through `device`. Whatever they write is held back.
    pub(crate) async fn review(
        mut self,
        job: &Job,
        (line, device): (&Line, Option<&Link>),
        observed: String,
        showing: Showing,
    ) -> Result<Review, Failure> {
        let (mut store, link) = (Unstored, Link::capturing(device));
        let mut books = Books::load(&mut store, Mode::Plan).await?;
        books.ledger = self.ledger;
        let agenda = Agenda::new(job, &self.checked, &mut books.ledger);
        let (logins, is_writing) = Default::default();
        let controls = Controls { logins: &logins, is_writing: &is_writing };
        let run = Run::new(job, &agenda, (line, &link), &mut books, &mut self.vault, controls);
        let (outcome, requests) = run.preview(&self.states, showing).await;
        Ok(Review { report: report(job, &agenda, &books.ledger, &outcome), requests, observed })
    }
}

/// For a ledger that is already in hand, and that a plan never stores.
struct Unstored;

impl LedgerStore for Unstored {
    async fn load(&mut self) -> Result<Option<Vec<u8>>, StoreError> {
        Ok(None)
    }

    async fn store(&mut self, _: &[u8]) -> Result<(), StoreError> {
        Err("a plan stores no ledger".into())
    }
}
