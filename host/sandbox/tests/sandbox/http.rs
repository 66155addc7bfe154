use std::cell::Cell;
use std::sync::Arc;

use linecard_sandbox::{Link, LoadError};
use linecard_test_support::{Answer, Authority, WebServer, courier, patched};
use linecard_transport::Deadlines;
use linecard_transport::https::Session;
use linecard_transport::tls::{Account, Target, Tls, Trust};
use parking_lot::Mutex;
use serde_json::{Value, json};

use crate::errands::{Courier, assert_stopped, load};
use crate::harness::sandbox;

/// It answers every request with the body of the last PUT.
async fn server() -> WebServer {
    let kept = Mutex::new(String::new());
    WebServer::start(&Authority::generate().issue("127.0.0.1"), move |asked| match asked.line.as_str() {
        "POST /api/signIn.json" => Answer::Status(200, r#"{"token":"sesame-token"}"#.into()),
        _ if asked.header("authorization") != "Bearer sesame-token" => Answer::Status(401, String::new()),
        line => {
            if line.starts_with("PUT") {
                kept.lock().clone_from(&asked.body);
            }
            Answer::Status(200, kept.lock().clone())
        }
    })
    .await
}

async fn start() -> (WebServer, Courier) {
    let (server, component) = (server().await, load("http/token").await);
    let target = Target {
        address: "127.0.0.1".into(),
        port: server.port,
        tls: Some(Tls { trust: Trust::Anyone, ..Tls::default() }),
        account: Some(Account { username: "operator".into(), password: "open sesame".into(), enable_password: None }),
        deadlines: Deadlines::default(),
    };
    let session = Session::connect(&target, component.description().login.as_ref().unwrap()).await.unwrap();
    assert_eq!(server.take()[0].body, r#"["operator","open sesame"]"#);
    (server, Courier::new(component, Link::http(Arc::new(session))))
}

fn command(text: &str) -> Value {
    json!({"do": "POST", "at": "/rpc", "body": json!({"cmds": [text]}).to_string()})
}

#[tokio::test]
async fn the_gate_budgets_and_links_work_over_http() {
    for read in [json!({"do": "GET", "at": "/label"}), command("show label")] {
        let ((server, courier), total) = (start().await, Cell::new(0));
        let sent = || {
            total.set(total.get() + server.take().len());
            total.get()
        };
        courier
            .behaves_as_on_any_transport(&read, &json!({"do": "PUT", "at": "/label", "body": "hunter2"}), sent)
            .await;
    }
}

#[tokio::test]
async fn a_post_reads_only_if_it_fits_a_grant() {
    let (server, mut courier) = start().await;
    for text in ["reload", "show a | tee b", "show a > b", "show a\nreload", "show a; reload"] {
        assert_stopped(courier.fetch(&command(text)).await, "WriteOutsideApply", "POST /rpc");
    }
    for method in ["PUT", "PATCH", "DELETE"] {
        let mut errand = command("show a");
        errand["do"] = method.into();
        assert_stopped(courier.fetch(&errand).await, "WriteOutsideApply", method);
    }
    let twice = json!({"do": "POST", "at": "/rpc", "body": r#"{"cmds": ["reload"], "cmds": ["show a"]}"#});
    assert_eq!(courier.fetch(&twice).await.unwrap(), "200 ");

    courier.terms.grants.clear();
    assert_stopped(courier.fetch(&command("show a")).await, "WriteOutsideApply", "POST /rpc");
    let [only] = server.take().try_into().unwrap();
    assert_eq!(only.body, r#"{"cmds":["show a"]}"#);
}

#[tokio::test]
async fn a_second_server_is_out_of_reach() {
    let ((first, courier), second) = (start().await, server().await);
    for start in ["https://", "//", "/\\", "@", ""] {
        let errand = json!({"do": "GET", "at": format!("{start}127.0.0.1:{}/", second.port)});
        assert_stopped(courier.apply(&errand).await, "ForbiddenRequest", "could name another host");
    }
    assert_eq!((first.take().len(), second.connections()), (0, 0));
}

#[tokio::test]
async fn login_paths_and_headers_are_out_of_reach() {
    let (server, courier) = start().await;
    let with_no_scheme_of_its_own = Courier::new(load("http/basic").await, courier.link.clone());
    for courier in [&courier, &with_no_scheme_of_its_own] {
        for at in ["/api/signIn.json", "/api/renew.json?a", "/API//Renew.xml", "/api/v2/%2572enew", "/signOut;a"] {
            assert_stopped(courier.fetch(&json!({"do": "GET", "at": at})).await, "ForbiddenRequest", "is a login path");
            assert_stopped(
                courier.apply(&json!({"do": "POST", "at": at})).await,
                "ForbiddenRequest",
                "is a login path",
            );
        }
    }
    let smuggling = json!({"do": "POST", "at": "/a", "body": "", "type": "a/b\r\nAuthorization: c"});
    assert_stopped(courier.apply(&smuggling).await, "ForbiddenRequest", "media type");
    assert!(server.take().is_empty());
}

#[tokio::test]
async fn a_scheme_that_places_the_password_asks_for_a_grant_of_its_own() {
    assert_eq!(load("http/basic").await.description().login_grant(), None);
    let component = load("http/token").await;
    let grant = component.description().login_grant().unwrap();
    assert!(component.description().read_grants.contains(&grant));
    let other = sandbox().load(patched(&courier("http/token"), "/api/signIn.json", "/api/banner.json")).await.unwrap();
    assert_ne!(other.description().login_grant().unwrap(), grant);
}

#[tokio::test]
async fn a_bad_scheme_or_grant_is_refused_at_load() {
    for (bytes, expected) in [
        (courier("gnmi/token"), "a login scheme, which gnmi does not take"),
        (patched(&courier("http/token"), "/api/signIn.json", "//leaf2.invalid/"), "could name another host"),
        (patched(&courier("http/token"), "POST /rpc", "HEAD /rpc"), "it is not POST, a path and a JSON shape"),
    ] {
        let refusal = sandbox().load(bytes).await.unwrap_err();
        assert!(matches!(&refusal, LoadError::BadDescription(text) if text.contains(expected)), "{refusal}");
    }
}
