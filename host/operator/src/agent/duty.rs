//! An agent's work for as long as it holds its Lease.

use std::collections::{BTreeSet, VecDeque};
use std::sync::Arc;
use std::time::Duration;

use jiff::Timestamp;
use linecard_api::{Device, Object, Role};
use linecard_engine::{Engine, Errand, Fence, Job, Lineup, Watch};
use linecard_intent::{FailureKind, FingerprintKey};
use tokio::time::Instant;
use tokio_util::sync::CancellationToken;

use super::mail::{self, Answer, Orders};
use super::{Agent, RETRY};
use crate::Error;
use crate::device::{Findings, pace};
use crate::ledger::ClusterLedger;
use crate::providers::load_bundled;
use crate::status::live::Observation;

/// A rollout goes by the health of the device, and only the agent can look.
const LOOK_IN_A_ROLLOUT: Duration = Duration::from_secs(2);
/// Past this many, the oldest writes are told of in the log alone.
const MAX_UNHEARD: usize = 16;

pub(super) enum Mandate {
    Act(Box<Warrant>),
    /// The orders are about to be replaced.
    Wait,
    StandDown(String),
}

/// Orders that the Device, as it stands, bears out.
pub(super) struct Warrant {
    pub(super) orders: Orders,
    digest: String,
    device: Device,
    /// The last answer that the operator has dealt with.
    heard: String,
}

impl Agent {
    /// Read afresh before each run, so that pausing or deleting the Device counts even while the operator is away.
    pub(super) async fn mandate(&self) -> Result<Mandate, Error> {
        let (kind, stand_down) = (Role::Device.native(), |why: &dyn ToString| Ok(Mandate::StandDown(why.to_string())));
        let slip = self.mailbox.slip().await?;
        let stored = self.cluster.get(kind, &self.device.namespace, &self.device.name).await?;
        let device: Device = match stored.map(|it| Object::from_stored(kind, it.metadata, &it.data)) {
            Some(Ok(device)) if !device.is_terminating() => device,
            Some(Err(unreadable)) => return stand_down(&unreadable),
            _ => return stand_down(&"its Device does not exist"),
        };
        if !device.spec.agent || device.spec.paused {
            return stand_down(&"its Device is paused, or lacks spec.agent");
        }
        if slip.orders.is_empty() {
            return stand_down(&"the operator has left no orders");
        }
        let orders: Orders = match mail::open(&slip.orders) {
            Ok(orders) => orders,
            Err(error) => return stand_down(&format!("its orders cannot be read: {error}")),
        };
        if orders.edition != mail::edition(&device) {
            return Ok(Mandate::Wait);
        }
        Ok(Mandate::Act(Box::new(Warrant { orders, digest: mail::digest(&slip.orders), device, heard: slip.heard })))
    }
}

pub(super) struct Duty<'a> {
    agent: &'a Agent,
    lineup: Lineup,
    engine: Option<Engine>,
    /// The objects behind the last run.
    claims: Option<BTreeSet<String>>,
    state: Option<Result<Arc<Observation>, String>>,
    next_reading: Instant,
    /// The answers that tell of a write, until the operator has dealt with each.
    unheard: VecDeque<String>,
}

impl<'a> Duty<'a> {
    pub(super) async fn prepare(agent: &'a Agent, platform: &str) -> Result<Self, Error> {
        let (_, providers) = load_bundled(|name| name == platform).await.map_err(Error::Providers)?;
        let lineup = Lineup::assemble(platform, providers).map_err(|error| Error::Providers(error.into()))?;
        let (next_reading, unheard) = (Instant::now(), VecDeque::new());
        Ok(Self { agent, lineup, engine: None, claims: None, state: None, next_reading, unheard })
    }

    /// Returns once there is no more to do, with the session closed.
    pub(super) async fn serve(mut self, fence: Fence, term: i32, stop: &CancellationToken) {
        while !stop.is_cancelled() {
            let pause = match self.agent.mandate().await {
                Ok(Mandate::Act(warrant)) if self.serves(&warrant.orders) => self.act(*warrant, &fence, term).await,
                Ok(Mandate::Act(_) | Mandate::StandDown(_)) => break,
                Ok(Mandate::Wait) => Ok(RETRY),
                Err(error) => Err(error),
            };
            let pause = pause.inspect_err(|error| tracing::warn!("{error}")).unwrap_or(RETRY);
            stop.run_until_cancelled(self.agent.rest(pause)).await;
        }
        if let Some(engine) = self.engine {
            engine.close().await;
        }
    }

    fn serves(&mut self, orders: &Orders) -> bool {
        let is_same_key = |engine: &Engine| engine.key_for(&orders.device).expose() == orders.key;
        orders.platform == self.lineup.platform().component().description().platform
            && self.engine.as_ref().is_none_or(is_same_key)
    }

    /// One run. Gives the time until the next.
    async fn act(&mut self, warrant: Warrant, fence: &Fence, term: i32) -> Result<Duration, Error> {
        let Warrant { orders, digest, device, heard } = warrant;
        let (gate, pacing, key) = (orders.gate.clone(), orders.pacing, orders.key);
        let mut job = orders.into_job(self.lineup.clone(), fence.clone());
        let claims: BTreeSet<_> = job.claims.iter().map(|claim| claim.uid.clone()).collect();
        job.attended = self.claims.replace(claims.clone()).is_some_and(|last| last != claims);

        let engine = self.engine.get_or_insert_with(|| Engine::new(FingerprintKey::new(key)));
        let alarm = self.agent.alarm.clone();
        let mut ledger = ClusterLedger::new(&self.agent.cluster, &device);
        let alarm = (!device.spec.poll_only).then(|| Arc::new(move |_| alarm.notify_one()) as _);
        let (findings, _) = Findings::of_a_run(engine, (&job, gate.as_ref()), &mut ledger, alarm).await;
        self.agent.runs.lock().count(&findings.report);
        for (claim, attempt) in findings.report.claims.iter().filter_map(|it| Some((it, it.attempt.as_ref()?))) {
            let (families, failure) = (attempt.families.join(","), attempt.failure.as_ref().map(ToString::to_string));
            tracing::info!(target: "audit", config = %claim.object, families, op_count = attempt.operations, failure, "apply");
        }

        let has_written = findings.has_attempts();
        let next_reading = self.read_state(&job, &device, pacing.state, has_written).await;
        let is_on_trial = gate.and_then(|gate| gate.trial).is_some_and(|trial| trial.errand != Errand::Rest);
        let next_run = pace::after(pacing.drift, &findings.report, false, rand::random());
        let state = self.state.as_ref().map(|it| it.as_ref().map(|it| it.without_counters()).map_err(Clone::clone));
        let answer = Answer { orders: digest, term, findings: Ok((steadied(findings), state)) };
        self.send(answer, has_written, &heard).await?;
        Ok([next_reading, is_on_trial.then_some(LOOK_IN_A_ROLLOUT)].into_iter().flatten().fold(next_run, Duration::min))
    }

    /// Gives the time until the next reading.
    async fn read_state(&mut self, job: &Job, device: &Device, every: Option<Duration>, now: bool) -> Option<Duration> {
        let Some((every, engine)) = every.zip(self.engine.as_ref()) else {
            (self.state, *self.agent.observation.lock()) = (None, None);
            return None;
        };
        let is_known = matches!(self.state, Some(Ok(_)));
        self.next_reading = self.next_reading.min(Instant::now() + every);
        if now || !is_known || self.next_reading <= Instant::now() {
            let found = engine.observe(job).await;
            let shown_boot = device.status.as_ref().and_then(|status| status.facts.as_ref()?.last_boot);
            let is_lost = found.as_ref().is_err_and(|failure| failure.kind == FailureKind::Unreachable);
            if is_lost && is_known {
                self.agent.alarm.notify_one();
            }
            let state = found.map(|snapshot| Arc::new(Observation::new(snapshot, shown_boot, Timestamp::now())));
            *self.agent.observation.lock() = state.as_ref().ok().cloned();
            (self.state, self.next_reading) = (Some(state.map_err(|it| it.to_string())), Instant::now() + every);
        }
        Some(self.next_reading.saturating_duration_since(Instant::now()))
    }

    /// An answer that tells of a write stays up until it has been heard, as it makes Events and apply logs.
    async fn send(&mut self, answer: Answer, has_written: bool, heard: &str) -> Result<(), Error> {
        let text = answer.into_text();
        self.unheard.retain(|text| mail::digest(text.as_bytes()) != heard);
        if has_written {
            self.unheard.push_back(text.clone());
        }
        self.unheard.drain(..self.unheard.len().saturating_sub(MAX_UNHEARD));
        self.agent.mailbox.answer(self.unheard.front().unwrap_or(&text)).await
    }
}

/// Without what differs from one uneventful run to the next, so that an agent at rest writes nothing.
fn steadied(mut findings: Findings) -> Findings {
    findings.report.retry_after = None;
    if !findings.has_attempts() {
        findings.report.duration = Duration::ZERO;
    }
    if let Watch::Failed { retry_after, .. } = &mut findings.watch {
        *retry_after = Duration::ZERO;
    }
    findings
}
