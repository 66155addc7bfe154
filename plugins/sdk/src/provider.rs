//! A provider: families, and the driver that reads and writes them.

use serde_json::Value;

use crate::bindings::describe;
use crate::diff::diff;
use crate::stages::stages;
use crate::table::{Route, Table};
use crate::{Change, Device, Error, Family, Goal, Role, Stage, Unmodelled, normalize, schema};

/// One family's configuration on a device.
#[derive(Clone, Debug, PartialEq)]
pub struct State {
    /// In the shape of normalised intent.
    pub config: Value,
    /// What the family saw and has no key for, if that was asked.
    pub unmodelled: Vec<Unmodelled>,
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

    /// Whether the device has what this route's path names.
    fn reaches(&self, device: &Device, route: &Route) -> bool;

    /// Reads each table, in the order given.
    fn fetch(&self, tables: &[&Table], name_unmodelled: bool) -> Result<Vec<Result<State, Error>>, Error>;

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
        let describe = |family: &Family| describe::Family {
            name: family.name.into(),
            schema: schema::schema(&family.table(&Device::default(), &|_| true), family.model).to_string(),
            needs: family.needs.iter().map(|name| (*name).into()).collect(),
        };
        describe::Description {
            name: self.name.into(),
            version: self.version.into(),
            platform: self.platform.into(),
            role: self.role,
            transport: D::TRANSPORT.into(),
            read_grants: Vec::new(),
            login: None,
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
        self.read(&tables, name_unmodelled)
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
        let found = diff(table, device, goal, observed)?;
        if found.entangled {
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
        let table = self.table(&goal.family, device)?;
        self.driver.apply(&table, observed, &stages(&table, goal, observed, changes)?, transaction)
    }

    /// Reads back each goal, in the order given.
    pub fn verify(
        &self,
        device: &Device,
        goals: &[Goal],
        name_unmodelled: bool,
    ) -> Result<Vec<Result<Verdict, Error>>, Error> {
        let tables = goals.iter().map(|goal| self.table(&goal.family, device)).collect::<Result<Vec<_>, _>>()?;
        let judge = |(state, (table, goal)): (Result<State, Error>, _)| {
            let state = state?;
            Ok(Verdict { remaining: diff(table, device, goal, &state.config)?.changes, state })
        };
        Ok(self.read(&tables, name_unmodelled)?.into_iter().zip(tables.iter().zip(goals)).map(judge).collect())
    }

    fn read(&self, tables: &[Table], name_unmodelled: bool) -> Result<Vec<Result<State, Error>>, Error> {
        self.driver.fetch(&tables.iter().collect::<Vec<_>>(), name_unmodelled)
    }
}
