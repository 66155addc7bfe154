use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::{env, fs};

use linecard_api::Kind;
use serde_json::Value;

const HEADER: &str = "# Generated from host/api by `UPDATE_CRDS=1 cargo test -p linecard-api`.\n";

fn folder(compatible: bool) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join(if compatible { "../../crds/compatible" } else { "../../crds" })
}

fn generated() -> BTreeMap<PathBuf, String> {
    let file = |kind: &Kind| folder(kind.is_compatible()).join(format!("{}.yaml", kind.plural));
    Kind::all().map(|kind| (file(kind), format!("{HEADER}{}", serde_saphyr::to_string(&kind.crd()).unwrap()))).collect()
}

#[test]
fn the_committed_crds_are_current() {
    let generated = generated();
    for (path, text) in &generated {
        if env::var_os("UPDATE_CRDS").is_some() {
            fs::write(path, text).unwrap();
        }
        let is_current = fs::read_to_string(path).is_ok_and(|committed| committed == *text);
        assert!(is_current, "{} is stale: run UPDATE_CRDS=1 cargo test -p linecard-api", path.display());
    }
    for entry in [false, true].into_iter().flat_map(|compatible| fs::read_dir(folder(compatible)).unwrap()) {
        let path = entry.unwrap().path();
        assert!(path.is_dir() || generated.contains_key(&path), "{} belongs to no kind", path.display());
    }
}

#[test]
fn every_field_is_described_and_typed() {
    fn check(schema: &Value, at: &str) {
        for (name, field) in schema["properties"].as_object().into_iter().flatten() {
            let is_typed = field["type"].is_string() || field["x-kubernetes-int-or-string"] == true;
            assert!(field["description"].is_string() && is_typed, "{at}.{name}: {field}");
            check(field, &format!("{at}.{name}"));
            check(&field["items"], &format!("{at}.{name}[]"));
        }
    }
    for kind in Kind::all() {
        check(&kind.crd()["spec"]["versions"][0]["schema"]["openAPIV3Schema"], kind.name);
    }
}
