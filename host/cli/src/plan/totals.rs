//! The last line of a plan or an apply.

use linecard_engine::Mode;
use serde::{Deserialize, Serialize};

use super::DevicePlan;
use super::change::{Action, Impact};
use crate::console::counted;

#[derive(Debug, Default, Serialize, Deserialize)]
#[serde(default)]
pub(crate) struct Totals {
    devices: usize,
    add: usize,
    change: usize,
    pub(super) delete: usize,
    /// Of the three above, those that may cost traffic or access.
    pub(super) disruptive: usize,
    /// Differences that are not to be written, or could not be.
    unwritten: usize,
    errors: usize,
}

impl Totals {
    pub(crate) fn add(&mut self, device: &DevicePlan) {
        self.devices += usize::from(!device.is_paused);
        self.errors += device.errors.len();
        for change in device.configs.iter().flat_map(|config| &config.changes) {
            self.disruptive += usize::from(change.is_written && change.impact != Impact::Routine);
            *match change.action {
                _ if !change.is_written => &mut self.unwritten,
                Action::Add => &mut self.add,
                Action::Change => &mut self.change,
                Action::Delete => &mut self.delete,
            } += 1;
        }
    }

    pub(crate) fn has_errors(&self) -> bool {
        self.errors > 0
    }

    pub(crate) fn has_differences(&self) -> bool {
        self.add + self.change + self.delete + self.unwritten > 0
    }

    pub(crate) fn sentence(&self, mode: Mode) -> String {
        let Self { add, change, delete, .. } = self;
        let devices = counted(self.devices, "device");
        let head = match mode {
            Mode::Plan => format!("Plan for {devices}: {add} to add, {change} to change, {delete} to delete."),
            Mode::Apply => format!("On {devices}: {add} added, {change} changed, {delete} deleted."),
        };
        let tails = [
            (self.unwritten, "difference", " left unwritten"),
            (self.errors, "error", ""),
            (self.disruptive, "disruptive change", ""),
        ];
        let tails = tails.into_iter().filter(|(count, ..)| *count > 0);
        tails.fold(head, |line, (count, noun, rest)| format!("{line} {}{rest}.", counted(count, noun)))
    }
}
