//! Leaves that stay on a device for as long as something there requires them.

use serde_json::Value;

use crate::stages::{lookup, nodes_along, stages};
use crate::table::{Form, Node, Table, Test};
use crate::{Change, Error, Goal};

/// Drops each removal of a [`kept_while_required`](Node::kept_while_required) leaf that would strand other members.
pub(crate) fn keep(table: &Table, goal: &Goal, observed: &Value, changes: &mut Vec<Change>) -> Result<(), Error> {
    let is_candidate = |change: &Change| {
        let node = || nodes_along(table, &change.path)?.pop();
        change.after.is_none() && node().is_some_and(|node| node.kept_while_required)
    };
    // A leaf that is kept may require another in its turn.
    while changes.iter().any(is_candidate) {
        let Some(outcome) = stages(table, goal, observed, changes)?.pop() else { break };
        let count = changes.len();
        changes.retain(|change| !is_candidate(change) || is_required(table, &outcome.config, change) != Some(true));
        if changes.len() == count {
            break;
        }
    }
    Ok(())
}

fn is_required(table: &Table, config: &Value, removal: &Change) -> Option<bool> {
    let (leaf, around) = removal.path.split_last()?;
    let siblings = nodes_along(table, around)?.pop().map_or(&table.members, |parent| &parent.members);
    Some(any_requires(siblings, lookup(table, config, around), &leaf.name))
}

fn any_requires(members: &[Node], object: Option<&Value>, name: &str) -> bool {
    members.iter().filter(|member| member.name() != name).any(|member| {
        let value = member.value_in(object);
        let mut tests = member.routes.iter().flat_map(|route| &route.tests);
        match member.form {
            Form::Group => any_requires(&member.members, value, name),
            _ => member.is_set(value) && tests.any(|(tested, test)| tested == name && matches!(test, Test::Set)),
        }
    })
}
