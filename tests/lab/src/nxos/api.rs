//! NX-API: logins, the object model under `/api`, and the command endpoint `/ins`.

use std::sync::Arc;

use hyper::header::{CONTENT_TYPE, SET_COOKIE};
use hyper::{Method, StatusCode};
use percent_encoding::percent_decode_str;
use serde_json::{Value, json};

use super::body::Body;
use super::naming;
use super::query::Query;
use super::read::Reader;
use super::refusal::Refusal;
use super::state::State;
use crate::Step;
use crate::chassis::Passage;
use crate::https::{Request, Response, response};

const COOKIE: &str = "APIC-cookie";
const JSON_RPC: &str = "application/json-rpc";
const GARBAGE: &str = "<html><head><title>\u{1}{\"imdata\":[";

type Answer = Result<Response, Refusal>;

/// Nothing, if the connection is to be closed.
pub(super) async fn answer(state: Arc<State>, request: Request) -> Option<Response> {
    if state.is_cut_off() {
        return None;
    }
    let answer = Exchange { state: &state, request: &request }.route().await?;
    Some(answer.unwrap_or_else(|refusal| reply(refusal.status, &refusal.body())))
}

/// Slashes are escaped, as JSON allows and few writers do.
fn reply(status: StatusCode, body: &Value) -> Response {
    response(status, "application/json", body.to_string().replace('/', "\\/"))
}

fn acknowledgement() -> Response {
    reply(StatusCode::OK, &json!({"imdata": []}))
}

struct Exchange<'a> {
    state: &'a State,
    request: &'a Request,
}

impl Exchange<'_> {
    async fn route(&self) -> Option<Answer> {
        let Request { method, path, .. } = self.request;
        let path = percent_decode_str(path).decode_utf8_lossy();
        if (method, &*path) == (&Method::POST, "/ins") {
            return self.commands().await.map(Ok);
        }
        let Some(resource) = path.strip_prefix("/api/").and_then(|rest| rest.strip_suffix(".json")) else {
            return Some(Ok(response(StatusCode::NOT_FOUND, "text/html", "<html>404 Not Found</html>")));
        };
        if (method, resource) == (&Method::POST, "aaaLogin") {
            return self.pass(Step::Hello, || self.log_in()).await;
        }
        let Some(token) = self.request.cookie(COOKIE).filter(|token| self.state.takes_token(token)) else {
            return Some(Err(Refusal::with_status(StatusCode::FORBIDDEN, "Token was invalid (Error: Token timeout)")));
        };
        let resource = resource.strip_prefix("node/").unwrap_or(resource);
        match (method.as_str(), resource.split_once('/').unwrap_or((resource, ""))) {
            ("GET" | "POST", ("aaaRefresh", "")) => self.pass(Step::Other, || Ok(self.grant("aaaRefresh"))).await,
            ("POST", ("aaaLogout", "")) => {
                let log_out = || {
                    self.state.revoke_token(token);
                    Ok(acknowledgement())
                };
                self.pass(Step::Close, log_out).await
            }
            ("GET", (kind @ ("mo" | "class"), name)) => self.pass(Step::Read, || self.get(kind, name)).await,
            ("POST", ("mo", dn)) => self.write(dn, &self.request.body).await,
            ("DELETE", ("mo", dn)) => {
                let name = naming::resolve(self.state.platform.table, dn).and_then(|mut path| path.pop());
                let class = name.map_or("topSystem", |(place, _)| &place.class);
                self.write(dn, &json!({class: {"attributes": {"dn": dn, "status": "deleted"}}}).to_string()).await
            }
            _ => Some(Err(Refusal::malformed(format!("the lab does not serve {method} {path}")))),
        }
    }

    /// For a request with no objects in it, so a rule looks for its node in the URL.
    async fn pass(&self, step: Step, carry_out: impl FnOnce() -> Answer) -> Option<Answer> {
        let Request { path, query, .. } = self.request;
        let touches = |node: &str| path.contains(node) || query.contains(node);
        conclude(self.state.chassis.pass(step, "", touches, carry_out).await, String::new)
    }

    async fn write(&self, dn: &str, payload: &str) -> Option<Answer> {
        let body = Body::parse(payload).ok();
        let touches = |node: &str| body.as_ref().is_some_and(|body| body.search(node).is_some());
        let carry_out = || self.state.post(dn, &Body::parse(payload)?).map(|()| acknowledgement());
        let passage = self.state.chassis.pass(Step::Edit, payload, touches, carry_out).await;
        conclude(passage, || body.as_ref().map(Body::as_command).unwrap_or_default())
    }

    fn get(&self, kind: &str, name: &str) -> Answer {
        let (platform, root, serial) = (&self.state.platform, self.state.running(), self.state.chassis.stats().serial);
        let wiring = self.state.chassis.wiring();
        let reader = Reader { platform, serial: &serial, wiring, query: Query::parse(platform, &self.request.query)? };
        let found = if kind == "mo" { reader.object(root, name) } else { reader.class(root, name) };
        Ok(reply(StatusCode::OK, &found?))
    }

    fn log_in(&self) -> Answer {
        let body = Body::parse(&self.request.body)?;
        let credentials = body.attribute("name").zip(body.attribute("pwd")).filter(|_| body.class == "aaaUser");
        let is_right = credentials.is_some_and(|(user, password)| self.state.takes_password(user, password));
        match self.state.chassis.admits(is_right) {
            true => Ok(self.grant("aaaLogin")),
            false => Err(Refusal::with_status(StatusCode::UNAUTHORIZED, "Username or password is incorrect")),
        }
    }

    fn grant(&self, class: &str) -> Response {
        let (token, seconds) = (self.state.issue_token(), self.state.platform.options.token_seconds.to_string());
        let attributes = json!({"token": token, "refreshTimeoutSeconds": seconds, "guiIdleTimeoutSeconds": "1200"});
        let mut response = reply(StatusCode::OK, &json!({"imdata": [{class: {"attributes": attributes}}]}));
        response.headers_mut().extend(format!("{COOKIE}={token}; path=/").parse().map(|cookie| (SET_COOKIE, cookie)));
        response
    }

    /// JSON-RPC with Basic authentication. The lab knows how to save, and `show version`.
    async fn commands(&self) -> Option<Response> {
        let (state, request) = (self.state, self.request);
        if !state.chassis.admits(request.basic().is_some_and(|(user, password)| state.takes_password(&user, &password)))
        {
            return Some(response(StatusCode::UNAUTHORIZED, "text/html", "<html>401 Authorization Required</html>"));
        }
        let is_json_rpc = request.headers.get(CONTENT_TYPE).is_some_and(|kind| kind == JSON_RPC);
        let calls = serde_json::from_str::<Vec<Value>>(&request.body).unwrap_or_default();
        let ([call], true) = (&calls[..], is_json_rpc) else {
            return Some(command_reply(&Value::Null, Err("The lab takes a list of one JSON-RPC call")));
        };
        let command = call["params"]["cmd"].as_str().unwrap_or_default();
        let passage = match is_save(command) {
            true => state.chassis.pass(Step::Save, "", |_| true, || state.save()).await,
            false if call["method"] == "cli_ascii" && command == "show version" => {
                let text = format!("Software\n  NXOS: version {}\n", state.platform.options.release);
                let body = json!({"jsonrpc": "2.0", "id": call["id"], "result": {"msg": text}});
                return Some(response(StatusCode::OK, JSON_RPC, body.to_string()));
            }
            false => return Some(command_reply(call, Err("% Invalid command at '^' marker."))),
        };
        Some(match passage {
            Passage::Done(()) | Passage::Ignore => command_reply(call, Ok(())),
            Passage::Refuse => command_reply(call, Err("Configuration update aborted: request was aborted")),
            Passage::Busy => command_reply(call, Err("Configuration update aborted: another copy is in progress")),
            Passage::Garbage => response(StatusCode::OK, JSON_RPC, GARBAGE),
            Passage::Drop => return None,
        })
    }
}

/// Each word may be cut short.
fn is_save(command: &str) -> bool {
    let words: Vec<_> = command.split_whitespace().collect();
    let whole = ["copy", "running-config", "startup-config"];
    words.len() == whole.len()
        && words.iter().zip(whole).all(|(word, whole)| word.len() >= 3 && whole.starts_with(word))
}

/// One call gets a bare object for an answer. No source gives the status of an error, so it is the awkward one.
fn command_reply(call: &Value, outcome: Result<(), &str>) -> Response {
    let mut body = json!({"jsonrpc": "2.0", "id": call["id"]});
    match outcome {
        Ok(()) => body["result"] = Value::Null,
        Err(why) => body["error"] = json!({"code": -32602, "message": "Invalid params", "data": {"msg": why}}),
    }
    response(StatusCode::OK, JSON_RPC, body.to_string())
}

fn conclude(passage: Passage<Answer>, command: impl FnOnce() -> String) -> Option<Answer> {
    Some(match passage {
        Passage::Done(answer) => answer,
        Passage::Refuse => Err(Refusal::back_end(&format!("Command refused: {}", command()), "sys")),
        Passage::Busy => Ok(response(StatusCode::SERVICE_UNAVAILABLE, "text/html", "<html>503 Unavailable</html>")),
        Passage::Ignore => Ok(acknowledgement()),
        Passage::Garbage => Ok(response(StatusCode::OK, "application/json", GARBAGE)),
        Passage::Drop => return None,
    })
}
