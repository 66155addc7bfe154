//! The operations of `edit-config` (RFC 6241, section 7.2), for a payload that has passed [`super::check`].
//!
//! A leaf that is set to its default is not stored, so it reads back as absent.

use std::collections::BTreeMap;
use std::mem;
use std::sync::Arc;

use super::{Attribute, Kind, Node, Schema};
use crate::netconf::{BASE, ErrorTag, RpcError};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Operation {
    Merge,
    Replace,
    Create,
    Delete,
    Remove,
    /// Only leads to the nodes below.
    None,
}

impl Operation {
    /// The operation that an element names itself. No other attribute is taken.
    pub(crate) fn of(node: &Node) -> Result<Option<Self>, RpcError> {
        let refusal = |tag, name: &str, cause: &str| {
            let error = RpcError::new(tag, format!("the attribute {name} {cause}"));
            Err(error.with_info("bad-attribute", name).with_info("bad-element", &node.name))
        };
        if let Some(other) = node.attributes.iter().find(|found| found.namespace != BASE || found.name != "operation") {
            return refusal(ErrorTag::UnknownAttribute, &other.name, "is not known");
        }
        Ok(Some(match node.attribute("operation") {
            None => return Ok(None),
            Some("merge") => Self::Merge,
            Some("replace") => Self::Replace,
            Some("create") => Self::Create,
            Some("delete") => Self::Delete,
            Some("remove") => Self::Remove,
            Some(other) => return refusal(ErrorTag::BadAttribute, "operation", &format!("cannot be \"{other}\"")),
        }))
    }

    pub(crate) fn removes(self) -> bool {
        matches!(self, Self::Delete | Self::Remove)
    }
}

/// The configuration after the edit. It is all or nothing.
pub(crate) fn apply(schema: Schema, config: &Node, payload: &Node, default: Operation) -> Result<Node, RpcError> {
    let mut edited = if default == Operation::Replace { config.emptied() } else { config.clone() };
    edit_children(schema, &mut edited, payload, default)?;
    Ok(edited)
}

/// A child's rank in the schema, then its keys; those that are numbers sort as numbers.
type Identity = (usize, Vec<(Option<i64>, String)>);

fn identity(schema: Schema, node: &Node) -> Identity {
    (schema.position, schema.keys(node).into_iter().map(|key| (key.parse().ok(), key.to_owned())).collect())
}

struct Slot {
    /// Absent for a node that was loaded unchecked and is not in the schema.
    schema: Option<Schema>,
    node: Option<Arc<Node>>,
}

/// Returns whether anything was set, as opposed to removed or passed through.
fn edit_children(schema: Schema, target: &mut Node, payload: &Node, inherited: Operation) -> Result<bool, RpcError> {
    let mut slots = Vec::new();
    let mut index = BTreeMap::new();
    for node in mem::take(&mut target.children) {
        let own = schema.child(&node);
        index.insert(own.map_or((usize::MAX, Vec::new()), |own| identity(own, &node)), slots.len());
        slots.push(Slot { schema: own, node: Some(node) });
    }
    let mut written: Vec<Schema> = Vec::new();
    for edit in &payload.children {
        let Some(own) = schema.child(edit) else { continue };
        let known =
            index.get(&identity(own, edit)).and_then(|at| slots.get_mut(*at)).filter(|slot| slot.node.is_some());
        let before = known.as_ref().and_then(|slot| slot.node.as_deref());
        let (node, wrote) = edit_node(own, before, edit, inherited).map_err(|error| error.below(&own.step(edit)))?;
        if let Some(slot) = known {
            slot.node = node;
        } else {
            index.insert(identity(own, edit), slots.len());
            slots.push(Slot { schema: Some(own), node });
        }
        if wrote && written.iter().all(|other| other.cases != own.cases) {
            written.push(own);
        }
    }
    // Setting one case of a choice removes the others.
    slots.retain(|slot| slot.schema.is_none_or(|own| !written.iter().any(|chosen| chosen.excludes(&own))));
    slots.sort_by_cached_key(|slot| rank(schema, slot));
    target.children = slots.into_iter().filter_map(|slot| slot.node).collect();
    Ok(!written.is_empty())
}

/// Keys come first, then all else in the schema's order. Entries go by key unless the user orders them.
fn rank(parent: Schema, slot: &Slot) -> (usize, Identity) {
    let (Some(own), Some(node)) = (slot.schema, &slot.node) else { return (usize::MAX, (usize::MAX, Vec::new())) };
    let as_key = parent.definition.keys.iter().position(|key| *key == node.name).unwrap_or(usize::MAX);
    (as_key, if own.definition.ordered { (own.position, Vec::new()) } else { identity(own, node) })
}

fn edit_node(
    schema: Schema,
    before: Option<&Node>,
    edit: &Node,
    inherited: Operation,
) -> Result<(Option<Arc<Node>>, bool), RpcError> {
    let operation = Operation::of(edit)?.unwrap_or(inherited);
    let missing = || Err(RpcError::new(ErrorTag::DataMissing, "the node does not exist"));
    let mut node = match (operation, before) {
        (Operation::Create, Some(_)) => return Err(RpcError::new(ErrorTag::DataExists, "the node already exists")),
        (Operation::Delete, None) => return missing(),
        (Operation::None, None) if schema.definition.kind != Kind::Container => return missing(),
        (Operation::Delete | Operation::Remove, _) => return Ok((None, false)),
        (Operation::Merge | Operation::None, Some(before)) => before.clone(),
        _ => edit.emptied(),
    };
    let sets = operation != Operation::None;
    let (kept, wrote) = if schema.is_leaf() {
        if sets {
            node.text.clone_from(&edit.text);
        }
        (schema.default() != Some(&node.text), sets)
    } else {
        let wrote_below = edit_children(schema, &mut node, edit, operation)?;
        let stands_alone = schema.definition.kind != Kind::Container;
        (stands_alone || !node.children.is_empty(), wrote_below || (stands_alone && sets))
    };
    Ok((kept.then(|| Arc::new(node)), wrote))
}

impl Node {
    /// The same element, naming an operation.
    pub(crate) fn marked(mut self, operation: &str) -> Self {
        let (namespace, name) = (BASE.to_owned(), "operation".to_owned());
        self.attributes = vec![Attribute { namespace, name, value: operation.to_owned() }];
        self
    }
}
