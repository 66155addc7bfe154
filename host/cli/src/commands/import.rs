//! `linecard import`

use std::fs::{self, File};
use std::io::Write;
use std::path::{Path, PathBuf};

use anyhow::{Context, bail, ensure};
use linecard_api::{ConfigSpec, DeviceConfig, DriftPolicy, Reference, Source, names};
use linecard_engine::Imported;
use linecard_intent::did_you_mean;
use serde_json::Value;

use super::Exit;
use crate::console::{self, counted};
use crate::fleet::{Fleet, Member, Needs};
use crate::output::{self, Document};
use crate::state::file_name;
use crate::{input, run};

const SECRETS_ADVICE: &str = "These are secrets or hold one, so they are left out and stay as they are on the device. \
    To manage one, put its value\nin a Secret labelled linecard.dev/readable: \"true\", and write {$secretKeyRef: {name: SECRET, key: KEY}} \
    in its place:";

// With several paths after one -f, a name could not be told from a path.
#[derive(clap::Args)]
#[command(mut_arg("files", |files| files.num_args(1)))]
pub(crate) struct Args {
    /// The Devices to read. Without any, all that -l selects
    #[arg(value_name = "NAME")]
    names: Vec<String>,
    /// Only these families, with commas between them
    #[arg(long, value_name = "FAMILY", value_delimiter = ',')]
    families: Vec<String>,
    /// Write a file in this folder for each device that has none yet, in place of printing
    #[arg(long, value_name = "DIR", conflicts_with = "output")]
    out: Option<PathBuf>,
    /// The form of the output. With json, the notes go to standard error
    #[arg(short, long, value_name = "FORMAT", default_value = "yaml")]
    output: Document,
    #[command(flatten)]
    input: input::Args,
    #[command(flatten)]
    access: run::Access,
}

pub(crate) async fn run(Args { names, families, out, output, mut input, access }: Args) -> anyhow::Result<Exit> {
    input.devices.extend(names);
    access.inform(&mut input);
    let mut fleet = Fleet::load(&input, Needs::Logins).await?;
    ensure!(fleet.members.iter().any(|it| !it.device.spec.paused), "there is no Device to read that is not paused");
    check_families(&fleet, &families)?;
    out.iter().try_for_each(|folder| prepare(folder, &mut fleet))?;

    let mut items = Vec::new();
    let is_whole = run::snapshots(&mut fleet, access, async |member, snapshot| {
        let is_wanted = |family: &str| families.is_empty() || families.iter().any(|it| it == family);
        let imported = snapshot.import(&member.lineup, is_wanted).await;
        let (notes, summary) = (notes(&imported), summary(&imported));
        let config = config(member, imported)?;
        let comments: String = notes.iter().map(|note| format!("# {note}\n")).collect();
        match (&out, output) {
            (Some(folder), _) => {
                create(&path_of(member, folder), &format!("{comments}{}\n", output::manifest(&config)?))?
            }
            (None, Document::Yaml) => console::say(&format!("---\n{comments}{}", output::manifest(&config)?)),
            (None, Document::Json) => {
                notes.iter().for_each(|note| console::complain(&format!("{}: {note}", member.name())));
                items.push(config);
            }
        }
        console::complain(&format!("{}: {summary}", member.name()));
        Ok(())
    })
    .await?;
    if output == Document::Json {
        console::say(&output::json(&output::list(items))?);
    }
    Ok(if is_whole { Exit::Success } else { Exit::Error })
}

fn check_families(fleet: &Fleet, families: &[String]) -> anyhow::Result<()> {
    let known = || fleet.members.iter().flat_map(|member| member.lineup.schemas()).map(|(family, _)| family);
    match families.iter().find(|wanted| known().all(|family| family != *wanted)) {
        Some(unknown) => bail!("none of these devices has a family {unknown:?}{}", did_you_mean(unknown, known())),
        None => Ok(()),
    }
}

/// An earlier import may have been edited since, so none is overwritten. A second run reads only what the first missed.
fn prepare(folder: &Path, fleet: &mut Fleet) -> anyhow::Result<()> {
    let done: Vec<_> = fleet.members.extract_if(.., |member| path_of(member, folder).exists()).collect();
    if let Some(first) = done.first() {
        let taken = path_of(first, folder).display().to_string();
        ensure!(!fleet.members.is_empty(), "{taken} is there already; remove it, or import into another folder");
        let done = counted(done.len(), "device");
        console::complain(&format!("warning: skipped {done} whose file is there already, such as {taken}"));
    }
    fs::create_dir_all(folder).with_context(|| format!("cannot make {}", folder.display()))
}

fn path_of(member: &Member, folder: &Path) -> PathBuf {
    folder.join(file_name(member.device.namespace(), member.device.name(), "yaml"))
}

fn create(path: &Path, text: &str) -> anyhow::Result<()> {
    let written = File::create_new(path).and_then(|mut file| file.write_all(text.as_bytes()));
    written.with_context(|| format!("cannot write {}", path.display()))
}

fn config(member: &Member, imported: Imported) -> anyhow::Result<Value> {
    let device = &member.device;
    let spec = ConfigSpec {
        device_ref: Reference::to(device.name()),
        drift_policy: Some(DriftPolicy::Report),
        source: Source { inline: Some(imported.intent.into()), ..Source::default() },
        ..ConfigSpec::default()
    };
    Ok(serde_json::to_value(DeviceConfig::new(device.namespace(), &names::suffixed(device.name(), "imported"), spec))?)
}

/// Each is one line, whatever the device said, so that it cannot end its comment.
fn notes(Imported { secrets, unmodelled, refused, .. }: &Imported) -> Vec<String> {
    let unmodelled =
        unmodelled.iter().flat_map(|(place, names)| names.iter().map(move |name| format!("{place}: {name}")));
    let sections: [(&str, Vec<String>); 3] = [
        (SECRETS_ADVICE, secrets.iter().cloned().collect()),
        (
            "No key models these in the family named. Unless another family has one, they stay unmanaged:",
            unmodelled.collect(),
        ),
        (
            "Intent cannot say these as the device holds them, so they stay unmanaged:",
            refused.iter().map(|(place, why)| format!("{place}: {why}")).collect(),
        ),
    ];
    let breaks_a_line = |c: char| c.is_control() || c.is_whitespace();
    let mut notes = Vec::new();
    for (heading, items) in sections.into_iter().filter(|(_, items)| !items.is_empty()) {
        notes.extend(heading.lines().map(str::to_owned));
        notes.extend(items.iter().map(|item| format!("  {}", item.replace(breaks_a_line, " "))));
    }
    notes
}

fn summary(Imported { intent, secrets, unmodelled, refused }: &Imported) -> String {
    let unmodelled = unmodelled.values().map(|names| names.len()).sum::<usize>() + refused.len();
    let families = if intent.len() == 1 { "family" } else { "families" };
    let (secrets, unmodelled) = (counted(secrets.len(), "secret"), counted(unmodelled, "unmodelled item"));
    format!("imported {} {families}; left out {secrets} and {unmodelled}", intent.len())
}
