//! `linecard fabric init`

use anyhow::Context;
use clap::value_parser;
use linecard_bundled::FABRIC_SWITCHES;
use linecard_fabric::sample::{Hardware, Sample};

use crate::{console, output};

#[derive(clap::Args)]
pub(crate) struct Args {
    /// How many spines
    #[arg(long, value_name = "N", default_value = "2", value_parser = value_parser!(u16).range(1..=16))]
    spines: u16,
    /// How many leaves
    #[arg(long, value_name = "M", default_value = "4", value_parser = value_parser!(u16).range(1..=1000))]
    leaves: u16,
    /// How many servers on each leaf
    #[arg(long, value_name = "N", default_value = "1", value_parser = value_parser!(u16).range(0..=48))]
    servers: u16,
    /// The platforms of the spines, which take turns
    #[arg(long, value_name = "NAME,...", value_delimiter = ',', value_parser = hardware)]
    spine_platform: Vec<Hardware>,
    /// The platforms of the leaves, which take turns
    #[arg(long, value_name = "NAME,...", value_delimiter = ',', value_parser = hardware)]
    leaf_platform: Vec<Hardware>,
    /// Leave out the Devices and their Secret, as you have your own
    #[arg(long)]
    without_devices: bool,
}

fn hardware(platform: &str) -> anyhow::Result<Hardware> {
    let known = FABRIC_SWITCHES
        .iter()
        .find(|it| it.platform == platform)
        .with_context(|| format!("expected one of {}", FABRIC_SWITCHES.map(|it| it.platform).join(", ")))?;
    Ok(Hardware {
        platform: known.platform.to_owned(),
        first_port: known.first_port.to_owned(),
        port_step: known.port_step,
        derives_route_targets: known.derives_route_targets,
    })
}

pub(super) fn run(args: &Args) -> anyhow::Result<()> {
    let [usual, ..] = FABRIC_SWITCHES;
    let usual = [hardware(usual.platform)?];
    let in_turn = |given: &[Hardware], count: u16| {
        if given.is_empty() { &usual[..] } else { given }.iter().cycle().take(count.into()).cloned().collect()
    };
    let sample = Sample {
        spines: in_turn(&args.spine_platform, args.spines),
        leaves: in_turn(&args.leaf_platform, args.leaves),
        servers_per_leaf: args.servers.into(),
    };
    let devices = if args.without_devices { Vec::new() } else { sample.devices() };
    for manifest in devices.iter().chain(&sample.wiring()) {
        console::say(&format!("---\n{}", output::manifest(manifest)?));
    }
    Ok(())
}
