//! Texts that no schema calls secret, and that give one away: a banner with the login password, a URL with its own.

use std::collections::BTreeSet;

use serde_json::Value;

use crate::{Fingerprint, Scrubber, Vault};

#[derive(Clone)]
pub(crate) struct Quotations(BTreeSet<String>);

impl Quotations {
    /// What stands in the `open` already is left there. Sealing one copy of it would only make the two differ.
    pub(crate) fn among<'a, 'b>(
        values: impl IntoIterator<Item = &'a Value>,
        open: impl IntoIterator<Item = &'b Value>,
        scrubber: &Scrubber,
    ) -> Self {
        let mut found = BTreeSet::new();
        for value in values {
            each_text(value, &mut |text| {
                found.extend((scrubber.is_quoted_in(text) || has_url_password(text)).then(|| text.to_owned()));
            });
        }
        if !found.is_empty() {
            open.into_iter().for_each(|value| each_text(value, &mut |text| _ = found.remove(text)));
        }
        Self(found)
    }

    pub(crate) fn contains(&self, text: &str) -> bool {
        self.0.contains(text)
    }

    pub(crate) fn seal(&self, value: &mut Value, vault: &mut Vault) {
        if !self.0.is_empty() {
            seal_texts(value, vault, &|text| self.contains(text));
        }
    }
}

pub(crate) fn seal_texts(value: &mut Value, vault: &mut Vault, is_secret: &impl Fn(&str) -> bool) {
    match value {
        _ if Fingerprint::from_value(value).is_some() => {}
        Value::String(text) if is_secret(text) => *value = vault.seal(value),
        Value::Array(items) => items.iter_mut().for_each(|item| seal_texts(item, vault, is_secret)),
        Value::Object(members) => members.values_mut().for_each(|member| seal_texts(member, vault, is_secret)),
        _ => {}
    }
}

fn each_text(value: &Value, visit: &mut impl FnMut(&str)) {
    match value {
        Value::String(text) => visit(text),
        Value::Array(items) => items.iter().for_each(|item| each_text(item, visit)),
        Value::Object(members) => members.values().for_each(|member| each_text(member, visit)),
        _ => {}
    }
}

/// Devices take such a password unescaped, so a URL parser would miss one with a slash in it.
fn has_url_password(text: &str) -> bool {
    let urls = text.split("://").skip(1).filter_map(|rest| rest.split(char::is_whitespace).next());
    let mut logins = urls.filter_map(|url| url.rsplit_once('@')?.0.split_once(':'));
    logins.any(|(user, password)| !user.contains('/') && !password.is_empty())
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;

    #[test]
    fn a_distinctive_secret_or_a_password_in_a_url_counts_unless_it_is_in_the_open() {
        let scrubber = Scrubber::default();
        ["public", "hunter-two"].into_iter().for_each(|secret| scrubber.learn(secret));
        let harmless = ["public wifi", "ftp://noc@host/a:b", "https://host:8443/ or noc@example.com", "tftp://h/a:b@c"];
        let telling = ["copy run scp://noc:a/b@host/cfg", "try hunter-two"];
        let observed = json!({"a": harmless, "b": [{"c": telling}], "d": "hunter-two.example"});
        let found = Quotations::among([&observed], [&json!({"d": "hunter-two.example"})], &scrubber);
        assert_eq!(Vec::from_iter(found.0), telling);
    }
}
