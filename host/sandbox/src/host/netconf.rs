//! The `netconf` import.

use linecard_transport::netconf::{RpcName, check_fragment};

use super::{Answer, Host};
use crate::bindings::netconf;
use crate::link::{Effect, NetconfRequest, Request};

/// Some devices dispatch on the name alone, so these are refused in any namespace.
const HOST_OPERATIONS: [&str; 10] = [
    "cancel-commit",
    "close-session",
    "commit",
    "copy-config",
    "delete-config",
    "discard-changes",
    "edit-config",
    "kill-session",
    "lock",
    "unlock",
];

impl netconf::Host for Host {
    async fn capabilities(&mut self) -> wasmtime::Result<Vec<String>> {
        let reply = self.send(Request::Netconf(NetconfRequest::Capabilities), Effect::Read, "hello").await?;
        Ok(reply.unwrap_or_default().lines().map(str::to_owned).collect())
    }

    async fn get_config(&mut self, filter: String) -> Answer<String> {
        self.send_fragment(NetconfRequest::GetConfig(filter), Effect::Read, "get-config").await
    }

    async fn get(&mut self, filter: String) -> Answer<String> {
        self.send_fragment(NetconfRequest::Get(filter), Effect::Read, "get").await
    }

    async fn edit_config(&mut self, config: String) -> Answer<()> {
        Ok(self.send_fragment(NetconfRequest::EditConfig(config), Effect::Write, "edit-config").await?.map(drop))
    }

    async fn rpc(&mut self, operation: String) -> Answer<String> {
        let rpc = RpcName::of(&operation).map_err(|error| self.forbid(&format!("rpc: {error}")))?;
        let name = rpc.to_string();
        if rpc.is_protocol_operation() || HOST_OPERATIONS.contains(&rpc.name.as_str()) {
            return Err(self.forbid(&format!("{name} is an operation of NETCONF itself")).into());
        }
        let effect = if self.setting.grants.contains(&name) { Effect::Read } else { Effect::Write };
        self.send(Request::Netconf(NetconfRequest::Rpc(operation)), effect, &name).await
    }
}

impl Host {
    async fn send_fragment(&mut self, request: NetconfRequest, effect: Effect, name: &str) -> Answer<String> {
        check_fragment(request.text()).map_err(|error| self.forbid(&format!("{name}: {error}")))?;
        self.send(Request::Netconf(request), effect, name).await
    }
}
