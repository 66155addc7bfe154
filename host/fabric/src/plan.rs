//! From a namespace's objects and its record to a plan.

use std::collections::{BTreeMap, BTreeSet};

use linecard_api::fabric::{FabricKind, FabricObject};
use linecard_api::{ConfigSpec, DeviceConfig, Model as Terms, Reference, Source, names};
use linecard_intent::{Field, Problem};

use crate::id::{Fault, spec};
use crate::model::Model;
use crate::part::Part;
use crate::render::{self, SwitchIntent};
use crate::settle::{Candidate, Settled, settle};
use crate::{Id, Record};

/// What becomes of an object that is in the record and not among those given.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Absent {
    /// It was deleted, and goes once nothing names it.
    Remove,
    /// The objects given may not be all, so it stays.
    Keep,
}

pub struct Planner<'a> {
    /// Oldest first.
    objects: Vec<(Id, &'a FabricObject)>,
    record: &'a Record,
    absent: Absent,
    refusals: BTreeMap<Id, Problem>,
}

pub struct Plan {
    /// To be stored before any intent is used.
    pub record: Record,
    pub model: Model,
    /// By the Switch's name.
    pub switches: BTreeMap<String, SwitchIntent>,
    /// The objects whose spec is not in force. An earlier one may be.
    pub faults: BTreeMap<Id, Problem>,
    /// In force, although they are not among the objects.
    pub absent: BTreeSet<Id>,
}

impl<'a> Planner<'a> {
    /// `objects` are those of one namespace. Among those of one age, the first counts as the older.
    pub fn new(objects: impl IntoIterator<Item = &'a FabricObject>, record: &'a Record, absent: Absent) -> Self {
        let staying = objects.into_iter().filter(|object| !object.is_terminating());
        let mut objects: Vec<_> = staying.filter_map(|object| Some((Id::of(object)?, object))).collect();
        objects.sort_by_key(|(_, it)| {
            it.metadata.creation_timestamp.as_ref().map_or((true, None), |at| (false, Some(at.0)))
        });
        Self { objects, record, absent, refusals: BTreeMap::new() }
    }

    /// The one in force if it is still there, or else the oldest.
    pub fn fabric(&self) -> Option<&'a FabricObject> {
        let fabrics = self.objects.iter().filter(|(id, _)| id.kind == FabricKind::Fabric);
        fabrics.min_by_key(|(id, _)| !self.record.has(id)).map(|(_, object)| *object)
    }

    /// The error is of a spec in force that cannot be planned, so that nothing may be written.
    pub fn plan(&self) -> Result<Plan, Problem> {
        let present: BTreeSet<&Id> = self.objects.iter().map(|(id, _)| id).collect();
        let mut record = self.inherited();
        loop {
            let absent = self.absent_in_force(&record, &present);
            let Settled { model, record: next, faults } = self.round(&record, &absent)?;
            // One change may have freed what another needs, or have been the last to name a deleted object.
            if next == record || faults.is_empty() && absent.is_empty() {
                return Ok(Plan { switches: render::switches(&model), record: next, model, faults, absent });
            }
            record = next;
        }
    }

    /// A Fabric that takes the place of another is an edit of it, and keeps its numbers.
    fn inherited(&self) -> Record {
        let mut record = self.record.clone();
        let former = self.record.ids().find(|id| id.kind == FabricKind::Fabric);
        if let Some((former, heir)) = former.zip(self.fabric().and_then(Id::of))
            && let Some(entry) = record.objects.remove(former)
        {
            record.objects.insert(heir, entry);
        }
        record
    }

    fn absent_in_force(&self, record: &Record, present: &BTreeSet<&Id>) -> BTreeSet<Id> {
        let is_wanted = |id: &&Id| present.contains(id) || self.absent == Absent::Keep;
        let mut unvisited: Vec<&Id> = record.ids().filter(is_wanted).collect();
        let mut in_force: BTreeSet<&Id> = unvisited.iter().copied().collect();
        while let Some(id) = unvisited.pop() {
            unvisited.extend(record.used_by(id).filter(|used| in_force.insert(used)));
        }
        in_force.difference(present).copied().cloned().collect()
    }

    fn round(&self, record: &Record, absent: &BTreeSet<Id>) -> Result<Settled, Problem> {
        let standing = |id: &Id| {
            let read = record.objects.get(id).map(|entry| Part::read(id.kind, &entry.spec).map(|part| (part, entry)));
            read.transpose().map_err(|fault| fault.of(id))
        };
        let (mut candidates, mut faults) = (Vec::new(), BTreeMap::new());
        for id in absent {
            candidates.push(Candidate { id, standing: standing(id)?, change: None });
        }
        for (id, object) in &self.objects {
            let (standing, written) = (standing(id)?, &object.spec.0);
            let is_change = standing.as_ref().is_none_or(|(_, entry)| entry.spec != *written);
            let change = is_change.then(|| self.read(id, object).map_err(|it| faults.insert(id.clone(), it)).ok());
            candidates.push(Candidate { id, standing, change: change.flatten().map(|part| (part, written)) });
        }
        let none = BTreeSet::new();
        let mut settled = settle(candidates, record, if self.absent == Absent::Remove { absent } else { &none })?;
        settled.faults.extend(faults);
        Ok(settled)
    }

    fn read(&self, id: &Id, object: &FabricObject) -> Result<Part, Problem> {
        if let Some(refusal) = self.refusals.get(id) {
            return Err(refusal.clone());
        }
        let part = Part::read(id.kind, &object.spec.0).map_err(|fault| fault.of(id))?;
        if let Part::Switch(switch) = &part
            && switch.device_ref.iter().flat_map(|it| &it.namespace).any(|it| it != object.namespace())
        {
            return Err(Fault::invalid(&spec("deviceRef.namespace"), "references stay in their namespace").of(id));
        }
        Ok(part)
    }

    /// Fails the new or edited objects that asked for what a switch's provider finds `problems` with.
    /// Says whether there were any, so that it is worth planning again.
    pub fn refuse(&mut self, plan: &Plan, intent: &SwitchIntent, problems: &[Problem]) -> bool {
        let mut refused = false;
        for problem in problems {
            let (what, askers) = intent.behind(&problem.field);
            let changed: Vec<&Id> = askers.into_iter().filter(|id| self.is_changed_by(plan, id)).collect();
            // Those of the first kind are nearest to the cause, and the others may be sound without them.
            for id in changed.iter().filter(|id| changed.first().is_some_and(|first| first.kind == id.kind)) {
                let lacks_targets = what.contains("routeTargets[");
                let hint = if lacks_targets { "; does it need derivesRouteTargets?" } else { "" };
                let message = format!("{} cannot take {what}: {}{hint}", intent.switch.id, problem.message);
                let refusal = Problem::invalid(&id.object_name(), Field::dotted("spec"), message);
                refused |= self.refusals.insert((*id).clone(), refusal).is_none();
            }
        }
        refused
    }

    /// Holds back a new or edited Switch whose intent cannot be checked. Says whether it did.
    pub fn postpone(&mut self, plan: &Plan, switch: &Id, why: &str) -> bool {
        let waits = Fault::awaited(&spec("deviceRef"), why).of(switch);
        self.is_changed_by(plan, switch) && self.refusals.insert(switch.clone(), waits).is_none()
    }

    fn is_changed_by(&self, plan: &Plan, id: &Id) -> bool {
        let [before, after] = [self.record, &plan.record].map(|it| it.objects.get(id).map(|entry| &entry.spec));
        before != after
    }
}

impl Plan {
    /// The config that `fabric` keeps for a switch.
    pub fn config(&self, fabric: &FabricObject, intent: &SwitchIntent) -> DeviceConfig {
        let settings = &self.model.fabric.config;
        let spec = ConfigSpec {
            device_ref: Reference::to(&intent.switch.device),
            model: Terms::Common,
            source: Source { inline: Some(intent.document.0.clone().into()), ..Source::default() },
            drift_policy: settings.drift_policy,
            drift_detect_interval: settings.drift_detect_interval.clone(),
            write_startup: settings.write_startup,
            dry_run: settings.dry_run,
            ..ConfigSpec::default()
        };
        let mut config = DeviceConfig::new(fabric.namespace(), &names::fabric_config(&intent.switch.id.name), spec);
        config.metadata.labels = Some([(names::SWITCH_LABEL.to_owned(), intent.switch.id.name.to_string())].into());
        config.metadata.owner_references = Some(vec![fabric.as_controller()]);
        config
    }

    /// For each object, the switches whose intent has something of it.
    pub fn reach(&self) -> BTreeMap<&Id, Vec<&SwitchIntent>> {
        let mut reach = BTreeMap::<_, Vec<_>>::new();
        for intent in self.switches.values() {
            intent.askers().into_iter().for_each(|id| reach.entry(id).or_default().push(intent));
        }
        reach
    }
}
