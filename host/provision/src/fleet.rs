//! All that the servers need of the cluster.

use std::sync::Arc;

use linecard_api::{Device, ProvisioningStatus};
use linecard_engine::Provider;

use crate::{DayZero, Identity};

pub type FleetError = Box<dyn std::error::Error + Send + Sync>;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Recorded {
    Yes,
    /// The Device has changed since it was read, and nothing was written.
    Overtaken,
}

pub trait Fleet: Send + Sync + 'static {
    /// For each platform, the provider whose scripts are served.
    fn providers(&self) -> Vec<Provider>;

    /// The oldest Device that names this switch. It may be out of date.
    fn claimant(&self, switch: &Identity) -> Option<Arc<Device>>;

    /// The same Device as it is now, unless it is gone.
    fn reread(&self, device: &Device) -> impl Future<Output = Result<Option<Device>, FleetError>> + Send;

    fn record(
        &self,
        device: &Device,
        record: ProvisioningStatus,
    ) -> impl Future<Output = Result<Recorded, FleetError>> + Send;

    fn day_zero(&self, device: &Device) -> impl Future<Output = Result<DayZero, FleetError>> + Send;

    /// Tells the administrator of a switch that was turned away. `device` is the one that names it, if any does.
    fn announce_refusal(&self, device: Option<&Device>, message: &str) -> impl Future<Output = ()> + Send;
}
