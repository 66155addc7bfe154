use linecard_test_support::inputs::seeded;
use proptest::prelude::*;
use serde_json::json;

use super::*;

fn run(source: &str, variables: Value) -> Result<Value, Error> {
    render(Language::detect(source), source, variables.as_object().unwrap())
}

fn assert_stays_one_value(text: &str) {
    for print in ["{{ x }}", "{{ .x }}"] {
        let source = "alone: @\ndouble: \"@\"\nsingle: '@'\nwithin: a @ z\nflow: [@, 1]\nblock: |\n  <@>\n";
        let expected = json!({
            "alone": text, "double": text, "single": text,
            "within": format!("a {text} z"), "flow": [text, 1], "block": format!("<{text}>\n"),
        });
        assert_eq!(run(&source.replace('@', print), json!({"x": text})), Ok(expected), "{print}");
    }
}

#[test]
fn awkward_text_stays_one_value() {
    for text in
        ["a\nb: c", "a: b", "it's \"so\"", "a # b", "", " a ", "100", "true", "~", "- a", "\\n", "{{ y }}", "inf"]
    {
        assert_stays_one_value(text);
    }
}

proptest! {
    #![proptest_config(seeded(200))]
    #[test]
    fn any_text_stays_one_value(text in "[ -~\n\r\t\u{0}\u{85}\u{2028}\u{feff}é😀]{0,12}") {
        assert_stays_one_value(&text);
    }
}

#[test]
fn values_keep_their_types() {
    let reference = json!({"$secretKeyRef": {"name": "s", "key": "k"}});
    let variables = json!({"n": 7, "b": false, "l": [1, "a: b"], "s": reference});
    let expected = json!({"n": 7, "b": false, "l": [1, "a: b"], "s": reference, "quoted": "7", "port": "1/7"});
    let source = "n: {{ @n }}\nb: {{ @b }}\nl: {{ @l }}\ns: '{{ @s }}'\nquoted: '{{ @n }}'\nport: 1/{{ @n }}";
    for dot in ["", "."] {
        assert_eq!(run(&source.replace('@', dot), variables.clone()), Ok(expected.clone()));
    }
}

#[test]
fn a_secret_reference_cannot_become_text() {
    for source in ["a: x{{ s }}", "a: {{ s | upper }}", "a: {{ 'x' ~ s }}", "a: {{ printf \"%v\" .s }}", "{{ .s }}: a"]
    {
        let error = run(source, json!({"s": {"$secretKeyRef": {"name": "s", "key": "k"}}})).unwrap_err();
        assert!(error.message.contains("whole value"), "{source}: {error}");
    }
}

#[test]
fn jinja_loops_macros_and_filters_work() {
    let source = "{% macro entry(v) %}id: {{ v.id }}\nname: {{ v.name | upper }}{% endmacro %}list:\n\
        {% for v in list %}\n  - {{ entry(v) | indent(4) }}\n{% endfor %}\n\
        all: {{ list | map(attribute='name') | join(', ') }}\nd: {{ missing | default('x: y') }}\n\
        j: {{ list[0] | tojson }}\nr: {{ list[0].name | replace('a', '#') }}{{ 'z' if false }}";
    let read = run(source, json!({"list": [{"id": 1, "name": "a: b"}, {"id": 2, "name": "c"}]}));
    let list = json!([{"id": 1, "name": "A: B"}, {"id": 2, "name": "C"}]);
    let first = json!({"id": 1, "name": "a: b"});
    assert_eq!(read, Ok(json!({"list": list, "all": "a: b, c", "d": "x: y", "j": first, "r": "#: b"})));
}

#[test]
fn go_actions_work() {
    let source = "{{/* it's }} a note */}}{{ $p := \"}}\" }}list:\n{{- range $i, $v := .list }}\n  \
        - {{ $i }}{{ $p -}} {{ if hasKey $v \"n\" }}{{ $v.n | upper }}{{ else }}none{{ end }}\n{{- end }}\nq: {{ 1 | quote }}";
    assert_eq!(
        run(source, json!({"list": [{"n": "a: b"}, {}]})),
        Ok(json!({"list": ["0}}A: B", "1}}none"], "q": "1"}))
    );
}

#[test]
fn a_go_comment_that_starts_with_a_slash_hides_no_later_action() {
    let variables = json!({"a": "1\nb: 2"});
    let read = render(Language::Go, "{{/*/ it's */}}a: {{ .a }}", variables.as_object().unwrap());
    assert_eq!(read, Ok(variables));
}

#[test]
fn an_undefined_variable_is_an_error_with_its_line() {
    for use_of_it in
        ["{{ nope }}", "{{ a.nope }}", "{% if nope %}{% endif %}", "{{ .nope }}", "{{ index .a \"nope\" }}"]
    {
        let error = run(&format!("a: 1\nb: {use_of_it}"), json!({"a": {"b": "hunter2"}})).unwrap_err();
        assert_eq!(error.line, Some(2), "{error}");
        assert!(error.message.contains("undefined") && error.message.contains("nope"), "{error}");
        assert!(!error.message.contains("hunter2"), "{error}");
    }
}

#[test]
fn work_and_output_are_capped() {
    let long = "x".repeat(10_000);
    let cases = [
        ("{% for a in range(9999) %}{% for b in range(9999) %}{% endfor %}{% endfor %}".to_owned(), "steps"),
        ("{% macro m() %}{{ m() }}{% endmacro %}{{ m() }}".to_owned(), "recursion"),
        (format!("{{% for a in range(9999) %}}{long}{{% endfor %}}"), "larger than"),
        ("{{ range 9999 }}{{ range 9999 }}{{ end }}{{ end }}".to_owned(), "iterations"),
        (format!("{{{{ range 9999 }}}}{long}{{{{ end }}}}"), "bytes"),
    ];
    for (source, cause) in cases {
        let error = run(&source, json!({})).unwrap_err();
        assert!(error.message.contains(cause), "{error}");
    }
}

#[test]
fn four_thousand_entries_fit_within_the_caps() {
    let list: Vec<_> = (1..=4000).map(|id| json!({"id": id, "name": format!("N {id}")})).collect();
    let jinja = "{% for v in list %}\n- id: {{ v.id }}\n  name: {{ v.name }}\n{% endfor %}";
    let go = "{{ range .list }}\n- id: {{ .id }}\n  name: {{ .name }}\n{{ end }}";
    for source in [jinja, go] {
        assert_eq!(run(source, json!({"list": list})), Ok(json!(list)));
    }
}

#[test]
fn a_long_chain_renders_or_is_refused_and_never_overflows_the_stack() {
    type Chain = fn(usize) -> String;
    let chains: [(Chain, usize); 5] = [
        (|links| format!("{{{{ 1{} }}}}", "|int".repeat(links)), 4_990),
        (|links| format!("{{{{ x{} }}}}", "*x".repeat(links)), 4_990),
        (|links| format!("{{{{ 1 if {}x }}}}", "not ".repeat(links)), 9_990),
        (|links| format!("{{% if 0 %}}{}{{% else %}}1{{% endif %}}", "{% elif 0 %}".repeat(links)), 1_999),
        (|links| format!("{{{{ or .x {}1{} }}}}", "(".repeat(links), ")".repeat(links)), 99),
    ];
    for (chain, longest) in chains {
        assert_eq!(run(&chain(longest), json!({"x": 1})), Ok(json!(1)), "{}", chain(1));
        let endless = chain(30_000);
        for error in [run(&endless, json!({"x": 1})).err(), check(Language::detect(&endless), &endless).err()] {
            assert!(error.is_some_and(|error| error.message.contains("or more")), "{}", chain(1));
        }
    }
}

#[test]
fn a_value_that_is_never_printed_is_capped_too() {
    let doubling = "{% set n = namespace(s='x') %}{% for _ in range(40) %}{% set n.s = n.s ~ n.s %}{% endfor %}";
    assert!(run(doubling, json!({})).unwrap_err().message.contains("steps"));
}
