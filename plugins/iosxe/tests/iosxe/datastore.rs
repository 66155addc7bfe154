//! A NETCONF datastore in memory. It learns lists, choices and types from the index, not from the tables.

use std::cell::RefCell;
use std::collections::HashMap;

use linecard_sdk::Error;
use linecard_sdk::netconf::Session;

use crate::model::{Definition, Model, child_path};

const BASE: &str = "urn:ietf:params:xml:ns:netconf:base:1.0";

#[derive(Clone, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct Element {
    path: String,
    namespace: String,
    name: String,
    text: String,
    operation: String,
    children: Vec<Element>,
}

impl Element {
    fn parse(content: &str) -> Self {
        Self::from_xml(roxmltree::Document::parse(&wrap(content)).unwrap().root_element(), None)
    }

    fn from_xml(node: roxmltree::Node<'_, '_>, parent: Option<&Self>) -> Self {
        let (namespace, name) = (node.tag_name().namespace().unwrap_or_default(), node.tag_name().name());
        let mut element = Self {
            path: parent.map(|it| child_path(&it.path, &it.namespace, namespace, name)).unwrap_or_default(),
            namespace: namespace.into(),
            name: name.into(),
            text: node.text().filter(|_| node.first_element_child().is_none()).unwrap_or_default().into(),
            operation: node.attribute((BASE, "operation")).unwrap_or_default().into(),
            children: Vec::new(),
        };
        let children = node.children().filter(roxmltree::Node::is_element);
        element.children = children.map(|child| Self::from_xml(child, Some(&element))).collect();
        element
    }

    /// What a filter selects of this element's children. `None` selects all.
    fn select(&self, filter: Option<&Self>, keys: &dyn Fn(&str) -> Vec<String>) -> String {
        let filter = filter.filter(|filter| !filter.children.is_empty());
        let own_keys = keys(&self.path);
        let write = |child: &Self| {
            let inner = filter.map(|filter| filter.children.iter().find(|it| it.path == child.path));
            if inner == Some(None) && !own_keys.contains(&child.name) {
                return None;
            }
            let content = child.text.replace('&', "&amp;").replace('<', "&lt;") + &child.select(inner.flatten(), keys);
            Some(format!("<{0} xmlns=\"{1}\">{content}</{0}>", child.name, child.namespace))
        };
        self.children.iter().filter_map(write).collect()
    }
}

/// A `<config>` element around the content of an edit.
pub(crate) fn wrap(content: &str) -> String {
    format!(r#"<config xmlns="{BASE}" xmlns:nc="{BASE}">{content}</config>"#)
}

pub(crate) struct Datastore {
    model: Model,
    /// Keys of lists that are newer than the index.
    pub(crate) newer_keys: RefCell<HashMap<String, Vec<String>>>,
    pub(crate) running: RefCell<Element>,
    /// The content of each edit so far.
    pub(crate) edits: RefCell<Vec<String>>,
}

impl Datastore {
    pub(crate) fn new(model: Model) -> Self {
        Self { model, newer_keys: RefCell::default(), running: RefCell::default(), edits: RefCell::default() }
    }

    /// Merges XML without checking it, as an old switch might hold it.
    pub(crate) fn load(&self, content: &str) {
        self.merge(&mut self.running.borrow_mut(), &Element::parse(content));
    }

    /// The whole configuration, without namespaces.
    pub(crate) fn show(&self) -> String {
        without_namespaces(&self.running.borrow().select(None, &|_| Vec::new()))
    }

    fn keys(&self, path: &str) -> Vec<String> {
        match self.model.definition(path) {
            Some(definition) => definition.keys().into_iter().map(Into::into).collect(),
            None => self.newer_keys.borrow().get(path).cloned().unwrap_or_default(),
        }
    }

    fn identity<'e>(&self, element: &'e Element) -> (&'e str, Vec<&'e str>) {
        let key = |key: &String| element.children.iter().find(|it| it.name == *key).map_or("", |it| it.text.as_str());
        match self.model.definition(&element.path) {
            Some(definition) if definition.kind == "leaf-list" => (&element.path, vec![&element.text]),
            _ => (&element.path, self.keys(&element.path).iter().map(key).collect()),
        }
    }

    fn check(&self, edit: &Element) -> Result<(), String> {
        for child in &edit.children {
            let short = child.path.replace("Cisco-IOS-XE-", "");
            if let Some(status) = self.model.objection(&child.path) {
                return Err(format!("{short} is {status}"));
            }
            let leaf = self.model.definition(&child.path).filter(|it| it.kind.starts_with("leaf"));
            if let Some(leaf) = leaf.filter(|leaf| child.operation != "remove" && !fits(leaf, &child.text)) {
                return Err(format!("{short} is {}, which {:?} is not", leaf.detail, child.text));
            }
            if edit
                .children
                .iter()
                .any(|other| [child, other].iter().all(|it| it.operation != "remove") && self.clash(child, other))
            {
                return Err(format!("{short} comes with another case of its choice"));
            }
            self.check(child)?;
        }
        Ok(())
    }

    fn clash(&self, one: &Element, other: &Element) -> bool {
        let cases = |element: &Element| {
            self.model.definition(&element.path).into_iter().flat_map(|it| it.cases().collect::<Vec<_>>())
        };
        one.path != other.path
            && one.namespace == other.namespace
            && cases(one).any(|(choice, case)| cases(other).any(|it| it.0 == choice && it.1 != case))
    }

    fn merge(&self, target: &mut Element, edit: &Element) {
        for child in &edit.children {
            let identity = self.identity(child);
            let found = target.children.iter().position(|it| it.path == child.path && self.identity(it) == identity);
            if child.operation == "remove" {
                found.map(|position| target.children.remove(position));
                continue;
            }
            let position = found.unwrap_or(target.children.len());
            if found.is_none() {
                target.children.push(Element::default());
            }
            let held = &mut target.children[position];
            let kept = if child.operation == "replace" { Vec::new() } else { std::mem::take(&mut held.children) };
            *held = Element { operation: String::new(), children: kept, ..child.clone() };
            self.merge(held, child);
            let definition = self.model.definition(&child.path);
            let exists_alone =
                definition.map_or(child.children.is_empty(), |it| it.kind != "container" || it.has("presence"));
            if held.children.is_empty() && !exists_alone {
                target.children.remove(position);
            } else {
                target.children.retain(|other| !self.clash(child, other));
            }
        }
    }
}

/// Whether text is of a type, as far as the index spells the type out.
fn fits(leaf: &Definition, text: &str) -> bool {
    let within = |ranges: &str, number: i128| {
        ranges.trim_end_matches([']', '~']).split('|').any(|range| {
            let (low, high) = range.split_once("..").unwrap_or((range, range));
            low.parse().is_ok_and(|low: i128| low <= number) && high.parse().is_ok_and(|high: i128| number <= high)
        })
    };
    leaf.detail.split(" | ").any(|kind| match (kind.split_once(['[', '{']), kind) {
        (Some(("enum", words)), _) => {
            words.ends_with("...}") || words.trim_end_matches('}').split(',').any(|it| it == text)
        }
        (Some(("string", lengths)), _) => within(lengths, text.len().try_into().unwrap()),
        (Some((name, ranges)), _) if name.contains("int") => text.parse().is_ok_and(|number| within(ranges, number)),
        (_, "uint8") => text.parse::<u8>().is_ok(),
        (_, "uint16") => text.parse::<u16>().is_ok(),
        (_, "uint32") => text.parse::<u32>().is_ok(),
        (_, "boolean") => text.parse::<bool>().is_ok(),
        (_, "empty") => text.is_empty(),
        _ => !text.is_empty(),
    })
}

pub(crate) fn without_namespaces(xml: &str) -> String {
    let mut pieces = xml.split(" xmlns=\"");
    let first = pieces.next().unwrap_or_default();
    pieces.fold(first.to_owned(), |text, piece| text + piece.split_once('"').unwrap().1)
}

impl Session for Datastore {
    fn get_config(&self, filter: &str) -> Result<String, Error> {
        let selected = self.running.borrow().select(Some(&Element::parse(filter)), &|path| self.keys(path));
        Ok(format!("<data>{selected}</data>"))
    }

    fn get(&self, filter: &str) -> Result<String, Error> {
        self.get_config(filter)
    }

    fn edit_config(&self, config: &str) -> Result<(), Error> {
        let edit = Element::parse(config);
        self.check(&edit).map_err(Error::Refused)?;
        self.merge(&mut self.running.borrow_mut(), &edit);
        self.edits.borrow_mut().push(config.to_owned());
        Ok(())
    }

    fn rpc(&self, operation: &str) -> Result<String, Error> {
        Err(Error::Refused(format!("unknown operation {operation}")))
    }
}
