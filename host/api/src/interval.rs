//! Lengths of time, written as Kubernetes writes them.

use std::borrow::Cow;
use std::ops::RangeInclusive;
use std::time::Duration;

use schemars::{JsonSchema, Schema, SchemaGenerator, json_schema};
use serde::{Deserialize, Serialize};

const ALLOWED: RangeInclusive<Duration> = Duration::from_secs(1)..=Duration::from_hours(720);
const EXPECTED: &str = "a duration from 1s to 720h, such as 30s, 5m or 1h30m";

/// A length of time that keeps its spelling, so that a copy of a spec equals the original.
#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(try_from = "String", into = "String")]
pub struct Interval {
    text: String,
    length: Duration,
}

#[derive(Debug, PartialEq, Eq, thiserror::Error)]
#[error("{0:?} is not {EXPECTED}")]
pub struct InvalidInterval(String);

impl Interval {
    pub fn get(&self) -> Duration {
        self.length
    }
}

impl TryFrom<String> for Interval {
    type Error = InvalidInterval;

    fn try_from(text: String) -> Result<Self, Self::Error> {
        let length = text.parse::<kube_core::Duration>().ok().filter(|it| !it.is_negative()).map(Duration::from);
        match length {
            Some(length) if ALLOWED.contains(&length) => Ok(Self { text, length }),
            _ => Err(InvalidInterval(text)),
        }
    }
}

impl std::str::FromStr for Interval {
    type Err = InvalidInterval;

    fn from_str(text: &str) -> Result<Self, InvalidInterval> {
        text.to_owned().try_into()
    }
}

impl From<Interval> for String {
    fn from(interval: Interval) -> Self {
        interval.text
    }
}

impl JsonSchema for Interval {
    fn schema_name() -> Cow<'static, str> {
        "Interval".into()
    }

    fn json_schema(_: &mut SchemaGenerator) -> Schema {
        json_schema!({
            "type": "string",
            "maxLength": 32,
            "x-kubernetes-validations": [{
                "rule": "self.matches('^([0-9]+([.][0-9]+)?(ms|s|m|h))+$') \
                         && duration(self) >= duration('1s') && duration(self) <= duration('720h')",
                "message": format!("must be {EXPECTED}"),
            }],
        })
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_durations_in_range_parse() {
        let seconds = |text: &str| Interval::try_from(text.to_owned()).ok().map(|it| it.get().as_secs());
        assert_eq!([seconds("1s"), seconds("5m"), seconds("1h30m")], [Some(1), Some(300), Some(5400)]);
        for text in ["", "5", "0s", "999ms", "-5m", "721h", "soon", "99999999999999999999999999h"] {
            assert_eq!(seconds(text), None, "{text}");
        }
    }
}
