use linecard_intent::Scrubber;
use linecard_sandbox::{Divergence, Link, Recorder, Recording, Replay};
use serde_json::Value;

use crate::harness::{Shelf, Stage, label, read};

async fn fetch(link: &Link) -> String {
    Stage::on(link).perform("fetch", read()).await.unwrap().as_str().unwrap().to_owned()
}

fn exchanges(recorder: &Recorder) -> usize {
    let file: Value = serde_json::from_str(&recorder.finish(&Scrubber::default()).to_json()).unwrap();
    file["exchanges"].as_array().unwrap().len()
}

#[tokio::test]
async fn rereading_tells_whether_the_device_changed_whether_or_not_it_is_recorded() {
    let Some(shelf) = Shelf::start().await else { return };
    let recorder = Recorder::default();
    let link = shelf.link().recorded_by(&recorder);
    fetch(&link).await;
    let reads = link.take_reads();
    let unrecorded = shelf.link();
    assert_eq!([link.reread(&reads).await, unrecorded.reread(&reads).await], [Ok(true), Ok(true)]);

    shelf.relabel(&shelf.link(), "by-hand").await;
    assert_eq!([link.reread(&reads).await, unrecorded.reread(&reads).await], [Ok(false), Ok(false)]);
    assert!(fetch(&link).await.contains("by-hand"));
    assert_eq!(exchanges(&recorder), 4);
}

#[tokio::test]
async fn a_reply_from_before_a_write_is_never_used_after_it() {
    let Some(shelf) = Shelf::start().await else { return };
    let link = shelf.link();
    fetch(&link).await;
    link.reread(&link.take_reads()).await.unwrap();
    shelf.relabel(&link, "written").await;
    assert!(fetch(&link).await.contains("written"));
    assert_eq!(link.writes(), 1);
}

#[tokio::test]
async fn a_capturing_link_reads_the_device_and_writes_nothing() {
    let Some(shelf) = Shelf::start().await else { return };
    let (device, scrubber) = (shelf.link(), Scrubber::default());
    shelf.relabel(&device, "before").await;
    let capturing = Link::capturing(Some(&device));
    shelf.relabel(&capturing, "opensesame").await;
    assert!(fetch(&capturing).await.contains("before"));
    scrubber.learn("opensesame");
    assert_eq!(capturing.take_captured(&scrubber), [label("(secret)")["text"].as_str().unwrap()]);
    assert_eq!((capturing.writes(), device.writes()), (0, 1));
}

#[tokio::test]
async fn a_recording_holds_no_secret_and_stands_in_for_the_device() {
    let Some(shelf) = Shelf::start().await else { return };
    let (recorder, scrubber) = (Recorder::default(), Scrubber::default());
    let link = shelf.link().recorded_by(&recorder);
    shelf.relabel(&link, "opensesame").await;
    let live = fetch(&link).await;
    drop(shelf);
    scrubber.learn("opensesame");
    let file = recorder.finish(&scrubber).to_json();
    assert!(live.contains("opensesame") && !file.contains("opensesame"), "{file}");

    let replay = Replay::new(Recording::parse(file.as_bytes()).unwrap(), scrubber.clone());
    Stage::on(&Link::replaying(&replay)).perform("apply", label("opensesame")).await.unwrap();
    assert!(matches!(replay.finish(), Err(Divergence::Missing { number: 2, .. })));
    assert_eq!(fetch(&Link::replaying(&replay)).await, scrubber.scrub(&live));
    assert_eq!(replay.finish(), Ok(()));
    Stage::on(&Link::replaying(&replay)).perform("fetch", read()).await.unwrap_err();
    assert!(matches!(replay.finish(), Err(Divergence::Extra { number: 3, .. })));
}

const FORMAT_1: &str = r#"{"format": 1, "exchanges": [
    {"request": {"netconf": "capabilities"}, "reply": {"ok": "urn:a"}},
    {"request": {"netconf": {"edit-config": "<a/>"}}, "reply": {"error": {"refused": "no"}}}
]}"#;

#[tokio::test]
async fn a_request_that_was_not_recorded_is_shown_beside_the_one_that_was() {
    let replay = Replay::new(Recording::parse(FORMAT_1.as_bytes()).unwrap(), Scrubber::default());
    let error = Stage::on(&Link::replaying(&replay)).perform("apply", label("new")).await.unwrap_err().to_string();
    assert!(
        error.starts_with("request 1 is") && error.contains("<label>new") && error.contains("capabilities"),
        "{error}"
    );
    assert_eq!(replay.finish().unwrap_err().to_string(), error);
}

#[test]
fn other_files_are_not_taken_for_recordings() {
    let refusal = |text: &str| Recording::parse(text.as_bytes()).unwrap_err().to_string();
    assert_eq!(refusal(r#"{"format": 2, "tape": 0}"#), "the recording has format 2, and this version reads format 1");
    assert!(refusal(&FORMAT_1[..100]).starts_with("this is not a recording"));
}
