//! Pure: a rollout's next step.
//!
//! ```text
//! Over -> Opening -> Filling -> Soaking -> Opening ... -> Over
//! on a failure: -> Halted, and if that is approved -> Opening
//! on an abort:  -> Aborting -> Aborted
//! ```

use std::cmp::Reverse;
use std::collections::BTreeSet;
use std::time::Duration;

use jiff::{SignedDuration, Timestamp};
use linecard_api::{
    Approval, DeviceRolloutPhase, Flight, OnFailure, RolloutPolicy, RolloutStage as Stage, RolloutStatus, Turn,
    TurnOutcome as Outcome, names,
};

use super::Policy;
use super::describe::{self, Wait};
use super::fleet::{Fleet, Member};
use super::orders::{failure_stands, has_landed, is_hurt, is_pinned, pinned_before};
use crate::status::whole_seconds;

/// One edit reaches its devices one by one. They all go in one rollout, unless edits never stop.
const QUIET: SignedDuration = SignedDuration::from_secs(2);
const LONGEST_GATHERING: SignedDuration = SignedDuration::from_mins(2);
const LOOK_WHILE_GATHERING: Duration = Duration::from_millis(500);
const ID_DIGITS: usize = 8;

/// Also says when to look again if nothing changes.
pub(super) fn advance(policy: &Policy, fleet: &Fleet, now: Timestamp) -> (RolloutStatus, Option<Duration>) {
    let Policy { object: policy, fault } = policy;
    let status = RolloutStatus { awaiting: None, ..policy.status.clone().unwrap_or_default() };
    let mut rollout = Rollout { policy, fleet, now, status, opens: None };
    rollout.name();
    rollout.land();
    let wait = match (fault, policy.spec.calendar()) {
        (Some(problem), _) => Wait::Repair(problem.to_string()),
        (_, Err(unknown)) => Wait::Repair(format!("spec.timeZone: {unknown}")),
        (None, Ok(calendar)) => {
            rollout.opens = calendar.next_opening(now);
            rollout.run()
        }
    };
    let next = match wait {
        Wait::Gathering | Wait::Moment => Some(LOOK_WHILE_GATHERING),
        Wait::Window(time) | Wait::Soak(time) => now.duration_until(time).try_into().ok(),
        _ => None,
    };
    (describe::status(rollout, &wait), next)
}

pub(super) struct Rollout<'a> {
    pub(super) policy: &'a RolloutPolicy,
    pub(super) fleet: &'a Fleet,
    pub(super) now: Timestamp,
    pub(super) status: RolloutStatus,
    /// Set while no window is open.
    opens: Option<Timestamp>,
}

/// None goes on to the stage that was just set.
type Step = Option<Wait>;

impl<'a> Rollout<'a> {
    fn name(&mut self) {
        let digest = linecard_intent::digest([self.policy.uid(), &self.status.rollout.to_string()]);
        self.status.id = digest.chars().take(ID_DIGITS).collect();
    }

    fn next_epoch(&mut self) -> u32 {
        self.status.memory.epoch += 1;
        self.status.memory.epoch
    }

    fn land(&mut self) {
        let members = &self.fleet.members;
        self.status.in_flight.retain(|flight| {
            let member = members.iter().find(|member| member.name() == flight.name);
            member.is_some_and(|it| !has_landed(flight, it.standing()))
        });
    }

    fn run(&mut self) -> Wait {
        self.heed_an_abort();
        self.restore();
        loop {
            let step = match self.status.memory.stage {
                Stage::Over | Stage::Aborted => self.rest(),
                Stage::Opening | Stage::Filling | Stage::Soaking if self.has_failed() => self.halt(),
                Stage::Opening => self.open(),
                Stage::Filling => self.fill(),
                Stage::Soaking => self.soak(),
                Stage::Halted | Stage::Aborting if !self.status.in_flight.is_empty() => Some(Wait::Flights),
                Stage::Halted => self.stay_halted(),
                Stage::Aborting => self.end(Stage::Aborted),
            };
            if let Some(wait) = step {
                return wait;
            }
        }
    }

    fn is_told(&self, annotation: &str) -> bool {
        self.policy.annotation(annotation) == Some(&self.status.id)
    }

    fn heed_an_abort(&mut self) {
        let restores = self.is_told(names::RESTORE_ANNOTATION);
        let is_open = !matches!(self.status.memory.stage, Stage::Over | Stage::Aborted);
        if is_open && (restores || self.is_told(names::ABORT_ANNOTATION)) {
            if self.status.memory.stage != Stage::Aborting {
                // Edits that came during the rollout are stopped with it.
                self.status.memory.pinned_before = self.next_epoch();
            }
            self.status.memory.stage = Stage::Aborting;
            self.status.memory.restores |= restores;
        }
    }

    /// Whether a person has approved this very step. If not, status asks for it.
    fn is_approved(&mut self, step: &str) -> bool {
        let token = format!("{}-{step}-{}", self.status.id, self.status.wave);
        let is_approved = self.policy.annotation(names::APPROVE_ANNOTATION) == Some(&token);
        self.status.awaiting = (!is_approved).then_some(token);
        is_approved
    }

    fn enter(&mut self, stage: Stage) -> Step {
        (self.status.memory.stage, self.status.soak_until, self.status.awaiting) = (stage, None, None);
        None
    }

    fn end(&mut self, stage: Stage) -> Step {
        self.status.memory.pinned_before = pinned_before(&self.status);
        self.enter(stage)
    }

    fn next_wave(&mut self) -> Step {
        self.status.wave += 1;
        self.enter(Stage::Opening)
    }

    fn rest(&mut self) -> Step {
        if self.is_told(names::RETRY_ANNOTATION) && self.status.memory.retried != self.status.id {
            self.status.memory.freed = self.next_epoch();
            let RolloutStatus { id, rollout, memory, .. } = &mut self.status;
            (memory.pinned_before, memory.retried_through, memory.retried) = (0, *rollout, id.clone());
            // The devices have yet to hear that they are free.
            return Some(Wait::Moment);
        }
        self.begin_when_ready()
    }

    fn begin_when_ready(&mut self) -> Step {
        let ready = self.waiting().filter(|member| self.obstacle(member).is_none());
        let times: Vec<_> =
            ready.filter_map(|member| Some(self.now.duration_since(member.standing()?.since))).collect();
        let Some((newest, oldest)) = times.iter().min().zip(times.iter().max()) else { return Some(Wait::Nothing) };
        if (self.fleet.is_astir || *newest < QUIET) && *oldest < LONGEST_GATHERING {
            return Some(Wait::Gathering);
        }
        self.end(Stage::Over);
        (self.status.memory.size, self.status.memory.restores) = (self.waiting().count(), false);
        (self.status.rollout, self.status.wave) = (self.status.rollout + 1, 0);
        self.status.memory.began = self.next_epoch();
        self.name();
        self.next_wave()
    }

    fn open(&mut self) -> Step {
        if self.candidates().is_empty() {
            if !self.status.in_flight.is_empty() {
                return Some(Wait::Flights);
            }
            self.status.wave -= 1;
            self.end(Stage::Over);
            // The next rollout is not begun in the same breath, so that the end of this one is seen.
            return Some(Wait::Moment);
        }
        let needs_approval = match self.policy.spec.approval {
            Approval::Never => false,
            Approval::FirstWave => self.status.wave == 1,
            Approval::EachWave => true,
        };
        if needs_approval && !self.is_approved("start") { Some(Wait::Approval) } else { self.enter(Stage::Filling) }
    }

    fn fill(&mut self) -> Step {
        let (mut candidates, taken) = (self.candidates(), self.wave().count());
        let size = self.narrow_to_wave(&mut candidates);
        let mut pairs: BTreeSet<_> = self.wave().chain(self.flying()).filter_map(|it| it.pair.as_ref()).collect();
        candidates.retain(|member| member.pair.as_ref().is_none_or(|pair| pairs.insert(pair)));
        candidates.truncate(size.saturating_sub(taken));

        match (self.opens, candidates.is_empty()) {
            (_, true) if !self.status.in_flight.is_empty() => Some(Wait::Flights),
            (_, true) if taken == 0 => self.enter(Stage::Opening),
            (_, true) => {
                self.enter(Stage::Soaking);
                // Rounded up, as status keeps whole seconds.
                let soak = self.policy.spec.soak() + Duration::from_secs(1);
                self.status.soak_until = whole_seconds(self.now).checked_add(soak).ok();
                None
            }
            _ if self.policy.spec.paused => Some(Wait::Resumption),
            (Some(opens), _) => Some(Wait::Window(opens)),
            (None, _) => {
                for member in candidates.into_iter().take(self.free_slots()) {
                    self.status.memory.tickets += 1;
                    let intent = member.standing().map(|standing| standing.intent.clone());
                    self.status.in_flight.push(Flight {
                        name: member.name().into(),
                        ticket: self.status.memory.tickets,
                        intent,
                    });
                }
                Some(Wait::Flights)
            }
        }
    }

    /// Leaves only the preferred canaries in the first wave, if there are any. Returns the wave's size.
    fn narrow_to_wave(&self, candidates: &mut Vec<&Member>) -> usize {
        let (spec, size) = (&self.policy.spec, self.status.memory.size);
        if self.status.wave > 1 {
            return spec.wave_size(self.status.wave, size);
        }
        let is_preferred =
            |member: &Member| spec.canaries.selector.as_ref().is_some_and(|it| it.matches(member.device.labels()));
        let has_preferred = candidates.iter().copied().chain(self.wave()).any(is_preferred);
        candidates.retain(|member| !has_preferred || is_preferred(member));
        spec.canaries.count.map_or(if has_preferred { usize::MAX } else { 1 }, |count| count.of(size).max(1))
    }

    fn soak(&mut self) -> Step {
        let turns: Vec<_> = self.wave().filter_map(Member::turn).collect();
        if turns.iter().any(|turn| turn.outcome == Outcome::Changed) {
            return Some(self.status.soak_until.filter(|end| *end > self.now).map_or(Wait::Flights, Wait::Soak));
        }
        let is_doubtful = turns.iter().any(|turn| turn.outcome == Outcome::Soaked && turn.doubt.is_some());
        if is_doubtful && !self.is_approved("pass") { Some(Wait::Doubt) } else { self.next_wave() }
    }

    fn has_failed(&self) -> bool {
        let budget = self.policy.spec.error_budget.map_or(0, |budget| budget.of(self.status.memory.size));
        let standing: Vec<_> = self.turns().filter(|(_, turn)| failure_stands(&self.status, turn)).collect();
        standing.len() > budget || standing.iter().any(|(_, turn)| turn.during.wave == 1)
    }

    fn halt(&mut self) -> Step {
        self.status.memory.restores = self.policy.spec.on_failure == OnFailure::Restore;
        self.enter(Stage::Halted);
        self.restore();
        None
    }

    fn stay_halted(&mut self) -> Step {
        if self.is_told(names::RETRY_ANNOTATION) {
            return self.end(Stage::Aborted);
        }
        if !self.status.memory.restores && self.is_approved("resume") {
            self.status.memory.accepted_through = self.status.wave_id();
            self.next_wave();
            // The devices have yet to hear that they are free.
            return Some(Wait::Moment);
        }
        self.begin_when_ready()
    }

    /// Failed devices go first, then the last changed. It waits for no window, and no pause stops it.
    fn restore(&mut self) {
        let is_open = !matches!(self.status.memory.stage, Stage::Over | Stage::Aborted);
        let restores_failures = self.policy.spec.on_failure == OnFailure::Restore;
        let is_due = |turn: &Turn| match turn.outcome {
            Outcome::Reached => true,
            _ if !is_open || turn.during.rollout != self.status.rollout => false,
            Outcome::Failed if restores_failures && failure_stands(&self.status, turn) => true,
            Outcome::Changed | Outcome::Soaked | Outcome::Failed => self.status.memory.restores,
            _ => false,
        };
        let turns = self.fleet.members.iter().filter_map(|member| Some((member, member.turn()?)));
        let mut due: Vec<_> = turns.filter(|(member, turn)| is_due(turn) && !self.is_flying(member)).collect();
        due.sort_by_key(|(_, turn)| (turn.failure.is_none(), Reverse(turn.ticket)));
        let mut pairs: BTreeSet<_> = self.flying().filter_map(|member| member.pair.as_ref()).collect();
        due.retain(|(member, _)| member.pair.as_ref().is_none_or(|pair| pairs.insert(pair)));
        for (member, turn) in due.into_iter().take(self.free_slots()) {
            self.status.in_flight.push(Flight { name: member.name().into(), ticket: turn.ticket, intent: None });
        }
    }

    fn free_slots(&self) -> usize {
        self.policy.spec.max_in_flight().saturating_sub(self.status.in_flight.len())
    }

    fn is_flying(&self, member: &Member) -> bool {
        self.status.in_flight.iter().any(|flight| flight.name == member.name())
    }

    pub(super) fn flying(&self) -> impl Iterator<Item = &'a Member> {
        self.fleet.members.iter().filter(|member| self.is_flying(member))
    }

    pub(super) fn turns(&self) -> impl Iterator<Item = (&'a Member, &'a Turn)> {
        self.fleet.members.iter().filter_map(|member| Some((member, member.turn_in(self.status.rollout)?)))
    }

    pub(super) fn wave(&self) -> impl Iterator<Item = &'a Member> {
        let is_admitted = |it: &Member| self.status.in_flight.iter().any(|f| f.name == it.name() && f.intent.is_some());
        let is_in_wave = |member: &Member| member.turn().is_some_and(|turn| turn.during == self.status.wave_id());
        self.fleet.members.iter().filter(move |member| is_in_wave(member) || is_admitted(member))
    }

    /// A device may not have heard yet that its pin was set or lifted.
    pub(super) fn waiting(&self) -> impl Iterator<Item = &'a Member> {
        let is_behind = |it: &Member| it.is(DeviceRolloutPhase::Waiting) || it.is(DeviceRolloutPhase::Pinned);
        let is_free = |member: &Member| member.standing().is_some_and(|it| !is_pinned(&self.status, it));
        self.fleet.members.iter().filter(move |member| is_behind(member) && is_free(member) && !self.is_flying(member))
    }

    /// Those that may still join this rollout. A device that an earlier one hurt gets the cure first.
    fn candidates(&self) -> Vec<&'a Member> {
        let rollout = self.status.rollout;
        let is_due = |it: &&Member| {
            it.standing().is_some_and(|it| it.epoch < self.status.memory.began) && it.turn_in(rollout).is_none()
        };
        let mut candidates: Vec<_> = self.waiting().filter(is_due).filter(|it| self.obstacle(it).is_none()).collect();
        candidates.sort_by_key(|member| !self.is_hurt(member));
        candidates
    }

    fn is_hurt(&self, member: &Member) -> bool {
        member.turn().is_some_and(|turn| is_hurt(&self.status, turn))
    }

    /// The partner that cannot carry a device's load now, and why.
    pub(super) fn obstacle(&self, member: &Member) -> Option<String> {
        let pair = member.pair.as_ref()?;
        let frail = self.fleet.frail.get(pair).into_iter().flatten().map(|(name, why)| (name.as_str(), *why));
        let hurt = self.fleet.troubled(pair).filter(|it| self.is_hurt(it) && !self.is_hurt(member));
        let mut partners = frail.chain(hurt.map(|it| (it.name(), "has failed")));
        partners.find(|(name, _)| *name != member.name()).map(|(name, why)| format!("its partner {name} {why}"))
    }
}
