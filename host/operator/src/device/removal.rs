//! Finalizers, and telling the deletion of one object from the dismantling of everything around it.
//!
//! When a namespace or a CRD is deleted its objects go one by one, in no order, and the cache may hear of any of them
//! first. So before the loss of an object changes a device, the API server itself is asked what else is going.

use k8s_openapi::api::core::v1::Namespace;
use k8s_openapi::apiextensions_apiserver::pkg::apis::apiextensions::v1::CustomResourceDefinition;
use k8s_openapi::apimachinery::pkg::apis::meta::v1::ObjectMeta;
use kube::{Api, Resource};
use linecard_api::{DeletionPolicy, DeviceConfig, Kind, Object, Spec, names};
use serde::de::DeserializeOwned;

use crate::Error;
use crate::cache::Cached;
use crate::cluster::Cluster;

pub(super) fn has_finalizer<S: Spec>(config: &Object<S>) -> bool {
    config.metadata.finalizers.iter().flatten().any(|name| name == names::FINALIZER)
}

/// A finalizer cannot be added to an object that is already being deleted.
pub(super) fn needs_finalizer(config: &DeviceConfig) -> bool {
    config.deletion_policy() == DeletionPolicy::Delete && (has_finalizer(config) || !config.is_terminating())
}

/// The kinds whose loss would take this config with it.
pub(super) fn supporting_kinds(config: &DeviceConfig) -> Vec<&'static Kind> {
    let owner = config.controller().and_then(|owner| Kind::find(&owner.api_version, &owner.kind));
    [config.kind].into_iter().chain(owner).collect()
}

impl Cluster {
    pub(crate) async fn set_finalizer<S: Cached>(&self, config: &Object<S>, wanted: bool) -> Result<(), Error> {
        if has_finalizer(config) == wanted {
            return Ok(());
        }
        let others = config.metadata.finalizers.iter().flatten().map(String::as_str);
        let names = others.filter(|name| *name != names::FINALIZER).chain(wanted.then_some(names::FINALIZER));
        match self.set_finalizers(config, names.collect()).await {
            Err(error) if error.is_not_found() && !wanted => Ok(()),
            result => result,
        }
    }

    /// The first of the object, its namespace, its CRD and those of `kinds` that is terminating or gone.
    pub(crate) async fn dismantled<S: Spec>(
        &self,
        object: &Object<S>,
        kinds: Vec<&'static Kind>,
    ) -> Result<Option<String>, Error> {
        let current = self.get(object.kind, object.namespace(), object.name()).await?;
        if !current.is_some_and(|it| it.metadata.uid == object.metadata.uid && is_staying(&it.metadata)) {
            return Ok(Some(format!("{}/{}", object.kind.name, object.name())));
        }
        if let Some(namespace) = self.going::<Namespace>(object.namespace()).await? {
            return Ok(Some(namespace));
        }
        for kind in kinds.into_iter().chain([object.kind]) {
            if let Some(definition) = self.going::<CustomResourceDefinition>(&kind.crd_name()).await? {
                return Ok(Some(definition));
            }
        }
        Ok(None)
    }

    async fn going<K>(&self, name: &str) -> Result<Option<String>, Error>
    where
        K: Resource<DynamicType = ()> + Clone + DeserializeOwned + std::fmt::Debug,
    {
        let found = Api::<K>::all(self.client.clone()).get_metadata_opt(name).await;
        let found = found.map_err(Error::api("read", &K::kind(&()), name))?;
        Ok((!found.is_some_and(|it| is_staying(&it.metadata))).then(|| format!("{}/{name}", K::kind(&()))))
    }
}

fn is_staying(metadata: &ObjectMeta) -> bool {
    metadata.deletion_timestamp.is_none()
}

#[cfg(test)]
mod tests {
    use jiff::Timestamp;
    use k8s_openapi::apimachinery::pkg::apis::meta::v1::Time;

    use super::*;
    use crate::fixtures::config;

    #[test]
    fn only_the_delete_policy_holds_an_object() {
        let mut config = config("c");
        assert!(!needs_finalizer(&config));
        config.spec.deletion_policy = Some(DeletionPolicy::Delete);
        assert!(needs_finalizer(&config));
        config.metadata.deletion_timestamp = Some(Time(Timestamp::UNIX_EPOCH));
        assert!(!needs_finalizer(&config));
        config.metadata.finalizers = Some(vec![names::FINALIZER.to_owned()]);
        assert!(needs_finalizer(&config));
        config.spec.deletion_policy = Some(DeletionPolicy::Orphan);
        assert!(!needs_finalizer(&config));
    }
}
