//! Takes objects into the model one at a time. One with a fault leaves no trace.

mod connections;
mod externals;
mod switches;
mod vpcs;

use std::collections::{BTreeMap, BTreeSet, HashMap};
use std::net::Ipv4Addr;
use std::sync::Arc;

use ipnet::Ipv4Net;
use linecard_api::Document;
use linecard_api::fabric::{Cidr, FabricKind};
use linecard_intent::Field;

use crate::Id;
use crate::id::{Fault, require};
use crate::model::{ByName, Model};
use crate::numbers::{Allocation, Numbers, Request};
use crate::part::Part;
use crate::record::Entry;

/// The namespace of an object that names none.
const DEFAULT_NAMESPACE: &str = "default";

/// Something that only one object can have.
#[derive(Clone, PartialEq, Eq, Hash)]
enum Claim {
    TheFabric,
    Device(String),
    Port(Id, String),
    MclagDomain(String),
    Vlan(Id, u32),
    Untagged(Id),
}

pub(crate) struct Admission<'a> {
    pub(crate) model: Model,
    pub(crate) numbers: Numbers<'a>,
    /// In force only for the sake of objects that already use them.
    deleted: &'a BTreeSet<Id>,
    claims: HashMap<Claim, Id>,
    /// By IPv4Namespace and first address.
    subnets: BTreeMap<(Id, Ipv4Addr), (Ipv4Net, Id)>,
    /// By redundancy group.
    groups: HashMap<String, Vec<String>>,
    /// The mclagDomain Connections, by redundancy group.
    domains: HashMap<String, Id>,
}

/// One object on its way in.
struct Applicant<'a, 'b> {
    admission: &'b mut Admission<'a>,
    id: &'b Id,
    had: Option<&'b Entry>,
    is_change: bool,
    numbers: BTreeMap<String, Allocation>,
    uses: BTreeSet<Id>,
    claims: Vec<Claim>,
}

impl<'a> Admission<'a> {
    pub(crate) fn new(numbers: Numbers<'a>, deleted: &'a BTreeSet<Id>) -> Self {
        let (model, claims, subnets, groups, domains) = Default::default();
        Self { model, numbers, deleted, claims, subnets, groups, domains }
    }

    pub(crate) fn admit(&mut self, id: &Id, part: &Part, spec: &Document, had: Option<&Entry>) -> Result<Entry, Fault> {
        let (numbers, uses, claims) = Default::default();
        let is_change = had.is_none_or(|had| had.spec != *spec);
        let mut applicant = Applicant { admission: self, id, had, is_change, numbers, uses, claims };
        let outcome = applicant.enter(part);
        let Applicant { numbers, uses, claims, .. } = applicant;
        if outcome.is_ok() {
            self.numbers.commit();
        } else {
            self.numbers.undo();
            claims.iter().for_each(|claim| drop(self.claims.remove(claim)));
        }
        outcome.map(|()| Entry { spec: spec.clone(), numbers, uses })
    }
}

impl Applicant<'_, '_> {
    /// Each of these changes the model last, once nothing can fail.
    fn enter(&mut self, part: &Part) -> Result<(), Fault> {
        let has_fabric = self.admission.claims.contains_key(&Claim::TheFabric);
        match part {
            Part::Fabric(spec) => self.fabric(spec),
            _ if !has_fabric => Err(Fault::awaited(&Field::dotted("spec"), "its namespace has no Fabric in force")),
            Part::Ipv4Namespace(spec) => self.ipv4_namespace(spec),
            Part::VlanNamespace(spec) => self.vlan_namespace(spec),
            Part::Switch(spec) => self.switch(spec),
            Part::Server(spec) => self.server(spec),
            Part::Connection(spec) => self.connection(spec),
            Part::Vpc(spec) => self.vpc(spec),
            Part::External(spec) => self.external(spec),
            Part::VpcAttachment(spec) => self.attachment(spec),
            Part::VpcPeering(spec) => self.peering(spec),
            Part::ExternalAttachment(spec) => self.external_attachment(spec),
            Part::ExternalPeering(spec) => self.external_peering(spec),
        }
    }

    fn model(&self) -> &Model {
        &self.admission.model
    }

    fn add<T>(&mut self, table: fn(&mut Model) -> &mut ByName<T>, value: T) -> Arc<T> {
        let value = Arc::new(value);
        table(&mut self.admission.model).insert(self.id.name.to_string(), value.clone());
        value
    }

    fn find<T>(
        &mut self,
        field: &Field,
        (kind, name): (FabricKind, &str),
        table: fn(&Model) -> &ByName<T>,
    ) -> Result<Arc<T>, Fault> {
        let id = Id::new(kind, name);
        let found = table(self.model()).get(name).cloned();
        let found = found.ok_or_else(|| Fault::awaited(field, format!("{id} does not exist, or is not in force")))?;
        self.rely_on(field, id).map(|()| found)
    }

    fn rely_on(&mut self, field: &Field, other: Id) -> Result<(), Fault> {
        if self.is_change && self.admission.deleted.contains(&other) {
            return Err(Fault::awaited(field, format!("{other} has been deleted")));
        }
        self.uses.insert(other);
        Ok(())
    }

    fn claim(&mut self, field: &Field, claim: Claim, what: impl FnOnce() -> String) -> Result<(), Fault> {
        if let Some(rival) = self.admission.claims.get(&claim) {
            return Err(Fault::invalid(field, format!("{} is taken by {rival}", what())));
        }
        self.admission.claims.insert(claim.clone(), self.id.clone());
        self.claims.push(claim);
        Ok(())
    }

    fn number(&mut self, field: &Field, purpose: impl Into<String>, request: Request) -> Result<u32, Fault> {
        let purpose = purpose.into();
        let had = self.had.and_then(|had| had.numbers.get(&purpose));
        let allocation =
            self.admission.numbers.take(self.id, request, had).map_err(|why| Fault::invalid(field, why))?;
        let value = allocation.value;
        self.numbers.insert(purpose, allocation);
        Ok(value)
    }

    /// For names that become part of a name or a description on a switch.
    fn limit_name(&self, limit: usize) -> Result<(), Fault> {
        let too_long = || format!("it can have {limit} characters at most, as switches are told of it");
        require(self.id.name.len() <= limit, &Field::dotted("metadata.name"), too_long)
    }
}

/// A prefix with no host bits.
fn network(field: &Field, Cidr(prefix): Cidr) -> Result<Ipv4Net, Fault> {
    require(prefix == prefix.trunc(), field, || format!("{prefix} has host bits; did you mean {}?", prefix.trunc()))?;
    Ok(prefix)
}

fn overlap(one: Ipv4Net, other: Ipv4Net) -> bool {
    one.contains(&other.network()) || other.contains(&one.network())
}

fn is_host_of(prefix: Ipv4Net, address: Ipv4Addr) -> bool {
    let is_reserved = prefix.prefix_len() < 31 && [prefix.network(), prefix.broadcast()].contains(&address);
    prefix.contains(&address) && !is_reserved
}

/// `address`, with the length of `prefix`.
fn host_in(prefix: Ipv4Net, address: Ipv4Addr) -> Ipv4Net {
    Ipv4Net::new(address, prefix.prefix_len()).unwrap_or(prefix)
}
