//! XML that is being put together.

use std::borrow::Cow;
use std::collections::BTreeMap;

/// The position of an element in its tree.
pub(super) type Id = usize;

/// What tells an element from its siblings.
#[derive(Clone, Default, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct Identity<'t> {
    pub(super) name: Cow<'t, str>,
    pub(super) keys: Vec<(&'t str, String)>,
    /// The value of a leaf-list's item.
    pub(super) item: Option<String>,
    pub(super) namespace: &'t str,
}

#[derive(Default)]
pub(super) struct Branch<'t> {
    pub(super) identity: Identity<'t>,
    pub(super) parent: Id,
    /// In the order in which they were added.
    pub(super) children: Vec<Id>,
    pub(super) text: Option<String>,
    /// It may be removed. Other elements only lead somewhere, and may hold what others configured.
    pub(super) owned: bool,
    /// It may be removed, unless it holds something that the table does not model.
    pub(super) pruned: bool,
    /// It is read, or replaced, with all that is in it.
    pub(super) whole: bool,
    /// It is sent even if it did not change.
    pub(super) resent: bool,
    by_identity: BTreeMap<Identity<'t>, Id>,
}

pub(super) struct Tree<'t>(Vec<Branch<'t>>);

impl<'t> Tree<'t> {
    pub(super) const ROOT: Id = 0;

    pub(super) fn new() -> Self {
        Self(vec![Branch::default()])
    }

    pub(super) fn child(&self, parent: Id, identity: &Identity<'t>) -> Option<Id> {
        self[parent].by_identity.get(identity).copied()
    }

    /// Finds or adds a child. An empty namespace is the parent's.
    pub(super) fn enter(&mut self, parent: Id, mut identity: Identity<'t>) -> Id {
        if identity.namespace.is_empty() {
            identity.namespace = self[parent].identity.namespace;
        }
        self.child(parent, &identity).unwrap_or_else(|| {
            let id = self.0.len();
            self[parent].children.push(id);
            self[parent].by_identity.insert(identity.clone(), id);
            self.0.push(Branch { identity, parent, ..Branch::default() });
            id
        })
    }

    /// Writes an element's start tag and keys. `attributes` is XML.
    pub(super) fn open(&self, id: Id, attributes: &str, xml: &mut String) {
        let Branch { identity, parent, .. } = &self[id];
        xml.extend(["<", &identity.name]);
        if identity.namespace != self[*parent].identity.namespace {
            xml.extend([" xmlns=\"", identity.namespace, "\""]);
        }
        xml.extend([attributes, ">"]);
        for (key, value) in &identity.keys {
            xml.extend(["<", key, ">"]);
            escape(value, xml);
            xml.extend(["</", key, ">"]);
        }
        identity.item.iter().for_each(|item| escape(item, xml));
    }

    pub(super) fn close(&self, id: Id, xml: &mut String) {
        xml.extend(["</", &self[id].identity.name, ">"]);
    }
}

/// Only the tree hands out ids, and it never shrinks.
impl<'t> std::ops::Index<Id> for Tree<'t> {
    type Output = Branch<'t>;

    fn index(&self, id: Id) -> &Branch<'t> {
        &self.0[id]
    }
}

impl std::ops::IndexMut<Id> for Tree<'_> {
    fn index_mut(&mut self, id: Id) -> &mut Self::Output {
        &mut self.0[id]
    }
}

/// Appends text as the content of an element.
pub fn escape(text: &str, xml: &mut String) {
    for c in text.chars() {
        match c {
            '<' => xml.push_str("&lt;"),
            '>' => xml.push_str("&gt;"),
            '&' => xml.push_str("&amp;"),
            '\r' => xml.push_str("&#13;"),
            _ => xml.push(c),
        }
    }
}
