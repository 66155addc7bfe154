//! Many switches at once.

use std::time::Instant;

use linecard_e2e::until;
use linecard_lab::Blank;
use serde_json::Value;

use super::site::{PLATFORMS, Site, VLAN, switch};

const SWITCHES: usize = 200;

#[test]
fn two_hundred_switches_boot_at_once_and_a_killed_operator_loses_none() {
    let site = Site::open(&[]);
    let platforms = PLATFORMS.into_iter().cycle().take(SWITCHES).enumerate();
    let switches: Vec<_> = platforms.map(|(number, platform)| switch(platform, &format!("sw{number}"))).collect();
    switches.iter().for_each(|switch| drop(site.expect(&**switch, "")));
    let count = |kind, pointer, wanted: &[&str]| {
        let is_wanted = |it: &Value| it.pointer(pointer).and_then(Value::as_str).is_some_and(|it| wanted.contains(&it));
        site.list(kind).into_iter().filter(is_wanted).count()
    };
    let in_phase = |phases: &[&str]| count("Device", "/status/provisioning/phase", phases);
    until("all are awaited", || in_phase(&["Pending"]), |count| *count == SWITCHES);

    let started = Instant::now();
    let servers = [&site.http, &site.http, &site.tftp].into_iter().cycle();
    let mut booting: Vec<_> =
        switches.iter().zip(servers).map(|(it, server)| (Blank::power_on(&**it, server).unwrap(), it)).collect();
    until("some have begun", || in_phase(&["Pending"]), |count| *count <= SWITCHES * 3 / 4);
    site.kill_operator();
    let interrupted = in_phase(&["Provisioning"]);
    assert!(interrupted > 0, "the operator was not killed in the middle");
    site.start();

    // Each wait ends with any progress, so that a slow machine does not fail the test and a lost switch does.
    while !booting.is_empty() {
        let before = booting.len();
        let look = || {
            booting.retain_mut(|(blank, switch)| blank.finish(&***switch).unwrap().is_none());
            (booting.len(), booting.first().map(|(blank, _)| blank.console()))
        };
        until("another has booted", look, |(left, _)| *left < before);
    }
    let mut in_sync = 0;
    while in_sync < SWITCHES {
        in_sync = until("more are in sync", || count("VLAN", "/status/phase", &["InSync"]), |now| *now > in_sync);
    }
    assert_eq!(in_phase(&["Running"]), SWITCHES);
    assert!(switches.iter().all(|switch| switch.show().contains(VLAN) && switch.stats().failed_logins == 0));
    println!("{interrupted} were in the middle at the kill; all were in sync after {:?}", started.elapsed());
}
