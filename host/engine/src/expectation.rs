//! Which switch a job is meant for.

use jiff::Timestamp;
use linecard_intent::{Failure, FailureKind, Ledger};
use serde::{Deserialize, Serialize};

#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct Expectation {
    pub serial: String,
    /// When it last went through first boot, if it has.
    pub provisioned_at: Option<Timestamp>,
}

impl Expectation {
    /// A switch that has booted blank since the ledger was written has another host key, and none of the intent.
    pub(crate) fn renew(&self, ledger: &mut Ledger) {
        if self.provisioned_at.is_some() && self.provisioned_at != ledger.provisioned_at {
            ledger.replace_device();
            (ledger.host_key, ledger.serial, ledger.provisioned_at) = (None, None, self.provisioned_at);
        }
    }

    pub(crate) fn check(&self, found: Option<&str>) -> Result<(), Failure> {
        let found = match found {
            Some(serial) if serial.eq_ignore_ascii_case(&self.serial) => return Ok(()),
            Some(serial) => format!("has the serial number {serial:.64}"),
            None => "tells no serial number".to_owned(),
        };
        let message =
            format!("the device {found} and spec.provisioning.serial is {}, so it is not written", self.serial);
        Err(Failure::new(FailureKind::WrongSerial, message))
    }
}
