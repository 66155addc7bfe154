//! The cluster, as the first-boot servers see it.

use std::sync::Arc;

use k8s_openapi::api::core::v1::ObjectReference;
use linecard_api::{Device, Object, ProvisioningStatus};
use linecard_engine::Provider;
use linecard_provision::{DayZero, Fleet, FleetError, Identity, Recorded};

use crate::device::Devices;
use crate::events::Notice;
use crate::events::Severity::Warning;

pub(crate) struct ClusterFleet {
    pub(crate) devices: Arc<Devices>,
    /// The operator's own, where a switch with no Device is told of.
    pub(crate) namespace: String,
}

impl Fleet for ClusterFleet {
    fn providers(&self) -> Vec<Provider> {
        let providers = &self.devices.providers;
        providers.platforms().iter().filter_map(|platform| providers.for_first_boot(platform)).collect()
    }

    fn claimant(&self, switch: &Identity) -> Option<Arc<Device>> {
        self.devices.claimant(switch)
    }

    async fn reread(&self, device: &Device) -> Result<Option<Device>, FleetError> {
        let stored = self.devices.cluster.get(device.kind, device.namespace(), device.name()).await?;
        let same = stored.filter(|stored| stored.metadata.uid == device.metadata.uid);
        Ok(same.map(|stored| Object::from_stored(device.kind, stored.metadata, &stored.data)).transpose()?)
    }

    async fn record(&self, device: &Device, record: ProvisioningStatus) -> Result<Recorded, FleetError> {
        match self.devices.cluster.record_first_boot(device, Some(record)).await {
            Ok(()) => Ok(Recorded::Yes),
            Err(error) if error.is_race() => Ok(Recorded::Overtaken),
            Err(error) => Err(error.into()),
        }
    }

    async fn day_zero(&self, device: &Device) -> Result<DayZero, FleetError> {
        Ok(self.devices.day_zero(device).await??)
    }

    async fn announce_refusal(&self, device: Option<&Device>, message: &str) {
        let cluster = &self.devices.cluster;
        if let Some(device) = device {
            return cluster.announce(device, [Notice::new(Warning, "BootRefused", message)]).await;
        }
        let namespace = ObjectReference {
            api_version: Some("v1".into()),
            kind: Some("Namespace".into()),
            name: Some(self.namespace.clone()),
            namespace: Some(self.namespace.clone()),
            ..ObjectReference::default()
        };
        cluster.announce_about(namespace, Notice::new(Warning, "UnknownSerial", message)).await;
    }
}
