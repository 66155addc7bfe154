//! What the sandbox costs: a fresh instance, and a large diff against the same code built natively.
//!
//! Run it with `cargo run --release --bin bench-sandbox`.

use std::fmt;
use std::time::{Duration, Instant};

use anyhow::{Context as _, Result, anyhow, ensure};
use linecard_intent::{Goal, Scrubber};
use linecard_sandbox::{Component, Device, Instance, Sandbox, Terms};
use linecard_sdk::bindings::{config, types};
use serde_json::{Value, json};

const VLANS: usize = 4000;
const INSTANCE_ROUNDS: usize = 2000;
const DIFF_ROUNDS: usize = if cfg!(debug_assertions) { 5 } else { 100 };

/// Each change's `before` and `after`.
type Leaves = Vec<(Option<Value>, Option<Value>)>;

#[tokio::main(flavor = "current_thread")]
async fn main() -> Result<()> {
    if cfg!(debug_assertions) {
        eprintln!("This build is not optimised, so its figures mean nothing. Use --release.");
    }
    let providers = linecard_bundled::providers()?;
    let bytes = providers.iter().find(|provider| provider.name == "iosxe").context("iosxe is bundled")?.bytes;
    let start = Instant::now();
    let component = Sandbox::new(None)?.load(bytes).await?;
    println!("Compiling {} KiB without a cache: {:.2?}", bytes.len() >> 10, start.elapsed());
    println!("Times are medians, with the 10th and 90th percentiles.\n");

    measure_instances(&component).await?;
    println!("\n| Diff of {VLANS} VLANs | Changes | Native | Sandbox | Ratio | In a fresh instance | Ratio |");
    println!("|---|---|---|---|---|---|---|");
    let goal = Goal { family: "vlan".into(), desired: vlans(|_| "users"), removals: Vec::new() };
    for (case, observed) in [
        ("in sync", goal.desired.clone()),
        ("one in ten renamed", vlans(|id| if id % 10 == 0 { "guests" } else { "users" })),
        ("none exists", json!({})),
    ] {
        measure_diff(&component, case, &goal, &observed).await?;
    }
    Ok(())
}

fn vlans(name: impl Fn(usize) -> &'static str) -> Value {
    // Clear of 1 and of 1002 to 1005, which a switch keeps for itself.
    let ids = (2..=1001).chain(1006..).take(VLANS);
    json!({"vlans": ids.map(|id| json!({"id": id, "name": format!("{}-{id}", name(id))})).collect::<Vec<_>>()})
}

async fn fresh(component: &Component) -> Result<Instance> {
    Ok(component.instantiate(&Terms::default(), Scrubber::default(), None).await?)
}

async fn measure_instances(component: &Component) -> Result<()> {
    let intent = json!({"vlans": [{"id": 100, "name": "users"}]});
    let (mut bare, mut called) = (Samples::default(), Samples::default());
    for _ in 0..INSTANCE_ROUNDS {
        bare.time(async { fresh(component).await.map(drop) }).await?;
        called.time(async { Ok(fresh(component).await?.normalize("vlan", &intent).await?) }).await?;
    }
    println!("| Fresh instance | Time |\n|---|---|");
    println!("| Made and dropped | {bare} |\n| With one small call | {called} |");
    Ok(())
}

/// The three take turns, so that noise from the machine falls on all alike.
async fn measure_diff(component: &Component, case: &str, goal: &Goal, observed: &Value) -> Result<()> {
    let mut instance = fresh(component).await?;
    let expected = native_diff(goal, observed)?;
    ensure!(sandboxed_diff(&mut instance, goal, observed).await? == expected, "the two builds disagree: {case}");

    let (mut native, mut warm, mut cold) = (Samples::default(), Samples::default(), Samples::default());
    for _ in 0..DIFF_ROUNDS {
        native.time(async { native_diff(goal, observed) }).await?;
        warm.time(sandboxed_diff(&mut instance, goal, observed)).await?;
        cold.time(async { sandboxed_diff(&mut fresh(component).await?, goal, observed).await }).await?;
    }
    let ratio = |samples: &Samples| samples.percentile(50).div_duration_f64(native.percentile(50));
    println!(
        "| {case} | {} | {native} | {warm} | {:.2} | {cold} | {:.2} |",
        expected.len(),
        ratio(&warm),
        ratio(&cold)
    );
    Ok(())
}

async fn sandboxed_diff(instance: &mut Instance, goal: &Goal, observed: &Value) -> Result<Leaves> {
    let changes = instance.diff(&Device::default(), goal, observed).await?;
    Ok(changes.into_iter().map(|change| (change.before, change.after)).collect())
}

/// The function that the component exports, called directly. As in the sandbox, documents cross as JSON text.
fn native_diff(goal: &Goal, observed: &Value) -> Result<Leaves> {
    let facts = types::Facts { release: None, model: None, serial: None, details: "null".into() };
    let device = types::Device { address: String::new(), username: String::new(), facts };
    let desired = serde_json::to_string(&goal.desired)?;
    let goal = types::Goal { family: goal.family.clone(), desired, removals: Vec::new() };
    let changes = <linecard_iosxe::Component as config::Guest>::diff(device, goal, serde_json::to_string(observed)?);
    let parse = |document: Option<String>| document.map(|text| serde_json::from_str(&text)).transpose();
    let changes = changes.map_err(|error| anyhow!("the native diff failed: {error:?}"))?;
    changes.into_iter().map(|change| Ok((parse(change.before)?, parse(change.after)?))).collect()
}

/// Kept in order.
#[derive(Default)]
struct Samples(Vec<Duration>);

impl Samples {
    async fn time<T>(&mut self, work: impl Future<Output = Result<T>>) -> Result<()> {
        let start = Instant::now();
        std::hint::black_box(work.await?);
        let taken = start.elapsed();
        self.0.insert(self.0.partition_point(|&other| other < taken), taken);
        Ok(())
    }

    fn percentile(&self, percent: usize) -> Duration {
        self.0.get(self.0.len() * percent / 100).copied().unwrap_or_default()
    }
}

impl fmt::Display for Samples {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{:.1?} ({:.1?} to {:.1?})", self.percentile(50), self.percentile(10), self.percentile(90))
    }
}
