//! What objects ask of a device, with Kubernetes left behind.

use std::collections::BTreeMap;
use std::time::Duration;

use jiff::Timestamp;
use serde::{Deserialize, Serialize};
use serde_json::{Map, Value};

use crate::common::{Fragment, WHOLE_LAYER};
use crate::{Field, ObjectName, Path, Problem, Vault};

/// The layers of intent, lowest first.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
pub enum Rank {
    Defaults,
    DeviceGroup,
    InterfaceGroup,
    Template,
    Config,
    /// A stored revision, which stands in for all the others.
    Revision,
    /// What a provider made of common intent. Its leaves go by the layers behind that.
    Lowered,
}

/// Where a layer was written.
#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct Origin {
    pub object: ObjectName,
    pub rank: Rank,
    /// The field that holds the layer, such as `spec.source.inline`.
    pub field: Field,
}

impl Origin {
    pub(crate) fn field_of(&self, family: &str) -> Field {
        if family == WHOLE_LAYER { self.field.clone() } else { self.field.member(family) }
    }
}

/// The terms in which intent is written.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub enum Model {
    /// The families of the device's provider.
    #[default]
    Native,
    Common,
}

/// One object's share of a claim's intent: a document for each family, or the sections of the common model.
#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct Layer {
    pub origin: Origin,
    pub families: Map<String, Value>,
}

/// What to do about a leaf that changed on the device, laxest first.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
pub enum DriftPolicy {
    Pause,
    Report,
    #[default]
    Revert,
}

#[derive(Clone, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct Policy {
    pub drift: DriftPolicy,
    pub dry_run: bool,
    pub write_startup: bool,
    /// Commit alone, all or nothing.
    pub transactional: bool,
    /// The rollback timer, when the claim insists on one. Implies `transactional`.
    pub confirm_timeout: Option<Duration>,
    /// Write without the transaction or timer where the device has none, and say so.
    pub allow_fallback: bool,
    /// Leave a leaf on the device when it leaves the intent.
    pub keep_relinquished: bool,
    pub allow_lockout: bool,
    /// Its own source is an export of the vendor's model, which the provider is to read by that model's rules.
    pub strict: bool,
}

/// Where a claim is in its life.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub enum Stage {
    #[default]
    Active,
    /// Pinned to a revision. Its own layers only supply the secrets that were written inline.
    Pinned(Box<Layer>),
    /// Being deleted, and taking its configuration off the device.
    Removing,
}

/// One object aimed at one device. A claim that is absent from a run lets go of its leaves.
#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct Claim {
    pub object: ObjectName,
    /// Tells an object from an earlier one of the same name. Empty for files.
    pub uid: String,
    /// Changes whenever the object's own spec does.
    pub edition: String,
    pub model: Model,
    /// The families that it manages, each with the field that names it. Empty in the common model.
    pub families: BTreeMap<String, Field>,
    /// Lowest first.
    pub layers: Vec<Layer>,
    /// What went wrong in gathering the layers. A claim with a problem writes nothing.
    pub problems: Vec<Problem>,
    /// The objects that its layers took values from, or that must be on the device first.
    pub rests_on: Vec<ObjectName>,
    pub policy: Policy,
    pub stage: Stage,
    /// Applied before every claim that is not.
    pub prerequisite: bool,
    /// A new value asks for another try at whatever was given up on.
    pub retry: Option<String>,
    /// The digest of each family's intent that status shows as applied, for when the ledger is lost.
    pub shown_applied: BTreeMap<String, String>,
}

impl Claim {
    /// An active claim in native terms and with the usual policy, for intent that no object in a cluster stands behind.
    pub fn native(object: ObjectName, edition: String, layers: Vec<Layer>) -> Self {
        let families =
            layers.iter().flat_map(|it| it.families.keys().map(|name| (name.clone(), it.origin.field_of(name))));
        Self {
            object,
            uid: String::new(),
            edition,
            model: Model::Native,
            families: families.collect(),
            layers,
            problems: Vec::new(),
            rests_on: Vec::new(),
            policy: Policy::default(),
            stage: Stage::Active,
            prerequisite: false,
            retry: None,
            shown_applied: BTreeMap::new(),
        }
    }

    /// Its intent, read as the common model. None if it asks for nothing.
    pub fn fragment(&self, secrets: &Secrets, vault: &mut Vault) -> Result<Option<Fragment>, Vec<Problem>> {
        match &self.stage {
            Stage::Active => Fragment::of(&self.layers, secrets, vault),
            Stage::Pinned(revision) => {
                // Sound or not, its own layers hold the secrets that were written inline.
                Fragment::of(&self.layers, secrets, vault).ok();
                Fragment::of(std::slice::from_ref(revision), secrets, vault)
            }
            Stage::Removing => Ok(None),
        }
    }
}

/// Keeps Linecard's hands off a device, or part of one, for a while.
#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct Hold {
    /// Starts with the family. Empty for the whole device.
    pub path: Path,
    pub reason: String,
    pub expires: Timestamp,
}

impl Hold {
    pub fn covers_device(&self) -> bool {
        self.path.0.is_empty()
    }

    pub(crate) fn covers(&self, family: &str, leaf: &Path) -> bool {
        let Some((first, rest)) = self.path.0.split_first() else { return true };
        first.name == family && Path(rest.to_vec()).overlaps(leaf)
    }
}

/// One key of a Secret in the device's namespace.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
pub struct SecretKeyRef {
    pub name: String,
    pub key: String,
}

/// The Secret values that a device's claims refer to, or why each cannot be had.
#[derive(Clone, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct Secrets {
    /// The device's namespace. A reference that names another is refused.
    pub namespace: String,
    pub values: BTreeMap<SecretKeyRef, Result<String, String>>,
}
