//! The way in: one run at a time for each device, on a session that outlives it.

mod gated;
mod inquiry;
mod recall;
mod sighting;
mod sitting;

use std::collections::{BTreeMap, BTreeSet, HashMap};
use std::num::NonZeroU32;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::{Duration, Instant};

use jiff::Timestamp;
use linecard_intent::{
    Checked, Claim, Failure, FailureKind, FingerprintKey, Ledger, Model, Scrubber, Secrets, Vault, holds_secret,
};
use linecard_sandbox::Link;
use parking_lot::Mutex;
use serde_json::{Map, Value};
use tokio::sync::MutexGuard;
use tokio::task::JoinSet;

use self::sitting::Sitting;
use crate::books::Books;
use crate::check::check;
use crate::crew::{Crew, provider_failure};
use crate::line::{Dialler, Line};
use crate::lookout::Pacing;
use crate::memo::Memo;
use crate::run::{Agenda, Controls, NewIntent, Outcome, report};
use crate::turnstile::Turnstile;
use crate::twins::{Switch, Twins};
use crate::{
    Alarm, Contact, DeviceId, Errand, Fence, Gate, Job, LedgerStore, Lineup, Passage, Reading, Report, Tape, Watch,
};

const FIRST_RETRY: Duration = Duration::from_secs(1);
const LONGEST_RETRY: Duration = Duration::from_secs(120);

pub struct Engine {
    key: FingerprintKey,
    slots: Mutex<HashMap<DeviceId, Arc<Berth>>>,
    twins: Mutex<Twins>,
    logins: Turnstile,
    tape: Option<Arc<Tape>>,
}

/// What came of a run.
pub struct Ran {
    pub report: Report,
    /// None without a gate, or if the ledger is unavailable.
    pub passage: Option<Passage>,
    /// The intent that it went by. Empty if the last answer stood.
    pub checked: Vec<Checked>,
}

#[derive(Default)]
struct Berth {
    slot: tokio::sync::Mutex<Slot>,
    /// Whether the latest run has come as far as a write. It is asked while that run holds the slot.
    is_writing: AtomicBool,
}

impl Berth {
    async fn lock(&self) -> MutexGuard<'_, Slot> {
        self.slot.lock().await
    }

    async fn lock_for_a_run(&self) -> MutexGuard<'_, Slot> {
        let slot = self.lock().await;
        self.is_writing.store(false, Ordering::SeqCst);
        slot
    }
}

/// All that is kept about a device between runs.
#[derive(Default)]
struct Slot {
    /// Taken out for the length of a run, so that a run which is dropped closes it, lock and all.
    line: Option<Line>,
    dialler: Dialler,
    memo: Option<Memo>,
    pacing: Pacing,
    failures_in_a_row: u32,
    /// The fence whose predecessor has been waited out.
    term: Fence,
}

impl Engine {
    pub fn new(key: FingerprintKey) -> Self {
        let (slots, twins, logins) = Default::default();
        Self { key, slots, twins, logins, tape: None }
    }

    pub fn with_logins_per_second(self, limit: NonZeroU32) -> Self {
        Self { logins: Turnstile::new(limit), ..self }
    }

    /// An engine for one device, whose session goes onto `tape` or comes from it.
    pub fn with_tape(self, tape: Tape) -> Self {
        Self { tape: Some(Arc::new(tape)), ..self }
    }

    /// Validates and merges each claim's layers, with no device.
    pub async fn check(&self, lineup: &Lineup, claims: &[Claim], secrets: &Secrets) -> Vec<Checked> {
        check(lineup, claims, secrets, &mut Vault::new(self.key.clone(), Scrubber::default())).await
    }

    /// What a revision of `claim` stores: its merged intent, with references in place of Secret values.
    ///
    /// `checked` is what a run of `job` gave. Intent with no secret in it need not be checked again.
    pub async fn snapshot(&self, job: &Job, claim: &Claim, checked: &[Checked]) -> Map<String, Value> {
        let mut vault = Vault::for_a_revision(self.key_for(&job.device));
        if claim.model == Model::Common {
            let document = claim.fragment(&job.secrets, &mut vault).ok().flatten().map(|fragment| fragment.document);
            return document.and_then(|it| vault.with_references(it).as_object().cloned()).unwrap_or_default();
        }
        let is_plain = |checked: &&Checked| !checked.families.values().any(|it| holds_secret(&it.document));
        if let Some(plain) = checked.iter().find(|checked| checked.object == claim.object).filter(is_plain) {
            return plain.families.iter().map(|(name, intent)| (name.clone(), intent.document.clone())).collect();
        }
        let checked = check(&job.lineup, std::slice::from_ref(claim), &job.secrets, &mut vault).await;
        let families = checked.into_iter().flat_map(|checked| checked.families);
        families.map(|(name, intent)| (name, vault.with_references(intent.document))).collect()
    }

    /// Brings a device in line with its claims, or plans to.
    pub async fn run(&self, job: &Job, store: &mut impl LedgerStore) -> Report {
        self.run_behind(None, job, store).await.report
    }

    /// Like [`Self::run`], but writes only the new intent that `gate` lets through.
    #[tracing::instrument(name = "run", skip_all, fields(device = job.device.name))]
    pub async fn run_behind(&self, gate: Option<&Gate>, job: &Job, store: &mut impl LedgerStore) -> Ran {
        let berth = self.slot(&job.device);
        let mut slot = berth.lock_for_a_run().await;
        let (started, controls) = (Instant::now(), Controls { logins: &self.logins, is_writing: &berth.is_writing });
        let Ran { mut report, passage, checked } = self.run_in((&mut slot, controls), (job, gate), store).await;
        report.duration = started.elapsed();
        if let Contact::Failed(_) = report.contact {
            let backoff = FIRST_RETRY.saturating_mul(2_u32.saturating_pow(slot.failures_in_a_row)).min(LONGEST_RETRY);
            let backoff = job.fence.doubt_left(job.login.deadlines().idle).map_or(backoff, |left| left.min(backoff));
            report.retry_after = Some(slot.dialler.wait().unwrap_or_default().max(backoff));
            slot.failures_in_a_row = slot.failures_in_a_row.saturating_add(1);
        } else {
            slot.failures_in_a_row = 0;
        }
        Ran { report, passage, checked }
    }

    /// Until then, a run can be dropped with nothing to finish or take back.
    pub fn has_begun_writing(&self, device: &DeviceId) -> bool {
        self.slots.lock().get(device).is_some_and(|berth| berth.is_writing.load(Ordering::SeqCst))
    }

    /// Logs in and asks the device what it is, whatever its claims.
    pub async fn identify(&self, job: &Job, store: &mut impl LedgerStore) -> Contact {
        let slot = self.slot(&job.device);
        let mut slot = slot.lock().await;
        let identified = async {
            let mut books = Books::load(store, job.mode).await?;
            books.open(job)?;
            let kept = slot.take_line(job).await;
            let (line, _) = self.reach(&mut slot, kept, job, &mut books.ledger, &scrubber_for(job)).await?;
            let identity = line.identity();
            slot.line = Some(line);
            books.keep().await.map(|()| identity)
        };
        identified.await.map_or_else(Contact::Failed, Contact::Reached)
    }

    /// Fetches families as they stand, whatever the job's claims.
    pub async fn read(&self, job: &Job, families: &BTreeSet<String>) -> Result<Reading, Failure> {
        let slot = self.slot(&job.device);
        let mut slot = slot.lock().await;
        let (kept, scrubber) = (slot.take_line(job).await, scrubber_for(job));
        let (line, link) = self.reach(&mut slot, kept, job, &mut Ledger::default(), &scrubber).await?;
        let (mut crew, mut states) = (Crew::new(Some(link), scrubber), BTreeMap::new());
        for provider in job.lineup.providers() {
            let (names, answers) = crew.fetch((job, &line.device), provider, |it| families.contains(it), false).await;
            let answers = answers.into_iter().map(|it| it.map_err(|error| provider_failure(provider, &error)));
            states.extend(names.into_iter().zip(answers));
        }
        for config in states.values_mut().flatten().filter_map(|state| state.config.as_object_mut()) {
            config.remove(linecard_intent::DEVICE_DEFAULTS);
        }
        Ok(Reading { endpoint: slot.line.insert(line).connection.endpoint(), states })
    }

    /// Has `alarm` called when the device announces a change or its stream is lost. Call it after each run.
    pub async fn watch(&self, job: &Job, report: &Report, alarm: Alarm) -> Watch {
        let slot = self.slot(&job.device);
        let Slot { line, pacing, .. } = &mut *slot.lock().await;
        match line {
            Some(line) => line.watch((job, report), pacing, &scrubber_for(job), alarm).await,
            None => Watch::Idle,
        }
    }

    /// Closes the session too, as NETCONF has no other way to end a subscription.
    pub async fn stop_watching(&self, device: &DeviceId) {
        let slot = self.slot(device);
        let mut slot = slot.lock().await;
        if slot.line.as_ref().is_some_and(|line| line.lookout.is_posted()) {
            slot.hang_up().await;
        }
    }

    /// Tells a new engine what an earlier one learned, so that it never writes the newer of two Devices.
    pub fn note_serial(&self, device: &DeviceId, platform: &str, serial: &str) {
        self.twins.lock().note(device, Switch::Serial { platform: platform.to_owned(), serial: serial.to_owned() });
    }

    /// Fails when an older Device is known to be the same switch.
    pub fn ensure_oldest(&self, device: &DeviceId) -> Result<(), Failure> {
        self.twins.lock().ensure_oldest(device)
    }

    /// Closes a device's session. It still counts as the switch that it was.
    pub async fn hang_up(&self, device: &DeviceId) {
        let slot = self.slots.lock().get(device).cloned();
        if let Some(slot) = slot {
            slot.lock().await.hang_up().await;
        }
    }

    /// Lets a rejected credential be tried again at once.
    pub async fn forgive(&self, device: &DeviceId) {
        self.slot(device).lock().await.dialler = Dialler::default();
    }

    /// For a Device that is gone.
    pub async fn forget(&self, device: &DeviceId) {
        self.hang_up(device).await;
        self.slots.lock().remove(device);
        self.twins.lock().forget(device);
    }

    /// Closes every session, each once its run has ended.
    pub async fn close(&self) {
        let slots: Vec<_> = self.slots.lock().values().cloned().collect();
        let closing = slots.into_iter().map(|slot| async move { slot.lock().await.hang_up().await });
        closing.collect::<JoinSet<()>>().join_all().await;
    }

    pub fn key_for(&self, device: &DeviceId) -> FingerprintKey {
        self.key.for_device(&device.name)
    }

    fn slot(&self, device: &DeviceId) -> Arc<Berth> {
        Arc::clone(self.slots.lock().entry(device.clone()).or_default())
    }

    async fn run_in(
        &self,
        (slot, controls): (&mut Slot, Controls<'_>),
        (job, gate): (&Job, Option<&Gate>),
        store: &mut impl LedgerStore,
    ) -> Ran {
        let books = Books::load(store, job.mode).await;
        // Links and sessions come and go with no change to the configuration.
        let is_watching = gate.and_then(|it| it.trial.as_ref()).is_some_and(|trial| trial.errand != Errand::Rest);
        if let Some(books) = books.as_ref().ok().filter(|_| !is_watching)
            && let Some((report, passage)) = self.recall(slot, (job, gate), books.bytes.as_deref()).await
        {
            return Ran { report, passage, checked: Vec::new() };
        }
        slot.memo = None;

        let mut vault = Vault::new(self.key_for(&job.device), scrubber_for(job));
        let checked = check(&job.lineup, &job.claims, &job.secrets, &mut vault).await;
        let books = match books.and_then(|mut books| {
            books.open(job)?;
            slot.outlast_predecessor(job, &books.ledger).map(|()| books)
        }) {
            Ok(books) => books,
            Err(failure) => return unrecorded(job, checked, &Outcome::failed(failure)),
        };
        let mut sitting = Sitting { engine: self, controls, slot, books, vault };
        let ((mut report, mut outcome), passage) = match gate {
            Some(gate) => {
                let (ran, passage) = sitting.behind(gate, job, &checked).await;
                (ran, Some(passage))
            }
            None => {
                let ledger = &mut sitting.books.ledger;
                (ledger.asked, ledger.checkpoint) = Default::default();
                (sitting.run(job, &checked, NewIntent::Written).await, None)
            }
        };
        let Sitting { mut books, .. } = sitting;
        if let Err(failure) = books.keep().await {
            outcome.contact = Contact::Failed(failure);
            return unrecorded(job, checked, &outcome);
        }

        let until = next_expiry(job, &books.ledger);
        report.retry_after = time_until(until).into_iter().chain(outcome.retry_after()).min();
        if matches!(report.contact, Contact::Reached(_)) && outcome.retry_after().is_none() && !is_watching {
            slot.memo =
                Memo::of((job, gate), books.bytes.as_deref(), outcome.survey.reads, (&report, passage.as_ref()), until);
        }
        Ran { report, passage, checked }
    }

    /// A line to the switch that the ledger is about, which no older Device also is.
    async fn reach(
        &self,
        slot: &mut Slot,
        kept: Option<(Line, Link)>,
        job: &Job,
        ledger: &mut Ledger,
        scrubber: &Scrubber,
    ) -> Result<(Line, Link), Failure> {
        let (mut line, link) = match kept {
            Some(kept) => kept,
            None => {
                self.logins.pass().await;
                let remembered = ledger.host_key.as_deref().or(job.known_host_key.as_deref());
                with_link(slot.dialler.dial(job, remembered, self.tape.clone(), scrubber).await?)
            }
        };
        let probed = line.probe(job, &link, scrubber).await;
        let probed = slot.dialler.check(job, &line, scrubber).and(probed);
        if let Some(expected) = &job.expected {
            // The key of another switch must not be remembered.
            probed.clone().and_then(|()| expected.check(line.device.facts.serial.as_deref()))?;
        }
        ledger.host_key.clone_from(&line.connection.host_key);
        probed?;
        if let Some(serial) = &line.device.facts.serial
            && let Some(former) = ledger.serial.replace(serial.clone()).filter(|former| former != serial)
        {
            tracing::warn!(former, serial, "the switch was replaced, so its ledger starts afresh");
            ledger.replace_device();
        }
        let mut twins = self.twins.lock();
        twins.note(&job.device, line.switch(job));
        twins.ensure_oldest(&job.device).map(|()| (line, link))
    }
}

impl Slot {
    /// A reading cannot be trusted while a write from whoever held the Lease before may still land.
    fn outlast_predecessor(&mut self, job: &Job, ledger: &Ledger) -> Result<(), Failure> {
        if self.term != job.fence && job.fence.doubt_left(job.login.deadlines().idle).is_some() && ledger.has_pending()
        {
            let message = "the last holder of the Lease left a write pending, which is given time to end";
            return Err(Failure::new(FailureKind::Busy, message));
        }
        self.term = job.fence.clone();
        Ok(())
    }

    async fn take_line(&mut self, job: &Job) -> Option<(Line, Link)> {
        if !self.line.as_ref()?.serves(job).await {
            self.hang_up().await;
        }
        self.line.take().map(with_link)
    }

    async fn hang_up(&mut self) {
        self.memo = None;
        if let Some(Line { connection, lookout, .. }) = self.line.take() {
            drop(lookout);
            connection.close().await;
        }
    }
}

/// A run whose ledger could not be read or stored.
fn unrecorded(job: &Job, checked: Vec<Checked>, outcome: &Outcome) -> Ran {
    let mut ledger = Ledger::default();
    let agenda = Agenda::new(job, &checked, &mut ledger);
    Ran { report: report(job, &agenda, &ledger, outcome), passage: None, checked }
}

fn with_link(line: Line) -> (Line, Link) {
    let link = line.connection.link();
    (line, link)
}

fn scrubber_for(job: &Job) -> Scrubber {
    let scrubber = Scrubber::default();
    job.login.passwords().into_iter().for_each(|password| scrubber.learn(password));
    scrubber
}

/// The next moment at which a hold or a halt ends by itself.
fn next_expiry(job: &Job, ledger: &Ledger) -> Option<Timestamp> {
    let now = Timestamp::now();
    let halts = ledger.claims.values().flat_map(|record| record.halts.values()).filter_map(|halt| halt.until);
    halts.chain(job.holds.iter().map(|hold| hold.expires).filter(|expires| *expires > now)).min()
}

fn time_until(moment: Option<Timestamp>) -> Option<Duration> {
    moment.map(|moment| Timestamp::now().duration_until(moment).try_into().unwrap_or_default())
}
