//! Faults in what users wrote, each tied to the place where they wrote it.

use std::fmt;

use serde::{Deserialize, Serialize};
use smol_str::SmolStr;

/// An object in the device's namespace, or a cluster-scoped one.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
pub struct ObjectName {
    pub kind: String,
    pub name: String,
}

impl ObjectName {
    pub fn new(kind: impl Into<String>, name: impl Into<String>) -> Self {
        Self { kind: kind.into(), name: name.into() }
    }
}

impl fmt::Display for ObjectName {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}/{}", self.kind, self.name)
    }
}

#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
pub enum Segment {
    Member(SmolStr),
    Index(usize),
}

/// A place in an object, as it was written. Reads as `spec.source.inline.vlan.vlans[2].id`.
#[derive(Clone, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
pub struct Field(pub Vec<Segment>);

impl Field {
    /// A field from member names joined by dots.
    pub fn dotted(names: &str) -> Self {
        Self(names.split('.').map(|name| Segment::Member(name.into())).collect())
    }

    pub fn member(&self, name: impl Into<SmolStr>) -> Self {
        self.extended([Segment::Member(name.into())])
    }

    pub fn index(&self, index: usize) -> Self {
        self.extended([Segment::Index(index)])
    }

    pub fn extended(&self, segments: impl IntoIterator<Item = Segment>) -> Self {
        Self(self.0.iter().cloned().chain(segments).collect())
    }
}

impl fmt::Display for Field {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.0.iter().enumerate().try_for_each(|(position, segment)| match segment {
            Segment::Member(name) if position == 0 => write!(f, "{}", name.escape_debug()),
            Segment::Member(name) => write!(f, ".{}", name.escape_debug()),
            Segment::Index(index) => write!(f, "[{index}]"),
        })
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
pub enum ProblemKind {
    /// What is written cannot be right.
    Invalid,
    /// It refers to something that is missing, unreadable or in another namespace.
    Unresolved,
    /// It names an object that may yet arrive.
    Awaited,
}

#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize, thiserror::Error)]
#[error("{object}: {field}: {message}")]
pub struct Problem {
    pub object: ObjectName,
    pub field: Field,
    pub kind: ProblemKind,
    pub message: String,
}

impl Problem {
    pub fn invalid(object: &ObjectName, field: Field, message: impl Into<String>) -> Self {
        Self { object: object.clone(), field, kind: ProblemKind::Invalid, message: message.into() }
    }

    pub fn unresolved(object: &ObjectName, field: Field, message: impl Into<String>) -> Self {
        Self { kind: ProblemKind::Unresolved, ..Self::invalid(object, field, message) }
    }
}

/// The tail of a message about an unknown name: `; did you mean "x"?`, or nothing.
pub fn did_you_mean<'a>(typed: &str, known: impl IntoIterator<Item = &'a str>) -> String {
    let lowercase = typed.to_lowercase();
    known
        .into_iter()
        .map(|name| (strsim::damerau_levenshtein(&lowercase, &name.to_lowercase()), name))
        .filter(|(distance, _)| *distance <= typed.chars().count().div_ceil(3))
        .min()
        .map(|(_, name)| format!("; did you mean {name:?}?"))
        .unwrap_or_default()
}
