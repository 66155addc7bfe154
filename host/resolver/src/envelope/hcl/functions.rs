//! The functions that an expression may call. Each behaves as Terraform's of the same name.

use std::collections::HashSet;

use serde_json::{Map, Value};

use super::expression::{boolean, element, from_number, integer, number, text};
use super::{Failure, MAX_OUTPUT_BYTES, Outcome, format, too_large, wrong};

const MAX_RANGE: usize = 8192;

/// None when the function is of another group.
type Group = fn(&str, &[Value]) -> Outcome<Option<Value>>;

pub(super) fn call(name: &str, arguments: &[Value]) -> Outcome<Value> {
    for group in [numeric as Group, textual, lists, maps] {
        match group(name, arguments) {
            Ok(None) => {}
            Ok(Some(value)) => return Ok(value),
            Err(Failure::Wrong(cause)) => return wrong(format!("{name}(): {cause}")),
            Err(fatal) => return Err(fatal),
        }
    }
    Err(Failure::Fatal(format!("no function {name}() with {} arguments is supported", arguments.len())))
}

fn numeric(name: &str, arguments: &[Value]) -> Outcome<Option<Value>> {
    let fold = |values: &[Value], combine: fn(f64, f64) -> f64| {
        let numbers = values.iter().map(number).collect::<Outcome<Vec<_>>>()?;
        numbers.into_iter().reduce(combine).map_or_else(|| wrong("there are no numbers"), Ok)
    };
    let result = match (name, arguments) {
        ("abs", [value]) => number(value)?.abs(),
        ("ceil", [value]) => number(value)?.ceil(),
        ("floor", [value]) => number(value)?.floor(),
        ("pow", [base, power]) => number(base)?.powf(number(power)?),
        ("tonumber", [value]) => number(value)?,
        ("max", values) => fold(values, f64::max)?,
        ("min", values) => fold(values, f64::min)?,
        ("sum", [values]) => fold(list(values)?, |a, b| a + b)?,
        ("parseint", [digits, base]) => {
            let Ok(base @ 2..=36) = u32::try_from(integer(base)?) else { return wrong("the base must be 2 to 36") };
            i64::from_str_radix(&text(digits)?, base).or_else(|_| wrong("the text is not a number"))? as f64
        }
        _ => return Ok(None),
    };
    from_number(result).map(Some)
}

fn textual(name: &str, arguments: &[Value]) -> Outcome<Option<Value>> {
    Ok(Some(match (name, arguments) {
        ("tostring", [it]) => text(it)?.into(),
        ("tobool", [it]) => boolean(it)?.into(),
        ("lower", [it]) => text(it)?.to_lowercase().into(),
        ("upper", [it]) => text(it)?.to_uppercase().into(),
        ("chomp", [it]) => text(it)?.trim_end_matches(['\r', '\n']).into(),
        ("trimspace", [it]) => text(it)?.trim().into(),
        ("trim", [it, set]) => text(it)?.trim_matches(text(set)?.chars().collect::<Vec<_>>().as_slice()).into(),
        ("trimprefix", [it, part]) => without(&text(it)?, &text(part)?, |it, part| it.strip_prefix(part)),
        ("trimsuffix", [it, part]) => without(&text(it)?, &text(part)?, |it, part| it.strip_suffix(part)),
        ("startswith", [it, part]) => text(it)?.starts_with(&text(part)?).into(),
        ("endswith", [it, part]) => text(it)?.ends_with(&text(part)?).into(),
        ("strcontains", [it, part]) => text(it)?.contains(&text(part)?).into(),
        ("substr", [it, offset, length]) => substring(&text(it)?, integer(offset)?, integer(length)?).into(),
        ("split", [separator, it]) => split(&text(it)?, &text(separator)?),
        ("join", [separator, lists @ ..]) => join(&concatenate(lists)?, &text(separator)?)?.into(),
        ("replace", [it, old, new]) => replace(&text(it)?, &text(old)?, &text(new)?)?.into(),
        ("indent", [width, it]) => replace(&text(it)?, "\n", &format!("\n{}", " ".repeat(small(width)?)))?.into(),
        ("format", [pattern, values @ ..]) => format::format(&text(pattern)?, values)?.into(),
        ("jsonencode", [it]) => it.to_string().into(),
        ("jsondecode", [it]) => serde_json::from_str(&text(it)?).or_else(|_| wrong("the text is not JSON"))?,
        _ => return Ok(None),
    }))
}

fn lists(name: &str, arguments: &[Value]) -> Outcome<Option<Value>> {
    let is_blank = |value: &&Value| value.is_null() || value.as_str() == Some("");
    let or_missing = |found: Option<Value>| found.map_or_else(|| wrong("there is no such element"), Ok);
    Ok(Some(match (name, arguments) {
        ("length", [Value::String(it)]) => it.chars().count().into(),
        ("length", [Value::Object(it)]) => it.len().into(),
        ("length", [it]) => list(it)?.len().into(),
        ("contains", [it, wanted]) => list(it)?.contains(wanted).into(),
        ("index", [it, wanted]) => or_missing(list(it)?.iter().position(|item| item == wanted).map(Value::from))?,
        ("element", [it, index]) => {
            let length = i64::try_from(list(it)?.len()).unwrap_or(i64::MAX);
            element(it, &integer(index)?.checked_rem_euclid(length).into())?.clone()
        }
        ("slice", [it, start, end]) => {
            let bounds = usize::try_from(integer(start)?).ok().zip(usize::try_from(integer(end)?).ok());
            let items = list(it)?;
            or_missing(bounds.and_then(|(start, end)| items.get(start..end)).map(Value::from))?
        }
        ("coalesce", values) => or_missing(values.iter().find(|it| !is_blank(it)).cloned())?,
        ("compact", [it]) => list(it)?.iter().filter(|it| !is_blank(it)).cloned().collect(),
        ("concat", lists) => concatenate(lists)?.into(),
        ("distinct", [it]) => {
            let mut seen = HashSet::new();
            list(it)?.iter().filter(|item| seen.insert(*item)).cloned().collect()
        }
        ("flatten", [it]) => flatten(list(it)?).into(),
        ("reverse", [it]) => list(it)?.iter().rev().cloned().collect(),
        ("sort", [it]) => {
            let mut texts = list(it)?.iter().map(text).collect::<Outcome<Vec<_>>>()?;
            texts.sort();
            texts.into()
        }
        ("alltrue", [it]) => list(it)?.iter().try_fold(true, |all, item| Ok(all && boolean(item)?))?.into(),
        ("anytrue", [it]) => list(it)?.iter().try_fold(false, |any, item| Ok(any || boolean(item)?))?.into(),
        ("range", [end]) => range(0, integer(end)?, None)?,
        ("range", [start, end]) => range(integer(start)?, integer(end)?, None)?,
        ("range", [start, end, step]) => range(integer(start)?, integer(end)?, Some(integer(step)?))?,
        _ => return Ok(None),
    }))
}

fn maps(name: &str, arguments: &[Value]) -> Outcome<Option<Value>> {
    Ok(Some(match (name, arguments) {
        ("keys", [it]) => map(it)?.keys().cloned().collect(),
        ("values", [it]) => map(it)?.values().cloned().collect(),
        ("lookup", [it, key]) => element(it, key)?.clone(),
        ("lookup", [it, key, default]) => map(it)?.get(&text(key)?).unwrap_or(default).clone(),
        ("merge", maps) => {
            let maps = maps.iter().filter(|it| !it.is_null()).map(map).collect::<Outcome<Vec<_>>>()?;
            maps.into_iter().flat_map(Map::clone).collect()
        }
        ("zipmap", [keys, values]) if list(keys)?.len() != list(values)?.len() => return wrong("the lengths differ"),
        ("zipmap", [keys, values]) => list(keys)?
            .iter()
            .zip(list(values)?)
            .map(|(key, it)| Ok((text(key)?, it.clone())))
            .collect::<Outcome<_>>()?,
        _ => return Ok(None),
    }))
}

fn list(value: &Value) -> Outcome<&[Value]> {
    value.as_array().map_or_else(|| wrong("a list is needed"), |items| Ok(items.as_slice()))
}

fn map(value: &Value) -> Outcome<&Map<String, Value>> {
    value.as_object().map_or_else(|| wrong("a map is needed"), Ok)
}

fn small(value: &Value) -> Outcome<usize> {
    u8::try_from(integer(value)?).map(usize::from).or_else(|_| wrong("the width must be 0 to 255"))
}

fn without(whole: &str, part: &str, strip: for<'a> fn(&'a str, &str) -> Option<&'a str>) -> Value {
    strip(whole, part).unwrap_or(whole).into()
}

/// A negative offset counts from the end, and a negative length means the rest.
fn substring(whole: &str, offset: i64, length: i64) -> String {
    let distance = usize::try_from(offset.unsigned_abs()).unwrap_or(usize::MAX);
    let skipped = if offset < 0 { whole.chars().count().saturating_sub(distance) } else { distance };
    whole.chars().skip(skipped).take(usize::try_from(length).unwrap_or(usize::MAX)).collect()
}

fn split(whole: &str, separator: &str) -> Value {
    if separator.is_empty() { whole.chars().map(String::from).collect() } else { whole.split(separator).collect() }
}

fn join(items: &[Value], separator: &str) -> Outcome<String> {
    if items.len().saturating_mul(separator.len()) > MAX_OUTPUT_BYTES {
        return Err(too_large());
    }
    Ok(items.iter().map(text).collect::<Outcome<Vec<_>>>()?.join(separator))
}

fn replace(whole: &str, old: &str, new: &str) -> Outcome<String> {
    if old.len() > 1 && old.starts_with('/') && old.ends_with('/') {
        return Err(Failure::Fatal("replace() with a regular expression is not supported".to_owned()));
    }
    if whole.matches(old).count().saturating_mul(new.len()) > MAX_OUTPUT_BYTES {
        return Err(too_large());
    }
    Ok(whole.replace(old, new))
}

fn concatenate(lists: &[Value]) -> Outcome<Vec<Value>> {
    Ok(lists.iter().map(list).collect::<Outcome<Vec<_>>>()?.concat())
}

fn flatten(items: &[Value]) -> Vec<Value> {
    items.iter().flat_map(|item| item.as_array().map_or_else(|| vec![item.clone()], |inner| flatten(inner))).collect()
}

fn range(start: i64, end: i64, step: Option<i64>) -> Outcome<Value> {
    let step = step.unwrap_or(if end < start { -1 } else { 1 });
    let numbers = std::iter::successors(Some(start), |number| number.checked_add(step));
    let numbers: Vec<_> =
        numbers.take_while(|&it| if step < 0 { it > end } else { it < end }).take(MAX_RANGE + 1).collect();
    if numbers.len() > MAX_RANGE {
        return Err(Failure::Fatal(format!("range() gives more than {MAX_RANGE} numbers")));
    }
    Ok(numbers.into())
}
