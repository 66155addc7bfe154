//! Puts the misfit of `tests/guests` through one stunt.

use std::path::Path;
use std::sync::{Arc, LazyLock};

use linecard_intent::{Goal, Scrubber};
use linecard_sandbox::{Budget, CallError, Component, Device, Instance, Link, Sandbox, StopReason, Terms};
use linecard_test_support::{Netconfd, misfit};
use linecard_transport::netconf::{Credential, Deadlines, Session, Target};
use serde_json::{Value, json};
use tokio::sync::{Mutex, OnceCell};

pub(crate) const OFFLINE_CALLS: [&str; 2] = ["normalize", "diff"];
pub(crate) const READING_CALLS: [&str; 5] = ["probe", "fetch", "verify", "get-abilities", "watch"];
pub(crate) const WRITING_CALLS: [&str; 6] = ["apply", "begin", "commit", "confirm", "abort", "save"];

pub(crate) const FILTER: &str = r#"<shelf xmlns="urn:example:shelf"/>"#;

pub(crate) fn sandbox() -> &'static Sandbox {
    static SANDBOX: LazyLock<Sandbox> =
        LazyLock::new(|| Sandbox::new(Some(Path::new(env!("CARGO_TARGET_TMPDIR")).join("code"))).unwrap());
    &SANDBOX
}

pub(crate) async fn component() -> &'static Component {
    static COMPONENT: OnceCell<Component> = OnceCell::const_new();
    COMPONENT.get_or_init(async || sandbox().load(misfit()).await.unwrap()).await
}

#[derive(Default)]
pub(crate) struct Stage {
    pub(crate) terms: Terms,
    pub(crate) scrubber: Scrubber,
    pub(crate) link: Option<Link>,
}

impl Stage {
    pub(crate) fn within(budget: Budget) -> Self {
        Self { terms: Terms { budget, ..Terms::default() }, ..Self::default() }
    }

    pub(crate) fn on(link: &Link) -> Self {
        Self { link: Some(link.clone()), ..Self::default() }
    }

    pub(crate) async fn instance(&self) -> Instance {
        component().await.instantiate(&self.terms, self.scrubber.clone(), self.link.clone()).await.unwrap()
    }

    pub(crate) async fn perform(&self, during: &str, stunt: Value) -> Result<Value, CallError> {
        perform(&mut self.instance().await, during, stunt).await
    }

    pub(crate) async fn stop(&self, during: &str, stunt: Value) -> StopReason {
        match self.perform(during, stunt.clone()).await {
            Err(CallError::Stopped(reason)) => reason,
            other => panic!("{stunt} was not stopped during {during}: {other:?}"),
        }
    }
}

/// Makes the call named `during`, and returns what the stunt gave if that call has a place for it.
pub(crate) async fn perform(instance: &mut Instance, during: &str, mut stunt: Value) -> Result<Value, CallError> {
    stunt["during"] = during.into();
    let normal = instance.normalize("stunt", &stunt).await?;
    let (device, nothing) = (&Device::default(), |()| Value::Null);
    let goal = Goal { family: "stunt".into(), desired: stunt, removals: Vec::new() };
    match during {
        "normalize" => Ok(normal),
        "diff" => Ok(json!(instance.diff(device, &goal, &json!({})).await?[0].note)),
        "probe" => Ok(instance.probe().await?.details.into()),
        "fetch" => Ok(instance.fetch(device, &[goal.family], true).await?.remove(0)?.config["text"].take()),
        "verify" => Ok(instance.verify(device, &[goal], true).await?.remove(0)?.state.config["text"].take()),
        "get-abilities" => Ok(instance.abilities(device).await?.atomic.into()),
        "watch" => Ok(instance.watch(device, &[]).await?.is_some().into()),
        "apply" => instance.apply(device, &goal, &json!({}), &[], None).await.map(nothing),
        "begin" => instance.begin(device, "one").await.map(Value::from),
        "commit" => instance.commit(device, "one", None).await.map(nothing),
        "confirm" => instance.confirm(device, "one").await.map(nothing),
        "abort" => instance.abort(device, "one").await.map(nothing),
        "save" => instance.save(device).await.map(nothing),
        _ => panic!("there is no call named {during}"),
    }
}

/// A NETCONF server with one leaf, and a session to it.
pub(crate) struct Shelf {
    pub(crate) session: Arc<Mutex<Session>>,
    _server: Netconfd,
}

impl Shelf {
    pub(crate) async fn start() -> Option<Self> {
        let yang = r#"module shelf { namespace "urn:example:shelf"; prefix s; container shelf { leaf label { type string; } } }"#;
        let server = Netconfd::start(yang).await?;
        let target = Target {
            address: "127.0.0.1".into(),
            port: server.port,
            username: Netconfd::USERNAME.into(),
            credential: Credential::Password(Netconfd::PASSWORD.into()),
            host_key: Some(server.host_key.clone()),
            legacy_algorithms: false,
            deadlines: Deadlines::default(),
        };
        Some(Self { session: Arc::new(Mutex::new(Session::connect(&target).await.unwrap())), _server: server })
    }

    pub(crate) fn link(&self) -> Link {
        Link::netconf(Arc::clone(&self.session))
    }

    /// Has a provider write the label, between the host's lock and commit.
    pub(crate) async fn relabel(&self, link: &Link, text: &str) {
        self.session.lock().await.lock().await.unwrap();
        Stage::on(link).perform("apply", label(text)).await.unwrap();
        let mut session = self.session.lock().await;
        session.commit(None).await.unwrap();
        session.unlock().await.unwrap();
    }
}

pub(crate) fn label(text: &str) -> Value {
    json!({"act": "edit-config", "text": format!(r#"<shelf xmlns="urn:example:shelf"><label>{text}</label></shelf>"#)})
}

pub(crate) fn read() -> Value {
    json!({"act": "get-config", "text": FILTER})
}
