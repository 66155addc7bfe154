//! The objects of a cluster, as manifests.

use std::collections::{BTreeMap, BTreeSet};

use anyhow::Context;
use futures::future::try_join_all;
use kube::Api;
use kube::api::{ApiResource, DynamicObject, ListParams};
use linecard_api::{Role, names};
use linecard_intent::ObjectName;
use serde_json::Value;

use super::inventory::Table;
use super::{manifest, overlay};
use crate::cluster::{self, Cluster, OperatorHome, core_resource, has_status, reworded};

const INTENT: [Role; 10] = [
    Role::Device,
    Role::Config,
    Role::Defaults,
    Role::DeviceGroup,
    Role::InterfaceGroup,
    Role::Template,
    Role::Bundle,
    Role::Provider,
    Role::Fabric,
    Role::FabricRecord,
];

pub(super) type Key = (String, ObjectName);

pub(super) struct Live {
    objects: Table<Value>,
    /// Those that the files have too.
    overlaid: BTreeSet<Key>,
}

impl Live {
    /// With no `namespaces`, all of them.
    pub(super) async fn fetch(
        cluster: &Cluster,
        namespaces: Option<BTreeSet<String>>,
        operator: Option<&OperatorHome>,
        mut written: impl Iterator<Item = &Value>,
    ) -> anyhow::Result<Self> {
        let mut live = Self { objects: BTreeMap::new(), overlaid: BTreeSet::new() };
        let scopes = namespaces
            .map_or(vec![None], |names| names.into_iter().filter(|it| cluster::is_object_name(it)).map(Some).collect());
        live.add_roles(cluster, &INTENT, &scopes).await?;
        // Revisions outnumber all the rest, and few are in force.
        let is_pinned = |object: &Value| object["spec"].get("rollbackTo").is_some();
        if written.any(is_pinned) || live.objects.values().any(is_pinned) {
            live.add_roles(cluster, &[Role::Revision], &scopes).await?;
        }

        let mut homes: BTreeSet<_> =
            scopes.into_iter().flatten().chain(live.objects.keys().map(|(it, _)| it.clone())).collect();
        let has_providers = live.objects.keys().any(|(_, object)| object.kind == Role::Provider.native().name);
        homes.extend(operator.filter(|_| has_providers).map(|home| home.namespace.clone()));
        for namespace in homes.iter().filter(|namespace| !namespace.is_empty()) {
            live.add_data(cluster, namespace).await?;
        }
        Ok(live)
    }

    /// What the cluster has under the name of a manifest from the files.
    pub(super) fn beneath(&mut self, key: Key) -> Option<&Value> {
        let stored = self.objects.get(&key);
        self.overlaid.insert(key);
        stored
    }

    /// The name of `manifest`, if it has no namespace and would change what devices get.
    pub(super) fn changed_everywhere(&self, manifest: &Value) -> Option<ObjectName> {
        manifest::kind_of(manifest).filter(|kind| !kind.is_namespaced())?;
        let name = manifest::name_of(manifest)?;
        let stored = self.objects.get(&(String::new(), name.clone()));
        stored.is_none_or(|stored| overlay(Some(stored), manifest)["spec"] != stored["spec"]).then_some(name)
    }

    pub(super) fn into_untouched(self) -> impl Iterator<Item = Value> {
        let untouched = self.objects.into_iter().filter(move |(key, _)| !self.overlaid.contains(key));
        untouched.filter_map(
            |((_, name), object)| {
                if name.kind == Role::Provider.native().name { as_serving(object) } else { Some(object) }
            },
        )
    }

    async fn add_roles(&mut self, cluster: &Cluster, roles: &[Role], scopes: &[Option<String>]) -> anyhow::Result<()> {
        let kinds = roles.iter().flat_map(|role| role.kinds());
        let places = kinds
            .flat_map(|kind| (if kind.is_namespaced() { scopes } else { &[None] }).iter().map(move |it| (kind, it)));
        let lists = places.map(async |(kind, scope)| {
            let resource = cluster::resource(kind);
            let api = match scope {
                Some(namespace) => Api::namespaced_with(cluster.client.clone(), namespace, &resource),
                None => Api::all_with(cluster.client.clone(), &resource),
            };
            anyhow::Ok((cluster::list_kind(&api, kind).await?, resource))
        });
        try_join_all(lists).await?.into_iter().try_for_each(|(objects, resource)| self.add(&resource, objects))
    }

    /// Only the Secrets that the operator may read. Someone who may read none can still do what needs none.
    async fn add_data(&mut self, cluster: &Cluster, namespace: &str) -> anyhow::Result<()> {
        let readable = ListParams::default().labels(&format!("{}=true", names::READABLE_LABEL));
        for (kind, params) in [("ConfigMap", ListParams::default()), ("Secret", readable)] {
            let resource = core_resource(kind);
            match cluster::list_pages(&Api::namespaced_with(cluster.client.clone(), namespace, &resource), params).await
            {
                Err(error) if has_status(&error, 403) && kind == "Secret" => {}
                listed => {
                    let listed =
                        listed.map_err(reworded).with_context(|| format!("cannot list {}", resource.plural))?;
                    self.add(&resource, listed)?;
                }
            }
        }
        Ok(())
    }

    fn add(&mut self, resource: &ApiResource, objects: Vec<DynamicObject>) -> anyhow::Result<()> {
        for object in objects {
            let (namespace, name) = (object.metadata.namespace.clone(), object.metadata.name.clone());
            let mut manifest = serde_json::to_value(object)?;
            manifest["apiVersion"] = resource.api_version.as_str().into();
            manifest["kind"] = resource.kind.as_str().into();
            let name = ObjectName::new(&resource.kind, name.unwrap_or_default());
            self.objects.insert((namespace.unwrap_or_default(), name), manifest);
        }
        Ok(())
    }
}

/// The spec may name a version that has failed or awaits approval. Devices get the one in the status.
fn as_serving(mut provider: Value) -> Option<Value> {
    let source = provider.pointer("/status/serving/source")?.clone();
    let spec = provider.get_mut("spec")?.as_object_mut()?;
    spec.remove("digest");
    spec.insert("source".to_owned(), source);
    Some(provider)
}
