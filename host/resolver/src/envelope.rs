//! The Network as Code envelope: many devices in one document, under the name of their platform.
//!
//! The order of layers, the scope of variables and the way lists merge are those of Network as Code, not
//! Linecard's own, so that a repository means here what it meant there.

mod expand;
mod hcl;
mod merge;
mod shape;

use std::sync::Arc;

use linecard_intent::Problem;
use serde_json::{Map, Value};

use crate::tree::Node;
use crate::{Schemas, Spot, Workstation, model};

/// The top-level key, beside the platform's, that holds default values.
const DEFAULTS: &str = "defaults";

pub struct Envelope {
    /// What is under the platform's name.
    root: Node,
    /// The same, as expressions see it in `GLOBAL`.
    global: Arc<Value>,
    /// What is under `defaults.<platform>.devices`.
    defaults: Option<Node>,
}

/// An entry of `devices`.
pub struct Listed {
    pub name: String,
    /// Its `host` or `url`, and where that is written.
    pub host: Option<(String, Spot)>,
    pub spot: Spot,
}

/// One device's share of an envelope.
pub struct Expansion {
    pub(crate) tree: Node,
    /// Names of templates and groups that the envelope uses and does not define.
    pub skipped: Vec<Problem>,
}

impl Expansion {
    pub fn families(&self) -> Map<String, Value> {
        self.tree.to_map()
    }
}

/// The platform whose envelope `document` is a part of: one of `known`, or any name over an envelope's fields.
pub fn platform_of<'a>(document: &'a Value, known: &[String]) -> Option<&'a str> {
    let defaults = document.get(DEFAULTS).and_then(Value::as_object).into_iter().flatten();
    let mut candidates = document.as_object()?.iter().filter(|(name, _)| *name != DEFAULTS).chain(defaults);
    let is_envelope = |body: &Value| {
        body.as_object().is_some_and(|it| !it.is_empty() && it.keys().all(|it| shape::is_root_field(it)))
    };
    candidates.find(|(name, body)| known.contains(name) || is_envelope(body)).map(|(name, _)| name.as_str())
}

/// Whether `name` holds an envelope, or something that only an envelope has.
pub(crate) fn is_field(name: &str, platform: &str) -> bool {
    [platform, DEFAULTS, "variables"].contains(&name) || shape::is_root_field(name)
}

impl Envelope {
    /// Merges `documents` in order.
    pub fn read<'a>(
        platform: &str,
        documents: impl IntoIterator<Item = (Spot, &'a Value)>,
    ) -> Result<Self, Vec<Problem>> {
        let documents: Vec<_> = documents.into_iter().map(|(spot, value)| Node::read(value, spot)).collect();
        let problems: Vec<_> = documents.iter().flat_map(|document| shape::check(document, platform)).collect();
        let Some(whole) = documents.into_iter().reduce(merge::merged).filter(|_| problems.is_empty()) else {
            return Err(problems);
        };
        let root = whole.get(platform).cloned().unwrap_or_else(|| Node::empty(&whole.spot));
        shape::check_names_are_unique(&root)?;
        let defaults = [DEFAULTS, platform, "devices"].iter().try_fold(&whole, |node, name| node.get(name)).cloned();
        Ok(Self { global: Arc::new(root.to_value()), root, defaults })
    }

    /// The devices that are not marked `managed: false`.
    pub fn devices(&self) -> impl Iterator<Item = Listed> {
        self.root.items_of("devices").iter().filter(|entry| self.is_managed(entry)).filter_map(|entry| {
            let host = entry.get("host").or_else(|| entry.get("url"));
            let host = host.and_then(|host| Some((text(host)?, host.spot.as_ref().clone())));
            Some(Listed { name: name_of(entry)?, host, spot: entry.spot.as_ref().clone() })
        })
    }

    pub fn expand(
        &self,
        device: &str,
        schemas: &Schemas<'_>,
        workstation: &dyn Workstation,
    ) -> Result<Expansion, Vec<Problem>> {
        let (mut tree, skipped) = self.families(device, schemas, Some(workstation))?;
        tree.fill_from_environment(Some(workstation))?;
        Ok(Expansion { tree, skipped })
    }

    pub(crate) fn families(
        &self,
        device: &str,
        schemas: &Schemas<'_>,
        workstation: Option<&dyn Workstation>,
    ) -> Result<(Node, Vec<Problem>), Vec<Problem>> {
        let (configuration, skipped) = expand::configuration(self, device, workstation)?;
        Ok((model::into_families(&configuration, schemas)?, skipped))
    }

    fn is_managed(&self, entry: &Node) -> bool {
        let managed = entry.get("managed").or_else(|| self.defaults.as_ref()?.get("managed"));
        managed.and_then(Node::leaf) != Some(&Value::Bool(false))
    }
}

/// A name may be written as a number.
fn text(node: &Node) -> Option<String> {
    match node.leaf()? {
        Value::String(text) => Some(text.clone()),
        Value::Number(number) => Some(number.to_string()),
        _ => None,
    }
}

fn name_of(entry: &Node) -> Option<String> {
    text(entry.get("name")?)
}
