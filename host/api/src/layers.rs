//! The layers beneath a `DeviceConfig`.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::{Document, NoStatus, Object, Role, Selector, Source, Spec, is_default};

pub type ConfigDefaults = Object<DefaultsSpec>;
pub type DeviceGroupConfig = Object<DeviceGroupSpec>;
pub type InterfaceGroupConfig = Object<InterfaceGroupSpec>;
pub type ConfigTemplate = Object<TemplateSpec>;

/// The lowest layer of intent, for devices in every namespace. It reaches only families that a config manages.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct DefaultsSpec {
    /// Reach only Devices of this platform.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub platform: Option<String>,
    /// Within this layer the higher priority wins, and then the name that sorts last.
    #[serde(default, skip_serializing_if = "is_default")]
    pub priority: i16,
    /// The intent.
    pub source: InlineSource,
}

/// A source that refers to nothing, as a cluster-scoped object has no namespace to look in.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct InlineSource {
    /// Intent written in place, by family.
    pub inline: Document,
}

/// A layer of intent for a group of devices, above the defaults. It reaches only families that a config manages.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct DeviceGroupSpec {
    /// The Devices in this namespace that it reaches. An empty selector selects them all.
    pub selector: Selector,
    /// Reach only Devices of this platform.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub platform: Option<String>,
    /// Within this layer the higher priority wins, and then the name that sorts last.
    #[serde(default, skip_serializing_if = "is_default")]
    pub priority: i16,
    /// The intent. Where several sources are given they merge, inline over ConfigMap over template.
    pub source: Source,
}

/// The same settings for many interfaces, above device groups. It reaches only a family that a config manages.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct InterfaceGroupSpec {
    /// The Devices in this namespace that it reaches. An empty selector selects them all.
    pub selector: Selector,
    /// Reach only Devices of this platform.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub platform: Option<String>,
    /// Within this layer the higher priority wins, and then the name that sorts last.
    #[serde(default, skip_serializing_if = "is_default")]
    pub priority: i16,
    /// The family that holds the interfaces.
    #[schemars(length(min = 1, max = 63))]
    pub family: String,
    /// The list in that family that has an entry for each interface. Dots lead into nested maps.
    #[schemars(length(min = 1, max = 253))]
    pub list: String,
    /// The keys of each interface's entry. Any other field given here wins over the settings.
    #[schemars(length(max = 4096))]
    pub interfaces: Vec<Document>,
    /// The fields to set in each entry.
    pub settings: Document,
}

/// Intent with parameters, which a source renders through templateRef.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct TemplateSpec {
    /// Text that renders to YAML, by family. The parameters and the device's name and labels are in scope.
    pub template: String,
    /// The language it is written in. Without it, the language is told from the text.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub language: Option<TemplateLanguage>,
    /// The default value of each parameter.
    #[serde(default, skip_serializing_if = "Document::is_empty")]
    pub parameters: Document,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
pub enum TemplateLanguage {
    Jinja2,
    Go,
}

impl Spec for DefaultsSpec {
    const ROLE: Role = Role::Defaults;
    type Status = NoStatus;
}

impl Spec for DeviceGroupSpec {
    const ROLE: Role = Role::DeviceGroup;
    type Status = NoStatus;
}

impl Spec for InterfaceGroupSpec {
    const ROLE: Role = Role::InterfaceGroup;
    type Status = NoStatus;
}

impl Spec for TemplateSpec {
    const ROLE: Role = Role::Template;
    type Status = NoStatus;
}
