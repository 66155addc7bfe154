//! Which providers serve a device.

use linecard_api::Device;
use linecard_engine::{Lineup, LineupError, Provider};
use linecard_sandbox::{Sandbox, Terms};

use crate::Error;

type LoadError = Box<dyn std::error::Error + Send + Sync>;

pub(crate) struct Providers {
    bundled: Vec<Provider>,
}

impl Providers {
    pub(crate) async fn load() -> Result<Self, Error> {
        Ok(Self { bundled: load_bundled().await.map_err(Error::Providers)? })
    }

    pub(crate) fn lineup(&self, device: &Device) -> Result<Lineup, LineupError> {
        Lineup::assemble(&device.spec.platform, self.bundled.iter().cloned())
    }
}

async fn load_bundled() -> Result<Vec<Provider>, LoadError> {
    let sandbox = Sandbox::new(linecard_toolchain::tool_cache().map(|cache| cache.join("code")))?;
    let mut providers = Vec::new();
    for bundled in linecard_bundled::providers()? {
        let component = sandbox.load(bundled.bytes).await?;
        let terms = Terms { grants: component.description().read_grants.clone(), ..Terms::default() };
        providers.push(Provider::new(bundled.name, component, terms, 0)?);
    }
    Ok(providers)
}
