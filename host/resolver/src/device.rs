//! What comes from the Device itself: its holds and the Secrets of its namespace.

use std::collections::{BTreeMap, BTreeSet};

use linecard_api::Device;
use linecard_intent::{Claim, Field, Hold, Layer, Path, Problem, SecretKeyRef, Secrets, Shape, Stage, did_you_mean};

use crate::{Catalog, Resolved, Schemas, SecretData, object_name};

pub(crate) fn value(secret: &str, data: &SecretData, key: &str) -> Result<String, String> {
    let bytes = data.get(key).ok_or_else(|| format!("Secret {secret:?} has no key {key:?}"))?;
    match str::from_utf8(bytes) {
        Ok("") => Err(format!("key {key:?} of Secret {secret:?} is empty")),
        Ok(text) => Ok(text.to_owned()),
        Err(_) => Err(format!("key {key:?} of Secret {secret:?} is not UTF-8 text")),
    }
}

pub(crate) fn secrets(device: &Device, claims: &[Claim], catalog: &impl Catalog) -> Secrets {
    let pinned = claims.iter().filter_map(|claim| match &claim.stage {
        Stage::Pinned(revision) => Some(&**revision),
        Stage::Active | Stage::Removing => None,
    });
    let layers = claims.iter().flat_map(|claim| &claim.layers).chain(pinned);
    let references: BTreeSet<_> = layers.flat_map(Layer::secret_refs).collect();
    let mut secrets = Secrets { namespace: device.namespace().to_owned(), values: BTreeMap::new() };
    look_up(references, catalog, &mut secrets);
    secrets
}

fn look_up(references: impl IntoIterator<Item = SecretKeyRef>, catalog: &impl Catalog, secrets: &mut Secrets) {
    for reference in references {
        let data = catalog.secret(&secrets.namespace, &reference.name);
        let found = data.and_then(|data| value(&reference.name, &data, &reference.key));
        secrets.values.insert(reference, found);
    }
}

impl Resolved {
    /// For keys that no claim refers to.
    pub fn add_secrets(&mut self, references: impl IntoIterator<Item = SecretKeyRef>, catalog: &impl Catalog) {
        look_up(references, catalog, &mut self.secrets);
    }
}

/// A hold that cannot be read is a problem, since going on without it would undo the fix that it guards.
pub(crate) fn holds(device: &Device, schemas: &Schemas<'_>) -> (Vec<Hold>, Vec<Problem>) {
    let (mut holds, mut problems) = (Vec::new(), Vec::new());
    for (index, hold) in device.spec.holds.iter().enumerate() {
        match hold.path.as_deref().map_or(Ok(Path::default()), |path| held_path(path, schemas)) {
            Ok(path) => holds.push(Hold { path, reason: hold.reason.clone(), expires: hold.expires }),
            Err(message) => {
                let field = Field::dotted("spec.holds").index(index).member("path");
                problems.push(Problem::invalid(&object_name(device), field, message));
            }
        }
    }
    (holds, problems)
}

/// A hold's path, if the families have it.
pub fn held_path(text: &str, schemas: &Schemas<'_>) -> Result<Path, String> {
    let path = text.parse::<Path>().map_err(|error| error.to_string())?;
    let Some((first, within)) = path.0.split_first() else { return Ok(path) };
    let family = first.name.as_str();
    let unknown = || format!("unknown family {family:?}{}", did_you_mean(family, schemas.keys().copied()));
    let schema = *schemas.get(family).ok_or_else(unknown)?;
    if !first.keys.is_empty() {
        return Err("a family has no keys; a path reads as family.list[key=value].leaf".to_owned());
    }
    Shape::new(schema.clone()).map_err(|error| error.to_string())?.check_branch(within)?;
    Ok(path)
}
