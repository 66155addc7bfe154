//! The EOS tables: against the lab, against Arista's own generator, and against its samples.

use std::cell::RefCell;
use std::fs;

use linecard_e2e::{Arista, Device};
use linecard_eos::{Cli, provider};
use linecard_sdk::{Change, Error, Goal, Provider};
use linecard_test_support::shared;
use parking_lot::Mutex;
use serde_json::{Value, json};

use super::web::Web;
use super::{Rig, read_everything, try_every_key};

/// Each intent as AVD's structured configuration, with all that was typed to write and remove it.
static TYPED: Mutex<Vec<Value>> = Mutex::new(Vec::new());

struct Lab {
    provider: Provider<Cli<Web>>,
    switch: Arista,
    intent: RefCell<Option<Value>>,
}

impl Rig for Lab {
    type Driver = Cli<Web>;

    /// It has no management path, so none can be cut.
    fn start(_: &str) -> Self {
        let switch = Arista::start("sw1");
        switch.load("interface Ethernet1\ninterface Management1\ninterface Port-Channel2000").unwrap();
        Self { provider: provider(Web::new(switch.login())), switch, intent: RefCell::default() }
    }

    fn provider(&self) -> &Provider<Cli<Web>> {
        &self.provider
    }

    fn apply(&self, goal: &Goal, observed: &Value, changes: &[Change]) -> Result<(), Error> {
        let eapi = &self.provider.driver.0;
        let session = eapi.begin(&format!("{:016x}", rand::random::<u64>()))?;
        self.provider.apply(&Default::default(), goal, observed, changes, Some(&session))?;
        eapi.commit(&session, None)
    }

    fn note(&self, family: &str, intent: &Value) {
        let section = self.provider.families.iter().find(|it| it.name == family).and_then(|it| it.model);
        let structured = section.map_or_else(|| intent.clone(), |section| json!({section: intent}));
        // Certificates are files, and no part of the configuration that AVD renders.
        self.intent.replace(Some(structured).filter(|_| family != "certificate"));
    }
}

impl Drop for Lab {
    fn drop(&mut self) {
        let case = self.intent.take().map(|intent| json!({"intent": intent, "typed": self.switch.payloads().concat()}));
        TYPED.lock().extend(case);
    }
}

#[test]
fn every_key_is_written_read_back_and_removed_in_the_words_of_aristas_generator() {
    // The VRF of NTP is only a part of other lines. The example `system` sets it.
    try_every_key::<Lab>(|name| name == ".vrf");
    Arista::assert_pyavd_renders(&TYPED.lock().clone().into());
}

#[test]
fn every_sample_is_read_and_what_is_not_modelled_is_named() {
    let Some(shared) = shared() else { return };
    let files = fs::read_dir(shared.join("vendors/eos/samples/cli")).unwrap().map(|file| file.unwrap().path());
    let read = |file| {
        let lab = Lab::start("");
        lab.switch.load(&fs::read_to_string(file).unwrap()).unwrap();
        read_everything(&lab)
    };
    let samples: Vec<_> =
        files.filter(|file| !file.ends_with("LICENSE.pyeapi")).map(|it| (it.clone(), read(it))).collect();
    for (file, (_, unmodelled)) in &samples {
        assert!(unmodelled.iter().all(|name| !name.contains("REPLACED")), "{} shows a secret", file.display());
    }
    let (_, (leaf, unmodelled)) = samples.iter().find(|(file, _)| file.ends_with("avd-dc1-leaf1a.cfg")).unwrap();
    let expected =
        ["aaa root", "daemon", "enable", "ip address", "management api", "router bfd", "transceiver", "vlan"];
    assert_eq!(Vec::from_iter(unmodelled), expected);
    assert_eq!(leaf["router_bgp"]["vrfs"][0]["route_targets"]["import"][0]["route_targets"], json!(["10:10"]));
    assert_eq!(leaf["vxlan_interface"]["vxlan1"]["vxlan"]["vlans"].as_array().unwrap().len(), 6);
    assert_eq!(samples.len(), 18);
}
