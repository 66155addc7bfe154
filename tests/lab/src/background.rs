//! Devices run on threads of their own, so a test may block, or count its own tasks, without disturbing them.

use std::io;
use std::sync::LazyLock;

use tokio::runtime::{Builder, Runtime};

use crate::Result;
use crate::error::Attempt as _;

static RUNTIME: LazyLock<io::Result<Runtime>> =
    LazyLock::new(|| Builder::new_multi_thread().thread_name("lab").enable_all().build());

pub(crate) fn runtime() -> Result<&'static Runtime> {
    RUNTIME.as_ref().attempt("start the lab's threads")
}
