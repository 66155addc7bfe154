//! The commands of a network that is up and running. They read status and edit objects; the operator does the rest.

mod adopt;
pub(crate) mod drift;
pub(crate) mod history;
pub(crate) mod hold;
pub(crate) mod rollback;
pub(crate) mod rollout;
mod sighting;
pub(crate) mod status;

use std::collections::BTreeMap;

use anyhow::{Context, bail};
use k8s_openapi::apimachinery::pkg::apis::meta::v1::Condition;
use kube::api::{Patch, PatchParams};
use linecard_api::{Device, DeviceConfig, Object, Spec};
use linecard_intent::did_you_mean;
use linecard_resolver::object_name;
use serde_json::Value;

use crate::cluster::{Cluster, has_status, reworded};

/// The chosen Devices by name, each with its configs.
async fn devices_with_configs(cluster: &Cluster, names: &[String]) -> anyhow::Result<Vec<(Device, Vec<DeviceConfig>)>> {
    let (devices, configs): (_, Vec<DeviceConfig>) = tokio::try_join!(cluster.devices(names), cluster.list())?;
    let mut grouped: BTreeMap<_, _> = devices.into_iter().map(|it| (it.name().to_owned(), (it, Vec::new()))).collect();
    for config in configs {
        if let Some((_, its)) = grouped.get_mut(&config.spec.device_ref.name) {
            its.push(config);
        }
    }
    Ok(grouped.into_values().collect())
}

/// The configs that `NAME` or `KIND/NAME` stands for: one config, or all of a Device's.
async fn configs_called(cluster: &Cluster, typed: &str) -> anyhow::Result<Vec<DeviceConfig>> {
    let (kind, name) = typed.split_once('/').map_or((None, typed), |(kind, name)| (Some(kind), name));
    let is_called = |own: &linecard_api::Kind| kind.is_none_or(|kind| own.is_called(kind));
    let fleet = devices_with_configs(cluster, &[]).await?;
    let configs = || fleet.iter().flat_map(|(_, configs)| configs);
    let named: Vec<_> = configs().filter(|it| it.name() == name && is_called(it.kind)).cloned().collect();
    match fleet.iter().find(|(device, _)| device.name() == name && is_called(device.kind)) {
        Some((_, configs)) => Ok(configs.clone()),
        None if !named.is_empty() => Ok(named),
        None => {
            let hint =
                did_you_mean(name, fleet.iter().map(|(device, _)| device.name()).chain(configs().map(Object::name)));
            bail!("{typed:?} is not a Device or a config in namespace {:?}{hint}", cluster.namespace)
        }
    }
}

async fn patch<S: Spec>(cluster: &Cluster, object: &Object<S>, change: &Value) -> anyhow::Result<()> {
    let name = object_name(object);
    match cluster.api(object.kind).patch(object.name(), &PatchParams::default(), &Patch::Merge(change)).await {
        Err(error) if has_status(&error, 409) => bail!("{name} was edited meanwhile; try again"),
        patched => patched.map(drop).map_err(reworded).with_context(|| format!("cannot edit {name}")),
    }
}

fn ready(conditions: &[Condition]) -> Option<&Condition> {
    conditions.iter().find(|condition| condition.type_ == "Ready")
}
