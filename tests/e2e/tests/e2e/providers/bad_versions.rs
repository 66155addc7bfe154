//! What cannot be loaded says why on its own Provider, and affects nothing else.

use std::io::Write as _;

use flate2::Compression;
use flate2::write::GzEncoder;
use linecard_e2e::{Cluster, block_on, object};
use linecard_test_support::{Cosign, Registry, SignatureFormat, patched};
use serde_json::json;

use super::{FIRST, SECOND, WASM, greeting, is_written_by, pulled, serves, store, stored};

fn gzip(bytes: &[u8]) -> Vec<u8> {
    let mut encoder = GzEncoder::new(Vec::new(), Compression::fast());
    encoder.write_all(bytes).unwrap();
    encoder.finish().unwrap()
}

#[test]
fn each_bad_source_has_a_condition_of_its_own() {
    let Some((registry, stopped)) = block_on(Registry::start()).zip(block_on(Registry::start())) else { return };
    let [ours, theirs] = [(); 2].map(|()| Cosign::generate());
    registry.oras_push("unsigned:1", &FIRST.bytes, WASM);
    let manifest = registry.oras_push("foreign:1", &FIRST.bytes, WASM);
    theirs.sign(&registry.reference(&format!("foreign@{manifest}")), SignatureFormat::Bundle);
    let key = json!({"source": {"oci": {"cosignKey": ours.public_key}}}).to_string();

    let cluster = Cluster::alone();
    let (switch, net) = greeting(&cluster, "sw1");
    let (whole, packed) = (&FIRST.bytes, gzip(&FIRST.bytes));
    let bytes = |name, bytes: &[u8]| stored(&cluster, name, bytes);
    let down = pulled("down", &stopped.reference("any:1"));
    drop(stopped);
    let cases = [
        (bytes("text", b"#!/bin/sh"), "NotWasm", "ConfigMap/text: this is not WebAssembly"),
        (bytes("module", b"\0asm\x01\0\0\0"), "CoreModule", "linecard provider build"),
        (bytes("future", &patched(whole, "@1.0.0", "@2.0.0")), "UnsupportedWitVersion", "this host supports >=1.0.0"),
        (bytes("empty", b"\0asm\x0d\0\x01\0"), "MissingExport", "linecard:provider/describe"),
        (bytes("bomb", &gzip(&vec![0; 65 << 20])), "Oversized", "64 MiB"),
        (bytes("cut", &whole[..whole.len() / 2]), "Truncated", "cut short"),
        (bytes("cut-gzip", &packed[..packed.len() / 2]), "Truncated", "gzip"),
        (bytes("pinned", whole).with(&format!("digest: '{}'", SECOND.digest)), "WrongDigest", &FIRST.digest),
        (pulled("unsigned", &registry.reference("unsigned:1")).with(&key), "Unsigned", "no cosign signature"),
        (pulled("foreign", &registry.reference("foreign:1")).with(&key), "WrongSignature", "with this key"),
        (pulled("untagged", &registry.reference("foreign:2")), "NotFound", "no such repository, tag or digest"),
        (down, "RegistryUnreachable", "cannot be reached"),
        (object("Provider", "absent", "source: {configMapRef: {name: absent}}"), "NotFound", "operator's namespace"),
        (object("Provider", "unbundled", "source: {bundled: junos}"), "NotFound", "is not bundled"),
    ];
    let home = cluster.default_namespace();
    for (provider, reason, words) in cases.map(|(manifest, reason, words)| (home.apply(manifest), reason, words)) {
        let status = provider.reports(reason).saying(&[words]);
        assert_eq!((&status["phase"], &status["devices"]), (&json!("Failed"), &json!(0)), "{provider}");
        provider.announces(&format!("Warning {reason}"));
    }

    net.intend("banner: {motd: still here}").reaches("InSync");
    assert_eq!(switch.motd().as_deref(), Some("still here"));
    assert_eq!(net.events().iter().find(|event| event.starts_with("Warning")), None);

    store(&cluster, "absent", &packed);
    serves(&cluster.object("Provider", "absent"), &FIRST);
}

#[test]
fn a_bad_version_leaves_the_last_good_one_serving_even_after_a_restart() {
    let cluster = Cluster::alone();
    let (_switch, net) = greeting(&cluster, "sw1");
    let provider = cluster.apply(stored(&cluster, "spoiled", &FIRST.bytes));
    serves(&provider, &FIRST);

    store(&cluster, "spoiled", b"oops");
    let status = provider.reports("NotWasm").saying(&["the last good version still serves"]);
    assert_eq!(status.condition("Serving")["status"], "True");
    is_written_by(&cluster, &net, &FIRST);
    cluster.start_operator(&[]);
    is_written_by(&cluster, &net, &FIRST);

    store(&cluster, "spoiled", &SECOND.bytes);
    serves(&provider, &SECOND);
    is_written_by(&cluster, &net, &SECOND);
}
