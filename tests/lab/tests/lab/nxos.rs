//! The NX-OS switch: through clients that others wrote, against the vendor's samples, and on the bare wire.

use std::fs;
use std::process::Command;

use linecard_lab::nxos::{Options, Switch};
use linecard_lab::{Device, Effect, Fault, Identity, Rule, Step};
use linecard_test_support::{repo_root, run, shared, tool};
use reqwest::Method;
use serde_json::{Value, json};

fn switch() -> Switch {
    Switch::start("sw1", Options::default()).unwrap()
}

/// `class{name=value ...}`, each the parent of the next.
fn nested(objects: &str) -> String {
    let wrap = |children: Vec<Value>, object: &str| {
        let (class, attributes) = object.split_once('{').unwrap_or((object, ""));
        let attributes: Value =
            attributes.trim_end_matches('}').split(' ').filter_map(|it| it.split_once('=')).collect();
        vec![json!({class: {"attributes": attributes, "children": children}})]
    };
    objects.rsplit(" > ").fold(Vec::new(), wrap)[0].to_string()
}

#[track_caller]
fn write(switch: &Switch, objects: &str) {
    switch.edit(&nested(objects)).unwrap();
}

struct Client {
    http: reqwest::Client,
    origin: String,
    token: String,
}

impl Client {
    async fn log_in(switch: &Switch) -> Self {
        // This fails only if one is installed already.
        #[expect(deprecated, reason = "ring is the one cryptography library of the workspace")]
        let _ = rustls::crypto::ring::default_provider().install_default();
        let login = switch.login();
        let http = reqwest::Client::builder().no_proxy().tls_danger_accept_invalid_certs(true).build().unwrap();
        let mut client = Self { http, origin: format!("https://{}", login.address), token: String::new() };
        let body = nested(&format!("aaaUser{{name={} pwd={}}}", login.username, login.password));
        let granted = client.send(Method::POST, "aaaLogin.json", body).await.unwrap();
        client.token = granted[0]["aaaLogin"]["attributes"]["token"].as_str().unwrap_or_default().to_owned();
        client
    }

    /// The reply's `imdata`, or nothing if the connection closes.
    async fn send(&self, method: Method, path: &str, body: String) -> Option<Value> {
        let request = self.http.request(method, format!("{}/api/{path}", self.origin)).body(body);
        let reply = request.header("cookie", format!("APIC-cookie={}", self.token)).send().await.ok()?;
        Some(serde_json::from_slice::<Value>(&reply.bytes().await.ok()?).unwrap()["imdata"].take())
    }

    async fn get(&self, path: &str) -> Value {
        self.send(Method::GET, path, String::new()).await.unwrap()
    }

    async fn post(&self, dn: &str, objects: &str) -> Value {
        self.send(Method::POST, &format!("mo/{dn}.json"), nested(objects)).await.unwrap()
    }

    async fn attributes(&self, class: &str) -> Value {
        self.get(&format!("class/{class}.json")).await[0][class]["attributes"].take()
    }
}

fn code(reply: &Value) -> &str {
    reply[0]["error"]["attributes"]["code"].as_str().unwrap_or("none")
}

fn python(script: &str) -> Command {
    let mut command = Command::new(tool("python3"));
    command.arg("-B").arg(repo_root().join("tests/lab").join(script)).env("NO_PROXY", "*").env("no_proxy", "*");
    command
}

#[test]
fn the_class_table_is_not_stale() {
    let Some(shared) = shared() else { return };
    run(python("schema/derive_nxos.py").arg(shared.join("vendors/nxos")).arg("--check"));
}

#[test]
fn pyaci_and_nxapi_plumbing_drive_it() {
    let switch = switch();
    let login = switch.login();
    let Identity::Certificate { pem, .. } = &login.identity else { panic!("it has no certificate") };
    let (port, username, password) = (login.address.port(), &login.username, &login.password);
    let login = json!({"port": port, "username": username, "password": password, "certificate": pem});
    run(python("tests/drive_with_pyaci.py").arg(login.to_string()));
    assert!(switch.startup().contains("KEPT") && !switch.startup().contains("GONE"));
    let stats = switch.stats();
    assert_eq!((stats.writes, stats.saves, stats.failed_logins, stats.unsaved), (4, 1, 1, false));
}

#[test]
fn it_takes_the_public_requests_and_refuses_the_obsolete_ones() {
    let Some(shared) = shared() else { return };
    let read = |path: &str| fs::read_to_string(shared.join("vendors/nxos").join(path)).unwrap();
    let switch = switch();
    for sample in ["features", "switchport", "overlay"] {
        switch.edit(&read(&format!("samples/requests/post-sys-{sample}.json"))).unwrap();
    }
    for sample in ["nve", "ospf"] {
        switch.edit(&read(&format!("samples/requests/obsolete-shape/post-sys-{sample}.json"))).unwrap_err();
    }
    let copy = self::switch();
    copy.load(&switch.show()).unwrap();
    assert_eq!(copy.objects(), switch.objects());
}

#[tokio::test]
async fn a_read_gives_every_property_as_text_and_more_than_was_asked_for() {
    let switch = switch();
    let client = Client::log_in(&switch).await;
    let ports = client.get("class/l1PhysIf.json").await;
    let ports: Vec<_> = ports.as_array().unwrap().iter().map(|port| &port["l1PhysIf"]["attributes"]).collect();
    assert!(ports.len() == 72 && !ports.is_sorted_by_key(|port| port["id"].as_str()));
    assert!(ports[0].as_object().unwrap().values().all(Value::is_string));
    let wanted = ["adminSt", "bw", "userCfgdFlags", "mtu", "childAction"];
    assert_eq!(wanted.map(|name| &ports[0][name]), ["down", "default", "", "1500", ""]);

    write(&switch, "fmEntity > fmBgp{adminSt=enabled}");
    write(&switch, "bgpEntity > bgpInst{asn=1} > bgpDom{rn=dom-[default]} > bgpPeer{addr=192.0.2.1 password=hush}");
    let peer = client.attributes("bgpPeer").await;
    assert_eq!([&peer["dn"], &peer["ttl"]], ["sys/bgp/inst/dom-default/peer-[192.0.2.1]", "0"]);
    assert_ne!(peer["password"], "hush");

    let tree = async |options| client.get(&format!("mo/sys/bgp.json?rsp-subtree=full{options}")).await.to_string();
    assert!(tree("").await.contains("evthist-cli") && tree("").await.contains("bgpPeerEntry"));
    assert!(!tree("&rsp-subtree-class=bgpInst,bgpPeer").await.contains("bgpPeer"), "an intermediate is left out");
    let set = tree("&rsp-prop-include=set-config-only").await;
    assert!(set.contains("192.0.2.1") && !set.contains("ttl") && !set.contains("evthist"), "{set}");
    assert_eq!(client.get("mo/sys/bd/bd-[vlan-9].json").await, json!([]));
}

#[tokio::test]
async fn values_read_back_in_the_devices_own_spelling() {
    let switch = switch();
    let client = Client::log_in(&switch).await;
    let entry = "aclEntity > ipv4aclAF > ipv4aclACL{name=A} > ipv4aclACE{seqNum=10";
    write(&switch, &format!("{entry} protocol=6 dstPort1=80 dstPort2=8080 est=true}}"));
    let read = client.attributes("ipv4aclACE").await;
    assert_eq!(
        ["protocol", "dstPort1", "dstPort2", "est", "syn"].map(|it| &read[it]),
        ["tcp", "www", "8080", "yes", "no"]
    );

    assert!(client.post("sys", &format!("{entry} dstPort1=81}}")).await.to_string().contains("Duplicate sequence"));
    write(&switch, &format!("{entry} dstPort1=81 status=replaced}}"));
    let read = client.attributes("ipv4aclACE").await;
    assert_eq!([&read["dstPort1"], &read["est"]], ["81", "no"]);

    let factory = switch.show();
    write(&switch, "interfaceEntity > l1PhysIf{id=eth1/1 userCfgdFlags=admin_layer,admin_state}");
    assert_eq!(switch.value("sys/intf/phys-[eth1/1]", "userCfgdFlags").unwrap(), "admin_state,admin_layer");
    write(&switch, "interfaceEntity > l1PhysIf{id=eth1/1 userCfgdFlags=DME_UNSET_PROPERTY_MARKER}");
    assert_eq!(switch.show(), factory);
}

#[tokio::test]
async fn a_refused_request_changes_nothing() {
    let without = ["fmServiceAcceleration", "l1PhysIf.equalizationDelay"].map(str::to_owned).into();
    let switch = Switch::start("sw1", Options { without, ..Options::default() }).unwrap();
    let (client, factory) = (Client::log_in(&switch).await, switch.show());
    let cases = [
        ("fmEntity > fmServiceAcceleration{adminSt=enabled}", "17", "Unknown class fmServiceAcceleration"),
        ("interfaceEntity > l1PhysIf{id=eth1/1 equalizationDelay=1}", "400", "unknown attribute 'equalizationDelay'"),
        ("interfaceEntity > l1PhysIf{id=eth1/1 mtu=1}", "400", "mtu"),
        ("interfaceEntity > l1PhysIf{id=eth1/1 layer=Layer9}", "400", "layer"),
        ("interfaceEntity > l1PhysIf{mtu=1500}", "400", "naming property id"),
        ("interfaceEntity > l1PhysIf{id=eth9/9}", "1", "Invalid interface"),
        ("interfaceEntity > l1PhysIf{id=eth1/1 status=deleted}", "107", "Cannot delete"),
        ("interfaceEntity > sviIf{id=vlan10}", "1", "First enable feature"),
        ("bgpEntity{status=deleted}", "1", "First enable feature"),
        ("bdEntity > l2BD{fabEncap=vlan-1 status=deleted}", "1", "Default VLAN"),
        ("l2BD{fabEncap=vlan-2}", "400", "cannot be configured under topSystem"),
        ("l3Inst{name=a status=deleted} > rtctrlDom{name=a}", "400", "deleted object"),
    ];
    for (objects, expected, text) in cases {
        let reply = client.post("sys", &format!("topSystem{{name=other}} > {objects}")).await;
        assert!(code(&reply) == expected && reply.to_string().contains(text), "{objects}: {reply}");
    }
    let orphan = client.post("sys/ipv4/inst/dom-default/if-[vlan100]/addr-[192.0.2.2/31]", "ipv4Addr").await;
    assert_eq!(code(&orphan), "102");
    let read = client.get("mo/sys/fm.json?rsp-subtree=full&rsp-subtree-class=fmBgp,fmServiceAcceleration").await;
    assert_eq!(code(&read), "17");

    let together = |first: &str, second: &str| {
        let body = format!(r#"{{"topSystem": {{"children": [{}, {}]}}}}"#, nested(first), nested(second));
        switch.edit(&body).unwrap_err().to_string()
    };
    assert!(together("fmEntity > fmBgp{adminSt=enabled}", "bgpEntity").contains("First enable feature"));
    assert!(together("l3Inst{name=a}", "l3Inst{rn=inst-a}").contains("already attached"));
    assert_eq!(switch.show(), factory);
}

#[tokio::test]
async fn a_token_runs_out() {
    let switch = switch();
    let client = Client::log_in(&switch).await;
    assert_eq!(client.get("aaaRefresh.json").await[0]["aaaRefresh"]["attributes"]["refreshTimeoutSeconds"], "600");
    switch.fault(Fault::ExpireTokens).unwrap();
    assert_eq!(code(&client.get("mo/sys.json").await), "403");

    let hasty = Switch::start("sw1", Options { token_seconds: 0, ..Options::default() }).unwrap();
    assert_eq!(code(&Client::log_in(&hasty).await.get("mo/sys.json").await), "403");
}

#[tokio::test]
async fn a_write_can_be_lost_in_several_ways() {
    let switch = switch();
    let client = Client::log_in(&switch).await;
    let name = || switch.value("sys", "name").unwrap();
    switch.fault(Fault::At(Rule::new(Step::Edit, Effect::Ignore).touching("topSystem/name=lost"))).unwrap();
    assert_eq!((client.post("sys", "topSystem{name=lost}").await, name()), (json!([]), "sw1".to_owned()));

    switch.fault(Fault::At(Rule::new(Step::Edit, Effect::DropAfter).times(1))).unwrap();
    let unanswered = client.send(Method::POST, "mo/sys.json", nested("topSystem{name=unsaved}")).await;
    assert!(unanswered.is_none() && name() == "unsaved" && switch.stats().unsaved);

    client.post("sys/fm/nxapi", "fmNxapi{adminSt=disabled}").await;
    assert!(!switch.stats().reachable && client.send(Method::GET, "mo/sys.json", String::new()).await.is_none());
    switch.fault(Fault::PowerOff).unwrap();
    switch.fault(Fault::PowerOn).unwrap();
    assert!(switch.stats().reachable && name() == "sw1");
}
