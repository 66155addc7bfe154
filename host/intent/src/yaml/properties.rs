use linecard_test_support::inputs::{around, json_text, like, seeded};
use proptest::collection::vec;
use proptest::prelude::*;
use serde_json::{Value, json};

use super::{Ambiguity, MAX_DEPTH, Outline, document, documents};
use crate::Field;

const SECRET: &str = "hunter2";
const MANIFESTS: &str = "kind: K\nmetadata: {name: é}\nbase: &b\n  mtu: 9000\nspec:\n  <<: *b\n  list:\n    \
    - [on, 010, \"a\\n\"]\n    - !env NAME\n  file: |\n    a: 1\n---\nb: 'c' # d\n";

/// Block style, noting the line on which each member and item starts.
fn write_block(value: &Value, field: &Field, lines: &mut Vec<(String, Field)>) {
    let members = value.as_object().into_iter().flatten();
    let members = members.map(|(name, it)| (format!("{}:", json!(name)), field.member(name), it));
    let items = value.as_array().into_iter().flatten().enumerate().map(|(at, it)| ("-".into(), field.index(at), it));
    for (label, inner, value) in members.chain(items) {
        let indent = "  ".repeat(field.0.len());
        let is_filled = value.as_object().is_some_and(|it| !it.is_empty()) || value.get(0).is_some();
        if label != "-" && is_filled {
            lines.push((format!("{indent}{label}"), inner.clone()));
            write_block(value, &inner, lines);
        } else {
            lines.push((format!("{indent}{label} {}", value.to_string().replace('\u{7f}', "\\u007f")), inner));
        }
    }
}

proptest! {
    #![proptest_config(seeded(256))]

    #[test]
    fn json_is_read_as_serde_json_reads_it(text in json_text()) {
        assert_eq!(document(&text), Ok(text.parse().unwrap()));
        assert_eq!(Outline::of(&text).ambiguities(0, &Field::default()), []);
    }

    #[test]
    fn block_style_is_read_back_and_each_field_is_found_on_its_line(text in json_text()) {
        let (value, mut lines) = (json!({"spec": text.parse::<Value>().unwrap()}), Vec::new());
        write_block(&value, &Field::default(), &mut lines);
        let text: String = lines.iter().flat_map(|(line, _)| [line.as_str(), "\n"]).collect();
        assert_eq!(document(&text), Ok(value));
        let outline = Outline::of(&text);
        for (index, (_, field)) in lines.iter().enumerate() {
            assert_eq!(outline.line(0, field), index + 1, "{field} in\n{text}");
        }
    }

    #[test]
    fn any_text_is_outlined_and_a_fault_lies_within_it(text in around(Just(MANIFESTS.to_owned()))) {
        // The end of the text counts as a line of its own.
        let lines = 1..=text.matches(['\n', '\r']).count() + 2;
        let outline = Outline::of(&text);
        outline.ambiguities(0, &Field::default());
        assert!(lines.contains(&outline.line(0, &Field::dotted("spec.file.a"))));
        if let Err(error) = documents(&text) {
            assert!(lines.contains(&error.line), "{error}");
        }
    }

    #[test]
    fn a_fault_does_not_quote_the_value(before in like("[!-/<-@\\[-`|-~]{0,3}"), after in like("[ -/:-@\\[-`é]{0,3}")) {
        if let Err(error) = documents(&format!("password: {before}{SECRET}{after}\n")) {
            assert!(!error.message.contains(&SECRET[1..]), "{error}");
        }
    }

    #[test]
    fn depth_is_limited_whatever_nests(levels in vec(any::<bool>(), MAX_DEPTH - 3..MAX_DEPTH + 4)) {
        let wrap = |inner, is_list: &bool| if *is_list { format!("[{inner}]") } else { format!("{{a: {inner}}}") };
        let error = document(&levels.iter().fold("1".to_owned(), wrap)).err();
        assert_eq!(error.map(|it| it.is_over_limit), (levels.len() > MAX_DEPTH).then_some(true));
    }

    #[test]
    fn a_number_that_passes_as_unambiguous_keeps_its_digits(text in like(r"[0-9_]{1,20}(\.[0-9]{1,3})?(e[0-9])?")) {
        if Ambiguity::of(&text).is_none() {
            let read = document(&text).unwrap();
            let printed = read.as_f64().filter(|_| read.is_f64()).map(|it| it.to_string());
            assert_eq!(printed.or(read.as_str().map(str::to_owned)).unwrap_or_else(|| read.to_string()), text);
        }
    }
}
