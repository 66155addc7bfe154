//! From a running configuration to a document in the shape of intent.

use std::collections::BTreeMap;

use linecard_sdk::table::Node;
use linecard_sdk::{Path, State, Step, Unmodelled, Value, json};

use crate::config::Line;
use crate::pattern::{Bindings, DISABLED, Pattern, Token, unify};
use crate::rules::Rule;

pub(crate) fn read(rules: &[Rule<'_>], config: &Line, name_unmodelled: bool) -> State {
    let mut reader = Reader { document: json!({}), positions: BTreeMap::new(), entries: Vec::new() };
    for rule in rules {
        reader.search(rule, &rule.modes, config, &mut Bindings::new());
    }
    let entries = reader.entries.iter().filter(|_| name_unmodelled);
    State { unmodelled: entries.flat_map(Entry::unmodelled).collect(), config: reader.document }
}

struct Reader<'c> {
    document: Value,
    /// The place of each entry in its list.
    positions: BTreeMap<Path, usize>,
    entries: Vec<Entry<'c>>,
}

/// The line of an entry, and the mode that it is in.
struct Entry<'c> {
    path: Path,
    line: &'c Line,
    mode: &'c Line,
}

impl Entry<'_> {
    /// What removing the line would take along.
    fn unmodelled(&self) -> Vec<Unmodelled> {
        let subject = self
            .line
            .words
            .get(..2)
            .filter(|it| matches!(it, [first, _] if first == "neighbor" || first == "username"));
        let dependents =
            subject.into_iter().flat_map(|it| self.mode.inner.iter().filter(|line| line.words.starts_with(it)));
        let mut names = Vec::new();
        self.line.inner.iter().chain(dependents).for_each(|line| line.add_unread("", &mut names));
        names.into_iter().map(|name| Unmodelled { within: self.path.clone(), name }).collect()
    }
}

impl<'c> Reader<'c> {
    fn search<'t>(&mut self, rule: &Rule<'t>, modes: &[Pattern<'t>], mode: &'c Line, bindings: &mut Bindings<'t>) {
        let known = bindings.len();
        for line in &mode.inner {
            match modes.split_first() {
                Some((first, rest)) if unify(&first.tokens, &line.words, bindings) => {
                    line.visited.set(true);
                    self.search(rule, rest, line, bindings);
                }
                None if is_command(rule, line, bindings) => {
                    line.visited.set(true);
                    let says_more =
                        |leaf: &Node| bindings.iter().any(|(it, value)| it.is(leaf) && leaf.is_set(Some(value)));
                    if rule.leaves.is_empty() {
                        let path = self.store(rule, bindings);
                        self.entries.push(Entry { path, line, mode });
                    } else if rule.leaves.iter().any(|leaf| says_more(leaf.node)) {
                        self.store(rule, bindings);
                    }
                }
                _ => {}
            }
            bindings.truncate(known);
        }
    }

    /// Adds what a line says, and gives the way to its object.
    fn store(&mut self, rule: &Rule<'_>, bindings: &Bindings<'_>) -> Path {
        let (mut object, mut path) = (&mut self.document, Path::new());
        assign(object, 0, bindings);
        for (depth, node) in (1..).zip(&rule.chain) {
            let key = |key: &Node| {
                let bound = bindings.iter().find(|(it, _)| it.is(key)).map(|(_, value)| value);
                Some((key.name().to_owned(), bound.or(key.hidden_default())?.clone()))
            };
            let keys = Value::from_iter(node.keys().filter_map(key));
            path.push(Step::entry(node.name(), node.keys().map(Node::name), &keys));
            object = &mut object[node.name()];
            if node.is_list() {
                let count = object.as_array().map_or(0, Vec::len);
                let position = *self.positions.entry(path.clone()).or_insert(count);
                if position == count {
                    push(object, keys);
                }
                object = &mut object[position];
            }
            assign(object, depth, bindings);
        }
        path
    }
}

fn is_command<'t>(rule: &Rule<'t>, line: &Line, bindings: &mut Bindings<'t>) -> bool {
    let Rule { command, switch, leaves, .. } = rule;
    if unify(&command.tokens, &line.words, bindings) {
        bindings.extend(switch.and_then(|switch| Some((switch, switch.node.parse_device("true")?))));
        let body =
            command.body.zip(line.body.as_deref()).and_then(|(it, body)| Some((it, it.node.parse_device(body)?)));
        bindings.extend(body);
        // A value may be spelled as no word at all.
        let unspoken = command.tokens.iter().filter(|it| matches!(it, Token::Optional(_))).flat_map(Token::variables);
        for variable in unspoken.filter(|it| !bindings.iter().any(|(bound, _)| bound.is(it.node))).collect::<Vec<_>>() {
            bindings.extend(variable.node.parse_device("").map(|value| (variable, value)));
        }
        return true;
    }
    let disabled = leaves.first().filter(|_| command.can_be_disabled).map(|it| (*it, DISABLED));
    let off =
        switch.map(|it| (it, "false")).or(disabled).and_then(|(it, word)| Some((it, it.node.parse_device(word)?)));
    let negated = line.words.split_first().filter(|(no, _)| *no == "no" && off.is_some());
    let is_off = negated.is_some_and(|(_, words)| unify(command.key(), words, bindings));
    bindings.extend(off.filter(|_| is_off));
    is_off
}

fn assign(object: &mut Value, depth: usize, bindings: &Bindings<'_>) {
    for (variable, value) in bindings.iter().filter(|(it, value)| it.depth == depth && it.node.is_set(Some(value))) {
        let slot = variable.name.split('.').fold(&mut *object, |object, name| &mut object[name]);
        if variable.node.kind().is_some_and(|kind| kind.is_many()) && !value.is_array() {
            push(slot, value.clone());
        } else {
            *slot = value.clone();
        }
    }
}

fn push(list: &mut Value, item: Value) {
    match list {
        Value::Array(items) => items.push(item),
        _ => *list = json!([item]),
    }
}
