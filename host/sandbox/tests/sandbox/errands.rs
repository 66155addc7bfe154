//! Sends the courier of `tests/guests` on errands, and checks what every transport must do alike.

use linecard_intent::{Goal, Scrubber};
use linecard_sandbox::{Budget, CallError, Component, Device, Instance, Link, Recorder, Recording, Replay, Terms};
use linecard_test_support::courier;
use serde_json::{Value, json};

use crate::harness::sandbox;

pub(crate) struct Courier {
    pub(crate) component: Component,
    pub(crate) terms: Terms,
    pub(crate) link: Link,
}

pub(crate) async fn load(style: &str) -> Component {
    sandbox().load(courier(style)).await.unwrap()
}

impl Courier {
    /// It has every grant that it asks for.
    pub(crate) fn new(component: Component, link: Link) -> Self {
        let terms = Terms { grants: component.description().read_grants.clone(), ..Terms::default() };
        Self { component, terms, link }
    }

    fn on(&self, link: Link) -> Self {
        Self::new(self.component.clone(), link)
    }

    async fn instance(&self) -> Instance {
        self.component.instantiate(&self.terms, Scrubber::default(), Some(self.link.clone())).await.unwrap()
    }

    pub(crate) async fn fetch(&self, errand: &Value) -> Result<Value, CallError> {
        let mut states = self.instance().await.fetch(&Device::default(), &[errand.to_string()], false).await?;
        Ok(states.remove(0)?.config["outcome"].take())
    }

    pub(crate) async fn apply(&self, errand: &Value) -> Result<(), CallError> {
        self.instance().await.apply(&Device::default(), &goal(errand), &json!({}), &[], None).await
    }

    /// `write` must change the reply to `read`, and hold the secret `hunter2`. `sent` counts requests at the server.
    pub(crate) async fn behaves_as_on_any_transport(&self, read: &Value, write: &Value, sent: impl Fn() -> usize) {
        let (scrubber, before) = (Scrubber::default(), sent());
        scrubber.learn("hunter2");
        assert_stopped(self.fetch(write).await, "WriteOutsideApply", "during fetch");
        let diffed = self.instance().await.diff(&Device::default(), &goal(read), &json!({})).await;
        assert_stopped(diffed, "DeviceOutOfReach", "during diff");
        for (budget, reason) in [
            (Budget { requests: 0, ..Budget::default() }, "Requests"),
            (Budget { traffic_bytes: 4, ..Budget::default() }, "Bytes"),
        ] {
            let mut frugal = self.on(self.link.clone());
            frugal.terms.budget = budget;
            assert_stopped(frugal.fetch(read).await, reason, "in one call");
        }
        let capturing = self.on(Link::capturing(Some(&self.link)));
        capturing.apply(write).await.unwrap();
        let [captured] = capturing.link.take_captured(&scrubber).try_into().unwrap();
        assert!(captured.contains("(secret)"), "{captured}");
        assert_eq!((sent(), self.link.writes()), (before, 0));

        self.fetch(read).await.unwrap();
        let reads = self.link.take_reads();
        assert_eq!(self.link.reread(&reads).await, Ok(true));
        let recorder = Recorder::default();
        let recorded = self.on(self.link.recorded_by(&recorder));
        recorded.apply(write).await.unwrap();
        let changed = recorded.fetch(read).await.unwrap();
        assert_eq!((self.link.reread(&reads).await, recorded.link.writes()), (Ok(false), 1));
        assert_eq!(self.fetch(read).await.unwrap(), changed);
        let before_replay = sent();

        let json = recorder.finish(&scrubber).to_json();
        assert!(!json.contains("hunter2") && !json.contains("sesame"), "{json}");
        let replay = Replay::new(Recording::parse(json.as_bytes()).unwrap(), scrubber.clone());
        let replaying = self.on(Link::replaying(&replay));
        replaying.apply(write).await.unwrap();
        assert_eq!(replaying.fetch(read).await.unwrap(), scrubber.scrub(changed.as_str().unwrap()));
        assert_eq!((replay.finish(), sent()), (Ok(()), before_replay));
    }
}

fn goal(errand: &Value) -> Goal {
    Goal { family: "errand".into(), desired: errand.clone(), removals: Vec::new() }
}

#[track_caller]
pub(crate) fn assert_stopped<T: std::fmt::Debug>(outcome: Result<T, CallError>, reason: &str, words: &str) {
    let is_as_expected = matches!(&outcome, Err(CallError::Stopped(stop)) if stop.reason() == reason && stop.to_string().contains(words));
    assert!(is_as_expected, "expected {reason} with {words:?}, got {outcome:?}");
}
