//! Pure: whether a Lease is still being renewed, by the clock of whoever looks.

use std::time::{Duration, Instant};

use k8s_openapi::api::coordination::v1::Lease;

#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) enum Holding {
    Free,
    Held(String),
    Lapsed(String),
}

#[derive(Default)]
pub(crate) struct Vigil {
    /// The Lease as it last changed, and when that was seen.
    last: Option<(Lease, Instant)>,
    is_doubted: bool,
}

impl Vigil {
    /// For a Lease that another has seen lapse. It counts as held only once it is seen to change.
    pub(crate) fn doubting() -> Self {
        Self { last: None, is_doubted: true }
    }

    /// A Lease that is deleted still counts until it runs out, as its holder has yet to notice.
    pub(crate) fn look(&mut self, found: Option<&Lease>, now: Instant) -> Holding {
        if let Some(found) = found.filter(|found| self.last.as_ref().is_none_or(|(last, _)| last.spec != found.spec)) {
            self.is_doubted &= self.last.is_none();
            self.last = Some((found.clone(), now));
        }
        let Some((lease, seen)) = &self.last else { return Holding::Free };
        match holder(lease).map(str::to_owned) {
            None => Holding::Free,
            Some(holder) if !self.is_doubted && now.duration_since(*seen) < duration_of(lease) => Holding::Held(holder),
            Some(holder) => Holding::Lapsed(holder),
        }
    }
}

pub(super) fn holder(lease: &Lease) -> Option<&str> {
    lease.spec.as_ref()?.holder_identity.as_deref().filter(|holder| !holder.is_empty())
}

pub(crate) fn duration_of(lease: &Lease) -> Duration {
    let seconds = lease.spec.as_ref().and_then(|spec| spec.lease_duration_seconds);
    Duration::from_secs(seconds.unwrap_or_default().unsigned_abs().into())
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;

    #[test]
    fn a_lease_lapses_by_our_clock_whatever_its_holder_says_the_time_is() {
        let renewed = |holder: &str, year: u32| -> Lease {
            let time = format!("{year}-01-01T00:00:00.000000Z");
            let spec = json!({"holderIdentity": holder, "leaseDurationSeconds": 15, "renewTime": time});
            serde_json::from_value(json!({"metadata": {}, "spec": spec})).unwrap()
        };
        let (mut vigil, zero) = (Vigil::default(), Instant::now());
        let mut look = |lease: Option<Lease>, seconds| vigil.look(lease.as_ref(), zero + Duration::from_secs(seconds));
        assert_eq!(look(None, 0), Holding::Free);
        assert_eq!(look(Some(renewed("a", 1971)), 0), Holding::Held("a".into()));
        assert_eq!(look(Some(renewed("a", 2999)), 14), Holding::Held("a".into()));
        assert_eq!(look(None, 28), Holding::Held("a".into()));
        assert_eq!(look(Some(renewed("a", 2999)), 29), Holding::Lapsed("a".into()));
        assert_eq!(look(Some(renewed("", 2999)), 29), Holding::Free);

        let mut doubter = Vigil::doubting();
        let sights = [1971, 1971, 1972].map(|year| doubter.look(Some(&renewed("a", year)), zero));
        assert_eq!(sights, [Holding::Lapsed("a".into()), Holding::Lapsed("a".into()), Holding::Held("a".into())]);
    }
}
