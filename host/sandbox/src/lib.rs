//! Runs provider components under budgets. This is the only crate that knows wasmtime.
//!
//! A [`Sandbox`] loads bytes as a [`Component`], once. Each run of a device makes an [`Instance`] of
//! it, whose requests pass a gate and then go over a [`Link`]. Nothing that a provider says or does is
//! trusted, whether it is bundled or not.

mod bindings;
pub mod boot;
mod cache;
mod clock;
mod component;
mod description;
mod device;
mod digest;
mod document;
mod error;
mod feed;
mod host;
mod inspect;
mod instance;
mod lift;
mod link;
pub mod live;
mod login;
mod lower;
mod sandbox;
pub mod source;
mod terms;
mod text;

pub use component::Component;
pub use description::{Description, Exports, Family, Role};
pub use device::{Abilities, Details, Device, Facts, Verdict};
pub use digest::digest;
pub use error::{CallError, LoadError, ProviderError, StartError, StopReason};
pub use feed::Feed;
pub use inspect::MAX_COMPONENT_BYTES;
pub use instance::Instance;
pub use linecard_transport::Transport;
pub use link::{Divergence, Link, Reads, Recorder, Recording, RecordingError, Replay};
pub use sandbox::Sandbox;
pub use terms::{Budget, Terms};
