//! HTTP's requests, and how a session carries them. A reply is kept as its status, a newline and its body.

use linecard_intent::Scrubber;
use linecard_transport::Error;
use linecard_transport::https::{Request, Response, Session};

pub(super) const ACKNOWLEDGEMENT: &str = "204\n";

pub(super) fn text(request: &Request) -> String {
    let Request { method, location, body, .. } = request;
    match body {
        Some(body) => format!("{method} {location}\n{body}"),
        None => format!("{method} {location}"),
    }
}

pub(super) fn scrubbed(request: &Request, scrubber: &Scrubber) -> Request {
    let scrub = |text: &Option<String>| text.as_deref().map(|text| scrubber.scrub(text));
    Request {
        method: request.method,
        // Only a secret that holds the first slash leaves no path behind.
        location: scrubber.scrub(request.location.as_str()).try_into().unwrap_or_default(),
        content_type: scrub(&request.content_type),
        accept: scrub(&request.accept),
        body: scrub(&request.body),
    }
}

pub(super) async fn send(request: &Request, session: &Session) -> Result<String, Error> {
    let Response { status, body } = session.send(request).await?;
    Ok(format!("{status}\n{body}"))
}

/// None only for a recording that was edited.
pub(crate) fn response(mut reply: String) -> Option<Response> {
    let (status, _) = reply.split_once('\n')?;
    let (head, status) = (status.len() + 1, status.parse().ok()?);
    reply.drain(..head);
    Some(Response { status, body: reply })
}
