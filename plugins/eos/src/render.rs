//! From a document in the shape of intent to the lines that a device holds for it.

use std::collections::BTreeMap;

use linecard_sdk::table::Node;
use linecard_sdk::{Path, Step, Value};

use crate::config::Line;
use crate::pattern::{DISABLED, Pattern, Token, Variable};
use crate::rules::Rule;

/// A line as a table would have it.
#[derive(Default)]
pub(crate) struct Draft {
    pub(crate) text: String,
    /// What another command has to name to replace it.
    pub(crate) key: String,
    pub(crate) body: Option<String>,
    /// The command that takes it away. A mode that only leads somewhere has none.
    pub(crate) undo: Option<String>,
    /// It may be taken away only if the device holds nothing more in it.
    pub(crate) pruned: bool,
    /// It is taken away before it is given again, as the device would otherwise merge or refuse it.
    pub(crate) given_afresh: bool,
    /// The list entry that it is the line of.
    pub(crate) entry: Option<Step>,
    /// It is an entry of a list that is owned whole.
    pub(crate) is_whole: bool,
    pub(crate) is_mode: bool,
    /// In the order of the table.
    pub(crate) inner: Vec<Draft>,
    positions: BTreeMap<String, usize>,
}

#[derive(Default)]
pub(crate) struct Rendering {
    pub(crate) config: Draft,
    /// Each object with a line that could not be written, and the member that it lacks.
    pub(crate) wanting: Vec<(Path, String)>,
}

pub(crate) fn render(rules: &[Rule<'_>], document: &Value) -> Rendering {
    let mut rendering = Rendering::default();
    rules.iter().for_each(|rule| rendering.descend(rule, &mut vec![document]));
    rendering
}

/// The objects along a rule's chain, and for a list of values the item that has its turn.
#[derive(Clone, Copy)]
struct Values<'a> {
    objects: &'a [&'a Value],
    item: Option<&'a Value>,
}

impl Rendering {
    fn descend(&mut self, rule: &Rule<'_>, objects: &mut Vec<&Value>) {
        let Some(node) = rule.chain.get(objects.len() - 1) else { return self.lines(rule, objects) };
        let Some(value) = objects.last().and_then(|object| object.get(node.name())) else { return };
        for object in value.as_array().map_or(std::slice::from_ref(value), Vec::as_slice) {
            objects.push(object);
            self.descend(rule, objects);
            objects.pop();
        }
    }

    fn lines(&mut self, rule: &Rule<'_>, objects: &[&Value]) {
        let values = Values { objects, item: None };
        let is_said = |leaf: &Variable<'_>| {
            values.given(leaf).is_some_and(|it| leaf.node.is_set(Some(it)) || !it.is_boolean() && !it.is_array())
        };
        if !rule.leaves.is_empty() && !rule.leaves.iter().any(is_said) {
            return;
        }
        let items = rule.command.tokens.iter().find_map(|token| match token {
            Token::Value(it) => values.given(it)?.as_array(),
            Token::Optional(inner) if let [Token::Value(it)] = &inner[..] => values.given(it)?.as_array(),
            _ => None,
        });
        let turns: Vec<_> = items.map_or(vec![None], |items| items.iter().map(Some).collect());
        if let Err(name) = turns.into_iter().try_for_each(|item| self.line(rule, Values { item, ..values })) {
            let step =
                |(node, object): (&&Node, &&Value)| Step::entry(node.name(), node.keys().map(Node::name), object);
            self.wanting.push((rule.chain.iter().zip(objects.iter().skip(1)).map(step).collect(), name));
        }
    }

    fn line(&mut self, rule: &Rule<'_>, values: Values<'_>) -> Result<(), String> {
        let Rule { command, switch, .. } = rule;
        let key = values.fill(command.key())?;
        let is_off = match switch {
            Some(switch) => switch.node.to_device(values.get(switch).ok_or(switch.name)?) == "false",
            None => {
                command.can_be_disabled
                    && rule.leaves.iter().any(|it| values.given(it).is_some_and(|it| it == DISABLED))
            }
        };
        let text = if is_off { format!("no {key}") } else { values.fill(&command.tokens)? };
        let modes = rule.modes.iter().map(|mode| Ok((mode, values.fill(mode.key())?, values.fill(&mode.tokens)?)));
        let mode = modes.collect::<Result<Vec<_>, String>>()?.into_iter().fold(&mut self.config, Draft::enter_mode);

        let list = rule.chain.last().filter(|_| rule.leaves.is_empty());
        let is_permanent = list.zip(values.objects.last()).is_some_and(|(list, entry)| list.is_permanent(entry));
        let undo = match key.strip_prefix("no ") {
            Some(positive) if command.can_be_disabled => format!("default {positive}"),
            Some(positive) => positive.to_owned(),
            None if switch.is_some() || command.can_be_disabled => format!("default {key}"),
            None => format!("no {key}"),
        };
        let has_clauses = command.tokens.iter().flat_map(Token::variables).count()
            > command.key().iter().flat_map(Token::variables).count() + 1;
        let line = mode.enter(key, text);
        line.body = command.body.and_then(|it| Some(values.get(&it)?.as_str()?.trim_end().to_owned()));
        line.undo = Some(undo).filter(|_| !is_permanent);
        line.pruned = command.pruned;
        line.is_mode |= command.pruned || list.is_some_and(|list| opens_a_mode(list.members()));
        line.entry =
            list.zip(values.objects.last()).map(|(it, entry)| Step::entry(it.name(), it.keys().map(Node::name), entry));
        line.is_whole = list.is_some_and(|list| list.is_leaf());
        line.given_afresh = has_clauses || line.is_whole;
        Ok(())
    }
}

/// Whether any of an entry's members has a line inside the entry's.
fn opens_a_mode(members: &[Node]) -> bool {
    members.iter().any(|member| match member.routes().first() {
        Some(route) if !route.path.is_empty() => !route.path.starts_with(".."),
        _ => opens_a_mode(member.members()),
    })
}

impl Values<'_> {
    fn given(&self, variable: &Variable<'_>) -> Option<&Value> {
        variable.name.split('.').try_fold(*self.objects.get(variable.depth)?, |object, name| object.get(name))
    }

    fn get<'v>(&'v self, variable: &Variable<'v>) -> Option<&'v Value> {
        self.given(variable).or(variable.node.hidden_default())
    }

    /// Fails with the name of a member that it needs.
    fn fill(&self, tokens: &[Token<'_>]) -> Result<String, String> {
        let mut words = Vec::new();
        for token in tokens {
            match token {
                Token::Word(word) => words.push((*word).to_owned()),
                Token::Value(it) => {
                    let value = self.get(it).ok_or(it.name)?;
                    words.push(it.node.to_device(self.item.filter(|_| value.is_array()).unwrap_or(value)));
                }
                Token::Items(it) => {
                    words.extend(
                        self.get(it)
                            .and_then(Value::as_array)
                            .ok_or(it.name)?
                            .iter()
                            .map(|item| it.node.to_device(item)),
                    );
                }
                Token::Optional(inner) if token.variables().iter().any(|it| it.node.is_set(self.given(it))) => {
                    words.push(self.fill(inner)?);
                }
                Token::Optional(_) | Token::Flag(_) | Token::Equals => {}
            }
        }
        words.retain(|word| !word.is_empty());
        Ok(words.join(" "))
    }
}

impl Draft {
    pub(crate) fn get(&self, key: &str) -> Option<&Self> {
        self.inner.get(*self.positions.get(key)?)
    }

    fn enter(&mut self, key: String, text: String) -> &mut Self {
        let position = *self.positions.entry(key.clone()).or_insert(self.inner.len());
        if position == self.inner.len() {
            self.inner.push(Self { text, key, ..Self::default() });
        }
        &mut self.inner[position]
    }

    fn enter_mode(&mut self, (pattern, key, text): (&Pattern<'_>, String, String)) -> &mut Self {
        let mode = self.enter(key, text);
        mode.is_mode = true;
        if pattern.pruned {
            (mode.pruned, mode.undo) = (true, Some(format!("no {}", mode.key)));
        }
        mode
    }

    /// As a device would print it.
    pub(crate) fn to_line(&self) -> Line {
        Line { inner: self.inner.iter().map(Self::to_line).collect(), body: self.body.clone(), ..Line::new(&self.text) }
    }
}
