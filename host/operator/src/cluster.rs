//! Requests to the API server for Linecard's own kinds. Reads here are never cached.

use std::sync::Arc;

use kube::api::{ApiResource, DeleteParams, DynamicObject, GroupVersionKind, Patch, Preconditions};
use kube::{Api, Client};
use linecard_api::{Kind, Object, Spec, VERSION};
use serde_json::{Value, json};

use crate::Error;
use crate::cache::{Cache, Cached};
use crate::shard::Charge;

#[derive(Clone)]
pub(crate) struct Cluster {
    pub(crate) client: Client,
    pub(crate) cache: Arc<Cache>,
    pub(crate) charge: Arc<Charge>,
}

pub(crate) fn resource(kind: &Kind) -> ApiResource {
    ApiResource::from_gvk_with_plural(&GroupVersionKind::gvk(kind.group, VERSION, kind.name), kind.plural)
}

impl Cluster {
    /// A run that has outlived its Lease would write what is no longer so.
    pub(crate) fn ensure_leader(&self) -> Result<(), Error> {
        self.charge.is_leader().then_some(()).ok_or(Error::LeaseLost)
    }

    fn typed<S: Spec>(&self, kind: &'static Kind, namespace: &str) -> Api<Object<S>> {
        Api::namespaced_with(self.client.clone(), namespace, &kind)
    }

    /// For objects whose spec need not parse.
    pub(crate) fn untyped(&self, kind: &Kind, namespace: &str) -> Api<DynamicObject> {
        if kind.is_namespaced() {
            Api::namespaced_with(self.client.clone(), namespace, &resource(kind))
        } else {
            Api::all_with(self.client.clone(), &resource(kind))
        }
    }

    pub(crate) async fn get(&self, kind: &Kind, namespace: &str, name: &str) -> Result<Option<DynamicObject>, Error> {
        match self.untyped(kind, namespace).get(name).await.map_err(Error::api("read", kind.name, name)) {
            Err(error) if error.is_not_found() => Ok(None),
            found => found.map(Some),
        }
    }

    pub(crate) async fn create<S: Spec>(&self, object: &Object<S>) -> Result<Object<S>, Error> {
        self.ensure_leader()?;
        let api = self.typed(object.kind, object.namespace());
        api.create(&Default::default(), object).await.map_err(Error::api("create", object.kind.name, object.name()))
    }

    /// Fails with a conflict unless the object's resourceVersion is still current.
    pub(crate) async fn replace<S: Spec>(&self, object: &Object<S>) -> Result<Object<S>, Error> {
        self.ensure_leader()?;
        let (api, name) = (self.typed(object.kind, object.namespace()), object.name());
        api.replace(name, &Default::default(), object).await.map_err(Error::api("update", object.kind.name, name))
    }

    /// Deletes this very object, never a later one of the same name.
    pub(crate) async fn delete<S: Spec>(&self, object: &Object<S>) -> Result<(), Error> {
        let same = Preconditions { uid: object.metadata.uid.clone(), resource_version: None };
        self.delete_if(object.kind, object.namespace(), object.name(), same).await
    }

    /// It is no error if the object is gone, or does not meet the conditions.
    pub(crate) async fn delete_if(
        &self,
        kind: &Kind,
        namespace: &str,
        name: &str,
        conditions: Preconditions,
    ) -> Result<(), Error> {
        self.ensure_leader()?;
        let params = DeleteParams::default().preconditions(conditions);
        match self.untyped(kind, namespace).delete(name, &params).await.map_err(Error::api("delete", kind.name, name)) {
            Err(error) if !error.is_race() => Err(error),
            _ => Ok(()),
        }
    }

    /// Writes a status that differs from the object's. An edit of the spec since it was read does not stop this.
    pub(crate) async fn set_status<S: Cached>(&self, object: &Object<S>, status: &S::Status) -> Result<(), Error> {
        self.ensure_leader_unless_shown(object, status)?;
        // The test fails on a later object of the same name.
        self.write_status(object, status, json!({ "op": "test", "path": "/metadata/uid", "value": object.uid() })).await
    }

    /// For a status that others act on. Fails with a conflict if the object has changed since it was read.
    pub(crate) async fn set_status_unless_edited<S: Cached>(
        &self,
        object: &Object<S>,
        status: &S::Status,
    ) -> Result<(), Error> {
        self.ensure_leader_unless_shown(object, status)?;
        self.set_status_as_any_replica(object, status).await
    }

    /// The same, for what a standby may write too.
    pub(crate) async fn set_status_as_any_replica<S: Cached>(
        &self,
        object: &Object<S>,
        status: &S::Status,
    ) -> Result<(), Error> {
        let version = &object.metadata.resource_version;
        self.write_status(object, status, json!({ "op": "add", "path": "/metadata/resourceVersion", "value": version }))
            .await
    }

    fn ensure_leader_unless_shown<S: Cached>(&self, object: &Object<S>, status: &S::Status) -> Result<(), Error> {
        if object.status.as_ref() == Some(status) { Ok(()) } else { self.ensure_leader() }
    }

    async fn write_status<S: Cached>(&self, object: &Object<S>, status: &S::Status, guard: Value) -> Result<(), Error> {
        if object.status.as_ref() == Some(status) {
            return Ok(());
        }
        let steps = json!([guard, { "op": "add", "path": "/status", "value": status }]);
        let request = async {
            let patch = Patch::<()>::Json(serde_json::from_value(steps).map_err(kube::Error::SerdeError)?);
            self.untyped(object.kind, object.namespace()).patch_status(object.name(), &Default::default(), &patch).await
        };
        match request.await.map_err(Error::api("write the status of", object.kind.name, object.name())) {
            Err(error) if error.is_not_found() => Ok(()),
            written => written.map(|written| self.cache.refresh::<S>(object.kind, written)),
        }
    }

    /// Fails with a conflict if the object has changed since it was read.
    pub(crate) async fn set_finalizers<S: Cached>(&self, object: &Object<S>, names: Vec<&str>) -> Result<(), Error> {
        self.ensure_leader()?;
        let metadata = json!({ "resourceVersion": object.metadata.resource_version, "finalizers": names });
        let patch = Patch::<Value>::Merge(json!({ "metadata": metadata }));
        let written =
            self.untyped(object.kind, object.namespace()).patch(object.name(), &Default::default(), &patch).await;
        let written = written.map_err(Error::api("set the finalizers of", object.kind.name, object.name()))?;
        self.cache.refresh::<S>(object.kind, written);
        Ok(())
    }
}
