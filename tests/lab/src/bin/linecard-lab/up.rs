//! `linecard-lab up`.

use std::fs::{self, File};
use std::future;
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::Duration;

use anyhow::{Context as _, Result, anyhow, ensure};
use clap::Args;
use linecard_lab::{Blank, Cluster, Device, blank_manifest, manifest, write_private};
use tokio::signal::unix::{SignalKind, signal};

use crate::control::{self, Devices};
use crate::inventory::{self, Group, Settings};

const READY: &str = "ready";
const LOOK_EVERY: Duration = Duration::from_millis(100);

#[derive(Args)]
pub(crate) struct Up {
    /// Where to write devices.yaml and, last of all, ready
    #[arg(long)]
    dir: PathBuf,
    /// Also run a Kubernetes API server with every CRD, and write kubeconfig and kubectl
    #[arg(long)]
    cluster: bool,
    /// A device; COUNT gives NAME-1 to NAME-COUNT
    #[arg(long = "device", value_name = "PLATFORM:NAME[:COUNT]", num_args = 1.., required_unless_present = "cluster")]
    devices: Vec<Group>,
    /// Options of a device or group, such as sw1:release=17.12,model=c8000v,datastore=running
    #[arg(long = "with", value_name = "NAME:OPTIONS")]
    settings: Vec<Settings>,
    /// Start every device blank, and have it boot from the operator here, as DHCP would tell it to
    #[arg(long, value_name = "http://HOST:PORT|tftp://HOST:PORT")]
    boot_from: Option<String>,
}

impl Up {
    pub(crate) fn run(self) -> Result<()> {
        let runtime = tokio::runtime::Builder::new_current_thread().enable_all().build()?;
        runtime.block_on(async {
            let (mut terminate, mut interrupt) = (signal(SignalKind::terminate())?, signal(SignalKind::interrupt())?);
            let _claim = Claim::take(&self.dir)?;
            tokio::select! {
                failure = self.serve() => failure,
                _ = terminate.recv() => Ok(()),
                _ = interrupt.recv() => Ok(()),
            }
        })
    }

    /// Returns only on failure.
    async fn serve(&self) -> Result<()> {
        allow_many_sockets();
        let devices = Arc::new(inventory::start(&self.devices, &self.settings)?);
        let manifest = if self.boot_from.is_some() { blank_manifest } else { manifest };
        let manifests: String = devices.values().map(|device| manifest(device.as_ref())).collect();
        write_private(&self.dir.join("devices.yaml"), &manifests, 0o600)?;
        let booting = self.boot_from.as_deref().map(|server| power_on(&devices, server)).transpose()?;
        control::serve(&self.dir, devices.clone())?;
        let cluster = if self.cluster { Some(Cluster::start(&self.dir).await?) } else { None };
        write_private(&self.dir.join(READY), "", 0o644)?;
        eprintln!("The lab in {} is ready.", self.dir.display());
        let failure = async {
            match cluster {
                Some(cluster) => Err(cluster.failure().await.into()),
                None => future::pending::<Result<()>>().await,
            }
        };
        tokio::try_join!(failure, follow(booting.unwrap_or_default())).map(drop)
    }
}

fn power_on<'a>(devices: &'a Devices, server: &str) -> Result<Vec<(&'a dyn Device, Blank)>> {
    ensure!(server.starts_with("http://") || server.starts_with("tftp://"), "--boot-from takes an http or tftp URL");
    let server = server.trim_end_matches('/');
    devices.values().map(|device| Ok((device.as_ref(), Blank::power_on(device.as_ref(), server)?))).collect()
}

/// Returns once each has booted, or has given up.
async fn follow(mut booting: Vec<(&dyn Device, Blank)>) -> Result<()> {
    while !booting.is_empty() {
        tokio::time::sleep(LOOK_EVERY).await;
        booting.retain_mut(|(device, blank)| {
            match blank.finish(*device) {
                Ok(None) => return true,
                Ok(Some(_)) => eprintln!("{} has booted.", device.name()),
                Err(error) => eprintln!("{} did not boot: {error}", device.name()),
            }
            false
        });
    }
    Ok(())
}

/// Each device takes a socket and each session another. If the limit stays low, the error comes when it is reached.
fn allow_many_sockets() {
    let _ = rlimit::increase_nofile_limit(u64::MAX);
}

/// Keeps a second lab out of the folder, and leaves no sign of life there before or after.
struct Claim<'a> {
    dir: &'a Path,
    _lock: File,
}

impl<'a> Claim<'a> {
    fn take(dir: &'a Path) -> Result<Self> {
        let lock = fs::create_dir_all(dir).and_then(|()| File::open(dir));
        let lock = lock.with_context(|| format!("could not make {}", dir.display()))?;
        lock.try_lock().map_err(|_| anyhow!("another lab is up in {}", dir.display()))?;
        let claim = Self { dir, _lock: lock };
        claim.sweep();
        Ok(claim)
    }

    fn sweep(&self) {
        for name in [READY, control::FILE] {
            let _ = fs::remove_file(self.dir.join(name));
        }
    }
}

impl Drop for Claim<'_> {
    fn drop(&mut self) {
        self.sweep();
    }
}
