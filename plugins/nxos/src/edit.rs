//! The bodies that turn one tree of objects into another.

use std::collections::{BTreeMap, BTreeSet};

use linecard_sdk::{Path, Value, json};

use crate::object::{Object, UNSET};
use crate::render::{Draft, Name, Setting, Source};
use crate::table::Companion;

/// Words that stand for an empty list.
const NO_WORDS: [&str; 3] = ["", "none", "unspecified"];

type Attributes = BTreeMap<&'static str, String>;

/// One mention of an object.
pub(crate) struct Write {
    /// The way to it from `sys`.
    pub(crate) at: Vec<Name>,
    pub(crate) attributes: Attributes,
    phase: Phase,
}

/// A device wants an interface before its addresses and protocols, and those gone before the interface changes.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Phase {
    Detach,
    Basic,
    Attach,
}

pub(crate) struct Edit {
    pub(crate) writes: Vec<Write>,
    /// Whether it depends on what else the device holds.
    pub(crate) consults_device: bool,
}

pub(crate) fn between(before: &Draft<'_>, after: &Draft<'_>, held: Option<&Object>) -> Edit {
    let mut read_back = Vec::new();
    add_secrets(before, &mut read_back);
    let mut editor = Editor { edit: Edit { writes: Vec::new(), consults_device: false }, at: Vec::new(), read_back };
    editor.object(Some(before), Some(after), held);
    editor.edit
}

fn add_secrets<'d>(draft: &'d Draft<'_>, secrets: &mut Vec<(&'d Path, &'d str)>) {
    secrets.extend(draft.settings.values().filter_map(|it| Some((it.secret.as_ref()?, it.value.as_str()))));
    draft.children.values().for_each(|child| add_secrets(child, secrets));
}

struct Editor<'d> {
    edit: Edit,
    at: Vec<Name>,
    /// Secrets as the device returned them, which is not as it takes them.
    read_back: Vec<(&'d Path, &'d str)>,
}

impl Editor<'_> {
    fn object(&mut self, old: Option<&Draft<'_>>, new: Option<&Draft<'_>>, held: Option<&Object>) {
        let basic = self.at.is_empty() || old.iter().chain(&new).any(|draft| draft.basic);
        match (old, new) {
            (Some(old), None) if self.goes(old, held) => return self.mention(status("deleted"), basic, true),
            (Some(old), Some(new)) if new.whole && is_same(old, new) => return,
            (Some(_), Some(new)) if new.whole => {
                self.mention(status("replaced"), basic, false);
                return self.object(None, Some(new), None);
            }
            _ => {}
        }
        let blank = Draft::default();
        let attributes = self.attributes(old, new.unwrap_or(&blank), held);
        let (old_children, new_children) = (&old.unwrap_or(&blank).children, &new.unwrap_or(&blank).children);
        if !attributes.is_empty() || old.is_none() && new_children.is_empty() {
            let only_unsets = old.is_some() && attributes.values().all(|value| value == UNSET);
            self.mention(attributes, basic, only_unsets);
        }
        let leaving = old_children.keys().filter(|name| !new_children.contains_key(name));
        for name in leaving.chain(new_children.keys()) {
            self.at.push(name.clone());
            self.object(old_children.get(name), new_children.get(name), held.and_then(|held| child_of(held, name)));
            self.at.pop();
        }
    }

    fn goes(&mut self, old: &Draft<'_>, held: Option<&Object>) -> bool {
        self.edit.consults_device |= old.pruned && !old.owned;
        let naming = self.at.last().map_or(&[][..], |name| &name.naming);
        old.owned || old.pruned && held.is_some_and(|held| holds_no_more(held, old, naming))
    }

    fn mention(&mut self, attributes: Attributes, basic: bool, is_removal: bool) {
        let phase = match (basic, is_removal) {
            (true, _) => Phase::Basic,
            (false, true) => Phase::Detach,
            (false, false) => Phase::Attach,
        };
        self.edit.writes.push(Write { at: self.at.clone(), attributes, phase });
    }

    fn attributes(&mut self, old: Option<&Draft<'_>>, new: &Draft<'_>, held: Option<&Object>) -> Attributes {
        let (mut attributes, mut lists) = (Attributes::new(), BTreeMap::<&'static str, WordList<'_>>::new());
        let mut companions = Vec::new();
        for (name, setting) in new.settings.iter().filter(|(name, it)| self.is_due(old, name, it)) {
            attributes.insert(name, setting.value.clone());
            companions.extend(setting.with.iter().map(|companion| (companion, true)));
        }
        let lasting = || new.settings.iter().filter(|(_, it)| it.source != Source::Initial);
        for (name, setting) in old.iter().flat_map(|old| &old.settings) {
            if setting.source != Source::Initial && !setting.permanent && lasting().all(|(other, _)| other != name) {
                attributes.entry(name).or_insert_with(|| UNSET.into());
                let is_unwanted = |companion: &&Companion| lasting().all(|(_, it)| !it.with.contains(companion));
                companions.extend(setting.with.iter().filter(is_unwanted).map(|companion| (companion, false)));
            }
        }
        for (companion, is_wanted) in companions {
            match *companion {
                Companion::Value(name, _) if new.settings.contains_key(name) => {}
                Companion::Value(name, value) => {
                    attributes.entry(name).or_insert_with(|| if is_wanted { value } else { UNSET }.into());
                }
                Companion::Word(name, word) => lists.entry(name).or_default().change(word, is_wanted, is_wanted),
            }
        }
        add_flags(old, new, &mut lists);
        self.edit.consults_device |= !lists.is_empty();
        attributes
            .extend(lists.into_iter().map(|(name, list)| (name, list.applied_to(held.and_then(|it| it.value(name))))));
        attributes
    }

    fn is_due(&self, old: Option<&Draft<'_>>, name: &str, setting: &Setting<'_>) -> bool {
        let earlier = old.and_then(|old| old.settings.get(name));
        let is_read_back = setting.secret.as_ref().is_some_and(|leaf| self.read_back.contains(&(leaf, &setting.value)));
        setting.resent
            || match setting.source {
                Source::Initial => old.is_none(),
                Source::Implied => earlier.is_none_or(|it| it.value != setting.value),
                Source::Intent if is_read_back => false,
                Source::Intent => earlier.is_none_or(|it| it.source != Source::Intent || it.value != setting.value),
            }
    }
}

fn add_flags<'t>(old: Option<&Draft<'t>>, new: &Draft<'t>, lists: &mut BTreeMap<&'static str, WordList<'t>>) {
    let flag = |draft: Option<&Draft<'_>>, name: &str, word: &str| Some(draft?.flags.get(name)?.get(word)?.1);
    for (name, words) in old.iter().flat_map(|old| &old.flags).chain(&new.flags) {
        for (word, (row, _)) in words {
            let wanted = flag(Some(new), name, word);
            if wanted != flag(old, name, word) {
                let list = lists.entry(name).or_default();
                list.usual = &row.marks.usual;
                list.change(word, wanted.unwrap_or(row.marks.usual.contains(word)), wanted.is_some());
            }
        }
    }
}

/// Changes to a property that is a list of words. The other words in it stay.
#[derive(Default)]
struct WordList<'t> {
    changes: BTreeMap<&'static str, bool>,
    usual: &'t [&'static str],
    /// Whether intent asks for a change, as opposed to letting go of a word.
    is_asked: bool,
}

impl WordList<'_> {
    fn change(&mut self, word: &'static str, is_in: bool, is_asked: bool) {
        if is_asked || !self.changes.contains_key(word) {
            self.changes.insert(word, is_in);
        }
        self.is_asked |= is_asked;
    }

    fn applied_to(&self, held: Option<&str>) -> String {
        let usual: BTreeSet<&str> = self.usual.iter().copied().collect();
        let mut words = held.map_or_else(|| usual.clone(), |held| held.split(',').collect());
        words.retain(|word| !NO_WORDS.contains(word) && !self.changes.contains_key(word));
        words.extend(self.changes.iter().filter(|(_, is_in)| **is_in).map(|(word, _)| word));
        if words == usual && !self.is_asked { UNSET.into() } else { Vec::from_iter(words).join(",") }
    }
}

fn status(status: &str) -> Attributes {
    [("status", status.to_owned())].into()
}

fn child_of<'o>(parent: &'o Object, name: &Name) -> Option<&'o Object> {
    let first = name.naming.first().map(|(property, value)| (*property, value.as_str()));
    let has_name = |child: &&Object| name.naming.iter().skip(1).all(|(it, value)| child.value(it) == Some(value));
    parent.find(name.class, first).into_iter().find(has_name)
}

/// Whether all that a device holds in an object is in the draft.
fn holds_no_more(held: &Object, draft: &Draft<'_>, naming: &[(&str, String)]) -> bool {
    let is_known = |name: &str| {
        let mut companions = draft.settings.values().flat_map(|setting| setting.with);
        naming.iter().any(|(it, _)| *it == name)
            || draft.settings.contains_key(name)
            || draft.flags.contains_key(name)
            || companions.any(|(Companion::Value(it, _) | Companion::Word(it, _))| *it == name)
    };
    let known: Vec<_> =
        draft.children.iter().filter_map(|(name, it)| Some((child_of(held, name)?, it, name))).collect();
    let is_ours = |(class, child): (&str, &Object)| match known.iter().find(|(it, ..)| std::ptr::eq(*it, child)) {
        Some((_, draft, name)) => draft.owned || holds_no_more(child, draft, &name.naming),
        None => child.is_blank(class),
    };
    held.settings().all(|(name, _)| is_known(name)) && held.children().all(is_ours)
}

fn is_same(one: &Draft<'_>, other: &Draft<'_>) -> bool {
    let said = |draft: &Draft<'_>| {
        let settings = draft.settings.iter().filter(|(_, it)| !it.at_default);
        settings.map(|(name, it)| (*name, it.value.clone())).collect::<Vec<_>>()
    };
    let mut children = one.children.values().zip(other.children.values());
    said(one) == said(other)
        && one.children.keys().eq(other.children.keys())
        && children.all(|(one, other)| is_same(one, other))
}

impl Edit {
    /// One for each request.
    pub(crate) fn bodies(&self) -> Vec<Value> {
        let is_phased = self.writes.iter().any(|write| write.phase == Phase::Basic);
        let mut bodies = BTreeMap::<Phase, Body<'_>>::new();
        for write in &self.writes {
            let system = bodies.entry(if is_phased { write.phase } else { Phase::Basic }).or_default();
            write.at.iter().fold(system, Body::child).attributes.extend(&write.attributes);
        }
        bodies.values().map(|body| body.to_json(&Name { class: "topSystem", naming: Vec::new() })).collect()
    }
}

/// An object in a request, which may mention it only once.
#[derive(Default)]
struct Body<'e> {
    attributes: BTreeMap<&'e &'static str, &'e String>,
    /// Each with its place in the order.
    children: BTreeMap<&'e Name, (usize, Body<'e>)>,
}

impl<'e> Body<'e> {
    fn child(&mut self, name: &'e Name) -> &mut Self {
        let count = self.children.len();
        &mut self.children.entry(name).or_insert_with(|| (count, Self::default())).1
    }

    fn to_json(&self, name: &Name) -> Value {
        let naming = name.naming.iter().map(|(property, value)| (property, value));
        let attributes = naming.chain(self.attributes.clone()).map(|(property, value)| (*property, value.as_str()));
        let mut content = json!({"attributes": Value::from_iter(attributes)});
        let mut children = Vec::from_iter(&self.children);
        children.sort_by_key(|(_, (place, _))| *place);
        if !children.is_empty() {
            content["children"] = children.into_iter().map(|(name, (_, child))| child.to_json(name)).collect();
        }
        Value::from_iter([(name.class, content)])
    }
}
