use std::io;

pub type Result<T, E = Error> = std::result::Result<T, E>;

#[derive(Debug, thiserror::Error)]
pub enum Error {
    /// A device would not take a payload or a fault.
    #[error("{0}")]
    Refused(String),
    /// What was asked for cannot be built.
    #[error("{0}")]
    Invalid(String),
    #[error("{name} is neither in the tool cache nor on PATH; run `make setup`")]
    MissingTool { name: &'static str },
    #[error("{name} failed:\n{output}")]
    Tool { name: &'static str, output: String },
    #[error("could not {action}")]
    Io { action: String, source: io::Error },
}

impl Error {
    pub(crate) fn no_such_fault() -> Self {
        Self::Refused("this platform cannot fail in that way".to_owned())
    }
}

pub(crate) trait Attempt<T> {
    /// Names what was being tried, to follow "could not".
    fn attempt(self, action: impl Into<String>) -> Result<T>;
}

impl<T, E: std::error::Error + Send + Sync + 'static> Attempt<T> for Result<T, E> {
    fn attempt(self, action: impl Into<String>) -> Result<T> {
        self.map_err(|source| Error::Io { action: action.into(), source: io::Error::other(source) })
    }
}
