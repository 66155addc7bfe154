//! What every device that is reached over TLS has, whatever it speaks: an account, a certificate, counters, a journal,
//! and the faults that need no knowledge of its configuration.

use std::net::SocketAddr;
use std::sync::Arc;

use parking_lot::Mutex;
use tokio::sync::watch;
use tokio_rustls::TlsAcceptor;

use crate::https::{Certificate, Version};
use crate::journal::Journal;
use crate::wiring::Wiring;
use crate::{ClientCertificate, Effect, Error, Fault, Login, Result, Rule, Stats, Step};

pub(crate) const USERNAME: &str = "admin";

pub(crate) struct Chassis {
    pub name: String,
    pub password: String,
    state: Mutex<State>,
    /// Each stalled request and each connection holds a receiver, and goes on or ends when something is sent.
    release: watch::Sender<()>,
    disconnect: watch::Sender<()>,
}

struct State {
    certificate: Certificate,
    client: Option<ClientCertificate>,
    counts: Stats,
    journal: Journal,
    rules: Vec<Rule>,
    wiring: Wiring,
    rejects_logins: bool,
    is_off: bool,
    is_cut_off: bool,
}

/// What came of a request, given the faults that are set.
pub(crate) enum Passage<T> {
    Done(T),
    /// Nothing was done. Answer as the effect of the same name says.
    Refuse,
    Busy,
    Ignore,
    Garbage,
    /// Close the connection without an answer.
    Drop,
}

/// Counts as an open session while it is held.
pub(crate) struct Connection(watch::Receiver<()>);

impl Connection {
    pub(crate) async fn dropped(mut self) {
        let _ = self.0.changed().await;
    }
}

impl Chassis {
    pub(crate) fn new(name: &str) -> Result<Arc<Self>> {
        let state = State {
            certificate: Certificate::generate(name, None)?,
            client: None,
            counts: Stats { serial: format!("LAB{:08X}", rand::random::<u32>()), ..Stats::default() },
            journal: Journal::default(),
            rules: Vec::new(),
            wiring: Wiring::default(),
            rejects_logins: false,
            is_off: false,
            is_cut_off: false,
        };
        Ok(Arc::new(Self {
            name: name.to_owned(),
            password: format!("lab-{:016x}", rand::random::<u64>()),
            state: Mutex::new(state),
            release: watch::Sender::new(()),
            disconnect: watch::Sender::new(()),
        }))
    }

    /// From now on TLS admits only the client certificate of its login.
    pub(crate) fn demand_certificate(&self, common_name: &str) -> Result<()> {
        let mut state = self.state.lock();
        state.client = Some(ClientCertificate::generate(common_name)?);
        state.certificate = Certificate::generate(&self.name, state.client.as_ref())?;
        Ok(())
    }

    pub(crate) fn login(&self, address: SocketAddr) -> Login {
        let state = self.state.lock();
        Login {
            address,
            second_address: None,
            username: USERNAME.to_owned(),
            password: self.password.clone(),
            enable_password: None,
            private_key: None,
            prefers_key: false,
            client_certificate: state.client.clone(),
            identity: state.certificate.identity.clone(),
        }
    }

    pub(crate) fn connect(&self, version: Version) -> Option<(Connection, TlsAcceptor)> {
        let state = self.state.lock();
        state.has_path().then(|| (Connection(self.disconnect.subscribe()), state.certificate.acceptor(version)))
    }

    /// Says whether the running configuration keeps new connections out.
    pub(crate) fn set_cut_off(&self, is_cut_off: bool) {
        self.state.lock().is_cut_off = is_cut_off;
    }

    /// Whether these are the credentials that the device started with.
    pub(crate) fn is_own_account(&self, user: &str, password: &str) -> bool {
        user == USERNAME && password == self.password
    }

    /// Counts a login whose credentials the device found right or wrong, and says whether it succeeds.
    pub(crate) fn admits(&self, is_right: bool) -> bool {
        let mut state = self.state.lock();
        let is_admitted = is_right && !state.rejects_logins;
        *if is_admitted { &mut state.counts.logins } else { &mut state.counts.failed_logins } += 1;
        is_admitted
    }

    /// Notes a request, and carries it out unless a fault strikes. `payload` is kept if the step is an edit, and
    /// `touches` says whether the request holds the node that a rule names.
    pub(crate) async fn pass<T>(
        &self,
        step: Step,
        payload: &str,
        touches: impl Fn(&str) -> bool,
        carry_out: impl FnOnce() -> T,
    ) -> Passage<T> {
        let effect = self.state.lock().strike(step, payload, touches);
        match effect {
            None => Passage::Done(carry_out()),
            Some(Effect::Refuse) => Passage::Refuse,
            Some(Effect::Busy) => Passage::Busy,
            Some(Effect::Ignore) => Passage::Ignore,
            Some(Effect::Garbage) => Passage::Garbage,
            Some(Effect::Stall) => {
                self.stall().await;
                Passage::Done(carry_out())
            }
            Some(Effect::StallAfter) => {
                let answer = carry_out();
                self.stall().await;
                Passage::Done(answer)
            }
            Some(Effect::Drop) => Passage::Drop,
            Some(Effect::DropAfter) => {
                carry_out();
                Passage::Drop
            }
        }
    }

    async fn stall(&self) {
        let _ = self.release.subscribe().changed().await;
    }

    /// For the counters that only the platform can keep, such as `saves`.
    pub(crate) fn count(&self, change: impl FnOnce(&mut Stats)) {
        change(&mut self.state.lock().counts);
    }

    /// All but what depends on the configuration, such as `unsaved`.
    pub(crate) fn stats(&self) -> Stats {
        let state = self.state.lock();
        Stats {
            open_sessions: self.disconnect.receiver_count(),
            stalled: self.release.receiver_count(),
            reachable: state.has_path() && !state.rejects_logins,
            ..state.counts.clone()
        }
    }

    pub(crate) fn wiring(&self) -> Wiring {
        self.state.lock().wiring.clone()
    }

    pub(crate) fn last_read(&self) -> String {
        self.state.lock().journal.last_read()
    }

    pub(crate) fn payloads(&self) -> Vec<String> {
        self.state.lock().journal.payloads()
    }

    pub(crate) fn steps(&self) -> Vec<Step> {
        self.state.lock().journal.steps()
    }

    /// A platform does its own part of a fault first, such as losing what was not saved, and keeps back the faults
    /// that are wholly its own.
    pub(crate) fn inject(&self, fault: Fault) -> Result<()> {
        let mut state = self.state.lock();
        state.wiring.note(&fault);
        match fault {
            Fault::Down { .. } | Fault::Neighbor { .. } => {}
            Fault::At(rule) => state.rules.push(rule),
            Fault::Release => self.release.send_replace(()),
            Fault::RejectLogins => state.rejects_logins = true,
            Fault::DropSessions => self.disconnect.send_replace(()),
            Fault::Unplug | Fault::PowerOff => {
                state.is_off = true;
                self.disconnect.send_replace(());
            }
            Fault::PowerOn => state.is_off = false,
            Fault::ChangeHostKey => state.certificate = Certificate::generate(&self.name, state.client.as_ref())?,
            Fault::ChangeSerial { serial } => state.counts.serial = serial,
            Fault::Clear => {
                state.rules.clear();
                (state.rejects_logins, state.is_off) = (false, false);
                self.release.send_replace(());
            }
            _ => return Err(Error::no_such_fault()),
        }
        Ok(())
    }
}

impl State {
    fn has_path(&self) -> bool {
        !self.is_off && !self.is_cut_off
    }

    fn strike(&mut self, step: Step, payload: &str, touches: impl Fn(&str) -> bool) -> Option<Effect> {
        self.journal.record(step, payload);
        self.counts.reads += u64::from(step == Step::Read);
        self.counts.writes += u64::from(step == Step::Edit);
        let is_about = |rule: &&mut Rule| rule.step == step && rule.touching.as_deref().is_none_or(&touches);
        let effect = self.rules.iter_mut().filter(is_about).find_map(|rule| rule.strikes().then_some(rule.effect));
        effect.inspect(|_| *self.counts.struck.entry(step).or_default() += 1)
    }
}
