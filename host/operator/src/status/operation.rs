//! The status of a DeviceOperation.

use jiff::Timestamp;
use linecard_api::{OperationPhase, OperationStatus};

use super::{clipped, whole_seconds};

const MAX_OUTPUT_BYTES: usize = 32 << 10;
/// What follows one of these in a line may be a secret that no intent holds.
const TELLING_WORDS: [&str; 6] = ["key", "keys", "passkey", "passphrase", "password", "secret"];

pub(crate) fn status(answer: Result<String, String>, now: Timestamp) -> OperationStatus {
    let ended = OperationStatus { completed_at: whole_seconds(now), ..OperationStatus::default() };
    match answer {
        Err(why) => OperationStatus { message: Some(clipped(&why)), ..ended },
        Ok(text) => {
            let mut output: String = text.lines().map(|line| redacted(line) + "\n").collect();
            let clipped = output.len() > MAX_OUTPUT_BYTES;
            output.truncate(output.floor_char_boundary(MAX_OUTPUT_BYTES));
            OperationStatus { phase: OperationPhase::Succeeded, output: Some(output), clipped, ..ended }
        }
    }
}

fn redacted(line: &str) -> String {
    let mut kept = String::new();
    for piece in line.split_inclusive(|c: char| !c.is_alphanumeric()) {
        kept += piece;
        let word = piece.trim_end_matches(|c: char| !c.is_alphanumeric()).to_lowercase();
        if TELLING_WORDS.contains(&word.as_str()) && kept.len() < line.len() {
            return kept.trim_end().to_owned() + " (redacted)";
        }
    }
    kept
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::fixtures::NOW;

    #[test]
    fn what_follows_a_telling_word_is_cut_and_so_is_a_long_answer() {
        let shown = |text: &str| status(Ok(text.to_owned()), NOW);
        let output = shown("a monkey is up\n  \"auth_key\": \"abc\"\nPassword: 7 abc").output.unwrap();
        assert_eq!(output, "a monkey is up\n  \"auth_key\" (redacted)\nPassword: (redacted)\n");
        let long = shown(&"é".repeat(MAX_OUTPUT_BYTES));
        assert_eq!((long.clipped, long.output.unwrap().len()), (true, MAX_OUTPUT_BYTES));
    }
}
