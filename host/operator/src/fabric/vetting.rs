//! Shows each switch's new intent to its provider before it is kept.
//!
//! A config fails as a whole, so one thing that a platform cannot do would hold up everything else on that switch.

use std::collections::BTreeMap;

use linecard_api::Document;
use linecard_api::fabric::FabricObject;
use linecard_fabric::{Plan, Planner, SwitchIntent};
use linecard_intent::{Problem, Secrets};

use super::{Fabrics, Halt, Scene};
use crate::providers::Unserved;

/// What the provider finds wrong, or why none can be asked.
type Opinion = Result<Vec<Problem>, String>;

impl Fabrics {
    /// Plans again without whatever is refused, until nothing new is.
    pub(super) async fn vetted(
        &self,
        planner: &mut Planner<'_>,
        fabric: &FabricObject,
        scene: &Scene,
    ) -> Result<Plan, Halt> {
        let mut sound = BTreeMap::<String, Document>::new();
        loop {
            let plan = tokio::task::block_in_place(|| planner.plan())?;
            let mut is_final = true;
            for (name, intent) in &plan.switches {
                let wanted = plan.config(fabric, intent);
                let is_kept = scene.config(&wanted).is_some_and(|it| it.spec == wanted.spec);
                if is_kept || sound.get(name) == Some(&intent.document) {
                    continue;
                }
                match self.opinion(intent, scene).await? {
                    Ok(problems) if problems.is_empty() => drop(sound.insert(name.clone(), intent.document.clone())),
                    Ok(problems) => is_final &= !planner.refuse(&plan, intent, &problems),
                    Err(why) => is_final &= !planner.postpone(&plan, &intent.switch.id, &why),
                }
            }
            if is_final {
                return Ok(plan);
            }
        }
    }

    async fn opinion(&self, intent: &SwitchIntent, scene: &Scene) -> Result<Opinion, Halt> {
        let name = &intent.switch.device;
        let Some(device) = scene.devices.get(name) else { return Ok(Err(format!("Device/{name} does not exist"))) };
        let lineup = match self.providers.lineup(device) {
            Ok(lineup) => lineup,
            Err(Unserved::Loading) => return Err(Halt::ProviderLoading),
            Err(unserved) => return Ok(Err(unserved.to_string())),
        };
        let checked = self.engine.check(&lineup, &[intent.claim()], &Secrets::default()).await;
        Ok(Ok(checked.into_iter().flat_map(|it| it.problems).collect()))
    }
}
