//! What a device's ports and peers are doing. No packet moves: what is enabled is up, until a fault takes it down.

use std::collections::BTreeSet;

use crate::Fault;

/// What every port has received. It has sent twice as much.
pub(crate) const OCTETS: u64 = 5_000_000_000;
/// What every established peer has announced.
pub(crate) const PREFIXES: u64 = 3;

#[derive(Clone)]
pub(crate) struct Wiring {
    /// Ports and peers, as the device names them.
    down: BTreeSet<String>,
    /// The local port, the system and its port.
    neighbors: Vec<[String; 3]>,
    pub(crate) boot: jiff::Timestamp,
}

impl Default for Wiring {
    fn default() -> Self {
        Self { down: BTreeSet::new(), neighbors: Vec::new(), boot: jiff::Timestamp::now() }
    }
}

impl Wiring {
    pub(crate) fn note(&mut self, fault: &Fault) {
        match fault {
            Fault::Down { name } => _ = self.down.insert(name.clone()),
            Fault::Neighbor { port, system, remote_port } => {
                self.neighbors.push([port, system, remote_port].map(Clone::clone))
            }
            Fault::PowerOff => self.boot = jiff::Timestamp::now(),
            Fault::Clear => self.down.clear(),
            _ => {}
        }
    }

    pub(crate) fn is_up(&self, name: &str) -> bool {
        !self.down.contains(name)
    }

    pub(crate) fn neighbors(&self) -> impl Iterator<Item = &[String; 3]> {
        self.neighbors.iter().filter(|[port, ..]| self.is_up(port))
    }

    pub(crate) fn uptime(&self) -> i64 {
        jiff::Timestamp::now().duration_since(self.boot).as_secs()
    }
}
