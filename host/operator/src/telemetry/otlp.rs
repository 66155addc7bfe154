//! Pushing by OTLP. Each signal has a thread and a bounded queue, so a collector that is away holds up no run.

use std::time::Duration;

use opentelemetry::KeyValue;
use opentelemetry::metrics::{AsyncInstrument, MeterProvider};
use opentelemetry::trace::TracerProvider;
use opentelemetry_appender_tracing::layer::OpenTelemetryTracingBridge;
use opentelemetry_otlp::{ExporterBuildError, LogExporter, MetricExporter, SpanExporter, WithExportConfig};
use opentelemetry_sdk::Resource;
use opentelemetry_sdk::logs::SdkLoggerProvider;
use opentelemetry_sdk::metrics::{Instrument, PeriodicReader, SdkMeterProvider, Stream};
use opentelemetry_sdk::trace::SdkTracerProvider;
use tracing::{Level, Subscriber};
use tracing_subscriber::Layer;
use tracing_subscriber::filter::Targets;
use tracing_subscriber::registry::LookupSpan;

use super::metrics::{self, Source};

const SCOPE: &str = "linecard";
/// For one metric: a series for each port of a large shard.
const MAX_SERIES: usize = 1 << 20;
const LAST_PUSH: Duration = Duration::from_secs(1);

pub(super) fn endpoint(text: &str) -> Result<String, &'static str> {
    let is_plain = |uri: hyper::Uri| matches!(uri.scheme_str(), Some("http" | "https")) && uri.query().is_none();
    let is_sound = text.parse().is_ok_and(is_plain) && !text.contains('@');
    is_sound.then(|| text.trim_end_matches('/').to_owned()).ok_or(
        "expected http://HOST:PORT or https://HOST:PORT, with a path at most; a login goes in OTEL_EXPORTER_OTLP_HEADERS",
    )
}

pub(super) struct Pusher {
    meters: SdkMeterProvider,
    loggers: SdkLoggerProvider,
    tracers: SdkTracerProvider,
}

impl Pusher {
    pub(super) fn new(endpoint: &str, interval: Duration, service: &'static str) -> Result<Self, ExporterBuildError> {
        // This fails only if one is installed already.
        #[expect(deprecated, reason = "ring is the one implementation that the workspace builds")]
        let _ = rustls::crypto::ring::default_provider().install_default();
        let resource = resource(service);
        let url = |signal| format!("{endpoint}/v1/{signal}");
        let metrics = MetricExporter::builder().with_http().with_endpoint(url("metrics")).build()?;
        let logs = LogExporter::builder().with_http().with_endpoint(url("logs")).build()?;
        let spans = SpanExporter::builder().with_http().with_endpoint(url("traces")).build()?;
        let meters = SdkMeterProvider::builder()
            .with_resource(resource.clone())
            .with_reader(PeriodicReader::builder(metrics).with_interval(interval).build())
            .with_view(|_: &Instrument| Stream::builder().with_cardinality_limit(MAX_SERIES).build().ok());
        Ok(Self {
            meters: meters.build(),
            loggers: SdkLoggerProvider::builder().with_resource(resource.clone()).with_batch_exporter(logs).build(),
            tracers: SdkTracerProvider::builder().with_resource(resource).with_batch_exporter(spans).build(),
        })
    }

    /// Only Linecard's own lines are pushed: those of the HTTP client would each cause another.
    pub(super) fn layer<S: Subscriber + for<'a> LookupSpan<'a>>(&self) -> impl Layer<S> + use<S> {
        let own = Targets::new().with_targets([("linecard", Level::TRACE), ("audit", Level::TRACE)]);
        let spans = tracing_opentelemetry::layer().with_tracer(self.tracers.tracer(SCOPE)).with_location(false);
        OpenTelemetryTracingBridge::new(&self.loggers).and_then(spans).with_filter(own)
    }

    pub(super) fn measure(&self, source: &Source) {
        let meter = self.meters.meter(SCOPE);
        for metric in metrics::all() {
            let (name, help, is_counter, source) =
                (metric.name.clone(), metric.help, metric.is_counter(), source.clone());
            let observe = move |observer: &dyn AsyncInstrument<f64>| {
                for (values, value) in (metric.samples)(&source()) {
                    let labels = metric.labels.iter().zip(values).map(|(name, value)| KeyValue::new(*name, value));
                    observer.observe(value, &labels.collect::<Vec<_>>());
                }
            };
            if is_counter {
                meter.f64_observable_counter(name).with_description(help).with_callback(observe).build();
            } else {
                meter.f64_observable_gauge(name).with_description(help).with_callback(observe).build();
            }
        }
    }

    pub(super) fn finish(self) {
        // The SDK has logged any failure.
        let _ = self.loggers.shutdown_with_timeout(LAST_PUSH);
        let _ = self.tracers.shutdown_with_timeout(LAST_PUSH);
        let _ = self.meters.shutdown_with_timeout(LAST_PUSH);
    }
}

/// `OTEL_SERVICE_NAME` and `OTEL_RESOURCE_ATTRIBUTES` override ours.
fn resource(service: &'static str) -> Resource {
    let own = [
        KeyValue::new("service.name", std::env::var("OTEL_SERVICE_NAME").unwrap_or_else(|_| service.to_owned())),
        KeyValue::new("service.version", env!("CARGO_PKG_VERSION")),
        KeyValue::new("service.instance.id", crate::lease::own_name()),
    ];
    let environment = opentelemetry_sdk::resource::EnvResourceDetector::new();
    Resource::builder().with_attributes(own).with_detector(Box::new(environment)).build()
}
