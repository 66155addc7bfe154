//! Checks a document against its JSON Schema, in words that quote no secret.

use std::borrow::Cow;

use jsonschema::ValidationError;
use jsonschema::error::ValidationErrorKind as Kind;
use jsonschema::paths::LocationSegment;
use serde_json::Value;

use crate::vault::holds_secret;
use crate::{Segment, Shape, Vault, display};

const MAX_FAULTS: usize = 50;
const MAX_QUOTED_CHARS: usize = 60;

#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Extent {
    /// Other layers may supply what is required.
    OneLayer,
    Complete,
}

/// One fault for each place in `sealed` that has any.
pub(crate) fn faults(shape: &Shape, sealed: &Value, vault: &Vault, extent: Extent) -> Vec<(Vec<Segment>, String)> {
    let validator = match shape.validator() {
        Ok(validator) => validator,
        Err(error) => return vec![(Vec::new(), format!("the provider's schema cannot be used: {error}"))],
    };
    let plain = match holds_secret(sealed).then(|| vault.unseal(sealed.clone())).transpose() {
        Ok(plain) => plain.map_or(Cow::Borrowed(sealed), Cow::Owned),
        Err(error) => return vec![(Vec::new(), format!("{error}: it was written inline, and has since been edited"))],
    };
    let mut found: Vec<(Vec<Segment>, String)> = Vec::new();
    for error in validator.iter_errors(&plain) {
        let error = most_telling(&error);
        if extent == Extent::OneLayer && matches!(error.kind(), Kind::Required { .. }) {
            continue;
        }
        let place: Vec<Segment> = error.instance_path().segments().map(segment).collect();
        if found.iter().all(|(other, _)| *other != place) {
            let value = sealed.pointer(error.instance_path().as_str());
            // `echo word > file` adds one, and in a secret nobody can see it.
            let ends_a_line = error.instance().as_str().is_some_and(|text| text.ends_with('\n'));
            let hint = if ends_a_line { "; it ends in a line break" } else { "" };
            found.push((place, error.masked_with(quote(value)).to_string() + hint));
        }
        if found.len() == MAX_FAULTS {
            break;
        }
    }
    found
}

/// Among alternatives, the complaint of the one that has the value's type.
fn most_telling<'a>(error: &'a ValidationError<'a>) -> &'a ValidationError<'a> {
    let (Kind::AnyOf { context } | Kind::OneOfNotValid { context }) = error.kind() else {
        return error;
    };
    let wrong_type =
        |it: &ValidationError| matches!(it.kind(), Kind::Type { .. }) && it.instance_path() == error.instance_path();
    let branch = context.iter().find(|branch| !branch.iter().any(wrong_type)).or(context.first());
    let not_missing = |it: &&ValidationError| !matches!(it.kind(), Kind::Required { .. });
    branch.and_then(|branch| branch.iter().find(not_missing).or(branch.first())).map_or(error, |it| most_telling(it))
}

fn segment(segment: LocationSegment<'_>) -> Segment {
    match segment {
        LocationSegment::Property(name) => Segment::Member(name.into()),
        LocationSegment::Index(index) => Segment::Index(index),
    }
}

fn quote(value: Option<&Value>) -> String {
    match value {
        Some(Value::Array(_)) => "this list".to_owned(),
        Some(value @ Value::Object(_)) if crate::Fingerprint::from_value(value).is_none() => "this mapping".to_owned(),
        Some(value) => Some(display(value))
            .filter(|text| text.chars().count() <= MAX_QUOTED_CHARS)
            .unwrap_or_else(|| "this text".to_owned()),
        None => "this value".to_owned(),
    }
}
