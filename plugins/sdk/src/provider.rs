//! A provider: families, and the driver that reads and writes them.

use serde_json::Value;

use crate::bindings::describe;
use crate::diff::diff;
use crate::stages::stages;
use crate::table::{Route, Table};
use crate::{Change, Device, Error, Family, Goal, Path, Role, Stage, Unmodelled, normalize, schema};

/// The family whose state names what no family reads.
const HOME_OF_THE_REST: &str = "system";

/// One family's configuration on a device.
#[derive(Clone, Debug, PartialEq)]
pub struct State {
    /// In the shape of normalised intent.
    pub config: Value,
    /// What the family saw and has no key for, if that was asked.
    pub unmodelled: Vec<Unmodelled>,
}

impl State {
    /// The member of `config` that holds, in the same shape, the values that the device uses where none is configured.
    pub const DEFAULTS: &str = "$defaults";
}

/// A family's state after a write, and what still differs from the goal.
#[derive(Clone, Debug, PartialEq)]
pub struct Verdict {
    /// What the device holds now.
    pub state: State,
    /// Empty when the family converged.
    pub remaining: Vec<Change>,
}

/// Gives the paths in a table their meaning on one protocol.
pub trait Driver {
    /// The import through which it talks to devices.
    const TRANSPORT: &'static str;

    /// Whether any member may depend on others in ways that the table does not show, so that each diff is rehearsed.
    const REHEARSES_EVERY_CHANGE: bool = false;

    /// Requests that only read, though the transport cannot tell.
    fn read_grants(&self) -> Vec<String> {
        Vec::new()
    }

    /// How the host logs in over `http`, if that takes more than HTTP Basic.
    fn login(&self) -> Option<describe::Login> {
        None
    }

    /// The contract that a config's `modelSource` must name, as `x-linecard-model-source`.
    fn model_source(&self) -> Option<Value> {
        None
    }

    /// Sees one layer of intent before its table does, and may rewrite or refuse it.
    fn prepare(&self, _family: &str, _intent: &mut Value) -> Result<(), Error> {
        Ok(())
    }

    /// Refuses a goal that the device's present state rules out, whether or not anything differs.
    fn vet(&self, _goal: &Goal, _observed: &Value) -> Result<(), Error> {
        Ok(())
    }

    /// Unchanged members that the last request for these changes carries as well.
    fn accompany(&self, _goal: &Goal, _changes: &[Change]) -> Vec<Path> {
        Vec::new()
    }

    /// Whether the device has what this route's path names.
    fn reaches(&self, _device: &Device, _route: &Route) -> bool {
        true
    }

    /// Reads each table, in the order given.
    fn fetch(&self, tables: &[&Table], name_unmodelled: bool) -> Result<Vec<Result<State, Error>>, Error>;

    /// The native names of what the device holds out of sight of all of `tables`, which are all that the provider has.
    fn name_the_rest(&self, _tables: &[Table]) -> Result<Vec<String>, Error> {
        Ok(Vec::new())
    }

    /// Finds whatever would stop [`apply`](Self::apply) before it sent anything. The device is out of reach.
    fn rehearse(&self, table: &Table, observed: &Value, stages: &[Stage]) -> Result<(), Error>;

    /// Takes the device from `observed` through each stage in turn.
    fn apply(&self, table: &Table, observed: &Value, stages: &[Stage], transaction: Option<&str>) -> Result<(), Error>;
}

/// All that a component is. Hand a `static` one to [`export!`](crate::export).
pub struct Provider<D> {
    /// The provider's own name.
    pub name: &'static str,
    /// Its version.
    pub version: &'static str,
    /// The `Device.spec.platform` that it serves.
    pub platform: &'static str,
    /// Whether it serves the platform alone, or adds families to its provider.
    pub role: Role,
    /// How it talks to devices.
    pub driver: D,
    /// What it configures.
    pub families: &'static [Family],
}

impl<D: Driver> Provider<D> {
    /// Who it is, with the schema of each family.
    pub fn describe(&self) -> describe::Description {
        let mut contract = self.driver.model_source();
        let describe = |family: &Family| {
            let mut schema = schema::schema(&family.table(&Device::default(), &|_| true), family.model);
            if let Some(contract) = contract.take() {
                schema["x-linecard-model-source"] = contract;
            }
            let needs = family.needs.iter().map(|name| (*name).into()).collect();
            describe::Family { name: family.name.into(), schema: schema.to_string(), needs }
        };
        describe::Description {
            name: self.name.into(),
            version: self.version.into(),
            platform: self.platform.into(),
            role: self.role,
            transport: D::TRANSPORT.into(),
            read_grants: self.driver.read_grants(),
            login: self.driver.login(),
            families: self.families.iter().map(describe).collect(),
        }
    }

    /// A family's table as it stands for one device.
    pub fn table(&self, family: &str, device: &Device) -> Result<Table, Error> {
        let unknown = || Error::Unsupported(format!("{} has no family named {family}", self.name));
        let family = self.families.iter().find(|it| it.name == family).ok_or_else(unknown)?;
        Ok(family.table(device, &|route| self.driver.reaches(device, route)))
    }

    /// Gives one layer of intent its one spelling.
    pub fn normalize(&self, family: &str, mut intent: Value) -> Result<Value, Error> {
        self.driver.prepare(family, &mut intent)?;
        normalize::object(&self.table(family, &Device::default())?.members, &mut intent, None)?;
        Ok(intent)
    }

    /// Reads each family, in the order given.
    pub fn fetch(
        &self,
        device: &Device,
        families: &[&str],
        name_unmodelled: bool,
    ) -> Result<Vec<Result<State, Error>>, Error> {
        let tables = families.iter().map(|family| self.table(family, device)).collect::<Result<Vec<_>, _>>()?;
        self.fetch_tables(&Vec::from_iter(&tables), device, name_unmodelled)
    }

    pub(crate) fn fetch_tables(
        &self,
        tables: &[&Table],
        device: &Device,
        name_unmodelled: bool,
    ) -> Result<Vec<Result<State, Error>>, Error> {
        let mut states = self.driver.fetch(tables, name_unmodelled)?;
        // That takes a read of everything, which is only fair to add to a read of most of it, as for an import.
        let is_thorough = name_unmodelled && self.role == Role::Platform && 2 * tables.len() > self.families.len();
        let home = tables.iter().zip(&mut states).find(|(table, _)| is_thorough && table.family == HOME_OF_THE_REST);
        if let Some((_, Ok(state))) = home {
            let all = self.families.iter().map(|family| self.table(family.name, device));
            let names = match self.driver.name_the_rest(&all.collect::<Result<Vec<_>, _>>()?) {
                Err(Error::Refused(_)) => vec!["whatever else it holds, as it refused to show everything".to_owned()],
                names => names?,
            };
            state.unmodelled.extend(names.into_iter().map(|name| Unmodelled { within: Path::new(), name }));
        }
        Ok(states)
    }

    /// Lists the leaves of the goal that differ in meaning from `observed`.
    pub fn diff(&self, device: &Device, goal: &Goal, observed: &Value) -> Result<Vec<Change>, Error> {
        self.diff_table(&self.table(&goal.family, device)?, device, goal, observed)
    }

    pub(crate) fn diff_table(
        &self,
        table: &Table,
        device: &Device,
        goal: &Goal,
        observed: &Value,
    ) -> Result<Vec<Change>, Error> {
        self.driver.vet(goal, observed)?;
        let found = diff(table, device, goal, observed)?;
        if found.entangled || D::REHEARSES_EVERY_CHANGE && !found.changes.is_empty() {
            self.driver.rehearse(table, observed, &stages(table, goal, observed, &found.changes)?)?;
        }
        Ok(found.changes)
    }

    /// Carries out `changes`, and nothing else.
    pub fn apply(
        &self,
        device: &Device,
        goal: &Goal,
        observed: &Value,
        changes: &[Change],
        transaction: Option<&str>,
    ) -> Result<(), Error> {
        self.apply_table(&self.table(&goal.family, device)?, goal, observed, changes, transaction)
    }

    pub(crate) fn apply_table(
        &self,
        table: &Table,
        goal: &Goal,
        observed: &Value,
        changes: &[Change],
        transaction: Option<&str>,
    ) -> Result<(), Error> {
        let mut stages = stages(table, goal, observed, changes)?;
        if let Some(last) = stages.last_mut() {
            last.resend.extend(self.driver.accompany(goal, changes));
        }
        self.driver.apply(table, observed, &stages, transaction)
    }

    /// Reads back each goal, in the order given.
    pub fn verify(
        &self,
        device: &Device,
        goals: &[Goal],
        name_unmodelled: bool,
    ) -> Result<Vec<Result<Verdict, Error>>, Error> {
        let tables = goals.iter().map(|goal| self.table(&goal.family, device)).collect::<Result<Vec<_>, _>>()?;
        self.verify_tables(&Vec::from_iter(&tables), device, goals, name_unmodelled)
    }

    pub(crate) fn verify_tables(
        &self,
        tables: &[&Table],
        device: &Device,
        goals: &[Goal],
        name_unmodelled: bool,
    ) -> Result<Vec<Result<Verdict, Error>>, Error> {
        let judge = |(state, (&table, goal)): (Result<State, Error>, _)| {
            let state = state?;
            Ok(Verdict { remaining: diff(table, device, goal, &state.config)?.changes, state })
        };
        let states = self.driver.fetch(tables, name_unmodelled)?;
        Ok(states.into_iter().zip(tables.iter().zip(goals)).map(judge).collect())
    }
}
