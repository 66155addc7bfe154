use std::sync::Arc;

use linecard_sandbox::Link;
use linecard_test_support::GnmiServer;
use linecard_transport::Deadlines;
use linecard_transport::gnmi::Session;
use linecard_transport::tls::{Account, Target};
use serde_json::json;

use crate::errands::{Courier, assert_stopped, load};

async fn start() -> (GnmiServer, Courier) {
    let server = GnmiServer::start(None, None).await;
    let (username, password) = (GnmiServer::USERNAME.into(), GnmiServer::PASSWORD.into());
    let account = Some(Account { username, password, enable_password: None });
    let target =
        Target { address: "127.0.0.1".into(), port: server.port, tls: None, account, deadlines: Deadlines::default() };
    let component = load("gnmi/basic").await;
    (server, Courier::new(component, Link::gnmi(Arc::new(Session::connect(&target).await.unwrap()))))
}

#[tokio::test]
async fn the_gate_budgets_and_links_work_over_gnmi() {
    let (server, courier) = start().await;
    for call in ["get", "subscribe-once"] {
        let write = json!({"do": "set", "at": call, "body": r#"{"word":"hunter2"}"#});
        courier.behaves_as_on_any_transport(&json!({"do": call, "at": call}), &write, || server.calls().len()).await;
    }
}

#[tokio::test]
async fn a_second_server_is_out_of_reach() {
    let ((first, mut courier), second) = (start().await, GnmiServer::start(None, None).await);
    for call in ["get", "subscribe-once", "set"] {
        let errand = json!({"do": call, "at": "a", "body": "1", "target": format!("127.0.0.1:{}", second.port)});
        assert_stopped(courier.apply(&errand).await, "ForbiddenRequest", "could name another device");
    }
    let granted = json!({"do": "get", "at": "a", "target": "near"});
    assert_eq!(courier.fetch(&granted).await.unwrap(), "");
    courier.terms.grants.clear();
    assert_stopped(courier.fetch(&granted).await, "ForbiddenRequest", "target near");
    assert_eq!((first.calls().len(), second.calls().len()), (2, 0));
}

/// gNMI has no login call, and its import has no way to name a method or metadata.
#[tokio::test]
async fn neither_a_login_path_nor_a_command_can_be_slipped_in() {
    let (server, courier) = start().await;
    let login = json!({"do": "POST", "at": "/login"});
    assert_stopped(courier.apply(&login).await, "ForbiddenRequest", "http is not its transport");
    let command = json!({"do": "get", "at": "reload", "origin": "CLI"});
    assert_stopped(courier.fetch(&command).await, "WriteOutsideApply", "get cli");
    assert_stopped(courier.apply(&json!({"do": "set", "at": "a", "body": "{"})).await, "ForbiddenRequest", "not JSON");
    assert_eq!(server.calls().len(), 1);
}
