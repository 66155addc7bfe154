//! `-o`: a table for people, or JSON or YAML for programs.

mod manifest;

use clap::ValueEnum;
use serde::Serialize;

pub(crate) use self::manifest::{list, manifest};
use crate::console::{self, Tone};

const GAP: usize = 3;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, ValueEnum)]
pub(crate) enum Format {
    #[default]
    Table,
    Json,
    Yaml,
}

/// For output that has no table.
#[derive(Clone, Copy, Debug, PartialEq, Eq, ValueEnum)]
pub(crate) enum Document {
    Yaml,
    Json,
}

#[derive(Clone, Copy, Default, clap::Args)]
#[group(skip)]
pub(crate) struct Args {
    /// The form of the output
    #[arg(short = 'o', long = "output", value_name = "FORMAT", default_value = "table")]
    pub(crate) format: Format,
}

impl Args {
    /// Prints `data`, or the table that stands for it.
    pub(crate) fn print(self, data: &impl Serialize, table: impl FnOnce() -> Table) -> anyhow::Result<()> {
        match self.format {
            Format::Table => table().print(),
            Format::Json => console::say(&json(data)?),
            Format::Yaml => console::say(&yaml(data)?),
        }
        Ok(())
    }
}

/// With every control character escaped, so that the console has none to alter.
pub(crate) fn json(data: &impl Serialize) -> anyhow::Result<String> {
    let escape = |c: char| if c.is_control() && c != '\n' { format!("\\u{:04x}", u32::from(c)) } else { c.into() };
    Ok(serde_json::to_string_pretty(data)?.chars().map(escape).collect())
}

/// One document, less its last newline.
pub(crate) fn yaml(data: &impl Serialize) -> anyhow::Result<String> {
    let text = serde_saphyr::to_string(data)?;
    Ok(text.strip_suffix('\n').unwrap_or(&text).to_owned())
}

pub(crate) struct Cell {
    tone: Tone,
    text: String,
}

impl Cell {
    /// A line break or a tab in `text` would break the columns, so each becomes a space.
    pub(crate) fn new(tone: Tone, text: impl AsRef<str>) -> Self {
        Self { tone, text: text.as_ref().replace(['\n', '\r', '\t'], " ") }
    }

    fn width(&self) -> usize {
        self.text.chars().count()
    }
}

impl<T: AsRef<str>> From<T> for Cell {
    fn from(text: T) -> Self {
        Self::new(Tone::Plain, text)
    }
}

/// Columns as kubectl lays them out.
pub(crate) struct Table(Vec<Vec<Cell>>);

impl Table {
    pub(crate) fn new(headings: &[&str]) -> Self {
        Self(vec![headings.iter().map(|heading| Cell::new(Tone::Heading, heading.to_uppercase())).collect()])
    }

    pub(crate) fn row(&mut self, cells: impl IntoIterator<Item = impl Into<Cell>>) {
        self.0.push(cells.into_iter().map(Into::into).collect());
    }

    pub(crate) fn print(&self) {
        self.lines().for_each(console::say_in_tones);
    }

    fn lines(&self) -> impl Iterator<Item = Vec<(Tone, String)>> {
        let width = |column: usize| self.0.iter().filter_map(|row| row.get(column)).map(Cell::width).max();
        let widths: Vec<usize> = (0..).map_while(width).collect();
        self.0.iter().map(move |row| {
            let last = row.iter().rposition(|cell| !cell.text.is_empty()).unwrap_or_default();
            let cells = row.iter().zip(&widths).enumerate().take(last + 1);
            let padded = cells.map(|(column, (cell, width))| {
                let padding = if column == last { 0 } else { width + GAP - cell.width() };
                (cell.tone, cell.text.clone() + &" ".repeat(padding))
            });
            padded.collect()
        })
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn columns_line_up_and_no_line_ends_in_spaces() {
        let mut table = Table::new(&["Name", "Note"]);
        table.row(["a-long-name", "two\nlines"]);
        table.row(["b", ""]);
        let lines: Vec<String> = table.lines().map(|line| line.into_iter().map(|(_, text)| text).collect()).collect();
        assert_eq!(lines, ["NAME          NOTE", "a-long-name   two lines", "b"]);
    }
}
