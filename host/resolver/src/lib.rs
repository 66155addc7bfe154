//! Turns objects into claims on a device, for the operator and the CLI alike.
//!
//! Nothing here does I/O: other objects come through a [`Catalog`]. Whatever cannot be had becomes a
//! problem of the claim that needed it, never an empty layer. Layers are only gathered and ordered here;
//! the engine merges and checks them.

mod catalog;
mod children;
mod claim;
mod device;
pub mod envelope;
mod layers;
mod login;
mod model;
mod sources;
mod strict;
mod trail;
mod tree;
mod typed;

use std::collections::BTreeMap;

use linecard_api::{DeletionPolicy, Device, DeviceConfig, Object, Spec};
use linecard_intent::{Claim, Field, Hold, ObjectName, Problem, Secrets, Stage, did_you_mean};
use linecard_transport::{Login, Transport};
use serde_json::Value;

pub use catalog::{Catalog, SecretData, Workstation};
pub use children::{bundle_child, prerequisites};
pub use device::held_path;
pub use login::login;
pub use sources::check_template;
pub use trail::{Spot, Trail};

/// The JSON Schema of each family that the device's providers serve.
pub type Schemas<'a> = BTreeMap<&'a str, &'a Value>;

/// What a run on one device needs.
pub struct Resolved {
    pub login: Result<Login, Problem>,
    /// Oldest first, and then by name. A config that is being deleted is here only if it takes its
    /// configuration with it.
    pub claims: Vec<Claim>,
    pub secrets: Secrets,
    pub holds: Vec<Hold>,
    /// Faults in the Device that do not stop a login. Every claim has them too.
    pub problems: Vec<Problem>,
    /// Things that are probably mistakes, and stop nothing.
    pub warnings: Vec<Problem>,
    pub strays: Vec<Stray>,
    pub trail: Trail,
    /// Each deleted object that stays in force, and one that still needs it.
    pub kept_for: BTreeMap<ObjectName, ObjectName>,
    /// The defaults and groups that reach the device, each with a family that it sets.
    shared: Vec<(ObjectName, String)>,
}

impl Resolved {
    /// The defaults and groups that set a family of `claim`, wherever their sources are. Some come more than once.
    pub fn layers_behind(&self, claim: &Claim) -> impl Iterator<Item = &ObjectName> {
        self.shared.iter().filter(|(_, family)| claim.families.contains_key(family)).map(|(object, _)| object)
    }
}

/// A family in defaults or a group that the device's providers do not have, and that no claim can manage.
pub struct Stray {
    pub family: String,
    pub problem: Problem,
    /// The layer is for this platform alone, so the family cannot be meant for another.
    pub is_tied: bool,
}

impl Stray {
    /// Whether it looks like a misspelling of a family that `claim` takes from its layers.
    pub fn is_a_slip_in(&self, claim: &Claim) -> bool {
        claim.stage == Stage::Active
            && !did_you_mean(&self.family, claim.families.keys().map(String::as_str)).is_empty()
    }
}

/// `configs` are those of the device's namespace whose `deviceRef` has its name.
pub fn resolve(
    device: &Device,
    configs: &[&DeviceConfig],
    catalog: &impl Catalog,
    schemas: &Schemas<'_>,
    transport: Transport,
) -> Resolved {
    let mut configs = configs.to_vec();
    configs.retain(|config| !config.is_terminating() || config.deletion_policy() == DeletionPolicy::Delete);
    configs.sort_by_key(|config| {
        let created = config.metadata.creation_timestamp.as_ref().map(|time| time.0);
        (created.is_none(), created, config.name(), config.kind.name)
    });

    let (holds, problems) = device::holds(device, schemas);
    let mut resolver = Resolver {
        device,
        catalog,
        schemas,
        warnings: Vec::new(),
        strays: Vec::new(),
        shared: Vec::new(),
        trail: Trail::default(),
    };
    let mut shared = if configs.is_empty() { layers::Gathered::default() } else { resolver.shared_layers() };
    shared.device_problems.clone_from(&problems);
    let (mut typed, kept_for) = typed::read(&configs, catalog);
    let claims: Vec<_> = configs.iter().map(|it| resolver.claim(it, &shared, typed.remove(&object_name(it)))).collect();

    let Resolver { warnings, strays, shared, trail, .. } = resolver;
    let secrets = device::secrets(device, &claims, catalog);
    Resolved {
        login: login::login(device, transport, catalog),
        claims,
        secrets,
        holds,
        problems,
        warnings,
        strays,
        trail,
        kept_for,
        shared,
    }
}

/// The name of the Device in the config's own namespace that it is aimed at.
pub fn device_name(config: &DeviceConfig) -> Result<&str, Problem> {
    let reference = &config.spec.device_ref;
    refuse_foreign(config, &Field::dotted("spec.deviceRef"), reference.namespace.as_deref())?;
    Ok(&reference.name)
}

pub fn object_name<S: Spec>(object: &Object<S>) -> ObjectName {
    ObjectName::new(object.kind.name, object.name())
}

struct Resolver<'a> {
    device: &'a Device,
    catalog: &'a dyn Catalog,
    schemas: &'a Schemas<'a>,
    warnings: Vec<Problem>,
    strays: Vec<Stray>,
    shared: Vec<(ObjectName, String)>,
    trail: Trail,
}

fn refuse_foreign<S: Spec>(object: &Object<S>, reference: &Field, namespace: Option<&str>) -> Result<(), Problem> {
    match namespace {
        Some(foreign) if !foreign.is_empty() && foreign != object.namespace() => {
            let message = format!("a reference cannot leave namespace {:?} for {foreign:?}", object.namespace());
            Err(Problem::unresolved(&object_name(object), reference.member("namespace"), message))
        }
        _ => Ok(()),
    }
}
