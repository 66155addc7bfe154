//! Plans the fabric of each namespace in the input, and adds its configs to the others.

use std::collections::BTreeSet;
use std::sync::Arc;

use anyhow::Context;
use linecard_api::fabric::FabricObject;
use linecard_engine::Engine;
use linecard_fabric::{Absent, Id, Plan, Planner, Record};
use linecard_intent::{FingerprintKey, Problem, ProblemKind, Secrets};
use linecard_resolver::{Spot, object_name};

use super::{Fleet, Needs};
use crate::diagnostics::{Diagnostics, Place};
use crate::input;
use crate::providers::Providers;
use crate::state::State;

/// How many objects a warning names.
const NAMED: usize = 5;

pub(crate) struct PlannedFabric {
    pub(crate) namespace: String,
    pub(crate) plan: Plan,
    /// What the state folder held when the plan was made.
    pub(crate) stored: Option<Record>,
}

impl Fleet {
    pub(super) async fn plan_fabrics(
        &mut self,
        args: &input::Args,
        providers: &mut Providers,
        needs: Needs,
        diagnostics: &mut Diagnostics,
    ) -> anyhow::Result<()> {
        let namespaces: BTreeSet<String> = self.inventory.fabric.keys().map(|(it, _)| it.clone()).collect();
        let absent = if self.remote.is_some() || args.prune { Absent::Remove } else { Absent::Keep };
        for namespace in namespaces {
            let stored = match self.remote {
                Some(_) => None,
                None => State::fabric_record(&args.state_folder(), &namespace)?,
            };
            let record = stored.clone().map_or_else(|| self.listed_record(&namespace), Ok)?;
            let objects: Vec<_> =
                self.inventory.fabric.values().filter(|it| it.namespace() == namespace).cloned().collect();
            let mut planner = Planner::new(objects.iter().map(Arc::as_ref), &record, absent);
            let Some(fabric) = planner.fabric() else {
                if let Some(first) = objects.first().filter(|_| !self.inventory.has_gaps) {
                    self.fault(
                        self.inventory.place(first, "kind"),
                        "its namespace has no Fabric in the input",
                        needs,
                        diagnostics,
                    );
                }
                continue;
            };
            match self.vetted(&mut planner, &namespace, providers).await? {
                Ok(plan) => {
                    self.report_on(&plan, fabric, needs, diagnostics);
                    self.add_configs(&plan, fabric, diagnostics);
                    self.fabrics.push(PlannedFabric { namespace, plan, stored });
                }
                Err(problem) => self.fault(self.place_in(&namespace, &problem), &problem.message, needs, diagnostics),
            }
        }
        Ok(())
    }

    /// That of the cluster, or of a dump of one.
    fn listed_record(&self, namespace: &str) -> anyhow::Result<Record> {
        let listed = self.inventory.fabric_records.values().find(|it| it.namespace() == namespace);
        let read = listed.map(|it| Record::decode(&it.spec.data.0).with_context(|| object_name(it)));
        Ok(read.transpose()?.unwrap_or_default())
    }

    /// Plans again without whatever a switch's provider refuses, as the operator does.
    async fn vetted(
        &self,
        planner: &mut Planner<'_>,
        namespace: &str,
        providers: &mut Providers,
    ) -> anyhow::Result<Result<Plan, Problem>> {
        let engine = Engine::new(FingerprintKey::new(rand::random()));
        loop {
            let plan = match planner.plan() {
                Ok(plan) => plan,
                unplannable => return Ok(unplannable),
            };
            let mut is_final = true;
            for intent in plan.switches.values() {
                let Some(device) = self.inventory.device(namespace, &intent.switch.device) else { continue };
                let Some(lineup) = providers.lineup_for(device).await? else { continue };
                for checked in engine.check(&lineup, &[intent.claim()], &Secrets::default()).await {
                    is_final &= !planner.refuse(&plan, intent, &checked.problems);
                }
            }
            if is_final {
                return Ok(Ok(plan));
            }
        }
    }

    fn report_on(&self, plan: &Plan, fabric: &FabricObject, needs: Needs, diagnostics: &mut Diagnostics) {
        // What waits for an object that has a fault would only repeat that fault.
        let has_cause = self.inventory.has_gaps || plan.faults.values().any(|it| it.kind != ProblemKind::Awaited);
        for problem in plan.faults.values().filter(|it| !has_cause || it.kind != ProblemKind::Awaited) {
            self.fault(self.place_in(fabric.namespace(), problem), &problem.message, needs, diagnostics);
        }
        if !plan.absent.is_empty() {
            let mut names: Vec<String> = plan.absent.iter().take(NAMED).map(Id::to_string).collect();
            names.extend((plan.absent.len() > NAMED).then(|| format!("and {} more", plan.absent.len() - NAMED)));
            let until = if self.remote.is_some() {
                "until nothing names them"
            } else {
                "until nothing names them and --prune is given"
            };
            let message = format!("these are not in the input, and stay in force {until}: {}", names.join(", "));
            diagnostics.warning(self.inventory.place(fabric, "metadata.name"), message);
        }
    }

    fn add_configs(&mut self, plan: &Plan, fabric: &FabricObject, diagnostics: &mut Diagnostics) {
        let has_device = |name| self.inventory.device(fabric.namespace(), name).is_some();
        let served =
            plan.switches.values().filter(|it| !plan.absent.contains(&it.switch.id) || has_device(&it.switch.device));
        let configs = served.map(|intent| (intent.switch.id.object_name(), plan.config(fabric, intent))).collect();
        self.inventory.add_planned(fabric, configs, diagnostics);
    }

    fn place_in(&self, namespace: &str, problem: &Problem) -> Place {
        self.inventory.places.of(namespace, Spot::new(problem.object.clone(), problem.field.clone()))
    }
}
