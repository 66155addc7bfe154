//! The provider instances of one run, started as they are needed.

use std::collections::HashMap;
use std::collections::hash_map::Entry;

use linecard_intent::{Failure, FailureKind, Scrubber};
use linecard_sandbox::{CallError, Instance, Link, ProviderError};

use crate::Provider;

pub(crate) struct Crew {
    link: Option<Link>,
    scrubber: Scrubber,
    instances: HashMap<(String, String), Instance>,
}

impl Crew {
    pub(crate) fn new(link: Option<Link>, scrubber: Scrubber) -> Self {
        Self { link, scrubber, instances: HashMap::new() }
    }

    pub(crate) async fn instance(&mut self, provider: &Provider) -> Result<&mut Instance, CallError> {
        Ok(match self.instances.entry((provider.name().to_owned(), provider.digest().to_owned())) {
            Entry::Occupied(entry) => entry.into_mut(),
            Entry::Vacant(entry) => {
                let (scrubber, link) = (self.scrubber.clone(), self.link.clone());
                entry.insert(provider.component().instantiate(provider.terms(), scrubber, link).await?)
            }
        })
    }
}

/// Calls one function of a provider, starting it first if need be.
macro_rules! call {
    ($crew:expr, $provider:expr, $function:ident($($argument:expr),*)) => {
        match $crew.instance($provider).await {
            Ok(instance) => instance.$function($($argument),*).await,
            Err(error) => Err(error),
        }
    };
}
pub(crate) use call;

pub(crate) fn is_busy(error: &CallError) -> bool {
    matches!(error, CallError::Provider(ProviderError::Busy(_)))
}

pub(crate) fn provider_failure(provider: &Provider, error: &CallError) -> Failure {
    let blamed = |kind| Failure::new(kind, format!("provider {}: {error}", provider.name()));
    let kind = match error {
        CallError::Stopped(_) => return blamed(FailureKind::ProviderStopped),
        CallError::Provider(ProviderError::Failed(_)) => return blamed(FailureKind::ProviderFailed),
        CallError::Provider(ProviderError::InvalidIntent { .. }) => FailureKind::InvalidIntent,
        CallError::Provider(ProviderError::Unsupported(_)) => FailureKind::Unsupported,
        CallError::Provider(ProviderError::Refused(_)) => FailureKind::Refused,
        CallError::Provider(ProviderError::Busy(_)) => FailureKind::Busy,
        CallError::Provider(ProviderError::Unreachable(_)) => FailureKind::Unreachable,
    };
    Failure::new(kind, error)
}
