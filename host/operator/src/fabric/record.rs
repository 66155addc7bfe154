//! The fabric's record as an object, and the guards against planning from part of the picture.

use std::collections::{BTreeMap, BTreeSet};

use futures::future::try_join_all;
use k8s_openapi::ByteString;
use k8s_openapi::apiextensions_apiserver::pkg::apis::apiextensions::v1::CustomResourceDefinition;
use kube::Api;
use linecard_api::fabric::{FabricKind, FabricObject, FabricRecord, RecordSpec};
use linecard_api::{Kind, Role};
use linecard_fabric::{Id, Record};

use super::{Halt, Scene};
use crate::Error;
use crate::cluster::Cluster;
use crate::status::fabric::Hindrance;

/// The UID of each CRD, by kind.
type Definitions = BTreeMap<String, String>;

#[derive(Default)]
pub(super) struct Kept {
    pub(super) record: Record,
    object: Option<FabricRecord>,
}

impl Kept {
    pub(super) async fn load(cluster: &Cluster, namespace: &str) -> Result<Self, Halt> {
        let kind = Role::FabricRecord.native();
        let Some(stored) = cluster.get(kind, namespace, RecordSpec::NAME).await? else { return Ok(Self::default()) };
        let object = FabricRecord::from_stored(kind, stored.metadata, &stored.data);
        let object = object.map_err(|error| Hindrance::BadRecord(error.cause))?;
        let record = Record::decode(&object.spec.data.0).map_err(|error| Hindrance::BadRecord(error.to_string()))?;
        Ok(Self { record, object: Some(object) })
    }

    /// Fails unless whatever is missing from `scene` was deleted for its own sake. Its reads come after the scene was
    /// taken, and are not cached, so they see any deletion of a namespace or CRD that the scene shows a part of.
    pub(super) async fn guard(
        &self,
        cluster: &Cluster,
        fabric: &FabricObject,
        scene: &Scene,
    ) -> Result<Definitions, Halt> {
        if let Some(what) = cluster.dismantled(fabric, Vec::new()).await? {
            return Err(Hindrance::Dismantled(what).into());
        }
        let kinds = FabricKind::ALL.map(FabricKind::kind).into_iter().chain([Role::FabricRecord.native()]);
        let definitions: Definitions =
            try_join_all(kinds.map(|kind| definition(cluster, kind))).await?.into_iter().collect();
        let Some(object) = &self.object else {
            return if scene.configs_of(fabric).next().is_some() {
                Err(Hindrance::LostRecord.into())
            } else {
                Ok(definitions)
            };
        };
        let present: BTreeSet<Id> = scene.objects.iter().filter_map(|it| Id::of(it)).collect();
        let went_with_its_kind = |id: &&Id| {
            let kind = id.kind.kind().name;
            id.kind != FabricKind::Fabric
                && !present.contains(id)
                && object.spec.definitions.get(kind) != definitions.get(kind)
        };
        match self.record.ids().find(went_with_its_kind) {
            Some(id) => Err(Hindrance::LostWithDefinition(id.to_string()).into()),
            None => Ok(definitions),
        }
    }

    /// Fails with a conflict if another has written it since it was loaded.
    pub(super) async fn store(
        &self,
        cluster: &Cluster,
        namespace: &str,
        record: &Record,
        definitions: Definitions,
    ) -> Result<(), Halt> {
        if *record == self.record && self.object.as_ref().is_some_and(|it| it.spec.definitions == definitions) {
            return Ok(());
        }
        let data = ByteString(record.encode().map_err(|error| Hindrance::BadRecord(error.to_string()))?);
        let spec = RecordSpec { data, definitions };
        match &self.object {
            Some(object) => cluster.replace(&FabricRecord { spec, ..object.clone() }).await?,
            None => cluster.create(&FabricRecord::new(namespace, RecordSpec::NAME, spec)).await?,
        };
        Ok(())
    }
}

async fn definition(cluster: &Cluster, kind: &'static Kind) -> Result<(String, String), Halt> {
    let name = kind.crd_name();
    let found = Api::<CustomResourceDefinition>::all(cluster.client.clone()).get_metadata_opt(&name).await;
    let found = found.map_err(Error::api("read", "CustomResourceDefinition", &name))?;
    let uid = found.filter(|it| it.metadata.deletion_timestamp.is_none()).and_then(|it| it.metadata.uid);
    Ok((kind.name.to_owned(), uid.ok_or_else(|| Hindrance::Dismantled(format!("CustomResourceDefinition/{name}")))?))
}
