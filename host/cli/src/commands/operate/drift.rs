//! `linecard drift`

use linecard_api::{DeviceConfig, DriftedLeaf, Kind, Phase, Role};
use linecard_resolver::object_name;
use serde::Serialize;
use serde_json::{Value, json};

use super::adopt::Adoption;
use super::sighting::{self, Sighting};
use crate::commands::Exit;
use crate::console::{self, Tone};
use crate::output::{self, Cell, Format, Table};

const MAX_SHOWN: usize = 60;

#[derive(clap::Args)]
pub(crate) struct Args {
    #[command(flatten)]
    sighting: sighting::Args,
    /// Print the patches that make the intent accept the edits: kubectl commands, or with -o or -f, Kustomize patches
    #[arg(long)]
    adopt: bool,
    #[command(flatten)]
    output: output::Args,
}

#[derive(Serialize)]
struct Row<'a> {
    device: &'a str,
    config: String,
    path: &'a str,
    observed: Value,
    desired: Value,
    owner: &'a str,
    field: &'a str,
    reason: &'a str,
}

pub(crate) async fn run(Args { sighting, adopt, output }: Args) -> anyhow::Result<Exit> {
    let sighting = sighting.look().await?;
    let configs = || sighting.devices.iter().flat_map(|(_, configs)| configs);
    let gaps: Vec<_> = configs().filter_map(gap).collect();
    gaps.iter().for_each(|gap| console::complain(&format!("warning: {gap}")));
    if adopt {
        return print_patches(&sighting, output);
    }
    let rows: Vec<_> = configs().flat_map(|config| leaves(config).iter().map(move |leaf| row(config, leaf))).collect();
    if rows.is_empty() && output.format == Format::Table {
        console::say(if gaps.is_empty() { "no drift" } else { "no drift is known" });
    } else {
        output.print(&rows, || table(&rows))?;
    }
    Ok(if rows.is_empty() { Exit::Success } else { Exit::Differences })
}

fn leaves(config: &DeviceConfig) -> &[DriftedLeaf] {
    config.status.as_ref().map_or(&[], |status| &status.drifted_leaves)
}

/// Why the list may lack some of this config's drift.
fn gap(config: &DeviceConfig) -> Option<String> {
    let (name, status) = (object_name(config), config.status.clone().unwrap_or_default());
    match status.drift_count.saturating_sub(status.drifted_leaves.len()) {
        0 if status.drift == "unknown" || status.phase == Phase::Unknown || config.status.is_none() => {
            Some(format!("{name} is {:?}, so its drift is not known", status.phase))
        }
        0 => None,
        more => Some(format!("{name} has {more} more, which status has no room for")),
    }
}

fn row<'a>(config: &'a DeviceConfig, leaf: &'a DriftedLeaf) -> Row<'a> {
    let value = |text: &Option<String>| {
        text.as_deref().map_or(Value::Null, |it| serde_json::from_str(it).unwrap_or_else(|_| it.into()))
    };
    let DriftedLeaf { path, owner, field, reason, .. } = leaf;
    let (device, config) = (config.spec.device_ref.name.as_str(), object_name(config).to_string());
    Row { device, config, path, observed: value(&leaf.observed), desired: value(&leaf.desired), owner, field, reason }
}

fn table(rows: &[Row]) -> Table {
    let shown = |value: &Value| match value.to_string() {
        _ if value.is_null() => "(absent)".to_owned(),
        text if text.chars().count() > MAX_SHOWN => text.chars().take(MAX_SHOWN).chain("...".chars()).collect(),
        text => text,
    };
    let mut table = Table::new(&["Device", "Leaf", "Observed", "Desired", "Owner", "Why it stays"]);
    for Row { device, path, observed, desired, owner, reason, .. } in rows {
        let values = (Cell::new(Tone::Bad, shown(observed)), Cell::new(Tone::Good, shown(desired)));
        table.row([device.into(), path.into(), values.0, values.1, owner.into(), reason.into()]);
    }
    table
}

struct Patch<'a> {
    kind: &'static Kind,
    namespace: &'a str,
    name: &'a str,
    operations: Vec<Value>,
}

/// Exits 1 if any drift is left that the patches do not accept.
fn print_patches(sighting: &Sighting, output: output::Args) -> anyhow::Result<Exit> {
    let (mut patches, mut refusals) = (Vec::new(), Vec::new());
    for config in sighting.devices.iter().flat_map(|(_, configs)| configs).filter(|it| !leaves(it).is_empty()) {
        match patch_for(config, &mut refusals) {
            Ok(patch) => patches.extend(Some(patch).filter(|patch| !patch.operations.is_empty())),
            Err(why) => refusals.push(format!("{}: {why}", object_name(config))),
        }
    }
    refusals.iter().for_each(|refusal| console::complain(&format!("warning: not adopted: {refusal}")));
    let for_kustomize = || Vec::from_iter(patches.iter().map(Patch::for_kustomize));
    match output.format {
        Format::Table if !sighting.is_of_files => patches.iter().for_each(|patch| console::say(&patch.as_command())),
        Format::Table | Format::Yaml => console::say(&output::yaml(&for_kustomize())?),
        Format::Json => console::say(&output::json(&for_kustomize())?),
    }
    Ok(if refusals.is_empty() { Exit::Success } else { Exit::Differences })
}

fn patch_for<'a>(config: &'a DeviceConfig, refusals: &mut Vec<String>) -> Result<Patch<'a>, String> {
    if let Some(revision) = &config.spec.rollback_to {
        return Err(format!("it is pinned to {revision}, so an edit would have no effect"));
    }
    if config.status.iter().flat_map(|status| &status.family_statuses).any(|family| family.plan.is_some()) {
        return Err("it has changes waiting, which the patch could undo".to_owned());
    }
    let source = &config.spec.source;
    let own_spec = if config.kind.is_typed() { json!(source.inline) } else { json!(config.spec) };
    let (kind, name, object, spec) = match config.controller() {
        None => (config.kind, config.name(), json!({"spec": own_spec}), "/spec"),
        Some(owner) if owner.kind == Role::Device.native().name => (
            Role::Device.native(),
            owner.name.as_str(),
            json!({"spec": {"configPrereqs": own_spec}}),
            "/spec/configPrereqs",
        ),
        Some(owner) => {
            let owner = format!("{}/{}", owner.kind, owner.name);
            return Err(format!(
                "{owner} makes it, and an edit there would reach its other devices; use `linecard hold`"
            ));
        }
    };
    let is_layered = config.status.as_ref().is_some_and(|status| !status.layers.is_empty());
    let has_layers = is_layered || source.config_map_ref.is_some() || source.template_ref.is_some();
    let mut adoption = Adoption::new(object, spec, config.spec.model, has_layers);
    let own_name = object_name(config).to_string();
    for leaf in leaves(config) {
        if let Err(refusal) = adoption.adopt(leaf, leaf.owner == own_name) {
            refusals.push(format!("{own_name}: {}: {refusal}", leaf.path));
        }
    }
    Ok(Patch { kind, namespace: config.namespace(), name, operations: adoption.operations })
}

impl Patch<'_> {
    fn as_command(&self) -> String {
        let quoted = |text: &str| format!("'{}'", text.replace('\'', r"'\''"));
        let Self { kind, namespace, name, operations } = self;
        // The console would alter a control character, and JSON can do without them.
        let escape = |c: char| if c.is_control() { format!("\\u{:04x}", u32::from(c)) } else { c.into() };
        let patch: String = json!(operations).to_string().chars().map(escape).collect();
        format!(
            "kubectl patch {} {} -n {} --type=json -p {}",
            kind.crd_name(),
            quoted(name),
            quoted(namespace),
            quoted(&patch)
        )
    }

    fn for_kustomize(&self) -> Value {
        let Self { kind, name, operations, .. } = self;
        json!({"target": {"group": kind.group, "kind": kind.name, "name": name}, "patch": json!(operations).to_string()})
    }
}
