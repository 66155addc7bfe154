//! The ConfigMaps and Secrets that a Provider manifest names, from among the files.

use std::collections::BTreeMap;

use linecard_resolver::Catalog;
use linecard_supply::{Fault, Objects};

use crate::input::Inventory;

pub(super) struct Listed<'a> {
    pub(super) inventory: &'a Inventory,
    /// Preferred when several namespaces have an object of the name.
    pub(super) namespace: &'a str,
}

impl Listed<'_> {
    /// Files do not say which namespace is the operator's, so an object that only one has is taken from there.
    fn home(&self, kind: &str, name: &str) -> &str {
        match self.inventory.namespaces_with(kind, name)[..] {
            [only] => only,
            _ => self.namespace,
        }
    }
}

impl Objects for Listed<'_> {
    async fn binary_data(&self, name: &str) -> Result<BTreeMap<String, Vec<u8>>, Fault> {
        self.inventory.binary_data(self.home("ConfigMap", name), name).map_err(not_found)
    }

    fn config_map_key(&self, name: &str, key: &str) -> Result<Option<String>, Fault> {
        Ok(self.inventory.config_map(self.home("ConfigMap", name), name).map_err(not_found)?.get(key).cloned())
    }

    fn secret_key(&self, name: &str, key: &str) -> Result<Option<Vec<u8>>, Fault> {
        Ok(self.inventory.secret(self.home("Secret", name), name).map_err(not_found)?.get(key).cloned())
    }
}

fn not_found(message: String) -> Fault {
    Fault::new("NotFound", message)
}
