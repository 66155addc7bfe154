//! `linecard render`

use linecard_intent::{Checked, Rank, masked, masked_path};
use serde_json::{Value, json};

use super::Exit;
use crate::fleet::{Fleet, Member, Needs};
use crate::output::{self, Document};
use crate::{console, input};

#[derive(clap::Args)]
pub(crate) struct Args {
    #[command(flatten)]
    input: input::Args,
    /// The form of the output
    #[arg(short, long, value_name = "FORMAT", default_value = "yaml", conflicts_with = "blame")]
    output: Document,
    /// Print each leaf with the layer, object, file and line that set it
    #[arg(long)]
    blame: bool,
    /// Take it that Secrets which are not in the input exist
    #[arg(long)]
    without_secrets: bool,
    #[command(flatten)]
    numbers: input::Numbers,
}

pub(crate) async fn run(mut args: Args) -> anyhow::Result<Exit> {
    args.input.state = args.numbers.state;
    let fleet = Fleet::load(&args.input, if args.without_secrets { Needs::Nothing } else { Needs::Intent }).await?;
    let configs = fleet.members.iter().flat_map(|member| member.checked.iter().map(move |checked| (member, checked)));
    if args.output == Document::Json {
        let entry = |(member, checked): (&Member, &Checked)| json!({"device": member.name(), "config": checked.object.to_string(), "intent": intent(checked)});
        console::say(&output::json(&configs.map(entry).collect::<Value>())?);
        return Ok(Exit::Success);
    }
    for (member, checked) in configs {
        let body = if args.blame { blame(&fleet, member, checked) } else { output::yaml(&intent(checked))? };
        console::say(&format!("---\n# {}: {}\n{body}", member.name(), checked.object));
    }
    Ok(Exit::Success)
}

/// Fingerprints would differ from run to run, and the output is meant to be compared.
fn intent(checked: &Checked) -> Value {
    checked.families.iter().map(|(name, intent)| (name, masked(&intent.document))).collect()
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
    lines.iter().map(|(leaf, origin)| format!("{leaf:width$}  # {origin}")).collect::<Vec<_>>().join("\n")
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
