//! What a family's JSON Schema says about its leaves: which exist, their keys, their secrets.

use std::collections::BTreeMap;
use std::sync::{LazyLock, OnceLock};

use jsonschema::Validator;
use serde_json::Value;

use crate::{Path, Step, Vault, did_you_mean};

/// Also what stops a `$ref` that leads back to itself.
const MAX_DEPTH: usize = 48;
const MAX_NODES: usize = 100_000;

#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub enum SchemaError {
    #[error("it nests deeper than {MAX_DEPTH} levels, or refers to itself")]
    TooDeep,
    #[error("it has more than {MAX_NODES} nodes once references are followed")]
    TooLarge,
    #[error("$ref {0} does not point into its own $defs")]
    ForeignReference(String),
    #[error("x-linecard-keys must be a list of member names")]
    BadKeys,
    #[error("it does not describe an object with properties")]
    NotAnObject,
    #[error("it is not a JSON Schema: {0}")]
    Invalid(String),
}

pub struct Shape {
    schema: Value,
    root: Node,
    /// Compiled on first use, since a run touches few of a provider's families.
    validator: OnceLock<Result<Validator, SchemaError>>,
}

impl Shape {
    pub fn new(schema: Value) -> Result<Self, SchemaError> {
        let mut root = Node::default();
        Reader { schema: &schema, nodes: 0 }.read(&schema, &mut root, 0)?;
        if !root.structured {
            return Err(SchemaError::NotAnObject);
        }
        Ok(Self { schema, root, validator: OnceLock::new() })
    }

    pub fn schema(&self) -> &Value {
        &self.schema
    }

    /// Compiles the schema now, to find what is wrong with it.
    pub fn verify(&self) -> Result<(), SchemaError> {
        self.validator().map(drop)
    }

    pub(crate) fn validator(&self) -> Result<&Validator, SchemaError> {
        let compile = || jsonschema::draft202012::new(&self.schema).map_err(|it| SchemaError::Invalid(it.to_string()));
        self.validator.get_or_init(compile).as_ref().map_err(Clone::clone)
    }

    pub(crate) fn root(&self) -> &Node {
        &self.root
    }

    /// The node of the leaf at `path`, if this schema has such a leaf.
    pub(crate) fn node(&self, path: &Path) -> Option<&Node> {
        path.0.iter().try_fold(&self.root, |parent, step| {
            let node = parent.member(&step.name)?;
            if step.keys.is_empty() {
                return Some(node).filter(|node| !node.splits_into_entries());
            }
            let known = node.splits_into_entries() && step.keys.iter().all(|(name, _)| node.has_key(name));
            known.then(|| node.item())
        })
    }

    /// Fails for steps, as a person typed them, that can lead to no leaf.
    pub fn check_branch(&self, steps: &[Step]) -> Result<(), String> {
        let mut parent = &self.root;
        for Step { name, keys } in steps {
            let unknown = || format!("unknown field {name:?}{}", did_you_mean(name, parent.member_names()));
            let node = parent.member(name).ok_or_else(unknown)?;
            if let Some(proper) = &node.alias_of {
                return Err(format!("{name:?} is another name for {proper:?}; write that here"));
            }
            for (key, _) in keys {
                if !node.has_key(key) {
                    return Err(format!("{name:?} has no key {key:?}; its keys are {:?}", node.keys));
                }
                if node.item().member_or_opaque(key).secret {
                    return Err(format!("the key {key:?} of {name:?} is a secret; leave it out"));
                }
            }
            parent = if node.keys.is_empty() { node } else { node.item() };
        }
        Ok(())
    }

    pub fn is_write_only(&self, path: &Path) -> bool {
        !path.is_entry() && self.node(path).is_some_and(Node::holds_write_only)
    }

    /// The entry around `path` that is an account, if there is one.
    pub fn account_around(&self, path: &Path) -> Option<Path> {
        path.enclosing_entries().find(|entry| self.node(entry).is_some_and(|node| node.account))
    }

    /// Seals whatever the schema marks as secret in a document.
    pub fn seal(&self, document: &mut Value, vault: &mut Vault) {
        self.root.seal(document, vault);
    }

    pub fn seal_path(&self, path: &mut Path, vault: &mut Vault) {
        let mut parent = &self.root;
        for step in &mut path.0 {
            let node = parent.member_or_opaque(&step.name);
            parent = if step.keys.is_empty() { node } else { node.item() };
            for (name, key) in &mut step.keys {
                if parent.member_or_opaque(name).secret {
                    *key = vault.seal_key(key);
                }
            }
        }
    }
}

/// One place in a document. A schema may allow several types there, and then the value decides.
#[derive(Default)]
pub(crate) struct Node {
    /// An object here is split into its members. Otherwise it is one leaf.
    structured: bool,
    members: BTreeMap<String, Node>,
    other_members: Option<Box<Node>>,
    items: Option<Box<Node>>,
    pub(crate) keys: Vec<String>,
    whole: bool,
    /// An entry of a list of accounts.
    account: bool,
    pub(crate) secret: bool,
    /// Of a secret, so that a stand-in can be made to fit.
    pub(crate) secret_schema: Option<Value>,
    write_only: bool,
    /// The member that `normalize` renames this one to.
    alias_of: Option<String>,
}

static OPAQUE: LazyLock<Node> = LazyLock::new(Node::default);

impl Node {
    pub(crate) fn has_members(&self) -> bool {
        self.structured && !self.secret
    }

    pub(crate) fn member(&self, name: &str) -> Option<&Self> {
        self.members.get(name).or(self.other_members.as_deref())
    }

    pub(crate) fn member_or_opaque(&self, name: &str) -> &Self {
        self.member(name).unwrap_or(&OPAQUE)
    }

    pub(crate) fn member_names(&self) -> impl Iterator<Item = &str> {
        self.members.keys().map(String::as_str)
    }

    pub(crate) fn item(&self) -> &Self {
        self.items.as_deref().unwrap_or(&OPAQUE)
    }

    fn has_key(&self, name: &str) -> bool {
        self.keys.iter().any(|key| key == name)
    }

    pub(crate) fn splits_into_entries(&self) -> bool {
        !self.keys.is_empty() && !self.whole
    }

    fn holds_write_only(&self) -> bool {
        let mut children = self.members.values().chain(self.other_members.as_deref()).chain(self.items.as_deref());
        self.write_only || children.any(Self::holds_write_only)
    }

    pub(crate) fn seal(&self, value: &mut Value, vault: &mut Vault) {
        match value {
            Value::Null => {}
            Value::Object(members) if members.keys().all(|name| name.starts_with('$')) => {}
            _ if self.secret => *value = vault.seal(value),
            Value::Object(members) => {
                members.iter_mut().for_each(|(name, member)| self.member_or_opaque(name).seal(member, vault));
            }
            Value::Array(items) => items.iter_mut().for_each(|item| self.item().seal(item, vault)),
            _ => {}
        }
    }
}

struct Reader<'a> {
    schema: &'a Value,
    nodes: usize,
}

impl<'a> Reader<'a> {
    /// Adds what `schema` says to `node`, so that references and alternatives pile up on one node.
    fn read(&mut self, schema: &Value, node: &mut Node, depth: usize) -> Result<(), SchemaError> {
        self.nodes += 1;
        if self.nodes > MAX_NODES {
            return Err(SchemaError::TooLarge);
        }
        if depth > MAX_DEPTH {
            return Err(SchemaError::TooDeep);
        }
        let flag = |keyword| schema.get(keyword) == Some(&Value::Bool(true));
        node.whole |= flag("x-linecard-whole");
        node.secret |= flag("x-linecard-secret");
        node.secret_schema = node.secret_schema.take().or_else(|| flag("x-linecard-secret").then(|| schema.clone()));
        node.write_only |= flag("writeOnly");
        if let Some(keys) = schema.get("x-linecard-keys") {
            node.keys = serde_json::from_value(keys.clone()).map_err(|_| SchemaError::BadKeys)?;
        }
        if let Some(properties) = schema.get("properties").and_then(Value::as_object) {
            node.structured = true;
            for (name, member) in properties {
                let child = node.members.entry(name.clone()).or_default();
                child.alias_of = member.get("x-linecard-alias-of").and_then(Value::as_str).map(str::to_owned);
                self.read(member, child, depth + 1)?;
            }
        }
        if let Some(others) = schema.get("additionalProperties").filter(|it| **it != false) {
            node.structured = true;
            self.read(others, node.other_members.get_or_insert_default(), depth + 1)?;
        }
        if let Some(items) = schema.get("items") {
            let item = node.items.get_or_insert_default();
            item.account |= flag("x-linecard-accounts");
            self.read(items, item, depth + 1)?;
        }
        let target = schema.get("$ref").map(|reference| self.follow(reference)).transpose()?;
        let branches = ["allOf", "anyOf", "oneOf"].into_iter().filter_map(|it| schema.get(it)?.as_array()).flatten();
        target.into_iter().chain(branches).try_for_each(|branch| self.read(branch, node, depth + 1))
    }

    fn follow(&self, reference: &Value) -> Result<&'a Value, SchemaError> {
        let pointer = reference.as_str().and_then(|it| it.strip_prefix('#')).filter(|it| it.starts_with("/$defs/"));
        pointer
            .and_then(|pointer| self.schema.pointer(pointer))
            .ok_or_else(|| SchemaError::ForeignReference(reference.to_string()))
    }
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;

    #[test]
    fn a_typed_branch_must_be_able_to_match_a_leaf() {
        let entry = json!({"properties": {"id": {}, "word": {"x-linecard-secret": true}, "note": {}}});
        let rooms = json!({"x-linecard-keys": ["id", "word"], "items": entry});
        let shape = Shape::new(json!({"properties": {"rooms": rooms, "halls": {"x-linecard-alias-of": "rooms"}}}));
        let shape = shape.unwrap();
        let check = |text: &str| shape.check_branch(&text.parse::<Path>().unwrap().0);
        for sound in ["rooms", "rooms[id=1]", "rooms[id=1].note", "rooms.note"] {
            assert_eq!(check(sound), Ok(()), "{sound}");
        }
        for (typed, cause) in [
            ("room[id=1]", r#"did you mean "rooms"?"#),
            ("rooms[id=1].note.more", r#"unknown field "more""#),
            ("rooms[note=a]", r#"no key "note""#),
            ("rooms[word=a]", "is a secret"),
            ("halls", r#"another name for "rooms""#),
        ] {
            assert!(check(typed).unwrap_err().contains(cause), "{typed}");
        }
    }

    #[test]
    fn schemas_that_could_hang_or_reach_out_are_refused() {
        let refusal = |schema| Shape::new(schema).err();
        let endless = json!({"$ref": "#/$defs/a", "$defs": {"a": {"properties": {"b": {"$ref": "#/$defs/a"}}}}});
        assert_eq!(refusal(endless), Some(SchemaError::TooDeep));

        let doubling = |level| json!({"allOf": vec![json!({"$ref": format!("#/$defs/{}", level + 1)}); 2]});
        let mut levels: serde_json::Map<_, _> = (0..20).map(|level| (level.to_string(), doubling(level))).collect();
        levels.insert("20".into(), json!({}));
        assert_eq!(refusal(json!({"$ref": "#/$defs/0", "$defs": levels})), Some(SchemaError::TooLarge));

        assert!(matches!(refusal(json!({"$ref": "other.json"})), Some(SchemaError::ForeignReference(_))));
        assert_eq!(refusal(json!({"type": "string"})), Some(SchemaError::NotAnObject));
    }
}
