//! What kind of switch to play.

use std::num::NonZeroU32;

use clap::{Parser, ValueEnum};

/// On the command line these are `--with NAME:KEY=VALUE`.
#[derive(Clone, Debug, Parser)]
#[command(no_binary_name = true, disable_help_flag = true, args_override_self = true)]
pub struct Options {
    #[arg(long, default_value = "4.36")]
    pub release: Release,
    /// The commit timer runs this many times faster
    #[arg(long, default_value = "1")]
    pub timer_speed: NonZeroU32,
    /// Ask for a second password at `enable`
    #[arg(long)]
    pub enable_password: bool,
}

impl Default for Options {
    fn default() -> Self {
        Self::parse_from::<_, &str>([])
    }
}

/// They differ in how they show a commit timer.
#[derive(Clone, Copy, Debug, PartialEq, Eq, ValueEnum)]
pub enum Release {
    #[value(name = "4.31")]
    V4_31,
    #[value(name = "4.36")]
    V4_36,
}

impl Release {
    pub(super) fn version(self) -> &'static str {
        match self {
            Self::V4_31 => "4.31.1F",
            Self::V4_36 => "4.36.1F",
        }
    }
}
