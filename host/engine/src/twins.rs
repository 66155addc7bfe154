//! Finds Devices that turn out to be one switch.

use std::collections::{BTreeSet, HashMap};

use linecard_intent::{Failure, FailureKind};

use crate::DeviceId;

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Switch {
    Serial {
        platform: String,
        serial: String,
    },
    /// For a device that tells no serial number.
    Endpoint {
        address: String,
        port: u16,
    },
}

#[derive(Default)]
pub(crate) struct Twins {
    switches: HashMap<DeviceId, Switch>,
    devices: HashMap<Switch, BTreeSet<DeviceId>>,
}

impl Twins {
    pub(crate) fn note(&mut self, device: &DeviceId, switch: Switch) {
        if self.switches.get(device) != Some(&switch) {
            self.forget(device);
            self.devices.entry(switch.clone()).or_default().insert(device.clone());
            self.switches.insert(device.clone(), switch);
        }
    }

    pub(crate) fn forget(&mut self, device: &DeviceId) {
        let Some(switch) = self.switches.remove(device) else { return };
        let Some(devices) = self.devices.get_mut(&switch) else { return };
        devices.remove(device);
        if devices.is_empty() {
            self.devices.remove(&switch);
        }
    }

    /// Fails when an older Device is the same switch.
    pub(crate) fn ensure_oldest(&self, device: &DeviceId) -> Result<(), Failure> {
        let oldest = self.switches.get(device).and_then(|switch| self.devices.get(switch)?.first());
        match oldest.filter(|oldest| *oldest != device) {
            None => Ok(()),
            Some(oldest) => {
                let message =
                    format!("Device {} is the same switch and is older, so this one is not written", oldest.name);
                Err(Failure::new(FailureKind::DuplicateDevice, message))
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use jiff::Timestamp;

    use super::*;

    #[test]
    fn the_newer_device_yields_until_the_older_moves_or_goes() {
        let device =
            |second, name: &str| DeviceId { created: Timestamp::from_second(second).unwrap(), name: name.into() };
        let switch = |serial: &str| Switch::Serial { platform: "any".into(), serial: serial.into() };
        let (older, newer) = (device(1, "z"), device(2, "a"));
        let mut twins = Twins::default();
        twins.note(&newer, switch("1"));
        twins.note(&older, switch("1"));
        assert_eq!(twins.ensure_oldest(&older), Ok(()));
        assert_eq!(twins.ensure_oldest(&newer).unwrap_err().kind, FailureKind::DuplicateDevice);

        twins.note(&older, switch("2"));
        assert_eq!(twins.ensure_oldest(&newer), Ok(()));
        twins.note(&newer, switch("2"));
        twins.forget(&older);
        assert_eq!(twins.ensure_oldest(&newer), Ok(()));
    }
}
