//! eAPI: commands in, results out.

use linecard_sdk::bindings::describe::{EnableSlot, Login};
use linecard_sdk::http::{Request, Session};
use linecard_sdk::{Error, Facts, Release, Value, json};

const PATH: &str = "/command-api";
const ID: &str = "linecard";
/// Earlier releases have other words for VRFs and peer groups.
const OLDEST_RELEASE: &str = "4.23";

/// One command, and the text that it goes on to read.
#[derive(Debug, PartialEq)]
pub(crate) struct Command {
    pub(crate) text: String,
    pub(crate) input: Option<String>,
}

impl<T: Into<String>> From<T> for Command {
    fn from(text: T) -> Self {
        Self { text: text.into(), input: None }
    }
}

#[derive(Clone, Copy)]
pub(crate) enum Format {
    Json,
    Text,
}

/// Plain `show` commands. The characters leave no room for a pipe or a redirect.
pub(crate) fn read_grant() -> String {
    let params = json!({"version": "1", "format": "json|text", "cmds": [r"enable|show( [\w./:-]+)+"]});
    format!("POST {PATH} {}", json!({"jsonrpc": r"2\.0", "id": ID, "method": "runCmds", "params": params}))
}

pub(crate) fn login() -> Login {
    let enable = EnableSlot {
        path: PATH.into(),
        at: "/params/cmds/0".into(),
        placeholder: json!("enable").to_string(),
        filled: json!({"cmd": "enable", "input": "$enable-password"}).to_string(),
    };
    Login { token: None, enable: Some(enable), reserved_paths: vec!["/login".into(), "/logout".into()] }
}

/// A session with an EOS device.
pub struct Eapi<S>(pub S);

impl<S: Session> Eapi<S> {
    /// Identifies the device.
    pub fn probe(&self) -> Result<Facts, Error> {
        let version = self.show("version")?;
        let text = |name: &str| version[name].as_str().filter(|text| !text.is_empty()).map(str::to_owned);
        let release = text("version").unwrap_or_default();
        if Release::parse(&release) < Release::parse(OLDEST_RELEASE) {
            let why = format!("the device runs {release:?}; the oldest release served is {OLDEST_RELEASE}");
            return Err(Error::Unsupported(why));
        }
        // A virtual switch may have no serial number.
        let serial = text("serialNumber").or_else(|| text("systemMacAddress"));
        Ok(Facts { release: Some(release), model: text("modelName"), serial, details: "{}".into() })
    }

    /// Copies the running configuration to startup.
    pub fn save(&self) -> Result<(), Error> {
        self.run(Format::Text, ["write memory".into()]).map(drop)
    }

    pub(crate) fn show(&self, what: &str) -> Result<Value, Error> {
        self.run(Format::Json, [format!("show {what}").into()])
    }

    pub(crate) fn running_config(&self) -> Result<String, Error> {
        match self.run(Format::Text, ["show running-config".into()])?.get_mut("output").map(Value::take) {
            Some(Value::String(text)) if text.trim_end().ends_with("end") => Ok(text),
            _ => Err(Error::Failed("the device did not return its whole running configuration".into())),
        }
    }

    /// Gives the result of the last command. The first that fails ends the request.
    pub(crate) fn run(&self, format: Format, commands: impl IntoIterator<Item = Command>) -> Result<Value, Error> {
        let mut sent = vec![json!("enable")];
        for Command { text, input } in commands {
            if text.contains(char::is_control) || input.iter().flat_map(|it| it.lines()).any(|it| it.trim() == "EOF") {
                return Err(Error::Failed("a value would have started a command of its own".into()));
            }
            sent.push(input.map_or_else(|| json!(text), |input| json!({"cmd": text, "input": input})));
        }
        let format = match format {
            Format::Json => "json",
            Format::Text => "text",
        };
        let params = json!({"version": 1, "format": format, "cmds": sent});
        let call = json!({"jsonrpc": "2.0", "id": ID, "method": "runCmds", "params": params});
        let response = self.0.send(&Request::post(PATH, &call))?;
        if response.is_rehearsed() {
            return Ok(Value::Null);
        }
        let mut reply: Value = response.body.parse().map_err(|_| response.unexplained())?;
        if let Some(error) = reply.get("error") {
            return Err(refusal(error));
        }
        reply.get_mut("result").and_then(Value::as_array_mut).and_then(Vec::pop).ok_or_else(|| response.unexplained())
    }
}

fn refusal(error: &Value) -> Error {
    let details = error["data"].as_array().and_then(|results| results.last()?["errors"].as_array());
    let sentences = [&error["message"]].into_iter().chain(details.into_iter().flatten()).filter_map(Value::as_str);
    Error::Refused(sentences.map(str::trim).collect::<Vec<_>>().join(": "))
}
