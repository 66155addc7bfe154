//! What keeps the servers from starting.

use std::net::SocketAddr;
use std::path::PathBuf;

#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    #[error("cannot serve first boot over HTTP on {0}: {1}")]
    Http(SocketAddr, std::io::Error),
    #[error("cannot serve first boot over TFTP on {0}: {1}")]
    Tftp(SocketAddr, async_tftp::Error),
    #[error("{flag} {}: {cause}", path.display())]
    File { flag: &'static str, path: PathBuf, cause: String },
    #[error("--tftp-listen serves only scripts, which need --provision-listen or --provision-url for the rest")]
    NoUrl,
    #[error("--provision-url must start with https:// when {0} is given")]
    NotHttps(&'static str),
}
