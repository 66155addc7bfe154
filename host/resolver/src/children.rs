//! Configs that other objects imply.

use linecard_api::{AnyDevice, ConfigBundle, ConfigSpec, Device, DeviceConfig, Object, Role, Spec, names};

/// The config that `bundle` keeps for `device`, if it selects it.
pub fn bundle_child(bundle: &ConfigBundle, device: &Device) -> Option<DeviceConfig> {
    let is_selected = bundle.namespace() == device.namespace()
        && bundle.kind.reaches(&device.spec.platform)
        && bundle.spec.selector.matches(device.labels());
    is_selected.then(|| {
        let name = names::bundle_child(bundle.name(), device.name());
        let label = (bundle.kind.bundle_label(), names::label_value(bundle.name()));
        child(bundle, &name, &bundle.spec.template.spec, device, label)
    })
}

/// The config that `spec.configPrereqs` stands for.
pub fn prerequisites(device: &Device) -> Option<DeviceConfig> {
    let label = (names::DEVICE_LABEL.to_owned(), names::label_value(device.name()));
    Some(child(device, &names::prerequisites(device.name()), device.spec.config_prereqs.as_ref()?, device, label))
}

fn child<S: Spec>(
    owner: &Object<S>,
    name: &str,
    spec: &ConfigSpec<AnyDevice>,
    device: &Device,
    label: (String, String),
) -> DeviceConfig {
    let mut config = DeviceConfig::new(owner.namespace(), name, spec.aimed_at(device.name()));
    config.kind = owner.kind.related(Role::Config);
    config.metadata.labels = Some([label].into());
    config.metadata.owner_references = Some(vec![owner.as_controller()]);
    config
}
