use linecard_intent::{Leaves, Stage, assemble, flatten};
use proptest::collection::{btree_map, vec};
use proptest::option;
use proptest::prelude::*;
use proptest::test_runner::{Config, RngSeed};
use serde_json::{Value, json};

use crate::toy::{Toy, claim, merged, shape, with};

fn word() -> impl Strategy<Value = Option<&'static str>> {
    option::of(proptest::sample::select(&["a", "b", "c"][..]))
}

/// Few keys and few values, so that documents often meet.
fn document() -> impl Strategy<Value = Value> {
    let lamps = btree_map(1..3, word(), 0..3)
        .prop_map(|lamps| lamps.into_iter().map(|(id, colour)| json!({"id": id, "colour": colour})).collect::<Value>());
    let rooms = btree_map(1..4, (word(), option::of(1..3), lamps), 0..4).prop_map(|rooms| {
        let room = |(id, (name, floor, lamps))| json!({"id": id, "name": name, "floor": floor, "lamps": lamps});
        rooms.into_iter().map(room).collect::<Value>()
    });
    (word(), option::of(vec("[xy]", 0..3)), rooms)
        .prop_map(|(name, tags, rooms)| json!({"name": name, "tags": tags, "rooms": rooms}))
}

fn merged_leaves(layers: &[Value]) -> Leaves {
    merged(layers).unwrap().leaves.into_iter().map(|(path, leaf)| (path, leaf.value)).collect()
}

proptest! {
    #![proptest_config(Config { cases: 96, rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Config::default() })]

    #[test]
    fn each_leaf_comes_from_the_highest_layer_that_sets_it(layers in vec(document(), 1..4)) {
        let intent = merged(&layers).unwrap();
        let alone: Vec<Leaves> = layers.iter().map(|layer| flatten(&shape(), layer)).collect();
        prop_assert_eq!(merged_leaves(&layers), alone.clone().into_iter().flatten().collect::<Leaves>());
        for (path, leaf) in &intent.leaves {
            let highest = alone.iter().rposition(|leaves| leaves.contains_key(path)).unwrap();
            prop_assert_eq!(&leaf.source.origin.object.name, &highest.to_string());
        }
    }

    #[test]
    fn merging_is_associative_and_idempotent(a in document(), b in document(), c in document()) {
        let digest = |layers: &[Value]| merged(layers).unwrap().digest;
        let upper = merged(&[b.clone(), c.clone()]).unwrap().document;
        prop_assert_eq!(digest(&[a.clone(), b, c]), digest(&[a.clone(), upper]));
        prop_assert_eq!(digest(&[a.clone(), a.clone()]), digest(&[a]));
    }

    #[test]
    fn unset_removes_its_branch_and_nothing_else(lower in document(), id in 1..4) {
        let mut expected = flatten(&shape(), &lower);
        expected.retain(|path, _| path.to_string() != "name" && !path.to_string().starts_with(&format!("rooms[id={id}]")));
        let upper = json!({"name": {"$unset": true}, "rooms": [{"id": id, "$unset": true}]});
        prop_assert_eq!(merged_leaves(&[lower, upper]), expected);
    }

    #[test]
    fn leaves_assemble_into_the_document_that_they_came_from(document in document()) {
        let leaves = flatten(&shape(), &document);
        prop_assert_eq!(flatten(&shape(), &assemble(&leaves)), leaves);
    }

    #[test]
    fn after_any_edits_a_second_run_writes_nothing_and_removal_leaves_the_device_as_it_was(
        start in document(),
        edits in vec((document(), document()), 1..4),
    ) {
        let mut toy = Toy::holding(start);
        let before = toy.device.clone();
        for (older, newer) in edits {
            let claims = [claim("older", older.clone()), claim("newer", newer.clone())];
            toy.run(&claims);
            for (path, value) in merged_leaves(&[newer, older]) {
                prop_assert_eq!(toy.device.get(&path), Some(&value));
            }
            let again = toy.run(&claims);
            prop_assert!(again.written.is_empty() && again.standing.is_empty(), "{:?}", again);
        }
        toy.run(&["older", "newer"].map(|name| with(claim(name, json!({})), |claim| claim.stage = Stage::Removing)));
        prop_assert_eq!(toy.device, before);
    }
}
