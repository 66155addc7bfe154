//! The gate for a stream, which the host opens later on a provider's word.

use linecard_transport::Transport;
use linecard_transport::netconf::Notifications;

use super::Host;
use crate::bindings::watch;
use crate::{Feed, StopReason};

/// A feed is kept for as long as its session.
const MAX_FEED_BYTES: usize = 64 << 10;

impl Host {
    pub(crate) fn admit_feed(&self, feed: watch::Feed) -> Result<Feed, StopReason> {
        let (transport, feed) = match feed {
            watch::Feed::Netconf(watch::Notifications { source, names }) => {
                (Transport::Netconf, Feed::Netconf(Notifications { stream: source, names }))
            }
            watch::Feed::Gnmi(query) => (Transport::Gnmi, Feed::Gnmi(self.admit_query(query)?)),
        };
        if format!("{feed:?}").len() > MAX_FEED_BYTES {
            return Err(StopReason::ResultTooLarge(MAX_FEED_BYTES));
        }
        self.ensure_own(transport).map(|()| feed)
    }
}
