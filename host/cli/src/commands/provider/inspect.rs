//! `linecard provider inspect`

use anyhow::Context;
use linecard_intent::Shape;
use linecard_sandbox::{Component, Exports};
use linecard_supply::{Fetched, Origin};
use serde_json::{Value, json};

use super::{build, reference};
use crate::commands::Exit;
use crate::console;
use crate::output::{self, Format};
use crate::providers::{self, Named, TrustArgs};

#[derive(clap::Args)]
pub(crate) struct Args {
    /// A folder to build, a file, oci://REFERENCE or bundled:NAME
    #[arg(default_value = ".")]
    component: Named,
    /// The form of the output. JSON and YAML add each family's schema
    #[arg(short, long, value_name = "FORMAT", default_value = "table")]
    output: Format,
    /// Print every key of every family, as Markdown
    #[arg(long, conflicts_with = "output")]
    reference: bool,
    #[command(flatten)]
    trust: TrustArgs,
}

pub(crate) async fn run(args: Args) -> anyhow::Result<Exit> {
    let sandbox = providers::sandbox()?;
    let fetched = args.trust.fetch_one(&sandbox, &build::if_folder(&sandbox, args.component).await?).await?;
    if !fetched.is_bundled() {
        check_schemas(&fetched.component)?;
    }
    console::say(&match args.output {
        _ if args.reference => reference::markdown(fetched.component.description()),
        Format::Table => as_text(&fetched),
        Format::Json => output::json(&as_json(&fetched))?,
        Format::Yaml => output::yaml(&as_json(&fetched))?,
    });
    Ok(Exit::Success)
}

pub(super) fn check_schemas(component: &Component) -> anyhow::Result<()> {
    component.description().families.iter().try_for_each(|family| {
        let verified = Shape::new(family.schema.clone()).and_then(|shape| shape.verify());
        verified.with_context(|| format!("the schema of family {} cannot be used", family.name))
    })
}

fn pinned(fetched: &Fetched) -> Option<String> {
    if let Origin::Oci(reference) = &fetched.origin { Some(reference.to_string()) } else { None }
}

fn as_json(fetched: &Fetched) -> Value {
    let (component, (imports, exports)) = (&fetched.component, fetched.component.interfaces());
    let mut shown = json!(component.description());
    let more = [
        ("digest", json!(component.digest())),
        ("reference", json!(pinned(fetched))),
        ("imports", json!(imports)),
        ("exports", json!(exports)),
    ];
    more.into_iter().for_each(|(name, value)| shown[name] = value);
    shown
}

fn as_text(fetched: &Fetched) -> String {
    let (component, description) = (&fetched.component, fetched.component.description());
    let Exports { probe, transaction, save, watch, lower, state, query, bootstrap } = component.exports();
    let optional = [
        ("probe", probe),
        ("transaction", transaction),
        ("save", save),
        ("watch", watch),
        ("lower", lower),
        ("state", state),
        ("query", query),
        ("bootstrap", bootstrap),
    ];
    let optional: Vec<_> = optional.into_iter().filter_map(|(name, exported)| exported.then_some(name)).collect();
    let uses_wasi = component.interfaces().0.iter().any(|import| import.starts_with("wasi:"));
    let families = description.families.iter().map(|family| match &family.needs[..] {
        [] => family.name.clone(),
        needs => format!("{} (after {})", family.name, needs.join(", ")),
    });
    let rows = [
        ("Name", vec![format!("{} {}", description.name, description.version)]),
        ("Digest", vec![component.digest().to_owned()]),
        ("Reference", Vec::from_iter(pinned(fetched))),
        ("Platform", vec![description.platform.clone()]),
        ("Role", vec![description.role.to_string()]),
        ("Transport", vec![description.transport.to_string()]),
        ("Also exports", Vec::from_iter((!optional.is_empty()).then(|| optional.join(", ")))),
        ("Imports WASI", vec![if uses_wasi { "yes" } else { "no" }.to_owned()]),
        ("Grants asked", description.read_grants.iter().cloned().collect()),
        ("Families", families.collect()),
    ];
    let rows = rows.iter().filter(|(_, values)| !values.is_empty());
    let lines: Vec<_> =
        rows.map(|(label, values)| format!("{label:14}{}", values.join(&format!("\n{:14}", "")))).collect();
    lines.join("\n")
}
