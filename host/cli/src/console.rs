//! All that the CLI prints. A reader that goes away must not stop an apply half-way, so a failed write is
//! only noted.

use std::io::{self, ErrorKind, Write};
use std::sync::OnceLock;

static FIRST_FAILURE: OnceLock<io::Error> = OnceLock::new();

/// Prints a result, and a newline.
pub(crate) fn say(text: &str) {
    if let Err(error) = writeln!(io::stdout().lock(), "{}", printable(text)) {
        FIRST_FAILURE.get_or_init(|| error);
    }
}

/// Prints an error or a warning, and a newline.
pub(crate) fn complain(text: &str) {
    // There is nowhere left to tell of a failure.
    let _ = writeln!(io::stderr().lock(), "{}", printable(text));
}

/// Fails if output was lost for any reason but a closed pipe.
pub(crate) fn finish() -> anyhow::Result<()> {
    match FIRST_FAILURE.get() {
        Some(error) if error.kind() != ErrorKind::BrokenPipe => anyhow::bail!("cannot write the output: {error}"),
        _ => Ok(()),
    }
}

/// `1 device`, `2 devices`.
pub(crate) fn counted(count: usize, noun: &str) -> String {
    format!("{count} {noun}{}", if count == 1 { "" } else { "s" })
}

/// What a device or a file says must not drive the terminal.
fn printable(text: &str) -> String {
    let mut shown = String::with_capacity(text.len());
    for character in text.chars() {
        match character {
            '\n' | '\t' => shown.push(character),
            _ if character.is_control() => shown.extend(character.escape_default()),
            _ => shown.push(character),
        }
    }
    shown
}
