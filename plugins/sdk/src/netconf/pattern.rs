//! The syntax of a path, as in `interface/{type}[name={id}]/acl:rule[seq]!/port={from}-{to}`.

use super::Model;
use crate::table::Node;

/// A member of the intent that a path refers to.
#[derive(Clone, Copy)]
pub(super) struct Variable<'t> {
    pub(super) node: &'t Node,
    /// How many objects lie around the one that holds it.
    pub(super) depth: usize,
}

impl Variable<'_> {
    pub(super) fn is(&self, node: &Node) -> bool {
        std::ptr::eq(self.node, node)
    }
}

#[derive(Clone, Copy)]
pub(super) enum Piece<'t> {
    Literal(&'t str),
    Variable(Variable<'t>),
}

/// Text with `{member}` in it.
#[derive(Clone)]
pub(super) struct Template<'t>(pub(super) Vec<Piece<'t>>);

impl<'t> Template<'t> {
    pub(super) fn literal(&self) -> Option<&'t str> {
        if let [Piece::Literal(text)] = self.0[..] { Some(text) } else { None }
    }

    pub(super) fn variables(&self) -> impl Iterator<Item = Variable<'t>> {
        self.0.iter().filter_map(|piece| if let Piece::Variable(variable) = piece { Some(*variable) } else { None })
    }
}

/// One element of a path.
pub(super) struct Segment<'t> {
    /// Absent when it is the parent's.
    pub(super) namespace: Option<String>,
    pub(super) name: Template<'t>,
    pub(super) keys: Vec<(&'t str, Template<'t>)>,
    /// `[!name]`: children that the element must lack to be read.
    pub(super) absent: Vec<&'t str>,
    /// `!`: removed once the table has nothing left in it.
    pub(super) pruned: bool,
    /// `*`: fetched whole, and searched for what the table does not model.
    pub(super) surveyed: bool,
}

impl<'t> Segment<'t> {
    pub(super) fn variables(&self) -> impl Iterator<Item = Variable<'t>> {
        self.name.variables().chain(self.keys.iter().flat_map(|(_, value)| value.variables()))
    }
}

#[derive(Default)]
pub(super) struct Pattern<'t> {
    /// How many times it starts with `..`.
    pub(super) ups: usize,
    pub(super) segments: Vec<Segment<'t>>,
    /// The text of the last element.
    pub(super) value: Option<Template<'t>>,
}

impl<'t> Pattern<'t> {
    pub(super) fn variables(&self) -> impl Iterator<Item = Variable<'t>> {
        self.segments.iter().flat_map(Segment::variables).chain(self.value.iter().flat_map(Template::variables))
    }
}

/// Reads paths. `resolve` finds a member by name, and the row itself by the empty name.
pub(super) struct Parser<'a, 't> {
    pub(super) model: &'a Model,
    pub(super) resolve: &'a dyn Fn(&str) -> Result<Variable<'t>, String>,
}

impl<'t> Parser<'_, 't> {
    /// Reads paths that continue one another.
    pub(super) fn pattern(&self, paths: &[&'t str]) -> Result<Pattern<'t>, String> {
        let mut pattern = Pattern::default();
        for path in paths {
            let (path, value) = split_outside_brackets(path, b'=');
            pattern.value = value.map(|value| self.template(value)).transpose()?;
            for text in segments(path) {
                if text != ".." {
                    pattern.segments.push(self.segment(text)?);
                } else if pattern.segments.pop().is_none() {
                    pattern.ups += 1;
                }
            }
        }
        Ok(pattern)
    }

    fn segment(&self, text: &'t str) -> Result<Segment<'t>, String> {
        let (text, marks) = text.split_at(text.trim_end_matches(['!', '*']).len());
        let (name, predicates) = text.split_at(text.find('[').unwrap_or(text.len()));
        let (prefix, name) = name.split_once(':').map_or((None, name), |(prefix, name)| (Some(prefix), name));
        let key = |predicate: &'t str| {
            let predicate = predicate.strip_prefix('[').and_then(|rest| rest.strip_suffix(']'));
            match predicate.map(|predicate| (predicate, predicate.split_once('='))) {
                Some((_, Some((key, value)))) => Ok((key, self.template(value)?)),
                Some((key, None)) => Ok((key, Template(vec![Piece::Variable((self.resolve)(key)?)]))),
                None => Err(format!("the brackets in {text} do not match")),
            }
        };
        let absent = |predicate: &'t str| predicate.strip_prefix("[!")?.strip_suffix(']');
        let predicates = predicates.split_inclusive(']');
        Ok(Segment {
            namespace: prefix.map(|prefix| self.model.namespace(prefix)),
            name: self.template(name)?,
            keys: predicates.clone().filter(|it| absent(it).is_none()).map(key).collect::<Result<_, _>>()?,
            absent: predicates.filter_map(absent).collect(),
            pruned: marks.contains('!'),
            surveyed: marks.contains('*'),
        })
    }

    fn template(&self, mut text: &'t str) -> Result<Template<'t>, String> {
        let mut pieces = Vec::new();
        while let Some((literal, rest)) = text.split_once('{') {
            let (name, rest) = rest.split_once('}').ok_or("a brace is not closed")?;
            pieces.extend((!literal.is_empty()).then_some(Piece::Literal(literal)));
            pieces.push(Piece::Variable((self.resolve)(name)?));
            text = rest;
        }
        pieces.extend((!text.is_empty()).then_some(Piece::Literal(text)));
        Ok(Template(pieces))
    }
}

/// The modules that a path names.
pub(super) fn prefixes(path: &str) -> impl Iterator<Item = &str> {
    let segments = segments(if path.contains(':') { split_outside_brackets(path, b'=').0 } else { "" });
    segments.filter_map(|segment| Some(segment.split('[').next()?.split_once(':')?.0))
}

fn segments(path: &str) -> impl Iterator<Item = &str> {
    let first = split_outside_brackets(path, b'/');
    let splits = std::iter::successors(Some(first), |(_, rest)| Some(split_outside_brackets((*rest)?, b'/')));
    splits.map(|(segment, _)| segment).filter(|segment| !segment.is_empty())
}

fn split_outside_brackets(text: &str, separator: u8) -> (&str, Option<&str>) {
    let mut inside = false;
    let is_separator = |c| {
        inside = c == b'[' || inside && c != b']';
        c == separator && !inside
    };
    text.bytes().position(is_separator).map_or((text, None), |at| (&text[..at], Some(&text[at + 1..])))
}
