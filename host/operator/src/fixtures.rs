//! Objects for unit tests.

use jiff::Timestamp;
use linecard_api::{ConfigSpec, Device, DeviceConfig, DeviceSpec, Object, Reference, Spec};

pub(crate) const NOW: Timestamp = Timestamp::constant(1_800_000_000, 0);

pub(crate) fn object<S: Spec>(name: &str, spec: S) -> Object<S> {
    let mut object = Object::new("default", name, spec);
    object.metadata.uid = Some(format!("uid-{name}"));
    object.metadata.generation = Some(1);
    object
}

pub(crate) fn device(name: &str) -> Device {
    object(name, DeviceSpec { platform: "toy".to_owned(), ..DeviceSpec::default() })
}

/// Aimed at the Device `d`.
pub(crate) fn config(name: &str) -> DeviceConfig {
    object(name, ConfigSpec { device_ref: Reference::to("d"), ..ConfigSpec::default() })
}
