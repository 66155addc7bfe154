//! The types of leaves. Each gives a value one spelling, so that values compare by meaning.

mod address;
mod describe;
mod vlans;

use std::borrow::Cow;
use std::cell::OnceCell;

pub use address::{asn, interface_name, ip, ipv4, ipv4_prefix, ipv6, ipv6_prefix, mac, netmask};
use regex_lite::Regex;
use serde_json::Value;
pub use vlans::Vlans;

/// The type of a leaf.
#[derive(Clone)]
pub struct Kind(pub(crate) Shape);

#[derive(Clone)]
pub(crate) enum Shape {
    Boolean,
    /// The value for which a node exists on the device. The other is its absence.
    Flag(bool),
    Int(i64, i64),
    Decimal(f64, f64),
    Text {
        longest: usize,
        layout: Layout,
    },
    Matching {
        pattern: &'static str,
        compiled: OnceCell<Option<Regex>>,
        example: &'static str,
    },
    OneOf(Cow<'static, [&'static str]>),
    Named {
        names: &'static [(&'static str, i64)],
        min: i64,
        max: i64,
        by_name: bool,
    },
    Custom {
        what: &'static str,
        canonical: fn(&str) -> Option<Value>,
        example: &'static str,
    },
    Interface(&'static [&'static str]),
    AnyOf(Vec<Kind>),
    Many {
        item: Box<Kind>,
        ordered: bool,
    },
    Vlans {
        one_by_one: bool,
    },
}

#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Layout {
    Word,
    Line,
    Lines,
}

/// `true` or `false`, written out on the device. See [`flag`](crate::table::flag) for a node that exists or not.
pub fn boolean() -> Kind {
    Kind(Shape::Boolean)
}

/// A whole number, both ends included.
pub fn int(min: i64, max: i64) -> Kind {
    Kind(Shape::Int(min, max))
}

/// A number that may have a fraction, both ends included.
pub fn decimal(min: f64, max: f64) -> Kind {
    Kind(Shape::Decimal(min, max))
}

/// One line of text. Space around it does not count.
pub fn text(longest: usize) -> Kind {
    Kind(Shape::Text { longest, layout: Layout::Line })
}

/// Text without spaces, such as a name.
pub fn word(longest: usize) -> Kind {
    Kind(Shape::Text { longest, layout: Layout::Word })
}

/// Several lines of text. Space around it, and at the end of each line, does not count.
pub fn banner(longest: usize) -> Kind {
    Kind(Shape::Text { longest, layout: Layout::Lines })
}

/// Text that a regular expression matches from end to end.
pub fn matching(pattern: &'static str, example: &'static str) -> Kind {
    Kind(Shape::Matching { pattern, compiled: OnceCell::new(), example })
}

/// One of these words.
pub fn one_of(words: impl Into<Cow<'static, [&'static str]>>) -> Kind {
    Kind(Shape::OneOf(words.into()))
}

/// A number, some of whose values have names. The name is the usual spelling, as `tcp` is for 6.
pub fn named(names: &'static [(&'static str, i64)], min: i64, max: i64) -> Kind {
    Kind(Shape::Named { names, min, max, by_name: true })
}

/// A number, some of whose values have names. The number is the usual spelling, as 80 is for `www`.
pub fn numbered(names: &'static [(&'static str, i64)], min: i64, max: i64) -> Kind {
    Kind(Shape::Named { names, min, max, by_name: false })
}

/// Whatever `canonical` accepts, spelled as it answers. `what` completes "expected ...".
pub fn custom(what: &'static str, example: &'static str, canonical: fn(&str) -> Option<Value>) -> Kind {
    Kind(Shape::Custom { what, canonical, example })
}

/// The first of these that fits.
pub fn any_of(kinds: impl Into<Vec<Kind>>) -> Kind {
    Kind(Shape::AnyOf(kinds.into()))
}

/// A list of values whose order means nothing. It is one leaf.
pub fn set_of(item: Kind) -> Kind {
    Kind(Shape::Many { item: Box::new(item), ordered: false })
}

/// A list of values in order. It is one leaf.
pub fn sequence_of(item: Kind) -> Kind {
    Kind(Shape::Many { item: Box::new(item), ordered: true })
}

/// A set of VLANs that the device holds as text: `10,20-29`, `none` or `all`. See [`Vlans`].
pub fn vlan_set() -> Kind {
    Kind(Shape::Vlans { one_by_one: false })
}

/// A set of VLANs, spelled as in [`vlan_set`], that the device holds one VLAN at a time.
pub fn vlan_list() -> Kind {
    Kind(Shape::Vlans { one_by_one: true })
}

impl Kind {
    /// The one spelling of `value`, if it is of this kind.
    pub fn canonical(&self, value: &Value) -> Option<Value> {
        match (&self.0, value) {
            (Shape::Vlans { .. }, _) => Vlans::from_value(value).map(|vlans| vlans.to_string().into()),
            (Shape::AnyOf(kinds), _) => kinds.iter().find_map(|kind| kind.canonical(value)),
            (Shape::Many { item, .. }, Value::Array(items)) => items.iter().map(|it| item.canonical(it)).collect(),
            (Shape::Many { item, .. }, _) => Some(Value::Array(vec![item.canonical(value)?])),
            (Shape::Boolean | Shape::Flag(_), Value::Bool(_)) => Some(value.clone()),
            (Shape::Int(min, max), Value::Number(n)) => n.as_i64().filter(|n| (min..=max).contains(&n)).map(Into::into),
            (Shape::Decimal(..), Value::Number(number)) => self.parse(&number.to_string()),
            // YAML reads 65000.10 as a fraction and drops its last digit, so fractions are never text.
            (_, Value::Number(number)) => self.parse(&number.as_i64()?.to_string()),
            (_, Value::String(text)) => self.parse(text),
            _ => None,
        }
    }

    /// Reads one value from text, or one item if this is a list.
    pub fn parse(&self, text: &str) -> Option<Value> {
        let number = |min: i64, max: i64| text.parse().ok().filter(|number| (min..=max).contains(number));
        match &self.0 {
            Shape::Boolean | Shape::Flag(_) => text.parse::<bool>().ok().map(Into::into),
            Shape::Int(min, max) => number(*min, *max).map(Into::into),
            Shape::Decimal(min, max) => {
                let number = text.parse::<f64>().ok().filter(|number| (min..=max).contains(&number))?;
                Some(if number.fract() == 0.0 { (number as i64).into() } else { number.into() })
            }
            Shape::Text { longest, layout } => layout.fits(text, *longest).then(|| text.into()),
            Shape::Matching { pattern, compiled, .. } => {
                let regex = compiled.get_or_init(|| Regex::new(&format!("^(?:{pattern})$")).ok()).as_ref()?;
                (Layout::Line.fits(text, usize::MAX) && regex.is_match(text)).then(|| text.into())
            }
            Shape::OneOf(words) => words.contains(&text).then(|| text.into()),
            Shape::Named { names, min, max, by_name } => {
                let number = names.iter().find(|(name, _)| *name == text).map(|it| it.1).or(number(*min, *max))?;
                let name = names.iter().find(|(_, other)| *by_name && *other == number);
                Some(name.map_or(number.into(), |(name, _)| (*name).into()))
            }
            Shape::Custom { canonical, .. } => Layout::Line.fits(text, usize::MAX).then(|| canonical(text))?,
            Shape::Interface(types) => address::canonical_interface(types, text).map(Into::into),
            Shape::AnyOf(kinds) => kinds.iter().find_map(|kind| kind.parse(text)),
            Shape::Many { item, .. } => item.parse(text),
            Shape::Vlans { .. } => Vlans::parse(text).map(|vlans| vlans.to_string().into()),
        }
    }

    /// Whether two values mean the same.
    pub fn same(&self, left: &Value, right: &Value) -> bool {
        if left == right {
            return true;
        }
        match (&self.0, left, right) {
            (Shape::Text { .. }, Value::String(left), Value::String(right)) => {
                left.trim().lines().map(str::trim_end).eq(right.trim().lines().map(str::trim_end))
            }
            (Shape::Many { item, ordered: true }, Value::Array(left), Value::Array(right)) => {
                left.len() == right.len() && left.iter().zip(right).all(|(left, right)| item.same(left, right))
            }
            (Shape::Many { item, .. }, Value::Array(left), Value::Array(right)) => {
                let covers = |all: &[Value], some: &[Value]| {
                    some.iter().all(|one| all.contains(one) || all.iter().any(|other| item.same(one, other)))
                };
                covers(left, right) && covers(right, left)
            }
            _ => self.canonical(left).is_some_and(|left| Some(left) == self.canonical(right)),
        }
    }

    /// Whether the device holds a value of this kind as several items.
    pub fn is_many(&self) -> bool {
        matches!(self.0, Shape::Many { .. } | Shape::Vlans { one_by_one: true })
    }

    /// The items that the device holds for `value`.
    pub fn items<'v>(&self, value: &'v Value) -> Cow<'v, [Value]> {
        match (&self.0, value) {
            (Shape::Vlans { one_by_one: true }, _) => {
                Vlans::from_value(value).unwrap_or_default().ids().map(Value::from).collect()
            }
            (_, Value::Array(items)) => Cow::Borrowed(items),
            _ => Cow::Borrowed(std::slice::from_ref(value)),
        }
    }

    /// Every value of this kind, if it is a fixed set of words.
    pub fn words(&self) -> Option<&[&'static str]> {
        match &self.0 {
            Shape::OneOf(words) => Some(words),
            Shape::Many { item, .. } => item.words(),
            _ => None,
        }
    }
}

impl Layout {
    /// Control characters are refused because a device turns values into command lines.
    fn fits(self, text: &str, longest: usize) -> bool {
        let allowed = |c: char| match c {
            '\n' | '\r' | '\t' => self == Self::Lines,
            ' ' => self != Self::Word,
            '\u{fffe}' | '\u{ffff}' => false,
            _ => !c.is_control(),
        };
        !text.trim().is_empty() && text.chars().all(allowed) && text.chars().count() <= longest
    }
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;

    #[test]
    fn values_get_one_spelling() {
        let cases = [
            (int(1, 4094), json!("100"), json!(100)),
            (decimal(0.0, 100.0), json!("2.000000"), json!(2)),
            (decimal(0.0, 100.0), json!(0.25), json!(0.25)),
            (word(8), json!(1), json!("1")),
            (ipv6(), json!("2001:DB8:0::1"), json!("2001:db8::1")),
            (ipv6_prefix(), json!("2001:0DB8::/048"), json!("2001:db8::/48")),
            (mac(), json!("0000.5E00.5301"), json!("00:00:5e:00:53:01")),
            (asn(), json!("1.10"), json!(65546)),
            (netmask(), json!(24), json!("255.255.255.0")),
            (interface_name(&["GigabitEthernet", "Loopback"]), json!("gi 1/0/1"), json!("GigabitEthernet1/0/1")),
            (named(&[("tcp", 6)], 0, 255), json!(6), json!("tcp")),
            (numbered(&[("www", 80)], 0, 65535), json!("www"), json!(80)),
            (set_of(ipv4()), json!("192.0.2.1"), json!(["192.0.2.1"])),
            (vlan_set(), json!([12, "10-11", {"from": 20, "to": 21}]), json!("10-12,20-21")),
            (vlan_set(), json!({"ids": [5], "ranges": [{"from": 1, "to": 4}]}), json!("1-5")),
            (vlan_set(), json!([]), json!("none")),
            (vlan_set(), json!("1-4094"), json!("all")),
        ];
        for (kind, written, canonical) in cases {
            assert_eq!(kind.canonical(&written), Some(canonical), "{written}");
        }
    }

    #[test]
    fn bad_values_are_refused() {
        let cases = [
            (int(1, 4094), json!(5000)),
            (text(20), json!("one\nusername x")),
            (word(20), json!("two words")),
            (text(3), json!("four")),
            (asn(), json!(65000.10)),
            (netmask(), json!("255.0.255.0")),
            (ipv4_prefix(), json!("192.0.2.0/33")),
            (matching("[a-z]+", "a"), json!("a1")),
            (vlan_set(), json!("20-10")),
            (vlan_set(), json!(4095)),
        ];
        for (kind, written) in cases {
            assert_eq!(kind.canonical(&written), None, "{written}");
        }
    }

    #[test]
    fn a_banner_ignores_outer_and_trailing_space_only() {
        let kind = banner(100);
        assert!(kind.same(&json!("Staff only\nKeep out\n"), &json!("\nStaff only \r\nKeep out")));
        assert!(!kind.same(&json!("Staff only\n"), &json!("Hello")));
    }

    #[test]
    fn order_counts_in_a_sequence_but_not_in_a_set() {
        assert!(set_of(int(0, 9)).same(&json!([1, 2]), &json!([2, 1])));
        assert!(!sequence_of(int(0, 9)).same(&json!([1, 2]), &json!([2, 1])));
    }
}
