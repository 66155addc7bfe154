//! The watches that fill the cache. Each of Linecard's kinds is watched for as long as its CRD is installed.

use std::collections::{BTreeMap, BTreeSet};
use std::fmt::Debug;
use std::pin::pin;
use std::sync::Arc;
use std::time::Duration;

use futures::StreamExt;
use k8s_openapi::NamespaceResourceScope;
use k8s_openapi::Resource as _;
use k8s_openapi::api::core::v1::{ConfigMap, Secret};
use k8s_openapi::apiextensions_apiserver::pkg::apis::apiextensions::v1::CustomResourceDefinition;
use k8s_openapi::apimachinery::pkg::apis::meta::v1::ObjectMeta;
use kube::api::{ApiResource, DynamicObject, PartialObjectMeta};
use kube::core::DynamicResourceScope;
use kube::runtime::watcher::{self, Event};
use kube::runtime::{WatchStreamExt, watcher as watch_api};
use kube::{Api, Client, Resource};
use linecard_api::fabric::WrittenSpec;
use linecard_api::{
    BundleSpec, ConfigSpec, DefaultsSpec, DeviceGroupSpec, DeviceSpec, InterfaceGroupSpec, Kind, OperationSpec,
    ProviderSpec, Role, RolloutSpec, TemplateSpec, names,
};
use serde::de::DeserializeOwned;
use tokio::sync::watch::{Receiver, Sender};
use tokio::task::JoinSet;

use super::reach::{Cached, Watched};
use super::{Cache, Definition, Definitions, Listing, Stored, Stub};
use crate::cluster::resource;

const RETRY_FORBIDDEN: Duration = Duration::from_secs(30);

/// None until the CRDs have been listed.
type Defined = Option<Definitions>;

/// From what a watch gives to what the cache keeps.
type Reader<K, T> = fn(&'static Kind, K) -> T;

/// The namespaces that the operator looks after.
#[derive(Clone)]
pub(crate) struct Scope {
    /// All of them, if this is empty.
    pub(crate) namespaces: BTreeSet<String>,
    /// Its own, where Providers have their ConfigMaps and Secrets.
    pub(crate) home: String,
}

impl Scope {
    fn listings(&self, kind: &'static str, more: Option<&String>) -> BTreeSet<Listing> {
        match self.namespaces.is_empty() {
            true => [Listing::everywhere(kind)].into(),
            false => {
                let within =
                    |it: &String| Listing { kind, namespace: Some(it.clone()), is_dispensable: *it != self.home };
                self.namespaces.iter().chain(more).map(within).collect()
            }
        }
    }
}

/// Starts every watch. They end when the set is dropped.
pub(crate) fn watch(client: &Client, cache: &Arc<Cache>, scope: &Scope) -> JoinSet<()> {
    let definitions = Sender::default();
    let mut watches = Watches { client, cache, scope, definitions: definitions.subscribe(), tasks: JoinSet::new() };
    watches.tasks.spawn(follow_definitions(client.clone(), cache.clone(), definitions));
    watches.kinds::<DeviceSpec>();
    watches.kinds::<ConfigSpec>();
    watches.kinds::<BundleSpec>();
    watches.kinds::<DefaultsSpec>();
    watches.kinds::<DeviceGroupSpec>();
    watches.kinds::<InterfaceGroupSpec>();
    watches.kinds::<TemplateSpec>();
    watches.kinds::<ProviderSpec>();
    watches.kinds::<OperationSpec>();
    watches.kinds::<RolloutSpec>();
    watches.kinds::<WrittenSpec>();
    [Role::Ledger, Role::Revision, Role::ApplyLog].into_iter().for_each(|role| watches.stubs(role));
    let readable = watcher::Config::default().labels(&format!("{}=true", names::READABLE_LABEL));
    watches.built_in(Secret::KIND, readable, |it: Secret| Secret { metadata: essentials(it.metadata), ..it });
    watches.built_in(ConfigMap::KIND, watcher::Config::default(), |it: ConfigMap| ConfigMap {
        metadata: essentials(it.metadata),
        data: it.data,
        ..ConfigMap::default()
    });
    watches.tasks
}

fn essentials(metadata: ObjectMeta) -> ObjectMeta {
    ObjectMeta { managed_fields: None, annotations: None, ..metadata }
}

struct Watches<'a> {
    client: &'a Client,
    cache: &'a Arc<Cache>,
    scope: &'a Scope,
    definitions: Receiver<Defined>,
    tasks: JoinSet<()>,
}

impl Watches<'_> {
    fn built_in<K>(&mut self, kind: &'static str, config: watcher::Config, trim: fn(K) -> K)
    where
        K: Watched + Resource<DynamicType = (), Scope = NamespaceResourceScope> + Clone + DeserializeOwned + Debug,
    {
        for listing in self.scope.listings(kind, Some(&self.scope.home)) {
            self.cache.set_listed(&listing, false);
            let (client, cache, config) = (self.client.clone(), self.cache.clone(), config.clone());
            let api = match &listing.namespace {
                Some(namespace) => Api::namespaced(client, namespace),
                None => Api::all(client),
            };
            self.tasks.spawn(async move { follow(&cache, &listing, api, config, trim).await });
        }
    }

    fn kinds<S: Cached>(&mut self) {
        self.role(S::ROLE, Stored::<S>::read);
    }

    fn stubs(&mut self, role: Role) {
        self.role(role, |kind, it: PartialObjectMeta<DynamicObject>| Stub::of(kind, &it.metadata));
    }

    fn role<K, T: Watched>(&mut self, role: Role, read: Reader<K, T>)
    where
        K: Resource<DynamicType = ApiResource, Scope = DynamicResourceScope>,
        K: Clone + DeserializeOwned + Debug + Send + 'static,
    {
        for kind in role.kinds() {
            let listings = match kind.is_namespaced() {
                true => self.scope.listings(kind.name, None),
                false => [Listing::everywhere(kind.name)].into(),
            };
            for listing in listings {
                self.cache.set_listed(&listing, false);
                let api = match &listing.namespace {
                    Some(namespace) => Api::namespaced_with(self.client.clone(), namespace, &resource(kind)),
                    None => Api::all_with(self.client.clone(), &resource(kind)),
                };
                let (cache, definitions) = (self.cache.clone(), self.definitions.clone());
                self.tasks.spawn(follow_while_defined(cache, (kind, listing), (api, read), definitions));
            }
        }
    }
}

async fn follow_while_defined<K, T>(
    cache: Arc<Cache>,
    (kind, listing): (&'static Kind, Listing),
    (api, read): (Api<K>, Reader<K, T>),
    mut definitions: Receiver<Defined>,
) where
    K: Resource + Clone + DeserializeOwned + Debug + Send + 'static,
    T: Watched,
{
    let is = |defined: bool| move |all: &Defined| all.as_ref().is_some_and(|it| it.get(kind).is_some() == defined);
    loop {
        let while_defined = {
            let mut definitions = definitions.clone();
            let (cache, listing, api) = (&cache, &listing, api.clone());
            async move {
                if definitions.wait_for(is(true)).await.is_ok() {
                    cache.set_listed(listing, false);
                    follow(cache, listing, api, watcher::Config::default(), |it| read(kind, it)).await;
                }
            }
        };
        tokio::select! {
            () = while_defined => return,
            () = async { drop(definitions.wait_for(is(false)).await) } => {}
        }
        cache.relist::<T>(&listing, Vec::new());
        if definitions.wait_for(is(true)).await.is_err() {
            return;
        }
        tracing::info!("the CRD of {} has been installed", kind.name);
    }
}

async fn follow<K, T>(cache: &Cache, listing: &Listing, api: Api<K>, config: watcher::Config, read: impl Fn(K) -> T)
where
    K: Resource + Clone + DeserializeOwned + Debug + Send + 'static,
    T: Watched,
{
    let start = || watch_api(api.clone(), config.clone()).default_backoff();
    let mut events = pin!(start());
    let (mut listed, kind) = (Vec::new(), listing.kind);
    while let Some(event) = events.next().await {
        match event {
            Ok(Event::Init) => listed.clear(),
            Ok(Event::InitApply(object)) => listed.push(read(object)),
            Ok(Event::InitDone) => cache.relist(listing, std::mem::take(&mut listed)),
            Ok(Event::Apply(object)) => cache.apply(read(object)),
            Ok(Event::Delete(object)) => cache.delete(&read(object)),
            // A CRD is listed a moment before it is served, and may never be if its names clash with another's.
            Err(watcher::Error::InitialListFailed(kube::Error::Api(status))) if status.code == 404 => {
                cache.set_listed(listing, true);
            }
            Err(
                watcher::Error::InitialListFailed(kube::Error::Api(status))
                | watcher::Error::WatchStartFailed(kube::Error::Api(status)),
            ) if status.code == 403 && listing.is_dispensable => {
                tracing::warn!("cannot watch {kind}, so its namespace is not served: {}", status.message);
                cache.do_without(listing);
                tokio::time::sleep(RETRY_FORBIDDEN).await;
                // A watch that is only resumed never says that it has caught up.
                events.set(start());
            }
            Err(watcher::Error::WatchError(status)) if status.code == 410 => tracing::debug!("listing {kind} again"),
            Err(error) => tracing::warn!("cannot watch {kind}: {error}"),
        }
    }
}

async fn follow_definitions(client: Client, cache: Arc<Cache>, definitions: Sender<Defined>) {
    let api = Api::<PartialObjectMeta<CustomResourceDefinition>>::all(client);
    let mut events = pin!(watch_api(api, watcher::Config::default()).default_backoff());
    let ours = |crd: &ObjectMeta| Kind::all().find(|kind| crd.name.as_ref() == Some(&kind.crd_name()));
    let entry = |crd: &ObjectMeta| {
        let state = if crd.deletion_timestamp.is_some() { Definition::Terminating } else { Definition::Installed };
        ours(crd).map(|kind| (kind, state))
    };
    let mut known = BTreeMap::new();
    while let Some(event) = events.next().await {
        match &event {
            Ok(Event::Init) => known.clear(),
            Ok(Event::InitApply(crd) | Event::Apply(crd)) => known.extend(entry(&crd.metadata)),
            Ok(Event::Delete(crd)) => known.retain(|kind, _| Some(*kind) != ours(&crd.metadata)),
            Ok(Event::InitDone) => {}
            Err(error) => tracing::warn!("cannot watch CustomResourceDefinitions: {error}"),
        }
        if matches!(event, Ok(Event::InitDone | Event::Apply(_) | Event::Delete(_))) {
            let listed = Definitions::new(known.clone());
            cache.world.write().definitions = listed.clone();
            definitions.send_replace(Some(listed));
        }
    }
}
