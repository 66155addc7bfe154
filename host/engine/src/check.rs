//! Turns claims into checked intent, with no device.

use std::collections::BTreeMap;

use linecard_intent::common::{Fragment, Lowered};
use linecard_intent::{
    Checked, Claim, FamilyIntent, Field, Layer, Model, Problem, Rank, Secrets, Stage, Vault, admit, did_you_mean,
    locate, merge,
};
use linecard_sandbox::{CallError, ProviderError};
use serde_json::Value;

use crate::Lineup;
use crate::crew::{Crew, call, provider_failure};
use crate::lineup::Family;
use crate::lowering::{Fragments, lower_all, unfounded};

/// Tells a provider that a document was exported from the vendor's model.
const STRICT: &str = "$strict";

type Outcome = Result<BTreeMap<String, FamilyIntent>, Vec<Problem>>;

pub(crate) async fn check(lineup: &Lineup, claims: &[Claim], secrets: &Secrets, vault: &mut Vault) -> Vec<Checked> {
    let mut checker = Checker { lineup, secrets, crew: Crew::new(None, vault.scrubber().clone()), vault };
    let mut checked = Vec::with_capacity(claims.len());
    let mut lowered = checker.common(claims).await;
    for (seat, claim) in claims.iter().enumerate() {
        let outcome = match lowered.remove(&seat) {
            Some(outcome) => outcome,
            None => checker.claim(claim).await,
        };
        checked.push(Checked::new(claim.object.clone(), outcome));
    }
    checked
}

struct Checker<'a> {
    lineup: &'a Lineup,
    secrets: &'a Secrets,
    vault: &'a mut Vault,
    crew: Crew,
}

impl<'a> Checker<'a> {
    async fn claim(&mut self, claim: &Claim) -> Outcome {
        let (managed, layers) = match &claim.stage {
            _ if !claim.problems.is_empty() => return Err(claim.problems.clone()),
            Stage::Removing => return Ok(BTreeMap::new()),
            Stage::Active => (claim.families.clone(), &claim.layers[..]),
            Stage::Pinned(revision) => {
                self.learn_inline_secrets(&claim.layers);
                let managed = revision.families.keys().map(|name| (name.clone(), Field::dotted("spec.rollbackTo")));
                (managed.collect(), std::slice::from_ref(&**revision))
            }
        };
        let (mut families, mut problems) = (BTreeMap::new(), Vec::from_iter(self.cannot_save(claim)));
        for (name, field) in managed {
            let merged = match self.lineup.family(&name) {
                Some(family) => self.family(family, layers, claim.policy.strict).await,
                None => Err(vec![Problem::invalid(&claim.object, field, self.unknown_family(&name))]),
            };
            match merged {
                Ok(intent) => drop(families.insert(name, intent)),
                Err(found) => problems.extend(found),
            }
        }
        if problems.is_empty() { Ok(families) } else { Err(problems) }
    }

    /// By the claim's position. One that is native, or has no intent to check, is left out.
    ///
    /// Fragments look each other up, so the values of one that will not be written could reach the device through
    /// another. They are lowered again without it, until all that remain will be written. Checking
    /// the result costs a call for each family, so that is done again only where the result has changed.
    async fn common(&mut self, claims: &[Claim]) -> BTreeMap<usize, Outcome> {
        let (mut outcomes, mut in_force) = (BTreeMap::new(), Fragments::new());
        let is_sound = |(_, claim): &(usize, &Claim)| claim.model == Model::Common && claim.problems.is_empty();
        for (seat, claim) in claims.iter().enumerate().filter(is_sound) {
            match claim.fragment(self.secrets, self.vault) {
                Ok(fragment) => in_force.extend(fragment.map(|fragment| (seat, (claim, fragment)))),
                Err(problems) => drop(outcomes.insert(seat, Err(problems))),
            }
        }
        let mut checked: BTreeMap<usize, Lowered> = BTreeMap::new();
        while !in_force.is_empty() {
            let answers = lower_all(self.lineup.platform(), &in_force, &mut self.crew, self.vault).await;
            for ((seat, (claim, fragment)), answer) in in_force.iter().zip(answers) {
                let outcome = match (answer, unfounded(claim, claims, &in_force)) {
                    (Err(problems), _) => Err(problems),
                    (Ok(_), Some(problem)) => Err(vec![problem]),
                    (Ok(lowered), None) if checked.get(seat) == Some(&lowered) => continue,
                    (Ok(lowered), None) => {
                        let outcome = self.lowered(claim, fragment, &lowered).await;
                        checked.insert(*seat, lowered);
                        outcome
                    }
                };
                outcomes.insert(*seat, outcome);
            }
            let before = in_force.len();
            in_force.retain(|seat, (claim, _)| !claim.policy.dry_run && outcomes.get(seat).is_some_and(Result::is_ok));
            if in_force.len() == before {
                break;
            }
        }
        outcomes
    }

    /// What a provider lowers is checked as if a user had written it.
    async fn lowered(&mut self, claim: &Claim, fragment: &Fragment, lowered: &Lowered) -> Outcome {
        let layer = fragment.as_layer(lowered, self.vault);
        let (mut families, mut problems) = (BTreeMap::new(), Vec::from_iter(self.cannot_save(claim)));
        for name in layer.families.keys() {
            let merged = match self.lineup.family(name) {
                Some(family) => self.family(family, std::slice::from_ref(&layer), false).await,
                None => Err(vec![Problem::invalid(&claim.object, Field::dotted(name), self.unknown_family(name))]),
            };
            match merged {
                Ok(intent) => fragment.claim(lowered, families.entry(name.clone()).or_insert(intent)),
                Err(found) => problems.extend(found.iter().map(|problem| fragment.restate(lowered, problem))),
            }
        }
        if problems.is_empty() { Ok(families) } else { Err(problems) }
    }

    fn cannot_save(&self, claim: &Claim) -> Option<Problem> {
        let platform = self.lineup.platform();
        let message = || format!("provider {} cannot save the configuration", platform.name());
        (claim.policy.write_startup && !platform.component().exports().save)
            .then(|| Problem::invalid(&claim.object, Field::dotted("spec.writeStartup"), message()))
    }

    fn unknown_family(&self, name: &str) -> String {
        let platform = &self.lineup.platform().component().description().platform;
        let hint = did_you_mean(name, self.lineup.families().map(|family| family.name.as_str()));
        format!("unknown family {name:?} for platform {platform}{hint}")
    }

    /// A revision has only the fingerprint of a secret that was written inline, so the value must still be there.
    fn learn_inline_secrets(&mut self, layers: &[Layer]) {
        for (name, document) in layers.iter().flat_map(|layer| &layer.families) {
            if let Some(family) = self.lineup.family(name) {
                family.shape.seal(&mut document.clone(), self.vault);
            }
        }
    }

    async fn family(
        &mut self,
        family: &'a Family,
        layers: &[Layer],
        strict: bool,
    ) -> Result<FamilyIntent, Vec<Problem>> {
        let (mut normal, mut problems) = (Vec::new(), Vec::new());
        for layer in layers {
            let Some(document) = layer.families.get(&family.name) else { continue };
            match self.normalize(family, layer, document, strict && layer.origin.rank == Rank::Config).await {
                Ok(document) => normal.push((layer.origin.clone(), document)),
                Err(found) => problems.extend(found),
            }
        }
        if problems.is_empty() { merge(&family.shape, &family.name, &normal, self.vault) } else { Err(problems) }
    }

    async fn normalize(
        &mut self,
        family: &Family,
        layer: &Layer,
        document: &Value,
        strict: bool,
    ) -> Result<Value, Vec<Problem>> {
        let origin = &layer.origin;
        let mut admitted = admit(&family.shape, origin, &family.name, document, self.secrets, self.vault)?;
        if let Some(members) = admitted.as_object_mut().filter(|_| strict) {
            members.insert(STRICT.to_owned(), true.into());
        }
        let field = origin.field.member(&family.name);
        match call!(self.crew, &family.provider, normalize(&family.name, &admitted)) {
            Ok(mut normal) => {
                normal.as_object_mut().and_then(|members| members.remove(STRICT));
                family.shape.seal(&mut normal, self.vault);
                Ok(normal)
            }
            Err(CallError::Provider(ProviderError::InvalidIntent { path, message })) => {
                Err(vec![Problem::invalid(&origin.object, locate(&admitted, &path, field), message)])
            }
            Err(error) => {
                let message = provider_failure(&family.provider, &error).to_string();
                Err(vec![Problem::unresolved(&origin.object, field, message)])
            }
        }
    }
}
