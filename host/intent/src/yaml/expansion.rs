//! Counts what aliases would expand to. The parser has the same limit, but builds every value up to it first.

use std::collections::HashMap;

use serde_saphyr::granit_parser::{Event, Parser};

use super::{MAX_ALIASED_NODES, MAX_DEPTH, MAX_NODES, Position};

/// The alias with which a document passes the limit. Any other fault is left for the parser to find.
pub(super) fn first_excess(text: &str) -> Option<Position> {
    if !text.contains('&') || !text.contains('*') {
        return None;
    }
    let (mut sizes, mut open) = (HashMap::new(), Vec::new());
    let (mut count, mut aliased) = (0_usize, 0);
    let events = Parser::new_from_str(text.trim_start_matches('\u{feff}')).map_while(Result::ok);
    for (event, span) in events.take(2 * MAX_NODES) {
        match event {
            Event::MappingStart { anchor_id, .. } | Event::SequenceStart { anchor_id, .. } => {
                open.push((anchor_id, count));
                count += 1;
            }
            Event::MappingEnd { .. } | Event::SequenceEnd { .. } => {
                let (anchor, before) = open.pop()?;
                count += 1;
                sizes.insert(anchor, count - before);
            }
            Event::Scalar { .. } => count += 1,
            Event::Alias { anchor_id, .. } => {
                let size = sizes.get(&anchor_id).unwrap_or(&1);
                (count, aliased) = (count + size, aliased + size);
            }
            _ => {}
        }
        match open.len() {
            _ if aliased > MAX_ALIASED_NODES => {
                return Some(Position { line: span.start.line(), column: span.start.col() + 1 });
            }
            0 => aliased = 0,
            depth if depth > MAX_DEPTH => return None,
            _ => {}
        }
    }
    None
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_alias_that_passes_the_limit_is_found() {
        // With its two brackets, the list counts as a thousand.
        let text = |aliases| format!("- &a [{}]\n{}", "x,".repeat(998), "- *a\n".repeat(aliases));
        assert!(first_excess(&text(1000)).is_none());
        assert_eq!(first_excess(&text(1002)).map(|at| at.line), Some(1002));
    }
}
