//! Keeps the engine from a device until its switch has booted, and moves `status.provisioning` along meanwhile.

mod fleet;

use std::sync::Arc;

use jiff::Timestamp;
use linecard_api::{Device, ProvisioningPhase, ProvisioningStatus};
use linecard_engine::{Contact, Provider};
use linecard_intent::{Field, Problem};
use linecard_provision::{DayZero, Identity, Kits, record};
use linecard_resolver::object_name;

pub(crate) use self::fleet::ClusterFleet;
use super::catalog::CachedCatalog;
use super::{Devices, Halt, Visit, device_id};
use crate::Error;
use crate::cache::Key;
use crate::cluster::Cluster;
use crate::ledger::ClusterLedger;
use crate::status::Obstacle;
use crate::status::first_boot::{Unprovisioned, notices};

pub(crate) struct FirstBoot {
    is_served: bool,
    kits: Kits,
}

impl FirstBoot {
    pub(crate) fn new(options: &linecard_provision::Options) -> Self {
        Self { is_served: options.is_on(), kits: Kits::default() }
    }
}

impl Visit<'_> {
    /// Passes only a Device that is `Running`, or that asks for no first boot.
    pub(super) async fn settle_first_boot(&self) -> Result<(), Halt> {
        let record = self.boot_record()?;
        if record.as_ref() != record::stored(self.device) {
            return self.move_on(record).await;
        }
        let Some(record) = record.filter(|it| it.phase != ProvisioningPhase::Running) else { return Ok(()) };
        if record.phase == ProvisioningPhase::Provisioned {
            return self.log_in(record).await;
        }
        // What the engine knows, such as a rejected login, is about the switch that stood here before.
        self.devices.engine.forget(&device_id(self.device)).await;
        if record.phase != ProvisioningPhase::Failed {
            self.check_day_zero().await?;
        }
        let is_in_vain = record.phase == ProvisioningPhase::Pending && !self.devices.first_boot.is_served;
        Err(if is_in_vain { Unprovisioned::NotServed(record.serial) } else { Unprovisioned::of(&record) }.into())
    }

    /// For whatever else would contact the device, such as a query or a preview.
    pub(super) fn ensure_provisioned(&self) -> Result<(), Halt> {
        use ProvisioningPhase::{Provisioned, Running};
        match self.boot_record()? {
            Some(record) if !matches!(record.phase, Provisioned | Running) => Err(Unprovisioned::of(&record).into()),
            _ => Ok(()),
        }
    }

    fn boot_record(&self) -> Result<Option<ProvisioningStatus>, Halt> {
        record::current(self.device, Timestamp::now()).map_err(|newer| self.flaw("status.provisioning", newer))
    }

    /// The write wakes the device again.
    async fn move_on(&self, record: Option<ProvisioningStatus>) -> Result<(), Halt> {
        self.cluster().ensure_leader()?;
        self.cluster().record_first_boot(self.device, record).await?;
        Err(Halt::Superseded)
    }

    async fn log_in(&self, record: ProvisioningStatus) -> Result<(), Halt> {
        // An agent checks the serial number itself.
        if self.device.spec.agent {
            return self.move_on(Some(record::logged_in(record))).await;
        }
        let job = self.gather_for(self.lineup()?).await?.job;
        // A session that is still open is from before the boot.
        self.devices.engine.hang_up(&job.device).await;
        match self.devices.engine.identify(&job, &mut ClusterLedger::new(self.cluster(), self.device)).await {
            Contact::Failed(failure) => Err(Unprovisioned::NoLogin(record.serial, failure.to_string()).into()),
            Contact::Reached(_) | Contact::NotNeeded => self.move_on(Some(record::logged_in(record))).await,
        }
    }

    /// Shows now what would otherwise come to light only when the switch asks.
    async fn check_day_zero(&self) -> Result<(), Halt> {
        let Some(spec) = &self.device.spec.provisioning else { return Ok(()) };
        let switch = Identity { platform: self.device.spec.platform.clone(), serial: spec.serial.clone() };
        if self.devices.claimant(&switch).is_some_and(|oldest| oldest.uid() != self.device.uid()) {
            return Err(self.flaw("spec.provisioning.serial", "an older Device names the same switch"));
        }
        self.lineup()?;
        let provider = self.devices.boot_provider(self.device).map_err(Obstacle::Problem)?;
        let day_zero = self.devices.day_zero(self.device).await?.map_err(Obstacle::Problem)?;
        Ok(day_zero.check(&self.devices.first_boot.kits, &provider).await.map_err(Obstacle::Problem)?)
    }

    fn flaw(&self, field: &str, cause: impl ToString) -> Halt {
        Obstacle::Problem(Problem::invalid(&object_name(self.device), Field::dotted(field), cause.to_string())).into()
    }
}

impl From<Unprovisioned> for Halt {
    fn from(why: Unprovisioned) -> Self {
        Self::Obstacle(Obstacle::FirstBoot(why))
    }
}

impl Devices {
    fn claimant(&self, switch: &Identity) -> Option<Arc<Device>> {
        let world = self.cluster.cache.read();
        let naming = world.devices.all().map(|it| &it.object).filter(|device| switch.is_named_by(device));
        naming.min_by_key(|device| device_id(device)).cloned()
    }

    fn boot_provider(&self, device: &Device) -> Result<Provider, Problem> {
        self.providers.for_first_boot(&device.spec.platform).ok_or_else(|| {
            let message = "the provider that serves this platform with no deviceSelector does not export bootstrap";
            Problem::invalid(&object_name(device), Field::dotted("spec.provisioning"), message)
        })
    }

    async fn day_zero(&self, device: &Device) -> Result<Result<DayZero, Problem>, Error> {
        if !self.cluster.cache.sees(device.namespace()).await {
            return Err(Error::Forbidden(device.namespace().to_owned()));
        }
        let catalog = CachedCatalog::new(&self.cluster, device, &[]).await?;
        let transport = self.boot_provider(device).map(|provider| provider.component().description().transport);
        Ok(transport.and_then(|transport| DayZero::gather(device, transport, &catalog)))
    }
}

impl Cluster {
    /// Any replica may write the record, so this fails with a conflict unless `device` is current.
    async fn record_first_boot(&self, device: &Device, record: Option<ProvisioningStatus>) -> Result<(), Error> {
        let news: Vec<_> = record.iter().flat_map(|new| notices(record::stored(device), new)).collect();
        self.set_status_as_any_replica(device, &record::status_with(device, record)).await?;
        self.cache.wake(Key::of(device));
        self.announce(device, news).await;
        Ok(())
    }
}
