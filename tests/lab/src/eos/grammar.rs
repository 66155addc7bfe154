//! The command table: which commands each mode takes, and their habits.

use std::collections::BTreeMap;
use std::sync::LazyLock;

use super::pattern::Pattern;

pub(super) type Mode = &'static [Rule];

static TOP: LazyLock<Vec<Rule>> = LazyLock::new(|| {
    let is_command = |line: &&str| !line.is_empty() && !line.starts_with('#');
    let lines: Vec<_> = include_str!("commands.txt").lines().filter(is_command).collect();
    let (blocks, commands): (Vec<_>, Vec<_>) = sections(&lines).partition(|(head, _)| head.ends_with(':'));
    let blocks = blocks.into_iter().map(|(name, body)| (name.trim_end_matches(':'), body)).collect();
    rules(commands, &blocks)
});

pub(super) fn top() -> Mode {
    &TOP
}

pub(super) struct Rule {
    pattern: Pattern,
    habits: Vec<&'static str>,
    pub inner: Vec<Rule>,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Verb {
    Set,
    No,
    Default,
}

/// A command that a mode has understood.
pub(super) struct Command {
    pub rule: &'static Rule,
    /// The rule's place in its mode.
    pub rank: usize,
    pub verb: Verb,
    pub key: String,
    pub value: String,
}

impl Rule {
    pub(super) fn is(&self, habit: &str) -> bool {
        self.habits.contains(&habit)
    }

    pub(super) fn arguments(&self, habit: &'static str) -> impl Iterator<Item = &str> {
        self.habits.iter().filter_map(move |it| it.strip_prefix(habit)?.strip_prefix(' '))
    }
}

pub(super) fn understand(mode: Mode, line: &str) -> Option<Command> {
    let words: Vec<&str> = line.split_whitespace().collect();
    let read = |verb, words: &[&str]| {
        mode.iter().enumerate().find_map(|(rank, rule)| {
            let (key, value) = rule.pattern.read(words, verb != Verb::Set)?.key_and_value();
            Some(Command { rule, rank, verb, key, value })
        })
    };
    read(Verb::Set, &words).or_else(|| match words.split_first()? {
        (&"no", rest) => read(Verb::No, rest),
        (&"default", rest) => read(Verb::Default, rest),
        _ => None,
    })
}

type Section<'l> = (&'static str, &'l [&'static str]);

/// Each of the outermost lines, with those indented under it.
fn sections<'l>(lines: &'l [&'static str]) -> impl Iterator<Item = Section<'l>> {
    let indent = |line: &str| line.len() - line.trim_start().len();
    let outermost = lines.first().map_or(0, |line| indent(line));
    lines.chunk_by(move |_, next| indent(next) > outermost).map(|section| (section[0].trim_start(), &section[1..]))
}

fn rules<'l>(commands: Vec<Section<'l>>, blocks: &BTreeMap<&str, &'l [&'static str]>) -> Vec<Rule> {
    let mut found = Vec::new();
    for (head, body) in commands {
        if let Some(block) = blocks.get(head) {
            found.extend(rules(sections(block).collect(), blocks));
            continue;
        }
        let (pattern, habits) = head.split_once(" # ").unwrap_or((head, ""));
        let inner = rules(sections(body).collect(), blocks);
        found.push(Rule { pattern: Pattern::new(pattern), habits: habits.split(", ").collect(), inner });
    }
    found
}
