use linecard_intent::Field;
use linecard_resolver::Spot;
use serde_json::{Value, json};

use crate::world::{World, config};

fn world(inline: &str) -> World {
    World::of(&config(&format!("source: {{inline: {{{}}}}}", inline.replace('\n', " "))))
}

fn families(world: &World) -> Value {
    let claim = world.claim();
    assert_eq!(claim.problems, []);
    json!(claim.layers[0].families)
}

#[test]
fn the_device_wins_over_groups_in_their_order_and_those_over_global() {
    let world = world(
        "acme: {
          global: {configuration: {chassis: {a: global, b: global, c: global, d: global, tags: [x]}}},
          device_groups: [
            {name: first, configuration: {chassis: {b: first, c: first, d: first}}},
            {name: second, devices: [sw1], configuration: {chassis: {c: second, d: second}}},
            {name: other, devices: [sw2], configuration: {chassis: {a: other}}}],
          devices: [{name: sw1, device_groups: [second, first], configuration: {chassis: {a: null, d: own, tags: [x]}}}]}",
    );
    assert_eq!(
        families(&world),
        json!({"box": {"a": "global", "b": "first", "c": "second", "d": "own", "tags": ["x", "x"]}})
    );
}

#[test]
fn a_groups_variables_win_only_inside_its_own_templates() {
    let world = world(
        "acme: {
          global: {variables: {v: 1}, configuration: {chassis: {a: '${v}', d: '${length(GLOBAL.devices)} listed'}}},
          templates: [{name: t, type: model, configuration: {chassis: {b: '${v}'}}}],
          device_groups: [{name: g, devices: [sw1], variables: {v: 2}, templates: [t], configuration: {chassis: {c: '${v}'}}}],
          devices: [{name: sw1, variables: {v: 3}}]}",
    );
    assert_eq!(families(&world), json!({"box": {"a": 3, "b": 2, "c": 3, "d": "1 listed"}}));
}

#[test]
fn entries_merge_when_they_agree_and_are_split_among_families() {
    let world = world(
        "acme: {
          global: {configuration: {interfaces: {wires: [{id: 1, mtu: 9}, {id: 2, tagged: [7]}, {id: 3}]}}},
          devices: [{name: sw1, configuration: {interfaces: {wires: [{id: 1, note: n, tagged: [8]}]}}}]}",
    );
    let ports = json!([{"id": 1, "mtu": 9, "note": "n"}, {"id": 3}]);
    let trunks = json!([{"id": 1, "tagged": [8]}, {"id": 2, "tagged": [7]}]);
    assert_eq!(families(&world), json!({"port": {"ports": ports}, "trunk": {"trunks": trunks}}));

    let resolved = world.resolve();
    let origin = &resolved.claims[0].layers[0].origin;
    let field = Field::dotted("spec.source.inline.trunk.trunks").index(1).member("tagged");
    let written = resolved.trail.trace(Spot::new(origin.object.clone(), field)).field;
    assert_eq!(written.to_string(), "spec.source.inline.acme.global.configuration.interfaces.wires[1].tagged");
}

#[test]
fn an_interface_wins_over_defaults_and_those_over_its_groups() {
    let defaults = "defaults: {acme: {devices: {configuration: {chassis: {a: 1}, interfaces: {wires: {up: true}}}}}}";
    let world = self::world(&format!(
        "{defaults}, acme: {{
          interface_groups: [{{name: g, configuration: {{mtu: '${{m}}', note: g, up: false}}}}, {{name: h, configuration: {{note: h}}}}],
          devices: [{{name: sw1, variables: {{m: 9}}, configuration: {{interfaces: {{wires: [
            {{id: 1, interface_groups: [g, h]}}, {{id: 2, interface_groups: [g], mtu: 1}}]}}}}}}]}}"
    ));
    let ports = json!([{"id": 1, "mtu": 9, "note": "h", "up": true}, {"id": 2, "mtu": 1, "note": "g", "up": true}]);
    assert_eq!(families(&world), json!({"box": {"a": 1}, "port": {"ports": ports}}));
    assert_eq!(families(&self::world(&format!("{defaults}, acme: {{}}"))), json!({"box": {"a": 1}}));
}

#[test]
fn files_and_the_environment_are_for_the_cli_only() {
    let mut world = world(
        "acme: {
          templates: [{name: m, type: model, configuration: {chassis: {a: model}}}, {name: f, type: file, file: f.tftpl}],
          global: {templates: [m, f], variables: {secret: !env SET, unused: !env UNSET}}}",
    );
    assert!(world.problem().contains(r#"template "f": file templates work only in the CLI"#));
    world.files = Some([("f.tftpl", "chassis:\n  a: file\n  b: ${secret}\n")].into());
    assert_eq!(families(&world), json!({"box": {"a": "model", "b": "from the environment"}}));
    world.files = Some([("f.tftpl", "chassis:\n  b: ${unused}\n")].into());
    assert!(world.problem().contains(r#""UNSET" is unset or empty"#));
}

#[test]
fn an_unknown_name_is_skipped_with_a_warning_and_stops_pruning() {
    let resolved = world("acme: {global: {templates: [gone], configuration: {chassis: {a: 1}}}}").resolve();
    assert!(resolved.warnings[0].to_string().contains(r#"acme.global.templates[0]: "gone" is not in templates"#));
    assert!(resolved.claims[0].problems.is_empty() && resolved.claims[0].policy.keep_relinquished);
}

#[test]
fn a_misspelt_member_of_a_group_is_told_of_and_stops_pruning() {
    let resolved = world("acme: {device_groups: [{name: g, devices: [sww1]}], devices: [{name: sw1}]}").resolve();
    let warning = resolved.warnings[0].to_string();
    assert!(warning.contains(r#"devices[0]: "sww1" is not in devices"#) && warning.contains(r#"mean "sw1""#));
    assert!(resolved.claims[0].policy.keep_relinquished);
}

#[test]
fn what_is_not_supported_is_refused_by_name() {
    let cases = [
        (
            "templates: [{name: raw, type: cli, content: x}], global: {templates: [raw]}",
            r#"template "raw": cli templates"#,
        ),
        ("global: {cli_templates: []}", "global.cli_templates: cli templates"),
        ("global: {configuration: {chasis: {a: 1}}}", r#"has "chasis" here; did you mean "chassis"?"#),
        ("global: {configuration: {interfaces: {wires: [{id: 1, speed: 1}]}}}", "wires[0].speed: no family"),
        ("global: {configuration: {interfaces: 1}}", "interfaces: expected a map"),
        ("global: {configuration: {chassis: {a: '${x}'}}}", r#"chassis.a: undefined variable "x""#),
        ("global: {variabels: {}}", r#"did you mean "variables"?"#),
        ("devices: [{name: sw2}]", r#"no device here is named "sw1""#),
        ("devices: [{name: sw1, managed: false}]", "not managed"),
        ("devices: [{name: sw1}, {name: sw1}]", "defined twice"),
        ("devices: [{host: x}]", r#"missing field "name""#),
    ];
    for (body, expected) in cases {
        let problem = world(&format!("acme: {{{body}}}")).problem();
        assert!(problem.contains(expected), "{problem}");
    }
}

#[test]
fn sections_of_the_model_may_stand_beside_families() {
    let split = families(&world("box: {a: 1}, interfaces: {wires: [{id: 1, mtu: 9}]}"));
    assert_eq!(split, json!({"box": {"a": 1}, "port": {"ports": [{"id": 1, "mtu": 9}]}}));
    assert!(world("box: {a: 1}, chassis: {b: 1}").problem().contains("also set by a section"));
}
