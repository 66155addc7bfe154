use std::io::ErrorKind;
use std::net::TcpListener;

use linecard_intent::Scrubber;
use linecard_sandbox::{Device, Link, StopReason};
use serde_json::json;
use tempfile::NamedTempFile;

use crate::harness::{Stage, perform};

#[tokio::test]
async fn touching_a_file_stops_the_guest_before_its_next_request() {
    let (file, link) = (NamedTempFile::new().unwrap(), Link::capturing(None));
    for act in ["open-file", "remove-file", "open-file-and-write"] {
        let stunt = json!({"act": act, "text": file.path()});
        assert_eq!(Stage::on(&link).stop("apply", stunt).await, StopReason::FileAccess, "{act}");
    }
    assert!(file.path().exists() && link.take_captured(&Scrubber::default()).is_empty());
}

#[tokio::test]
async fn a_crash_is_not_hidden_by_a_file_opened_on_the_way() {
    let file = NamedTempFile::new().unwrap();
    let reason = Stage::default().stop("apply", json!({"act": "open-file-and-crash", "text": file.path()})).await;
    assert!(matches!(&reason, StopReason::Trap(text) if text.ends_with("it last printed: [false]")), "{reason}");
}

#[tokio::test]
async fn using_the_network_stops_the_guest_before_it_connects() {
    let listener = TcpListener::bind("127.0.0.1:0").unwrap();
    listener.set_nonblocking(true).unwrap();
    for act in ["connect", "udp", "look-up"] {
        let stunt = json!({"act": act, "number": listener.local_addr().unwrap().port()});
        assert_eq!(Stage::default().stop("apply", stunt).await, StopReason::NetworkAccess, "{act}");
    }
    assert_eq!(listener.accept().unwrap_err().kind(), ErrorKind::WouldBlock);
}

#[tokio::test]
async fn a_runtime_may_look_around_and_finds_nothing() {
    let file = NamedTempFile::new().unwrap();
    let seen = Stage::default().perform("normalize", json!({"act": "look-around", "text": file.path()})).await;
    assert_eq!(seen.unwrap(), json!({"environment": [], "arguments": [], "found": false}));
}

#[tokio::test]
async fn a_new_instance_remembers_nothing() {
    let stage = Stage::default();
    let mut first = stage.instance().await;
    perform(&mut first, "fetch", json!({"act": "say", "text": "remembered"})).await.unwrap();
    for (mut instance, expected) in [(first, json!({"text": "remembered"})), (stage.instance().await, json!({}))] {
        let mut states = instance.fetch(&Device::default(), &["stunt".into()], false).await.unwrap();
        assert_eq!(states.remove(0).unwrap().config, expected);
    }
}
