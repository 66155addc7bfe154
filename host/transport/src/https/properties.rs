use linecard_test_support::inputs::{around, json_text, like, seeded};
use percent_encoding::percent_decode_str;
use proptest::collection::vec;
use proptest::prelude::*;
use reqwest::Url;
use serde_json::{Value, json};

use super::{Location, ReadGrant, Request};

const LOCATION: &str = r"(/([a-cé]{1,3}|\.|%2e|%252E|%2f|%5c|;){1,3}){1,4}(\?[a-c=&/.]{0,6})?";
const GRANT: &str = r#"POST /rpc {"version":1,"cmds":["show( [a-z]+)+"]}"#;
const BODY: &str = r#"{"version":1,"cmds":["show a","show b c"]}"#;

fn post(body: &str) -> Request {
    Request::post("/rpc".parse().unwrap(), body.into())
}

/// Escapes the bytes that `choices` picks.
fn escaped(text: &str, choices: &[bool]) -> String {
    let spell = |(byte, is_escaped): (u8, &bool)| match is_escaped {
        true => format!("%{byte:02x}"),
        false => char::from(byte).to_string(),
    };
    text.bytes().zip(choices.iter().cycle()).map(spell).collect()
}

/// The shape that names `value` and nothing more.
fn shape_of(value: &Value) -> Value {
    match value {
        Value::String(text) => regex::escape(text).into(),
        Value::Array(items) => items.iter().map(shape_of).collect(),
        Value::Object(members) => members.iter().map(|(name, it)| (name.clone(), shape_of(it))).collect(),
        other => other.clone(),
    }
}

fn has_control_characters(value: &Value) -> bool {
    value.as_str().is_some_and(|text| text.contains(char::is_control))
        || value.as_array().is_some_and(|items| items.iter().any(has_control_characters))
        || value.as_object().is_some_and(|members| members.values().any(has_control_characters))
}

fn is_show_command(command: &Value) -> bool {
    let is_word = |word: &str| !word.is_empty() && word.bytes().all(|byte| byte.is_ascii_lowercase());
    command.as_str().and_then(|it| it.strip_prefix("show ")).is_some_and(|rest| rest.split(' ').all(is_word))
}

proptest! {
    #![proptest_config(seeded(1024))]

    #[test]
    fn a_url_library_leaves_a_location_where_it_is(text in around(like(LOCATION))) {
        if let Ok(location) = text.parse::<Location>() {
            let mut url: Url = "https://device.example".parse().unwrap();
            assert_eq!(url.join(location.as_str()).unwrap().origin(), url.origin());
            url.set_path(location.path());
            assert!(percent_decode_str(url.path()).eq(percent_decode_str(location.path())), "{url}");
        }
    }

    #[test]
    fn escapes_hide_neither_a_dot_segment_nor_a_name(rounds in vec(vec(any::<bool>(), 1..8), 0..4)) {
        let hidden = |path: &str| format!("/{}", rounds.iter().fold(path.to_owned(), |text, it| escaped(&text, it)));
        assert!(hidden("a/../b").parse::<Location>().is_err());
        let login = "/api/signIn.json".parse().unwrap();
        assert!(hidden("api/SIGNin.xml").parse::<Location>().unwrap().resembles(&login));
    }
}

proptest! {
    #![proptest_config(seeded(128))]

    #[test]
    fn a_grant_admits_the_body_that_it_spells_out_and_no_further_member(text in json_text()) {
        let value: Value = text.parse().unwrap();
        let grant: ReadGrant = format!("POST /rpc {}", json!({"a": shape_of(&value)})).parse().unwrap();
        let body = json!({"a": value}).to_string();
        assert_eq!(grant.admit(&post(&body)), (!has_control_characters(&value)).then_some(body));
        assert_eq!(grant.admit(&post(&json!({"a": value, "b": value}).to_string())), None);
    }

    #[test]
    fn a_grant_admits_what_a_check_by_hand_does(bodies in vec(around(Just(BODY.to_owned())), 16)) {
        let grant: ReadGrant = GRANT.parse().unwrap();
        for body in bodies {
            let expected = body.parse::<Value>().ok().filter(|it| {
                *it == json!({"version": 1, "cmds": it["cmds"]})
                    && it["cmds"].as_array().is_some_and(|commands| commands.iter().all(is_show_command))
            });
            assert_eq!(grant.admit(&post(&body)), expected.map(|it| it.to_string()));
        }
    }

    #[test]
    fn no_slip_in_a_grant_admits_a_second_line(text in around(Just(GRANT.to_owned()))) {
        if let Ok(grant) = text.parse::<ReadGrant>() {
            assert_eq!(grant.admit(&post(&BODY.replace("show a", r"show a\nreload"))), None);
        }
    }
}
