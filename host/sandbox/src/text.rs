//! Makes a stranger's words fit to show.

use linecard_intent::Scrubber;

const MAX_CHARS: usize = 4096;

/// Scrubs first, since a secret that was cut or altered would no longer be recognised.
pub(crate) fn presentable(scrubber: &Scrubber, text: &str) -> String {
    printable(&scrubber.scrub(text))
}

/// Caps the length, and takes out whatever could drive a terminal.
pub(crate) fn printable(text: &str) -> String {
    let mut chars = text.chars().filter(|&c| c != '\r').map(|c| match c {
        '\n' | '\t' => c,
        _ if c.is_control() => char::REPLACEMENT_CHARACTER,
        _ => c,
    });
    let mut shown: String = chars.by_ref().take(MAX_CHARS).collect();
    if chars.next().is_some() {
        shown.push('…');
    }
    shown
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_secret_across_the_cut_is_still_hidden() {
        let scrubber = Scrubber::default();
        scrubber.learn("opensesame");
        let shown = presentable(&scrubber, &format!("{}opensesame", "x".repeat(MAX_CHARS - 4)));
        assert!(shown.ends_with("x(sec…"), "{shown}");
    }

    #[test]
    fn escape_sequences_are_defused() {
        assert_eq!(printable("a\x1b[2Jb\r\nc"), "a\u{fffd}[2Jb\nc");
    }
}
