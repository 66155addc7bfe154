//! An XML element. Subtrees are shared, so a copy of a whole configuration costs nothing until it is changed.

use std::sync::Arc;

#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub(crate) struct Node {
    pub namespace: Arc<str>,
    pub name: String,
    pub text: String,
    pub attributes: Vec<Attribute>,
    pub children: Vec<Arc<Node>>,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct Attribute {
    pub namespace: String,
    pub name: String,
    pub value: String,
}

/// Paths are local names joined by `/`, in which `*` stands for any name.
impl Node {
    pub(crate) fn new(namespace: &str, name: &str) -> Self {
        Self { namespace: namespace.into(), name: name.to_owned(), ..Self::default() }
    }

    /// The same element with nothing in it.
    pub(crate) fn emptied(&self) -> Self {
        Self { namespace: self.namespace.clone(), name: self.name.clone(), ..Self::default() }
    }

    pub(crate) fn with(mut self, child: Self) -> Self {
        self.children.push(Arc::new(child));
        self
    }

    pub(crate) fn with_leaf(mut self, name: &str, text: impl ToString) -> Self {
        self.push_leaf(name, text.to_string());
        self
    }

    fn push_leaf(&mut self, name: &str, text: String) {
        let leaf = Self { namespace: self.namespace.clone(), name: name.to_owned(), text, ..Self::default() };
        self.children.push(Arc::new(leaf));
    }

    pub(crate) fn set_leaf(&mut self, name: &str, text: impl ToString) {
        match self.children.iter_mut().find(|child| child.name == name) {
            Some(leaf) => Arc::make_mut(leaf).text = text.to_string(),
            None => self.push_leaf(name, text.to_string()),
        }
    }

    pub(crate) fn attribute(&self, name: &str) -> Option<&str> {
        self.attributes.iter().find(|attribute| attribute.name == name).map(|attribute| attribute.value.as_str())
    }

    pub(crate) fn child(&self, name: &str) -> Option<&Self> {
        self.children.iter().map(Arc::as_ref).find(|child| child.name == name)
    }

    pub(crate) fn select(&self, path: &str) -> Vec<&Self> {
        path.split('/').fold(vec![self], |found, step| {
            let children = found.into_iter().flat_map(|node| &node.children);
            children.map(Arc::as_ref).filter(|child| child.is_called(step)).collect()
        })
    }

    pub(crate) fn find(&self, path: &str) -> Option<&Self> {
        let Some((step, rest)) = path.split_once('/') else { return self.child(path) };
        self.children.iter().filter(|child| child.is_called(step)).find_map(|child| child.find(rest))
    }

    pub(crate) fn has(&self, path: &str) -> bool {
        self.find(path).is_some()
    }

    pub(crate) fn text_at(&self, path: &str) -> Option<&str> {
        self.find(path).map(|leaf| leaf.text.as_str())
    }

    /// Changes every node at `path`. Here `**` also stands for any run of names.
    pub(crate) fn update(&mut self, path: &str, change: &mut impl FnMut(&mut Self)) {
        if path.is_empty() {
            return change(self);
        }
        let (step, mut rest) = path.split_once('/').unwrap_or((path, ""));
        if step == "**" {
            self.update(rest, change);
            rest = path;
        }
        for child in self.children.iter_mut().filter(|child| step == "**" || child.is_called(step)) {
            Arc::make_mut(child).update(rest, change);
        }
    }

    /// The first node, at any depth, whose path ends in `path` and whose text is `text`, if that is given.
    pub(crate) fn search(&self, path: &str, text: Option<&str>) -> Option<&Self> {
        let here = self.select(path).into_iter().find(|node| text.is_none_or(|text| node.text == text));
        here.or_else(|| self.children.iter().find_map(|child| child.search(path, text)))
    }

    fn is_called(&self, step: &str) -> bool {
        self.name == step || step == "*"
    }
}
