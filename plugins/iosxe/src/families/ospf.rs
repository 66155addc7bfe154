//! OSPF processes.

use std::net::Ipv4Addr;

use linecard_sdk::KeyValue;
use linecard_sdk::prelude::*;

use crate::common::{INTERFACE_TYPES, interface_id, name};
use crate::routing_terms::{entries_mut, has_a_setting, ipv4_bits, items, uint32, with_options};

const HIGHEST_METRIC: i64 = 16_777_214;

pub(super) const OSPF: Family = Family::new("ospf", || {
    list(
        "ospf_processes",
        "router/ospf:router-ospf/ospf/process-id[id]",
        [
            key("id", int(1, 65535)),
            key("vrf", name()).optional(),
            all([identity(), networks(), areas(), passive_interfaces(), path_choice()]).disruptive(),
            all([default_route(), redistribution(), filters(), stub_router()]).disruptive(),
            convergence(),
            choice([
                leaf("log_adjacency_changes", "log-adjacency-changes", boolean()).default_to(true),
                flag("log_adjacency_changes_detail", "log-adjacency-changes-detail/log-adjacency-changes/detail"),
            ]),
        ],
    )
    .or("router/ospf:router-ospf/ospf/process-id-vrf[id][vrf]")
    .alias("processes")
    .model("routing.ospf_processes")
    .disruptive()
})
// The interface families come after this one, because an interface can only join a process that exists.
.needs(&["vrf", "route_map", "system"]);

fn identity() -> Node {
    all([
        leaf("router_id", "router-id", ipv4()).alias("router-id"),
        leaf("shutdown", "shutdown", boolean()).default_to(false),
        leaf("priority", "priority", int(0, 127)).default_to(64),
        leaf("domain_tag", "domain-tag", uint32(1)),
        leaf("capability_vrf_lite", "capability/vrf-lite", boolean()).default_to(false).requires("vrf"),
        flag("mpls_ldp_autoconfig", "mpls/ldp/autoconfig"),
        flag("mpls_ldp_sync", "mpls/ldp/sync"),
    ])
}

fn area_id() -> Kind {
    any_of([uint32(0), ipv4()])
}

fn networks() -> Node {
    all([
        list(
            "networks",
            "network[ip][wildcard]",
            [
                key("ip", ipv4()).example("192.0.2.0"),
                key("wildcard", ipv4()).example("0.0.0.255"),
                leaf("area", "area", area_id())
                    .about("A number or a dotted quad, as the device spells it.")
                    .disruptive(),
            ],
        )
        .tidy(clear_host_bits),
        list(
            "neighbors",
            "neighbor[ip]",
            [
                key("ip", ipv4()),
                leaf("priority", "priority", int(0, 255)).default_to(0),
                leaf("cost", "cost", int(1, 65535)),
            ],
        ),
        list(
            "summary_addresses",
            "summary-address[ip][mask]",
            [
                key("ip", ipv4()).example("192.0.2.0"),
                key("mask", netmask()),
                flag("not_advertise", "not-advertise").disruptive(),
            ],
        ),
    ])
}

/// The device stores a network without the bits that its wildcard covers.
fn clear_host_bits(networks: &mut Value) {
    for network in entries_mut(networks) {
        if let Some((address, wildcard)) = ipv4_bits(&network["ip"]).zip(ipv4_bits(&network["wildcard"])) {
            network["ip"] = Ipv4Addr::from_bits(address & !wildcard).to_string().into();
        }
    }
}

fn areas() -> Node {
    let default_route = [
        leaf("nssa_default_information_originate_metric", "metric", int(0, HIGHEST_METRIC)).default_to(1),
        leaf("nssa_default_information_originate_metric_type", "metric-type", int(1, 2)).default_to(2),
    ];
    let nssa = [
        with_options("nssa_default_information_originate", "nssa-options/default-information-originate", default_route),
        flag("nssa_no_summary", "nssa-options/no-summary"),
        flag("nssa_no_redistribution", "nssa-options/no-redistribution"),
    ];
    let settings = [
        choice([
            flag("authentication_simple", "authentication[!message-digest]"),
            flag("authentication_message_digest", "authentication!/message-digest"),
        ]),
        choice([
            with_options("nssa", "nssa", nssa),
            with_options("stub", "stub", [flag("stub_no_summary", "no-summary")]),
        ]),
        leaf("default_cost", "default-cost", int(0, HIGHEST_METRIC)),
        list(
            "ranges",
            "ipv4-range/range[ip][mask]",
            [
                key("ip", ipv4()).example("192.0.2.0"),
                key("mask", netmask()),
                leaf("advertise", "advertise-not-advertise", boolean())
                    .spelled(&[("true", "advertise"), ("false", "not-advertise")])
                    .default_to(true)
                    .disruptive(),
                leaf("cost", "cost", int(0, HIGHEST_METRIC)).disruptive(),
            ],
        ),
    ];
    list("areas", "area[area-id={id}]", [key("id", area_id()).example(1), all(settings).disruptive()])
        .example(json!({"default_cost": 10}))
        .check(has_a_setting)
        .check(|area| {
            let is_backbone = area["id"] == 0 || area["id"] == "0.0.0.0";
            let is_stub = area["stub"] == true || area["nssa"] == true;
            if is_backbone && is_stub { Err("the backbone cannot be a stub area or an NSSA".into()) } else { Ok(()) }
        })
}

/// 17.18 has a new container for these, which is known only for processes outside a VRF.
fn passive_interfaces() -> Node {
    let keys = || [key("interface_type", one_of(INTERFACE_TYPES)), key("interface_id", interface_id())];
    let listed = |name, container: &str| {
        list(name, format!("passive-interface-config/{container}/{{interface_type}}[name={{interface_id}}]"), keys())
    };
    let renewed = |row: Node| row.since("17.18").unless("vrf");
    let or_older = |row: Node, path: &'static str| row.or(path).since("17.18").requires("vrf").or(path).before("17.18");
    choice([
        all([
            or_older(
                renewed(flag("passive_interface_default", "passive-interface-config/default")),
                "passive-interface/default=true",
            ),
            renewed(listed("non_passive_interfaces", "disable-interface")).requires("passive_interface_default"),
        ]),
        or_older(
            renewed(listed("passive_interfaces", "enable-interface")),
            "passive-interface/interface={interface_type}{interface_id}",
        )
        .assess(warn_of_lost_neighbours),
    ])
}

fn warn_of_lost_neighbours(review: &Review<'_>) -> Option<(Impact, String)> {
    let is_running = |process: &Value| {
        let mut keys = review.change.path.first().into_iter().flat_map(|step| &step.keys);
        keys.any(|key| matches!(key.value, KeyValue::Number(id) if process["id"] == id))
    };
    let is_added = review.change.before.is_none() && items(&review.observed["ospf_processes"]).iter().any(is_running);
    is_added.then(|| (Impact::Disruptive, "drops the neighbours on this interface".into()))
}

fn path_choice() -> Node {
    all([
        leaf("auto_cost_reference_bandwidth", "auto-cost/reference-bandwidth", int(1, 4_294_967)).default_to(100),
        leaf("distance", "distance/distance", int(1, 255)).default_to(110),
        leaf("maximum_paths", "maximum-paths-config/max-paths", int(1, 32))
            .formerly("17.15", "maximum-paths")
            .unless("vrf")
            .default_to(4),
        leaf("prefix_suppression", "prefix-suppression", boolean()).default_to(false),
    ])
}

fn default_route() -> Node {
    with_options(
        "default_information_originate",
        "default-information/originate",
        [
            flag("default_information_originate_always", "always"),
            leaf("default_information_originate_metric", "metric", int(1, HIGHEST_METRIC)),
            leaf("default_information_originate_metric_type", "metric-type", int(1, 2)).default_to(2),
            leaf("default_information_originate_route_map", "route-map", name()),
        ],
    )
}

fn redistribution() -> Node {
    let source = |source: &'static str| {
        all([
            flag(source, source).plus("subnets").kept_while_required(),
            within(source, [redistribution_options(&format!("{source}_"))]).requires(source),
        ])
    };
    let other_process = [
        leaf("vrf", "vrf", name()),
        flag("match_internal", "match/internal"),
        flag("match_external_1", "match/external-1=1"),
        flag("match_external_2", "match/external-2=2"),
        flag("match_nssa_external_1", "match/nssa-external-1=1"),
        flag("match_nssa_external_2", "match/nssa-external-2=2"),
        flag("subnets", "subnets"),
        redistribution_options(""),
    ];
    let sources = [
        source("connected"),
        source("static"),
        list(
            "ospf",
            "ospf[process-id={process_id}]",
            [key("process_id", int(1, 65535)), all(other_process).disruptive()],
        ),
        list("bgp", "bgp[as={as_number}]", [key("as_number", asn()), redistribution_options("").disruptive()])
            .plus("subnets"),
    ];
    all([
        leaf("default_metric", "default-metric", int(1, HIGHEST_METRIC)).default_to(20),
        group("redistribute", "redistribute", [all(sources).disruptive()]),
    ])
}

fn redistribution_options(prefix: &str) -> Node {
    all([
        leaf(format!("{prefix}metric"), "metric", int(0, HIGHEST_METRIC)),
        leaf(format!("{prefix}metric_type"), "metric-type", int(1, 2)).default_to(2),
        leaf(format!("{prefix}route_map"), "route-map", name()),
        leaf(format!("{prefix}tag"), "tag", uint32(0)),
        flag(format!("{prefix}nssa_only"), "nssa-only"),
    ])
}

/// A process has one filter for each direction.
fn filters() -> Node {
    let filter = |member: String, kind: &str, way: &str, holder: &str| {
        leaf(member, format!("distribute-list/{kind}/{kind}-{way}[{way}={way}]!/{holder}"), name())
    };
    let lists = |way| {
        [
            filter(format!("distribute_list_{way}"), "access-list", way, "ex-access-list"),
            filter(format!("distribute_list_prefix_{way}"), "prefix-list", way, "prefix-list"),
        ]
    };
    let route_map = filter("distribute_list_route_map_in".into(), "route-map", "in", "route-map-name");
    all([choice(lists("in").into_iter().chain([route_map])), choice(lists("out"))])
}

fn stub_router() -> Node {
    let metric = |name, path| leaf(name, path, int(1, HIGHEST_METRIC));
    with_options(
        "max_metric_router_lsa",
        "max-metric/router-lsa",
        [
            flag("max_metric_router_lsa_include_stub", "include-stub"),
            metric("max_metric_router_lsa_summary_lsa_metric", "summary-lsa!/metric"),
            metric("max_metric_router_lsa_external_lsa_metric", "external-lsa!/metric"),
            choice([
                leaf("max_metric_router_lsa_on_startup_time", "on-startup/time", int(5, 86400)),
                flag("max_metric_router_lsa_on_startup_wait_for_bgp", "on-startup/wait-for-bgp"),
            ]),
        ],
    )
}

fn convergence() -> Node {
    let restart_interval = leaf("nsf_ietf_restart_interval", "restart-interval", int(1, 1800)).default_to(120);
    all([
        flag("bfd_all_interfaces", "bfd/all-interfaces"),
        choice([
            with_options("nsf_cisco", "nsf/nsf-cisco", [flag("nsf_cisco_enforce_global", "enforce/global")]),
            with_options("nsf_ietf", "nsf/nsf-ietf", [restart_interval]),
        ]),
        leaf(
            "fast_reroute_per_prefix_enable_prefix_priority",
            "fast-reroute/per-prefix/enable/prefix-priority",
            one_of(&["high", "low"]),
        )
        .unless("vrf"),
    ])
}
