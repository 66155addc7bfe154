use serde_json::json;

use super::*;

fn variables() -> Variables {
    let all =
        json!({"n": 7, "s": "Ab", "m": {"a": 1, "b": 2}, "l": [{"x": 1}, {"x": 2, "y": "z"}], "r": {"$env": "X"}});
    all.as_object().unwrap().iter().map(|(name, value)| (name.clone(), Arc::new(value.clone()))).collect()
}

fn value(source: &str) -> Result<Value, Error> {
    interpolate(source, &variables(), &mut Fuel::default())
}

#[test]
fn expressions_evaluate_as_in_terraform() {
    let cases = [
        ("n * 2 + 1 - -1", json!(16)),
        ("[n / 2, n % 4, \"3\" + 1]", json!([3.5, 3, 4])),
        ("n >= 7 && !(n < 7) ? \"${s}!\" : nope", json!("Ab!")),
        ("[false && nope, true || nope, n == \"7\", n != 8]", json!([false, true, false, true])),
        ("[l[1].y, m[\"b\"], l.0.x, l[*].x, l.*.x[1]]", json!(["z", 2, 1, [1, 2], 2])),
        ("[try(l[0].y, nope, n), can(l[5])]", json!([7, false])),
        ("[for i, e in l : e.x + i if e.x > 1]", json!([3])),
        ("{for k, v in m : \"all\" => k...}", json!({"all": ["a", "b"]})),
        ("format(\"%s/%03d/%-3X|%2s%%%q\", s, n, 255, \"a\", s)", json!("Ab/007/FF | a%\"Ab\"")),
        ("format(\"%0-3d|\", n)", json!("7  |")),
        ("[abs(-1), ceil(1.5), floor(1.5), pow(2, 3), tonumber(\"4\")]", json!([1, 2, 1, 8, 4])),
        ("[max([1, 3]...), min(1, 3), sum([1, 2]), parseint(\"ff\", 16)]", json!([3, 1, 3, 255])),
        ("[lower(s), upper(s), tostring(n), tobool(\"true\"), chomp(\"a\\n\")]", json!(["ab", "AB", "7", true, "a"])),
        (
            "[trimspace(\" a \"), trim(\"xay\", \"xy\"), trimprefix(s, \"A\"), trimsuffix(s, \"b\")]",
            json!(["a", "a", "b", "A"]),
        ),
        ("[startswith(s, \"A\"), endswith(s, \"A\"), strcontains(s, \"b\")]", json!([true, false, true])),
        ("[substr(\"abcd\", 1, 2), substr(\"abcd\", -1, -1), indent(1, \"a\\nb\")]", json!(["bc", "d", "a\n b"])),
        ("join(\"-\", split(\".\", replace(\"1.2\", \"2\", \"3\")))", json!("1-3")),
        ("jsondecode(jsonencode(m))", json!({"a": 1, "b": 2})),
        ("[length(s), length(m), length(l), contains([1], 1), index([4, 5], 5)]", json!([2, 2, 2, true, 1])),
        ("[element([4, 5], 3), slice([1, 2, 3], 1, 2), coalesce(null, \"\", 1)]", json!([5, [2], 1])),
        ("reverse(sort(distinct(compact(flatten(concat([\"a\", [\"b\"]], [\"\", \"a\"]))))))", json!(["b", "a"])),
        ("[alltrue([true, false]), anytrue([true, false])]", json!([false, true])),
        ("[range(2), range(3, 1), range(1, 6, 2)]", json!([[0, 1], [3, 2], [1, 3, 5]])),
        ("[lookup(m, \"a\"), lookup(m, \"c\", 9), merge(m, {b = 3})]", json!([1, 9, {"a": 1, "b": 3}])),
        ("zipmap(keys(m), reverse(values(m)))", json!({"a": 2, "b": 1})),
    ];
    for (expression, expected) in cases {
        assert_eq!(value(&format!("${{{expression}}}")), Ok(expected), "{expression}");
    }
    assert_eq!(value("v${n} $${n}"), Ok(json!("v7 ${n}")));
}

#[test]
fn a_file_is_rendered_and_then_read() {
    let source = "list:\n%{ for e in l ~}\n  - id: ${e.x}\n%{ if can(e.y) ~}\n    y: ${r}\n%{ else ~}\n    y: \"${n}\"\n%{ endif ~}\n%{ endfor ~}\n";
    let expected = json!({"list": [{"id": 1, "y": "7"}, {"id": 2, "y": {"$env": "X"}}]});
    assert_eq!(render(source, &variables(), &mut Fuel::default()), Ok(expected));
}

#[test]
fn failures_name_their_cause_and_line() {
    let nested = format!("${{{}1{}}}", "(".repeat(5000), ")".repeat(5000));
    let cases = [
        ("${nope}", "undefined variable \"nope\""),
        ("${m.c}", "undefined attribute \"c\""),
        ("${1 / 0}", "divided by zero"),
        ("${r}", "cannot be part of a text"),
        ("${try(cidrhost(1), 2)}", "no function cidrhost()"),
        ("${try(range(1, 2, 0), 2)}", "more than 8192"),
        ("%{ for a in range(8000) }%{ for b in range(8000) }%{ endfor }%{ endfor }", "steps"),
        (&nested, "nest"),
    ];
    for (source, cause) in cases {
        let error = value(&format!("first\n{source}")).unwrap_err();
        assert!(error.message.contains(cause) && error.line == Some(2), "{error}");
    }
}

#[test]
fn the_deepest_expression_that_parses_also_evaluates() {
    let sum = format!("${{{}1{}{}}}", "[".repeat(60), "+1".repeat(120), "][0]".repeat(60));
    assert_eq!(value(&sum), Ok(json!(121)));
}
