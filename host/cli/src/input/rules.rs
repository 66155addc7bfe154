//! What the API server checks beyond types: names, labels, and the bounds and patterns in each CRD.

use std::collections::BTreeMap;
use std::sync::{LazyLock, OnceLock};

use jsonschema::Validator;
use jsonschema::paths::LocationSegment;
use k8s_openapi::apimachinery::pkg::apis::meta::v1::ObjectMeta;
use linecard_api::Kind;
use linecard_intent::{Field, Segment};
use serde_json::Value;

use super::manifest::Fault;
use crate::cluster::{is_label_name, is_label_value, is_object_name};

const NAME: &str = "expected lower-case letters, digits, - and ., with a letter or digit at each end";
const LABEL: &str = "expected up to 63 letters, digits, -, _ and ., with a letter or digit at each end";

/// Each is compiled when a manifest of its kind comes.
static VALIDATORS: LazyLock<BTreeMap<&Kind, OnceLock<Option<Validator>>>> =
    LazyLock::new(|| Kind::all().map(|kind| (kind, OnceLock::new())).collect());

pub(super) fn check_names(metadata: &ObjectMeta, faults: &mut Vec<Fault>) {
    for (field, name) in [("metadata.name", &metadata.name), ("metadata.namespace", &metadata.namespace)] {
        faults.extend(name.iter().filter(|it| !is_object_name(it)).map(|_| Fault::new(Field::dotted(field), NAME)));
    }
    let wrong = metadata.labels.iter().flatten().filter(|(name, value)| !is_label_name(name) || !is_label_value(value));
    faults.extend(wrong.map(|(name, _)| Fault::new(Field::dotted("metadata.labels").member(name), LABEL)));
}

/// A typed kind is left to the common model, which its CRD is made from.
pub(super) fn check_spec(kind: &'static Kind, spec: &Value, faults: &mut Vec<Fault>) {
    let compile = || {
        jsonschema::draft202012::new(kind.crd().pointer("/spec/versions/0/schema/openAPIV3Schema/properties/spec")?)
            .ok()
    };
    let validator = VALIDATORS.get(kind).filter(|_| !kind.is_typed()).and_then(|it| it.get_or_init(compile).as_ref());
    for error in validator.into_iter().flat_map(|validator| validator.iter_errors(spec)) {
        let path = error.instance_path().segments().map(|segment| match segment {
            LocationSegment::Property(name) => Segment::Member(name.into()),
            LocationSegment::Index(index) => Segment::Index(index),
        });
        faults.push(Fault::new(Field::dotted("spec").extended(path), error.masked_with("this value").to_string()));
    }
    check_selector(spec, faults);
}

/// `NotIn` with no values would select every device.
fn check_selector(spec: &Value, faults: &mut Vec<Fault>) {
    for member in ["selector", "deviceSelector"] {
        for (index, requirement) in spec[member]["matchExpressions"].as_array().into_iter().flatten().enumerate() {
            let needs_values = matches!(requirement["operator"].as_str(), Some("In" | "NotIn"));
            if needs_values != requirement["values"].as_array().is_some_and(|values| !values.is_empty()) {
                let field = Field::dotted("spec").member(member).member("matchExpressions").index(index);
                faults.push(Fault::new(field, "In and NotIn need values; Exists and DoesNotExist take none"));
            }
        }
    }
}
