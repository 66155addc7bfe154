//! HCL string templates: `${expression}`, `%{ if }` and `%{ for }`.
//!
//! hcl-edit parses them. They are evaluated here because `try` and `can` need their arguments
//! unevaluated, and because all work must be counted.

mod expression;
mod format;
mod functions;

use std::collections::BTreeMap;
use std::sync::Arc;

use hcl_edit::Span;
use hcl_edit::template::{Directive, Element, ForDirective, IfDirective, Strip, Template};
use linecard_intent::template::{Error, MAX_OUTPUT_BYTES, MAX_SOURCE_BYTES, shield};
use serde_json::Value;

/// For one device. Each step, each value copied and each 16 bytes of text cost one.
const FUEL: usize = 10_000_000;
const MAX_VALUE_DEPTH: usize = 128;

pub(super) type Variables = BTreeMap<String, Arc<Value>>;

/// Why an expression has no value.
#[derive(Debug)]
enum Failure {
    /// `try` moves on to its next argument.
    Wrong(String),
    /// A limit was reached, or the function is unknown. `try` must not hide that.
    Fatal(String),
}

type Outcome<T> = Result<T, Failure>;

fn wrong<T>(message: impl Into<String>) -> Outcome<T> {
    Err(Failure::Wrong(message.into()))
}

pub(super) struct Fuel(usize);

impl Default for Fuel {
    fn default() -> Self {
        Self(FUEL)
    }
}

impl Fuel {
    fn spend(&mut self, amount: usize) -> Outcome<()> {
        let left = self.0.checked_sub(amount);
        self.0 = left.ok_or_else(|| Failure::Fatal(format!("the expressions take more than {FUEL} steps")))?;
        Ok(())
    }

    fn spend_on(&mut self, value: &Value) -> Outcome<()> {
        let mut pending = vec![(0, value)];
        while let Some((depth, value)) = pending.pop() {
            match value {
                _ if depth > MAX_VALUE_DEPTH => {
                    return Err(Failure::Fatal(format!("a value nests more than {MAX_VALUE_DEPTH} levels deep")));
                }
                Value::Array(items) => pending.extend(items.iter().map(|item| (depth + 1, item))),
                Value::Object(members) => {
                    self.spend(members.keys().map(|name| name.len() / 16).sum())?;
                    pending.extend(members.values().map(|member| (depth + 1, member)));
                }
                _ => {}
            }
            self.spend(1 + value.as_str().map_or(0, |text| text.len() / 16))?;
        }
        Ok(())
    }
}

/// Evaluates one value. If it is a single `${}`, the result keeps its type.
pub(super) fn interpolate(source: &str, variables: &Variables, fuel: &mut Fuel) -> Result<Value, Error> {
    run(source, variables, fuel, |evaluator, template| evaluator.value_of(template))
}

/// Renders a template file, whose output is YAML.
pub(super) fn render(source: &str, variables: &Variables, fuel: &mut Fuel) -> Result<Value, Error> {
    let text = run(source, variables, fuel, |evaluator, template| evaluator.text_of(template, Destination::Yaml))?;
    linecard_intent::template::read_output(&text)
}

fn run<T>(
    source: &str,
    variables: &Variables,
    fuel: &mut Fuel,
    evaluate: impl FnOnce(&mut Evaluator<'_>, &Template) -> Outcome<T>,
) -> Result<T, Error> {
    if source.len() > MAX_SOURCE_BYTES {
        return Err(Error::new(format!("the template is larger than {} MiB", MAX_SOURCE_BYTES >> 20)));
    }
    let template = hcl_edit::parser::parse_template(source)
        .map_err(|error| Error { line: Some(error.location().line()), message: error.message().to_owned() })?;
    let mut evaluator = Evaluator { variables, locals: Vec::new(), fuel, offset: 0 };
    evaluate(&mut evaluator, &template).map_err(|(Failure::Wrong(message) | Failure::Fatal(message))| {
        let line = 1 + source.bytes().take(evaluator.offset).filter(|&byte| byte == b'\n').count();
        Error { line: Some(line), message }
    })
}

#[derive(Clone, Copy)]
enum Destination {
    Text,
    /// A list, a map or a Secret reference may stand as a whole value.
    Yaml,
}

struct Evaluator<'a> {
    variables: &'a Variables,
    /// Loop variables, innermost last.
    locals: Vec<(String, Arc<Value>)>,
    fuel: &'a mut Fuel,
    /// Where in the source the latest element starts.
    offset: usize,
}

struct Output {
    text: String,
    destination: Destination,
}

impl Evaluator<'_> {
    fn value_of(&mut self, template: &Template) -> Outcome<Value> {
        match template.as_single_element() {
            Some(Element::Interpolation(interpolation)) => self.evaluate(&interpolation.expr),
            _ => self.text_of(template, Destination::Text).map(Value::String),
        }
    }

    fn text_of(&mut self, template: &Template, destination: Destination) -> Outcome<String> {
        let mut output = Output { text: String::new(), destination };
        self.write(template, (Strip::None, Strip::None), &mut output)?;
        Ok(output.text)
    }

    /// `before` and `after` are the `~` markers of the tags around `template`.
    fn write(&mut self, template: &Template, (before, after): (Strip, Strip), output: &mut Output) -> Outcome<()> {
        let mut trim_start = before.strip_end();
        for (index, element) in template.iter().enumerate() {
            self.offset = element.span().map_or(self.offset, |span| span.start);
            match element {
                Element::Literal(text) => {
                    let trim_end = template.get(index + 1).map_or(after, |next| markers(next).0).strip_start();
                    self.push(trimmed(text, trim_start, trim_end), output)?;
                }
                Element::Interpolation(interpolation) => {
                    let value = self.evaluate(&interpolation.expr)?;
                    self.push(&printed(&value, output.destination)?, output)?;
                }
                Element::Directive(directive) => match &**directive {
                    Directive::If(directive) => self.write_if(directive, output)?,
                    Directive::For(directive) => self.write_for(directive, output)?,
                },
            }
            trim_start = markers(element).1.strip_end();
        }
        Ok(())
    }

    fn write_if(&mut self, directive: &IfDirective, output: &mut Output) -> Outcome<()> {
        let IfDirective { if_expr, else_expr, endif_expr, .. } = directive;
        if expression::boolean(&self.evaluate(&if_expr.cond_expr)?)? {
            let after = else_expr.as_ref().map_or(endif_expr.strip, |it| it.strip);
            return self.write(&if_expr.template, (if_expr.strip, after), output);
        }
        else_expr.as_ref().map_or(Ok(()), |it| self.write(&it.template, (it.strip, endif_expr.strip), output))
    }

    fn write_for(&mut self, directive: &ForDirective, output: &mut Output) -> Outcome<()> {
        let ForDirective { for_expr, endfor_expr, .. } = directive;
        let names = (for_expr.key_var.as_ref().map(|it| it.as_str()), for_expr.value_var.as_str());
        self.for_each(names, &for_expr.collection_expr, |this| {
            this.write(&for_expr.template, (for_expr.strip, endfor_expr.strip), output)
        })
    }

    fn push(&mut self, text: &str, output: &mut Output) -> Outcome<()> {
        self.fuel.spend(1 + text.len() / 16)?;
        if output.text.len() + text.len() > MAX_OUTPUT_BYTES {
            return Err(too_large());
        }
        output.text.push_str(text);
        Ok(())
    }
}

fn too_large() -> Failure {
    Failure::Fatal(format!("a text is larger than {} MiB", MAX_OUTPUT_BYTES >> 20))
}

fn printed(value: &Value, destination: Destination) -> Outcome<String> {
    match (value, destination) {
        (Value::Array(_) | Value::Object(_), Destination::Yaml) => {
            shield::raise(value).map_err(|error| Failure::Wrong(error.to_string()))
        }
        _ => expression::text(value),
    }
}

/// The `~` markers of an element's first and last tags.
fn markers(element: &Element) -> (Strip, Strip) {
    match element {
        Element::Literal(_) => (Strip::None, Strip::None),
        Element::Interpolation(interpolation) => (interpolation.strip, interpolation.strip),
        Element::Directive(directive) => match &**directive {
            Directive::If(directive) => (directive.if_expr.strip, directive.endif_expr.strip),
            Directive::For(directive) => (directive.for_expr.strip, directive.endfor_expr.strip),
        },
    }
}

/// `~` trims only the line next to it, so the indentation of the line after survives.
fn trimmed(mut text: &str, start: bool, end: bool) -> &str {
    if start && let Some(first) = text.split_inclusive('\n').next() {
        text = text.get(first.len() - first.trim_start().len()..).unwrap_or(text);
    }
    if end && let Some(last) = text.split_inclusive('\n').next_back() {
        text = text.get(..text.len() - last.len() + last.trim_end().len()).unwrap_or(text);
    }
    text
}

#[cfg(test)]
mod tests;

#[cfg(test)]
mod properties;
