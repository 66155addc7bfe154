//! How the typed kinds stand to the model. The head of `wit/common.yaml` explains the keywords.

use serde_json::{Value, json};

use super::schema;
use crate::{Field, ObjectName, Segment};

/// The part of the model that objects of one kind fill.
#[derive(Clone, Copy)]
pub struct Section {
    pub name: &'static str,
    schema: &'static Value,
}

/// What a kind's spec holds in place of a value of the model.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Tie<'s> {
    /// `{name: OBJECT}`, of this kind.
    Reference(&'s str),
    /// The bare name of an object of this kind.
    Name(&'s str),
    Secret,
    Text,
    Tls,
    /// The value itself, or in its place `<member>From` with a reference to a Secret.
    InlineSecret,
}

impl Section {
    pub fn of(kind: &str) -> Option<Self> {
        let mut sections = schema()["properties"].as_object()?.iter();
        sections.find(|(_, it)| it["x-linecard-kind"] == kind).map(|(name, schema)| Self { name, schema })
    }

    /// The schema of what one object says.
    pub fn spec(self) -> &'static Value {
        self.schema.get("items").unwrap_or(self.schema)
    }

    /// The member by which other sections know an entry.
    pub fn key(self) -> Option<&'static str> {
        self.schema["x-linecard-keys"][0].as_str()
    }

    /// The kinds that must stay while an object of this one is there, though it does not name them.
    pub fn needs(self) -> impl Iterator<Item = &'static str> {
        self.names("x-linecard-needs")
    }

    /// The kind whose object a value of this schema relies on, if there is such an object.
    pub fn used_by(schema: &Value) -> Option<Self> {
        Self::of(schema["x-linecard-uses"].as_str()?)
    }

    /// The members of its spec that kubectl shows.
    pub fn columns(self) -> impl Iterator<Item = &'static str> {
        self.names("x-linecard-columns")
    }

    /// The members of its operational status that kubectl shows.
    pub fn live_columns(self) -> impl Iterator<Item = &'static str> {
        self.names("x-linecard-live-columns")
    }

    pub fn kind(self) -> &'static str {
        self.schema["x-linecard-kind"].as_str().unwrap_or_default()
    }

    fn names(self, keyword: &str) -> impl Iterator<Item = &'static str> + use<> {
        self.schema[keyword].as_array().into_iter().flatten().filter_map(Value::as_str)
    }

    /// What this section holds for one object.
    pub fn holding(self, entry: Value) -> Value {
        if self.schema.get("items").is_some() { json!([entry]) } else { entry }
    }

    /// The members of an object in the model: each one's name there, its name in a spec, and its schema.
    pub fn members(schema: &Value) -> impl Iterator<Item = (&str, &str, &Value)> {
        let properties = schema["properties"].as_object().into_iter().flatten();
        properties.map(|(name, it)| (name.as_str(), it["x-linecard-written-as"].as_str().unwrap_or(name), it))
    }
}

impl<'s> Tie<'s> {
    pub fn of(schema: &'s Value) -> Option<Self> {
        let named = |keyword: &str| schema[keyword].as_str();
        let source = named("x-linecard-from").map(|source| match source {
            "text" => Self::Text,
            "tls" => Self::Tls,
            _ => Self::Secret,
        });
        source
            .or(named("x-linecard-refers-to").map(Self::Reference))
            .or(named("x-linecard-names").map(Self::Name))
            .or((schema["x-linecard-secret"] == true).then_some(Self::InlineSecret))
    }
}

/// For an object of a typed kind, the field of its spec that a field of its fragment came from.
pub(super) fn as_written(object: &ObjectName, field: &Field) -> Field {
    let Some(section) = Section::of(&object.kind) else { return field.clone() };
    let (mut schema, mut written) = (section.spec(), Field::dotted("spec"));
    for segment in field.0.iter().skip(if section.schema.get("items").is_some() { 3 } else { 2 }) {
        if Tie::of(schema).is_some() {
            break;
        }
        (written, schema) = match segment {
            Segment::Index(index) => (written.index(*index), &schema["items"]),
            Segment::Member(name) => match Section::members(schema).find(|(own, ..)| own == name) {
                Some((_, name, member)) => (written.member(name), member),
                None => (written.member(name.clone()), &Value::Null),
            },
        };
    }
    written
}
