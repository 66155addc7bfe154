//! A kind as an error message, as JSON Schema and by example.

use serde_json::{Value, json};

use super::{Kind, Layout, Shape};

impl Kind {
    /// Completes "expected ...".
    pub fn expected(&self) -> String {
        match &self.0 {
            Shape::Boolean | Shape::Flag(_) => "true or false".into(),
            Shape::Int(min, max) => format!("a number from {min} to {max}"),
            Shape::Decimal(min, max) => format!("a number from {min} to {max}, which may have a fraction"),
            Shape::Text { longest, layout: Layout::Word } => format!("1 to {longest} characters without spaces"),
            Shape::Text { longest, layout: Layout::Line } => format!("one line of 1 to {longest} characters"),
            Shape::Text { longest, layout: Layout::Lines } => format!("text of 1 to {longest} characters"),
            Shape::Matching { pattern, example, .. } => format!("text such as {example}, matching {pattern}"),
            Shape::OneOf(words) => format!("one of {}", words.join(", ")),
            Shape::Named { names, min, max, .. } => {
                let names: Vec<&str> = names.iter().map(|(name, _)| *name).collect();
                format!("a number from {min} to {max} or one of {}", names.join(", "))
            }
            Shape::Custom { what, .. } => (*what).into(),
            Shape::Interface(_) => "an interface's type and number".into(),
            Shape::AnyOf(kinds) => kinds.iter().map(Self::expected).collect::<Vec<_>>().join(", or "),
            Shape::Many { item, .. } => format!("a list, each item {}", item.expected()),
            Shape::Vlans { .. } => "none, all, or VLANs from 1 to 4094 such as 10,20-29".into(),
        }
    }

    pub(crate) fn schema(&self) -> Value {
        match &self.0 {
            Shape::Boolean | Shape::Flag(_) => json!({"type": "boolean"}),
            Shape::Int(min, max) => json!({"type": "integer", "minimum": min, "maximum": max}),
            Shape::Decimal(min, max) => json!({"type": "number", "minimum": min, "maximum": max}),
            Shape::Text { longest, .. } => json!({"type": ["string", "integer"], "minLength": 1, "maxLength": longest}),
            Shape::Matching { pattern, .. } => {
                json!({"type": ["string", "integer"], "pattern": format!("^(?:{pattern})$")})
            }
            Shape::OneOf(words) => {
                let numbers = words.iter().filter_map(|word| word.parse::<i64>().ok()).map(Value::from);
                json!({"enum": words.iter().map(|word| Value::from(*word)).chain(numbers).collect::<Value>()})
            }
            Shape::Named { .. } | Shape::Custom { .. } | Shape::Interface(_) => {
                json!({"type": ["string", "integer"], "title": self.expected()})
            }
            Shape::AnyOf(kinds) => json!({"anyOf": kinds.iter().map(Self::schema).collect::<Value>()}),
            Shape::Many { item, .. } => json!({"anyOf": [{"type": "array", "items": item.schema()}, item.schema()]}),
            Shape::Vlans { .. } => json!({"type": ["string", "integer", "array", "object"], "title": self.expected()}),
        }
    }

    /// The characters that a word or a line may have, as a pattern.
    pub(crate) fn text_pattern(&self) -> Option<&'static str> {
        match self.0 {
            Shape::Text { layout: Layout::Word, .. } => Some(r"^[^\x00-\x20\x7f]+$"),
            Shape::Text { layout: Layout::Line, .. } => Some(r"^[^\x00-\x1f\x7f]+$"),
            _ => None,
        }
    }

    /// Values that between them try the kind out: every word, and both ends of a range.
    pub fn examples(&self) -> Vec<Value> {
        let parsed = |texts: &[&str]| texts.iter().filter_map(|text| self.parse(text)).collect();
        match &self.0 {
            Shape::Boolean | Shape::Flag(_) => vec![true.into(), false.into()],
            Shape::Int(min, max) => vec![(*min).into(), (*max).into()],
            Shape::Decimal(min, max) => parsed(&[&min.midpoint(*max).to_string(), &max.to_string()]),
            Shape::Text { longest, layout } => {
                let example = if *layout == Layout::Word { "EXAMPLE" } else { "An <example> & more" };
                parsed(&[example.get(..*longest).unwrap_or(example).trim_end()])
            }
            Shape::Matching { example, .. } | Shape::Custom { example, .. } => parsed(&[example]),
            Shape::OneOf(words) => parsed(words),
            Shape::Named { names, max, .. } => {
                names.iter().filter_map(|(name, _)| self.parse(name)).chain(self.parse(&max.to_string())).collect()
            }
            Shape::Interface(types) => types.iter().take(1).map(|name| format!("{name}1").into()).collect(),
            Shape::AnyOf(kinds) => kinds.iter().flat_map(Self::examples).collect(),
            Shape::Many { item, .. } => item.examples().into_iter().map(|example| json!([example])).collect(),
            Shape::Vlans { .. } => parsed(&["10,20-22"]),
        }
    }
}
