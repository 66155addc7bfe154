//! YANG's built-in types.

use std::sync::OnceLock;

use regex::Regex;
use serde::Deserialize;

/// A union; a plain type is a union of one.
#[derive(Deserialize)]
pub(crate) struct Type(Vec<Member>);

#[derive(Default, Deserialize)]
#[serde(default)]
struct Member {
    base: String,
    /// A range or a length, such as `1..99 | 1300..1999`. Those of a decimal are given without the point.
    bounds: Option<String>,
    digits: usize,
    names: Vec<String>,
    patterns: Vec<String>,
    #[serde(skip)]
    compiled: OnceLock<Vec<Regex>>,
}

impl Type {
    pub(crate) fn canonical(&self, text: &str) -> Option<String> {
        self.0.iter().find_map(|member| member.canonical(text))
    }

    #[cfg(test)]
    pub(super) fn patterns(self) -> impl Iterator<Item = String> {
        self.0.into_iter().flat_map(|member| member.patterns)
    }
}

impl Member {
    fn canonical(&self, text: &str) -> Option<String> {
        let word = text.trim();
        let valid = match self.base.as_str() {
            "string" => return (self.allows(text.chars().count() as i128) && self.matches(text)).then(|| text.into()),
            "empty" => word.is_empty(),
            "boolean" => matches!(word, "true" | "false"),
            "enumeration" => self.names.iter().any(|name| name == word),
            "decimal64" => self.allows(scaled(word, self.digits)?),
            base => match integer_limits(base) {
                Some(limits) => {
                    let number = word.parse().ok().filter(|number| limits.contains(number) && self.allows(*number));
                    return number.map(|number| number.to_string());
                }
                None => true,
            },
        };
        valid.then(|| word.to_owned())
    }

    fn allows(&self, number: i128) -> bool {
        let bound = |text: &str| text.trim().parse::<i128>().ok();
        self.bounds.as_deref().is_none_or(|bounds| {
            bounds.split('|').any(|part| {
                let (low, high) = part.split_once("..").unwrap_or((part, part));
                bound(low).is_none_or(|low| low <= number) && bound(high).is_none_or(|high| number <= high)
            })
        })
    }

    fn matches(&self, text: &str) -> bool {
        let anchored = |pattern| Regex::new(&format!("^(?:{pattern})$")).ok();
        let compiled = self.compiled.get_or_init(|| self.patterns.iter().filter_map(anchored).collect());
        compiled.iter().all(|pattern| pattern.is_match(text))
    }
}

fn integer_limits(base: &str) -> Option<std::ops::Range<i128>> {
    let (sign, bits) = base.split_once("int")?;
    let count = 1_i128.checked_shl(bits.parse().ok()?)?;
    Some(if sign == "u" { 0..count } else { -count / 2..count / 2 })
}

/// A decimal number times ten to the power of `digits`, if that is whole.
fn scaled(text: &str, digits: usize) -> Option<i128> {
    let (whole, fraction) = text.split_once('.').unwrap_or((text, ""));
    let fraction = fraction.trim_end_matches('0');
    (!whole.is_empty() && fraction.len() <= digits).then(|| format!("{whole}{fraction:0<digits$}").parse().ok())?
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn values_are_checked_and_made_canonical() {
        let cases = [
            (r#"[{"base":"uint8"}]"#, " 007 ", Some("7")),
            (r#"[{"base":"uint8"}]"#, "256", None),
            (r#"[{"base":"int8"}]"#, "-128", Some("-128")),
            (r#"[{"base":"uint16","bounds":"1..99 | 1300"}]"#, "1300", Some("1300")),
            (r#"[{"base":"uint16","bounds":"1..99 | 1300"}]"#, "100", None),
            (r#"[{"base":"decimal64","digits":2,"bounds":"0..10000"}]"#, "99.5", Some("99.5")),
            (r#"[{"base":"decimal64","digits":2,"bounds":"0..10000"}]"#, "100.01", None),
            (r#"[{"base":"decimal64","digits":2}]"#, "1.005", None),
            (r#"[{"base":"string","bounds":"1..2"}]"#, "éé", Some("éé")),
            (r#"[{"base":"string","patterns":["a|b"]}]"#, "ab", None),
            (r#"[{"base":"uint8"},{"base":"enumeration","names":["www"]}]"#, "www", Some("www")),
            (r#"[{"base":"empty"}]"#, "false", None),
        ];
        for (declared, text, expected) in cases {
            let declared_type: Type = serde_json::from_str(declared).unwrap();
            assert_eq!(declared_type.canonical(text).as_deref(), expected, "{text:?} as {declared}");
        }
    }
}
