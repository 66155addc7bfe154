//! Standing by, taking over, and standing by again.

use std::collections::HashMap;
use std::sync::Arc;
use std::time::{Duration, Instant};

use k8s_openapi::Resource as _;
use k8s_openapi::api::coordination::v1::Lease;
use k8s_openapi::apimachinery::pkg::apis::meta::v1::ObjectMeta;
use kube::api::{DeleteParams, ListParams, Preconditions};
use kube::{Api, ResourceExt};
use linecard_engine::Fence;
use tokio::task::JoinSet;
use tokio_util::sync::CancellationToken;

use super::Shard;
use crate::cache::Scope;
use crate::cluster::Cluster;
use crate::device::Devices;
use crate::lease::{Holding, Seat, Vigil};
use crate::{Error, cache};

const COUNT_LABEL: &str = "linecard.dev/shards";
const LOOK: Duration = Duration::from_secs(1);

pub(crate) struct Tenure {
    seat: Seat,
    scope: Scope,
    cluster: Cluster,
    devices: Arc<Devices>,
}

impl Tenure {
    pub(crate) fn new(cluster: Cluster, devices: Arc<Devices>, scope: Scope, duration: Duration) -> Self {
        let Shard { index, count } = cluster.charge.shard;
        let metadata = ObjectMeta {
            name: Some(format!("linecard-shard-{index}-of-{count}")),
            labels: Some([(COUNT_LABEL.to_owned(), count.to_string())].into()),
            ..ObjectMeta::default()
        };
        let seat = Seat { api: Api::namespaced(cluster.client.clone(), &scope.home), metadata, duration };
        Self { seat, scope, cluster, devices }
    }

    /// Holds the Lease whenever it can, and hands it back once `idle` says that no run is left.
    pub(crate) async fn serve(&self, mut watches: JoinSet<()>, idle: &CancellationToken) {
        let mut is_cache_fresh = true;
        while let Some(mut term) = idle.run_until_cancelled(self.seat.take()).await {
            let (fence, was_awaited) = (term.fence.clone(), term.was_awaited);
            let lead = async {
                if self.outlast_other_counts(&fence).await || was_awaited || !is_cache_fresh {
                    // A watch that lags would have us write older intent than the last leader did.
                    watches.shutdown().await;
                    watches = cache::watch(&self.cluster.client, &self.cluster.cache, &self.scope);
                    self.cluster.cache.synced().await;
                }
                self.devices.note_serials();
                self.cluster.charge.begin(fence);
                self.cluster.cache.wake_all();
                tracing::info!("leading");
                std::future::pending().await
            };
            tokio::select! {
                () = term.keep() => {}
                () = lead => {}
                () = idle.cancelled() => return term.release().await,
            }
            is_cache_fresh = false;
            self.cluster.cache.wake_devices(|_| true);
        }
    }

    /// Under another number of shards our devices are someone else's. Each side takes its Lease before it looks at the
    /// other's, so they cannot both miss each other. Says whether there was anyone to wait for.
    async fn outlast_other_counts(&self, fence: &Fence) -> bool {
        let (mut vigils, mut told, mut was_awaited) = (HashMap::new(), String::new(), false);
        loop {
            let news = match self.rival(&mut vigils, fence).await {
                Ok(None) => return was_awaited || !vigils.is_empty(),
                Ok(Some(name)) => format!("standing by while Lease/{name} is held, as it counts the shards otherwise"),
                Err(error) => error.to_string(),
            };
            if news != told {
                tracing::info!("{news}");
            }
            (told, was_awaited) = (news, true);
            tokio::time::sleep(LOOK).await;
        }
    }

    /// Deletes those that are over, so that no later leader waits for them.
    async fn rival(&self, vigils: &mut HashMap<String, Vigil>, fence: &Fence) -> Result<Option<String>, Error> {
        let others = format!("{COUNT_LABEL},{COUNT_LABEL}!={}", self.cluster.charge.shard.count);
        let leases = self.seat.api.list(&ListParams::default().labels(&others)).await;
        let mut rival = None;
        for lease in leases.map_err(Error::api("list", Lease::KIND, &others))? {
            let name = lease.name_any();
            match vigils.entry(name.clone()).or_default().look(Some(&lease), Instant::now()) {
                Holding::Held(_) => rival = Some(name),
                Holding::Free | Holding::Lapsed(_) => {
                    let unchanged = Preconditions { uid: None, resource_version: lease.resource_version() };
                    let deleted = self.seat.api.delete(&name, &DeleteParams::default().preconditions(unchanged)).await;
                    deleted.map_err(Error::api("delete", Lease::KIND, &name))?;
                }
            }
        }
        // This includes any that another leader has deleted.
        if rival.is_none() && vigils.values_mut().any(|vigil| vigil.look(None, Instant::now()) != Holding::Free) {
            fence.note_seized(Duration::MAX);
        }
        Ok(rival)
    }
}
