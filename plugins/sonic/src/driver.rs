//! Tables over CONFIG_DB.

use std::collections::BTreeSet;

use linecard_sdk::netconf::Netconf;
use linecard_sdk::table::Table;
use linecard_sdk::{Device, Driver, Error, Feed, Goal, Provider, Stage, State, Step, Unmodelled, Value, invalid};

use crate::database;
use crate::families::{ALL, SYSTEM};
use crate::gnmi::{self, CONFIG_DB, Gnmi, OTHERS};
use crate::lowering::keep_filters;
use crate::tree::{NAMESPACE, Tree};

const PORTS: &str = "ethernets";
const PATHS: Netconf = Netconf::new("db:CONFIG_DB", NAMESPACE);
/// The same, with all of the database read and searched.
const SURVEY: Netconf = Netconf::new("db:CONFIG_DB*", NAMESPACE);

/// The driver for SONiC.
pub struct ConfigDb<S>(pub S);

impl<S: Gnmi> Driver for ConfigDb<S> {
    const TRANSPORT: &'static str = "gnmi";

    fn read_grants(&self) -> Vec<String> {
        vec![format!("target {OTHERS}")]
    }

    fn vet(&self, goal: &Goal, observed: &Value) -> Result<(), Error> {
        keep_filters(&goal.desired, observed)?;
        let ports = |config: &Value| -> BTreeSet<Step> {
            let ports = config[PORTS].as_array().into_iter().flatten();
            ports.map(|port| Step::entry(PORTS, ["name"], port)).collect()
        };
        let unknown = ports(&goal.desired).difference(&ports(observed)).next().cloned();
        unknown.map_or(Ok(()), |port| Err(invalid(vec![port], "the switch has no such port")))
    }

    fn fetch(&self, tables: &[&Table], name_unmodelled: bool) -> Result<Vec<Result<State, Error>>, Error> {
        let mut states = PATHS.over(Tree(&self.0)).fetch(tables, name_unmodelled)?;
        let system = tables.iter().zip(&mut states).find(|(table, _)| name_unmodelled && table.family == SYSTEM.name);
        if let Some((_, Ok(state))) = system {
            state.unmodelled = self.read_by_no_family()?;
        }
        Ok(states)
    }

    fn rehearse(&self, table: &Table, observed: &Value, stages: &[Stage]) -> Result<(), Error> {
        stages.last().map_or(Ok(()), |last| table.check_merged(observed, &last.config))?;
        PATHS.over(Tree(&self.0)).rehearse(table, observed, stages)
    }

    fn apply(&self, table: &Table, observed: &Value, stages: &[Stage], _: Option<&str>) -> Result<(), Error> {
        self.rehearse(table, observed, stages)?;
        PATHS.over(Tree(&self.0)).apply(table, observed, stages, None)
    }
}

impl<S: Gnmi> ConfigDb<S> {
    fn read_by_no_family(&self) -> Result<Vec<Unmodelled>, Error> {
        let members = ALL.iter().flat_map(|family| family.table(&Device::default(), &|_| true).members).collect();
        let states = SURVEY.over(Tree(&self.0)).fetch(&[&Table { family: SYSTEM.name, members }], true)?;
        let found = states.into_iter().flatten().flat_map(|state| state.unmodelled);
        Ok(found.filter(|it| it.within.is_empty()).collect::<BTreeSet<_>>().into_iter().collect())
    }
}

/// A subscription to the whole database hears of no change, and one that names an absent table is refused.
pub(crate) fn feed<S: Gnmi>(
    provider: &Provider<ConfigDb<S>>,
    device: &Device,
    families: &[&str],
) -> Result<Option<Feed>, Error> {
    let mut names = BTreeSet::new();
    for family in families {
        let targets = PATHS.targets(&provider.table(family, device)?)?;
        names.extend(targets.into_iter().filter_map(|target| Some(target.elements.into_iter().nth(1)?.1)));
    }
    let mut present = database::read(&provider.driver.0, names.iter().map(String::as_str))?;
    present.retain(|_, table| !table.is_empty());
    Ok((!present.is_empty()).then(|| Feed::Gnmi(gnmi::tables(CONFIG_DB, present.keys().map(String::as_str)))))
}
