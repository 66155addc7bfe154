//! What is known of ledgers, revisions and apply logs, which are too many and too large to hold.
//!
//! The API server answers a list by label by looking at every object of the kind, so a list for each change would
//! make a change to the whole fleet quadratic.

use std::sync::Arc;

use k8s_openapi::apimachinery::pkg::apis::meta::v1::ObjectMeta;
use linecard_api::{DeviceConfig, Kind, Role, controller_in, names};

use super::reach::{Reach, Version, Watched, version};
use super::{Cache, Key, Shelf, World};

/// No name or label value holds it.
const SEPARATOR: char = '/';

#[derive(Clone)]
pub(crate) struct Stub {
    /// Its name follows its config's label, if it has one, so that a config's records lie together.
    key: Key,
    pub(crate) version: Option<Version>,
    pub(crate) number: u32,
    owner: Option<Box<str>>,
}

impl Stub {
    pub(crate) fn of(kind: &'static Kind, metadata: &ObjectMeta) -> Self {
        let config = metadata.labels.as_ref().and_then(|labels| labels.get(&kind.config_label()));
        let name =
            format!("{}{SEPARATOR}{}", config.map_or("", String::as_str), metadata.name.as_deref().unwrap_or(""));
        let number = metadata.annotations.as_ref().and_then(|all| all.get(names::NUMBER_ANNOTATION)?.parse().ok());
        Self {
            key: Key::new(kind.name, metadata.namespace.as_deref().unwrap_or(""), &name),
            version: version(metadata),
            number: number.unwrap_or_default(),
            owner: controller_in(metadata).map(|owner| owner.uid.as_str().into()),
        }
    }

    pub(crate) fn name(&self) -> &str {
        self.key.name.split_once(SEPARATOR).map_or("", |(_, name)| name)
    }

    pub(crate) fn is_controlled_by(&self, config: &DeviceConfig) -> bool {
        self.owner.as_deref() == Some(config.uid())
    }
}

impl World {
    /// The records that carry this config's name. Some may be a namesake's, of another kind or since deleted.
    pub(crate) fn records_of(&self, config: &DeviceConfig, kind: &Kind) -> Vec<Arc<Stub>> {
        let prefix = format!("{}{SEPARATOR}", names::label_value(config.name()));
        self.stubs.named_from(config.namespace(), &prefix).filter(|it| it.key.kind == kind.name).cloned().collect()
    }

    pub(crate) fn ledger_version(&self, device: &Key) -> Option<Version> {
        let key = Key::new(Role::Ledger.native().name, &device.namespace, &format!("{SEPARATOR}{}", device.name));
        self.stubs.get(&key)?.version
    }
}

/// The next run may come before the watch has told of our own writes.
impl Cache {
    pub(crate) fn note_made(&self, record: Stub) {
        self.apply(record);
    }

    pub(crate) fn note_gone(&self, record: &Stub) {
        self.delete(record);
    }
}

impl Watched for Stub {
    fn key(&self) -> Key {
        self.key.clone()
    }

    fn version(&self) -> Option<Version> {
        self.version
    }

    fn shelf(world: &mut World) -> &mut Shelf<Self> {
        &mut world.stubs
    }

    fn reach(_: &mut World, _: Reach<Self>) -> Vec<Key> {
        Vec::new()
    }
}
