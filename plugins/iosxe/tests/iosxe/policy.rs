//! Filters, route maps, QoS and applets.

use linecard_sdk::{Value, json};

use crate::bench::Bench;
use crate::routing::{having, refusal, send};

fn prefix_list(lines: Value) -> Value {
    json!({"prefix_lists": [{"name": "IN", "seqs": lines}]})
}

#[test]
fn a_prefix_list_is_never_empty_and_never_has_a_line_twice() {
    let in_order = |first, second| {
        prefix_list(
            json!([{"seq": 10, "action": "permit", "prefix": first}, {"seq": 20, "action": "permit", "prefix": second}]),
        )
    };
    let (one, other) = ("192.0.2.0/24", "198.51.100.0/24");
    let Some(bench) = having("prefix_list", in_order(one, other)) else { return };
    let sent = send(&bench, "prefix_list", in_order(other, one));
    let summary =
        |edit: &String| (edit.contains("<action>deny"), edit.matches("remove").count(), edit.matches("permit").count());
    assert_eq!(
        sent.iter().map(summary).collect::<Vec<_>>(),
        [(true, 0, 0), (false, 2, 0), (false, 0, 2), (false, 1, 0)]
    );
}

#[test]
fn an_upper_bound_that_is_implied_causes_no_drift() {
    let line = json!({"seq": 5, "action": "permit", "prefix": "192.0.2.0/24", "greater_equal": 25});
    let Some(bench) = having("prefix_list", prefix_list(json!([line]))) else { return };
    let mut bounded = line;
    bounded["less_equal"] = 32.into();
    assert!(send(&bench, "prefix_list", prefix_list(json!([bounded]))).is_empty());
}

#[test]
fn filters_that_the_device_cannot_hold_are_refused() {
    let Some(bench) = Bench::switch("") else { return };
    let line = |seq, prefix, high| json!({"seq": seq, "action": "permit", "prefix": prefix, "less_equal": high});
    let any = json!({"action": "permit", "regex": ".*"});
    let classes = json!([{"name": "class-default"}, {"name": "VOICE"}]);
    let two_numbers = json!({"name": "C", "prematch": "match-any", "match": {"access_groups": [101, 102]}});
    for (family, intent, reason) in [
        ("prefix_list", prefix_list(json!([line(5, "192.0.2.1/24", 25)])), "bits set beyond"),
        ("prefix_list", prefix_list(json!([line(5, "192.0.2.0/24", 16)])), "above the prefix's length"),
        ("prefix_list", prefix_list(json!([line(5, "::/0", 16)])), "an IPv4 prefix"),
        ("prefix_list", prefix_list(json!([line(5, "0.0.0.0/0", 8), line(9, "0.0.0.0/0", 8)])), "seq 9 repeats seq 5"),
        ("ip_as_path_access_list", json!({"as_path": [{"number": 1, "entries": [any, any]}]}), "entry 2 repeats"),
        ("route_map", json!({"route_maps": [{"name": "EMPTY"}]}), "needs entries"),
        ("policy_map", json!({"policy_maps": [{"name": "P", "classes": classes}]}), "must be the last class"),
        ("class_map", json!({"class_maps": [two_numbers]}), "cannot take that value"),
    ] {
        let said = refusal(&bench, family, intent);
        assert!(said.contains(reason), "{said}");
    }
}

#[test]
fn communities_compare_by_meaning() {
    let Some(bench) = Bench::switch(
        r#"<ip><ip-community-list xmlns="bgp"><community-list><standard><name>OURS</name><action-community-list>
          <action-community-list>permit 4227072100 no-export</action-community-list>
        </action-community-list></standard></community-list></ip-community-list></ip>
        <route-map><name>OUT</name><route-map-without-order-seq xmlns="route-map"><seq_no>10</seq_no>
          <set><bgp-route-map-set xmlns="bgp"><bgp-community><community-well-known>
            <community-list-v2>4227072100</community-list-v2><community-list-v2>no-export</community-list-v2>
          </community-well-known></bgp-community></bgp-route-map-set></set>
        </route-map-without-order-seq></route-map>"#,
    ) else {
        return;
    };
    let communities = json!(["65535:65281", "64500:100"]);
    let list = json!({"standard": [{"name": "OURS", "entries": [{"action": "permit", "communities": communities}]}]});
    let entry = json!({"seq": 10, "operation": "permit", "set": {"communities": communities}});
    assert!(send(&bench, "ip_community_list", list).is_empty());
    assert!(send(&bench, "route_map", json!({"route_maps": [{"name": "OUT", "entries": [entry]}]})).is_empty());
}

#[test]
fn a_line_put_first_replaces_an_as_path_list_in_one_request() {
    let list = |entries| json!({"as_path": [{"number": 1, "entries": entries}]});
    let (deny, permit) = (json!({"action": "deny", "regex": "_64511_"}), json!({"action": "permit", "regex": ".*"}));
    let Some(bench) = having("ip_as_path_access_list", list(json!([permit]))) else { return };
    let sent = send(&bench, "ip_as_path_access_list", list(json!([deny, permit])));
    assert!(sent.len() == 1 && sent[0].contains(r#"<access-list nc:operation="replace">"#), "{sent:?}");
}

#[test]
fn a_route_map_edit_leaves_its_other_entries_alone() {
    let map = |weight| json!({"route_maps": [{"name": "IN", "entries": [{"seq": 10}, {"seq": 20, "set": {"weight": weight}}]}]});
    let Some(bench) = having("route_map", map(1)) else { return };
    let sent = send(&bench, "route_map", map(2));
    assert!(sent.len() == 1 && sent[0].matches("<seq_no>").count() == 1 && sent[0].contains(">20<"), "{sent:?}");
}

#[test]
fn a_numbered_access_group_leaves_before_another_arrives() {
    let class =
        |groups| json!({"class_maps": [{"name": "C", "prematch": "match-any", "match": {"access_groups": groups}}]});
    let Some(bench) = having("class_map", class(json!([101, "WEB"]))) else { return };
    let sent = send(&bench, "class_map", class(json!(["WEB", 102])));
    let summary = |edit: &String| (edit.contains("remove"), edit.contains("102"), edit.contains("WEB"));
    assert_eq!(sent.iter().map(summary).collect::<Vec<_>>(), [(true, false, false), (false, true, false)]);
}

#[test]
fn a_child_policy_is_written_before_the_policy_that_names_it() {
    let Some(bench) = Bench::switch("") else { return };
    let policy = |name, action| json!({"name": name, "classes": [{"name": "class-default", "actions": [action]}]});
    let parent = policy("PARENT", json!({"type": "service-policy", "service_policy": "CHILD"}));
    let sent =
        send(&bench, "policy_map", json!({"policy_maps": [parent, policy("CHILD", json!({"type": "fair-queue"}))]}));
    let summary = |edit: &String| (edit.contains("fair-queue"), edit.contains("<service-policy>"));
    assert_eq!(sent.iter().map(summary).collect::<Vec<_>>(), [(true, false), (false, true)]);
}

#[test]
fn an_applet_takes_one_event_and_its_seconds_compare_by_meaning() {
    let Some(bench) = Bench::switch(
        r#"<event><manager xmlns="eem"><applet><name>A</name><event>
          <timer-choice><watchdog><time-set>60.0</time-set></watchdog></timer-choice>
        </event></applet></manager></event>"#,
    ) else {
        return;
    };
    let applet = |event| json!({"applets": [{"name": "A", "event": event}]});
    assert!(send(&bench, "event_manager", applet(json!({"timer_watchdog": {"time": 60}}))).is_empty());
    let nightly = applet(json!({"timer_cron": {"cron_entry": "0 3 * * *"}}));
    send(&bench, "event_manager", nightly.clone());
    assert_eq!(bench.fetch("event_manager").unwrap().config, nightly);
}
