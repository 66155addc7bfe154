//! Which providers serve a device, and which may change one that is in sync.
//!
//! A Provider's `status.serving` decides. This is only the code behind it, which `reconcile` loads
//! before status names it, so a swap is one status write and no run ever waits for a compiler.

mod copies;
mod fetch;
mod gate;
mod preview;
mod reconcile;

use std::collections::{BTreeSet, HashMap, HashSet};
use std::sync::Arc;
use std::time::{Duration, Instant};

use linecard_api::{Device, DeviceSpec, Promotion, ProviderSpec, ProviderVersion};
use linecard_engine::{Approval, Lineup, LineupError, Provider};
use linecard_sandbox::Sandbox;
use parking_lot::{Mutex, RwLock};

pub(crate) use self::reconcile::Controller;
use crate::Error;
use crate::cache::{Cache, Key};

/// Time enough for every device to have the run that a swap starts.
const CLEARANCE_LASTS: Duration = Duration::from_mins(30);

type LoadError = Box<dyn std::error::Error + Send + Sync>;

#[derive(Debug, thiserror::Error)]
pub(crate) enum Unserved {
    /// This replica has not yet tried.
    #[error("a Provider that serves this device is being loaded")]
    Loading,
    #[error("Provider/{0} serves this device and is not loaded; no other code stands in for it")]
    Waiting(String),
    #[error(transparent)]
    Lineup(#[from] LineupError),
}

pub(crate) struct Providers {
    sandbox: Sandbox,
    cache: Arc<Cache>,
    bundled: Vec<Provider>,
    /// By the name of the Provider object: the version that serves and, during a swap, the next.
    loaded: RwLock<HashMap<String, Vec<Provider>>>,
    /// For each Provider, the version that status names and that could not be loaded.
    unloadable: RwLock<HashMap<String, String>>,
    clearances: Mutex<Vec<Clearance>>,
    /// By platform, with its candidates. Devices share it, as each keeps its lineup between runs.
    last_lineups: Mutex<HashMap<String, (Vec<Provider>, Lineup)>>,
}

/// Devices that these components were shown not to change, or were allowed to.
struct Clearance {
    digests: BTreeSet<String>,
    devices: HashSet<Key>,
    given: Instant,
}

/// One Provider as it would be after a swap: with another version, or gone.
#[derive(Clone, Copy)]
struct Swap<'a> {
    name: &'a str,
    to: Option<&'a Provider>,
}

impl Providers {
    pub(crate) async fn load(cache: Arc<Cache>) -> Result<Self, Error> {
        let (sandbox, bundled) = load_bundled(|_| true).await.map_err(Error::Providers)?;
        Ok(Self {
            sandbox,
            cache,
            bundled,
            loaded: RwLock::default(),
            unloadable: RwLock::default(),
            clearances: Mutex::default(),
            last_lineups: Mutex::default(),
        })
    }

    pub(crate) fn lineup(&self, device: &Device) -> Result<Lineup, Unserved> {
        self.lineup_after(device, None)
    }

    pub(crate) fn platforms(&self) -> BTreeSet<String> {
        let loaded = self.loaded.read();
        let providers = self.bundled.iter().chain(loaded.values().flatten());
        providers.map(|it| it.component().description().platform.clone()).collect()
    }

    /// A switch fetches its script before it says which Device it is, so no selector can choose the provider.
    pub(crate) fn for_first_boot(&self, platform: &str) -> Option<Provider> {
        let anyone = Device::new("", "", DeviceSpec { platform: platform.to_owned(), ..DeviceSpec::default() });
        Some(self.lineup(&anyone).ok()?.platform().clone()).filter(|it| it.component().exports().bootstrap)
    }

    /// Whether an agent, which has only the bundled code on its usual terms, would serve the device alike.
    pub(crate) fn is_as_bundled(&self, provider: &Provider) -> bool {
        self.bundled.iter().any(|it| it.digest() == provider.digest() && it.terms() == provider.terms())
    }

    /// Whether any provider has this family, for whichever platform.
    pub(crate) fn have_family(&self, name: &str) -> bool {
        let loaded = self.loaded.read();
        let providers = self.bundled.iter().chain(loaded.values().flatten());
        providers.flat_map(|it| &it.component().description().families).any(|family| family.name == name)
    }

    /// Any other provider must first show that it changes nothing on this device.
    pub(crate) fn approval(&self, device: &Device) -> Approval {
        let mut digests = BTreeSet::new();
        for provider in self.cache.read().providers.all().map(|stored| &stored.object) {
            digests.extend(provider.spec.approved_digests.iter().cloned());
            let serving = serving(provider).filter(|_| provider.spec.promotion == Promotion::Immediate);
            digests.extend(serving.map(|version| version.digest.clone()));
        }
        let key = Key::of(device);
        let mut clearances = self.clearances.lock();
        clearances.retain(|clearance| clearance.given.elapsed() < CLEARANCE_LASTS);
        digests.extend(clearances.iter().filter(|it| it.devices.contains(&key)).flat_map(|it| it.digests.clone()));
        Approval::Digests(digests)
    }

    fn lineup_after(&self, device: &Device, swap: Option<Swap>) -> Result<Lineup, Unserved> {
        let candidates = self.candidates(device, self.cache.read().providers.all().map(|it| &it.object), swap)?;
        let platform = &device.spec.platform;
        Ok(if swap.is_some() { Lineup::assemble(platform, candidates)? } else { self.shared(platform, candidates)? })
    }

    /// `objects` come in the order of their names, which breaks a tie in priority.
    fn candidates<'a>(
        &self,
        device: &Device,
        objects: impl IntoIterator<Item = &'a Arc<linecard_api::Provider>>,
        swap: Option<Swap>,
    ) -> Result<Vec<Provider>, Unserved> {
        let (mut candidates, loaded) = (self.bundled.clone(), self.loaded.read());
        for object in objects {
            if !object.spec.device_selector.matches(device.labels()) {
                continue;
            }
            if let Some(swap) = swap.filter(|swap| swap.name == object.name()) {
                candidates.extend(swap.to.cloned());
            } else if let Some(version) = serving(object).filter(|version| version.platform == device.spec.platform) {
                let found = loaded.get(object.name()).into_iter().flatten().find(|it| it.digest() == version.digest);
                let has_failed = self.unloadable.read().get(object.name()) == Some(&version.digest);
                let missing =
                    || if has_failed { Unserved::Waiting(object.name().to_owned()) } else { Unserved::Loading };
                candidates.push(found.cloned().ok_or_else(missing)?);
            }
        }
        Ok(candidates)
    }

    fn shared(&self, platform: &str, candidates: Vec<Provider>) -> Result<Lineup, LineupError> {
        let mut last_lineups = self.last_lineups.lock();
        if let Some((last, lineup)) = last_lineups.get(platform)
            && last.len() == candidates.len()
            && last.iter().zip(&candidates).all(|(last, candidate)| last.is(candidate))
        {
            return Ok(lineup.clone());
        }
        let lineup = Lineup::assemble(platform, candidates.clone())?;
        last_lineups.insert(platform.to_owned(), (candidates, lineup.clone()));
        Ok(lineup)
    }

    /// A Provider's approvals go with it, and only the leader of shard 0 has judged its deletion.
    fn clear_after(&self, departed: &Arc<linecard_api::Provider>) {
        let spec = &departed.spec;
        let mut objects: Vec<_> = self.cache.read().providers.all().map(|stored| stored.object.clone()).collect();
        objects.insert(objects.partition_point(|it| it.name() < departed.name()), departed.clone());
        let devices: Vec<_> = self.cache.read().devices.all().map(|stored| stored.object.clone()).collect();
        let mut cleared: HashMap<BTreeSet<String>, HashSet<Key>> = HashMap::new();
        for device in devices.iter().filter(|device| spec.device_selector.matches(device.labels())) {
            let (Ok(before), Ok(after)) = (self.candidates(device, &objects, None), self.lineup(device)) else {
                continue;
            };
            let before = Lineup::assemble(&device.spec.platform, before).ok();
            let mut heirs = newcomers(before.as_ref(), &after);
            heirs.retain(|heir| spec.promotion == Promotion::Immediate || spec.approved_digests.contains(heir));
            cleared.entry(heirs).or_default().insert(Key::of(device));
        }
        cleared.into_iter().for_each(|(digests, devices)| self.clear(digests, devices));
    }

    fn clear(&self, digests: BTreeSet<String>, devices: HashSet<Key>) {
        self.clearances.lock().push(Clearance { digests, devices, given: Instant::now() });
    }
}

/// The components that serve a family `after` that another served `before`.
fn newcomers(before: Option<&Lineup>, after: &Lineup) -> BTreeSet<String> {
    let digest = |lineup: &Lineup, family| lineup.provider_of(family).map(Provider::digest).map(str::to_owned);
    let is_new = |family, new: &String| before.and_then(|before| digest(before, family)).as_ref() != Some(new);
    after.schemas().filter_map(|(family, _)| digest(after, family).filter(|new| is_new(family, new))).collect()
}

fn serving(provider: &linecard_api::Provider) -> Option<&ProviderVersion> {
    provider.status.as_ref()?.serving.as_ref()
}

pub(crate) async fn load_bundled(is_wanted: impl Fn(&str) -> bool) -> Result<(Sandbox, Vec<Provider>), LoadError> {
    let sandbox = Sandbox::new(linecard_toolchain::tool_cache().map(|cache| cache.join("code")))?;
    let mut providers = Vec::new();
    for bundled in linecard_bundled::providers()?.into_iter().filter(|it| is_wanted(it.name)) {
        let component = sandbox.load(bundled.bytes).await?;
        providers.push(linecard_supply::enlist(bundled.name, &ProviderSpec::default(), component, true)?);
    }
    Ok((sandbox, providers))
}
