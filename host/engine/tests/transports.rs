//! The engine logs in over HTTPS and gNMI as the platform's provider says.

#![cfg(test)]

use std::path::Path;

use jiff::Timestamp;
use linecard_engine::{Approval, Contact, DeviceId, Engine, Job, LedgerStore, Lineup, LineupError, Login, Mode};
use linecard_engine::{Provider, StoreError};
use linecard_intent::{Absentees, FailureKind, FingerprintKey, Secrets};
use linecard_sandbox::{Component, Sandbox, Terms};
use linecard_test_support::{Answer, Authority, GnmiServer, WebServer, courier};
use linecard_transport::Deadlines;
use linecard_transport::tls::{Account, Target, Tls, Trust};

struct Forgetful;

impl LedgerStore for Forgetful {
    async fn load(&mut self) -> Result<Option<Vec<u8>>, StoreError> {
        Ok(None)
    }

    async fn store(&mut self, _: &[u8]) -> Result<(), StoreError> {
        Ok(())
    }
}

async fn load(style: &str) -> Component {
    let sandbox = Sandbox::new(Some(Path::new(env!("CARGO_TARGET_TMPDIR")).join("code"))).unwrap();
    sandbox.load(courier(style)).await.unwrap()
}

async fn job(style: &str, login: Login) -> Job {
    let component = load(style).await;
    let terms = Terms { grants: component.description().read_grants.clone(), ..Terms::default() };
    Job {
        device: DeviceId { created: Timestamp::UNIX_EPOCH, name: "default/leaf1".into() },
        login,
        known_host_key: None,
        fence: Default::default(),
        expected: None,
        lineup: Lineup::assemble("courier", [Provider::new("courier", component, terms, 0).unwrap()]).unwrap(),
        approval: Approval::Any,
        claims: Vec::new(),
        absentees: Absentees::Keep,
        secrets: Secrets::default(),
        holds: Vec::new(),
        mode: Mode::Plan,
        attended: false,
    }
}

fn target(port: u16, trust: Trust) -> Target {
    let (username, password) = (GnmiServer::USERNAME.into(), GnmiServer::PASSWORD.into());
    let account = Some(Account { username, password, enable_password: None });
    let tls = Some(Tls { trust, ..Tls::default() });
    Target { address: "127.0.0.1".into(), port, tls, account, deadlines: Deadlines::default() }
}

fn engine() -> Engine {
    Engine::new(FingerprintKey::new([7; FingerprintKey::BYTES]))
}

async fn release(engine: &Engine, job: &Job) -> Result<String, FailureKind> {
    match engine.identify(job, &mut Forgetful).await {
        Contact::Reached(identity) => Ok(identity.release.unwrap()),
        Contact::Failed(failure) => Err(failure.kind),
        Contact::NotNeeded => panic!("identify always needs the device"),
    }
}

async fn web_server(status: u16) -> (WebServer, Login) {
    let answer = move |_: &_| Answer::Status(status, r#"{"token":"t"}"#.into());
    let server = WebServer::start(&Authority::generate().issue("127.0.0.1"), answer).await;
    let login = Login::Http(target(server.port, Trust::Anyone));
    (server, login)
}

#[tokio::test]
async fn a_session_is_kept_until_the_scheme_changes() {
    let ((server, login), engine) = (web_server(200).await, engine());
    for style in ["http/basic", "http/token", "http/token"] {
        assert!(release(&engine, &job(style, login.clone()).await).await.is_ok());
    }
    assert_eq!(server.take_lines(), ["GET /release", "POST /api/signIn.json", "GET /release"]);
}

#[tokio::test]
async fn a_rejected_password_is_not_tried_again() {
    for style in ["http/basic", "http/token"] {
        let ((server, login), engine) = (web_server(401).await, engine());
        let job = job(style, login).await;
        for _ in 0..3 {
            assert_eq!(release(&engine, &job).await, Err(FailureKind::LoginRejected));
        }
        assert_eq!(server.take().len(), 1);
    }
}

#[tokio::test]
async fn a_device_is_reached_only_under_a_trusted_certificate() {
    let authority = Authority::generate();
    let server = GnmiServer::start(Some(&authority.issue("127.0.0.1")), None).await;
    let trusting =
        async |trust| release(&engine(), &job("gnmi/basic", Login::Gnmi(target(server.port, trust))).await).await;
    assert_eq!(trusting(Trust::System).await, Err(FailureKind::UntrustedCertificate));
    assert_eq!(trusting(Trust::Authorities(authority.pem())).await, Ok("0.8.0".into()));
}

#[tokio::test]
async fn a_token_login_is_followed_only_when_granted() {
    let refusal = Provider::new("courier", load("http/token").await, Terms::default(), 0).err();
    assert!(matches!(refusal, Some(LineupError::LoginNotGranted { .. })));
    assert!(Provider::new("courier", load("http/basic").await, Terms::default(), 0).is_ok());
}
