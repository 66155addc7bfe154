//! What the sandbox costs: a fresh instance, and a large diff against the same code built natively.
//!
//! Run it with `cargo run --release --bin bench-sandbox`. Arguments name more components to compile and start.

use std::time::{Duration, Instant};
use std::{env, fmt, fs};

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
    println!("Times are medians, with the 10th and 90th percentiles.\n");
    println!("| Component | Size | Compiling | Fresh instance | With one small call |\n|---|---|---|---|---|");
    let component = measure_start(bytes.to_vec()).await?;
    for file in env::args().skip(1) {
        measure_start(fs::read(&file).with_context(|| format!("cannot read {file}"))?).await?;
    }

    print!("\n| Diff of {VLANS} VLANs | Changes | Native | Sandbox | Ratio | Ratio in a fresh instance |");
    println!(" SDK alone | Ratio to that |\n|---|---|---|---|---|---|---|---|");
    let goal = Goal { family: "vlan".into(), desired: vlans(|_| "users"), removals: Vec::new() };
    for (case, observed) in [
        ("in sync", goal.desired.clone()),
        ("one in ten renamed", vlans(|id| if id % 10 == 0 { "guests" } else { "users" })),
        ("all renamed", vlans(|_| "guests")),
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

async fn measure_start(bytes: Vec<u8>) -> Result<Component> {
    let (sandbox, size, start) = (Sandbox::new(None)?, bytes.len() >> 10, Instant::now());
    let loaded = sandbox.load(bytes).await?;
    let (compiling, component, description) = (start.elapsed(), &loaded, loaded.description());
    let (family, intent) = match description.families.iter().find(|family| family.name == "vlan") {
        Some(family) => (family, json!({"vlans": [{"id": 100, "name": "users"}]})),
        None => (description.families.first().context("it has no family")?, json!({})),
    };
    let (mut bare, mut called) = (Samples::default(), Samples::default());
    for _ in 0..INSTANCE_ROUNDS {
        bare.time(async { fresh(component).await.map(drop) }).await?;
        called.time(async { Ok(fresh(component).await?.normalize(&family.name, &intent).await?) }).await?;
    }
    println!("| `{}` | {size} KiB | {compiling:.1?} | {bare} | {called} |", description.name);
    Ok(loaded)
}

/// The three take turns, so that noise from the machine falls on all alike.
async fn measure_diff(component: &Component, case: &str, goal: &Goal, observed: &Value) -> Result<()> {
    let mut instance = fresh(component).await?;
    let expected = native_diff(goal, observed, &mut Samples::default())?;
    ensure!(sandboxed_diff(&mut instance, goal, observed).await? == expected, "the two builds disagree: {case}");

    let [mut native, mut sdk, mut warm, mut cold] = <[Samples; 4]>::default();
    for _ in 0..DIFF_ROUNDS {
        native.time(async { native_diff(goal, observed, &mut sdk) }).await?;
        warm.time(sandboxed_diff(&mut instance, goal, observed)).await?;
        cold.time(async { sandboxed_diff(&mut fresh(component).await?, goal, observed).await }).await?;
    }
    let ratio = |samples: &Samples| samples.percentile(50).div_duration_f64(native.percentile(50));
    // The host's JSON work is native on both sides, which flatters the ratio. This one leaves it out.
    let shared = native.percentile(50).saturating_sub(sdk.percentile(50));
    let strict = warm.percentile(50).saturating_sub(shared).div_duration_f64(sdk.percentile(50));
    let (changes, warm_ratio, cold_ratio) = (expected.len(), ratio(&warm), ratio(&cold));
    println!("| {case} | {changes} | {native} | {warm} | {warm_ratio:.2} | {cold_ratio:.2} | {sdk} | {strict:.2} |");
    Ok(())
}

async fn sandboxed_diff(instance: &mut Instance, goal: &Goal, observed: &Value) -> Result<Leaves> {
    let changes = instance.diff(&Device::default(), goal, observed).await?;
    Ok(changes.into_iter().map(|change| (change.before, change.after)).collect())
}

/// The function that the component exports, called directly. As in the sandbox, documents cross as JSON text.
///
/// `sdk` gets the time of that call alone.
fn native_diff(goal: &Goal, observed: &Value, sdk: &mut Samples) -> Result<Leaves> {
    let facts = types::Facts { release: None, model: None, serial: None, details: "null".into() };
    let device = types::Device { address: String::new(), username: String::new(), facts };
    let desired = serde_json::to_string(&goal.desired)?;
    let goal = types::Goal { family: goal.family.clone(), desired, removals: Vec::new() };
    let (observed, start) = (serde_json::to_string(observed)?, Instant::now());
    let changes = <linecard_iosxe::Component as config::Guest>::diff(device, goal, observed);
    sdk.add(start.elapsed());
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
        self.add(start.elapsed());
        Ok(())
    }

    fn add(&mut self, taken: Duration) {
        self.0.insert(self.0.partition_point(|&other| other < taken), taken);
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
