use linecard_api::{Operator, Requirement};
use linecard_test_support::inputs::{around, like, seeded};
use proptest::collection::vec;
use proptest::prelude::*;

use super::parse;

/// A term in one of its spellings, with what it means.
fn terms() -> impl Strategy<Value = (String, Requirement)> {
    let (key, value) = (like(r"(example\.com/)?(in|notin|[a-z]([a-z_.-]{0,3}[0-9])?)"), like("in|[A-Za-z0-9]{1,4}"));
    (key, vec(value, 1..4), like(" {0,2}"), 0..7).prop_map(|(key, values, gap, form)| {
        let (first, set) = (&values[0], values.join(&format!("{gap},{gap}")));
        let (text, operator, count) = match form {
            0 => (format!("{key}{gap}={gap}{first}"), Operator::In, 1),
            1 => (format!("{key}{gap}=={gap}{first}"), Operator::In, 1),
            2 => (format!("{key}{gap}!={gap}{first}"), Operator::NotIn, 1),
            3 => (format!("{key} in{gap}({set})"), Operator::In, values.len()),
            4 => (format!("{key} notin{gap}({set})"), Operator::NotIn, values.len()),
            5 => (format!("!{gap}{key}"), Operator::DoesNotExist, 0),
            _ => (key.clone(), Operator::Exists, 0),
        };
        (format!("{gap}{text}{gap}"), Requirement { key, operator, values: values[..count].to_vec() })
    })
}

fn selectors() -> impl Strategy<Value = (String, Vec<Requirement>)> {
    vec(terms(), 1..4).prop_map(|terms| {
        let (texts, requirements): (Vec<_>, _) = terms.into_iter().unzip();
        (texts.join(","), requirements)
    })
}

/// What is left of a text without its operators and spaces.
fn words(text: &str) -> Vec<&str> {
    let words = text.split(|c: char| c.is_whitespace() || "!=(),".contains(c));
    words.filter(|word| !["", "in", "notin"].contains(word)).collect()
}

proptest! {
    #![proptest_config(seeded(512))]

    #[test]
    fn every_spelling_of_a_selector_is_read((text, requirements) in selectors()) {
        assert_eq!(parse(&text).map(|it| it.match_expressions), Ok(requirements));
    }

    #[test]
    fn a_selector_drops_no_word_and_is_never_empty(text in around(selectors().prop_map(|(text, _)| text))) {
        if let Ok(selector) = parse(&text) {
            let kept = selector.match_expressions.iter().flat_map(|it| std::iter::once(&it.key).chain(&it.values));
            let kept: Vec<_> = kept.map(String::as_str).collect();
            assert!(!kept.is_empty() && kept.iter().all(|word| word.is_ascii()));
            assert_eq!(words(&kept.join(" ")), words(&text));
        }
    }
}
