//! Pure: how much each address may ask. A refusal costs far more than a request, so that guessing is slow.

use std::collections::HashMap;
use std::net::IpAddr;
use std::time::{Duration, Instant};

/// 50 requests a second, or one refusal.
const REQUEST: Duration = Duration::from_millis(20);
const REFUSAL: Duration = Duration::from_secs(1);
/// 1,000 requests at once, or 20 refusals.
const CREDIT: Duration = Duration::from_secs(20);
const MAX_ADDRESSES: usize = 4096;

/// The moment at which each address has paid for what it asked. Past [`MAX_ADDRESSES`], newcomers share `None`.
#[derive(Default)]
pub(crate) struct Limiter(HashMap<Option<IpAddr>, Instant>);

impl Limiter {
    pub(crate) fn admits(&mut self, address: IpAddr, now: Instant) -> bool {
        let paid = self.account(address, now);
        let has_credit = *paid < now + CREDIT;
        if has_credit {
            *paid += REQUEST;
        }
        has_credit
    }

    pub(crate) fn note_refusal(&mut self, address: IpAddr, now: Instant) {
        *self.account(address, now) += REFUSAL;
    }

    fn account(&mut self, address: IpAddr, now: Instant) -> &mut Instant {
        let mut key = Some(address);
        if self.0.len() >= MAX_ADDRESSES && !self.0.contains_key(&key) {
            self.0.retain(|_, paid| *paid > now);
            key = key.filter(|_| self.0.len() < MAX_ADDRESSES);
        }
        let paid = self.0.entry(key).or_insert(now);
        *paid = now.max(*paid);
        paid
    }
}

#[cfg(test)]
mod tests {
    use std::net::Ipv4Addr;

    use super::*;

    fn address(number: u32) -> IpAddr {
        Ipv4Addr::from(number).into()
    }

    #[test]
    fn a_burst_passes_and_then_a_steady_rate() {
        let (mut limiter, start) = (Limiter::default(), Instant::now());
        let mut passing = |from, at| (0..5000).filter(|_| limiter.admits(address(from), start + at)).count();
        assert_eq!(passing(1, Duration::ZERO), 1000);
        assert_eq!(passing(1, Duration::from_secs(1)), 50);
        assert_eq!(passing(2, Duration::from_secs(1)), 1000);
    }

    #[test]
    fn twenty_refusals_use_up_the_burst() {
        let (mut limiter, now) = (Limiter::default(), Instant::now());
        (0..20).for_each(|_| limiter.note_refusal(address(1), now));
        assert!(!limiter.admits(address(1), now));
    }

    #[test]
    fn forged_addresses_take_bounded_memory() {
        let (mut limiter, now) = (Limiter::default(), Instant::now());
        (0..4200).for_each(|number| limiter.note_refusal(address(number), now));
        assert_eq!(limiter.0.len(), MAX_ADDRESSES + 1);
        assert!(limiter.admits(address(9999), now + Duration::from_secs(2)));
    }
}
