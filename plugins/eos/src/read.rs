//! From a running configuration to a document in the shape of intent.

use std::collections::BTreeMap;

use linecard_sdk::table::Node;
use linecard_sdk::{Path, State, Step, Unmodelled, Value, json};

use crate::config::Line;
use crate::pattern::{Bindings, DISABLED, Pattern, Token, unify};
use crate::rules::Rule;

/// Stands for the value in a line that cannot be read, and equals no intent.
const UNREADABLE: &str = "(unreadable)";

pub(crate) fn read(rules: &[Rule<'_>], config: &Line, name_unmodelled: bool) -> State {
    let (mut reader, mut unknowns) = (Reader::default(), Reader::default());
    for rule in rules {
        in_each_mode(&rule.modes, config, &mut Bindings::new(), &mut |mode, known| reader.search(rule, mode, known));
    }
    for rule in rules.iter().filter(|rule| rule.command.key().len() < rule.command.tokens.len()) {
        let reader = if rule.leaves.is_empty() { &mut reader } else { &mut unknowns };
        in_each_mode(&rule.modes, config, &mut Bindings::new(), &mut |mode, known| reader.guess(rule, mode, known));
    }
    let entries = reader.entries.iter().filter(|_| name_unmodelled);
    let unmodelled = entries.flat_map(Entry::unmodelled).collect();
    let mut config = if reader.document.is_null() { json!({}) } else { reader.document };
    if !unknowns.document.is_null() {
        config[State::DEFAULTS] = unknowns.document;
    }
    State { unmodelled, config }
}

fn in_each_mode<'t, 'c>(
    modes: &[Pattern<'t>],
    mode: &'c Line,
    bindings: &mut Bindings<'t>,
    visit: &mut impl FnMut(&'c Line, &mut Bindings<'t>),
) {
    let Some((first, rest)) = modes.split_first() else { return visit(mode, bindings) };
    let known = bindings.len();
    for line in &mode.inner {
        if unify(&first.tokens, &line.words, bindings) {
            line.visited.set(true);
            in_each_mode(rest, line, bindings, visit);
        }
        bindings.truncate(known);
    }
}

#[derive(Default)]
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
        let itself = Some(self.line).filter(|line| line.is_strange.get());
        self.line.inner.iter().chain(itself).chain(dependents).for_each(|line| line.add_unread("", &mut names));
        names.into_iter().map(|name| Unmodelled { within: self.path.clone(), name }).collect()
    }
}

impl<'c> Reader<'c> {
    fn search<'t>(&mut self, rule: &Rule<'t>, mode: &'c Line, bindings: &mut Bindings<'t>) {
        let known = bindings.len();
        for line in &mode.inner {
            if is_command(rule, line, bindings) {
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
            bindings.truncate(known);
        }
    }

    /// Finds the rule's command in a form that no rule has read. Its entry exists, and its leaves are not at their defaults.
    fn guess<'t>(&mut self, rule: &Rule<'t>, mode: &'c Line, bindings: &mut Bindings<'t>) {
        let known = bindings.len();
        for line in mode.inner.iter().filter(|line| !line.visited.get()) {
            let splits = (1..=line.words.len()).map(|count| line.words.split_at(count));
            let mut splits = splits.filter(|(key, _)| unify(rule.command.key(), key, bindings));
            let is_read = |key: &[String]| {
                let is_whole = |other: &Line| is_command(rule, other, &mut Bindings::new());
                mode.inner.iter().any(|other| other.words.starts_with(key) && is_whole(other))
            };
            if splits.next().is_some_and(|(key, rest)| !is_read(key) && could_go_on(rule, rest)) {
                line.is_strange.set(true);
                let unbound = rule.leaves.iter().filter(|leaf| !bindings.iter().any(|(it, _)| it.is(leaf.node)));
                bindings.extend(unbound.map(|leaf| (*leaf, UNREADABLE.into())).collect::<Vec<_>>());
                let path = self.store(rule, bindings);
                self.entries.push(Entry { path, line, mode });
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

/// Tells another value of a command, as in `switchport mode trunk phone`, from another command, as in `lacp timer multiplier 5`.
fn could_go_on(rule: &Rule<'_>, rest: &[String]) -> bool {
    let takes = |word: &String| rule.leaves.iter().any(|leaf| leaf.node.parse_device(word).is_some());
    rule.leaves.is_empty() || rest.len() == 1 || rest.first().is_some_and(takes)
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
