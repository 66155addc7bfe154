use std::sync::Arc;
use std::time::Duration;

use linecard_test_support::{Authority, GnmiServer, eventually};
use linecard_transport::gnmi::{DataType, Edit, Element, Encoding, Event, MAX_REPLY_BYTES, Path, Query, Scalar};
use linecard_transport::gnmi::{Session, Trigger, Update, Value};
use linecard_transport::tls::{ClientCertificate, Target, Tls, Trust};
use linecard_transport::{Deadline, Deadlines, Error};
use serde_json::value::RawValue;
use serde_json::{json, to_value};
use tokio::net::{TcpListener, TcpStream};

use crate::{LOOPBACK, target, with_password};

async fn start() -> (GnmiServer, Target) {
    let authority = Authority::generate();
    let server = GnmiServer::start(Some(&authority.issue(LOOPBACK)), None).await;
    let target = target(server.port, Trust::Authorities(authority.pem()));
    (server, target)
}

fn path(name: &str) -> Path {
    Path { origin: String::new(), elements: vec![Element { name: name.into(), keys: [].into() }] }
}

fn query(path: Path) -> Query {
    Query { target: None, paths: vec![path], encoding: Encoding::JsonIetf }
}

fn deleting(name: &str) -> Edit {
    Edit { deletes: vec![path(name)], ..Edit::default() }
}

fn text(name: &str, text: &str) -> Update {
    Update { path: path(name), value: Value::Scalar(Scalar::Text(text.into())) }
}

#[tokio::test]
async fn another_implementation_reads_our_requests_as_we_mean_them() {
    let (server, target) = start().await;
    let session = Session::connect(&target).await.unwrap();
    let model = json!({"name": "shelf", "organization": "example", "version": "1"});
    let offer = json!({"version": "0.8.0", "encodings": ["json-ietf", "ascii"], "models": [model]});
    assert_eq!(to_value(session.capabilities()).unwrap(), offer);

    let mut keyed = Path { origin: "o".into(), ..path("sets") };
    let keys = [("ip".into(), "2001:db8::/48".into()), ("range".into(), "a]b".into())].into();
    keyed.elements.push(Element { name: "prefix".into(), keys });
    let update = Update { path: keyed.clone(), value: Value::JsonIetf(RawValue::from_string("[1]".into()).unwrap()) };
    let edit = Edit {
        target: Some("t".into()),
        replaces: vec![text("b", "c")],
        updates: vec![update.clone()],
        ..deleting("a")
    };
    session.set(&edit).await.unwrap();
    let expected = to_value([update]).unwrap();
    assert_eq!(to_value(session.get(&query(keyed.clone()), DataType::State).await.unwrap()).unwrap(), expected);
    assert_eq!(to_value(session.subscribe_once(&query(keyed)).await.unwrap()).unwrap(), expected);
    assert!(session.get(&query(path("absent")), DataType::All).await.unwrap().is_empty());

    let keyed = r#"path { origin: "o" elem { name: "sets" } elem { name: "prefix" key { key: "ip" value: "2001:db8::/48" } key { key: "range" value: "a]b" } } }"#;
    let set = r#"Set prefix { target: "t" } delete { elem { name: "a" } } replace { path { elem { name: "b" } } val { string_val: "c" } }"#;
    let expected = [
        format!(r#"{set} update {{ {keyed} val {{ json_ietf_val: "[1]" }} }}"#),
        format!("Get {keyed} type: STATE encoding: JSON_IETF"),
        format!("Subscribe subscription {{ {keyed} }} mode: ONCE encoding: JSON_IETF"),
    ];
    assert_eq!(server.calls()[1..4], expected);
}

#[tokio::test]
async fn every_kind_of_value_is_read() {
    let (_server, target) = start().await;
    let updates = Session::connect(&target).await.unwrap().get(&query(path("typed")), DataType::All).await.unwrap();
    let values: Vec<_> = updates.iter().map(|update| &update.value).collect();
    let expected = json!([
        {"scalar": {"signed": -1}}, {"scalar": {"unsigned": u64::MAX}}, {"scalar": {"boolean": true}},
        {"scalar": {"decimal": "1.5"}}, {"scalar": {"decimal": "0.25"}}, {"scalar": {"decimal": "12.34"}},
        {"scalar": {"bytes": [97]}}, {"ascii": "b"}, {"json": [1]}, {"scalar": {"text": "not JSON"}},
        {"leaf-list": [{"text": "c"}]},
    ]);
    assert_eq!(to_value(values).unwrap(), expected);
}

#[tokio::test]
async fn a_stream_brings_changes_until_the_device_goes() {
    let (server, target) = start().await;
    let session = Session::connect(&target).await.unwrap();
    let mut stream = session.subscribe(&query(path("a")), Trigger::OnChange { updates_only: true }).await.unwrap();
    assert!(matches!(stream.next().await, Ok(Event::Synchronised)));
    assert!(server.calls()[1].ends_with("mode: ON_CHANGE } encoding: JSON_IETF updates_only: true"));

    session.set(&Edit { updates: vec![text("b", "c")], ..deleting("a") }).await.unwrap();
    assert!(matches!(stream.next().await, Ok(Event::Changed { deletes, .. }) if deletes == [path("a")]));
    assert!(matches!(stream.next().await, Ok(Event::Changed { updates, .. }) if updates[0].path == path("b")));
    drop(server);
    assert!(matches!(stream.next().await, Err(Error::Unreachable(_))));
}

#[tokio::test]
async fn failures_are_told_apart_and_a_set_goes_once() {
    let (server, target) = start().await;
    let outcome = Session::connect(&with_password(target.clone(), "wrong")).await;
    assert_eq!(outcome.err(), Some(Error::LoginRejected { username: GnmiServer::USERNAME.into() }));

    let session = Session::connect(&target).await.unwrap();
    for (status, expected) in [
        ("NOT_FOUND", "the device refused the request: NotFound: as asked"),
        ("UNAVAILABLE", "the device is busy: Unavailable: as asked"),
        ("INTERNAL", "the call broke off: Internal: as asked"),
    ] {
        assert_eq!(session.set(&deleting(status)).await.unwrap_err().to_string(), expected);
    }
    assert_eq!(server.calls().iter().filter(|call| call.starts_with("Set")).count(), 3);
    assert!(matches!(session.subscribe_once(&query(path("cut"))).await, Err(Error::Unreachable(_))));
    let huge = session.get(&query(path("huge")), DataType::All).await;
    assert_eq!(huge.err(), Some(Error::TooLarge { limit: MAX_REPLY_BYTES }));

    let after = Duration::from_secs(2);
    let deadlines = Deadlines { operation: after, ..Deadlines::default() };
    let session = Session::connect(&Target { deadlines, ..target }).await.unwrap();
    assert_eq!(session.set(&deleting("slow")).await, Err(Error::Timeout { deadline: Deadline::Operation, after }));
    assert_eq!(session.set(&deleting("a")).await, Ok(()));
}

#[tokio::test]
async fn a_client_certificate_can_be_the_only_credential() {
    let authority = Authority::generate();
    let server = GnmiServer::start(Some(&authority.issue(LOOPBACK)), Some(&authority)).await;
    let bare = Target { account: None, ..target(server.port, Trust::Anyone) };
    assert!(Session::connect(&bare).await.is_err());

    let client = authority.issue("linecard");
    let client = Some(ClientCertificate { chain: client.pem, key: client.key_pem });
    let tls = Some(Tls { trust: Trust::Authorities(authority.pem()), server_name: None, client });
    Session::connect(&Target { tls, ..bare }).await.unwrap();
    assert_eq!(server.calls().len(), 1);
}

#[tokio::test]
async fn cleartext_must_be_asked_for() {
    let server = GnmiServer::start(None, None).await;
    let target = target(server.port, Trust::Anyone);
    assert!(matches!(Session::connect(&target).await.err(), Some(Error::Unreachable(_))));
    assert!(server.calls().is_empty());
    Session::connect(&Target { tls: None, ..target }).await.unwrap();
}

#[tokio::test]
async fn connections_end_when_idle_or_dropped_and_come_back_when_needed() {
    let (server, target) = start().await;
    let relay = TcpListener::bind((LOOPBACK, 0)).await.unwrap();
    let target = Target { port: relay.local_addr().unwrap().port(), ..target };
    // Each open connection holds one clone.
    let (open, port) = (Arc::new(()), server.port);
    let mark = Arc::downgrade(&open);
    tokio::spawn(async move {
        while let Ok((mut near, _)) = relay.accept().await {
            let mark = mark.upgrade();
            tokio::spawn(async move {
                let mut far = TcpStream::connect((LOOPBACK, port)).await.unwrap();
                tokio::io::copy_bidirectional(&mut near, &mut far).await.ok();
                drop(mark);
            });
        }
    });
    let all_closed = async || if Arc::strong_count(&open) == 1 { Ok(()) } else { Err("some are open") };

    let session = Session::connect(&target).await.unwrap();
    eventually("the device closes the idle connection", all_closed).await;
    assert_eq!(session.set(&deleting("a")).await, Ok(()));

    let mut stream = session.subscribe(&query(path("a")), Trigger::Every(Duration::from_secs(1))).await.unwrap();
    assert!(matches!(stream.next().await, Ok(Event::Synchronised)));
    drop((session, stream));
    eventually("a dropped stream's connection ends", all_closed).await;
}
