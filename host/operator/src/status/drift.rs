//! Drift as data, for programs and for `linecard drift`.

use linecard_api::DriftedLeaf;
use linecard_engine::{ClaimReport, FamilyReport};
use linecard_intent::{Difference, Key, Path, Step, redacted};
use serde_json::{Value, json};

use super::{MAX_ITEMS, clipped, clipped_to};

const MAX_VALUE: usize = 16 * 1024;
const MAX_BYTES: usize = 64 * 1024;

/// Every leaf that has drifted and is not reverted, in the order of families and paths.
pub(super) fn leaves(report: &ClaimReport) -> impl Iterator<Item = DriftedLeaf> {
    report.families.iter().flat_map(|family| family.drift().map(|difference| leaf(report, family, difference)))
}

/// As many as status holds.
pub(super) fn first_leaves(report: &ClaimReport) -> Vec<DriftedLeaf> {
    let mut bytes = 0;
    let shorten = |value: Option<String>| value.map(|text| clipped_to(&text, MAX_VALUE));
    let shortened =
        |it: DriftedLeaf| DriftedLeaf { observed: shorten(it.observed), desired: shorten(it.desired), ..it };
    let fits = |leaf: &DriftedLeaf| {
        bytes += json!(leaf).to_string().len();
        bytes <= MAX_BYTES
    };
    leaves(report).take(MAX_ITEMS).map(shortened).take_while(fits).collect()
}

fn leaf(claim: &ClaimReport, family: &FamilyReport, Difference { change, fate, .. }: &Difference) -> DriftedLeaf {
    let path = Path([Step::member(&family.family)].into_iter().chain(change.path.0.iter().cloned()).collect());
    let source = family.sources.get(&change.path);
    let has_secret_key = path.0.iter().flat_map(|step| &step.keys).any(|(_, key)| matches!(key, Key::Sealed(_)));
    let shown = |value: &Option<Value>| value.as_ref().map(|value| redacted(value).to_string());
    DriftedLeaf {
        steps: (path.to_string().parse().as_ref() != Ok(&path)).then(|| json!(path).to_string()),
        path: path.to_string(),
        observed: shown(&change.before),
        desired: shown(&change.after),
        secret: has_secret_key || change.before.iter().chain(&change.after).any(|value| redacted(value) != *value),
        owner: source.map_or(&claim.object, |source| &source.origin.object).to_string(),
        field: source.map(|source| source.field.to_string()).unwrap_or_default(),
        reason: clipped(&fate.to_string()),
    }
}
