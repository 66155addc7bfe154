//! Where a component's bytes come from: a ConfigMap or a file, or an OCI registry.

mod artifact;
mod cosign;
mod credentials;
mod error;
mod gzip;
mod repository;

pub use cosign::PublicKey;
pub use credentials::Login;
pub use error::SourceError;
pub use gzip::{pack, unpack};
pub use repository::{Access, Pulled, Reference, Repository};

#[cfg(test)]
mod properties;
