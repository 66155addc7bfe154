//! Pictures of the wiring: spines above leaves above servers and Externals.

use std::collections::BTreeMap;

use linecard_api::fabric::{FabricKind, SwitchRole};

use crate::Id;
use crate::model::{FarEnd, Model};

const BOX_WIDTH: usize = 150;
const BOX_HEIGHT: usize = 44;
const COLUMN: usize = BOX_WIDTH + 24;
const ROW: usize = 150;
const MARGIN: usize = 20;
const FILLS: [&str; 3] = ["#dbe7f7", "#dcf1e0", "#f0f0f0"];

pub struct Diagram {
    /// Each node with its second line.
    rows: [Vec<(Id, String)>; 3],
    /// With the number of cables.
    edges: BTreeMap<(Id, Id, &'static str), usize>,
}

impl Diagram {
    pub fn of(model: &Model) -> Self {
        let switches = |spines: bool| {
            let chosen = model.switches.values().filter(|it| (it.role == SwitchRole::Spine) == spines);
            chosen.map(|it| (it.id.clone(), format!("AS {}", it.asn))).collect()
        };
        let server = |name: &str| Id::new(FabricKind::Server, name);
        let servers = model.servers.iter().map(|(name, it)| (server(name), it.description.clone().unwrap_or_default()));
        let externals = model.externals.values().map(|it| (it.id.clone(), "external".to_owned()));
        let mut edges = BTreeMap::new();
        for connection in model.connections.values() {
            for cable in &connection.cables {
                let far = match &cable.far {
                    FarEnd::Switch(far) => far.switch.id.clone(),
                    FarEnd::Server(port) => server(&port.node),
                    FarEnd::Outside => continue,
                };
                *edges.entry((cable.near.switch.id.clone(), far, connection.type_name())).or_default() += 1;
            }
        }
        for session in model.external_attachments.values() {
            *edges.entry((session.terminal.switch.id.clone(), session.external.id.clone(), "external")).or_default() +=
                1;
        }
        let mut rows: [Vec<(Id, String)>; 3] = [switches(true), switches(false), servers.chain(externals).collect()];
        rows.iter_mut().for_each(|row| row.sort_by_cached_key(|(id, _)| (id.kind, by_number(&id.name))));
        Self { rows, edges }
    }

    pub fn mermaid(&self) -> String {
        let nodes = || self.rows.iter().flatten().enumerate();
        let numbers: BTreeMap<&Id, usize> = nodes().map(|(number, (id, _))| (id, number)).collect();
        let mut lines = vec!["graph TD".to_owned()];
        for (number, (id, note)) in nodes() {
            let note = if note.is_empty() { String::new() } else { format!("<br>{}", escaped(note, "#")) };
            lines.push(format!("  n{number}[\"{}{note}\"]", escaped(&id.name, "#")));
        }
        for ((one, other, kind), count) in &self.edges {
            let ends = numbers.get(one).zip(numbers.get(other));
            lines.extend(ends.map(|(one, other)| format!("  n{one} ---|{}| n{other}", label(kind, *count))));
        }
        lines.join("\n")
    }

    pub fn svg(&self) -> String {
        let columns = self.rows.iter().map(Vec::len).max().unwrap_or_default().max(1);
        let (width, height) = (columns * COLUMN + 2 * MARGIN, 2 * ROW + BOX_HEIGHT + 2 * MARGIN);
        let (mut centres, mut boxes) = (BTreeMap::new(), Vec::new());
        for (row, (nodes, fill)) in self.rows.iter().zip(FILLS).enumerate() {
            for (column, (id, note)) in nodes.iter().enumerate() {
                let x = MARGIN + (2 * column + 1) * columns * COLUMN / (2 * nodes.len());
                let y = MARGIN + row * ROW + BOX_HEIGHT / 2;
                centres.insert(id, (x, y));
                boxes.push(node(x, y, fill, [&id.name, note]));
            }
        }
        let wires = self.edges.iter().filter_map(|((one, other, kind), count)| {
            let ((x1, y1), (x2, y2)) = (centres.get(one)?, centres.get(other)?);
            let (thickness, title) = (count.min(&4), label(kind, *count));
            let style = format!(r##"stroke="#667" stroke-width="{thickness}""##);
            Some(format!(r#"<line x1="{x1}" y1="{y1}" x2="{x2}" y2="{y2}" {style}><title>{title}</title></line>"#))
        });
        let font = r#"font-family="sans-serif" font-size="13" text-anchor="middle""#;
        let head = format!(r#"<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 {width} {height}" {font}>"#);
        [head].into_iter().chain(wires).chain(boxes).chain(["</svg>".to_owned()]).collect::<Vec<_>>().join("\n")
    }
}

/// So that leaf-2 comes before leaf-10.
fn by_number(name: &str) -> (String, Option<u64>) {
    let stem = name.trim_end_matches(|c: char| c.is_ascii_digit());
    (stem.to_owned(), name.strip_prefix(stem).and_then(|number| number.parse().ok()))
}

fn node(x: usize, y: usize, fill: &str, lines: [&str; 2]) -> String {
    let [name, note] = lines.map(|line| escaped(line, "&#"));
    let (left, top, first, second) = (x - BOX_WIDTH / 2, y - BOX_HEIGHT / 2, y - 3, y + 14);
    let shape = format!(r#"x="{left}" y="{top}" width="{BOX_WIDTH}" height="{BOX_HEIGHT}" rx="6""#);
    let name = format!(r#"<text x="{x}" y="{first}" font-weight="bold">{name}</text>"#);
    format!(r##"<rect {shape} fill="{fill}" stroke="#667"/>{name}<text x="{x}" y="{second}">{note}</text>"##)
}

fn label(kind: &str, count: usize) -> String {
    if count == 1 { kind.to_owned() } else { format!("{count} x {kind}") }
}

/// Both languages write any character as an opening, its number and a semicolon. XML has none for control characters.
fn escaped(text: &str, opening: &str) -> String {
    let escape = |c: char| match c {
        _ if c.is_alphanumeric() || " .-".contains(c) => c.to_string(),
        _ if c.is_control() || matches!(c, '\u{fffe}' | '\u{ffff}') => " ".to_owned(),
        _ => format!("{opening}{};", u32::from(c)),
    };
    text.chars().map(escape).collect()
}
