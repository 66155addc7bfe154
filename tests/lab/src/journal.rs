//! What clients sent, within a bound, so that a lab can stay up for days.

use std::collections::VecDeque;

use crate::Step;

const MOST_STEPS: usize = 100_000;
const MOST_PAYLOAD_BYTES: usize = 64 << 20;

#[derive(Default)]
pub(crate) struct Journal {
    steps: VecDeque<Step>,
    payloads: VecDeque<String>,
    payload_bytes: usize,
    last_read: String,
}

impl Journal {
    pub(crate) fn record(&mut self, step: Step, message: &str) {
        if self.steps.len() == MOST_STEPS {
            self.steps.pop_front();
        }
        self.steps.push_back(step);
        if step == Step::Read {
            message.clone_into(&mut self.last_read);
        }
        if step == Step::Edit {
            let payload = message.trim_start();
            self.payload_bytes += payload.len();
            self.payloads.push_back(payload.to_owned());
        }
        while self.payload_bytes > MOST_PAYLOAD_BYTES
            && let Some(oldest) = self.payloads.pop_front()
        {
            self.payload_bytes -= oldest.len();
        }
    }

    pub(crate) fn steps(&self) -> Vec<Step> {
        self.steps.iter().copied().collect()
    }

    pub(crate) fn last_read(&self) -> String {
        self.last_read.clone()
    }

    pub(crate) fn payloads(&self) -> Vec<String> {
        self.payloads.iter().cloned().collect()
    }
}
