//! The nodes of a device's model that a table refers to.

use super::mapping::{Mapping, Row, Way, Word};
use super::pattern::{Pattern, Segment, Variable};
use crate::kind::Kind;
use crate::table::{Form, Node, Test};

pub(super) fn targets(mapping: &Mapping<'_>) -> Vec<Target> {
    let mut targets = Vec::new();
    collect_targets(&mapping.rows, &Target::default(), &mut targets);
    targets
}

/// A node of the device's model that a table refers to.
#[derive(Clone, Debug, Default)]
pub struct Target {
    /// The row's name in intent, with those around it.
    pub member: String,
    /// The namespace, the name and the key names of each element on the way.
    pub elements: Vec<(String, String, Vec<String>)>,
    /// The words chosen on the way, which rule some inner rows out.
    words: Vec<Word>,
    /// Whether the entries on the way have each of their optional keys.
    optional_keys: Vec<(*const Node, bool)>,
}

impl Target {
    fn allows(&self, way: &Way<'_>) -> bool {
        let has = |variable: &Variable<'_>, has| self.optional_keys.contains(&(variable.node, has));
        let contradicts = |(variable, test): &(Variable<'_>, &Test)| has(variable, matches!(test, Test::Unset));
        if way.tests.iter().any(contradicts) || way.pattern.variables().any(|variable| has(&variable, false)) {
            return false;
        }
        way.tests.iter().all(|(variable, test)| {
            let mut chosen = self.words.iter().filter(|word| std::ptr::eq(word.0, variable.node));
            chosen.all(|Word(_, word)| match test {
                Test::Equals(value) => value == word,
                Test::Passes(accepts) => accepts(&(*word).into()),
                Test::Set | Test::Unset => true,
            })
        })
    }

    fn follow<'t>(&self, row: &Row<'t>, way: &Way<'t>, pattern: &Pattern<'t>) -> Vec<Self> {
        let mut start = self.clone();
        start.elements.truncate(self.elements.len().saturating_sub(pattern.ups));
        pattern.segments.iter().fold(vec![start], |targets, segment| {
            let names = row.names(way, segment).unwrap_or_else(|| vec![("{}".to_owned(), Vec::new())]);
            let pairs = targets.iter().flat_map(|target| names.iter().map(move |name| (target, name)));
            pairs.filter_map(|(target, (name, words))| target.enter(segment, name, words)).collect()
        })
    }

    fn enter(&self, segment: &Segment<'_>, name: &str, words: &[Word]) -> Option<Self> {
        if words.iter().any(|word| self.words.iter().any(|chosen| chosen.0 == word.0 && chosen != word)) {
            return None;
        }
        let mut target = self.clone();
        let namespace = segment.namespace.as_ref().or(self.elements.last().map(|(namespace, ..)| namespace));
        let keys = segment.keys.iter().map(|(key, _)| (*key).to_owned()).collect();
        target.elements.push((namespace.cloned().unwrap_or_default(), name.to_owned(), keys));
        target.words.extend_from_slice(words);
        Some(target)
    }
}

fn collect_targets<'r, 't: 'r>(rows: impl IntoIterator<Item = &'r Row<'t>>, outer: &Target, found: &mut Vec<Target>) {
    for row in rows {
        let member = format!("{}.{}", outer.member, row.node.name()).trim_start_matches('.').to_owned();
        let here = Target { member, ..outer.clone() };
        if matches!(row.node.form, Form::Group) {
            collect_targets(&row.rows, &here, found);
        }
        for way in row.ways.iter().filter(|way| here.allows(way)) {
            let mut here = here.clone();
            for key in row.node.keys().filter(|key| !key.required && key.default.is_none() && key.routes.is_empty()) {
                let tested = way.tests.iter().filter(|(_, test)| !matches!(test, Test::Unset)).map(|(it, _)| *it);
                here.optional_keys.push((key, way.pattern.variables().chain(tested).any(|it| it.is(key))));
            }
            for (variable, test) in &way.tests {
                let words = variable.node.kind().and_then(Kind::words).unwrap_or_default();
                let word = words.iter().find(|word| matches!(test, Test::Equals(value) if value == **word));
                here.words.extend(word.map(|word| Word::new(variable.node, word)));
            }
            for target in here.follow(row, way, &way.pattern) {
                found.extend(way.companions.iter().flat_map(|companion| target.follow(row, way, companion)));
                collect_targets(row.rows_at(way), &target, found);
                found.push(target);
            }
        }
    }
}
