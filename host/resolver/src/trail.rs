//! The way back from a field of a layer to where a person wrote it.

use std::collections::HashMap;

use linecard_intent::{Field, ObjectName, Problem};

use crate::envelope::Expansion;
use crate::tree::Node;

/// A field of an object.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Spot {
    pub object: ObjectName,
    pub field: Field,
}

impl Spot {
    pub fn new(object: ObjectName, field: Field) -> Self {
        Self { object, field }
    }

    pub fn invalid(&self, message: impl Into<String>) -> Problem {
        Problem::invalid(&self.object, self.field.clone(), message)
    }

    pub fn unresolved(&self, message: impl Into<String>) -> Problem {
        Problem::unresolved(&self.object, self.field.clone(), message)
    }
}

/// Envelopes and interface groups make layers that are shaped unlike what was written, so the engine's
/// fields for them exist in no object.
#[derive(Default)]
pub struct Trail {
    trees: Vec<(Spot, Node)>,
    lines: HashMap<Problem, usize>,
}

impl Trail {
    pub(crate) fn add_tree(&mut self, root: Spot, tree: Node) {
        self.trees.push((root, tree));
    }

    /// Notes that the families of `expansion` were put at `root`.
    pub fn add_expansion(&mut self, root: Spot, expansion: Expansion) {
        self.add_tree(root, expansion.tree);
    }

    pub(crate) fn add_line(&mut self, problem: &Problem, line: Option<usize>) {
        self.lines.extend(line.map(|line| (problem.clone(), line)));
    }

    /// Where the value that the engine knows at `spot` was written.
    pub fn trace(&self, spot: Spot) -> Spot {
        let written = self.trees.iter().filter(|(root, _)| root.object == spot.object).find_map(|(root, tree)| {
            let below = spot.field.0.strip_prefix(root.field.0.as_slice())?;
            tree.child(below.first()?).map(|_| tree.nearest(below).spot.as_ref().clone())
        });
        written.unwrap_or(spot)
    }

    /// The problem, told of the field as it was written.
    pub fn restate(&self, problem: Problem) -> Problem {
        let Spot { object, field } = self.trace(Spot::new(problem.object, problem.field));
        Problem { object, field, ..problem }
    }

    /// For a problem in a template or a ConfigMap's value, its line within that text.
    pub fn line_in_text(&self, problem: &Problem) -> Option<usize> {
        self.lines.get(problem).copied()
    }
}
