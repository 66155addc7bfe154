//! A Set as the JSON Patch that the server hands to `config apply-patch`.

use serde_json::{Map, Value, json};

use super::Release;
use super::database::Database;

pub(super) enum Action {
    Remove,
    Replace(Value),
    Add(Value),
}

pub(super) struct Operation {
    /// The names of the path's elements, from the table on.
    pub names: Vec<String>,
    pub action: Action,
}

impl Operation {
    /// The server joins the names as they are, so a bare slash in a key splits it.
    fn tokens(&self) -> Vec<String> {
        let tokens = self.names.iter().flat_map(|name| name.split('/'));
        tokens.map(|token| token.replace("~1", "/").replace("~0", "~")).collect()
    }

    /// The server's own look, by which it leaves out the deletion of what is absent.
    fn finds_target(&self, config: &Value) -> bool {
        let mut names = self.names.iter().map(|name| name.replace("~1", "/"));
        names.try_fold(config, |node, name| node.get(&name).or_else(|| node.get(name.parse::<usize>().ok()?))).is_some()
    }

    /// Whether it names or holds a node such as `VLAN`, `Vlan10` or `VLAN/Vlan10/vlanid=10`.
    pub(super) fn touches(&self, node: &str) -> bool {
        fn holds(path: &str, value: &Value, node: &str) -> bool {
            let written = value.as_str().map(|text| format!("{path}={text}"));
            let mut members = value.as_object().into_iter().flatten();
            format!("{path}/").contains(&format!("/{node}/"))
                || written.is_some_and(|written| written.ends_with(&format!("/{node}")))
                || members.any(|(name, inner)| holds(&format!("{path}/{name}"), inner, node))
        }
        let value = match &self.action {
            Action::Remove => &Value::Null,
            Action::Replace(value) | Action::Add(value) => value,
        };
        holds(&format!("/{}", self.tokens().join("/")), value, node)
    }

    fn apply(&self, config: &mut Value, release: Release) -> Option<()> {
        let tokens = self.tokens();
        let Some((last, parents)) = tokens.split_last() else {
            let Action::Replace(whole) = &self.action else { return None };
            return (release >= Release::V202505).then(|| whole.clone_into(config));
        };
        if let (Action::Add(_), [table], true) = (&self.action, parents, release >= Release::V202511) {
            config.as_object_mut()?.entry(table).or_insert_with(|| Map::new().into());
        }
        match (parents.iter().try_fold(config, |node, token| node.get_mut(token))?, &self.action) {
            (Value::Object(members), Action::Remove) => drop(members.remove(last)?),
            (Value::Object(members), Action::Replace(value)) => value.clone_into(members.get_mut(last)?),
            (Value::Object(members), Action::Add(value)) => drop(members.insert(last.clone(), value.clone())),
            (Value::Array(items), action) => match (last.parse::<usize>().ok()?, action) {
                (index, Action::Add(value)) if index <= items.len() => items.insert(index, value.clone()),
                (index, Action::Remove) if index < items.len() => drop(items.remove(index)),
                (index, Action::Replace(value)) => value.clone_into(items.get_mut(index)?),
                _ => return None,
            },
            _ => return None,
        }
        Some(())
    }
}

/// The configuration that the operations lead to, not yet validated.
pub(super) fn simulate(config: &Database, operations: &[Operation], release: Release) -> Result<Database, String> {
    let mut config = json!(config);
    for operation in operations {
        if matches!(operation.action, Action::Remove) && !operation.finds_target(&config) {
            continue;
        }
        let pointer = operation.names.join("/");
        operation.apply(&mut config, release).ok_or_else(|| format!("the patch does not apply at /{pointer}"))?;
    }
    serde_json::from_value(config).map_err(|_| "the result is not made of tables, keys and fields".to_owned())
}

/// JSON Merge Patch, for an edit by hand.
pub(super) fn merge(target: &mut Value, patch: Value) {
    match (target, patch) {
        (Value::Object(members), Value::Object(patch)) => {
            for (name, value) in patch {
                match value {
                    Value::Null => drop(members.remove(&name)),
                    value => merge(members.entry(name).or_insert_with(|| Map::new().into()), value),
                }
            }
        }
        (target, value) => *target = value,
    }
}
