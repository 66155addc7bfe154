//! `linecard render`

use linecard_intent::{Checked, Fingerprint, Key, Path, Rank, did_you_mean};
use serde_json::{Map, Value};

use super::Exit;
use crate::fleet::{Fleet, Member, Needs};
use crate::{console, input};

/// Fingerprints would differ from run to run, and the output is meant to be compared.
const MASK: &str = "(secret)";

#[derive(clap::Args)]
pub(crate) struct Args {
    #[command(flatten)]
    input: input::Args,
    /// Only this device. May be repeated
    #[arg(short, long = "device", value_name = "NAME")]
    devices: Vec<String>,
    /// Print each leaf with the layer, object, file and line that set it
    #[arg(long)]
    blame: bool,
    /// Take it that Secrets which are not in the input exist
    #[arg(long)]
    without_secrets: bool,
}

pub(crate) async fn run(args: Args) -> anyhow::Result<Exit> {
    let fleet = Fleet::load(&args.input, if args.without_secrets { Needs::Nothing } else { Needs::Intent }).await?;
    let names = || fleet.members.iter().map(|member| member.device.name());
    if let Some(unknown) = args.devices.iter().find(|wanted| names().all(|name| name != *wanted)) {
        anyhow::bail!("Device {unknown:?} is not in the input{}", did_you_mean(unknown, names()));
    }
    let is_wanted =
        |member: &&Member| args.devices.is_empty() || args.devices.iter().any(|it| it == member.device.name());
    for member in fleet.members.iter().filter(is_wanted) {
        for checked in &member.checked {
            let body = if args.blame { blame(&fleet, member, checked) } else { intent(checked)? };
            console::say(&format!(
                "---\n# {}: {}\n{}",
                member.name(),
                checked.object,
                body.strip_suffix('\n').unwrap_or(&body)
            ));
        }
    }
    Ok(Exit::Success)
}

fn intent(checked: &Checked) -> anyhow::Result<String> {
    let families: Map<_, _> = checked.families.iter().map(|(name, it)| (name.clone(), masked(&it.document))).collect();
    Ok(serde_saphyr::to_string(&families)?)
}

fn blame(fleet: &Fleet, member: &Member, checked: &Checked) -> String {
    let mut lines = Vec::new();
    for (family, intent) in &checked.families {
        for (path, leaf) in &intent.leaves {
            let value = if path.is_entry() { String::new() } else { format!(": {}", masked(&leaf.value)) };
            let place = fleet.place(member, &leaf.source.problem(""));
            let object = place.object.as_ref().map(|object| format!("{object}, ")).unwrap_or_default();
            let layer = layer_name(leaf.source.origin.rank);
            lines.push((
                format!("{family}.{}{value}", masked_path(path)),
                format!("{layer}: {object}{}", place.file_and_line()),
            ));
        }
    }
    let width =
        lines.iter().map(|(leaf, _)| leaf.chars().count()).filter(|&width| width <= 72).max().unwrap_or_default();
    lines.iter().map(|(leaf, origin)| format!("{leaf:width$}  # {origin}\n")).collect()
}

fn masked(value: &Value) -> Value {
    match value {
        _ if Fingerprint::from_value(value).is_some() => MASK.into(),
        Value::Array(items) => items.iter().map(masked).collect(),
        Value::Object(members) => members.iter().map(|(name, member)| (name.clone(), masked(member))).collect(),
        scalar => scalar.clone(),
    }
}

fn masked_path(path: &Path) -> Path {
    let mut path = path.clone();
    for (_, key) in path.0.iter_mut().flat_map(|step| &mut step.keys).filter(|(_, key)| matches!(key, Key::Sealed(_))) {
        *key = Key::Text(MASK.to_owned());
    }
    path
}

fn layer_name(rank: Rank) -> &'static str {
    match rank {
        Rank::Defaults => "defaults",
        Rank::DeviceGroup => "device group",
        Rank::InterfaceGroup => "interface group",
        Rank::Template => "template",
        Rank::Config => "config",
        Rank::Revision => "revision",
        Rank::Lowered => "provider",
    }
}
