//! Reading an `<rpc-reply>` in one pass, with no tree.

use std::collections::BTreeMap;
use std::mem;

use super::xml::{self, Element};
use crate::{Error, Reason, Refusal};

/// The tags of RFC 6241, appendix A, for conditions that pass.
const TRANSIENT_TAGS: &[&str] = &["lock-denied", "in-use", "resource-denied"];

/// What a request is answered with when it succeeds.
#[derive(Clone, Copy, Debug)]
pub(super) enum Expect {
    /// `<ok/>`, or only warnings. Yields an empty string.
    Ok,
    /// Yields the `<data>` element.
    Data,
    /// Yields the same text as `Data` if the reply is sound, and need not notice if it is not.
    UncheckedData,
    /// Yields the whole reply, less its message-id, so that equal answers are equal text.
    Anything,
}

/// What the walk has found below the root.
#[derive(Default)]
struct Findings<'a> {
    acknowledged: bool,
    data: Option<Element<'a>>,
    errors: Vec<Reason>,
    /// The `<rpc-error>` being read.
    reason: Reason,
    is_warning: bool,
}

pub(super) fn read(document: &str, message_id: u64, expect: Expect) -> Result<String, Error> {
    if matches!(expect, Expect::UncheckedData)
        && let Some([root, data]) = xml::skim(document)
        && (root.name(), data.name()) == ("rpc-reply", "data")
        && root.attribute("message-id").is_some_and(|id| id == message_id.to_string())
    {
        return Ok(standalone(document, &data, &root));
    }
    let mut found = Findings::default();
    let root = xml::walk(document, |ancestors, element| found.note(document, ancestors, element))
        .map_err(|cause| Error::Protocol(format!("the device's reply is not acceptable XML: {cause}")))?;
    if root.name() != "rpc-reply" {
        return Err(Error::Protocol("the device answered with something other than an rpc-reply".into()));
    }
    match root.attribute("message-id") {
        Some(id) if id == message_id.to_string() => {}
        // A device that could not parse the request has no id to echo.
        None if !found.errors.is_empty() => {}
        _ => return Err(Error::Protocol(format!("the device's reply does not answer request {message_id}"))),
    }
    if !found.errors.is_empty() {
        return Err(refusal(found.errors));
    }
    match (expect, found.data) {
        (Expect::Ok, _) if found.acknowledged => Ok(String::new()),
        (Expect::Ok, _) => Err(Error::Protocol("the device's reply has neither <ok/> nor an error".into())),
        (Expect::Data | Expect::UncheckedData, Some(data)) => Ok(standalone(document, &data, &root)),
        // Taking this for an empty datastore would make everything look missing.
        (Expect::Data | Expect::UncheckedData, None) => {
            Err(Error::Protocol("the device's reply has neither <data> nor an error".into()))
        }
        (Expect::Anything, _) => Ok(standalone(document, &root, &root)),
    }
}

impl<'a> Findings<'a> {
    fn note(&mut self, document: &str, ancestors: &[Element<'a>], element: Element<'a>) {
        if ancestors.get(1).is_some_and(|top| top.name() == "data") {
            return;
        }
        if ancestors.iter().any(|ancestor| ancestor.name() == "rpc-error") {
            if let Some(text) = element.text(document) {
                self.note_error_field(element.name(), text);
            }
            return;
        }
        match element.name() {
            "rpc-error" => self.end_error(),
            "ok" => self.acknowledged = true,
            "data" if ancestors.len() == 1 => self.data = Some(element),
            _ => {}
        }
    }

    fn note_error_field(&mut self, name: &str, text: String) {
        let reason = &mut self.reason;
        match (name, text.parse()) {
            ("error-severity", _) => self.is_warning = text == "warning",
            ("error-tag", _) if reason.tag.is_empty() => reason.tag = text,
            ("error-message", _) if reason.message.is_none() => reason.message = Some(text),
            ("session-id", Ok(session)) if reason.holder.is_none() => reason.holder = Some(session),
            _ => reason.details.push((name.to_owned(), text)),
        }
    }

    fn end_error(&mut self) {
        let reason = mem::take(&mut self.reason);
        if mem::take(&mut self.is_warning) {
            // The text is left out because it may echo a secret, and only the caller knows which those are.
            tracing::debug!("the device's reply carries a warning");
            self.acknowledged = true;
        } else {
            self.errors.push(reason);
        }
    }
}

fn refusal(reasons: Vec<Reason>) -> Error {
    let passes = reasons.iter().all(|reason| TRANSIENT_TAGS.contains(&reason.tag.as_str()));
    let refusal = Refusal { reasons };
    if passes { Error::Busy(refusal) } else { Error::Refused(refusal) }
}

/// `element` as a document of its own: its attributes are the namespace declarations in scope, and nothing else.
fn standalone(document: &str, element: &Element<'_>, root: &Element<'_>) -> String {
    let namespaces: BTreeMap<_, _> = (root.tag.attributes().chain(element.tag.attributes()))
        .flatten()
        .filter(|attribute| attribute.key.as_namespace_binding().is_some())
        .map(|attribute| (attribute.key.into_inner(), attribute.value.replace('"', "&quot;")))
        .collect();
    let declarations: String = namespaces.iter().map(|(key, uri)| format!(r#" {key}="{uri}""#)).collect();
    let name = element.tag.name().into_inner();
    let content = document.get(element.content.clone()).unwrap_or_default();
    ["<", name, &declarations, ">", content, "</", name, ">"].concat()
}
