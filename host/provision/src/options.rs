//! The operator's flags for first boot.

use std::net::SocketAddr;
use std::path::PathBuf;

use linecard_api::{Interval, InvalidInterval};

use crate::ServerUrl;

#[derive(Clone, Debug, clap::Args)]
#[group(id = "first-boot")]
#[command(next_help_heading = "First boot")]
pub struct Options {
    /// Serve boot scripts and day-0 configs over HTTP on this address
    #[arg(long, env = "LINECARD_PROVISION_LISTEN", value_name = "ADDR")]
    pub provision_listen: Option<SocketAddr>,
    /// Serve boot scripts over TFTP on this address
    #[arg(long, env = "LINECARD_TFTP_LISTEN", value_name = "ADDR")]
    pub tftp_listen: Option<SocketAddr>,
    /// Where switches reach --provision-listen [default: this machine's address, as each switch sees it]
    #[arg(long, env = "LINECARD_PROVISION_URL", value_name = "URL")]
    pub provision_url: Option<ServerUrl>,
    /// Serve HTTPS in place of HTTP, with this chain in PEM
    #[arg(long, env = "LINECARD_PROVISION_CERT", value_name = "FILE", requires_all = ["provision_key", "provision_listen"])]
    pub provision_cert: Option<PathBuf>,
    /// The key of --provision-cert, in PEM
    #[arg(long, env = "LINECARD_PROVISION_KEY", value_name = "FILE", requires = "provision_cert")]
    pub provision_key: Option<PathBuf>,
    /// The authorities that boot scripts trust for HTTPS, in PEM [default: the switch's own]
    #[arg(long, env = "LINECARD_PROVISION_CA", value_name = "FILE")]
    pub provision_ca: Option<PathBuf>,
    /// How long a switch has to use a token
    #[arg(long, env = "LINECARD_PROVISION_TOKEN_LIFETIME", value_name = "DURATION", default_value = "5m", value_parser = interval)]
    pub provision_token_lifetime: Interval,
}

impl Options {
    pub fn is_on(&self) -> bool {
        self.provision_listen.is_some() || self.tftp_listen.is_some()
    }
}

fn interval(text: &str) -> Result<Interval, InvalidInterval> {
    text.to_owned().try_into()
}
