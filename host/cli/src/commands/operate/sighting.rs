//! Devices and their configs with a status: the operator's, or on files that of a plan made now.

use linecard_api::{Device, DeviceConfig};

use super::devices_with_configs;
use crate::cluster;

#[derive(clap::Args)]
#[group(skip)]
pub(super) struct Args {
    /// The Devices [default: all]
    #[arg(value_name = "NAME")]
    names: Vec<String>,
    #[command(flatten)]
    cluster: cluster::Args,
}

pub(super) struct Sighting {
    pub(super) devices: Vec<(Device, Vec<DeviceConfig>)>,
}

impl Args {
    pub(super) async fn look(&self) -> anyhow::Result<Sighting> {
        let cluster = self.cluster.connect().await?;
        Ok(Sighting { devices: devices_with_configs(&cluster, &self.names).await? })
    }
}
