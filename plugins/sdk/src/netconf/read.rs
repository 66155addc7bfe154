//! From a device's reply to a document in the shape of intent.

use std::collections::BTreeMap;

use serde_json::{Map, Value};

use super::mapping::{Mapping, Row, Way};
use super::pattern::{Pattern, Piece, Segment, Template, Variable};
use super::reply::{Element, Reply};
use super::survey::Survey;
use crate::kind::{Kind, Shape};
use crate::table::{Form, Test};
use crate::trail::step;
use crate::{Path, State, Step};

pub(super) fn read<'m>(mapping: &'m Mapping<'m>, reply: &Reply<'_>, name_unmodelled: bool) -> State {
    let mut reader = Reader::run(mapping, reply, name_unmodelled);
    State { config: reader.close().into(), unmodelled: reader.survey.map(Survey::unmodelled).unwrap_or_default() }
}

pub(super) fn survey<'m, 'r>(mapping: &'m Mapping<'m>, reply: &'r Reply<'_>) -> Survey<'r> {
    Reader::run(mapping, reply, true).survey.unwrap_or_else(|| Survey::new(reply))
}

/// Namespaces are long, and a child that inherits one has the very same text.
fn is_same(left: Option<&str>, right: Option<&str>) -> bool {
    left.zip(right).is_some_and(|(left, right)| std::ptr::eq(left, right)) || left == right
}

/// The values that a path gave to members.
type Bindings<'m> = Vec<(Variable<'m>, Value)>;

/// One place where a path was found.
struct Match<'m, 'r> {
    end: Element<'r>,
    bindings: Bindings<'m>,
}

struct Reader<'r> {
    /// The objects being filled, outermost first.
    objects: Vec<Map<String, Value>>,
    /// The way to the innermost of them. Kept only for a survey.
    path: Path,
    survey: Option<Survey<'r>>,
}

impl<'r> Reader<'r> {
    fn run<'m>(mapping: &'m Mapping<'m>, reply: &'r Reply<'_>, surveys: bool) -> Self {
        let mut reader =
            Self { objects: vec![Map::new()], path: Path::new(), survey: surveys.then(|| Survey::new(reply)) };
        mapping.rows.iter().for_each(|row| reader.row(row, reply.root()));
        reader
    }

    fn row<'m>(&mut self, row: &'m Row<'m>, at: Element<'r>) {
        let value = match &row.node.form {
            Form::Leaf(kind) => self.leaf(row, kind, at),
            Form::List => self.entries(row, at),
            Form::Computed { join, .. } => row.ways.iter().find_map(|way| {
                let found = self.find(way, &way.pattern, at).pop()?;
                let value = join(&self.object(row, found.end)?)?;
                self.accept(row, way, &way.pattern, found);
                row.node.kind()?.canonical(&value)
            }),
            Form::Group | Form::Inline => self.object(row, at),
        };
        if let Some((object, value)) = self.objects.last_mut().zip(value) {
            object.insert(row.node.name().to_owned(), value);
        }
        if self.survey.is_some() && !row.node.is_list() && !row.ways.is_empty() {
            let twins: Vec<_> = row.twins.iter().flat_map(|way| self.find(way, &way.pattern, at)).collect();
            self.survey.iter_mut().for_each(|survey| twins.iter().for_each(|twin| survey.mark(twin.end)));
        }
    }

    fn object<'m>(&mut self, row: &'m Row<'m>, at: Element<'r>) -> Option<Value> {
        self.objects.push(Map::new());
        self.path.extend(self.survey.is_some().then(|| step(row.node, None)));
        row.rows.iter().for_each(|row| self.row(row, at));
        self.path.pop();
        Some(self.close()).filter(|object| !object.is_empty()).map(Into::into)
    }

    fn close(&mut self) -> Map<String, Value> {
        self.objects.pop().unwrap_or_default()
    }

    fn leaf<'m>(&mut self, row: &'m Row<'m>, kind: &Kind, at: Element<'r>) -> Option<Value> {
        let mut items = Vec::new();
        for way in &row.ways {
            for found in self.find(way, &way.pattern, at) {
                if !found.bindings.iter().all(|(variable, value)| self.agrees(row, *variable, value)) {
                    continue;
                }
                let value = self.accept(row, way, &way.pattern, found);
                match kind.0 {
                    Shape::Flag(present) => return Some(present.into()),
                    _ if kind.is_many() => items.extend(value),
                    _ => return value,
                }
            }
        }
        if items.is_empty() { None } else { kind.canonical(&items.into()) }
    }

    /// Whether a value still fits, now that earlier matches have been accepted.
    fn agrees(&self, row: &Row<'_>, variable: Variable<'_>, value: &Value) -> bool {
        variable.is(row.node) || self.get(variable).is_none_or(|known| known == value)
    }

    fn entries<'m>(&mut self, row: &'m Row<'m>, at: Element<'r>) -> Option<Value> {
        // One entry may show on several ways, or in several places. Otherwise its keys need not be copied.
        let needs_step = row.ways.len() > 1 || !row.node.sightings.is_empty() || self.survey.is_some();
        let (mut entries, mut positions) = (Vec::<Map<String, Value>>::new(), BTreeMap::new());
        for way in &row.ways {
            for (home, pattern, found) in self.find_entries(way, at) {
                self.objects.push(Map::new());
                self.accept(row, way, pattern, found);
                row.rows.iter().filter(|key| key.node.is_key).for_each(|key| self.row(key, home));
                let step = needs_step.then(|| step(row.node, self.objects.last().cloned().map(Value::from).as_ref()));
                let keyed = step.clone().filter(|step| !step.keys.is_empty());
                let position = keyed.map_or(entries.len(), |step| *positions.entry(step).or_insert(entries.len()));
                if position == entries.len() || way.sightings.is_empty() {
                    self.entry_members(row, way, home, step);
                }
                match entries.get_mut(position) {
                    Some(entry) => entry.extend(self.close()),
                    None => entries.push(self.close()),
                }
            }
        }
        (!entries.is_empty()).then(|| entries.into_iter().map(Value::from).collect())
    }

    fn entry_members<'m>(&mut self, row: &'m Row<'m>, way: &Way<'_>, home: Element<'r>, step: Option<Step>) {
        if let Some(survey) = &mut self.survey {
            self.path.extend(step);
            if way.sightings.is_empty() {
                survey.add_entry(home, &self.path);
            }
        }
        row.rows_at(way).filter(|row| !row.node.is_key).for_each(|row| self.row(row, home));
        self.path.pop();
    }

    /// Each entry on one way: the element from which its members are read, and where its keys were found.
    fn find_entries<'m>(
        &self,
        way: &'m Way<'m>,
        at: Element<'r>,
    ) -> Vec<(Element<'r>, &'m Pattern<'m>, Match<'m, 'r>)> {
        let mut entries = Vec::new();
        for home in self.find(way, &way.pattern, at) {
            for pattern in &way.sightings {
                let mut found = Vec::new();
                self.walk(pattern, home.end, &mut home.bindings.clone(), &mut found);
                entries.extend(found.into_iter().map(|found| (home.end, pattern, found)));
            }
            if way.sightings.is_empty() {
                entries.push((home.end, &way.pattern, home));
            }
        }
        entries
    }

    /// Stores what a match found, and returns the row's own value.
    fn accept(&mut self, row: &Row<'_>, way: &Way<'_>, pattern: &Pattern<'_>, found: Match<'_, 'r>) -> Option<Value> {
        let Match { end, mut bindings } = found;
        if self.survey.is_some() {
            let mut ends = vec![(pattern, end)];
            for companion in &way.companions {
                let mut found = Vec::new();
                self.walk(companion, end, &mut bindings, &mut found);
                ends.extend(found.into_iter().map(|found| (companion, found.end)));
            }
            if let Some(survey) = &mut self.survey {
                ends.into_iter().for_each(|(pattern, end)| survey.record(pattern, end, &self.path));
            }
        }
        let mut own = None;
        for (variable, value) in bindings {
            if variable.is(row.node) {
                own = Some(value);
            } else if let Some(object) = self.objects.get_mut(variable.depth) {
                object.insert(variable.node.name().to_owned(), value);
            }
        }
        own
    }

    fn get(&self, variable: Variable<'_>) -> Option<&Value> {
        self.objects.get(variable.depth)?.get(variable.node.name())
    }

    fn find<'m>(&self, way: &'m Way<'m>, pattern: &'m Pattern<'m>, at: Element<'r>) -> Vec<Match<'m, 'r>> {
        let (mut bindings, mut found) = (Bindings::new(), Vec::new());
        // Most rows of a table find nothing, and this is the cheap way to learn it.
        let first = pattern.segments.first().filter(|_| pattern.ups == 0).and_then(|first| first.name.literal());
        if first.is_some_and(|name| at.named(name).next().is_none()) {
            return found;
        }
        let is_open = way.tests.iter().all(|(variable, test)| match test {
            Test::Equals(value) => self.bind(*variable, value.clone(), &mut bindings),
            _ => true,
        });
        if is_open {
            self.walk(pattern, at, &mut bindings, &mut found);
        }
        // Keys are known by now. Other members may not have been read yet.
        found.retain(|found| {
            way.tests.iter().filter(|(variable, _)| variable.node.is_key).all(|(variable, test)| {
                let bound = found.bindings.iter().find(|(bound, _)| bound.is(variable.node)).map(|(_, value)| value);
                test.passes(variable.node, bound.or(self.get(*variable)))
            })
        });
        found
    }

    fn walk<'m>(
        &self,
        pattern: &Pattern<'m>,
        at: Element<'r>,
        bindings: &mut Bindings<'m>,
        found: &mut Vec<Match<'m, 'r>>,
    ) {
        if let Some(start) = (0..pattern.ups).try_fold(at, |element, _| element.parent()) {
            self.descend(pattern, &pattern.segments, start, bindings, found);
        }
    }

    fn descend<'m>(
        &self,
        pattern: &Pattern<'m>,
        segments: &[Segment<'m>],
        at: Element<'r>,
        bindings: &mut Bindings<'m>,
        found: &mut Vec<Match<'m, 'r>>,
    ) {
        let known = bindings.len();
        let Some((segment, rest)) = segments.split_first() else {
            if pattern.value.as_ref().is_none_or(|value| self.unify(&value.0, &at.text(), bindings)) {
                found.push(Match { end: at, bindings: bindings.clone() });
            }
            return bindings.truncate(known);
        };
        let namespace = segment.namespace.as_deref().or(at.namespace());
        let literal = segment.name.literal();
        let visit = |child: Element<'r>| {
            let has_key = |(key, value): &(&str, Template<'m>), bindings: &mut Bindings<'m>| {
                child.named(key).next().is_some_and(|key| self.unify(&value.0, &key.text(), bindings))
            };
            if is_same(child.namespace(), namespace)
                && (literal.is_some() || self.unify(&segment.name.0, child.name(), bindings))
                && segment.absent.iter().all(|name| child.named(name).next().is_none())
                && segment.keys.iter().all(|key| has_key(key, bindings))
            {
                self.descend(pattern, rest, child, bindings, found);
            }
            bindings.truncate(known);
        };
        match literal {
            Some(name) => at.named(name).for_each(visit),
            None => at.children().for_each(visit),
        }
    }

    /// Matches text against a template. Where members adjoin, the first takes as much as it can.
    fn unify<'m>(&self, pieces: &[Piece<'m>], text: &str, bindings: &mut Bindings<'m>) -> bool {
        let take = |variable: &Variable<'m>, text: &str, bindings: &mut Bindings<'m>| {
            variable.node.parse_device(text).is_some_and(|value| self.bind(*variable, value, bindings))
        };
        match pieces {
            [] => text.trim().is_empty(),
            [Piece::Literal(literal), rest @ ..] => {
                text.strip_prefix(literal).is_some_and(|text| self.unify(rest, text, bindings))
            }
            [Piece::Variable(variable)] => take(variable, text, bindings),
            [Piece::Variable(variable), rest @ ..] => text.char_indices().rev().any(|(split, _)| {
                let (known, (head, tail)) = (bindings.len(), text.split_at(split));
                if matches!(rest, [Piece::Literal(literal), ..] if !tail.starts_with(literal)) {
                    return false;
                }
                let fits = take(variable, head, bindings) && self.unify(rest, tail, bindings);
                bindings.truncate(if fits { bindings.len() } else { known });
                fits
            }),
        }
    }

    /// Gives a member a value, unless it has another. An entry that was found without a key never gains one.
    fn bind<'m>(&self, variable: Variable<'m>, value: Value, bindings: &mut Bindings<'m>) -> bool {
        let bound = bindings.iter().find(|(bound, _)| bound.is(variable.node)).map(|(_, value)| value);
        match bound.or(self.get(variable)) {
            Some(known) => *known == value,
            None if variable.node.is_key && variable.node.routes.is_empty() && variable.depth < self.objects.len() => {
                false
            }
            None => {
                bindings.push((variable, value));
                true
            }
        }
    }
}
