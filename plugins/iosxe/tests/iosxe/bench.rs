//! The provider wired to a datastore, driven as the host drives it.

use linecard_iosxe::session::Iosxe;
use linecard_iosxe::{MODEL, provider};
use linecard_sdk::netconf::{Host, Netconf};
use linecard_sdk::table::Table;
use linecard_sdk::{Change, Device, Error, Goal, Provider, State, Value, json, samples};

use crate::datastore::{Datastore, without_namespaces};
use crate::model::{INDEXED, Model, child_path};

const MOST_PROBLEMS_SHOWN: usize = 60;

/// The families that `LINECARD_FAMILIES` names, or all of them.
pub(crate) fn chosen_families() -> Vec<&'static str> {
    let all: Vec<&str> = provider(Host).families.iter().map(|family| family.name).collect();
    let Ok(chosen) = std::env::var("LINECARD_FAMILIES") else { return all };
    let find = |name| *all.iter().find(|it| **it == name).unwrap_or_else(|| panic!("there is no family {name}"));
    chosen.split(',').map(find).collect()
}

/// Fails with the first problems, if there are any.
pub(crate) fn report(problems: impl IntoIterator<Item = String>) {
    let problems: Vec<String> = problems.into_iter().collect();
    let shown = &problems[..problems.len().min(MOST_PROBLEMS_SHOWN)];
    assert!(problems.is_empty(), "{} problems:\n{}", problems.len(), shown.join("\n"));
}

pub(crate) struct Bench {
    pub(crate) provider: Provider<Netconf<Iosxe<Datastore>>>,
    pub(crate) device: Device,
}

impl Bench {
    pub(crate) fn new(model: Model) -> Self {
        Self { provider: provider(Datastore::new(model)), device: model.device() }
    }

    /// A Catalyst 9000 that holds this content of `<native>`.
    pub(crate) fn switch(native: &str) -> Option<Self> {
        let bench = Self::new(Model::load("cat9k", INDEXED)?);
        bench.edit_by_hand(native);
        Some(bench)
    }

    /// Merges content of `<native>`, in which `xmlns="x"` stands for the module `Cisco-IOS-XE-x`.
    pub(crate) fn edit_by_hand(&self, native: &str) {
        let xml = format!(r#"<native xmlns="native">{native}</native>"#);
        self.datastore().load(&xml.replace("xmlns=\"", "xmlns=\"http://cisco.com/ns/yang/Cisco-IOS-XE-"));
    }

    pub(crate) fn datastore(&self) -> &Datastore {
        &self.provider.driver.session().0
    }

    pub(crate) fn table(&self, family: &str) -> Table {
        self.provider.table(family, &self.device).unwrap()
    }

    /// Tells the datastore the keys of lists that are newer than the index.
    pub(crate) fn learn_keys(&self, table: &Table) {
        for target in MODEL.targets(table).unwrap() {
            target.elements.iter().fold((String::new(), ""), |(parent, parent_namespace), (namespace, name, keys)| {
                let path = child_path(&parent, parent_namespace, namespace, name);
                if !keys.is_empty() {
                    self.datastore().newer_keys.borrow_mut().insert(path.clone(), keys.clone());
                }
                (path, namespace)
            });
        }
    }

    pub(crate) fn fetch(&self, family: &str) -> Result<State, Error> {
        self.provider.fetch(&self.device, &[family], true)?.remove(0)
    }

    /// The goal of having this intent.
    pub(crate) fn want(&self, family: &str, intent: Value) -> Result<Goal, Error> {
        Ok(Goal { family: family.into(), desired: self.provider.normalize(family, intent)?, removals: Vec::new() })
    }

    /// The goal of being rid of this intent.
    pub(crate) fn unwant(&self, family: &str, intent: Value) -> Result<Goal, Error> {
        let removals = samples::paths(&self.table(family), &self.provider.normalize(family, intent)?);
        Ok(Goal { family: family.into(), desired: json!({}), removals })
    }

    pub(crate) fn plan(&self, goal: &Goal) -> Result<Vec<Change>, Error> {
        self.provider.diff(&self.device, goal, &self.fetch(&goal.family)?.config)
    }

    /// Applies the plan, checks that nothing is left of it, and returns each request without its namespaces.
    pub(crate) fn reach(&self, goal: &Goal) -> Result<Vec<String>, Error> {
        let observed = self.fetch(&goal.family)?.config;
        let changes = self.provider.diff(&self.device, goal, &observed)?;
        let earlier = self.datastore().edits.borrow().len();
        self.provider.apply(&self.device, goal, &observed, &changes, None)?;
        let verdict = self.provider.verify(&self.device, std::slice::from_ref(goal), false)?.remove(0)?;
        if !verdict.remaining.is_empty() {
            let held = self.datastore().show();
            return Err(Error::Failed(format!("does not converge: read {} from {held}", verdict.state.config)));
        }
        Ok(self.datastore().edits.borrow()[earlier..].iter().map(|edit| without_namespaces(edit)).collect())
    }
}
