//! The SSH server that carries NETCONF.

use std::borrow::Cow;
use std::net::{Ipv4Addr, SocketAddr};
use std::sync::Arc;
use std::time::Duration;

use russh::keys::{Algorithm, PrivateKey, PublicKey};
use russh::server::{self, Auth, ChannelOpenHandle, Config, Handler, Msg, VerifiedPublicKey};
use russh::{Channel, ChannelId, MethodKind, MethodSet, Preferred, kex};
use tokio::net::{TcpListener, TcpSocket, TcpStream};
use tokio::sync::oneshot;
use tokio::task::JoinSet;

use super::session::Session;
use super::shared::Shared;
use super::state::State;
use crate::Result;
use crate::error::Attempt as _;
use crate::netconf::SessionId;

const BACKLOG: u32 = 1024;
/// How long a client has to hang up after `close-session`.
const FAREWELL: Duration = Duration::from_secs(10);
/// Keeps a listener that is out of file descriptors from spinning.
const PAUSE_AFTER_ERROR: Duration = Duration::from_millis(100);

pub(super) fn new_key() -> Result<PrivateKey> {
    PrivateKey::random(&mut rand::rng(), Algorithm::Ed25519).attempt("make an SSH key")
}

/// Serves the device on a free loopback port.
pub(super) fn listen(shared: &Arc<Shared>, tasks: &mut JoinSet<()>) -> Result<SocketAddr> {
    let bind = || {
        let socket = TcpSocket::new_v4()?;
        socket.bind((Ipv4Addr::LOCALHOST, 0).into())?;
        let listener = socket.listen(BACKLOG)?;
        listener.local_addr().map(|address| (listener, address))
    };
    let (listener, address) = bind().attempt("listen on loopback")?;
    tasks.spawn(accept(listener, shared.clone()));
    Ok(address)
}

/// A device that cannot be reached keeps its port, so that nothing else takes it, and closes each connection unread.
async fn accept(listener: TcpListener, shared: Arc<Shared>) {
    let mut connections = JoinSet::new();
    loop {
        match listener.accept().await {
            Ok((socket, _)) => {
                if let Some(id) = shared.update(State::connect) {
                    connections.spawn(serve(socket, shared.clone(), id));
                }
            }
            Err(_) => tokio::time::sleep(PAUSE_AFTER_ERROR).await,
        }
        while connections.try_join_next().is_some() {}
    }
}

async fn serve(socket: TcpStream, shared: Arc<Shared>, id: SessionId) {
    tokio::select! {
        biased;
        () = shared.until(|state| !state.connections.contains_key(&id)) => {}
        _ = converse(socket, &shared, id) => {}
    }
    shared.update(|state| state.disconnect(id));
}

/// However this ends, the session is over, so the cause is not kept.
async fn converse(socket: TcpStream, shared: &Arc<Shared>, id: SessionId) -> Option<()> {
    socket.set_nodelay(true).ok()?;
    let (handover, channel) = oneshot::channel();
    let door = Door { shared: shared.clone(), id, channel: None, handover: Some(handover) };
    let (_handle, ssh) = server::start_stream(Arc::new(shared.read(config)), socket, door).await.ok()?;
    let netconf = async {
        let channel: Channel<Msg> = channel.await.ok()?;
        Session::new(shared, id, channel.into_stream()).run().await.ok()?;
        tokio::time::sleep(FAREWELL).await;
        Some(())
    };
    tokio::select! {
        ended = Box::pin(ssh) => ended.ok(),
        ended = netconf => ended,
    }
}

fn config(state: &State) -> Config {
    let mut preferred = Preferred::default();
    if state.options.old_ssh {
        preferred.kex = Cow::Borrowed(&[kex::DH_G14_SHA1]);
    }
    Config {
        keys: vec![state.host_key.clone()],
        methods: MethodSet::from([MethodKind::PublicKey, MethodKind::Password].as_slice()),
        auth_rejection_time: Duration::ZERO,
        inactivity_timeout: None,
        preferred,
        ..Config::default()
    }
}

/// Checks the login, and hands over the first channel that asks for NETCONF.
struct Door {
    shared: Arc<Shared>,
    id: SessionId,
    channel: Option<Channel<Msg>>,
    handover: Option<oneshot::Sender<Channel<Msg>>>,
}

impl Door {
    fn decide(&self, user: &str, is_right: impl FnOnce(&State) -> bool) -> Auth {
        self.shared.update(|state| {
            if state.faults.rejects_logins || !is_right(state) {
                state.counts.failed_logins += 1;
                return Auth::reject();
            }
            state.counts.logins += 1;
            state.connection(self.id, |connection| connection.user = user.to_owned());
            Auth::Accept
        })
    }
}

impl Handler for Door {
    type Error = russh::Error;

    async fn auth_password(&mut self, user: &str, password: &str) -> Result<Auth, Self::Error> {
        Ok(self.decide(user, |state| state.access.takes_password(&state.stores.running, user, password)))
    }

    async fn auth_publickey(&mut self, user: &str, key: VerifiedPublicKey<'_>) -> Result<Auth, Self::Error> {
        let key: &PublicKey = key.public_key;
        Ok(self.decide(user, |state| state.access.takes_key(&state.stores.running, user, key)))
    }

    async fn channel_open_session(
        &mut self,
        channel: Channel<Msg>,
        reply: ChannelOpenHandle,
        _: &mut server::Session,
    ) -> Result<(), Self::Error> {
        self.channel = Some(channel);
        reply.accept().await;
        Ok(())
    }

    async fn subsystem_request(
        &mut self,
        id: ChannelId,
        name: &str,
        session: &mut server::Session,
    ) -> Result<(), Self::Error> {
        let channel = self.channel.take_if(|channel| channel.id() == id && name == "netconf");
        match channel.and_then(|channel| self.handover.take()?.send(channel).ok()) {
            Some(()) => session.channel_success(id),
            None => session.channel_failure(id),
        }
    }
}
