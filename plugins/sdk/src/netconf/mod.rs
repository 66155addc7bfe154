//! Tables over NETCONF.
//!
//! A path is a pattern. Reading matches it against a reply, and writing fills it in from intent.
//! An edit is the difference between two filled-in trees, so it names only what changes.

mod edit;
mod filter;
mod mapping;
mod pattern;
mod read;
mod render;
mod reply;
mod session;
mod tree;

use mapping::Mapping;
pub use mapping::Target;
pub use reply::{Element, Reply};
use serde_json::Value;
pub use session::{Host, Session};

use crate::table::{Route, Table};
use crate::{Device, Driver, Error, Stage, State};

/// The driver for devices that speak NETCONF.
pub struct Netconf<S = Host> {
    model: Model,
    session: S,
}

/// Where paths start, and what their prefixes stand for.
#[derive(Clone, Copy)]
struct Model {
    root: &'static str,
    namespace: &'static str,
    exceptions: &'static [(&'static str, &'static str)],
}

impl Model {
    fn namespace(&self, prefix: &str) -> String {
        let exception = self.exceptions.iter().find(|(name, _)| *name == prefix);
        exception.map_or_else(|| self.namespace.replace("{}", prefix), |(_, namespace)| (*namespace).to_owned())
    }
}

impl Netconf {
    /// Paths continue from `root`, which may be empty. The `{}` in `namespace` stands for a path's `prefix:`.
    pub const fn new(root: &'static str, namespace: &'static str) -> Self {
        Self { model: Model { root, namespace, exceptions: &[] }, session: Host }
    }

    /// Prefixes whose namespaces do not follow the pattern.
    pub const fn namespaces(mut self, exceptions: &'static [(&'static str, &'static str)]) -> Self {
        self.model.exceptions = exceptions;
        self
    }

    /// The same driver over another session, such as a test's.
    pub const fn over<S>(&self, session: S) -> Netconf<S> {
        Netconf { model: self.model, session }
    }
}

impl<S: Session> Netconf<S> {
    /// Every node that a table may read or write on its device, to check against a model.
    pub fn targets(&self, table: &Table) -> Result<Vec<Target>, Error> {
        Ok(Mapping::new(table, &self.model)?.targets())
    }

    fn edits(&self, table: &Table, observed: &Value, stages: &[Stage]) -> Result<Vec<String>, Error> {
        let mapping = Mapping::new(table, &self.model)?;
        let mut before = render::render(&mapping, observed, &[]);
        let already_unplaced = std::mem::take(&mut before.unplaced);
        let mut edits = Vec::new();
        for stage in stages {
            let after = render::render(&mapping, &stage.config, &stage.resend);
            edits.push(edit::between(&before.tree, &after.tree));
            before = after;
        }
        match before.unplaced.into_iter().find(|problem| !already_unplaced.contains(problem)) {
            Some(problem) => Err(problem),
            None => Ok(edits.into_iter().filter(|edit| !edit.is_empty()).collect()),
        }
    }

    fn read(&self, mappings: &[Mapping<'_>], name_unmodelled: bool) -> Result<Vec<State>, Error> {
        let filter = filter::filter(mappings);
        // An empty filter selects nothing by the standard, and everything on some devices.
        let text = if filter.is_empty() { "<data/>".to_owned() } else { self.session.get_config(&filter)? };
        let reply = Reply::parse(&text)?;
        Ok(mappings.iter().map(|mapping| read::read(mapping, &reply, name_unmodelled)).collect())
    }
}

impl<S: Session> Driver for Netconf<S> {
    const TRANSPORT: &'static str = "netconf";

    fn reaches(&self, device: &Device, route: &Route) -> bool {
        pattern::prefixes(&route.path).all(|module| device.has(module))
    }

    fn fetch(&self, tables: &[&Table], name_unmodelled: bool) -> Result<Vec<Result<State, Error>>, Error> {
        let mappings = tables.iter().map(|table| Mapping::new(table, &self.model)).collect::<Result<Vec<_>, _>>()?;
        let refusal = match self.read(&mappings, name_unmodelled) {
            Err(refusal @ Error::Refused(_)) => refusal,
            outcome => return Ok(outcome?.into_iter().map(Ok).collect()),
        };
        if mappings.len() == 1 {
            return Ok(vec![Err(refusal)]);
        }
        // One family that the device rejects must not hide the others.
        let mut states = Vec::new();
        for table in tables {
            states.extend(self.fetch(&[table], name_unmodelled)?);
        }
        Ok(states)
    }

    fn rehearse(&self, table: &Table, observed: &Value, stages: &[Stage]) -> Result<(), Error> {
        self.edits(table, observed, stages.last().map(std::slice::from_ref).unwrap_or_default()).map(drop)
    }

    fn apply(&self, table: &Table, observed: &Value, stages: &[Stage], _: Option<&str>) -> Result<(), Error> {
        self.edits(table, observed, stages)?.iter().try_for_each(|edit| self.session.edit_config(edit))
    }
}
