//! `linecard history`

use anyhow::{Context, anyhow, ensure};
use jiff::Timestamp;
use kube::api::ListParams;
use linecard_api::{ApplyLog, ApplyResult, ConfigRevision, DeviceConfig, Object, Spec, names};
use linecard_resolver::object_name;
use serde::Serialize;

use super::configs_called;
use crate::cluster::{self, Cluster, list_pages, reworded};
use crate::commands::Exit;
use crate::console::{self, Tone};
use crate::output::{self, Cell, Format, Table};

#[derive(clap::Args)]
pub(crate) struct Args {
    /// A Device or a config, as NAME or KIND/NAME
    #[arg(value_name = "NAME")]
    object: String,
    /// Print the intent of this revision, by number or name
    #[arg(long, value_name = "REVISION")]
    revision: Option<String>,
    #[command(flatten)]
    cluster: cluster::Args,
    #[command(flatten)]
    output: output::Args,
}

/// An attempt to write, or a revision that took none.
#[derive(Serialize)]
struct Row {
    time: Timestamp,
    config: String,
    revision: Option<String>,
    result: Option<ApplyResult>,
    changes: u32,
    families: String,
    note: Option<String>,
}

pub(crate) async fn run(args: Args) -> anyhow::Result<Exit> {
    let cluster = args.cluster.connect().await?;
    let mut configs = configs_called(&cluster, &args.object).await?;
    let typed = configs.extract_if(.., |config| config.kind.is_typed()).count();
    if typed > 0 {
        console::complain(&format!(
            "warning: no history is kept for {} of typed kinds",
            console::counted(typed, "object")
        ));
    }
    let (mut rows, mut all_revisions) = (Vec::new(), Vec::new());
    for config in &configs {
        let (revisions, logs) = tokio::try_join!(records_of(&cluster, config), records_of(&cluster, config))?;
        rows.extend(rows_of(config, &revisions, &logs));
        all_revisions.extend(revisions);
    }
    if let Some(typed) = &args.revision {
        let intent = linecard_intent::redacted(&revision_called(&all_revisions, typed)?.spec.intent.0.clone().into());
        console::say(&if args.output.format == Format::Json { output::json(&intent) } else { output::yaml(&intent) }?);
        return Ok(Exit::Success);
    }
    rows.sort_by_key(|row| row.time);
    args.output.print(&rows, || table(&rows))?;
    Ok(Exit::Success)
}

/// Its own, and not a namesake's.
pub(super) async fn records_of<S: Spec>(cluster: &Cluster, config: &DeviceConfig) -> anyhow::Result<Vec<Object<S>>> {
    let kind = config.kind.related(S::ROLE);
    let params =
        ListParams::default().labels(&format!("{}={}", kind.config_label(), names::label_value(config.name())));
    let listed = list_pages(&cluster.api(kind), params).await.map_err(reworded);
    let stored = listed.with_context(|| format!("cannot list {}", kind.plural))?.into_iter();
    let records = stored.map(|it| Object::from_stored(kind, it.metadata, &it.data)).collect::<Result<Vec<_>, _>>()?;
    Ok(records.into_iter().filter(|record| record.is_controlled_by(config)).collect())
}

pub(super) fn revision_called<'a>(revisions: &'a [ConfigRevision], typed: &str) -> anyhow::Result<&'a ConfigRevision> {
    let mut meant = revisions.iter().filter(|it| it.name() == typed || typed.parse() == Ok(it.spec.number));
    let kept = || Vec::from_iter(revisions.iter().map(Object::name)).join(", ");
    let revision =
        meant.next().ok_or_else(|| anyhow!("there is no revision {typed:?} among those kept: {}", kept()))?;
    ensure!(meant.next().is_none(), "several configs have a revision {typed}; name one of {}", kept());
    Ok(revision)
}

fn rows_of(config: &DeviceConfig, revisions: &[ConfigRevision], logs: &[ApplyLog]) -> Vec<Row> {
    let note = |name: &str| {
        let earlier = revisions.iter().find(|it| it.name() == name)?.spec.rollback_of.as_ref()?;
        Some(format!("rollback to {earlier}"))
    };
    let mut logs: Vec<_> = logs.iter().filter_map(|log| Some((log.spec.number, log.status.clone()?))).collect();
    logs.sort_by_key(|(number, _)| *number);
    let attempts = logs.into_iter().map(|(_, record)| {
        let revision = record.revision_ref.map(|it| it.name);
        Row {
            time: record.applied_at,
            config: object_name(config).to_string(),
            note: record.message.or_else(|| note(revision.as_ref()?)),
            revision,
            result: Some(record.result),
            changes: record.op_count,
            families: record.families,
        }
    });
    let mut rows: Vec<_> = attempts.collect();
    for revision in revisions {
        if rows.iter().all(|row| row.revision.as_deref() != Some(revision.name())) {
            rows.push(Row {
                time: revision.metadata.creation_timestamp.as_ref().map(|time| time.0).unwrap_or_default(),
                config: object_name(config).to_string(),
                revision: Some(revision.name().to_owned()),
                result: None,
                changes: 0,
                families: String::new(),
                note: note(revision.name()),
            });
        }
    }
    rows
}

fn table(rows: &[Row]) -> Table {
    let mut table = Table::new(&["Time", "Config", "Revision", "Result", "Changes", "Families", "Note"]);
    for Row { time, config, revision, result, changes, families, note } in rows {
        let tone = if *result == Some(ApplyResult::Applied) { Tone::Good } else { Tone::Bad };
        let result = result.map_or_else(|| "-".into(), |result| Cell::new(tone, format!("{result:?}")));
        let (revision, note) = (revision.as_deref().unwrap_or("-"), note.as_deref().unwrap_or_default());
        let (time, changes) = (time.to_string(), changes.to_string());
        table.row([time.into(), config.into(), revision.into(), result, changes.into(), families.into(), note.into()]);
    }
    table
}
