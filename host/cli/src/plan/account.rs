//! From the engine's report on a device to its part of a plan.

use linecard_engine::{ClaimReport, Contact, Fallback, FamilyReport, Mode, NativeRequests, Phase, Report, Review};
use linecard_intent::{Claim, Failure, FailureKind, Fate, Field, Problem};

use super::{Change, ConfigPlan, DevicePlan, Native};
use crate::fleet::{Fleet, Member};

/// A report, and what only a review adds to it.
pub(crate) struct Found {
    pub(crate) report: Report,
    requests: Vec<NativeRequests>,
    observed: Option<String>,
}

impl From<Report> for Found {
    fn from(report: Report) -> Self {
        Self { report, requests: Vec::new(), observed: None }
    }
}

impl From<Review> for Found {
    fn from(Review { report, requests, observed }: Review) -> Self {
        Self { report, requests, observed: Some(observed) }
    }
}

/// Why a device has no report.
#[derive(Debug, thiserror::Error)]
pub(crate) enum Setback {
    #[error(transparent)]
    Failed(#[from] Failure),
    /// Its saved plan no longer holds.
    #[error("{0}")]
    Stale(String),
}

impl DevicePlan {
    pub(crate) fn paused(member: &Member) -> Self {
        Self { name: member.name(), is_paused: true, ..Self::default() }
    }

    /// `field` is the Device's.
    pub(crate) fn failed(fleet: &Fleet, member: &Member, field: &str, message: impl ToString) -> Self {
        let error = format!("{}: {}", fleet.inventory.place(&member.device, field), message.to_string());
        Self { name: member.name(), errors: vec![error], ..Self::default() }
    }

    pub(crate) fn of(fleet: &Fleet, member: &Member, found: Result<Found, impl Into<Setback>>, mode: Mode) -> Self {
        let unreached = |failure: &Failure| Self::failed(fleet, member, field_behind(failure), failure);
        let Found { report, requests, observed } = match found.map_err(Into::into) {
            Ok(found) => found,
            Err(Setback::Failed(failure)) => return unreached(&failure),
            Err(Setback::Stale(why)) => return Self::failed(fleet, member, "metadata.name", why),
        };
        let (mut plan, mut told) = match &report.contact {
            Contact::Failed(failure) => (unreached(failure), vec![failure]),
            Contact::Reached(_) | Contact::NotNeeded => (Self { name: member.name(), ..Self::default() }, Vec::new()),
        };
        for (claim, report) in member.resolved.claims.iter().zip(&report.claims) {
            plan.configs.push(ConfigPlan::of(claim, report, mode));
            let problems = errors(member, claim, report, &mut told);
            plan.errors.extend(problems.iter().map(|it| format!("{}: {}", fleet.place(member, it), it.message)));
        }
        let native = |NativeRequests { family, requests, failure }| Native {
            family,
            requests,
            incomplete: failure.map(why_incomplete),
        };
        Self { observed, native: requests.into_iter().map(native).collect(), ..plan }
    }
}

impl ConfigPlan {
    pub(super) fn of(claim: &Claim, report: &ClaimReport, mode: Mode) -> Self {
        let writes_planned = mode == Mode::Plan && !claim.policy.dry_run;
        let (mut changes, mut notes) =
            (Vec::new(), Vec::from_iter(report.fallbacks.iter().map(|it| lacking(*it).to_owned())));
        for FamilyReport { family, differences, left_behind, .. } in &report.families {
            changes.extend(differences.iter().map(|difference| Change::new(family, difference, writes_planned)));
            notes.extend(left_behind.iter().map(|left| format!("{family}.{left}")));
        }
        let state = match report.phase {
            Phase::InSync if report.attempt.is_some() => "applied",
            Phase::InSync => "in sync",
            Phase::Paused => "paused by its driftPolicy",
            Phase::Drifted => "drifted",
            Phase::Pending if claim.policy.dry_run => "dry run, never written",
            Phase::Pending if mode == Mode::Plan => "to be applied",
            Phase::Pending => "waiting",
            Phase::Held => "held",
            Phase::Conflict => "in conflict",
            Phase::Unknown => "unknown",
            Phase::Failed => "failed",
        };
        Self { name: report.object.to_string(), state: state.to_owned(), changes, notes }
    }
}

fn field_behind(failure: &Failure) -> &'static str {
    match failure.kind {
        FailureKind::LoginRejected => "spec.credentialsRef",
        FailureKind::HostKeyChanged => "spec.ssh.hostKey",
        FailureKind::UntrustedCertificate => "spec.tls",
        FailureKind::WrongSerial => "spec.provisioning.serial",
        FailureKind::Unreachable | FailureKind::DuplicateDevice => "spec.address",
        _ => "metadata.name",
    }
}

fn why_incomplete(failure: Failure) -> String {
    match failure.kind {
        FailureKind::Unreachable => "the provider has to read the device to work them out".to_owned(),
        _ => failure.to_string(),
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
