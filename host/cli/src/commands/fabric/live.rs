//! What the switches say of their sessions and cables, beside what is planned.

use std::collections::BTreeMap;

use linecard_api::NeighborStatus;
use linecard_fabric::Plan;
use linecard_fabric::cabling::{self, Verdict};
use linecard_fabric::model::{Model, Purpose, Switch};
use linecard_sandbox::live::{SessionState, Snapshot};
use serde_json::json;

use super::inspect::Listing;
use crate::fleet::{Fleet, PlannedFabric};
use crate::{console, run};

const DEFAULT_VRF: &str = "default";

/// By Device. One that could not be asked is left out.
type Answers = BTreeMap<String, Snapshot>;

pub(super) async fn ask(
    fabric: &PlannedFabric,
    switches: &[&Switch],
    fleet: &mut Fleet,
    access: run::Access,
) -> anyhow::Result<Answers> {
    fleet.members.retain(|it| {
        it.device.namespace() == fabric.namespace && switches.iter().any(|switch| switch.device == it.device.name())
    });
    run::observe(fleet, access).await
}

fn known<'a, T>(device: &str, part: &'a Result<Vec<T>, String>) -> Option<&'a Vec<T>> {
    part.as_ref().inspect_err(|why| console::complain(&format!("warning: {device}: {why}"))).ok()
}

/// For each address on a link between switches, who has it, and the address across the link.
fn far_ends(model: &Model) -> BTreeMap<String, (&Switch, String)> {
    let mut links = Vec::new();
    for connection in model.connections.values() {
        match &connection.purpose {
            Purpose::Fabric(addresses) => {
                for (cable, addresses) in connection.cables.iter().zip(addresses) {
                    links.push(cable.terminals().map(|end| &*end.switch).zip(addresses).collect::<Vec<_>>());
                }
            }
            Purpose::Domain(domain) => links.push(domain.ends.iter().map(|(it, address)| (&**it, address)).collect()),
            Purpose::Server { .. } | Purpose::External => {}
        }
    }
    let ends = links.iter().flat_map(|link| link.iter().zip(link.iter().rev()));
    ends.map(|((switch, own), (_, across))| (own.addr().to_string(), (*switch, across.addr().to_string()))).collect()
}

pub(super) fn sessions(plan: &Plan, switches: &[&Switch], answers: &Answers) -> Listing {
    let (mut rows, mut is_amiss, far_ends) = (Vec::new(), false, far_ends(&plan.model));
    for switch in switches {
        let sessions = answers.get(&switch.device).and_then(|it| known(&switch.device, &it.sessions));
        let planned = plan.switches.get(&*switch.id.name).and_then(|it| it.document.get("bgpPeers")?.as_array());
        for peer in planned.into_iter().flatten() {
            let vrf = peer["vrf"].as_str().unwrap_or(DEFAULT_VRF);
            // A provider may put something before a VRF's name.
            let found =
                sessions.map(|all| all.iter().find(|it| peer["address"] == it.address && it.vrf.ends_with(vrf)));
            let prefixes = found.flatten().and_then(|it| it.prefixes_received);
            // Some platforms cannot tell, and a session has the same state at its other end.
            let found = found.or_else(|| {
                let (far, own) = far_ends.get(peer["address"].as_str()?).filter(|_| vrf == DEFAULT_VRF)?;
                let theirs = answers.get(&far.device)?.sessions.as_ref().ok()?;
                theirs.iter().find(|it| it.address == *own && it.vrf == DEFAULT_VRF).map(Some)
            });
            let state = match found {
                Some(Some(session)) => format!("{:?}", session.state),
                Some(None) => "NotConfigured".to_owned(),
                None => "Unknown".to_owned(),
            };
            is_amiss |= found.flatten().is_none_or(|it| it.state != SessionState::Established);
            rows.push(json!({
                "switch": switch.id.name, "vrf": vrf, "neighbor": peer["address"], "asn": peer["asNumber"],
                "peer": peer["description"], "state": state, "prefixes": prefixes,
            }));
        }
    }
    Listing { columns: &["switch", "vrf", "neighbor", "asn", "peer", "state", "prefixes"], rows, is_amiss }
}

pub(super) fn cables(model: &Model, switches: &[&Switch], answers: &Answers) -> Listing {
    let mut heard = BTreeMap::<&str, Vec<NeighborStatus>>::new();
    for (device, answer) in answers {
        let all = known(device, &answer.neighbors).into_iter().flatten().cloned();
        heard.insert(
            device,
            all.map(|it| NeighborStatus { port: it.port, system: it.system, remote_port: it.remote_port }).collect(),
        );
    }
    let (mut rows, mut is_amiss) = (Vec::new(), false);
    for connection in model.connections.values() {
        let findings = cabling::check(model, connection, |device| heard.get(device).map_or(&[], Vec::as_slice));
        for it in findings.into_iter().filter(|it| switches.iter().any(|switch| *switch.id.name == it.port.node)) {
            is_amiss |= it.verdict == Verdict::Miscabled;
            rows.push(json!({
                "connection": connection.id.name, "port": it.port, "expected": it.expected, "heard": it.heard,
                "cabling": it.verdict.name(),
            }));
        }
    }
    Listing { columns: &["connection", "port", "expected", "heard", "cabling"], rows, is_amiss }
}
