//! The address of a leaf inside a family's document.

use std::fmt::{self, Write as _};
use std::str::{Chars, FromStr};

use serde::de::{self, Deserializer};
use serde::{Deserialize, Serialize};
use serde_json::Value;
use smol_str::SmolStr;

use crate::vault::Fingerprint;

/// The value of one key of a list entry.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize)]
#[serde(untagged)]
pub enum Key {
    Number(i64),
    Text(SmolStr),
    /// A key that is a secret, such as an SNMP community. Providers never see this form.
    Sealed(Fingerprint),
}

impl Key {
    /// Reads a key from a document. Only text and whole numbers can be keys.
    pub fn from_value(value: &Value) -> Option<Self> {
        match value {
            Value::String(text) => Some(Self::Text(text.into())),
            Value::Number(number) => number.as_i64().map(Self::Number),
            _ => Fingerprint::from_value(value).map(Self::Sealed),
        }
    }

    pub fn to_value(&self) -> Value {
        match self {
            Self::Number(number) => (*number).into(),
            Self::Text(text) => text.as_str().into(),
            Self::Sealed(fingerprint) => fingerprint.to_value(),
        }
    }
}

/// The derived one tries each variant on a copy, and words an error for each that does not fit.
impl<'de> Deserialize<'de> for Key {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        Self::from_value(&Value::deserialize(deserializer)?)
            .ok_or_else(|| de::Error::custom("a key is text, a whole number or a sealed secret"))
    }
}

/// A member of an object and, when that member is a keyed list, one entry of it.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
pub struct Step {
    pub name: SmolStr,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub keys: Vec<(SmolStr, Key)>,
}

impl Step {
    pub fn member(name: impl Into<SmolStr>) -> Self {
        Self { name: name.into(), keys: Vec::new() }
    }
}

/// Paths sort so that everything inside an entry directly follows that entry.
///
/// A run copies every leaf's path many times, so short names are held inline.
#[derive(Clone, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
pub struct Path(pub Vec<Step>);

impl Path {
    pub fn join(&self, step: Step) -> Self {
        let mut steps = Vec::with_capacity(self.0.len() + 1);
        steps.extend_from_slice(&self.0);
        steps.push(step);
        Self(steps)
    }

    /// Whether this is the existence of a list entry, rather than a value.
    pub fn is_entry(&self) -> bool {
        self.0.last().is_some_and(|step| !step.keys.is_empty())
    }

    /// Whether `other` is this path or lies inside it.
    pub fn contains(&self, other: &Self) -> bool {
        other.0.starts_with(&self.0)
    }

    /// The list entries that this path lies inside, outermost first.
    pub fn enclosing_entries(&self) -> impl Iterator<Item = Self> {
        (1..self.0.len())
            .filter(|&length| !self.0[length - 1].keys.is_empty())
            .map(|length| Self(self.0[..length].to_vec()))
    }

    /// Whether this path, as a person typed it, and `leaf` lie on one branch. A step that gives
    /// fewer keys stands for every entry that has those, and `100` matches `"100"`.
    pub fn overlaps(&self, leaf: &Self) -> bool {
        self.0.iter().zip(&leaf.0).all(|(typed, actual)| {
            let has = |(name, key): &(SmolStr, Key)| {
                actual.keys.iter().any(|(other_name, other)| name == other_name && same_text(key, other))
            };
            typed.name == actual.name && (actual.keys.is_empty() || typed.keys.iter().all(has))
        })
    }
}

fn same_text(left: &Key, right: &Key) -> bool {
    match (left, right) {
        (Key::Number(number), Key::Text(text)) | (Key::Text(text), Key::Number(number)) => number.to_string() == *text,
        _ => left == right,
    }
}

impl fmt::Display for Key {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Number(number) => write!(f, "{number}"),
            Self::Sealed(fingerprint) => write!(f, "{fingerprint}"),
            Self::Text(text) => text.chars().try_for_each(|c| match c {
                ']' | '\\' => write!(f, "\\{c}"),
                _ if c.is_control() => write!(f, "{}", c.escape_default()),
                _ => f.write_char(c),
            }),
        }
    }
}

/// Reads as `vlans[id=100].name`.
impl fmt::Display for Path {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        for (index, step) in self.0.iter().enumerate() {
            if index > 0 {
                f.write_char('.')?;
            }
            write!(f, "{}", step.name.escape_debug())?;
            for (name, key) in &step.keys {
                write!(f, "[{}={key}]", name.escape_debug())?;
            }
        }
        Ok(())
    }
}

#[derive(Debug, PartialEq, Eq, thiserror::Error)]
#[error("{0}; a path reads as family.list[key=value].leaf")]
pub struct PathSyntaxError(&'static str);

impl FromStr for Path {
    type Err = PathSyntaxError;

    fn from_str(mut text: &str) -> Result<Self, Self::Err> {
        let mut steps = Vec::new();
        loop {
            let (name, mut rest) = text.split_at(text.find(['.', '[']).unwrap_or(text.len()));
            if name.is_empty() {
                return Err(PathSyntaxError("a name is missing"));
            }
            let mut step = Step::member(name);
            while let Some(predicate) = rest.strip_prefix('[') {
                let (key, value) = predicate.split_at(predicate.find(['=', '[', ']']).unwrap_or(predicate.len()));
                let value = value.strip_prefix('=').ok_or(PathSyntaxError("a key has no value"))?;
                if key.is_empty() {
                    return Err(PathSyntaxError("a key has no name"));
                }
                let (value, after) = take_key_value(value)?;
                step.keys.push((key.into(), value));
                rest = after;
            }
            steps.push(step);
            if rest.is_empty() {
                return Ok(Self(steps));
            }
            text = rest.strip_prefix('.').ok_or(PathSyntaxError("a dot is missing after ]"))?;
        }
    }
}

fn take_key_value(text: &str) -> Result<(Key, &str), PathSyntaxError> {
    let mut value = String::new();
    let mut chars = text.chars();
    while let Some(c) = chars.next() {
        match c {
            '\\' => value.extend(take_escaped(&mut chars)),
            ']' => {
                let number = value.parse().ok().filter(|number: &i64| number.to_string() == value);
                return Ok((number.map_or(Key::Text(value.into()), Key::Number), chars.as_str()));
            }
            _ => value.push(c),
        }
    }
    Err(PathSyntaxError("a ] is missing"))
}

/// What follows a backslash: a control character as a [`Key`] prints it, or else the character itself.
fn take_escaped(chars: &mut Chars<'_>) -> Option<char> {
    let coded = chars.as_str().strip_prefix("u{").and_then(|rest| rest.split_once('}'));
    if let Some((digits, rest)) = coded
        && let Some(character) = u32::from_str_radix(digits, 16).ok().and_then(char::from_u32)
    {
        *chars = rest.chars();
        return Some(character);
    }
    chars.next().map(|c| match c {
        'n' => '\n',
        'r' => '\r',
        't' => '\t',
        _ => c,
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    fn path(text: &str) -> Path {
        text.parse().unwrap()
    }

    #[test]
    fn keys_may_hold_dots_slashes_and_brackets() {
        let text = r"prefixes[ip=2001:db8::/48][note=a.b\]c].le";
        assert_eq!(path(text).0[0].keys[1].1, Key::Text("a.b]c".into()));
        assert_eq!(path(text).to_string(), text);
    }

    #[test]
    fn a_control_character_in_a_key_is_read_as_it_is_printed() {
        assert_eq!(path(r"a[b=\t\u{1b}\\n]").0[0].keys[0].1, Key::Text("\t\u{1b}\\n".into()));
    }

    #[test]
    fn malformed_paths_are_refused() {
        for text in ["", "a..b", "a[id]", "a[id=1", "a[id=1]b", "a.", "a[=1]", "a[id].b[id=1]"] {
            assert!(text.parse::<Path>().is_err(), "{text}");
        }
    }

    #[test]
    fn a_typed_path_overlaps_its_branch_only() {
        let leaf = path("vlans[id=100].name");
        for typed in ["vlans", "vlans[id=100]", "vlans[id=100].name"] {
            assert!(path(typed).overlaps(&leaf), "{typed}");
        }
        assert!(leaf.overlaps(&path("vlans[id=100]")));
        assert!(!path("vlans[id=10]").overlaps(&leaf));
        assert!(!path("vlans[id=100].state").overlaps(&leaf));
    }
}

#[cfg(test)]
mod properties;
