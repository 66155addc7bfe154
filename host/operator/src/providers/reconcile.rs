//! Brings one Provider's version in: fetch, verify, compile, preview, and only then switch.

use std::collections::HashMap;
use std::sync::Arc;
use std::time::{Duration, Instant};

use jiff::Timestamp;
use linecard_api::{ProviderSource, ProviderVersion, names};
use linecard_engine::Provider;
use linecard_sandbox::Component;
use linecard_supply::{Fault, Fetched, enlist, terms_of};
use parking_lot::Mutex;

use super::fetch::Fetcher;
use super::gate::{Gate, PREVIEW_LASTS};
use super::{Providers, Swap, serving};
use crate::Error;
use crate::cache::Key;
use crate::cluster::Cluster;
use crate::device::Devices;
use crate::queue::Next;
use crate::status::provider::{self as status, Standing};

const RETRY_PASSING_FAULT: Duration = Duration::from_secs(5);
const LONGEST_RETRY: Duration = Duration::from_mins(5);
const RETRY_WHILE_LOADING: Duration = Duration::from_secs(1);

type Object = linecard_api::Provider;

pub(crate) struct Controller {
    cluster: Cluster,
    devices: Arc<Devices>,
    providers: Arc<Providers>,
    namespace: String,
    memories: Mutex<HashMap<Key, Memory>>,
}

/// What one Provider's runs hand on to each other.
#[derive(Default)]
struct Memory {
    uid: String,
    offer: Option<Offer>,
    gate: Gate,
    /// The generation and the loaded digest that devices were last told of.
    announced: Option<(Option<i64>, Option<String>)>,
}

/// What the source last gave.
struct Offer {
    /// The spec, and the versions of the objects that it names.
    stamp: (String, Vec<Option<String>>),
    fetched: Result<Fetched, Fault>,
    /// When to ask again although the stamp is the same.
    expires: Option<Instant>,
    wait: Duration,
}

impl Controller {
    pub(crate) fn new(cluster: Cluster, devices: Arc<Devices>, providers: Arc<Providers>, namespace: String) -> Self {
        Self { cluster, devices, providers, namespace, memories: Mutex::default() }
    }

    pub(crate) async fn reconcile(self: Arc<Self>, key: Key) -> Next {
        let cache = &self.cluster.cache;
        cache.synced().await;
        cache.forget_lookups(&key);
        let memory = self.memories.lock().remove(&key);
        let Some(stored) = cache.read().providers.get(&key) else {
            cache.take_departed(&key).inspect(|departed| self.providers.clear_after(departed));
            self.providers.unloadable.write().remove(&key.name);
            if self.providers.loaded.write().remove(&key.name).is_some() || memory.is_some() {
                cache.wake_devices(|_| true);
            }
            return Ok(None);
        };
        let object = &stored.object;
        let fresh = || Memory { uid: object.uid().to_owned(), ..Memory::default() };
        let mut memory = memory.filter(|memory| memory.uid == object.uid()).unwrap_or_else(fresh);
        let fetcher =
            Fetcher { cluster: &self.cluster, providers: &self.providers, namespace: &self.namespace, reader: &key };
        let fault = stored.fault.as_ref().map(|problem| Fault::new("Invalid", problem));
        let next = Turn { controller: &self, object, fetcher, memory: &mut memory }.take(fault).await;
        self.memories.lock().insert(key.clone(), memory);
        next
    }
}

/// One run for one Provider.
struct Turn<'a> {
    controller: &'a Controller,
    object: &'a Object,
    fetcher: Fetcher<'a>,
    memory: &'a mut Memory,
}

impl Turn<'_> {
    async fn take(mut self, invalid: Option<Fault>) -> Next {
        let (Controller { cluster, namespace, providers, .. }, object) = (self.controller, self.object);
        let mut version = serving(object).cloned();
        let mut unloaded = self.load_serving().await.err();
        match version.as_ref().filter(|_| unloaded.is_some()) {
            Some(version) => providers.unloadable.write().insert(object.name().to_owned(), version.digest.clone()),
            None => providers.unloadable.write().remove(object.name()),
        };
        self.announce(version.as_ref());
        if !cluster.charge.leads_fleet() {
            self.unload_all_but(version.as_ref());
            return Ok(unloaded.map(|_| RETRY_PASSING_FAULT));
        }

        let standing = if object.is_terminating() {
            match self.gate(None).await {
                None => return Ok(Some(RETRY_WHILE_LOADING)),
                Some(Standing::Current) => {
                    cluster.sweep_copies(namespace, object, None).await?;
                    return cluster.set_finalizer(object, false).await.map(|()| None);
                }
                Some(held) => held,
            }
        } else {
            cluster.set_finalizer(object, true).await?;
            let successor = match invalid {
                Some(fault) => Err(fault),
                None => self.successor().await,
            };
            match successor {
                Err(fault) => Standing::Failed(fault),
                Ok(None) => Standing::Current,
                Ok(Some((fetched, next))) => {
                    let is_gated = version.as_ref().is_none_or(|version| needs_preview(version, &fetched));
                    let standing = if is_gated { self.gate(Some(&next)).await } else { Some(Standing::Current) };
                    let Some(standing) = standing else { return Ok(Some(RETRY_WHILE_LOADING)) };
                    if let Standing::Current = standing {
                        let source = cluster.preserve(namespace, object, &fetched).await?;
                        version = Some(describe(&fetched.component, source, self.stamp()));
                        self.install(next);
                        unloaded = None;
                    }
                    standing
                }
            }
        };
        let retry_loading = unloaded.as_ref().map(|_| RETRY_PASSING_FAULT);
        self.publish(version, unloaded, &standing).await?;
        let offer = self.memory.offer.as_ref().and_then(|offer| offer.expires).filter(|_| !object.is_terminating());
        let again = offer.map(|expires| expires.saturating_duration_since(Instant::now()));
        let preview_again = matches!(standing, Standing::Held(_)).then_some(PREVIEW_LASTS);
        Ok([retry_loading, again, preview_again].into_iter().flatten().min())
    }

    /// Makes sure that the version which status names is loaded, on the terms that the spec now gives.
    async fn load_serving(&mut self) -> Result<(), Fault> {
        let Some(version) = serving(self.object) else { return Ok(()) };
        let component = match self.loaded(&version.digest) {
            Some(provider) => provider.component().clone(),
            None => {
                let fetched = self.fetcher.fetch(&version.source, None).await?;
                fetched.check_digest(&version.digest)?;
                fetched.component
            }
        };
        // The terms that it was loaded on may be the very ones that were taken away.
        let enlisted = self.enlist(component, version.source.bundled.is_some());
        self.install(enlisted.inspect_err(|_| self.uninstall(&version.digest))?);
        Ok(())
    }

    /// What the source offers, unless that is what already serves.
    async fn successor(&mut self) -> Result<Option<(Fetched, Provider)>, Fault> {
        let (spec, stamp) = (&self.object.spec, self.stamp());
        let serving = serving(self.object).filter(|it| it.fetched_for == stamp);
        // A tag that is not polled stays where it was, even if what it named can no longer be had.
        if serving.is_some() && spec.source.oci.as_ref().is_some_and(|oci| oci.poll_interval.is_none()) {
            self.memory.offer = None;
            return Ok(None);
        }
        let fetched = self.offer(stamp).await?;
        spec.digest.iter().try_for_each(|pin| fetched.check_digest(pin))?;
        if serving.is_some_and(|version| {
            version.digest == fetched.component.digest() && self.loaded(&version.digest).is_some()
        }) {
            return Ok(None);
        }
        let next = self.enlist(fetched.component.clone(), fetched.is_bundled())?;
        Ok(Some((fetched, next)))
    }

    async fn offer(&mut self, stamp: String) -> Result<Fetched, Fault> {
        let source = &self.object.spec.source;
        let stamp = (stamp, self.fetcher.versions(source));
        let last = self.memory.offer.take().filter(|offer| offer.stamp == stamp);
        let offer = match last {
            Some(last) if last.expires.is_none_or(|expires| Instant::now() < expires) => last,
            last => {
                let fetched = self.fetcher.fetch(source, last.as_ref().and_then(|it| it.fetched.as_ref().ok())).await;
                let poll = source.oci.as_ref().and_then(|oci| Some(oci.poll_interval.as_ref()?.get()));
                let backoff =
                    last.map(|last| last.wait * 2).unwrap_or_default().clamp(RETRY_PASSING_FAULT, LONGEST_RETRY);
                let retry = fetched.as_ref().is_err_and(|fault| fault.passing).then_some(backoff);
                let expires = retry.into_iter().chain(poll).min().map(|wait| Instant::now() + wait);
                Offer { stamp, fetched, expires, wait: retry.unwrap_or_default() }
            }
        };
        self.memory.offer.insert(offer).fetched.clone()
    }

    /// Whether `to` may take over, or with None whether the Provider may go. None if that cannot be told yet.
    async fn gate(&mut self, to: Option<&Provider>) -> Option<Standing> {
        let Controller { providers, devices, .. } = self.controller;
        self.memory.gate.judge(providers, devices, self.object, to).await
    }

    async fn publish(
        &mut self,
        version: Option<ProviderVersion>,
        unloaded: Option<Fault>,
        standing: &Standing,
    ) -> Result<(), Error> {
        let (Controller { cluster, namespace, .. }, object) = (self.controller, self.object);
        let served = self.served(version.as_ref());
        let status = status::status(object, version.clone(), unloaded.as_ref(), standing, &served, Timestamp::now());
        cluster.set_status(object, &status).await?;
        self.unload_all_but(version.as_ref());
        self.announce(version.as_ref());
        cluster.announce(object, status::notices(object.status.as_ref(), &status)).await;
        cluster.sweep_copies(namespace, object, version.as_ref().map(|version| &version.source)).await
    }

    /// The devices on which `version` wins the platform or a family.
    fn served(&self, version: Option<&ProviderVersion>) -> Vec<Key> {
        let Some(ours) = version.and_then(|version| self.loaded(&version.digest)) else { return Vec::new() };
        let providers = &self.controller.providers;
        let devices: Vec<_> = providers.cache.read().devices.all().map(|stored| stored.object.clone()).collect();
        let swap = Swap { name: self.object.name(), to: Some(&ours) };
        let serves = |lineup: linecard_engine::Lineup| lineup.providers().any(|provider| provider.is(&ours));
        devices
            .iter()
            .filter(|it| providers.lineup_after(it, Some(swap)).is_ok_and(serves))
            .map(|it| Key::of(it))
            .collect()
    }

    /// Runs the devices again if the code or the terms that they get may have changed.
    fn announce(&mut self, version: Option<&ProviderVersion>) {
        let loaded = version.filter(|version| self.loaded(&version.digest).is_some()).map(|it| it.digest.clone());
        let now = (self.object.metadata.generation, loaded);
        if self.memory.announced.replace(now.clone()) != Some(now) {
            // An approval may be for any platform's code, and a new version for another platform than the last.
            let platforms: Vec<_> = serving(self.object).into_iter().chain(version).map(|it| &it.platform).collect();
            let everywhere = !self.object.spec.approved_digests.is_empty();
            self.controller
                .cluster
                .cache
                .wake_devices(|device| everywhere || platforms.contains(&&device.spec.platform));
        }
    }

    fn loaded(&self, digest: &str) -> Option<Provider> {
        let loaded = self.controller.providers.loaded.read();
        loaded.get(self.object.name())?.iter().find(|provider| provider.digest() == digest).cloned()
    }

    fn install(&self, provider: Provider) {
        let mut loaded = self.controller.providers.loaded.write();
        let versions = loaded.entry(self.object.name().to_owned()).or_default();
        versions.retain(|other| other.digest() != provider.digest());
        versions.push(provider);
    }

    fn unload_all_but(&self, version: Option<&ProviderVersion>) {
        if let Some(loaded) = self.controller.providers.loaded.write().get_mut(self.object.name()) {
            loaded.retain(|provider| version.is_some_and(|version| version.digest == provider.digest()));
        }
    }

    fn uninstall(&self, digest: &str) {
        if let Some(versions) = self.controller.providers.loaded.write().get_mut(self.object.name()) {
            versions.retain(|provider| provider.digest() != digest);
        }
    }

    fn enlist(&self, component: Component, is_bundled: bool) -> Result<Provider, Fault> {
        let spec = &self.object.spec;
        let terms = terms_of(spec, &component, is_bundled);
        let known = self.loaded(component.digest());
        if let Some(known) = known.filter(|known| *known.terms() == terms && known.priority() == spec.priority) {
            return Ok(known);
        }
        enlist(self.object.name(), spec, component, is_bundled)
    }

    /// Changes when the spec asks for other bytes, or a sync asks for them again.
    fn stamp(&self) -> String {
        let spec = &self.object.spec;
        let asked = serde_json::json!([spec.source, spec.digest, self.object.annotation(names::SYNC_ANNOTATION)]);
        linecard_intent::digest([asked.to_string()])
    }
}

/// Bundled code has no earlier version to stand by after an upgrade, so the engine holds each device instead.
fn needs_preview(serving: &ProviderVersion, fetched: &Fetched) -> bool {
    serving.digest != fetched.component.digest() && !(serving.source.bundled.is_some() && fetched.is_bundled())
}

fn describe(component: &Component, source: ProviderSource, fetched_for: String) -> ProviderVersion {
    let description = component.description();
    ProviderVersion {
        digest: component.digest().to_owned(),
        name: description.name.clone(),
        version: description.version.clone(),
        platform: description.platform.clone(),
        family_writer: description.role == linecard_sandbox::Role::FamilyWriter,
        families: description.families.iter().map(|family| family.name.clone()).collect(),
        grants_asked: description.read_grants.iter().cloned().collect(),
        source,
        fetched_for,
    }
}
