//! Sets of VLANs.

use std::fmt;

use serde_json::Value;

const LAST: u16 = 4094;

/// A set of VLANs. It prints as `none`, `all` or merged ranges such as `10,20-29`.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Vlans([u64; 64]);

impl Default for Vlans {
    fn default() -> Self {
        Self([0; 64])
    }
}

impl Vlans {
    /// Reads `none`, `all`, or numbers and ranges between commas.
    pub fn parse(text: &str) -> Option<Self> {
        let mut vlans = Self::default();
        vlans.add_text(text).map(|()| vlans)
    }

    /// Reads text, a number, `{from, to}`, `{ids, ranges}` or a list of those.
    pub fn from_value(value: &Value) -> Option<Self> {
        let mut vlans = Self::default();
        vlans.add_value(value).map(|()| vlans)
    }

    /// The VLANs, in rising order.
    pub fn ids(&self) -> impl Iterator<Item = u16> {
        (1..=LAST).filter(|id| self.contains(*id))
    }

    /// Whether the set holds this VLAN.
    pub fn contains(&self, id: u16) -> bool {
        self.0.get(usize::from(id / 64)).is_some_and(|word| word >> (id % 64) & 1 == 1)
    }

    /// Whether it holds no VLAN.
    pub fn is_empty(&self) -> bool {
        *self == Self::default()
    }

    /// The VLANs of this set that `other` lacks.
    pub fn without(mut self, other: &Self) -> Self {
        self.0.iter_mut().zip(other.0).for_each(|(word, theirs)| *word &= !theirs);
        self
    }

    /// The VLANs of either set.
    pub fn with(mut self, other: &Self) -> Self {
        self.0.iter_mut().zip(other.0).for_each(|(word, theirs)| *word |= theirs);
        self
    }

    /// The set as merged ranges, such as `10` and `20-29`.
    pub fn ranges(&self) -> Vec<String> {
        let ids: Vec<u16> = self.ids().collect();
        let spell = |run: &[u16]| match run {
            [first, .., last] => format!("{first}-{last}"),
            _ => run.iter().map(u16::to_string).collect(),
        };
        ids.chunk_by(|id, next| id + 1 == *next).map(spell).collect()
    }

    fn add_value(&mut self, value: &Value) -> Option<()> {
        match value {
            Value::String(text) => self.add_text(text),
            Value::Array(items) => items.iter().try_for_each(|item| self.add_value(item)),
            Value::Object(range) if range.len() == 2 && range.contains_key("from") => {
                self.add(range.get("from")?.as_u64()?, range.get("to")?.as_u64()?)
            }
            Value::Object(parts) => parts.iter().try_for_each(|(name, part)| {
                matches!(name.as_str(), "ids" | "ranges").then(|| self.add_value(part))?
            }),
            _ => self.add(value.as_u64()?, value.as_u64()?),
        }
    }

    fn add_text(&mut self, text: &str) -> Option<()> {
        match text.trim() {
            "none" | "" => Some(()),
            "all" => self.add(1, LAST.into()),
            ranges => ranges.split(',').try_for_each(|range| {
                let (first, last) = range.split_once('-').unwrap_or((range, range));
                self.add(first.trim().parse().ok()?, last.trim().parse().ok()?)
            }),
        }
    }

    fn add(&mut self, first: u64, last: u64) -> Option<()> {
        if first < 1 || first > last || last > LAST.into() {
            return None;
        }
        for id in first..=last {
            *self.0.get_mut(usize::try_from(id / 64).ok()?)? |= 1 << (id % 64);
        }
        Some(())
    }
}

impl fmt::Display for Vlans {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.0.iter().map(|word| word.count_ones()).sum::<u32>() {
            0 => f.write_str("none"),
            count if count == u32::from(LAST) => f.write_str("all"),
            _ => f.write_str(&self.ranges().join(",")),
        }
    }
}
