//! From `-f`, a cluster, or the one laid over the other, to objects that know their file and line.

mod files;
mod inventory;
mod live;
mod manifest;
mod overlay;
mod places;
mod repository;
mod rules;
mod secret;
mod typed;

use std::path::PathBuf;
use std::rc::Rc;

use anyhow::ensure;
use linecard_intent::{Field, yaml};
use serde_json::Value;

pub(crate) use inventory::{Inventory, not_found};
pub(crate) use overlay::{overlay, with_record};
pub(crate) use repository::Repositories;

use crate::cluster::{self, Cluster, OperatorHome};
use crate::diagnostics::{Diagnostics, Place};
use crate::providers;
use files::SourceFile;
use live::Live;
use places::Source;

const HEADING: &str = "Cluster";
/// Past this many, a file is not YAML at all.
const MAX_BROKEN_DOCUMENTS: usize = 100;

#[derive(Default, clap::Args)]
#[group(skip)]
pub(crate) struct Args {
    /// A file, a folder (with all below it), or - for standard input. May be repeated. Without it, the cluster
    #[arg(short = 'f', long = "filename", value_name = "PATH", num_args = 1..)]
    pub(crate) files: Vec<PathBuf>,
    /// Only this Device. May be repeated
    #[arg(short, long = "device", value_name = "NAME")]
    pub(crate) devices: Vec<String>,
    #[command(flatten)]
    pub(crate) cluster: cluster::Args,
    /// Lay the files over the cluster. Implied by --context, --kubeconfig, -A and `kubectl linecard`
    #[arg(long = "cluster", help_heading = HEADING)]
    over_cluster: bool,
    /// Use the files alone, even as `kubectl linecard`
    #[arg(long, conflicts_with_all = ["over_cluster", "context", "kubeconfig", "all_namespaces"], help_heading = HEADING)]
    pub(crate) local: bool,
    /// Read every namespace of the cluster
    #[arg(short = 'A', long, help_heading = HEADING)]
    all_namespaces: bool,
    /// Where the operator runs, if you may not list Secrets in all namespaces
    #[arg(long, value_name = "NAME", env = "LINECARD_NAMESPACE", help_heading = HEADING)]
    operator_namespace: Option<String>,
    #[command(flatten)]
    pub(crate) providers: providers::Args,
    /// The state folder, if one was named. A fabric on files has its record there.
    #[arg(skip)]
    pub(crate) state: Option<PathBuf>,
    /// Whether an object of a fabric that the files lack has been deleted.
    #[arg(skip)]
    pub(crate) prune: bool,
}

/// For a command that contacts no device, and so has no other use for the state folder.
#[derive(clap::Args)]
pub(crate) struct Numbers {
    /// On files, the folder that has the numbers of a fabric [default: $LINECARD_STATE, or .linecard]
    #[arg(long, value_name = "DIR")]
    pub(crate) state: Option<PathBuf>,
}

impl Args {
    /// For files alone.
    pub(crate) fn new(files: Vec<PathBuf>, namespace: String) -> Self {
        let cluster = cluster::Args { namespace: Some(namespace), ..cluster::Args::default() };
        Self { files, cluster, local: true, ..Self::default() }
    }

    pub(crate) fn state_folder(&self) -> PathBuf {
        crate::state::folder(self.state.as_deref())
    }

    pub(crate) fn uses_cluster(&self) -> bool {
        self.names_cluster() || !self.local && (self.files.is_empty() || cluster::is_kubectl_plugin())
    }

    pub(crate) fn names_cluster(&self) -> bool {
        self.over_cluster || self.all_namespaces || self.cluster.context.is_some() || self.cluster.kubeconfig.is_some()
    }
}

pub(crate) struct Input {
    pub(crate) inventory: Inventory,
    pub(crate) repositories: Repositories,
    /// Of objects that name none.
    pub(crate) namespace: String,
    pub(crate) remote: Option<Remote>,
}

/// The cluster behind the input.
pub(crate) struct Remote {
    pub(crate) cluster: Cluster,
    pub(crate) operator: Option<OperatorHome>,
    /// What the files lay over it, each with its namespace.
    pub(crate) manifests: Vec<Value>,
    /// They change something for namespaces that were not read.
    pub(crate) reaches_further: bool,
}

/// `platforms` tells a Network as Code file from unrelated YAML.
pub(crate) async fn read(args: &Args, platforms: &[String], diagnostics: &mut Diagnostics) -> anyhow::Result<Input> {
    ensure!(args.uses_cluster() || !args.files.is_empty(), "--local needs files; name them with -f");
    let cluster = if args.uses_cluster() { Some(args.cluster.connect().await?) } else { None };
    let namespace = cluster.as_ref().map(|it| &it.namespace).or(args.cluster.namespace.as_ref());
    let namespace = namespace.map_or("default", String::as_str).to_owned();
    let (inventory, repositories, manifests, overlaid) = Default::default();
    let mut reader =
        Reader { namespace, platforms, inventory, repositories, manifests, live: None, overlaid, diagnostics };
    for file in files::read(&args.files, reader.diagnostics) {
        reader.file(&Rc::new(file));
    }
    reader.inventory.has_gaps |= reader.diagnostics.errors() > 0;

    let mut operator = None;
    if let Some(cluster) = &cluster {
        operator = cluster.find_operator(args.operator_namespace.as_deref()).await?;
        let named = reader.manifests.iter().filter(|(manifest, _)| manifest::is_ours(manifest));
        let named = named.filter_map(|(manifest, _)| manifest["metadata"]["namespace"].as_str());
        let namespaces =
            (!args.all_namespaces).then(|| named.chain([&*cluster.namespace]).map(str::to_owned).collect());
        reader.live =
            Some(Live::fetch(cluster, namespaces, operator.as_ref(), reader.manifests.iter().map(|(it, _)| it)).await?);
    }
    let reaches_further = !args.all_namespaces && reader.warn_of_other_namespaces();
    reader.admit_all();
    let Reader { namespace, inventory, repositories, overlaid, .. } = reader;
    let remote = cluster.map(|cluster| Remote { cluster, operator, manifests: overlaid, reaches_further });
    Ok(Input { inventory, repositories, namespace, remote })
}

struct Reader<'a> {
    namespace: String,
    platforms: &'a [String],
    inventory: Inventory,
    repositories: Repositories,
    /// Of the files, and not yet looked into.
    manifests: Vec<(Value, Source)>,
    live: Option<Live>,
    overlaid: Vec<Value>,
    diagnostics: &'a mut Diagnostics,
}

impl Reader<'_> {
    fn file(&mut self, file: &Rc<SourceFile>) {
        match self.documents_of(file) {
            Ok(0) => self.diagnostics.warning(Place::file(&file.name), "it is empty"),
            Ok(_) => {}
            Err(error) if error.is_over_limit => self.unreadable(file, error),
            Err(error) => {
                self.unreadable(file, error);
                self.salvage(file);
            }
        }
    }

    /// Reads each document by itself, so that one which is broken does not hide the faults of the others.
    fn salvage(&mut self, file: &SourceFile) {
        let mut broken = 0;
        for part in file.parts().map(Rc::new) {
            let Err(error) = self.documents_of(&part) else { continue };
            broken += 1;
            let is_last = error.is_over_limit || broken == MAX_BROKEN_DOCUMENTS;
            // The first is the one that stopped the file as a whole.
            if broken > 1 {
                self.unreadable(&part, error);
            }
            if is_last {
                return;
            }
        }
    }

    fn documents_of(&mut self, file: &Rc<SourceFile>) -> Result<usize, yaml::Error> {
        let documents = yaml::documents(&file.text)?;
        let count = documents.len();
        for (document, value) in documents.into_iter().enumerate() {
            self.document(value, Source { file: Rc::clone(file), document, field: Field::default() });
        }
        Ok(count)
    }

    fn unreadable(&mut self, file: &SourceFile, yaml::Error { line, object, field, message, .. }: yaml::Error) {
        self.diagnostics.error(Place { file: file.name.clone(), line: file.line(line), object, field }, message);
    }

    fn document(&mut self, mut value: Value, source: Source) {
        // As for kubectl, the items make it a list. A slip in its kind must not hide them all.
        let is_list = value["kind"].as_str().is_some_and(|kind| kind.ends_with("List"))
            || value["items"].as_array().is_some_and(|items| items.iter().any(manifest::is_ours));
        if let Some(items) = value.get_mut("items").filter(|items| is_list && (items.is_array() || items.is_null())) {
            return self.items(items.take(), &Source { field: source.field.member("items"), ..source });
        }
        if value.as_array().is_some_and(|items| items.iter().any(manifest::looks_like_one)) {
            return self.items(value, &source);
        }
        if manifest::looks_like_one(&value) {
            return self.manifests.push((value, source));
        }
        if let Some(platform) = linecard_resolver::envelope::platform_of(&value, self.platforms) {
            let spot = self.inventory.places.add_document(source);
            return self.repositories.add(platform.to_owned(), spot, value);
        }
        let place = source.place(None, &Field::default());
        let what = "neither a manifest, with apiVersion and kind, nor Network as Code data";
        if source.file.was_named {
            self.diagnostics.error(place, format!("this is {what}"));
        } else {
            self.diagnostics.warning(place, format!("skipped, as it is {what}"));
        }
    }

    fn items(&mut self, items: Value, list: &Source) {
        let Value::Array(items) = items else { return };
        for (index, item) in items.into_iter().enumerate() {
            self.document(item, Source { field: list.field.index(index), ..list.clone() });
        }
    }

    /// Returns whether there was anything to warn of.
    fn warn_of_other_namespaces(&mut self) -> bool {
        let mut has_warned = false;
        for (manifest, source) in &self.manifests {
            let Some(name) = self.live.as_ref().and_then(|live| live.changed_everywhere(manifest)) else { continue };
            let place = source.place(Some(&name), &Field::dotted("spec"));
            self.diagnostics.warning(place, "this change reaches every namespace; add -A to take them all in");
            has_warned = true;
        }
        has_warned
    }

    fn admit_all(&mut self) {
        self.inventory.is_live = self.live.is_some();
        for (manifest, source) in std::mem::take(&mut self.manifests) {
            self.written(manifest, &source);
        }
        let source = Source { file: Rc::new(SourceFile::cluster()), document: 0, field: Field::default() };
        for stored in self.live.take().into_iter().flat_map(Live::into_untouched) {
            self.stored(&stored, &source);
        }
    }
}
