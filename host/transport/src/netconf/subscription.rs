//! Notifications (RFC 5277), on the session that also carries requests.
//!
//! A session of their own would cost a second login, and one more of the few that a device allows.

use std::sync::{Arc, Weak};

use quick_xml::escape::escape;
use tokio::sync::{Mutex, watch};

use super::reply::Expect;
use super::{Session, xml};
use crate::Error;
use crate::ssh::connection_lost;

const NAMESPACE: &str = "urn:ietf:params:xml:ns:netconf:notification:1.0";

/// Which notifications to listen for.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Notifications {
    pub stream: String,
    /// Local names. They are matched here, since devices differ in how they filter.
    pub names: Vec<String>,
}

/// The device goes on sending until the session ends, which this does not prevent.
pub struct Subscription {
    session: Weak<Mutex<Session>>,
    arrivals: watch::Receiver<()>,
}

/// What a subscribed session has heard. No content is kept, as it may hold secrets.
pub(super) struct Inbox {
    wanted: Notifications,
    has_news: bool,
}

impl Subscription {
    pub async fn open(shared: &Arc<Mutex<Session>>, wanted: &Notifications) -> Result<Self, Error> {
        let mut session = shared.lock().await;
        if !session.hello.interleaves_notifications() {
            return Err(Error::Unsupported("the capabilities :notification and :interleave".into()));
        }
        match &mut session.inbox {
            Some(inbox) if inbox.wanted.stream == wanted.stream => inbox.wanted = wanted.clone(),
            Some(_) => return Err(Error::Unsupported("a second subscription on one session".into())),
            None => {
                let stream = escape(&wanted.stream);
                let request = format!(
                    r#"<create-subscription xmlns="{NAMESPACE}"><stream>{stream}</stream></create-subscription>"#
                );
                super::check_fragment(&request)?;
                session.inbox = Some(Inbox { wanted: wanted.clone(), has_news: false });
                session.call(&request, Expect::Ok).await.inspect_err(|_| session.inbox = None)?;
            }
        }
        Ok(Self { session: Arc::downgrade(shared), arrivals: session.arrivals()? })
    }

    /// Waits until a wanted notification has come since the last call. Several count as one.
    pub async fn next(&mut self) -> Result<(), Error> {
        while !self.take_news().await? {
            self.arrivals.changed().await.map_err(|_| connection_lost())?;
        }
        Ok(())
    }

    async fn take_news(&self) -> Result<bool, Error> {
        let shared = self.session.upgrade().ok_or_else(connection_lost)?;
        let mut session = shared.lock().await;
        session.take_in_arrivals()?;
        Ok(session.inbox.as_mut().is_some_and(|inbox| std::mem::take(&mut inbox.has_news)))
    }
}

impl Inbox {
    /// Whether `document` is a notification, and so answers no request.
    pub(super) fn files(&mut self, document: &str) -> bool {
        if xml::root_name(document).is_none_or(|name| name != "notification") {
            return false;
        }
        let walked = xml::walk(document, |ancestors, element| {
            self.has_news |= ancestors.len() == 1 && self.wanted.names.iter().any(|name| name == element.name());
        });
        // One that cannot be read may have told of a change.
        self.has_news |= walked.is_err();
        true
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn filed(document: &str) -> (bool, bool) {
        let wanted = Notifications { stream: "NETCONF".into(), names: vec!["changed".into()] };
        let mut inbox = Inbox { wanted, has_news: false };
        (inbox.files(document), inbox.has_news)
    }

    #[test]
    fn only_a_wanted_or_unreadable_notification_is_news() {
        assert_eq!(filed("<?xml version='1.0'?><n:notification><x:changed/></n:notification>"), (true, true));
        assert_eq!(filed("<notification><started><changed/></started></notification>"), (true, false));
        assert_eq!(filed("<notification><started>"), (true, true));
        assert_eq!(filed("<rpc-reply><changed/></rpc-reply>"), (false, false));
    }
}
