//! A plan as a comment on a pull request. Whatever comes from a file or a device stands in code, where it is only text.

use linecard_engine::Mode;

use super::{Group, Plan, group, terminal};
use crate::console::counted;

/// GitHub refuses a comment of more than 65,536 characters.
const MAX_BYTES: usize = 60_000;
const MAX_BLOCK_BYTES: usize = 20_000;

pub(crate) fn render(plan: &Plan) -> String {
    let mut parts = vec![format!("### {}", plan.totals.sentence(Mode::Plan))];
    if plan.totals.delete + plan.totals.disruptive > 0 {
        let (deletions, disruptive) =
            (counted(plan.totals.delete, "deletion"), counted(plan.totals.disruptive, "disruptive change"));
        parts.push(format!("> [!WARNING]\n> This plan has {deletions} and {disruptive}."));
    }
    parts.extend(plan.age_of_snapshots(code));
    let errors: Vec<_> = plan.devices.iter().flat_map(|device| device.errors.iter().cloned()).collect();
    parts.extend((!errors.is_empty()).then(|| format!("#### Errors\n\n{}", fenced("text", errors))));
    let paused = Group(plan.devices.iter().filter(|device| device.is_paused).collect());
    parts.extend((!paused.0.is_empty()).then(|| format!("Paused, so not contacted: {}", paused.names(code))));

    let groups = group(&plan.devices);
    let total = groups.iter().map(|group| group.0.len()).sum();
    let (mut size, mut unshown): (usize, usize) = (parts.iter().map(String::len).sum(), total);
    for group in &groups {
        let section = section(group, total);
        size += section.len();
        if size > MAX_BYTES {
            parts.push(format!("The changes of {} do not fit here.", counted(unshown, "more device")));
            break;
        }
        unshown -= group.0.len();
        parts.push(section);
    }
    parts.join("\n\n")
}

fn section(group: &Group<'_>, total: usize) -> String {
    let lines = group.0.iter().take(1).flat_map(|first| terminal::lines(first, first.eventful_configs()));
    let block = fenced("diff", lines.map(|(_, line)| as_diff(&line)).collect());
    match group.0.len() {
        1 => format!("#### {}\n\n{block}", group.names(code)),
        _ => format!("#### {}\n\n{}\n\n{block}", group.headline(total), group.names(code)),
    }
}

/// A line is coloured by its first character.
fn as_diff(line: &str) -> String {
    let text = line.trim_start();
    let indent = " ".repeat((line.len() - text.len()).saturating_sub(1));
    match text.split_once(' ') {
        Some((sign @ ("+" | "-"), rest)) => format!("{sign}{indent}{rest}"),
        Some(("~", rest)) => format!("!{indent}{rest}"),
        _ => line.to_owned(),
    }
}

/// The fence is longer than any run of backticks inside it.
fn fenced(language: &str, lines: Vec<String>) -> String {
    let mut size = 0;
    let fits = |line: &&String| {
        size += line.len() + 1;
        size <= MAX_BLOCK_BYTES
    };
    let mut shown: Vec<_> = lines.iter().take_while(fits).cloned().collect();
    shown.extend(
        (shown.len() < lines.len()).then(|| format!("and {}", counted(lines.len() - shown.len(), "more line"))),
    );
    let body = shown.join("\n");
    let fence = "`".repeat(body.split(|c| c != '`').map(str::len).max().unwrap_or_default().max(2) + 1);
    format!("{fence}{language}\n{body}\n{fence}")
}

fn code(name: &str) -> String {
    format!("`{}`", name.replace(['`', '\n', '\r'], " "))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn text_cannot_close_its_fence() {
        assert_eq!(fenced("diff", vec!["a\n````\n@all".into()]), "`````diff\na\n````\n@all\n`````");
    }

    #[test]
    fn a_long_block_says_how_much_is_cut() {
        let block = fenced("diff", vec!["x".repeat(999); 25]);
        assert!(block.len() < MAX_BLOCK_BYTES + 100 && block.ends_with("and 5 more lines\n```"), "{block}");
    }
}
