//! What Linecard remembers about one device: what it applied, for whom, and what stood before.
//!
//! These types are a stored format. A field may be added with a default; anything more needs a
//! new version and a migration. Every value in them has its secrets sealed.

use std::collections::{BTreeMap, BTreeSet};

use jiff::Timestamp;
use serde::{Deserialize, Serialize};
use serde_json::Value;

use crate::{Failure, LeftBehind, ObjectName, Path, Vitals};

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default, rename_all = "camelCase")]
pub struct Ledger {
    pub host_key: Option<String>,
    pub serial: Option<String>,
    /// The first boot that all this has happened since.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub provisioned_at: Option<Timestamp>,
    /// When the rollback timer ends. Set before it is armed, cleared once its outcome is known.
    pub timer: Option<Timestamp>,
    #[serde(with = "pairs")]
    pub claims: BTreeMap<ObjectName, ClaimRecord>,
    pub families: BTreeMap<String, FamilyRecord>,
    /// Behind a gate: the digest of each claim's intent when that last had no fault.
    #[serde(with = "pairs", skip_serializing_if = "BTreeMap::is_empty")]
    pub asked: BTreeMap<ObjectName, String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub checkpoint: Option<Checkpoint>,
}

impl Ledger {
    /// Whether a write may or may not have reached the device.
    pub fn has_pending(&self) -> bool {
        self.families.values().flat_map(|family| family.leaves.values()).any(|entry| entry.pending.is_some())
    }

    /// Starts afresh for a switch that has taken the place of the one on record.
    pub fn replace_device(&mut self) {
        (self.timer, self.checkpoint) = (None, None);
        self.families.clear();
        // The claims stay on record, or this would look like a lost ledger.
        for record in self.claims.values_mut() {
            *record = ClaimRecord { uid: std::mem::take(&mut record.uid), ..ClaimRecord::default() };
        }
    }
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default, rename_all = "camelCase")]
pub struct ClaimRecord {
    pub(crate) uid: String,
    /// The edition and intent that halts were recorded against.
    pub(crate) attempt: String,
    pub(crate) retry: Option<String>,
    /// The last edition that was carried out in full.
    pub applied_edition: Option<String>,
    /// The digest of each family's intent as last applied in full.
    pub applied: BTreeMap<String, String>,
    pub halts: BTreeMap<String, Halt>,
    pub left_behind: BTreeMap<String, Vec<LeftBehind>>,
    /// Something was written for it since the device last saved its configuration.
    pub unsaved: bool,
    /// Whether it reverted drift when it last ran.
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    pub(crate) reverts: bool,
}

impl ClaimRecord {
    pub fn uid(&self) -> &str {
        &self.uid
    }
}

/// The device as it was before a rollout changed it.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Checkpoint {
    /// Names the admission that it was taken for.
    pub ticket: String,
    pub intent: Standing,
    pub vitals: Vitals,
}

/// The intent that a device was last given, by family.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Standing(pub(crate) BTreeMap<String, Vec<StandingLeaf>>);

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct StandingLeaf {
    pub(crate) path: Path,
    pub(crate) owners: BTreeSet<ObjectName>,
    /// None if a write was cut short, so that the device may hold either value.
    pub(crate) value: Option<Value>,
    /// It is to be neither checked nor given up.
    #[serde(skip)]
    pub(crate) is_spared: bool,
}

/// Keeps a claim from writing one family.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Halt {
    pub failure: Failure,
    /// None waits for an edit or a sync.
    pub until: Option<Timestamp>,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default, rename_all = "camelCase")]
pub struct FamilyRecord {
    /// The provider that last found nothing to write, unless one has found something since.
    pub settled_by: Option<String>,
    #[serde(with = "pairs")]
    pub(crate) leaves: BTreeMap<Path, Entry>,
}

impl FamilyRecord {
    pub fn is_empty(&self) -> bool {
        self.leaves.is_empty()
    }

    /// What was asked for and what was read, of every leaf.
    pub(crate) fn values(&self) -> impl Iterator<Item = &Value> {
        self.leaves.values().flat_map(|entry| {
            [entry.applied.as_ref(), entry.pending.as_ref(), entry.prior.value(), entry.seen.value()]
                .into_iter()
                .flatten()
        })
    }
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default, rename_all = "camelCase")]
pub(crate) struct Entry {
    /// Empty once every owner was deleted without taking the leaf along. It is then never removed.
    pub(crate) owners: BTreeSet<ObjectName>,
    pub(crate) prior: Reading,
    /// What the device also held then, and `prior` leaves out.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub(crate) prior_lacks: Option<String>,
    /// The intent that was verified on the device.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub(crate) applied: Option<Value>,
    /// How the device gave `applied` back.
    pub(crate) seen: Reading,
    /// Intent that may or may not have reached the device.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub(crate) pending: Option<Value>,
    /// What the device itself put into an entry that Linecard created. It may go with the entry.
    #[serde(with = "pairs", skip_serializing_if = "BTreeMap::is_empty")]
    pub(crate) side_effects: BTreeMap<Path, Value>,
    #[serde(skip_serializing_if = "BTreeSet::is_empty")]
    pub(crate) unmodelled_side_effects: BTreeSet<String>,
    /// When drift was lately reverted.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub(crate) reverts: Vec<Timestamp>,
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    pub(crate) contested: bool,
}

impl Entry {
    /// Whether letting go of this leaf could take a write.
    pub(crate) fn was_written(&self) -> bool {
        self.pending.is_some() || (self.prior != Reading::Unknown && self.prior != self.seen)
    }
}

/// What the device held at a path.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub(crate) enum Reading {
    /// The ledger that knew was lost.
    #[default]
    Unknown,
    Absent,
    Value(Value),
}

impl Reading {
    pub(crate) fn of(value: Option<&Value>) -> Self {
        value.cloned().map_or(Self::Absent, Self::Value)
    }

    pub(crate) fn value(&self) -> Option<&Value> {
        if let Self::Value(value) = self { Some(value) } else { None }
    }

    pub(crate) fn is(&self, value: Option<&Value>) -> bool {
        match self {
            Self::Unknown => false,
            Self::Absent => value.is_none(),
            Self::Value(known) => value == Some(known),
        }
    }
}

/// JSON objects only have text keys, so these maps are stored as lists of pairs.
mod pairs {
    use std::collections::BTreeMap;

    use serde::{Deserialize, Deserializer, Serialize, Serializer};

    pub(super) fn serialize<K: Serialize, V: Serialize, S: Serializer>(
        map: &BTreeMap<K, V>,
        serializer: S,
    ) -> Result<S::Ok, S::Error> {
        serializer.collect_seq(map)
    }

    pub(super) fn deserialize<'de, K: Deserialize<'de> + Ord, V: Deserialize<'de>, D: Deserializer<'de>>(
        deserializer: D,
    ) -> Result<BTreeMap<K, V>, D::Error> {
        Vec::deserialize(deserializer).map(BTreeMap::from_iter)
    }
}
