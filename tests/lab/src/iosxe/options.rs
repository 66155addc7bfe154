//! What kind of device to play.

use std::num::NonZeroU32;

use clap::{Parser, ValueEnum};

/// On the command line these are `--with NAME:KEY=VALUE`.
#[derive(Clone, Debug, Parser)]
#[command(no_binary_name = true, disable_help_flag = true, args_override_self = true)]
pub struct Options {
    #[arg(long, default_value = "17.15")]
    pub release: Release,
    #[arg(long, default_value = "cat9k")]
    pub model: Model,
    #[arg(long, default_value = "candidate")]
    pub datastore: Datastore,
    /// What happens to open sessions when the management path is cut
    #[arg(long, default_value = "keep")]
    pub on_cut: OnCut,
    /// The rollback timer runs this many times faster
    #[arg(long, default_value = "1")]
    pub timer_speed: NonZeroU32,
    /// Offer only NETCONF 1.0, and so no chunked framing
    #[arg(long)]
    pub old_framing: bool,
    /// Offer only the key exchange diffie-hellman-group14-sha1
    #[arg(long)]
    pub old_ssh: bool,
    /// Put the private key in the manifest, in place of the password
    #[arg(long)]
    pub key_login: bool,
    /// Listen on a second port too
    #[arg(long)]
    pub twin: bool,
}

impl Default for Options {
    fn default() -> Self {
        Self::parse_from::<_, &str>([])
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, ValueEnum)]
pub enum Release {
    #[value(name = "17.12")]
    V17_12,
    #[value(name = "17.15")]
    V17_15,
    #[value(name = "17.18")]
    V17_18,
}

impl Release {
    pub fn number(self) -> &'static str {
        match self {
            Self::V17_12 => "17.12",
            Self::V17_15 => "17.15",
            Self::V17_18 => "17.18",
        }
    }

    /// Its bit in the schema table.
    pub(super) fn bit(self) -> u8 {
        1 << self as u8
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, ValueEnum)]
pub enum Model {
    Cat9k,
    C8000v,
}

impl Model {
    /// As the schema table and the vendor's `validate --platform` spell it.
    pub fn name(self) -> &'static str {
        match self {
            Self::Cat9k => "cat9k",
            Self::C8000v => "c8000v",
        }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, ValueEnum)]
pub enum Datastore {
    /// A candidate with confirmed commit; running cannot be written
    Candidate,
    /// A candidate without confirmed commit
    CandidateWithoutTimer,
    /// No candidate, as a device is delivered
    Running,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, ValueEnum)]
pub enum OnCut {
    /// They go on working
    Keep,
    /// They hear nothing until the path is back
    Freeze,
    /// They end, which undoes a confirmed commit at once
    Drop,
}
