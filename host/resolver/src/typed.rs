//! Objects of the typed kinds as fragments of the common model, with their references looked up.

mod removal;

use std::collections::BTreeMap;

use linecard_api::{ConfigMapRef, DeviceConfig, Reference, SETTINGS};
use linecard_intent::common::{Section, Tie};
use linecard_intent::{Field, Layer, ObjectName, Origin, Problem, ProblemKind, Rank, did_you_mean};
use serde::de::DeserializeOwned;
use serde_json::{Map, Value, json};

use self::removal::{Leaving, still_needed};
use crate::{Catalog, object_name, refuse_foreign};

const SECRET: &str = "$secretKeyRef";

pub(crate) struct Typed {
    pub(crate) layer: Result<Layer, Vec<Problem>>,
    pub(crate) rests_on: Vec<ObjectName>,
    /// It is being deleted, and stays in force until what rests on it has gone.
    pub(crate) is_needed: bool,
}

/// Also gives each deleted object that is still needed, with one that needs it.
pub(crate) fn read(
    configs: &[&DeviceConfig],
    catalog: &dyn Catalog,
) -> (BTreeMap<ObjectName, Typed>, BTreeMap<ObjectName, ObjectName>) {
    let objects: Objects = configs.iter().filter(|it| it.kind.is_typed()).map(|it| (object_name(it), *it)).collect();
    let (mut typed, mut holds, leaving) = (BTreeMap::new(), BTreeMap::new(), Leaving::among(&objects));
    for (name, config) in &objects {
        let Some(section) = config.kind.section() else { continue };
        let (problems, rests_on, uses) = Default::default();
        let mut reader = Reader { config, objects: &objects, leaving: &leaving, catalog, problems, rests_on, uses };
        let layer = reader.layer(section);
        holds.insert(name, [reader.rests_on.clone(), reader.uses].concat());
        typed.insert(name.clone(), Typed { layer, rests_on: reader.rests_on, is_needed: false });
    }
    let kept_for = still_needed(&objects, &holds);
    typed.iter_mut().for_each(|(name, it)| it.is_needed = kept_for.contains_key(name));
    (typed, kept_for)
}

type Objects<'a> = BTreeMap<ObjectName, &'a DeviceConfig>;

fn member(config: &DeviceConfig, name: &str) -> Option<Value> {
    config.spec.source.inline.as_ref()?.unpack().ok()?.0.remove(name)
}

/// The value by which the model knows an object. A kind of which a device has only one has none.
fn key(config: &DeviceConfig) -> Option<Value> {
    member(config, config.kind.section()?.key()?)
}

struct Reader<'a> {
    config: &'a DeviceConfig,
    objects: &'a Objects<'a>,
    leaving: &'a Leaving<'a>,
    catalog: &'a dyn Catalog,
    problems: Vec<Problem>,
    rests_on: Vec<ObjectName>,
    /// Deleted objects that it does not wait for, but that must outlast it.
    uses: Vec<ObjectName>,
}

impl Reader<'_> {
    fn layer(&mut self, section: Section) -> Result<Layer, Vec<Problem>> {
        let (config, field) = (self.config, Field::dotted("spec"));
        for kind in section.needs() {
            let of_kind = self.objects.range(ObjectName::new(kind, "")..).take_while(|(name, _)| name.kind == kind);
            let beside = of_kind.filter(|(_, other)| member(other, "vrfRef") == member(config, "vrfRef"));
            self.rests_on.extend(beside.map(|(name, _)| name.clone()));
        }
        let written = config.spec.source.inline.as_ref().map(|it| it.unpack()).transpose();
        let written = written.map_err(|error| vec![self.invalid(&field, error.to_string())])?;
        let entry = self.members(section.spec(), &written.unwrap_or_default(), &field);
        if !self.problems.is_empty() {
            return Err(std::mem::take(&mut self.problems));
        }
        let families = Map::from_iter([(section.name.to_owned(), section.holding(entry))]);
        Ok(Layer { origin: Origin { object: object_name(config), rank: Rank::Config, field }, families })
    }

    fn members(&mut self, schema: &Value, written: &Map<String, Value>, field: &Field) -> Value {
        let mut members = Map::new();
        for (name, value) in written {
            let (field, find) =
                (field.member(name), |name: &str| Section::members(schema).find(|(_, it, _)| *it == name));
            let is_secret = |(.., schema): &(&str, &str, &Value)| Tie::of(schema) == Some(Tie::InlineSecret);
            let (own, value) = match (find(name), name.strip_suffix("From").and_then(find).filter(is_secret)) {
                (Some((own, _, schema)), _) => (own, self.value(schema, value, &field)),
                (_, Some((own, ..))) => (own, self.tied(Tie::Secret, value, &field)),
                _ => {
                    let hint = did_you_mean(name, Section::members(schema).map(|(_, it, _)| it).chain(SETTINGS));
                    self.problems.push(self.invalid(&field, format!("unknown field{hint}")));
                    continue;
                }
            };
            if members.insert(own.to_owned(), value).is_some() {
                self.problems.push(self.invalid(&field, format!("cannot be set together with {own}")));
            }
        }
        members.into()
    }

    fn value(&mut self, schema: &Value, written: &Value, field: &Field) -> Value {
        if let Some(section) = Section::used_by(schema) {
            self.uses.extend(self.leaving.providing(section, written).cloned());
        }
        match (Tie::of(schema), written) {
            (Some(tie), _) => self.tied(tie, written, field),
            (_, Value::Object(members)) if schema["type"] == "object" => self.members(schema, members, field),
            (_, Value::Array(items)) => items
                .iter()
                .enumerate()
                .map(|(index, it)| self.value(&schema["items"], it, &field.index(index)))
                .collect(),
            _ => written.clone(),
        }
    }

    fn tied(&mut self, tie: Tie, written: &Value, field: &Field) -> Value {
        let only = written.as_object().filter(|it| it.len() == 1).and_then(|it| it.iter().next());
        let found = match (tie, only.map(|(name, value)| (name.as_str(), value))) {
            (Tie::InlineSecret, _) => Ok(written.clone()),
            (Tie::Reference(kind), Some(("name", Value::String(name)))) => self.key_of(kind, name, field),
            (Tie::Reference(kind), _) => {
                Err(self.invalid(field, format!("expected only the name of a {kind}, as {{name: ...}}")))
            }
            (Tie::Name(kind), _) => {
                self.parsed::<String>(written, field).and_then(|name| self.key_of(kind, &name, field))
            }
            (Tie::Secret, Some(("secretKeyRef", key))) | (Tie::Text, Some(("secretRef", key))) => {
                Ok(json!({SECRET: key}))
            }
            (Tie::Secret, _) => Err(self.invalid(field, "expected a secretKeyRef")),
            (Tie::Text, Some(("inline", text))) => Ok(text.clone()),
            (Tie::Text, Some(("configMapRef", key))) => self.mapped(key, &field.member("configMapRef")),
            (Tie::Text, _) => Err(self.invalid(field, "expected one of inline, configMapRef and secretRef")),
            (Tie::Tls, _) => self.parsed(written, field).map(|Reference { name, namespace }| {
                let key = |key| json!({SECRET: {"name": name, "namespace": namespace, "key": key}});
                json!({"certificate": key("tls.crt"), "privateKey": key("tls.key")})
            }),
        };
        found.map_err(|problem| self.problems.push(problem)).unwrap_or_default()
    }

    fn key_of(&mut self, kind: &str, name: &str, field: &Field) -> Result<Value, Problem> {
        let other = ObjectName::new(kind, name);
        let key = self.objects.get(&other).and_then(|it| key(it));
        let message = format!("waits for {other}, which does not exist or is for another device");
        self.rests_on.push(other);
        key.ok_or_else(|| Problem { kind: ProblemKind::Awaited, ..self.invalid(field, message) })
    }

    fn mapped(&self, written: &Value, field: &Field) -> Result<Value, Problem> {
        let ConfigMapRef { name, key, namespace } = self.parsed(written, field)?;
        refuse_foreign(self.config, field, namespace.as_deref())?;
        let data = self.catalog.config_map(self.config.namespace(), &name);
        let text =
            data.and_then(|it| it.get(&key).cloned().ok_or_else(|| format!("ConfigMap {name:?} has no key {key:?}")));
        text.map(Value::from).map_err(|why| Problem::unresolved(&object_name(self.config), field.clone(), why))
    }

    fn parsed<T: DeserializeOwned>(&self, written: &Value, field: &Field) -> Result<T, Problem> {
        T::deserialize(written).map_err(|error| self.invalid(field, error.to_string()))
    }

    fn invalid(&self, field: &Field, message: impl Into<String>) -> Problem {
        Problem::invalid(&object_name(self.config), field.clone(), message)
    }
}
