//! A table as JSON Schema.

use serde_json::{Map, Value, json};

use crate::kind::Kind;
use crate::table::{Alias, Node, Table};

const MOST_EXAMPLES: usize = 2;

pub(crate) fn schema(table: &Table, model: Option<&str>) -> Value {
    let mut schema = object(&table.members);
    schema["$schema"] = "https://json-schema.org/draft/2020-12/schema".into();
    if let Some(section) = model {
        schema["x-linecard-model"] = section.into();
    }
    schema
}

fn object(members: &[Node]) -> Value {
    let properties: Map<String, Value> = members.iter().map(|node| (node.name().to_owned(), member(node))).collect();
    let mut schema = json!({"type": "object", "additionalProperties": false});
    schema["properties"] = properties.into();
    for node in members {
        node.aliases.iter().for_each(|alias| add_alias(&mut schema, node, alias));
    }
    let required: Vec<&str> = members.iter().filter(|node| node.required).map(Node::name).collect();
    if !required.is_empty() {
        schema["required"] = required.into();
    }
    schema
}

/// A group, or an entry of a list.
fn holder(node: &Node) -> Value {
    let mut schema = object(&node.members);
    for shorthand in &node.shorthands {
        schema["properties"][shorthand.name] = shorthand.kind.schema();
        schema["properties"][shorthand.name]["x-linecard-shorthand"] = true.into();
    }
    schema
}

fn member(node: &Node) -> Value {
    let mut schema = match node.kind() {
        Some(kind) => leaf(node, kind),
        None if node.is_list() => list(node),
        None => holder(node),
    };
    if let Some(about) = node.about {
        schema["description"] = about.into();
    }
    if let Some(section) = node.model {
        schema["x-linecard-model"] = section.into();
    }
    schema
}

fn leaf(node: &Node, kind: &Kind) -> Value {
    let mut schema = kind.schema();
    let examples = node.sample_values().into_iter().filter(|value| node.is_key || node.is_set(Some(value)));
    schema["examples"] = examples.take(MOST_EXAMPLES).collect();
    // `normalize` never sees a secret, so the schema is all that checks one before a device is at hand.
    if let Some(pattern) = kind.text_pattern().filter(|_| node.secret) {
        schema["pattern"] = pattern.into();
    }
    if let Some(default) = node.default.as_ref().filter(|_| node.default_by.is_none()) {
        schema["default"] = default.clone();
    }
    for (keyword, _) in [("x-linecard-secret", node.secret), ("writeOnly", node.write_only)].iter().filter(|it| it.1) {
        schema[keyword] = true.into();
    }
    schema
}

fn list(node: &Node) -> Value {
    let mut schema = json!({"type": "array"});
    schema["items"] = holder(node);
    if node.keys().next().is_some() {
        schema["x-linecard-keys"] = node.keys().map(Node::name).collect();
        if node.whole {
            schema["x-linecard-whole"] = true.into();
        }
        if node.accounts {
            schema["x-linecard-accounts"] = true.into();
        }
    }
    schema
}

fn add_alias(object: &mut Value, node: &Node, alias: &Alias) {
    let mut schema = alias.conversion.as_ref().map_or_else(|| member(node), |(kind, _)| kind.schema());
    schema["x-linecard-alias-of"] = node.name().into();
    schema.as_object_mut().map(|schema| schema.remove("x-linecard-model"));
    let slot = alias.name.split('.').fold(object, |object, name| {
        if object.is_null() {
            *object = json!({"type": "object", "additionalProperties": false, "x-linecard-alias-of": node.name()});
        }
        &mut object["properties"][name]
    });
    // An alias may share its name with a member of another kind.
    *slot = match slot.take() {
        Value::Null => schema,
        member => json!({"examples": member["examples"], "anyOf": [member, schema]}),
    };
}
