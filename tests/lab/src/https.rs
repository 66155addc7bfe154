//! TLS on loopback, and the HTTP that NX-API, eAPI and gNMI are spoken over.

use std::error::Error as StdError;
use std::future::{self, Future};
use std::net::{Ipv4Addr, SocketAddr};
use std::pin::pin;
use std::sync::Arc;
use std::time::Duration;

use base64::Engine as _;
use base64::engine::general_purpose::STANDARD;
use http_body_util::{BodyExt as _, Full, Limited};
use hyper::body::{Body, Bytes, Incoming};
use hyper::header::{AUTHORIZATION, CONTENT_TYPE, COOKIE, HeaderMap, HeaderValue};
use hyper::server::conn::{http1, http2};
use hyper::service::service_fn;
use hyper::{Method, StatusCode};
use hyper_util::rt::{TokioExecutor, TokioIo};
use rcgen::{CertificateParams, DnType, KeyPair};
use rustls::pki_types::pem::PemObject as _;
use rustls::pki_types::{CertificateDer, PrivatePkcs8KeyDer};
use rustls::server::WebPkiClientVerifier;
use rustls::{RootCertStore, ServerConfig};
use sha2::{Digest as _, Sha256};
use tokio::net::{TcpListener, TcpSocket, TcpStream};
use tokio::sync::Notify;
use tokio::task::JoinSet;
use tokio_rustls::TlsAcceptor;

use crate::calls::Calls;
use crate::chassis::Chassis;
use crate::error::Attempt as _;
use crate::{ClientCertificate, Identity, Result, background};

const BACKLOG: u32 = 1024;
const LARGEST_BODY: usize = 64 << 20;
/// Keeps a listener that is out of file descriptors from spinning.
const PAUSE_AFTER_ERROR: Duration = Duration::from_millis(100);
/// gRPC servers close a connection that has had no call for a while.
const HTTP2_IDLE: Duration = Duration::from_secs(5);

/// Self-signed, for the device's name and for 127.0.0.1.
pub(crate) struct Certificate {
    pub identity: Identity,
    config: ServerConfig,
}

impl Certificate {
    /// With `client`, TLS admits only the holder of that certificate.
    pub(crate) fn generate(name: &str, client: Option<&ClientCertificate>) -> Result<Self> {
        const ACTION: &str = "make a certificate";
        let mut params = CertificateParams::new([name.to_owned(), Ipv4Addr::LOCALHOST.to_string()]).attempt(ACTION)?;
        params.distinguished_name.push(DnType::CommonName, name);
        let key = KeyPair::generate().attempt(ACTION)?;
        let signed = params.self_signed(&key).attempt(ACTION)?;
        #[expect(deprecated, reason = "ring is the one cryptography library of the workspace")]
        let crypto = Arc::new(rustls::crypto::ring::default_provider());
        let clients = match client {
            None => WebPkiClientVerifier::no_client_auth(),
            Some(client) => {
                let mut roots = RootCertStore::empty();
                roots.add(CertificateDer::from_pem_slice(client.pem.as_bytes()).attempt(ACTION)?).attempt(ACTION)?;
                WebPkiClientVerifier::builder_with_provider(roots.into(), crypto.clone()).build().attempt(ACTION)?
            }
        };
        let builder = ServerConfig::builder_with_provider(crypto).with_safe_default_protocol_versions();
        let (chain, key) = (vec![signed.der().clone()], PrivatePkcs8KeyDer::from(key.serialize_der()).into());
        let config = builder.and_then(|it| it.with_client_cert_verifier(clients).with_single_cert(chain, key));
        let config = config.attempt(ACTION)?;
        let pin = format!("sha256:{}", hex::encode(Sha256::digest(signed.der())));
        Ok(Self { identity: Identity::Certificate { pem: signed.pem(), pin }, config })
    }

    pub(crate) fn acceptor(&self, version: Version) -> TlsAcceptor {
        let mut config = self.config.clone();
        config.alpn_protocols = vec![match version {
            Version::Http1 => b"http/1.1".into(),
            Version::Http2 => b"h2".into(),
        }];
        Arc::new(config).into()
    }
}

impl ClientCertificate {
    pub(crate) fn generate(common_name: &str) -> Result<Self> {
        const ACTION: &str = "make a client certificate";
        let (mut params, key) = (CertificateParams::default(), KeyPair::generate().attempt(ACTION)?);
        params.distinguished_name.push(DnType::CommonName, common_name);
        Ok(Self { pem: params.self_signed(&key).attempt(ACTION)?.pem(), key_pem: key.serialize_pem() })
    }
}

#[derive(Clone, Copy)]
pub(crate) enum Version {
    Http1,
    Http2,
}

/// Dropping it closes every socket.
pub(crate) struct Server {
    pub address: SocketAddr,
    _task: JoinSet<()>,
}

/// A request that has arrived whole.
pub(crate) struct Request {
    pub method: Method,
    /// As it was sent, still percent-encoded.
    pub path: String,
    pub query: String,
    pub headers: HeaderMap,
    pub body: String,
}

pub(crate) type Response = hyper::Response<Full<Bytes>>;

impl Request {
    /// The user and password of Basic authentication.
    pub(crate) fn basic(&self) -> Option<(String, String)> {
        let encoded = self.headers.get(AUTHORIZATION)?.to_str().ok()?.strip_prefix("Basic ")?;
        let pair = String::from_utf8(STANDARD.decode(encoded).ok()?).ok()?;
        pair.split_once(':').map(|(user, password)| (user.to_owned(), password.to_owned()))
    }

    pub(crate) fn cookie(&self, name: &str) -> Option<&str> {
        let lines = self.headers.get_all(COOKIE).iter().filter_map(|line| line.to_str().ok());
        lines.flat_map(|line| line.split(';')).find_map(|pair| pair.trim().strip_prefix(name)?.strip_prefix('='))
    }
}

pub(crate) fn response(status: StatusCode, content_type: &'static str, body: impl Into<Bytes>) -> Response {
    let mut response = Response::new(Full::new(body.into()));
    *response.status_mut() = status;
    response.headers_mut().insert(CONTENT_TYPE, HeaderValue::from_static(content_type));
    response
}

/// Serves HTTP/1 on a free port. When `answer` gives nothing, the connection closes.
pub(crate) fn serve<A, F>(chassis: &Arc<Chassis>, answer: A) -> Result<Server>
where
    A: Fn(Request) -> F + Clone + Send + Sync + 'static,
    F: Future<Output = Option<Response>> + Send + 'static,
{
    serve_streams(chassis, Version::Http1, move |request| {
        let answer = answer.clone();
        async move {
            let (head, body) = request.into_parts();
            let refuse = |status, why| Some(response(status, "text/plain", why));
            let Ok(body) = Limited::new(body, LARGEST_BODY).collect().await else {
                return refuse(StatusCode::PAYLOAD_TOO_LARGE, "The body is too large or was cut short.");
            };
            let Ok(body) = String::from_utf8(body.to_bytes().into()) else {
                return refuse(StatusCode::BAD_REQUEST, "The body is not UTF-8.");
            };
            let (path, query) = (head.uri.path().to_owned(), head.uri.query().unwrap_or_default().to_owned());
            answer(Request { method: head.method, path, query, headers: head.headers, body }).await
        }
    })
}

/// Like [`serve`], for bodies that flow, as those of gRPC do.
pub(crate) fn serve_streams<A, F, B>(chassis: &Arc<Chassis>, version: Version, answer: A) -> Result<Server>
where
    A: Fn(hyper::Request<Incoming>) -> F + Clone + Send + Sync + 'static,
    F: Future<Output = Option<hyper::Response<B>>> + Send + 'static,
    B: Body<Data = Bytes, Error: Into<Box<dyn StdError + Send + Sync>>> + Send + 'static,
{
    let _background = background::runtime()?.enter();
    let (listener, address) = bind()?;
    let (chassis, mut task) = (chassis.clone(), JoinSet::new());
    task.spawn(async move {
        let mut connections = JoinSet::new();
        loop {
            match listener.accept().await {
                Ok((socket, _)) => drop(connections.spawn(converse(socket, chassis.clone(), version, answer.clone()))),
                Err(_) => tokio::time::sleep(PAUSE_AFTER_ERROR).await,
            }
            while connections.try_join_next().is_some() {}
        }
    });
    Ok(Server { address, _task: task })
}

fn bind() -> Result<(TcpListener, SocketAddr)> {
    let bind = || {
        let socket = TcpSocket::new_v4()?;
        socket.bind((Ipv4Addr::LOCALHOST, 0).into())?;
        let listener = socket.listen(BACKLOG)?;
        listener.local_addr().map(|address| (listener, address))
    };
    bind().attempt("listen on loopback")
}

/// A device that cannot be reached keeps its port, so that nothing else takes it, and closes each connection unread.
async fn converse<A, F, B>(socket: TcpStream, chassis: Arc<Chassis>, version: Version, answer: A) -> Option<()>
where
    A: Fn(hyper::Request<Incoming>) -> F + Send + Sync + 'static,
    F: Future<Output = Option<hyper::Response<B>>> + Send + 'static,
    B: Body<Data = Bytes, Error: Into<Box<dyn StdError + Send + Sync>>> + Send + 'static,
{
    let (connection, acceptor) = chassis.connect(version)?;
    let (hang_up, calls) = (Arc::new(Notify::new()), Calls::default());
    let service = service_fn(|mut request: hyper::Request<Incoming>| {
        request.extensions_mut().insert(calls.begin());
        let (answer, hang_up) = (answer(request), hang_up.clone());
        async move {
            match answer.await {
                Some(response) => Ok::<_, std::convert::Infallible>(response),
                None => {
                    hang_up.notify_one();
                    future::pending().await
                }
            }
        }
    });
    let talk = async {
        socket.set_nodelay(true).ok()?;
        let stream = TokioIo::new(acceptor.accept(socket).await.ok()?);
        match version {
            Version::Http1 => http1::Builder::new().serve_connection(stream, service).await.ok(),
            Version::Http2 => {
                let mut serving = pin!(http2::Builder::new(TokioExecutor::new()).serve_connection(stream, service));
                tokio::select! {
                    ended = &mut serving => return ended.ok(),
                    () = calls.are_idle_for(HTTP2_IDLE) => serving.as_mut().graceful_shutdown(),
                }
                serving.await.ok()
            }
        }
    };
    tokio::select! {
        biased;
        () = connection.dropped() => None,
        () = hang_up.notified() => None,
        ended = talk => ended,
    }
}
