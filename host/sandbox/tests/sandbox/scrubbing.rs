use std::fs;

use linecard_sandbox::Device;
use serde_json::json;
use tempfile::NamedTempFile;
use tracing::instrument::WithSubscriber as _;

use crate::harness::{Shelf, Stage, perform};

const SECRET: &str = "opensesame";

fn stage() -> Stage {
    let stage = Stage::default();
    stage.scrubber.learn(SECRET);
    stage
}

#[tokio::test]
async fn errors_crashes_and_refused_requests_hide_secrets() {
    for (act, text) in [("fail", SECRET), ("crash", SECRET), ("rpc", r#"<opensesame xmlns="urn:example:a"/>"#)] {
        let error = stage().perform("fetch", json!({"act": act, "text": text})).await.unwrap_err();
        let shown = format!("{error} {error:?}");
        assert!(shown.contains("(secret)") && !shown.contains(SECRET), "{shown}");
    }
}

#[tokio::test]
async fn prose_in_results_is_scrubbed_and_data_is_not() {
    let mut instance = stage().instance().await;
    let stunt = json!({"act": "say", "text": SECRET});
    assert_eq!(perform(&mut instance, "diff", stunt.clone()).await.unwrap(), "(secret)");
    assert_eq!(perform(&mut instance, "fetch", stunt).await.unwrap(), SECRET);
    let states = instance.fetch(&Device::default(), &["stunt".into()], true).await.unwrap();
    assert_eq!(states[0].as_ref().unwrap().unmodelled[0].name, "(secret)");
}

#[tokio::test]
async fn a_secret_that_the_device_echoes_is_hidden() {
    let Some(shelf) = Shelf::start().await else { return };
    shelf.session.lock().await.lock().await.unwrap();
    let stage = Stage { link: Some(shelf.link()), ..stage() };
    let unknown = r#"<shelf xmlns="urn:example:shelf"><opensesame/></shelf>"#;
    let shown = stage.perform("apply", json!({"act": "edit-config", "text": unknown})).await.unwrap_err().to_string();
    assert!(shown.contains("refused") && shown.contains("(secret)") && !shown.contains(SECRET), "{shown}");
}

#[tokio::test]
async fn the_log_hides_secrets_and_cannot_be_forged() {
    let file = NamedTempFile::new().unwrap();
    let subscriber = tracing_subscriber::fmt().with_ansi(false).with_writer(file.reopen().unwrap()).finish();
    let mut instance = stage().instance().await;
    let talk = async {
        perform(&mut instance, "apply", json!({"act": "log", "text": "logged opensesame\nforged"})).await.unwrap();
        perform(&mut instance, "apply", json!({"act": "crash", "text": "printed opensesame"})).await.unwrap_err();
    };
    talk.with_subscriber(subscriber).await;
    let log = fs::read_to_string(file).unwrap();
    let lines: Vec<_> = log.lines().map(|line| line.split_once("provider: ").unwrap().1).collect();
    assert_eq!(lines, [r#"logged (secret)\nforged provider="misfit""#, r#"printed (secret) provider="misfit""#]);
}
