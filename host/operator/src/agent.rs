//! `linecard agent`: the engine for one Device, on the switch itself.
//!
//! The operator gathers the device's intent and tells its objects how things stand, as for any other. In place of a
//! run it leaves [`mail`] for the agent, which so needs no access to any config, template or other Secret.

mod duty;
pub(crate) mod mail;
pub(crate) mod mailbox;
mod manifests;

use std::sync::Arc;
use std::time::Duration;

use k8s_openapi::apimachinery::pkg::apis::meta::v1::ObjectMeta;
use kube::{Api, Client};
use linecard_api::{Interval, names};
use linecard_engine::Fence;
use parking_lot::Mutex;
use tokio::sync::Notify;
use tokio_util::sync::CancellationToken;
use tokio_util::task::AbortOnDropHandle;

use self::duty::{Duty, Mandate};
use self::mailbox::Mailbox;
pub use self::manifests::{Account, manifests};
use crate::cache::{Cache, Key};
use crate::cluster::Cluster;
use crate::lease::Seat;
use crate::shard::{Charge, Shard};
use crate::telemetry::{self, Readings, RunTotals, Telemetry};
use crate::{Error, process};

/// For what no watch tells of, such as the return of the cluster.
const RETRY: Duration = Duration::from_secs(5);

#[derive(Clone, Debug, clap::Args)]
#[group(id = "agent")]
pub struct Options {
    /// The Device that this switch is
    pub device: String,
    /// Its namespace [default: that of the kubeconfig's context]
    #[arg(short, long, env = "LINECARD_DEVICE_NAMESPACE")]
    pub namespace: Option<String>,
    /// How long the agent may be silent before its device counts as Unreachable
    #[arg(long, env = "LINECARD_LEASE_DURATION", value_name = "DURATION", default_value = "40s")]
    pub lease_duration: Interval,
    #[command(flatten)]
    pub telemetry: telemetry::Options,
}

struct Agent {
    cluster: Cluster,
    device: Key,
    mailbox: Mailbox,
    /// New orders, or the device's word of a change.
    alarm: Arc<Notify>,
    fence: Mutex<Fence>,
    runs: Mutex<RunTotals>,
    observation: Mutex<Option<Arc<crate::status::live::Observation>>>,
}

/// Runs until SIGTERM or SIGINT, and then until the run in progress has ended.
pub async fn run(options: Options, colours: bool) -> Result<(), Error> {
    let telemetry = Telemetry::start(&options.telemetry, "linecard-agent", colours)?;
    process::run(telemetry, async |client, telemetry, stop| serve(options, client, telemetry, stop).await).await
}

async fn serve(options: Options, client: Client, telemetry: &Telemetry, stop: &CancellationToken) -> Result<(), Error> {
    let device = Key::device(options.namespace.as_deref().unwrap_or(client.default_namespace()), &options.device);
    let seat = Seat {
        api: Api::namespaced(client.clone(), &device.namespace),
        metadata: ObjectMeta { name: Some(names::agent(&device.name)), ..ObjectMeta::default() },
        duration: options.lease_duration.get(),
    };
    let agent = Arc::new(Agent::new(client, device));
    let _watch = AbortOnDropHandle::new(tokio::spawn(agent.mailbox.clone().ring_on_orders(agent.alarm.clone())));
    let measured = agent.clone();
    let _metrics = telemetry.measure(Arc::new(move || measured.readings())).await?;
    tracing::info!(device = %agent.device, "running");

    // The Lease is held only while there are orders, so the operator can tell when the device is its own again.
    while let Some(platform) = stop.run_until_cancelled(agent.await_orders()).await {
        let duty = Duty::prepare(&agent, &platform).await?;
        let Some(mut term) = stop.run_until_cancelled(seat.take()).await else { break };
        let (fence, number) = (term.fence.clone(), term.number());
        agent.fence.lock().clone_from(&fence);
        tokio::select! {
            () = term.keep() => {}
            () = duty.serve(fence, number, stop) => term.release().await,
        }
        agent.observation.lock().take();
    }
    Ok(())
}

impl Agent {
    fn new(client: Client, device: Key) -> Self {
        // Its only write through this is the ledger, which goes by resourceVersion.
        let charge = Arc::new(Charge::new(Shard::default(), Fence::default()));
        Self {
            mailbox: Mailbox::new(&client, &device),
            cluster: Cluster { client, cache: Arc::new(Cache::new().0), charge },
            device,
            alarm: Arc::default(),
            fence: Mutex::new(Fence::closed()),
            runs: Mutex::default(),
            observation: Mutex::default(),
        }
    }

    /// Gives their platform.
    async fn await_orders(&self) -> String {
        let mut told = String::new();
        loop {
            let news = match self.mandate().await {
                Ok(Mandate::Act(orders)) => return orders.orders.platform,
                Ok(Mandate::Wait) => "the operator has yet to see the Device as it stands".to_owned(),
                Ok(Mandate::StandDown(why)) => why,
                Err(error) => error.to_string(),
            };
            if news != told {
                tracing::info!("leaving the device as it is: {news}");
                told = news;
            }
            self.rest(RETRY).await;
        }
    }

    /// Whether it was the alarm that ended it.
    async fn rest(&self, time: Duration) -> bool {
        tokio::time::timeout(time, self.alarm.notified()).await.is_ok()
    }

    fn readings(&self) -> Readings {
        Readings {
            is_leader: self.fence.lock().is_open(),
            runs: *self.runs.lock(),
            observations: self.observation.lock().iter().map(|it| (self.device.clone(), it.clone())).collect(),
            ..Readings::default()
        }
    }
}
