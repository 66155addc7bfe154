//! Every device in the input with its claims, checked as far as that goes without a device.

mod fabric;

use std::collections::{BTreeMap, BTreeSet};
use std::fmt::Display;
use std::sync::Arc;

use anyhow::{bail, ensure};
use linecard_api::{Device, DeviceConfig, Object, Spec};
use linecard_engine::{Engine, Lineup};
use linecard_intent::{Checked, FingerprintKey, ObjectName, Problem, ProblemKind, did_you_mean};
use linecard_resolver::{Resolved, Stray, check_template, device_name, object_name, resolve};

pub(crate) use self::fabric::PlannedFabric;
use crate::diagnostics::{Diagnostics, Place};
use crate::input::{self, Input, Inventory, Remote, not_found};
use crate::progress::Progress;
use crate::providers::Providers;

/// A Device, and the configs that are aimed at it.
type Aimed = (Arc<Device>, Vec<Arc<DeviceConfig>>);

/// How much of the secrets a command needs.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Needs {
    /// Devices will be contacted.
    Logins,
    /// The files go to a cluster, whose Secrets the user may not be allowed to read.
    Submission,
    /// Every Secret that is referred to, but no login from the environment.
    Secrets,
    /// Only the Secrets that intent refers to.
    Intent,
    /// A Secret that is not in the input is taken to be right.
    Nothing,
}

pub(crate) struct Fleet {
    pub(crate) inventory: Inventory,
    /// Those that were asked for, by namespace and name.
    pub(crate) members: Vec<Member>,
    pub(crate) fabrics: Vec<PlannedFabric>,
    pub(crate) remote: Option<Remote>,
    /// Some Devices of the input were not asked for.
    pub(crate) is_narrowed: bool,
    /// Some of the intent is a Network as Code repository.
    pub(crate) has_repositories: bool,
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

    /// Puts the claims in the order of `oldest_first`. Any that it lacks come last, as they were.
    pub(crate) fn rank_claims(&mut self, oldest_first: &[ObjectName]) {
        let rank = |claim: &ObjectName| oldest_first.iter().position(|known| known == claim).unwrap_or(usize::MAX);
        self.resolved.claims.sort_by_key(|claim| rank(&claim.object));
        self.checked.sort_by_key(|checked| rank(&checked.object));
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
        let Input { mut inventory, repositories, namespace, remote } =
            input::read(args, &providers.platforms(), &mut diagnostics).await?;
        let has_repositories = !repositories.is_empty();
        if inventory.is_empty() && !has_repositories {
            diagnostics.settle()?;
            match remote {
                Some(_) => bail!("namespace {namespace:?} holds none of Linecard's objects"),
                None => bail!("the input holds none of Linecard's objects"),
            }
        }
        let errors = diagnostics.errors();
        providers.add_listed(&inventory, &namespace, &mut diagnostics).await;
        // Without a provider, all intent for its families would look wrong.
        if diagnostics.errors() > errors {
            diagnostics.settle()?;
        }
        repositories.add_to(&mut inventory, &namespace, &mut providers, &mut diagnostics).await?;
        inventory.add_children(&mut diagnostics);

        let mut fleet =
            Self { inventory, members: Vec::new(), fabrics: Vec::new(), remote, is_narrowed: false, has_repositories };
        fleet.plan_fabrics(args, &mut providers, needs, &mut diagnostics).await?;
        fleet.check_templates(needs, &mut diagnostics);
        let mut devices = fleet.configs_by_device(needs, &mut diagnostics);
        if let Err(error) = narrow(&mut devices, args) {
            diagnostics.settle()?;
            return Err(error);
        }
        fleet.is_narrowed = devices.len() < fleet.inventory.devices.len();
        fleet.enlist(devices, &mut providers, needs, &mut diagnostics).await?;
        if !fleet.is_narrowed && diagnostics.errors() == 0 {
            let idle = providers.idle(fleet.members.iter().map(|member| &member.lineup));
            for place in idle.into_iter().filter(|place| !place.file.is_empty()) {
                diagnostics.warning(place, "this provider serves no Device in the input");
            }
        }
        diagnostics.settle()?;
        Ok(fleet)
    }

    async fn enlist(
        &mut self,
        devices: Vec<Aimed>,
        providers: &mut Providers,
        needs: Needs,
        diagnostics: &mut Diagnostics,
    ) -> anyhow::Result<()> {
        let engine = Engine::new(FingerprintKey::new(rand::random()));
        let progress = Progress::new("Checking", devices.len());
        for (device, configs) in devices {
            progress.step();
            let Some(lineup) = providers.lineup_for(&device).await? else {
                let place = self.inventory.place(&device, "spec.platform");
                self.fault(place, providers.unknown(&device.spec.platform), needs, diagnostics);
                continue;
            };
            let resolved = self.resolve(&device, &configs, &lineup, needs);
            let checked = engine.check(&lineup, &resolved.claims, &resolved.secrets).await;
            let member = Member { device, configs, lineup, resolved, checked };
            self.report(&member, needs, diagnostics);
            for stray in &member.resolved.strays {
                if is_a_mistake(stray, providers).await? {
                    self.fault(self.place(&member, &stray.problem), &stray.problem.message, needs, diagnostics);
                }
            }
            self.members.push(member);
        }
        Ok(())
    }

    /// A fault that is already in the cluster is for its owner to mend, and must not keep everyone else from working.
    fn fault(&self, place: Place, message: impl Display, needs: Needs, diagnostics: &mut Diagnostics) {
        if self.remote.is_some() && place.file.is_empty() && matches!(needs, Needs::Logins | Needs::Submission) {
            diagnostics.warning(place, message);
        } else {
            diagnostics.error(place, message);
        }
    }

    pub(crate) fn place(&self, member: &Member, problem: &Problem) -> Place {
        self.inventory.places.of_problem(member.device.namespace(), problem, &member.resolved.trail)
    }

    fn check_templates(&self, needs: Needs, diagnostics: &mut Diagnostics) {
        for template in self.inventory.templates.values() {
            if let Err(error) = check_template(template) {
                self.fault(
                    self.inventory.place_in_text(template, "spec.template", error.line),
                    error,
                    needs,
                    diagnostics,
                );
            }
        }
    }

    fn configs_by_device(&self, needs: Needs, diagnostics: &mut Diagnostics) -> Vec<Aimed> {
        let devices = &self.inventory.devices;
        let mut grouped: BTreeMap<_, _> =
            devices.values().map(|it| ((it.namespace(), it.name()), (Arc::clone(it), Vec::new()))).collect();
        for config in self.inventory.configs.values() {
            match device_name(config).map(|name| (name, grouped.get_mut(&(config.namespace(), name)))) {
                Ok((_, Some((_, configs)))) => configs.push(Arc::clone(config)),
                Ok((_, None)) if self.inventory.has_gaps => {}
                Ok((name, None)) => {
                    let message = not_found(devices, "Device", config.namespace(), name);
                    self.fault(self.inventory.place(config, "spec.deviceRef.name"), message, needs, diagnostics);
                }
                Err(problem) => {
                    self.fault(
                        self.inventory.place(config, "spec.deviceRef.namespace"),
                        problem.message,
                        needs,
                        diagnostics,
                    );
                }
            }
        }
        grouped.into_values().collect()
    }

    fn resolve(&self, device: &Device, configs: &[Arc<DeviceConfig>], lineup: &Lineup, needs: Needs) -> Resolved {
        let configs: Vec<_> = configs.iter().map(Arc::as_ref).collect();
        let mut resolved = resolve(device, &configs, &self.inventory, &lineup.schemas().collect(), lineup.transport());
        for (reference, value) in &mut resolved.secrets.values {
            if matches!(needs, Needs::Nothing | Needs::Submission)
                && !self.inventory.has_secret(device.namespace(), &reference.name)
            {
                // Distinct, as two of them may be the keys of two entries of one list.
                let seed = format!("{:.16}", linecard_intent::digest([&reference.name, &reference.key]));
                *value = Ok(lineup.stand_in(&resolved.claims, reference, &seed));
            }
        }
        resolved
    }

    fn report(&self, member: &Member, needs: Needs, diagnostics: &mut Diagnostics) {
        let Member { device, resolved, checked, .. } = member;
        let may_lack_login = match needs {
            Needs::Logins => device.spec.paused,
            Needs::Secrets => self.inventory.logs_in_from_environment(device),
            Needs::Intent | Needs::Nothing | Needs::Submission => true,
        };
        let login = resolved.login.as_ref().err().filter(|it| !(may_lack_login && it.kind == ProblemKind::Unresolved));
        let problems = login.into_iter().chain(&resolved.problems).chain(checked.iter().flat_map(|it| &it.problems));
        // An object that could not be read would be reported again, as missing, by all that refer to it.
        for problem in problems.filter(|it| !self.inventory.has_gaps || it.kind == ProblemKind::Invalid) {
            self.fault(self.place(member, problem), &problem.message, needs, diagnostics);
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

/// Keeps the Devices that `--device` and `-l` ask for.
fn narrow(devices: &mut Vec<Aimed>, args: &input::Args) -> anyhow::Result<()> {
    let names = || devices.iter().map(|(device, _)| device.name());
    if let Some(unknown) = args.devices.iter().find(|wanted| names().all(|name| name != *wanted)) {
        bail!("Device {unknown:?} is not in the input{}", did_you_mean(unknown, names()));
    }
    devices.retain(|(device, _)| args.devices.is_empty() || args.devices.iter().any(|name| name == device.name()));
    if let Some(selector) = &args.cluster.selector {
        devices.retain(|(device, _)| selector.matches(device.labels()));
        ensure!(!devices.is_empty(), "no Device has the labels that -l asks for");
    }
    Ok(())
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
