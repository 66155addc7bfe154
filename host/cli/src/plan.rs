//! What a run found on each device, as plain data: what is printed, what `-o json` gives, and what `--out` saves.
//!
//! This is a stored format. A field may be added with a default; anything more needs a new version. Secrets appear
//! only as the labels that stand for them.

mod account;
mod approval;
mod change;
pub(crate) mod markdown;
pub(crate) mod terminal;
mod totals;

use std::collections::HashMap;
use std::path::PathBuf;

use jiff::{SignedDuration, Timestamp};
use serde::{Deserialize, Serialize};

pub(crate) use self::account::{Found, Setback};
pub(crate) use self::approval::Approved;
use self::change::Change;
pub(crate) use self::totals::Totals;
use crate::console::{self, counted};
use crate::versioned::Versioned;

/// A list of devices names this many, and counts the rest.
const MAX_NAMED: usize = 10;

#[derive(Debug, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub(crate) struct Plan {
    pub(crate) created: Timestamp,
    /// As they were given to `-f`.
    pub(crate) files: Vec<PathBuf>,
    /// It was made against a cluster, whose operator is the one to write the devices.
    pub(crate) for_cluster: bool,
    pub(crate) totals: Totals,
    /// The names of devices with the same changes, largest group first.
    groups: Vec<Vec<String>>,
    pub(crate) devices: Vec<DevicePlan>,
}

impl Versioned for Plan {
    const KIND: &str = "Plan";
    const FORMAT: u32 = 1;
}

#[derive(Debug, Default, Serialize, Deserialize)]
#[serde(default, rename_all = "camelCase")]
pub(crate) struct DevicePlan {
    /// With its namespace.
    pub(crate) name: String,
    #[serde(rename = "paused", skip_serializing_if = "std::ops::Not::not")]
    pub(crate) is_paused: bool,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub(crate) snapshot_taken: Option<Timestamp>,
    /// A digest of what the device held. Without it the plan cannot be applied there.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub(crate) observed: Option<String>,
    pub(crate) configs: Vec<ConfigPlan>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub(crate) native: Vec<Native>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub(crate) errors: Vec<String>,
}

#[derive(Debug, Serialize, Deserialize)]
pub(crate) struct ConfigPlan {
    /// With its kind.
    name: String,
    state: String,
    changes: Vec<Change>,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    notes: Vec<String>,
}

/// What one write of a family sends.
#[derive(Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub(crate) struct Native {
    family: String,
    requests: Vec<String>,
    /// Why the requests cannot all be told.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    incomplete: Option<String>,
}

/// Devices that one block of a plan stands for. It is never empty.
struct Group<'a>(Vec<&'a DevicePlan>);

impl Plan {
    pub(crate) fn new(files: Vec<PathBuf>, for_cluster: bool, mut devices: Vec<DevicePlan>) -> Self {
        devices.sort_by(|one, other| one.name.cmp(&other.name));
        let mut totals = Totals::default();
        devices.iter().for_each(|device| totals.add(device));
        let groups = group(&devices).iter().map(|group| group.0.iter().map(|it| it.name.clone()).collect()).collect();
        Self { created: Timestamp::now(), files, for_cluster, totals, groups, devices }
    }

    /// None for a plan made from the devices themselves.
    fn age_of_snapshots(&self, spell: impl Fn(&str) -> String) -> Option<String> {
        let taken = || self.devices.iter().filter_map(|device| Some((device.snapshot_taken?, &device.name)));
        let ((oldest, name), (newest, _)) = taken().min().zip(taken().max())?;
        let [most, least] = [oldest, newest].map(|taken| age(self.created.duration_since(taken)));
        let name = spell(name);
        let ages = if most == least { most } else { format!("between {least} and {most}") };
        Some(format!(
            "Snapshots are {ages} old; the oldest is of {name}, from {oldest:.0}. Secrets are taken to be unchanged."
        ))
    }
}

impl DevicePlan {
    pub(crate) fn print_errors(&self) {
        self.errors.iter().for_each(|error| console::complain(&format!("error: {error}")));
    }

    fn eventful_configs(&self) -> impl Iterator<Item = &ConfigPlan> {
        self.configs.iter().filter(|config| !config.changes.is_empty() || !config.notes.is_empty())
    }

    fn is_eventful(&self) -> bool {
        self.eventful_configs().next().is_some()
    }
}

/// Groups the devices that have anything to show. The names of their configs may differ, as a bundle's children do.
fn group(devices: &[DevicePlan]) -> Vec<Group<'_>> {
    let mut groups: HashMap<_, Vec<_>> = HashMap::new();
    for device in devices.iter().filter(|device| device.is_eventful()) {
        let configs: Vec<_> = device.eventful_configs().map(|it| (&it.state, &it.changes, &it.notes)).collect();
        groups.entry((configs, &device.native)).or_default().push(device);
    }
    let mut groups: Vec<_> = groups.into_values().collect();
    groups.sort_by_key(|group| (std::cmp::Reverse(group.len()), group.first().map(|device| &device.name)));
    groups.into_iter().map(Group).collect()
}

impl Group<'_> {
    /// Reads as `38 devices like this, 2 differ`, where `total` devices have changes.
    fn headline(&self, total: usize) -> String {
        let like = format!("{} like this", counted(self.0.len(), "device"));
        match total - self.0.len() {
            0 => like,
            1 => format!("{like}, 1 differs"),
            others => format!("{like}, {others} differ"),
        }
    }

    fn names(&self, spell: impl Fn(&str) -> String) -> String {
        let named: Vec<_> = self.0.iter().take(MAX_NAMED).map(|device| spell(&device.name)).collect();
        match self.0.len() - named.len() {
            0 => named.join(", "),
            more => format!("{} and {more} more", named.join(", ")),
        }
    }
}

fn age(elapsed: SignedDuration) -> String {
    let minutes = usize::try_from(elapsed.as_mins()).unwrap_or_default();
    match minutes {
        0 => "under a minute".to_owned(),
        1..120 => counted(minutes, "minute"),
        120..2880 => counted(minutes / 60, "hour"),
        _ => counted(minutes / 1440, "day"),
    }
}
