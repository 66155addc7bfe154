use futures::FutureExt;
use k8s_openapi::ByteString;
use k8s_openapi::apimachinery::pkg::apis::meta::v1::ObjectMeta;
use linecard_api::{Object, Selector};
use serde_json::{Value, json};

use super::*;
use crate::fixtures::{config, device, object};

struct Bench {
    cache: Cache,
    work: Work,
}

impl Bench {
    /// With the Devices `d` (tier: access) and `e`.
    fn new() -> Self {
        let (cache, work) = Cache::new();
        let mut bench = Self { cache, work };
        bench.apply(&labelled(device("d"), "access"));
        bench.apply(&device("e"));
        bench
    }

    fn apply<S: Cached>(&mut self, object: &Object<S>) -> Vec<String> {
        self.cache.apply(stored::<S>(json!(object)));
        self.queued()
    }

    fn queued(&mut self) -> Vec<String> {
        let Work { devices, bundles, .. } = &mut self.work;
        let keys = std::iter::from_fn(|| devices.try_recv().or_else(|_| bundles.try_recv()).ok());
        keys.map(|(key, _)| key.name).collect::<BTreeSet<_>>().into_iter().collect()
    }
}

const NOTHING: [&str; 0] = [];

fn stored<S: Cached>(object: Value) -> Stored<S> {
    Stored::read(S::ROLE.native(), serde_json::from_value(object).unwrap())
}

fn labelled(mut device: linecard_api::Device, tier: &str) -> linecard_api::Device {
    device.metadata.labels = Some([("tier".to_owned(), tier.to_owned())].into());
    device
}

fn tier(name: &str) -> Selector {
    Selector { match_labels: [("tier".to_owned(), name.to_owned())].into(), ..Selector::default() }
}

#[test]
fn a_status_write_starts_no_run_and_an_edit_does() {
    let (mut bench, mut config) = (Bench::new(), config("c"));
    assert_eq!(bench.apply(&config), ["d"]);
    config.status = Some(Default::default());
    config.metadata.finalizers = Some(vec!["example.com/any".to_owned()]);
    assert_eq!(bench.apply(&config), NOTHING);
    config.metadata.annotations = Some([(linecard_api::names::SYNC_ANNOTATION.to_owned(), "1".to_owned())].into());
    assert_eq!(bench.apply(&config), ["d"]);
}

#[test]
fn a_config_that_changes_device_reaches_both() {
    let (mut bench, mut config) = (Bench::new(), config("c"));
    bench.apply(&config);
    (config.spec.device_ref.name, config.metadata.generation) = ("e".to_owned(), Some(2));
    assert_eq!(bench.apply(&config), ["d", "e"]);
    let aimed_at = |name| bench.cache.read().configs_aimed_at(&Key::device("default", name)).len();
    assert_eq!([aimed_at("d"), aimed_at("e")], [0, 1]);
}

#[test]
fn a_layer_reaches_the_devices_that_it_selects_or_did() {
    let mut bench = Bench::new();
    let mut group = object("g", DeviceGroupSpec { selector: tier("access"), ..Default::default() });
    assert_eq!(bench.apply(&group), ["d"]);
    (group.spec.selector, group.metadata.generation) = (tier("core"), Some(2));
    assert_eq!(bench.apply(&group), ["d"]);

    let mut foreign = object("g", DeviceGroupSpec::default());
    foreign.metadata.namespace = Some("other".to_owned());
    assert_eq!(bench.apply(&foreign), NOTHING);
    assert_eq!(bench.apply(&object("all", DefaultsSpec::default())), ["d", "e"]);
    let other_platform = DefaultsSpec { platform: Some("other".to_owned()), ..Default::default() };
    assert_eq!(bench.apply(&object("some", other_platform)), NOTHING);
}

#[test]
fn a_secret_reaches_the_devices_that_asked_for_it() {
    let mut bench = Bench::new();
    let metadata =
        ObjectMeta { name: Some("s".to_owned()), namespace: Some("default".to_owned()), ..Default::default() };
    let mut secret = Secret { metadata, ..Secret::default() };
    bench.cache.record_lookup(&Key::device("default", "e"), secret.key());
    let mut apply = |secret: &Secret| {
        bench.cache.apply(secret.clone());
        bench.queued()
    };
    assert_eq!(apply(&secret), ["e"]);
    assert_eq!(apply(&secret), NOTHING);
    secret.data = Some([("password".to_owned(), ByteString(b"new".to_vec()))].into());
    assert_eq!(apply(&secret), ["e"]);
    bench.cache.relist::<Secret>(&Listing::everywhere(secret.key().kind), Vec::new());
    assert_eq!(bench.queued(), ["e"]);
}

#[test]
fn a_bundle_hears_of_label_changes_and_of_its_configs() {
    let mut bench = Bench::new();
    let bundle = object("b", BundleSpec { selector: tier("access"), ..Default::default() });
    assert_eq!(bench.apply(&bundle), ["b"]);
    assert_eq!(bench.apply(&labelled(device("d"), "core")), ["b", "d"]);
    assert_eq!(bench.apply(&labelled(device("e"), "core")), ["e"]);

    let mut child = config("b-d");
    child.metadata.owner_references = Some(vec![bundle.as_controller()]);
    bench.apply(&child);
    child.status = Some(Default::default());
    assert_eq!(bench.apply(&child), ["b"]);
}

#[test]
fn an_unreadable_config_keeps_its_aim_and_names_its_fault() {
    let mut written = json!(config("c"));
    written["spec"]["fromTheFuture"] = json!(true);
    let config = stored::<ConfigSpec>(written);
    assert_eq!(config.object.spec.device_ref.name, "d");
    let message = config.whole().unwrap_err().to_string();
    assert!(message.starts_with("DeviceConfig/c: spec.fromTheFuture: unknown field"), "{message}");
}

#[test]
fn our_own_write_is_not_undone_by_a_slow_watch_and_revives_nothing() {
    let (mut bench, mut config) = (Bench::new(), config("c"));
    config.metadata.resource_version = Some("9".to_owned());
    let mut written = Object { status: Some(Default::default()), ..config.clone() };
    written.metadata.resource_version = Some("10".to_owned());
    let refresh =
        |cache: &Cache| cache.refresh::<ConfigSpec>(config.kind, serde_json::from_value(json!(written)).unwrap());

    refresh(&bench.cache);
    assert!(bench.cache.read().configs.get(&Key::of(&config)).is_none());
    bench.apply(&config);
    refresh(&bench.cache);
    bench.apply(&config);
    assert!(bench.cache.read().configs.get(&Key::of(&config)).unwrap().object.status.is_some());
}

#[test]
fn nothing_runs_until_every_kind_is_listed() {
    let (cache, _work) = Cache::new();
    ["Secret", "ConfigMap"].into_iter().for_each(|kind| cache.set_listed(&Listing::everywhere(kind), false));
    cache.relist::<Secret>(&Listing::everywhere("Secret"), Vec::new());
    assert!(cache.synced().now_or_never().is_none());
    cache.relist::<ConfigMap>(&Listing::everywhere("ConfigMap"), Vec::new());
    assert!(cache.synced().now_or_never().is_some());
}
