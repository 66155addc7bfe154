//! Hands out numbers and addresses, and knows who holds each.

use std::collections::{BTreeMap, HashMap, HashSet};
use std::net::Ipv4Addr;
use std::ops::RangeInclusive;

use serde::{Deserialize, Serialize};

use crate::Id;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub(crate) enum Pool {
    Asn,
    Protocol,
    Vtep,
    Link,
    Vni,
    Vlan,
    PortChannel,
    Distinguisher,
    Segment,
    Domain,
}

/// Numbers of one space must differ, whichever pools they come from.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Space {
    Asn,
    Address,
    Vni,
    Vlan,
    PortChannel,
    Distinguisher,
    Segment,
    Domain,
}

impl Pool {
    pub(crate) fn space(self) -> Space {
        match self {
            Self::Asn => Space::Asn,
            Self::Protocol | Self::Vtep | Self::Link => Space::Address,
            Self::Vni => Space::Vni,
            Self::Vlan => Space::Vlan,
            Self::PortChannel => Space::PortChannel,
            Self::Distinguisher => Space::Distinguisher,
            Self::Segment => Space::Segment,
            Self::Domain => Space::Domain,
        }
    }

    fn exhausted(self) -> &'static str {
        match self {
            Self::Asn => "the Fabric's leafASNs has no AS left",
            Self::Protocol => "the Fabric's protocolSubnet has no address left",
            Self::Vtep => "the Fabric's vtepSubnet has no address left",
            Self::Link => "the Fabric's fabricSubnet has no /31 left",
            Self::Vni => "the Fabric's vnis has no VNI left",
            Self::Vlan => "its VLANNamespace has no VLAN left",
            Self::PortChannel => "the Fabric's portChannels has no number left on its switches",
            Self::Distinguisher => "the fabric has as many routed VPCs and Externals as it can hold",
            Self::Segment => "the fabric has as many eslag Connections as it can hold",
            Self::Domain => "the fabric has as many MCLAG domains as it can hold",
        }
    }
}

/// A run of numbers that one object holds.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) struct Allocation {
    pub(crate) pool: Pool,
    pub(crate) value: u32,
    pub(crate) count: u8,
    /// The switches or the namespace in which it is taken. With none, the whole fabric.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub(crate) within: Vec<String>,
    /// Those who hold it together.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub(crate) group: Option<String>,
}

type Seat = (Space, String, u32);

impl Allocation {
    fn seats(&self) -> impl Iterator<Item = Seat> {
        let scopes = self.within.iter().cloned().chain(self.within.is_empty().then(String::new));
        let values = || (0..self.count).filter_map(|offset| self.value.checked_add(offset.into()));
        scopes.flat_map(move |scope| values().map(move |value| (self.pool.space(), scope.clone(), value)))
    }
}

/// What an object needs of a pool.
pub(crate) struct Request {
    /// Its `value` is not yet known.
    pub(crate) shape: Allocation,
    pub(crate) given: Option<u32>,
    pub(crate) ranges: Vec<RangeInclusive<u32>>,
}

impl Request {
    pub(crate) fn new(pool: Pool, ranges: impl IntoIterator<Item = RangeInclusive<u32>>) -> Self {
        let count = if pool == Pool::Link { 2 } else { 1 };
        let shape = Allocation { pool, value: 0, count, within: Vec::new(), group: None };
        Self { shape, given: None, ranges: ranges.into_iter().collect() }
    }

    pub(crate) fn unless(self, given: Option<u32>) -> Self {
        Self { given, ..self }
    }

    pub(crate) fn within(mut self, scopes: Vec<String>) -> Self {
        self.shape.within = scopes;
        self
    }

    pub(crate) fn shared_by(mut self, group: Option<String>) -> Self {
        self.shape.group = group;
        self
    }
}

#[derive(Clone)]
struct Holder {
    object: Id,
    group: Option<String>,
    /// False while it is only reserved from the record.
    is_taken: bool,
}

pub(crate) struct Numbers<'a> {
    holders: HashMap<Seat, Holder>,
    given_somewhere: &'a HashSet<(Space, u32)>,
    pub(crate) cursors: BTreeMap<Pool, u32>,
    /// What stood before each change since the last commit.
    displaced: Vec<(Seat, Option<Holder>)>,
    committed_cursors: BTreeMap<Pool, u32>,
}

impl<'a> Numbers<'a> {
    pub(crate) fn new(cursors: &BTreeMap<Pool, u32>, given_somewhere: &'a HashSet<(Space, u32)>) -> Self {
        let (cursors, committed_cursors) = (cursors.clone(), cursors.clone());
        Self { holders: HashMap::new(), given_somewhere, cursors, displaced: Vec::new(), committed_cursors }
    }

    pub(crate) fn reserve(&mut self, object: &Id, allocation: &Allocation) {
        let holder = Holder { object: object.clone(), group: allocation.group.clone(), is_taken: false };
        self.holders.extend(allocation.seats().map(|seat| (seat, holder.clone())));
    }

    /// The given number, or else the one that it `had`, or else a free one. The error is a whole message.
    pub(crate) fn take(
        &mut self,
        object: &Id,
        request: Request,
        had: Option<&Allocation>,
    ) -> Result<Allocation, String> {
        let shape = &request.shape;
        // Whoever leaves a group leaves its number to the others.
        let had = had.filter(|it| it.count == shape.count && (it.group.is_none() || it.group == shape.group));
        let value = match request.given.or(had.map(|it| it.value)) {
            Some(value) => value,
            None => self.draw(&request).ok_or(shape.pool.exhausted())?,
        };
        let allocation = Allocation { value, ..request.shape };
        for seat in allocation.seats() {
            let is_rival = |it: &&Holder| {
                (it.object != *object || it.is_taken) && (it.group.is_none() || it.group != allocation.group)
            };
            if let Some(rival) = self.holders.get(&seat).filter(is_rival) {
                return Err(format!("{} is taken by {}", describe(&seat), rival.object));
            }
            let holder = Holder { object: object.clone(), group: allocation.group.clone(), is_taken: true };
            self.displaced.push((seat.clone(), self.holders.insert(seat, holder)));
        }
        Ok(allocation)
    }

    /// Goes on from the last number drawn, so that one which was just freed is the last to be used again: a switch
    /// that is out of reach may still have it for another tenant.
    fn draw(&mut self, Request { shape, ranges, .. }: &Request) -> Option<u32> {
        let count = u32::from(shape.count);
        let from = |start: u32| {
            ranges.iter().flat_map(move |range| (start.max(*range.start())..=*range.end()).step_by(shape.count.into()))
        };
        let is_free = |value: &u32| {
            let candidate = Allocation { value: *value, ..shape.clone() };
            ranges.iter().any(|range| range.contains(&value.saturating_add(count - 1)))
                && candidate.seats().all(|seat| !self.holders.contains_key(&seat))
        };
        let is_unasked = |first: &u32| {
            (*first..first.saturating_add(count)).all(|it| !self.given_somewhere.contains(&(shape.pool.space(), it)))
        };
        let next = self.cursors.get(&shape.pool).map_or(0, |last| last.saturating_add(count));
        let value = from(next).chain(from(0)).filter(is_unasked).find(is_free).or_else(|| from(0).find(is_free))?;
        // A port-channel's number means nothing beyond its own switches.
        if shape.pool != Pool::PortChannel {
            self.cursors.insert(shape.pool, value);
        }
        Some(value)
    }

    pub(crate) fn commit(&mut self) {
        self.displaced.clear();
        self.committed_cursors.clone_from(&self.cursors);
    }

    pub(crate) fn undo(&mut self) {
        for (seat, holder) in self.displaced.drain(..).rev() {
            match holder {
                Some(holder) => self.holders.insert(seat, holder),
                None => self.holders.remove(&seat),
            };
        }
        self.cursors.clone_from(&self.committed_cursors);
    }
}

fn describe((space, scope, value): &Seat) -> String {
    match space {
        Space::Asn => format!("AS {value}"),
        Space::Address => Ipv4Addr::from_bits(*value).to_string(),
        Space::Vni => format!("VNI {value}"),
        Space::Vlan => format!("VLAN {value}"),
        Space::PortChannel => format!("port-channel {value} of {scope}"),
        Space::Distinguisher | Space::Segment | Space::Domain => format!("the number {value}"),
    }
}
