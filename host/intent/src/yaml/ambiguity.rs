//! Spellings that mean one thing in YAML 1.2 and another to kubectl, which reads YAML 1.1.

const BOOLEANS: [&str; 16] =
    ["y", "Y", "yes", "Yes", "YES", "n", "N", "no", "No", "NO", "on", "On", "ON", "off", "Off", "OFF"];
const KEYWORDS: [&str; 9] = ["true", "True", "TRUE", "false", "False", "FALSE", "null", "Null", "NULL"];
/// YAML 1.1 ends a line at these too.
pub(super) const OLD_LINE_BREAKS: [char; 3] = ['\u{85}', '\u{2028}', '\u{2029}'];

/// No message quotes the text, which may be a password.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
pub enum Ambiguity {
    #[error("kubectl reads this word as a boolean, and YAML 1.2 as text; write true or false, or quote it")]
    Boolean,
    #[error("in mixed case this word is text to kubectl; write it in lower case, or quote it")]
    Keyword,
    #[error(
        "with a leading zero or an underscore, kubectl reads a number and YAML 1.2 text; write a plain number, or quote it"
    )]
    Number,
    #[error("this is read as a fraction, and not kept as it is written; quote it, or write a plain number")]
    Digits,
    #[error("kubectl lets the << below override this key, and YAML does not; put << first")]
    Merge,
    #[error("of two << in one map, kubectl lets the last win and YAML the first; write one, as <<: [*first, *second]")]
    SecondMerge,
    #[error("kubectl respells this key, as the number or boolean that it looks like; quote it")]
    Key,
    #[error("kubectl rounds a number this large; quote it")]
    Large,
    #[error("before a comma or a bracket, YAML 1.2 takes the last colon to end a key and kubectl does not; quote it")]
    Colon,
    #[error(
        "this holds U+0085, U+2028 or U+2029, which kubectl takes for a line break; remove it, or write it as \\uXXXX in double quotes"
    )]
    LineBreak,
    #[error("kubectl drops this tag and keeps the bare name; use a $secretKeyRef, or on files alone {{$env: NAME}}")]
    Environment,
}

impl Ambiguity {
    pub(super) fn of(plain: &str) -> Option<Self> {
        if BOOLEANS.contains(&plain) {
            return Some(Self::Boolean);
        }
        if !KEYWORDS.contains(&plain) && KEYWORDS.iter().any(|keyword| keyword.eq_ignore_ascii_case(plain)) {
            return Some(Self::Keyword);
        }
        let written = plain.strip_prefix(['+', '-']).unwrap_or(plain);
        if !written.starts_with(|c: char| c.is_ascii_digit() || c == '.') {
            return None;
        }
        let digits = written.replace('_', "");
        if has_radix(&digits) {
            return (digits != written).then_some(Self::Number);
        }
        let fraction = digits.parse::<f64>().ok()?;
        match digits.parse::<u64>() {
            _ if digits != written => Some(Self::Number),
            Ok(whole) if whole > i64::MAX.unsigned_abs() => Some(Self::Large),
            Ok(whole) => (whole.to_string() != written).then_some(Self::Number),
            Err(_) => (fraction.to_string() != written).then_some(Self::Digits),
        }
    }

    /// What is only ambiguous in a key. Ours keeps its spelling, and kubectl's is read as a value and printed again.
    pub(super) fn of_key(plain: &str) -> Option<Self> {
        let unsigned = plain.strip_prefix(['+', '-']).unwrap_or(plain);
        let is_respelt = has_radix(unsigned)
            || plain.starts_with('+') && unsigned.parse::<f64>().is_ok()
            || KEYWORDS.contains(&plain) && plain.starts_with(char::is_uppercase);
        is_respelt.then_some(Self::Key).or(plain.ends_with(':').then_some(Self::Colon))
    }
}

fn has_radix(digits: &str) -> bool {
    let is_in =
        |(prefix, radix)| digits.strip_prefix(prefix).is_some_and(|rest| u64::from_str_radix(rest, radix).is_ok());
    [("0x", 16), ("0o", 8), ("0b", 2)].into_iter().any(is_in)
}
