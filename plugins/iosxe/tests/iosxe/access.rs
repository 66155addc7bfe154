//! Users, method lists and lines.

use linecard_sdk::{Goal, Impact, json};

use crate::bench::Bench;

const OWN_ACCOUNT: &str = "<username><name>linecard</name><privilege>15</privilege>\
    <secret><encryption>9</encryption><secret>$9$hash</secret></secret></username>";

fn impact(bench: &Bench, goal: &Goal) -> Impact {
    bench.plan(goal).unwrap().iter().map(|change| change.impact).max().unwrap()
}

#[test]
fn losing_the_account_in_use_is_a_lockout() {
    let Some(bench) = Bench::switch(OWN_ACCOUNT) else { return };
    let user = |user| json!({"usernames": [user]});
    let of_wanting = |entry| impact(&bench, &bench.want("aaa", user(entry)).unwrap());
    assert_eq!(impact(&bench, &bench.unwant("aaa", user(json!({"name": "linecard"}))).unwrap()), Impact::Lockout);
    assert_eq!(of_wanting(json!({"name": "linecard", "privilege": 7})), Impact::Lockout);
    assert_eq!(of_wanting(json!({"name": "linecard", "secret": "rotated"})), Impact::Lockout);
    assert_eq!(of_wanting(json!({"name": "linecard", "description": "automation"})), Impact::Routine);
    assert_eq!(of_wanting(json!({"name": "noc", "secret": "another"})), Impact::Routine);
}

#[test]
fn a_default_method_list_that_shuts_out_the_local_login_is_a_lockout() {
    let Some(bench) = Bench::switch(OWN_ACCOUNT) else { return };
    let of_logins = |name, methods| {
        impact(
            &bench,
            &bench.want("aaa", json!({"authentication": {"logins": [{"name": name, "methods": methods}]}})).unwrap(),
        )
    };
    assert_eq!(of_logins("default", json!(["ADMINS"])), Impact::Lockout);
    assert_ne!(of_logins("default", json!(["ADMINS", "local"])), Impact::Lockout);
    assert_ne!(of_logins("CONSOLE", json!(["ADMINS"])), Impact::Lockout);
}

#[test]
fn a_hash_that_the_device_has_is_not_sent_and_another_is_sent_once() {
    let Some(bench) = Bench::switch(OWN_ACCOUNT) else { return };
    let sent = |hash| {
        let intent = json!({"usernames": [{"name": "linecard", "secret": hash, "secret_encryption": 9}]});
        bench.reach(&bench.want("aaa", intent).unwrap()).unwrap()
    };
    assert!(sent("$9$hash").is_empty());
    let secret = "<secret><secret>$9$other</secret><encryption>9</encryption></secret>";
    assert_eq!(sent("$9$other"), [format!("<native><username><name>linecard</name>{secret}</username></native>")]);
}

#[test]
fn a_secret_for_a_user_with_a_password_removes_nothing() {
    let held =
        "<username><name>noc</name><password><encryption>7</encryption><password>0000</password></password></username>";
    let Some(bench) = Bench::switch(held) else { return };
    let sent =
        bench.reach(&bench.want("aaa", json!({"usernames": [{"name": "noc", "secret": "new"}]})).unwrap()).unwrap();
    assert!(sent.len() == 1 && !sent[0].contains("remove"), "{sent:?}");
}

#[test]
fn new_model_comes_first_and_goes_last() {
    let Some(bench) = Bench::switch(OWN_ACCOUNT) else { return };
    let intent = json!({"new_model": true, "authorization": {"execs": [{"name": "default", "methods": ["local"]}]}});
    let names_it = |goal| bench.reach(&goal).unwrap().iter().map(|it| it.contains("new-model")).collect::<Vec<_>>();
    assert_eq!(names_it(bench.want("aaa", intent.clone()).unwrap()), [true, false]);
    assert_eq!(names_it(bench.unwant("aaa", intent).unwrap()), [false, true]);
}

#[test]
fn vty_0_15_is_the_two_ranges_that_the_device_keeps() {
    let vty = |first, last| format!("<vty><first>{first}</first><last>{last}</last><monitor/></vty>");
    let Some(bench) = Bench::switch(&format!("<line>{}{}</line>", vty(0, 4), vty(5, 15))) else { return };
    let goal = bench.want("line", json!({"vtys": [{"number_from": 0, "number_to": 15, "monitor": true}]})).unwrap();
    assert_eq!(bench.plan(&goal), Ok(Vec::new()));
}

#[test]
fn shorthands_of_the_model_are_spelled_out() {
    let Some(bench) = Bench::switch("") else { return };
    let rule = |rule| json!({"extended": [{"name": "A", "entries": [rule]}]});
    let cases = [
        (
            "spanning_tree",
            json!({"vlans": [{"vlans": {"ranges": [{"from": 5, "to": 6}]}, "priority": 0}]}),
            json!({"vlans": [{"id": 5, "priority": 0}, {"id": 6, "priority": 0}]}),
        ),
        (
            "aaa",
            json!({"authentication": {"enable_defaults": [{"method": "ADMINS"}, {"method": "enable"}]}}),
            json!({"authentication": {"enable_defaults": ["ADMINS", "enable"]}}),
        ),
        ("access_list_extended", rule(json!({"tcp_flags": ["syn", "ack"]})), rule(json!({"syn": true, "ack": true}))),
    ];
    for (family, written, normalised) in cases {
        assert_eq!(bench.provider.normalize(family, written), Ok(normalised));
    }
}
