use linecard_test_support::inputs::{around, like, seeded};
use proptest::collection::vec;
use proptest::prelude::*;
use serde_json::json;

use super::{PRINT, actions, with_shielded_printing};
use crate::template::{Language, check, render};

const SOURCE: &str = "{{/* é */}}list:\n{{- range $i, $v := .list }}\n  - {{ printf \"%d}}\" $i -}} \
    {{ if eq $v `a` }}{{ $v | upper }}{{ else }}{{ 'x' }}{{ end }}\n{{- end }}";

/// Actions that print nothing, and hold what looks like the end of an action, a quote or a comment.
fn silent_actions() -> impl Strategy<Value = Vec<String>> {
    let comment = like(r#"[/*'"`{} é]{0,6}"#).prop_map(|text| format!("/*{}*/", text.replace("*/", "* /")));
    let quoted = like(r#"\$a := "([/*'`{} é]|\\["\\]){0,6}""#);
    let raw = like(r#"\$a := `[/*'"{} é\\]{0,6}`"#);
    vec(prop_oneof![comment, quoted, raw], 1..4)
}

#[test]
fn a_string_that_the_library_would_end_elsewhere_is_refused() {
    let error = super::check(r#"{{ $x := "\\" /* " }}a: {{ .a }}{{/* */}}"#).unwrap_err();
    assert!(error.message.contains("cannot end in a backslash"), "{error}");
}

proptest! {
    #![proptest_config(seeded(256))]

    #[test]
    fn actions_are_found_without_their_trim_markers(bodies in silent_actions(), is_trimmed: bool) {
        let (open, close) = if is_trimmed { ("{{- ", " -}}") } else { ("{{", "}}") };
        let source: String = bodies.iter().flat_map(|body| ["é' ", open, body, close]).collect();
        assert_eq!(actions(&source).map(|range| &source[range]).collect::<Vec<_>>(), bodies);
    }

    #[test]
    fn a_value_stays_one_value_after_any_silent_actions(bodies in silent_actions()) {
        // A string that ends in a backslash is refused, even an escaped or a raw one.
        prop_assume!(!bodies.iter().any(|body| body.replace(r#"\""#, "").contains('\\')));
        let source: String = bodies.iter().flat_map(|body| ["{{", body, "}}"]).chain(["a: {{ .a }}"]).collect();
        let variables = json!({"a": "1\nb: 2"});
        assert_eq!(render(Language::Go, &source, variables.as_object().unwrap()), Ok(variables), "{source}");
    }

    #[test]
    fn shielding_only_adds_and_what_renders_passes_the_check(source in around(Just(SOURCE.to_owned()))) {
        assert_eq!(with_shielded_printing(&source).replace(&format!(" | {PRINT}"), ""), source);
        let rendered = render(Language::Go, &source, json!({"list": ["a", "b"]}).as_object().unwrap());
        assert!(rendered.is_err() || check(Language::Go, &source).is_ok());
    }
}
