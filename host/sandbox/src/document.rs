//! Parses a provider's JSON within limits on depth and on the host's memory.

use serde_json::Value;

use crate::StopReason;

/// The host walks documents recursively.
const MAX_DEPTH: usize = 100;

/// Roughly what the host allocates: `{"":0}` takes a hundred times its own length.
const OBJECT_BYTES: usize = 640;
const ARRAY_BYTES: usize = 4 * size_of::<Value>();
const ITEM_BYTES: usize = 2 * size_of::<Value>();

/// The host memory that the documents of one result may take between them.
pub(crate) struct Allowance {
    limit: usize,
    used: usize,
}

impl Allowance {
    pub(crate) fn new(limit: usize) -> Self {
        Self { limit, used: 0 }
    }

    pub(crate) fn parse(&mut self, text: &str) -> Result<Value, StopReason> {
        self.used = self.used.saturating_add(weigh(text)?);
        if self.used > self.limit {
            return Err(StopReason::ResultTooLarge(self.limit));
        }
        // The parser's messages give a position and never quote the text, which could hold a secret.
        serde_json::from_str(text).map_err(|error| StopReason::BadResult(format!("a document is not JSON: {error}")))
    }
}

fn weigh(text: &str) -> Result<usize, StopReason> {
    let (mut weight, mut depth) = (text.len(), 0_usize);
    let mut bytes = text.bytes();
    while let Some(byte) = bytes.next() {
        match byte {
            b'"' => skip_string(&mut bytes),
            b'{' | b'[' if depth == MAX_DEPTH => {
                return Err(StopReason::BadResult(format!("a document is nested more than {MAX_DEPTH} deep")));
            }
            b'{' => (weight, depth) = (weight + OBJECT_BYTES, depth + 1),
            b'[' => (weight, depth) = (weight + ARRAY_BYTES, depth + 1),
            b'}' | b']' => depth = depth.saturating_sub(1),
            b',' => weight += ITEM_BYTES,
            _ => {}
        }
    }
    Ok(weight)
}

fn skip_string(bytes: &mut impl Iterator<Item = u8>) {
    while let Some(byte) = bytes.next() {
        match byte {
            b'"' => return,
            b'\\' => _ = bytes.next(),
            _ => {}
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn nested(depth: usize) -> String {
        "[".repeat(depth) + &"]".repeat(depth)
    }

    #[test]
    fn depth_is_limited_but_brackets_in_strings_are_text() {
        let parse = |text: &str| Allowance::new(usize::MAX).parse(text);
        assert!(parse(&nested(MAX_DEPTH)).is_ok());
        assert!(parse(&format!(r#""\"{}""#, nested(MAX_DEPTH + 1))).is_ok());
        assert!(parse(&nested(MAX_DEPTH + 1)).unwrap_err().to_string().contains("nested more than 100 deep"));
    }

    #[test]
    fn short_text_that_would_swell_is_refused() {
        let text = format!("[{}0]", r#"{"":0},"#.repeat(100));
        let mut allowance = Allowance::new(100_000);
        assert!(allowance.parse(&text).is_ok());
        assert_eq!(allowance.parse(&text), Err(StopReason::ResultTooLarge(100_000)));
    }
}

#[cfg(test)]
mod properties;
