//! An HTTPS server on loopback that answers as a test says, and notes what it is asked.

use std::convert::Infallible;
use std::future;
use std::net::Ipv4Addr;
use std::sync::atomic::{AtomicUsize, Ordering};
use std::sync::{Arc, Mutex};

use http_body_util::{BodyExt as _, Full};
use hyper::body::{Bytes, Incoming};
use hyper::server::conn::http1;
use hyper::service::service_fn;
use hyper::{HeaderMap, Request, Response};
use hyper_util::rt::TokioIo;
use tokio::net::TcpListener;
use tokio::task::{JoinHandle, JoinSet};

use crate::Certified;

#[derive(Clone, Debug)]
pub struct Asked {
    /// The method, a space, and the path with its query.
    pub line: String,
    pub body: String,
    headers: HeaderMap,
}

pub enum Answer {
    Status(u16, String),
    Redirect(String),
    Never,
}

/// It ends, with its connections, when this is dropped.
pub struct WebServer {
    pub port: u16,
    shared: Arc<Shared>,
    task: JoinHandle<()>,
}

struct Shared {
    answer: Box<dyn Fn(&Asked) -> Answer + Send + Sync>,
    asked: Mutex<Vec<Asked>>,
    connections: AtomicUsize,
}

impl Asked {
    /// Empty if it is absent.
    pub fn header(&self, name: &str) -> &str {
        self.headers.get(name).map_or("", |value| value.to_str().expect("the header is text"))
    }
}

impl WebServer {
    pub async fn start(certified: &Certified, answer: impl Fn(&Asked) -> Answer + Send + Sync + 'static) -> Self {
        let listener = TcpListener::bind((Ipv4Addr::LOCALHOST, 0)).await.expect("loopback has a free port");
        let port = listener.local_addr().expect("a bound socket has an address").port();
        let shared = Arc::new(Shared { answer: Box::new(answer), asked: Mutex::default(), connections: 0.into() });
        let (acceptor, serving) = (certified.acceptor(), Arc::clone(&shared));
        let task = tokio::spawn(async move {
            let mut connections = JoinSet::new();
            while let Ok((socket, _)) = listener.accept().await {
                serving.connections.fetch_add(1, Ordering::Relaxed);
                let (handshake, shared) = (acceptor.accept(socket), Arc::clone(&serving));
                connections.spawn(async move {
                    let service = service_fn(|request| shared.serve(request));
                    http1::Builder::new().serve_connection(TokioIo::new(handshake.await.ok()?), service).await.ok()
                });
            }
        });
        Self { port, shared, task }
    }

    /// The requests since the last take.
    pub fn take(&self) -> Vec<Asked> {
        std::mem::take(&mut self.shared.asked.lock().expect("no handler panicked"))
    }

    pub fn take_lines(&self) -> Vec<String> {
        self.take().into_iter().map(|asked| asked.line).collect()
    }

    pub fn connections(&self) -> usize {
        self.shared.connections.load(Ordering::Relaxed)
    }
}

impl Drop for WebServer {
    fn drop(&mut self) {
        self.task.abort();
    }
}

impl Shared {
    async fn serve(&self, request: Request<Incoming>) -> Result<Response<Full<Bytes>>, Infallible> {
        let (head, body) = request.into_parts();
        let body = String::from_utf8_lossy(&body.collect().await.unwrap_or_default().to_bytes()).into_owned();
        let asked = Asked { line: format!("{} {}", head.method, head.uri), body, headers: head.headers };
        self.asked.lock().expect("no handler panicked").push(asked.clone());
        let response = match (self.answer)(&asked) {
            Answer::Status(status, body) => Response::builder().status(status).body(body.into()),
            Answer::Redirect(to) => Response::builder().status(307).header("location", to).body(Full::default()),
            Answer::Never => future::pending().await,
        };
        Ok(response.expect("the answer is valid HTTP"))
    }
}
