//! Tables over the object model, which Cisco calls DME.

use std::collections::BTreeSet;

use linecard_sdk::bindings::describe::Login;
use linecard_sdk::http::Session;
use linecard_sdk::table::Table;
use linecard_sdk::{Change, Driver, Error, Goal, Path, Stage, State, Step, Value, invalid};

use crate::api::{self, Api};
use crate::edit::{self, Edit};
use crate::families::table_of;
use crate::read::{read, unread};
use crate::render::{Rendering, render};
use crate::table::{Scope, Spelling};
use crate::{guards, shorthand, strict};

/// The classes in one read, which keeps its URL under the 8 KiB that nginx takes by default.
const MOST_CLASSES: usize = 250;
/// A member of a port channel takes these from the channel, and a device may refuse them on the member.
const INHERITED: [&str; 4] = ["layer", "accessVlan", "nativeVlan", "trunkVlans"];

/// The driver for NX-API REST.
pub struct Dme<S>(pub Api<S>);

impl<S: Session> Driver for Dme<S> {
    const TRANSPORT: &'static str = "http";

    fn read_grants(&self) -> Vec<String> {
        vec![crate::state::read_grant()]
    }

    fn login(&self) -> Option<Login> {
        Some(api::login())
    }

    fn model_source(&self) -> Option<Value> {
        Some(strict::contract())
    }

    fn prepare(&self, family: &str, intent: &mut Value) -> Result<(), Error> {
        let scope = table_of(family)?;
        strict::prepare(family, intent)?;
        for row in scope.rows.iter().filter(|row| row.codec.spelling == Spelling::StaysEnabled) {
            if row.codec.kind.canonical(&intent[row.name]) == Some(false.into()) {
                return Err(invalid(
                    vec![Step::member(row.name)],
                    "gives access to the device, so it is never disabled",
                ));
            }
        }
        shorthand::expand(&scope, intent, &Path::new())
    }

    fn vet(&self, goal: &Goal, observed: &Value) -> Result<(), Error> {
        guards::spare_ospf_keys(goal, observed)?;
        strict::vet(goal, observed)
    }

    fn accompany(&self, goal: &Goal, changes: &[Change]) -> Vec<Path> {
        strict::marks_among(goal, changes)
    }

    fn fetch(&self, tables: &[&Table], name_unmodelled: bool) -> Result<Vec<Result<State, Error>>, Error> {
        let scopes = tables.iter().map(|table| table_of(table.family)).collect::<Result<Vec<_>, _>>()?;
        let (mut states, mut rest) = (Vec::new(), &scopes[..]);
        while !rest.is_empty() {
            let fitting =
                (2..=rest.len()).take_while(|count| classes_of(rest.iter().take(*count)).len() <= MOST_CLASSES);
            let (batch, later) = rest.split_at(fitting.last().unwrap_or(1));
            states.extend(self.fetch_together(batch, name_unmodelled)?);
            rest = later;
        }
        let features = tables.iter().zip(&mut states).find(|(table, _)| name_unmodelled && table.family == "feature");
        if let Some((_, Ok(state))) = features {
            state.unmodelled.extend(guards::resting_on_features(&self.0.read(BTreeSet::new(), true)?));
        }
        Ok(states)
    }

    fn name_the_rest(&self, tables: &[Table]) -> Result<Vec<String>, Error> {
        let system = self.0.read(BTreeSet::new(), true)?;
        for table in tables {
            read(&table_of(table.family)?, &system, true);
        }
        Ok(unread(&system))
    }

    fn rehearse(&self, table: &Table, observed: &Value, stages: &[Stage]) -> Result<(), Error> {
        let (scope, Some(last)) = (table_of(table.family)?, stages.last()) else { return Ok(()) };
        expect_placed(&render(&scope, observed, &[]), &render(&scope, &last.config, &[]))
    }

    fn apply(&self, table: &Table, observed: &Value, stages: &[Stage], _: Option<&str>) -> Result<(), Error> {
        self.rehearse(table, observed, stages)?;
        let scope = table_of(table.family)?;
        let mut earlier = observed;
        for Stage { config, resend } in stages {
            let (before, after) = (render(&scope, earlier, &[]).system, render(&scope, config, resend).system);
            let mut edit = edit::between(&before, &after, None);
            if edit.consults_device {
                edit = edit::between(&before, &after, Some(&self.0.read(classes_of([&scope]), true)?));
            }
            spare_members(&mut edit, earlier, config);
            edit.bodies().iter().try_for_each(|body| self.0.post(body))?;
            earlier = config;
        }
        Ok(())
    }
}

impl<S: Session> Dme<S> {
    fn fetch_together(&self, scopes: &[Scope], name_unmodelled: bool) -> Result<Vec<Result<State, Error>>, Error> {
        match self.0.read(classes_of(scopes), name_unmodelled) {
            Ok(system) => Ok(scopes.iter().map(|scope| Ok(read(scope, &system, name_unmodelled))).collect()),
            Err(refusal @ Error::Refused(_)) if scopes.len() == 1 => Ok(vec![Err(refusal)]),
            // One family that the device rejects must not hide the others.
            Err(Error::Refused(_)) => {
                let alone = scopes.chunks(1).map(|scope| self.fetch_together(scope, name_unmodelled));
                Ok(alone.collect::<Result<Vec<_>, _>>()?.concat())
            }
            Err(error) => Err(error),
        }
    }
}

fn classes_of<'s>(scopes: impl IntoIterator<Item = &'s Scope>) -> BTreeSet<&'static str> {
    let mut classes = BTreeSet::new();
    scopes.into_iter().for_each(|scope| scope.add_classes(&mut classes));
    classes
}

/// Fails on the first member that cannot be written, unless the device holds it that way already.
fn expect_placed(before: &Rendering<'_>, after: &Rendering<'_>) -> Result<(), Error> {
    let is_new = |problem @ (path, value, _): &&(Path, Value, String)| {
        !before.unplaced.contains(problem) && !before.permanent.iter().any(|it| (&it.0, &it.1) == (path, value))
    };
    after.unplaced.iter().find(is_new).map_or(Ok(()), |(path, _, why)| Err(invalid(path.clone(), why)))
}

/// Leaves out what a member port takes from its channel.
fn spare_members(edit: &mut Edit, before: &Value, after: &Value) {
    let [were, are] = [before, after].map(|config| {
        let ports = config["ethernets"].as_array().into_iter().flatten();
        let members = ports.filter(|port| port.get("channel_group").is_some());
        members.filter_map(|port| Some(format!("eth{}", port["id"].as_str()?))).collect::<BTreeSet<_>>()
    });
    edit.writes.retain_mut(|write| {
        let port = write.at.last().filter(|name| name.class == "l1PhysIf").and_then(|name| name.naming.first());
        let Some((_, id)) = port.filter(|(_, id)| are.contains(id)) else { return true };
        write.attributes.retain(|name, _| *name != "userCfgdFlags" && !(were.contains(id) && INHERITED.contains(name)));
        !write.attributes.is_empty()
    });
}
