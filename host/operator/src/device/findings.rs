//! One run of the engine, wherever it takes place.

use linecard_engine::{Alarm, Checked, Engine, Gate, Job, LedgerStore, Passage, Ran, Report, Watch};
use serde::{Deserialize, Serialize};

#[derive(Serialize, Deserialize)]
pub(crate) struct Findings {
    pub(crate) report: Report,
    pub(crate) passage: Option<Passage>,
    pub(crate) watch: Watch,
}

impl Findings {
    /// Without an alarm, the device is only polled. Also gives the intent that the run went by.
    pub(crate) async fn of_a_run(
        engine: &Engine,
        (job, gate): (&Job, Option<&Gate>),
        ledger: &mut impl LedgerStore,
        alarm: Option<Alarm>,
    ) -> (Self, Vec<Checked>) {
        let Ran { mut report, passage, checked } = Box::pin(engine.run_behind(gate, job, ledger)).await;
        if job.claims.is_empty() {
            report.contact = engine.identify(job, ledger).await;
        }
        let watch = match alarm {
            Some(alarm) => engine.watch(job, &report, alarm).await,
            None => {
                engine.stop_watching(&job.device).await;
                Watch::Idle
            }
        };
        if let Watch::Failed { retry_after, .. } = watch {
            report.retry_after = Some(report.retry_after.map_or(retry_after, |other| other.min(retry_after)));
        }
        (Self { report, passage, watch }, checked)
    }

    pub(crate) fn has_attempts(&self) -> bool {
        self.report.claims.iter().any(|claim| claim.attempt.is_some())
    }
}
