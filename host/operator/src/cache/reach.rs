//! For each type of object, the devices and bundles that a change to it reaches.

use k8s_openapi::api::core::v1::{ConfigMap, Secret};
use k8s_openapi::apimachinery::pkg::apis::meta::v1::ObjectMeta;
use linecard_api::fabric::WrittenSpec;
use linecard_api::{
    BundleSpec, ConfigSpec, DefaultsSpec, Device, DeviceGroupSpec, DeviceSpec, InterfaceGroupSpec, Kind, Object,
    OperationSpec, ProviderSpec, Role, RolloutSpec, Selector, Spec, TemplateSpec, names,
};

use super::growth::only_grows;
use super::{Key, Shelf, Stored, World};
use crate::queue::Cue;
use crate::rollout::orders::{outlook, pinned_before};

/// An object before and after a change.
pub(crate) struct Reach<'a, T> {
    pub(super) old: Option<&'a T>,
    pub(super) new: Option<&'a T>,
}

impl<'a, T> Reach<'a, T> {
    fn both(&self) -> impl Iterator<Item = &'a T> + use<'a, T> {
        self.old.into_iter().chain(self.new)
    }

    fn alters<V: PartialEq>(&self, view: impl Fn(&'a T) -> V) -> bool {
        self.old.map(&view) != self.new.map(&view)
    }
}

impl<'a, S: Spec> Reach<'a, Stored<S>> {
    fn objects(&self) -> impl Iterator<Item = &'a Object<S>> + use<'a, S> {
        self.both().map(|stored| stored.object.as_ref())
    }

    /// False for a write of status or finalizers, so that the operator never triggers itself.
    fn is_edit(&self) -> bool {
        self.alters(|Stored { object, .. }| {
            let sync = object.annotation(names::SYNC_ANNOTATION);
            (object.uid(), object.metadata.generation, object.is_terminating(), object.controller(), sync)
        })
    }
}

pub(super) trait Watched: Sized + Send + Sync + 'static {
    fn key(&self) -> Key;
    fn version(&self) -> Option<Version>;
    fn shelf(world: &mut World) -> &mut Shelf<Self>;
    fn reach(world: &mut World, change: Reach<Self>) -> Vec<Key>;

    fn cue(_: &World, _: &Reach<Self>) -> Cue {
        Cue::Change
    }
}

/// Kubernetes orders the resourceVersions of one resource as integers.
pub(crate) type Version = u128;

pub(crate) fn version(metadata: &ObjectMeta) -> Option<Version> {
    metadata.resource_version.as_ref()?.parse().ok()
}

/// The spec of a kind that the operator watches.
pub(crate) trait Cached: Spec + Default {
    fn shelf(world: &mut World) -> &mut Shelf<Stored<Self>>;
    fn reach(world: &mut World, change: Reach<Stored<Self>>) -> Vec<Key>;

    fn cue(_: &World, _: &Reach<Stored<Self>>) -> Cue {
        Cue::Change
    }
}

impl<S: Cached> Watched for Stored<S> {
    fn key(&self) -> Key {
        Key::of(&self.object)
    }

    fn version(&self) -> Option<Version> {
        version(&self.object.metadata)
    }

    fn cue(world: &World, change: &Reach<Self>) -> Cue {
        S::cue(world, change)
    }

    fn shelf(world: &mut World) -> &mut Shelf<Self> {
        S::shelf(world)
    }

    fn reach(world: &mut World, change: Reach<Self>) -> Vec<Key> {
        S::reach(world, change)
    }
}

impl Cached for DeviceSpec {
    fn shelf(world: &mut World) -> &mut Shelf<Stored<Self>> {
        &mut world.devices
    }

    fn reach(world: &mut World, change: Reach<Stored<Self>>) -> Vec<Key> {
        let is_edit = change.is_edit() || change.alters(|it| it.object.labels());
        let has_moved = change.alters(|it| it.object.status.as_ref().map(|status| (status.phase, &status.rollout)));
        let devices = change.objects().take(1).filter(|_| is_edit || has_moved);
        let mut policies: Vec<_> = devices.flat_map(|device| policies_in(world, device.namespace())).collect();
        if is_edit || change.alters(|it| it.object.status.as_ref().map(|status| &status.neighbors)) {
            let namespace = change.objects().map(Object::namespace).find(|it| world.fabric.within(it).next().is_some());
            policies.extend(namespace.map(Key::fabric));
        }
        if !is_edit {
            // Another replica may have answered the switch.
            let is_booting = change.alters(|it| linecard_provision::record::stored(&it.object).map(|it| it.phase));
            // Another shard's Device may turn out to be one of our switches.
            let is_identified = change.alters(|it| it.object.status.as_ref()?.facts.as_ref()?.serial.as_ref());
            let is_due = |device: &Key| is_booting || is_identified && !world.shard.has(device);
            return change.objects().map(Key::of).filter(is_due).chain(policies).collect();
        }
        let with_bundles = |device: &Device| {
            let bundles = world.bundles.within(device.namespace()).map(|bundle| bundle.object.as_ref());
            let selecting = bundles.filter(|bundle| bundle.spec.selector.matches(device.labels()));
            selecting.map(Key::of).chain([Key::of(device)]).collect::<Vec<_>>()
        };
        // A provider counts the devices that it serves.
        change.objects().flat_map(with_bundles).chain(world.providers.keys().cloned()).chain(policies).collect()
    }
}

impl Cached for ConfigSpec {
    fn shelf(world: &mut World) -> &mut Shelf<Stored<Self>> {
        &mut world.configs
    }

    fn reach(world: &mut World, change: Reach<Stored<Self>>) -> Vec<Key> {
        let target = |config: &Object<Self>| Key::device(config.namespace(), &config.spec.device_ref.name);
        if let Some(Stored { object, .. }) = change.old
            && let Some(configs) = world.aimed.get_mut(&target(object))
            && configs.remove(&Key::of(object))
            && configs.is_empty()
        {
            world.aimed.remove(&target(object));
        }
        if let Some(Stored { object, .. }) = change.new {
            world.aimed.entry(target(object)).or_default().insert(Key::of(object));
        }
        let devices = change.objects().filter(|_| change.is_edit()).map(target);
        // An owner keeps its config as it made it, and a bundle or a fabric also totals its status.
        let owners = change.objects().filter_map(|config| {
            let owner = config.controller()?;
            let kind = Kind::find(&owner.api_version, &owner.kind)?;
            if kind.role == Role::Fabric {
                return Some(Key::fabric(config.namespace()));
            }
            let cares = kind.role == Role::Bundle || kind.role == Role::Device && change.is_edit();
            cares.then(|| Key::new(kind.name, config.namespace(), &owner.name))
        });
        devices.chain(owners).collect()
    }

    /// The objects of one device are often edited together, so only its sole config can be the whole of a change.
    fn cue(world: &World, change: &Reach<Stored<Self>>) -> Cue {
        let Some((old, new)) = change.old.zip(change.new).map(|(old, new)| (&old.object, &new.object)) else {
            return Cue::Change;
        };
        let is_sole = || {
            let aimed = world.aimed.get(&Key::device(new.namespace(), &new.spec.device_ref.name));
            aimed.is_some_and(|configs| configs.len() == 1)
        };
        let is_whole = old.spec != new.spec && is_sole() && only_grows(&old.spec, &new.spec);
        if is_whole { Cue::WholeChange } else { Cue::Change }
    }
}

impl Cached for BundleSpec {
    fn shelf(world: &mut World) -> &mut Shelf<Stored<Self>> {
        &mut world.bundles
    }

    fn reach(_: &mut World, change: Reach<Stored<Self>>) -> Vec<Key> {
        change.objects().filter(|_| change.is_edit()).map(Key::of).collect()
    }
}

impl Cached for WrittenSpec {
    fn shelf(world: &mut World) -> &mut Shelf<Stored<Self>> {
        &mut world.fabric
    }

    fn reach(_: &mut World, change: Reach<Stored<Self>>) -> Vec<Key> {
        change.objects().take(1).filter(|_| change.is_edit()).map(|it| Key::fabric(it.namespace())).collect()
    }
}

impl Cached for OperationSpec {
    fn shelf(world: &mut World) -> &mut Shelf<Stored<Self>> {
        &mut world.operations
    }

    fn reach(_: &mut World, change: Reach<Stored<Self>>) -> Vec<Key> {
        change.objects().filter(|_| change.is_edit()).map(Key::of).collect()
    }
}

impl Cached for RolloutSpec {
    fn shelf(world: &mut World) -> &mut Shelf<Stored<Self>> {
        &mut world.rollouts
    }

    /// Its status holds the devices' orders, so unlike any other it starts runs.
    fn reach(world: &mut World, change: Reach<Stored<Self>>) -> Vec<Key> {
        let Some(namespace) = change.objects().next().map(Object::namespace) else { return Vec::new() };
        let concerns_all = change.alters(|Stored { object, .. }| {
            let pins =
                object.status.as_ref().map(|it| (pinned_before(it), it.memory.freed, it.memory.accepted_through));
            (object.uid(), &object.spec.selector, pins.unwrap_or_default())
        });
        let [before, now] = [change.old, change.new].map(|it| it.and_then(|it| it.object.status.as_ref()));
        let is_concerned = |device: &&Device| {
            let turn = device.status.as_ref().and_then(|status| status.rollout.as_ref()?.turn.as_ref());
            let has_news =
                turn.is_some_and(|turn| before.map(|it| outlook(it, turn)) != now.map(|it| outlook(it, turn)));
            (concerns_all || has_news) && change.objects().any(|policy| policy.spec.selector.matches(device.labels()))
        };
        let devices = world.devices.within(namespace).map(|it| it.object.as_ref()).filter(is_concerned).map(Key::of);
        let flights = now.into_iter().flat_map(|status| &status.in_flight);
        let admitted = flights.filter(|flight| before.is_none_or(|before| !before.in_flight.contains(flight)));
        // Another policy may be waiting for a partner that this one had in flight.
        devices
            .chain(admitted.map(|it| Key::device(namespace, &it.name)))
            .chain(policies_in(world, namespace))
            .collect()
    }
}

fn policies_in(world: &World, namespace: &str) -> Vec<Key> {
    world.rollouts.within(namespace).map(|policy| Key::of(&policy.object)).collect()
}

impl Cached for ProviderSpec {
    fn shelf(world: &mut World) -> &mut Shelf<Stored<Self>> {
        &mut world.providers
    }

    /// Its own run wakes its devices, once its code is loaded. The others may have won or lost some.
    fn reach(world: &mut World, change: Reach<Stored<Self>>) -> Vec<Key> {
        if let (Some(last), None) = (change.old, change.new) {
            world.departed.insert(Key::of(&last.object), last.object.clone());
        }
        let swapped = change.alters(|it| Some(&it.object.status.as_ref()?.serving.as_ref()?.digest));
        let all = change.objects().map(Key::of).chain(world.providers.keys().cloned());
        all.filter(|_| change.is_edit() || swapped).collect()
    }
}

impl Cached for TemplateSpec {
    fn shelf(world: &mut World) -> &mut Shelf<Stored<Self>> {
        &mut world.templates
    }

    fn reach(world: &mut World, change: Reach<Stored<Self>>) -> Vec<Key> {
        if change.is_edit() { readers(world, &change) } else { Vec::new() }
    }
}

/// The spec of a layer that chooses its own devices.
pub(crate) trait Selects: Spec {
    fn scope(&self) -> (Option<&str>, Option<&Selector>);

    fn selects(layer: &Object<Self>, device: &Device) -> bool {
        let (platform, selector) = layer.spec.scope();
        (!layer.kind.is_namespaced() || layer.namespace() == device.namespace())
            && layer.kind.reaches(&device.spec.platform)
            && platform.is_none_or(|platform| platform == device.spec.platform)
            && selector.is_none_or(|selector| selector.matches(device.labels()))
    }
}

macro_rules! selecting_layer {
    ($spec:ty, $shelf:ident, $selector:expr) => {
        impl Selects for $spec {
            fn scope(&self) -> (Option<&str>, Option<&Selector>) {
                let selector: fn(&Self) -> Option<&Selector> = $selector;
                (self.platform.as_deref(), selector(self))
            }
        }

        impl Cached for $spec {
            fn shelf(world: &mut World) -> &mut Shelf<Stored<Self>> {
                &mut world.$shelf
            }

            fn reach(world: &mut World, change: Reach<Stored<Self>>) -> Vec<Key> {
                if change.is_edit() { selected(world, &change) } else { Vec::new() }
            }
        }
    };
}

selecting_layer!(DefaultsSpec, defaults, |_| None);
selecting_layer!(DeviceGroupSpec, device_groups, |spec| Some(&spec.selector));
selecting_layer!(InterfaceGroupSpec, interface_groups, |spec| Some(&spec.selector));

macro_rules! data_holder {
    ($object:ty, $shelf:ident) => {
        impl Watched for $object {
            fn key(&self) -> Key {
                let [namespace, name] = [&self.metadata.namespace, &self.metadata.name].map(Option::as_deref);
                Key::new(<Self as k8s_openapi::Resource>::KIND, namespace.unwrap_or(""), name.unwrap_or(""))
            }

            fn version(&self) -> Option<Version> {
                version(&self.metadata)
            }

            fn shelf(world: &mut World) -> &mut Shelf<Self> {
                &mut world.$shelf
            }

            fn reach(world: &mut World, change: Reach<Self>) -> Vec<Key> {
                // A provider reads binaryData, which is not kept, so any change may concern it.
                let concerns =
                    |reader: &Key| change.alters(|it| &it.data) || reader.kind == Role::Provider.native().name;
                readers(world, &change).into_iter().filter(concerns).collect()
            }
        }
    };
}

data_holder!(ConfigMap, config_maps);
data_holder!(Secret, secrets);

/// The devices that a layer selects, or did.
fn selected<S: Selects>(world: &World, change: &Reach<Stored<S>>) -> Vec<Key> {
    let devices = world.devices.all().map(|device| device.object.as_ref());
    devices.filter(|device| change.objects().any(|layer| S::selects(layer, device))).map(Key::of).collect()
}

/// The devices that asked for an object by name.
fn readers<T: Watched>(world: &World, change: &Reach<T>) -> Vec<Key> {
    let Some(key) = change.both().next().map(T::key) else { return Vec::new() };
    world.lookups.iter().filter(|(_, asked)| asked.contains(&key)).map(|(device, _)| device.clone()).collect()
}
