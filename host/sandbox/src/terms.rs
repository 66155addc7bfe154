//! What an administrator allows a provider.

use std::collections::BTreeSet;
use std::time::Duration;

const KIB: usize = 1024;
const MIB: usize = 1024 * KIB;

/// The most that one call may use. Memory alone carries over between the calls of an instance.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Budget {
    /// Time on a processor, so a busy host does not use it up.
    pub cpu_time: Duration,
    /// Includes waiting for the device.
    pub wall_time: Duration,
    /// All of the instance's memories and tables together.
    pub memory_bytes: usize,
    /// Requests to the device.
    pub requests: usize,
    /// Those requests and their replies together.
    pub traffic_bytes: usize,
    /// The `log` import, standard output and standard error together.
    pub log_bytes: usize,
    /// The call's result, and likewise the arguments of each import that it calls.
    pub result_bytes: usize,
}

impl Default for Budget {
    fn default() -> Self {
        Self {
            cpu_time: Duration::from_secs(10),
            // Above the default deadline of one request, which names a slow device as the cause.
            wall_time: Duration::from_secs(900),
            memory_bytes: 256 * MIB,
            requests: 10_000,
            traffic_bytes: 256 * MIB,
            log_bytes: 256 * KIB,
            result_bytes: 32 * MIB,
        }
    }
}

#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub struct Terms {
    pub budget: Budget,
    /// Requests that count as reads. One has effect only if the component also asks for it.
    pub grants: BTreeSet<String>,
}
