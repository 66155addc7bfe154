use linecard_test_support::inputs::{around_bytes, like, seeded};
use proptest::collection::vec;
use proptest::prelude::*;
use proptest::sample::select;

use super::{Row, SEPARATORS, read};

const HEADINGS: [&str; 3] = ["name", "address", "note"];
const SHEET: &str = "\u{feff}Inventory\r\n\r\nname,address,note\r\na,192.0.2.1,\"é,\r\n\"\"b\"\"\"\r\n=\"c\",'d, \r\n";

fn is_header(row: &Row) -> bool {
    row.cells == HEADINGS
}

/// Each row with the number of empty lines before it.
fn rows() -> impl Strategy<Value = Vec<(usize, Vec<String>)>> {
    vec((0..3_usize, vec(like("[a-zé]([a-z ,;|\t\n\"'😀]{0,4}[0-9])?"), 1..5)), 0..5)
}

proptest! {
    #![proptest_config(seeded(128))]

    #[test]
    fn a_sheet_is_read_back_in_any_dialect_with_its_lines(
        rows in rows(),
        separator in select(SEPARATORS.to_vec()),
        line_end in like("\n|\r\n|\r"),
        is_utf_16: bool,
    ) {
        let separator = char::from(separator).to_string();
        let mut text = format!("\u{feff}Inventory\n{}\n", HEADINGS.join(&separator));
        let mut expected = Vec::new();
        for (gap, cells) in rows {
            text += &"\n".repeat(gap);
            let quoted: Vec<_> = cells.iter().map(|cell| format!("\"{}\"", cell.replace('"', "\"\""))).collect();
            expected.push((text.lines().count() + 1, cells));
            text += &(quoted.join(&separator) + "\n");
        }
        let text = text.replace('\n', &line_end);
        let utf_16 = text.encode_utf16().flat_map(u16::to_le_bytes).collect();
        let bytes = if is_utf_16 { utf_16 } else { text.into_bytes() };
        let (header, found) = read(&bytes, is_header).unwrap();
        assert_eq!(header.line, 2);
        assert_eq!(found.into_iter().map(|row| (row.line, row.cells)).collect::<Vec<_>>(), expected);
    }

    #[test]
    fn rows_of_any_bytes_are_in_order_trimmed_and_not_empty(bytes in around_bytes(Just(SHEET.as_bytes().to_vec()))) {
        if let Ok((header, rows)) = read(&bytes, is_header) {
            assert!(std::iter::once(&header).chain(&rows).is_sorted_by(|one, next| one.line < next.line));
            for Row { cells, .. } in rows {
                assert!(cells.iter().all(|cell| cell == cell.trim()) && !cells.concat().is_empty());
            }
        }
    }
}
