//! A document as text, for those that every device has one of.

use std::borrow::Cow;
use std::sync::Arc;

use schemars::{JsonSchema, Schema, SchemaGenerator};
use serde::{Deserialize, Deserializer, Serialize, Serializer};
use serde_json::{Map, Value};

use crate::Document;

/// A [`Document`] kept as JSON with sorted keys, in a tenth of the memory of its tree. Clones share the text.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct PackedDocument(Arc<str>);

impl PackedDocument {
    /// Fails only on one that nests more deeply than a JSON reader allows.
    pub fn unpack(&self) -> Result<Document, serde_json::Error> {
        serde_json::from_str(&self.0)
    }
}

impl From<Map<String, Value>> for PackedDocument {
    fn from(members: Map<String, Value>) -> Self {
        Self(Value::Object(members).to_string().into())
    }
}

impl Serialize for PackedDocument {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        self.unpack().map_err(serde::ser::Error::custom)?.serialize(serializer)
    }
}

impl<'de> Deserialize<'de> for PackedDocument {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        Map::deserialize(deserializer).map(Self::from)
    }
}

impl JsonSchema for PackedDocument {
    fn schema_name() -> Cow<'static, str> {
        Document::schema_name()
    }

    fn json_schema(generator: &mut SchemaGenerator) -> Schema {
        Document::json_schema(generator)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn documents_that_differ_only_in_spelling_are_equal_and_read_back_alike() {
        let read = |text| serde_json::from_str::<PackedDocument>(text).unwrap();
        let packed = read(r#"{"b": [1, null], "a": {"\u0078": 1.5}}"#);
        assert_eq!(packed, read(r#"{"a":{"x":1.5},"b":[1,null]}"#));
        assert_eq!(serde_json::to_string(&packed).unwrap(), r#"{"a":{"x":1.5},"b":[1,null]}"#);
    }
}
