//! The Kubernetes controllers.
//!
//! ```text
//! watches -> cache -> which devices and bundles a change reaches -> queues
//!   device:  gather claims (resolver) -> run (engine, ledger) -> status, Events, revisions, apply logs
//!   observation: read state -> metrics, and a run of the device if status must change
//!   operation: one query -> status -> deletion
//!   bundle:  one config for each selected Device -> totals
//!   fabric:  plan -> check with the providers -> record -> one config for each Switch -> status
//!   rollout: which devices may take new intent now -> their runs
//!   provider: fetch -> verify -> compile -> preview on its devices -> switch
//! ```
//!
//! What to write is decided by pure functions, mostly in `status`; `cluster` does the writing.

mod bundle;
mod cache;
mod cluster;
mod device;
mod error;
mod events;
mod fabric;
#[cfg(test)]
mod fixtures;
mod key;
mod ledger;
mod metrics;
mod owned;
mod providers;
mod queue;
mod rollout;
mod status;

use std::net::SocketAddr;
use std::num::NonZeroUsize;
use std::sync::Arc;
use std::time::Duration;

use kube::Client;
use linecard_engine::Engine;
use tokio::signal::unix::{SignalKind, signal};
use tokio_util::sync::CancellationToken;

use crate::cache::Cache;
use crate::cluster::Cluster;
use crate::device::{ClusterFleet, Devices, FirstBoot};
pub use crate::error::Error;
use crate::fabric::Fabrics;
use crate::providers::{Controller, Providers};
pub use crate::status::unattended::as_reported;

const BUNDLES_AT_ONCE: usize = 4;
const FABRICS_AT_ONCE: usize = 2;
const OPERATIONS_AT_ONCE: usize = 8;
const PROVIDERS_AT_ONCE: usize = 8;
/// Under the 30 seconds that a pod gets by default.
const GRACE: Duration = Duration::from_secs(25);

#[derive(Clone, Debug, clap::Args)]
pub struct Options {
    /// The operator's own namespace [default: the pod's, or that of the kubeconfig's context]
    #[arg(long, env = "LINECARD_NAMESPACE")]
    pub namespace: Option<String>,
    /// How many devices to work on at once
    #[arg(long, env = "LINECARD_CONCURRENCY", default_value = "64")]
    pub concurrency: NonZeroUsize,
    /// Serve Prometheus metrics on this address, at /metrics
    #[arg(long, env = "LINECARD_METRICS_LISTEN", value_name = "ADDR")]
    pub metrics_listen: Option<SocketAddr>,
    #[command(flatten)]
    pub first_boot: linecard_provision::Options,
}

/// Runs until SIGTERM or SIGINT, and then until the runs in progress have ended.
pub async fn run(options: Options) -> Result<(), Error> {
    let mut terminate = signal(SignalKind::terminate()).map_err(Error::Signals)?;
    let mut interrupt = signal(SignalKind::interrupt()).map_err(Error::Signals)?;
    let stop = CancellationToken::new();
    let out_of_time = async {
        tokio::select! {
            _ = terminate.recv() => {}
            _ = interrupt.recv() => {}
        }
        tracing::info!("stopping");
        stop.cancel();
        tokio::time::sleep(GRACE).await;
    };
    tokio::select! {
        result = serve(options, &stop) => result,
        () = out_of_time => {
            tracing::warn!("runs were cut short; their ledgers say what is pending");
            Ok(())
        }
    }
}

async fn serve(options: Options, stop: &CancellationToken) -> Result<(), Error> {
    let client = Client::try_default().await.map_err(|error| Error::NoCluster(Box::new(error)))?;
    let namespace = options.namespace.unwrap_or_else(|| client.default_namespace().to_owned());
    let (cache, work) = Cache::new();
    let cluster = Cluster { client, cache: Arc::new(cache) };
    let mut watches = cache::watch(&cluster.client, &cluster.cache);

    let start = async {
        let (key, providers) = tokio::try_join!(
            key::fingerprint_key(&cluster.client, &namespace),
            Providers::load(cluster.cache.clone())
        )?;
        cluster.cache.synced().await;
        let providers = Arc::new(providers);
        let first_boot = FirstBoot::new(&options.first_boot);
        let devices = Arc::new(Devices::new(cluster.clone(), Engine::new(key), providers.clone(), first_boot));
        let fabrics = Arc::new(Fabrics::new(cluster.clone(), providers.clone()));
        Ok((
            devices.clone(),
            fabrics,
            Arc::new(Controller::new(cluster.clone(), devices, providers, namespace.clone())),
        ))
    };
    let Some((devices, fabrics, providers)) = stop.run_until_cancelled(start).await.transpose()? else { return Ok(()) };
    if let Some(address) = options.metrics_listen {
        watches.spawn(metrics::serve(metrics::listen(address).await?, devices.clone()));
    }
    let fleet = ClusterFleet { devices: devices.clone(), namespace: namespace.clone() };
    let _first_boot = linecard_provision::Service::start(&options.first_boot, fleet).await.map_err(Error::FirstBoot)?;
    tracing::info!(namespace, "running");

    tokio::join!(
        queue::serve(work.devices, options.concurrency.get(), stop, |key| devices.clone().reconcile(key)),
        queue::serve(work.observations, options.concurrency.get(), stop, |key| devices.clone().observe(key)),
        queue::serve(work.operations, OPERATIONS_AT_ONCE, stop, |key| devices.clone().operate(key)),
        queue::serve(work.bundles, BUNDLES_AT_ONCE, stop, |key| bundle::reconcile(cluster.clone(), key)),
        queue::serve(work.fabrics, FABRICS_AT_ONCE, stop, |key| fabrics.clone().reconcile(key)),
        queue::serve(work.rollouts, 1, stop, |key| rollout::reconcile(cluster.clone(), key)),
        queue::serve(work.providers, PROVIDERS_AT_ONCE, stop, |key| providers.clone().reconcile(key)),
    );
    tokio::join!(devices.close(), watches.shutdown());
    Ok(())
}
