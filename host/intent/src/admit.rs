//! Lets one layer's document in: names checked, secrets looked up and sealed, values validated.

use serde::Deserialize;
use serde_json::{Map, Value};

use crate::marker::{SECRET_KEY_REF, UNSET, WrittenRef, is_unset};
use crate::shape::Node;
use crate::validate::{Extent, faults};
use crate::{Field, Fingerprint, Origin, Problem, Rank, Secrets, Shape, Vault, did_you_mean};

/// Returns the document with no secret left in it and no null, ready for the provider to normalise.
pub fn admit(
    shape: &Shape,
    origin: &Origin,
    family: &str,
    document: &Value,
    secrets: &Secrets,
    vault: &mut Vault,
) -> Result<Value, Vec<Problem>> {
    let field = origin.field_of(family);
    let mut door = Door { origin, secrets, vault, problems: Vec::new() };
    let admitted = door.value(shape.root(), document, &field, Place::Merged);
    let mut problems = door.problems;
    let admitted = admitted.unwrap_or_else(|| Value::Object(Map::new()));
    let found = faults(shape, &without_unset(admitted.clone()), vault, Extent::OneLayer);
    for (place, message) in found {
        let field = field.extended(place);
        if problems.iter().all(|known| !known.field.0.starts_with(&field.0)) {
            problems.push(Problem::invalid(&origin.object, field, message));
        }
    }
    if problems.is_empty() { Ok(admitted) } else { Err(problems) }
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Place<'a> {
    /// Merged with lower layers, so `$unset` has a meaning.
    Merged,
    /// An entry of a list with these keys.
    Entry(&'a [String]),
    Key,
    /// Inside a value that replaces the lower layers' as a whole.
    Replaced,
}

struct Door<'a> {
    origin: &'a Origin,
    secrets: &'a Secrets,
    vault: &'a mut Vault,
    problems: Vec<Problem>,
}

impl Door<'_> {
    /// None for what says nothing, or was refused.
    fn value(&mut self, node: &Node, value: &Value, field: &Field, place: Place) -> Option<Value> {
        match value {
            Value::Null => None,
            Value::Object(members) if members.contains_key(SECRET_KEY_REF) => {
                if place == Place::Key && !node.secret {
                    return self.refuse(field, "this key is shown in status and plans, so it cannot be a secret");
                }
                self.secret(members, field)
            }
            Value::Object(_) if Fingerprint::from_value(value).is_some() => match self.origin.rank {
                Rank::Revision | Rank::Lowered => Some(value.clone()),
                _ => self.refuse(field, format!("a sealed secret cannot be used again; use {SECRET_KEY_REF}")),
            },
            Value::Object(members) if members.contains_key(UNSET) => self.unset(node, members, field, place),
            _ if node.secret => Some(self.vault.seal(value)),
            Value::Object(members) if node.has_members() => Some(self.members(node, members, field, place).into()),
            Value::Array(items) => Some(self.items(node, items, field, place)),
            _ => Some(value.clone()),
        }
    }

    fn members(
        &mut self,
        node: &Node,
        members: &Map<String, Value>,
        field: &Field,
        place: Place,
    ) -> Map<String, Value> {
        let mut admitted = Map::new();
        for (name, value) in members.iter().filter(|(name, _)| *name != UNSET) {
            let field = field.member(name);
            let Some(member) = node.member(name) else {
                self.refuse(&field, format!("unknown field{}", did_you_mean(name, node.member_names())));
                continue;
            };
            let place = match place {
                Place::Entry(keys) if keys.contains(name) => Place::Key,
                Place::Entry(_) | Place::Merged => Place::Merged,
                Place::Key | Place::Replaced => Place::Replaced,
            };
            admitted.extend(self.value(member, value, &field, place).map(|value| (name.clone(), value)));
        }
        admitted
    }

    fn items(&mut self, node: &Node, items: &[Value], field: &Field, place: Place) -> Value {
        let merged = place == Place::Merged && !node.keys.is_empty();
        let place = if merged { Place::Entry(&node.keys) } else { Place::Replaced };
        // A null keeps the place of a refused item, so that later ones keep their index.
        let admit = |(index, item)| self.value(node.item(), item, &field.index(index), place).unwrap_or(Value::Null);
        items.iter().enumerate().map(admit).collect()
    }

    fn unset(&mut self, node: &Node, members: &Map<String, Value>, field: &Field, place: Place) -> Option<Value> {
        if members.get(UNSET) != Some(&Value::Bool(true)) {
            return self.refuse(field, format!("{UNSET} can only be true"));
        }
        let keys = match place {
            Place::Merged => &[],
            Place::Entry(keys) => keys,
            Place::Key => return self.refuse(field, format!("a key cannot be unset; put {UNSET} beside it")),
            Place::Replaced => {
                return self.refuse(field, format!("this list is replaced whole, so it takes no {UNSET}"));
            }
        };
        if let Some(other) = members.keys().find(|name| *name != UNSET && !keys.contains(name)) {
            return self.refuse(&field.member(other), format!("only an entry's keys can stand beside {UNSET}"));
        }
        let mut admitted = self.members(node, members, field, place);
        admitted.insert(UNSET.to_owned(), true.into());
        Some(admitted.into())
    }

    fn secret(&mut self, members: &Map<String, Value>, field: &Field) -> Option<Value> {
        let written = members.get(SECRET_KEY_REF).and_then(|it| WrittenRef::deserialize(it).ok());
        let Some(written) = written.filter(|_| members.len() == 1) else {
            return self.refuse(field, format!("{SECRET_KEY_REF} stands alone, and takes a name and a key"));
        };
        let target = written.target();
        let found = match (&written.namespace, self.secrets.values.get(&target)) {
            (Some(namespace), _) if *namespace != self.secrets.namespace => {
                Err(format!("a Secret in namespace {namespace:?} is refused: references stay in their namespace"))
            }
            (_, Some(found)) => found.as_deref().map_err(Clone::clone),
            (_, None) => Err(format!("Secret {:?} was not found", target.name)),
        };
        match found {
            Ok(text) => Some(self.vault.seal_reference(target, text)),
            Err(why) => {
                self.problems.push(Problem::unresolved(&self.origin.object, field.clone(), why));
                None
            }
        }
    }

    fn refuse(&mut self, field: &Field, message: impl Into<String>) -> Option<Value> {
        self.problems.push(Problem::invalid(&self.origin.object, field.clone(), message));
        None
    }
}

/// What the schema can judge. An entry that is unset stays, as its keys.
fn without_unset(value: Value) -> Value {
    match value {
        Value::Array(items) => items.into_iter().map(without_unset).collect(),
        Value::Object(members) => members
            .into_iter()
            .filter(|(name, member)| name != UNSET && !is_unset(member))
            .map(|(name, member)| (name, without_unset(member)))
            .collect(),
        other => other,
    }
}
