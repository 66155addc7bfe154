//! A device's reply, with each element's children found by name.

use std::borrow::Cow;

use roxmltree::{Document, Node, NodeId};

use crate::Error;

/// A parsed reply.
pub struct Reply<'x> {
    document: Document<'x>,
    index: Index<'x>,
}

/// Every element, by parent and then by name, so that a long list does not slow down its siblings.
struct Index<'x> {
    elements: Vec<(usize, Name<'x>, NodeId)>,
    /// For each node, where its children start. One more marks the end.
    starts: Vec<usize>,
}

/// Sorts by length first. Most names that a table asks for are absent, and their length alone shows it.
type Name<'x> = (usize, &'x str);

impl<'x> Index<'x> {
    fn of(document: &Document<'x>) -> Self {
        let listed = |node: Node<'_, 'x>| {
            let name = node.tag_name().name();
            Some((node.parent()?.id().get_usize(), (name.len(), name), node.id()))
        };
        let mut elements: Vec<_> = document.descendants().filter(Node::is_element).filter_map(listed).collect();
        elements.sort_by_key(|(parent, name, _)| (*parent, *name));
        let mut starts = Vec::new();
        for (position, (parent, ..)) in elements.iter().enumerate() {
            starts.resize(parent + 1, position);
        }
        starts.push(elements.len());
        Self { elements, starts }
    }

    fn children(&self, parent: usize, name: &str) -> &[(usize, Name<'x>, NodeId)] {
        let Some(&[start, end]) = self.starts.get(parent..parent + 2) else { return &[] };
        let (siblings, wanted) = (&self.elements[start..end], (name.len(), name));
        let later = &siblings[siblings.partition_point(|(_, name, _)| *name < wanted)..];
        &later[..later.iter().take_while(|(_, name, _)| *name == wanted).count()]
    }
}

/// One element of a reply.
#[derive(Clone, Copy)]
pub struct Element<'r> {
    node: Node<'r, 'r>,
    index: &'r Index<'r>,
}

impl<'x> Reply<'x> {
    /// Parses what [`Session`](super::Session) returned.
    pub fn parse(text: &'x str) -> Result<Self, Error> {
        let malformed = |error| Error::Failed(format!("the device's reply is not XML: {error}"));
        let document = Document::parse(text).map_err(malformed)?;
        Ok(Self { index: Index::of(&document), document })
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
        let found = self.index.children(self.id(), name).iter();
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
