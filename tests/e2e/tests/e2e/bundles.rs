//! One config for each of many devices.

use linecard_e2e::{Cluster, Manifest, Status, config, object, until_eq, vlans, yaml};

fn bundle(intent: &str) -> Manifest {
    let spec = format!("{{driftPolicy: report, driftDetectInterval: 1s, source: {{inline: {}}}}}", yaml(intent));
    object(
        "ConfigBundle",
        "access",
        &format!("{{selector: {{matchLabels: {{tier: access}}}}, template: {{spec: {spec}}}}}"),
    )
}

fn totals(status: &Status) -> [Option<u64>; 4] {
    ["devices", "inSync", "drifted", "failed"].map(|total| status[total].as_u64())
}

#[test]
fn a_bundle_follows_labels_and_its_template_and_keeps_totals() {
    let cluster = Cluster::shared();
    let [one, two, core] = ["one", "two", "core"].map(|name| cluster.switch(name));
    let access = cluster.apply(bundle(&vlans(&["10 DATA"])));
    let counts = |expected: [u64; 4]| access.until("has these totals", |status| totals(status) == expected.map(Some));
    cluster.device("one").label("tier: access");
    cluster.device("two").label("tier: access");
    assert_eq!(counts([2, 2, 0, 0]).condition("Ready")["status"], "True");
    assert_eq!(cluster.names("DeviceConfig"), ["access-one", "access-two"]);

    cluster.apply(bundle(&vlans(&["20 VOICE"])));
    counts([2, 2, 0, 0]);
    assert_eq!([one.vlans(), two.vlans()], [["20 VOICE"], ["20 VOICE"]]);

    two.name_vlan(20, "oops");
    assert_eq!(counts([2, 1, 1, 0]).condition("Ready")["status"], "False");

    cluster.device("two").label("tier: core");
    counts([1, 1, 0, 0]);
    cluster.object("DeviceConfig", "access-two").goes();
    access.delete();
    cluster.object("DeviceConfig", "access-one").goes();
    assert_eq!([one.vlans(), two.vlans()], [["20 VOICE"], ["20 oops"]], "neither deletion changes a device");
    assert_eq!(core.writes(), 0);
}

#[test]
fn a_bundle_restores_its_own_configs_and_never_takes_over_another() {
    let cluster = Cluster::shared();
    let [one, two] = ["one", "two"].map(|name| cluster.switch(name));
    cluster.apply(config("access-two", "two", &vlans(&["30 THEIRS"]))).reaches("InSync");
    for name in ["one", "two"] {
        cluster.device(name).label("tier: access");
    }
    let access = cluster.apply(bundle(&vlans(&["10 DATA"])));
    access.until("has one barred", |status| totals(status) == [2, 1, 0, 1].map(Some)).saying(&["access-two"]);

    let child = cluster.object("DeviceConfig", "access-one");
    child.edit("dryRun: true");
    until_eq(|| child.get()["spec"]["dryRun"].is_null(), true);
    assert_eq!([one.vlans(), two.vlans()], [["10 DATA"], ["30 THEIRS"]]);
}
