//! `spec.modelSource`: where intent that another tool exported came from.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

/// Declares that the source is one device's share of a vendor's data model, exported by another tool. It is then read
/// strictly, and nothing is read from the device or written unless the provider supports exactly this model.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase", deny_unknown_fields)]
pub struct ModelSource {
    /// The data model, as the provider names it.
    #[schemars(length(max = 63))]
    pub format: String,
    /// The version of that model.
    #[schemars(length(max = 63))]
    pub model_version: String,
    /// The label of the model's schema. It is compared with the provider's, and says nothing of the source's content.
    #[schemars(length(max = 135))]
    pub schema_digest: String,
    /// Must be true: groups, templates and variables have been expanded.
    pub resolved: bool,
    /// The tool that exported it, as name@version, name@commit or name@digest.
    #[schemars(length(max = 512))]
    pub exporter: String,
    /// The revision that it was exported from, as a full commit id, a digest or a version.
    #[schemars(length(max = 256))]
    pub source_revision: String,
}
