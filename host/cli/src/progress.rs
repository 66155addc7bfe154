//! A progress bar on standard error, drawn only on a terminal.

use std::sync::LazyLock;
use std::time::Duration;

use indicatif::{MultiProgress, ProgressBar, ProgressFinish, ProgressStyle};

const TEMPLATE: &str = "{msg} [{bar:30}] {pos}/{len}, {elapsed}";
const TICK: Duration = Duration::from_millis(500);

static SCREEN: LazyLock<MultiProgress> = LazyLock::new(MultiProgress::new);

/// Leaves the screen when it is dropped.
pub(crate) struct Progress(ProgressBar);

impl Progress {
    pub(crate) fn new(doing: &'static str, steps: usize) -> Self {
        let style = ProgressStyle::with_template(TEMPLATE).unwrap_or_else(|_| ProgressStyle::default_bar());
        let bar = ProgressBar::new(steps as u64).with_style(style.progress_chars("=> "));
        let bar = SCREEN.add(bar.with_message(doing).with_finish(ProgressFinish::AndClear));
        if !bar.is_hidden() {
            bar.enable_steady_tick(TICK);
        }
        Self(bar)
    }

    pub(crate) fn step(&self) {
        self.0.inc(1);
    }
}

/// Takes the bar off the screen for as long as `print` takes.
pub(crate) fn set_aside<T>(print: impl FnOnce() -> T) -> T {
    SCREEN.suspend(print)
}
