//! Prints what each run found and did, and keeps the totals.

mod difference;

use std::fmt;

use linecard_engine::{ClaimReport, Contact, Fallback, FamilyReport, Mode, Phase, Report};
use linecard_intent::{Claim, Difference, Failure, FailureKind, Fate, Field, Problem};
use linecard_resolver::object_name;

use crate::console::{self, counted};
use crate::fleet::{Fleet, Member};

pub(crate) struct Summary {
    mode: Mode,
    devices: usize,
    added: usize,
    changed: usize,
    deleted: usize,
    /// Differences that are not to be written, or could not be.
    left: usize,
    errors: usize,
}

impl Summary {
    pub(crate) fn new(mode: Mode) -> Self {
        Self { mode, devices: 0, added: 0, changed: 0, deleted: 0, left: 0, errors: 0 }
    }

    pub(crate) fn has_errors(&self) -> bool {
        self.errors > 0
    }

    pub(crate) fn has_differences(&self) -> bool {
        self.added + self.changed + self.deleted + self.left > 0
    }

    pub(crate) fn add_device_failure(&mut self, fleet: &Fleet, member: &Member, failure: &Failure) {
        let field = match failure.kind {
            FailureKind::LoginRejected => "spec.credentialsRef",
            FailureKind::HostKeyChanged => "spec.ssh.hostKey",
            FailureKind::UntrustedCertificate => "spec.tls",
            FailureKind::Unreachable | FailureKind::DuplicateDevice => "spec.address",
            _ => "metadata.name",
        };
        let problem = Problem::invalid(&object_name(&member.device), Field::dotted(field), failure.to_string());
        self.devices += 1;
        self.error(fleet, member, &problem);
    }

    pub(crate) fn add(&mut self, fleet: &Fleet, member: &Member, report: &Report) {
        let mut told = Vec::new();
        match &report.contact {
            Contact::Failed(failure) => {
                self.add_device_failure(fleet, member, failure);
                told.push(failure);
            }
            Contact::Reached(_) | Contact::NotNeeded => self.devices += 1,
        }
        for (claim, report) in member.resolved.claims.iter().zip(&report.claims) {
            self.print_claim(member, claim, report);
            for problem in errors(member, claim, report, &mut told) {
                self.error(fleet, member, &problem);
            }
        }
    }

    fn error(&mut self, fleet: &Fleet, member: &Member, problem: &Problem) {
        self.errors += 1;
        console::complain(&format!("error: {}: {}", fleet.place(member, problem), problem.message));
    }

    fn print_claim(&mut self, member: &Member, claim: &Claim, report: &ClaimReport) {
        let mut lines: Vec<_> =
            report.fallbacks.iter().map(|fallback| format!("  note: {}", lacking(*fallback))).collect();
        for family in &report.families {
            for difference in &family.differences {
                self.count(difference, claim.policy.dry_run);
                lines.extend(difference::lines(&family.family, difference));
            }
            lines.extend(family.left_behind.iter().map(|left| format!("  note: {}.{left}", family.family)));
        }
        let state = match report.phase {
            Phase::InSync if report.attempt.is_some() => "applied",
            Phase::InSync => "in sync",
            Phase::Paused => "paused by its driftPolicy",
            Phase::Drifted => "drifted",
            Phase::Pending if claim.policy.dry_run => "dry run, never written",
            Phase::Pending if self.mode == Mode::Plan => "to be applied",
            Phase::Pending => "waiting",
            Phase::Held => "held",
            Phase::Conflict => "in conflict",
            Phase::Unknown => "unknown",
            Phase::Failed => "failed",
        };
        lines.insert(0, format!("{}: {}: {state}", member.name(), report.object));
        console::say(&lines.join("\n"));
    }

    fn count(&mut self, Difference { change, fate, .. }: &Difference, is_dry_run: bool) {
        let is_written = *fate == Fate::Applied || *fate == Fate::Planned && self.mode == Mode::Plan && !is_dry_run;
        *match (&change.before, &change.after) {
            _ if !is_written => &mut self.left,
            (_, None) => &mut self.deleted,
            (None, _) => &mut self.added,
            _ => &mut self.changed,
        } += 1;
    }
}

/// The engine repeats a failure in all that it stopped. `told` holds those that have been printed.
fn errors<'a>(member: &Member, claim: &Claim, report: &'a ClaimReport, told: &mut Vec<&'a Failure>) -> Vec<Problem> {
    let on_device = |field: Option<&Field>, message: String| {
        let field = field.cloned().unwrap_or_else(|| Field::dotted("spec"));
        Problem::invalid(&claim.object, field, format!("on {}: {message}", member.name()))
    };
    let of_claim = report.failure.iter().map(|failure| (None, failure));
    let of_families = report.families.iter().flat_map(|family| failures(family).map(|it| (Some(&family.family), it)));

    let mut problems = report.problems.clone();
    for (family, failure) in of_claim.chain(of_families) {
        if !told.contains(&failure) {
            told.push(failure);
            let prefix = family.map(|family| format!("{family}: ")).unwrap_or_default();
            problems.push(on_device(family.and_then(|it| claim.families.get(it)), format!("{prefix}{failure}")));
        }
    }
    let checked = member.checked.iter().find(|checked| checked.object == claim.object);
    for family in &report.families {
        for conflict in &family.conflicts {
            let problem = on_device(claim.families.get(&family.family), format!("{}.{conflict}", family.family));
            let leaf = checked.and_then(|it| it.families.get(&family.family)?.leaves.get(&conflict.path));
            problems.push(leaf.map_or_else(|| problem.clone(), |leaf| leaf.source.problem(&problem.message)));
        }
    }
    problems
}

fn failures(family: &FamilyReport) -> impl Iterator<Item = &Failure> {
    let of_leaves = family.differences.iter().filter_map(|difference| match &difference.fate {
        Fate::Failed(failure) => Some(failure),
        _ => None,
    });
    family.failure.iter().chain(of_leaves)
}

fn lacking(fallback: Fallback) -> &'static str {
    match fallback {
        Fallback::Transaction => "this device has no transactions, so families are written one by one",
        Fallback::RollbackTimer => "this device has no rollback timer, so nothing undoes a bad change",
        Fallback::AtomicRollback => {
            "a rollback is not atomic on this device: the older intent is applied write by write"
        }
    }
}

impl fmt::Display for Summary {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Self { added, changed, deleted, .. } = self;
        let devices = counted(self.devices, "device");
        match self.mode {
            Mode::Plan => write!(f, "\nPlan for {devices}: {added} to add, {changed} to change, {deleted} to delete.")?,
            Mode::Apply => write!(f, "\nOn {devices}: {added} added, {changed} changed, {deleted} deleted.")?,
        }
        if self.left > 0 {
            write!(f, " {} left unwritten.", counted(self.left, "difference"))?;
        }
        if self.errors > 0 {
            write!(f, " {}.", counted(self.errors, "error"))?;
        }
        Ok(())
    }
}
