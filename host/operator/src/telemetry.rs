//! Logs, metrics and traces, for the operator and the agent alike.

mod metrics;
mod otlp;
mod scrape;

use std::net::SocketAddr;
use std::sync::Arc;

use linecard_api::Interval;
use tokio_util::task::AbortOnDropHandle;
use tracing_subscriber::layer::SubscriberExt;
use tracing_subscriber::util::SubscriberInitExt;
use tracing_subscriber::{EnvFilter, Layer};

pub(crate) use self::metrics::{Readings, RunTotals, Source};
use self::otlp::Pusher;
use crate::Error;

#[derive(Clone, Debug, clap::Args)]
#[group(id = "telemetry")]
#[command(next_help_heading = "Telemetry")]
pub struct Options {
    /// Serve /metrics for Prometheus, and /healthz, on this address
    #[arg(long, env = "LINECARD_METRICS_LISTEN", value_name = "ADDR")]
    pub metrics_listen: Option<SocketAddr>,
    /// Leave out the series of each device, port and BGP session, which grow with the fleet
    #[arg(long, env = "LINECARD_NO_DEVICE_METRICS")]
    pub no_device_metrics: bool,
    /// Push metrics, logs and traces to this collector by OTLP over HTTP, such as http://collector:4318
    #[arg(long, env = "OTEL_EXPORTER_OTLP_ENDPOINT", value_name = "URL", value_parser = otlp::endpoint, hide_env_values = true)]
    pub otlp_endpoint: Option<String>,
    /// How often to push metrics
    #[arg(long, env = "LINECARD_OTLP_INTERVAL", value_name = "DURATION", default_value = "1m")]
    pub otlp_interval: Interval,
    /// How to write the log. RUST_LOG says how much
    #[arg(long, env = "LINECARD_LOG_FORMAT", value_name = "FORMAT", default_value = "text")]
    pub log_format: LogFormat,
}

#[derive(Clone, Copy, Debug, clap::ValueEnum)]
pub enum LogFormat {
    Text,
    Json,
}

pub(crate) struct Telemetry {
    listen: Option<SocketAddr>,
    shows_devices: bool,
    pusher: Option<Pusher>,
}

impl Telemetry {
    /// Takes over the log of the process.
    pub(crate) fn start(options: &Options, service: &'static str, colours: bool) -> Result<Self, Error> {
        let push = |endpoint| Pusher::new(endpoint, options.otlp_interval.get(), service);
        let pusher = options.otlp_endpoint.as_deref().map(push).transpose().map_err(|it| Error::Otlp(Box::new(it)))?;
        let printer = tracing_subscriber::fmt::layer().with_writer(std::io::stderr).log_internal_errors(false);
        let printer = match options.log_format {
            LogFormat::Text => printer.with_ansi(colours).boxed(),
            LogFormat::Json => printer.json().flatten_event(true).with_current_span(false).boxed(),
        };
        let filter = EnvFilter::try_from_default_env().unwrap_or_else(|_| EnvFilter::new("info"));
        tracing_subscriber::registry().with(filter).with(printer).with(pusher.as_ref().map(Pusher::layer)).init();
        Ok(Self { listen: options.metrics_listen, shows_devices: !options.no_device_metrics, pusher })
    }

    /// Scrapes are answered until the result is dropped.
    pub(crate) async fn measure(&self, source: Source) -> Result<Option<AbortOnDropHandle<()>>, Error> {
        // A push is made from a thread outside the runtime.
        let runtime = tokio::runtime::Handle::current();
        let shows_devices = self.shows_devices;
        let source: Source = Arc::new(move || {
            let mut readings = Readings { tasks: runtime.metrics().num_alive_tasks(), ..source() };
            readings.observations.retain(|_| shows_devices);
            readings
        });
        self.pusher.iter().for_each(|pusher| pusher.measure(&source));
        let Some(address) = self.listen else { return Ok(None) };
        Ok(Some(AbortOnDropHandle::new(tokio::spawn(scrape::serve(scrape::listen(address).await?, source)))))
    }

    /// Pushes what is left.
    pub(crate) async fn finish(self) {
        if let Some(pusher) = self.pusher {
            // Nobody is left to tell of a failure.
            let _ = tokio::task::spawn_blocking(move || pusher.finish()).await;
        }
    }
}
