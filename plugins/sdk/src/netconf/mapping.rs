//! A table with its paths parsed and the members in them looked up.

use super::Model;
use super::pattern::{Parser, Pattern, Piece, Segment, Template, Variable};
use crate::Error;
use crate::kind::{Kind, Shape};
use crate::table::{Form, Node, Route, Table, Test, find};

pub(super) struct Mapping<'t> {
    pub(super) rows: Vec<Row<'t>>,
}

pub(super) struct Row<'t> {
    pub(super) node: &'t Node,
    /// The routes that the device has.
    pub(super) ways: Vec<Way<'t>>,
    /// The routes of other releases. A device may return these twins beside the ones in use.
    pub(super) twins: Vec<Way<'t>>,
    pub(super) rows: Vec<Row<'t>>,
    /// Whether a path of its own, or of a row inside it, starts with `..`.
    pub(super) climbs: bool,
}

/// A route, parsed.
pub(super) struct Way<'t> {
    pub(super) route: &'t Route,
    pub(super) pattern: Pattern<'t>,
    pub(super) companions: Vec<Pattern<'t>>,
    pub(super) sightings: Vec<Pattern<'t>>,
    pub(super) tests: Vec<(Variable<'t>, &'t Test)>,
}

impl<'t> Mapping<'t> {
    pub(super) fn new(table: &'t Table, model: &Model) -> Result<Self, Error> {
        let rows = rows(model, model.root, &mut vec![&table.members]);
        Ok(Self { rows: rows.map_err(|why| Error::Failed(format!("the table of {} is wrong: {why}", table.family)))? })
    }
}

/// Maps the innermost of `scopes`, which are the members of each object from the outermost inwards.
fn rows<'t>(model: &Model, root: &'t str, scopes: &mut Vec<&'t [Node]>) -> Result<Vec<Row<'t>>, String> {
    let members = scopes.last().copied().unwrap_or_default();
    let row = |node: &'t Node| {
        let own = Variable { node, depth: scopes.len() - 1 };
        scopes.push(&node.members);
        let inner = rows(model, if matches!(node.form, Form::Group) { root } else { "" }, scopes)?;
        let visible = scopes.iter().take(own.depth + if node.is_list() { 2 } else { 1 }).enumerate();
        let resolve = |name: &str| {
            let mut found = visible.clone().filter_map(|(depth, it)| Some(Variable { node: find(it, name)?, depth }));
            found.next_back().or(name.is_empty().then_some(own)).ok_or_else(|| format!("there is no member {name}"))
        };
        let parser = Parser { model, resolve: &resolve };
        let way = |route| way(&parser, root, own, route).map_err(|why| format!("{}: {why}", node.name()));
        let ways = node.routes.iter().map(way).collect::<Result<Vec<_>, _>>()?;
        scopes.pop();
        let climbs = ways.iter().any(Way::climbs) || inner.iter().any(|row| row.climbs);
        let (ways, twins) = ways.into_iter().partition(|way| way.route.active);
        Ok(Row { node, ways, twins, rows: inner, climbs })
    };
    members.iter().map(row).collect()
}

fn way<'t>(parser: &Parser<'_, 't>, root: &'t str, own: Variable<'t>, route: &'t Route) -> Result<Way<'t>, String> {
    let mut pattern = parser.pattern(&[root, &route.path])?;
    let tests = route.tests.iter().map(|(name, test)| Ok(((parser.resolve)(name)?, test)));
    let tests = tests.collect::<Result<Vec<_>, String>>()?;
    let shows_value = pattern.variables().any(|variable| variable.is(own.node))
        || tests.iter().any(|(variable, test)| variable.is(own.node) && matches!(test, Test::Equals(_)));
    if matches!(&own.node.form, Form::Leaf(Kind(shape)) if !matches!(shape, Shape::Flag(_))) && !shows_value {
        if pattern.value.is_some() {
            return Err(format!("{} leaves out the leaf's own value", route.path));
        }
        pattern.value = Some(Template(vec![Piece::Variable(own)]));
    }
    let parse = |path: &'t crate::table::Text| parser.pattern(&[path]);
    let companions = route.companions.iter().map(parse).collect::<Result<_, _>>()?;
    let sightings = own.node.sightings.iter().map(parse).collect::<Result<_, _>>()?;
    Ok(Way { route, pattern, companions, sightings, tests })
}

impl Way<'_> {
    fn climbs(&self) -> bool {
        self.companions.iter().chain(&self.sightings).chain([&self.pattern]).any(|pattern| pattern.ups > 0)
    }
}

impl<'t> Row<'t> {
    /// The members that exist in an entry which lives at `way`.
    pub(super) fn rows_at(&self, way: &Way<'_>) -> impl Iterator<Item = &Self> {
        self.rows.iter().filter(move |row| {
            let carries = |route: &Route| route.carries.contains(&row.node.name());
            carries(way.route) || !self.node.routes.iter().any(carries)
        })
    }

    /// Each name that a segment may have, with the words that give it, if there is a fixed set of them.
    pub(super) fn names(&self, way: &Way<'t>, segment: &Segment<'t>) -> Option<Vec<(String, Vec<Word>)>> {
        segment.name.0.iter().try_fold(vec![(String::new(), Vec::new())], |names, piece| match piece {
            Piece::Literal(text) => Some(names.into_iter().map(|(name, words)| (name + text, words)).collect()),
            Piece::Variable(variable) => {
                let words = variable.node.kind()?.words()?.iter().filter(|word| self.takes(way, *variable, word));
                let extend = |word: &&'static str| {
                    let (spelled, word) = (variable.node.to_device(&(*word).into()), Word::new(variable.node, word));
                    let extend = move |(name, words): &(String, Vec<Word>)| {
                        (format!("{name}{spelled}"), words.iter().cloned().chain([word.clone()]).collect())
                    };
                    names.iter().map(extend)
                };
                Some(words.flat_map(extend).collect())
            }
        })
    }

    /// Whether a write in which `variable` is `word` could take `way`, rather than one that names that word.
    fn takes(&self, way: &Way<'_>, variable: Variable<'_>, word: &str) -> bool {
        let verdict = |way: &Way<'_>| {
            way.tests.iter().filter(|(tested, _)| tested.is(variable.node)).find_map(|(_, test)| match test {
                Test::Equals(value) => Some(value == word),
                Test::Passes(accepts) => Some(accepts(&word.into())),
                Test::Set | Test::Unset => None,
            })
        };
        verdict(way).unwrap_or_else(|| !self.ways.iter().any(|other| verdict(other) == Some(true)))
    }
}

/// A member, and a word that it is taken to be.
#[derive(Clone, Debug, PartialEq)]
pub(super) struct Word(pub(super) *const Node, pub(super) &'static str);

impl Word {
    pub(super) fn new(node: &Node, word: &'static str) -> Self {
        Self(node, word)
    }
}
