//! When a device runs next, if nothing changes.

use std::time::Duration;

use linecard_api::DeviceConfig;
use linecard_engine::{Contact, Report};

/// For a Device with no configs, whose status is all there is to keep up.
const IDLE_INTERVAL: Duration = Duration::from_mins(5);
const IDLE_RETRY: Duration = Duration::from_secs(30);
/// The most by which an interval is shortened, so that devices started together drift apart.
const JITTER: f64 = 0.1;
/// A new leader runs all its devices at once, so their next runs are spread wider.
const FIRST_JITTER: f64 = 0.5;

pub(super) fn shortest(configs: &[&DeviceConfig]) -> Option<Duration> {
    configs.iter().map(|config| config.drift_detect_interval()).min()
}

/// `chance` is from 0 to 1. The report asks for a sooner run when a retry is due or a hold expires.
pub(crate) fn after(interval: Option<Duration>, report: &Report, is_first: bool, chance: f64) -> Duration {
    let idle = if matches!(report.contact, Contact::Failed(_)) { IDLE_RETRY } else { IDLE_INTERVAL };
    report.retry_after.into_iter().fold(shortened(interval.unwrap_or(idle), is_first, chance), Duration::min)
}

pub(super) fn shortened(interval: Duration, is_first: bool, chance: f64) -> Duration {
    interval.mul_f64(1.0 - if is_first { FIRST_JITTER } else { JITTER } * chance)
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::fixtures::config;

    #[test]
    fn the_shortest_interval_wins_unless_the_report_asks_for_sooner() {
        let (slow, mut fast) = (config("slow"), config("fast"));
        fast.spec.drift_detect_interval = Some("100s".to_owned().try_into().unwrap());
        let seconds = |retry: Option<u64>, is_first, chance| {
            let retry_after = retry.map(Duration::from_secs);
            let report = Report { contact: Contact::NotNeeded, claims: vec![], duration: Duration::ZERO, retry_after };
            after(shortest(&[&slow, &fast]), &report, is_first, chance).as_secs()
        };
        assert_eq!([seconds(None, false, 0.0), seconds(None, false, 1.0), seconds(None, true, 1.0)], [100, 90, 50]);
        assert_eq!([seconds(Some(7), false, 0.0), seconds(Some(700), false, 0.0)], [7, 100]);
    }
}
