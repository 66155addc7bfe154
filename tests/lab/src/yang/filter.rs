//! Subtree filters (RFC 6241, section 6).

use std::sync::Arc;

use super::{Node, Schema};
use crate::netconf::BASE;

/// The children of `data` that the children of `filter` select. List entries keep their keys.
pub(crate) fn select(schema: Schema, data: &Node, filter: &Node) -> Vec<Arc<Node>> {
    let filters: Vec<_> = filter.children.iter().map(Arc::as_ref).collect();
    data.children.iter().filter_map(|child| narrow(schema.child(child), child, &filters)).collect()
}

/// What is left of `node` by those among `filters` that name it.
fn narrow(schema: Option<Schema>, node: &Arc<Node>, filters: &[&Node]) -> Option<Arc<Node>> {
    let mut inner = Vec::new();
    for filter in filters.iter().filter(|filter| admits(filter, node)) {
        if filter.children.iter().all(|child| is_content_match(child)) {
            return Some(node.clone());
        }
        inner.extend(filter.children.iter().map(Arc::as_ref));
    }
    if inner.is_empty() {
        return None;
    }
    let is_key = |child: &Node| schema.is_some_and(|schema| schema.definition.keys.contains(&child.name));
    let mut narrowed = node.emptied();
    let mut selected = false;
    for child in &node.children {
        let named = inner.iter().any(|filter| filter.name == child.name);
        let kept = named.then(|| narrow(schema.and_then(|schema| schema.child(child)), child, &inner)).flatten();
        selected |= kept.is_some();
        narrowed.children.extend(kept.or_else(|| is_key(child).then(|| child.clone())));
    }
    selected.then(|| Arc::new(narrowed))
}

fn admits(filter: &Node, node: &Node) -> bool {
    let any_namespace = filter.namespace.is_empty() || *filter.namespace == *BASE;
    let is_satisfied = |wanted: &Arc<Node>| node.children.iter().any(|child| admits(wanted, child));
    filter.name == node.name
        && (any_namespace || filter.namespace == node.namespace)
        && (!is_content_match(filter) || filter.text.trim() == node.text.trim())
        && filter.children.iter().filter(|child| is_content_match(child)).all(is_satisfied)
}

fn is_content_match(filter: &Node) -> bool {
    filter.children.is_empty() && !filter.text.trim().is_empty()
}
