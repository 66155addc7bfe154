//! `format()`, with the verbs `s`, `v`, `q`, `d`, `x` and `X`, the flags `-` and `0`, and a width.

use serde_json::Value;

use super::expression::{integer, text};
use super::{Failure, Outcome, wrong};

pub(super) fn format(pattern: &str, values: &[Value]) -> Outcome<String> {
    let mut values = values.iter();
    let mut output = String::new();
    let mut rest = pattern;
    while let Some((literal, tail)) = rest.split_once('%') {
        output.push_str(literal);
        let (options, tail) = tail.split_at(tail.find(|c: char| c != '-' && !c.is_ascii_digit()).unwrap_or(tail.len()));
        let mut characters = tail.chars();
        match characters.next() {
            Some('%') => output.push('%'),
            verb => {
                let Some(value) = values.next() else { return wrong("there are too few values") };
                output.push_str(&padded(&converted(verb, value)?, options)?);
            }
        }
        rest = characters.as_str();
    }
    if values.next().is_some() { wrong("there are too many values") } else { Ok(output + rest) }
}

fn converted(verb: Option<char>, value: &Value) -> Outcome<String> {
    let natural = || u64::try_from(integer(value)?).or_else(|_| wrong("%x takes no negative number"));
    match verb {
        Some('s' | 'v') => text(value),
        Some('q') => Ok(Value::String(text(value)?).to_string()),
        Some('d') => Ok(integer(value)?.to_string()),
        Some('x') => Ok(format!("{:x}", natural()?)),
        Some('X') => Ok(format!("{:X}", natural()?)),
        _ => Err(Failure::Fatal("format() supports only %s, %v, %q, %d, %x and %X".to_owned())),
    }
}

fn padded(text: &str, options: &str) -> Outcome<String> {
    let digits = options.trim_start_matches(['-', '0']);
    let width = if digits.is_empty() { Ok(0) } else { digits.parse::<u8>().map(usize::from) };
    let width = width.map_err(|_| Failure::Fatal("format() supports widths up to 255".to_owned()))?;
    Ok(match (options.chars().next(), text.strip_prefix('-')) {
        _ if options.contains('-') => format!("{text:<width$}"),
        (Some('0'), Some(magnitude)) => format!("-{magnitude:0>0$}", width.saturating_sub(1)),
        (Some('0'), None) => format!("{text:0>width$}"),
        _ => format!("{text:>width$}"),
    })
}
