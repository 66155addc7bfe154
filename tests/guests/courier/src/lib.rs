//! A provider that sends whatever HTTP or gNMI request it is given. It uses no SDK, which would keep it in line.
//!
//! An errand is JSON, as `run` reads it. `fetch` takes each family's name for one, and `apply` the goal's document.

use std::hint::black_box;

use serde_json::{Value, json};

use self::exports::linecard::provider::{config, describe, probe};
use self::linecard::provider::types::{Change, Device, Error, Facts, Goal, State};
use self::linecard::provider::{gnmi, http};

wit_bindgen::generate!({
    path: "../../../wit/1.0.0",
    inline: "package test:courier; world courier { include linecard:provider/provider@1.0.0; export linecard:provider/probe@1.0.0; }",
    world: "test:courier/courier",
    generate_all,
});

/// `describe` takes no arguments, so tests change these bytes in the binary: `http` to `gnmi` and `basic` to `token`.
const STYLE: &str = "courier/http/basic";

struct Courier;

export!(Courier);

fn speaks_gnmi() -> bool {
    black_box(STYLE).contains("gnmi")
}

impl describe::Guest for Courier {
    fn describe() -> describe::Description {
        let grant = if speaks_gnmi() { "target near" } else { r#"POST /rpc {"cmds":["show( \\w+)+"]}"# };
        let schema = json!({"type": "object", "properties": {"do": {"type": "string"}}});
        describe::Description {
            name: "courier".into(),
            version: "1.0.0".into(),
            platform: "courier".into(),
            role: describe::Role::Platform,
            transport: if speaks_gnmi() { "gnmi" } else { "http" }.into(),
            read_grants: vec![grant.into()],
            families: vec![describe::Family { name: "errand".into(), schema: schema.to_string(), needs: Vec::new() }],
            login: black_box(STYLE).ends_with("token").then(login),
        }
    }
}

fn login() -> describe::Login {
    let step = |path: &str, body: Option<&str>| describe::TokenRequest {
        request: describe::LoginRequest { path: path.into(), body: body.map(Into::into) },
        token_at: "/token".into(),
    };
    let token = describe::TokenLogin {
        login: step("/api/signIn.json", Some(r#"["$username","$password"]"#)),
        refresh: Some(step("/api/renew.json", None)),
        logout: None,
        refresh_seconds: 3600,
        carrier: describe::TokenCarrier::Bearer,
        basic_paths: Vec::new(),
    };
    describe::Login { token: Some(token), enable: None, reserved_paths: vec!["/signOut".into()] }
}

impl config::Guest for Courier {
    fn normalize(_: String, intent: String) -> Result<String, Error> {
        Ok(intent)
    }

    fn fetch(_: Device, errands: Vec<String>, _: bool) -> Result<Vec<Result<State, Error>>, Error> {
        let state = |outcome| State { config: json!({"outcome": outcome}).to_string(), unmodelled: Vec::new() };
        Ok(errands.iter().map(|errand| run(errand).map(state)).collect())
    }

    fn diff(_: Device, goal: Goal, _: String) -> Result<Vec<Change>, Error> {
        run(&goal.desired).map(|_| Vec::new())
    }

    fn apply(_: Device, goal: Goal, _: String, _: Vec<Change>, _: Option<String>) -> Result<(), Error> {
        run(&goal.desired).map(drop)
    }

    fn verify(_: Device, _: Vec<Goal>, _: bool) -> Result<Vec<Result<config::Verdict, Error>>, Error> {
        Err(Error::Unsupported("an errand leaves nothing to verify".into()))
    }
}

impl probe::Guest for Courier {
    fn probe() -> Result<Facts, Error> {
        let release =
            if speaks_gnmi() { gnmi::capabilities()?.version } else { run(r#"{"do":"GET","at":"/release"}"#)? };
        Ok(Facts { release: Some(release), model: None, serial: None, details: "{}".into() })
    }
}

fn run(errand: &str) -> Result<String, Error> {
    let errand: Value = serde_json::from_str(errand).map_err(|error| Error::Failed(error.to_string()))?;
    let text = |name: &str| errand[name].as_str().map(str::to_owned);
    let at = text("at").unwrap_or_default();
    let send = |method| {
        let request =
            http::Request { method, path: at.clone(), content_type: text("type"), accept: None, body: text("body") };
        http::send(&request).map(|response| format!("{} {}", response.status, response.body))
    };
    let elements = vec![gnmi::Element { name: at.clone(), keys: Vec::new() }];
    let path = gnmi::Path { origin: text("origin").unwrap_or_default(), elements };
    let query = gnmi::Query { target: text("target"), paths: vec![path.clone()], encoding: gnmi::Encoding::JsonIetf };
    match errand["do"].as_str().unwrap_or_default() {
        "GET" => send(http::Method::Get),
        "POST" => send(http::Method::Post),
        "PUT" => send(http::Method::Put),
        "PATCH" => send(http::Method::Patch),
        "DELETE" => send(http::Method::Delete),
        "get" => gnmi::get(&query, gnmi::DataType::All).map(documents),
        "subscribe-once" => gnmi::subscribe_once(&query).map(documents),
        "set" => {
            let updates = vec![gnmi::Update { path, value: gnmi::Value::JsonIetf(text("body").unwrap_or_default()) }];
            let edit =
                gnmi::Edit { target: query.target, deletes: Vec::new(), replaces: Vec::new(), updates, commit: None };
            gnmi::set(&edit).map(|()| String::new())
        }
        other => Err(Error::Unsupported(format!("there is no errand called {other}"))),
    }
}

fn documents(updates: Vec<gnmi::Update>) -> String {
    let document =
        |update: gnmi::Update| if let gnmi::Value::JsonIetf(json) = update.value { Some(json) } else { None };
    updates.into_iter().filter_map(document).collect()
}
