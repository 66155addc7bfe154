use linecard_api::{ConfigBundle, Device, DeviceConfig, Kind, Role};
use serde::Deserialize;
use serde_json::{Value, json};

fn manifest(kind: &Kind, spec: Value) -> Value {
    json!({"apiVersion": kind.api_version(), "kind": kind.name, "metadata": {"name": "a"}, "spec": spec})
}

#[test]
fn a_config_reads_back_as_it_was_written() {
    for kind in Role::Config.kinds().filter(|kind| !kind.is_typed()) {
        let spec = json!({"deviceRef": {"name": "d"}, "driftDetectInterval": "90s", "source": {"inline": {"x": [1]}}});
        let written = manifest(kind, spec);
        assert_eq!(serde_json::to_value(DeviceConfig::deserialize(&written).unwrap()).unwrap(), written);
    }
}

#[test]
fn only_compatible_kinds_keep_relinquished_leaves_and_fall_back() {
    for kind in Role::Config.kinds().filter(|kind| !kind.is_typed()) {
        let config = DeviceConfig::deserialize(manifest(kind, json!({"deviceRef": {"name": "d"}}))).unwrap();
        assert_eq!(config.prunes_on_relinquish(), !kind.is_compatible());
        assert_eq!(config.allows_fallback(), kind.is_compatible());
    }
}

#[test]
fn unknown_fields_missing_devices_and_wrong_kinds_are_refused() {
    let config = |spec| manifest(Role::Config.native(), spec);
    let typo = DeviceConfig::deserialize(config(json!({"deviceRef": {"name": "d"}, "dryrun": true}))).unwrap_err();
    assert!(typo.to_string().contains("unknown field `dryrun`"), "{typo}");
    assert!(DeviceConfig::deserialize(config(json!({}))).unwrap_err().to_string().contains("deviceRef"));
    let spec = json!({"platform": "p", "address": "192.0.2.1", "credentialsRef": {"name": "s"}});
    assert!(Device::deserialize(config(spec)).unwrap_err().to_string().contains("is not a Device"));
}

#[test]
fn a_bundle_template_names_no_device() {
    let bundle = |spec| manifest(Role::Bundle.native(), json!({"selector": {}, "template": {"spec": spec}}));
    assert!(ConfigBundle::deserialize(bundle(json!({"deviceRef": {"name": "d"}}))).is_err());
    let template = ConfigBundle::deserialize(bundle(json!({"dryRun": true}))).unwrap().spec.template.spec;
    assert_eq!(json!(template), json!({"dryRun": true}));
    assert_eq!(json!(template.aimed_at("d")), json!({"deviceRef": {"name": "d"}, "dryRun": true}));
}

#[test]
fn an_unreadable_stored_spec_names_its_field_and_a_bad_status_is_dropped() {
    let read = |body| DeviceConfig::from_stored(Role::Config.native(), Default::default(), &body);
    let unreadable = read(json!({"spec": {"deviceRef": {"name": "d"}, "driftPolicy": "shrug"}})).unwrap_err();
    assert_eq!(unreadable.field, "spec.driftPolicy");
    assert_eq!(read(json!({"spec": {"deviceRef": {"name": "d"}}, "status": {"phase": 7}})).unwrap().status, None);
}
