//! From a device's objects to a job for the engine.

use std::collections::{BTreeMap, BTreeSet};

use linecard_api::{DeviceConfig, Kind};
use linecard_engine::{Checked, Job, Lineup, Mode};
use linecard_intent::{Absentees, Claim, Field, ObjectName, Problem, Stage};
use linecard_resolver::{Resolved, Trail, object_name, resolve};

use super::catalog::CachedCatalog;
use super::{Halt, Visit, device_id};
use crate::Error;
use crate::cache::Key;
use crate::providers::Unserved;
use crate::status::{self, Obstacle};

pub(super) struct Gathered {
    pub(super) job: Job,
    /// The job's intent, once a run here has checked it.
    pub(super) checked: Vec<Checked>,
    /// The defaults and groups behind each claim.
    pub(super) layers: BTreeMap<ObjectName, BTreeSet<String>>,
    /// What is wrong with the Device without stopping a login.
    pub(super) problems: Vec<Problem>,
    pub(super) warnings: Vec<Problem>,
    pub(super) trail: Trail,
    /// Each deleted object that stays in force, and one that still needs it.
    pub(super) kept_for: BTreeMap<ObjectName, ObjectName>,
}

impl Visit<'_> {
    pub(super) async fn gather(&self) -> Result<Gathered, Halt> {
        let mut gathered = self.gather_for(self.lineup()?).await?;
        // What the device refused may have lacked an object that has now come, or been held by one that has gone.
        gathered.job.attended = self.guard_against_dismantling(&gathered.job.claims).await?;
        Ok(gathered)
    }

    pub(super) fn lineup(&self) -> Result<Lineup, Halt> {
        self.devices.providers.lineup(self.device).map_err(|error| match error {
            Unserved::Loading => Halt::Superseded,
            Unserved::Waiting(_) => Obstacle::ProviderNotLoaded(error.to_string()).into(),
            Unserved::Lineup(error) => {
                let problem =
                    Problem::unresolved(&object_name(self.device), Field::dotted("spec.platform"), error.to_string());
                Obstacle::NoProvider(problem.to_string()).into()
            }
        })
    }

    pub(super) async fn gather_for(&self, lineup: Lineup) -> Result<Gathered, Halt> {
        self.ensure_provisioned()?;
        let device = self.device;
        let (catalog, resolved) = self.resolve(lineup.clone()).await?;
        let layers = resolved.claims.iter().map(|it| (it.object.clone(), self.layers_behind(it, &resolved))).collect();
        let Resolved { login, mut claims, secrets, holds, problems, mut warnings, mut strays, trail, kept_for, .. } =
            resolved;
        let login = login.map_err(Obstacle::Problem)?;
        strays.retain(|stray| stray.is_tied || !self.devices.providers.have_family(&stray.family));
        warnings.extend(strays.iter().filter(|stray| !stray.is_tied).map(|stray| stray.problem.clone()));

        for claim in &mut claims {
            let Some(config) = self.configs.iter().find(|config| is_claim_of(claim, &config.object)) else { continue };
            // Going on without a family whose name is misspelt would take that layer's leaves off the device.
            let misspelt: Vec<_> = strays.iter().filter(|it| it.is_a_slip_in(claim)).collect();
            claim.problems.extend(misspelt.into_iter().map(|stray| stray.problem.clone()));
            if let Some(fault) = &config.fault {
                claim.problems = vec![fault.clone()];
            }
            if status::config::has_moved(&config.object) {
                claim.shown_applied.clear();
            }
            // Like deleting a config, deleting a layer leaves the device as it is.
            claim.policy.keep_relinquished |= catalog.has_lost_a_layer(&config.object);
        }

        let job = Job {
            device: device_id(device),
            login,
            known_host_key: device.status.as_ref().and_then(|status| status.host_key.clone()),
            expected: linecard_provision::expectation(device),
            lineup,
            approval: self.devices.providers.approval(device),
            claims,
            absentees: Absentees::LetGo,
            secrets,
            holds,
            mode: Mode::Apply,
            fence: self.fence.clone(),
            attended: false,
        };
        Ok(Gathered { job, checked: Vec::new(), layers, problems, warnings, trail, kept_for })
    }

    /// As status lists them. A revision holds the leaves of layers that may since have been deleted.
    fn layers_behind(&self, claim: &Claim, resolved: &Resolved) -> BTreeSet<String> {
        let is_pinned = matches!(claim.stage, Stage::Pinned(_));
        let pinned = self.configs().into_iter().find(|config| is_pinned && is_claim_of(claim, config));
        let earlier = pinned.into_iter().flat_map(|config| &config.status).flat_map(|status| status.layers.clone());
        resolved.layers_behind(claim).map(ToString::to_string).chain(earlier).collect()
    }

    /// Off the async workers, as templates and large documents take a while.
    async fn resolve(&self, lineup: Lineup) -> Result<(CachedCatalog, Resolved), Error> {
        let catalog = CachedCatalog::new(self.cluster(), self.device, &self.configs()).await?;
        let (device, configs) = (self.device.clone(), self.configs.clone());
        let resolving = tokio::task::spawn_blocking(move || {
            let configs: Vec<_> = configs.iter().map(|config| config.object.as_ref()).collect();
            let mut resolved = resolve(&device, &configs, &catalog, &lineup.schemas().collect(), lineup.transport());
            resolved.add_secrets(super::gate::earlier_secrets(&device), &catalog);
            (catalog, resolved)
        });
        resolving.await.map_err(Error::Crashed)
    }

    /// With a config, layer or RolloutPolicy gone, other intent may be written. That must not follow from the deletion
    /// of a namespace or CRD. On a first run there is no telling what has gone. Says whether an object has come or gone.
    async fn guard_against_dismantling(&self, claims: &[Claim]) -> Result<bool, Halt> {
        let origins = claims.iter().flat_map(|claim| &claim.layers).map(|layer| &layer.origin.object);
        let mut inputs: BTreeSet<ObjectName> = claims.iter().map(|it| &it.object).chain(origins).cloned().collect();
        inputs.extend(self.keeper.policy.iter().map(|policy| object_name(&policy.object)));
        let key = Key::of(self.device);
        let last = self.devices.known.lock().get(&key).and_then(|known| known.inputs.clone());
        if last.as_ref().is_none_or(|last| !last.is_subset(&inputs)) {
            let gone = || last.iter().flat_map(|last| last.difference(&inputs));
            let kinds = Kind::all().filter(|kind| gone().any(|object| object.kind == kind.name));
            // An optional CRD may be gone for good, and the devices that it reached must not wait for it.
            let kinds = kinds.filter(|kind| self.cluster().cache.read().definitions.get(kind).is_some()).collect();
            if let Some(what) = self.cluster().dismantled(self.device, kinds).await? {
                return Err(Obstacle::Dismantled(what).into());
            }
        }
        let has_changed = last.is_some_and(|last| last != inputs);
        self.devices.known.lock().entry(key).and_modify(|known| known.inputs = Some(inputs));
        Ok(has_changed)
    }
}

pub(super) fn is_claim_of(claim: &Claim, config: &DeviceConfig) -> bool {
    claim.uid == config.uid()
}
