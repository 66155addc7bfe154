//! The stream that a provider asks the host to hold.

use linecard_transport::gnmi::Query;
use linecard_transport::netconf::Notifications;

/// Where a device announces changes. It has passed the gate, as a read.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Feed {
    Netconf(Notifications),
    Gnmi(Query),
}
