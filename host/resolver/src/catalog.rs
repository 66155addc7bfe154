//! Where the resolver finds what a config refers to.

use std::collections::BTreeMap;
use std::sync::Arc;

use linecard_api::{ConfigDefaults, ConfigRevision, ConfigTemplate, DeviceGroupConfig, InterfaceGroupConfig, Kind};
use linecard_intent::Problem;

use crate::Spot;

pub type SecretData = BTreeMap<String, Vec<u8>>;

/// A `Problem` says that something exists and cannot be read, which fails the claims that need it.
/// Lists hold the native and the compatible kinds, in any order.
pub trait Catalog {
    fn defaults(&self) -> Result<Vec<Arc<ConfigDefaults>>, Problem>;

    fn device_groups(&self, namespace: &str) -> Result<Vec<Arc<DeviceGroupConfig>>, Problem>;

    fn interface_groups(&self, namespace: &str) -> Result<Vec<Arc<InterfaceGroupConfig>>, Problem>;

    fn template(
        &self,
        kind: &'static Kind,
        namespace: &str,
        name: &str,
    ) -> Result<Option<Arc<ConfigTemplate>>, Problem>;

    fn revision(
        &self,
        kind: &'static Kind,
        namespace: &str,
        name: &str,
    ) -> Result<Option<Arc<ConfigRevision>>, Problem>;

    /// Its `data`. The error is a whole message, such as `ConfigMap "a" does not exist`.
    fn config_map(&self, namespace: &str, name: &str) -> Result<Arc<BTreeMap<String, String>>, String>;

    /// The error is a whole message, such as `Secret "a" does not exist`.
    fn secret(&self, namespace: &str, name: &str) -> Result<Arc<SecretData>, String>;

    /// None in a cluster, where files and variables are the operator's and not the user's.
    fn workstation(&self) -> Option<&dyn Workstation> {
        None
    }
}

/// The files and environment of the person who runs the CLI. Errors are whole messages.
pub trait Workstation {
    /// The text of a template file, whose path is written at `named_at`.
    fn file(&self, path: &str, named_at: &Spot) -> Result<String, String>;

    fn variable(&self, name: &str) -> Option<String>;
}
