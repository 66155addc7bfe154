//! The config that a Device owns for its `configPrereqs`.

use std::sync::Arc;

use linecard_api::{Device, DeviceConfig, Role, names};
use linecard_intent::{Field, Problem};
use linecard_resolver::object_name;

use super::{Halt, Visit};
use crate::cache::{Key, World};
use crate::owned::{self, Step};
use crate::status::Obstacle;
use crate::status::device::PrerequisiteStage;

pub(super) struct Prerequisites {
    wanted: Option<DeviceConfig>,
    /// Someone else's config is here only if it stands in the way.
    existing: Option<Arc<DeviceConfig>>,
}

impl Prerequisites {
    pub(super) fn of(device: &Device, world: &World) -> Self {
        let wanted = linecard_resolver::prerequisites(device);
        let key = Key::new(Role::Config.native().name, device.namespace(), &names::prerequisites(device.name()));
        let existing = world.configs.get(&key).map(|it| it.object.clone());
        Self { existing: existing.filter(|it| wanted.is_some() || it.is_controlled_by(device)), wanted }
    }

    pub(super) fn stage(&self) -> PrerequisiteStage {
        match (&self.wanted, &self.existing) {
            (Some(_), _) => PrerequisiteStage::Kept,
            (None, Some(_)) => PrerequisiteStage::TearingDown,
            (None, None) => PrerequisiteStage::Absent,
        }
    }
}

impl Visit<'_> {
    /// No other config runs until the prerequisites are among the claims, as the Device has them.
    pub(super) async fn settle_prerequisites(&self) -> Result<(), Halt> {
        let obstacle = |message| {
            let field = Field::dotted("spec.configPrereqs");
            Halt::Obstacle(Obstacle::Problem(Problem::unresolved(&object_name(self.device), field, message)))
        };
        let is_claiming = |config: &DeviceConfig| self.configs().iter().any(|it| it.uid() == config.uid());
        let written = match (&self.prerequisites.wanted, self.prerequisites.existing.as_deref()) {
            (Some(wanted), existing) => match owned::step(self.device, wanted, existing) {
                Step::Keep if existing.is_some_and(is_claiming) => return Ok(()),
                Step::Taken => return Err(obstacle(owned::taken(wanted))),
                step => self.cluster().take(&step, wanted).await,
            },
            (None, Some(unwanted)) if !unwanted.is_terminating() => self.cluster().delete(unwanted).await,
            (None, _) => return Ok(()),
        };
        match written {
            Err(error) if !error.is_race() => Err(obstacle(error.to_string())),
            _ => Err(Halt::Superseded),
        }
    }
}
