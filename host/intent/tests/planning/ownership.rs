use linecard_intent::{Cause, Claim, DriftPolicy, Fate, Ledger, Stage};
use serde_json::{Value, json};

use crate::toy::{FAMILY, Toy, claim, merged, path, with};

fn reporting(name: &str, document: Value) -> Claim {
    with(claim(name, document), |claim| claim.policy.drift = DriftPolicy::Report)
}

fn hall() -> Value {
    json!({"rooms": [{"id": 1, "name": "hall"}]})
}

#[test]
fn report_applies_new_intent_and_only_shows_drift() {
    let mut toy = Toy::default();
    toy.run(&[reporting("a", json!({"name": "ours"}))]);
    toy.edit(json!({"name": "theirs"}));
    let outcome = toy.run(&[reporting("a", json!({"name": "ours", "tags": ["new"]}))]);
    assert_eq!(outcome.written, ["tags"]);
    assert_eq!(outcome.standing, [("name".to_owned(), Cause::Drift, Fate::Reported)]);
}

#[test]
fn new_intent_does_not_bring_back_an_entry_whose_loss_is_only_reported() {
    let mut toy = Toy::default();
    toy.run(&[reporting("a", hall())]);
    toy.device.clear();
    let outcome = toy.run(&[reporting("a", json!({"rooms": [{"id": 1, "name": "hall", "floor": 3}]}))]);
    assert!(outcome.written.is_empty(), "{outcome:?}");
}

#[test]
fn the_older_claim_wins_a_leaf_and_the_rest_of_the_newer_applies() {
    let mut toy = Toy::default();
    let outcome = toy.run(&[claim("old", json!({"name": "x"})), claim("new", json!({"name": "y", "tags": []}))]);
    assert_eq!(toy.config(), json!({"name": "x", "tags": []}));
    assert_eq!(outcome.conflicts, [r#"name cannot be "y": Config/old is older and sets it to "x""#]);
}

#[test]
fn a_shared_leaf_has_the_stricter_policy_and_goes_with_its_last_owner() {
    let mut toy = Toy::default();
    let both = [reporting("a", json!({"name": "x"})), claim("b", json!({"name": "x"}))];
    toy.run(&both);
    toy.edit(json!({"name": "hand"}));
    assert_eq!(toy.run(&both).written, ["name"]);
    assert!(toy.run(&[both[0].clone(), claim("b", json!({}))]).written.is_empty());
    toy.run(&[claim("a", json!({})), claim("b", json!({}))]);
    assert_eq!(toy.config(), json!({}));
}

#[test]
fn a_broken_or_dry_claim_keeps_its_leaves_against_newer_ones() {
    let broken = claim("a", json!({"nmae": "x"}));
    let dry = with(claim("a", json!({})), |claim| claim.policy.dry_run = true);
    for idle in [broken, dry] {
        let mut toy = Toy::default();
        toy.run(&[claim("a", json!({"name": "x"}))]);
        let outcome = toy.run(&[idle, claim("b", json!({"name": "y"}))]);
        assert_eq!((outcome.written.len(), outcome.conflicts.len()), (0, 1));
    }
}

#[test]
fn what_was_changed_or_added_by_hand_stays_and_is_reported() {
    let mut toy = Toy::default();
    toy.run(&[claim("a", json!({"name": "x", "rooms": [{"id": 1, "name": "hall"}, {"id": 2}]}))]);
    toy.edit(json!({"name": "hand", "rooms": [{"id": 1, "lamps": [{"id": 9}]}]}));
    toy.run(&[claim("a", json!({}))]);
    assert_eq!(toy.config(), json!({"name": "hand", "rooms": [{"id": 1, "floor": 1, "lamps": [{"id": 9}]}]}));
    let expected = [
        "name stays on the device: it was changed by hand",
        "rooms[id=1] stays on the device: it holds lamps[id=9], which Linecard does not own",
    ];
    assert_eq!(toy.left_behind(), expected);
}

#[test]
fn keeping_relinquished_leaves_yields_only_to_deletion() {
    let keeping = |document| with(claim("a", document), |claim| claim.policy.keep_relinquished = true);
    let mut toy = Toy::default();
    toy.run(&[keeping(json!({"name": "x", "tags": ["y"]}))]);
    assert!(toy.run(&[keeping(json!({"tags": ["y"]}))]).written.is_empty());
    toy.run(&[with(keeping(json!({})), |claim| claim.stage = Stage::Removing)]);
    assert_eq!(toy.config(), json!({"name": "x"}));
}

#[test]
fn a_deleted_claim_leaves_the_device_alone_and_its_heir_can_still_restore() {
    let mut toy = Toy::holding(json!({"name": "first"}));
    toy.run(&[claim("a", json!({"name": "x", "tags": ["y"]}))]);
    assert!(toy.run(&[]).written.is_empty());
    toy.run(&[claim("heir", json!({"name": "x"}))]);
    toy.run(&[claim("heir", json!({}))]);
    assert_eq!(toy.config(), json!({"name": "first", "tags": ["y"]}));
}

#[test]
fn a_namesake_removes_nothing() {
    let mut toy = Toy::default();
    toy.run(&[claim("a", hall())]);
    assert!(toy.run(&[with(claim("a", json!({})), |claim| claim.uid = "other".into())]).written.is_empty());
}

#[test]
fn a_crash_after_the_write_loses_no_ownership() {
    let mut toy = Toy { crashes: true, ..Toy::holding(json!({"name": "first"})) };
    toy.run(&[claim("a", json!({"name": "x", "tags": ["y"]}))]);
    toy.crashes = false;
    toy.run(&[claim("a", json!({}))]);
    assert_eq!(toy.config(), json!({"name": "first"}));
}

#[test]
fn with_the_ledger_lost_drift_stays_drift_and_nothing_is_pruned() {
    let document = json!({"name": "x", "tags": ["y"], "door": {"code": "1234"}});
    let mut toy = Toy::default();
    toy.run(&[reporting("a", document.clone())]);
    toy.edit(json!({"name": "hand"}));
    toy.ledger = Ledger::default();
    let shown = [(FAMILY.to_owned(), merged(std::slice::from_ref(&document)).unwrap().digest)].into();
    let outcome = toy.run(&[with(reporting("a", document), |claim| claim.shown_applied = shown)]);
    assert_eq!((outcome.written.len(), outcome.standing[0].1), (0, Cause::Drift));
    assert!(toy.run(&[claim("a", json!({}))]).written.is_empty());
}

#[test]
fn a_hashed_secret_is_written_again_only_when_it_or_its_hash_changes() {
    let code = |code: &str| [claim("a", json!({"door": {"code": code}}))];
    let mut toy = Toy::default();
    assert_eq!(toy.run(&code("hunter2")).written, ["door.code"]);
    assert!(toy.run(&code("hunter2")).written.is_empty());
    assert_eq!(toy.run(&code("hunter3")).written, ["door.code"]);
    toy.device.insert(path("door.code"), "another hash".into());
    assert_eq!(toy.run(&code("hunter3")).written, ["door.code"]);
}

#[test]
fn secrets_stay_out_of_the_ledger_and_are_never_restored() {
    let reference = json!({"$secretKeyRef": {"name": "door", "key": "code"}});
    let mut toy = Toy::holding(json!({"name": "earlier-word"}));
    let claim_of = |document| [with(claim("a", document), |claim| claim.edition.clear())];
    toy.run(&claim_of(json!({"name": reference, "guests": [{"word": "swordfish", "floor": 2}]})));
    let stored = serde_json::to_string(&toy.ledger).unwrap();
    assert!(["open-sesame", "swordfish", "earlier-word"].iter().all(|secret| !stored.contains(secret)), "{stored}");
    toy.run(&claim_of(json!({})));
    assert_eq!(toy.config(), json!({"name": "open-sesame"}));
    assert_eq!(toy.left_behind(), ["name stays on the device: what stood before was a secret, and was not kept"]);
}
