//! Everything that one device remembers, beyond its chassis.

use std::collections::HashMap;
use std::sync::Arc;
use std::time::{Duration, Instant};

use base64::Engine as _;
use base64::engine::general_purpose::STANDARD;
use parking_lot::Mutex;

use super::body::Body;
use super::object::Object;
use super::platform::Platform;
use super::refusal::Refusal;
use super::{Options, factory, values, write};
use crate::Result;
use crate::chassis::{Chassis, USERNAME};

pub(super) struct State {
    pub chassis: Arc<Chassis>,
    pub platform: Platform,
    stores: Mutex<Stores>,
    /// Each with the time at which it runs out.
    tokens: Mutex<HashMap<String, Instant>>,
}

struct Stores {
    running: Arc<Object>,
    startup: Arc<Object>,
    /// What the configuration had when it was loaded. What it lacked is not demanded later, so any can be loaded.
    loaded: Access,
}

/// The parts of a configuration that clients depend on.
#[derive(Clone, Copy)]
struct Access {
    /// The service, the port and the address.
    path: [bool; 3],
    account: bool,
}

impl Access {
    fn of(root: &Object) -> Self {
        let is_up = root.at(&["mgmt-[mgmt0]"]).is_some_and(|port| port.get("adminSt") != Some("down"));
        let address = root.at(&["ipv4", "inst", "dom-management", "if-[mgmt0]", "addr-[127.0.0.1/8]"]);
        Self {
            path: [root.has_feature("fmNxapi"), is_up, address.is_some()],
            account: secret(root, USERNAME).is_some(),
        }
    }
}

fn secret<'a>(root: &'a Object, user: &str) -> Option<&'a str> {
    root.at(&["userext"])?.children_of("aaaUser").find(|account| account.get("name") == Some(user))?.get("pwd")
}

impl State {
    pub(super) fn new(name: &str, options: Options) -> Result<Self> {
        let (chassis, platform) = (Chassis::new(name)?, Platform::new(options)?);
        let root = unchecked(&platform, &factory::config(name, &chassis.password).to_string())?;
        let stores = Stores { loaded: Access::of(&root), running: root.clone(), startup: root };
        Ok(Self { chassis, platform, stores: Mutex::new(stores), tokens: Mutex::default() })
    }

    pub(super) fn running(&self) -> Arc<Object> {
        self.stores.lock().running.clone()
    }

    pub(super) fn startup(&self) -> Arc<Object> {
        self.stores.lock().startup.clone()
    }

    pub(super) fn post(&self, dn: &str, body: &Body) -> Result<(), Refusal> {
        let mut stores = self.stores.lock();
        stores.running = Arc::new(write::post(&self.platform, &stores.running, dn, body)?);
        self.chassis.set_cut_off(stores.is_cut_off());
        Ok(())
    }

    pub(super) fn load(&self, config: &str) -> Result<(), Refusal> {
        let (root, mut stores) = (unchecked(&self.platform, config)?, self.stores.lock());
        (stores.loaded, stores.running) = (Access::of(&root), root);
        self.chassis.set_cut_off(false);
        Ok(())
    }

    pub(super) fn save(&self) {
        let mut stores = self.stores.lock();
        stores.startup = stores.running.clone();
        self.chassis.count(|counts| counts.saves += 1);
    }

    pub(super) fn restart(&self) {
        let mut stores = self.stores.lock();
        stores.running = stores.startup.clone();
        self.chassis.set_cut_off(stores.is_cut_off());
        self.expire_tokens();
    }

    pub(super) fn is_cut_off(&self) -> bool {
        self.stores.lock().is_cut_off()
    }

    pub(super) fn takes_password(&self, user: &str, password: &str) -> bool {
        let stores = self.stores.lock();
        match secret(&stores.running, user) {
            Some(secret) if secret == values::concealed(password) => true,
            _ => !stores.loaded.account && self.chassis.is_own_account(user, password),
        }
    }

    /// It holds `+`, `/` and `=`, which a client must not escape.
    pub(super) fn issue_token(&self) -> String {
        let token = format!("+/{}", STANDARD.encode(rand::random::<[u8; 32]>()));
        let (now, mut tokens) = (Instant::now(), self.tokens.lock());
        tokens.retain(|_, end| now < *end);
        tokens.insert(token.clone(), now + Duration::from_secs(self.platform.options.token_seconds.into()));
        token
    }

    pub(super) fn takes_token(&self, token: &str) -> bool {
        self.tokens.lock().get(token).is_some_and(|end| Instant::now() < *end)
    }

    pub(super) fn revoke_token(&self, token: &str) {
        self.tokens.lock().remove(token);
    }

    pub(super) fn expire_tokens(&self) {
        self.tokens.lock().clear();
    }
}

impl Stores {
    fn is_cut_off(&self) -> bool {
        self.loaded.path.into_iter().zip(Access::of(&self.running).path).any(|(had, has)| had && !has)
    }
}

fn unchecked(platform: &Platform, config: &str) -> Result<Arc<Object>, Refusal> {
    let (body, table) = (Body::parse(config)?, platform.table);
    if body.class != table.root.class {
        return Err(Refusal::malformed(format!("a whole configuration is a {}", table.root.class)));
    }
    let mut root = Object::unchecked(table, &table.root, &body)?;
    factory::furnish(platform, &mut root);
    Ok(Arc::new(root))
}
