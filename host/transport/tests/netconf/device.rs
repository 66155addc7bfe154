//! An SSH server on loopback that hands each NETCONF channel to the test.

use std::net::Ipv4Addr;
use std::sync::Arc;
use std::sync::atomic::{AtomicUsize, Ordering};
use std::time::Duration;

use linecard_transport::netconf::Session;
use linecard_transport::{Credential, Deadlines, Target};
use russh::keys::PrivateKey;
use russh::keys::ssh_key::private::Ed25519Keypair;
use russh::server::{self, Auth, ChannelOpenHandle, Config, Msg, Response};
use russh::{Channel, ChannelId};
use tokio::net::TcpListener;
use tokio::sync::{Mutex, mpsc};

use crate::peer::Peer;

pub(crate) const PASSWORD: &str = "right-password";

/// Deadlines that no passing test meets. A test shortens the one that it is about.
pub(crate) const PATIENT: Deadlines = {
    let long = Duration::from_secs(120);
    Deadlines { connect: long, idle: long, operation: long, lock: long }
};

pub(crate) fn key(seed: u8) -> PrivateKey {
    Ed25519Keypair::from_seed(&[seed; 32]).into()
}

pub(crate) fn loopback(port: u16) -> Target {
    Target {
        address: Ipv4Addr::LOCALHOST.to_string(),
        port,
        username: "admin".into(),
        credential: Credential::Password(PASSWORD.into()),
        host_key: None,
        legacy_algorithms: false,
        deadlines: PATIENT,
    }
}

/// A session to a new device with these capabilities, and the device's end of it.
pub(crate) async fn pair(capabilities: &[&str], deadlines: Deadlines) -> (Session, Peer) {
    let device = Device::start(|_| {}).await;
    device.connect(&Target { deadlines, ..device.target() }, capabilities).await
}

#[derive(Default)]
struct Counters {
    connections: AtomicUsize,
    credentials: AtomicUsize,
}

pub(crate) struct Device {
    port: u16,
    counters: Arc<Counters>,
    channels: Mutex<mpsc::UnboundedReceiver<Channel<Msg>>>,
}

impl Device {
    /// The host key is `key(0)` unless `adjust` says otherwise.
    pub(crate) async fn start(adjust: impl FnOnce(&mut Config)) -> Self {
        let mut config =
            Config { keys: vec![key(0)], auth_rejection_time: Duration::ZERO, nodelay: true, ..Config::default() };
        adjust(&mut config);
        let listener = TcpListener::bind((Ipv4Addr::LOCALHOST, 0)).await.unwrap();
        let (sender, channels) = mpsc::unbounded_channel();
        let device =
            Self { port: listener.local_addr().unwrap().port(), counters: Arc::default(), channels: channels.into() };
        tokio::spawn(listen(listener, Arc::new(config), Handler { counters: Arc::clone(&device.counters), sender }));
        device
    }

    pub(crate) fn target(&self) -> Target {
        loopback(self.port)
    }

    /// The next channel, before any hello.
    pub(crate) async fn accept(&self) -> Peer {
        Peer::new(self.channels.lock().await.recv().await.unwrap())
    }

    pub(crate) async fn connect(&self, target: &Target, capabilities: &[&str]) -> (Session, Peer) {
        let client = async { Session::connect(target).await.unwrap() };
        tokio::join!(client, async { self.accept().await.greet(capabilities).await })
    }

    pub(crate) fn open_connections(&self) -> usize {
        self.counters.connections.load(Ordering::SeqCst)
    }

    /// How many passwords it has been shown, right or wrong.
    pub(crate) fn credentials_seen(&self) -> usize {
        self.counters.credentials.load(Ordering::SeqCst)
    }
}

async fn listen(listener: TcpListener, config: Arc<Config>, handler: Handler) {
    while let Ok((socket, _)) = listener.accept().await {
        socket.set_nodelay(true).ok();
        let (config, handler, counters) = (Arc::clone(&config), handler.clone(), Arc::clone(&handler.counters));
        counters.connections.fetch_add(1, Ordering::SeqCst);
        tokio::spawn(async move {
            if let Ok(session) = server::run_stream(config, socket, handler).await {
                session.await.ok();
            }
            counters.connections.fetch_sub(1, Ordering::SeqCst);
        });
    }
}

#[derive(Clone)]
struct Handler {
    counters: Arc<Counters>,
    sender: mpsc::UnboundedSender<Channel<Msg>>,
}

impl Handler {
    fn admits(&self, password: &[u8]) -> bool {
        self.counters.credentials.fetch_add(1, Ordering::SeqCst);
        password == PASSWORD.as_bytes()
    }
}

impl server::Handler for Handler {
    type Error = russh::Error;

    async fn auth_password(&mut self, _: &str, password: &str) -> Result<Auth, Self::Error> {
        Ok(if self.admits(password.as_bytes()) { Auth::Accept } else { Auth::reject() })
    }

    /// Takes any key whose signature is good.
    async fn auth_publickey(&mut self, _: &str, _: server::VerifiedPublicKey<'_>) -> Result<Auth, Self::Error> {
        Ok(Auth::Accept)
    }

    /// Asks again for as long as the answer is wrong.
    async fn auth_keyboard_interactive<'a>(
        &'a mut self,
        _: &str,
        _: &str,
        response: Option<Response<'a>>,
    ) -> Result<Auth, Self::Error> {
        if response.and_then(|mut answers| answers.next()).is_some_and(|answer| self.admits(&answer)) {
            return Ok(Auth::Accept);
        }
        Ok(Auth::Partial {
            name: "".into(),
            instructions: "".into(),
            prompts: vec![("Password: ".into(), false)].into(),
        })
    }

    async fn channel_open_session(
        &mut self,
        channel: Channel<Msg>,
        reply: ChannelOpenHandle,
        _: &mut server::Session,
    ) -> Result<(), Self::Error> {
        reply.accept().await;
        self.sender.send(channel).map_err(|_| russh::Error::SendError)
    }

    async fn subsystem_request(
        &mut self,
        id: ChannelId,
        name: &str,
        session: &mut server::Session,
    ) -> Result<(), Self::Error> {
        assert_eq!(name, "netconf");
        session.channel_success(id)
    }
}
