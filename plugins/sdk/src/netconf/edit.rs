//! The edit that turns one tree into another.

use super::tree::{Id, Tree, escape};

const REMOVE: &str = r#" nc:operation="remove""#;
const REPLACE: &str = r#" nc:operation="replace""#;

/// Tells whether the device holds something unmodelled in an element, which pruning must then spare.
pub(super) type Spare<'a> = &'a dyn Fn(&Tree<'_>, Id) -> bool;

/// The content of a `<config>` element. It is empty when the trees are equal.
pub(super) fn between<'t>(before: &Tree<'t>, after: &Tree<'t>, spare: Spare<'_>) -> String {
    let mut editor = Editor { before, after, spare, xml: String::new() };
    editor.children(Tree::ROOT, Some(Tree::ROOT));
    editor.xml
}

struct Editor<'a, 't> {
    before: &'a Tree<'t>,
    after: &'a Tree<'t>,
    spare: Spare<'a>,
    xml: String,
}

impl Editor<'_, '_> {
    /// Writes what differs inside an element, removals first. `new` is absent when only `before` has it.
    fn children(&mut self, old: Id, new: Option<Id>) {
        let Self { before, after, .. } = *self;
        for &child in &before[old].children {
            if new.and_then(|new| after.child(new, &before[child].identity)).is_some() {
                continue;
            }
            let goes = if before[child].pruned { !(self.spare)(before, child) } else { before[child].owned };
            if goes {
                before.open(child, REMOVE, &mut self.xml);
                before.close(child, &mut self.xml);
            } else {
                self.descend(child, None);
            }
        }
        for &child in new.iter().flat_map(|new| &after[*new].children) {
            let branch = &after[child];
            match before.child(old, &branch.identity) {
                Some(old) if branch.whole && !self.same(old, child) => self.add(child, REPLACE),
                Some(old) if branch.text == before[old].text && !branch.resent => self.descend(old, Some(child)),
                _ => self.add(child, ""),
            }
        }
    }

    /// Wraps what differs inside an element in that element, if anything does.
    fn descend(&mut self, old: Id, new: Option<Id>) {
        let start = self.xml.len();
        self.before.open(old, "", &mut self.xml);
        let content = self.xml.len();
        self.children(old, new);
        if self.xml.len() == content { self.xml.truncate(start) } else { self.before.close(old, &mut self.xml) }
    }

    fn add(&mut self, id: Id, attributes: &str) {
        let after = self.after;
        after.open(id, attributes, &mut self.xml);
        escape(after[id].text.as_deref().unwrap_or_default(), &mut self.xml);
        after[id].children.iter().for_each(|child| self.add(*child, ""));
        after.close(id, &mut self.xml);
    }

    fn same(&self, old: Id, new: Id) -> bool {
        let (old, new) = (&self.before[old], &self.after[new]);
        (&old.identity, &old.text, old.children.len()) == (&new.identity, &new.text, new.children.len())
            && old.children.iter().zip(&new.children).all(|(old, new)| self.same(*old, *new))
    }
}
