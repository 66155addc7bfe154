//! A source as layers: its template, then its ConfigMap, then what is written inline.

use std::sync::Arc;

use linecard_api::{
    ConfigMapRef, ConfigTemplate, Document, Object, PackedDocument, Role, Source, Spec, TemplateLanguage, TemplateRef,
};
use linecard_intent::template::{self, Language};
use linecard_intent::{Field, Layer, Model, ObjectName, Origin, Problem, Rank, did_you_mean, yaml};
use serde_json::{Map, Value, json};

use crate::envelope::Envelope;
use crate::layers::Gathered;
use crate::tree::Node;
use crate::{Resolver, Spot, model, object_name, refuse_foreign, strict};

/// The name under which a template sees the device.
const DEVICE: &str = "device";
const INLINE: &str = "spec.source.inline";

/// A document, and where it was written.
type Written = (Origin, Map<String, Value>);

impl Resolver<'_> {
    pub(crate) fn add_source<S: Spec>(&mut self, holder: &Object<S>, source: &Source, rank: Rank, to: &mut Gathered) {
        let template = source.template_ref.as_ref().map(|it| self.rendered(holder, it, rank.min(Rank::Template)));
        let config_map = source.config_map_ref.as_ref().map(|it| self.mapped(holder, it, rank));
        for written in template.into_iter().chain(config_map) {
            match written {
                Ok(written) => self.add_document(written, to),
                Err(problem) => to.problems.push(problem),
            }
        }
        match source.inline.as_ref().map(PackedDocument::unpack) {
            Some(Ok(inline)) => self.add_inline(holder, inline, rank, to),
            Some(Err(error)) => {
                to.problems.push(Problem::invalid(&object_name(holder), Field::dotted(INLINE), error.to_string()));
            }
            None => {}
        }
    }

    pub(crate) fn add_inline<S: Spec>(&mut self, holder: &Object<S>, inline: Document, rank: Rank, to: &mut Gathered) {
        let origin = Origin { object: object_name(holder), rank, field: Field::dotted(INLINE) };
        self.add_document((origin, inline.0), to);
    }

    /// A document holds families, sections of the vendor's device model, or the platform's envelope.
    fn add_document(&mut self, (origin, document): Written, to: &mut Gathered) {
        if to.model == Model::Common {
            return to.layers.push(Layer { origin, families: document });
        }
        let platform = self.device.spec.platform.as_str();
        let is_envelope = document.contains_key(platform) && !self.schemas.contains_key(platform);
        let has_sections = document.keys().any(|name| model::is_only_a_section(name, self.schemas));
        if !to.is_strict && !is_envelope && !has_sections && !document.values().any(mentions_environment) {
            return to.layers.push(Layer { origin, families: document });
        }

        let spot = Spot::new(origin.object.clone(), origin.field.clone());
        let tree = if to.is_strict {
            strict::families(document, spot, platform, self.schemas)
        } else if is_envelope {
            self.open_envelope(spot, document, to)
        } else {
            model::sections_as_families(Node::read(&document.into(), spot), self.schemas)
        };
        let layer = tree.and_then(|tree| self.finish(origin, tree));
        to.add(layer);
    }

    fn open_envelope(
        &mut self,
        spot: Spot,
        document: Map<String, Value>,
        to: &mut Gathered,
    ) -> Result<Node, Vec<Problem>> {
        let envelope = Envelope::read(&self.device.spec.platform, [(spot, &document.into())])?;
        let (tree, skipped) = envelope.families(self.device.name(), self.schemas, self.catalog.workstation())?;
        to.is_partial |= !skipped.is_empty();
        self.warnings.extend(skipped);
        Ok(tree)
    }

    /// Makes a layer of a tree that is not shaped as it was written, and remembers the way back.
    pub(crate) fn finish(&mut self, origin: Origin, mut tree: Node) -> Result<Layer, Vec<Problem>> {
        tree.fill_from_environment(self.catalog.workstation())?;
        let families = tree.to_map();
        self.trail.add_tree(Spot::new(origin.object.clone(), origin.field.clone()), tree);
        Ok(Layer { origin, families })
    }

    fn mapped<S: Spec>(
        &mut self,
        holder: &Object<S>,
        reference: &ConfigMapRef,
        rank: Rank,
    ) -> Result<Written, Problem> {
        let ConfigMapRef { name, key, namespace } = reference;
        let field = Field::dotted("spec.source.configMapRef");
        refuse_foreign(holder, &field, namespace.as_deref())?;
        let unresolved = |member, message| Problem::unresolved(&object_name(holder), field.member(member), message);
        let data = self.catalog.config_map(holder.namespace(), name).map_err(|message| unresolved("name", message))?;
        let text = data.get(key).ok_or_else(|| {
            let hint = did_you_mean(key, data.keys().map(String::as_str));
            unresolved("key", format!("ConfigMap {name:?} has no key {key:?}{hint}"))
        })?;
        let origin =
            Origin { object: ObjectName::new("ConfigMap", name), rank, field: Field::dotted("data").member(key) };
        let document = yaml::document(text).map_err(|error| {
            let place = if error.field.0.is_empty() { String::new() } else { format!("{}: ", error.field) };
            template::Error { line: Some(error.line), message: place + &error.message }
        });
        self.families_in_text(origin, document)
    }

    fn rendered<S: Spec>(
        &mut self,
        holder: &Object<S>,
        reference: &TemplateRef,
        rank: Rank,
    ) -> Result<Written, Problem> {
        let field = Field::dotted("spec.source.templateRef");
        refuse_foreign(holder, &field, reference.namespace.as_deref())?;
        let found = self.template(holder, &reference.name, &field)?;

        let given = [
            (object_name(&found), Field::dotted("spec.parameters"), &found.spec.parameters),
            (object_name(holder), field.member("parameters"), &reference.parameters),
        ];
        let mut variables = Map::new();
        for (object, field, parameters) in given {
            if parameters.contains_key(DEVICE) {
                return Err(Problem::invalid(&object, field.member(DEVICE), "this name is taken by the device itself"));
            }
            variables.extend(parameters.0.clone());
        }
        let device = self.device;
        let facts = json!({
            "name": device.name(), "namespace": device.namespace(), "platform": device.spec.platform, "labels": device.labels(),
        });
        variables.insert(DEVICE.to_owned(), facts);

        let origin = Origin { object: object_name(&found), rank, field: Field::dotted("spec.template") };
        let document = template::render(language(&found), &found.spec.template, &variables).map_err(|error| {
            template::Error { message: format!("{} (rendered for {})", error.message, object_name(holder)), ..error }
        });
        self.families_in_text(origin, document)
    }

    /// Looks first for the kind that goes with the holder's own.
    fn template<S: Spec>(&self, holder: &Object<S>, name: &str, field: &Field) -> Result<Arc<ConfigTemplate>, Problem> {
        let nearest = holder.kind.related(Role::Template);
        let others = Role::Template.kinds().filter(|kind| *kind != nearest && kind.reaches(&self.device.spec.platform));
        for kind in [nearest].into_iter().chain(others) {
            if let Some(found) = self.catalog.template(kind, holder.namespace(), name)? {
                return Ok(found);
            }
        }
        let message = format!("{} {name:?} does not exist", nearest.name);
        Err(Problem::unresolved(&object_name(holder), field.member("name"), message))
    }

    fn families_in_text(
        &mut self,
        origin: Origin,
        document: Result<Value, template::Error>,
    ) -> Result<Written, Problem> {
        let error = match document {
            Ok(Value::Object(families)) => return Ok((origin, families)),
            // A file that was emptied by accident must not take everything off the device.
            Ok(Value::Null) => template::Error::new("there is no intent here; write {} if none is meant"),
            Ok(_) => template::Error::new("expected a map of families"),
            Err(error) => error,
        };
        let problem = Problem::invalid(&origin.object, origin.field, error.to_string());
        self.trail.add_line(&problem, error.line);
        Err(problem)
    }
}

/// Finds the faults of a template that do not depend on who uses it.
pub fn check_template(template: &ConfigTemplate) -> Result<(), template::Error> {
    template::check(language(template), &template.spec.template)
}

fn language(template: &ConfigTemplate) -> Language {
    match template.spec.language {
        Some(TemplateLanguage::Jinja2) => Language::Jinja2,
        Some(TemplateLanguage::Go) => Language::Go,
        None => Language::detect(&template.spec.template),
    }
}

fn mentions_environment(value: &Value) -> bool {
    match value {
        Value::Array(items) => items.iter().any(mentions_environment),
        Value::Object(members) => members.contains_key(yaml::ENV) || members.values().any(mentions_environment),
        _ => false,
    }
}
