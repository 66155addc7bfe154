//! Patterns for POSTs that only read.

use std::collections::BTreeMap;
use std::str::FromStr;

use regex::bytes::{Regex, RegexBuilder};
use serde_json::Value;

use super::{Location, Method, Request};

const MAX_REGEX_BYTES: usize = 64 << 10;

/// Parses from `POST`, a path and a JSON shape, as the provider contract describes.
///
/// A shape admits nothing that it does not name, so one that forgets something is too strict and never too loose.
#[derive(Clone, Debug)]
pub struct ReadGrant {
    location: Location,
    body: Shape,
}

#[derive(Clone, Debug)]
enum Shape {
    Members(BTreeMap<String, Shape>),
    ItemsAmong(Vec<Shape>),
    Text(Regex),
    Exactly(Value),
}

impl ReadGrant {
    /// The body to send, if the request fits.
    ///
    /// It is written anew from what was checked. Otherwise a member given twice could mean one thing here and
    /// another to the device.
    pub fn admit(&self, request: &Request) -> Option<String> {
        if request.method != Method::Post || request.location != self.location || !is_json(request.content_type()) {
            return None;
        }
        let body = serde_json::from_str(request.body.as_deref()?).ok()?;
        self.body.fits(&body).then(|| body.to_string())
    }
}

/// Without parameters, since another charset would make other text of the same bytes.
fn is_json(media_type: &str) -> bool {
    let is_word = |subtype: &str| subtype.chars().all(|c| c.is_ascii_alphanumeric() || "+-.".contains(c));
    let subtype = media_type.strip_prefix("application/").filter(|subtype| is_word(subtype));
    subtype.is_some_and(|subtype| subtype.starts_with("json") || subtype.ends_with("+json"))
}

impl FromStr for ReadGrant {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        let parts = text.strip_prefix("POST ").and_then(|rest| rest.split_once(' '));
        let (path, shape) = parts.ok_or("it is not POST, a path and a JSON shape")?;
        let shape = serde_json::from_str(shape).map_err(|error| format!("its shape is not JSON: {error}"))?;
        Ok(Self { location: path.parse().map_err(|error| format!("{error}"))?, body: Shape::new(shape)? })
    }
}

impl Shape {
    fn new(shape: Value) -> Result<Self, String> {
        Ok(match shape {
            Value::Object(members) => {
                Self::Members(members.into_iter().map(|(name, shape)| Ok((name, Self::new(shape)?))).collect::<Result<
                    _,
                    String,
                >>(
                )?)
            }
            Value::Array(items) => Self::ItemsAmong(items.into_iter().map(Self::new).collect::<Result<_, _>>()?),
            Value::String(pattern) => {
                // Alone first, so that a stray bracket cannot undo the anchors.
                compile(&pattern)?;
                Self::Text(compile(&format!(r"\A(?:{pattern})\z"))?)
            }
            other => Self::Exactly(other),
        })
    }

    fn fits(&self, value: &Value) -> bool {
        match (self, value) {
            (Self::Members(shapes), Value::Object(members)) => {
                shapes.len() == members.len()
                    && members.iter().all(|(name, member)| shapes.get(name).is_some_and(|shape| shape.fits(member)))
            }
            (Self::ItemsAmong(shapes), Value::Array(items)) => {
                items.iter().all(|item| shapes.iter().any(|shape| shape.fits(item)))
            }
            (Self::Text(pattern), Value::String(text)) => {
                !text.contains(char::is_control) && pattern.is_match(text.as_bytes())
            }
            (Self::Text(pattern), Value::Number(number)) => pattern.is_match(number.to_string().as_bytes()),
            (Self::Exactly(expected), _) => expected == value,
            _ => false,
        }
    }
}

fn compile(pattern: &str) -> Result<Regex, String> {
    RegexBuilder::new(pattern).unicode(false).size_limit(MAX_REGEX_BYTES).build().map_err(|error| error.to_string())
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;

    const GRANT: &str = r#"POST /rpc {"method":"run","version":1,"cmds":["enable","show( [\\w./:,-]+)+",{"cmd":"show( \\w+)+","revision":"\\d+"}]}"#;

    fn post(body: &str) -> Request {
        Request::post("/rpc".parse().unwrap(), body.into())
    }

    fn admit(request: &Request) -> Option<String> {
        GRANT.parse::<ReadGrant>().unwrap().admit(request)
    }

    fn running(command: &Value) -> Request {
        post(&json!({"method": "run", "version": 1, "cmds": ["enable", command]}).to_string())
    }

    #[test]
    fn plain_show_commands_pass_and_nothing_else() {
        for command in [json!("show ports 1/1,2"), json!({"cmd": "show version", "revision": 2})] {
            assert!(admit(&running(&command)).is_some(), "{command}");
        }
        for command in [
            json!("reload"),
            json!("show a | tee b"),
            json!("show a > b"),
            json!("show a; reload"),
            json!("show a\nreload"),
            json!("show a\n"),
            json!("show a\u{2028}reload"),
            json!("show $(a)"),
            json!("no show a"),
            json!("enable password a"),
            json!(["reload"]),
            json!(null),
            json!({"cmd": "show a"}),
            json!({"cmd": "show a", "input": "b"}),
            json!({"cmd": "show a", "revision": 1, "input": "b"}),
        ] {
            assert_eq!(admit(&running(&command)), None, "{command}");
        }
    }

    #[test]
    fn the_rest_of_the_request_must_fit_too() {
        let good = running(&json!("show a"));
        let body = good.body.clone().unwrap();
        for request in [
            Request { method: Method::Put, ..good.clone() },
            Request { location: "/rpc?cmd=reload".parse().unwrap(), ..good.clone() },
            Request { content_type: Some("application/x-www-form-urlencoded".into()), ..good.clone() },
            Request { content_type: Some("application/json; charset=utf-7".into()), ..good.clone() },
            post(&format!("[{body}]")),
            post(&format!("{body}{body}")),
            post(&body.replace(":1", ":2")),
        ] {
            assert_eq!(admit(&request), None, "{request:?}");
        }
    }

    #[test]
    fn a_member_given_twice_goes_out_once() {
        let sent = admit(&post(r#"{"cmds":["reload"],"method":"run","version":1,"cmds":["show a"]}"#)).unwrap();
        assert!(sent.contains("show a") && !sent.contains("reload"), "{sent}");
    }

    #[test]
    fn malformed_grants_are_refused() {
        for grant in ["GET /a {}", "POST /a", "POST a {}", "POST /a {", r#"POST /a "a)|(b""#] {
            assert!(grant.parse::<ReadGrant>().is_err(), "{grant}");
        }
    }
}
