//! The `gnmi` import.

mod values;

use linecard_transport::gnmi::{Encoding, Query, Update};
use serde::de::DeserializeOwned;

use super::{Answer, Host};
use crate::StopReason;
use crate::bindings::{gnmi, types};
use crate::link::{Effect, GnmiRequest, Request};

const COMMAND_ORIGIN: &str = "cli";
const COMMAND_GRANT: &str = "get cli";

/// Says why `grant` could never apply.
pub(crate) fn check_grant(grant: &str) -> Result<(), String> {
    let is_known = grant == COMMAND_GRANT || grant.starts_with("target ");
    if is_known { Ok(()) } else { Err(format!("it is neither `{COMMAND_GRANT}` nor `target NAME`")) }
}

impl gnmi::Host for Host {
    async fn capabilities(&mut self) -> Answer<gnmi::Offer> {
        Ok(self.ask(GnmiRequest::Capabilities, Effect::Read, "Capabilities").await?.map(values::offer))
    }

    async fn get(&mut self, query: gnmi::Query, data_type: gnmi::DataType) -> Answer<Vec<gnmi::Update>> {
        let query = values::query(query);
        self.read(GnmiRequest::get(&query, values::data_type(data_type)), &query).await
    }

    async fn subscribe_once(&mut self, query: gnmi::Query) -> Answer<Vec<gnmi::Update>> {
        let query = values::query(query);
        self.read(GnmiRequest::subscribe_once(&query), &query).await
    }

    async fn set(&mut self, edit: gnmi::Edit) -> Answer<()> {
        self.permit_target(edit.target.as_deref())?;
        let edit = values::edit(edit).map_err(|error| self.forbid(&format!("Set: a value is not JSON: {error}")))?;
        self.ask(GnmiRequest::set(&edit), Effect::Write, "Set").await
    }
}

impl Host {
    /// For a subscription, which passes as a read would.
    pub(super) fn admit_query(&self, query: gnmi::Query) -> Result<Query, StopReason> {
        let query = values::query(query);
        self.admit(self.effect_of(&query)?, COMMAND_GRANT).map(|()| query)
    }

    async fn read(&mut self, request: GnmiRequest, query: &Query) -> Answer<Vec<gnmi::Update>> {
        let effect = self.effect_of(query)?;
        let updates = self.ask::<Vec<Update>>(request, effect, COMMAND_GRANT).await?;
        Ok(updates.map(|updates| updates.into_iter().map(values::for_guest).collect()))
    }

    fn effect_of(&self, query: &Query) -> Result<Effect, StopReason> {
        self.permit_target(query.target.as_deref())?;
        let may_run_a_command = query.encoding == Encoding::Ascii
            || query.paths.iter().any(|path| path.origin.trim().eq_ignore_ascii_case(COMMAND_ORIGIN));
        let is_read = !may_run_a_command || self.setting.grants.contains(COMMAND_GRANT);
        Ok(if is_read { Effect::Read } else { Effect::Write })
    }

    fn permit_target(&self, target: Option<&str>) -> Result<(), StopReason> {
        match target.map(|name| format!("target {name}")) {
            Some(grant) if !self.setting.grants.contains(&grant) => {
                Err(self.forbid(&format!("{grant} could name another device, and is not granted")))
            }
            _ => Ok(()),
        }
    }

    async fn ask<T: DeserializeOwned>(&mut self, request: GnmiRequest, effect: Effect, name: &str) -> Answer<T> {
        let reply = self.send(Request::Gnmi(request), effect, name).await?;
        let malformed = |error| types::Error::Failed(format!("the recorded reply is malformed: {error}"));
        Ok(reply.and_then(|json| serde_json::from_str(&json).map_err(malformed)))
    }
}
