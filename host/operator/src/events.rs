//! Kubernetes Events.
//!
//! kube's `Recorder` folds events with one reason into a series that keeps the first message, which would hide the
//! second of two families that drift. Events here are sent only on change, so each is its own object.

use jiff::Timestamp;
use k8s_openapi::api::core::v1::{Event, EventSource, ObjectReference};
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
        for notice in notices {
            self.announce_about(object.object_ref(&object.kind), notice).await;
        }
    }

    pub(crate) async fn announce_about(&self, object: ObjectReference, notice: Notice) {
        let [kind, namespace, name] =
            [&object.kind, &object.namespace, &object.name].map(|it| it.as_deref().unwrap_or(""));
        let subject = format!("{kind}/{namespace}/{name}");
        tracing::info!(object = subject, reason = notice.reason, "{}", notice.message.escape_debug());
        // Kubernetes keeps the Events of cluster-scoped objects in the default namespace.
        let api =
            Api::<Event>::namespaced(self.client.clone(), if namespace.is_empty() { "default" } else { namespace });
        if let Err(error) = api.create(&Default::default(), &event(object, notice, Timestamp::now())).await {
            tracing::debug!(object = subject, "cannot send an Event: {error}");
        }
    }
}

fn event(object: ObjectReference, notice: Notice, now: Timestamp) -> Event {
    let name = names::suffixed(object.name.as_deref().unwrap_or_default(), &format!("{:x}", now.as_nanosecond()));
    Event {
        metadata: ObjectMeta { name: Some(name), ..ObjectMeta::default() },
        involved_object: object,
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
