//! From `-f` to objects that know their file and line.

mod files;
mod inventory;
mod manifest;
mod places;
mod repository;
mod secret;

use std::path::PathBuf;
use std::rc::Rc;

use linecard_intent::{Field, yaml};
use serde_json::Value;

pub(crate) use inventory::{Inventory, not_found};
pub(crate) use repository::Repositories;

use crate::diagnostics::{Diagnostics, Place};
use crate::providers;
use files::SourceFile;
use places::Source;

#[derive(clap::Args)]
#[group(skip)]
pub(crate) struct Args {
    /// A file, a folder (with all below it), or - for standard input. May be repeated
    #[arg(short = 'f', long = "filename", value_name = "PATH", required = true, num_args = 1..)]
    pub(crate) files: Vec<PathBuf>,
    /// The namespace of objects that name none
    #[arg(short, long, default_value = "default")]
    pub(crate) namespace: String,
    #[command(flatten)]
    pub(crate) providers: providers::Args,
}

impl Args {
    pub(crate) fn new(files: Vec<PathBuf>, namespace: String) -> Self {
        Self { files, namespace, providers: providers::Args::default() }
    }
}

/// `platforms` tells a Network as Code file from unrelated YAML.
pub(crate) fn read(args: &Args, platforms: &[String], diagnostics: &mut Diagnostics) -> (Inventory, Repositories) {
    let mut reader = Reader {
        namespace: &args.namespace,
        platforms,
        inventory: Inventory::default(),
        repositories: Repositories::default(),
        diagnostics,
    };
    for file in files::read(&args.files, reader.diagnostics) {
        reader.file(&Rc::new(file));
    }
    (reader.inventory, reader.repositories)
}

struct Reader<'a> {
    namespace: &'a str,
    platforms: &'a [String],
    inventory: Inventory,
    repositories: Repositories,
    diagnostics: &'a mut Diagnostics,
}

impl Reader<'_> {
    fn file(&mut self, file: &Rc<SourceFile>) {
        match yaml::documents(&file.text) {
            Ok(documents) if documents.is_empty() => self.diagnostics.warning(Place::file(&file.name), "it is empty"),
            Ok(documents) => {
                for (document, value) in documents.into_iter().enumerate() {
                    self.document(value, Source { file: Rc::clone(file), document, field: Field::default() });
                }
            }
            Err(yaml::Error { line, object, field, message }) => {
                self.diagnostics.error(Place { file: file.name.clone(), line: Some(line), object, field }, message);
            }
        }
    }

    fn document(&mut self, mut value: Value, source: Source) {
        let is_list = value.get("kind").and_then(Value::as_str).is_some_and(|kind| kind.ends_with("List"));
        if let Some(items) = value.get_mut("items").filter(|items| is_list && (items.is_array() || items.is_null())) {
            return self.items(items.take(), &Source { field: source.field.member("items"), ..source });
        }
        if value.as_array().is_some_and(|items| items.iter().any(manifest::looks_like_one)) {
            return self.items(value, &source);
        }
        if manifest::looks_like_one(&value) {
            return self.manifest(value, source);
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
}
