//! Trees to and from XML text.

use std::borrow::Cow;
use std::sync::Arc;

use quick_xml::events::Event;

use super::{Attribute, Node};
use crate::netconf::{ErrorTag, RpcError};

const DEEPEST: usize = 64;

impl Node {
    pub(crate) fn parse(text: &str) -> Result<Self, RpcError> {
        let malformed = |cause: String| RpcError::new(ErrorTag::MalformedMessage, cause);
        if is_too_deep(text) {
            return Err(malformed(format!("elements nest deeper than {DEEPEST}")));
        }
        let document = roxmltree::Document::parse(text.trim_start()).map_err(|error| malformed(error.to_string()))?;
        Ok(convert(document.root_element(), &Arc::from("")))
    }

    /// Appends the element on one line. `outer` is the default namespace where it will stand.
    pub(crate) fn write(&self, outer: &str, out: &mut String) {
        self.write_indented(outer, None, out);
    }

    pub(crate) fn pretty(&self) -> String {
        let mut out = String::new();
        self.write_indented("", Some(0), &mut out);
        out + "\n"
    }

    fn write_indented(&self, outer: &str, depth: Option<usize>, out: &mut String) {
        out.push('<');
        out.push_str(&self.name);
        if *self.namespace != *outer {
            out.extend([" xmlns=\"", &escape(&self.namespace), "\""]);
        }
        for (number, Attribute { namespace, name, value }) in self.attributes.iter().enumerate() {
            let prefix = match namespace.as_str() {
                "" => String::new(),
                roxmltree::NS_XML_URI => "xml:".to_owned(),
                namespace => format!("xmlns:a{number}=\"{}\" a{number}:", escape(namespace)),
            };
            out.extend([" ", &prefix, name, "=\"", &escape(value), "\""]);
        }
        if self.children.is_empty() && self.text.is_empty() {
            return out.push_str("/>");
        }
        out.push('>');
        out.push_str(&escape(&self.text));
        for child in &self.children {
            let inner = depth.map(|depth| depth + 1);
            new_line(inner, out);
            child.write_indented(&self.namespace, inner, out);
        }
        new_line(depth.filter(|_| !self.children.is_empty()), out);
        out.push_str("</");
        out.push_str(&self.name);
        out.push('>');
    }
}

pub(crate) fn escape(text: &str) -> Cow<'_, str> {
    if !text.bytes().any(|byte| matches!(byte, b'&' | b'<' | b'>' | b'"' | b'\r')) {
        return text.into();
    }
    let entities = [('&', "&amp;"), ('<', "&lt;"), ('>', "&gt;"), ('"', "&quot;"), ('\r', "&#13;")];
    entities.into_iter().fold(text.to_owned(), |text, (raw, entity)| text.replace(raw, entity)).into()
}

fn new_line(depth: Option<usize>, out: &mut String) {
    if let Some(depth) = depth {
        out.push('\n');
        out.push_str(&"  ".repeat(depth));
    }
}

/// The tree parser recurses, so depth is measured first by one that does not.
fn is_too_deep(text: &str) -> bool {
    let mut reader = quick_xml::Reader::from_str(text);
    let mut depth = 0_usize;
    while depth <= DEEPEST {
        match reader.read_event() {
            Ok(Event::Start(_)) => depth += 1,
            Ok(Event::End(_)) => depth = depth.saturating_sub(1),
            Ok(Event::Eof) | Err(_) => return false,
            Ok(_) => {}
        }
    }
    true
}

fn convert(element: roxmltree::Node<'_, '_>, outer: &Arc<str>) -> Node {
    let tag = element.tag_name();
    let namespace = tag.namespace().unwrap_or_default();
    let namespace = if *namespace == **outer { outer.clone() } else { namespace.into() };
    let mut node = Node { namespace, name: tag.name().to_owned(), ..Node::default() };
    for child in element.children() {
        if child.is_element() {
            node.children.push(Arc::new(convert(child, &node.namespace)));
        } else if child.is_text() {
            node.text.push_str(child.text().unwrap_or_default());
        }
    }
    if !node.children.is_empty() {
        node.text = node.text.trim().to_owned();
    }
    node.attributes.extend(element.attributes().map(|attribute| Attribute {
        namespace: attribute.namespace().unwrap_or_default().to_owned(),
        name: attribute.name().to_owned(),
        value: attribute.value().to_owned(),
    }));
    node
}
