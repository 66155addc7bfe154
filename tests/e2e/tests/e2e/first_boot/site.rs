//! An operator that serves first boot, the example's switches, and a server of images.

use std::io::{BufRead, BufReader, Write};
use std::net::{TcpListener, UdpSocket};
use std::ops::Deref;
use std::process::Command;
use std::sync::Arc;
use std::sync::atomic::{AtomicUsize, Ordering};
use std::{fs, thread};

use linecard_e2e::{Cluster, Device, Manifest, Object, Status, secret, until};
use linecard_lab::{Blank, Booted, eos, iosxe, nxos, sonic};
use linecard_test_support::{free_port, has_tools, repo_root, tool};
use serde_json::{Value, json};
use sha2::{Digest, Sha256};

pub(super) const PLATFORMS: [&str; 4] = ["eos", "iosxe", "nxos", "sonic"];
/// Where requests of the protocol come from.
pub(super) const HERE: &str = "127.0.0.2";
/// The example's VLAN.
pub(super) const VLAN: &str = "1234";
/// What blank switches and these tests run.
const TOOLS: [(&str, &str); 4] =
    [("busybox", "busybox"), ("curl", "curl"), ("openssl", "openssl"), ("tftp", "tftp-hpa")];

pub(super) struct Site {
    cluster: Cluster,
    pub(super) http: String,
    pub(super) tftp: String,
}

impl Site {
    /// None if the test must be skipped.
    pub(super) fn open(more: &[&str]) -> Option<Self> {
        let cluster = has_tools(&TOOLS).then(Cluster::alone)?;
        let udp = UdpSocket::bind("127.0.0.1:0").unwrap().local_addr().unwrap().to_string();
        let tcp = format!("127.0.0.1:{}", free_port());
        let scheme = if more.contains(&"--provision-cert") { "https" } else { "http" };
        let (http, tftp) = (format!("{scheme}://{tcp}"), format!("tftp://{udp}"));
        let site = Self { cluster, http, tftp };
        site.start(more);
        example("day0.yaml").into_iter().for_each(|manifest| drop(site.apply(manifest)));
        Some(site)
    }

    /// Kills the operator that runs, if any.
    pub(super) fn start(&self, more: &[&str]) {
        let listeners = ["--provision-listen", address_of(&self.http), "--tftp-listen", address_of(&self.tftp)];
        self.start_operator(&[&listeners, more].concat());
        wait_for_server(&self.http);
    }

    /// Applies the example's Device of this platform, with no image, and `provisioning` merged into it.
    pub(super) fn expect(&self, device: &dyn Device, provisioning: &str) -> Object<'_> {
        let (login, name) = (device.login(), device.name());
        self.apply(secret(name, &[("username", &login.username), ("password", &login.password)]));
        let [mut manifest, mut vlan] = example_of(device.platform());
        manifest.0["spec"]["provisioning"].as_object_mut().unwrap().remove("image");
        for manifest in [&mut manifest, &mut vlan] {
            manifest.0["metadata"]["name"] = name.into();
        }
        self.apply(vlan.with(&format!("deviceRef: {{name: {name}}}")));
        let own = json!({
            "address": "127.0.0.1",
            "port": login.address.port(),
            "credentialsRef": {"name": name},
            "state": {"disabled": true},
            "provisioning": {
                "serial": device.stats().serial,
                "subnets": ["127.0.0.0/8"],
                "day0": {"parameters": {"prefixLength": 8}},
            },
        });
        self.apply(manifest.with(&own.to_string()).with(&format!("provisioning: {{{provisioning}}}")))
    }

    #[track_caller]
    pub(super) fn is_in_sync(&self, device: &dyn Device) {
        self.object("VLAN", device.name()).reaches("InSync");
        assert!(device.show().contains(VLAN), "{}", device.show());
    }

    /// A request of the boot protocol, from a loopback address of the test's choice.
    pub(super) fn post(&self, from: &str, path: &str, body: &Value) -> (u16, Value) {
        post(&self.http, from, path, body)
    }
}

impl Deref for Site {
    type Target = Cluster;

    fn deref(&self) -> &Cluster {
        &self.cluster
    }
}

fn example(file: &str) -> Vec<Manifest> {
    Manifest::all_in(&fs::read_to_string(repo_root().join("examples/first-boot").join(file)).unwrap())
}

/// Its Device and its VLAN.
fn example_of(platform: &str) -> [Manifest; 2] {
    let manifests = example("switches.yaml");
    manifests.as_chunks().0.iter().find(|[device, _]| device.0["spec"]["platform"] == platform).unwrap().clone()
}

pub(super) fn switch(platform: &str, name: &str) -> Box<dyn Device> {
    match platform {
        "eos" => Box::new(eos::Switch::start(name, Default::default()).unwrap()),
        "iosxe" => Box::new(iosxe::Switch::start(name, Default::default()).unwrap()),
        "nxos" => Box::new(nxos::Switch::start(name, Default::default()).unwrap()),
        _ => Box::new(sonic::Switch::start(name, Default::default()).unwrap()),
    }
}

#[track_caller]
pub(super) fn booted(mut blank: Blank, device: &dyn Device) -> Booted {
    let look = || blank.finish(device).unwrap().ok_or_else(|| blank.console());
    until(&format!("{} has booted", device.name()), look, Result::is_ok).unwrap()
}

#[track_caller]
pub(super) fn in_phase(device: &Object, phase: &str) -> Status {
    device.until(&format!("is {phase}"), |status| status["provisioning"]["phase"] == phase)
}

pub(super) fn identity(device: &dyn Device) -> Value {
    json!({"platform": device.platform(), "serial": device.stats().serial})
}

pub(super) fn with(mut request: Value, member: &str, value: impl Into<Value>) -> Value {
    request[member] = value.into();
    request
}

/// The switch's identity, with a new token.
pub(super) fn hello(server: &str, switch: &dyn Device) -> Value {
    let (status, answer) = post(server, HERE, "hello", &identity(switch));
    assert_eq!(status, 200, "{answer}");
    with(identity(switch), "token", answer["token"].clone())
}

/// The status is 0 if there was no answer.
pub(super) fn curl(arguments: &[&str]) -> (u16, String) {
    let mut curl = Command::new(tool("curl"));
    curl.args(["--silent", "--noproxy", "*", "--path-as-is", "--write-out", "%{stderr}%{http_code}"]).args(arguments);
    let output = curl.output().unwrap();
    (String::from_utf8_lossy(&output.stderr).parse().unwrap(), String::from_utf8_lossy(&output.stdout).into_owned())
}

pub(super) fn post(server: &str, from: &str, path: &str, body: &Value) -> (u16, Value) {
    let (status, text) = curl(&["--interface", from, "--data-raw", &body.to_string(), &format!("{server}/v1/{path}")]);
    (status, serde_json::from_str(&text).unwrap_or(text.into()))
}

pub(super) fn address_of(url: &str) -> &str {
    url.rsplit('/').next().unwrap()
}

pub(super) fn wait_for_server(url: &str) {
    until("first boot is served", || std::net::TcpStream::connect(address_of(url)).is_ok(), |it| *it);
}

/// One image, under any name. Run as an installer, it says which release it is.
pub(super) struct Images {
    port: u16,
    text: String,
    downloads: Arc<AtomicUsize>,
}

impl Images {
    pub(super) fn serve(release: &str) -> Self {
        let text = format!("#!/bin/sh\n# release: {release}\necho {release} >\"$LAB_INSTALLED\"\n");
        let (listener, downloads) = (TcpListener::bind("127.0.0.1:0").unwrap(), Arc::new(AtomicUsize::new(0)));
        let images =
            Self { port: listener.local_addr().unwrap().port(), text: text.clone(), downloads: downloads.clone() };
        thread::spawn(move || {
            for mut stream in listener.incoming().flatten() {
                BufReader::new(&stream).lines().map_while(Result::ok).find(String::is_empty);
                downloads.fetch_add(1, Ordering::SeqCst);
                let _ = write!(stream, "HTTP/1.0 200 OK\r\nContent-Length: {}\r\n\r\n{text}", text.len());
            }
        });
        images
    }

    pub(super) fn checksum(&self) -> String {
        format!("sha256:{}", hex::encode(Sha256::digest(&self.text)))
    }

    /// For `spec.provisioning`.
    pub(super) fn spec(&self, checksum: &str, more: &str) -> String {
        format!("image: {{url: 'http://127.0.0.1:{}/images/os.bin?a=b&c', checksum: '{checksum}', {more}}}", self.port)
    }

    pub(super) fn downloads(&self) -> usize {
        self.downloads.load(Ordering::SeqCst)
    }
}
