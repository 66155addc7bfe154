//! Where things are in a text, and how they are spelled.

use std::collections::HashMap;

use serde_saphyr::granit_parser::{Event, Parser, ScalarStyle};

use super::ambiguity::OLD_LINE_BREAKS;
use super::{Ambiguity, ENV_TAG, MAX_DEPTH};
use crate::{Field, ObjectName, Segment};

const MERGE: &str = "<<";

/// Both counted from 1.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Position {
    pub line: usize,
    pub column: usize,
}

/// The shape of each document that is not empty, as far as the text can be parsed.
#[derive(Default)]
pub struct Outline {
    nodes: Vec<Node>,
    documents: Vec<usize>,
    anchors: HashMap<usize, usize>,
}

struct Node {
    start: Position,
    shape: Shape,
    /// The items of a list, or the keys and values of a map in turn.
    children: Vec<usize>,
}

enum Shape {
    Map,
    List,
    /// A `|` block keeps its lines, so a line within it is a line of the file.
    Scalar {
        text: String,
        is_literal: bool,
        ambiguity: Option<Ambiguity>,
    },
    Alias(usize),
}

impl Outline {
    pub fn of(text: &str) -> Self {
        let mut outline = Self::default();
        let mut open: Vec<usize> = Vec::new();
        // Written as an escape, such a character is the same to both.
        let has_old_breaks = text.contains(OLD_LINE_BREAKS);
        for (event, span) in Parser::new_from_str(text.trim_start_matches('\u{feff}')).map_while(Result::ok) {
            let (shape, anchor) = match event {
                Event::MappingStart { anchor_id, .. } => (Shape::Map, anchor_id),
                Event::SequenceStart { anchor_id, .. } => (Shape::List, anchor_id),
                Event::Alias { anchor_id, .. } => (Shape::Alias(anchor_id), 0),
                Event::Scalar { value, style: ScalarStyle::Plain { .. }, .. } if open.is_empty() && is_null(&value) => {
                    continue;
                }
                Event::Scalar { value, style, anchor_id, tag, .. } => {
                    let ambiguity = match (tag, &style) {
                        _ if has_old_breaks && value.contains(OLD_LINE_BREAKS) => Some(Ambiguity::LineBreak),
                        (Some(tag), _) => (tag.to_string() == ENV_TAG).then_some(Ambiguity::Environment),
                        (None, ScalarStyle::Plain { .. }) if outline.awaits_key(&open) => {
                            Ambiguity::of(&value).or_else(|| Ambiguity::of_key(&value))
                        }
                        (None, ScalarStyle::Plain { .. }) => Ambiguity::of(&value),
                        (None, _) => None,
                    };
                    let is_literal = matches!(style, ScalarStyle::Literal { .. });
                    (Shape::Scalar { text: value.into_owned(), is_literal, ambiguity }, anchor_id)
                }
                Event::MappingEnd { .. } | Event::SequenceEnd { .. } => {
                    open.pop();
                    continue;
                }
                _ => continue,
            };
            let id = outline.nodes.len();
            match open.last().and_then(|&parent| outline.nodes.get_mut(parent)) {
                Some(parent) => parent.children.push(id),
                None => outline.documents.push(id),
            }
            if matches!(shape, Shape::Map | Shape::List) {
                open.push(id);
            }
            outline.anchors.insert(anchor, id);
            let start = Position { line: span.start.line(), column: span.start.col() + 1 };
            outline.nodes.push(Node { start, shape, children: Vec::new() });
            if open.len() > MAX_DEPTH {
                break;
            }
        }
        outline
    }

    fn awaits_key(&self, open: &[usize]) -> bool {
        let holder = open.last().and_then(|&id| self.nodes.get(id));
        holder.is_some_and(|node| matches!(node.shape, Shape::Map) && node.children.len().is_multiple_of(2))
    }

    /// The line of `field`, or of the nearest thing around it that is written. A field that goes
    /// on past a `|` block is looked for in the YAML inside that block.
    pub fn line(&self, document: usize, field: &Field) -> usize {
        let Some((line, node, rest)) = self.descend(document, field) else { return 1 };
        match &node.shape {
            Shape::Scalar { text, is_literal: true, .. } if !rest.is_empty() => {
                let inner = Self::of(text);
                match inner.descend(0, &Field(rest.to_vec())) {
                    Some((found, _, left)) if left.len() < rest.len() => line + found,
                    _ => line,
                }
            }
            _ => line,
        }
    }

    /// The line in the file of line `line_in_text` of the text at `field`.
    pub fn line_within(&self, document: usize, field: &Field, line_in_text: usize) -> usize {
        match self.descend(document, field) {
            Some((line, Node { shape: Shape::Scalar { is_literal: true, .. }, .. }, _)) => line + line_in_text,
            Some((line, ..)) => line,
            None => 1,
        }
    }

    /// What kubectl would read otherwise in the value at `field`, each with its place within that value.
    pub fn ambiguities(&self, document: usize, field: &Field) -> Vec<(Field, Ambiguity)> {
        let mut found = Vec::new();
        if let Some((_, node, [])) = self.descend(document, field) {
            self.gather_ambiguities(node, &mut Field::default(), &mut found);
        }
        found
    }

    /// An alias to a map or a list is not followed: its faults are told where it is written.
    fn gather_ambiguities(&self, node: &Node, at: &mut Field, found: &mut Vec<(Field, Ambiguity)>) {
        found.extend(self.followed(node).ambiguity().map(|ambiguity| (at.clone(), ambiguity)));
        let merges = self.members(node).filter(|(key, _)| key.text() == Some(MERGE));
        found.extend((merges.count() > 1).then(|| (at.member(MERGE), Ambiguity::SecondMerge)));
        let overridden = self.overridden_by_merge(node);
        let members = self.members(node).filter_map(|(key, value)| {
            let fault = key.ambiguity().or(overridden.contains(&key.text()?).then_some(Ambiguity::Merge));
            Some((member(key.text()?), fault, value))
        });
        let items = self.items(node).enumerate().map(|(index, item)| (Segment::Index(index), None, item));
        for (segment, fault, child) in members.chain(items) {
            at.0.push(segment);
            found.extend(fault.map(|ambiguity| (at.clone(), ambiguity)));
            self.gather_ambiguities(child, at, found);
            at.0.pop();
        }
    }

    /// The keys written before `<<` that it also brings. To kubectl the later one wins, and in YAML the written one.
    fn overridden_by_merge<'a>(&'a self, map: &'a Node) -> Vec<&'a str> {
        let Some((_, merged)) = self.member(map, MERGE) else { return Vec::new() };
        let earlier = self.members(map).filter_map(|(key, _)| key.text()).take_while(|name| *name != MERGE);
        earlier.filter(|name| self.brings(merged, name, MAX_DEPTH)).collect()
    }

    fn brings(&self, merged: &Node, name: &str, depth: usize) -> bool {
        let merged = self.followed(merged);
        let mut inner = self.items(merged).chain(self.member(merged, MERGE).map(|(_, value)| value));
        self.member(merged, name).is_some() || depth > 0 && inner.any(|node| self.brings(node, name, depth - 1))
    }

    fn descend<'a>(&self, document: usize, field: &'a Field) -> Option<(usize, &Node, &'a [Segment])> {
        let mut node = self.nodes.get(*self.documents.get(document)?)?;
        let mut line = node.start.line;
        let mut rest = field.0.as_slice();
        while let [segment, after @ ..] = rest {
            let found = match segment {
                Segment::Member(name) => self.member(node, name),
                Segment::Index(index) => self.items(node).nth(*index).map(|item| (item, item)),
            };
            let Some((label, value)) = found else { break };
            (line, node, rest) = (label.start.line, self.followed(value), after);
        }
        Some((line, node, rest))
    }

    /// The manifest and the field that `position` lies in.
    pub(super) fn surroundings(&self, position: Position) -> (Option<ObjectName>, Field) {
        let documents = self.documents.iter().filter_map(|&id| self.nodes.get(id));
        let (mut object, mut field) = (None, Field::default());
        let mut next = documents.take_while(|node| node.start <= position).last();
        while let Some(node) = next {
            let is_manifest =
                field.0.is_empty() || matches!(field.0.as_slice(), [Segment::Member(it), _] if it == "items");
            if is_manifest && let Some(name) = self.object_name(node) {
                (object, field) = (Some(name), Field::default());
            }
            let members = self.members(node).map(|(key, value)| (key.start, key.text().map(member), value));
            let items = self.items(node).enumerate().map(|(at, item)| (item.start, Some(Segment::Index(at)), item));
            next =
                members.chain(items).take_while(|(start, ..)| *start <= position).last().map(|(_, segment, child)| {
                    field.0.extend(segment);
                    child
                });
        }
        (object, field)
    }

    fn object_name(&self, node: &Node) -> Option<ObjectName> {
        let (_, kind) = self.member(node, "kind")?;
        let (_, name) = self.member(self.member(node, "metadata")?.1, "name")?;
        Some(ObjectName::new(kind.text()?, name.text()?))
    }

    fn member<'a>(&'a self, node: &'a Node, name: &str) -> Option<(&'a Node, &'a Node)> {
        self.members(node).find(|(key, _)| key.text() == Some(name))
    }

    fn members<'a>(&'a self, node: &'a Node) -> impl Iterator<Item = (&'a Node, &'a Node)> {
        let children = if matches!(node.shape, Shape::Map) { node.children.as_slice() } else { &[] };
        let (pairs, _) = children.as_chunks();
        pairs.iter().filter_map(|&[key, value]| Some((self.nodes.get(key)?, self.nodes.get(value)?)))
    }

    fn items<'a>(&'a self, node: &'a Node) -> impl Iterator<Item = &'a Node> {
        let children = if matches!(node.shape, Shape::List) { node.children.as_slice() } else { &[] };
        children.iter().filter_map(|&id| self.nodes.get(id))
    }

    fn followed<'a>(&'a self, node: &'a Node) -> &'a Node {
        match node.shape {
            Shape::Alias(anchor) => self.anchors.get(&anchor).and_then(|&id| self.nodes.get(id)).unwrap_or(node),
            _ => node,
        }
    }
}

impl Node {
    fn ambiguity(&self) -> Option<Ambiguity> {
        match self.shape {
            Shape::Scalar { ambiguity, .. } => ambiguity,
            _ => None,
        }
    }

    fn text(&self) -> Option<&str> {
        match &self.shape {
            Shape::Scalar { text, .. } => Some(text),
            _ => None,
        }
    }
}

fn member(name: &str) -> Segment {
    Segment::Member(name.into())
}

fn is_null(text: &str) -> bool {
    matches!(text, "" | "~" | "null" | "Null" | "NULL")
}
