//! Every device in the input with its claims, checked as far as that goes without a device.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

use linecard_api::{Device, DeviceConfig, Object, Spec};
use linecard_engine::{Engine, Lineup};
use linecard_intent::{Checked, FingerprintKey, ObjectName, Problem, ProblemKind};
use linecard_resolver::{Resolved, Stray, check_template, device_name, object_name, resolve};

use crate::diagnostics::{Diagnostics, Place};
use crate::input::{self, Inventory, not_found};
use crate::providers::Providers;

/// Stands for the value of a Secret that was left out on purpose.
const STAND_IN: &str = "LeftOutOfTheInput";

/// How much of the secrets a command needs.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Needs {
    /// Devices will be contacted.
    Logins,
    /// Every Secret that is referred to, but no login from the environment.
    Secrets,
    /// Only the Secrets that intent refers to.
    Intent,
    /// A Secret that is not in the input is taken to be right.
    Nothing,
}

pub(crate) struct Fleet {
    pub(crate) inventory: Inventory,
    /// By namespace and name.
    pub(crate) members: Vec<Member>,
}

pub(crate) struct Member {
    pub(crate) device: Arc<Device>,
    pub(crate) configs: Vec<Arc<DeviceConfig>>,
    pub(crate) lineup: Lineup,
    pub(crate) resolved: Resolved,
    /// In the order of the claims.
    pub(crate) checked: Vec<Checked>,
}

impl Member {
    pub(crate) fn name(&self) -> String {
        format!("{}/{}", self.device.namespace(), self.device.name())
    }
}

impl Fleet {
    /// Prints every fault in the input, and fails if there is one.
    pub(crate) async fn load(args: &input::Args, needs: Needs) -> anyhow::Result<Self> {
        args.providers.check()?;
        Self::load_with(Providers::new(&args.providers).await?, args, needs).await
    }

    pub(crate) async fn load_with(mut providers: Providers, args: &input::Args, needs: Needs) -> anyhow::Result<Self> {
        let mut diagnostics = Diagnostics::default();
        let (mut inventory, repositories) = input::read(args, &providers.platforms(), &mut diagnostics);
        // An object that could not be read would be reported again, as missing, by all that refer to it.
        diagnostics.settle()?;
        if inventory.is_empty() && repositories.is_empty() {
            anyhow::bail!("the input holds none of Linecard's objects");
        }
        providers.add_listed(&inventory, &args.namespace, &mut diagnostics).await;
        diagnostics.settle()?;
        repositories.add_to(&mut inventory, &args.namespace, &mut providers, &mut diagnostics).await?;
        inventory.add_children(&mut diagnostics);

        let mut fleet = Self { inventory, members: Vec::new() };
        fleet.check_templates(&mut diagnostics);
        let engine = Engine::new(FingerprintKey::new(rand::random()));
        for (device, configs) in fleet.configs_by_device(&mut diagnostics) {
            let Some(lineup) = providers.lineup_for(&device).await? else {
                diagnostics
                    .error(fleet.inventory.place(&device, "spec.platform"), providers.unknown(&device.spec.platform));
                continue;
            };
            let resolved = fleet.resolve(&device, &configs, &lineup, needs);
            let checked = engine.check(&lineup, &resolved.claims, &resolved.secrets).await;
            let member = Member { device, configs, lineup, resolved, checked };
            fleet.report(&member, needs, &mut diagnostics);
            for stray in &member.resolved.strays {
                if is_a_mistake(stray, &mut providers).await? {
                    diagnostics.error(fleet.place(&member, &stray.problem), &stray.problem.message);
                }
            }
            fleet.members.push(member);
        }
        for place in providers.idle(fleet.members.iter().map(|member| &member.lineup)) {
            diagnostics.warning(place, "this provider serves no Device in the input");
        }
        diagnostics.settle()?;
        Ok(fleet)
    }

    pub(crate) fn place(&self, member: &Member, problem: &Problem) -> Place {
        self.inventory.places.of_problem(member.device.namespace(), problem, &member.resolved.trail)
    }

    fn check_templates(&self, diagnostics: &mut Diagnostics) {
        for template in self.inventory.templates.values() {
            if let Err(error) = check_template(template) {
                diagnostics.error(self.inventory.place_in_text(template, "spec.template", error.line), error);
            }
        }
    }

    fn configs_by_device(&self, diagnostics: &mut Diagnostics) -> Vec<(Arc<Device>, Vec<Arc<DeviceConfig>>)> {
        let devices = &self.inventory.devices;
        let mut grouped: BTreeMap<_, _> =
            devices.values().map(|it| ((it.namespace(), it.name()), (Arc::clone(it), Vec::new()))).collect();
        for config in self.inventory.configs.values() {
            match device_name(config).map(|name| (name, grouped.get_mut(&(config.namespace(), name)))) {
                Ok((_, Some((_, configs)))) => configs.push(Arc::clone(config)),
                Ok((name, None)) => {
                    let message = not_found(devices, "Device", config.namespace(), name);
                    diagnostics.error(self.inventory.place(config, "spec.deviceRef.name"), message);
                }
                Err(problem) => {
                    diagnostics.error(self.inventory.place(config, "spec.deviceRef.namespace"), problem.message)
                }
            }
        }
        grouped.into_values().collect()
    }

    fn resolve(&self, device: &Device, configs: &[Arc<DeviceConfig>], lineup: &Lineup, needs: Needs) -> Resolved {
        let configs: Vec<_> = configs.iter().map(Arc::as_ref).collect();
        let mut resolved = resolve(device, &configs, &self.inventory, &lineup.schemas().collect(), lineup.transport());
        for (reference, value) in &mut resolved.secrets.values {
            if needs == Needs::Nothing && !self.inventory.has_secret(device.namespace(), &reference.name) {
                // Distinct, as two of them may be the keys of two entries of one list.
                *value = Ok(format!("{STAND_IN}{:.8}", linecard_intent::digest([&reference.name, &reference.key])));
            }
        }
        resolved
    }

    fn report(&self, member: &Member, needs: Needs, diagnostics: &mut Diagnostics) {
        let Member { device, resolved, checked, .. } = member;
        let may_lack_login = match needs {
            Needs::Logins => device.spec.paused,
            Needs::Secrets => self.inventory.logs_in_from_environment(device),
            Needs::Intent | Needs::Nothing => true,
        };
        let login = resolved.login.as_ref().err().filter(|it| !(may_lack_login && it.kind == ProblemKind::Unresolved));
        for problem in login.into_iter().chain(&resolved.problems).chain(checked.iter().flat_map(|it| &it.problems)) {
            diagnostics.error(self.place(member, problem), &problem.message);
        }
        for problem in &resolved.warnings {
            diagnostics.warning(self.place(member, problem), &problem.message);
        }
    }

    /// Layers that no claim took anything from, so that no schema has seen them.
    pub(crate) fn unused_layers(&self) -> Vec<Place> {
        let mut used = BTreeSet::new();
        for member in &self.members {
            for layer in member.resolved.claims.iter().flat_map(|claim| &claim.layers) {
                used.extend([member.device.namespace(), ""].map(|namespace| (namespace, &layer.origin.object)));
            }
        }
        let inventory = &self.inventory;
        // A group that only refers to a template or a ConfigMap has nothing of its own to check.
        let groups = inventory.device_groups.values().filter(|group| group.spec.source.inline.is_some());
        let mut unused = self.unused(inventory.defaults.values(), &used);
        unused.extend(self.unused(groups, &used));
        unused.extend(self.unused(inventory.interface_groups.values(), &used));
        unused.extend(self.unused(inventory.templates.values(), &used));
        unused
    }

    fn unused<'a, S: Spec>(
        &self,
        objects: impl Iterator<Item = &'a Arc<Object<S>>>,
        used: &BTreeSet<(&str, &ObjectName)>,
    ) -> Vec<Place> {
        let unused = objects.filter(|object| !used.contains(&(object.namespace(), &object_name(object))));
        unused.map(|object| self.inventory.place(object, "spec")).collect()
    }
}

/// Whether no platform that the layer could reach has the family.
async fn is_a_mistake(stray: &Stray, providers: &mut Providers) -> anyhow::Result<bool> {
    for platform in providers.platforms().iter().filter(|_| !stray.is_tied) {
        if providers.lineup(platform).await?.is_some_and(|lineup| lineup.provider_of(&stray.family).is_some()) {
            return Ok(false);
        }
    }
    Ok(true)
}
