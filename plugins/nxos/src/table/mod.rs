//! A family's table, as its text file gives it.

mod codec;
mod parse;
mod path;
mod rows;

use std::collections::BTreeSet;

pub(crate) use codec::{Codec, Spelling, interface_id};
use linecard_sdk::Value;
pub(crate) use parse::parse;
pub(crate) use path::{Path, Piece, Segment, Template, Variable};
pub(crate) use rows::rows;

/// A family's document, or the entries of one list. Dots in a member's name lead into objects.
#[derive(Default)]
pub(crate) struct Scope {
    pub(crate) keys: Vec<Key>,
    /// A row comes after those that its path names.
    pub(crate) rows: Vec<Row>,
    pub(crate) implied: Vec<Implied>,
    /// Several may have one name, when a list's entries are objects of several classes.
    pub(crate) lists: Vec<List>,
}

pub(crate) struct Key {
    pub(crate) name: &'static str,
    pub(crate) codec: Codec,
    pub(crate) marks: Marks,
}

pub(crate) struct Row {
    pub(crate) name: &'static str,
    pub(crate) path: Path,
    pub(crate) form: Form,
    pub(crate) codec: Codec,
    pub(crate) marks: Marks,
}

/// How the object at a row's path holds its value.
pub(crate) enum Form {
    Property(&'static str, Template),
    /// A boolean that is one word in a property's list.
    Flag {
        property: &'static str,
        word: &'static str,
        inverted: bool,
    },
    /// A set of words in one property.
    Words(&'static str),
    /// A list with a property for each item.
    Spread(Vec<&'static str>),
    /// A set of numbers with a boolean property for each.
    Bits(Vec<&'static str>),
    /// The value is in the path.
    Named,
    /// A set with an object for each item.
    Each,
    /// A boolean that is true when the object exists, along with any at these further paths.
    Exists(Vec<Path>),
}

pub(crate) struct List {
    pub(crate) name: &'static str,
    pub(crate) path: Path,
    pub(crate) scope: Scope,
    pub(crate) marks: Marks,
}

/// What is written although no key names it.
pub(crate) struct Implied {
    pub(crate) path: Path,
    /// Written only with a new entry, and from then on like any other value.
    pub(crate) initial: bool,
    pub(crate) values: Vec<(&'static str, Template)>,
    pub(crate) marks: Marks,
}

/// Something that is written along with a property.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Companion {
    Value(&'static str, &'static str),
    Word(&'static str, &'static str),
}

/// The words that end a row. `docs/nxos.md` explains each.
#[derive(Default)]
pub(crate) struct Marks {
    pub(crate) anchor: bool,
    pub(crate) disruptive: bool,
    pub(crate) holder: bool,
    pub(crate) optional: bool,
    pub(crate) permanent: bool,
    pub(crate) secret: bool,
    pub(crate) supports: bool,
    pub(crate) whole: bool,
    pub(crate) write_only: bool,
    pub(crate) default: Option<&'static str>,
    pub(crate) encodes: Option<&'static str>,
    pub(crate) filler: Option<&'static str>,
    pub(crate) model: Option<&'static str>,
    pub(crate) usual: Vec<&'static str>,
    pub(crate) with: Vec<Companion>,
    pub(crate) when: Option<&'static str>,
    pub(crate) unless: Option<&'static str>,
}

impl Scope {
    /// The class of every object that it may read.
    pub(crate) fn add_classes(&self, classes: &mut BTreeSet<&'static str>) {
        let paths = self.rows.iter().map(|row| &row.path).chain(self.implied.iter().map(|it| &it.path));
        let paths = paths.chain(self.lists.iter().map(|list| &list.path));
        classes.extend(paths.flat_map(|path| &path.segments).map(|segment| segment.class));
        self.lists.iter().for_each(|list| list.scope.add_classes(classes));
    }

    pub(crate) fn key(&self, name: &str) -> Option<&Key> {
        self.keys.iter().find(|key| key.name == name)
    }

    pub(crate) fn codec_of(&self, name: &str) -> Option<&Codec> {
        self.key(name).map(|key| &key.codec).or_else(|| Some(&self.rows.iter().find(|row| row.name == name)?.codec))
    }

    /// The members of this scope without which nothing can be written at `path`, which is `ups` lists further in.
    pub(crate) fn needed_for<'a>(&'a self, path: &'a Path, ups: usize) -> impl Iterator<Item = &'static str> + 'a {
        let is_needed = move |row: &&Row| {
            let is_it = |it: &Variable| it.name == row.name && it.ups == ups && it.fallback.is_none();
            path.variables().any(is_it) || row.marks.anchor && path.text.starts_with(row.path.text)
        };
        self.rows.iter().filter(is_needed).map(|row| row.name)
    }
}

impl Row {
    /// What its absence means, where the table can tell.
    pub(crate) fn default(&self) -> Option<Value> {
        match self.form {
            Form::Flag { word, inverted, .. } => Some((self.marks.usual.contains(&word) != inverted).into()),
            Form::Exists(_) => Some(false.into()),
            _ => self.codec.read(self.marks.default?),
        }
    }
}

impl Implied {
    /// `get` gives a member of the entry.
    pub(crate) fn holds<'v>(&self, get: impl Fn(&str) -> Option<&'v Value>) -> bool {
        let is_met = |condition: &str| match condition.split_once('=') {
            Some((name, value)) => get(name).is_some_and(|it| value.parse::<Value>().is_ok_and(|value| value == *it)),
            None => get(condition).is_some_and(|it| *it != 0),
        };
        self.marks.when.is_none_or(is_met) && !self.marks.unless.is_some_and(is_met)
    }
}

/// The member of an object at a name with dots.
pub(crate) fn member<'v>(object: &'v Value, name: &str) -> Option<&'v Value> {
    name.split('.').try_fold(object, |object, name| object.get(name))
}

#[cfg(test)]
mod properties;
