//! Tables over the command line.

use linecard_sdk::bindings::describe::Login;
use linecard_sdk::http::Session;
use linecard_sdk::table::Table;
use linecard_sdk::{Device, Driver, Error, Goal, Path, Stage, State, Unmodelled, Value, invalid};

use crate::certificates;
use crate::config::Line;
use crate::eapi::{self, Eapi};
use crate::families::{ALL, MANAGEMENT_SECURITY, NTP, SYSTEM, spare_other_servers};
use crate::lockout;
use crate::read::read;
use crate::render::render;
use crate::rules::{Rule, rules};
use crate::script::Script;

/// The name under which commands are shown when they are not sent.
const NO_SESSION: &str = "linecard";

/// The driver for EOS.
pub struct Cli<S>(pub Eapi<S>);

impl<S: Session> Driver for Cli<S> {
    const TRANSPORT: &'static str = "http";
    // One command may take several keys, and cannot be sent without all of them.
    const REHEARSES_EVERY_CHANGE: bool = true;

    fn read_grants(&self) -> Vec<String> {
        vec![eapi::read_grant()]
    }

    fn login(&self) -> Option<Login> {
        Some(eapi::login())
    }

    fn vet(&self, goal: &Goal, observed: &Value) -> Result<(), Error> {
        if goal.family == NTP.name { spare_other_servers(goal, observed) } else { Ok(()) }
    }

    fn fetch(&self, tables: &[&Table], name_unmodelled: bool) -> Result<Vec<Result<State, Error>>, Error> {
        let config = Line::parse(&self.0.running_config()?);
        let state = |table: &&Table| {
            let is_files = table.family == certificates::FAMILY.name;
            let mut state =
                if is_files { self.0.certificates()? } else { read(&rules(table)?, &config, name_unmodelled) };
            if is_files || table.family == MANAGEMENT_SECURITY.name {
                lockout::note_served(&mut state, certificates::served(&config));
            }
            if name_unmodelled && table.family == SYSTEM.name {
                state.unmodelled = read_by_no_family(&config)?;
            }
            Ok(state)
        };
        Ok(tables.iter().map(state).collect())
    }

    /// Reads the lines back before they are sent. That finds a key with no place, and a value that passes for a keyword.
    fn rehearse(&self, table: &Table, observed: &Value, stages: &[Stage]) -> Result<(), Error> {
        let last = stages.last().filter(|_| table.family != certificates::FAMILY.name);
        let (rules, Some(last)) = (rules(table)?, last) else { return Ok(()) };
        let lost = |document: &Value| {
            let rendering = render(&rules, document);
            Ok((table.unmet(document, &read(&rules, &rendering.config.to_line(), false).config)?, rendering.wanting))
        };
        let (paths, wanting) = lost(&last.config)?;
        let earlier = if paths.is_empty() { Vec::new() } else { lost(observed)?.0 };
        let Some(path) = paths.into_iter().find(|path| !earlier.contains(path)) else { return Ok(()) };
        let message = match wanting.iter().rfind(|(object, _)| path.starts_with(object) || object.starts_with(&path)) {
            Some((_, name)) => format!("needs {name} as well"),
            None => "makes no command along with the values around it".into(),
        };
        Err(invalid(path, message))
    }

    fn apply(&self, table: &Table, observed: &Value, stages: &[Stage], session: Option<&str>) -> Result<(), Error> {
        if table.family == certificates::FAMILY.name {
            return self.0.store_certificates(observed, stages);
        }
        self.rehearse(table, observed, stages)?;
        let rules = rules(table)?;
        let held = Line::parse(&self.0.running_config()?);
        read(&rules, &held, false);
        self.0.stage(session.unwrap_or(NO_SESSION), write(&rules, observed, stages, &held)?.commands)
    }
}

fn write(rules: &[Rule<'_>], observed: &Value, stages: &[Stage], held: &Line) -> Result<Script, Error> {
    let (mut script, mut before) = (Script::default(), render(rules, observed).config);
    for stage in stages {
        let after = render(rules, &stage.config).config;
        script.add(&before, &after, held)?;
        before = after;
    }
    Ok(script)
}

fn read_by_no_family(config: &Line) -> Result<Vec<Unmodelled>, Error> {
    for family in ALL {
        read(&rules(&family.table(&Device::default(), &|_| true))?, config, false);
    }
    let mut names = Vec::new();
    config.inner.iter().for_each(|line| line.add_unread("", &mut names));
    Ok(names.into_iter().map(|name| Unmodelled { within: Path::new(), name }).collect())
}
