//! Each platform's script, from the first request to InSync.

use std::fs;
use std::process::Command;

use linecard_e2e::{assert_mentions, linecard, object, secret, until};
use linecard_lab::Blank;
use linecard_test_support::{Authority, Daemon, skip};
use serde_json::json;

use super::site::{Images, PLATFORMS, Site, booted, curl, in_phase, switch};

#[test]
fn the_example_takes_a_blank_switch_of_each_platform_to_in_sync_over_tftp_and_over_http() {
    let Some(site) = Site::open(&[]) else { return };
    let images = Images::serve("99.1");
    let ways = [("tftp", &site.tftp, images.spec(&images.checksum(), "")), ("http", &site.http, String::new())];
    let mut boots = Vec::new();
    for (platform, (way, server, image)) in PLATFORMS.into_iter().flat_map(|it| ways.iter().map(move |way| (it, way))) {
        let switch = switch(platform, &format!("{platform}-{way}"));
        site.expect(&*switch, image);
        boots.push((switch, *server, !image.is_empty()));
    }
    for (switch, ..) in &boots {
        site.object("VLAN", switch.name()).reports("AwaitingFirstBoot").saying(&["has not yet asked"]);
        assert_eq!((switch.stats().logins, switch.stats().failed_logins), (0, 0), "it was not left alone");
    }

    let blanks: Vec<_> = boots.iter().map(|(switch, server, _)| Blank::power_on(&**switch, server).unwrap()).collect();
    for (blank, (switch, _, has_image)) in blanks.into_iter().zip(&boots) {
        let (console, name, password) = (blank.console(), switch.name(), switch.login().password);
        let booted = booted(blank, &**switch);
        assert_eq!(booted.release == "99.1", *has_image, "{name}");
        site.is_in_sync(&**switch);

        let device = site.device(name);
        let status = device.reaches("Ready");
        assert_eq!(status["provisioning"]["phase"], "Running");
        assert_eq!(status["facts"]["serial"], switch.stats().serial);
        assert_eq!(status["hostKey"], switch.login().fingerprint());
        let events = device.events().join("\n");
        assert_mentions(
            &events,
            &["ProvisioningPending:", "Provisioning:", "DayZeroServed:", "Provisioned:", "Running:"],
        );
        assert_eq!(events.contains("InstallingImage:"), *has_image);
        assert!(!events.contains("Warning"), "{events}");
        for seen in [booted.config, console, events, device.get().to_string(), site.operator_log()] {
            assert!(!seen.contains(&password), "the password of {name} is in:\n{seen}");
        }
    }
}

#[test]
fn the_lab_s_own_blank_switches_boot_with_the_devices_that_it_writes() {
    let program = linecard().with_file_name("linecard-lab");
    if !program.is_file() {
        return skip("this test needs linecard-lab beside linecard, where `cargo build` puts it");
    }
    let Some(site) = Site::open(&[]) else { return };
    let (folder, mut lab) = (tempfile::tempdir().unwrap(), Command::new(program));
    lab.args(["up", "--boot-from", &site.http, "--dir"]).arg(folder.path());
    let _lab = Daemon::spawn(lab.args(PLATFORMS.map(|platform| format!("--device={platform}:{platform}"))));
    until("the lab is ready", || folder.path().join("ready").exists(), |is_ready| *is_ready);

    let home = site.default_namespace();
    home.kubectl_apply(&fs::read_to_string(folder.path().join("devices.yaml")).unwrap()).succeeds(&[]);
    for platform in PLATFORMS {
        assert_eq!(home.device(platform).reaches("Ready")["provisioning"]["phase"], "Running");
    }
}

#[test]
fn onie_installs_sonic_for_a_known_switch_and_sends_no_image_for_its_own_update() {
    let Some(site) = Site::open(&[]) else { return };
    let images = Images::serve("SONiC.202511.7");
    let (known, stranger) = (switch("sonic", "bare"), switch("sonic", "stranger"));
    in_phase(&site.expect(&*known, &images.spec(&images.checksum(), "version: SONiC.202511.7")), "Pending");
    let discover = |serial: &str, operation: &str| {
        let [serial, operation] = [format!("ONIE-SERIAL-NUMBER: {serial}"), format!("ONIE-OPERATION: {operation}")];
        curl(&["-H", &serial, "-H", &operation, &format!("{}/onie-installer", site.http)]).0
    };
    assert_eq!(discover(&stranger.stats().serial, "os-install"), 404);
    assert_eq!(discover(&known.stats().serial, "onie-update"), 404);

    assert_eq!(booted(Blank::power_on_bare(&*known, &site.http).unwrap(), &*known).release, "SONiC.202511.7");
    site.is_in_sync(&*known);
    assert_eq!(images.downloads(), 1, "a switch that runs the version downloads nothing");
    assert_eq!(discover(&known.stats().serial, "os-install"), 404);
}

#[test]
fn an_image_with_a_wrong_checksum_is_not_installed_and_the_switch_goes_on_once_that_is_put_right() {
    let Some(site) = Site::open(&[]) else { return };
    let images = Images::serve("99.1");
    let wrong = images.spec(&format!("sha256:{}", "0".repeat(64)), "");
    let mut boots = Vec::new();
    for (platform, name) in PLATFORMS.map(|it| (it, it)).into_iter().chain([("sonic", "onie")]) {
        let switch = switch(platform, name);
        in_phase(&site.expect(&*switch, &wrong), "Pending");
        let power_on = if name == "onie" { Blank::power_on_bare } else { Blank::power_on };
        boots.push((power_on(&*switch, &site.http).unwrap(), switch));
    }
    for (_, switch) in &boots {
        let device = site.device(switch.name());
        let status = device.reports("FirstBootFailed").saying(&["the checksum of os.bin is wrong", &images.checksum()]);
        assert_eq!((&status["phase"], &status["provisioning"]["phase"]), (&json!("Failed"), &json!("Failed")));
        device.announces("Warning ProvisioningFailed");
        let events = device.events().join("\n");
        assert!(!events.contains("InstallingImage") && !events.contains("DayZeroServed"), "{events}");
        device.edit(&format!("provisioning: {{{}}}", images.spec(&images.checksum(), "")));
    }
    for (blank, switch) in boots {
        assert_eq!(booted(blank, &*switch).release, "99.1");
        site.is_in_sync(&*switch);
    }
}

#[test]
fn over_https_a_template_from_a_secret_gets_hashes_and_a_refused_line_stays_on_the_console() {
    let (folder, authority) = (tempfile::tempdir().unwrap(), Authority::generate());
    let issued = authority.issue("127.0.0.1");
    let [ca, cert, key] =
        [("ca", authority.pem()), ("cert", issued.pem), ("key", issued.key_pem)].map(|(name, pem)| {
            fs::write(folder.path().join(name), pem).unwrap();
            folder.path().join(name).to_string_lossy().into_owned()
        });
    let Some(site) = Site::open(&["--provision-cert", &cert, "--provision-key", &key, "--provision-ca", &ca]) else {
        return;
    };
    assert_eq!(curl(&["--cacert", &ca, &format!("{}/boot/iosxe.py", site.http)]).0, 200);

    let template = "enable secret 9 {{ hashes.enable }}
interface GigabitEthernet0/0
 ip address {{ device.address }} 255.0.0.0
 no shutdown
";
    site.apply(secret("day0", &[("text", &format!("{template}no-such-command hunter2\n"))]));
    site.apply(secret("passwords", &[("enable", "open sesame")]));
    let switch = switch("iosxe", "sw1");
    let day0 = "day0: {configMapRef: null, secretRef: {name: day0, key: text}, passwordsRef: {name: passwords}}";
    let device = site.expect(&*switch, "");
    device.edit(&format!("provisioning: {{{day0}}}"));
    let blank = Blank::power_on(&*switch, &site.tftp).unwrap();
    device.reports("FirstBootFailed").saying(&["CLIConfigurationError on the switch"]);
    until("the console shows the line", || blank.console(), |console| console.contains("hunter2"));
    site.apply(object("DeviceOperation", "early", "{deviceRef: {name: sw1}, query: show version}")).reaches("Failed");

    site.apply(secret("day0", &[("text", "hunter2 {{ hunter2 }}")]));
    device.sync().reports("Invalid").saying(&["spec.provisioning.day0.secretRef", "line 1"]);
    site.apply(secret("day0", &[("text", template)]));
    let config = booted(blank, &*switch).config;
    assert!(config.contains("enable secret 9 $9$") && !config.contains("sesame"), "{config}");
    site.is_in_sync(&*switch);
    for seen in [device.events().join("\n"), device.get().to_string(), site.operator_log()] {
        assert!(!seen.contains("hunter2") && !seen.contains("$9$"), "{seen}");
    }
}
