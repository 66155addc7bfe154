//! Templates that produce YAML, in Jinja2 or Go's text/template.
//!
//! Only a template's own text can shape the document. Whatever an expression prints is one value,
//! or part of one, whichever characters it holds.

mod depth;
mod go;
mod jinja;
pub mod shield;

use serde_json::{Map, Value};

use crate::yaml;

pub const MAX_SOURCE_BYTES: usize = 1 << 20;
pub const MAX_OUTPUT_BYTES: usize = 8 << 20;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Language {
    Jinja2,
    Go,
}

impl Language {
    /// Go, if some action could not be Jinja2 and there is no Jinja2 statement.
    pub fn detect(source: &str) -> Self {
        if !source.contains("{%") && go::is_recognisable(source) { Self::Go } else { Self::Jinja2 }
    }
}

#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("{}{message}", line.map(|line| format!("line {line}: ")).unwrap_or_default())]
pub struct Error {
    /// In the template, counted from 1.
    pub line: Option<usize>,
    pub message: String,
}

impl Error {
    pub fn new(message: impl Into<String>) -> Self {
        Self { line: None, message: message.into() }
    }
}

/// Renders `source` with `variables` in scope, and reads the result as one YAML document.
pub fn render(language: Language, source: &str, variables: &Map<String, Value>) -> Result<Value, Error> {
    admit(source)?;
    let text = depth::on_a_deep_stack(|| match language {
        Language::Jinja2 => jinja::render(source, variables),
        Language::Go => go::render(source, variables),
    })?;
    read_output(&text)
}

/// Renders Jinja2 to lines of commands. No expression can add a line, as it may print no control character.
pub fn render_lines(source: &str, variables: &Map<String, Value>) -> Result<String, Error> {
    admit(source)?;
    depth::on_a_deep_stack(|| jinja::render_lines(source, variables))
}

/// Finds the faults that do not depend on variables.
pub fn check(language: Language, source: &str) -> Result<(), Error> {
    admit(source)?;
    depth::on_a_deep_stack(|| match language {
        Language::Jinja2 => jinja::check(source),
        Language::Go => go::check(source),
    })
}

/// Reads the output of a template whose values went through [`shield::raise`].
pub fn read_output(text: &str) -> Result<Value, Error> {
    let document = yaml::document(text).map_err(|error| {
        let field = if error.field.0.is_empty() { String::new() } else { format!(" ({})", error.field) };
        Error::new(format!("line {} of the output{field}: {}", error.line, error.message))
    })?;
    shield::lower(document).map_err(|error| Error::new(error.to_string()))
}

fn admit(source: &str) -> Result<(), Error> {
    if source.len() > MAX_SOURCE_BYTES {
        return Err(Error::new(format!("the template is larger than {} MiB", MAX_SOURCE_BYTES >> 20)));
    }
    shield::check_unreserved(source).map_err(|error| Error::new(error.to_string()))
}

#[cfg(test)]
mod tests;
