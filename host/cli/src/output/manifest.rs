//! Manifests for people to keep: in the order that they expect, and read alike by kubectl and by `linecard`.

use linecard_intent::Field;
use linecard_intent::yaml::{self, Outline};
use serde::{Serialize, Serializer};
use serde_json::{Value, json};
use serde_saphyr::SerializerOptions;

/// What tells one entry from another comes first, then values, and then what is nested.
const LEADING: [&str; 5] = ["apiVersion", "kind", "type", "id", "name"];

pub(crate) fn manifest(object: &Value) -> anyhow::Result<String> {
    let plain = serde_saphyr::to_string(&Ordered(object))?;
    let is_faithful = yaml::document(&plain).is_ok_and(|read| read == *object)
        && Outline::of(&plain).ambiguities(0, &Field::default()).is_empty()
        && !plain.contains(|c: char| c.is_control() && c != '\n');
    let mut quoting = SerializerOptions::default();
    quoting.quote_all = true;
    let text = if is_faithful { plain } else { serde_saphyr::to_string_with_options(&Ordered(object), quoting)? };
    Ok(text.strip_suffix('\n').unwrap_or(&text).to_owned())
}

/// Several objects as one, as `kubectl get -o json` gives them.
pub(crate) fn list(items: Vec<Value>) -> Value {
    json!({"apiVersion": "v1", "kind": "List", "items": items})
}

struct Ordered<'a>(&'a Value);

impl Serialize for Ordered<'_> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        match self.0 {
            Value::Array(items) => serializer.collect_seq(items.iter().map(Self)),
            Value::Object(members) => {
                let mut members: Vec<_> = members.iter().collect();
                let rank = |name: &str| LEADING.iter().position(|it| *it == name).unwrap_or(LEADING.len());
                members.sort_by_key(|(name, value)| (value.is_object() || value.is_array(), rank(name)));
                serializer.collect_map(members.into_iter().map(|(name, value)| (name, Self(value))))
            }
            scalar => scalar.serialize(serializer),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn text_that_looks_like_something_else_stays_text() {
        for text in [
            "on",
            "N",
            "010",
            "1_000",
            "65000.100",
            "1e3",
            "~",
            "",
            " a",
            "a\n",
            "a\n\n",
            "\u{3}a\r\nb",
            "# a: b",
            "\u{85}",
            "a\u{2028} b",
            "2001:db8::",
        ] {
            let object = json!({"key": text, "last": text});
            let written = manifest(&object).unwrap() + "\n";
            assert_eq!(yaml::document(&written).unwrap(), object, "{written}");
            assert_eq!(Outline::of(&written).ambiguities(0, &Field::default()), [], "{written}");
            assert!(!written.contains(|c: char| c.is_control() && c != '\n'), "{written}");
        }
    }
}
