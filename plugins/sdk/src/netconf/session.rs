//! The NETCONF session of a run.

use crate::Error;
use crate::bindings::netconf as host;

/// The requests that a provider can make. Each is as the WIT's `netconf` interface describes it.
pub trait Session {
    /// Reads the running configuration through a subtree filter.
    fn get_config(&self, filter: &str) -> Result<String, Error>;

    /// Reads operational state through a subtree filter.
    fn get(&self, filter: &str) -> Result<String, Error>;

    /// Merges the content of a `<config>` element.
    fn edit_config(&self, config: &str) -> Result<(), Error>;

    /// Calls one vendor RPC.
    fn rpc(&self, operation: &str) -> Result<String, Error>;
}

/// The session that the host holds. It exists only inside a component.
pub struct Host;

impl Session for Host {
    fn get_config(&self, filter: &str) -> Result<String, Error> {
        host::get_config(filter)
    }

    fn get(&self, filter: &str) -> Result<String, Error> {
        host::get(filter)
    }

    fn edit_config(&self, config: &str) -> Result<(), Error> {
        host::edit_config(config)
    }

    fn rpc(&self, operation: &str) -> Result<String, Error> {
        host::rpc(operation)
    }
}
