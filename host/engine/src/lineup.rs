//! The providers that serve one device, and which of them serves each family.

use std::collections::{BTreeMap, BTreeSet};
use std::hash::{Hash, Hasher};
use std::sync::Arc;

use linecard_intent::{Claim, SchemaError, SecretKeyRef, Shape};
use linecard_sandbox::{Component, Role, Terms};
use linecard_transport::Transport;
use linecard_transport::https::Scheme;
use serde_json::Value;

#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub enum LineupError {
    #[error("no provider serves platform {0:?}")]
    NoProvider(String),
    #[error("provider {provider}: the schema of family {family} cannot be used: {cause}")]
    Schema { provider: String, family: String, cause: SchemaError },
    #[error("provider {writer} speaks {theirs}, but {platform}, which serves the platform, speaks {ours}")]
    Transport { writer: String, theirs: &'static str, platform: String, ours: &'static str },
    #[error("provider {provider} says where passwords are sent, so it needs the grant {grant:?}")]
    LoginNotGranted { provider: String, grant: String },
    #[error("these families need each other in a circle: {}", .0.join(", "))]
    Circle(Vec<String>),
}

/// A component and what it is allowed. Make it once: clones share its parsed schemas.
#[derive(Clone)]
pub struct Provider(Arc<Enlisted>);

struct Enlisted {
    name: String,
    component: Component,
    terms: Terms,
    priority: i32,
    /// In the order of the description's families.
    shapes: Vec<Arc<Shape>>,
}

impl Provider {
    pub fn new(
        name: impl Into<String>,
        component: Component,
        terms: Terms,
        priority: i32,
    ) -> Result<Self, LineupError> {
        let name = name.into();
        if let Some(grant) = component.description().login_grant().filter(|grant| !terms.grants.contains(grant)) {
            return Err(LineupError::LoginNotGranted { provider: name, grant });
        }
        let shapes = component.description().families.iter().map(|family| {
            Shape::new(family.schema.clone()).map(Arc::new).map_err(|cause| bad_schema(&name, &family.name, cause))
        });
        let shapes = shapes.collect::<Result<_, _>>()?;
        Ok(Self(Arc::new(Enlisted { name, component, terms, priority, shapes })))
    }

    /// Compiles every schema now, so that a bad one is found before a device depends on it.
    pub fn verify_schemas(&self) -> Result<(), LineupError> {
        let mut families = self.component().description().families.iter().zip(&self.0.shapes);
        families.try_for_each(|(family, shape)| shape.verify().map_err(|it| bad_schema(self.name(), &family.name, it)))
    }

    /// Whether this is a clone of `other`.
    pub fn is(&self, other: &Self) -> bool {
        Arc::ptr_eq(&self.0, &other.0)
    }

    pub fn name(&self) -> &str {
        &self.0.name
    }

    pub fn component(&self) -> &Component {
        &self.0.component
    }

    pub fn digest(&self) -> &str {
        self.0.component.digest()
    }

    pub fn terms(&self) -> &Terms {
        &self.0.terms
    }

    pub fn priority(&self) -> i32 {
        self.0.priority
    }
}

fn bad_schema(provider: &str, family: &str, cause: SchemaError) -> LineupError {
    LineupError::Schema { provider: provider.to_owned(), family: family.to_owned(), cause }
}

/// One family, as the lineup serves it.
pub(crate) struct Family {
    pub(crate) name: String,
    pub(crate) provider: Provider,
    pub(crate) shape: Arc<Shape>,
    /// Directly or not.
    pub(crate) needs: BTreeSet<String>,
}

impl Family {
    pub(crate) fn is_served_by(&self, provider: &Provider) -> bool {
        self.provider.is(provider)
    }
}

#[derive(Clone)]
pub struct Lineup(Arc<Assembled>);

struct Assembled {
    platform: Provider,
    writers: Vec<Provider>,
    /// Each after those that it needs.
    families: Vec<Family>,
}

impl Lineup {
    /// Picks from `candidates` those that serve `platform`.
    ///
    /// The highest priority wins, for the platform and for each family. On a tie a family writer
    /// beats the platform's provider, and a later candidate beats an earlier one.
    pub fn assemble(platform: &str, candidates: impl IntoIterator<Item = Provider>) -> Result<Self, LineupError> {
        let candidates = candidates.into_iter().filter(|it| it.component().description().platform == platform);
        let (platforms, mut writers): (Vec<_>, Vec<_>) =
            candidates.partition(|it| it.component().description().role == Role::Platform);
        let chosen = platforms.into_iter().max_by_key(Provider::priority);
        let platform = chosen.ok_or_else(|| LineupError::NoProvider(platform.to_owned()))?;
        writers.iter().try_for_each(|writer| same_transport(writer, &platform))?;

        let mut ascending: Vec<&Provider> = [&platform].into_iter().chain(&writers).collect();
        ascending.sort_by_key(|provider| provider.priority());
        let mut families = BTreeMap::new();
        for provider in ascending {
            for (family, shape) in provider.component().description().families.iter().zip(&provider.0.shapes) {
                let (name, needs) = (family.name.clone(), family.needs.iter().cloned().collect());
                families.insert(name.clone(), Family { name, provider: provider.clone(), shape: shape.clone(), needs });
            }
        }
        let families = in_dependency_order(families)?;
        writers.retain(|writer| families.iter().any(|family| family.is_served_by(writer)));
        Ok(Self(Arc::new(Assembled { platform, writers, families })))
    }

    /// The provider that logs in, identifies the device, commits and saves.
    pub fn platform(&self) -> &Provider {
        &self.0.platform
    }

    pub fn transport(&self) -> Transport {
        self.platform().component().description().transport
    }

    pub(crate) fn login_scheme(&self) -> Scheme {
        self.platform().component().description().login.clone().unwrap_or_default()
    }

    /// The platform's provider, then each family writer that serves anything.
    pub fn providers(&self) -> impl Iterator<Item = &Provider> {
        [&self.0.platform].into_iter().chain(&self.0.writers)
    }

    pub fn schemas(&self) -> impl Iterator<Item = (&str, &Value)> {
        self.families().map(|family| (family.name.as_str(), family.shape.schema()))
    }

    pub fn shape_of(&self, family: &str) -> Option<&Shape> {
        self.family(family).map(|family| &*family.shape)
    }

    /// Text made from `seed` that can pass for the value of a Secret which `claims` refer to.
    pub fn stand_in(&self, claims: &[Claim], reference: &SecretKeyRef, seed: &str) -> String {
        let mut documents = claims.iter().flat_map(|claim| &claim.layers).flat_map(|layer| &layer.families);
        let fitted =
            documents.find_map(|(family, document)| self.shape_of(family)?.stand_in(document, reference, seed));
        fitted.unwrap_or_else(|| seed.to_owned())
    }

    pub fn provider_of(&self, family: &str) -> Option<&Provider> {
        self.family(family).map(|family| &family.provider)
    }

    pub(crate) fn families(&self) -> impl Iterator<Item = &Family> {
        self.0.families.iter()
    }

    pub(crate) fn family(&self, name: &str) -> Option<&Family> {
        self.families().find(|family| family.name == name)
    }
}

impl Hash for Lineup {
    fn hash<H: Hasher>(&self, state: &mut H) {
        self.providers().for_each(|it| (it.name(), it.digest(), it.terms(), it.priority()).hash(state));
    }
}

fn same_transport(writer: &Provider, platform: &Provider) -> Result<(), LineupError> {
    let [theirs, ours] = [writer, platform].map(|provider| provider.component().description().transport.name());
    if theirs == ours {
        return Ok(());
    }
    Err(LineupError::Transport { writer: writer.name().to_owned(), theirs, platform: platform.name().to_owned(), ours })
}

/// A need for a family that nobody serves is met by itself.
fn in_dependency_order(mut waiting: BTreeMap<String, Family>) -> Result<Vec<Family>, LineupError> {
    let mut ordered: Vec<Family> = Vec::with_capacity(waiting.len());
    while !waiting.is_empty() {
        let ready = waiting.values().find(|family| family.needs.iter().all(|need| !waiting.contains_key(need)));
        let Some(mut family) = ready.map(|family| family.name.clone()).and_then(|name| waiting.remove(&name)) else {
            return Err(LineupError::Circle(waiting.into_keys().collect()));
        };
        let needed = ordered.iter().filter(|earlier| family.needs.contains(&earlier.name));
        let indirect: Vec<String> = needed.flat_map(|earlier| earlier.needs.iter().cloned()).collect();
        family.needs.extend(indirect);
        ordered.push(family);
    }
    Ok(ordered)
}
