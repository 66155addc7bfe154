//! What can be said against an edit without looking at the configuration.

use std::collections::BTreeSet;
use std::sync::Arc;

use super::edit::Operation;
use super::{Kind, Node, Schema};
use crate::netconf::{ErrorTag, RpcError};

/// Checks names, values, keys and choices below `parent`, and makes the values canonical.
pub(crate) fn payload(schema: Schema, parent: &mut Node) -> Result<(), RpcError> {
    children(schema, parent, false)
}

fn children(schema: Schema, parent: &mut Node, removing: bool) -> Result<(), RpcError> {
    let mut seen = BTreeSet::new();
    let mut chosen: Vec<Schema> = Vec::new();
    for child in parent.children.iter_mut().map(Arc::make_mut) {
        let Some(own) = schema.child(child) else {
            let message = format!("{} is not known in the namespace \"{}\"", child.name, child.namespace);
            return Err(bad_element(ErrorTag::UnknownElement, child, message).below(&child.name));
        };
        let is_key = schema.definition.keys.contains(&child.name);
        let removed = element(own, child, removing, is_key).map_err(|error| error.below(&own.step(child)))?;
        let refusal = |message: String| Err(bad_element(ErrorTag::BadElement, child, message).below(&own.step(child)));
        if !seen.insert((own.position, own.keys(child), removed)) {
            return refusal(format!("{} is given twice", child.name));
        }
        if !removed && !own.cases.is_empty() {
            if let Some(rival) = chosen.iter().find(|rival| rival.excludes(&own)) {
                return refusal(format!("{} and {} are cases of one choice", rival.definition.name, child.name));
            }
            if chosen.iter().all(|known| known.cases != own.cases) {
                chosen.push(own);
            }
        }
    }
    Ok(())
}

/// Returns whether the element is being removed.
fn element(schema: Schema, node: &mut Node, parent_removed: bool, is_key: bool) -> Result<bool, RpcError> {
    let removed_alone = Operation::of(node)?.is_some_and(Operation::removes);
    if is_key && removed_alone && !parent_removed {
        return Err(bad_element(ErrorTag::BadAttribute, node, "a key goes only with its entry".to_owned()));
    }
    let removed = parent_removed || removed_alone;
    let needs_no_value = removed && !is_key && schema.definition.kind == Kind::Leaf;
    if schema.is_leaf() && !(needs_no_value && node.text.trim().is_empty()) {
        node.text = schema.canonical(&node.text).ok_or_else(|| invalid_value(node))?;
    } else if !node.text.trim().is_empty() {
        return Err(invalid_value(node));
    }
    for (index, key) in schema.definition.keys.iter().enumerate() {
        if node.children.get(index).is_none_or(|child| child.name != *key) {
            let message = format!("an entry must begin with its keys: {}", schema.definition.keys.join(", "));
            return Err(RpcError::new(ErrorTag::MissingElement, message).with_info("bad-element", key));
        }
    }
    children(schema, node, removed)?;
    Ok(removed)
}

fn invalid_value(node: &Node) -> RpcError {
    bad_element(ErrorTag::InvalidValue, node, format!("\"{}\" is not a valid value", node.text))
}

fn bad_element(tag: ErrorTag, node: &Node, message: String) -> RpcError {
    RpcError::new(tag, message).with_info("bad-element", &node.name)
}
