//! The least that speaks NETCONF 1.0, so that tests can send exactly what they mean.

use std::sync::Arc;

use linecard_lab::iosxe::{Options, Switch};
use linecard_lab::{Device, Login, Stats};
use linecard_test_support::eventually;
use russh::ChannelStream;
use russh::client::{self, Handle, Handler, Msg};
use russh::keys::PublicKeyOrCertificate;
use tokio::io::{AsyncBufReadExt as _, AsyncWriteExt as _, BufReader};

pub(crate) const BASE: &str = "urn:ietf:params:xml:ns:netconf:base:1.0";
pub(crate) const MODULE: &str = "http://cisco.com/ns/yang/Cisco-IOS-XE";
pub(crate) const SAVE: &str = r#"<save-config xmlns="http://cisco.com/yang/cisco-ia"/>"#;
pub(crate) const COMMIT: &str = "<commit/>";
pub(crate) const COMMIT_WITH_TIMER: &str = "<commit><confirmed/></commit>";

pub(crate) fn switch() -> Switch {
    Switch::start("sw1", Options::default()).unwrap()
}

/// Wraps nodes in `native`. In them, `in="vlan"` stands for that module's namespace.
pub(crate) fn native(nodes: &str) -> String {
    let nodes = nodes.replace(" in=\"", &format!(" xmlns=\"{MODULE}-"));
    format!(r#"<native xmlns="{MODULE}-native" xmlns:nc="{BASE}">{nodes}</native>"#)
}

pub(crate) fn vlan(id: u16, name: &str) -> String {
    format!(r#"<vlan><vlan-list in="vlan"><id>{id}</id><name>{name}</name></vlan-list></vlan>"#)
}

pub(crate) fn port(name: &str, nodes: &str) -> String {
    format!("<interface><GigabitEthernet><name>{name}</name>{nodes}</GigabitEthernet></interface>")
}

pub(crate) fn edit(store: &str, nodes: &str) -> String {
    format!("<edit-config><target><{store}/></target><config>{}</config></edit-config>", native(nodes))
}

pub(crate) fn lock(store: &str) -> String {
    format!("<lock><target><{store}/></target></lock>")
}

pub(crate) async fn until(switch: &Switch, what: &str, condition: impl Fn(&Stats) -> bool) {
    eventually(what, async || Some(switch.stats()).filter(|stats| !condition(stats)).map_or(Ok(()), Err)).await;
}

struct Trusting;

impl Handler for Trusting {
    type Error = russh::Error;

    async fn check_server_key(&mut self, _: &PublicKeyOrCertificate) -> Result<bool, Self::Error> {
        Ok(true)
    }
}

pub(crate) struct Client {
    pub hello: String,
    stream: BufReader<ChannelStream<Msg>>,
    _connection: Handle<Trusting>,
}

impl Client {
    pub(crate) async fn of(switch: &Switch) -> Self {
        Self::connect(&switch.login()).await.unwrap()
    }

    pub(crate) async fn connect(login: &Login) -> Option<Self> {
        let config = Arc::new(client::Config { nodelay: true, ..client::Config::default() });
        let mut connection = client::connect(config, login.address, Trusting).await.ok()?;
        connection.authenticate_password(&login.username, &login.password).await.ok()?.success().then_some(())?;
        let channel = connection.channel_open_session().await.ok()?;
        channel.request_subsystem(true, "netconf").await.ok()?;
        let stream = BufReader::new(channel.into_stream());
        let mut client = Self { hello: String::new(), stream, _connection: connection };
        client.hello = client.receive().await?;
        let offer = "<capabilities><capability>urn:ietf:params:netconf:base:1.0</capability></capabilities>";
        client.send_raw(&format!(r#"<hello xmlns="{BASE}">{offer}</hello>"#)).await;
        Some(client)
    }

    pub(crate) async fn send_raw(&mut self, message: &str) {
        // A closed connection shows in `receive`.
        let _ = self.stream.write_all(format!("{message}]]>]]>").as_bytes()).await;
    }

    pub(crate) async fn send(&mut self, operation: &str) {
        self.send_raw(&format!(r#"<rpc xmlns="{BASE}" message-id="7">{operation}</rpc>"#)).await;
    }

    /// Nothing if the connection has closed.
    pub(crate) async fn receive(&mut self) -> Option<String> {
        let mut message = Vec::new();
        while !message.ends_with(b"]]>]]>") {
            self.stream.read_until(b'>', &mut message).await.ok().filter(|count| *count > 0)?;
        }
        String::from_utf8(message).ok()
    }

    pub(crate) async fn ask(&mut self, operation: &str) -> Option<String> {
        self.send(operation).await;
        self.receive().await
    }

    pub(crate) async fn ok(&mut self, operation: &str) -> String {
        let reply = self.ask(operation).await.unwrap();
        assert!(reply.contains(r#"message-id="7""#) && !reply.contains("rpc-error"), "{operation}\n{reply}");
        reply
    }

    pub(crate) async fn refused(&mut self, operation: &str, tag: &str) -> String {
        let reply = self.ask(operation).await.unwrap();
        assert!(reply.contains(&format!("<error-tag>{tag}</error-tag>")), "{operation}\n{reply}");
        reply
    }

    pub(crate) async fn stage(&mut self, nodes: &str) {
        self.ok(&edit("candidate", nodes)).await;
    }

    /// The contents of `data`, without namespaces.
    pub(crate) async fn get(&mut self, filter: &str) -> String {
        let reply = self.ok(&format!("<get><filter>{filter}</filter></get>")).await;
        let data = reply.split_once("<data>").and_then(|(_, rest)| rest.rsplit_once("</data>")).unwrap_or_default().0;
        regex::Regex::new(r#" xmlns="[^"]*""#).unwrap().replace_all(data, "").into_owned()
    }
}
