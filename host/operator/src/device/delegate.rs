//! The operator's side of a device that has an agent: orders out, the answer in, and an eye on the heartbeat.

use std::sync::Arc;
use std::time::{Duration, Instant};

use linecard_engine::{Contact, Errand, Gate, Job, Mode, Trial};
use linecard_intent::{Field, Problem};
use linecard_resolver::object_name;

use super::gather::Gathered;
use super::{Devices, Findings, Halt, Visit, pace};
use crate::Error;
use crate::agent::mail::{self, Answer, Orders, Pacing};
use crate::agent::mailbox::{Mailbox, Slip, answer_in};
use crate::cache::Key;
use crate::lease::{self, Holding, Vigil};
use crate::ledger::ClusterLedger;
use crate::queue::Next;
use crate::status::device::shows_silent_agent;
use crate::status::live::Live;
use crate::status::{AgentTrouble, Obstacle};

const LOOKS_A_DURATION: u32 = 4;
const SHORTEST_PAUSE: Duration = Duration::from_secs(1);
const LONGEST_PAUSE: Duration = Duration::from_secs(10);

/// An agent's heartbeat.
#[derive(Default)]
pub(super) struct Pulse {
    vigil: Vigil,
    /// None while it is silent.
    term: Option<i32>,
    is_lapsed: bool,
    pause: Duration,
    /// Whether the agent has said which switch it is on.
    is_identified: bool,
}

/// An answer that tells of a write, and is to be acknowledged once that is on record.
pub(super) struct Receipt(Slip);

impl Visit<'_> {
    /// What the agent found with the intent as it now stands.
    pub(super) async fn delegate(
        &self,
        gathered: &Gathered,
        mut gate: Option<Gate>,
    ) -> Result<(Findings, Live, Option<Receipt>), Halt> {
        let (devices, key, mailbox) = (self.devices, Key::of(self.device), self.mailbox());
        devices.stand_back(&key, &gathered.job.device).await;
        self.cluster().cache.record_lookup(&key, mailbox.answer_key());
        let posted = self.cluster().cache.read().config_maps.get(&mailbox.answer_key());
        let Some(posted) = posted else {
            devices.withdraw_orders(&key).await?;
            return Err(AgentTrouble::NotInstalled(format!("ConfigMap/{} does not exist", mailbox.name)).into());
        };
        let term = devices.feel_pulse(&key).await.map_err(halt_for)?;
        // A rollout passes over a silent device, so its turn must not lie in wait for the agent's return.
        if let Some(Gate { trial: Some(Trial { errand: Errand::Change { may_begin, .. }, .. }), .. }) = &mut gate {
            *may_begin &= term.is_some();
        }
        let is_identified = self.device.status.as_ref().is_some_and(|status| status.facts.is_some())
            || devices.pulses.lock().get(&key).is_some_and(|pulse| pulse.is_identified);
        let job = Job { mode: if is_identified { Mode::Apply } else { Mode::Plan }, ..gathered.job.clone() };
        let slip = self.leave_orders(job, gate).await?;
        let term = term.ok_or(AgentTrouble::Silent(mailbox.name.clone()))?;

        let text = answer_in(&posted).ok_or(Halt::Superseded)?;
        let answer = Answer::from_text(text).map_err(|error| AgentTrouble::Garbled(error.to_string()))?;
        let is_current = answer.orders == mail::digest(&slip.orders) && answer.term == term;
        let (findings, state) = match answer.findings {
            Ok(found) => found,
            Err(why) => return Err(if is_current { AgentTrouble::Garbled(why).into() } else { Halt::Superseded }),
        };
        let heard = mail::digest(text.as_bytes());
        if heard == slip.heard {
            return Err(Halt::Superseded);
        }
        let receipt = findings.has_attempts().then_some(Receipt(Slip { heard, ..slip }));
        if !is_current {
            self.record_overtaken(&findings.report).await;
            self.acknowledge(receipt).await?;
            return Err(Halt::Superseded);
        }
        if let (false, Contact::Reached(identity)) = (is_identified, &findings.report.contact) {
            let note = |serial| devices.engine.note_serial(&gathered.job.device, &self.device.spec.platform, serial);
            identity.serial.as_deref().into_iter().for_each(note);
            devices.pulses.lock().entry(key.clone()).and_modify(|pulse| pulse.is_identified = true);
            self.cluster().cache.wake(key);
            return Err(Halt::Superseded);
        }
        let live = match (self.state_interval(&gathered.job), state) {
            (Err(why), _) => Live::Off(why),
            (Ok(_), None) => Live::Awaited,
            (Ok(_), Some(state)) => state.map(Arc::new).map_or_else(Live::Unknown, Live::Seen),
        };
        Ok((findings, live, receipt))
    }

    pub(super) async fn acknowledge(&self, receipt: Option<Receipt>) -> Result<(), Error> {
        let Some(Receipt(slip)) = receipt else { return Ok(()) };
        self.cluster().ensure_leader()?;
        self.mailbox().leave(slip).await
    }

    /// Makes sure that no agent is at work on a device that no longer has one.
    pub(super) async fn recall_agent(&self) -> Result<(), Halt> {
        let key = Key::of(self.device);
        let is_installed = self.devices.withdraw_orders(&key).await?;
        let has_had_one = is_installed || self.devices.pulses.lock().contains_key(&key);
        // If its manifests have gone, so has the right to look, and the agent's own right to work.
        let term = if has_had_one { self.devices.feel_pulse(&key).await.or_else(unless_uninstalled)? } else { None };
        if term.is_some() {
            return Err(AgentTrouble::Leaving(self.mailbox().name).into());
        }
        // Seen afresh, the Lease of an agent that died would count as held again.
        let mut pulses = self.devices.pulses.lock();
        if !is_installed || pulses.get(&key).is_some_and(|pulse| !pulse.is_lapsed) {
            pulses.remove(&key);
        }
        Ok(())
    }

    async fn leave_orders(&self, job: Job, gate: Option<Gate>) -> Result<Slip, Halt> {
        let (devices, mailbox) = (self.devices, self.mailbox());
        let flaw = |message| {
            Obstacle::Problem(Problem::invalid(&object_name(self.device), Field::dotted("spec.agent"), message))
        };
        if let Some(other) = job.lineup.providers().find(|it| !devices.providers.is_as_bundled(it)) {
            return Err(flaw(format!(
                "an agent has only the bundled providers, and Provider/{} serves this device",
                other.name()
            ))
            .into());
        }
        devices.engine.ensure_oldest(&job.device).map_err(|twin| flaw(twin.to_string()))?;
        let last = mailbox.slip().await.map_err(halt_for)?;
        let pacing = Pacing { drift: pace::shortest(&self.configs()), state: self.state_interval(&job).ok() };
        let key = devices.engine.key_for(&job.device);
        let orders = Orders::new(self.device, job, gate, &key, pacing);
        let orders = mail::seal(&orders).map_err(|error| flaw(format!("the intent cannot go to an agent: {error}")))?;
        let slip = Slip { orders, heard: last.heard.clone() };
        // RBAC cannot let the agent create just one.
        let ledger = ClusterLedger::new(self.cluster(), self.device).ensure().await;
        ledger.map_err(|error| flaw(format!("the device's ledger is unavailable: {error}")))?;
        if slip != last {
            self.cluster().ensure_leader()?;
            mailbox.leave(slip.clone()).await?;
        }
        Ok(slip)
    }

    fn mailbox(&self) -> Mailbox {
        Mailbox::new(&self.cluster().client, &Key::of(self.device))
    }
}

impl Devices {
    /// Says whether the device has a mailbox at all. For most this costs no request.
    pub(super) async fn withdraw_orders(&self, device: &Key) -> Result<bool, Error> {
        let mailbox = Mailbox::new(&self.cluster.client, device);
        let has_pulse = self.pulses.lock().contains_key(device);
        if !has_pulse && self.cluster.cache.read().config_maps.get(&mailbox.answer_key()).is_none() {
            return Ok(false);
        }
        let Some(slip) = mailbox.slip().await.map(Some).or_else(unless_uninstalled)? else { return Ok(false) };
        if !slip.orders.is_empty() {
            self.cluster.ensure_leader()?;
            mailbox.leave(Slip { orders: Vec::new(), ..slip }).await?;
        }
        Ok(true)
    }

    /// Runs the device when its agent falls silent or comes back.
    pub(super) async fn keep_vigil(&self, device: Key) -> Next {
        let Some(before) = self.pulses.lock().get(&device).map(|pulse| pulse.term) else { return Ok(None) };
        if self.feel_pulse(&device).await.or_else(unless_uninstalled)? != before {
            self.cluster.cache.wake(device.clone());
        }
        Ok(self.pulses.lock().get(&device).map(|pulse| pulse.pause))
    }

    /// The term of the agent's Lease, if that is held.
    async fn feel_pulse(&self, device: &Key) -> Result<Option<i32>, Error> {
        let found = Mailbox::new(&self.cluster.client, device).heartbeat().await?;
        let was_silent = self.cluster.cache.read().devices.get(device).is_some_and(|it| shows_silent_agent(&it.object));
        let mut pulses = self.pulses.lock();
        let pulse = pulses.entry(device.clone()).or_insert_with(|| {
            self.cluster.cache.observe(device.clone());
            Pulse { vigil: if was_silent { Vigil::doubting() } else { Vigil::default() }, ..Pulse::default() }
        });
        let holding = pulse.vigil.look(found.as_ref(), Instant::now());
        pulse.is_lapsed = matches!(holding, Holding::Lapsed(_));
        pulse.term = found.as_ref().filter(|_| matches!(holding, Holding::Held(_))).map(lease::term_number);
        let duration = found.as_ref().map(lease::duration_of).filter(|it| !it.is_zero());
        pulse.pause = duration.map_or(LONGEST_PAUSE, |it| (it / LOOKS_A_DURATION).clamp(SHORTEST_PAUSE, LONGEST_PAUSE));
        Ok(pulse.term)
    }
}

impl From<AgentTrouble> for Halt {
    fn from(trouble: AgentTrouble) -> Self {
        Self::Obstacle(Obstacle::Agent(trouble))
    }
}

fn halt_for(error: Error) -> Halt {
    if is_uninstalled(&error) { AgentTrouble::NotInstalled(error.to_string()).into() } else { error.into() }
}

fn is_uninstalled(error: &Error) -> bool {
    matches!(error, Error::NotOrders(_)) || matches!(error.code(), Some(403 | 404))
}

fn unless_uninstalled<T>(error: Error) -> Result<Option<T>, Error> {
    if is_uninstalled(&error) { Ok(None) } else { Err(error) }
}
