//! Times the planner on fabrics of growing size. `docs/performance.md` has the figures and the method.

use std::error::Error;
use std::time::{Duration, Instant};

use linecard_api::fabric::{FabricKind, FabricObject};
use linecard_fabric::sample::{Hardware, Sample, object};
use linecard_fabric::{Absent, Plan, Planner, Record};
use serde_json::{Value, json};

const SWITCHES: [usize; 4] = [125, 250, 500, 1000];
const SPINES: usize = 4;
const SERVERS_PER_LEAF: usize = 4;
const VPCS_PER_SWITCH: usize = 2;
const SUBNETS: [&str; 2] = ["a", "b"];
const SERVERS_PER_SUBNET: usize = 4;
const ROUNDS: usize = 7;

type Outcome<T> = Result<T, Box<dyn Error>>;

fn main() -> Outcome<()> {
    println!(
        "| Switches | VPCs | Objects | Intent | Record | First plan | For each MB | One more attachment | Rewritten |"
    );
    println!("|---|---|---|---|---|---|---|---|---|");
    for switches in SWITCHES {
        let mut objects = fabric(switches)?;
        let (first, stored, plan) = median(&objects, &Record::default().encode()?)?;
        let count = objects.len();
        objects.push(serde_json::from_value(attachment((1, "a"), 0))?);
        let (next, _, changed) = median(&objects, &stored)?;

        let is_rewritten = |name: &&String| plan.switches[*name].document != changed.switches[*name].document;
        let rewritten: Vec<&str> = plan.switches.keys().filter(is_rewritten).map(String::as_str).collect();
        let sizes = plan.switches.values().map(|it| serde_json::to_vec(&it.document).map(|json| json.len()));
        let megabytes = sizes.sum::<Result<usize, _>>()? as f64 / 1e6;
        println!(
            "| {switches} | {} | {count} | {megabytes:.1} MB | {} KiB | {} ms | {} ms | {} ms | {} |",
            plan.model.vpcs.len(),
            stored.len() / 1024,
            first.as_millis(),
            first.div_f64(megabytes).as_millis(),
            next.as_millis(),
            rewritten.join(", "),
        );
    }
    Ok(())
}

/// From the stored record to the next stored record and every switch's intent.
fn median(objects: &[FabricObject], stored: &[u8]) -> Outcome<(Duration, Vec<u8>, Plan)> {
    let mut times = Vec::new();
    loop {
        let start = Instant::now();
        let record = Record::decode(stored)?;
        let plan = Planner::new(objects, &record, Absent::Remove).plan().map_err(|it| it.to_string())?;
        let next = plan.record.encode()?;
        times.push(start.elapsed());
        if let Some(fault) = plan.faults.values().next() {
            return Err(fault.to_string().into());
        }
        if times.len() == ROUNDS {
            times.sort();
            return Ok((times[ROUNDS / 2], next, plan));
        }
    }
}

fn fabric(switches: usize) -> Outcome<Vec<FabricObject>> {
    let hardware =
        Hardware { platform: "any".into(), first_port: "Ethernet1".into(), port_step: 1, derives_route_targets: false };
    let (spines, leaves) = (vec![hardware.clone(); SPINES], vec![hardware; switches - SPINES]);
    let servers = leaves.len() * SERVERS_PER_LEAF;
    let mut manifests = Sample { spines, leaves, servers_per_leaf: SERVERS_PER_LEAF }.wiring();
    manifests.retain(|it| it["kind"] != FabricKind::VlanNamespace.kind().name);
    manifests.push(object(FabricKind::VlanNamespace, "default", json!({"ranges": [{"from": 2, "to": 4094}]})));

    let mut subnet_numbers = 0_usize..;
    for vpc in 0..switches * VPCS_PER_SWITCH {
        let mut subnets = serde_json::Map::new();
        for (name, number) in SUBNETS.into_iter().zip(&mut subnet_numbers) {
            subnets.insert(name.into(), json!({"subnet": format!("10.{}.{}.0/24", number / 256, number % 256)}));
            let spread = (0..SERVERS_PER_SUBNET).map(|it| (number + it * servers / SERVERS_PER_SUBNET) % servers);
            manifests.extend(spread.map(|server| attachment((vpc, name), server)));
        }
        manifests.push(object(FabricKind::Vpc, &format!("v{vpc}"), json!({"subnets": subnets})));
        if vpc % 2 == 1 {
            let permit = json!([{format!("v{vpc}"): {"subnets": ["a"]}, format!("v{}", vpc - 1): {}}]);
            manifests.push(object(FabricKind::VpcPeering, &format!("v{vpc}"), json!({"permit": permit})));
        }
    }
    Ok(manifests.into_iter().map(serde_json::from_value).collect::<Result<_, _>>()?)
}

fn attachment((vpc, subnet): (usize, &str), server: usize) -> Value {
    let connection = format!("server-{}--leaf-{}", server + 1, server / SERVERS_PER_LEAF + 1);
    let spec = json!({"subnet": format!("v{vpc}/{subnet}"), "connection": connection});
    object(FabricKind::VpcAttachment, &format!("v{vpc}-{subnet}-{server}"), spec)
}
