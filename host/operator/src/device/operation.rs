//! `DeviceOperation`: asks once, shows the answer, and deletes the object when its time is up.

use std::sync::Arc;
use std::time::Duration;

use jiff::Timestamp;
use linecard_api::{DeviceOperation, OperationStatus};

use super::{Devices, Halt, Visit};
use crate::Error;
use crate::cache::Key;
use crate::queue::Next;
use crate::status::{self, Obstacle};

const RETRY_WHILE_LOADING: Duration = Duration::from_secs(1);

impl Devices {
    pub(crate) async fn operate(self: Arc<Self>, key: Key) -> Next {
        let Some(stored) = self.cluster.cache.read().operations.get(&key) else { return Ok(None) };
        let (operation, ttl) = (stored.object.as_ref(), stored.object.spec.ttl());
        let device = Key::device(operation.namespace(), &operation.spec.device_ref.name);
        if !self.cluster.charge.fence_for(&device).is_open() {
            return Ok(None);
        }
        if let Some(status) = &operation.status {
            let age = Timestamp::now().duration_since(status.completed_at).try_into().unwrap_or_default();
            return match ttl.checked_sub(age) {
                Some(left) => Ok(Some(left)),
                None => self.cluster.delete(operation).await.map(|()| None),
            };
        }
        let answer = match &stored.fault {
            Some(fault) => Some(Err(fault.to_string())),
            None => self.ask(operation).await?,
        };
        let Some(answer) = answer else { return Ok(Some(RETRY_WHILE_LOADING)) };
        let (namespace, name, spec) = (operation.namespace(), operation.name(), &operation.spec);
        let (device, succeeded) = (&spec.device_ref.name, answer.is_ok());
        tracing::info!(target: "audit", namespace, operation = name, device, succeeded, "query");
        let status = status::operation::status(answer, Timestamp::now());
        let status = OperationStatus { observed_generation: operation.metadata.generation, ..status };
        self.cluster.set_status(operation, &status).await?;
        Ok(Some(ttl))
    }

    /// None while the device's provider is being loaded.
    async fn ask(&self, operation: &DeviceOperation) -> Result<Option<Result<String, String>>, Error> {
        let (reference, namespace) = (&operation.spec.device_ref, operation.namespace());
        let fail = |why: &dyn ToString| Ok(Some(Err(why.to_string())));
        if reference.namespace.as_ref().is_some_and(|other| !other.is_empty() && other != namespace) {
            return fail(&format!("spec.deviceRef.namespace: a reference cannot leave namespace {namespace:?}"));
        }
        let key = Key::device(namespace, &reference.name);
        let found = {
            let world = self.cluster.cache.read();
            world.devices.get(&key).map(|it| (world.configs_aimed_at(&key), it))
        };
        let Some((configs, stored)) = found else { return fail(&Obstacle::NoDevice(key.name)) };
        let visit = Visit::new(self, &stored.object, configs);
        let gathered = match &stored.fault {
            Some(fault) => Err(Obstacle::Problem(fault.clone()).into()),
            None if visit.device.spec.agent => return fail(&"the device has an agent, which takes no queries"),
            None if visit.device.spec.paused => Err(Obstacle::Paused(key.name).into()),
            None => async { visit.gather_for(visit.lineup()?).await }.await,
        };
        match gathered {
            Ok(it) => Ok(Some(self.engine.query(&it.job, &operation.spec.query).await.map_err(|it| it.to_string()))),
            Err(Halt::Obstacle(obstacle)) => fail(&obstacle),
            Err(Halt::Superseded) => Ok(None),
            Err(Halt::Failed(error)) => Err(error),
        }
    }
}
