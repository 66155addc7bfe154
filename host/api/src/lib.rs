//! Linecard's Kubernetes resource types, and the source of `crds/`.
//!
//! Every kind is an [`Object`] of some [`Spec`], and carries its [`Kind`] at run time, so one type and one
//! controller serve a native kind and its compatible twins. Doc comments on specs and statuses become the
//! descriptions in the CRDs; `UPDATE_CRDS=1 cargo test -p linecard-api` writes those anew.

mod bundle;
mod config;
mod config_status;
mod crd;
mod device;
pub mod fabric;
mod history;
mod interval;
mod kind;
mod layers;
mod ledger;
mod live;
mod model_source;
pub mod names;
mod object;
mod operation;
mod packed;
mod provider;
mod provisioning;
mod rollout;
mod selector;
mod source;
mod tls;
mod typed;

pub use bundle::{BundleSpec, BundleStatus, BundleTemplate, ConfigBundle};
pub use config::{Aim, AnyDevice, ConfigSpec, DeletionPolicy, DeviceConfig, DriftPolicy, Model};
pub use config_status::{ConfigStatus, DriftedLeaf, FamilyStatus, Phase, TransportFallback};
pub use device::{Device, DevicePhase, DeviceSpec, DeviceStatus, Facts, Hold, Ssh, Timeouts};
pub use history::{ApplyLog, ApplyLogSpec, ApplyRecord, ApplyResult, ConfigRevision, RevisionSpec};
pub use interval::{Interval, InvalidInterval};
pub use kind::{GROUP, Kind, Role, VERSION};
pub use layers::{
    ConfigDefaults, ConfigTemplate, DefaultsSpec, DeviceGroupConfig, DeviceGroupSpec, InlineSource,
    InterfaceGroupConfig, InterfaceGroupSpec, TemplateLanguage, TemplateSpec,
};
pub use ledger::{DeviceLedger, DeviceLedgerChunk, LedgerChunkSpec, LedgerSpec};
pub use live::{LiveState, NeighborStatus, PortStatus, StatePolling};
pub use model_source::ModelSource;
pub use object::{NoStatus, Object, Part, Spec, Unreadable, controller_in};
pub use operation::{DeviceOperation, OperationPhase, OperationSpec, OperationStatus};
pub use packed::PackedDocument;
pub use provider::{
    Budgets, ConfigMapSource, HeldChange, OciSource, PreviewedDevice, Promotion, Provider, ProviderPhase,
    ProviderSource, ProviderSpec, ProviderStatus, ProviderVersion, PullSecret,
};
pub use provisioning::{
    BootStep, Checksum, DayZero, Image, ImageUrl, InvalidValue, KeyRef, Provisioning, ProvisioningFailure,
    ProvisioningPhase, ProvisioningStatus, Serial, Subnet, TokenRecord,
};
pub use rollout::{
    Approval, Calendar, Canaries, DeviceRollout, DeviceRolloutPhase, Flight, OnFailure, RolloutMemory, RolloutPhase,
    RolloutPolicy, RolloutSpec, RolloutStage, RolloutStatus, Share, Turn, TurnOutcome, UnknownTimeZone, WaveId, Window,
};
pub use selector::{Operator, Requirement, Selector};
pub use source::{ConfigMapRef, Document, Reference, Source, TemplateRef};
pub use tls::{Authorities, AuthoritiesRef, Tls};
pub use typed::SETTINGS;

fn is_default<T: Default + PartialEq>(value: &T) -> bool {
    *value == T::default()
}
