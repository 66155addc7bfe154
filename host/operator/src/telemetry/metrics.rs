//! Pure: the table of metrics, which a scrape and a push both go by.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;
use std::time::Duration;

use linecard_engine::{Contact, Report};
use linecard_sandbox::live::{Port, Session, SessionState};

use crate::cache::Key;
use crate::status::live::Observation;

/// Gives what is already known, so that no reader of metrics reaches a device.
pub(crate) type Source = Arc<dyn Fn() -> Readings + Send + Sync>;

#[derive(Default)]
pub(crate) struct Readings {
    pub(crate) is_leader: bool,
    /// How many are in each phase.
    pub(crate) devices: BTreeMap<String, u64>,
    pub(crate) configs: BTreeMap<String, u64>,
    pub(crate) forbidden_namespaces: BTreeSet<String>,
    pub(crate) runs: RunTotals,
    pub(crate) tasks: usize,
    pub(crate) observations: Vec<(Key, Arc<Observation>)>,
}

/// For each of [`OUTCOMES`].
#[derive(Clone, Copy, Default)]
pub(crate) struct RunTotals {
    counts: [f64; 4],
    seconds: [f64; 4],
}

const OUTCOMES: [&str; 4] = ["read", "read_failed", "written", "write_failed"];

impl RunTotals {
    pub(crate) fn count(&mut self, report: &Report) {
        let mut attempts = report.claims.iter().filter_map(|claim| claim.attempt.as_ref()).peekable();
        let outcome = match attempts.peek() {
            None => usize::from(matches!(report.contact, Contact::Failed(_))),
            Some(_) => 2 + usize::from(attempts.any(|attempt| attempt.failure.is_some())),
        };
        self.add(outcome, report.duration);
    }

    pub(crate) fn count_read(&mut self, took: Duration) {
        self.add(0, took);
    }

    fn add(&mut self, outcome: usize, took: Duration) {
        self.counts[outcome] += 1.0;
        self.seconds[outcome] += took.as_secs_f64();
    }
}

/// The values of the labels, and of the series.
type Samples = Vec<(Vec<String>, f64)>;
type Sampler = Box<dyn Fn(&Readings) -> Samples + Send + Sync>;

pub(super) struct Metric {
    pub(super) name: String,
    pub(super) help: &'static str,
    pub(super) labels: &'static [&'static str],
    pub(super) samples: Sampler,
}

impl Metric {
    fn new(
        name: &str,
        help: &'static str,
        labels: &'static [&'static str],
        samples: impl Fn(&Readings) -> Samples + Send + Sync + 'static,
    ) -> Self {
        Self { name: format!("linecard_{name}"), help, labels, samples: Box::new(samples) }
    }

    pub(super) fn is_counter(&self) -> bool {
        self.name.ends_with("_total")
    }
}

pub(super) fn all() -> Vec<Metric> {
    let by_phase =
        |all: &BTreeMap<String, u64>| all.iter().map(|(it, count)| (vec![it.clone()], *count as f64)).collect();
    let by_outcome = |all: [f64; 4]| OUTCOMES.map(|outcome| vec![outcome.to_owned()]).into_iter().zip(all).collect();
    let boot = |it: &Observation| Vec::from_iter(it.boot.map(|time| (Vec::new(), time.as_second() as f64)));
    let mut all = vec![
        Metric::new("leader", "Whether this process holds its Lease.", &[], |it| {
            vec![(Vec::new(), u8::from(it.is_leader).into())]
        }),
        Metric::new("tasks", "Tasks alive in the process.", &[], |it| vec![(Vec::new(), it.tasks as f64)]),
        Metric::new("devices", "The devices that this replica looks after.", &["phase"], move |it| {
            by_phase(&it.devices)
        }),
        Metric::new("configs", "The configs of those devices.", &["phase"], move |it| by_phase(&it.configs)),
        Metric::new(
            "namespace_forbidden",
            "A namespace that is not served, for want of rights.",
            &["namespace"],
            |it| it.forbidden_namespaces.iter().map(|namespace| (vec![namespace.clone()], 1.0)).collect(),
        ),
        Metric::new("runs_total", "Runs of the engine.", &["outcome"], move |it| by_outcome(it.runs.counts)),
        Metric::new("run_seconds_total", "Time spent in runs.", &["outcome"], move |it| by_outcome(it.runs.seconds)),
        Metric::new("device_boot_time_seconds", "When the device last started.", &["namespace", "device"], move |it| {
            of_devices(it, boot)
        }),
        of_ports("up", "Whether the interface is operationally up.", |port| port.is_up.map(u64::from)),
        of_sessions("session_established", "Whether the session is established.", |session| {
            Some((session.state == SessionState::Established).into())
        }),
        of_sessions("prefixes_received", "Prefixes from the peer.", |session| session.prefixes_received),
        of_sessions("prefixes_sent", "Prefixes to the peer.", |session| session.prefixes_sent),
    ];
    for (index, name) in Port::COUNTERS.iter().enumerate() {
        all.push(of_ports(&format!("{name}_total"), "As the device counts them.", move |port| port.counters[index]));
    }
    all
}

fn of_devices(readings: &Readings, samples: impl Fn(&Observation) -> Samples) -> Samples {
    let of_one = |(Key { namespace, name, .. }, observation): &(Key, Arc<Observation>)| {
        let device = vec![namespace.clone(), name.clone()];
        samples(observation).into_iter().map(move |(labels, value)| ([device.clone(), labels].concat(), value))
    };
    readings.observations.iter().flat_map(of_one).collect()
}

fn of_ports(name: &str, help: &'static str, value: impl Fn(&Port) -> Option<u64> + Send + Sync + 'static) -> Metric {
    Metric::new(&format!("interface_{name}"), help, &["namespace", "device", "interface"], move |readings| {
        let sample = |port: &Port| Some((vec![port.name.clone()], value(port)? as f64));
        of_devices(readings, |it| it.snapshot.ports.iter().flatten().filter_map(sample).collect())
    })
}

fn of_sessions(name: &str, help: &'static str, value: fn(&Session) -> Option<u64>) -> Metric {
    Metric::new(&format!("bgp_{name}"), help, &["namespace", "device", "vrf", "peer"], move |readings| {
        let sample = |it: &Session| Some((vec![it.vrf.clone(), it.address.clone()], value(it)? as f64));
        of_devices(readings, |it| it.snapshot.sessions.iter().flatten().filter_map(sample).collect())
    })
}
