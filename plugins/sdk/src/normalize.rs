//! Gives one layer of intent its one spelling.

use serde_json::{Map, Value};

use crate::table::{Alias, Node, Shorthand, find};
use crate::trail::{Trail, invalid};
use crate::{Error, Step};

type Object = Map<String, Value>;

/// Normalises an object in place. `at` is where it lies, or `None` for the family's document.
pub(crate) fn object(members: &[Node], value: &mut Value, at: Option<&Trail<'_>>) -> Result<(), Error> {
    if passes_through(value) {
        return Ok(());
    }
    let object = expect_object(value, at)?;
    rename(members, object, at)?;
    contents(members, object, at)
}

/// Normalises the value of one member in place.
pub(crate) fn member(trail: &Trail<'_>, value: &mut Value) -> Result<(), Error> {
    let node = trail.node;
    if let Some(tidy) = node.tidy {
        tidy(value);
    }
    match (node.kind(), value) {
        (_, value) if passes_through(value) => Ok(()),
        (Some(kind), Value::Array(items)) if items.iter().any(is_marker) => {
            for item in items.iter_mut().filter(|item| !is_marker(item)) {
                let text = item.as_str().map_or_else(|| item.to_string(), str::to_owned);
                *item = kind.parse(&text).ok_or_else(|| unexpected(trail, item))?;
            }
            Ok(())
        }
        (Some(kind), value) => {
            *value = kind.canonical(value).ok_or_else(|| unexpected(trail, value))?;
            Ok(())
        }
        (None, Value::Array(entries)) if node.is_list() => entries.iter_mut().try_for_each(|it| entry(trail, it)),
        (None, _) if node.is_list() => Err(trail.invalid("expected a list")),
        (None, value) => object(&node.members, value, Some(trail)),
    }
}

fn entry(list: &Trail<'_>, entry: &mut Value) -> Result<(), Error> {
    if is_marker(entry) {
        return Ok(());
    }
    let object = expect_object(entry, Some(list))?;
    rename(&list.node.members, object, Some(list))?;
    for key in list.node.keys() {
        if let Some(default) = &key.default {
            object.entry(key.name()).or_insert_with(|| default.clone());
        }
    }
    // An error names the entry as it was written, which is what its author can find.
    let shown = list.node.keys().filter(|key| !key.secret);
    let written: Value = shown.filter_map(|key| Some((key.name(), object.get(key.name())?.clone()))).collect();
    contents(&list.node.members, object, Some(&list.at_entry(&written)))
}

fn contents(members: &[Node], object: &mut Object, at: Option<&Trail<'_>>) -> Result<(), Error> {
    for (name, value) in object.iter_mut().filter(|(name, _)| !name.starts_with('$')) {
        let node = find(members, name).ok_or_else(|| named(at, name, "this family has no such key"))?;
        member(&Trail::member(at, node), value)?;
    }
    let is_set = |node: &&Node| object.get(node.name()).is_some_and(|it| !passes_through(it) && node.is_set(Some(it)));
    for node in members.iter().filter(|node| !node.rivals.is_empty()).filter(is_set) {
        if let Some(rival) = node.rivals.iter().filter_map(|rival| find(members, rival)).find(is_set) {
            return Err(named(at, node.name(), &format!("cannot be set together with {}", rival.name())));
        }
    }
    Ok(())
}

fn expand(object: &mut Object, at: &Trail<'_>) -> Result<(), Error> {
    for Shorthand { name, kind, expand } in &at.node.shorthands {
        let Some(value) = object.remove(*name).filter(|value| !value.is_null()) else { continue };
        let value =
            kind.canonical(&value).ok_or_else(|| named(Some(at), name, &format!("expected {}", kind.expected())))?;
        for (member, value) in expand(&value).as_object().into_iter().flatten() {
            if object.insert(member.clone(), value.clone()).is_some_and(|written| written != *value) {
                return Err(named(Some(at), name, &format!("contradicts {member}")));
            }
        }
    }
    Ok(())
}

fn rename(members: &[Node], object: &mut Object, at: Option<&Trail<'_>>) -> Result<(), Error> {
    at.map_or(Ok(()), |at| expand(object, at))?;
    for (node, alias) in members.iter().flat_map(|node| node.aliases.iter().map(move |alias| (node, alias))) {
        if belongs_to_namesake(members, alias, object) {
            continue;
        }
        let Some(mut value) = take(object, alias.name) else { continue };
        if let Some((kind, convert)) = alias.conversion.as_ref().filter(|_| !passes_through(&value)) {
            let expected = || named(at, alias.name, &format!("expected {}", kind.expected()));
            value = convert(kind.canonical(&value).ok_or_else(expected)?);
        }
        if object.insert(node.name().to_owned(), value).is_some() {
            return Err(named(at, alias.name, &format!("is another name for {}, which is also set", node.name())));
        }
    }
    Ok(())
}

/// An alias may share its name with a member of another kind, which then has the first claim.
fn belongs_to_namesake(members: &[Node], alias: &Alias, object: &Object) -> bool {
    let namesake = find(members, alias.name).and_then(Node::kind).zip(object.get(alias.name));
    namesake.is_some_and(|(kind, value)| passes_through(value) || kind.canonical(value).is_some())
}

/// Removes the value at a dotted name, and the objects that this empties.
fn take(object: &mut Object, name: &str) -> Option<Value> {
    let Some((first, rest)) = name.split_once('.') else { return object.remove(name) };
    if passes_through(object.get(first)?) {
        return object.remove(first);
    }
    let inner = object.get_mut(first)?.as_object_mut()?;
    let value = take(inner, rest);
    if inner.is_empty() {
        object.remove(first);
    }
    value
}

fn expect_object<'v>(value: &'v mut Value, at: Option<&Trail<'_>>) -> Result<&'v mut Object, Error> {
    value.as_object_mut().ok_or_else(|| invalid(at.map(Trail::path).unwrap_or_default(), "expected a map"))
}

fn is_marker(value: &Value) -> bool {
    value.as_object().is_some_and(|object| !object.is_empty() && object.keys().all(|name| name.starts_with('$')))
}

fn passes_through(value: &Value) -> bool {
    value.is_null() || is_marker(value)
}

fn named(at: Option<&Trail<'_>>, name: &str, message: &str) -> Error {
    let mut path = at.map(Trail::path).unwrap_or_default();
    path.extend(name.split('.').map(Step::member));
    invalid(path, message)
}

fn unexpected(trail: &Trail<'_>, value: &Value) -> Error {
    const LONGEST_SHOWN: usize = 60;
    let expected = trail.node.kind().map(crate::kind::Kind::expected).unwrap_or_default();
    match value.to_string() {
        found if trail.node.secret || found.len() > LONGEST_SHOWN => trail.invalid(format!("expected {expected}")),
        found => trail.invalid(format!("expected {expected}, found {found}")),
    }
}
