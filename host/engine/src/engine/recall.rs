//! Finding that nothing has changed, with no provider.

use jiff::Timestamp;
use linecard_sandbox::Link;

use super::{Engine, Slot, time_until};
use crate::memo::Memo;
use crate::{DeviceId, Gate, Job, Passage, Report};

impl Engine {
    /// Whether the device still answers as it did at the end of its last run, on the same session and stream.
    ///
    /// For a front that knows the job and the ledger to be the same, and so need not gather them. If not, it runs.
    #[tracing::instrument(name = "run", skip_all, fields(device = device.name))]
    pub async fn is_as_left(&self, device: &DeviceId) -> bool {
        let slot = self.slot(device);
        let mut slot = slot.lock_for_a_run().await;
        let Some(memo) = slot.memo.take().filter(|memo| memo.until.is_none()) else { return false };
        let Some(line) = slot.line.take_if(|line| !line.lookout.has_lost_its_stream()) else { return false };
        let is_same = line.connection.is_open().await && self.bears_out(device, &memo, &line.connection.link()).await;
        (slot.line, slot.memo) = (Some(line), is_same.then_some(memo));
        is_same
    }

    /// The last answer, if the device's replies are what they were.
    pub(super) async fn recall(
        &self,
        slot: &mut Slot,
        asked @ (job, _): (&Job, Option<&Gate>),
        ledger: Option<&[u8]>,
    ) -> Option<(Report, Option<Passage>)> {
        let (line, link) = slot.take_line(job).await?;
        let mut answer = None;
        if let Some(memo) = &slot.memo
            && let Some((report, passage)) = memo.answer(asked, ledger, Timestamp::now())
            && self.bears_out(&job.device, memo, &link).await
        {
            answer = Some((Report { retry_after: time_until(memo.until), ..report.clone() }, passage.clone()));
        }
        slot.line = Some(line);
        answer
    }

    async fn bears_out(&self, device: &DeviceId, memo: &Memo, link: &Link) -> bool {
        self.ensure_oldest(device).is_ok() && link.reread(&memo.reads).await.unwrap_or(false)
    }
}
