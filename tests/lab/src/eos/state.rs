//! The running and startup configurations, the sessions and the commit timer.

use std::time::{Duration, Instant};

use super::config::Line;
use super::files::Files;
use super::options::Options;
use super::quirks;
use crate::chassis::USERNAME;

pub(super) const MOST_PENDING: usize = 5;
pub(super) const MOST_COMPLETED: usize = 1;
const PORTS: u32 = 48;
const MANAGEMENT_ADDRESS: &str = "ip address 127.0.0.1/8";

pub(super) struct State {
    pub options: Options,
    pub running: Line,
    pub startup: Line,
    pub files: Files,
    pub sessions: Vec<Session>,
    pub timer: Option<Timer>,
    pub commits: u64,
    pub rollbacks: u64,
    pub saves: u64,
    password: String,
    /// What the configuration had of the path, the service and the account when it was loaded. Only that is demanded.
    demands: [bool; 3],
}

pub(super) struct Session {
    pub name: String,
    /// None once it is committed.
    pub draft: Option<Line>,
}

pub(super) struct Timer {
    pub session: String,
    pub deadline: Instant,
    before: Line,
}

impl State {
    pub(super) fn new(name: &str, password: &str, options: Options) -> Self {
        let hash = quirks::hash(password, "factory");
        let ports: String = (1..=PORTS).map(|port| format!("interface Ethernet{port}\n")).collect();
        let factory = Line::parse(&format!(
            "no aaa root
username {USERNAME} privilege 15 role network-admin secret sha512 {hash}
service routing protocols model multi-agent
hostname {name}
management api http-commands
   no shutdown
{ports}interface Management1
   {MANAGEMENT_ADDRESS}"
        ));
        Self {
            options,
            running: factory.clone(),
            startup: factory,
            files: Files::default(),
            sessions: Vec::new(),
            timer: None,
            commits: 0,
            rollbacks: 0,
            saves: 0,
            password: password.to_owned(),
            demands: [true; 3],
        }
    }

    pub(super) fn load(&mut self, config: &str) {
        self.running = Line::parse(config);
        self.demands = [self.has_address(), self.has_service(), self.knows(USERNAME, &self.password)];
    }

    pub(super) fn is_cut_off(&self) -> bool {
        let [address, service, _] = self.demands;
        address && !self.has_address() || service && !self.has_service()
    }

    pub(super) fn accepts(&self, user: &str, password: &str) -> bool {
        let [.., account] = self.demands;
        self.knows(user, password) || !account && user == USERNAME && password == self.password
    }

    fn has_address(&self) -> bool {
        self.running.inner.iter().any(|port| port.has(MANAGEMENT_ADDRESS) && !port.has("shutdown"))
    }

    fn has_service(&self) -> bool {
        let service = self.running.get("management api http-commands");
        service.is_some_and(|service| service.has("no shutdown") && !service.has("no protocol https"))
    }

    fn knows(&self, user: &str, password: &str) -> bool {
        let hash = self.running.get(&format!("username {user}")).and_then(|line| line.text.rsplit(' ').next());
        hash.is_some_and(|hash| hash.split('$').nth(2).is_some_and(|salt| quirks::hash(password, salt) == hash))
    }

    pub(super) fn pending(&self) -> impl Iterator<Item = &Session> {
        self.sessions.iter().filter(|session| session.draft.is_some())
    }

    pub(super) fn draft(&mut self, name: &str) -> Result<&mut Line, String> {
        let session = self.sessions.iter_mut().find(|session| session.name == name);
        let session = session.ok_or_else(|| format!("Session {name} does not exist"))?;
        session.draft.as_mut().ok_or_else(|| format!("Session {name} is already completed"))
    }

    pub(super) fn is_timing(&self, name: &str) -> bool {
        self.timer.as_ref().is_some_and(|timer| timer.session == name)
    }

    /// Starts a session from a snapshot of running, or enters one that is pending.
    pub(super) fn open(&mut self, name: &str) -> Result<(), String> {
        if self.sessions.iter().any(|session| session.name == name) {
            return self.draft(name).map(drop);
        }
        if self.pending().count() >= MOST_PENDING {
            return Err("Maximum number of pending sessions has been reached".to_owned());
        }
        self.sessions.push(Session { name: name.to_owned(), draft: Some(self.running.clone()) });
        Ok(())
    }

    /// Replaces running with the session's copy, whatever has happened to running since that was taken.
    pub(super) fn commit(&mut self, name: &str, timer: Option<Duration>) -> Result<(), String> {
        let deadline = timer.map(|timer| Instant::now() + timer / self.options.timer_speed.get());
        let before = match self.timer.take_if(|timer| timer.session == name) {
            Some(timer) => timer.before,
            None if self.timer.is_some() => return Err("Another session has a pending commit timer".to_owned()),
            None => {
                let draft = std::mem::take(self.draft(name)?);
                self.sessions.retain(|session| session.draft.is_some() && session.name != name);
                self.sessions.push(Session { name: name.to_owned(), draft: None });
                std::mem::replace(&mut self.running, draft)
            }
        };
        self.timer = deadline.map(|deadline| Timer { session: name.to_owned(), deadline, before });
        self.commits += 1;
        Ok(())
    }

    pub(super) fn abort(&mut self, name: &str) -> Result<(), String> {
        if self.is_timing(name) {
            self.roll_back();
            return Ok(());
        }
        self.draft(name)?;
        self.sessions.retain(|session| session.name != name);
        Ok(())
    }

    pub(super) fn roll_back(&mut self) {
        let Some(Timer { session, before, .. }) = self.timer.take() else { return };
        self.sessions.retain(|it| it.name != session);
        self.running = before;
        self.rollbacks += 1;
    }

    pub(super) fn restart(&mut self) {
        (self.running, self.timer) = (self.startup.clone(), None);
        self.sessions.clear();
    }
}
