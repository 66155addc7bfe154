//! One module for each subcommand.

pub(crate) mod agent;
pub(crate) mod apply;
pub(crate) mod completion;
pub(crate) mod dhcp;
pub(crate) mod fabric;
pub(crate) mod import;
pub(crate) mod inventory;
pub(crate) mod operate;
pub(crate) mod operator;
pub(crate) mod plan;
pub(crate) mod provider;
pub(crate) mod render;
pub(crate) mod schema;
pub(crate) mod snapshot;
pub(crate) mod sync;
pub(crate) mod validate;

/// The exit statuses of `kubectl diff`.
#[derive(Clone, Copy)]
pub(crate) enum Exit {
    Success = 0,
    Differences = 1,
    Error = 2,
}
