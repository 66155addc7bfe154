//! What stops the operator from starting, or one of its runs from finishing.

#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    #[error("cannot find a cluster: set KUBECONFIG or run in a pod: {0}")]
    NoCluster(Box<kube::Error>),
    #[error("cannot {action} {object}: {}", explain(cause))]
    Api { action: &'static str, object: String, cause: Box<kube::Error> },
    #[error("Secret {0} must hold a fingerprint key of 32 bytes under \"key\"; delete it to have a new one made")]
    FingerprintKey(String),
    #[error("cannot load providers: {0}")]
    Providers(Box<dyn std::error::Error + Send + Sync>),
    #[error("cannot listen for signals: {0}")]
    Signals(std::io::Error),
    #[error("cannot serve metrics on {0}: {1}")]
    Metrics(std::net::SocketAddr, std::io::Error),
    #[error(transparent)]
    FirstBoot(linecard_provision::Error),
    #[error("cannot push to the OTLP endpoint: {0}")]
    Otlp(Box<opentelemetry_otlp::ExporterBuildError>),
    #[error("--shard is {0}, and must be less than --shards, which is {1}")]
    NoSuchShard(u16, u16),
    #[error("Secret/{0} is not one that `linecard agent --manifests` made")]
    NotOrders(String),
    #[error("namespace {0} is not served, as the operator may not watch it")]
    Forbidden(String),
    #[error("this process no longer holds its Lease")]
    LeaseLost,
    #[error("a run crashed: {0}")]
    Crashed(tokio::task::JoinError),
}

impl Error {
    /// For `map_err`: names the request that failed.
    pub(crate) fn api(action: &'static str, kind: &str, name: &str) -> impl FnOnce(kube::Error) -> Self {
        move |cause| Self::Api { action, object: format!("{kind}/{name}"), cause: Box::new(cause) }
    }

    /// The HTTP status with which the API server refused.
    pub(crate) fn code(&self) -> Option<u16> {
        match self {
            Self::Api { cause, .. } => match cause.as_ref() {
                kube::Error::Api(status) => Some(status.code),
                _ => None,
            },
            _ => None,
        }
    }

    pub(crate) fn is_not_found(&self) -> bool {
        self.code() == Some(404)
    }

    /// The object has changed since it was read, or its name is taken.
    pub(crate) fn is_conflict(&self) -> bool {
        self.code() == Some(409)
    }

    /// Someone else got there first, which is no fault.
    pub(crate) fn is_race(&self) -> bool {
        self.is_not_found() || self.is_conflict()
    }
}

fn explain(error: &kube::Error) -> String {
    match error {
        kube::Error::Api(status) => status.message.clone(),
        other => other.to_string(),
    }
}
