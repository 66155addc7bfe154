//! The Secret that holds an agent's orders, and the ConfigMap that holds its answer.

use std::collections::BTreeMap;
use std::pin::pin;
use std::sync::Arc;

use futures::StreamExt;
use k8s_openapi::api::coordination::v1::Lease;
use k8s_openapi::api::core::v1::{ConfigMap, Secret};
use k8s_openapi::{ByteString, Resource as _};
use kube::api::Patch;
use kube::runtime::{WatchStreamExt, watcher};
use kube::{Api, Client};
use linecard_api::names;
use serde_json::json;
use tokio::sync::Notify;

use crate::Error;
use crate::cache::Key;

/// A Secret of any other type is not ours to write, whatever its name.
pub(super) const SECRET_TYPE: &str = "linecard.dev/agent-orders";
const ORDERS: &str = "orders";
const HEARD: &str = "heard";
const ANSWER: &str = "answer";

#[derive(Clone)]
pub(crate) struct Mailbox {
    client: Client,
    namespace: String,
    pub(crate) name: String,
}

/// What the Secret holds.
#[derive(Clone, Default, PartialEq, Eq)]
pub(crate) struct Slip {
    /// Empty when the agent is to stand down.
    pub(crate) orders: Vec<u8>,
    /// The digest of the last answer that told of a write and has been dealt with.
    pub(crate) heard: String,
}

impl Mailbox {
    pub(crate) fn new(client: &Client, device: &Key) -> Self {
        Self { client: client.clone(), namespace: device.namespace.clone(), name: names::agent(&device.name) }
    }

    pub(crate) async fn slip(&self) -> Result<Slip, Error> {
        let secret = self.secrets().get(&self.name).await.map_err(Error::api("read", Secret::KIND, &self.name))?;
        if secret.type_.as_deref() != Some(SECRET_TYPE) {
            return Err(Error::NotOrders(self.name.clone()));
        }
        let mut data = secret.data.unwrap_or_default();
        let mut take = |key| data.remove(key).unwrap_or_default().0;
        Ok(Slip { orders: take(ORDERS), heard: String::from_utf8_lossy(&take(HEARD)).into_owned() })
    }

    pub(crate) async fn leave(&self, Slip { orders, heard }: Slip) -> Result<(), Error> {
        let data = json!({ ORDERS: ByteString(orders), HEARD: ByteString(heard.into_bytes()) });
        // The type cannot be changed, so this fails on a namesake.
        let patch = Patch::Merge(json!({ "type": SECRET_TYPE, "data": data }));
        let written = self.secrets().patch(&self.name, &Default::default(), &patch).await;
        written.map(drop).map_err(Error::api("write", Secret::KIND, &self.name))
    }

    pub(crate) async fn heartbeat(&self) -> Result<Option<Lease>, Error> {
        let leases = Api::namespaced(self.client.clone(), &self.namespace);
        leases.get_opt(&self.name).await.map_err(Error::api("read", Lease::KIND, &self.name))
    }

    pub(crate) fn answer_key(&self) -> Key {
        Key::new(ConfigMap::KIND, &self.namespace, &self.name)
    }

    pub(super) async fn answer(&self, text: &str) -> Result<(), Error> {
        let api = Api::<ConfigMap>::namespaced(self.client.clone(), &self.namespace);
        let current = api.get(&self.name).await.map_err(Error::api("read", ConfigMap::KIND, &self.name))?;
        if answer_in(&current) == Some(text) {
            return Ok(());
        }
        let patch = Patch::Merge(json!({ "data": BTreeMap::from([(ANSWER, text)]) }));
        let written = api.patch(&self.name, &Default::default(), &patch).await;
        written.map(drop).map_err(Error::api("write", ConfigMap::KIND, &self.name))
    }

    pub(super) async fn ring_on_orders(self, alarm: Arc<Notify>) {
        let config = watcher::Config::default().fields(&format!("metadata.name={}", self.name));
        let mut events = pin!(watcher(self.secrets(), config).default_backoff().touched_objects());
        // Whoever reads the orders tells of any trouble with the API server.
        while let Some(event) = events.next().await {
            event.iter().for_each(|_| alarm.notify_one());
        }
    }

    fn secrets(&self) -> Api<Secret> {
        Api::namespaced(self.client.clone(), &self.namespace)
    }
}

pub(crate) fn answer_in(config_map: &ConfigMap) -> Option<&str> {
    config_map.data.as_ref()?.get(ANSWER).map(String::as_str)
}
