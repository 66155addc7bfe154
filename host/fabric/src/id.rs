//! The name of a fabric's object, and faults that are yet to be tied to one.

use std::fmt;
use std::sync::Arc;

use linecard_api::fabric::{FabricKind, FabricObject};
use linecard_intent::{Field, ObjectName, Problem, ProblemKind};
use serde::{Deserialize, Serialize};

#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
#[serde(try_from = "String", into = "String")]
pub struct Id {
    pub kind: FabricKind,
    pub name: Arc<str>,
}

impl Id {
    pub fn new(kind: FabricKind, name: &str) -> Self {
        Self { kind, name: name.into() }
    }

    pub fn of(object: &FabricObject) -> Option<Self> {
        Some(Self::new(FabricKind::named(object.kind.name)?, object.name()))
    }

    pub fn object_name(&self) -> ObjectName {
        ObjectName::new(self.kind.kind().name, &*self.name)
    }
}

impl fmt::Display for Id {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}/{}", self.kind.kind().name, self.name)
    }
}

impl From<Id> for String {
    fn from(id: Id) -> Self {
        id.to_string()
    }
}

impl TryFrom<String> for Id {
    type Error = String;

    fn try_from(text: String) -> Result<Self, String> {
        let id = text.split_once('/').and_then(|(kind, name)| Some(Self::new(FabricKind::named(kind)?, name)));
        id.ok_or_else(|| format!("{text:?} is not an object of a fabric"))
    }
}

/// Why the object at hand cannot be admitted.
pub(crate) struct Fault {
    field: Field,
    kind: ProblemKind,
    message: String,
}

impl Fault {
    pub(crate) fn invalid(field: &Field, message: impl Into<String>) -> Self {
        Self { field: field.clone(), kind: ProblemKind::Invalid, message: message.into() }
    }

    pub(crate) fn awaited(field: &Field, message: impl Into<String>) -> Self {
        Self { kind: ProblemKind::Awaited, ..Self::invalid(field, message) }
    }

    pub(crate) fn of(self, object: &Id) -> Problem {
        Problem { object: object.object_name(), field: self.field, kind: self.kind, message: self.message }
    }
}

/// A field of the spec, from member names joined by dots.
pub(crate) fn spec(names: &str) -> Field {
    Field::dotted("spec").extended(Field::dotted(names).0)
}

pub(crate) fn require(holds: bool, field: &Field, message: impl FnOnce() -> String) -> Result<(), Fault> {
    if holds { Ok(()) } else { Err(Fault::invalid(field, message())) }
}
