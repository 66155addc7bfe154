//! From a document in the shape of intent to the elements that a device holds for it.

use serde_json::Value;

use super::mapping::{Mapping, Row, Way};
use super::pattern::{Pattern, Piece, Template, Variable};
use super::tree::{Id, Identity, Tree};
use crate::entries::items;
use crate::kind::{Kind, Shape};
use crate::table::{Form, Node, Test, find};
use crate::trail::{Trail, invalid};
use crate::{Error, Path};

pub(super) struct Rendering<'m> {
    pub(super) tree: Tree<'m>,
    /// Each value that no path had a place for, and why.
    pub(super) unplaced: Vec<(Value, Error)>,
}

pub(super) fn render<'m>(mapping: &'m Mapping<'m>, config: &Value, resend: &[Path]) -> Rendering<'m> {
    let mut renderer = Renderer { tree: Tree::new(), unplaced: Vec::new(), placed: Vec::new(), resend };
    let scope = Scope { object: config, depth: 0, outer: None, trail: None, whole: false };
    renderer.members(&mapping.rows.iter().collect::<Vec<_>>(), &scope, Tree::ROOT);
    renderer.account(&mapping.rows, &scope);
    Rendering { tree: renderer.tree, unplaced: renderer.unplaced }
}

/// An object of the document, and those around it.
struct Scope<'a> {
    object: &'a Value,
    depth: usize,
    outer: Option<&'a Scope<'a>>,
    trail: Option<&'a Trail<'a>>,
    /// Whether it lies in a list that is owned whole.
    whole: bool,
}

impl<'a> Scope<'a> {
    fn enter(&'a self, object: &'a Value, trail: &'a Trail<'a>) -> Self {
        let whole = self.whole || trail.node.whole;
        Self { object, depth: self.depth + 1, outer: Some(self), trail: Some(trail), whole }
    }

    fn get(&self, variable: Variable<'a>) -> Option<&'a Value> {
        let holder = std::iter::successors(Some(self), |scope| scope.outer).find(|it| it.depth == variable.depth)?;
        holder.object.get(variable.node.name()).or(variable.node.hidden_default())
    }

    /// Why `way` cannot be taken, if it cannot.
    fn obstacle(&self, way: &Way<'a>) -> Option<(Variable<'a>, &'a Test)> {
        let missing = way.pattern.variables().find(|variable| self.get(*variable).is_none());
        let failed = way.tests.iter().find(|(variable, test)| !test.passes(variable.node, self.get(*variable)));
        missing.map(|variable| (variable, &Test::Set)).or(failed.copied())
    }

    /// The way that uses most of what the document says, and the first of those.
    fn choose<'m: 'a>(&self, row: &'m Row<'m>) -> Option<&'m Way<'m>> {
        let carries_something = |way: &Way<'_>| {
            let mut carried = way.route.carries.iter().filter_map(|name| find(&row.node.members, name));
            way.route.carries.is_empty() || carried.any(|member| member.is_set(self.object.get(member.name())))
        };
        let weight = |way: &&Way<'_>| {
            let names_value = way.tests.iter().any(|(variable, _)| variable.is(row.node));
            way.pattern.variables().count()
                + way.tests.len()
                + way.route.carries.len().min(1)
                + usize::from(names_value)
        };
        row.ways.iter().rev().filter(|way| self.obstacle(way).is_none() && carries_something(way)).max_by_key(weight)
    }

    fn fill(&self, template: &Template<'a>, own: Option<(&Node, &Value)>) -> String {
        let spell = |variable: Variable<'a>| match own {
            Some((node, item)) if variable.is(node) => node.to_device(item),
            _ => self.get(variable).map(|value| variable.node.to_device(value)).unwrap_or_default(),
        };
        template.0.iter().fold(String::new(), |text, piece| match piece {
            Piece::Literal(literal) => text + literal,
            Piece::Variable(variable) if text.is_empty() => spell(*variable),
            Piece::Variable(variable) => text + &spell(*variable),
        })
    }
}

struct Renderer<'m, 'a> {
    tree: Tree<'m>,
    unplaced: Vec<(Value, Error)>,
    /// The members, of the objects now open, that some path has used.
    placed: Vec<Variable<'m>>,
    resend: &'a [Path],
}

impl<'m> Renderer<'m, '_> {
    fn members(&mut self, rows: &[&'m Row<'m>], scope: &Scope<'_>, at: Id) {
        for row in rows {
            let Some(value) = scope.object.get(row.node.name()) else { continue };
            let trail = Trail::member(scope.trail, row.node);
            let is_placed = match &row.node.form {
                Form::Leaf(kind) => self.leaf(row, kind, value, scope, at),
                Form::Computed { split, .. } => scope.choose(row).is_some_and(|way| {
                    let end = self.take(way, scope, at, None);
                    self.tree[end].owned |= row.node.whole;
                    self.tree[end].whole |= row.node.whole;
                    self.object(row, Some(way), &scope.enter(&split(value), &trail), end);
                    true
                }),
                Form::List => {
                    items(Some(value)).iter().for_each(|it| self.entry(row, &scope.enter(it, &trail.at_entry(it)), at));
                    true
                }
                Form::Group | Form::Inline => {
                    self.object(row, None, &scope.enter(value, &trail), at);
                    true
                }
            };
            self.placed.extend(is_placed.then_some(Variable { node: row.node, depth: scope.depth }));
        }
    }

    fn object(&mut self, row: &'m Row<'m>, way: Option<&Way<'_>>, scope: &Scope<'_>, at: Id) {
        let rows: Vec<_> = way.map_or_else(|| row.rows.iter().collect(), |way| row.rows_at(way).collect());
        self.members(&rows, scope, at);
        self.account(&row.rows, scope);
    }

    fn entry(&mut self, row: &'m Row<'m>, scope: &Scope<'_>, at: Id) {
        let Some(way) = scope.choose(row) else {
            let problem = scope.trail.map(|trail| trail.invalid(explain(row, &[], scope)));
            return self.unplaced.extend(problem.map(|problem| (scope.object.clone(), problem)));
        };
        let end = self.take(way, scope, at, Some((row.node, scope.object)));
        if way.sightings.is_empty() && !way.pattern.segments.is_empty() {
            let branch = &mut self.tree[end];
            branch.owned |= !row.node.is_permanent(scope.object);
            branch.whole |= scope.whole || row.node.replaced;
        }
        self.object(row, Some(way), scope, end);
    }

    fn leaf(&mut self, row: &'m Row<'m>, kind: &Kind, value: &Value, scope: &Scope<'_>, at: Id) -> bool {
        let Some(way) = scope.choose(row) else { return false };
        let says_nothing = matches!(kind.0, Shape::Flag(present) if *value != present)
            || scope.whole && !row.node.is_set(Some(value)) && !row.node.required;
        if says_nothing {
            return true;
        }
        let resent = self.resend.iter().any(|path| {
            path.last().is_some_and(|step| step.name == row.node.name())
                && *path == Trail::member(scope.trail, row.node).path()
        });
        for item in kind.items(value).iter() {
            let end = self.take(way, scope, at, Some((row.node, item)));
            // A leaf may be the key of the entry that holds it, and then has no element of its own.
            self.tree[end].owned |= end != at;
            self.tree[end].resent |= resent;
        }
        true
    }

    /// Adds the elements of a way, and returns the last.
    fn take(&mut self, way: &'m Way<'m>, scope: &Scope<'_>, at: Id, own: Option<(&Node, &Value)>) -> Id {
        let equalities = way.tests.iter().filter(|(_, test)| matches!(test, Test::Equals(_)));
        self.placed.extend(equalities.map(|(variable, _)| *variable));
        let end = self.follow(&way.pattern, scope, at, own);
        for companion in &way.companions {
            let id = self.follow(companion, scope, end, own);
            self.tree[id].owned = true;
        }
        end
    }

    fn follow(&mut self, pattern: &'m Pattern<'m>, scope: &Scope<'_>, at: Id, own: Option<(&Node, &Value)>) -> Id {
        self.placed.extend(pattern.variables());
        let is_own = |variable: Variable<'_>| own.is_some_and(|(node, _)| variable.is(node));
        let repeats = own.is_some_and(|(node, _)| node.kind().is_none_or(Kind::is_many))
            && pattern.value.iter().flat_map(Template::variables).any(|it| is_own(it) || it.node.is_key);
        let mut text = pattern.value.as_ref().map(|template| scope.fill(template, own));
        let mut id = (0..pattern.ups).fold(at, |id, _| self.tree[id].parent);
        for (position, segment) in (1..).zip(&pattern.segments) {
            let identity = Identity {
                name: segment.name.literal().map_or_else(|| scope.fill(&segment.name, own).into(), Into::into),
                keys: segment.keys.iter().map(|(key, value)| (*key, scope.fill(value, own))).collect(),
                item: text.take_if(|_| repeats && position == pattern.segments.len()),
                namespace: segment.namespace.as_deref().unwrap_or_default(),
            };
            if !identity.name.chars().all(|c| c.is_ascii_alphanumeric() || "-_.".contains(c)) {
                let path = scope.trail.map(Trail::path).unwrap_or_default();
                self.unplaced.push((identity.name.into(), invalid(path, "a value here cannot name an element")));
                return id;
            }
            id = self.tree.enter(id, identity);
            self.tree[id].owned |= segment.variables().any(is_own);
            self.tree[id].pruned |= segment.pruned;
        }
        if text.is_some() {
            self.tree[id].text = text;
        }
        id
    }

    /// Closes an object, and notes each member that is set and that no path used.
    fn account(&mut self, rows: &[Row<'_>], scope: &Scope<'_>) {
        for row in rows {
            let Some(value) = scope.object.get(row.node.name()) else { continue };
            if !self.placed.iter().any(|variable| variable.is(row.node)) && row.node.is_set(Some(value)) {
                let problem = Trail::member(scope.trail, row.node).invalid(explain(row, rows, scope));
                self.unplaced.push((value.clone(), problem));
            }
        }
        self.placed.retain(|variable| variable.depth < scope.depth);
        self.placed.dedup_by(|one, other| one.is(other.node));
    }
}

/// Says what a row lacks to be written.
fn explain(row: &Row<'_>, siblings: &[Row<'_>], scope: &Scope<'_>) -> String {
    let mentions = |way: &Way<'_>| {
        way.pattern.variables().chain(way.tests.iter().map(|(variable, _)| *variable)).any(|it| it.is(row.node))
    };
    let users: Vec<&str> = siblings.iter().filter(|it| it.ways.iter().any(mentions)).map(|it| it.node.name()).collect();
    match row.ways.iter().rev().find_map(|way| scope.obstacle(way)) {
        Some((variable, _)) if variable.is(row.node) => "this device cannot take that value".into(),
        Some((variable, Test::Set)) => format!("needs {} as well", variable.node.name()),
        Some((variable, Test::Equals(value))) => format!("needs {} to be {value}", variable.node.name()),
        Some((variable, Test::Unset)) => format!("cannot be set together with {}", variable.node.name()),
        Some((variable, Test::Passes(_))) => format!("does not go with this {}", variable.node.name()),
        None if !users.is_empty() => format!("needs {} to go with it", users.join(" or ")),
        None => "cannot be written along with the values around it".into(),
    }
}
