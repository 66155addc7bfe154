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

pub mod agent;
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
mod lease;
mod ledger;
mod owned;
mod process;
mod providers;
mod queue;
mod rollout;
mod shard;
mod status;
pub mod telemetry;

use std::num::{NonZeroU32, NonZeroUsize};
use std::sync::Arc;
use std::time::Duration;

use kube::Client;
use linecard_api::Interval;
use linecard_engine::{Engine, Fence};
use tokio_util::sync::CancellationToken;

use crate::cache::{Cache, Key, Scope};
use crate::cluster::Cluster;
use crate::device::{ClusterFleet, Devices, FirstBoot};
pub use crate::error::Error;
use crate::fabric::Fabrics;
use crate::process::unless_stopped;
use crate::providers::{Controller, Providers};
use crate::queue::{Changes, Next};
use crate::shard::{Charge, Shard, Tenure};
pub use crate::status::unattended::as_reported;
use crate::telemetry::Telemetry;

const BUNDLES_AT_ONCE: usize = 4;
const FABRICS_AT_ONCE: usize = 2;
const OPERATIONS_AT_ONCE: usize = 8;
const PROVIDERS_AT_ONCE: usize = 8;
const RETRY_UNSEEN: Duration = Duration::from_secs(10);

#[derive(Clone, Debug, clap::Args)]
pub struct Options {
    /// The operator's own namespace [default: the pod's, or that of the kubeconfig's context]
    #[arg(long, env = "LINECARD_NAMESPACE")]
    pub namespace: Option<String>,
    /// Look after only this namespace. May be repeated [default: all]
    #[arg(long = "watch-namespace", env = "LINECARD_WATCH_NAMESPACES", value_name = "NAMESPACE", value_delimiter = ',', value_parser = clap::builder::NonEmptyStringValueParser::new())]
    pub watch_namespaces: Vec<String>,
    /// How many sessions to open in a second, at most
    #[arg(long, env = "LINECARD_LOGINS_PER_SECOND", value_name = "N", default_value = "50")]
    pub logins_per_second: NonZeroU32,
    /// How many devices to work on at once
    #[arg(long, env = "LINECARD_CONCURRENCY", default_value = "64")]
    pub concurrency: NonZeroUsize,
    /// How many shards the devices are divided among
    #[arg(long, env = "LINECARD_SHARDS", value_name = "N", default_value = "1", value_parser = clap::value_parser!(u16).range(1..=256))]
    pub shards: u16,
    /// The shard of this replica. Shard 0 also runs the fleet-wide controllers
    #[arg(long, env = "LINECARD_SHARD", value_name = "INDEX", default_value = "0")]
    pub shard: u16,
    /// How long a leader may be silent before a standby takes over
    #[arg(long, env = "LINECARD_LEASE_DURATION", value_name = "DURATION", default_value = "15s")]
    pub lease_duration: Interval,
    #[command(flatten)]
    pub telemetry: telemetry::Options,
    #[command(flatten)]
    pub first_boot: linecard_provision::Options,
}

/// Runs until SIGTERM or SIGINT, and then until the runs in progress have ended.
pub async fn run(options: Options, colours: bool) -> Result<(), Error> {
    if options.shard >= options.shards {
        return Err(Error::NoSuchShard(options.shard, options.shards));
    }
    let telemetry = Telemetry::start(&options.telemetry, "linecard-operator", colours)?;
    process::run(telemetry, async |client, telemetry, stop| serve(options, client, telemetry, stop).await).await
}

async fn serve(options: Options, client: Client, telemetry: &Telemetry, stop: &CancellationToken) -> Result<(), Error> {
    let namespace = options.namespace.unwrap_or_else(|| client.default_namespace().to_owned());
    let (cache, work) = Cache::new();
    let shard = Shard { index: options.shard, count: options.shards };
    let charge = Arc::new(Charge::new(shard, Fence::closed()));
    let cluster = Cluster { client, cache: Arc::new(cache.of_shard(shard)), charge };
    let scope = Scope { namespaces: options.watch_namespaces.into_iter().collect(), home: namespace.clone() };
    let watches = cache::watch(&cluster.client, &cluster.cache, &scope);

    let start = async {
        let (key, providers) = tokio::try_join!(
            key::fingerprint_key(&cluster.client, &namespace),
            Providers::load(cluster.cache.clone())
        )?;
        cluster.cache.synced().await;
        let providers = Arc::new(providers);
        let first_boot = FirstBoot::new(&options.first_boot);
        let engine = Engine::new(key).with_logins_per_second(options.logins_per_second);
        let devices = Arc::new(Devices::new(cluster.clone(), engine, providers.clone(), first_boot));
        let fabrics = Arc::new(Fabrics::new(cluster.clone(), providers.clone()));
        let providers = Arc::new(Controller::new(cluster.clone(), devices.clone(), providers, namespace.clone()));
        Ok((devices, fabrics, providers))
    };
    let Some((devices, fabrics, providers)) = stop.run_until_cancelled(start).await.transpose()? else { return Ok(()) };
    let measured = devices.clone();
    let _metrics = telemetry.measure(Arc::new(move || measured.readings())).await?;
    let fleet = ClusterFleet { devices: devices.clone(), namespace: namespace.clone() };
    let _first_boot = linecard_provision::Service::start(&options.first_boot, fleet).await.map_err(Error::FirstBoot)?;
    tracing::info!(namespace, "running");

    let (at_once, idle) = (options.concurrency.get(), CancellationToken::new());
    // On a worker, so that starting a drift check wakes no other thread.
    let runs = tokio::spawn(serve_devices(devices.clone(), cluster.cache.clone(), work.devices, at_once, stop.clone()));
    let controllers = async {
        tokio::join!(
            async { runs.await.unwrap_or_else(|crash| tracing::error!("{}", Error::Crashed(crash))) },
            queue::serve(work.observations, at_once, stop, |key| droppable(stop, devices.clone().observe(key))),
            queue::serve(work.operations, OPERATIONS_AT_ONCE, stop, |key| {
                droppable(stop, if_seen(cluster.cache.clone(), key.clone(), devices.clone().operate(key)))
            }),
            queue::serve(work.providers, PROVIDERS_AT_ONCE, stop, |key| droppable(
                stop,
                providers.clone().reconcile(key)
            )),
            queue::serve(work.bundles, BUNDLES_AT_ONCE, stop, |key| {
                fleet_wide(cluster.clone(), key.clone(), bundle::reconcile(cluster.clone(), key))
            }),
            queue::serve(work.fabrics, FABRICS_AT_ONCE, stop, |key| {
                fleet_wide(cluster.clone(), key.clone(), fabrics.clone().reconcile(key))
            }),
            queue::serve(work.rollouts, 1, stop, |key| {
                fleet_wide(cluster.clone(), key.clone(), rollout::reconcile(cluster.clone(), key))
            }),
        );
        devices.close().await;
        idle.cancel();
    };
    let tenure = Tenure::new(cluster.clone(), devices.clone(), scope, options.lease_duration.get());
    // In a task of its own, so that no amount of work delays a renewal.
    let idle = idle.clone();
    let (_, held) = tokio::join!(controllers, tokio::spawn(async move { tenure.serve(watches, &idle).await }));
    held.map_err(Error::Crashed)
}

async fn serve_devices(
    devices: Arc<Devices>,
    cache: Arc<Cache>,
    changes: Changes<Key>,
    at_once: usize,
    stop: CancellationToken,
) {
    // Without this queue the process is of no use, however it ends.
    let _stop = stop.clone().drop_guard();
    let is_lost = |device: &Key| cache.is_unreachable(device);
    let run = |key: Key| {
        let (devices, run) =
            (devices.clone(), if_seen(cache.clone(), key.clone(), devices.clone().reconcile(key.clone())));
        unless_stopped(stop.clone(), move || devices.has_begun_writing(&key), run)
    };
    queue::serve_warily(changes, at_once, &stop, is_lost, run).await;
}

/// For work that writes no device, and so need not hold up a stop.
fn droppable<F: Future<Output = Next>>(stop: &CancellationToken, run: F) -> impl Future<Output = Next> + use<F> {
    unless_stopped(stop.clone(), || false, run)
}

async fn fleet_wide(cluster: Cluster, key: Key, run: impl Future<Output = Next>) -> Next {
    if cluster.charge.leads_fleet() { if_seen(cluster.cache, key, run).await } else { Ok(None) }
}

/// With part of a namespace out of sight, intent would seem to have gone.
async fn if_seen(cache: Arc<Cache>, key: Key, run: impl Future<Output = Next>) -> Next {
    if cache.sees(&key.namespace).await { run.await } else { Ok(Some(RETRY_UNSEEN)) }
}
