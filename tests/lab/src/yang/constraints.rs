//! What the schema demands of a whole configuration: mandatory leaves, and references that lead somewhere.

use std::collections::{BTreeMap, BTreeSet};

use super::{Node, Schema};
use crate::netconf::{ErrorTag, RpcError};

pub(crate) fn violations(schema: Schema, root: &Node) -> Vec<RpcError> {
    Walk { root, targets: BTreeMap::new() }.visit(schema, root)
}

struct Walk<'a> {
    root: &'a Node,
    targets: BTreeMap<&'static str, BTreeSet<&'a str>>,
}

impl Walk<'_> {
    fn visit(&mut self, schema: Schema, node: &Node) -> Vec<RpcError> {
        if schema.is_leaf() {
            return self.dangling(schema, node).into_iter().collect();
        }
        let present: Vec<_> = node.children.iter().filter_map(|child| Some((schema.child(child)?, child))).collect();
        let mut found = Vec::new();
        for required in schema.children(|definition| definition.mandatory) {
            let applies = required.cases.is_empty() || present.iter().any(|(own, _)| own.cases == required.cases);
            if applies && present.iter().all(|(own, _)| own.position != required.position) {
                let name = &required.definition.name;
                found.push(RpcError::new(ErrorTag::MissingElement, format!("{name} is not configured")).below(name));
            }
        }
        for (own, child) in present {
            found.extend(self.visit(own, child).into_iter().map(|error| error.below(&own.step(child))));
        }
        found
    }

    fn dangling(&mut self, schema: Schema, leaf: &Node) -> Option<RpcError> {
        let path = schema.definition.target.as_deref()?;
        let values = || self.root.select(path).into_iter().map(|target| target.text.as_str()).collect();
        let exists = self.targets.entry(path).or_insert_with(values).contains(leaf.text.as_str());
        let message = || format!("illegal reference: no /{path} is \"{}\"", leaf.text);
        (!exists).then(|| RpcError::new(ErrorTag::DataMissing, message()))
    }
}
