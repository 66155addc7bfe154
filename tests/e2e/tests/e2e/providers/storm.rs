//! A seeded run of faults against two shards, each with a standby.
//!
//! `LINECARD_STORM=long` has 200 devices in place of 16, and `LINECARD_SEED` chooses the faults.

use std::collections::BTreeMap;
use std::{env, mem};

use jiff::{SignedDuration, Timestamp};
use linecard_e2e::{
    Arista, Cluster, Device, Effect, Fault, Nexus, Object, Replica, Rule, Sonic, Step, Switch, object, until,
};
use nix::sys::signal::Signal;
use rand::rngs::StdRng;
use rand::seq::{IndexedRandom, SliceRandom};
use rand::{RngExt, SeedableRng};

use super::{FIRST, SECOND, serves, store, stored};

const LEASE: SignedDuration = SignedDuration::from_secs(10);
/// Those that runs take.
const STEPS: [Step; 10] = {
    use Step::*;
    [Hello, Read, Lock, Edit, Commit, Confirm, Discard, Unlock, Save, Other]
};
const EFFECTS: [Effect; 6] = {
    use Effect::*;
    [Busy, Garbage, Stall, StallAfter, Drop, DropAfter]
};

#[derive(Clone, Copy, Debug)]
enum Blow {
    KillLeader,
    KillStandby,
    FreezeLeader,
    RestartApiServer,
    SwapProvider,
    RebootDevices,
}

struct Storm<'a> {
    cluster: &'a Cluster,
    devices: Vec<&'a dyn Device>,
    shards: [[Replica; 2]; 2],
    /// By shard, of the replicas that were killed.
    old_logs: [Vec<String>; 2],
    provider: Object<'a>,
    random: StdRng,
}

fn replica(cluster: &Cluster, shard: usize) -> Replica {
    // What other tests have left in the cluster would count as memory.
    let (shard, scope) = (format!("--shard={shard}"), format!("--watch-namespace={}", cluster.namespace()));
    cluster.replica(&["--shards=2", &shard, &scope, &format!("--lease-duration={LEASE:#}")])
}

fn bundle<'a>(cluster: &'a Cluster, name: &str, vlan: &str, more: &str) -> Object<'a> {
    let spec = format!("{{model: Common, source: {{inline: {{vlans: [{vlan}]}}}}, {more}}}");
    cluster.apply(object("ConfigBundle", name, &format!("{{selector: {{}}, template: {{spec: {spec}}}}}")))
}

impl Storm<'_> {
    fn intend(&self, edition: usize) {
        let interval = format!("driftDetectInterval: {}s", 2 + self.devices.len() / 20);
        bundle(self.cluster, "ours", &format!("{{id: 10, name: EDITION{edition:03}}}"), &interval);
        let source = format!("source: {{inline: {{banner: {{motd: GREETING{edition:03}}}}}}}");
        self.cluster.apply(object(
            "DeviceGroupConfig",
            "greeting",
            &format!("{{selector: {{}}, platform: iosxe, {source}}}"),
        ));
    }

    fn having(&self, edition: usize) -> usize {
        self.showing(&format!("EDITION{edition:03}"))
    }

    fn showing(&self, text: &str) -> usize {
        self.devices.iter().filter(|device| device.show().contains(text)).count()
    }

    /// Each step towards it has its own patience.
    fn converge(&self, edition: usize) {
        self.intend(edition);
        let in_sync =
            || self.cluster.list("DeviceConfig").iter().filter(|it| it["status"]["phase"] == "InSync").count();
        let look = || (self.having(edition), self.showing(&format!("GREETING{edition:03}")), in_sync());
        let (all, greeted, mut last) = (self.devices.len(), self.devices.len() / 4, look());
        while last != (all, greeted, all + greeted) {
            last = until(&format!("edition {edition} spreads"), look, |now| *now != last);
        }
    }

    fn leader(&self, shard: usize) -> usize {
        let find = || self.shards[shard].iter().position(|it| it.metric("linecard_leader") == Some(1.0));
        until("the shard has a leader", find, Option::is_some).unwrap()
    }

    fn trip_devices(&mut self) {
        for device in self.devices.sample(&mut self.random, self.devices.len() / 2) {
            let rule = Rule::new(*STEPS.choose(&mut self.random).unwrap(), *EFFECTS.choose(&mut self.random).unwrap());
            device.fault(Fault::At(rule.times(1))).unwrap();
        }
    }

    fn strike(&mut self, blow: Blow, edition: usize) {
        let shard = self.random.random_range(0..2);
        let leader = self.leader(shard);
        self.trip_devices();
        self.intend(edition);
        until("the edit is under way", || self.having(edition), |count| *count > 0);
        match blow {
            Blow::KillLeader | Blow::KillStandby => {
                let index = if matches!(blow, Blow::KillLeader) { leader } else { 1 - leader };
                self.shards[shard][index].signal(Signal::SIGKILL);
                let killed = mem::replace(&mut self.shards[shard][index], replica(self.cluster, shard));
                self.old_logs[shard].push(killed.log());
            }
            Blow::FreezeLeader => {
                let [frozen, standby] = [leader, 1 - leader].map(|index| &self.shards[shard][index]);
                frozen.signal(Signal::SIGSTOP);
                until("the standby leads", || standby.metric("linecard_leader"), |it| *it == Some(1.0));
                frozen.signal(Signal::SIGCONT);
            }
            Blow::RestartApiServer => self.cluster.restart_api_server(),
            Blow::SwapProvider => self.swap_provider(),
            Blow::RebootDevices => {
                for device in self.devices.sample(&mut self.random, self.devices.len() / 4) {
                    [Fault::PowerOff, Fault::PowerOn].into_iter().for_each(|fault| device.fault(fault).unwrap());
                }
            }
        }
        self.devices.iter().for_each(|device| device.fault(Fault::Release).unwrap());
    }

    fn swap_provider(&self) {
        let next = if self.provider.status()["serving"]["digest"] == FIRST.digest { &SECOND } else { &FIRST };
        store(self.cluster, "banner", &next.bytes);
        serves(&self.provider, next);
    }

    /// Sessions on all devices, tasks in all replicas, and the KiB of the largest replica.
    fn load(&self) -> (usize, u64, u64) {
        let replicas = || self.shards.iter().flatten();
        (
            self.devices.iter().map(|device| device.stats().open_sessions).sum(),
            replicas().filter_map(|it| it.metric("linecard_tasks")).sum::<f64>() as u64,
            replicas().map(Replica::resident_memory).max().unwrap(),
        )
    }

    /// By the replicas' logs, each write, lock and commit is by the one that took the shard's Lease last, and
    /// before that ran out. Gives their number.
    fn writes_under_a_lease(&self, shard: usize) -> usize {
        let logs: Vec<_> = self.shards[shard].iter().map(Replica::log).chain(self.old_logs[shard].clone()).collect();
        let mut lines: Vec<_> =
            logs.iter().zip(0..).flat_map(|(log, id)| log.lines().map(move |it| (it, id))).collect();
        lines.sort_unstable();
        let (mut holder, mut ends, mut writes) = (None, vec![Timestamp::MIN; logs.len()], 0);
        for (line, id) in lines {
            if line.contains("holding Lease/") {
                holder = Some(id);
            } else if let Some((_, renewed)) = line.split_once("the Lease counts from ") {
                ends[id] = renewed.parse::<Timestamp>().unwrap() + LEASE;
            } else if line.ends_with(": write") {
                let time: Timestamp = line.split(' ').next().unwrap().parse().unwrap();
                assert!(holder == Some(id) && time < ends[id], "{line}");
                writes += 1;
            }
        }
        writes
    }
}

#[test]
fn two_shards_weather_a_storm_of_faults() {
    let is_long = env::var_os("LINECARD_STORM").is_some_and(|it| it == "long");
    let (each, rounds) = if is_long { (50, 3) } else { (4, 1) };
    let seed = env::var("LINECARD_SEED").map_or(1, |seed| seed.parse().unwrap());
    let cluster = Cluster::alone();
    cluster.kill_operator();
    cluster.forget_leases();
    let spec = "timeouts: {connect: 10s, idle: 10s}";
    let eos: Vec<_> = (0..each).map(|it| cluster.add_with(Arista::start(&format!("eos-{it}")), spec)).collect();
    let iosxe: Vec<_> = (0..each).map(|it| cluster.add_with(Switch::start(&format!("iosxe-{it}")), spec)).collect();
    let nxos: Vec<_> = (0..each).map(|it| cluster.add_with(Nexus::start(&format!("nxos-{it}")), spec)).collect();
    let sonic: Vec<_> = (0..each).map(|it| cluster.add_with(Sonic::start(&format!("sonic-{it}")), spec)).collect();
    let mut devices: Vec<&dyn Device> = Vec::new();
    devices.extend(eos.iter().map(|it| &**it as &dyn Device));
    devices.extend(iosxe.iter().map(|it| &**it as &dyn Device));
    devices.extend(nxos.iter().map(|it| &**it as &dyn Device));
    devices.extend(sonic.iter().map(|it| &**it as &dyn Device));
    let approval = format!("approvedDigests: ['{}', '{}']", FIRST.digest, SECOND.digest);
    let mut storm = Storm {
        cluster: &cluster,
        devices,
        shards: [0, 1].map(|shard| [(); 2].map(|()| replica(&cluster, shard))),
        old_logs: Default::default(),
        provider: cluster.apply(stored(&cluster, "banner", &FIRST.bytes).with(&approval)),
        random: StdRng::seed_from_u64(seed),
    };
    serves(&storm.provider, &FIRST);

    // A VLAN that is saved on every device, and then owned by nobody.
    let theirs = bundle(&cluster, "theirs", "{id: 99, name: UNOWNED}", "writeStartup: true");
    theirs.until("is in sync", |status| status["inSync"] == 4 * each);
    theirs.delete().goes();
    until("its configs have gone", || cluster.names("DeviceConfig"), Vec::is_empty);
    // These are written by the provider that is swapped, under a rollback timer.
    for name in iosxe.iter().map(|switch| switch.name()) {
        let spec = "managedFamilies: [banner], transactional: true, writeStartup: true, driftDetectInterval: 1m";
        cluster.apply(object("DeviceConfig", name, &format!("{{deviceRef: {{name: {name}}}, {spec}}}")));
    }
    storm.converge(0);
    storm.swap_provider();
    storm.converge(1);
    let (before, (sessions, tasks, memory)) =
        (storm.devices.iter().map(|it| it.show()).collect::<Vec<_>>(), storm.load());

    use Blow::*;
    let mut blows =
        [KillLeader, KillStandby, FreezeLeader, RestartApiServer, SwapProvider, RebootDevices].repeat(rounds);
    blows.shuffle(&mut storm.random);
    for (edition, blow) in (2..).zip(blows) {
        println!("seed {seed}, edition {edition}: {blow:?}");
        storm.strike(blow, edition);
    }
    storm.devices.iter().for_each(|device| device.fault(Fault::Clear).unwrap());
    storm.converge(999);

    for (device, before) in storm.devices.iter().zip(before) {
        assert!(before.contains("UNOWNED"));
        let expected = before.replace("EDITION001", "EDITION999").replace("GREETING001", "GREETING999");
        assert_eq!(device.show(), expected, "{}", device.name());
    }
    let mut struck = BTreeMap::<Step, u64>::new();
    for (step, count) in storm.devices.iter().flat_map(|device| device.stats().struck) {
        *struck.entry(step).or_default() += count;
    }
    assert!(if is_long { struck.keys().eq(&STEPS) } else { !struck.is_empty() }, "{struck:?}");
    let writes = [0, 1].map(|shard| storm.writes_under_a_lease(shard));
    assert!(writes.iter().all(|count| *count > 0));
    // The pool of connections to the API server has a task for each, and the allocator keeps some of what was freed.
    let is_back =
        |now: &(usize, u64, u64)| now.0 <= sessions && now.1 <= tasks + tasks / 10 && now.2 <= memory + memory / 4;
    let now = until(&format!("the load is back at {:?}", (sessions, tasks, memory)), || storm.load(), is_back);
    println!(
        "faults {struck:?}, {writes:?} writes; sessions, tasks and KiB went from {:?} to {now:?}",
        (sessions, tasks, memory)
    );
}
