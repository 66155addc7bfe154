//! Families as tables: what intent may say, and where each part lives on a device.
//!
//! Paths are plain text here. A [`Driver`](crate::Driver) gives them their meaning.

mod build;
mod node;
mod route;
mod settle;

pub use build::{all, choice, computed, flag, group, inverted_flag, key, leaf, list, member, together, within};
pub use node::Node;
pub(crate) use node::{Alias, Form, Order, Shorthand};
pub use route::{Route, Test};

use crate::diff::diff;
use crate::entries::{Entries, items};
use crate::stages::{lookup, nodes_along};
use crate::trail::{invalid, step};
use crate::{Device, Error, Goal, Path, Step, Value};

/// A name or a path. Most are literals; some are put together.
pub type Text = std::borrow::Cow<'static, str>;

/// A slice of configuration that is read, compared and written as a unit.
#[derive(Clone, Copy)]
pub struct Family {
    /// Its name in intent.
    pub name: &'static str,
    /// Families whose changes go first, and whose entries are removed last.
    pub needs: &'static [&'static str],
    /// The section of the vendor's own data model that the whole family stands for.
    pub model: Option<&'static str>,
    /// Built only when a call is about this family.
    rows: fn() -> Node,
}

impl Family {
    /// A family of one row, or of several inside [`all`] or [`within`].
    pub const fn new(name: &'static str, rows: fn() -> Node) -> Self {
        Self { name, needs: &[], model: None, rows }
    }

    /// Names the families that this one refers to.
    pub const fn needs(self, needs: &'static [&'static str]) -> Self {
        Self { needs, ..self }
    }

    /// Names the section of the vendor's data model, such as `routing.bgp`.
    pub const fn model(self, section: &'static str) -> Self {
        Self { model: Some(section), ..self }
    }

    /// The table as it stands for one device. `reaches` may rule out further routes.
    pub fn table(&self, device: &Device, reaches: &dyn Fn(&Route) -> bool) -> Table {
        Table { family: self.name, members: settle::settle((self.rows)(), device, reaches) }
    }
}

/// A family's members, with every path complete and every condition on the device decided.
pub struct Table {
    /// The family's name.
    pub family: &'static str,
    /// The members of the family's document.
    pub members: Vec<Node>,
}

impl Table {
    /// Whether the device returns the leaf at `path` changed, or not at all.
    pub fn is_write_only(&self, path: &[Step]) -> bool {
        nodes_along(self, path).and_then(|mut nodes| nodes.pop()).is_some_and(|node| node.write_only)
    }

    /// The leaves and entries of `wanted` that `held` lacks, or has with another meaning.
    pub fn unmet(&self, wanted: &Value, held: &Value) -> Result<Vec<Path>, Error> {
        let goal = Goal { family: self.family.into(), desired: wanted.clone(), removals: Vec::new() };
        Ok(diff(self, &Device::default(), &goal, held)?.changes.into_iter().map(|change| change.path).collect())
    }

    /// Runs the checks of the outermost lists on whole entries, as a write would leave them.
    ///
    /// A diff checks only what intent names. An entry that failed its checks already is let be.
    pub fn check_merged(&self, before: &Value, after: &Value) -> Result<(), Error> {
        for list in self.members.iter().filter(|member| member.is_list()) {
            let fault = |entry: &Value| list.checks.iter().find_map(|check| check(entry).err());
            let held = Entries::new(list, before.get(list.name()));
            for entry in items(after.get(list.name())) {
                if let Some(why) = fault(entry).filter(|_| held.like(entry).and_then(fault).is_none()) {
                    return Err(invalid(vec![step(list, Some(entry))], format!("with what the device holds, {why}")));
                }
            }
        }
        Ok(())
    }

    /// Whether the leaf or entry that `document` has at `path` is never removed.
    pub fn is_permanent(&self, document: &Value, path: &[Step]) -> bool {
        let node = nodes_along(self, path).and_then(|mut nodes| nodes.pop());
        node.zip(lookup(self, document, path)).is_some_and(|(node, value)| node.is_permanent(value))
    }
}

pub(crate) fn find<'t>(members: &'t [Node], name: &str) -> Option<&'t Node> {
    members.iter().find(|member| member.name() == name)
}
