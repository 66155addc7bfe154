//! Seeded inputs for the property tests of parsers. The providers include this file, so it uses only proptest.

use std::fmt::Debug;

use proptest::collection::{btree_map, vec};
use proptest::prelude::*;
use proptest::sample::{Index, select};
use proptest::string::string_regex;
use proptest::test_runner::RngSeed;

const PUNCTUATION: &[u8] = b"!\"#$%&'()*+,-./:;<=>?@[\\]^_`{|}~ \t\r\n\0";
/// Of two, three and four bytes. Some are spaces or digits to Unicode alone, and some change length with their case.
const MULTI_BYTE: &[char] = &['é', 'İ', 'ß', '٣', '\u{85}', '\u{a0}', '\u{212a}', '\u{2028}', '\u{feff}', '漢', '😀'];

/// The same cases on every run, and no file left behind by a failure.
pub fn seeded(cases: u32) -> ProptestConfig {
    ProptestConfig { cases, rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..ProptestConfig::default() }
}

/// Text that a regular expression matches. Unlike a bare `&str`, it compiles that only once.
pub fn like(pattern: &str) -> BoxedStrategy<String> {
    string_regex(pattern).expect("the pattern is valid").boxed()
}

/// Short text that is rich in punctuation and in characters of several bytes.
pub fn any_text() -> BoxedStrategy<String> {
    vec(any_char(), 0..24).prop_map(String::from_iter).boxed()
}

/// Valid text, valid text with a few slips in it, or any text.
pub fn around(valid: impl Strategy<Value = String> + 'static) -> BoxedStrategy<String> {
    near(valid.prop_map(|text| text.chars().collect()).boxed(), any_char()).prop_map(String::from_iter).boxed()
}

/// As [`around`], for bytes.
pub fn around_bytes(valid: impl Strategy<Value = Vec<u8>> + 'static) -> BoxedStrategy<Vec<u8>> {
    near(valid.boxed(), any::<u8>().boxed())
}

/// A JSON document on one line, with whole numbers and no member given twice.
pub fn json_text() -> BoxedStrategy<String> {
    let text = like(r#""([a-c0-1 \[\]{},:#&*!'é😀]|\\["\\nt]|\\u00[0-7][0-9a-f]){0,6}""#);
    let scalar = prop_oneof![like("null|true|false"), any::<i64>().prop_map(|number| number.to_string()), text];
    let name = like(r"[a-c\[{é]{1,3}");
    let document = scalar.prop_recursive(4, 16, 4, move |inner| {
        let list = vec(inner.clone(), 0..4).prop_map(|items| format!("[{}]", items.join(", ")));
        let object = btree_map(name.clone(), inner, 0..4).prop_map(|members| {
            let members: Vec<_> = members.iter().map(|(name, value)| format!("\"{name}\": {value}")).collect();
            format!("{{{}}}", members.join(", "))
        });
        prop_oneof![list, object]
    });
    document.boxed()
}

fn any_char() -> BoxedStrategy<char> {
    prop_oneof![
        4 => select(PUNCTUATION).prop_map(char::from),
        2 => proptest::char::range('0', '9'),
        2 => proptest::char::range('a', 'z'),
        3 => select(MULTI_BYTE),
        1 => any::<char>(),
    ]
    .boxed()
}

fn near<T: Clone + Debug + 'static>(valid: BoxedStrategy<Vec<T>>, item: BoxedStrategy<T>) -> BoxedStrategy<Vec<T>> {
    let slip = prop_oneof![
        3 => item.clone().prop_map(Slip::Insert),
        3 => item.clone().prop_map(Slip::Replace),
        2 => Just(Slip::Remove),
        2 => (1..8_usize).prop_map(Slip::Repeat),
        1 => Just(Slip::Cut),
    ];
    let mutated = (valid.clone(), vec((slip, any::<Index>()), 1..4)).prop_map(|(mut items, slips)| {
        slips.into_iter().for_each(|(slip, place)| slip.apply(&mut items, place));
        items
    });
    prop_oneof![1 => valid, 4 => mutated, 1 => vec(item, 0..40)].boxed()
}

#[derive(Clone, Debug)]
enum Slip<T> {
    Insert(T),
    Replace(T),
    Remove,
    Repeat(usize),
    Cut,
}

impl<T: Clone> Slip<T> {
    fn apply(self, items: &mut Vec<T>, place: Index) {
        let start = place.index(items.len() + 1);
        let (removed, added) = match self {
            Self::Insert(item) => (0, vec![item]),
            Self::Replace(item) => (1, vec![item]),
            Self::Remove => (1, Vec::new()),
            Self::Repeat(length) => (0, items.iter().skip(start).take(length).cloned().collect()),
            Self::Cut => (items.len(), Vec::new()),
        };
        items.splice(start..items.len().min(start + removed), added);
    }
}
