//! Objects and their record, as a namespace holds them.

use std::collections::BTreeMap;

use linecard_api::fabric::{FabricKind, FabricObject};
use linecard_fabric::{Absent, Plan, Planner, Record, sample};
use linecard_intent::yaml;
use serde_json::Value;

const EXAMPLE: [&str; 3] = [
    include_str!("../../../../examples/fabric/wiring.yaml"),
    include_str!("../../../../examples/fabric/vpcs.yaml"),
    include_str!("../../../../examples/fabric/external.yaml"),
];

pub(crate) type Documents = BTreeMap<String, Value>;

#[derive(Clone, Default)]
pub(crate) struct Site {
    /// Oldest first.
    pub(crate) objects: Vec<FabricObject>,
    pub(crate) record: Record,
}

impl Site {
    /// `examples/fabric`, in force.
    pub(crate) fn example() -> Self {
        let mut site = Self::default();
        EXAMPLE.iter().flat_map(|text| yaml::documents(text).unwrap()).for_each(|manifest| _ = site.add(manifest));
        site.sound();
        site
    }

    pub(crate) fn add(&mut self, manifest: Value) -> &mut Self {
        let object: FabricObject = serde_json::from_value(manifest).unwrap();
        match self.objects.iter_mut().find(|it| it.kind == object.kind && it.name() == object.name()) {
            Some(earlier) => *earlier = object,
            None => self.objects.push(object),
        }
        self
    }

    /// Creates or replaces `Kind/name`.
    pub(crate) fn put(&mut self, id: &str, spec: &str) -> &mut Self {
        let (kind, name) = id.split_once('/').unwrap();
        self.add(sample::object(FabricKind::named(kind).unwrap(), name, yaml::document(spec).unwrap()))
    }

    pub(crate) fn delete(&mut self, id: &str) -> &mut Self {
        self.objects.retain(|it| format!("{}/{}", it.kind.name, it.name()) != id);
        self
    }

    /// Stores the record, and shows that a restart would change nothing.
    #[track_caller]
    pub(crate) fn plan(&mut self) -> Plan {
        let plan = Planner::new(&self.objects, &self.record, Absent::Remove).plan().unwrap();
        self.record = Record::decode(&plan.record.encode().unwrap()).unwrap();
        let again = Planner::new(&self.objects, &self.record, Absent::Remove).plan().unwrap();
        assert_eq!((&again.record, &again.faults), (&plan.record, &plan.faults));
        assert_eq!(documents(&again), documents(&plan));
        plan
    }

    #[track_caller]
    pub(crate) fn sound(&mut self) -> Documents {
        let plan = self.plan();
        assert_eq!(faults(&plan), [""; 0]);
        documents(&plan)
    }
}

pub(crate) fn documents(plan: &Plan) -> Documents {
    plan.switches.iter().map(|(name, intent)| (name.clone(), intent.document.0.clone().into())).collect()
}

pub(crate) fn faults(plan: &Plan) -> Vec<String> {
    plan.faults.values().map(ToString::to_string).collect()
}

/// The switches whose intent differs.
pub(crate) fn rewritten<'a>(before: &Documents, after: &'a Documents) -> Vec<&'a str> {
    after.iter().filter(|(name, document)| before.get(*name) != Some(document)).map(|(name, _)| &name[..]).collect()
}
