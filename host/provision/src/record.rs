//! Pure: the phases of first boot, and who may move a Device between them.
//!
//! ```text
//! Pending --hello--> Provisioning --Done--> Provisioned --login--> Running
//!    ^                     `----- time-out, or a failure ----'--> Failed
//!    '---- another serial or round; from Failed, also an edit or a sync
//! ```

use std::net::IpAddr;
use std::time::Duration;

use jiff::Timestamp;
use linecard_api::ProvisioningPhase::{Failed, Pending, Provisioned, Provisioning, Running};
use linecard_api::{
    BootStep, Device, DeviceStatus, ProvisioningFailure, ProvisioningPhase, ProvisioningStatus, TokenRecord, names,
};
use linecard_engine::Expectation;
use sha2::{Digest, Sha256};

const MAX_MESSAGE: usize = 300;

/// Why a switch is given nothing.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub(crate) enum Refusal {
    #[error("the Device is being deleted, or asks for no first boot")]
    Unwanted,
    #[error("it needs an operating system, and the Device has no spec.provisioning.image")]
    NoImage,
    #[error("the Device is paused")]
    Paused,
    #[error("that address is outside spec.provisioning.subnets")]
    OutsideSubnets,
    #[error("the phase is {0:?}. If the switch has been erased, change spec.provisioning.round")]
    NotWaiting(ProvisioningPhase),
    #[error("the last attempt failed. Edit or sync the Device to allow another")]
    HasFailed,
    #[error("the day-0 config has gone to {0}")]
    ServedToAnother(IpAddr),
    #[error("it reports that it is done, and has no day-0 config")]
    NotServed,
    #[error("the token is wrong, used or out of date")]
    BadToken,
    #[error(transparent)]
    Format(#[from] NewerFormat),
}

#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("status.provisioning has format {0}, which this version of Linecard cannot read")]
pub struct NewerFormat(u32);

/// The stored record, brought up to date with the spec and the time. None without `spec.provisioning`.
pub fn current(device: &Device, now: Timestamp) -> Result<Option<ProvisioningStatus>, NewerFormat> {
    let Some(spec) = &device.spec.provisioning else { return Ok(None) };
    let record = match stored(device) {
        Some(record) if record.format > ProvisioningStatus::FORMAT => return Err(NewerFormat(record.format)),
        Some(record) if spec.serial.is(&record.serial) && spec.round == record.round => record.clone(),
        earlier => {
            // The switch that the Device already reaches needs no first boot, so a slip in the serial can be undone.
            let reached = device.status.as_ref().and_then(|status| status.facts.as_ref()?.serial.as_deref());
            let is_in_service =
                reached.is_some_and(|it| spec.serial.is(it)) && earlier.is_none_or(|it| it.round == spec.round);
            return Ok(Some(ProvisioningStatus {
                format: ProvisioningStatus::FORMAT,
                phase: if is_in_service { Running } else { Pending },
                serial: spec.serial.to_string(),
                round: spec.round,
                provisioned_at: earlier.and_then(|it| it.provisioned_at),
                ..ProvisioningStatus::default()
            }));
        }
    };
    Ok(Some(match record.phase {
        Provisioning | Provisioned if record.started_at.is_some_and(|it| now >= after(it, spec.timeout())) => {
            let message = format!("{} within the time-out", awaited(&record));
            failed(record, device, "TimedOut", message)
        }
        Failed if record.failure.as_ref().is_none_or(|it| it.edition != edition(device)) => retried(record, now),
        _ => record,
    }))
}

pub fn stored(device: &Device) -> Option<&ProvisioningStatus> {
    device.status.as_ref()?.provisioning.as_ref()
}

/// The Device's status with `record` in it.
pub fn status_with(device: &Device, record: Option<ProvisioningStatus>) -> DeviceStatus {
    let mut status = device.status.clone().unwrap_or_default();
    let provisioned_at = record.as_ref().and_then(|it| it.provisioned_at);
    if provisioned_at.is_some() && provisioned_at != stored(device).and_then(|it| it.provisioned_at) {
        // These were another switch's, or this one's before it was erased.
        (status.host_key, status.facts) = (None, None);
    }
    DeviceStatus { provisioning: record, ..status }
}

/// The one switch that the engine may read and write.
pub fn expectation(device: &Device) -> Option<Expectation> {
    let serial = device.spec.provisioning.as_ref()?.serial.to_string();
    Some(Expectation { serial, provisioned_at: stored(device).and_then(|it| it.provisioned_at) })
}

pub fn logged_in(record: ProvisioningStatus) -> ProvisioningStatus {
    ProvisioningStatus { phase: Running, step: None, served_to: None, token: None, ..record }
}

/// A request from a switch that has the Device's serial number, and comes from where it should.
pub(crate) struct Caller<'a> {
    device: &'a Device,
    spec: &'a linecard_api::Provisioning,
    record: ProvisioningStatus,
    address: IpAddr,
    now: Timestamp,
}

impl<'a> Caller<'a> {
    pub(crate) fn admit(device: &'a Device, address: IpAddr, now: Timestamp) -> Result<Self, Refusal> {
        let spec = device.spec.provisioning.as_ref().filter(|_| !device.is_terminating());
        let (spec, record) = spec.zip(current(device, now)?).ok_or(Refusal::Unwanted)?;
        if !spec.subnets.is_empty() && !spec.subnets.iter().any(|subnet| subnet.contains(address)) {
            return Err(Refusal::OutsideSubnets);
        }
        if device.spec.paused {
            return Err(Refusal::Paused);
        }
        Ok(Self { device, spec, record, address, now })
    }

    pub(crate) fn ensure_awaited(&self) -> Result<(), Refusal> {
        match (self.record.phase, self.record.served_to) {
            (Failed, _) => Err(Refusal::HasFailed),
            (phase @ (Provisioned | Running), _) => Err(Refusal::NotWaiting(phase)),
            (_, Some(first)) if first != self.address => Err(Refusal::ServedToAnother(first)),
            (Pending | Provisioning, _) => Ok(()),
        }
    }

    pub(crate) fn ensure_image(&self) -> Result<(), Refusal> {
        self.spec.image.as_ref().map(drop).ok_or(Refusal::NoImage)
    }

    /// Makes `token` the one that is valid. A switch may ask again, as it may have restarted or lost an answer.
    pub(crate) fn hello(self, token: &str, lifetime: Duration) -> Result<ProvisioningStatus, Refusal> {
        self.ensure_awaited()?;
        Ok(ProvisioningStatus {
            phase: Provisioning,
            step: self.record.step.or(Some(BootStep::Identified)),
            started_at: self.record.started_at.or(Some(self.now)),
            token: Some(TokenRecord { digest: digest(token), expires: after(self.now, lifetime), spent: false }),
            ..self.record
        })
    }

    pub(crate) fn take_config(self, token: &str) -> Result<ProvisioningStatus, Refusal> {
        let valid = self.valid(token).filter(|it| !it.spent).ok_or(Refusal::BadToken)?;
        self.ensure_awaited()?;
        Ok(ProvisioningStatus {
            step: Some(BootStep::Configuring),
            served_to: Some(self.address),
            token: Some(TokenRecord { spent: true, ..valid }),
            ..self.record
        })
    }

    pub(crate) fn report(self, token: &str, step: BootStep) -> Result<ProvisioningStatus, Refusal> {
        let valid = self.valid(token).ok_or(Refusal::BadToken)?;
        match (self.record.phase, step) {
            // The answer to the first was lost.
            (Provisioned, BootStep::Done) => Ok(self.record),
            (Provisioning, BootStep::Done) if self.record.served_to.is_none() => Err(Refusal::NotServed),
            (Provisioning, BootStep::Done) => {
                // There is no other token to be had now, and this one can still report a failure.
                let expires = after(self.now, self.spec.timeout());
                Ok(ProvisioningStatus {
                    phase: Provisioned,
                    step: Some(step),
                    provisioned_at: Some(self.now),
                    token: Some(TokenRecord { spent: true, expires, ..valid }),
                    ..self.record
                })
            }
            (Provisioning, _) => Ok(ProvisioningStatus { step: Some(step), ..self.record }),
            (phase, _) => Err(Refusal::NotWaiting(phase)),
        }
    }

    pub(crate) fn report_failure(self, token: &str, message: &str) -> Result<ProvisioningStatus, Refusal> {
        self.valid(token).ok_or(Refusal::BadToken)?;
        let shown = message.chars().map(|c| if c.is_control() { ' ' } else { c }).take(MAX_MESSAGE).collect();
        let step = self.record.step.map(|step| if step == BootStep::Done { BootStep::Configuring } else { step });
        Ok(failed(ProvisioningStatus { step, ..self.record }, self.device, "BootScriptFailed", shown))
    }

    /// Digests are compared, so the time that this takes tells nothing of the token.
    fn valid(&self, token: &str) -> Option<TokenRecord> {
        self.record.token.clone().filter(|it| it.digest == digest(token) && self.now < it.expires)
    }
}

fn failed(record: ProvisioningStatus, device: &Device, reason: &str, message: String) -> ProvisioningStatus {
    let failure = ProvisioningFailure { reason: reason.to_owned(), message, edition: edition(device) };
    ProvisioningStatus { phase: Failed, token: None, failure: Some(failure), ..record }
}

/// A switch that took its config does not boot blank again, so only the login is tried anew.
fn retried(record: ProvisioningStatus, now: Timestamp) -> ProvisioningStatus {
    let record = ProvisioningStatus { failure: None, ..record };
    match record.step {
        Some(BootStep::Done) => ProvisioningStatus { phase: Provisioned, started_at: Some(now), ..record },
        _ => ProvisioningStatus { phase: Pending, step: None, started_at: None, served_to: None, ..record },
    }
}

fn awaited(record: &ProvisioningStatus) -> String {
    match record.step {
        Some(BootStep::Done) => "the switch took its day-0 config, and no login succeeded".to_owned(),
        Some(step) => format!("the boot script did not get past {step:?}"),
        None => "the boot script did not end".to_owned(),
    }
}

fn edition(device: &Device) -> String {
    let sync = digest(device.annotation(names::SYNC_ANNOTATION).unwrap_or_default());
    format!("{}/{sync:.16}", device.metadata.generation.unwrap_or_default())
}

fn digest(text: &str) -> String {
    hex::encode(Sha256::digest(text))
}

fn after(moment: Timestamp, length: Duration) -> Timestamp {
    moment.checked_add(length).unwrap_or(Timestamp::MAX)
}

#[cfg(test)]
mod tests;
