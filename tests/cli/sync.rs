use std::process::Command;

use linecard_lab::{Cluster, Device, Effect, Fault, Rule, Step};
use linecard_test_support::run;

use crate::desk::{Desk, Ran, config, vlan_names, vlans};

#[tokio::test]
async fn in_a_cluster_it_sets_the_annotation_anew() {
    let (desk, _switch) = Desk::with_switch();
    desk.write("c.yaml", config("c", "sw1", "{}", ""));
    std::fs::create_dir(desk.path("cluster")).unwrap();
    let cluster = Cluster::start(&desk.path("cluster")).await.unwrap();
    let kubectl =
        |arguments: &str| run(Command::new(cluster.kubectl()).args(arguments.split(' ')).current_dir(desk.path(".")));
    let sync = |object: &str| Ran::of(desk.command(&format!("sync {object}")).env("KUBECONFIG", cluster.kubeconfig()));
    let annotation =
        |object: &str| kubectl(&format!(r"get {object} -o jsonpath={{.metadata.annotations.linecard\.dev/sync}}"));
    kubectl("apply -f sw1.yaml -f c.yaml");

    sync("c").exits(0).says("DeviceConfig/c: sync requested");
    let first = annotation("deviceconfig/c");
    sync("devcfg/c sw1").exits(0).says("Device/sw1");
    assert!(!first.is_empty() && annotation("deviceconfig/c") != first && !annotation("device/sw1").is_empty());
    sync("nope").fails_once("nope is not a Device or a config", "");

    let dump = kubectl("get devices,deviceconfigs,secrets,configmaps -o yaml");
    desk.pipe(&dump, "plan -f -").exits(0).says("DeviceConfig/c");
}

#[test]
fn on_files_it_tries_again_what_a_plain_apply_has_given_up_on() {
    let (desk, switch) = Desk::with_switch();
    for (command, name) in [("sync -f .", "FIRST"), ("apply --retry -f .", "SECOND")] {
        desk.write("c.yaml", config("c", "sw1", &vlans(&format!("{{id: 10, name: {name}}}")), ""));
        switch.fault(Fault::At(Rule::new(Step::Edit, Effect::Ignore).times(1))).unwrap();
        desk.run("apply -f .").fails_once("./c.yaml:8: ", "converge");
        desk.run("apply -f .").fails_once("./c.yaml:8: ", "converge");
        assert!(!vlan_names(&switch).contains(&name.to_owned()));
        desk.run(command).exits(0);
        assert!(vlan_names(&switch).contains(&name.to_owned()));
    }
}
