//! Has the platform's provider lower the claims that are in the common model, in one call.

use std::collections::BTreeMap;

use linecard_intent::common::{Fragment, Lowered, Refusal};
use linecard_intent::{Claim, Field, Problem, ProblemKind, Vault};

use crate::Provider;
use crate::crew::{Crew, call, provider_failure};

/// Claims with their intent, by their position, which is their age.
pub(crate) type Fragments<'a> = BTreeMap<usize, (&'a Claim, Fragment)>;

/// One outcome for each fragment, in order.
pub(crate) async fn lower_all(
    provider: &Provider,
    fragments: &Fragments<'_>,
    crew: &mut Crew,
    vault: &Vault,
) -> Vec<Result<Lowered, Vec<Problem>>> {
    // Each was unsealed once already, to be validated.
    let open = |document| vault.unseal(document).unwrap_or_default();
    let whole = open(Fragment::whole(fragments.values().map(|(_, fragment)| fragment), vault));
    let documents: Vec<_> = fragments.values().map(|(_, fragment)| open(fragment.document.clone())).collect();
    match call!(crew, provider, lower(&documents, &whole)) {
        Ok(answers) => {
            let answered = fragments.values().zip(answers);
            answered.map(|((_, fragment), answer)| answer.map_err(|it| problems(fragment, it, provider))).collect()
        }
        Err(error) => {
            let failure = provider_failure(provider, &error).to_string();
            let problem = |claim: &Claim| Problem::unresolved(&claim.object, Field::dotted("spec"), &failure);
            fragments.values().map(|(claim, _)| Err(vec![problem(claim)])).collect()
        }
    }
}

fn problems(fragment: &Fragment, refusals: Vec<Refusal>, provider: &Provider) -> Vec<Problem> {
    let platform = &provider.component().description().platform;
    let problem = |it: Refusal| match fragment.source(&it.pointer) {
        source if it.awaits => Problem { kind: ProblemKind::Awaited, ..source.problem(it.message) },
        source => source.problem(format!("{platform}: {}", it.message)),
    };
    refusals.into_iter().map(problem).collect()
}

/// Why a claim must wait, if it rests on one of `claims` that is not `in_force`.
pub(crate) fn unfounded(claim: &Claim, claims: &[Claim], in_force: &Fragments<'_>) -> Option<Problem> {
    let is_missing =
        |(seat, other): &(usize, &Claim)| !in_force.contains_key(seat) && claim.rests_on.contains(&other.object);
    let (_, other) = claims.iter().enumerate().find(is_missing)?;
    let why = if other.policy.dry_run { "is a dry run" } else { "has a fault or is itself waiting" };
    let message = format!("waits for {}, which {why}", other.object);
    Some(Problem { kind: ProblemKind::Awaited, ..Problem::invalid(&claim.object, Field::dotted("spec"), message) })
}
