//! HTTP and HTTPS: one request for each connection, of bounded size and time.

use std::convert::Infallible;
use std::net::IpAddr;
use std::sync::Arc;
use std::time::Duration;

use http::header::{CACHE_CONTROL, CONTENT_TYPE, HeaderValue};
use http::{Method, Request, Response, StatusCode};
use http_body_util::{BodyExt, LengthLimitError, Limited};
use hyper::body::Incoming;
use hyper::server::conn::http1;
use hyper::service::service_fn;
use hyper_util::rt::TokioIo;
use serde::Serialize;
use serde::de::DeserializeOwned;
use serde_json::json;
use tokio::io::{AsyncRead, AsyncWrite};
use tokio::net::{TcpListener, TcpStream};
use tokio::task::JoinSet;
use tokio::time::{sleep, timeout};
use tokio_rustls::TlsAcceptor;

use crate::Fleet;
use crate::desk::{Denial, Desk};
use crate::seats::{MAX_SEATS, Seat, Seats};

const MAX_BODY_BYTES: usize = 4 << 10;
const MAX_HEAD_BYTES: usize = 16 << 10;
const LONGEST_CONNECTION: Duration = Duration::from_secs(30);
/// An accept fails for want of file descriptors, which trying again at once does not cure.
const PAUSE_AFTER_FAILED_ACCEPT: Duration = Duration::from_millis(100);

const TEXT: &str = "text/plain; charset=utf-8";
const JSON: &str = "application/json";

pub(crate) async fn serve<F: Fleet>(listener: TcpListener, tls: Option<TlsAcceptor>, desk: Arc<Desk<F>>) {
    let (mut connections, seats) = (JoinSet::new(), Seats::default());
    loop {
        // Meanwhile, newcomers wait in the listener's queue.
        if connections.len() >= MAX_SEATS {
            connections.join_next().await;
        }
        match listener.accept().await {
            Ok((stream, peer)) => {
                let Some(seat) = seats.take(peer.ip().to_canonical()) else { continue };
                connections.spawn(timeout(LONGEST_CONNECTION, open(stream, seat, tls.clone(), desk.clone())));
            }
            Err(_) => sleep(PAUSE_AFTER_FAILED_ACCEPT).await,
        }
    }
}

async fn open<F: Fleet>(stream: TcpStream, seat: Seat, tls: Option<TlsAcceptor>, desk: Arc<Desk<F>>) {
    let from = seat.address();
    let Some(tls) = tls else { return converse(stream, from, &desk).await };
    match tls.accept(stream).await {
        Ok(stream) => converse(stream, from, &desk).await,
        Err(error) => tracing::debug!(%from, "no TLS: {error}"),
    }
}

async fn converse<F: Fleet>(stream: impl AsyncRead + AsyncWrite + Unpin, from: IpAddr, desk: &Desk<F>) {
    let service = service_fn(|request| async move {
        let answer = answer(request, from, desk).await;
        Ok::<_, Infallible>(answer.unwrap_or_else(|Fault(status, why)| response(status, TEXT, format!("{why}\n"))))
    });
    let mut builder = http1::Builder::new();
    // BusyBox's wget closes its half of the connection once it has asked.
    builder.keep_alive(false).half_close(true).max_buf_size(MAX_HEAD_BYTES);
    if let Err(error) = builder.serve_connection(TokioIo::new(stream), service).await {
        tracing::debug!(%from, "{error}");
    }
}

struct Fault(StatusCode, String);

async fn answer<F: Fleet>(request: Request<Incoming>, from: IpAddr, desk: &Desk<F>) -> Result<Response<String>, Fault> {
    if !desk.admits(from) {
        return Err(Fault(StatusCode::TOO_MANY_REQUESTS, "too many requests".into()));
    }
    let (head, body) = request.into_parts();
    let answer = match (&head.method, head.uri.path()) {
        (&Method::POST, "/v1/hello") => desk.hello(from, &read(body).await?).await.map(json),
        (&Method::POST, "/v1/config") => desk.config(from, &read(body).await?).await.map(json),
        (&Method::POST, "/v1/report") => desk.report(from, &read(body).await?).await.map(|()| json(json!({}))),
        (&Method::GET | &Method::HEAD, path) => {
            desk.script(from, path, &head.headers).await.map(|text| response(StatusCode::OK, TEXT, text.to_string()))
        }
        _ => Err(Denial::NotFound),
    };
    answer.map_err(|denial| match denial {
        Denial::NotFound => Fault(StatusCode::NOT_FOUND, "not found".into()),
        Denial::BadToken => Fault(StatusCode::UNAUTHORIZED, "the token is not valid".into()),
        Denial::Unavailable(cause) => {
            tracing::warn!(%from, "cannot answer a switch: {cause}");
            Fault(StatusCode::SERVICE_UNAVAILABLE, "try again later".into())
        }
    })
}

async fn read<T: DeserializeOwned>(body: Incoming) -> Result<T, Fault> {
    let body = Limited::new(body, MAX_BODY_BYTES).collect().await.map_err(|error| {
        if error.is::<LengthLimitError>() {
            return Fault(StatusCode::PAYLOAD_TOO_LARGE, format!("the body is larger than {MAX_BODY_BYTES} bytes"));
        }
        Fault(StatusCode::BAD_REQUEST, error.to_string())
    })?;
    serde_json::from_slice(&body.to_bytes()).map_err(|error| Fault(StatusCode::BAD_REQUEST, error.to_string()))
}

fn json(answer: impl Serialize) -> Response<String> {
    response(StatusCode::OK, JSON, json!(answer).to_string())
}

fn response(status: StatusCode, media_type: &'static str, body: String) -> Response<String> {
    let mut response = Response::new(body);
    *response.status_mut() = status;
    response.headers_mut().insert(CONTENT_TYPE, HeaderValue::from_static(media_type));
    response.headers_mut().insert(CACHE_CONTROL, HeaderValue::from_static("no-store"));
    response
}
