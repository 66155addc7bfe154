//! What is sent, and what is not, for changes that other tools have got wrong.

use linecard_sdk::{Error, Goal, Impact, Step, Value, json};

use crate::bench::Bench;

const MANAGEMENT_PORT: &str = "<interface><GigabitEthernet><name>0/0</name><ip><address><primary>\
    <address>192.0.2.250</address><mask>255.255.255.0</mask></primary></address></ip></GigabitEthernet></interface>";

fn sent(bench: &Bench, family: &str, intent: Value) -> Vec<String> {
    bench.reach(&bench.want(family, intent).unwrap()).unwrap()
}

fn refusal(bench: &Bench, family: &str, intent: Value) -> String {
    match bench.want(family, intent).and_then(|goal| bench.plan(&goal)).unwrap_err() {
        Error::InvalidIntent(invalid) => {
            let names: Vec<&str> = invalid.path.iter().map(|step| step.name.as_str()).collect();
            format!("{}: {}", names.join("."), invalid.message)
        }
        other => format!("{other:?}"),
    }
}

#[test]
fn the_reference_spellings_are_aliases() {
    let Some(bench) = Bench::switch("") else { return };
    let cases = [
        ("spanning_tree", json!({"extend": {"system-id": true}}), json!({"extend_system_id": true})),
        (
            "snmp_server",
            json!({"community": [{"name": {"$sealed": "x"}, "ro": true}]}),
            json!({"snmp_communities": [{"name": {"$sealed": "x"}, "permission": "ro"}]}),
        ),
        (
            "logging",
            json!({"buffered": 65536, "trap": "informational"}),
            json!({"buffered_size": 65536, "trap_severity": "informational"}),
        ),
        (
            "logging",
            json!({"trap": true, "buffered": {"$unset": true}}),
            json!({"trap": true, "buffered_size": {"$unset": true}}),
        ),
        (
            "ospf",
            json!({"processes": [{"id": 1, "router-id": "192.0.2.1"}, {"id": 2, "$unset": true}]}),
            json!({"ospf_processes": [{"id": 1, "router_id": "192.0.2.1"}, {"id": 2, "$unset": true}]}),
        ),
    ];
    for (family, written, normalised) in cases {
        assert_eq!(bench.provider.normalize(family, written), Ok(normalised));
    }
}

#[test]
fn bad_intent_is_refused_by_path() {
    let Some(bench) = Bench::switch("") else { return };
    let cases = [
        ("vlan", json!({"vlans": [{"id": 5000}]}), "vlans.id: expected a number from 1 to 4094, found 5000"),
        ("vlan", json!({"vlans": [{"id": 5, "nmae": "x"}]}), "vlans.nmae: this family has no such key"),
        ("vlan", json!({"vlans": [{"id": 1, "name": "x"}]}), "vlans: VLAN 1 cannot be renamed"),
        ("system", json!({"enable_secret": "a\nb"}), "enable_secret: expected one line of 1 to 255 characters"),
        ("logging", json!({"source_interface_id": 0}), "source_interface_id: needs source_interface_type as well"),
        (
            "logging",
            json!({"source_interface_type": "Vlan"}),
            "source_interface_type: needs source_interface_id to go with it",
        ),
        (
            "logging",
            json!({"buffered": 4096, "buffered_size": 8192}),
            "buffered: is another name for buffered_size, which is also set",
        ),
        (
            "logging",
            json!({"origin_id_type": "ip", "origin_id_name": "x"}),
            "origin_id_type: cannot be set together with origin_id_name",
        ),
    ];
    for (family, intent, expected) in cases {
        assert_eq!(refusal(&bench, family, intent), expected);
    }
}

#[test]
fn hidden_defaults_and_respelled_values_are_not_drift() {
    let held = "<banner><motd><banner>Staff only</banner></motd></banner><logging><trap><severity>4</severity></trap></logging>";
    let Some(bench) = Bench::switch(held) else { return };
    assert!(sent(&bench, "banner", json!({"motd": "Staff only\n"})).is_empty());
    assert!(sent(&bench, "logging", json!({"trap": "warnings"})).is_empty());
    assert!(sent(&bench, "spanning_tree", json!({"mode": "rapid-pvst", "logging": false})).is_empty());
    bench.edit_by_hand("<banner><motd><banner>Hello</banner></motd></banner>");
    assert_eq!(sent(&bench, "banner", json!({"motd": "Staff only\n"})).len(), 1);
}

#[test]
fn only_the_given_changes_are_sent() {
    let Some(bench) = Bench::switch("") else { return };
    sent(&bench, "vlan", json!({"vlans": [{"id": 10, "name": "A"}, {"id": 20, "name": "B"}]}));
    let goal = bench.want("vlan", json!({"vlans": [{"id": 10, "name": "<C>"}, {"id": 20, "name": "D"}]})).unwrap();
    let (observed, changes) = (bench.fetch("vlan").unwrap().config, bench.plan(&goal).unwrap());
    bench.provider.apply(&bench.device, &goal, &observed, &changes[..1], None).unwrap();
    let expected = json!({"vlans": [{"id": 10, "name": "<C>"}, {"id": 20, "name": "B"}]});
    assert_eq!(bench.fetch("vlan").unwrap().config, expected);
}

#[test]
fn what_cannot_be_deleted_is_reset() {
    let Some(bench) = Bench::switch(MANAGEMENT_PORT) else { return };
    let before = bench.datastore().show();
    let port = json!({"ethernets": [{"type": "GigabitEthernet", "id": "0/0", "description": "out of band"}]});
    sent(&bench, "interface_ethernet", port.clone());
    bench.reach(&bench.unwant("interface_ethernet", port).unwrap()).unwrap();
    assert_eq!(bench.datastore().show(), before);

    bench.edit_by_hand(r#"<vlan><vlan-list xmlns="vlan"><id>1</id></vlan-list></vlan>"#);
    assert_eq!(bench.plan(&bench.unwant("vlan", json!({"vlans": [{"id": 1}]})).unwrap()), Ok(Vec::new()));
}

#[test]
fn an_emptied_container_goes_unless_it_holds_something_unmodelled() {
    let Some(bench) = Bench::switch("") else { return };
    let intent = json!({"trap": "errors"});
    sent(&bench, "logging", intent.clone());
    bench.edit_by_hand("<logging><trap><syslog-format>rfc5424</syslog-format></trap></logging>");
    assert_eq!(bench.fetch("logging").unwrap().unmodelled[0].name, "trap/syslog-format");
    bench.reach(&bench.unwant("logging", intent).unwrap()).unwrap();
    let left = "<native><logging><trap><syslog-format>rfc5424</syslog-format></trap></logging></native>";
    assert_eq!(bench.datastore().show(), left);
}

#[test]
fn a_port_is_shut_first_and_enabled_last() {
    let Some(bench) = Bench::switch(MANAGEMENT_PORT) else { return };
    let port = |shutdown, mtu| json!({"ethernets": [{"type": "GigabitEthernet", "id": "0/0", "shutdown": shutdown, "mtu": mtu}]});
    let touches_shutdown =
        |requests: Vec<String>| requests.iter().map(|it| it.contains("<shutdown")).collect::<Vec<_>>();
    assert_eq!(touches_shutdown(sent(&bench, "interface_ethernet", port(true, 9000))), [true, false]);
    assert_eq!(touches_shutdown(sent(&bench, "interface_ethernet", port(false, 1600))), [false, true]);
}

#[test]
fn cutting_the_management_port_is_a_lockout() {
    let Some(bench) = Bench::switch(MANAGEMENT_PORT) else { return };
    let impact = |id: &str, mut port: Value| {
        (port["type"], port["id"]) = ("GigabitEthernet".into(), id.into());
        let changes = bench.plan(&bench.want("interface_ethernet", json!({"ethernets": [port]})).unwrap()).unwrap();
        changes.iter().map(|change| change.impact).max().unwrap()
    };
    assert_eq!(impact("0/0", json!({"shutdown": true})), Impact::Lockout);
    assert_eq!(impact("0/0", json!({"ipv4": {"address": "192.0.2.9", "address_mask": 24}})), Impact::Lockout);
    assert_eq!(impact("0/0", json!({"description": "out of band"})), Impact::Routine);
    assert_eq!(impact("1/0/1", json!({"shutdown": true})), Impact::Disruptive);
}

#[test]
fn an_address_is_written_again_after_its_vrf_changes() {
    let Some(bench) = Bench::switch(MANAGEMENT_PORT) else { return };
    let port = json!({"ethernets": [{"type": "GigabitEthernet", "id": "0/0", "vrf_forwarding": "BLUE"}]});
    let requests = sent(&bench, "interface_ethernet", port);
    assert!(requests[0].contains("BLUE") && requests.last().unwrap().contains("192.0.2.250"), "{requests:?}");
    assert!(bench.datastore().show().contains("192.0.2.250"));
}

#[test]
fn a_secret_is_sent_with_its_own_encoding_and_not_the_one_read_back() {
    let Some(bench) = Bench::switch("<enable><secret><type>9</type><secret>$9$hash</secret></secret></enable>") else {
        return;
    };
    assert!(sent(&bench, "system", json!({"enable_secret": "$9$hash", "enable_secret_type": 9})).is_empty());
    let goal = bench.want("system", json!({"enable_secret": "rotated", "enable_secret_type": 0})).unwrap();
    let changes = bench.plan(&goal).unwrap();
    let secret_only =
        changes.iter().filter(|it| it.path == [Step::member("enable_secret")]).cloned().collect::<Vec<_>>();
    bench.provider.apply(&bench.device, &goal, &bench.fetch("system").unwrap().config, &secret_only, None).unwrap();
    assert_eq!(bench.fetch("system").unwrap().config, goal.desired);
}

#[test]
fn setting_one_case_of_a_choice_replaces_the_other_and_says_so() {
    let Some(bench) = Bench::switch("<logging><origin-id><string>lab</string></origin-id></logging>") else { return };
    let goal = bench.want("logging", json!({"origin_id_type": "hostname"})).unwrap();
    assert_eq!(bench.plan(&goal).unwrap()[0].note.as_deref(), Some("replaces origin_id_name"));
    bench.reach(&goal).unwrap();
    assert_eq!(bench.fetch("logging").unwrap().config, goal.desired);
}

#[test]
fn an_ordered_list_takes_the_order_of_the_intent() {
    let Some(bench) = Bench::switch("") else { return };
    let servers =
        |hosts: &[u8]| json!({"ip_name_servers": hosts.iter().map(|it| format!("192.0.2.{it}")).collect::<Value>()});
    let requests =
        [&[1, 2][..], &[1, 2, 3], &[1, 3, 4], &[4, 1, 3]].map(|it| sent(&bench, "system", servers(it)).len());
    assert_eq!(requests, [1, 1, 1, 2]);
}

fn web_filter(hosts: [(i64, &str); 2]) -> Value {
    let rule = |(sequence, host)| {
        json!({"sequence": sequence, "action": "permit", "protocol": 6, "source": {"host": host},
               "destination": {"any": true, "port_type": "equal", "port": "www"}})
    };
    json!({"extended": [{"name": "WEB", "entries": hosts.map(rule)}]})
}

#[test]
fn swapping_two_rules_never_empties_the_list_or_repeats_a_rule() {
    let Some(bench) = Bench::switch("") else { return };
    sent(&bench, "access_list_extended", web_filter([(10, "192.0.2.1"), (20, "192.0.2.2")]));
    let original = bench.datastore().running.borrow().clone();
    bench.datastore().edits.take();
    sent(&bench, "access_list_extended", web_filter([(20, "192.0.2.1"), (10, "192.0.2.2")]));

    bench.datastore().running.replace(original);
    let mut sources = Vec::new();
    for edit in bench.datastore().edits.take() {
        bench.datastore().load(&edit);
        let state = bench.fetch("access_list_extended").unwrap().config;
        let rules = state["extended"][0]["entries"].as_array().unwrap().iter();
        sources.push(
            rules
                .map(|rule| rule["source"]["host"].as_str().map_or("deny", |it| &it[8..]))
                .collect::<Vec<_>>()
                .join(" "),
        );
    }
    assert_eq!(sources, ["1 2 deny", "deny", "deny 2 1", "2 1"]);
}

#[test]
fn a_new_entry_is_one_change_and_each_leaf_in_it_another() {
    let Some(bench) = Bench::switch("") else { return };
    let vlans: Value = (2..4002).rev().map(|id| json!({"id": id, "name": format!("V{id}")})).collect();
    let goal = Goal { family: "vlan".into(), desired: json!({"vlans": vlans}), removals: Vec::new() };
    assert_eq!(bench.provider.diff(&bench.device, &goal, &json!({})).unwrap().len(), 8000);
    assert_eq!(bench.provider.diff(&bench.device, &goal, &goal.desired), Ok(Vec::new()));
}

#[test]
fn a_key_that_the_release_lacks_is_unsupported() {
    let Some(mut bench) = Bench::switch("") else { return };
    bench.device.release = linecard_sdk::Release::parse("17.12.4");
    let goal = bench.want("logging", json!({"count": true})).unwrap();
    let expected = Error::Unsupported("count needs release 17.15 or later, and the device runs 17.12.4".into());
    assert_eq!(bench.plan(&goal), Err(expected));
}
