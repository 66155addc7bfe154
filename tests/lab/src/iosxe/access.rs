//! Whether the running configuration lets a client in.

use russh::keys::PublicKey;

use super::secrets;
use crate::yang::Node;

pub(super) const USERNAME: &str = "admin";
/// The address that clients dial is also the one on the management port, so a provider can tell which port that is.
pub(super) const ADDRESS: &str = "127.0.0.1";

/// A loaded configuration may lack the address, the service or the account. What it lacks is not demanded, so that
/// any configuration can be loaded and then read.
pub(super) struct Access {
    pub password: String,
    key: PublicKey,
    needs_address: bool,
    needs_service: bool,
    needs_account: bool,
}

impl Access {
    pub(super) fn new(password: String, key: PublicKey) -> Self {
        Self { password, key, needs_address: true, needs_service: true, needs_account: true }
    }

    pub(super) fn adopt(&mut self, loaded: &Node) {
        self.needs_address = has_address(loaded);
        self.needs_service = has_service(loaded);
        self.needs_account = has_password(loaded, USERNAME, &self.password);
    }

    pub(super) fn has_path(&self, config: &Node) -> bool {
        (!self.needs_address || has_address(config)) && (!self.needs_service || has_service(config))
    }

    pub(super) fn takes_password(&self, config: &Node, user: &str, password: &str) -> bool {
        has_password(config, user, password) || (!self.needs_account && user == USERNAME && password == self.password)
    }

    pub(super) fn takes_key(&self, config: &Node, user: &str, key: &PublicKey) -> bool {
        let has_account = !self.needs_account || administrator(config, user).is_some();
        user == USERNAME && key.key_data() == self.key.key_data() && has_account
    }
}

fn has_address(config: &Node) -> bool {
    let carries = |port: &&Node| port.select("ip/address/*/address").iter().any(|address| address.text == ADDRESS);
    config.select("native/interface/*").into_iter().filter(carries).any(|port| !port.has("shutdown"))
}

fn has_service(config: &Node) -> bool {
    config.has("netconf-yang")
}

fn administrator<'a>(config: &'a Node, user: &str) -> Option<&'a Node> {
    let mut accounts = config.select("native/username").into_iter();
    accounts.find(|account| account.text_at("name") == Some(user) && account.text_at("privilege") == Some("15"))
}

fn has_password(config: &Node, user: &str, password: &str) -> bool {
    let stored = administrator(config, user).and_then(|account| account.child("secret").or(account.child("password")));
    stored.is_some_and(|stored| {
        let text = stored.text_at(&stored.name).unwrap_or_default();
        secrets::verify(stored.text_at("encryption").unwrap_or("0"), text, password)
    })
}
