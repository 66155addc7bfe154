//! Both sides of a rollout, with toy devices that run, fail and lag in any order.

use std::collections::BTreeSet;
use std::sync::Arc;

use jiff::{Timestamp, ToSpan};
use linecard_api::{Device, DeviceRolloutPhase, DeviceStatus, RolloutPhase, RolloutSpec, RolloutStatus, names};
use linecard_engine::{Backlog, Errand, Gate, Passage, Progress, Trial};
use linecard_intent::{Health, Sign};
use rand::rngs::StdRng;
use rand::{RngExt, SeedableRng};
use serde::Deserialize;
use serde_json::{Value, json};

use super::Policy;
use super::advance::advance;
use super::fleet::{Fleet, Member};
use super::orders::Orders;
use super::standing::NoPassage;
use crate::fixtures::{NOW, device, object};

const BAD: &str = "bad";

struct Toy {
    device: Arc<Device>,
    pair: String,
    has: &'static str,
    wants: &'static str,
    /// The bad intent costs it a link.
    is_allergic: bool,
    checkpoint: Option<(String, &'static str)>,
    writes: usize,
}

impl Toy {
    fn run(&mut self, Gate { trial, .. }: Gate) -> Passage {
        let is_wanted =
            |ticket: &String| trial.iter().any(|it| it.ticket == *ticket || it.follows.as_ref() == Some(ticket));
        self.checkpoint.take_if(|(ticket, _)| !is_wanted(ticket));
        let own = trial.as_ref().map(|trial| trial.ticket.clone());
        let mut target = self.has;
        match trial {
            Some(Trial { ticket, errand: Errand::Change { intent, may_begin }, .. }) if intent == self.wants => {
                if may_begin {
                    self.checkpoint = Some((ticket.clone(), self.checkpoint.as_ref().map_or(self.has, |it| it.1)));
                }
                target = if self.checkpoint.as_ref().is_some_and(|it| it.0 == ticket) { self.wants } else { self.has };
            }
            Some(Trial { errand: Errand::Restore, .. }) => target = self.checkpoint.as_ref().unwrap().1,
            _ => {}
        }
        self.writes += usize::from(std::mem::replace(&mut self.has, target) != target);
        let lost = Vec::from_iter(self.is_hurt().then(|| Sign::Link("uplink".into())));
        let progress = Progress { left: Backlog::Empty, health: Some(Health { lost, doubt: None }) };
        let backlog = if self.has == self.wants { Backlog::Settled } else { Backlog::Changes(1) };
        Passage {
            intent: self.wants.into(),
            backlog,
            progress: self.checkpoint.as_ref().filter(|it| Some(&it.0) == own.as_ref()).map(|_| progress),
        }
    }

    fn is_hurt(&self) -> bool {
        self.is_allergic && self.has == BAD
    }
}

struct World {
    policy: Policy,
    toys: Vec<Toy>,
    now: Timestamp,
    dice: StdRng,
}

impl World {
    fn new(seed: u64, devices: usize, mut spec: Value) -> Self {
        let common =
            json!({"selector": {}, "soak": "20s", "recovery": "10s", "maxInFlight": 3, "neverTogether": "pair"});
        spec.as_object_mut().unwrap().extend(common.as_object().unwrap().clone());
        let policy = Policy { object: Arc::new(object("p", RolloutSpec::deserialize(spec).unwrap())), fault: None };
        let toy = |index: usize| Toy {
            device: Arc::new(device(&format!("d{index:02}"))),
            pair: (index / 2).to_string(),
            has: "old",
            wants: "old",
            is_allergic: false,
            checkpoint: None,
            writes: 0,
        };
        Self { policy, toys: (0..devices).map(toy).collect(), now: NOW, dice: StdRng::seed_from_u64(seed) }
    }

    fn status(&self) -> RolloutStatus {
        self.policy.object.status.clone().unwrap_or_default()
    }

    fn annotate(&mut self, name: &str, value: String) {
        Arc::make_mut(&mut self.policy.object).metadata.annotations.get_or_insert_default().insert(name.into(), value);
    }

    fn edit(&mut self, intent: &'static str) {
        for index in 0..self.toys.len() {
            self.toys[index].wants = intent;
            self.visit(index, true);
        }
    }

    /// An operator that dies after the run loses its report.
    fn visit(&mut self, index: usize, is_reported: bool) {
        let (epoch, toy) = (self.status().memory.epoch, &mut self.toys[index]);
        let device = toy.device.clone();
        let orders = Orders::new(&self.policy, &device, self.now);
        let standing = orders.standing(&Ok(&toy.run(orders.gate())), epoch, self.now);
        if is_reported {
            Arc::make_mut(&mut toy.device).status =
                Some(DeviceStatus { rollout: Some(standing), ..Default::default() });
        }
    }

    fn miss(&mut self, index: usize, why: NoPassage) {
        let (epoch, device) = (self.status().memory.epoch, &mut self.toys[index].device);
        let standing = Orders::new(&self.policy, device, self.now).standing(&Err(why), epoch, self.now);
        Arc::make_mut(device).status = Some(DeviceStatus { rollout: Some(standing), ..Default::default() });
    }

    fn admit_the_canary(&mut self) {
        while self.status().in_flight.is_empty() {
            self.step();
        }
    }

    fn step(&mut self) {
        self.now += self.dice.random_range(0..2).seconds();
        if self.dice.random_bool(0.8) {
            let (index, is_reported) = (self.dice.random_range(0..self.toys.len()), self.dice.random_bool(0.9));
            return self.visit(index, is_reported);
        }
        let mut fleet = Fleet::default();
        self.toys
            .iter()
            .for_each(|toy| fleet.add(Member::new(&self.policy.object, &toy.device, Some(toy.pair.clone()))));
        let stored = json!(advance(&self.policy, &fleet, self.now).0);
        Arc::make_mut(&mut self.policy.object).status = Some(RolloutStatus::deserialize(stored).unwrap());

        let flights = self.status().in_flight;
        let flying = self.toys.iter().filter(|toy| flights.iter().any(|flight| flight.name == toy.device.name()));
        assert!(flights.len() <= 3 && BTreeSet::from_iter(flying.map(|toy| &toy.pair)).len() == flights.len());
        assert!(self.toys.chunks(2).all(|pair| !pair.iter().all(Toy::is_hurt)), "both of a pair are down");
    }

    /// Runs until nothing more happens.
    fn settle(&mut self) -> RolloutStatus {
        (0..6000).for_each(|_| self.step());
        self.status()
    }

    fn having(&self, intent: &str) -> usize {
        self.toys.iter().filter(|toy| toy.has == intent).count()
    }

    fn all_are(&self, phase: DeviceRolloutPhase) -> bool {
        self.toys.iter().all(|toy| toy.device.status.as_ref().unwrap().rollout.as_ref().unwrap().phase == phase)
    }
}

#[test]
fn in_any_order_and_with_reports_lost_each_device_is_written_once() {
    for seed in 0..10 {
        let mut world = World::new(seed, 12, json!({"waves": [2, "100%"]}));
        world.edit("new");
        let status = world.settle();
        assert_eq!((status.phase, status.rollout, status.changed), (RolloutPhase::Complete, 1, 12), "seed {seed}");
        assert!(world.toys.iter().all(|toy| toy.writes == 1) && world.all_are(DeviceRolloutPhase::Current));
    }
}

#[test]
fn a_change_whose_report_was_lost_is_still_judged_after_a_run_without_the_ledger() {
    let mut world = World::new(0, 4, json!({"onFailure": "Restore"}));
    world.toys[0].is_allergic = true;
    world.edit(BAD);
    world.admit_the_canary();
    world.visit(0, false);
    world.miss(0, NoPassage::Unrecorded("a write is pending".into()));
    let status = world.settle();
    assert_eq!((status.phase, status.failed, world.having(BAD)), (RolloutPhase::Halted, 1, 0));
}

#[test]
fn a_device_that_cannot_run_gives_up_its_admission() {
    let mut world = World::new(0, 4, json!({}));
    world.edit("new");
    world.admit_the_canary();
    world.miss(0, NoPassage::Obstructed("it is paused".into()));
    let standing = world.toys[0].device.status.as_ref().unwrap().rollout.as_ref().unwrap();
    assert_eq!((standing.phase, standing.skipped), (DeviceRolloutPhase::Blocked, world.status().in_flight[0].ticket));
}

#[test]
fn a_failure_in_a_later_wave_takes_every_changed_device_back_until_the_intent_changes() {
    for seed in 0..10 {
        let mut world = World::new(seed, 12, json!({"waves": [4], "onFailure": "Restore"}));
        world.toys[6..8].iter_mut().for_each(|toy| toy.is_allergic = true);
        world.edit(BAD);
        let status = world.settle();
        assert_eq!((status.phase, status.failed, status.pinned), (RolloutPhase::Halted, 1, 12), "seed {seed}");
        assert!(status.restored > 1 && world.having("old") == 12 && world.all_are(DeviceRolloutPhase::Pinned));
        world.edit("fixed");
        assert_eq!((world.settle().phase, world.having("fixed")), (RolloutPhase::Complete, 12), "seed {seed}");
    }
}

#[test]
fn the_partner_of_a_device_that_failed_within_the_budget_is_left_out() {
    let mut world = World::new(0, 8, json!({"errorBudget": "50%"}));
    world.toys[2..4].iter_mut().for_each(|toy| toy.is_allergic = true);
    world.edit(BAD);
    let status = world.settle();
    assert_eq!((status.phase, status.rollout, status.failed, status.waiting), (RolloutPhase::Complete, 1, 1, 1));
    assert!(status.conditions[0].message.contains("d03 is left out: its partner d02 has failed"));
    world.edit("fixed");
    assert_eq!((world.settle().waiting, world.having("fixed")), (0, 8));
}

#[test]
fn an_edit_in_the_middle_starts_again_from_the_canaries_and_needs_its_own_approval() {
    let mut world = World::new(0, 6, json!({"approval": "EachWave"}));
    world.edit("first");
    let step = world.settle().awaiting.unwrap();
    world.annotate(names::APPROVE_ANNOTATION, step);
    assert_eq!((world.settle().wave, world.having("first")), (2, 1));
    world.edit("second");
    let status = world.settle();
    assert_eq!((status.phase, status.rollout, status.wave), (RolloutPhase::AwaitingApproval, 2, 1));
    assert_eq!(world.having("second"), 0);
}

#[test]
fn an_edit_for_one_device_does_not_free_a_halted_change() {
    let mut world = World::new(0, 6, json!({}));
    world.toys[0].is_allergic = true;
    world.edit(BAD);
    assert_eq!(world.settle().phase, RolloutPhase::Halted);
    world.toys[4].wants = "its own";
    let status = world.settle();
    assert_eq!((status.rollout, status.pinned, world.having(BAD), world.having("its own")), (2, 4, 1, 1));
}

#[test]
fn a_retry_spares_the_partner_of_a_device_that_is_still_down() {
    let mut world = World::new(0, 4, json!({}));
    world.toys[..2].iter_mut().for_each(|toy| toy.is_allergic = true);
    world.edit(BAD);
    let halted = world.settle();
    world.annotate(names::RETRY_ANNOTATION, halted.id);
    assert!(world.settle().conditions[0].message.contains("d01 is left out: its partner d00 has failed"));
    world.toys[..2].iter_mut().for_each(|toy| toy.is_allergic = false);
    assert_eq!((world.settle().waiting, world.having(BAD)), (0, 4));
}

#[test]
fn an_abort_also_stops_an_edit_that_came_during_the_rollout() {
    let mut world = World::new(0, 4, json!({"approval": "EachWave"}));
    world.edit("first");
    let waiting = world.settle();
    world.edit("second");
    world.annotate(names::ABORT_ANNOTATION, waiting.id);
    let status = world.settle();
    assert_eq!((status.phase, status.rollout, status.pinned), (RolloutPhase::Aborted, 1, 4));
}

#[test]
fn pins_pass_to_a_policy_that_is_created_anew_until_that_is_retried() {
    let mut world = World::new(0, 4, json!({"onFailure": "Restore"}));
    world.toys[0].is_allergic = true;
    world.edit(BAD);
    world.settle();
    let policy = Arc::make_mut(&mut world.policy.object);
    (policy.metadata.uid, policy.status) = (Some("another".into()), None);
    let status = world.settle();
    assert_eq!((status.rollout, status.pinned, world.having(BAD)), (0, 4, 0));
    world.toys[0].is_allergic = false;
    world.annotate(names::RETRY_ANNOTATION, status.id);
    assert_eq!((world.settle().pinned, world.having(BAD)), (0, 4));
}
