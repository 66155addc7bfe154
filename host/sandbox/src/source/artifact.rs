//! The layout of a component as an OCI artifact.

use std::collections::BTreeMap;

use oci_client::client::{Config, ImageLayer};
use oci_client::manifest::{OCI_IMAGE_MEDIA_TYPE, OciDescriptor, OciImageManifest, OciManifest};
use serde_json::json;

use super::SourceError;
use crate::Component;
use crate::text::printable;

const CONFIG_TYPE: &str = "application/vnd.wasm.config.v0+json";
const LAYER_TYPE: &str = "application/wasm";
/// What tools wrote before the layout was standardised.
const OLDER_LAYER_TYPES: [&str; 2] =
    ["application/vnd.wasm.content.layer.v1+wasm", "application/vnd.module.wasm.content.layer.v1+wasm"];

/// A component in the standard layout.
pub(super) struct Artifact {
    pub(super) layer: ImageLayer,
    pub(super) config: Config,
    pub(super) manifest: OciImageManifest,
}

impl Artifact {
    pub(super) fn new(component: &Component, bytes: bytes::Bytes) -> Self {
        let (description, (imports, exports)) = (component.description(), component.interfaces());
        let config = json!({
            // Fixed, so that pushing the same component again keeps its digest and its signatures.
            "created": "1970-01-01T00:00:00Z",
            "architecture": "wasm",
            "os": "wasip2",
            "layerDigests": [component.digest()],
            "component": {"imports": imports, "exports": exports},
        });
        let annotation = |key: &str, value| Some(BTreeMap::from([(format!("org.opencontainers.image.{key}"), value)]));
        let layer =
            ImageLayer::new(bytes, LAYER_TYPE.into(), annotation("title", format!("{}.wasm", description.name)));
        let config = Config::new(config.to_string(), CONFIG_TYPE.into(), None);
        let version = annotation("version", description.version.clone());
        let mut manifest = OciImageManifest::build(std::slice::from_ref(&layer), &config, version);
        manifest.media_type = Some(OCI_IMAGE_MEDIA_TYPE.into());
        Self { layer, config, manifest }
    }
}

pub(super) fn layers(manifest: &[u8]) -> Result<Vec<OciDescriptor>, SourceError> {
    match serde_json::from_slice(manifest) {
        Ok(OciManifest::Image(image)) => Ok(image.layers),
        Ok(OciManifest::ImageIndex(_)) => Err(SourceError::NotAnArtifact("it is an index of several images".into())),
        Err(_) => Err(SourceError::NotAnArtifact("its manifest is not an OCI manifest".into())),
    }
}

/// Other layers, such as a README, are ignored.
pub(super) fn component_layer(layers: &[OciDescriptor]) -> Result<&OciDescriptor, SourceError> {
    let is_wasm =
        |layer: &&OciDescriptor| layer.media_type == LAYER_TYPE || OLDER_LAYER_TYPES.contains(&&*layer.media_type);
    if let [layer] = layers.iter().filter(is_wasm).collect::<Vec<_>>()[..] {
        return Ok(layer);
    }
    let types: Vec<_> = layers.iter().map(|layer| layer.media_type.as_str()).collect();
    Err(SourceError::NotAnArtifact(printable(&format!("it needs one {LAYER_TYPE} layer, and has {types:?}"))))
}
