//! Why a component's bytes could not be had.

use std::error::Error;

use oci_client::errors::{DigestError, OciDistributionError as Oci, OciErrorCode};

use crate::LoadError;
use crate::error::size;
use crate::text::printable;

/// No message holds a credential. The caller adds which source it was.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub enum SourceError {
    #[error("the {what} is larger than the limit of {}", size(*.limit))]
    Oversized { what: &'static str, limit: usize },
    #[error("the gzip data is damaged or cut short: {0}")]
    Gzip(String),
    #[error("{0:?} is not an OCI reference, which reads as REGISTRY/NAME:TAG or REGISTRY/NAME@sha256:DIGEST")]
    BadReference(String),
    #[error("the registry credentials cannot be used: {0}")]
    BadCredentials(String),
    #[error("the registry's CA cannot be used: {0}")]
    BadCa(String),
    #[error("the cosign key cannot be used: {0}")]
    BadKey(&'static str),
    #[error("the registry cannot be reached: {0}")]
    Unreachable(String),
    #[error("the registry refused access; check the credentials, and that the repository exists")]
    Unauthorized,
    #[error("the registry has no such repository, tag or digest")]
    NotFound,
    #[error("the registry failed: {0}")]
    Registry(String),
    #[error("this is not a WebAssembly artifact: {0}")]
    NotAnArtifact(String),
    #[error("the registry sent content with the digest {found}, not {expected}")]
    WrongDigest { expected: String, found: String },
    #[error("{digest} has no cosign signature")]
    Unsigned { digest: String },
    #[error("no cosign signature of {digest} was made for it with this key")]
    WrongSignature { digest: String },
    #[error(transparent)]
    Load(#[from] LoadError),
}

impl SourceError {
    /// A fixed word for a condition's reason or a metric's label.
    pub fn reason(&self) -> &'static str {
        match self {
            Self::Oversized { .. } => "Oversized",
            Self::Gzip(_) => "Truncated",
            Self::BadReference(_) => "BadReference",
            Self::BadCredentials(_) => "BadCredentials",
            Self::BadCa(_) => "BadCa",
            Self::BadKey(_) => "BadKey",
            Self::Unreachable(_) => "RegistryUnreachable",
            Self::Unauthorized => "Unauthorized",
            Self::NotFound => "NotFound",
            Self::Registry(_) => "RegistryError",
            Self::NotAnArtifact(_) => "NotAnArtifact",
            Self::WrongDigest { .. } => "WrongDigest",
            Self::Unsigned { .. } => "Unsigned",
            Self::WrongSignature { .. } => "WrongSignature",
            Self::Load(error) => error.reason(),
        }
    }

    pub(super) fn of(error: Oci) -> Self {
        match error {
            Oci::RequestError(error) => Self::Unreachable(innermost(&error.without_url())),
            Oci::AuthenticationFailure(_) | Oci::UnauthorizedError { .. } => Self::Unauthorized,
            Oci::ServerError { code: 401 | 403, .. } => Self::Unauthorized,
            Oci::ServerError { code: 404, .. } | Oci::ImageManifestNotFoundError(_) => Self::NotFound,
            // Not the URL: after a redirect to blob storage it carries a token.
            Oci::ServerError { code, message, .. } => Self::Registry(printable(&format!("HTTP {code}: {message}"))),
            Oci::RegistryError { envelope, .. } => match envelope.errors.first().map(|error| &error.code) {
                Some(OciErrorCode::Denied | OciErrorCode::Unauthorized) => Self::Unauthorized,
                Some(OciErrorCode::ManifestUnknown | OciErrorCode::NameUnknown | OciErrorCode::NotFound) => {
                    Self::NotFound
                }
                _ => Self::Registry(printable(&envelope.to_string())),
            },
            Oci::DigestError(DigestError::VerificationError { expected, actual }) => {
                Self::WrongDigest { expected: printable(&expected), found: printable(&actual) }
            }
            other => Self::Registry(printable(&other.to_string())),
        }
    }
}

/// The outer layers of an HTTP client's error only say that a request failed.
pub(super) fn innermost(error: &dyn Error) -> String {
    error.source().map_or_else(|| printable(&error.to_string()), innermost)
}
