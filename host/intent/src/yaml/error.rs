//! The parser's errors, reworded so that none quotes the text.

use serde_saphyr::budget::BudgetBreach;
use serde_saphyr::granit_parser::ErrorKind;
use serde_saphyr::{Error as Raw, ExternalMessageSource};

use super::{MAX_ALIASED_NODES, MAX_BYTES, MAX_DEPTH, MAX_DOCUMENTS, MAX_NODES, Outline, Position};
use crate::{Field, ObjectName};

pub(super) const DUPLICATE_KEY: &str = "duplicate key";

#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("line {line}: {message}")]
pub struct Error {
    /// Counted from 1.
    pub line: usize,
    /// The manifest that holds the fault, as far as it could be read.
    pub object: Option<ObjectName>,
    /// Empty when the text is too broken to tell.
    pub field: Field,
    pub message: String,
    /// The text is too large, deep or repetitive, so reading any more of it would be slow too.
    pub is_over_limit: bool,
}

impl Error {
    pub(super) fn at_line(line: usize, message: impl Into<String>) -> Self {
        Self { line, object: None, field: Field::default(), message: message.into(), is_over_limit: false }
    }

    pub(super) fn too_repetitive(text: &str, position: Position) -> Self {
        let (object, _) = Outline::of(text).surroundings(position);
        Self { object, is_over_limit: true, ..Self::at_line(position.line, too_repetitive()) }
    }

    pub(super) fn new(raw: &Raw, text: &str) -> Self {
        let position = raw.location().map_or(Position { line: 1, column: 1 }, |location| Position {
            line: usize::try_from(location.line()).unwrap_or(usize::MAX).max(1),
            column: usize::try_from(location.column()).unwrap_or(usize::MAX),
        });
        let raw = raw.original_error();
        let (object, field) = Outline::of(text).surroundings(position);
        let is_over_limit = raw.budget_breach().is_some() || is_alias_limit(raw);
        let is_well_formed = matches!(raw, Raw::DuplicateMappingKey { .. } | Raw::Message { .. });
        let field = if is_well_formed { field } else { Field::default() };
        // It comes with text pasted from a web page, cannot be seen, and is often noticed a line late.
        let mut nearby = text.lines().take(position.line).skip(position.line.saturating_sub(2));
        let has_odd_space = !is_well_formed && nearby.any(|line| line.contains('\u{a0}'));
        let hint = if has_odd_space { "; this line or the one before holds a no-break space" } else { "" };
        Self { line: position.line, object, field, message: cause(raw) + hint, is_over_limit }
    }
}

fn cause(raw: &Raw) -> String {
    if let Some(breach) = raw.budget_breach() {
        return limit(breach);
    }
    let fixed = match raw {
        Raw::Message { msg, .. } => msg,
        Raw::ExternalMessage { source, .. } => return syntax(source),
        Raw::DuplicateMappingKey { .. } => DUPLICATE_KEY,
        Raw::UnknownAnchor { .. } => "an alias has no anchor; quote a value that starts with *",
        Raw::MergeValueNotMapOrSeqOfMaps { .. } => "<< takes a map or a list of maps",
        Raw::NonFiniteFloat { .. } | Raw::FloatUnderflow { .. } => "a number is out of range; quote it if it is text",
        Raw::NullIntoString { .. } => "a key is empty or null",
        Raw::Unexpected { .. } => "a key is a map or a list; quote a value that starts with {{",
        Raw::RecursiveReferencesRequireWeakTypes { .. } => "an alias refers to the value that holds it",
        _ if is_alias_limit(raw) => return too_repetitive(),
        _ => "this cannot be read as YAML; quote the value if it is text",
    };
    fixed.to_owned()
}

fn is_alias_limit(raw: &Raw) -> bool {
    matches!(
        raw,
        Raw::AliasReplayLimitExceeded { .. }
            | Raw::AliasExpansionLimitExceeded { .. }
            | Raw::AliasReplayStackDepthExceeded { .. }
    )
}

fn syntax(source: &ExternalMessageSource) -> String {
    match source {
        ExternalMessageSource::Parser(error) if matches!(error.kind(), ErrorKind::RecursionLimitExceeded) => too_deep(),
        ExternalMessageSource::Parser(error) if !matches!(error.kind(), ErrorKind::UnexpectedCharacter { .. }) => {
            format!("invalid YAML: {}", error.info())
        }
        _ => "invalid YAML: unexpected character; quote a value that starts with punctuation".to_owned(),
    }
}

fn too_repetitive() -> String {
    format!("aliases expand to too many values; the limits are {MAX_ALIASED_NODES} values and {} MiB", MAX_BYTES >> 20)
}

fn too_deep() -> String {
    format!("values nest more than {MAX_DEPTH} levels deep")
}

fn limit(breach: &BudgetBreach) -> String {
    match breach {
        BudgetBreach::Depth { .. } => too_deep(),
        BudgetBreach::Documents { .. } => format!("there are more than {MAX_DOCUMENTS} documents"),
        BudgetBreach::Nodes { .. } | BudgetBreach::Events { .. } => format!("there are more than {MAX_NODES} values"),
        _ => too_repetitive(),
    }
}
