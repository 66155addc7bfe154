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
mod survey;
mod targets;
mod tree;

use std::cell::Cell;

use edit::Spare;
use mapping::Mapping;
pub use reply::{Element, Reply};
use serde_json::Value;
pub use session::{Host, Session};
use survey::Survey;
pub use targets::Target;
pub use tree::escape;

use crate::table::{Route, Table};
use crate::{Device, Driver, Error, Stage, State};

/// The driver for devices that speak NETCONF.
pub struct Netconf<S = Host> {
    model: Model,
    session: S,
    amend: Option<Amend>,
}

/// Adds to the state of the family named what the configuration does not show.
pub type Amend = fn(&dyn Session, &str, &mut State) -> Result<(), Error>;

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
        Self { model: Model { root, namespace, exceptions: &[] }, session: Host, amend: None }
    }

    /// Prefixes whose namespaces do not follow the pattern.
    pub const fn namespaces(mut self, exceptions: &'static [(&'static str, &'static str)]) -> Self {
        self.model.exceptions = exceptions;
        self
    }

    /// Calls `amend` on each state that is read.
    pub const fn amended_by(mut self, amend: Amend) -> Self {
        self.amend = Some(amend);
        self
    }

    /// The same driver over another session, such as a test's.
    pub const fn over<S>(&self, session: S) -> Netconf<S> {
        Netconf { model: self.model, session, amend: self.amend }
    }
}

impl<S: Session> Netconf<S> {
    /// The session that it talks over.
    pub fn session(&self) -> &S {
        &self.session
    }

    /// Every node that a table may read or write on its device, to check against a model.
    pub fn targets(&self, table: &Table) -> Result<Vec<Target>, Error> {
        Ok(targets::targets(&Mapping::new(table, &self.model)?))
    }

    fn amend(&self, table: &Table, mut state: State) -> Result<State, Error> {
        self.amend.map_or(Ok(()), |amend| amend(&self.session, table.family, &mut state)).map(|()| state)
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
            outcome => {
                return tables.iter().zip(outcome?).map(|(table, state)| self.amend(table, state).map(Ok)).collect();
            }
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

    fn name_the_rest(&self, tables: &[Table]) -> Result<Vec<String>, Error> {
        let mappings = tables.iter().map(|table| Mapping::new(table, &self.model)).collect::<Result<Vec<_>, _>>()?;
        let text = self.session.get_config(&filter::roots(&mappings))?;
        let reply = Reply::parse(&text)?;
        let surveys = mappings.iter().map(|mapping| read::survey(mapping, &reply));
        Ok(surveys.fold(Survey::new(&reply), Survey::join).rest(reply.root()))
    }

    fn rehearse(&self, table: &Table, observed: &Value, stages: &[Stage]) -> Result<(), Error> {
        let last = stages.last().map(std::slice::from_ref).unwrap_or_default();
        edits(&Mapping::new(table, &self.model)?, observed, last, &|_, _| false).map(drop)
    }

    fn apply(&self, table: &Table, observed: &Value, stages: &[Stage], _: Option<&str>) -> Result<(), Error> {
        let mapping = Mapping::new(table, &self.model)?;
        let prunes = Cell::new(false);
        let mut requests = edits(&mapping, observed, stages, &|_, _| {
            prunes.set(true);
            false
        })?;
        // Only the device knows whether a container that the table has emptied holds anything else.
        if prunes.get() {
            let text = self.session.get_config(&filter::filter(std::slice::from_ref(&mapping)))?;
            let reply = Reply::parse(&text)?;
            let survey = read::survey(&mapping, &reply);
            requests = edits(&mapping, observed, stages, &|tree, id| survey.finds_more_in(reply.root(), tree, id))?;
        }
        requests.iter().try_for_each(|request| self.session.edit_config(request))
    }
}

fn edits(mapping: &Mapping<'_>, observed: &Value, stages: &[Stage], spare: Spare<'_>) -> Result<Vec<String>, Error> {
    let mut before = render::render(mapping, observed, &[]);
    let already_unplaced = std::mem::take(&mut before.unplaced);
    let mut edits = Vec::new();
    for stage in stages {
        let after = render::render(mapping, &stage.config, &stage.resend);
        edits.push(edit::between(&before.tree, &after.tree, spare));
        before = after;
    }
    match before.unplaced.into_iter().find(|problem| !already_unplaced.contains(problem)) {
        Some((_, problem)) => Err(problem),
        None => Ok(edits.into_iter().filter(|edit| !edit.is_empty()).collect()),
    }
}
