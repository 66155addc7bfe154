//! How IOS-XE announces a change: by the standard notification of RFC 6470.

use linecard_sdk::{Feed, Notifications};

const NEEDED: [&str; 3] = [
    "urn:ietf:params:netconf:capability:notification:1.0",
    "urn:ietf:params:netconf:capability:interleave:1.0",
    "urn:ietf:params:xml:ns:yang:ietf-netconf-notifications",
];

/// One stream tells of every family.
pub(crate) fn feed(capabilities: &[String]) -> Option<Feed> {
    let is_offered = |uri| capabilities.iter().any(|offer| offer.split('?').next() == Some(uri));
    let changes = Notifications { source: "NETCONF".into(), names: vec!["netconf-config-change".into()] };
    NEEDED.into_iter().all(is_offered).then_some(Feed::Netconf(changes))
}
