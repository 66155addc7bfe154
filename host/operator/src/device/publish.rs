//! Telling each object how its device's run went.

use std::time::Duration;

use futures::{StreamExt, stream};
use jiff::Timestamp;
use linecard_api::{
    ApplyRecord, ConfigStatus, DeviceConfig, DeviceRollout, DeviceStatus, Document, Model, Object, Reference, Spec,
};
use linecard_engine::{ClaimReport, Report, Watch};
use linecard_intent::Claim;
use linecard_resolver::object_name;

use super::gather::{Gathered, is_claim_of};
use super::lull::Versions;
use super::{RETRY_WHILE_WAITING, Visit, history};
use crate::Error;
use crate::cache::{Key, Shelf, Stored, Version, version};
use crate::cluster::Cluster;
use crate::queue::Next;
use crate::rollout::standing::NoPassage;
use crate::status::device::Draft;
use crate::status::live::Live;
use crate::status::{self, Obstacle, notices};

const CONFIGS_AT_ONCE: usize = 8;

type Shown = Option<(Key, Version)>;

impl Cluster {
    pub(super) async fn publish(
        &self,
        config: &DeviceConfig,
        status: ConfigStatus,
        report: Option<&ClaimReport>,
    ) -> Result<(), Error> {
        self.set_status(config, &status).await?;
        self.announce(config, notices::for_config(config, &status, report)).await;
        Ok(())
    }
}

impl Visit<'_> {
    /// One object that cannot be written does not keep the others from being told.
    ///
    /// Gives the versions at which the Device and its configs show the report, if nothing is left to do for any.
    pub(super) async fn report(
        &self,
        gathered: &Gathered,
        report: &Report,
        (watch, live, standing): (&Watch, &Live, Option<DeviceRollout>),
    ) -> Result<Option<Versions>, Error> {
        let draft = Draft::new(self.device, self.prerequisites.stage(), Timestamp::now());
        let draft = draft.warned(&gathered.warnings).standing(standing).answered_by_agent(self.device.spec.agent);
        let device = self
            .publish_device(draft.watched(watch).observed(live).contacted(&report.contact, gathered.problems.first()))
            .await;
        let claims = gathered.job.claims.iter().zip(&report.claims);
        let claims: Vec<_> =
            claims.map(|(claim, its)| self.report_claim(gathered, claim, its, (report.duration, live))).collect();
        let configs: Vec<_> = stream::iter(claims).buffer_unordered(CONFIGS_AT_ONCE).collect().await;
        let shown: Vec<Shown> = configs.into_iter().chain([device]).collect::<Result<_, _>>()?;
        Ok(shown.into_iter().collect())
    }

    pub(super) async fn report_obstacle(&self, obstacle: &Obstacle) -> Next {
        let now = Timestamp::now();
        let found = Err(NoPassage::Obstructed(obstacle.to_string()));
        let (standing, next_look) = self.keeper.standing(self.device, (&[], &found), &self.cluster().cache);
        let draft = Draft::new(self.device, self.prerequisites.stage(), now).standing(standing);
        self.publish_device(draft.obstructed(obstacle)).await?;
        for config in self.configs() {
            if config.is_terminating() && !status::config::was_applied(config) {
                self.cluster().set_finalizer(config, false).await?;
            } else {
                self.cluster().publish(config, status::config::obstructed(config, obstacle, now), None).await?;
            }
        }
        Ok(next_look.or((!obstacle.lasts()).then_some(RETRY_WHILE_WAITING)))
    }

    async fn publish_device(&self, status: DeviceStatus) -> Result<Shown, Error> {
        // First boot writes this status too, and may have been asked for since the run began.
        let latest = self.cluster().cache.read().devices.get(&Key::of(self.device));
        if latest.is_some_and(|it| it.object.spec.provisioning.is_some()) {
            self.cluster().set_status_unless_edited(self.device, &status).await?;
        } else {
            self.cluster().set_status(self.device, &status).await?;
        }
        self.cluster().announce(self.device, notices::for_device(self.device, &status)).await;
        Ok(shown(&self.cluster().cache.read().devices, self.device, &status))
    }

    async fn report_claim(
        &self,
        gathered: &Gathered,
        claim: &Claim,
        report: &ClaimReport,
        (took, live): (Duration, &Live),
    ) -> Result<Shown, Error> {
        let Some(config) = self.configs().into_iter().find(|config| is_claim_of(claim, config)) else {
            return Ok(None);
        };
        let (cluster, now) = (self.cluster(), Timestamp::now());
        let mut status = status::config::reported(config, report, now);
        status.operational = live.of_claim(claim, &status.operational);
        if let Some(user) = gathered.kept_for.get(&claim.object) {
            status::config::note_user(config, &mut status, user, now);
        }
        let layers = gathered.layers.get(&claim.object).cloned().unwrap_or_default();
        status::config::note_layers(&mut status, layers, report);

        let warn = |error| warn_of_history(config, &error);
        let keeps_history = !config.kind.is_typed();
        let applied = report.applied_digest.as_ref().filter(|_| !config.is_terminating() && keeps_history);
        if let Some(digest) = applied.filter(|digest| history::revision_is_due(config, digest)) {
            let model = if claim.model == linecard_intent::Model::Common { Model::Common } else { Model::Native };
            let intent = async {
                (model, Document(self.devices.engine.snapshot(&gathered.job, claim, &gathered.checked).await))
            };
            let name = history::keep_revision(cluster, config, digest, intent).await.map_err(warn).ok();
            status.revision_digest = name.as_ref().map(|_| digest.clone());
            status.revision_ref = name.map(Reference::to);
        }
        self.record_attempt(config, (report, took), applied.and(status.revision_ref.clone())).await;

        if report.released {
            cluster.announce(config, notices::for_release(config, report)).await;
            return cluster.set_finalizer(config, false).await.map(|()| None);
        }
        cluster.publish(config, status.clone(), Some(report)).await?;
        let lacks_revision = applied.is_some() && status.revision_digest.is_none();
        Ok(shown(&cluster.cache.read().configs, config, &status).filter(|_| !lacks_revision))
    }

    /// For the writes of an agent's run whose intent has changed since.
    pub(super) async fn record_overtaken(&self, report: &Report) {
        for config in self.configs() {
            if let Some(its) = report.claims.iter().find(|claim| claim.object == object_name(config)) {
                self.record_attempt(config, (its, report.duration), None).await;
                self.cluster().announce(config, notices::for_writes(config, its)).await;
            }
        }
    }

    async fn record_attempt(
        &self,
        config: &DeviceConfig,
        (report, took): (&ClaimReport, Duration),
        revision: Option<Reference>,
    ) {
        let Some(attempt) = &report.attempt else { return };
        let record =
            ApplyRecord { revision_ref: revision, ..history::apply_record(report, attempt, took, Timestamp::now()) };
        history::audit(config, &record);
        if !report.released && !config.kind.is_typed() {
            let kept = history::keep_apply_log(self.cluster(), config, record).await;
            kept.unwrap_or_else(|error| warn_of_history(config, &error));
        }
    }
}

/// None if someone else has written the status since.
fn shown<S: Spec>(shelf: &Shelf<Stored<S>>, object: &Object<S>, status: &S::Status) -> Shown {
    let key = Key::of(object);
    let latest = shelf.get(&key).filter(|latest| latest.object.status.as_ref() == Some(status))?;
    Some((key, version(&latest.object.metadata)?))
}

/// History that cannot be written must not hide the state of the device.
fn warn_of_history(config: &DeviceConfig, error: &Error) {
    tracing::warn!(config = config.name(), namespace = config.namespace(), "{error}");
}
