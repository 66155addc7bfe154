//! What the servers refuse.

use std::net::{TcpStream, UdpSocket};
use std::process::Command;
use std::time::Duration;
use std::{fs, thread};

use jiff::Timestamp;
use linecard_e2e::{Cli, Cluster, Device, assert_mentions, config_map, until};
use linecard_test_support::{free_port, run, tool};
use serde_json::json;

use super::site::{
    HERE, PLATFORMS, Site, address_of, curl, hello, identity, in_phase, post, switch, wait_for_server, with,
};

const THERE: &str = "127.0.0.3";

#[test]
fn a_token_works_once_and_not_for_long_and_a_report_is_bounded() {
    let Some(site) = Site::open(&["--provision-token-lifetime", "1s"]) else { return };
    let (switch, other) = (switch("eos", "sw1"), switch("eos", "sw2"));
    let device = site.expect(&*switch, "");
    in_phase(&site.expect(&*other, ""), "Pending");
    assert_eq!(site.post(HERE, "config", &with(identity(&*switch), "token", "")).0, 401);

    let expired = hello(&site.http, &*switch);
    let expires: Timestamp = device.status()["provisioning"]["token"]["expires"].as_str().unwrap().parse().unwrap();
    until("the token has expired", Timestamp::now, |now| *now > expires);
    assert_eq!(site.post(HERE, "config", &expired).0, 401);

    // From here on no token runs out, so each refusal has the cause that it is meant to have.
    site.start(&[]);
    let fresh = hello(&site.http, &*switch);
    assert_eq!(site.post(HERE, "config", &with(fresh.clone(), "serial", other.stats().serial)).0, 401);
    let (status, day0) = site.post(HERE, "config", &fresh);
    assert_eq!(status, 200);
    assert_mentions(&day0.to_string(), &["hostname sw1", "$6$"]);
    assert_eq!(site.post(HERE, "config", &fresh).0, 401, "a replay");
    assert_eq!(site.post(THERE, "hello", &identity(&*switch)).0, 404);
    device.announces(&format!("from {THERE} and got nothing: the day-0 config has gone to {HERE}"));
    assert!(!device.get().to_string().contains(fresh["token"].as_str().unwrap()));

    let fresh = hello(&site.http, &*switch);
    assert_eq!(site.post(HERE, "report", &with(fresh.clone(), "failure", "x".repeat(5000))).0, 413);
    assert_eq!(site.post(HERE, "report", &with(fresh.clone(), "step", "Dancing")).0, 400);
    assert_eq!(device.status()["provisioning"]["phase"], "Provisioning");
    assert_eq!(site.post(HERE, "report", &with(fresh, "step", "Done")).0, 200);
    assert_eq!(site.post(HERE, "hello", &identity(&*switch)).0, 404, "it no longer waits");
}

#[test]
fn only_generated_paths_are_served_and_tftp_takes_no_write() {
    let Some(site) = Site::open(&[]) else { return };
    let folder = tempfile::tempdir().unwrap();
    let tftp = |command: &[&str]| {
        let mut tftp = Command::new(tool("tftp"));
        tftp.current_dir(&folder).args(["-m", "binary", "127.0.0.1", site.tftp.rsplit(':').next().unwrap(), "-c"]);
        let output = tftp.args(command).output().unwrap();
        String::from_utf8_lossy(&[output.stdout, output.stderr].concat()).into_owned()
    };
    let script = |platform: &str| curl(&[&format!("{}/boot/{platform}.py", site.http)]).1;
    for platform in PLATFORMS {
        assert_eq!(tftp(&["get", &format!("/boot/{platform}.py"), "script"]), "");
        assert_eq!(fs::read_to_string(folder.path().join("script")).unwrap(), script(platform));
        assert_mentions(&script(platform), &[&site.http]);
    }
    for path in
        ["../Cargo.toml", "boot/../boot/eos.py", "boot/../../etc/hostname", "boot/%2e%2e/a", "boot/", "v1/config"]
    {
        assert_eq!(curl(&[&format!("{}/{path}", site.http)]).0, 404, "{path}");
        assert_mentions(&tftp(&["get", path, "stolen"]), &["Error code 1"]);
    }
    assert_mentions(&tftp(&["get", "onie-installer", "stolen"]), &["Error code 1"]);

    let before = script("eos");
    assert_mentions(&tftp(&["put", "script", "boot/eos.py"]), &["Error code 2"]);
    assert_eq!(curl(&["-X", "PUT", "-d", "a", &format!("{}/boot/eos.py", site.http)]).0, 404);
    assert_eq!(script("eos"), before);

    let mut negotiating = Command::new(tool("curl"));
    negotiating.args(["-sv", "--noproxy", "*", "--stderr", "-", "--tftp-blksize", "1400", "-o"]);
    let talk = run(negotiating.arg(folder.path().join("big")).arg(format!("{}/boot/eos.py", site.tftp)));
    assert_mentions(&talk, &["option=(blksize) value=(1400)", &format!("option=(tsize) value=({})", before.len())]);
    assert_eq!(fs::read_to_string(folder.path().join("big")).unwrap(), before);
}

#[test]
fn a_stranger_gets_nothing_is_shown_within_a_bound_and_is_slowed_down() {
    let Some(site) = Site::open(&[]) else { return };
    let switch = switch("nxos", "sw1");
    let device = site.expect(&*switch, &format!("subnets: [{HERE}/32]"));
    in_phase(&device, "Pending");
    let unknown = |from: &str, serial: &str| site.post(from, "hello", &json!({"platform": "nxos", "serial": serial}));
    assert_eq!(site.post(THERE, "hello", &identity(&*switch)), unknown(THERE, "STRANGER0"));
    assert_eq!(site.post(HERE, "hello", &with(identity(&*switch), "platform", "eos")).0, 404);
    device.announces(&format!("Warning BootRefused: nxos switch {} asked from {THERE}", switch.stats().serial));
    assert_eq!(device.status()["provisioning"]["phase"], "Pending");

    let mut guesses = (1..500).map(|number| (number, unknown(THERE, &format!("STRANGER{number}")).0));
    let (number, status) = guesses.find(|(_, status)| *status != 404).unwrap();
    assert!(number > 10 && status == 429, "guess {number} got {status}");
    hello(&site.http, &*switch);

    for number in 0..120 {
        assert_eq!(unknown(&format!("127.0.1.{}", number + 1), &format!("STRANGER-{number}")).0, 404);
    }
    let events = site.default_namespace().list("Event");
    let shown: Vec<_> =
        events.iter().filter_map(|it| it["message"].as_str()).filter(|it| it.contains("STRANGER")).collect();
    assert_eq!(shown.len(), 98, "a hundred in all, with the two refusals of the real serial");
    assert!(shown.contains(&"nxos switch STRANGER0 asked from 127.0.0.3 and got nothing: no Device names it"));
}

#[test]
fn a_host_that_falls_silent_holds_only_its_share_of_the_sockets() {
    let Some(site) = Site::open(&[]) else { return };
    let [http, tftp] = [address_of(&site.http), address_of(&site.tftp)];
    let fetch = |from: &str| curl(&["--interface", from, &format!("{}/boot/eos.py", site.http)]).0;
    assert_eq!(fetch(HERE), 200);

    let silent: Vec<_> = (0..64).map(|_| TcpStream::connect(http).unwrap()).collect();
    assert_eq!((fetch("127.0.0.1"), fetch(HERE)), (0, 200));
    drop(silent);
    until("its share is free again", || fetch("127.0.0.1"), |status| *status == 200);

    let ask = |from: &str| {
        let (socket, mut packet) = (UdpSocket::bind((from, 0)).unwrap(), [0; 1024]);
        socket.set_read_timeout(Some(Duration::from_secs(30))).unwrap();
        socket.send_to(b"\0\x01boot/eos.py\0octet\0", tftp).unwrap();
        let length = socket.recv(&mut packet).unwrap();
        (socket, String::from_utf8_lossy(&packet[..length]).into_owned())
    };
    let unacknowledged: Vec<_> = (0..64).map(|_| ask(THERE)).collect();
    assert!(unacknowledged.iter().all(|(_, packet)| packet.contains("python3")));
    assert_mentions(&ask(THERE).1, &["too many requests"]);
    assert_mentions(&ask(HERE).1, &["python3"]);
}

#[test]
fn a_bad_day_zero_shows_before_the_switch_asks_and_a_stalled_boot_times_out() {
    let Some(site) = Site::open(&[]) else { return };
    let (switch, sonic) = (switch("eos", "sw1"), switch("sonic", "sw2"));
    let device = site.expect(&*switch, r#"day0: {parameters: {gateway: "192.0.2.1\nusername x nopassword"}}"#);
    device.reports("Invalid").saying(&["Device/sw1", "spec.provisioning.day0.configMapRef", "line 6", "line break"]);
    let token = hello(&site.http, &*switch);
    assert_eq!(site.post(HERE, "config", &token), (503, json!("try again later\n")));
    device.edit("provisioning: {day0: {configMapRef: {name: own}}}").reports("Unresolved").saying(&["\"own\""]);
    site.apply(config_map("own", "eos", "hostname {{ device.name }}"));
    device.reports("AwaitingFirstBoot");
    assert_eq!(site.post(HERE, "config", &token).1["config"], "hostname sw1");

    device.edit("provisioning: {timeout: 1s}").reports("FirstBootFailed").saying(&["did not get past Configuring"]);
    assert_eq!(site.post(HERE, "hello", &identity(&*switch)).0, 404);
    in_phase(device.sync(), "Pending");

    let gateway = r#"a", "b": {c}"#;
    in_phase(&site.expect(&*sonic, &format!("day0: {{parameters: {{gateway: {}}}}}", json!(gateway))), "Pending");
    let (_, day0) = site.post(HERE, "config", &hello(&site.http, &*sonic));
    assert_eq!(day0["config"]["MGMT_INTERFACE"]["eth0|127.0.0.1/8"], json!({"gwaddr": gateway}));

    let twin = super::site::switch("sonic", "sw3");
    site.expect(&*twin, &format!("serial: {}", sonic.stats().serial)).reports("Invalid").saying(&["an older Device"]);
}

#[test]
fn any_replica_goes_on_where_another_left_off_with_only_the_operator_s_role() {
    let Some(site) = Site::open(&[]) else { return };
    site.kubectl(&["create", "rolebinding", "racker", "--clusterrole=linecard-boot-viewer", "--user=racker"])
        .succeeds(&[]);
    let may =
        |user, question: &[&str]| site.kubectl(&[&["auth", "can-i", "--as", user], question].concat()).code == Some(0);
    until("the role counts", || may("racker", &["list", "events"]), |may| *may);
    assert!(may("racker", &["watch", "devices"]));
    assert!(!may("racker", &["get", "secrets"]) && !may("racker", &["patch", "devices", "--subresource=status"]));

    let switch = switch("nxos", "sw1");
    let device = site.expect(&*switch, "");
    in_phase(&device, "Pending");
    let address = format!("127.0.0.1:{}", free_port());
    let (_replica, second) = (site.replica(&["--provision-listen", &address]), format!("http://{address}"));
    wait_for_server(&second);

    let token = hello(&site.http, &*switch);
    let mut statuses: Vec<_> = thread::scope(|scope| {
        let (servers, token) = ([site.http.as_str(), second.as_str()].repeat(4), &token);
        let racers: Vec<_> =
            servers.into_iter().map(|it| scope.spawn(move || post(it, HERE, "config", token).0)).collect();
        racers.into_iter().map(|racer| racer.join().unwrap()).collect()
    });
    statuses.sort_unstable();
    assert_eq!(statuses, [200, 401, 401, 401, 401, 401, 401, 401], "one of a race for the token wins");

    let token = hello(&site.http, &*switch);
    assert_eq!(post(&second, HERE, "config", &token).0, 200);
    assert_eq!(site.post(HERE, "config", &token).0, 401);
    site.kill_operator();
    assert_eq!(post(&second, HERE, "report", &with(token, "step", "Done")).0, 200);
    site.is_in_sync(&*switch);
    device.announces("DayZeroServed");
}

#[test]
fn first_boot_is_off_unless_a_flag_turns_it_on() {
    let (cluster, switch) = (Cluster::shared(), linecard_e2e::Switch::start("sw1"));
    let switch = cluster.add_with(switch, "provisioning: {serial: A1, day0: {inline: hostname sw1}}");
    cluster.device("sw1").reports("AwaitingFirstBoot").saying(&["--provision-listen"]);
    assert_eq!(switch.stats().logins, 0);
    for (bad, cause) in [
        ("{serial: 'a b'}", "spec.provisioning.serial"),
        ("{subnets: [192.0.2.0]}", "spec.provisioning.subnets[0]"),
        ("{day0: {secretRef: {name: a, key: b}}}", "exactly one of"),
        ("{image: {url: 'http://192.0.2.1/a;reload', checksum: 'md5:0'}}", "spec.provisioning.image.url"),
    ] {
        let patch = json!({"spec": {"provisioning": linecard_e2e::yaml(bad)}}).to_string();
        cluster.kubectl(&["patch", "device", "sw1", "--type=merge", "--patch", &patch]).exits(1, &[cause]);
    }
}

#[test]
fn validate_finds_a_fault_in_a_day_zero_template() {
    let switch = linecard_e2e::Switch::start("sw1");
    let (cli, device) = (Cli::with(&switch), switch.manifests().pop().unwrap());
    cli.put(device.with("provisioning: {serial: A1, day0: {inline: 'hostname {{ device.nmae }}'}}"));
    cli.validate().fails(&["spec.provisioning.day0.inline", "line 1", "device.nmae"]);
}
