//! One config as a claim.

use std::collections::BTreeMap;

use linecard_api::{self as api, DeviceConfig, RevisionSpec, Role, names};
use linecard_intent::{Claim, DriftPolicy, Field, Layer, Origin, Policy, Problem, Rank, Stage};

use crate::layers::Gathered;
use crate::{Resolver, Schemas, device_name, object_name};

type Families = BTreeMap<String, Field>;

impl Resolver<'_> {
    pub(crate) fn claim(&mut self, config: &DeviceConfig, shared: &Gathered) -> Claim {
        let mut own = Gathered::default();
        self.add_source(config, &config.spec.source, Rank::Config, &mut own);
        let mut families = managed_families(config, &mut own, self.schemas);
        let is_partial = shared.is_partial || own.is_partial;

        let mut problems = shared.device_problems.clone();
        problems.extend(self.check_aim(config).err());
        // A rollback or a removal is the way out of a broken source, so it does not need the source.
        let stage = self.stage(config).unwrap_or_else(|problem| {
            problems.push(problem);
            Stage::Active
        });
        match &stage {
            Stage::Active => problems.extend(shared.problems.iter().cloned().chain(own.problems)),
            Stage::Pinned(revision) => {
                families.retain(|family, _| self.schemas.contains_key(family.as_str()));
                families.extend(revision.families.keys().map(|it| (it.clone(), Field::dotted("spec.rollbackTo"))));
            }
            Stage::Removing => {}
        }

        let layers = shared.layers.iter().chain(&own.layers).filter_map(|layer| narrowed(layer, &families)).collect();
        let retries = [config.annotation(names::SYNC_ANNOTATION), self.device.annotation(names::SYNC_ANNOTATION)];
        Claim {
            object: object_name(config),
            uid: config.uid().to_owned(),
            edition: config.metadata.generation.unwrap_or_default().to_string(),
            families,
            layers,
            problems,
            policy: policy(config, is_partial),
            stage,
            prerequisite: config.is_controlled_by(self.device),
            retry: retries.iter().any(Option::is_some).then(|| retries.map(Option::unwrap_or_default).join("\n")),
            shown_applied: shown_applied(config),
        }
    }

    fn check_aim(&self, config: &DeviceConfig) -> Result<(), Problem> {
        let (name, platform) = (device_name(config)?, &self.device.spec.platform);
        if config.kind.reaches(platform) {
            return Ok(());
        }
        let message = format!("Device {name:?} is of platform {platform:?}, which this kind does not configure");
        Err(Problem::invalid(&object_name(config), Field::dotted("spec.deviceRef.name"), message))
    }

    fn stage(&self, config: &DeviceConfig) -> Result<Stage, Problem> {
        match &config.spec.rollback_to {
            _ if config.is_terminating() => Ok(Stage::Removing),
            Some(name) => self.revision(config, name).map(|layer| Stage::Pinned(Box::new(layer))),
            None => Ok(Stage::Active),
        }
    }

    fn revision(&self, config: &DeviceConfig, name: &str) -> Result<Layer, Problem> {
        let kind = config.kind.related(Role::Revision);
        let fault = |what: &str| {
            let message = format!("{} {name:?} {what}", kind.name);
            Problem::unresolved(&object_name(config), Field::dotted("spec.rollbackTo"), message)
        };
        let revision = self.catalog.revision(kind, config.namespace(), name)?.ok_or_else(|| fault("does not exist"))?;
        if !revision.is_controlled_by(config) {
            return Err(fault("does not belong to this config"));
        }
        if revision.spec.format != RevisionSpec::FORMAT {
            return Err(fault("is in a format that this version cannot read"));
        }
        let origin =
            Origin { object: object_name(&revision), rank: Rank::Revision, field: Field::dotted("spec.intent") };
        Ok(Layer { origin, families: revision.spec.intent.0.clone() })
    }
}

/// Also faults each family that the config's own source sets and the config does not manage.
fn managed_families(config: &DeviceConfig, own: &mut Gathered, schemas: &Schemas<'_>) -> Families {
    let written = own.layers.iter().flat_map(|layer| layer.families.keys().map(move |family| (family, &layer.origin)));
    let object = object_name(config);
    let listed = &config.spec.managed_families;
    if listed.is_empty() {
        let field = |family: &str, origin: &Origin| {
            if origin.object == object { origin.field.member(family) } else { Field::dotted("spec.source") }
        };
        return written.map(|(family, origin)| (family.clone(), field(family, origin))).collect();
    }
    // A misspelt name in the list is the one fault, and the engine reports it.
    let is_list_sound = listed.iter().all(|family| schemas.contains_key(family.as_str()));
    own.problems.extend(written.filter(|(family, _)| is_list_sound && !listed.contains(family)).map(
        |(family, origin)| {
            let hint = linecard_intent::did_you_mean(family, listed.iter().map(String::as_str));
            let message = format!("family {family:?} is not in the managedFamilies of {object}{hint}");
            Problem::invalid(&origin.object, origin.field.member(family), message)
        },
    ));
    let list = Field::dotted("spec.managedFamilies");
    listed.iter().enumerate().map(|(index, family)| (family.clone(), list.index(index))).collect()
}

fn narrowed(layer: &Layer, managed: &Families) -> Option<Layer> {
    let kept = layer.families.iter().filter(|(family, _)| managed.contains_key(*family));
    let families: serde_json::Map<_, _> = kept.map(|(family, it)| (family.clone(), it.clone())).collect();
    (!families.is_empty()).then(|| Layer { origin: layer.origin.clone(), families })
}

fn policy(config: &DeviceConfig, is_partial: bool) -> Policy {
    Policy {
        drift: match config.drift_policy() {
            api::DriftPolicy::Revert => DriftPolicy::Revert,
            api::DriftPolicy::Report => DriftPolicy::Report,
            api::DriftPolicy::Pause => DriftPolicy::Pause,
        },
        dry_run: config.spec.dry_run,
        write_startup: config.spec.write_startup,
        transactional: config.spec.transactional || config.confirm_timeout().is_some(),
        confirm_timeout: config.confirm_timeout(),
        allow_fallback: config.allows_fallback(),
        keep_relinquished: is_partial || !config.prunes_on_relinquish(),
        allow_lockout: config.spec.allow_lockout,
    }
}

fn shown_applied(config: &DeviceConfig) -> BTreeMap<String, String> {
    let families = config.status.iter().flat_map(|status| &status.family_statuses);
    families.filter_map(|it| Some((it.family.clone(), it.applied_digest.clone()?))).collect()
}
