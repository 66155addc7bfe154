//! A device's reply, with each element's children found by name.

use std::borrow::Cow;

use roxmltree::{Document, Node, NodeId};

use crate::Error;

/// A parsed reply.
pub struct Reply<'x> {
    document: Document<'x>,
    /// Every element, by parent and then by name, so that a long list does not slow down its siblings.
    index: Vec<(u32, &'x str, NodeId)>,
}

/// One element of a reply.
#[derive(Clone, Copy)]
pub struct Element<'r> {
    node: Node<'r, 'r>,
    index: &'r [(u32, &'r str, NodeId)],
}

impl<'x> Reply<'x> {
    /// Parses what [`Session`](super::Session) returned.
    pub fn parse(text: &'x str) -> Result<Self, Error> {
        let malformed = |error| Error::Failed(format!("the device's reply is not XML: {error}"));
        let document = Document::parse(text).map_err(malformed)?;
        let elements = document.descendants().filter(Node::is_element);
        let mut index: Vec<_> =
            elements.filter_map(|node| Some((node.parent()?.id().get(), node.tag_name().name(), node.id()))).collect();
        index.sort_by_key(|(parent, name, _)| (*parent, *name));
        Ok(Self { document, index })
    }

    /// The outermost element.
    pub fn root(&self) -> Element<'_> {
        Element { node: self.document.root_element(), index: &self.index }
    }

    pub(super) fn node_count(&self) -> usize {
        self.document.descendants().len()
    }
}

impl<'r> Element<'r> {
    /// Its name, without a prefix.
    pub fn name(self) -> &'r str {
        self.node.tag_name().name()
    }

    /// The text directly inside it.
    pub fn text(self) -> Cow<'r, str> {
        let mut pieces = self.node.children().filter(Node::is_text).filter_map(|piece| piece.text());
        let first = Cow::Borrowed(pieces.next().unwrap_or_default());
        pieces.fold(first, |text, piece| text + piece)
    }

    /// The elements at a path of names such as `a/b`, in any namespace.
    pub fn all(self, path: &str) -> Vec<Self> {
        path.split('/').fold(vec![self], |found, name| found.into_iter().flat_map(|it| it.named(name)).collect())
    }

    /// The trimmed text of the first element at a path, unless it is empty.
    pub fn text_at(self, path: &str) -> Option<String> {
        Some(self.all(path).first()?.text().trim().to_owned()).filter(|text| !text.is_empty())
    }

    pub(super) fn named(self, name: &str) -> impl Iterator<Item = Self> {
        let wanted = (self.node.id().get(), name);
        let start = self.index.partition_point(|(parent, name, _)| (*parent, *name) < wanted);
        let found = self.index.iter().skip(start).take_while(move |(parent, name, _)| (*parent, *name) == wanted);
        found.filter_map(move |(.., id)| Some(Self { node: self.node.document().get_node(*id)?, ..self }))
    }

    /// The value of an attribute, in any namespace.
    pub fn attribute(self, name: &str) -> Option<&'r str> {
        self.node.attributes().find(|attribute| attribute.name() == name).map(|attribute| attribute.value())
    }

    /// The elements directly inside it.
    pub fn children(self) -> impl Iterator<Item = Self> {
        self.node.children().filter(Node::is_element).map(move |node| Self { node, ..self })
    }

    pub(super) fn parent(self) -> Option<Self> {
        Some(Self { node: self.node.parent_element()?, ..self })
    }

    pub(super) fn namespace(self) -> Option<&'r str> {
        self.node.tag_name().namespace()
    }

    pub(super) fn id(self) -> usize {
        self.node.id().get_usize()
    }
}
