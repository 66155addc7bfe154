//! The Prometheus endpoint. It serves the last readings, so a scrape never reaches a device.

use std::convert::Infallible;
use std::net::SocketAddr;
use std::sync::Arc;
use std::time::Duration;

use hyper::header::{CONTENT_TYPE, HeaderValue};
use hyper::server::conn::http1;
use hyper::service::service_fn;
use hyper::{Response, StatusCode};
use hyper_util::rt::TokioIo;
use linecard_sandbox::live::{Port, SessionState};
use prometheus::{GaugeVec, IntCounterVec, Opts, Registry, TEXT_FORMAT, TextEncoder};
use tokio::net::TcpListener;
use tokio::task::JoinSet;

use crate::Error;
use crate::cache::Key;
use crate::device::Devices;
use crate::status::live::Observation;

const MAX_CONNECTIONS: usize = 16;
const LONGEST_CONNECTION: Duration = Duration::from_secs(30);

pub(crate) async fn listen(address: SocketAddr) -> Result<TcpListener, Error> {
    let listener = TcpListener::bind(address).await.map_err(|error| Error::Metrics(address, error))?;
    tracing::info!("metrics are at http://{}/metrics", listener.local_addr().unwrap_or(address));
    Ok(listener)
}

pub(crate) async fn serve(listener: TcpListener, devices: Arc<Devices>) {
    let mut connections = JoinSet::new();
    loop {
        if connections.len() >= MAX_CONNECTIONS {
            connections.join_next().await;
        }
        let Ok((stream, _)) = listener.accept().await else { continue };
        let devices = devices.clone();
        let service =
            service_fn(move |request| std::future::ready(Ok::<_, Infallible>(answer(request.uri().path(), &devices))));
        let connection = http1::Builder::new().keep_alive(false).serve_connection(TokioIo::new(stream), service);
        connections.spawn(tokio::time::timeout(LONGEST_CONNECTION, connection));
    }
}

fn answer(path: &str, devices: &Devices) -> Response<String> {
    let (status, body) = match (path == "/metrics").then(|| render(&devices.observations())) {
        Some(Ok(text)) => (StatusCode::OK, text),
        Some(Err(error)) => (StatusCode::INTERNAL_SERVER_ERROR, error.to_string()),
        None => (StatusCode::NOT_FOUND, "try /metrics\n".into()),
    };
    let mut response = Response::new(body);
    *response.status_mut() = status;
    response.headers_mut().insert(CONTENT_TYPE, HeaderValue::from_static(TEXT_FORMAT));
    response
}

fn render(observations: &[(Key, Arc<Observation>)]) -> prometheus::Result<String> {
    const PORT: &[&str] = &["namespace", "device", "interface"];
    const PEER: &[&str] = &["namespace", "device", "vrf", "peer"];
    let registry = Registry::new_custom(Some("linecard".into()), None)?;
    let gauge = |name: &str, help: &str, labels| {
        let gauge = GaugeVec::new(Opts::new(name, help), labels)?;
        registry.register(Box::new(gauge.clone())).map(|()| gauge)
    };
    let counter = |name: &&str| {
        let counter =
            IntCounterVec::new(Opts::new(format!("interface_{name}_total"), "As the device counts them."), PORT)?;
        registry.register(Box::new(counter.clone())).map(|()| counter)
    };
    let counters = Port::COUNTERS.iter().map(counter).collect::<Result<Vec<_>, _>>()?;
    let boot = gauge("device_boot_time_seconds", "When the device last started.", &["namespace", "device"])?;
    let up = gauge("interface_up", "Whether the interface is operationally up.", PORT)?;
    let established = gauge("bgp_session_established", "Whether the session is established.", PEER)?;
    let received = gauge("bgp_prefixes_received", "Prefixes from the peer.", PEER)?;
    let sent = gauge("bgp_prefixes_sent", "Prefixes to the peer.", PEER)?;
    let set = |gauge: &GaugeVec, labels: &[&String], value: Option<u64>| {
        value.inspect(|value| gauge.with_label_values(labels).set(*value as f64));
    };
    for (Key { namespace, name, .. }, observation) in observations {
        set(&boot, &[namespace, name], observation.boot.and_then(|time| time.as_second().try_into().ok()));
        for port in observation.snapshot.ports.iter().flatten() {
            let labels = [namespace, name, &port.name];
            set(&up, &labels, port.is_up.map(u64::from));
            for (counter, count) in counters.iter().zip(port.counters) {
                count.inspect(|count| counter.with_label_values(&labels).inc_by(*count));
            }
        }
        for session in observation.snapshot.sessions.iter().flatten() {
            let labels = [namespace, name, &session.vrf, &session.address];
            set(&established, &labels, Some((session.state == SessionState::Established).into()));
            set(&received, &labels, session.prefixes_received);
            set(&sent, &labels, session.prefixes_sent);
        }
    }
    TextEncoder::new().encode_to_string(&registry.gather())
}
