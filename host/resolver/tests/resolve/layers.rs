use linecard_api::{ConfigBundle, Role};
use linecard_intent::{Claim, Field, ObjectName, Rank, SecretKeyRef, Stage};
use linecard_resolver::{Spot, bundle_child, prerequisites};
use linecard_transport::{Credential, Login};
use serde_json::{Value, json};

use crate::world::{World, config};

fn object(kind: &str, name: &str, spec: &str) -> String {
    format!("kind: {kind}\nmetadata: {{name: {name}}}\nspec: {{{spec}}}\n---\n")
}

fn device(spec: &str) -> String {
    object("Device", "sw1", &format!("platform: acme, address: 192.0.2.1, credentialsRef: {{name: login}}, {spec}"))
}

fn origins(claim: &Claim) -> Vec<String> {
    claim.layers.iter().map(|layer| layer.origin.object.name.clone()).collect()
}

const BOX: &str = "source: {inline: {box: {a: 1}}}";

#[test]
fn layers_come_lowest_first_and_ties_go_by_priority_then_name() {
    let manifests = [
        config(
            "managedFamilies: [box, port], source: {inline: {box: {}}, templateRef: {name: t}, configMapRef: {name: m, key: k}}",
        ),
        object("ConfigTemplate", "t", "template: 'box: {}'"),
        "kind: ConfigMap\nmetadata: {name: m}\ndata: {k: 'box: {}'}\n---\n".to_owned(),
        object(
            "InterfaceGroupConfig",
            "i",
            "selector: {}, family: port, list: ports, interfaces: [{id: 1}], settings: {}",
        ),
        object("DeviceGroupConfig", "a-urgent", &format!("selector: {{}}, priority: 1, {BOX}")),
        object("DeviceGroupConfig", "z", &format!("selector: {{matchLabels: {{tier: access}}}}, {BOX}")),
        object("DeviceGroupConfig", "b", &format!("selector: {{}}, {BOX}")),
        object("ConfigDefaults", "d", &format!("priority: 9, {BOX}")),
    ];
    let claim = World::of(&manifests.concat()).claim();
    assert_eq!(claim.problems, []);
    assert_eq!(origins(&claim), ["d", "b", "z", "a-urgent", "i", "t", "m", "c"]);
    assert!(claim.layers.is_sorted_by_key(|layer| layer.origin.rank));
}

#[test]
fn layers_reach_only_their_devices_and_managed_families() {
    let compatible = Role::Defaults.kinds().find(|kind| kind.is_compatible()).unwrap();
    let manifests = [
        config("managedFamilies: [box]"),
        object("ConfigDefaults", "both", "source: {inline: {box: {a: 1}, port: {}, elsewhere: {}}}"),
        object("ConfigDefaults", "unmanaged", "platform: acme, source: {inline: {prot: {}}}"),
        object("ConfigDefaults", "other-platform", &format!("platform: other, {BOX}")),
        object(compatible.name, "other-kind", BOX),
        object("DeviceGroupConfig", "core", &format!("selector: {{matchLabels: {{tier: core}}}}, {BOX}")),
        object("DeviceGroupConfig", "foreign, namespace: other", &format!("selector: {{}}, {BOX}")),
    ];
    let resolved = World::of(&manifests.concat()).resolve();
    assert_eq!(origins(&resolved.claims[0]), ["both"]);
    assert_eq!(json!(resolved.claims[0].layers[0].families), json!({"box": {"a": 1}}));
    let warnings: Vec<_> = resolved.warnings.iter().map(|warning| warning.message.as_str()).collect();
    assert_eq!(warnings, [r#"unknown family "prot"; did you mean "port"?"#]);
}

#[test]
fn a_config_manages_what_it_lists_or_else_what_it_sets() {
    assert_eq!(World::of(&config(BOX)).claim().families.keys().collect::<Vec<_>>(), ["box"]);
    let problem = World::of(&config(&format!("managedFamilies: [port], {BOX}"))).problem();
    assert!(
        problem.starts_with(r#"DeviceConfig/c: spec.source.inline.box: family "box" is not in the managed"#),
        "{problem}"
    );
}

#[test]
fn what_cannot_be_resolved_is_a_problem() {
    let map = |text: &str| format!("kind: ConfigMap\nmetadata: {{name: m}}\ndata: {{k: '{text}'}}\n");
    let from_map = config("source: {configMapRef: {name: m, key: k}}");
    let from_template = config("source: {templateRef: {name: t}}");
    let cases = [
        (from_template.clone(), r#"templateRef.name: ConfigTemplate "t" does not exist"#),
        (from_template + &object("ConfigTemplate", "t", "template: '{{ x }}'"), "spec.template: line 1: undefined"),
        (from_map.clone(), r#"configMapRef.name: ConfigMap "m" does not exist"#),
        (config("source: {configMapRef: {name: m, key: x}}") + &map("{}"), r#"has no key "x""#),
        (from_map.clone() + &map(""), "ConfigMap/m: data.k: there is no intent here"),
        (from_map.clone() + &map("{a: 1, a: 2}"), "data.k: line 1: a: duplicate key"),
        (from_map + &map("box: {a: !env SET}"), "data.k.box.a: !env SET works only in the CLI"),
        (config("source: {configMapRef: {name: m, key: k, namespace: x}}") + &map("{}"), "cannot leave namespace"),
        (config("source: {templateRef: {name: t, namespace: x}}"), "cannot leave namespace"),
        (object("DeviceConfig", "c", "deviceRef: {name: sw1, namespace: x}"), "cannot leave namespace"),
        (
            config(BOX) + &object("DeviceGroupConfig", "g", "selector: {}, source: {templateRef: {name: t}}"),
            "does not exist",
        ),
        (config("rollbackTo: c-v1"), r#"ConfigRevision "c-v1" does not exist"#),
        (config(BOX) + &device("holds: [{path: bx, reason: r, expires: '2030-01-01T00:00:00Z'}]"), "holds[0].path"),
    ];
    for (manifests, expected) in cases {
        let problem = World::of(&manifests).problem();
        assert!(problem.contains(expected), "{problem}");
    }
}

#[test]
fn a_compatible_kind_has_its_own_defaults_and_platform() {
    let kind = Role::Config.kinds().find(|kind| kind.is_compatible()).unwrap();
    let world = World::of(&object(kind.name, "c", "deviceRef: {name: sw1}"));
    assert!(world.claim().policy.keep_relinquished && world.claim().policy.allow_fallback);
    assert!(world.problem().contains("this kind configures only"));
    let native = World::of(&config("confirmTimeoutSeconds: 30")).claim().policy;
    assert!(native.transactional && !native.keep_relinquished && !native.allow_fallback);
}

#[test]
fn a_template_sees_the_device_and_the_nearest_parameters() {
    let template = "template: 'box: {a: {{ a }}, b: {{ b }}, c: {{ device.name }}/{{ device.labels.tier }}}', parameters: {a: 1, b: 2}";
    let given = "source: {templateRef: {name: t, parameters: {b: {$secretKeyRef: {name: login, key: username}}}}}";
    let resolved = World::of(&(config(given) + &object("ConfigTemplate", "t", template))).resolve();
    let layer = &resolved.claims[0].layers[0];
    let reference = json!({"$secretKeyRef": {"name": "login", "key": "username"}});
    assert_eq!(
        (layer.origin.rank, &layer.families["box"]),
        (Rank::Template, &json!({"a": 1, "b": reference, "c": "sw1/access"}))
    );
    assert_eq!(resolved.secrets.values.into_values().collect::<Vec<_>>(), [Ok("admin".to_owned())]);
}

#[test]
fn defaults_read_secrets_of_the_devices_namespace_only() {
    let manifests = [
        config("managedFamilies: [box]"),
        object("ConfigDefaults", "d", "source: {inline: {box: {a: {$secretKeyRef: {name: s, key: k, namespace: x}}}}}"),
        "kind: Secret\nmetadata: {name: s, namespace: x}\ndata: {k: theirs}".to_owned(),
    ];
    let secrets = World::of(&manifests.concat()).resolve().secrets;
    assert_eq!(secrets.namespace, "net");
    assert!(secrets.values[&SecretKeyRef { name: "s".into(), key: "k".into() }].is_err());
}

#[test]
fn an_interface_group_makes_entries_that_trace_back() {
    let spec = "selector: {}, family: port, list: a.ports, interfaces: [{id: 1}, {id: 2, mtu: 1}], settings: {mtu: 9}";
    let resolved =
        World::of(&(config("managedFamilies: [port]") + &object("InterfaceGroupConfig", "i", spec))).resolve();
    let layer = &resolved.claims[0].layers[0];
    assert_eq!(layer.families["port"], json!({"a": {"ports": [{"id": 1, "mtu": 9}, {"id": 2, "mtu": 1}]}}));
    let traced = |index| {
        let field = Field::dotted("spec.port.a.ports").index(index).member("mtu");
        resolved.trail.trace(Spot::new(ObjectName::new("InterfaceGroupConfig", "i"), field)).field.to_string()
    };
    assert_eq!([traced(0), traced(1)], ["spec.settings.mtu", "spec.interfaces[1].mtu"]);
}

#[test]
fn a_rollback_needs_the_configs_own_revision_and_no_source() {
    let revision = |uid: &str| {
        let owner = format!("{{apiVersion: v, kind: DeviceConfig, name: c, uid: {uid}, controller: true}}");
        let spec = "format: 1, configRef: {name: c}, number: 1, intent: {port: {}}";
        object("ConfigRevision", &format!("c-v1, ownerReferences: [{owner}]"), spec)
    };
    let pinned = config("rollbackTo: c-v1, managedFamilies: [box], source: {templateRef: {name: gone}}");
    let claim = World::of(&(pinned.clone() + &revision("c1"))).claim();
    assert!(matches!(&claim.stage, Stage::Pinned(layer) if layer.families.contains_key("port")));
    assert_eq!((claim.problems.len(), claim.families.len()), (0, 2));
    let claim = World::of(&(pinned + &revision("earlier"))).claim();
    assert!(claim.problems[0].message.contains("does not belong to this config"));
}

#[test]
fn claims_are_oldest_first_and_only_deletions_that_remove_stay() {
    let aged = |name: &str, year, spec: &str| {
        let metadata = format!("{name}, creationTimestamp: '{year}-01-01T00:00:00Z'");
        object("DeviceConfig", &metadata, &format!("deviceRef: {{name: sw1}}, {spec}"))
    };
    let deleted = "deletionTimestamp: '2030-01-01T00:00:00Z'";
    let manifests = [
        aged("b", 2021, ""),
        aged("a", 2021, ""),
        aged(&format!("z, {deleted}"), 2020, "deletionPolicy: Delete"),
        aged(&format!("orphan, {deleted}"), 2019, ""),
    ];
    let claims = World::of(&manifests.concat()).resolve().claims;
    let order: Vec<_> =
        claims.iter().map(|claim| (claim.object.name.as_str(), claim.stage == Stage::Removing)).collect();
    assert_eq!(order, [("z", true), ("a", false), ("b", false)]);
}

#[test]
fn the_login_comes_from_the_secret() {
    let Ok(Login::Netconf(target)) = World::of(&device("timeouts: {idle: 7s}")).resolve().login else {
        panic!("no login")
    };
    assert_eq!((target.port, target.deadlines.idle.as_secs()), (830, 7));
    assert_eq!(target.credential, Credential::Password("hunter2".into()));

    let secret = |data: &str| format!("kind: Secret\nmetadata: {{name: login}}\ndata: {data}");
    let cases = [
        (secret("{password: hunter2}"), r#"has no key "username""#),
        (secret("{username: a}"), "one of the keys password and ssh-privatekey"),
        (device("ssh: {hostKey: nonsense}"), "spec.ssh.hostKey"),
        (device("").replace("192.0.2.1", "'192.0.2.1:830'"), "without a port"),
        (device("").replace("name: login", "name: login, namespace: x"), "cannot leave namespace"),
    ];
    for (manifest, expected) in cases {
        let problem = World::of(&manifest).resolve().login.unwrap_err().to_string();
        assert!(problem.contains(expected), "{problem}");
    }
}

#[test]
fn bundles_and_prerequisites_make_owned_configs() {
    let bundle = |name, tier| {
        object(
            "ConfigBundle",
            name,
            &format!("selector: {{matchLabels: {{tier: {tier}}}}}, template: {{spec: {{{BOX}}}}}"),
        )
    };
    let world = World::of(&(bundle("b", "access") + &bundle("other", "core")));
    let bundles: Vec<std::sync::Arc<ConfigBundle>> = world.all("net");
    let child = bundle_child(&bundles[0], &world.device()).unwrap();
    assert_eq!((child.name(), child.spec.device_ref.name.as_str()), ("b-sw1", "sw1"));
    assert!(child.is_controlled_by(&bundles[0]) && child.labels()["linecard.dev/bundle"] == "b");
    assert_eq!(bundle_child(&bundles[1], &world.device()), None);

    let device = device(&format!("configPrereqs: {{{BOX}}}"));
    let owned: Value = json!(prerequisites(&World::of(&device).device()).unwrap());
    let claim = World::of(&format!("{device}{owned}")).claim();
    assert!(claim.prerequisite && claim.object.name == "sw1-prereqs");
}
