//! The Prometheus endpoint. It serves the last readings, so a scrape never reaches a device.

use std::net::SocketAddr;
use std::time::Duration;

use hyper::header::{CONTENT_TYPE, HeaderValue};
use hyper::server::conn::http1;
use hyper::service::service_fn;
use hyper::{Response, StatusCode};
use hyper_util::rt::{TokioIo, TokioTimer};
use prometheus::{CounterVec, GaugeVec, Opts, Registry, TEXT_FORMAT, TextEncoder};
use tokio::net::TcpListener;
use tokio::task::{JoinSet, spawn_blocking};

use super::metrics::{self, Readings, Source};
use crate::Error;

const MAX_CONNECTIONS: usize = 16;
const LONGEST_CONNECTION: Duration = Duration::from_secs(30);
/// Idle connections must not keep the probes out.
const LONGEST_REQUEST: Duration = Duration::from_secs(2);
const PAUSE_AFTER_ERROR: Duration = Duration::from_millis(100);

pub(super) async fn listen(address: SocketAddr) -> Result<TcpListener, Error> {
    let listener = TcpListener::bind(address).await.map_err(|error| Error::Metrics(address, error))?;
    tracing::info!("metrics are at http://{}/metrics", listener.local_addr().unwrap_or(address));
    Ok(listener)
}

pub(super) async fn serve(listener: TcpListener, source: Source) {
    let mut connections = JoinSet::new();
    loop {
        if connections.len() >= MAX_CONNECTIONS {
            connections.join_next().await;
        }
        while connections.try_join_next().is_some() {}
        let Ok((stream, _)) = listener.accept().await else {
            tokio::time::sleep(PAUSE_AFTER_ERROR).await;
            continue;
        };
        let source = source.clone();
        // Off the async workers, as a large fleet has millions of series.
        let service = service_fn(move |request| {
            let (path, source) = (request.uri().path().to_owned(), source.clone());
            spawn_blocking(move || answer(&path, &source))
        });
        let mut server = http1::Builder::new();
        server.keep_alive(false).timer(TokioTimer::new()).header_read_timeout(LONGEST_REQUEST);
        let connection = server.serve_connection(TokioIo::new(stream), service);
        connections.spawn(tokio::time::timeout(LONGEST_CONNECTION, connection));
    }
}

fn answer(path: &str, source: &Source) -> Response<String> {
    let (status, body) = match path {
        "/metrics" => match render(&source()) {
            Ok(text) => (StatusCode::OK, text),
            Err(error) => (StatusCode::INTERNAL_SERVER_ERROR, error.to_string()),
        },
        "/healthz" => (StatusCode::OK, "ok\n".into()),
        _ => (StatusCode::NOT_FOUND, "try /metrics or /healthz\n".into()),
    };
    let mut response = Response::new(body);
    *response.status_mut() = status;
    response.headers_mut().insert(CONTENT_TYPE, HeaderValue::from_static(TEXT_FORMAT));
    response
}

fn render(readings: &Readings) -> prometheus::Result<String> {
    let registry = Registry::new();
    for metric in metrics::all() {
        let (options, samples) = (Opts::new(&metric.name, metric.help), (metric.samples)(readings));
        if metric.is_counter() {
            let counter = CounterVec::new(options, metric.labels)?;
            samples.iter().for_each(|(labels, value)| counter.with_label_values(labels).inc_by(*value));
            registry.register(Box::new(counter))?;
        } else {
            let gauge = GaugeVec::new(options, metric.labels)?;
            samples.iter().for_each(|(labels, value)| gauge.with_label_values(labels).set(*value));
            registry.register(Box::new(gauge))?;
        }
    }
    TextEncoder::new().encode_to_string(&registry.gather())
}
