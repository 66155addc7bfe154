//! Many switches at once.

use std::time::Instant;

use linecard_e2e::until;
use linecard_lab::Blank;

use super::site::{PLATFORMS, Site, in_phase, switch};

const SWITCHES: usize = 200;

#[test]
fn two_hundred_switches_boot_at_once_and_a_killed_operator_loses_none() {
    let Some(site) = Site::open(&[]) else { return };
    let platforms = PLATFORMS.into_iter().cycle().take(SWITCHES).enumerate();
    let switches: Vec<_> = platforms.map(|(number, platform)| switch(platform, &format!("sw{number}"))).collect();
    let devices: Vec<_> = switches.iter().map(|switch| site.expect(&**switch, "")).collect();
    devices.iter().for_each(|device| drop(in_phase(device, "Pending")));
    // No wait polls this, as listing them all again and again would cost more than the boots do.
    let count = |phase: &str| {
        site.list("Device").iter().filter(|device| device["status"]["provisioning"]["phase"] == phase).count()
    };
    let begun = || site.own_log().iter().filter(|line| line.contains("has identified itself")).count();

    let started = Instant::now();
    let servers = [&site.http, &site.http, &site.tftp].into_iter().cycle();
    let mut booting: Vec<_> =
        switches.iter().zip(servers).map(|(it, server)| (Blank::power_on(&**it, server).unwrap(), it)).collect();
    until("some have begun", begun, |begun| *begun >= SWITCHES / 4);
    site.kill_operator();
    let interrupted = count("Provisioning");
    assert!(interrupted > 0, "the operator was not killed in the middle");
    site.start(&[]);

    // Each wait ends with any progress, so that a slow machine does not fail the test and a lost switch does.
    while !booting.is_empty() {
        let before = booting.len();
        let look = || {
            booting.retain_mut(|(blank, switch)| blank.finish(&***switch).unwrap().is_none());
            (booting.len(), booting.first().map(|(blank, _)| blank.console()))
        };
        until("another has booted", look, |(left, _)| *left < before);
    }
    let mut written = 0;
    while written < SWITCHES {
        let look = || switches.iter().filter(|switch| switch.stats().writes > 0).count();
        written = until("another is written", look, |now| *now > written);
    }
    switches.iter().for_each(|switch| site.is_in_sync(&**switch));
    assert_eq!(count("Running"), SWITCHES);
    assert!(switches.iter().all(|switch| switch.stats().failed_logins == 0));
    println!("{interrupted} were in the middle at the kill; all were in sync after {:?}", started.elapsed());
}
