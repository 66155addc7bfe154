//! HTTPS and gNMI against servers on loopback.

#![cfg(test)]

mod gnmi;
mod https;
mod trust;

use linecard_test_support::GnmiServer;
use linecard_transport::Deadlines;
use linecard_transport::tls::{Account, Target, Tls, Trust};

const LOOPBACK: &str = "127.0.0.1";

fn target(port: u16, trust: Trust) -> Target {
    let (username, password) = (GnmiServer::USERNAME.into(), GnmiServer::PASSWORD.into());
    Target {
        address: LOOPBACK.into(),
        port,
        tls: Some(Tls { trust, ..Tls::default() }),
        account: Some(Account { username, password, enable_password: None }),
        deadlines: Deadlines::default(),
    }
}

fn with_password(mut target: Target, password: &str) -> Target {
    target.account.as_mut().unwrap().password = password.into();
    target
}
