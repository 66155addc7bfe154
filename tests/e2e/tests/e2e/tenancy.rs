//! References and selectors stay in their namespace.

use linecard_e2e::{Cluster, Device, Switch, config, config_map, object, secret, until_eq, vlans};

#[test]
fn a_reference_into_another_namespace_is_refused() {
    let cluster = Cluster::shared();
    let neighbour = cluster.neighbour();
    let (ours, theirs) = (cluster.switch("sw1"), neighbour.switch("sw1"));
    // The same names exist on both sides, so that neither can stand in for the other unnoticed.
    for side in [&cluster, &neighbour] {
        side.apply(object("ConfigTemplate", "base", &format!("template: {:?}", vlans(&["10 DATA"]))));
        side.apply(config_map("extra", "intent", &vlans(&["10 DATA"])));
        side.apply(secret("words", &[("motd", "private")]));
    }
    let there = format!("namespace: {}", neighbour.namespace());
    let references = [
        ("deviceRef", format!("deviceRef: {{{there}}}")),
        ("templateRef", format!("source: {{templateRef: {{name: base, {there}}}}}")),
        ("configMapRef", format!("source: {{configMapRef: {{name: extra, key: intent, {there}}}}}")),
        (
            "banner.motd",
            format!("source: {{inline: {{banner: {{motd: {{$secretKeyRef: {{name: words, key: motd, {there}}}}}}}}}}}"),
        ),
    ];
    for (field, spec) in references {
        let net = cluster.apply(config(&field.to_lowercase(), "sw1", &vlans(&["20 VOICE"])).with(&spec));
        net.reaches("Failed").saying(&[field, "namespace"]);
    }
    cluster
        .device("sw1")
        .edit(&format!("credentialsRef: {{{there}}}"))
        .reaches("Failed")
        .saying(&["credentialsRef", "namespace"]);
    assert_eq!((ours.writes(), theirs.writes(), ours.stats().failed_logins), (0, 0, 0));
}

#[test]
fn a_selector_never_reaches_another_namespace() {
    let cluster = Cluster::shared();
    let neighbour = cluster.neighbour();
    let (ours, theirs) = (cluster.switch("sw1"), neighbour.switch("sw1"));
    cluster.apply(object("DeviceGroupConfig", "all", "{selector: {}, source: {inline: {vlan: {vlans: [{id: 10}]}}}}"));
    cluster.apply(object("ConfigBundle", "all", "{selector: {}, template: {spec: {managedFamilies: [vlan]}}}"));
    until_eq(|| ours.vlans(), ["10"]);

    neighbour.apply(config("own", "sw1", &vlans(&["20 OWN"]))).reaches("InSync");
    assert_eq!(theirs.vlans(), ["20 OWN"]);
    assert_eq!(neighbour.names("DeviceConfig"), ["own"]);
}

#[test]
fn a_secret_without_the_label_is_not_sent_anywhere() {
    let cluster = Cluster::shared();
    let switch = Switch::start("sw1");
    let [mut login, device] = switch.manifests().try_into().unwrap();
    login.0["metadata"]["labels"].take();
    let (login, device) = (cluster.apply(login), cluster.apply(device));
    device.reaches("Failed").saying(&["\"sw1-login\"", "linecard.dev/readable"]);
    assert_eq!(switch.stats().logins, 0);

    login.label("linecard.dev/readable: 'true'");
    device.reaches("Ready");
    login.label("linecard.dev/readable: null");
    device.reaches("Failed");
}
