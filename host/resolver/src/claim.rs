//! One config as a claim.

use std::collections::BTreeMap;

use linecard_api::{self as api, DeviceConfig, RevisionSpec, Role, names};
use linecard_intent::{Claim, DriftPolicy, Field, Layer, Model, Origin, Policy, Problem, Rank, Stage};

use crate::layers::Gathered;
use crate::typed::Typed;
use crate::{Resolver, Schemas, device_name, object_name, strict};

type Families = BTreeMap<String, Field>;

impl Resolver<'_> {
    pub(crate) fn claim(&mut self, config: &DeviceConfig, shared: &Gathered, typed: Option<Typed>) -> Claim {
        let mut model = model(config.spec.model);
        // Defaults and groups are in native terms, and reach only the families that a config names.
        let unlayered = Gathered { device_problems: shared.device_problems.clone(), ..Gathered::default() };
        let (shared, problems) = match model {
            Model::Native => (shared, strict::breaches(config, &self.device.spec.platform, self.schemas)),
            Model::Common => (&unlayered, native_settings(config)),
        };
        let mut own =
            Gathered { problems, model, is_strict: config.spec.model_source.is_some(), ..Gathered::default() };
        let is_needed = typed.as_ref().is_some_and(|typed| typed.is_needed);
        let mut rests_on = Vec::new();
        if let Some(typed) = typed {
            rests_on = typed.rests_on;
            own.add(typed.layer);
        } else if own.problems.is_empty() {
            // Under a broken contract there is no telling what the source means.
            self.add_source(config, &config.spec.source, Rank::Config, &mut own);
        }
        let mut families = managed_families(config, &mut own, self.schemas);
        let is_partial = shared.is_partial || own.is_partial;

        let mut problems = shared.device_problems.clone();
        problems.extend(self.check_aim(config).err());
        // A rollback or a removal is the way out of a broken source, so it does not need the source.
        let stage = if is_needed { Ok(Stage::Active) } else { self.stage(config, &mut model) };
        let stage = stage.unwrap_or_else(|problem| {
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

        let layers = match model {
            Model::Native => shared.layers.iter().chain(&own.layers).filter_map(|it| narrowed(it, &families)).collect(),
            Model::Common => {
                families.clear();
                own.layers
            }
        };
        let retries = [config.annotation(names::SYNC_ANNOTATION), self.device.annotation(names::SYNC_ANNOTATION)];
        Claim {
            object: object_name(config),
            uid: config.uid().to_owned(),
            edition: config.metadata.generation.unwrap_or_default().to_string(),
            model,
            families,
            layers,
            problems,
            rests_on,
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
        let own = config.kind.only_platform().unwrap_or_default();
        let message = format!("Device {name:?} is of platform {platform:?}, and this kind configures only {own:?}");
        Err(Problem::invalid(&object_name(config), Field::dotted("spec.deviceRef.name"), message))
    }

    /// A revision brings its own model.
    fn stage(&self, config: &DeviceConfig, model: &mut Model) -> Result<Stage, Problem> {
        match &config.spec.rollback_to {
            _ if config.is_terminating() => Ok(Stage::Removing),
            Some(name) => self.revision(config, name).map(|(its_model, layer)| {
                *model = its_model;
                Stage::Pinned(Box::new(layer))
            }),
            None => Ok(Stage::Active),
        }
    }

    fn revision(&self, config: &DeviceConfig, name: &str) -> Result<(Model, Layer), Problem> {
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
        Ok((model(revision.spec.model), Layer { origin, families: revision.spec.intent.0.clone() }))
    }
}

fn model(model: api::Model) -> Model {
    match model {
        api::Model::Native => Model::Native,
        api::Model::Common => Model::Common,
    }
}

/// The fields that mean nothing in the common model.
fn native_settings(config: &DeviceConfig) -> Vec<Problem> {
    let given = [
        ("spec.managedFamilies", !config.spec.managed_families.is_empty()),
        ("spec.modelSource", config.spec.model_source.is_some()),
    ];
    let problem =
        |field| Problem::invalid(&object_name(config), Field::dotted(field), "leave this out with model: Common");
    given.into_iter().filter(|(_, is_given)| *is_given).map(|(field, _)| problem(field)).collect()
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
        strict: config.spec.model_source.is_some(),
    }
}

fn shown_applied(config: &DeviceConfig) -> BTreeMap<String, String> {
    let families = config.status.iter().flat_map(|status| &status.family_statuses);
    families.filter_map(|it| Some((it.family.clone(), it.applied_digest.clone()?))).collect()
}
