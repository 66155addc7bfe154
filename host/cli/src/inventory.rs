//! Devices from a spreadsheet. Only the columns that are asked for are read, as another may hold passwords.

mod cell;
mod columns;
mod sheet;

use std::collections::BTreeMap;

use linecard_api::{Device, DeviceSpec, Reference};
use linecard_intent::Field;
use serde_json::{Value, json};

use self::columns::{Columns, Meaning};
use self::sheet::Row;
use crate::cluster::is_object_name;
use crate::diagnostics::{Diagnostics, Place};

#[derive(clap::Args)]
pub(crate) struct Options {
    /// The Secret to log in with, for rows that name none
    #[arg(long, value_name = "SECRET", value_parser = object_name)]
    credentials: Option<String>,
    /// The platform, for rows that name none
    #[arg(long, value_name = "NAME")]
    platform: Option<String>,
    /// The platform that the file calls TEXT. May be repeated
    #[arg(long, value_name = "TEXT=PLATFORM", value_parser = pair)]
    platform_alias: Vec<(String, String)>,
    /// The column for name, address, port, platform, credentials, host-key, tls-pin or tls-ca. May be repeated
    #[arg(long = "column", value_name = "FIELD=HEADING", value_parser = columns::assignment)]
    columns: Vec<(Meaning, String)>,
    /// Columns to make labels of, with commas between them
    #[arg(long = "labels", value_name = "HEADING", value_delimiter = ',')]
    labels: Vec<String>,
    /// The namespace to write into each Device
    #[arg(short, long, value_parser = object_name)]
    namespace: Option<String>,
}

fn object_name(text: &str) -> Result<String, &'static str> {
    is_object_name(text).then(|| text.to_owned()).ok_or("expected lower-case letters, digits, - and .")
}

fn pair(text: &str) -> Result<(String, String), &'static str> {
    text.rsplit_once('=').map(|(left, right)| (left.to_owned(), right.to_owned())).ok_or("expected two names around =")
}

pub(crate) fn devices(
    file: &str,
    bytes: &[u8],
    options: &Options,
    platforms: &[String],
    diagnostics: &mut Diagnostics,
) -> Vec<Value> {
    let at = |line, heading: Option<&str>| Place {
        line: Some(line),
        field: heading.map(|it| Field::default().member(it)).unwrap_or_default(),
        ..Place::file(file)
    };
    let sheet = sheet::read(bytes, |row| Columns::is_header(row, options));
    let Ok((header, rows)) = sheet.map_err(|why| diagnostics.error(Place::file(file), why)) else { return Vec::new() };
    let Ok(columns) = Columns::new(&header, options).map_err(|why| diagnostics.error(at(header.line, None), why))
    else {
        return Vec::new();
    };
    if let unused @ [_, ..] = &columns.unused()[..] {
        diagnostics.warning(
            at(header.line, None),
            format!("columns not used: {}; --labels makes labels of them", unused.join(", ")),
        );
    }
    let (comments, rows): (Vec<_>, Vec<_>) = rows.into_iter().partition(Row::is_comment);
    // It may be a device after all, behind a row number or a formula's #REF!.
    for row in comments.iter().filter(|row| !row.has_one_cell()) {
        diagnostics.warning(at(row.line, None), "skipped, as it starts with #");
    }
    if rows.is_empty() {
        diagnostics.error(at(header.line, None), "there is no row under the headings");
    }

    let (mut devices, mut names, mut endpoints) = (Vec::new(), BTreeMap::new(), BTreeMap::new());
    for row in &rows {
        let mut entry = Entry { row, columns: &columns, options, platforms, faults: Vec::new() };
        let device = entry.device();
        entry.faults.into_iter().for_each(|(heading, why)| diagnostics.error(at(row.line, heading), why));
        let Some(device) = device else { continue };
        let (line, first) = names.entry(device.name().to_owned()).or_insert((row.line, device.clone()));
        let other = *endpoints.entry((device.spec.address.clone(), device.spec.port)).or_insert(row.line);
        match () {
            () if *line == row.line && other == row.line => devices.push(json!(device)),
            () if *line == row.line => {
                diagnostics.error(at(row.line, None), format!("line {other} has the same address"))
            }
            () if *first == device => {
                diagnostics.warning(at(row.line, None), format!("skipped, as it repeats line {line}"))
            }
            () => diagnostics.error(at(row.line, None), format!("line {line} also gives the name {:?}", device.name())),
        }
    }
    devices
}

/// One row on its way to being a Device.
struct Entry<'a> {
    row: &'a Row,
    columns: &'a Columns,
    options: &'a Options,
    platforms: &'a [String],
    /// Each with the heading of its column.
    faults: Vec<(Option<&'a str>, String)>,
}

impl<'a> Entry<'a> {
    fn device(&mut self) -> Option<Device> {
        if self.row.cells.iter().skip(self.columns.width()).any(|cell| !cell.is_empty()) {
            self.faults.push((
                None,
                "the row has more cells than there are headings; quote a cell that holds a separator".into(),
            ));
            return None;
        }
        if self.row.has_one_cell() {
            self.faults.push((None, "the row has only one cell; if it is no device, start it with #".into()));
            return None;
        }
        let Self { options, platforms, .. } = *self;
        let name = self.required(Meaning::Name, None, cell::name);
        let endpoint = self.required(Meaning::Address, None, cell::endpoint);
        let platform = self.required(Meaning::Platform, options.platform.as_deref(), |text| {
            cell::platform(text, &options.platform_alias, platforms)
        });
        let secret = self.required(Meaning::Credentials, options.credentials.as_deref(), cell::reference);
        let port = self.optional(Meaning::Port, cell::port);
        let mut spec = DeviceSpec::default();
        spec.ssh.host_key = self.optional(Meaning::HostKey, |text| Ok(text.to_owned()));
        spec.tls.pin = self.optional(Meaning::TlsPin, |text| Ok(text.to_owned()));
        spec.tls.ca = self.optional(Meaning::TlsCa, cell::authorities);
        let labels = self.labels();

        (spec.address, spec.port) = endpoint?;
        if port.zip(spec.port).is_some_and(|(one, other)| one != other) {
            self.faults.push((None, "the address has one port, and the column for ports another".into()));
        }
        (spec.port, spec.platform, spec.credentials_ref) = (port.or(spec.port), platform?, Reference::to(secret?));
        let mut device = Device::new("", &name?, spec);
        device.metadata.namespace.clone_from(&options.namespace);
        device.metadata.labels = Some(labels).filter(|labels| !labels.is_empty());
        Some(device)
    }

    fn labels(&mut self) -> BTreeMap<String, String> {
        let cells = self.columns.labels().filter_map(|(label, index)| Some((label, index, self.row.cell(index)?)));
        let cells: Vec<_> = cells.collect();
        cells
            .into_iter()
            .filter_map(|(label, index, text)| Some((label.to_owned(), self.note(Some(index), cell::label(text))?)))
            .collect()
    }

    fn optional<T>(&mut self, meaning: Meaning, read: impl FnOnce(&str) -> Result<T, String>) -> Option<T> {
        let index = self.columns.of(meaning)?;
        self.note(Some(index), read(self.row.cell(index)?))
    }

    fn required<T>(
        &mut self,
        meaning: Meaning,
        default: Option<&str>,
        read: impl FnOnce(&str) -> Result<T, String>,
    ) -> Option<T> {
        let index = self.columns.of(meaning);
        let text = index.and_then(|index| self.row.cell(index)).or(default);
        self.note(index, text.ok_or_else(|| "this cell is empty".to_owned()).and_then(read))
    }

    fn note<T>(&mut self, column: Option<usize>, read: Result<T, String>) -> Option<T> {
        let columns: &'a Columns = self.columns;
        read.map_err(|why| self.faults.push((column.map(|index| columns.heading(index)), why))).ok()
    }
}
