//! The operator's own copy of a version that came from a ConfigMap, which its author may overwrite.

use k8s_openapi::api::core::v1::ConfigMap;
use k8s_openapi::apimachinery::pkg::apis::meta::v1::ObjectMeta;
use k8s_openapi::{ByteString, Resource as _};
use kube::Api;
use kube::api::DeleteParams;
use linecard_api::{ConfigMapSource, OciSource, Provider, ProviderSource, names};
use linecard_supply::{Fetched, Origin};

use crate::Error;
use crate::cluster::Cluster;

const NAME_DIGITS: usize = 12;
/// Holds the Provider's uid. With an owner reference, a foreground deletion would take the copy while it still serves.
const COPY_OF: &str = "linecard.dev/copy-of";

impl Cluster {
    /// Returns a source that gives this very version for as long as it serves.
    pub(super) async fn preserve(
        &self,
        namespace: &str,
        owner: &Provider,
        fetched: &Fetched,
    ) -> Result<ProviderSource, Error> {
        let held = match &fetched.origin {
            Origin::Bundled(name) => return Ok(ProviderSource { bundled: Some(name.clone()), ..Default::default() }),
            Origin::Oci(pinned) => {
                // The signature has been checked, and the digest now stands for it.
                let pin =
                    |oci| OciSource { reference: pinned.to_string(), poll_interval: None, cosign_key: None, ..oci };
                return Ok(ProviderSource { oci: owner.spec.source.oci.clone().map(pin), ..Default::default() });
            }
            Origin::Bytes(held) => held,
        };
        // With the uid in it, the name is never that of an earlier Provider's copy.
        let hash = linecard_intent::digest([owner.uid(), fetched.component.digest()]);
        let name = names::suffixed(owner.name(), &format!("serving-{hash:.NAME_DIGITS$}"));
        let labels = Some([(COPY_OF.to_owned(), owner.uid().to_owned())].into());
        let copy = ConfigMap {
            metadata: ObjectMeta { name: Some(name.clone()), labels, ..ObjectMeta::default() },
            binary_data: Some([("component".to_owned(), ByteString(held.to_vec()))].into()),
            immutable: Some(true),
            ..ConfigMap::default()
        };
        let created = Api::namespaced(self.client.clone(), namespace).create(&Default::default(), &copy).await;
        match created.map_err(Error::api("create", ConfigMap::KIND, &name)) {
            Err(error) if !error.is_conflict() => Err(error),
            _ => Ok(ProviderSource { config_map_ref: Some(ConfigMapSource { name, key: None }), ..Default::default() }),
        }
    }

    /// Deletes a Provider's copies, but for the one that `kept` names.
    pub(super) async fn sweep_copies(
        &self,
        namespace: &str,
        owner: &Provider,
        kept: Option<&ProviderSource>,
    ) -> Result<(), Error> {
        let kept = kept.and_then(|source| Some(&source.config_map_ref.as_ref()?.name));
        let is_ours = |metadata: &&ObjectMeta| {
            metadata.labels.iter().filter_map(|it| it.get(COPY_OF)).any(|it| it == owner.uid())
        };
        let stale: Vec<String> = {
            let world = self.cache.read();
            let ours = world.config_maps.within(namespace).map(|it| &it.metadata).filter(is_ours);
            ours.filter_map(|metadata| metadata.name.clone()).filter(|name| Some(name) != kept).collect()
        };
        for name in stale {
            let deleted = Api::<ConfigMap>::namespaced(self.client.clone(), namespace)
                .delete(&name, &DeleteParams::default())
                .await;
            match deleted.map_err(Error::api("delete", ConfigMap::KIND, &name)) {
                Err(error) if !error.is_not_found() => return Err(error),
                _ => {}
            }
        }
        Ok(())
    }
}
