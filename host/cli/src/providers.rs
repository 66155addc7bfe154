//! Where the CLI gets its providers: its own bundle, `--provider`, and Provider manifests.

mod args;
mod objects;

use std::collections::BTreeMap;

use linecard_api::{Device, ProviderSpec, Selector};
use linecard_engine::{Lineup, LineupError, Provider};
use linecard_sandbox::Sandbox;
use linecard_supply::{Fault, enlist};

pub(crate) use self::args::{Args, Named, RegistryArgs, TermsArgs, TrustArgs, component_file};
use self::objects::Listed;
use crate::diagnostics::{Diagnostics, Place};
use crate::input::Inventory;

/// A provider named on the command line beats every other.
const COMMAND_LINE_PRIORITY: i32 = i32::MAX;

pub(crate) struct Providers {
    pub(crate) sandbox: Sandbox,
    /// Each has the name of its platform, and is compiled only when a device needs it.
    bundled: BTreeMap<&'static str, Option<Provider>>,
    added: Vec<Added>,
}

struct Added {
    provider: Provider,
    selector: Selector,
    place: Place,
}

pub(crate) fn sandbox() -> anyhow::Result<Sandbox> {
    let cache = linecard_toolchain::tool_cache().map(|cache| cache.join("code"));
    // The cache only saves time, so a home that cannot be written is no reason to stop.
    Ok(Sandbox::new(cache).or_else(|_| Sandbox::new(None))?)
}

impl Providers {
    pub(crate) async fn new(args: &Args) -> anyhow::Result<Self> {
        let bundled = match linecard_bundled::providers() {
            Err(_) if !args.providers.is_empty() => Vec::new(),
            bundled => bundled?,
        };
        let bundled = bundled.iter().map(|bundled| (bundled.name, None)).collect();
        let mut providers = Self { sandbox: sandbox()?, bundled, added: Vec::new() };
        let spec = ProviderSpec { priority: COMMAND_LINE_PRIORITY, ..args.terms.spec()? };
        for (named, fetched) in args.providers.iter().zip(args.trust.fetch(&providers.sandbox, &args.providers).await?)
        {
            let (name, is_bundled) = (fetched.component.description().name.clone(), fetched.is_bundled());
            let provider = enlist(&name, &spec, fetched.component, is_bundled)?;
            providers.added.push(Added { provider, selector: Selector::default(), place: Place::file(named) });
        }
        Ok(providers)
    }

    /// Loads the Providers among the manifests. There is no earlier version, so there is nothing to preview.
    pub(crate) async fn add_listed(&mut self, inventory: &Inventory, namespace: &str, diagnostics: &mut Diagnostics) {
        for object in inventory.providers.values() {
            let spec = &object.spec;
            let loading = async {
                let objects = Listed { inventory, namespace };
                let fetched = linecard_supply::fetch(&self.sandbox, &objects, &spec.source, None).await?;
                spec.digest.iter().try_for_each(|pin| fetched.check_digest(pin))?;
                enlist(object.name(), spec, fetched.component.clone(), fetched.is_bundled())
            };
            let place = inventory.place(object, "spec.source");
            match loading.await {
                Ok(provider) => self.added.push(Added { provider, selector: spec.device_selector.clone(), place }),
                Err(fault) => diagnostics.error(place, fault),
            }
        }
    }

    /// The last that was named on the command line.
    pub(crate) fn last_named(&self) -> Option<&Provider> {
        self.added.iter().map(|added| &added.provider).rfind(|it| it.priority() == COMMAND_LINE_PRIORITY)
    }

    pub(crate) fn platforms(&self) -> Vec<String> {
        let added = self.added.iter().map(|added| added.provider.component().description().platform.as_str());
        let mut platforms: Vec<_> = self.bundled.keys().copied().chain(added).map(str::to_owned).collect();
        platforms.sort();
        platforms.dedup();
        platforms
    }

    /// Why there is no lineup for `platform`.
    pub(crate) fn unknown(&self, platform: &str) -> String {
        let platforms = self.platforms();
        if platforms.iter().any(|known| known == platform) {
            return format!("the providers for platform {platform:?} only add families, or select other devices");
        }
        format!("no provider serves platform {platform:?}; there are providers for {}", platforms.join(", "))
    }

    /// For no device in particular, so whatever the selectors say. None when no provider serves the platform.
    pub(crate) async fn lineup(&mut self, platform: &str) -> anyhow::Result<Option<Lineup>> {
        self.assemble(platform, |_| true).await
    }

    pub(crate) async fn lineup_for(&mut self, device: &Device) -> anyhow::Result<Option<Lineup>> {
        self.assemble(&device.spec.platform, |selector| selector.matches(device.labels())).await
    }

    /// Where each provider was given that is in none of `lineups`.
    pub(crate) fn idle<'a>(&self, lineups: impl Iterator<Item = &'a Lineup> + Clone) -> Vec<Place> {
        let serves = |provider| lineups.clone().flat_map(Lineup::providers).any(|it| it.is(provider));
        self.added.iter().filter(|added| !serves(&added.provider)).map(|added| added.place.clone()).collect()
    }

    async fn assemble(
        &mut self,
        platform: &str,
        selects: impl Fn(&Selector) -> bool,
    ) -> anyhow::Result<Option<Lineup>> {
        let bundled = self.bundled(platform).await?;
        let added = self.added.iter().filter(|added| selects(&added.selector)).map(|added| added.provider.clone());
        match Lineup::assemble(platform, bundled.into_iter().chain(added)) {
            Err(LineupError::NoProvider(_)) => Ok(None),
            lineup => Ok(Some(lineup?)),
        }
    }

    async fn bundled(&mut self, platform: &str) -> Result<Option<Provider>, Fault> {
        let Some(loaded) = self.bundled.get_mut(platform) else { return Ok(None) };
        if loaded.is_none() {
            let fetched = linecard_supply::bundled(&self.sandbox, platform).await?;
            *loaded = Some(enlist(platform, &ProviderSpec::default(), fetched.component, true)?);
        }
        Ok(loaded.clone())
    }
}
