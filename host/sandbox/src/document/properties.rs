use linecard_test_support::inputs::{around, json_text, seeded};
use proptest::prelude::*;
use serde_json::Value;

use super::{ARRAY_BYTES, Allowance, ITEM_BYTES, MAX_DEPTH, OBJECT_BYTES};
use crate::StopReason;

fn children(value: &Value) -> Vec<&Value> {
    value.as_array().into_iter().flatten().chain(value.as_object().into_iter().flat_map(|it| it.values())).collect()
}

fn depth(value: &Value) -> usize {
    usize::from(value.is_array() || value.is_object()) + children(value).into_iter().map(depth).max().unwrap_or(0)
}

/// What a document costs beyond its text, counted on the tree.
fn overhead(value: &Value) -> usize {
    let own = usize::from(value.is_array()) * ARRAY_BYTES + usize::from(value.is_object()) * OBJECT_BYTES;
    let children = children(value);
    own + children.len().saturating_sub(1) * ITEM_BYTES + children.into_iter().map(overhead).sum::<usize>()
}

proptest! {
    #![proptest_config(seeded(256))]

    #[test]
    fn any_text_is_read_as_serde_json_reads_it(text in around(json_text())) {
        assert_eq!(Allowance::new(usize::MAX).parse(&text).ok(), text.parse().ok());
    }

    #[test]
    fn a_document_costs_what_its_tree_does(text in json_text()) {
        let cost = text.len() + overhead(&text.parse().unwrap());
        assert!(Allowance::new(cost).parse(&text).is_ok());
        assert_eq!(Allowance::new(cost - 1).parse(&text), Err(StopReason::ResultTooLarge(cost - 1)));
    }

    #[test]
    fn depth_is_that_of_the_tree(inner in json_text(), outer in MAX_DEPTH - 4..=MAX_DEPTH) {
        let text = format!("{}{inner}{}", "[".repeat(outer), "]".repeat(outer));
        let fits = outer + depth(&inner.parse().unwrap()) <= MAX_DEPTH;
        assert_eq!(Allowance::new(usize::MAX).parse(&text).is_ok(), fits);
    }
}
