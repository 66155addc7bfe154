//! The contract that a config enters into with `spec.modelSource`.
//!
//! A provider names the one model that it was qualified with in `x-linecard-model-source`, on the root of any schema.

use linecard_api::{DeviceConfig, ModelSource};
use linecard_intent::{Field, Problem};
use serde_json::{Map, Value};

use crate::tree::Node;
use crate::{Schemas, Spot, envelope, model, object_name};

const CONTRACT: &str = "x-linecard-model-source";

/// Every way in which the config's `modelSource` falls short, its source aside.
pub(crate) fn breaches(config: &DeviceConfig, platform: &str, schemas: &Schemas<'_>) -> Vec<Problem> {
    let Some(declared) = &config.spec.model_source else { return Vec::new() };
    let ModelSource { format, model_version, schema_digest, resolved, exporter, source_revision } = declared;
    let (object, field) = (object_name(config), Field::dotted("spec.modelSource"));
    let Some(contract) = schemas.values().find_map(|schema| schema.get(CONTRACT)) else {
        let message = format!("the provider of platform {platform:?} supports no exported model; leave this out");
        return vec![Problem::invalid(&object, field, message)];
    };
    let mut problems = Vec::new();
    let mut demand = |is_met: bool, member: &str, message: &str| {
        problems.extend((!is_met).then(|| Problem::invalid(&object, field.member(member), message)));
    };
    for (member, given) in [("format", format), ("modelVersion", model_version), ("schemaDigest", schema_digest)] {
        let supported = &contract[member];
        demand(supported == given, member, &format!("{given:?} is not supported; the provider takes {supported}"));
    }
    demand(*resolved, "resolved", "must be true; to have an envelope expanded here, leave modelSource out");
    demand(
        exporter.rsplit_once('@').is_some_and(|(name, pin)| is_word(name) && is_immutable(pin)),
        "exporter",
        "expected a name, then @, then a version such as 1.2.3, a full commit id or a sha256: digest",
    );
    demand(
        is_immutable(source_revision),
        "sourceRevision",
        "expected something that cannot move: a full commit id, a sha256: digest or a version such as 1.2.3",
    );
    if config.spec.source.template_ref.is_some() {
        let message = "with modelSource the source is already resolved, so it cannot be a template";
        problems.push(Problem::invalid(&object, Field::dotted("spec.source.templateRef"), message));
    }
    problems
}

/// Takes only sections of the vendor's model: no envelope, and no family by a name of Linecard's own.
pub(crate) fn families(
    document: Map<String, Value>,
    spot: Spot,
    platform: &str,
    schemas: &Schemas<'_>,
) -> Result<Node, Vec<Problem>> {
    let document = Node::read(&document.into(), spot);
    let members = document.members().into_iter().flatten();
    let unexpanded =
        members.filter(|(name, _)| envelope::is_field(name, platform) && !model::is_section(name, schemas));
    let message = "with modelSource the source must be one device's flattened configuration, and not an envelope";
    let problems: Vec<_> = unexpanded.map(|(_, member)| member.spot.invalid(message)).collect();
    if problems.is_empty() { model::into_families(&document, schemas) } else { Err(problems) }
}

fn is_word(text: &str) -> bool {
    !text.is_empty() && text.bytes().all(|byte| byte.is_ascii_graphic())
}

/// A branch, `latest` or a short version such as `v1` may come to mean something else.
fn is_immutable(pin: &str) -> bool {
    let is_hex = |text: &str, length| text.len() == length && text.bytes().all(|byte| byte.is_ascii_hexdigit());
    match pin.split_once(':') {
        Some(("sha256", hash)) => is_hex(hash, 64),
        Some(("sha512", hash)) => is_hex(hash, 128),
        Some(_) => false,
        None => is_hex(pin, 40) || is_hex(pin, 64) || is_full_version(pin),
    }
}

fn is_full_version(text: &str) -> bool {
    let release = text.strip_prefix('v').unwrap_or(text).split(['-', '+']).next().unwrap_or_default();
    let is_number = |part: &str| !part.is_empty() && part.bytes().all(|byte| byte.is_ascii_digit());
    is_word(text) && release.split('.').count() == 3 && release.split('.').all(is_number)
}
