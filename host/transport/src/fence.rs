//! The right to write to devices, for a process that holds it only for a while.

use std::hash::{Hash, Hasher};
use std::sync::Arc;
use std::time::{Duration, Instant};

use parking_lot::Mutex;

use crate::Error;

/// Asked before each write. The default one is always open. Any other, once it has closed, stays closed.
#[derive(Clone, Debug, Default)]
pub struct Fence(Option<Arc<Term>>);

#[derive(Debug)]
struct Term {
    until: Mutex<Instant>,
    /// When it was taken over, and the longest to wait for the writer before.
    seized: Mutex<Option<(Instant, Duration)>>,
}

impl Fence {
    pub fn until(end: Instant) -> Self {
        Self(Some(Arc::new(Term { until: Mutex::new(end), seized: Mutex::default() })))
    }

    pub fn closed() -> Self {
        Self::until(Instant::now())
    }

    /// Moves the end, unless that has passed.
    pub fn end_at(&self, end: Instant) {
        if let Some(mut until) = self.0.as_ref().map(|term| term.until.lock()).filter(|it| Instant::now() < **it) {
            *until = end;
        }
    }

    pub fn is_open(&self) -> bool {
        self.0.as_ref().is_none_or(|term| Instant::now() < *term.until.lock())
    }

    pub fn pass(&self) -> Result<(), Error> {
        let closed = || Error::Unreachable("this process no longer holds its Lease, so it does not write".to_owned());
        self.is_open().then_some(()).ok_or_else(closed)
    }

    pub fn note_seized(&self, longest_wait: Duration) {
        self.0.iter().for_each(|term| *term.seized.lock() = Some((Instant::now(), longest_wait)));
    }

    /// For how long a request of the writer before, if one may take `time`, could still be under way.
    pub fn doubt_left(&self, time: Duration) -> Option<Duration> {
        let (seized, longest_wait) = (*self.0.as_ref()?.seized.lock())?;
        time.min(longest_wait).checked_sub(seized.elapsed())
    }

    fn identity(&self) -> Option<*const Term> {
        self.0.as_ref().map(Arc::as_ptr)
    }
}

impl PartialEq for Fence {
    fn eq(&self, other: &Self) -> bool {
        self.identity() == other.identity()
    }
}

impl Hash for Fence {
    fn hash<H: Hasher>(&self, state: &mut H) {
        self.identity().hash(state);
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_late_renewal_does_not_open_a_closed_fence() {
        let later = Instant::now() + Duration::from_hours(1);
        let fence = Fence::until(later);
        assert_eq!(fence.pass(), Ok(()));
        fence.clone().end_at(Instant::now());
        fence.end_at(later);
        assert!(fence.pass().is_err());
    }
}
