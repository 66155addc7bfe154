//! A lab device, with the waits that tests need.

use std::ops::Deref;

use linecard_lab::{Device, Effect, Fault, Rule, Stats, Step};

use crate::vendor::Ticket;
use crate::{Manifest, until};

/// More than one run takes when it has nothing to write, so at least one whole run lies between the first and last.
const READS_SPANNING_A_RUN: u64 = 3;

/// When it is dropped, the edits that it received are handed to its vendor's `validate`.
pub struct Simulated<D: Device> {
    device: D,
    ticket: Ticket,
}

impl<D: Device> Simulated<D> {
    /// `arguments` are for the vendor's `validate`.
    pub fn new(device: D, arguments: &[&str]) -> Self {
        Self { ticket: Ticket::new(device.platform(), arguments), device }
    }

    /// Its Secret, and then its Device.
    pub fn manifests(&self) -> Vec<Manifest> {
        let mut manifests = Manifest::all_in(&linecard_lab::manifest(&self.device));
        for metadata in manifests.iter_mut().filter_map(|manifest| manifest.0["metadata"].as_object_mut()) {
            metadata.remove("namespace");
        }
        manifests
    }

    #[track_caller]
    pub fn by_hand(&self, payload: &str) {
        self.edit(payload).expect("the device takes the edit");
    }

    #[track_caller]
    pub fn inject(&self, fault: Fault) {
        self.fault(fault).expect("the device takes the fault");
    }

    /// Misbehaves once, the next time that it comes to `step`.
    #[track_caller]
    pub fn once(&self, step: Step, effect: Effect) {
        self.inject(Fault::At(Rule::new(step, effect).times(1)));
    }

    pub fn writes(&self) -> u64 {
        self.stats().writes
    }

    #[track_caller]
    pub fn until(&self, what: &str, wanted: impl Fn(&Stats) -> bool) -> Stats {
        until(&format!("{} {what}", self.name()), || self.stats(), wanted)
    }

    /// Waits until the operator has made another whole run on it.
    #[track_caller]
    pub fn is_read_again(&self) {
        let enough = self.stats().reads + READS_SPANNING_A_RUN;
        self.until("is read again", |stats| stats.reads >= enough);
    }

    /// Asserts that the operator's next whole run writes nothing.
    #[track_caller]
    pub fn is_left_alone(&self) {
        let before = self.writes();
        self.is_read_again();
        assert_eq!(self.writes(), before, "{} was written: {:?}", self.name(), self.payloads().last());
    }

    /// Waits until no lock, timer or staged edit is left on it.
    #[track_caller]
    pub fn is_tidy(&self) {
        self.until("is tidy", |stats| stats.locks_held == 0 && !stats.pending_timer && !stats.candidate_dirty);
    }
}

impl<D: Device> Deref for Simulated<D> {
    type Target = D;

    fn deref(&self) -> &D {
        &self.device
    }
}

impl<D: Device> Drop for Simulated<D> {
    fn drop(&mut self) {
        self.ticket.hand_in(self.device.payloads());
    }
}
