//! The table in a CSV file, whatever stands around it.

use csv::ReaderBuilder;

const SEPARATORS: [u8; 4] = *b",;\t|";
/// A title, a date and the like may come before the headings.
const MAX_ROWS_ABOVE: usize = 50;

pub(super) struct Row {
    pub(super) line: usize,
    pub(super) cells: Vec<String>,
}

impl Row {
    pub(super) fn is_comment(&self) -> bool {
        self.cells.first().is_some_and(|cell| cell.starts_with('#'))
    }

    /// As a subtitle or a total has.
    pub(super) fn has_one_cell(&self) -> bool {
        self.cells.iter().filter(|cell| !cell.is_empty()).count() == 1
    }

    /// None if it is empty, or says that there is nothing to say.
    pub(super) fn cell(&self, index: usize) -> Option<&str> {
        let is_blank =
            |text: &str| ["", "-", "n/a", "#n/a", "null"].iter().any(|blank| text.eq_ignore_ascii_case(blank));
        self.cells.get(index).map(String::as_str).filter(|text| !is_blank(text))
    }
}

/// The headings, and the rows below them that are neither empty nor the headings again.
pub(super) fn read(bytes: &[u8], is_header: impl Fn(&Row) -> bool) -> Result<(Row, Vec<Row>), String> {
    if bytes.starts_with(b"PK\x03\x04") || bytes.starts_with(b"\xd0\xcf\x11\xe0") {
        return Err("this is a workbook or an archive; save the sheet as CSV".to_owned());
    }
    // All that a Device takes is ASCII, so a legacy encoding can only spoil cells that are refused or unused.
    let (text, ..) = encoding_rs::UTF_8.decode(bytes);
    let text = text.replace("\r\n", "\n").replace('\r', "\n");
    if text.trim().is_empty() {
        return Err("the file is empty".to_owned());
    }
    for separator in SEPARATORS {
        let mut rows = rows(&text, separator);
        if let Some(header) = rows.by_ref().take(MAX_ROWS_ABOVE).find(&is_header) {
            let rows: Vec<_> = rows.filter(|row| row.cells != header.cells).collect();
            return match rows.last().filter(|last| is_left_open(last, &text)) {
                Some(last) => Err(format!("a quote in the row at line {} is never closed", last.line)),
                None => Ok((header, rows)),
            };
        }
    }
    Err("no row has headings for both a name and an address; name them with --column name=HEADING --column address=HEADING".to_owned())
}

fn rows(text: &str, separator: u8) -> impl Iterator<Item = Row> {
    let reader =
        ReaderBuilder::new().delimiter(separator).has_headers(false).flexible(true).from_reader(text.as_bytes());
    let rows = reader.into_records().map_while(Result::ok).map(move |record| {
        let (line, byte) = record.position().map_or((1, 0), |it| (it.line() as usize, it.byte() as usize));
        // A record's position is that of the empty lines before it.
        let skipped = text.bytes().skip(byte).take_while(|byte| *byte == b'\n').count();
        Row { line: line + skipped, cells: record.iter().map(tidy).collect() }
    });
    rows.filter(|row| row.cells.iter().any(|cell| !cell.is_empty()))
}

/// Such a cell takes in every later row, and the reader does not say so.
fn is_left_open(last: &Row, text: &str) -> bool {
    let quotes: usize = text.lines().skip(last.line.saturating_sub(1)).map(|line| line.matches('"').count()).sum();
    quotes % 2 == 1 && last.cells.iter().any(|cell| cell.contains('\n'))
}

/// Spreadsheets keep text from becoming a number as `="text"` or `'text`, and pasted text brings invisible spaces.
fn tidy(cell: &str) -> String {
    let cell = cell.trim_matches(|c: char| c.is_whitespace() || matches!(c, '\u{200b}' | '\u{feff}'));
    let quoted = cell.strip_prefix('=').unwrap_or(cell).strip_prefix('"').and_then(|rest| rest.strip_suffix('"'));
    quoted.unwrap_or_else(|| cell.strip_prefix('\'').unwrap_or(cell)).trim().to_owned()
}

#[cfg(test)]
mod properties;
