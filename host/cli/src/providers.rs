//! Where the CLI gets its providers.

use std::collections::BTreeMap;

use anyhow::Context;
use linecard_bundled::Bundled;
use linecard_engine::{Lineup, Provider};
use linecard_sandbox::{Sandbox, Terms};

/// A provider is compiled only when a device needs it. A bundled one has the name of its platform.
pub(crate) struct Providers {
    sandbox: Sandbox,
    bundled: Vec<Bundled>,
    lineups: BTreeMap<String, Lineup>,
}

impl Providers {
    pub(crate) fn new() -> anyhow::Result<Self> {
        let cache = linecard_toolchain::tool_cache().map(|cache| cache.join("code"));
        // The cache only saves time, so a home that cannot be written is no reason to stop.
        let sandbox = Sandbox::new(cache).or_else(|_| Sandbox::new(None))?;
        Ok(Self { sandbox, bundled: linecard_bundled::providers()?, lineups: BTreeMap::new() })
    }

    pub(crate) fn platforms(&self) -> Vec<String> {
        self.bundled.iter().map(|bundled| bundled.name.to_owned()).collect()
    }

    /// Why there is no lineup for `platform`.
    pub(crate) fn unknown(&self, platform: &str) -> String {
        format!("no provider serves platform {platform:?}; there are providers for {}", self.platforms().join(", "))
    }

    /// None when no provider serves the platform.
    pub(crate) async fn lineup(&mut self, platform: &str) -> anyhow::Result<Option<Lineup>> {
        if let Some(lineup) = self.lineups.get(platform) {
            return Ok(Some(lineup.clone()));
        }
        let Some(&bundled) = self.bundled.iter().find(|bundled| bundled.name == platform) else { return Ok(None) };
        let provider = self.load(bundled).await.with_context(|| format!("cannot load the {platform} provider"))?;
        let lineup = Lineup::assemble(platform, [provider])?;
        self.lineups.insert(platform.to_owned(), lineup.clone());
        Ok(Some(lineup))
    }

    async fn load(&self, bundled: Bundled) -> anyhow::Result<Provider> {
        let component = self.sandbox.load(bundled.bytes).await?;
        let terms = Terms { grants: component.description().read_grants.clone(), ..Terms::default() };
        Ok(Provider::new(bundled.name, component, terms, 0)?)
    }
}
