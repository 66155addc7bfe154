//! Connections to one device.

use std::error::Error as StdError;
use std::iter;
use std::net::SocketAddr;
use std::sync::Arc;
use std::time::Duration;

use rustls::ClientConfig;
use rustls::pki_types::ServerName;
use socket2::{SockRef, TcpKeepalive};
use tokio::io::{AsyncRead, AsyncWrite};
use tokio::net::TcpStream;
use tokio_rustls::TlsConnector;

use super::verify::Verifier;
use super::{Target, Tls};
use crate::{Deadline, Deadlines, Error};

/// Finds a dead peer on a quiet stream. gRPC servers hang up on a client that pings as often as this.
const KEEPALIVE: Duration = Duration::from_secs(20);

pub(crate) trait Stream: AsyncRead + AsyncWrite + Send + Unpin {}

impl<T: AsyncRead + AsyncWrite + Send + Unpin> Stream for T {}

/// Looks the device's name up once, so that every connection of a session reaches the same address.
pub(crate) struct Dialer {
    pub(crate) peer: SocketAddr,
    tls: Option<(Arc<ClientConfig>, Arc<Verifier>)>,
    deadlines: Deadlines,
}

impl Dialer {
    /// Makes the first connection. `protocol` is the name to offer in ALPN.
    pub(crate) async fn open(target: &Target, protocol: &str) -> Result<(Self, Box<dyn Stream>), Error> {
        let Target { address, port, deadlines, .. } = target;
        let prepare = |tls| -> Result<_, Error> {
            let verifier = Verifier::new(tls, address)?;
            let mut config = Arc::clone(&verifier).config(tls)?;
            config.alpn_protocols = vec![protocol.into()];
            Ok((Arc::new(config), verifier))
        };
        let tls = target.tls.as_ref().map(prepare).transpose()?;
        let unreachable = |cause| Error::Unreachable(format!("cannot connect to {address} port {port}: {cause}"));
        let connect = async {
            let socket = TcpStream::connect((address.as_str(), *port)).await.map_err(unreachable)?;
            let dialer = Self { peer: socket.peer_addr().map_err(unreachable)?, tls, deadlines: *deadlines };
            let stream = dialer.secure(socket).await?;
            Ok((dialer, stream))
        };
        deadlines.enforce(Deadline::Connect, connect).await
    }

    pub(crate) async fn redial(&self) -> Result<Box<dyn Stream>, Error> {
        let connect = async { self.secure(TcpStream::connect(self.peer).await.map_err(|e| self.lost(&e))?).await };
        self.deadlines.enforce(Deadline::Connect, connect).await
    }

    /// For a client that dials by itself, and wants a configuration even when it will use none.
    pub(crate) fn tls_config(&self) -> Result<ClientConfig, Error> {
        match &self.tls {
            Some((config, _)) => Ok(config.as_ref().clone()),
            None => Verifier::new(&Tls::default(), &self.peer.ip().to_string())?.config(&Tls::default()),
        }
    }

    /// The scheme and authority of a URL for the device.
    pub(crate) fn origin(&self) -> String {
        match &self.tls {
            Some((_, verifier)) if let ServerName::DnsName(name) = &verifier.name => {
                format!("https://{}:{}", name.as_ref(), self.peer.port())
            }
            Some(_) => format!("https://{}", self.peer),
            None => format!("http://{}", self.peer),
        }
    }

    /// Names the cause of a failed connection. Only the innermost is used, since outer ones may quote the URL.
    pub(crate) fn lost(&self, error: &(dyn StdError + 'static)) -> Error {
        let cause = iter::successors(Some(error), |&error| error.source()).last().unwrap_or(error);
        let refusal = self.tls.as_ref().and_then(|(_, verifier)| verifier.take_refusal());
        refusal.unwrap_or_else(|| Error::Unreachable(format!("the connection to {} failed: {cause}", self.peer)))
    }

    async fn secure(&self, socket: TcpStream) -> Result<Box<dyn Stream>, Error> {
        let keepalive = TcpKeepalive::new().with_time(KEEPALIVE).with_interval(KEEPALIVE);
        socket.set_nodelay(true).map_err(|error| self.lost(&error))?;
        SockRef::from(&socket).set_tcp_keepalive(&keepalive).map_err(|error| self.lost(&error))?;
        let Some((config, verifier)) = &self.tls else { return Ok(Box::new(socket)) };
        let handshake = TlsConnector::from(Arc::clone(config)).connect(verifier.name.clone(), socket);
        Ok(Box::new(handshake.await.map_err(|error| self.lost(&error))?))
    }
}
