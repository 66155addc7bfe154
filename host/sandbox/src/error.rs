//! Why a component was not loaded, and why a call gave no result.

use std::time::Duration;

use linecard_intent::Path;

use crate::inspect::SUPPORTED_VERSIONS;

/// Why bytes were not accepted as a provider.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub enum LoadError {
    #[error("this is not WebAssembly")]
    NotWasm,
    #[error("this is a core WebAssembly module, not a component; `linecard provider build` makes a component of it")]
    CoreModule,
    #[error("the component is {} long, and the limit is {}", size(*.length), size(*.limit))]
    Oversized { length: usize, limit: usize },
    #[error("the component is cut short: it ends inside a section, after {length} bytes")]
    Truncated { length: usize },
    #[error("the component is not valid WebAssembly: {0}")]
    Invalid(String),
    #[error("the component was built for linecard:provider@{found}, and this host supports {SUPPORTED_VERSIONS}")]
    WitVersion { found: String },
    #[error("the component does not export linecard:provider/{0}")]
    MissingExport(&'static str),
    #[error("the component imports {0}, which this host does not provide")]
    UnknownImport(String),
    #[error("the component does not fit the interfaces that it names: {0}")]
    Mismatch(String),
    #[error("the component was stopped while describing itself: {0}")]
    Stopped(StopReason),
    #[error("the component describes itself wrongly: {0}")]
    BadDescription(String),
}

impl LoadError {
    /// A fixed word for a condition's reason or a metric's label.
    pub fn reason(&self) -> &'static str {
        match self {
            Self::NotWasm => "NotWasm",
            Self::CoreModule => "CoreModule",
            Self::Oversized { .. } => "Oversized",
            Self::Truncated { .. } => "Truncated",
            Self::Invalid(_) => "InvalidWasm",
            Self::WitVersion { .. } => "UnsupportedWitVersion",
            Self::MissingExport(_) => "MissingExport",
            Self::UnknownImport(_) => "UnknownImport",
            Self::Mismatch(_) => "InterfaceMismatch",
            Self::Stopped(_) | Self::BadDescription(_) => "BadDescription",
        }
    }
}

/// This machine cannot run components at all.
#[derive(Debug, thiserror::Error)]
#[error("the WebAssembly runtime did not start: {0}")]
pub struct StartError(pub(crate) String);

/// Why a call gave no result. All of its text is scrubbed of known secrets.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub enum CallError {
    #[error(transparent)]
    Provider(#[from] ProviderError),
    #[error("the provider was stopped ({}): {}", .0.reason(), .0)]
    Stopped(#[from] StopReason),
}

/// A failure that the provider reported.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub enum ProviderError {
    /// The path is left out of the message, because one of its keys could be a secret.
    #[error("{message}")]
    InvalidIntent { path: Path, message: String },
    #[error("{0}")]
    Unsupported(String),
    #[error("{0}")]
    Refused(String),
    #[error("{0}")]
    Busy(String),
    #[error("{0}")]
    Unreachable(String),
    #[error("{0}")]
    Failed(String),
}

/// Why the host ended a call. If it was a write, the state of the device is unknown.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub enum StopReason {
    #[error("it used more than {0:?} of CPU time in one call")]
    CpuTime(Duration),
    #[error("it took longer than {0:?} over one call")]
    WallTime(Duration),
    #[error("it wanted more than {} of memory", size(*.0))]
    Memory(usize),
    #[error("it overflowed its stack")]
    StackOverflow,
    #[error("it made more than {0} requests in one call")]
    Requests(usize),
    #[error("it exchanged more than {} with the device in one call", size(*.0))]
    Bytes(usize),
    #[error("it logged more than {} in one call", size(*.0))]
    LogFlood(usize),
    #[error("what it handed over would take more than {}", size(*.0))]
    ResultTooLarge(usize),
    #[error("its result breaks the contract: {0}")]
    BadResult(String),
    #[error("it tried to send {request} during {call}, where only reads and granted requests pass")]
    WriteOutsideApply { call: &'static str, request: String },
    #[error("it called on the device during {call}, where the device is out of reach")]
    DeviceOutOfReach { call: &'static str },
    #[error("it made a request that no provider may make: {0}")]
    ForbiddenRequest(String),
    #[error("it tried to open a file")]
    FileAccess,
    #[error("it tried to use the network")]
    NetworkAccess,
    #[error("it crashed: {0}")]
    Trap(String),
}

impl StopReason {
    /// A fixed word for a condition's reason or a metric's label.
    pub fn reason(&self) -> &'static str {
        match self {
            Self::CpuTime(_) => "CpuTime",
            Self::WallTime(_) => "WallTime",
            Self::Memory(_) => "Memory",
            Self::StackOverflow => "StackOverflow",
            Self::Requests(_) => "Requests",
            Self::Bytes(_) => "Bytes",
            Self::LogFlood(_) => "LogFlood",
            Self::ResultTooLarge(_) => "ResultTooLarge",
            Self::BadResult(_) => "BadResult",
            Self::WriteOutsideApply { .. } => "WriteOutsideApply",
            Self::DeviceOutOfReach { .. } => "DeviceOutOfReach",
            Self::ForbiddenRequest(_) => "ForbiddenRequest",
            Self::FileAccess => "FileAccess",
            Self::NetworkAccess => "NetworkAccess",
            Self::Trap(_) => "Trap",
        }
    }
}

pub(crate) fn size(bytes: usize) -> String {
    match bytes.trailing_zeros() {
        20.. => format!("{} MiB", bytes >> 20),
        10.. => format!("{} KiB", bytes >> 10),
        _ => format!("{bytes} bytes"),
    }
}
