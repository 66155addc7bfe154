//! Jinja2, through minijinja.

use std::io;

use minijinja::value::{Serde, ValueKind};
use minijinja::{AutoEscape, Environment, ErrorKind, Output, State, UndefinedBehavior};
use serde_json::{Map, Value};

use super::{Error, MAX_OUTPUT_BYTES, depth, shield};

/// Instructions of the template engine.
const FUEL: u64 = 2_000_000;
const MAX_RECURSION: usize = 100;

pub(super) fn check(source: &str) -> Result<(), Error> {
    depth::check_jinja(source)?;
    environment().template_from_str(source).map(drop).map_err(|error| explain(&error, source))
}

pub(super) fn render(source: &str, variables: &Map<String, Value>) -> Result<String, Error> {
    render_in(&environment(), source, variables)
}

pub(super) fn render_lines(source: &str, variables: &Map<String, Value>) -> Result<String, Error> {
    let mut environment = environment();
    environment.set_formatter(print_within_a_line);
    render_in(&environment, source, variables)
}

fn render_in(environment: &Environment, source: &str, variables: &Map<String, Value>) -> Result<String, Error> {
    depth::check_jinja(source)?;
    let mut output = Bounded(Vec::new());
    environment
        .template_from_str(source)
        .and_then(|template| template.render_captured_to(Serde(variables), &mut output).map(drop))
        .map_err(|error| explain(&error, source))?;
    // The engine drops the template's last newline, which a final `|` block needs.
    Ok(String::from_utf8_lossy(&output.0).into_owned() + if source.ends_with('\n') { "\n" } else { "" })
}

fn environment<'source>() -> Environment<'source> {
    let mut environment = Environment::new();
    environment.set_undefined_behavior(UndefinedBehavior::Strict);
    environment.set_fuel(Some(FUEL));
    environment.set_recursion_limit(MAX_RECURSION);
    environment.set_debug(true);
    // With escaping on, what a macro returns is marked safe and so is not shielded twice.
    environment.set_auto_escape_callback(|_| AutoEscape::Custom("yaml".into()));
    environment.set_formatter(print);
    environment
}

fn print(output: &mut Output, _: &mut State, value: &minijinja::Value) -> Result<(), minijinja::Error> {
    let invalid = |cause: String| minijinja::Error::new(ErrorKind::InvalidOperation, cause);
    // Only an inline `if` without `else` gets this far undefined, and it prints nothing.
    if value.is_undefined() {
        return Ok(());
    }
    if let Some(text) = value.as_str().filter(|_| value.is_safe()) {
        return Ok(output.write_str(text)?);
    }
    // Through a bounded buffer, since a lazy sequence can be far larger than what made it.
    let mut json = Bounded(Vec::new());
    let value: Value = serde_json::to_writer(&mut json, value)
        .and_then(|()| serde_json::from_slice(&json.0))
        .map_err(|error| invalid(error.to_string()))?;
    Ok(output.write_str(&shield::raise(&value).map_err(|error| invalid(error.to_string()))?)?)
}

fn print_within_a_line(output: &mut Output, _: &mut State, value: &minijinja::Value) -> Result<(), minijinja::Error> {
    let invalid = |cause: &'static str| Err(minijinja::Error::new(ErrorKind::InvalidOperation, cause));
    let breaks_a_line = |c: char| c.is_control() || matches!(c, '\u{2028}' | '\u{2029}');
    match (value.kind(), value.as_str()) {
        (ValueKind::Undefined, _) => Ok(()),
        (_, Some(text)) if !value.is_safe() && text.contains(breaks_a_line) => {
            invalid("the value holds a line break or another control character")
        }
        (ValueKind::String | ValueKind::Number | ValueKind::Bool, _) => Ok(write!(output, "{value}")?),
        _ => invalid("only text, numbers and booleans can be printed"),
    }
}

fn explain(error: &minijinja::Error, source: &str) -> Error {
    let expression = error.range().and_then(|range| source.get(range));
    let message = match (error.kind(), error.detail(), expression) {
        (ErrorKind::OutOfFuel, ..) => format!("the template takes more than {FUEL} steps"),
        (ErrorKind::WriteFailure, ..) => too_large(),
        (ErrorKind::UndefinedError, None, Some(expression)) => format!("undefined variable in `{expression}`"),
        (kind, Some(detail), _) => format!("{kind}: {detail}"),
        (kind, None, _) => kind.to_string(),
    };
    Error { line: error.line(), message }
}

fn too_large() -> String {
    format!("the output is larger than {} MiB", MAX_OUTPUT_BYTES >> 20)
}

struct Bounded(Vec<u8>);

impl io::Write for Bounded {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        if self.0.len() + bytes.len() > MAX_OUTPUT_BYTES {
            return Err(io::Error::other(too_large()));
        }
        self.0.write(bytes)
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}
