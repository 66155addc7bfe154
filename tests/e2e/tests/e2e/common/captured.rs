//! The state parsers, on replies that were captured from real devices.

use std::fs;
use std::path::PathBuf;

use linecard_sdk::Error;
use linecard_sdk::bindings::gnmi::{Edit, Query};
use linecard_sdk::http::{Request, Response, Session};
use linecard_sdk::state::{Boot, PortKind, SessionState, Snapshot};
use linecard_test_support::shared;
use serde_json::{Value, json};

fn samples(folder: &str) -> Option<impl Fn(&str) -> Value> {
    let folder: PathBuf = shared()?.join("vendors").join(folder);
    Some(move |name: &str| {
        serde_json::from_str(&fs::read_to_string(folder.join(format!("{name}.json"))).unwrap()).unwrap()
    })
}

struct Canned<F>(F);

impl<F: Fn(&str) -> Value> Session for Canned<F> {
    fn send(&self, request: &Request) -> Result<Response, Error> {
        let body = self.0(request.body.as_ref().unwrap_or(&request.path)).to_string();
        Ok(Response { status: 200, body })
    }
}

impl<F: Fn(&str) -> Value> linecard_sonic::Gnmi for Canned<F> {
    fn get(&self, query: &Query) -> Result<Value, Error> {
        Ok(self.0(&query.paths[0].elements.iter().map(|it| it.name.as_str()).collect::<Vec<_>>().join("/")))
    }

    fn set(&self, _: &Edit) -> Result<(), Error> {
        panic!("reading state writes nothing")
    }
}

fn link(snapshot: &Snapshot, name: &str) -> (PortKind, Option<bool>, Option<u64>) {
    let port = snapshot.ports.as_ref().unwrap().iter().find(|port| port.name == name).unwrap();
    (port.kind, port.is_up, port.counters.in_octets)
}

fn peers(snapshot: &Snapshot) -> Vec<(&str, SessionState, Option<u64>)> {
    snapshot.sessions.as_ref().unwrap().iter().map(|it| (it.address.as_str(), it.state, it.prefixes_received)).collect()
}

#[test]
fn eos() {
    let Some(sample) = samples("eos/samples/eapi") else { return };
    let state = |version: &str, interfaces: &str, summary: &str| {
        let reply = |request: &str| {
            let files = [
                ("version", version),
                ("interfaces", interfaces),
                ("lldp", "lldp-neighbors-detail"),
                ("ip bgp", summary),
            ];
            let (_, file) = files.into_iter().find(|(what, _)| request.contains(&format!("show {what}"))).unwrap();
            json!({"result": [{}, sample(&format!("show-{file}"))]})
        };
        linecard_eos::Eapi(Canned(reply)).state().unwrap()
    };
    let virtual_one = state("version-ceos", "interfaces-veos", "ip-bgp-summary");
    assert_eq!(link(&virtual_one, "Management1"), (PortKind::Physical, Some(true), Some(61_019_875)));
    assert_eq!(
        peers(&virtual_one),
        [("10.0.0.1", SessionState::Established, Some(3)), ("10.0.0.3", SessionState::Active, Some(0))]
    );
    let heard = &virtual_one.neighbors.as_ref().unwrap()[0];
    assert_eq!([&heard.port, &heard.system, &heard.remote_port], ["Ethernet22", "linux", "000c.297b.d2a8"]);

    let real = state("version-hardware", "interfaces-hardware", "ip-bgp-summary-old");
    assert!(matches!(real.boot, Some(Boot::At(1_531_344_080))));
    assert_eq!(
        [link(&real, "Port-Channel1").0, link(&real, "Port-Channel1.20").0],
        [PortKind::Aggregate, PortKind::Other]
    );
    assert_eq!((link(&real, "Ethernet1").1, peers(&real).len()), (Some(false), 2));
    assert_eq!(peers(&state("version-ceos", "interfaces-transceiver", "ip-bgp-summary-no-bgp")), []);
}

#[test]
fn nxos() {
    fn of_class(object: &Value, class: &str) -> Vec<Value> {
        let (own, content) = object.as_object().unwrap().iter().next().unwrap();
        let below = content["children"].as_array().into_iter().flatten().flat_map(|child| of_class(child, class));
        (own == class).then(|| object.clone()).into_iter().chain(below).collect()
    }
    let Some(sample) = samples("nxos/samples/replies") else { return };
    let reply = |path: &str| match path.trim_end_matches(".json").rsplit('/').next().unwrap() {
        "sys" => sample("get-mo-sys"),
        "ethpmPhysIf" => sample("get-class-ethpmPhysIf"),
        "lldpAdjEp" => sample("error-17-unknown-class"),
        class @ "bgpPeerEntry" => json!({"imdata": of_class(&sample("subtree-bgp-telemetry"), class)}),
        _ => sample("get-class-empty"),
    };
    let state = linecard_nxos::Api(Canned(reply)).state().unwrap();
    assert!(matches!(state.boot, Some(Boot::SecondsAgo(224))) && state.neighbors.is_err());
    assert_eq!([link(&state, "eth1/1").1, link(&state, "eth1/98").1], [Some(true), Some(false)]);
    assert_eq!(peers(&state), [("172.20.0.1", SessionState::Established, None)]);
}

#[test]
fn sonic() {
    let Some(sample) = samples("sonic/samples/state") else { return };
    let reply = |path: &str| match path.split('/').collect::<Vec<_>>()[..] {
        [_, _, table @ "COUNTERS_PORT_NAME_MAP"] => sample(table),
        [_, _, "COUNTERS"] => {
            json!({sample("COUNTERS_PORT_NAME_MAP")["Ethernet0"].as_str().unwrap(): sample("COUNTERS-Ethernet68")})
        }
        [database @ ("APPL_DB" | "STATE_DB"), _, table] => {
            let entries = sample(database).as_object().unwrap().clone().into_iter();
            entries
                .filter_map(|(key, it)| Some((key.strip_prefix(table)?.strip_prefix([':', '|'])?.to_owned(), it)))
                .collect()
        }
        _ => Value::Null,
    };
    let state = linecard_sonic::state(&Canned(reply)).unwrap();
    assert_eq!(link(&state, "Ethernet0"), (PortKind::Physical, Some(false), Some(0)));
    assert_eq!(link(&state, "PortChannel0001"), (PortKind::Aggregate, Some(false), None));
    assert!(state.neighbors.as_ref().unwrap().iter().any(|it| it.port == "Ethernet0" && it.system == "switch13"));
    assert!(peers(&state).contains(&("10.0.0.57", SessionState::Established, None)));
}
