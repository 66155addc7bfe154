//! Go's text/template, through gtmpl-ng.

use std::ops::Range;

use gtmpl_ng::{Context, ExecError, Func, FuncError, Limits, ParseError, Template, Value as GoValue};
use serde_json::{Map, Value};

use super::{Error, MAX_OUTPUT_BYTES, depth, shield};

const ITERATIONS: usize = 200_000;
/// The library has no hook on printing, so every action that prints is piped through this function.
const PRINT: &str = "_print";
const KEYWORDS: [&str; 10] = ["if", "else", "end", "range", "with", "define", "template", "block", "break", "continue"];
const FUNCTIONS: [(&str, Func); 5] =
    [(PRINT, print), ("hasKey", has_key), ("quote", quote), ("upper", upper), ("lower", lower)];

pub(super) fn check(source: &str) -> Result<(), Error> {
    parse(source).map(drop)
}

pub(super) fn render(source: &str, variables: &Map<String, Value>) -> Result<String, Error> {
    parse(source)?.render(&Context::from(object(variables))).map_err(|error| match error {
        ExecError::Structured(error) => Error { line: Some(error.context.line), message: shorten(&error.message) },
        other => Error::new(other.to_string()),
    })
}

fn parse(source: &str) -> Result<Template, Error> {
    for action in actions(source).filter_map(|range| source.get(range)) {
        depth::check_go_action(action)?;
        refuse_final_backslash(action)?;
    }
    let limits = Limits::default().with_total_iterations(ITERATIONS).with_output_bytes(MAX_OUTPUT_BYTES);
    let mut template = Template::with_limits(limits);
    template.add_funcs(&FUNCTIONS);
    template.parse(with_shielded_printing(source)).map_err(|error| match error {
        ParseError::WithContext(context, message) => Error { line: Some(context.line), message },
        other => Error::new(other.to_string()),
    })?;
    Ok(template)
}

/// The library reads on past the quote in `"\\"`, and would then find actions that were not shielded.
fn refuse_final_backslash(action: &str) -> Result<(), Error> {
    let backslashes_before = |(offset, _)| action.bytes().take(offset).rev().take_while(|byte| *byte == b'\\').count();
    match action.match_indices(['"', '\'']).map(backslashes_before).any(|count| count > 0 && count % 2 == 0) {
        true => Err(Error::new("a quoted string cannot end in a backslash; pass it as a parameter")),
        false => Ok(()),
    }
}

/// The library follows a missing name with every value in scope.
fn shorten(message: &str) -> String {
    let missing = message.strip_prefix("no field ").or_else(|| message.strip_prefix("unable to get "));
    match missing.and_then(|rest| rest.split_once(" in ")) {
        Some((name, _)) => format!("undefined variable {name}"),
        None => message.to_owned(),
    }
}

pub(super) fn is_recognisable(source: &str) -> bool {
    actions(source).filter_map(|range| source.get(range)).any(|action| {
        let mut words = action.split_whitespace();
        let starts_as_go = |word: &str| word.trim_start_matches('(').starts_with(['.', '$']);
        let first = words.next().unwrap_or_default();
        starts_as_go(first)
            || first.starts_with("/*")
            || KEYWORDS.contains(&first) && first != "end"
            || words.any(starts_as_go)
    })
}

fn with_shielded_printing(source: &str) -> String {
    let mut rewritten = String::with_capacity(source.len());
    let mut copied = 0;
    for range in actions(source).filter(|range| source.get(range.clone()).is_some_and(prints)) {
        rewritten.extend([source.get(copied..range.end).unwrap_or_default(), " | ", PRINT]);
        copied = range.end;
    }
    rewritten + source.get(copied..).unwrap_or_default()
}

fn prints(action: &str) -> bool {
    let is_name = |c: char| c.is_alphanumeric() || c == '_';
    let first_word = action.split(|c| !is_name(c)).next().unwrap_or_default();
    let after_variable = action.strip_prefix('$').map(|rest| rest.trim_start_matches(is_name).trim_start());
    let assigns = after_variable.is_some_and(|rest| rest.starts_with(":=") || rest.starts_with('='));
    !(action.is_empty() || action.starts_with("/*") || KEYWORDS.contains(&first_word) || assigns)
}

/// The inside of each `{{ }}`, without its trim markers and outer spaces.
fn actions(source: &str) -> impl Iterator<Item = Range<usize>> {
    let mut position = 0;
    std::iter::from_fn(move || {
        let start = position + source.get(position..)?.find("{{")? + 2;
        let inside = source.get(start..)?;
        let inside = inside.get(..action_length(inside)?)?;
        position = start + inside.len() + 2;
        let left =
            inside.strip_prefix('-').filter(|it| it.starts_with(char::is_whitespace)).unwrap_or(inside).trim_start();
        let body = left.strip_suffix('-').filter(|it| it.ends_with(char::is_whitespace)).unwrap_or(left).trim_end();
        let start = start + inside.len() - left.len();
        Some(start..start + body.len())
    })
}

/// The offset of the first `}}` outside quotes and comments.
fn action_length(text: &str) -> Option<usize> {
    let mut closer: Option<&str> = None;
    let mut characters = text.char_indices();
    while let Some((offset, character)) = characters.next() {
        let rest = text.get(offset..)?;
        match (closer, character) {
            (Some("\"" | "'"), '\\') => drop(characters.next()),
            (Some(expected), _) => closer = closer.filter(|_| !rest.starts_with(expected)),
            (None, '"' | '\'' | '`') => closer = rest.get(..1),
            (None, '/') if rest.starts_with("/*") => {
                // The star that opens a comment cannot also close it.
                characters.next();
                closer = Some("*/");
            }
            (None, '}') if rest.starts_with("}}") => return Some(offset),
            (None, _) => {}
        }
    }
    None
}

/// As an object, not a map, so that a missing member is an error.
fn object(members: &Map<String, Value>) -> GoValue {
    GoValue::Object(members.iter().map(|(name, value)| (name.clone(), to_go(value))).collect())
}

fn to_go(value: &Value) -> GoValue {
    match value {
        Value::Null => GoValue::Nil,
        Value::Bool(flag) => (*flag).into(),
        Value::Number(number) => (number.as_i64().map(GoValue::from))
            .or_else(|| number.as_u64().map(GoValue::from))
            .or_else(|| number.as_f64().map(GoValue::from))
            .unwrap_or(GoValue::Nil),
        Value::String(text) => text.as_str().into(),
        Value::Array(items) => GoValue::Array(items.iter().map(to_go).collect()),
        Value::Object(members) => object(members),
    }
}

fn from_go(value: &GoValue) -> Result<Value, FuncError> {
    Ok(match value {
        GoValue::Nil => Value::Null,
        GoValue::Bool(flag) => (*flag).into(),
        GoValue::Number(number) => (number.as_i64().map(Value::from))
            .or_else(|| number.as_u64().map(Value::from))
            .unwrap_or_else(|| number.as_f64().into()),
        GoValue::String(text) => text.as_str().into(),
        GoValue::Array(items) => items.iter().map(from_go).collect::<Result<_, _>>()?,
        GoValue::Object(members) | GoValue::Map(members) => {
            members.iter().map(|(name, it)| Ok((name.clone(), from_go(it)?))).collect::<Result<_, FuncError>>()?
        }
        GoValue::NoValue | GoValue::Function(_) => return Err(FuncError::Generic("undefined value".into())),
    })
}

fn only<'a>(function: &str, arguments: &'a [GoValue]) -> Result<&'a GoValue, FuncError> {
    match arguments {
        [argument] => Ok(argument),
        _ => Err(FuncError::ExactlyXArgs(function.into(), 1)),
    }
}

fn print(arguments: &[GoValue]) -> Result<GoValue, FuncError> {
    let value = from_go(only(PRINT, arguments)?)?;
    shield::raise(&value).map(GoValue::from).map_err(|error| FuncError::Generic(error.to_string()))
}

fn has_key(arguments: &[GoValue]) -> Result<GoValue, FuncError> {
    match arguments {
        [GoValue::Object(members), GoValue::String(name)] => Ok(members.contains_key(name).into()),
        _ => Err(FuncError::Generic("hasKey takes a map and a name".into())),
    }
}

/// Makes text of a value. Printing keeps text whole, so it needs no quotes.
fn quote(arguments: &[GoValue]) -> Result<GoValue, FuncError> {
    Ok(only("quote", arguments)?.to_string().into())
}

fn upper(arguments: &[GoValue]) -> Result<GoValue, FuncError> {
    Ok(only("upper", arguments)?.to_string().to_uppercase().into())
}

fn lower(arguments: &[GoValue]) -> Result<GoValue, FuncError> {
    Ok(only("lower", arguments)?.to_string().to_lowercase().into())
}

#[cfg(test)]
mod properties;
