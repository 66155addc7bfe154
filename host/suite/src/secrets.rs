//! Finds secrets by their schemas, and swaps them for stand-ins in a recording.
//!
//! Each secret has a stand-in of its own, since secrets may be the keys of a list. Those that the example itself
//! holds are swapped back for a replay.

use std::cmp::Reverse;
use std::collections::{BTreeMap, BTreeSet};

use linecard_engine::Lineup;
use linecard_intent::{Fingerprint, FingerprintKey, Scrubber, Vault};
use serde_json::Value;

/// A shorter secret, such as `admin`, is swapped only where it stands as a word or a value of its own.
const DISTINCTIVE_BYTES: usize = 8;

pub(crate) type Secrets = BTreeSet<String>;

pub(crate) fn secrets_in(lineup: &Lineup, family: &str, document: &Value) -> Secrets {
    let mut vault = Vault::new(FingerprintKey::new([0; FingerprintKey::BYTES]), Scrubber::default());
    let mut sealed = document.clone();
    lineup.shape_of(family).inspect(|shape| shape.seal(&mut sealed, &mut vault));
    let (mut found, mut pending) = (Secrets::new(), vec![sealed]);
    while let Some(value) = pending.pop() {
        match value {
            _ if Fingerprint::from_value(&value).is_some() => found.extend(vault.unseal(value).map(text)),
            Value::Array(items) => pending.extend(items),
            Value::Object(members) => pending.extend(members.into_values()),
            _ => {}
        }
    }
    found
}

fn text(value: Value) -> String {
    value.as_str().map_or_else(|| value.to_string(), str::to_owned)
}

/// Each form of each secret with its stand-in, longest first.
pub(crate) struct StandIns(Vec<(String, String)>);

impl StandIns {
    pub(crate) fn new(example: &Secrets, device: &Secrets) -> Self {
        let mut stand_ins = BTreeMap::new();
        for (number, secret) in device.difference(example).enumerate() {
            stand_ins.extend(Scrubber::forms(secret).into_iter().map(|form| (form, format!("scrubbed{number:04}"))));
        }
        let forms = example.iter().flat_map(|secret| Scrubber::forms(secret));
        stand_ins.extend(forms.enumerate().map(|(number, form)| (form, format!("scrubbedX{number:04}"))));
        let mut stand_ins: Vec<_> = stand_ins.into_iter().collect();
        stand_ins.sort_by_key(|(form, _)| Reverse(form.len()));
        Self(stand_ins)
    }

    pub(crate) fn hide(&self, value: &mut Value) {
        rewrite(value, &|text| self.0.iter().fold(text, |text, (form, stand_in)| swap(&text, form, stand_in)));
    }

    pub(crate) fn restore(&self, value: &mut Value) {
        rewrite(value, &|text| self.0.iter().fold(text, |text, (form, stand_in)| text.replace(stand_in, form)));
    }
}

fn swap(text: &str, secret: &str, stand_in: &str) -> String {
    let is_edge = |next: Option<char>, marks: &str| next.is_none_or(|c| c.is_whitespace() || marks.contains(c));
    let (mut swapped, mut rest) = (String::with_capacity(text.len()), text);
    while let Some((before, after)) = rest.split_once(secret) {
        swapped.push_str(before);
        let starts = is_edge(swapped.chars().next_back(), "\"'>=[") || swapped.ends_with("\\n");
        let stands_alone = starts && is_edge(after.chars().next(), "\"'<\\],");
        swapped.push_str(if stands_alone || secret.len() >= DISTINCTIVE_BYTES { stand_in } else { secret });
        rest = after;
    }
    swapped + rest
}

fn rewrite(value: &mut Value, change: &impl Fn(String) -> String) {
    match value {
        Value::String(text) => *text = change(std::mem::take(text)),
        Value::Array(items) => items.iter_mut().for_each(|item| rewrite(item, change)),
        Value::Object(members) => members.values_mut().for_each(|member| rewrite(member, change)),
        _ => {}
    }
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;

    fn secrets(texts: &[&str]) -> Secrets {
        texts.iter().map(ToString::to_string).collect()
    }

    #[test]
    fn only_the_examples_own_secrets_come_back() {
        let example = secrets(&["ours&only"]);
        let mut reply = json!(["<a>ours&amp;only</a> ours&only", "first-theirs second-theirs"]);
        StandIns::new(&example, &secrets(&["first-theirs", "second-theirs", "ours&only"])).hide(&mut reply);
        assert_eq!(reply, json!(["<a>scrubbedX0000</a> scrubbedX0001", "scrubbed0000 scrubbed0001"]));

        StandIns::new(&example, &Secrets::new()).restore(&mut reply);
        assert_eq!(reply, json!(["<a>ours&amp;only</a> ours&only", "scrubbed0000 scrubbed0001"]));
    }

    #[test]
    fn a_weak_password_does_not_tear_the_names_that_hold_it() {
        let mut reply = json!(r#"<acme xmlns="urn:acme">acme</acme> {"key": "acme"} password acme"#);
        StandIns::new(&Secrets::new(), &secrets(&["acme"])).hide(&mut reply);
        assert_eq!(
            reply,
            r#"<acme xmlns="urn:acme">scrubbed0000</acme> {"key": "scrubbed0000"} password scrubbed0000"#
        );
    }
}
