//! The calls that the host makes on a provider.

use std::sync::Arc;
use std::time::Duration;

use futures::future::BoxFuture;
use linecard_intent::common::{Lowered, Refusal};
use linecard_intent::{Change, Goal, State};
use serde_json::Value;

use crate::bindings::types;
use crate::boot::{Kit, Server};
use crate::component::Guest;
use crate::host::{Access, Call, Setting};
use crate::lift::Lifter;
use crate::live::Snapshot;
use crate::text::printable;
use crate::{Abilities, CallError, Component, Device, Facts, Feed, ProviderError, StopReason, Verdict, lower};

/// A provider at work on one run. Each method is the WIT function of that name.
///
/// A guest that was stopped, or whose call was dropped, is thrown away, and the next call gets a
/// fresh one. So one family's crash costs the others nothing, and `abort` can follow it.
pub struct Instance {
    component: Component,
    setting: Arc<Setting>,
    guest: Option<Guest>,
}

/// Calls one function of an optional interface. `$export` is a field of [`Guest`].
macro_rules! call_optional {
    ($self:ident, $name:literal, $access:expr, $export:ident.$function:ident($($argument:expr),*)) => {
        $self.call($name, $access, |guest| {
            Box::pin(async move {
                match &guest.$export {
                    Some(export) => export.$function(&mut guest.store, $($argument),*).await,
                    None => Ok(Err(not_exported(stringify!($export)))),
                }
            })
        })
    };
}

impl Instance {
    pub(crate) async fn start(component: Component, setting: Setting) -> Result<Self, StopReason> {
        let setting = Arc::new(setting);
        let guest = component.0.code.start(&setting).await?;
        Ok(Self { component, setting, guest: Some(guest) })
    }

    pub async fn normalize(&mut self, family: &str, intent: &Value) -> Result<Value, CallError> {
        let (family, intent) = (family.to_owned(), lower::document(intent));
        let call = self.call("normalize", Access::None, |guest| {
            Box::pin(async move { guest.config.call_normalize(&mut guest.store, &family, &intent).await })
        });
        let normal = call.await?;
        Ok(self.lifter().document(&normal)?)
    }

    pub async fn probe(&mut self) -> Result<Facts, CallError> {
        let facts = call_optional!(self, "probe", Access::Read, probe.call_probe()).await?;
        Ok(self.lifter().facts(facts)?)
    }

    /// Gives exactly one answer for each family, in order.
    pub async fn fetch(
        &mut self,
        device: &Device,
        families: &[String],
        name_unmodelled: bool,
    ) -> Result<Vec<Result<State, ProviderError>>, CallError> {
        let (device, names) = (lower::device(device), families.to_vec());
        let call = self.call("fetch", Access::Read, |guest| {
            Box::pin(async move { guest.config.call_fetch(&mut guest.store, &device, &names, name_unmodelled).await })
        });
        let answers = call.await?;
        Ok(self.lifter().each(families.len(), answers, Lifter::state)?)
    }

    pub async fn diff(&mut self, device: &Device, goal: &Goal, observed: &Value) -> Result<Vec<Change>, CallError> {
        let (device, goal, observed) = (lower::device(device), lower::goal(goal), lower::document(observed));
        let call = self.call("diff", Access::None, |guest| {
            Box::pin(async move { guest.config.call_diff(&mut guest.store, &device, &goal, &observed).await })
        });
        let changes = call.await?;
        Ok(self.lifter().changes(changes)?)
    }

    pub async fn apply(
        &mut self,
        device: &Device,
        goal: &Goal,
        observed: &Value,
        changes: &[Change],
        transaction: Option<&str>,
    ) -> Result<(), CallError> {
        let (device, goal, observed) = (lower::device(device), lower::goal(goal), lower::document(observed));
        let changes: Vec<_> = changes.iter().map(lower::change).collect();
        let transaction = transaction.map(str::to_owned);
        let call = self.call("apply", Access::Write, |Guest { store, config, .. }| {
            Box::pin(async move {
                config.call_apply(store, &device, &goal, &observed, &changes, transaction.as_deref()).await
            })
        });
        call.await
    }

    /// Gives exactly one answer for each goal, in order.
    pub async fn verify(
        &mut self,
        device: &Device,
        goals: &[Goal],
        name_unmodelled: bool,
    ) -> Result<Vec<Result<Verdict, ProviderError>>, CallError> {
        let (device, wanted) = (lower::device(device), goals.iter().map(lower::goal).collect::<Vec<_>>());
        let call = self.call("verify", Access::Read, |guest| {
            Box::pin(async move { guest.config.call_verify(&mut guest.store, &device, &wanted, name_unmodelled).await })
        });
        let answers = call.await?;
        Ok(self.lifter().each(goals.len(), answers, Lifter::verdict)?)
    }

    pub async fn abilities(&mut self, device: &Device) -> Result<Abilities, CallError> {
        let device = lower::device(device);
        let found =
            call_optional!(self, "get-abilities", Access::Read, transaction.call_get_abilities(&device)).await?;
        Ok(Abilities { atomic: found.atomic, rollback_timer: found.rollback_timer })
    }

    /// The transaction's name is the provider's own word: hand it back, and do not show it.
    pub async fn begin(&mut self, device: &Device, unique: &str) -> Result<String, CallError> {
        let (device, unique) = (lower::device(device), unique.to_owned());
        call_optional!(self, "begin", Access::Write, transaction.call_begin(&device, &unique)).await
    }

    pub async fn commit(
        &mut self,
        device: &Device,
        transaction: &str,
        confirm: Option<Duration>,
    ) -> Result<(), CallError> {
        let (device, name) = (lower::device(device), transaction.to_owned());
        let seconds = confirm.map(|timer| u32::try_from(timer.as_secs()).unwrap_or(u32::MAX));
        call_optional!(self, "commit", Access::Write, transaction.call_commit(&device, &name, seconds)).await
    }

    pub async fn confirm(&mut self, device: &Device, transaction: &str) -> Result<(), CallError> {
        let (device, name) = (lower::device(device), transaction.to_owned());
        call_optional!(self, "confirm", Access::Write, transaction.call_confirm(&device, &name)).await
    }

    pub async fn abort(&mut self, device: &Device, transaction: &str) -> Result<(), CallError> {
        let (device, name) = (lower::device(device), transaction.to_owned());
        call_optional!(self, "abort", Access::Write, transaction.call_abort(&device, &name)).await
    }

    pub async fn save(&mut self, device: &Device) -> Result<(), CallError> {
        let device = lower::device(device);
        call_optional!(self, "save", Access::Write, save.call_save(&device)).await
    }

    pub async fn watch(&mut self, device: &Device, families: &[String]) -> Result<Option<Feed>, CallError> {
        let (device, families) = (lower::device(device), families.to_vec());
        let feed = call_optional!(self, "watch", Access::Read, watch.call_watch(&device, &families)).await?;
        Ok(feed.zip(self.guest.as_ref()).map(|(feed, guest)| guest.store.data().admit_feed(feed)).transpose()?)
    }

    /// Gives exactly one answer for each fragment, in order.
    pub async fn lower(
        &mut self,
        fragments: &[Value],
        whole: &Value,
    ) -> Result<Vec<Result<Lowered, Vec<Refusal>>>, CallError> {
        let (texts, whole): (Vec<_>, _) = (fragments.iter().map(lower::document).collect(), lower::document(whole));
        let call = self.call("lower", Access::None, |guest| {
            Box::pin(async move {
                match &guest.lower {
                    Some(export) => export.call_lower(&mut guest.store, &texts, &whole).await.map(Ok),
                    None => Ok(Err(not_exported("lower, so it cannot serve the common model"))),
                }
            })
        });
        let answers = call.await?;
        Ok(self.lifter().lowerings(fragments.len(), answers)?)
    }

    pub async fn state(&mut self) -> Result<Snapshot, CallError> {
        let snapshot = call_optional!(self, "get-state", Access::Read, state.call_get_state()).await?;
        Ok(Snapshot::lift(snapshot, &self.setting.scrubber))
    }

    /// The answer has had the known secrets taken out. Its length is the caller's to limit.
    pub async fn query(&mut self, question: &str) -> Result<String, CallError> {
        let question = question.to_owned();
        let answer = call_optional!(self, "query", Access::Read, query.call_query(&question)).await?;
        Ok(self.setting.scrubber.scrub(&answer).lines().map(|line| printable(line) + "\n").collect())
    }

    pub async fn bootstrap(&mut self, server: &Server) -> Result<Kit, CallError> {
        let server = server.clone().into();
        let kit = call_optional!(self, "bootstrap", Access::None, bootstrap.call_bootstrap(&server)).await?;
        Ok(Kit::lift(kit, &self.component.description().platform)?)
    }

    async fn call<T>(
        &mut self,
        name: &'static str,
        access: Access,
        function: impl for<'a> FnOnce(&'a mut Guest) -> BoxFuture<'a, wasmtime::Result<Result<T, types::Error>>>,
    ) -> Result<T, CallError> {
        let code = &self.component.0.code;
        let mut guest = match self.guest.take() {
            Some(guest) => guest,
            None => code.start(&self.setting).await?,
        };
        guest.store.data_mut().enter(Call { name, access });
        let outcome = code.clock().limit(&self.setting.budget, function(&mut guest)).await;
        let result = guest.store.data_mut().leave(outcome)?;
        self.guest = Some(guest);
        self.lifter().result(result)
    }

    fn lifter(&self) -> Lifter<'_> {
        Lifter::new(&self.setting.scrubber, &self.setting.budget)
    }
}

fn not_exported(interface: &str) -> types::Error {
    types::Error::Unsupported(format!("the provider does not export {interface}"))
}
