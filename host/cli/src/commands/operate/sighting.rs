//! Devices and their configs with a status: the operator's, or on files that of a plan made now.

use std::path::PathBuf;

use linecard_api::{Device, DeviceConfig};

use super::devices_with_configs;
use crate::fleet::{Fleet, Needs};
use crate::{cluster, input, run};

#[derive(clap::Args)]
#[group(skip)]
pub(super) struct Args {
    /// The Devices [default: all]
    #[arg(value_name = "NAME")]
    names: Vec<String>,
    /// Read the devices of these files now, and not a cluster's status
    #[arg(short = 'f', long = "filename", value_name = "PATH", conflicts_with_all = ["context", "kubeconfig"])]
    files: Vec<PathBuf>,
    #[command(flatten)]
    cluster: cluster::Args,
    #[command(flatten)]
    access: run::Access,
}

pub(super) struct Sighting {
    pub(super) devices: Vec<(Device, Vec<DeviceConfig>)>,
    pub(super) is_of_files: bool,
}

impl Args {
    pub(super) async fn look(self) -> anyhow::Result<Sighting> {
        let options = run::Options::plain(self.access);
        if self.files.is_empty() {
            options.refuse_in_cluster()?;
            let cluster = self.cluster.connect().await?;
            return Ok(Sighting { devices: devices_with_configs(&cluster, &self.names).await?, is_of_files: false });
        }
        let mut input = input::Args::new(self.files, String::new());
        (input.devices, input.cluster) = (self.names, self.cluster);
        options.inform(&mut input);
        let mut fleet = Fleet::load(&input, Needs::Logins).await?;
        let mut reports = run::reports(&mut fleet, &options).await?;
        let devices = fleet.members.iter().map(|member| {
            let report = reports.remove(&member.name());
            linecard_operator::as_reported(&member.device, &member.configs, &member.resolved, report.as_ref())
        });
        Ok(Sighting { devices: devices.collect(), is_of_files: true })
    }
}
