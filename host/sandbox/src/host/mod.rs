//! The host's side of an instance: what it may import, and what each call has used.
//!
//! A transport's import is a module that sorts requests into reads, writes and forbidden ones, and
//! hands them to [`Host::send`]. The gate and the budgets are here, the same for all of them.

mod gnmi;
mod http;
mod log;
mod memory;
mod netconf;
mod wasi;
mod watch;

use std::collections::BTreeSet;
use std::sync::Arc;

use linecard_intent::Scrubber;
use linecard_transport::Transport;
use linecard_transport::https::{ReadGrant, Scheme};
use wasmtime::component::{HasSelf, Linker};
use wasmtime::{Engine, Store, Trap};

pub(crate) use self::gnmi::check_grant as check_gnmi_grant;
use self::log::Log;
use self::memory::Memory;
use self::wasi::Wasi;
use crate::bindings::{self, types};
use crate::link::{Effect, Fault, Request};
use crate::text::presentable;
use crate::{Budget, Link, StopReason};

const MAX_HANDLES: usize = 1000;

type Answer<T> = wasmtime::Result<Result<T, types::Error>>;

/// What stays the same for every guest of one [`Instance`](crate::Instance).
#[derive(Default)]
pub(crate) struct Setting {
    pub(crate) provider: String,
    /// Unknown until it has described itself.
    pub(crate) transport: Option<Transport>,
    pub(crate) budget: Budget,
    pub(crate) grants: BTreeSet<String>,
    pub(crate) post_grants: Vec<Arc<ReadGrant>>,
    pub(crate) login: Scheme,
    pub(crate) scrubber: Scrubber,
    pub(crate) link: Option<Link>,
}

/// How far a call may reach towards the device.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Access {
    None,
    Read,
    Write,
}

#[derive(Clone, Copy)]
pub(crate) struct Call {
    pub(crate) name: &'static str,
    pub(crate) access: Access,
}

pub(crate) struct Host {
    setting: Arc<Setting>,
    call: Call,
    requests: usize,
    traffic: usize,
    log: Log,
    memory: Memory,
    wasi: Wasi,
}

pub(crate) fn linker(engine: &Engine) -> wasmtime::Result<Linker<Host>> {
    let mut linker = Linker::new(engine);
    bindings::FullProvider::add_to_linker::<_, HasSelf<_>>(&mut linker, |host| host)?;
    wasi::add_to_linker(&mut linker)?;
    Ok(linker)
}

impl Host {
    pub(crate) fn store(engine: &Engine, setting: Arc<Setting>) -> Store<Self> {
        let budget = setting.budget;
        let log = Log::new(budget.log_bytes);
        let host = Self {
            setting,
            call: Call { name: "start-up", access: Access::None },
            requests: 0,
            traffic: 0,
            memory: Memory::new(budget.memory_bytes),
            wasi: Wasi::new(&log),
            log,
        };
        let mut store = Store::new(engine, host);
        store.limiter(|host| &mut host.memory);
        store.set_hostcall_fuel(budget.result_bytes);
        store.set_max_component_handles(MAX_HANDLES);
        store
    }

    pub(crate) fn enter(&mut self, call: Call) {
        (self.call, self.requests, self.traffic) = (call, 0, 0);
    }

    /// Ends a call, and names the reason if it was cut short.
    pub(crate) fn leave<T>(&mut self, outcome: Result<wasmtime::Result<T>, StopReason>) -> Result<T, StopReason> {
        let printed = self.log.finish(&self.setting);
        let result = outcome?.map_err(|error| self.explain(&error, &printed))?;
        self.wasi.check().map(|()| result)
    }

    fn explain(&self, error: &wasmtime::Error, printed: &str) -> StopReason {
        if let Some(reason) = error.downcast_ref::<StopReason>() {
            return reason.clone();
        }
        if error.downcast_ref() == Some(&Trap::StackOverflow) {
            return StopReason::StackOverflow;
        }
        if wasi::is_file_access(error) {
            return StopReason::FileAccess;
        }
        let cause = error.root_cause().to_string();
        // Wasmtime keeps the type of this error private.
        if cause.contains("fuel allocated for hostcalls") {
            return StopReason::ResultTooLarge(self.setting.budget.result_bytes);
        }
        let cause = self.presentable(&cause);
        StopReason::Trap(if printed.is_empty() { cause } else { format!("{cause}; it last printed: {printed}") })
    }

    fn presentable(&self, text: &str) -> String {
        presentable(&self.setting.scrubber, text)
    }

    fn forbid(&self, why: &str) -> StopReason {
        StopReason::ForbiddenRequest(self.presentable(why))
    }

    /// The one way to the device. `name` is what a grant for this request would say.
    async fn send(
        &mut self,
        request: Request,
        effect: Effect,
        name: &str,
    ) -> wasmtime::Result<Result<String, types::Error>> {
        self.wasi.check()?;
        self.admit(effect, name)?;
        self.ensure_own(request.transport())?;
        self.requests += 1;
        if self.requests > self.setting.budget.requests {
            return Err(StopReason::Requests(self.setting.budget.requests).into());
        }
        self.charge(&request.text())?;
        let Some(link) = &self.setting.link else {
            return Ok(Err(Fault::no_device().into()));
        };
        let reply = link.send(request, effect).await;
        self.charge(reply.as_deref().unwrap_or_else(|fault| fault.message()))?;
        Ok(reply.map_err(Into::into))
    }

    fn ensure_own(&self, transport: Transport) -> Result<(), StopReason> {
        let is_own = self.setting.transport == Some(transport);
        if is_own { Ok(()) } else { Err(self.forbid(&format!("{transport} is not its transport"))) }
    }

    fn admit(&self, effect: Effect, name: &str) -> Result<(), StopReason> {
        let call = self.call.name;
        match (self.call.access, effect) {
            (Access::Write, _) | (Access::Read, Effect::Read) => Ok(()),
            (Access::Read, Effect::Write) => {
                Err(StopReason::WriteOutsideApply { call, request: self.presentable(name) })
            }
            (Access::None, _) => Err(StopReason::DeviceOutOfReach { call }),
        }
    }

    fn charge(&mut self, text: &str) -> Result<(), StopReason> {
        self.traffic = self.traffic.saturating_add(text.len());
        let limit = self.setting.budget.traffic_bytes;
        if self.traffic > limit { Err(StopReason::Bytes(limit)) } else { Ok(()) }
    }
}

impl types::Host for Host {}

impl From<Fault> for types::Error {
    fn from(fault: Fault) -> Self {
        match fault {
            Fault::Refused(text) => Self::Refused(text),
            Fault::Busy(text) => Self::Busy(text),
            Fault::Unreachable(text) => Self::Unreachable(text),
            Fault::Failed(text) => Self::Failed(text),
        }
    }
}
