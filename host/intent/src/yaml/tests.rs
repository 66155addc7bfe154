use super::*;
use crate::Field;

#[test]
fn scalars_follow_yaml_1_2() {
    let read = document("[on, no, true, 20:20:00:00:10:12, 010, 1_0, 10, '10', 0011.2233.4455, ~]").unwrap();
    assert_eq!(read, json!(["on", "no", true, "20:20:00:00:10:12", "010", "1_0", 10, "10", "0011.2233.4455", null]));
}

#[test]
fn empty_documents_are_skipped_and_lines_still_match() {
    let text = "\u{feff}---\n# nothing\n---\na: 1\n---\n---\nb:\n  - x\n  - c: 2\n";
    assert_eq!(documents(text).unwrap(), [json!({"a": 1}), json!({"b": ["x", {"c": 2}]})]);
    let outline = Outline::of(text);
    assert_eq!(outline.line(1, &Field::dotted("b").index(1).member("c")), 9);
    assert_eq!(outline.line(1, &Field::dotted("b.missing")), 7);
    assert_eq!(document(text).unwrap_err().line, 7);
}

#[test]
fn anchors_and_merge_keys_work() {
    let text = "base: &base\n  mtu: 9000\nsame: *base\nport: {<<: *base, 1: up}\n";
    assert_eq!(document(text).unwrap()["port"], json!({"mtu": 9000, "1": "up"}));
    assert_eq!(Outline::of(text).line(0, &Field::dotted("same.mtu")), 2);
}

#[test]
fn a_duplicate_key_is_named_with_its_object() {
    let text = "a: 1\n---\nkind: K\nspec:\n  list:\n    - id: 1\n      id: 2\nmetadata: {name: n}\n";
    let error = documents(text).unwrap_err();
    assert_eq!((error.line, error.message.as_str()), (7, "duplicate key"));
    assert_eq!(format!("{} {}", error.object.unwrap(), error.field), "K/n spec.list[0].id");
    assert_eq!(document("{1: a, '1': b}").unwrap_err().message, "duplicate key");
}

#[test]
fn lines_are_found_inside_a_block_of_text() {
    let outline = Outline::of("data:\n  file: |\n\n    one:\n      two: 2\n");
    assert_eq!(outline.line(0, &Field::dotted("data.file.one.two")), 5);
    assert_eq!(outline.line_within(0, &Field::dotted("data.file"), 2), 4);
}

#[test]
fn env_is_the_only_tag() {
    assert_eq!(document("a: !env NAME\nb: !!str 1").unwrap(), json!({"a": {"$env": "NAME"}, "b": "1"}));
    let error = document("a: 1\nb: !vault name\nc: 1").unwrap_err();
    assert_eq!((error.line, error.message.contains("!env")), (2, true), "{error}");
}

#[test]
fn a_no_break_space_is_pointed_out() {
    assert!(document("a:\u{a0}1\nb: 2").unwrap_err().message.contains("no-break space"));
}

#[test]
fn errors_never_quote_a_value() {
    let values =
        ["*hunter2", "!hunter2", "!hunter2!x y", "@hunter2", "\"hunter2", "\"\\hunter2\"", "a: hunter2", "{hunter2"];
    for value in values.into_iter().chain(["!!int hunter2", "|hunter2", "{{hunter2}}", "%hunter2"]) {
        let error = document(&format!("password: {value}\n")).unwrap_err();
        assert!(!format!("{error:?}").contains("unter2"), "{error:?}");
    }
}

#[test]
fn depth_and_alias_expansion_are_limited() {
    let nested = |depth| format!("{}{}", "[".repeat(depth), "]".repeat(depth));
    assert!(document(&nested(MAX_DEPTH)).is_ok());
    assert!(document(&nested(MAX_DEPTH + 1)).unwrap_err().message.contains("64 levels"));
    assert!(document(&nested(100_000)).is_err());

    let level = |n: usize| format!("a{n}: &a{n} [{}]\n", format!("*a{},", n - 1).repeat(10));
    let bomb = format!("a0: &a0 x\n{}", (1..12).map(level).collect::<String>());
    assert!(document(&bomb).unwrap_err().message.contains("too many values"));
}

#[test]
fn what_kubectl_reads_otherwise_is_found() {
    let found = |text: &str| -> Vec<String> {
        let found = Outline::of(text).ambiguities(0, &Field::default());
        found.into_iter().map(|(field, ambiguity)| format!("{field} {ambiguity:?}")).collect()
    };
    let clear =
        "[true, ~, 10, -3, 0, 0x1F, 1.5, '010', \"on\", !!str no, 1/0/1, 0011.2233.4455, 10.0.0.1, a_1, 1:30, nan]";
    assert_eq!(found(clear), [""; 0]);
    assert_eq!(found("{a: [x, Off], y: 1, c: tRUE}"), ["a[1] Boolean", "y Boolean", "c Keyword"]);
    assert_eq!(
        found("[010, 08, 1_000, 65000.100, 1e3]"),
        ["[0] Number", "[1] Number", "[2] Number", "[3] Digits", "[4] Digits"]
    );
    assert_eq!(found("a: &a {k: 1}\nb: {<<: *a, k: 2}\nc: {j: 2, k: 2, <<: [*a]}"), ["c.k Merge"]);
    assert_eq!(found("{10: 0x1F, -3: +1, true: True, '0x1F': \"\\u2028\"}"), [""; 0]);
}
