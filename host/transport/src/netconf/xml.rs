//! A streaming walk over XML that enforces the limits on its shape.

use std::borrow::Cow;
use std::ops::Range;

use quick_xml::events::{BytesStart, Event};
use quick_xml::{Reader, escape};

/// How deep the elements of a request or a reply may nest.
pub const MAX_DEPTH: usize = 128;

/// How many attributes, namespace declarations included, an element and its ancestors may have between them.
/// Parsers take quadratic time in this number.
pub const MAX_ATTRIBUTES: usize = 512;

#[derive(Debug, thiserror::Error)]
pub(super) enum Malformed {
    #[error("{0}")]
    Syntax(#[from] quick_xml::Error),
    #[error("elements nest more than {MAX_DEPTH} deep")]
    TooDeep,
    #[error("an element and its ancestors have more than {MAX_ATTRIBUTES} attributes")]
    TooManyAttributes,
    #[error("document type declarations are not allowed")]
    DocumentType,
    #[error("an element is not closed")]
    Unclosed,
    #[error("there must be exactly one root element")]
    NotOneRoot,
}

/// An element whose end tag has been read.
pub(super) struct Element<'a> {
    pub(super) tag: BytesStart<'a>,
    /// Where the content lies in the document.
    pub(super) content: Range<usize>,
    has_children: bool,
    attributes_in_scope: usize,
}

impl Element<'_> {
    /// The name without its prefix. Devices are too loose with namespaces in the envelope to match on those.
    pub(super) fn name(&self) -> &str {
        self.tag.local_name().into_inner()
    }

    pub(super) fn attribute(&self, name: &str) -> Option<Cow<'_, str>> {
        self.tag.try_get_attribute(name).ok().flatten().map(|attribute| attribute.value)
    }

    /// The trimmed text of an element that has text and nothing else.
    pub(super) fn text(&self, document: &str) -> Option<String> {
        let content = document.get(self.content.clone()).filter(|_| !self.has_children)?;
        let mut reader = Reader::from_str(content);
        let mut text = String::new();
        loop {
            match reader.read_event().ok()? {
                Event::Text(part) => text.push_str(&part.into_inner()),
                Event::CData(part) => text.push_str(&part.into_inner()),
                Event::GeneralRef(name) => {
                    let reference = format!("&{};", name.into_inner());
                    text.push_str(&escape::unescape(&reference).unwrap_or(Cow::Borrowed(&reference)));
                }
                Event::Eof => return Some(text.trim().to_owned()).filter(|text| !text.is_empty()),
                _ => {}
            }
        }
    }
}

/// The local name of the first element, found without reading the rest.
pub(super) fn root_name(document: &str) -> Option<String> {
    let mut reader = Reader::from_str(document);
    loop {
        match reader.read_event().ok()? {
            Event::Start(tag) | Event::Empty(tag) => return Some(tag.local_name().into_inner().to_owned()),
            Event::Eof => return None,
            _ => {}
        }
    }
}

/// The root and its first child, on the guess that this is its only one. What lies in the child is not read.
pub(super) fn skim(document: &str) -> Option<[Element<'_>; 2]> {
    let (mut reader, mut open) = (Reader::from_str(document), Vec::new());
    while open.len() < 2 {
        match reader.read_event().ok()? {
            Event::Start(tag) => {
                let element = begin(tag, reader.buffer_position() as usize, &mut open).ok()?;
                open.push(element);
            }
            Event::Decl(_) | Event::Text(_) => {}
            _ => return None,
        }
    }
    let mut rest = Some(document).filter(|it| !it.starts_with('\u{feff}'))?;
    for element in &mut open {
        let name = element.tag.name().into_inner();
        rest = rest.trim_ascii_end().strip_suffix('>')?.strip_suffix(name)?.strip_suffix("</")?;
        element.content.end = rest.len();
    }
    open.try_into().ok()
}

/// Calls `visit` with each element below the root as it ends, and with its ancestors. Returns the root.
pub(super) fn walk<'a>(
    document: &'a str,
    mut visit: impl FnMut(&[Element<'a>], Element<'a>),
) -> Result<Element<'a>, Malformed> {
    let mut reader = Reader::from_str(document);
    // The reader counts positions from after a byte order mark.
    let start = if document.starts_with('\u{feff}') { '\u{feff}'.len_utf8() } else { 0 };
    let position = |reader: &Reader<_>| start + reader.buffer_position() as usize;
    let mut open: Vec<Element<'a>> = Vec::new();
    let mut root = None;
    loop {
        let before = position(&reader);
        let ended = match reader.read_event()? {
            Event::Start(tag) => {
                let element = begin(tag, position(&reader), &mut open)?;
                open.push(element);
                continue;
            }
            Event::Empty(tag) => begin(tag, position(&reader), &mut open)?,
            Event::End(_) => {
                let mut element = open.pop().ok_or(Malformed::NotOneRoot)?;
                element.content.end = before;
                element
            }
            Event::DocType(_) => return Err(Malformed::DocumentType),
            Event::Eof if open.is_empty() => return root.ok_or(Malformed::NotOneRoot),
            Event::Eof => return Err(Malformed::Unclosed),
            _ => continue,
        };
        if !open.is_empty() {
            visit(&open, ended);
        } else if root.replace(ended).is_some() {
            return Err(Malformed::NotOneRoot);
        }
    }
}

fn begin<'a>(tag: BytesStart<'a>, position: usize, open: &mut [Element<'a>]) -> Result<Element<'a>, Malformed> {
    if open.len() >= MAX_DEPTH {
        return Err(Malformed::TooDeep);
    }
    let mut attributes_in_scope = 0;
    if let Some(parent) = open.last_mut() {
        parent.has_children = true;
        attributes_in_scope = parent.attributes_in_scope;
    }
    for attribute in tag.attributes() {
        attribute.map_err(quick_xml::Error::from)?;
        attributes_in_scope += 1;
        if attributes_in_scope > MAX_ATTRIBUTES {
            return Err(Malformed::TooManyAttributes);
        }
    }
    Ok(Element { tag, content: position..position, has_children: false, attributes_in_scope })
}
