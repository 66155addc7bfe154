//! Probing, saving and passing refusals, against fixed replies.

use linecard_iosxe::probe::probe;
use linecard_iosxe::provider;
use linecard_iosxe::session::Iosxe;
use linecard_sdk::netconf::Session;
use linecard_sdk::{Device, Error, Value, json};

/// Has an empty configuration, and gives one answer to every other request.
struct Answer(Result<&'static str, Error>);

impl Session for Answer {
    fn get_config(&self, _: &str) -> Result<String, Error> {
        Ok("<data/>".into())
    }

    fn get(&self, _: &str) -> Result<String, Error> {
        self.0.clone().map(Into::into)
    }

    fn edit_config(&self, config: &str) -> Result<(), Error> {
        self.get(config).map(drop)
    }

    fn rpc(&self, operation: &str) -> Result<String, Error> {
        self.get(operation)
    }
}

#[test]
fn a_sync_in_progress_is_busy_and_other_refusals_stay() {
    let edit = |text: &str| Iosxe(Answer(Err(Error::Refused(text.into())))).edit_config("");
    assert!(matches!(edit("resource denied: Sync is in progress"), Err(Error::Busy(_))));
    assert!(matches!(edit("Device refused one or more commands"), Err(Error::Refused(_))));
}

#[test]
fn a_save_that_fails_in_words_is_an_error() {
    let save = |reply| Iosxe(Answer(Ok(reply))).save();
    assert_eq!(save("<rpc-reply><result>Save running-config successful</result></rpc-reply>"), Ok(()));
    assert!(matches!(
        save("<rpc-reply><result>Save running-config failed</result></rpc-reply>"),
        Err(Error::Refused(_))
    ));
    assert!(matches!(save("<rpc-reply><result>Sync is in progress</result></rpc-reply>"), Err(Error::Busy(_))));
}

#[test]
fn the_probe_reads_the_release_the_chassis_and_the_library() {
    let reply = "<data><native><version>17.15</version><interface><Vlan><name>9</name>\
        <vrf><forwarding>OOB</forwarding></vrf>\
        <ip><address><primary><address>192.0.2.9</address></primary></address></ip></Vlan></interface></native>\
        <device-hardware-data><device-hardware>\
          <device-inventory><hw-type>hw-type-pem</hw-type><serial-number>P</serial-number></device-inventory>\
          <device-inventory><hw-type>hw-type-chassis</hw-type><serial-number>C</serial-number></device-inventory>\
        </device-hardware></device-hardware-data>\
        <modules-state><module><name>Cisco-IOS-XE-features</name><feature>vlan</feature></module>\
          <module><name>ietf-ip</name></module></modules-state></data>";
    let facts = probe(&Answer(Ok(reply))).unwrap();
    assert_eq!((facts.release.as_deref(), facts.serial.as_deref()), (Some("17.15"), Some("C")));
    let details: Value = facts.details.parse().unwrap();
    assert_eq!(details["features"], json!(["features", "features:vlan"]));
    assert_eq!(details["addresses"], json!([["192.0.2.9", "Vlan9", "OOB", []]]));
}

#[test]
fn the_probe_refuses_other_platforms_and_old_releases() {
    for reply in ["<data/>", "<data><native><version>17.9</version></native></data>"] {
        assert!(matches!(probe(&Answer(Ok(reply))), Err(Error::Unsupported(_))), "{reply}");
    }
}

#[test]
fn the_vlans_of_a_vtp_server_come_from_the_operational_model() {
    let reply = "<data><vlans><vlan><id>1</id><name>default</name></vlan>\
        <vlan><id>20</id><name>VLAN0020</name><status>suspend</status></vlan>\
        <vlan><id>30</id><name>VOICE</name><status>active</status></vlan></vlans></data>";
    let state = provider(Answer(Ok(reply))).fetch(&Device::default(), &["vlan"], false).unwrap().remove(0).unwrap();
    assert_eq!(state.config, json!({"vlans": [{"id": 20, "state": "suspend"}, {"id": 30, "name": "VOICE"}]}));
}
