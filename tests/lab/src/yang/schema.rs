//! A schema table, as the scripts in `schema/` write it. A record is parsed when it is first needed.

use std::collections::BTreeMap;
use std::io::{self, Read as _};
use std::sync::OnceLock;

use flate2::read::GzDecoder;
use serde::Deserialize;

use super::Node;
use super::value::Type;

pub(crate) struct Table {
    platforms: BTreeMap<String, Platform>,
    lines: Vec<Line>,
}

#[derive(Deserialize)]
struct Header {
    platforms: BTreeMap<String, Platform>,
}

#[derive(Deserialize)]
struct Platform {
    root: usize,
    modules: Vec<Module>,
}

#[derive(Deserialize)]
pub(crate) struct Module {
    pub name: String,
    pub revision: String,
    pub namespace: String,
    pub features: Vec<String>,
}

struct Line {
    text: String,
    as_definition: OnceLock<Option<Box<Definition>>>,
    as_type: OnceLock<Option<Type>>,
}

#[derive(Clone, Copy, Debug, Default, Deserialize, PartialEq, Eq)]
#[serde(rename_all = "kebab-case")]
pub(crate) enum Kind {
    /// Exists only while it has children.
    #[default]
    Container,
    Presence,
    List,
    Leaf,
    LeafList,
}

#[derive(Default, Deserialize)]
#[serde(default)]
pub(crate) struct Definition {
    pub name: String,
    pub kind: Kind,
    pub keys: Vec<String>,
    /// Entries keep the order in which they were made.
    pub ordered: bool,
    pub mandatory: bool,
    /// The path of the leaves among which this one's value must be found.
    pub target: Option<String>,
    default: Option<String>,
    /// One bit for each release that has the node; all of them if absent.
    releases: Option<u8>,
    /// Likewise, for the default.
    default_releases: Option<u8>,
    /// Given only where it differs from the parent's.
    module: Option<String>,
    #[serde(skip)]
    namespace: Option<String>,
    #[serde(rename = "type")]
    value_type: Option<usize>,
    /// Each is a line number, followed by a (choice, case) pair for each choice that the child lies in.
    children: Vec<Vec<usize>>,
}

impl Table {
    pub(crate) fn read(gzipped: &[u8]) -> io::Result<Self> {
        let mut text = String::new();
        GzDecoder::new(gzipped).read_to_string(&mut text)?;
        let Header { platforms } = serde_json::from_str(text.lines().next().unwrap_or_default())?;
        let line =
            |text: &str| Line { text: text.to_owned(), as_definition: OnceLock::new(), as_type: OnceLock::new() };
        Ok(Self { platforms, lines: text.lines().map(line).collect() })
    }

    /// The root of one platform's schema in the release that the bit `release` stands for.
    pub(crate) fn root(&'static self, platform: &str, release: u8) -> Option<Schema> {
        let definition = self.definition(self.platforms.get(platform)?.root)?;
        Some(Schema { table: self, release, definition, namespace: "", position: 0, cases: &[] })
    }

    pub(crate) fn modules(&self, platform: &str) -> &[Module] {
        self.platforms.get(platform).map_or(&[], |platform| &platform.modules)
    }

    fn definition(&self, number: usize) -> Option<&Definition> {
        let line = self.lines.get(number)?;
        let parse = || {
            let mut definition: Box<Definition> = serde_json::from_str(&line.text).ok()?;
            definition.namespace = definition.module.as_deref().and_then(|module| self.namespace(module));
            Some(definition)
        };
        line.as_definition.get_or_init(parse).as_deref()
    }

    fn namespace(&self, module: &str) -> Option<String> {
        let mut modules = self.platforms.values().flat_map(|platform| &platform.modules);
        modules.find(|known| known.name == module).map(|known| known.namespace.clone())
    }
}

/// One place in a schema.
#[derive(Clone, Copy)]
pub(crate) struct Schema {
    table: &'static Table,
    release: u8,
    pub definition: &'static Definition,
    namespace: &'static str,
    /// Its rank among its siblings.
    pub position: usize,
    pub cases: &'static [usize],
}

impl Schema {
    pub(crate) fn child(&self, node: &Node) -> Option<Self> {
        self.children(|definition| definition.name == node.name).find(|child| *child.namespace == *node.namespace)
    }

    pub(crate) fn find(&self, path: &str) -> Option<Self> {
        path.split('/').try_fold(*self, |parent, step| parent.children(|definition| definition.name == step).next())
    }

    pub(crate) fn children(self, wanted: impl Fn(&Definition) -> bool) -> impl Iterator<Item = Self> {
        self.definition.children.iter().enumerate().filter_map(move |(position, edge)| {
            let (line, cases) = edge.split_first()?;
            let definition = self.table.definition(*line)?;
            (wanted(definition) && self.is_among(definition.releases)).then(|| {
                let namespace = definition.namespace.as_deref().unwrap_or(self.namespace);
                Self { definition, namespace, position, cases, ..self }
            })
        })
    }

    pub(crate) fn default(&self) -> Option<&'static str> {
        self.definition.default.as_deref().filter(|_| self.is_among(self.definition.default_releases))
    }

    /// The canonical form of a leaf's value, or nothing if its type refuses it.
    pub(crate) fn canonical(&self, text: &str) -> Option<String> {
        let line = self.table.lines.get(self.definition.value_type?)?;
        line.as_type.get_or_init(|| serde_json::from_str(&line.text).ok()).as_ref()?.canonical(text)
    }

    pub(crate) fn is_leaf(&self) -> bool {
        matches!(self.definition.kind, Kind::Leaf | Kind::LeafList)
    }

    /// Whether two siblings lie in different cases of one choice.
    pub(crate) fn excludes(&self, sibling: &Self) -> bool {
        let first_difference = self.cases.iter().zip(sibling.cases).position(|(ours, theirs)| ours != theirs);
        first_difference.is_some_and(|index| index % 2 == 1)
    }

    /// What tells an entry from the others of its list.
    pub(crate) fn keys<'a>(&self, entry: &'a Node) -> Vec<&'a str> {
        if self.definition.kind == Kind::LeafList {
            return vec![&entry.text];
        }
        self.definition.keys.iter().map(|key| entry.child(key).map_or("", |leaf| &leaf.text)).collect()
    }

    /// The step that names `node` in an error's path.
    pub(crate) fn step(&self, node: &Node) -> String {
        let keys = self.definition.keys.iter().zip(self.keys(node));
        keys.fold(node.name.clone(), |step, (key, value)| format!("{step}[{key}='{value}']"))
    }

    fn is_among(&self, releases: Option<u8>) -> bool {
        releases.is_none_or(|releases| releases & self.release != 0)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_record_of_the_table_parses_and_every_pattern_compiles() {
        let table = Table::read(include_bytes!("../../schema/iosxe.jsonl.gz")).unwrap();
        let mut patterns = std::collections::BTreeSet::new();
        for (number, line) in table.lines.iter().enumerate().skip(1) {
            if line.text.starts_with('[') {
                patterns.extend(serde_json::from_str::<Type>(&line.text).unwrap().patterns());
            } else {
                let definition = table.definition(number).unwrap_or_else(|| panic!("{}", line.text));
                assert_eq!(definition.module.is_some(), definition.namespace.is_some(), "{}", line.text);
            }
        }
        assert!(patterns.len() > 100);
        patterns.retain(|pattern| regex::Regex::new(pattern).is_err());
        assert!(patterns.is_empty(), "{patterns:#?}");
    }
}
