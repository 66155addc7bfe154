//! The requests of NX-API.

use std::collections::BTreeSet;

use linecard_sdk::bindings::describe::{Login, LoginRequest, TokenCarrier, TokenLogin, TokenRequest};
use linecard_sdk::http::{Request, Response, Session};
use linecard_sdk::{Error, Facts, Value, json};

use crate::object::Object;

pub(crate) const COMMANDS: &str = "/ins";
/// A token lasts 600 seconds.
const REFRESH_SECONDS: u32 = 480;

pub(crate) fn login() -> Login {
    let request =
        |path: &str, user: Option<Value>| LoginRequest { path: path.into(), body: user.map(|it| it.to_string()) };
    let user = |attributes: Value| Some(json!({"aaaUser": {"attributes": attributes}}));
    let token = |class: &str, body| TokenRequest {
        request: request(&format!("/api/{class}.json"), body),
        token_at: format!("/imdata/0/{class}/attributes/token"),
    };
    let token = TokenLogin {
        login: token("aaaLogin", user(json!({"name": "$username", "pwd": "$password"}))),
        refresh: Some(token("aaaRefresh", None)),
        logout: Some(request("/api/aaaLogout.json", user(json!({"name": "$username"})))),
        refresh_seconds: REFRESH_SECONDS,
        carrier: TokenCarrier::Cookie("APIC-cookie".into()),
        basic_paths: vec![COMMANDS.into()],
    };
    Login { token: Some(token), enable: None, reserved_paths: Vec::new() }
}

/// A session with a Nexus.
pub struct Api<S>(pub S);

impl<S: Session> Api<S> {
    /// Identifies the device.
    pub fn probe(&self) -> Result<Facts, Error> {
        let [version, chassis] = ["showversion", "ch"].map(|rn| self.get(&format!("mo/sys/{rn}.json")));
        let (version, chassis) = (version?, chassis?);
        let text = |object: &Value, name: &str| {
            object["attributes"][name].as_str().filter(|text| !text.is_empty()).map(str::to_owned)
        };
        let release = text(&version[0]["sysmgrShowVersion"], "nxosVersion")
            .ok_or_else(|| Error::Unsupported("the device reports no version, so it does not run NX-OS".into()))?;
        let chassis = &chassis[0]["eqptCh"];
        let (model, serial) = (text(chassis, "model"), text(chassis, "ser"));
        Ok(Facts { release: Some(release), model, serial, details: "{}".into() })
    }

    /// Copies the running configuration to startup. The object model's own task for this has failed silently.
    pub fn save(&self) -> Result<(), Error> {
        self.command("cli", "copy run start").map(drop)
    }

    pub(crate) fn command(&self, method: &str, command: &str) -> Result<Value, Error> {
        let call = json!([{"jsonrpc": "2.0", "method": method, "params": {"cmd": command, "version": 1}, "id": 1}]);
        let request = Request { content_type: Some("application/json-rpc".into()), ..Request::post(COMMANDS, &call) };
        let response = self.0.send(&request)?;
        let reply: Value = response.body.parse().map_err(|_| response.unexplained())?;
        let reply = reply.get(0).unwrap_or(&reply);
        match reply["error"]["data"]["msg"].as_str().or(reply["error"]["message"].as_str()) {
            Some(why) if why.contains("in progress") => Err(Error::Busy(why.trim().into())),
            Some(why) => Err(Error::Refused(why.trim().into())),
            None => reply.get("result").cloned().ok_or_else(|| response.unexplained()),
        }
    }

    /// The objects of these classes, with their defaults. With `surveys`, also all else that is configured.
    pub(crate) fn read(&self, mut classes: BTreeSet<&str>, surveys: bool) -> Result<Object, Error> {
        let filter = |classes: &BTreeSet<&str>| match Vec::from_iter(classes.iter().copied()).join(",") {
            list if list.is_empty() => String::new(),
            list => format!("&rsp-subtree=full&rsp-subtree-class={list}"),
        };
        let system = |detail: &str, subtree: &str| self.get(&format!("mo/sys.json?rsp-prop-include={detail}{subtree}"));
        let effective = loop {
            match system("config-only", &filter(&classes)) {
                // One class that the platform lacks fails the whole read.
                Err(Error::Refused(why)) if unknown_class(&why).is_some_and(|class| classes.remove(class)) => {}
                reply => break reply?,
            }
        };
        let subtree = if surveys { "&rsp-subtree=full".to_owned() } else { filter(&classes) };
        Object::of_system(effective, system("set-config-only", &subtree)?)
    }

    /// Merges a body into `sys`.
    pub(crate) fn post(&self, body: &Value) -> Result<(), Error> {
        let response = self.0.send(&Request::post("/api/mo/sys.json", body))?;
        if response.is_rehearsed() { Ok(()) } else { objects(&response).map(drop) }
    }

    pub(crate) fn get(&self, resource: &str) -> Result<Value, Error> {
        objects(&self.0.send(&Request::get(format!("/api/{resource}")))?)
    }
}

/// The body tells of an error, whatever the status.
fn objects(response: &Response) -> Result<Value, Error> {
    let objects = response.body.parse::<Value>().ok().and_then(|mut reply| Some(reply.get_mut("imdata")?.take()));
    let objects = objects.filter(Value::is_array).ok_or_else(|| response.unexplained())?;
    match objects.as_array().into_iter().flatten().find_map(|object| object.get("error")) {
        Some(error) => {
            let [text, code] = ["text", "code"].map(|name| error["attributes"][name].as_str().unwrap_or_default());
            Err(Error::Refused(format!("{} (code {code})", text.split_whitespace().collect::<Vec<_>>().join(" "))))
        }
        None if (200..300).contains(&response.status) => Ok(objects),
        None => Err(response.unexplained()),
    }
}

fn unknown_class(refusal: &str) -> Option<&str> {
    refusal.split_once("Unknown class ")?.1.split(|c: char| !c.is_ascii_alphanumeric()).next()
}
