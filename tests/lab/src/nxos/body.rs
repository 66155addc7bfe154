//! An object as it is written in JSON, before any check against the classes.

use std::collections::BTreeMap;

use serde::Deserialize;

use super::naming::Properties;
use super::refusal::Refusal;

#[derive(Deserialize)]
#[serde(try_from = "BTreeMap<String, Content>")]
pub(super) struct Body {
    pub class: String,
    pub attributes: Properties,
    pub children: Vec<Body>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Content {
    #[serde(default)]
    attributes: Properties,
    #[serde(default)]
    children: Vec<Body>,
}

impl TryFrom<BTreeMap<String, Content>> for Body {
    type Error = &'static str;

    fn try_from(mut wrapper: BTreeMap<String, Content>) -> Result<Self, Self::Error> {
        let only = wrapper.pop_first().filter(|_| wrapper.is_empty());
        let (class, Content { attributes, children }) = only.ok_or("expected an object of exactly one class")?;
        Ok(Self { class, attributes, children })
    }
}

impl Body {
    pub(super) fn parse(text: &str) -> Result<Self, Refusal> {
        serde_json::from_str(text).map_err(|error| Refusal::malformed(format!("JSON parsing failed: {error}")))
    }

    pub(super) fn attribute(&self, name: &str) -> Option<&str> {
        self.attributes.get(name).map(String::as_str)
    }

    pub(super) fn has_status(&self, status: &str) -> bool {
        self.attribute("status").is_some_and(|all| all.split(',').any(|it| it == status))
    }

    /// The first object that is `CLASS`, `CLASS/PROPERTY` or `CLASS/PROPERTY=VALUE`.
    pub(super) fn search(&self, node: &str) -> Option<&Self> {
        let (class, property) = node.split_once('/').map_or((node, None), |(class, rest)| (class, Some(rest)));
        let has = |property: &str| match property.split_once('=') {
            Some((name, value)) => self.attribute(name) == Some(value),
            None => self.attributes.contains_key(property),
        };
        if self.class == class && property.is_none_or(has) {
            return Some(self);
        }
        self.children.iter().find_map(|child| child.search(node))
    }

    /// Every value, secrets included, as an error that quotes the refused command would have them.
    pub(super) fn as_command(&self) -> String {
        let own = self.attributes.iter().map(|(name, value)| format!("{name} {value}"));
        own.chain(self.children.iter().map(Self::as_command)).collect::<Vec<_>>().join(" ")
    }
}
