//! Takes known secrets out of free text from a device or a provider.

use std::collections::BTreeSet;
use std::sync::Arc;

use parking_lot::RwLock;

const MASK: &str = "(secret)";
/// A shorter secret, such as `public`, turns up in names by chance, and hiding those would give it away.
const DISTINCTIVE_BYTES: usize = 8;

/// Clones share what they have learned.
#[derive(Clone, Default)]
pub struct Scrubber(Arc<RwLock<Known>>);

#[derive(Default)]
struct Known {
    forms: BTreeSet<String>,
    distinctive: BTreeSet<String>,
}

impl Scrubber {
    pub fn learn(&self, secret: &str) {
        let mut known = self.0.write();
        known.forms.extend(Self::forms(secret));
        known.distinctive.extend((secret.len() >= DISTINCTIVE_BYTES).then(|| secret.to_owned()));
    }

    /// Whether `text` holds a secret, whole, that could not be there by chance.
    pub(crate) fn is_quoted_in(&self, text: &str) -> bool {
        self.0.read().distinctive.iter().any(|secret| text.contains(secret))
    }

    /// A secret, and the forms that it takes when quoted in XML, JSON or a CLI line.
    pub fn forms(secret: &str) -> BTreeSet<String> {
        let xml = secret.replace('&', "&amp;").replace('<', "&lt;").replace('>', "&gt;");
        let xml_attribute = xml.replace('"', "&quot;").replace('\'', "&apos;");
        let unquote = |quoted: String| quoted[1..quoted.len() - 1].to_owned();
        let json = unquote(serde_json::Value::from(secret).to_string());
        // Some encoders escape more than they must.
        let json_slashes = json.replace('/', r"\/");
        let json_html = json.replace('<', r"\u003c").replace('>', r"\u003e").replace('&', r"\u0026");
        let debug = unquote(format!("{secret:?}"));
        let lines = secret.lines().map(|line| line.trim().to_owned());
        let forms =
            [secret.to_owned(), xml, xml_attribute, json, json_slashes, json_html, debug].into_iter().chain(lines);
        forms.filter(|form| !form.is_empty()).collect()
    }

    pub fn scrub(&self, text: &str) -> String {
        let secrets = &self.0.read().forms;
        // Spans are gathered first, so that secrets which overlap are both hidden whole.
        let mut spans: Vec<(usize, usize)> = secrets
            .iter()
            .flat_map(|secret| text.match_indices(secret.as_str()))
            .map(|(start, secret)| (start, start + secret.len()))
            .collect();
        spans.sort_unstable();
        let mut scrubbed = String::with_capacity(text.len());
        let mut done = 0;
        for (start, end) in spans {
            if start >= done {
                scrubbed.push_str(&text[done..start]);
                scrubbed.push_str(MASK);
            }
            done = done.max(end);
        }
        scrubbed + &text[done..]
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn escaped_and_overlapping_secrets_are_hidden() {
        let scrubber = Scrubber::default();
        for secret in ["a<b\"c", "hunter", "terrier", ""] {
            scrubber.learn(secret);
        }
        assert_eq!(
            scrubber.scrub(r#"<k>a&lt;b"c</k> "a<b\"c" hunterrier."#),
            r#"<k>(secret)</k> "(secret)" (secret)."#
        );
    }
}
