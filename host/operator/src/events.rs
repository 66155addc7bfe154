//! Kubernetes Events.
//!
//! kube's `Recorder` folds events with one reason into a series that keeps the first message, which would hide the
//! second of two families that drift. Events here are sent only on change, so each is its own object.

use jiff::Timestamp;
use k8s_openapi::api::core::v1::{Event, EventSource};
use k8s_openapi::apimachinery::pkg::apis::meta::v1::{ObjectMeta, Time};
use kube::{Api, Resource};
use linecard_api::{Object, Spec, names};

use crate::cluster::Cluster;
use crate::status::clipped;

const REPORTER: &str = "linecard";

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Severity {
    Normal,
    Warning,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct Notice {
    pub(crate) severity: Severity,
    pub(crate) reason: String,
    pub(crate) message: String,
}

impl Notice {
    pub(crate) fn new(severity: Severity, reason: &str, message: &str) -> Self {
        Self { severity, reason: reason.to_owned(), message: clipped(message) }
    }
}

impl Cluster {
    /// Logs each notice and sends it as an Event. Losing an Event fails nothing.
    pub(crate) async fn announce<S: Spec>(&self, object: &Object<S>, notices: impl IntoIterator<Item = Notice>) {
        // Kubernetes keeps the Events of cluster-scoped objects in the default namespace.
        let namespace = if object.kind.is_namespaced() { object.namespace() } else { "default" };
        let api = Api::<Event>::namespaced(self.client.clone(), namespace);
        for notice in notices {
            let subject = format!("{}/{}/{}", object.kind.name, object.namespace(), object.name());
            tracing::info!(object = subject, reason = notice.reason, "{}", notice.message.escape_debug());
            if let Err(error) = api.create(&Default::default(), &event(object, notice, Timestamp::now())).await {
                tracing::debug!(object = subject, "cannot send an Event: {error}");
            }
        }
    }
}

fn event<S: Spec>(object: &Object<S>, notice: Notice, now: Timestamp) -> Event {
    let name = names::suffixed(object.name(), &format!("{:x}", now.as_nanosecond()));
    Event {
        metadata: ObjectMeta { name: Some(name), ..ObjectMeta::default() },
        involved_object: object.object_ref(&object.kind),
        type_: Some(format!("{:?}", notice.severity)),
        reason: Some(notice.reason),
        message: Some(notice.message),
        count: Some(1),
        first_timestamp: Some(Time(now)),
        last_timestamp: Some(Time(now)),
        source: Some(EventSource { component: Some(REPORTER.to_owned()), host: None }),
        reporting_component: Some(REPORTER.to_owned()),
        ..Event::default()
    }
}
