//! eAPI: JSON-RPC's `runCmds` at `/command-api`.

use std::sync::Arc;

use hyper::{Method, StatusCode};
use serde::Deserialize;
use serde_json::{Value, json};

use super::Shared;
use super::editor::Refusal;
use super::shell::{Output, Shell};
use super::state::State;
use crate::Step;
use crate::chassis::Passage;
use crate::https::{Request, Response, response};

const COULD_NOT_RUN: (i32, &str) = (1000, "could not run command");
const INVALID_COMMAND: (i32, &str) = (1002, "invalid command");
const NO_JSON_FORM: (i32, &str) = (1003, "unconverted command");
const PARSE_ERROR: i32 = -32700;
const NO_SUCH_METHOD: i32 = -32601;
const INVALID_PARAMS: i32 = -32602;

#[derive(Deserialize)]
struct Params {
    version: Value,
    #[serde(default)]
    format: Format,
    cmds: Vec<Command>,
}

#[derive(Clone, Copy, Default, Deserialize)]
#[serde(rename_all = "lowercase")]
enum Format {
    #[default]
    Json,
    Text,
}

#[derive(Deserialize)]
#[serde(untagged)]
enum Command {
    Plain(String),
    Full { cmd: String, input: Option<String> },
}

impl Command {
    fn parts(&self) -> (&str, Option<&str>) {
        match self {
            Self::Plain(text) => (text, None),
            Self::Full { cmd, input } => (cmd, input.as_deref()),
        }
    }
}

/// The results, or the `error` member.
type Outcome = Result<Vec<Value>, Value>;

pub(super) async fn answer(shared: Arc<Shared>, request: Request) -> Option<Response> {
    if shared.read(State::is_cut_off) {
        return None;
    }
    let is_right = request.basic().is_some_and(|(user, password)| shared.read(|it| it.accepts(&user, &password)));
    if !shared.chassis.admits(is_right) {
        return Some(response(StatusCode::UNAUTHORIZED, "text/plain", "Unable to authenticate user"));
    }
    if request.method != Method::POST || request.path != "/command-api" {
        return Some(response(StatusCode::NOT_FOUND, "text/plain", "Page not found"));
    }
    let call: Value = serde_json::from_str(&request.body).unwrap_or_default();
    let outcome = match params(&call) {
        Err((code, message)) => Err(json!({"code": code, "message": message})),
        Ok(params) => match pass(&shared, &params).await {
            Passage::Done(outcome) => outcome,
            Passage::Ignore => Ok(params.cmds.iter().filter_map(|_| result(Output::Nothing, params.format)).collect()),
            Passage::Refuse => {
                let last = params.cmds.iter().rposition(|it| !matches!(it.parts().0, "end" | "exit"));
                let earlier = vec![json!({}); last.unwrap_or_default()];
                Err(failure(&params, earlier, COULD_NOT_RUN, "The command was refused".to_owned()))
            }
            Passage::Busy => return Some(response(StatusCode::SERVICE_UNAVAILABLE, "text/plain", "Try again later")),
            Passage::Garbage => return Some(response(StatusCode::OK, "application/json", "<html>")),
            Passage::Drop => return None,
        },
    };
    let reply = match outcome {
        Ok(results) => json!({"jsonrpc": "2.0", "id": call["id"], "result": results}),
        Err(error) => json!({"jsonrpc": "2.0", "id": call["id"], "error": error}),
    };
    Some(response(StatusCode::OK, "application/json", reply.to_string()))
}

fn params(call: &Value) -> Result<Params, (i32, String)> {
    if call["jsonrpc"] != "2.0" {
        return Err((PARSE_ERROR, "The request is not JSON-RPC 2.0".to_owned()));
    }
    if call["method"] != "runCmds" {
        return Err((NO_SUCH_METHOD, "Method not found".to_owned()));
    }
    let params = Params::deserialize(&call["params"]).map_err(|error| (INVALID_PARAMS, error.to_string()))?;
    let is_known = params.version == 1 || params.version == "latest";
    is_known.then_some(params).ok_or((INVALID_PARAMS, "The version must be 1 or latest".to_owned()))
}

async fn pass(shared: &Arc<Shared>, params: &Params) -> Passage<Outcome> {
    let commands = params.cmds.iter().map(Command::parts).filter(|(text, _)| *text != "enable");
    let typed = |(text, input): (&str, Option<&str>)| match input {
        Some(input) => format!("{text}\n{input}\nEOF\n"),
        None => format!("{text}\n"),
    };
    let payload: String = commands.map(typed).collect();
    let (step, staged) = shared.update(|state| classify(&payload, state));
    let touches = |text: &str| payload.contains(text) || staged.contains(text);
    shared.chassis.pass(step, &payload, touches, || run(shared, params)).await
}

/// A request is the last thing that it does. For a commit, this also gives what is staged.
fn classify(payload: &str, state: &mut State) -> (Step, String) {
    let (mut step, mut session) = (Step::Read, "");
    for line in payload.lines() {
        let words: Vec<&str> = line.split_whitespace().collect();
        let words = match words[..] {
            ["configure", "session", name, ref rest @ ..] => {
                (step, session) = (if step == Step::Read { Step::Lock } else { step }, name);
                rest
            }
            ref words => words,
        };
        step = match words {
            [] | ["show" | "end" | "exit" | "configure", ..] => step,
            ["commit"] if state.is_timing(session) => Step::Confirm,
            ["commit", ..] => Step::Commit,
            ["abort"] if state.is_timing(session) => Step::Cancel,
            ["abort"] => Step::Discard,
            ["write", ..] | ["copy", "running-config", ..] => Step::Save,
            _ => Step::Edit,
        };
    }
    let draft = (step == Step::Commit).then(|| state.draft(session).ok().cloned()).flatten();
    (step, draft.map(|draft| state.running.changes_to(&draft, "")).unwrap_or_default())
}

/// The first failure ends the request. What came before it stays done.
fn run(shared: &Arc<Shared>, params: &Params) -> Outcome {
    let (serial, wiring) = (shared.chassis.stats().serial, shared.chassis.wiring());
    shared.update(|state| {
        let (mut shell, mut results) =
            (Shell::new(state, &serial, &wiring, shared.enable_password.as_deref()), Vec::new());
        for (text, input) in params.cmds.iter().map(Command::parts) {
            let (kind, reason) = match shell.run(text, input).map(|output| result(output, params.format)) {
                Ok(Some(result)) => {
                    results.push(result);
                    continue;
                }
                Ok(None) => (NO_JSON_FORM, "This is an unconverted command".to_owned()),
                Err(refusal @ Refusal::Invalid(_)) => (INVALID_COMMAND, refusal.to_string()),
                Err(refusal @ Refusal::Failed(_)) => (COULD_NOT_RUN, refusal.to_string()),
            };
            return Err(failure(params, results, kind, reason));
        }
        Ok(results)
    })
}

fn result(output: Output, format: Format) -> Option<Value> {
    match (output, format) {
        (Output::Nothing, Format::Json) => Some(json!({})),
        (Output::Json(value), Format::Json) => Some(value),
        (Output::Text(_), Format::Json) => None,
        (Output::Nothing, Format::Text) => Some(json!({"output": ""})),
        (Output::Json(value), Format::Text) => Some(json!({"output": format!("{value:#}\n")})),
        (Output::Text(text), Format::Text) => Some(json!({"output": text})),
    }
}

/// It echoes the command, secrets included.
fn failure(params: &Params, mut data: Vec<Value>, (code, kind): (i32, &str), reason: String) -> Value {
    let command = params.cmds.get(data.len()).map(|it| it.parts().0).unwrap_or_default();
    let message = format!("CLI command {} of {} '{command}' failed: {kind}", data.len() + 1, params.cmds.len());
    data.push(json!({"errors": [reason]}));
    json!({"code": code, "message": message, "data": data})
}
