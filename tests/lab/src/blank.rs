//! A switch before its first boot.
//!
//! The stand-ins in `boot/` fetch the provider's script and run it. The simulated device stays unplugged until they
//! are left with a config that has its address and its API, and takes a login only if that has its password.

use std::fs::{self, File};
use std::net::Ipv4Addr;
use std::os::unix::process::CommandExt as _;
use std::process::{Child, Command, Stdio};
use std::sync::atomic::{AtomicU32, Ordering};

use serde::Deserialize;
use serde_json::json;
use tempfile::TempDir;

use crate::cluster::find_tool;
use crate::error::Attempt as _;
use crate::{Device, Error, Fault, Result};

const STAND_INS: [(&str, &str); 6] = [
    ("power_on.py", include_str!("../boot/power_on.py")),
    ("machine.py", include_str!("../boot/machine.py")),
    ("blank_eos.py", include_str!("../boot/blank_eos.py")),
    ("blank_iosxe.py", include_str!("../boot/blank_iosxe.py")),
    ("blank_nxos.py", include_str!("../boot/blank_nxos.py")),
    ("blank_sonic.py", include_str!("../boot/blank_sonic.py")),
];

/// Each switch asks from a loopback address of its own.
static NEXT_LEASE: AtomicU32 = AtomicU32::new(Ipv4Addr::new(127, 1, 0, 1).to_bits());

/// A first boot in progress. Dropping it cuts the power.
pub struct Blank {
    process: Child,
    folder: TempDir,
}

/// What a switch was left with.
#[derive(Clone, Debug, Deserialize)]
pub struct Booted {
    /// Its startup config, as the script wrote it.
    pub config: String,
    pub release: String,
    is_reachable: bool,
    takes_login: bool,
    edit: Option<String>,
    load: Option<String>,
}

impl Blank {
    /// `server` stands for what DHCP says: `http://HOST:PORT` or `tftp://HOST:PORT`.
    pub fn power_on(device: &dyn Device, server: &str) -> Result<Self> {
        Self::start(device, server, false)
    }

    /// For a SONiC switch that has only ONIE.
    pub fn power_on_bare(device: &dyn Device, server: &str) -> Result<Self> {
        Self::start(device, server, true)
    }

    fn start(device: &dyn Device, server: &str, is_bare: bool) -> Result<Self> {
        device.fault(Fault::Unplug)?;
        let (python, login) = (find_tool("python3")?, device.login());
        let settings = json!({
            "platform": device.platform(),
            "serial": device.stats().serial,
            "username": login.username,
            "password": login.password,
            "port": login.address.port(),
            "lease": Ipv4Addr::from_bits(NEXT_LEASE.fetch_add(1, Ordering::Relaxed)),
            "server": server,
            "is_bare": is_bare,
            "factory": device.show(),
        });
        let start = || {
            let (folder, settings) = (TempDir::with_prefix("linecard-blank-")?, settings.to_string());
            for (name, text) in STAND_INS.into_iter().chain([("settings.json", settings.as_str())]) {
                fs::write(folder.path().join(name), text)?;
            }
            let console = File::create(folder.path().join("console"))?;
            let mut command = Command::new(python);
            command.args(["-S", "power_on.py"]).current_dir(&folder).env("no_proxy", "*").process_group(0);
            let process = command.stdin(Stdio::piped()).stdout(console.try_clone()?).stderr(console).spawn()?;
            std::io::Result::Ok(Self { process, folder })
        };
        start().attempt(format!("power on {}", device.name()))
    }

    /// None while it boots. Once it has, this carries the result over to the device.
    pub fn finish(&mut self, device: &dyn Device) -> Result<Option<Booted>> {
        let Some(status) = self.process.try_wait().attempt("wait for a blank switch")? else { return Ok(None) };
        if !status.success() {
            return Err(Error::Tool { name: "a blank switch", output: self.console() });
        }
        let verdict = fs::read(self.folder.path().join("verdict.json")).attempt("read how a switch booted")?;
        let booted: Booted = serde_json::from_slice(&verdict).attempt("read how a switch booted")?;
        booted.edit.iter().try_for_each(|payload| device.edit(payload))?;
        booted.load.iter().try_for_each(|config| device.load(config))?;
        if !booted.takes_login {
            device.fault(Fault::RejectLogins)?;
        }
        if booted.is_reachable {
            device.fault(Fault::PowerOn)?;
        }
        Ok(Some(booted))
    }

    pub fn console(&self) -> String {
        String::from_utf8_lossy(&fs::read(self.folder.path().join("console")).unwrap_or_default()).into_owned()
    }
}

impl Drop for Blank {
    fn drop(&mut self) {
        // Either fails only if it has already ended.
        let _ = self.process.kill();
        let _ = self.process.wait();
    }
}
