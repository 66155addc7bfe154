//! One place where a member may live on a device, and when it does.

use serde_json::Value;

use super::{Node, Text};
use crate::{Device, Release};

/// What a route asks of a member of the intent.
#[derive(Clone, Debug)]
pub enum Test {
    /// It has this value.
    Equals(Value),
    /// It is set to something other than its default.
    Set,
    /// It is absent, or at its default.
    Unset,
    /// It is set, and the function accepts it.
    Passes(fn(&Value) -> bool),
}

impl Test {
    /// Whether this value of `member` passes.
    pub fn passes(&self, member: &Node, value: Option<&Value>) -> bool {
        match self {
            Self::Equals(expected) => member.same(value, Some(expected)),
            Self::Set => member.is_set(value),
            Self::Unset => !member.is_set(value),
            Self::Passes(accepts) => value.is_some_and(accepts),
        }
    }
}

/// A path on the device, with the conditions under which it is used.
#[derive(Clone, Debug, Default)]
pub struct Route {
    /// From the enclosing list entry, or from the driver's root.
    pub path: Text,
    /// Nodes that are written along with it, from the end of `path`.
    pub companions: Vec<Text>,
    /// The first release that has it.
    pub since: Option<Release>,
    /// The first release that no longer uses it.
    pub before: Option<Release>,
    /// Features that the device must have (`true`) or lack (`false`).
    pub features: Vec<(&'static str, bool)>,
    /// Conditions on members of the intent, by name.
    pub tests: Vec<(Text, Test)>,
    /// Members of a list's entries that exist only on this route. Setting one selects it.
    pub carries: &'static [&'static str],
    /// Whether the table's device has it.
    pub active: bool,
}

impl Route {
    pub(super) fn new(path: Text) -> Self {
        Self { path, ..Self::default() }
    }

    /// The other members that the path names, as `{name}` or `[name]`.
    pub fn mentions(&self) -> impl Iterator<Item = &str> {
        let closed = self.path.split(['{', '[']).skip(1).filter_map(|rest| Some(rest.split_once(['}', ']'])?.0));
        closed.filter(|name| !name.is_empty() && !name.contains(['=', '!']))
    }

    pub(super) fn suits(&self, device: &Device) -> bool {
        let new_enough = self.since.zip(device.release).is_none_or(|(since, release)| release >= since);
        let old_enough = self.before.is_none_or(|before| device.release.is_some_and(|release| release < before));
        new_enough && old_enough && self.features.iter().all(|(feature, wanted)| device.has(feature) == *wanted)
    }

    /// This route, continuing from `outer` and under its conditions too.
    pub(super) fn inside(mut self, outer: &Self) -> Self {
        if self.path.is_empty() {
            self.path = outer.path.clone();
        } else if !outer.path.is_empty() {
            self.path = format!("{}/{}", outer.path, self.path).into();
        }
        self.since = self.since.max(outer.since);
        self.before = self.before.into_iter().chain(outer.before).min();
        self.features.extend_from_slice(&outer.features);
        self.tests.extend_from_slice(&outer.tests);
        self
    }
}
