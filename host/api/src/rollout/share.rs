//! A number of devices, or a percentage of them.

use std::borrow::Cow;

use k8s_openapi::apimachinery::pkg::util::intstr::IntOrString;
use schemars::{JsonSchema, Schema, SchemaGenerator, json_schema};
use serde::{Deserialize, Serialize};

const EXPECTED: &str = "a number of devices, or a percentage up to 100%";

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(try_from = "IntOrString", into = "IntOrString")]
pub enum Share {
    Count(u16),
    Percent(u8),
}

#[derive(Debug, thiserror::Error)]
#[error("expected {EXPECTED}")]
pub struct InvalidShare;

impl Share {
    /// A percentage is rounded down.
    pub fn of(self, devices: usize) -> usize {
        match self {
            Self::Count(count) => count.into(),
            Self::Percent(percent) => devices * usize::from(percent) / 100,
        }
    }
}

impl TryFrom<IntOrString> for Share {
    type Error = InvalidShare;

    fn try_from(written: IntOrString) -> Result<Self, InvalidShare> {
        let share = match written {
            IntOrString::Int(count) => count.try_into().ok().map(Self::Count),
            IntOrString::String(text) => {
                let digits = text.strip_suffix('%').filter(|it| it.starts_with(|first: char| first.is_ascii_digit()));
                digits.and_then(|it| it.parse().ok()).filter(|percent| *percent <= 100).map(Self::Percent)
            }
        };
        share.ok_or(InvalidShare)
    }
}

impl From<Share> for IntOrString {
    fn from(share: Share) -> Self {
        match share {
            Share::Count(count) => Self::Int(count.into()),
            Share::Percent(percent) => Self::String(format!("{percent}%")),
        }
    }
}

impl JsonSchema for Share {
    fn schema_name() -> Cow<'static, str> {
        "Share".into()
    }

    fn json_schema(_: &mut SchemaGenerator) -> Schema {
        json_schema!({"x-kubernetes-int-or-string": true, "pattern": "^(100|[0-9]{1,2})%$", "minimum": 0, "maximum": u16::MAX})
    }
}

#[cfg(test)]
mod tests {
    use serde_json::{Value, json};

    use super::*;

    #[test]
    fn a_share_is_a_count_or_a_percentage() {
        let of_30 = |written: Value| Share::deserialize(written).ok().map(|share| share.of(30));
        assert_eq!([json!(3), json!("25%"), json!("100%")].map(of_30), [Some(3), Some(7), Some(30)]);
        assert_eq!([json!(-1), json!("3"), json!("101%"), json!("+5%"), json!(1.5)].map(of_30), [None; 5]);
    }
}
