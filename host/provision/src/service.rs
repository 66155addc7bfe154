//! From flags to listening servers.

use std::net::{IpAddr, Ipv4Addr, Ipv6Addr, SocketAddr, UdpSocket};
use std::path::Path;
use std::sync::Arc;
use std::{fs, io};

use linecard_sandbox::boot::Server;
use rustls::ServerConfig;
use rustls::pki_types::pem::PemObject;
use rustls::pki_types::{CertificateDer, PrivateKeyDer};
use tokio::net::TcpListener;
use tokio::task::JoinSet;
use tokio_rustls::TlsAcceptor;

use crate::desk::Desk;
use crate::{Error, Fleet, Options, ServerUrl, http, tftp};

/// The servers run until it is dropped.
pub struct Service {
    _servers: JoinSet<()>,
}

impl Service {
    /// None when no flag turns first boot on.
    pub async fn start(options: &Options, fleet: impl Fleet) -> Result<Option<Self>, Error> {
        if !options.is_on() {
            return Ok(None);
        }
        let tls = options.provision_cert.as_deref().zip(options.provision_key.as_deref()).map(acceptor).transpose()?;
        let listener = match options.provision_listen {
            Some(address) => Some(listen(address).await.map_err(|error| Error::Http(address, error))?),
            None => None,
        };
        let signpost = Signpost::new(options, listener.as_ref().map(|(_, address)| *address))?;
        let desk = Arc::new(Desk::new(fleet, signpost, options.provision_token_lifetime.get()));

        let mut servers = JoinSet::new();
        if let Some(address) = options.tftp_listen {
            servers.spawn(tftp::listen(address, desk.clone()).await.map_err(|error| Error::Tftp(address, error))?);
        }
        if let Some((listener, address)) = listener {
            tracing::info!("first boot is served on {address}");
            servers.spawn(http::serve(listener, tls, desk));
        }
        Ok(Some(Self { _servers: servers }))
    }
}

async fn listen(address: SocketAddr) -> io::Result<(TcpListener, SocketAddr)> {
    let listener = TcpListener::bind(address).await?;
    listener.local_addr().map(|bound| (listener, bound))
}

/// Tells each switch where the operator is.
pub(crate) struct Signpost {
    place: Place,
    authorities: Option<String>,
}

enum Place {
    Given(ServerUrl),
    Listener { address: SocketAddr, is_https: bool },
}

impl Signpost {
    fn new(options: &Options, listening: Option<SocketAddr>) -> Result<Self, Error> {
        let has_certificate = options.provision_cert.is_some();
        let (place, is_https) = match (&options.provision_url, listening) {
            (Some(url), _) => (Place::Given(url.clone()), url.is_https()),
            (None, Some(address)) => (Place::Listener { address, is_https: has_certificate }, has_certificate),
            (None, None) => return Err(Error::NoUrl),
        };
        match (is_https, &options.provision_ca) {
            (false, _) if has_certificate => Err(Error::NotHttps("--provision-cert")),
            (false, Some(_)) => Err(Error::NotHttps("--provision-ca")),
            (_, file) => Ok(Self { place, authorities: file.as_deref().map(authorities).transpose()? }),
        }
    }

    pub(crate) fn for_switch(&self, switch: IpAddr) -> io::Result<Server> {
        let url = match &self.place {
            Place::Given(url) => url.clone(),
            Place::Listener { address, is_https } if address.ip().is_unspecified() => {
                ServerUrl::of(SocketAddr::new(own_address_towards(switch)?, address.port()), *is_https)
            }
            Place::Listener { address, is_https } => ServerUrl::of(*address, *is_https),
        };
        Ok(url.server(None, self.authorities.clone()))
    }
}

/// Connecting a UDP socket asks the routing table, and sends nothing.
fn own_address_towards(peer: IpAddr) -> io::Result<IpAddr> {
    let any: IpAddr = if peer.is_ipv4() { Ipv4Addr::UNSPECIFIED.into() } else { Ipv6Addr::UNSPECIFIED.into() };
    let socket = UdpSocket::bind((any, 0))?;
    socket.connect((peer, 1))?;
    Ok(socket.local_addr()?.ip())
}

fn acceptor((chain, key): (&Path, &Path)) -> Result<TlsAcceptor, Error> {
    let bad_key = |cause: String| Error::File { flag: "--provision-key", path: key.to_owned(), cause };
    let (_, certificates) = certificates("--provision-cert", chain)?;
    let pem = fs::read(key).map_err(|error| bad_key(error.to_string()))?;
    // The parser's own message could quote the key.
    let key = PrivateKeyDer::from_pem_slice(&pem).map_err(|_| bad_key("expected an unencrypted key in PEM".into()))?;
    #[expect(deprecated, reason = "ring is the one cryptography library of the workspace")]
    let crypto = Arc::new(rustls::crypto::ring::default_provider());
    let config = ServerConfig::builder_with_provider(crypto)
        .with_safe_default_protocol_versions()
        .and_then(|builder| builder.with_no_client_auth().with_single_cert(certificates, key));
    Ok(Arc::new(config.map_err(|error| bad_key(error.to_string()))?).into())
}

fn authorities(path: &Path) -> Result<String, Error> {
    let flag = "--provision-ca";
    let (pem, _) = certificates(flag, path)?;
    if pem.contains("PRIVATE KEY") {
        let cause = "it holds a private key, and goes into scripts that anyone may fetch".into();
        return Err(Error::File { flag, path: path.to_owned(), cause });
    }
    Ok(pem)
}

fn certificates(flag: &'static str, path: &Path) -> Result<(String, Vec<CertificateDer<'static>>), Error> {
    let bad = |cause: String| Error::File { flag, path: path.to_owned(), cause };
    let pem = fs::read_to_string(path).map_err(|error| bad(error.to_string()))?;
    let parsed = CertificateDer::pem_slice_iter(pem.as_bytes()).collect::<Result<Vec<_>, _>>();
    let parsed = parsed.ok().filter(|it| !it.is_empty()).ok_or_else(|| bad("expected certificates in PEM".into()))?;
    Ok((pem, parsed))
}
