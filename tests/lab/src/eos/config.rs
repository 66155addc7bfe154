//! A configuration: lines inside modes, and the text that `show running-config` makes of them.

use std::collections::BTreeSet;
use std::iter::Peekable;

use super::grammar::{self, Command, Mode, Verb};
use super::values;

const INDENT: &str = "   ";

/// A line, with what is inside it if it is a mode. The whole configuration is one with no text.
#[derive(Clone, Default, PartialEq, Eq)]
pub(super) struct Line {
    pub text: String,
    /// What another command has to name to replace it.
    pub key: String,
    /// Lines are printed in this order. One that was loaded and is not in the command table has none.
    rank: Option<usize>,
    fades: bool,
    pub inner: Vec<Line>,
}

impl Line {
    pub(super) fn of(command: &Command) -> Self {
        let Command { rule, rank, verb, key, value } = command;
        let text = if *verb == Verb::No { format!("no {key}") } else { format!("{key} {value}").trim_end().to_owned() };
        Self { text, key: key.clone(), rank: Some(*rank), fades: rule.is("fades"), inner: Vec::new() }
    }

    pub(super) fn get(&self, key: &str) -> Option<&Self> {
        self.inner.iter().find(|line| line.key == key)
    }

    pub(super) fn get_mut(&mut self, key: &str) -> Option<&mut Self> {
        self.inner.iter_mut().find(|line| line.key == key)
    }

    pub(super) fn has(&self, text: &str) -> bool {
        self.inner.iter().any(|line| line.text == text)
    }

    /// What follows the key.
    pub(super) fn value(&self) -> &str {
        self.text.strip_prefix(&self.key).unwrap_or_default().trim_start()
    }

    pub(super) fn remove(&mut self, is_unwanted: impl Fn(&Self) -> bool) {
        self.inner.retain(|line| !is_unwanted(line));
    }

    /// Adds a line in its place, or replaces the text of the one with its key.
    pub(super) fn put(&mut self, line: Self, is_listed: bool) {
        if let Some(held) = self.get_mut(&line.key) {
            held.text = line.text;
            return;
        }
        let comes_later = |other: &Self| match other.rank.cmp(&line.rank) {
            std::cmp::Ordering::Equal => !is_listed && natural(&other.key) > natural(&line.key),
            order => order.is_gt(),
        };
        let place = self.inner.iter().position(comes_later).unwrap_or(self.inner.len());
        self.inner.insert(place, line);
    }

    /// Takes any text, and keeps its lines as they are.
    pub(super) fn parse(text: &str) -> Self {
        let mut inner = Vec::new();
        for line in parse_mode(&mut text.lines().peekable(), grammar::top(), None) {
            match line.text.strip_prefix("vlan ").and_then(values::numbers) {
                None => inner.push(line),
                Some(ids) => inner.extend(ids.iter().map(|id| Self {
                    inner: line.inner.clone(),
                    ..Self::loaded(&format!("vlan {id}"), grammar::top()).0
                })),
            }
        }
        Self { inner, ..Self::default() }
    }

    fn loaded(text: &str, mode: Mode) -> (Self, Mode) {
        match grammar::understand(mode, text) {
            Some(command) => (Self { text: text.to_owned(), ..Self::of(&command) }, &command.rule.inner),
            None => (Self::verbatim(text), &[]),
        }
    }

    pub(super) fn verbatim(text: &str) -> Self {
        Self { text: text.to_owned(), key: text.to_owned(), ..Self::default() }
    }

    pub(super) fn print(&self) -> String {
        let mut text = String::new();
        for line in self.as_shown().inner.iter().filter(|line| line.is_shown()) {
            if line.key.starts_with("banner ") {
                let body: String = line.inner.iter().map(|it| format!("{}\n", it.text)).collect();
                text += &format!("{}\n{body}EOF\n", line.text);
            } else {
                line.print_into(&mut text, 0);
            }
            text += "!\n";
        }
        text + "end\n"
    }

    pub(super) fn changes_to(&self, other: &Self, indent: &str) -> String {
        let (mut changes, nothing, deeper) = (String::new(), Self::default(), format!("{indent}{INDENT}"));
        for gone in self.inner.iter().filter(|line| !other.has(&line.text)) {
            changes += &format!("-{indent}{}\n{}", gone.text, gone.changes_to(&nothing, &deeper));
        }
        for line in &other.inner {
            let held = self.inner.iter().find(|held| held.text == line.text);
            let inside = held.unwrap_or(&nothing).changes_to(line, &deeper);
            if held.is_none() || !inside.is_empty() {
                changes += &format!("{}{indent}{}\n{inside}", if held.is_none() { '+' } else { ' ' }, line.text);
            }
        }
        changes
    }

    fn is_shown(&self) -> bool {
        !self.fades || self.inner.iter().any(Self::is_shown)
    }

    fn print_into(&self, text: &mut String, depth: usize) {
        if depth > 0 && !self.inner.is_empty() {
            *text += &format!("{}!\n", INDENT.repeat(depth));
        }
        *text += &format!("{}{}\n", INDENT.repeat(depth), self.text);
        self.inner.iter().filter(|line| line.is_shown()).for_each(|line| line.print_into(text, depth + 1));
    }

    /// With the few defaults that are always printed, and with VLANs that are alike on one line.
    fn as_shown(&self) -> Self {
        let mut shown = self.clone();
        let vrfs = self.inner.iter().filter_map(|line| line.key.strip_prefix("vrf instance "));
        let always = ["spanning-tree mode mstp".to_owned(), "no ip routing".to_owned()];
        for text in always.into_iter().chain(vrfs.map(|vrf| format!("no ip routing vrf {vrf}"))) {
            shown.supply(&text, grammar::top());
        }
        if let Some(vxlan) = shown.get_mut("interface Vxlan1") {
            vxlan.supply("vxlan udp-port 4789", Self::loaded("interface Vxlan1", grammar::top()).1);
        }
        shown.remove(|line| line.text == "vlan 1" && line.inner.is_empty());
        let id = |line: &Self| line.key.strip_prefix("vlan ")?.parse::<u16>().ok();
        let runs = shown.inner.chunk_by(|one, next| id(one).and(id(next)).is_some() && one.inner == next.inner);
        let merged = runs.map(|run| match run.iter().filter_map(id).collect::<BTreeSet<_>>() {
            ids if ids.is_empty() => run[0].clone(),
            ids => Self { text: format!("vlan {}", values::ranges(&ids)), ..run[0].clone() },
        });
        Self { inner: merged.collect(), ..Self::default() }
    }

    fn supply(&mut self, text: &str, mode: Mode) {
        let (line, _) = Self::loaded(text, mode);
        if self.get(&line.key).is_none() {
            self.put(line, false);
        }
    }
}

fn parse_mode<'t>(lines: &mut Peekable<impl Iterator<Item = &'t str>>, mode: Mode, outer: Option<usize>) -> Vec<Line> {
    let indent = |line: &str| line.len() - line.trim_start().len();
    let is_noise = |line: &str| line.trim().is_empty() || line.trim_start().starts_with('!') || line == "end";
    let mut found = Vec::new();
    while let Some(text) = lines.next_if(|line| is_noise(line) || Some(indent(line)) > outer) {
        if is_noise(text) {
            continue;
        }
        let (mut line, inner) = Line::loaded(text.trim(), mode);
        line.inner = match text.starts_with("banner ") {
            true => lines.by_ref().take_while(|line| *line != "EOF").map(Line::verbatim).collect(),
            false => parse_mode(lines, inner, Some(indent(text))),
        };
        found.push(line);
    }
    found
}

/// Orders `Ethernet2` before `Ethernet10`.
fn natural(text: &str) -> Vec<(usize, &[u8])> {
    let runs = text.as_bytes().chunk_by(|one, next| one.is_ascii_digit() == next.is_ascii_digit());
    runs.map(|run| (if run[0].is_ascii_digit() { run.len() } else { 0 }, run)).collect()
}
