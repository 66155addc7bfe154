//! `linecard provider test` for every example of every bundled provider, each on a lab device of its own.
//!
//! `LINECARD_EXAMPLES=iosxe/ospf,nxos` narrows it to the examples whose names start so.

use std::collections::BTreeSet;
use std::path::PathBuf;
use std::{env, fs, thread};

use linecard_e2e::{Arista, Cli, Device, Nexus, Simulated, Sonic, vendor, yaml};
use linecard_lab::{iosxe, nxos};
use linecard_test_support::repo_root;
use parking_lot::Mutex;
use serde_json::Value;

const DEVICE: &str = "lab";

type Runner = fn(&[Example]) -> Vec<String>;

/// Each bundled provider, with the way to start a device for one of its examples.
#[rustfmt::skip]
const PLATFORMS: &[(&str, Runner)] = &[
    ("eos", |examples| run_all(examples, |_| Lab::plain(Arista::start(DEVICE)))),
    ("iosxe", |examples| run_all(examples, iosxe_device)),
    ("nxos", |examples| run_all(examples, nxos_device)),
    ("sonic", |examples| run_all(examples, |_| Lab::plain(Sonic::start(DEVICE)))),
];

/// A fresh device, whose edits go to the vendor's `validate` in its strictest mode.
struct Lab<D: Device> {
    device: Simulated<D>,
    /// The arguments with which `validate` takes a whole configuration, if it does.
    whole_config: Option<Vec<&'static str>>,
    /// What must be the same before and after.
    config: fn(&Simulated<D>) -> String,
}

impl<D: Device> Lab<D> {
    fn plain(device: Simulated<D>) -> Self {
        Self { device, whole_config: None, config: |device| device.show() }
    }
}

/// An example called `NAME.c8000v.yaml` gets a router.
fn iosxe_device(example: &str) -> Lab<iosxe::Switch> {
    let model = if example.ends_with(".c8000v") { iosxe::Model::C8000v } else { iosxe::Model::Cat9k };
    let switch = iosxe::Switch::start(DEVICE, iosxe::Options { model, ..Default::default() }).unwrap();
    Lab {
        device: Simulated::new(switch, &["--platform", model.name(), "--strict"]),
        whole_config: Some(vec!["--platform", model.name(), "--full"]),
        config: |device| device.show(),
    }
}

fn nxos_device(_: &str) -> Lab<nxos::Switch> {
    let config = |device: &Nexus| Vec::from_iter(device.configured()).join("\n");
    Lab { device: Nexus::start(DEVICE), whole_config: Some(Vec::new()), config }
}

struct Example {
    platform: &'static str,
    /// As `iosxe/vlan`.
    name: String,
    file: PathBuf,
    parts: Value,
}

fn examples(platform: &'static str) -> Vec<Example> {
    let folder = repo_root().join("plugins").join(platform).join("examples");
    let files: BTreeSet<_> = fs::read_dir(folder).into_iter().flatten().map(|entry| entry.unwrap().path()).collect();
    let example = |file: PathBuf| Example {
        platform,
        name: format!("{platform}/{}", file.file_stem().unwrap().display()),
        parts: yaml(&fs::read_to_string(&file).unwrap()),
        file,
    };
    files.into_iter().filter(|file| file.extension().is_some_and(|it| it == "yaml")).map(example).collect()
}

fn is_chosen(name: &str) -> bool {
    env::var("LINECARD_EXAMPLES").ok().is_none_or(|starts| starts.split(',').any(|start| name.starts_with(start)))
}

/// Returns what was said of each example that failed.
fn run_all<D: Device>(examples: &[Example], start: fn(&str) -> Lab<D>) -> Vec<String> {
    let (waiting, failures) = (Mutex::new(examples.iter()), Mutex::new(Vec::new()));
    let next = || waiting.lock().next();
    thread::scope(|scope| {
        for _ in 0..thread::available_parallelism().unwrap().get() {
            scope.spawn(|| {
                while let Some(example) = next() {
                    let failure = run(example, &start(&example.name)).err();
                    failures.lock().extend(failure.map(|failure| format!("{}: {failure}", example.name)));
                }
            });
        }
    });
    failures.into_inner()
}

fn run(example: &Example, Lab { device, whole_config, config }: &Lab<impl Device>) -> Result<(), String> {
    let (cli, before) = (Cli::with(device), config(device));
    let (provider, file) = (format!("bundled:{}", example.platform), example.file.to_str().unwrap());
    let tested = cli.run(&["provider", "test", &provider, "-e", file, "-f", "manifests", "--change-device", DEVICE]);
    if tested.code != Some(0) {
        return Err(tested.stdout + &tested.stderr);
    }
    // The suite sees only what the provider reads.
    if let Some(difference) = first_difference(&before, &config(device)) {
        return Err(format!("the device's own configuration was not put back: {difference}"));
    }
    let Some(arguments) = whole_config else { return Ok(()) };
    for (part, name) in [("given", "given"), ("intent", "intent"), ("update", "intent")] {
        let Some(intent) = example.parts.get(part) else { continue };
        let applied = cli.put(linecard_e2e::config(name, DEVICE, &intent.to_string())).apply();
        if applied.code != Some(0) {
            return Err(applied.stdout + &applied.stderr);
        }
        if part != "given" {
            vendor::submit(example.platform, arguments, device.show());
        }
    }
    Ok(())
}

fn first_difference(before: &str, after: &str) -> Option<String> {
    let same = before.chars().zip(after.chars()).take_while(|(before, after)| before == after).count();
    let around = |text: &str| text.chars().skip(same.saturating_sub(200)).take(600).collect::<String>();
    (before != after).then(|| format!("it was\n{}\nand is\n{}", around(before), around(after)))
}

#[test]
fn every_example_passes() {
    let (mut tried, mut failures) = (0, Vec::new());
    for (platform, run_all) in PLATFORMS {
        let chosen: Vec<_> = examples(platform).into_iter().filter(|example| is_chosen(&example.name)).collect();
        tried += chosen.len();
        failures.extend(run_all(&chosen));
    }
    assert!(tried > 0, "LINECARD_EXAMPLES chooses no example");
    assert!(failures.is_empty(), "{} of {tried} examples failed:\n\n{}", failures.len(), failures.join("\n"));
}

#[test]
fn every_family_has_an_example() {
    let mut missing = Vec::new();
    for (platform, _) in PLATFORMS {
        let inspected = Cli::default().run(&["provider", "inspect", "-ojson", &format!("bundled:{platform}")]);
        let described: Value = serde_json::from_str(&inspected.succeeds(&[])).unwrap();
        let examples = examples(platform);
        let families = described["families"].as_array().unwrap().iter().map(|it| it["name"].as_str().unwrap());
        let bare = families.filter(|family| examples.iter().all(|it| it.parts["intent"].get(family).is_none()));
        missing.extend(bare.map(|family| format!("{platform}/{family}")).filter(|name| is_chosen(name)));
    }
    assert!(missing.is_empty(), "these have no example: {missing:?}");
}

/// The names of the providers in the binary.
pub(crate) fn bundled() -> BTreeSet<String> {
    let said = Cli::default().run(&["provider", "inspect", "bundled:none"]).fails(&["is not bundled"]);
    said.rsplit_once("these are: ").unwrap().1.trim().split(", ").map(str::to_owned).collect()
}

#[test]
fn every_bundled_provider_is_in_the_suite() {
    assert_eq!(bundled(), PLATFORMS.iter().map(|(platform, _)| platform.to_string()).collect());
}
