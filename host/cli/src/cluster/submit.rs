//! `apply` in a cluster. The operator is the one writer of its devices, so it is handed the manifests.

use anyhow::{Context, anyhow};
use kube::Api;
use kube::api::{DynamicObject, PostParams};
use linecard_api::fabric::FabricKind;
use linecard_api::{Kind, Role};
use serde_json::Value;

use super::{Cluster, core_resource, has_status, reworded};
use crate::console;
use crate::input::{overlay, with_record};

const MANAGER: &str = "linecard";
/// The operator writes status meanwhile, and each such write makes ours conflict.
const ATTEMPTS: usize = 5;

impl Cluster {
    /// Every manifest is tried as a dry run first, so that one which the API server refuses stops them all.
    pub(crate) async fn submit(&self, manifests: &[Value]) -> anyhow::Result<()> {
        let mut manifests: Vec<_> = manifests.iter().collect();
        manifests.sort_by_key(|manifest| (rank(kind_of(manifest)), place_in_fabric(manifest)));
        for dry_run in [true, false] {
            for manifest in &manifests {
                let name = format!("{}/{}", text(&manifest["kind"]), text(&manifest["metadata"]["name"]));
                let done = self.submit_one(manifest, dry_run).await.with_context(|| format!("cannot apply {name}"))?;
                if !dry_run {
                    console::say(&format!("{name} {done}"));
                }
            }
        }
        Ok(())
    }

    async fn submit_one(&self, manifest: &Value, dry_run: bool) -> anyhow::Result<&'static str> {
        let (namespace, name) = (text(&manifest["metadata"]["namespace"]), text(&manifest["metadata"]["name"]));
        let api: Api<DynamicObject> = match kind_of(manifest) {
            Some(kind) => self.within(namespace).api(kind),
            None => Api::namespaced_with(self.client.clone(), namespace, &core_resource(text(&manifest["kind"]))),
        };
        let params = PostParams { dry_run, field_manager: Some(MANAGER.to_owned()) };
        for _ in 0..ATTEMPTS {
            let stored = api.get_opt(name).await.map_err(reworded)?;
            let merged = overlay(stored.as_ref().map(serde_json::to_value).transpose()?.as_ref(), manifest);
            let object = serde_json::from_value(with_record(merged, manifest).map_err(|why| anyhow!(why))?)?;
            let written = match &stored {
                Some(_) => api.replace(name, &params, &object).await,
                None => api.create(&params, &object).await,
            };
            match (written, stored) {
                (Err(error), _) if has_status(&error, 409) => {}
                (Err(error), _) => return Err(reworded(error)),
                (Ok(_), None) => return Ok("created"),
                (Ok(now), Some(was)) if now.metadata.resource_version == was.metadata.resource_version => {
                    return Ok("unchanged");
                }
                (Ok(_), Some(_)) => return Ok("configured"),
            }
        }
        Err(anyhow!("it keeps changing"))
    }
}

fn kind_of(manifest: &Value) -> Option<&'static Kind> {
    Kind::find(text(&manifest["apiVersion"]), text(&manifest["kind"]))
}

/// What gates or feeds a config goes before it, and a new Device last, so that it meets its intent whole.
fn rank(kind: Option<&Kind>) -> u8 {
    match kind.map(|kind| kind.role) {
        None => 1,
        Some(Role::Template | Role::Provider) => 2,
        Some(Role::Defaults | Role::DeviceGroup | Role::InterfaceGroup) => 3,
        Some(Role::Config | Role::Bundle) => 4,
        Some(Role::Device) => 5,
        Some(Role::Fabric) => 6,
        Some(_) => 0,
    }
}

/// A fabric's objects draw their numbers as they arrive, so they go after their Devices and in the order of the plan.
fn place_in_fabric(manifest: &Value) -> Option<(FabricKind, &str)> {
    Some((FabricKind::named(kind_of(manifest)?.name)?, text(&manifest["metadata"]["name"])))
}

fn text(value: &Value) -> &str {
    value.as_str().unwrap_or_default()
}
