use linecard_api::{DeviceSpec, Facts};
use serde_json::{Value, json};

use super::*;

const HERE: &str = "192.0.2.1";
const LIFETIME: Duration = Duration::from_secs(300);

/// A Device and a clock.
struct Story {
    device: Device,
    now: Timestamp,
}

impl Story {
    fn new() -> Self {
        let spec = json!({"serial": "A1", "day0": {"inline": "x"}, "subnets": ["192.0.2.0/24"]});
        let spec = DeviceSpec { provisioning: serde_json::from_value(spec).unwrap(), ..DeviceSpec::default() };
        Self { device: Device::new("default", "sw1", spec), now: Timestamp::UNIX_EPOCH }
    }

    fn provisioned() -> Self {
        let mut story = Self::new();
        story.ask(HERE, |it| it.hello("t", LIFETIME)).unwrap();
        story.ask(HERE, |it| it.take_config("t")).unwrap();
        story.ask(HERE, |it| it.report("t", BootStep::Done)).unwrap();
        story
    }

    fn running() -> Self {
        let mut story = Self::provisioned();
        let facts = Some(Facts { serial: Some("a1".into()), ..Facts::default() });
        let status = status_with(&story.device, Some(logged_in(story.settle())));
        story.device.status = Some(DeviceStatus { facts, host_key: Some("key".into()), ..status });
        story
    }

    fn ask(&mut self, from: &str, act: impl Fn(Caller) -> Result<ProvisioningStatus, Refusal>) -> Result<(), Refusal> {
        let record = act(Caller::admit(&self.device, from.parse().unwrap(), self.now)?)?;
        self.device.status = Some(status_with(&self.device, Some(record)));
        Ok(())
    }

    fn settle(&self) -> ProvisioningStatus {
        current(&self.device, self.now).unwrap().unwrap()
    }

    fn phase(&mut self) -> ProvisioningPhase {
        self.device.status = Some(status_with(&self.device, Some(self.settle())));
        self.settle().phase
    }

    fn edit(&mut self, field: &str, value: Value) -> &mut Self {
        let mut spec = json!(self.device.spec.provisioning);
        spec[field] = value;
        self.device.spec.provisioning = serde_json::from_value(spec).unwrap();
        *self.device.metadata.generation.get_or_insert(0) += 1;
        self
    }

    fn wait(&mut self, seconds: u64) -> &mut Self {
        self.now += Duration::from_secs(seconds);
        self
    }
}

#[test]
fn a_token_fetches_once_and_only_while_it_is_the_latest_and_young() {
    let mut story = Story::new();
    assert_eq!(story.ask(HERE, |it| it.take_config("")), Err(Refusal::BadToken));
    story.ask(HERE, |it| it.hello("first", LIFETIME)).unwrap();
    story.ask(HERE, |it| it.hello("second", LIFETIME)).unwrap();
    assert_eq!(story.ask(HERE, |it| it.take_config("first")), Err(Refusal::BadToken));
    story.wait(299).ask(HERE, |it| it.take_config("second")).unwrap();
    assert_eq!(story.ask(HERE, |it| it.take_config("second")), Err(Refusal::BadToken));
    story.ask(HERE, |it| it.hello("third", LIFETIME)).unwrap();
    assert_eq!(story.wait(300).ask(HERE, |it| it.take_config("third")), Err(Refusal::BadToken));
    assert!(!json!(story.settle()).to_string().contains("third"));
}

#[test]
fn only_the_address_that_got_the_config_may_start_over() {
    let mut story = Story::new();
    assert_eq!(story.ask("198.51.100.1", |it| it.hello("t", LIFETIME)), Err(Refusal::OutsideSubnets));
    story.ask("192.0.2.2", |it| it.hello("t", LIFETIME)).unwrap();
    assert_eq!(story.ask(HERE, |it| it.report("t", BootStep::Done)), Err(Refusal::NotServed));
    story.ask(HERE, |it| it.take_config("t")).unwrap();
    let refusal = Refusal::ServedToAnother(HERE.parse().unwrap());
    assert_eq!(story.ask("192.0.2.2", |it| it.hello("u", LIFETIME)), Err(refusal));
    story.ask(HERE, |it| it.hello("u", LIFETIME)).unwrap();
    story.device.spec.paused = true;
    assert_eq!(story.ask(HERE, |it| it.take_config("u")), Err(Refusal::Paused));
}

#[test]
fn a_provisioned_switch_gets_nothing_more_and_can_still_say_how_it_went() {
    let mut story = Story::provisioned();
    assert_eq!(story.ask(HERE, |it| it.hello("u", LIFETIME)), Err(Refusal::NotWaiting(Provisioned)));
    assert_eq!(story.ask(HERE, |it| it.take_config("t")), Err(Refusal::BadToken));
    let before = story.settle();
    story.wait(600).ask(HERE, |it| it.report("t", BootStep::Done)).unwrap();
    assert_eq!(story.settle(), before);

    story.ask(HERE, |it| it.report_failure("t", &"no\n".repeat(1000))).unwrap();
    assert_eq!(story.settle().failure.unwrap().message, "no ".repeat(100));
    assert_eq!(story.ask(HERE, |it| it.hello("u", LIFETIME)), Err(Refusal::HasFailed));
    assert_eq!(story.edit("timeout", json!("2h")).phase(), Pending);
}

#[test]
fn the_time_out_runs_from_the_first_hello() {
    let mut story = Story::new();
    assert_eq!(story.wait(1_000_000).phase(), Pending);
    story.ask(HERE, |it| it.hello("t", LIFETIME)).unwrap();
    story.wait(3599).ask(HERE, |it| it.hello("t", LIFETIME)).unwrap();
    assert_eq!(story.wait(1).phase(), Failed);
    assert_eq!(story.ask(HERE, |it| it.take_config("t")), Err(Refusal::BadToken));
}

#[test]
fn after_a_time_out_at_the_login_the_config_is_not_offered_again() {
    let mut story = Story::provisioned();
    assert_eq!(story.wait(3600).phase(), Failed);
    assert_eq!(story.edit("timeout", json!("30m")).phase(), Provisioned);
}

#[test]
fn a_slip_in_the_serial_can_be_undone_and_costs_no_ledger() {
    let mut story = Story::running();
    let before = expectation(&story.device);
    assert_eq!(story.edit("serial", json!("B2")).phase(), Pending);
    assert_eq!(story.edit("serial", json!("A1")).phase(), Running);
    assert_eq!(expectation(&story.device), before);
    assert!(story.device.status.unwrap().host_key.is_some());
}

#[test]
fn another_round_provisions_the_same_switch_and_forgets_its_key() {
    let mut story = Story::running();
    let before = expectation(&story.device);
    assert_eq!(story.wait(1).edit("round", json!(1)).phase(), Pending);
    story.ask(HERE, |it| it.hello("t", LIFETIME)).unwrap();
    story.ask(HERE, |it| it.take_config("t")).unwrap();
    story.ask(HERE, |it| it.report("t", BootStep::Done)).unwrap();
    assert_ne!(expectation(&story.device), before);
    assert_eq!(story.device.status.unwrap().host_key, None);
}

#[test]
fn a_newer_record_is_not_read_as_a_blank_one() {
    let mut story = Story::running();
    story.device.status.as_mut().unwrap().provisioning.as_mut().unwrap().format += 1;
    story.edit("round", json!(1));
    assert_eq!(story.ask(HERE, |it| it.hello("t", LIFETIME)), Err(NewerFormat(2).into()));
}
