//! What a Provider's spec allows its component.

use std::time::Duration;

use linecard_api::{Budgets, ProviderSpec};
use linecard_engine::Provider;
use linecard_sandbox::{Budget, Component, Terms};

use crate::Fault;

/// A component on the terms of `spec`. Unless it is bundled, its schemas are checked now.
pub fn enlist(name: &str, spec: &ProviderSpec, component: Component, is_bundled: bool) -> Result<Provider, Fault> {
    let terms = terms_of(spec, &component, is_bundled);
    let provider = Provider::new(name, component, terms, spec.priority);
    let verified = provider.and_then(|it| if is_bundled { Ok(it) } else { it.verify_schemas().map(|()| it) });
    verified.map_err(|error| Fault::new("BadDescription", error))
}

/// A bundled component has the grants that it asks for.
pub fn terms_of(spec: &ProviderSpec, component: &Component, is_bundled: bool) -> Terms {
    let Budgets { cpu_milliseconds, wall_seconds, memory_mib, requests, traffic_mib, log_kib, result_mib } =
        spec.budgets;
    let default = Budget::default();
    let scaled = |count: Option<u32>, unit: usize| Some(usize::try_from(count?).ok()?.saturating_mul(unit));
    let budget = Budget {
        cpu_time: cpu_milliseconds.map_or(default.cpu_time, |time| Duration::from_millis(time.into())),
        wall_time: wall_seconds.map_or(default.wall_time, |time| Duration::from_secs(time.into())),
        memory_bytes: scaled(memory_mib, 1 << 20).unwrap_or(default.memory_bytes),
        requests: scaled(requests, 1).unwrap_or(default.requests),
        traffic_bytes: scaled(traffic_mib, 1 << 20).unwrap_or(default.traffic_bytes),
        log_bytes: scaled(log_kib, 1 << 10).unwrap_or(default.log_bytes),
        result_bytes: scaled(result_mib, 1 << 20).unwrap_or(default.result_bytes),
    };
    let asked = component.description().read_grants.iter().filter(|_| is_bundled);
    Terms { budget, grants: spec.grants.iter().chain(asked).cloned().collect() }
}
