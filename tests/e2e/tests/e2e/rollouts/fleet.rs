//! Forty switches of four vendors, in pairs, behind the policy of `examples/rollout`.

use std::collections::{BTreeMap, BTreeSet};

use linecard_e2e::{
    Arista, Cluster, Device, Effect, Fault, Manifest, Nexus, Object, Rule, Sonic, Status, Step, Switch, until,
};
use serde_json::{Value, json};

const EACH: usize = 10;
const POLICY: &str = include_str!("../../../../../examples/rollout/policy.yaml");
const BUNDLE: &str = include_str!("../../../../../examples/rollout/bundle.yaml");

struct Fleet<'a> {
    cluster: &'a Cluster,
    policy: Object<'a>,
    /// By name. Neighbours in this order are pairs.
    switches: Vec<&'a dyn Device>,
}

impl Fleet<'_> {
    fn writes(&self) -> Vec<u64> {
        self.switches.iter().map(|switch| switch.stats().writes).collect()
    }

    fn turns(&self) -> Vec<Value> {
        self.cluster.list("Device").iter().map(|device| device["status"]["rollout"]["turn"].clone()).collect()
    }

    fn names_with(&self, text: &str) -> Vec<&str> {
        self.switches.iter().filter(|switch| switch.show().contains(text)).map(|switch| switch.name()).collect()
    }

    /// Approves what cannot be known, and all the while holds the devices' own counts of writes against the rules.
    #[track_caller]
    fn follow(&self, rollout: u64, before: &[u64], what: &str, wanted: impl Fn(&Status) -> bool) -> Status {
        let look = || {
            let written: Vec<bool> = self.writes().iter().zip(before).map(|(now, before)| now > before).collect();
            let (turns, status) = (self.turns(), self.policy.status());
            let has_soaked = |turn: &Value| turn["during"]["rollout"] == rollout && turn["outcome"] == "Soaked";
            for (pair, turns) in written.chunks(2).zip(turns.chunks(2)) {
                assert!(pair != [true; 2] || turns.iter().any(has_soaked), "a pair changed together: {turns:?}");
            }
            let is_unfinished = |(is_written, turn): &(&bool, &Value)| {
                **is_written && (turn["during"]["rollout"] != rollout || turn["outcome"] == "Changing")
            };
            assert!(written.iter().zip(&turns).filter(is_unfinished).count() <= 4, "too many in flight: {turns:?}");
            if status["phase"] == "AwaitingApproval"
                && self.policy.get()["metadata"]["annotations"]["linecard.dev/approve"] != status["awaiting"]
            {
                assert!(status.message().contains("sonic-") && status.message().contains("BGP sessions are unknown"));
                self.cluster.linecard(&["rollout", "approve"]).succeeds(&["approved"]);
            }
            status
        };
        // Each step has its own patience.
        let mut last = look();
        while !wanted(&last) {
            let step = |status: &Status| ["phase", "wave", "changed"].map(|field| status[field].clone());
            last = until(what, look, |status| wanted(status) || step(status) != step(&last));
        }
        last
    }
}

#[test]
fn forty_devices_take_a_good_change_in_waves_through_a_restart_and_are_spared_a_bad_one() {
    let cluster = Cluster::alone();
    let name = |platform: &str, number: usize| format!("{platform}-{number}");
    let eos: Vec<_> = (0..EACH).map(|it| cluster.add_with(Arista::start(&name("eos", it)), "{}")).collect();
    let iosxe: Vec<_> = (0..EACH).map(|it| cluster.add_with(Switch::start(&name("iosxe", it)), "{}")).collect();
    let nxos: Vec<_> = (0..EACH).map(|it| cluster.add_with(Nexus::start(&name("nxos", it)), "{}")).collect();
    let sonic: Vec<_> = (0..EACH).map(|it| cluster.add_with(Sonic::start(&name("sonic", it)), "{}")).collect();
    let mut switches: Vec<&dyn Device> = Vec::new();
    switches.extend(eos.iter().map(|it| &**it as &dyn Device));
    switches.extend(iosxe.iter().map(|it| &**it as &dyn Device));
    switches.extend(nxos.iter().map(|it| &**it as &dyn Device));
    switches.extend(sonic.iter().map(|it| &**it as &dyn Device));
    let canaries = ["eos-2", "iosxe-2", "nxos-2"];
    for (index, switch) in switches.iter().enumerate() {
        let canary = canaries.contains(&switch.name());
        cluster.device(switch.name()).label(&format!("{{role: leaf, mlag-pair: p{}, canary: '{canary}'}}", index / 2));
    }
    let bundle = |text: &str| cluster.apply(Manifest::all_in(text).remove(0));
    for synced in [10, 20, 30, 40] {
        bundle(BUNDLE).until("comes into sync", |status| status["inSync"].as_u64() >= Some(synced));
    }
    let policy = cluster.apply(Manifest::all_in(POLICY).remove(0).with("{soak: 1s, recovery: 20s, windows: []}"));
    policy.until("is ready", |status| status["devices"] == 40 && status.condition("Ready")["status"] == "True");
    let fleet = Fleet { cluster: &cluster, policy, switches };

    // This one takes its change and keeps the answer, so that the operator dies in the middle of a wave and of a write.
    let caught = &iosxe[4];
    caught.inject(Fault::At(Rule::new(Step::Commit, Effect::StallAfter).times(1)));
    let before = fleet.writes();
    let good = BUNDLE.replace("STAFF", "EVERYONE");
    bundle(&good);
    let interrupted = fleet.follow(1, &before, "one is caught", |_| caught.show().contains("EVERYONE"));
    cluster.kill_operator();
    caught.inject(Fault::Release);
    cluster.start_operator(&[]);
    let complete = fleet.follow(1, &before, "it is complete", |status| status["phase"] == "Complete");
    assert_eq!(
        [&complete["id"], &complete["changed"], &complete["failed"]],
        [&interrupted["id"], &json!(40), &json!(0)]
    );
    assert_eq!(fleet.names_with("EVERYONE").len(), 40);

    let mut waves: BTreeMap<u64, Vec<&str>> = BTreeMap::new();
    for (switch, turn) in fleet.switches.iter().zip(fleet.turns()) {
        waves.entry(turn["during"]["wave"].as_u64().unwrap()).or_default().push(switch.name());
    }
    assert_eq!(waves[&1], canaries);
    // Half the fleet would be 20, but only 19 pairs are left by then.
    assert_eq!(Vec::from_iter(waves.values().map(Vec::len)), [3, 4, 19, 14], "{waves:?}");
    let cost: Vec<u64> = fleet.writes().iter().zip(&before).map(|(now, before)| now - before).collect();
    let is_even = |platform: &[u64]| BTreeSet::from_iter(platform).len() == 1;
    assert!(cost.chunks(EACH).all(is_even), "the restart cost a device another write: {cost:?}");

    let (before, configured) = (fleet.writes(), fleet.names_with("192.0.2.2"));
    fleet.policy.edit("recovery: 1s");
    bundle(&good.replace("192.0.2.2", "192.0.2.3"));
    let halted = fleet.follow(2, &before, "it halts", |status| status["phase"] == "Halted" && status["pinned"] == 40);
    assert_eq!([&halted["wave"], &halted["changed"], &halted["restored"]], [1, 0, 3]);
    halted.saying(&["eos-2: it lost BGP session 192.0.2.2", "iosxe-2: it lost", "nxos-2: it lost"]);
    assert_eq!((fleet.names_with("192.0.2.2"), fleet.names_with("192.0.2.3").len()), (configured, 0));
    let written =
        fleet.writes().into_iter().zip(&before).zip(&fleet.switches).filter(|((now, before), _)| now > before);
    assert_eq!(Vec::from_iter(written.map(|(_, switch)| switch.name())), canaries);

    let before = fleet.writes();
    bundle(&good).until("is in sync again", |status| status["inSync"] == 40);
    fleet.policy.until("has no pins", |status| status["pinned"] == 0 && status.condition("Ready")["status"] == "True");
    assert_eq!(fleet.writes(), before);
}
