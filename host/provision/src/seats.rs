//! How many exchanges a server has open. Each costs a socket, and the operator needs its sockets for devices too.

use std::collections::HashMap;
use std::collections::hash_map::Entry;
use std::net::IpAddr;
use std::sync::Arc;

use parking_lot::Mutex;

pub(crate) const MAX_SEATS: usize = 256;
/// One host that opens exchanges and falls silent must leave room for the switches.
const MAX_SEATS_OF_AN_ADDRESS: usize = 64;

#[derive(Clone, Default)]
pub(crate) struct Seats(Arc<Mutex<HashMap<IpAddr, usize>>>);

/// It is free again once dropped.
pub(crate) struct Seat {
    seats: Seats,
    address: IpAddr,
}

impl Seats {
    pub(crate) fn take(&self, address: IpAddr) -> Option<Seat> {
        let mut taken = self.0.lock();
        let own = taken.get(&address).copied().unwrap_or_default();
        if own >= MAX_SEATS_OF_AN_ADDRESS || taken.values().sum::<usize>() >= MAX_SEATS {
            return None;
        }
        taken.insert(address, own + 1);
        Some(Seat { seats: self.clone(), address })
    }
}

impl Seat {
    pub(crate) fn address(&self) -> IpAddr {
        self.address
    }
}

impl Drop for Seat {
    fn drop(&mut self) {
        if let Entry::Occupied(mut own) = self.seats.0.lock().entry(self.address) {
            *own.get_mut() -= 1;
            if *own.get() == 0 {
                own.remove();
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use std::net::Ipv4Addr;

    use super::*;

    #[test]
    fn an_address_gets_its_share_while_there_is_room_and_leaves_no_trace() {
        let seats = Seats::default();
        let share = |number: u32| (0..1000).filter_map(|_| seats.take(Ipv4Addr::from(number).into())).collect();
        let mut held: Vec<Vec<Seat>> = (0..5).map(share).collect();
        assert_eq!(held.iter().map(Vec::len).collect::<Vec<_>>(), [64, 64, 64, 64, 0]);
        held[0].truncate(60);
        assert_eq!(share(4).len(), 4);
        drop(held);
        assert!(seats.0.lock().is_empty());
    }
}
