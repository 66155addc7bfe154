use serde_json::{Value, json};

use crate::toy::{merged, path};

fn problems(documents: &[Value]) -> Vec<String> {
    merged(documents).unwrap_err().iter().map(ToString::to_string).collect()
}

#[test]
fn maps_and_keyed_lists_merge_and_each_leaf_knows_its_layer() {
    let intent = merged(&[
        json!({"name": "low", "tags": ["a", "b"], "rooms": [{"id": 2, "name": "hall", "floor": 1}, {"id": 3}]}),
        json!({"name": null, "tags": ["c"], "rooms": [{"id": 1}, {"id": 2, "floor": 5}, {"id": 3, "$unset": true}]}),
    ])
    .unwrap();
    let rooms = json!([{"id": 2, "name": "hall", "floor": 5}, {"id": 1}]);
    assert_eq!(intent.document, json!({"name": "low", "tags": ["c"], "rooms": rooms}));
    let blame = |leaf| intent.leaves[&path(leaf)].source.problem("here").to_string();
    assert_eq!(blame("rooms[id=2].name"), "Config/0: spec.house.rooms[0].name: here");
    assert_eq!(blame("rooms[id=2].floor"), "Config/1: spec.house.rooms[1].floor: here");
}

#[test]
fn a_list_owned_whole_merges_by_key_and_is_one_leaf() {
    let lower = json!({"rules": [{"id": 1, "action": "deny"}]});
    let intent = merged(&[lower, json!({"rules": [{"id": 1, "who": "all"}]})]).unwrap();
    assert_eq!(intent.leaves.len(), 1);
    assert_eq!(intent.leaves[&path("rules")].value, json!([{"id": 1, "action": "deny", "who": "all"}]));
}

#[test]
fn each_fault_gives_one_message_that_names_its_place() {
    let secret = |extra: Value| {
        let mut reference = json!({"name": "door", "key": "code"});
        reference.as_object_mut().unwrap().extend(extra.as_object().unwrap().clone());
        json!({"$secretKeyRef": reference})
    };
    let cases = [
        (json!({"nmae": "x"}), r#"nmae: unknown field; did you mean "name"?"#),
        (json!({"rooms": [{"id": 100}]}), "rooms[0].id: 100 is greater than the maximum of 99"),
        (json!({"rooms": [{"id": 1}, {"id": 1}]}), "rooms[1]: duplicate entry: an earlier one has id 1"),
        (json!({"rooms": [{"name": "x"}]}), "rooms[0]: this entry has no id"),
        (json!({"rules": [{"id": 1}]}), r#"rules[0]: "action" is a required property"#),
        (json!({"rooms": {"id": 1}}), r#"rooms: this mapping is not of type "array""#),
        (json!({"name": {"$unset": false}}), "name: $unset can only be true"),
        (json!({"tags": [{"$unset": true}]}), "tags[0]: this list is replaced whole, so it takes no $unset"),
        (
            json!({"rooms": [{"id": 1, "floor": 2, "$unset": true}]}),
            "rooms[0].floor: only an entry's keys can stand beside $unset",
        ),
        (json!({"name": secret(json!({"name": "gone"}))}), r#"name: Secret "gone" was not found"#),
        (json!({"name": secret(json!({"namespace": "other"}))}), r#"name: a Secret in namespace "other" is refused"#),
        (json!({"rooms": [{"id": secret(json!({}))}]}), "rooms[0].id: this key is shown in status and plans"),
        (json!({"name": {"$sealed": "00"}}), "name: a sealed secret cannot be used again"),
    ];
    for (document, expected) in cases {
        let found = problems(std::slice::from_ref(&document));
        assert_eq!(found.len(), 1, "{document}: {found:?}");
        assert!(found[0].starts_with(&format!("Config/0: spec.house.{expected}")), "{}", found[0]);
    }
}

#[test]
fn a_line_break_that_cannot_be_seen_in_a_secret_is_pointed_out() {
    let found = problems(&[json!({"door": {"code": "hunter2-hunter2\n"}})]);
    assert!(found[0].ends_with("; it ends in a line break"), "{found:?}");
}

#[test]
fn no_secret_is_left_in_intent_or_quoted_in_a_fault() {
    let reference = json!({"$secretKeyRef": {"name": "door", "key": "code"}});
    let intent = merged(&[json!({"name": reference, "door": {"code": "hunter2"}, "guests": [{"word": "swordfish"}]})]);
    let faults = [json!({"door": {"code": "hunter2-hunter2"}}), json!({"rooms": [{"id": 1, "floor": reference}]})];
    let everything = format!("{:?} {:?}", intent.unwrap(), faults.map(|document| problems(&[document])));
    for secret in ["open-sesame", "hunter2", "swordfish"] {
        assert!(!everything.contains(secret), "{everything}");
    }
}
