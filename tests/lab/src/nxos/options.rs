//! What kind of device to play.

use clap::Parser;

/// On the command line these are `--with NAME:KEY=VALUE`.
#[derive(Clone, Debug, Parser)]
#[command(no_binary_name = true, disable_help_flag = true, args_override_self = true)]
pub struct Options {
    /// The release that it reports
    #[arg(long, default_value = "10.5(4)")]
    pub release: String,
    /// A class, or CLASS.PROPERTY, that this platform does not have
    #[arg(long)]
    pub without: Vec<String>,
    /// How long a login token lasts
    #[arg(long, default_value_t = 600)]
    pub token_seconds: u32,
}

impl Default for Options {
    fn default() -> Self {
        Self::parse_from::<_, &str>([])
    }
}
