use jiff::SignedDuration;
use linecard_intent::{FailureKind, Fate, Hold};
use serde_json::json;

use crate::toy::{Outcome, Toy, claim, path, with};

fn failures(outcome: &Outcome) -> Vec<FailureKind> {
    let kind = |(_, _, fate): &(_, _, Fate)| if let Fate::Failed(failure) = fate { Some(failure.kind) } else { None };
    outcome.standing.iter().filter_map(kind).collect()
}

#[test]
fn a_hold_covers_its_branch_until_it_expires() {
    let claims = [claim("a", json!({"rooms": [{"id": 1, "name": "x"}, {"id": 2}]}))];
    let mut toy = Toy::default();
    let expires = toy.now + SignedDuration::from_hours(1);
    toy.holds.push(Hold { path: path("house.rooms[id=1].name"), reason: "painting".into(), expires });
    assert_eq!(toy.run(&claims).written, ["rooms[id=2]"]);
    toy.now = expires;
    assert_eq!(toy.run(&claims).written, ["rooms[id=1]", "rooms[id=1].name"]);
}

#[test]
fn a_leaf_that_keeps_drifting_is_left_alone_until_a_sync() {
    let ours = claim("a", json!({"name": "x"}));
    let mut toy = Toy::default();
    toy.run(std::slice::from_ref(&ours));
    let mut fight = |minutes, claim: &_| {
        toy.now += SignedDuration::from_mins(minutes);
        toy.edit(json!({"name": "hand"}));
        toy.run(std::slice::from_ref(claim)).written.len()
    };
    assert_eq!([60, 60, 60, 60].map(|minutes| fight(minutes, &ours)), [1; 4]);
    assert_eq!([60, 1, 1, 1, 600].map(|minutes| fight(minutes, &ours)), [1, 1, 1, 0, 0]);
    assert_eq!(fight(1, &with(ours, |claim| claim.retry = Some("now".into()))), 1);
}

#[test]
fn a_lockout_stops_its_family_unless_it_is_allowed() {
    let risky = claim("a", json!({"name": "x", "door": {"colour": "red"}}));
    let mut toy = Toy::default();
    assert_eq!(failures(&toy.run(std::slice::from_ref(&risky))), [FailureKind::Lockout; 2]);
    assert_eq!(toy.run(&[with(risky, |claim| claim.policy.allow_lockout = true)]).written.len(), 2);
}

#[test]
fn a_transactional_claim_with_a_conflict_writes_nothing() {
    let careful = with(claim("new", json!({"name": "y", "tags": []})), |claim| claim.policy.transactional = true);
    let outcome = Toy::default().run(&[claim("old", json!({"name": "x"})), careful]);
    assert_eq!(outcome.written, ["name"]);
    assert_eq!(failures(&outcome), [FailureKind::Blocked]);
}

#[test]
fn prerequisites_go_first_and_others_wait_while_they_fail() {
    let first = |document| with(claim("first", document), |claim| claim.prerequisite = true);
    let ordinary = claim("a", json!({"name": "x"}));
    let mut toy = Toy::default();
    let outcome = toy.run(&[ordinary.clone(), first(json!({"tgas": []}))]);
    assert!(matches!(outcome.standing[..], [(_, _, Fate::AwaitingPrerequisite(_))]), "{outcome:?}");
    assert_eq!(toy.run(&[ordinary, first(json!({"tags": []}))]).written, ["tags", "name"]);
}

#[test]
fn an_unapproved_provider_may_take_over_only_if_it_changes_nothing() {
    let claims = [claim("a", json!({"name": "x"}))];
    let mut toy = Toy { provider: "first", ..Toy::default() };
    toy.run(&claims);
    toy.provider = "second";
    toy.run(&claims);
    toy.edit(json!({"name": "hand"}));
    assert_eq!(toy.run(&claims).written, ["name"]);

    toy.provider = "third";
    toy.edit(json!({"name": "read otherwise"}));
    for _ in 0..2 {
        assert_eq!(toy.run(&claims).standing[0].2, Fate::AwaitingApproval { digest: "third".into() });
    }
}
