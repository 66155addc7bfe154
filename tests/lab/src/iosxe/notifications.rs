//! The stream `NETCONF` of RFC 5277, with the events of RFC 6470 that tell of changes and new sessions.

use std::sync::Arc;

use jiff::Timestamp;

use super::state::State;
use crate::netconf::{ErrorTag, RpcError, SessionId};
use crate::yang::Node;

pub(super) const NOTIFICATION: &str = "urn:ietf:params:xml:ns:netconf:notification:1.0";
pub(super) const EVENTS: &str = "urn:ietf:params:xml:ns:yang:ietf-netconf-notifications";

impl State {
    pub(super) fn subscribe(&mut self, session: SessionId, request: &Node) -> Result<(), RpcError> {
        if let Some(extra) = request.children.iter().find(|child| child.name != "stream") {
            return Err(RpcError::unsupported(&format!("a subscription with {}", extra.name)));
        }
        if let Some(stream) = request.text_at("stream").filter(|stream| stream.trim() != "NETCONF") {
            return Err(RpcError::new(ErrorTag::InvalidValue, format!("there is no stream \"{stream}\"")));
        }
        match self.connections.get_mut(&session).map(|connection| &mut connection.outbox) {
            Some(outbox @ None) => *outbox = Some(Vec::new()),
            _ => return Err(RpcError::new(ErrorTag::InUse, "this session has a subscription already")),
        }
        Ok(())
    }

    /// Whoever made the change, and by whatever means.
    pub(super) fn announce_change(&mut self) {
        if !Arc::ptr_eq(&self.announced, &self.stores.running) {
            if self.announced != self.stores.running {
                let by = Node::new(EVENTS, "changed-by").with_leaf("server", "");
                self.announce(Node::new(EVENTS, "netconf-config-change").with(by).with_leaf("datastore", "running"));
            }
            self.announced = self.stores.running.clone();
        }
    }

    pub(super) fn announce_session(&mut self, session: SessionId) {
        let user = self.connections.get(&session).map_or("", |connection| &connection.user);
        let event = Node::new(EVENTS, "netconf-session-start").with_leaf("username", user);
        self.announce(event.with_leaf("session-id", session));
    }

    fn announce(&mut self, event: Node) {
        let notification = Node::new(NOTIFICATION, "notification").with_leaf("eventTime", Timestamp::now()).with(event);
        let outboxes = self.connections.values_mut().filter_map(|connection| connection.outbox.as_mut());
        outboxes.for_each(|outbox| outbox.push(notification.clone()));
    }

    pub(super) fn has_notifications(&self, session: SessionId) -> bool {
        self.connections.get(&session).and_then(|it| it.outbox.as_ref()).is_some_and(|outbox| !outbox.is_empty())
    }

    pub(super) fn take_notifications(&mut self, session: SessionId) -> Vec<Node> {
        self.connections.get_mut(&session).and_then(|it| it.outbox.as_mut()).map(std::mem::take).unwrap_or_default()
    }
}
