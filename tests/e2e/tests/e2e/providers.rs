//! Other people's providers: writing one, shipping it, and swapping it while devices run.

mod authoring;
mod bad_versions;
mod command_line;
mod gate;
mod misfits;
mod reference;
mod registry;
mod storm;

use std::sync::LazyLock;

use base64::Engine;
use base64::prelude::BASE64_STANDARD;
use linecard_e2e::{Cluster, Manifest, Object, Status, Switch, config, object};
use linecard_test_support::{component, patched};
use serde_json::json;
use sha2::{Digest, Sha256};

const WASM: &str = "application/wasm";

/// A version of the family writer in `plugins/examples/override`. Each costs a compilation, so there are few.
struct Version {
    bytes: Vec<u8>,
    digest: String,
}

static FIRST: LazyLock<Version> = LazyLock::new(|| Version::of(component("plugins/examples/override")));
/// It does what the first does.
static SECOND: LazyLock<Version> = LazyLock::new(|| Version::of(patched(&FIRST.bytes, "0.7.1", "0.7.2")));
/// It takes another banner for the message of the day.
static MISTAKEN: LazyLock<Version> =
    LazyLock::new(|| Version::of(patched(&FIRST.bytes, "banner/motd/", "banner/exec/")));

impl Version {
    fn of(bytes: Vec<u8>) -> Self {
        Self { digest: format!("sha256:{}", hex::encode(Sha256::digest(&bytes))), bytes }
    }

    fn approval(&self) -> String {
        format!("approvedDigests: ['{}']", self.digest)
    }
}

/// Creates or overwrites a ConfigMap in the operator's namespace.
fn store(cluster: &Cluster, name: &str, bytes: &[u8]) {
    let data = json!({"component": BASE64_STANDARD.encode(bytes)});
    let manifest = json!({"apiVersion": "v1", "kind": "ConfigMap", "metadata": {"name": name}, "binaryData": data});
    cluster.default_namespace().apply(Manifest(manifest));
}

/// Stores `bytes`, and gives a Provider for them.
fn stored(cluster: &Cluster, name: &str, bytes: &[u8]) -> Manifest {
    store(cluster, name, bytes);
    object("Provider", name, &format!("source: {{configMapRef: {{name: {name}}}}}"))
}

fn pulled(name: &str, reference: &str) -> Manifest {
    object("Provider", name, &format!("source: {{oci: {{reference: '{reference}', plainHttp: true}}}}"))
}

#[track_caller]
fn serves(provider: &Object, version: &Version) -> Status {
    let wanted = |status: &Status| status["phase"] == "Serving" && status["serving"]["digest"] == version.digest;
    provider.until(&format!("serves {}", version.digest), wanted)
}

/// A switch whose message of the day is "hello", and the config of its name that says so.
fn greeting<'a>(cluster: &'a Cluster, name: &str) -> (Switch, Object<'a>) {
    let switch = cluster.switch(name);
    let net = cluster.apply(config(name, name, "banner: {motd: hello}"));
    net.reaches("InSync");
    (switch, net)
}

/// The banner that the mistaken version writes.
fn exec_banner(switch: &Switch) -> Option<String> {
    switch.values("banner/exec/banner").pop()
}

/// Has a device written once more, and waits until an apply log names `version` as the code that did it.
#[track_caller]
fn is_written_by(cluster: &Cluster, net: &Object, version: &Version) {
    let earlier = cluster.names("ApplyLog");
    net.intend(&format!("banner: {{motd: hello {}}}", earlier.len())).reaches("InSync");
    let writers = || {
        let logs = cluster.list("ApplyLog").into_iter();
        let new = logs.filter(|log| !earlier.iter().any(|name| log["metadata"]["name"] == *name));
        new.map(|log| log["status"]["providerDigest"].clone()).collect::<Vec<_>>()
    };
    linecard_e2e::until_eq(writers, [version.digest.as_str()]);
}
