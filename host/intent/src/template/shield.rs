//! Carries printed values through the YAML parser untouched.
//!
//! Quoting cannot do that, since the right quotes depend on where in the document a value lands.
//! Each character that YAML could act on is swapped for a private-use twin, which means nothing to
//! YAML anywhere, and swapped back after parsing.

use serde_json::{Map, Value};

use crate::marker::SECRET_KEY_REF;

/// A character's twin lies this far above it, in Unicode's private plane 15.
const TWINS: u32 = 0xF_0000;
/// Keeps text such as `100` or `true` from being read as another type. It stands for nothing.
const TEXT: char = '\u{10_0000}';
/// These enclose the JSON of a value that is not a scalar.
const OPEN: char = '\u{10_0001}';
const CLOSE: char = '\u{10_0002}';

#[derive(Debug, PartialEq, Eq, thiserror::Error)]
pub enum Error {
    #[error("private-use characters from U+F0000 up cannot be used in a template or its values")]
    Reserved,
    #[error("a list, map, null or Secret reference must be a whole value, and cannot be a key or part of a text")]
    NotWhole,
    #[error("duplicate key {0:?} in the output")]
    DuplicateKey(String),
}

pub fn check_unreserved(text: &str) -> Result<(), Error> {
    if text.chars().any(|c| u32::from(c) >= TWINS) { Err(Error::Reserved) } else { Ok(()) }
}

/// What a template should print for `value`.
pub fn raise(value: &Value) -> Result<String, Error> {
    match value {
        Value::Bool(_) | Value::Number(_) => Ok(value.to_string()),
        // A filter or a concatenation has turned a reference into text, which is not the secret.
        Value::String(text) if text.to_lowercase().contains(&SECRET_KEY_REF.to_lowercase()) => Err(Error::NotWhole),
        Value::String(text) if is_plainly_text(text) => twinned(text),
        Value::String(text) => Ok(format!("{TEXT}{}", twinned(text)?)),
        Value::Null | Value::Array(_) | Value::Object(_) => {
            Ok(format!("{OPEN}{}{CLOSE}", twinned(&value.to_string())?))
        }
    }
}

fn is_plainly_text(text: &str) -> bool {
    text.starts_with(char::is_alphabetic) && !["true", "false", "null"].iter().any(|it| text.eq_ignore_ascii_case(it))
}

fn twinned(text: &str) -> Result<String, Error> {
    check_unreserved(text)?;
    let is_harmless = |c: char| c.is_alphanumeric() || matches!(c, '_' | '.' | '/' | '-') || c > '\u{ffff}';
    Ok(text
        .chars()
        .map(|c| if is_harmless(c) { c } else { char::from_u32(TWINS + u32::from(c)).unwrap_or(c) })
        .collect())
}

fn untwinned(text: &str) -> String {
    let original = |c: char| u32::from(c).checked_sub(TWINS).and_then(char::from_u32).unwrap_or(c);
    text.chars().filter(|&c| c != TEXT).map(original).collect()
}

/// Puts the printed values back into a parsed document.
pub(super) fn lower(value: Value) -> Result<Value, Error> {
    match value {
        Value::String(text) => match text.strip_prefix(OPEN).and_then(|rest| rest.strip_suffix(CLOSE)) {
            Some(json) => serde_json::from_str(&lower_text(json)?).map_err(|_| Error::NotWhole),
            None => lower_text(&text).map(Value::String),
        },
        Value::Array(items) => items.into_iter().map(lower).collect(),
        Value::Object(members) => {
            let mut lowered = Map::new();
            for (name, member) in members {
                let name = lower_text(&name)?;
                if lowered.insert(name.clone(), lower(member)?).is_some() {
                    return Err(Error::DuplicateKey(name));
                }
            }
            Ok(lowered.into())
        }
        scalar => Ok(scalar),
    }
}

fn lower_text(text: &str) -> Result<String, Error> {
    if text.contains([OPEN, CLOSE]) { Err(Error::NotWhole) } else { Ok(untwinned(text)) }
}
