//! Arista EOS, over eAPI.

mod config;
mod eapi;
mod editor;
mod files;
mod grammar;
mod operational;
mod options;
mod pattern;
mod quirks;
mod shell;
mod state;
mod values;

use std::collections::BTreeMap;
use std::sync::Arc;
use std::time::Instant;

pub use options::{Options, Release};
use parking_lot::Mutex;

use self::shell::Shell;
use self::state::State;
use crate::chassis::{Chassis, USERNAME};
use crate::https::{self, Server};
use crate::{Device, Error, Fault, Login, Result, Stats, Step, background};

/// The session in which `foreign-edit` leaves its edit.
const FOREIGN_SESSION: &str = "someone-else";

/// A vEOS switch with 48 ports.
pub struct Switch {
    shared: Arc<Shared>,
    server: Server,
}

struct Shared {
    chassis: Arc<Chassis>,
    enable_password: Option<String>,
    state: Mutex<State>,
}

impl Shared {
    fn read<T>(&self, look: impl FnOnce(&State) -> T) -> T {
        look(&self.state.lock())
    }

    /// Keeps the commit timer and the management path in step with the change.
    fn update<T>(self: &Arc<Self>, change: impl FnOnce(&mut State) -> T) -> T {
        let mut state = self.state.lock();
        let deadline = |state: &State| state.timer.as_ref().map(|timer| timer.deadline);
        let earlier = deadline(&state);
        if earlier.is_some_and(|deadline| deadline <= Instant::now()) {
            state.roll_back();
        }
        let result = change(&mut state);
        self.chassis.set_cut_off(state.is_cut_off());
        if let Some(deadline) = deadline(&state).filter(|deadline| Some(*deadline) != earlier) {
            self.wake_at(deadline);
        }
        result
    }

    fn wake_at(self: &Arc<Self>, deadline: Instant) {
        let (Ok(runtime), shared) = (background::runtime(), Arc::downgrade(self)) else { return };
        runtime.spawn(async move {
            tokio::time::sleep_until(deadline.into()).await;
            shared.upgrade().inspect(|shared| shared.update(|_| ()));
        });
    }
}

impl Switch {
    /// Returns once it listens. It needs no async runtime, and works within one.
    pub fn start(name: &str, options: Options) -> Result<Self> {
        let chassis = Chassis::new(name)?;
        let enable_password = options.enable_password.then(|| format!("enable-{:016x}", rand::random::<u64>()));
        let state = Mutex::new(State::new(name, &chassis.password, options));
        let shared = Arc::new(Shared { chassis, enable_password, state });
        let served = shared.clone();
        let server = https::serve(&shared.chassis, move |request| eapi::answer(served.clone(), request))?;
        Ok(Self { shared, server })
    }

    /// Types commands at the console, from privileged mode. It stops at the first that fails.
    pub fn console(&self, commands: &str) -> Result<()> {
        self.shared.update(|state| type_in(state, commands))
    }

    /// Each file by its URL, such as `certificate:web.crt`.
    pub fn files(&self) -> BTreeMap<String, String> {
        self.shared.read(|state| state.files.0.clone())
    }

    /// The names of the sessions that are neither committed nor aborted.
    pub fn pending_sessions(&self) -> Vec<String> {
        self.shared.read(|state| state.pending().map(|session| session.name.clone()).collect())
    }
}

fn type_in(state: &mut State, commands: &str) -> Result<()> {
    let typed =
        Shell::new(state, "", &crate::wiring::Wiring::default(), None).run(&format!("enable\n{commands}"), None);
    typed.map(drop).map_err(|refusal| Error::Refused(refusal.to_string()))
}

impl Device for Switch {
    fn name(&self) -> &str {
        &self.shared.chassis.name
    }

    fn platform(&self) -> &'static str {
        "eos"
    }

    fn login(&self) -> Login {
        Login { enable_password: self.shared.enable_password.clone(), ..self.shared.chassis.login(self.server.address) }
    }

    fn show(&self) -> String {
        self.shared.read(|state| state.running.print())
    }

    fn startup(&self) -> String {
        self.shared.read(|state| state.startup.print())
    }

    fn edit(&self, payload: &str) -> Result<()> {
        self.shared.update(|state| {
            let before = state.running.clone();
            type_in(state, &format!("configure\n{payload}")).inspect_err(|_| state.running = before)
        })
    }

    fn load(&self, config: &str) -> Result<()> {
        self.shared.update(|state| state.load(config));
        Ok(())
    }

    fn stats(&self) -> Stats {
        let chassis = &self.shared.chassis;
        let counted = chassis.stats();
        self.shared.read(|state| Stats {
            commits: state.commits,
            rollbacks: state.rollbacks,
            saves: state.saves,
            pending_timer: state.timer.is_some(),
            candidate_dirty: state.pending().next().is_some(),
            unsaved: state.running.print() != state.startup.print(),
            reachable: counted.reachable && state.accepts(USERNAME, &chassis.password),
            ..counted
        })
    }

    fn fault(&self, fault: Fault) -> Result<()> {
        match &fault {
            Fault::ForeignEdit { payload } => {
                return self.console(&format!("configure session {FOREIGN_SESSION}\n{payload}"));
            }
            Fault::ExpireTimer => {
                self.shared.update(State::roll_back);
                return Ok(());
            }
            Fault::PowerOff => self.shared.update(State::restart),
            Fault::Clear => self.shared.update(|state| state.sessions.retain(|it| it.name != FOREIGN_SESSION)),
            _ => {}
        }
        self.shared.chassis.inject(fault)
    }

    fn payloads(&self) -> Vec<String> {
        self.shared.chassis.payloads()
    }

    fn last_read(&self) -> String {
        self.shared.chassis.last_read()
    }

    fn steps(&self) -> Vec<Step> {
        self.shared.chassis.steps()
    }
}
