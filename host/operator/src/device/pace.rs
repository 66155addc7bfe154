//! When a device runs next, if nothing changes.

use std::time::Duration;

use linecard_api::DeviceConfig;
use linecard_engine::{Contact, Report};

/// For a Device with no configs, whose status is all there is to keep up.
const IDLE_INTERVAL: Duration = Duration::from_mins(5);
const IDLE_RETRY: Duration = Duration::from_secs(30);
/// The most by which an interval is shortened, so that devices started together drift apart.
const JITTER: f64 = 0.1;

/// `chance` is from 0 to 1. The report asks for a sooner run when a retry is due or a hold expires.
pub(super) fn next_run(configs: &[&DeviceConfig], report: &Report, chance: f64) -> Duration {
    let idle = if matches!(report.contact, Contact::Failed(_)) { IDLE_RETRY } else { IDLE_INTERVAL };
    let interval = configs.iter().map(|config| config.drift_detect_interval()).min().unwrap_or(idle);
    report.retry_after.into_iter().fold(interval.mul_f64(1.0 - JITTER * chance), Duration::min)
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::fixtures::config;

    #[test]
    fn the_shortest_interval_wins_unless_the_report_asks_for_sooner() {
        let (slow, mut fast) = (config("slow"), config("fast"));
        fast.spec.drift_detect_interval = Some("100s".to_owned().try_into().unwrap());
        let seconds = |retry: Option<u64>, chance| {
            let retry_after = retry.map(Duration::from_secs);
            let report = Report { contact: Contact::NotNeeded, claims: vec![], duration: Duration::ZERO, retry_after };
            next_run(&[&slow, &fast], &report, chance).as_secs()
        };
        assert_eq!([seconds(None, 0.0), seconds(None, 1.0)], [100, 90]);
        assert_eq!([seconds(Some(7), 0.0), seconds(Some(700), 0.0)], [7, 100]);
    }
}
