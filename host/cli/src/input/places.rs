//! From an object and a field to a file and a line.

use std::collections::BTreeMap;
use std::path::Path;
use std::rc::Rc;

use linecard_intent::{Field, ObjectName, Problem};
use linecard_resolver::{Spot, Trail};

use super::files::SourceFile;
use crate::diagnostics::Place;

/// The kind of the made-up name of a document that is not an object.
const DOCUMENT: &str = "";

/// Where an object is written.
#[derive(Clone)]
pub(super) struct Source {
    pub(super) file: Rc<SourceFile>,
    pub(super) document: usize,
    /// Not empty for an item of a List.
    pub(super) field: Field,
}

impl Source {
    pub(super) fn place(&self, object: Option<&ObjectName>, field: &Field) -> Place {
        let line = self.file.outline().line(self.document, &self.field.extended(field.0.iter().cloned()));
        Place {
            file: self.file.name.clone(),
            line: self.file.line(line),
            object: object.cloned(),
            field: field.clone(),
        }
    }
}

/// What stands for an object that nobody wrote.
pub(super) enum Maker {
    /// Its `spec` is a copy of this.
    SpecAt(Spot),
    /// It was worked out from this.
    Entry(Spot),
}

/// Objects go by their namespace, which is empty for those that have none, and their name.
#[derive(Default)]
pub(crate) struct Places {
    written: BTreeMap<(String, ObjectName), Source>,
    made: BTreeMap<(String, ObjectName), Maker>,
    pub(super) repository_trail: Trail,
}

impl Places {
    /// Gives back where it was first written, if the name is taken.
    pub(super) fn add(&mut self, namespace: &str, object: &ObjectName, source: &Source) -> Result<(), Place> {
        let key = (namespace.to_owned(), object.clone());
        match self.written.get(&key) {
            Some(first) => Err(first.place(None, &Field::default())),
            None => {
                self.written.insert(key, source.clone());
                Ok(())
            }
        }
    }

    pub(super) fn add_document(&mut self, source: Source) -> Spot {
        let object = ObjectName::new(DOCUMENT, self.written.len().to_string());
        self.written.insert((String::new(), object.clone()), source);
        Spot::new(object, Field::default())
    }

    pub(super) fn add_made(&mut self, namespace: &str, object: ObjectName, maker: Maker) {
        self.made.insert((namespace.to_owned(), object), maker);
    }

    pub(super) fn path_of(&self, object: &ObjectName) -> Option<&Path> {
        let unscoped = self.written.get(&(String::new(), object.clone()));
        let source = unscoped.or_else(|| self.written.iter().find(|((_, name), _)| name == object).map(|(_, it)| it));
        source?.file.path.as_deref()
    }

    pub(crate) fn of(&self, namespace: &str, spot: Spot) -> Place {
        self.find(namespace, spot, None)
    }

    /// `trail` is from the run of the resolver in which the problem came up.
    pub(crate) fn of_problem(&self, namespace: &str, problem: &Problem, trail: &Trail) -> Place {
        let spot = trail.trace(Spot::new(problem.object.clone(), problem.field.clone()));
        self.find(namespace, spot, trail.line_in_text(problem))
    }

    pub(super) fn find(&self, namespace: &str, spot: Spot, line_in_text: Option<usize>) -> Place {
        let spot = self.repository_trail.trace(spot);
        let Spot { object, field } = match self.made.get(&(namespace.to_owned(), spot.object.clone())) {
            Some(Maker::SpecAt(at)) => {
                Spot::new(at.object.clone(), at.field.extended(spot.field.0.into_iter().skip(1)))
            }
            Some(Maker::Entry(entry)) => entry.clone(),
            None => spot,
        };
        let source = [namespace, ""].into_iter().find_map(|it| self.written.get(&(it.to_owned(), object.clone())));
        let Some(source) = source else { return Place { object: Some(object), field, ..Place::default() } };
        let mut place = source.place(Some(&object).filter(|object| object.kind != DOCUMENT), &field);
        if let Some(line) = line_in_text {
            place.line = source.file.line(source.file.outline().line_within(
                source.document,
                &source.field.extended(field.0),
                line,
            ));
        }
        place
    }
}
