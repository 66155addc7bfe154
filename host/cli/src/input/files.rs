//! Finding and decoding the files.

use std::cell::OnceCell;
use std::collections::BTreeSet;
use std::fs::{self, File};
use std::io::{self, Read};
use std::path::{Path, PathBuf};

use linecard_intent::yaml::{MAX_BYTES, Outline};
use linecard_resolver::{Spot, Workstation};
use serde::de::IgnoredAny;

use super::places::Places;
use crate::diagnostics::{Diagnostics, Place};

const EXTENSIONS: [&str; 3] = ["yaml", "yml", "json"];

#[derive(Default)]
pub(super) struct SourceFile {
    pub(super) name: String,
    /// None for standard input.
    pub(super) path: Option<PathBuf>,
    pub(super) text: String,
    /// It was asked for by name, and not just found in a folder.
    pub(super) was_named: bool,
    /// For a part of a file, the lines that come before it.
    lines_before: usize,
    outline: OnceCell<Outline>,
}

impl SourceFile {
    /// Stands for where the objects of a cluster are written.
    pub(super) fn cluster() -> Self {
        Self::default()
    }

    pub(super) fn is_cluster(&self) -> bool {
        self.name.is_empty()
    }

    /// The line in the file of a line of `text`.
    pub(super) fn line(&self, in_text: usize) -> Option<usize> {
        (!self.is_cluster()).then_some(self.lines_before + in_text)
    }

    /// The file, cut before each line that starts a document.
    pub(super) fn parts(&self) -> impl Iterator<Item = Self> {
        let starts_one = |line: &str| {
            line.strip_prefix("---").is_some_and(|rest| rest.is_empty() || rest.starts_with(char::is_whitespace))
        };
        let mut lines = self.text.split_inclusive('\n').enumerate().peekable();
        std::iter::from_fn(move || {
            let (lines_before, first) = lines.next()?;
            let mut text = first.to_owned();
            while let Some((_, line)) = lines.next_if(|(_, line)| !starts_one(line)) {
                text.push_str(line);
            }
            let (name, path) = (self.name.clone(), self.path.clone());
            Some(Self { name, path, text, was_named: self.was_named, lines_before, outline: OnceCell::new() })
        })
    }

    pub(super) fn outline(&self) -> &Outline {
        self.outline.get_or_init(|| Outline::of(&self.text))
    }
}

/// In the order given, with each folder in order of names. A file that is reached twice counts once.
pub(super) fn read(paths: &[PathBuf], diagnostics: &mut Diagnostics) -> Vec<SourceFile> {
    let mut walk = Walk { seen: BTreeSet::new(), files: Vec::new(), diagnostics };
    for path in paths {
        walk.visit(path, true);
    }
    walk.files
}

struct Walk<'a> {
    seen: BTreeSet<PathBuf>,
    files: Vec<SourceFile>,
    diagnostics: &'a mut Diagnostics,
}

impl Walk<'_> {
    fn visit(&mut self, path: &Path, was_named: bool) {
        let is_stdin = path == Path::new("-");
        if !self.seen.insert(path.canonicalize().unwrap_or_else(|_| path.to_owned())) {
            return;
        }
        let name = if is_stdin { "(standard input)".to_owned() } else { path.display().to_string() };
        let text = match path {
            _ if is_stdin => read_text(io::stdin().lock()),
            _ if path.is_dir() => return self.visit_folder(path),
            _ => File::open(path).and_then(read_text),
        };
        match text {
            Ok(text) => {
                let (path, text) = ((!is_stdin).then(|| path.to_owned()), separate_json_values(text));
                self.files.push(SourceFile { name, path, text, was_named, ..SourceFile::default() });
            }
            Err(error) => self.diagnostics.error(Place::file(name), error),
        }
    }

    fn visit_folder(&mut self, folder: &Path) {
        let entries = fs::read_dir(folder).and_then(|entries| entries.map(|entry| Ok(entry?.path())).collect());
        let entries: BTreeSet<PathBuf> = match entries {
            Ok(entries) => entries,
            Err(error) => return self.diagnostics.error(Place::file(folder.display()), error),
        };
        for path in entries {
            let is_hidden = path.file_name().is_some_and(|name| name.as_encoded_bytes().starts_with(b"."));
            let is_data =
                path.extension().is_some_and(|it| EXTENSIONS.iter().any(|known| it.eq_ignore_ascii_case(known)));
            if !is_hidden && (is_data || path.is_dir()) {
                self.visit(&path, false);
            }
        }
    }
}

fn read_text(reader: impl Read) -> io::Result<String> {
    let mut bytes = Vec::new();
    reader.take(MAX_BYTES as u64 + 1).read_to_end(&mut bytes)?;
    if bytes.len() > MAX_BYTES {
        return Err(io::Error::other(format!("the file is larger than {} MiB", MAX_BYTES >> 20)));
    }
    decode(bytes).map(|text| text.trim_start_matches('\u{feff}').to_owned()).map_err(io::Error::other)
}

/// PowerShell's `>` writes UTF-16.
fn decode(bytes: Vec<u8>) -> Result<String, String> {
    let unit: fn([u8; 2]) -> u16 = match bytes.as_slice() {
        [0xff, 0xfe, ..] => u16::from_le_bytes,
        [0xfe, 0xff, ..] => u16::from_be_bytes,
        _ => {
            return String::from_utf8(bytes).map_err(|error| {
                let valid = error.as_bytes().iter().take(error.utf8_error().valid_up_to());
                format!("line {} is not UTF-8; save the file as UTF-8", 1 + valid.filter(|&&it| it == b'\n').count())
            });
        }
    };
    let (units, odd) = bytes.as_chunks();
    let text = String::from_utf16(&units.iter().copied().map(unit).collect::<Vec<_>>()).ok().filter(|_| odd.is_empty());
    text.ok_or_else(|| "the file is not valid UTF-16; save it as UTF-8".to_owned())
}

/// jq prints one JSON value after another. Marking each as a document keeps the line numbers.
fn separate_json_values(text: String) -> String {
    let mut values = serde_json::Deserializer::from_str(&text).into_iter::<IgnoredAny>();
    let mut pieces = Vec::new();
    let mut start = 0;
    while let Some(value) = values.next() {
        let piece = text.get(start..values.byte_offset()).unwrap_or_default();
        let (gap, value_text) = piece.split_at(piece.len() - piece.trim_start().len());
        if value.is_err() || !value_text.starts_with('{') {
            return text;
        }
        let line_break = if start > 0 && !gap.contains('\n') { "\n" } else { "" };
        pieces.push(format!("{}{line_break}--- {value_text}", gap.trim_end_matches([' ', '\t'])));
        start = values.byte_offset();
    }
    if pieces.len() > 1 { pieces.concat() } else { text }
}

impl Workstation for Places {
    /// A repository's paths start at its root, which is the working folder or lies above the file that names them.
    fn file(&self, path: &str, named_at: &Spot) -> Result<String, String> {
        let naming_file = self.path_of(&named_at.object).and_then(|path| path.canonicalize().ok());
        let roots = [Path::new("")].into_iter().chain(naming_file.iter().flat_map(|file| file.ancestors().skip(1)));
        let found = roots.map(|root| root.join(path)).find(|candidate| candidate.is_file());
        let found = found.ok_or_else(|| format!("{path} is not in the working folder, nor in or above this file's"))?;
        File::open(&found).and_then(read_text).map_err(|error| format!("{}: {error}", found.display()))
    }

    fn variable(&self, name: &str) -> Option<String> {
        std::env::var(name).ok()
    }
}
