//! The words of the table language.

use serde_json::Value;

use super::node::{Assessor, Check, Steps};
use super::{Alias, Form, Node, Order, Route, Shorthand, Test, Text};
use crate::kind::{Kind, Shape};
use crate::{Device, Impact, Release};

fn node(name: impl Into<Text>, form: Form, members: impl IntoIterator<Item = Node>) -> Node {
    Node { name: name.into(), form, members: members.into_iter().collect(), ..Node::default() }
}

/// A value, and the path at which the device holds it.
pub fn leaf(name: impl Into<Text>, path: impl Into<Text>, kind: Kind) -> Node {
    member(name, kind).or(path)
}

/// A boolean that is true when a node exists: an empty leaf or a presence container.
pub fn flag(name: impl Into<Text>, path: impl Into<Text>) -> Node {
    leaf(name, path, Kind(Shape::Flag(true))).default_to(false)
}

/// A boolean that is false when a node exists, as `enabled` is for `<shutdown/>`.
pub fn inverted_flag(name: impl Into<Text>, path: impl Into<Text>) -> Node {
    leaf(name, path, Kind(Shape::Flag(false))).default_to(true)
}

/// A value with no path of its own. It appears as `{name}` in the paths of others, or in their conditions.
pub fn member(name: impl Into<Text>, kind: Kind) -> Node {
    node(name, Form::Leaf(kind), [])
}

/// A [`member`] that identifies the entries of its list.
pub fn key(name: impl Into<Text>, kind: Kind) -> Node {
    Node { is_key: true, required: true, ..member(name, kind) }
}

/// An object in intent. The paths of its members continue from `path`, which may be empty.
pub fn group(name: impl Into<Text>, path: impl Into<Text>, members: impl IntoIterator<Item = Node>) -> Node {
    node(name, Form::Group, members).or(path)
}

/// A list of objects. `path` leads to one entry, and the paths of its members continue from there.
pub fn list(name: impl Into<Text>, path: impl Into<Text>, members: impl IntoIterator<Item = Node>) -> Node {
    node(name, Form::List, members).or(path)
}

/// One leaf in intent that the device holds as several `parts`, which intent never sees.
///
/// `split` turns the value into an object of the parts, and `join` turns that back.
pub fn computed(
    name: impl Into<Text>,
    kind: Kind,
    split: fn(&Value) -> Value,
    join: fn(&Value) -> Option<Value>,
    parts: impl IntoIterator<Item = Node>,
) -> Node {
    node(name, Form::Computed { kind, split, join }, parts).or("")
}

/// Rows whose paths continue from `path`. It adds no level to intent.
pub fn within(path: impl Into<Text>, rows: impl IntoIterator<Item = Node>) -> Node {
    node("", Form::Inline, rows).or(path)
}

/// Several rows as one, to be shared or to take the same conditions.
pub fn all(rows: impl IntoIterator<Item = Node>) -> Node {
    within("", rows)
}

/// Rows of which intent may set only one. Setting it removes the others. A case may be an [`all`].
pub fn choice(cases: impl IntoIterator<Item = Node>) -> Node {
    let mut choice = all(cases);
    let everyone = choice.row_names();
    for case in &mut choice.members {
        let own = case.row_names();
        case.rivals.extend(everyone.iter().filter(|name| !own.contains(name)).cloned());
    }
    choice
}

/// Rows that the device wants in one request, such as a secret and its encoding.
pub fn together(rows: impl IntoIterator<Item = Node>) -> Node {
    let mut rows = all(rows);
    rows.partners = rows.row_names();
    rows
}

/// Where a row lives. Each condition applies to the path given last.
impl Node {
    /// Adds another path. A write takes the one that uses most of the intent; a read tries each.
    pub fn or(mut self, path: impl Into<Text>) -> Self {
        self.routes.push(Route::new(path.into()));
        self
    }

    /// Adds a path that stands for one value of this leaf.
    pub fn case(self, value: impl Into<Value>, path: impl Into<Text>) -> Self {
        let name = self.name.clone();
        self.or(path).when(name, value)
    }

    /// Releases before `release` use `path` in place of the last one, under the same conditions.
    pub fn formerly(self, release: &str, path: impl Into<Text>) -> Self {
        let older = self.routes.last().cloned().unwrap_or_default();
        let mut node = self.since(release);
        node.routes.push(Route { path: path.into(), before: Release::parse(release), ..older });
        node
    }

    /// Only from this release on.
    pub fn since(self, release: &str) -> Self {
        self.route(|route| route.since = Release::parse(release))
    }

    /// Only before this release.
    pub fn before(self, release: &str) -> Self {
        self.route(|route| route.before = Release::parse(release))
    }

    /// Only on a device that [has](Device::has) this feature.
    pub fn with_feature(self, feature: &'static str) -> Self {
        self.route(|route| route.features.push((feature, true)))
    }

    /// Only on a device that lacks this feature.
    pub fn without_feature(self, feature: &'static str) -> Self {
        self.route(|route| route.features.push((feature, false)))
    }

    /// Only when `member` has this value. Finding the path on a device gives it that value.
    pub fn when(self, member: impl Into<Text>, value: impl Into<Value>) -> Self {
        self.test(member, Test::Equals(value.into()))
    }

    /// Only when `member` is set.
    pub fn requires(self, member: impl Into<Text>) -> Self {
        self.test(member, Test::Set)
    }

    /// Only when `member` is not set.
    pub fn unless(self, member: impl Into<Text>) -> Self {
        self.test(member, Test::Unset)
    }

    /// Only when `accepts` the value of `member`.
    pub fn only_if(self, member: impl Into<Text>, accepts: fn(&Value) -> bool) -> Self {
        self.test(member, Test::Passes(accepts))
    }

    /// A list's entry lives here when it sets one of these members, which no other path has.
    pub fn carries(self, members: &'static [&'static str]) -> Self {
        self.route(|route| route.carries = members)
    }

    /// Also writes `path`, which continues from the end of the last one, as in `../in`.
    pub fn plus(self, path: impl Into<Text>) -> Self {
        self.route(|route| route.companions.push(path.into()))
    }

    /// The list's entries have no node of their own: their keys show at `path`, inside the list's.
    pub fn seen_at(mut self, path: impl Into<Text>) -> Self {
        self.sightings.push(path.into());
        self
    }

    fn test(self, member: impl Into<Text>, test: Test) -> Self {
        self.route(|route| route.tests.push((member.into(), test)))
    }

    fn route(mut self, edit: impl FnOnce(&mut Route)) -> Self {
        self.routes.last_mut().map(edit);
        self
    }

    fn row_names(&self) -> Vec<Text> {
        match self.form {
            Form::Inline => self.members.iter().flat_map(Self::row_names).collect(),
            _ => vec![self.name.clone()],
        }
    }
}

/// What a row means.
impl Node {
    /// What the device means when the leaf is absent. An omitted key is given this value.
    pub fn default_to(self, value: impl Into<Value>) -> Self {
        Self { default: Some(value.into()), required: false, ..self }
    }

    /// A default that depends on the device.
    pub fn default_by(self, default: fn(&Device) -> Option<Value>) -> Self {
        Self { default_by: Some(default), ..self }
    }

    /// Another name that intent may use. Dots lead into objects, as in `extend.system-id`.
    pub fn alias(mut self, name: &'static str) -> Self {
        self.aliases.push(Alias { name, conversion: None });
        self
    }

    /// An alias of another kind, whose value `convert` translates.
    pub fn alias_as(mut self, name: &'static str, kind: Kind, convert: fn(Value) -> Value) -> Self {
        self.aliases.push(Alias { name, conversion: Some((kind, convert)) });
        self
    }

    /// A key that this group, or an entry of this list, may have. `expand` gives the object of members it stands for.
    pub fn shorthand(mut self, name: &'static str, kind: Kind, expand: fn(&Value) -> Value) -> Self {
        self.shorthands.push(Shorthand { name, kind, expand });
        self
    }

    /// Rewrites this member's value as a layer wrote it, before `normalize` looks at it.
    pub fn tidy(self, tidy: fn(&mut Value)) -> Self {
        Self { tidy: Some(tidy), ..self }
    }

    /// Values that the device spells otherwise, as pairs of intent and device.
    pub fn spelled(self, spellings: &'static [(&'static str, &'static str)]) -> Self {
        Self { spellings, ..self }
    }

    /// Respells a value for the device. The leaf's kind must be able to read the result.
    pub fn spelled_by(self, spell: fn(&str) -> String) -> Self {
        Self { spell: Some(spell), ..self }
    }

    /// A boolean that the device holds the other way round.
    pub fn inverted(self) -> Self {
        self.spelled(&[("true", "false"), ("false", "true")])
    }

    /// A key that an entry may omit.
    pub fn optional(self) -> Self {
        Self { required: false, ..self }
    }

    /// A member that its object must have. The device must always return it.
    pub fn required(self) -> Self {
        Self { required: true, ..self }
    }

    /// A value or key that is never shown or stored.
    pub fn secret(self) -> Self {
        Self { secret: true, ..self }
    }

    /// A value that the device returns changed, or not at all.
    pub fn write_only(self) -> Self {
        Self { write_only: true, ..self }
    }

    /// A list of accounts. Import leaves out an entry along with its secret, so that no copy of it lacks a password.
    pub fn accounts(self) -> Self {
        Self { accounts: true, ..self }
    }

    /// A list that is owned, compared and written as one leaf. Its keys give its order.
    ///
    /// On a [`computed`] leaf, the element that holds its parts is replaced or removed with all that is in it.
    pub fn whole(self) -> Self {
        Self { whole: true, ..self }
    }

    /// A [whole](Self::whole) list whose order is that of the intent.
    pub fn ordered(self) -> Self {
        Self { ordered: true, ..self.whole() }
    }

    /// A long top-level list whose entries no hook needs to see unless they differ, so `diff` skips the rest unparsed.
    pub fn independent(self) -> Self {
        Self { independent: true, ..self }
    }

    /// A list whose entries are sent afresh, in place of what the device holds, when anything in them changes.
    pub fn replaced(self) -> Self {
        Self { replaced: true, ..self }
    }

    /// A leaf that is not removed while a member that [requires](Self::requires) it stays, whoever set that.
    pub fn kept_while_required(self) -> Self {
        Self { kept_while_required: true, ..self }
    }

    /// A leaf, or a list's entries, that cannot be removed.
    pub fn permanent(self) -> Self {
        self.permanent_if(|_| true)
    }

    /// Entries that cannot be removed, such as VLAN 1.
    pub fn permanent_if(self, permanent: fn(&Value) -> bool) -> Self {
        Self { permanent: Some(permanent), ..self }
    }

    /// Refuses a leaf, a group or a list's entry of merged intent, with a reason.
    pub fn check(mut self, check: Check) -> Self {
        self.checks.push(check);
        self
    }

    /// A sentence for the schema.
    pub fn about(self, about: &'static str) -> Self {
        Self { about: Some(about), ..self }
    }

    /// The section of the vendor's data model that this top-level member stands for.
    pub fn model(self, section: &'static str) -> Self {
        Self { model: Some(section), ..self }
    }

    /// A value for the schema and for generated tests, in place of those of its kind. It may be repeated.
    ///
    /// On a list it is a valid entry, from which generated entries take the members that they lack.
    pub fn example(mut self, value: impl Into<Value>) -> Self {
        self.examples.push(value.into());
        self
    }
}

/// How a row is changed.
impl Node {
    /// Changing this leaf, or removing an entry of this list, may lose traffic.
    pub fn disruptive(self) -> Self {
        Self { impact: Some(Impact::Disruptive), ..self }
    }

    /// Judges each change at or below this row, and may raise its impact, with a note.
    pub fn assess(mut self, assess: Assessor) -> Self {
        self.assessors.push(assess);
        self
    }

    /// Sets this in a request before (negative) or after (positive) the rest, and removes it on the other side.
    ///
    /// For a leaf `false` counts as removing, so `order(-1)` on `shutdown` shuts first and enables last.
    pub fn order(self, order: i8) -> Self {
        Self { order: Some(Order::Mirrored(order)), ..self }
    }

    /// Chooses the request from the new value, which is `None` for a removal.
    pub fn order_by(self, order: fn(Option<&Value>) -> i8) -> Self {
        Self { order: Some(Order::By(order)), ..self }
    }

    /// Changing this leaf makes the device forget these siblings, so they are removed and written again.
    pub fn clears(self, siblings: &'static [&'static str]) -> Self {
        Self { clears: siblings, ..self }
    }

    /// This flag's container comes with these siblings, and goes with the last of them unless intent sets it.
    pub fn implied_by(self, siblings: &'static [&'static str]) -> Self {
        Self { implied_by: siblings, ..self }
    }

    /// The values that a list owned whole passes through between two others, one request each.
    pub fn steps(self, steps: Steps) -> Self {
        Self { steps: Some(steps), ..self }
    }
}
