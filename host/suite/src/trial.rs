//! One example's way onto a device and off it again.

use std::collections::BTreeSet;

use linecard_engine::{Mode, Report};
use linecard_intent::{Cause, Claim, Difference, Fate, Path, Stage, display, redacted};
use serde_json::Value;

use crate::bench::{Bench, Ledger, claim};
use crate::example::Families;
use crate::{Check, Example, Flaw, Verdict};

const GIVEN: &str = "given";
const INTENT: &str = "intent";

pub(crate) struct Trial<'a> {
    bench: &'a mut Bench,
    example: &'a Example,
    families: BTreeSet<String>,
    ledger: Ledger,
    passed: Vec<Check>,
}

impl<'a> Trial<'a> {
    pub(crate) async fn take(bench: &'a mut Bench, example: &'a Example) -> Verdict {
        let mut trial =
            Self { bench, example, families: example.families(), ledger: Ledger::default(), passed: Vec::new() };
        let verdict = trial.judge().await;
        trial.bench.close().await;
        Verdict { passed: trial.passed, ..verdict }
    }

    async fn judge(&mut self) -> Verdict {
        let update = self.example.update.iter().map(|update| claim("update", update));
        let parts: Vec<_> = self.claims(&self.example.intent).into_iter().chain(update).collect();
        if let Err(flaw) = Flaw::unless_empty(Check::Fits, self.bench.problems(&parts).await) {
            return Verdict::failed(flaw);
        }
        let before = match self.bench.read(Check::Fits, &self.families).await {
            Ok(before) => before,
            Err(flaw) => return Verdict { unreached: self.bench.endpoint.is_none(), ..Verdict::failed(flaw) },
        };
        if let Err(flaw) = self.spares_secrets(parts).await {
            return Verdict::failed(flaw);
        }
        self.passed.push(Check::Fits);

        let exercised = self.exercise().await;
        let removed = self.remove().await;
        let not_restored = self.changes_since(&before).await;
        let restored = removed.and_then(|()| Flaw::unless_empty(Check::RemovalRestores, not_restored.clone()));
        let flaw = exercised.and(restored).err();
        if flaw.is_none() {
            self.passed.extend([Check::RemovalRestores, Check::BudgetsHold]);
        }
        Verdict { flaw, not_restored, ..Verdict::default() }
    }

    /// A ledger keeps no secret, so one that is overwritten is gone.
    async fn spares_secrets(&self, parts: Vec<Claim>) -> Result<(), Flaw> {
        for part in parts.into_iter().filter(|part| !part.families.is_empty()) {
            let plan = self.bench.run(Check::Fits, Mode::Plan, vec![part], &mut Ledger::default()).await?;
            let is_secret = |it: &Difference| it.change.before.as_ref().is_some_and(|it| redacted(it) != *it);
            let lost = differences(&plan)
                .filter(|(_, it)| is_secret(it))
                .map(|(family, it)| format!("{family}.{} holds a secret, which could not be put back", it.change.path));
            Flaw::unless_empty(Check::Fits, lost.collect())?;
        }
        Ok(())
    }

    async fn exercise(&mut self) -> Result<(), Flaw> {
        let Example { given, intent, update } = self.example;
        if !given.is_empty() {
            self.converge(Check::Converges, vec![claim(GIVEN, given)]).await?;
        }
        let state = self.change_to(Check::Converges, intent).await?;
        self.passed.push(Check::Converges);
        self.stays(Check::SecondApplyIsEmpty, intent).await?;
        self.passed.push(Check::SecondApplyIsEmpty);
        self.plans_nothing(state).await?;
        self.passed.push(Check::FetchedStatePlansNothing);
        self.finds_drift().await?;
        self.passed.push(Check::DriftIsFound);
        if let Some(update) = update {
            self.change_to(Check::UpdateConverges, update).await?;
            self.stays(Check::UpdateConverges, update).await?;
            self.passed.push(Check::UpdateConverges);
        }
        Ok(())
    }

    fn claims(&self, intent: &Families) -> Vec<Claim> {
        vec![claim(GIVEN, &self.example.given), claim(INTENT, intent)]
    }

    /// Gives the report, and the state that the device is then in.
    async fn converge(&mut self, check: Check, claims: Vec<Claim>) -> Result<(Report, Families), Flaw> {
        let report = self.bench.run(check, Mode::Apply, claims, &mut self.ledger).await?;
        Flaw::unless_empty(check, unsettled(&report))?;
        Ok((report, self.bench.read(check, &self.families).await?))
    }

    async fn change_to(&mut self, check: Check, intent: &Families) -> Result<Families, Flaw> {
        let (report, state) = self.converge(check, self.claims(intent)).await?;
        let written: BTreeSet<_> = differences(&report).map(|(family, _)| family).collect();
        // An update may leave some of its families as they were.
        let idle =
            intent.keys().filter(|it| !written.contains(&***it) && (check == Check::Converges || written.is_empty()));
        let idle = idle.map(|family| format!("{family}: the device already has all of this, so nothing was tested"));
        Flaw::unless_empty(check, idle.collect()).map(|()| state)
    }

    async fn stays(&mut self, check: Check, intent: &Families) -> Result<(), Flaw> {
        let report = self.bench.run(check, Mode::Apply, self.claims(intent), &mut self.ledger).await?;
        Flaw::unless_empty(check, differences(&report).map(describe).collect())
    }

    /// With no ledger to say what was written, a write-only leaf always has to be.
    async fn plans_nothing(&self, state: Families) -> Result<(), Flaw> {
        let (check, claims) = (Check::FetchedStatePlansNothing, vec![claim("fetched", &state)]);
        let plan = self.bench.run(check, Mode::Plan, claims, &mut Ledger::default()).await?;
        let is_write_only =
            |family, path| self.bench.lineup().shape_of(family).is_some_and(|it| it.is_write_only(path));
        let planned = differences(&plan).filter(|(family, it)| !is_write_only(family, &it.change.path));
        Flaw::unless_empty(check, planned.map(describe).collect())
    }

    /// A copy of the ledger undoes the example, which to the original is a change made by someone else.
    async fn finds_drift(&mut self) -> Result<(), Flaw> {
        let (check, intent) = (Check::DriftIsFound, &self.example.intent);
        let undoing = vec![claim(GIVEN, &self.example.given), removing(INTENT, intent)];
        self.bench.run(Check::RemovalRestores, Mode::Apply, undoing, &mut self.ledger.clone()).await?;

        let plan = self.bench.run(check, Mode::Plan, self.claims(intent), &mut self.ledger).await?;
        let drifted: BTreeSet<_> =
            differences(&plan).filter(|(_, it)| it.cause == Cause::Drift).map(|(family, _)| family).collect();
        let unseen = intent.keys().filter(|family| !drifted.contains(&***family));
        Flaw::unless_empty(
            check,
            unseen.map(|it| format!("{it}: the example was undone, and no drift was seen")).collect(),
        )?;
        self.converge(check, self.claims(intent)).await?;
        self.stays(check, intent).await
    }

    /// Tries both parts, whatever becomes of the first.
    async fn remove(&mut self) -> Result<(), Flaw> {
        let (check, Example { given, intent, .. }) = (Check::RemovalRestores, self.example);
        let mut outcome = Ok(());
        for part in [removing(INTENT, intent), removing(GIVEN, given)] {
            let report = self.bench.run(check, Mode::Apply, vec![part], &mut self.ledger).await;
            outcome = outcome.and(report.and_then(|report| Flaw::unless_empty(check, unsettled(&report))));
        }
        outcome
    }

    async fn changes_since(&mut self, before: &Families) -> Vec<String> {
        let now = match self.bench.read(Check::RemovalRestores, &self.families).await {
            Ok(now) => now,
            Err(flaw) => return flaw.reasons,
        };
        let mut changes = Vec::new();
        for family in &self.families {
            let [before, now] = [before, &now].map(|state| self.bench.sealed_leaves(family, state.get(family)));
            let paths: BTreeSet<_> = before.keys().chain(now.keys()).collect();
            let changed = paths.into_iter().filter(|path| before.get(path) != now.get(path));
            changes.extend(changed.map(|path| line(family, path, before.get(path), now.get(path))));
        }
        changes
    }
}

/// What an earlier step gave up on is tried again.
fn removing(name: &str, families: &Families) -> Claim {
    Claim { stage: Stage::Removing, retry: Some("removal".to_owned()), ..claim(name, families) }
}

fn differences(report: &Report) -> impl Iterator<Item = (&str, &Difference)> {
    let families = report.claims.iter().flat_map(|claim| &claim.families);
    families.flat_map(|report| report.differences.iter().map(|difference| (report.family.as_str(), difference)))
}

/// All that an apply left undone.
fn unsettled(report: &Report) -> Vec<String> {
    let mut reasons: Vec<_> = differences(report).filter(|(_, it)| it.fate != Fate::Applied).map(describe).collect();
    for report in report.claims.iter().flat_map(|claim| &claim.families) {
        reasons.extend(report.conflicts.iter().map(|conflict| format!("{}.{conflict}", report.family)));
        reasons.extend(report.left_behind.iter().map(|leaf| format!("{}.{leaf}", report.family)));
    }
    reasons
}

fn describe((family, Difference { change, fate, .. }): (&str, &Difference)) -> String {
    format!("{} ({fate})", line(family, &change.path, change.before.as_ref(), change.after.as_ref()))
}

fn line(family: &str, path: &Path, before: Option<&Value>, after: Option<&Value>) -> String {
    let [before, after] = [before, after].map(|value| value.map_or("absent".to_owned(), display));
    format!("{family}.{path}: {before} -> {after}")
}
