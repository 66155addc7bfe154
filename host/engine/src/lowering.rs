//! Has the platform's provider lower every claim that is in the common model, in one call.

use std::collections::BTreeMap;

use linecard_intent::common::{Fragment, Lowered, Refusal};
use linecard_intent::{Claim, Field, Model, Problem, ProblemKind, Secrets, Vault};

use crate::Provider;
use crate::crew::{Crew, call, provider_failure};

pub(crate) type Outcome = Result<(Fragment, Lowered), Vec<Problem>>;

/// By the claim's position. One that is native, or has no intent to check, is left out.
pub(crate) async fn lower_all(
    provider: &Provider,
    claims: &[Claim],
    secrets: &Secrets,
    crew: &mut Crew,
    vault: &mut Vault,
) -> BTreeMap<usize, Outcome> {
    let (mut outcomes, mut fragments) = (BTreeMap::new(), Vec::new());
    for (seat, claim) in claims.iter().enumerate().filter(|(_, it)| it.model == Model::Common && it.problems.is_empty())
    {
        match claim.fragment(secrets, vault) {
            Ok(fragment) => fragments.extend(fragment.map(|fragment| (seat, fragment))),
            Err(problems) => drop(outcomes.insert(seat, Err(problems))),
        }
    }
    if fragments.is_empty() {
        return outcomes;
    }
    // Each was unsealed once already, to be validated.
    let open = |document| vault.unseal(document).unwrap_or_default();
    let whole = open(Fragment::whole(fragments.iter().map(|(_, fragment)| fragment), vault));
    let documents: Vec<_> = fragments.iter().map(|(_, fragment)| open(fragment.document.clone())).collect();
    match call!(crew, provider, lower(&documents, &whole)) {
        Ok(answers) => {
            let outcome = |((seat, fragment), answer)| (seat, judged(fragment, answer, provider));
            outcomes.extend(fragments.into_iter().zip(answers).map(outcome));
        }
        Err(error) => {
            let failure = provider_failure(provider, &error).to_string();
            let problem = |claim: &Claim| Problem::unresolved(&claim.object, Field::dotted("spec"), &failure);
            outcomes
                .extend(fragments.iter().map(|(seat, _)| (*seat, Err(Vec::from_iter(claims.get(*seat).map(problem))))));
        }
    }
    outcomes
}

fn judged(fragment: Fragment, answer: Result<Lowered, Vec<Refusal>>, provider: &Provider) -> Outcome {
    let platform = &provider.component().description().platform;
    let problem = |it: Refusal| match fragment.source(&it.pointer) {
        source if it.awaits => Problem { kind: ProblemKind::Awaited, ..source.problem(it.message) },
        source => source.problem(format!("{platform}: {}", it.message)),
    };
    match answer {
        Ok(lowered) => Ok((fragment, lowered)),
        Err(refusals) => Err(refusals.into_iter().map(problem).collect()),
    }
}
