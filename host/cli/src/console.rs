//! All that the CLI prints. A reader that goes away must not stop an apply half-way, so a failed write is
//! only noted.

use std::io::{self, ErrorKind, IsTerminal, Write};
use std::sync::OnceLock;
use std::{env, fmt};

use anstyle::{AnsiColor, Style};
use clap::ColorChoice;

use crate::progress;

static FIRST_FAILURE: OnceLock<io::Error> = OnceLock::new();
static COLOUR: OnceLock<ColorChoice> = OnceLock::new();

pub(crate) fn choose_colour(choice: ColorChoice) {
    COLOUR.get_or_init(|| choice);
}

pub(crate) fn colours(stream: &impl IsTerminal) -> bool {
    match COLOUR.get() {
        Some(ColorChoice::Always) => true,
        Some(ColorChoice::Never) => false,
        Some(ColorChoice::Auto) | None => {
            let is_declined = env::var_os("NO_COLOR").is_some_and(|value| !value.is_empty());
            stream.is_terminal() && !is_declined && env::var_os("TERM").is_none_or(|term| term != "dumb")
        }
    }
}

/// What a piece of text means to its reader. The words must say it too, as colour may be off.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) enum Tone {
    #[default]
    Plain,
    Heading,
    Good,
    Warning,
    Bad,
}

impl Tone {
    fn style(self) -> Style {
        match self {
            Self::Plain => Style::new(),
            Self::Heading => Style::new().bold(),
            Self::Good => AnsiColor::Green.on_default(),
            Self::Warning => AnsiColor::Yellow.on_default(),
            Self::Bad => AnsiColor::Red.on_default(),
        }
    }
}

/// Prints a result, and a newline.
pub(crate) fn say(text: &str) {
    say_in_tones([(Tone::Plain, text)]);
}

/// Prints the pieces of one line, and a newline.
pub(crate) fn say_in_tones(pieces: impl IntoIterator<Item = (Tone, impl fmt::Display)>) {
    let is_coloured = colours(&io::stdout());
    let painted = pieces.into_iter().map(|(tone, text)| {
        let style = if is_coloured { tone.style() } else { Style::new() };
        format!("{style}{}{style:#}", printable(&text.to_string()))
    });
    let line: String = painted.collect();
    if let Err(error) = progress::set_aside(|| writeln!(io::stdout().lock(), "{line}")) {
        FIRST_FAILURE.get_or_init(|| error);
    }
}

/// Prints an error or a warning, and a newline.
pub(crate) fn complain(text: &str) {
    // There is nowhere left to tell of a failure.
    let _ = progress::set_aside(|| writeln!(io::stderr().lock(), "{}", printable(text)));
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
