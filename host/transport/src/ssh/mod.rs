//! One SSH connection that carries one subsystem.

mod algorithms;
mod host_key;
mod login;
mod socket;

use std::net::IpAddr;
use std::pin::Pin;
use std::sync::{Arc, OnceLock};
use std::time::Duration;

use futures::FutureExt as _;
use russh::keys::{HashAlg, PublicKeyOrCertificate};
use russh::{AlgorithmKind, ChannelId, ChannelMsg, ChannelReadHalf, Disconnect, SshId, client};
use tokio::io::{AsyncWrite, AsyncWriteExt};
use tokio::sync::watch;
use tokio::task::unconstrained;

pub use self::host_key::HostKey;
use self::login::Login;
use self::socket::{Socket, Tether};
use crate::{Error, Target};

const SHORTEST_KEEPALIVE: Duration = Duration::from_millis(250);
const LONGEST_KEEPALIVE: Duration = Duration::from_secs(20);
const MIN_MISSED_KEEPALIVES: usize = 3;
/// How many packets wait to be read before the device is made to wait.
const BACKLOG: usize = 100;

type Client = client::Handle<Events>;

/// Who answered.
#[derive(Debug)]
pub(crate) struct Peer {
    pub(crate) address: IpAddr,
    pub(crate) host_key: String,
}

/// A byte stream to a subsystem. Dropping it closes the socket, which ends russh's task.
pub(crate) struct Pipe {
    subsystem: &'static str,
    client: Client,
    reader: ChannelReadHalf,
    writer: Pin<Box<dyn AsyncWrite + Send + Sync>>,
    arrivals: watch::Receiver<()>,
    _tether: Tether,
}

impl Pipe {
    pub(crate) async fn open(target: &Target, subsystem: &'static str) -> Result<(Self, Peer), Error> {
        let Target { address, port, .. } = target;
        let trusted: Option<HostKey> = target.host_key.as_deref().map(str::parse).transpose()?;
        let login = Login::prepare(&target.credential).await?;
        let config = Arc::new(config(target, trusted.as_ref())?);

        let (socket, tether, peer_address) = Socket::connect(address, *port)
            .await
            .map_err(|cause| Error::Unreachable(format!("cannot connect to {address} port {port}: {cause}")))?;
        let seen = Arc::new(OnceLock::new());
        let (arrived, arrivals) = watch::channel(());
        let events = Events { trusted, seen: Arc::clone(&seen), arrived };
        let mut client = client::connect_stream(config, socket, events).await?;
        let host_key = seen.get().cloned().ok_or_else(|| Error::Protocol("the device showed no host key".into()))?;
        login.present(&mut client, target).await?;

        let (reader, writer) = client.channel_open_session().await?.split();
        writer.request_subsystem(true, subsystem).await?;
        let pipe =
            Self { subsystem, client, reader, writer: Box::pin(writer.make_writer()), arrivals, _tether: tether };
        Ok((pipe, Peer { address: peer_address, host_key }))
    }

    pub(crate) fn is_open(&self) -> bool {
        !self.client.is_closed()
    }

    /// Waits for progress either way: sends the front of `unsent` and trims it, or hands what arrived to `receive`.
    ///
    /// Reading while writing notices a device that hangs up mid-request, and cannot deadlock with one that talks first.
    pub(crate) async fn advance(
        &mut self,
        unsent: &mut &[u8],
        receive: impl FnOnce(&[u8]) -> Result<(), Error>,
    ) -> Result<(), Error> {
        tokio::select! {
            biased;
            message = self.reader.wait() => match message {
                Some(ChannelMsg::Data { data }) => receive(&data)?,
                Some(ChannelMsg::Failure) => {
                    return Err(Error::Unsupported(format!("the SSH subsystem {:?}", self.subsystem)));
                }
                Some(ChannelMsg::Eof | ChannelMsg::Close) | None => return Err(connection_lost()),
                Some(_) => {}
            },
            written = self.writer.write(unsent), if !unsent.is_empty() => match written {
                Ok(0) | Err(_) => return Err(connection_lost()),
                Ok(count) => *unsent = unsent.get(count..).unwrap_or_default(),
            },
        }
        Ok(())
    }

    pub(crate) fn arrivals(&self) -> watch::Receiver<()> {
        self.arrivals.clone()
    }

    /// Hands over all that was waiting when it was called, and does not wait.
    pub(crate) fn drain(&mut self, mut receive: impl FnMut(&[u8]) -> Result<(), Error>) -> Result<(), Error> {
        for _ in 0..BACKLOG {
            // Unconstrained, or tokio's fairness could make waiting data look absent.
            match unconstrained(self.advance(&mut &[][..], &mut receive)).now_or_never() {
                Some(progress) => progress?,
                None => break,
            }
        }
        Ok(())
    }

    /// Says goodbye and waits for the connection to end, so that the device does not log a reset.
    pub(crate) async fn close(mut self) {
        // Either step fails only if the connection has ended already.
        self.client.disconnect(Disconnect::ByApplication, "", "").await.ok();
        (&mut self.client).await.ok();
    }
}

fn config(target: &Target, trusted: Option<&HostKey>) -> Result<client::Config, Error> {
    // Keepalives find a dead peer between requests. They never give up sooner than the idle deadline would.
    let interval = target.deadlines.idle.clamp(SHORTEST_KEEPALIVE, LONGEST_KEEPALIVE);
    let within_idle = usize::try_from(target.deadlines.idle.as_millis() / interval.as_millis()).unwrap_or(usize::MAX);
    Ok(client::Config {
        client_id: SshId::Standard(concat!("SSH-2.0-linecard_", env!("CARGO_PKG_VERSION")).into()),
        preferred: algorithms::offer(target.legacy_algorithms, trusted.and_then(HostKey::algorithm)),
        // The bounds of RFC 8270. russh's own minimum is more than many devices have.
        gex: client::GexParams::new(2048, 3072, 8192)?,
        keepalive_interval: Some(interval),
        keepalive_max: within_idle.max(MIN_MISSED_KEEPALIVES),
        channel_buffer_size: BACKLOG,
        ..client::Config::default()
    })
}

pub(crate) fn connection_lost() -> Error {
    Error::Unreachable("the connection to the device was lost".into())
}

/// What russh calls back. An error from any of these ends the connection.
struct Events {
    trusted: Option<HostKey>,
    seen: Arc<OnceLock<String>>,
    arrived: watch::Sender<()>,
}

impl client::Handler for Events {
    type Error = Error;

    async fn check_server_key(&mut self, offered: &PublicKeyOrCertificate) -> Result<bool, Error> {
        let PublicKeyOrCertificate::PublicKey { key, .. } = offered else { return Ok(false) };
        let found = key.fingerprint(HashAlg::Sha256);
        if let Some(trusted) = &self.trusted {
            trusted.check(found)?;
        }
        let found = found.to_string();
        Ok(*self.seen.get_or_init(|| found.clone()) == found)
    }

    // russh calls this after it has queued the data for the channel's reader.
    async fn data(&mut self, _: ChannelId, _: &[u8], _: &mut client::Session) -> Result<(), Error> {
        self.arrived.send_replace(());
        Ok(())
    }

    // A device may end the subsystem and leave SSH up, and such a session must not look reusable.
    async fn channel_eof(&mut self, _: ChannelId, _: &mut client::Session) -> Result<(), Error> {
        Err(connection_lost())
    }

    async fn channel_close(&mut self, _: ChannelId, _: &mut client::Session) -> Result<(), Error> {
        Err(connection_lost())
    }
}

impl From<russh::Error> for Error {
    fn from(error: russh::Error) -> Self {
        use russh::Error as Ssh;
        match error {
            Ssh::NoCommonAlgo { kind, ours, theirs } => {
                Self::NoCommonAlgorithm { purpose: purpose(&kind), ours, theirs }
            }
            Ssh::IO(cause) => Self::Unreachable(format!("the connection to the device was lost: {cause}")),
            Ssh::Disconnect | Ssh::HUP | Ssh::SendError | Ssh::RecvError | Ssh::KeepaliveTimeout => connection_lost(),
            Ssh::ChannelOpenFailure(cause) => Self::Unreachable(format!("the device opened no SSH session: {cause:?}")),
            other => Self::Protocol(format!("SSH: {other}")),
        }
    }
}

fn purpose(kind: &AlgorithmKind) -> &'static str {
    match kind {
        AlgorithmKind::Kex => "key exchange",
        AlgorithmKind::Key => "host key",
        AlgorithmKind::Cipher => "cipher",
        AlgorithmKind::Compression => "compression",
        AlgorithmKind::Mac => "MAC",
    }
}
