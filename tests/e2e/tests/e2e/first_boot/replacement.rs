//! A spare takes the place of a switch.

use linecard_e2e::{Arista, Cli, Device, Effect, Fault, Step, Switch, config, object, until, vlans};
use linecard_lab::Blank;
use serde_json::json;

use super::site::{HERE, Site, VLAN, booted, identity, in_phase, switch, with};

#[test]
fn a_spare_is_not_written_until_the_serial_changes_and_then_gets_the_full_intent() {
    let Some(site) = Site::open(&[]) else { return };
    for platform in ["iosxe", "eos"] {
        let switch = switch(platform, platform);
        let (factory, device) = (switch.show(), site.expect(&*switch, ""));
        let vlan = site.object("VLAN", platform);
        // Under `report`, only a fresh ledger gets intent that was applied before onto the spare.
        vlan.edit("driftPolicy: report");
        booted(Blank::power_on(&*switch, &site.http).unwrap(), &*switch);
        site.is_in_sync(&*switch);
        let (first, first_key) = (identity(&*switch), device.reaches("Ready")["hostKey"].clone());

        let spare = format!("SPARE-{platform}");
        switch.fault(Fault::Unplug).unwrap();
        switch.load(&factory).unwrap();
        switch.fault(Fault::ChangeSerial { serial: spare.clone() }).unwrap();
        switch.fault(Fault::ChangeHostKey).unwrap();
        let (writes, blank) = (switch.stats().writes, Blank::power_on(&*switch, &site.tftp).unwrap());
        site.default_namespace()
            .object("Namespace", "default")
            .announces(&format!("UnknownSerial: {platform} switch {spare}"));
        assert_eq!((switch.stats().writes, &device.status()["provisioning"]["phase"]), (writes, &"Running".into()));

        device.edit(&format!("provisioning: {{serial: {spare}}}"));
        assert!(!switch.show().contains(VLAN));
        booted(blank, &*switch);
        let status = device.until("is the spare", |status| status["facts"]["serial"] == spare);
        assert_eq!(status["hostKey"], switch.login().fingerprint());
        assert_ne!(status["hostKey"], first_key);
        site.is_in_sync(&*switch);
        assert_eq!(site.post(HERE, "hello", &first).0, 404);

        switch.fault(Fault::ChangeHostKey).unwrap();
        switch.fault(Fault::DropSessions).unwrap();
        device.sync().reports(if platform == "iosxe" { "HostKeyChanged" } else { "UntrustedCertificate" });
    }
}

#[test]
fn behind_a_rollout_policy_a_spare_gets_its_settled_intent_at_once_and_its_partner_waits_for_it() {
    let Some(site) = Site::open(&[]) else { return };
    let (switch, partner) = (switch("eos", "sw1"), site.switch("sw2"));
    let (factory, device) = (switch.show(), site.expect(&*switch, ""));
    booted(Blank::power_on(&*switch, &site.http).unwrap(), &*switch);
    site.is_in_sync(&*switch);
    ["sw1", "sw2"].iter().for_each(|name| _ = site.device(name).label("pair: a"));
    let policy = site.apply(object("RolloutPolicy", "all", "{selector: {}, approval: FirstWave, neverTogether: pair}"));
    device.until("is settled", |status| status["rollout"]["settled"] == true);

    switch.fault(Fault::Unplug).unwrap();
    switch.load(&factory).unwrap();
    switch.fault(Fault::ChangeSerial { serial: "SPARE".into() }).unwrap();
    switch.fault(Fault::ChangeHostKey).unwrap();
    device.edit("provisioning: {serial: SPARE}").reports("AwaitingFirstBoot");
    let change = site.apply(config("vlans", "sw2", &vlans(&["10 DATA"])));
    policy.until("leaves it out", |status| status.message().contains("its partner sw1 awaits its first boot"));

    booted(Blank::power_on(&*switch, &site.http).unwrap(), &*switch);
    site.is_in_sync(&*switch);
    assert!(device.reaches("Ready")["rollout"]["turn"].is_null());
    policy.reaches("AwaitingApproval");
    change.reports("AwaitingRollout");
    assert_eq!(partner.writes(), 0);
}

#[test]
fn a_run_that_began_before_first_boot_was_asked_for_does_not_undo_it() {
    let Some(site) = Site::open(&[]) else { return };
    let switch = Switch::start("sw1");
    switch.once(Step::Read, Effect::Stall);
    let switch = site.add(switch);
    switch.until("holds the run up", |stats| stats.stalled == 1);

    let (device, serial) = (site.device("sw1"), switch.stats().serial);
    device.edit(&format!("provisioning: {{serial: {serial}, day0: {{inline: hostname sw1}}}}"));
    let identity = json!({"platform": "iosxe", "serial": serial});
    let (_, welcome) = until("it is expected", || site.post(HERE, "hello", &identity), |(status, _)| *status == 200);
    let request = with(identity, "token", welcome["token"].clone());
    assert_eq!(site.post(HERE, "config", &request).0, 200);
    assert_eq!(site.post(HERE, "report", &with(request, "step", "Done")).0, 200);
    let record = device.status()["provisioning"].clone();
    assert_eq!(record["phase"], "Provisioned");

    switch.inject(Fault::Release);
    assert_eq!(in_phase(&device, "Running")["provisioning"]["provisionedAt"], record["provisionedAt"]);
}

#[test]
fn a_switch_in_service_is_adopted_and_one_with_another_serial_is_not_written() {
    let cluster = linecard_e2e::Cluster::shared();
    // With no key to tell them apart, only the serial number stands between the intent and the wrong switch.
    let switch = cluster.add(Arista::start("sw1"));
    cluster.device("sw1").edit("tls: {pin: null, insecure: true}");
    let intent = cluster.apply(config("vlans", "sw1", &vlans(&["10 DATA"])));
    intent.reaches("InSync");
    let (device, serial) = (cluster.device("sw1"), switch.stats().serial);
    device.reaches("Ready");
    in_phase(device.edit(&format!("provisioning: {{serial: {serial}, day0: {{inline: hostname sw1}}}}")), "Running");
    intent.intend(&vlans(&["10 DATA", "20 VOICE"])).reaches("InSync");

    let writes = switch.writes();
    switch.inject(Fault::ChangeSerial { serial: "OTHER".into() });
    intent.intend(&vlans(&["10 DATA", "20 VOICE", "30 GUEST"])).reports("WrongSerial").saying(&["OTHER", &serial]);
    assert_eq!(switch.writes(), writes);
    switch.inject(Fault::ChangeSerial { serial });
    intent.sync().reaches("InSync");
}

#[test]
fn the_command_line_writes_only_the_switch_that_the_device_names() {
    let switch = Switch::start("sw1");
    let cli = Cli::with(&switch);
    let naming = |serial: &str| {
        let device = switch.manifests().pop().unwrap();
        cli.put(device.with(&format!("provisioning: {{serial: {serial}, day0: {{inline: hostname sw1}}}}")))
    };
    naming("OTHER").put(config("vlans", "sw1", &vlans(&["10 DATA"]))).apply().fails(&["spec.provisioning.serial"]);
    assert_eq!(switch.writes(), 0);
    naming(&switch.stats().serial.to_lowercase()).converges();
}
