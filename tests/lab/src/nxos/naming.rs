//! Relative and distinguished names. A client may put brackets around any naming value; the device has one spelling.

use std::collections::BTreeMap;

use super::classes::{Kind, Place, Table};

/// Values by the name of their property.
pub(super) type Properties = BTreeMap<String, String>;

/// An object's place, and the values of its naming properties.
pub(super) type Name = (&'static Place, Properties);

/// One naming property in a pattern, and the text before it.
struct Slot<'a> {
    before: &'a str,
    property: &'a str,
    is_bracketed: bool,
}

fn slots(pattern: &str) -> impl Iterator<Item = Slot<'_>> {
    pattern.split('}').filter_map(|piece| {
        let (before, property) = piece.trim_start_matches(']').split_once('{')?;
        Some(Slot { before: before.trim_end_matches('['), property, is_bracketed: before.ends_with('[') })
    })
}

impl Place {
    pub(super) fn naming(&self) -> impl Iterator<Item = &str> {
        slots(&self.rn).map(|slot| slot.property)
    }

    /// Names and words stand bare, as in `dom-default` and `evthist-cli`, unless they would be misread.
    pub(super) fn spell(&self, table: &Table, properties: &Properties) -> String {
        let spelt: String = slots(&self.rn)
            .map(|Slot { before, property, is_bracketed }| {
                let value = properties.get(property).map_or("", String::as_str);
                let kind = table.property(&self.class, property).map(|property| &property.kind);
                let is_word = property == "name" || matches!(kind, Some(Kind::Enum { .. }));
                match is_bracketed && !is_word || value.is_empty() || value.contains(['/', '[']) {
                    true => format!("{before}[{value}]"),
                    false => format!("{before}{value}"),
                }
            })
            .collect();
        if spelt.is_empty() { self.rn.clone() } else { spelt }
    }

    /// The naming values in `rn`, if it fits this place.
    pub(super) fn read(&self, rn: &str) -> Option<Properties> {
        let (mut slots, mut rest, mut values) = (slots(&self.rn).peekable(), rn, Properties::new());
        if slots.peek().is_none() {
            return (rn == self.rn).then_some(values);
        }
        while let Some(slot) = slots.next() {
            rest = rest.strip_prefix(slot.before)?;
            let value;
            (value, rest) = match (rest.strip_prefix('['), slots.peek()) {
                (Some(inner), _) => outside_brackets(inner, ']').map(|end| (&inner[..end], &inner[end + 1..]))?,
                (None, Some(next)) => rest.split_at(rest.find(next.before)?),
                (None, None) => (rest, ""),
            };
            values.insert(slot.property.to_owned(), value.to_owned());
        }
        rest.is_empty().then_some(values)
    }
}

/// Where `wanted` first stands in `text` with no bracket open.
fn outside_brackets(text: &str, wanted: char) -> Option<usize> {
    let mut depth = 0;
    text.find(|letter| {
        let is_found = depth == 0 && letter == wanted;
        depth += i32::from(letter == '[') - i32::from(letter == ']');
        is_found
    })
}

/// The objects on the way to `dn`, from `sys` down.
pub(super) fn resolve(table: &'static Table, dn: &str) -> Option<Vec<Name>> {
    let (mut names, mut places, mut rest) = (Vec::new(), std::slice::from_ref(&table.root), dn);
    loop {
        let end = outside_brackets(rest, '/');
        let rn = &rest[..end.unwrap_or(rest.len())];
        // `if-[x]` and `if-ext-[x]` may be siblings, and a bare value would swallow the longer prefix.
        let fits = places.iter().filter_map(|place| Some((place, place.read(rn)?)));
        let name = fits.min_by_key(|(_, values)| values.values().map(String::len).sum::<usize>())?;
        places = &name.0.children;
        names.push(name);
        match end {
            Some(end) => rest = &rest[end + 1..],
            None => return Some(names),
        }
    }
}
