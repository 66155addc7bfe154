//! One row of a table, and what can be asked of it.

use serde_json::Value;

use super::{Route, Text};
use crate::entries::{Entries, items};
use crate::kind::{Kind, Shape};
use crate::{Device, Impact, Review};

/// One row of a table: a leaf, a group or a list, or several rows that share a path.
#[derive(Clone, Default)]
#[must_use]
pub struct Node {
    pub(crate) name: Text,
    pub(crate) form: Form,
    pub(crate) members: Vec<Node>,
    pub(crate) routes: Vec<Route>,
    /// Where a list with no node of its own shows its keys.
    pub(crate) sightings: Vec<Text>,
    pub(crate) aliases: Vec<Alias>,
    pub(crate) shorthands: Vec<Shorthand>,
    pub(crate) tidy: Option<fn(&mut Value)>,
    pub(crate) about: Option<&'static str>,
    pub(crate) model: Option<&'static str>,
    pub(crate) default: Option<Value>,
    pub(crate) default_by: Option<fn(&Device) -> Option<Value>>,
    pub(crate) examples: Vec<Value>,
    pub(crate) spellings: &'static [(&'static str, &'static str)],
    pub(crate) spell: Option<fn(&str) -> String>,
    pub(crate) is_key: bool,
    pub(crate) required: bool,
    pub(crate) secret: bool,
    pub(crate) write_only: bool,
    pub(crate) whole: bool,
    pub(crate) accounts: bool,
    pub(crate) ordered: bool,
    pub(crate) independent: bool,
    pub(crate) replaced: bool,
    pub(crate) kept_while_required: bool,
    pub(crate) permanent: Option<fn(&Value) -> bool>,
    pub(crate) impact: Option<Impact>,
    pub(crate) assessors: Vec<Assessor>,
    pub(crate) checks: Vec<Check>,
    pub(crate) order: Option<Order>,
    pub(crate) steps: Option<Steps>,
    /// Siblings in other cases of a choice.
    pub(crate) rivals: Vec<Text>,
    /// Siblings that the device wants in the same request.
    pub(crate) partners: Vec<Text>,
    pub(crate) implied_by: &'static [&'static str],
    pub(crate) clears: &'static [&'static str],
}

pub(crate) type Assessor = fn(&Review<'_>) -> Option<(Impact, String)>;
pub(crate) type Check = fn(&Value) -> Result<(), String>;
pub(crate) type Steps = fn(&[Value], &[Value]) -> Vec<Vec<Value>>;

#[derive(Clone, Default)]
pub(crate) enum Form {
    /// Rows that join their parent's. None is left in a settled table.
    #[default]
    Inline,
    Group,
    List,
    Leaf(Kind),
    /// A leaf whose `members` are the parts that the device holds.
    Computed {
        kind: Kind,
        split: fn(&Value) -> Value,
        join: fn(&Value) -> Option<Value>,
    },
}

/// Another spelling of a member. Dots in its name lead into objects.
#[derive(Clone)]
pub(crate) struct Alias {
    pub(crate) name: &'static str,
    pub(crate) conversion: Option<(Kind, Convert)>,
}

/// A key that intent may write in a group or an entry, and that stands for other members.
#[derive(Clone)]
pub(crate) struct Shorthand {
    pub(crate) name: &'static str,
    pub(crate) kind: Kind,
    pub(crate) expand: fn(&Value) -> Value,
}

type Convert = fn(Value) -> Value;

#[derive(Clone, Copy)]
pub(crate) enum Order {
    Mirrored(i8),
    By(fn(Option<&Value>) -> i8),
}

impl Node {
    /// Its name in intent.
    pub fn name(&self) -> &str {
        &self.name
    }

    /// The members of a group or of a list's entries, or the parts of a computed leaf.
    pub fn members(&self) -> &[Self] {
        &self.members
    }

    /// Where it lives on the device. A group, and a member that only appears in the paths of others, has none.
    pub fn routes(&self) -> &[Route] {
        &self.routes
    }

    /// The type of a leaf.
    pub fn kind(&self) -> Option<&Kind> {
        match &self.form {
            Form::Leaf(kind) | Form::Computed { kind, .. } => Some(kind),
            _ => None,
        }
    }

    /// Whether it is a list of objects.
    pub fn is_list(&self) -> bool {
        matches!(self.form, Form::List)
    }

    /// The members that identify an entry of a list.
    pub fn keys(&self) -> impl Iterator<Item = &Self> {
        self.members.iter().filter(|member| member.is_key)
    }

    /// What an absent leaf means.
    pub fn hidden_default(&self) -> Option<&Value> {
        self.default.as_ref()
    }

    /// Whether the table's device has a place for it.
    pub fn is_available(&self) -> bool {
        self.routes.is_empty() || self.routes.iter().any(|route| route.active)
    }

    /// Whether it is owned, compared and written as one value.
    pub fn is_leaf(&self) -> bool {
        self.whole || self.kind().is_some()
    }

    /// Whether this leaf, or this entry of the list, is never removed.
    pub fn is_permanent(&self, value: &Value) -> bool {
        self.permanent.is_some_and(|permanent| permanent(value))
    }

    /// Whether the order of its items means something.
    pub(crate) fn is_ordered(&self) -> bool {
        self.ordered || matches!(self.form, Form::Leaf(Kind(Shape::Many { ordered: true, .. })))
    }

    /// Whether `value` says anything that its absence would not.
    pub fn is_set(&self, value: Option<&Value>) -> bool {
        !self.same(value, None)
    }

    /// Whether two values of this member mean the same, in all their parts.
    pub(crate) fn same(&self, left: Option<&Value>, right: Option<&Value>) -> bool {
        if left == right {
            return true;
        }
        match (self.kind(), left.or(self.default.as_ref()), right.or(self.default.as_ref())) {
            (Some(kind), Some(left), Some(right)) => kind.same(left, right),
            (Some(_), one, other) => one.or(other).and_then(Value::as_array).is_some_and(Vec::is_empty),
            (None, ..) if self.is_list() => self.same_entries(left, right),
            (None, ..) => self.same_members(left, right),
        }
    }

    pub(crate) fn same_members(&self, left: Option<&Value>, right: Option<&Value>) -> bool {
        self.members.iter().all(|member| member.same(member.value_in(left), member.value_in(right)))
    }

    fn same_entries(&self, left: Option<&Value>, right: Option<&Value>) -> bool {
        let same = |left, right| self.same_members(Some(left), Some(right));
        if items(left).len() != items(right).len() {
            false
        } else if self.ordered {
            items(left).iter().zip(items(right)).all(|(left, right)| same(left, right))
        } else {
            let others = Entries::new(self, right);
            items(left).iter().all(|entry| others.like(entry).is_some_and(|other| same(entry, other)))
        }
    }

    /// This member's value in the object that holds it.
    pub(crate) fn value_in<'v>(&self, object: Option<&'v Value>) -> Option<&'v Value> {
        object?.get(self.name())
    }

    /// One value, or one item of a list, as the device spells it.
    pub fn to_device(&self, value: &Value) -> String {
        let text = value.as_str().map_or_else(|| value.to_string(), str::to_owned);
        match self.spellings.iter().find(|(intent, _)| *intent == text) {
            Some((_, device)) => (*device).to_owned(),
            None => self.spell.map(|spell| spell(&text)).unwrap_or(text),
        }
    }

    /// Reads one value, or one item of a list, that the device spelled.
    pub fn parse_device(&self, text: &str) -> Option<Value> {
        let kind = self.kind()?;
        let text = self.spellings.iter().find(|(_, device)| *device == text).map_or(text, |(intent, _)| intent);
        kind.parse(text).or_else(|| kind.parse(text.trim()))
    }

    /// Values worth trying: the table's own, or else those of its kind.
    pub fn sample_values(&self) -> Vec<Value> {
        if self.examples.is_empty() {
            self.kind().map(Kind::examples).unwrap_or_default()
        } else {
            self.examples.clone()
        }
    }
}
