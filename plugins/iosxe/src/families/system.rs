//! Device-wide settings: names, routing switches, management services and boot.

use linecard_sdk::prelude::*;

use crate::common::{SWITCH, encoded_secret, host, interface_choice, interface_text, name};

const LARGEST: i64 = 2_147_483_647;

pub(super) const SYSTEM: Family = Family::new("system", || {
    all([
        leaf("hostname", "hostname", matching("[A-Za-z0-9][A-Za-z0-9._-]{0,245}", "switch1")).permanent(),
        leaf("mtu", "system/switch:mtu/size", int(1500, 9198)).default_to(1500).disruptive(),
        forwarding(),
        multicast(),
        names(),
        access(),
        http(),
        services(),
        tracking(),
        platform(),
    ])
})
.model("system");

fn forwarding() -> Node {
    let include_ports = "cef-v2/cef:load-sharing-v2/algorithm-v2/include-ports-v2";
    all([
        leaf("ip_routing", "ip/routing-conf/routing", boolean())
            .default_by(|device| Some((!device.has(SWITCH)).into()))
            .disruptive(),
        flag("ipv6_unicast_routing", "ipv6/unicast-routing").disruptive(),
        leaf("ip_default_gateway", "ip/default-gateway", ipv4())
            .disruptive()
            .assess(crate::management::protect_gateway),
        leaf("ip_source_route", "ip/source-route", boolean()),
        flag("ip_bgp_community_new_format", "ip/bgp-community/new-format"),
        leaf("ip_forward_protocol_nd", "ip/forward-protocol-v2/nd", boolean()).default_to(true),
        leaf("ip_routing_protocol_purge_interface", "ip/routing-new/routing/protocol/purge/interface", boolean())
            .default_to(true),
        flag("cef_ipv4_include_ports_source", format!("ip/{include_ports}/source")),
        flag("cef_ipv4_include_ports_destination", format!("ip/{include_ports}/destination")),
        flag("cef_ipv6_include_ports_source", format!("ipv6/{include_ports}/source")),
        flag("cef_ipv6_include_ports_destination", format!("ipv6/{include_ports}/destination")),
        leaf(
            "mac_address_table_aging_time",
            "mac/address-table/aging-time/val",
            any_of([int(10, 1_000_000), int(0, 0)]),
        )
        .default_to(300),
        leaf("port_channel_load_balance", "port-channel/ethernet:load-balance/load-balance", word(32))
            .example("src-dst-ip")
            .with_feature(SWITCH),
        leaf("standby_redirects", "standby/redirects-config/redirects", boolean()).default_to(true),
        leaf("control_plane_service_policy_input", "control-plane!/policy:service-policy/input", name()).disruptive(),
        flag("ip_tcp_path_mtu_discovery", "ip/tcp/path-mtu-discovery"),
        leaf("ip_tcp_mss", "ip/tcp/mss", int(0, 10000)),
        leaf("ip_tcp_window_size", "ip/tcp/window-size", int(0, 1_073_741_823)).default_to(131_072),
        list(
            "table_maps",
            "table-map[name]",
            [
                key("name", name()),
                leaf("default", "qos:default", any_of([int(0, 99), one_of(&["copy", "ignore"])])).default_to("copy"),
                list(
                    "mappings",
                    "qos:map-list[from]",
                    [key("from", int(0, 99)), leaf("to", "to", int(0, 99)).required()],
                ),
            ],
        )
        .with_feature(SWITCH),
    ])
}

fn multicast() -> Node {
    all([
        within(
            "ip/multicast:multicast-routing",
            [
                flag("ip_multicast_routing", "").disruptive(),
                flag("ip_multicast_routing_distributed", "distributed").requires("ip_multicast_routing"),
                list(
                    "multicast_routing_vrfs",
                    "vrf[name={vrf}]",
                    [key("vrf", name()), flag("distributed", "distributed")],
                )
                .requires("ip_multicast_routing"),
            ],
        ),
        flag("multicast_routing_switch", "ip/multicast:mcr-conf/multicast-routing").disruptive(),
        flag("ipv6_multicast_routing", "ipv6/multicast:mcr-conf/multicast-routing").disruptive(),
        leaf("ip_multicast_route_limit", "ip/multicast/multicast:route-limit-container/routelimit", int(1, LARGEST))
            .default_to(LARGEST),
        within(
            "ip/igmp:igmp/snooping-entry/snooping",
            [
                flag("igmp_snooping_querier", "querier-conf/querier"),
                leaf("igmp_snooping_querier_version", "querier-entry/version", int(1, 3)),
                leaf("igmp_snooping_querier_max_response_time", "querier-entry/max-response-time", int(1, 25)),
                leaf("igmp_snooping_querier_timer_expiry", "querier-entry/timer/expiry", int(60, 300)),
            ],
        ),
        flag("ipv6_mld_snooping", "ipv6/mld:mld/snooping-conf/snooping"),
        flag("ipv6_mld_snooping_querier", "ipv6/mld:mld/snooping-container/snooping/querier-conf/querier"),
    ])
}

fn names() -> Node {
    let domain = || word(236);
    within(
        "ip",
        [
            leaf("ip_domain_name", "domain/name-container/name-no-vrf", domain()).formerly("17.15", "domain/name"),
            leaf("ip_domain_list_names", "domain/list/domain-name", set_of(domain())),
            together([
                leaf("ip_domain_list_vrf", "domain/list/vrf/vrf-name", name()),
                leaf("ip_domain_list_vrf_domain", "domain/list/vrf/domain-name", domain()),
            ]),
            leaf("ip_domain_lookup", "domain/lookup", boolean()).default_to(true),
            within(
                "domain/lookup-settings/lookup",
                [
                    flag("ip_domain_lookup_nsap", "nsap"),
                    flag("ip_domain_lookup_recursive", "recursive"),
                    interface_choice("ip_domain_lookup_source_interface", "source-interface"),
                    list(
                        "ip_domain_lookup_vrfs",
                        "vrf[vrf-name={vrf}]",
                        [key("vrf", name()), interface_choice("source_interface", "source-interface")],
                    ),
                ],
            ),
            leaf("ip_name_servers", "name-server/no-vrf-ordered", sequence_of(ip())),
            list(
                "ip_name_servers_vrf",
                "name-server/vrf[word={vrf}]",
                [key("vrf", name()), leaf("servers", "server-ip-list-ordered", sequence_of(ip()))],
            ),
            list(
                "ip_hosts",
                "host/host-list[name]",
                [
                    key("name", word(253)),
                    key("vrf", name()).optional(),
                    leaf("ips", "ip-list-ordered", sequence_of(ip())).unless("vrf").or("ip-list").requires("vrf"),
                ],
            )
            .or("host/vrf[vrf-name={vrf}]!/host-name[host-name={name}]"),
        ],
    )
}

fn access() -> Node {
    all([
        encoded_secret(
            ["enable_secret", "enable/secret/secret"],
            ["enable_secret_type", "enable/secret/type"],
            &["0", "4", "5", "8", "9"],
        ),
        leaf("enable_secret_level", "enable/secret/level", int(1, 15)).default_to(15).requires("enable_secret"),
        leaf("security_passwords_min_length", "aaa:security/passwords/min-length", int(1, 16))
            .default_to(1)
            .without_feature(SWITCH),
        within(
            "login",
            [
                leaf("login_delay", "delay", int(1, 10)),
                flag("login_on_failure", "on-failure"),
                flag("login_on_failure_log", "on-failure/log").requires("login_on_failure"),
                flag("login_on_success", "on-success"),
                flag("login_on_success_log", "on-success/log").requires("login_on_success"),
            ],
        ),
        group(
            "ssh",
            "ip/ssh",
            [
                leaf("version", "ssh-version", int(2, 2)).default_to(2),
                leaf("time_out", "time-out", int(1, 120)).default_to(120),
                leaf("authentication_retries", "authentication-retries", int(0, 5)).default_to(3),
                leaf("max_sessions", "maxstartups", int(2, 128)),
                flag("bulk_mode", "bulk-mode"),
                leaf("bulk_mode_window_size", "bulk-mode/window-size", int(131_072, 1_073_741_824))
                    .default_to(131_072)
                    .requires("bulk_mode"),
                interface_choice("source_interface", "source-interface-config"),
            ],
        ),
        aaa_source("radius"),
        aaa_source("tacacs"),
        flag("cisp_enable", "cisp/enable"),
        flag("epm_logging", "epm/logging"),
        flag("device_classifier", "switch:device/classifier-enable/classifier"),
        flag("access_session_mac_move_deny", "sanet:access-session/mac-move/deny"),
        flag("authentication_mac_move_permit", "sanet:authentication/mac-move/permit"),
        flag("authentication_mac_move_deny_uncontrolled", "sanet:authentication/mac-move/deny-uncontrolled"),
    ])
}

fn aaa_source(protocol: &str) -> Node {
    let prefix = format!("ip_{protocol}_source_interface");
    within(
        format!("ip/aaa:{protocol}"),
        [
            interface_choice(&prefix, "source-interface"),
            leaf(format!("{prefix}_vrf"), "source-interface/vrf", name()).requires(format!("{prefix}_id")),
        ],
    )
}

fn http() -> Node {
    group(
        "http",
        "ip/http:http",
        [
            leaf("server", "server", boolean()).default_to(true),
            leaf("secure_server", "secure-server", boolean()).default_to(true),
            leaf("secure_trustpoint", "secure-trustpoint", word(226)),
            leaf("tls_version", "tls-version", one_of(&["TLSv1.0", "TLSv1.1", "TLSv1.2", "TLSv1.3"])),
            leaf("max_connections", "max-connections", int(1, 50)),
            leaf("active_session_modules", "active-session-modules", name()).default_to("all"),
            leaf("secure_active_session_modules", "secure-active-session-modules", name()).default_to("all"),
            leaf("client_secure_trustpoint", "client/secure-trustpoint", word(219)),
            interface_text("client_source_interface", "client/source-interface"),
            choice([
                flag("authentication_local", "authentication/local"),
                all([
                    flag("authentication_aaa", "authentication/aaa"),
                    within(
                        "authentication/aaa",
                        [
                            leaf("authentication_aaa_exec_authorization", "exec-authorization", name()),
                            leaf("authentication_aaa_login_authentication", "login-authentication", name()),
                            list(
                                "authentication_aaa_command_authorizations",
                                "command-authorization[level]",
                                [key("level", int(0, 15)), leaf("name", "name", name()).required()],
                            ),
                        ],
                    )
                    .requires("authentication_aaa"),
                ]),
            ]),
        ],
    )
}

fn services() -> Node {
    all([
        flag("ip_scp_server_enable", "ip/scp/server/enable"),
        leaf("ip_ftp_passive", "ip/ftp/passive-enable", boolean()).default_to(true),
        interface_choice("tftp_source_interface", "ip/tftp/source-interface"),
        group(
            "sftp",
            "ip/sftp",
            [
                leaf("username", "username", name()),
                encoded_secret(
                    ["password", "password/password-text"],
                    ["encryption", "password/encryption"],
                    &["0", "7"],
                ),
            ],
        ),
        group(
            "archive",
            "archive",
            [
                leaf("path", "path", word(255)).example("flash:archive"),
                leaf("maximum", "maximum", int(1, 14)),
                leaf("time_period", "time-period", int(1, 525_600)),
                flag("write_memory", "write-memory"),
                flag("log_config_logging_enable", "log/config/logging/enable"),
                leaf("log_config_logging_size", "log/config/logging/size", int(1, 1000)),
            ],
        ),
        leaf("call_home_contact_email", "call-home/call-home:contact-email-addr", word(194)).example("noc@example.com"),
        within(
            "call-home/call-home:tac-profile/profile/CiscoTAC-1",
            [
                leaf("call_home_cisco_tac_1_profile_active", "active", boolean()).default_to(false),
                leaf(
                    "call_home_cisco_tac_1_destination_transport_method",
                    "destination/transport-method",
                    one_of(&["http", "email"]),
                )
                .default_to("email"),
            ],
        ),
        list(
            "pnp_profiles",
            "pnp:pnp/profile[name]",
            [
                key("name", name()),
                leaf("transport_https_ipv4_ipv4_address", "transport/https/ipv4/ipv4-address", ipv4()),
                leaf("transport_https_ipv4_port", "transport/https/ipv4/port", int(1, 65535)),
            ],
        ),
        leaf(
            "ip_nbar_classification_dns_classify_by_domain",
            "ip/nbar:nbar/classification/dns/classify-by-domain-with-default",
            boolean(),
        )
        .default_to(true),
    ])
}

fn tracking() -> Node {
    all([
        group(
            "ip_sla",
            "ip/sla:sla",
            [
                list(
                    "entries",
                    "entry[number]",
                    [
                        key("number", int(1, LARGEST)),
                        leaf("icmp_echo_destination", "icmp-echo/destination", host()),
                        leaf("icmp_echo_source_ip", "icmp-echo/source-ip", host()).requires("icmp_echo_destination"),
                    ],
                ),
                // A probe cannot be edited while it is scheduled.
                list(
                    "schedules",
                    "schedule[entry-number={entry_number}]",
                    [
                        key("entry_number", int(1, LARGEST)),
                        leaf("life", "life", any_of([int(0, LARGEST), one_of(&["forever"])])).default_to(3600),
                        flag("start_time_now", "start-time/now-config"),
                    ],
                )
                .order(1),
            ],
        ),
        list(
            "track_objects",
            "track/track:tracked-object-v2[object-number={number}]",
            [
                key("number", int(1, 32767)),
                leaf("ip_sla_number", "ip/sla/number", int(1, LARGEST)),
                flag("ip_sla_reachability", "ip/sla/reachability"),
            ],
        ),
    ])
}

fn platform() -> Node {
    let files = || sequence_of(word(255));
    all([
        leaf("boot_system_flash_files", "boot/system/flash/flash-list-ordered-by-user[flash-leaf={}]", files()),
        leaf("boot_system_bootfiles", "boot/system/bootfile/filename-list-ordered-by-user[filename={}]", files()),
        leaf("diagnostic_bootup_level", "diagnostics:diagnostic/bootup/level", one_of(&["complete", "minimal"])),
        leaf("memory_free_low_watermark_processor", "memory/free/low-watermark/processor", int(1, 3_994_575)),
        flag("redundancy", "redundancy"),
        leaf("redundancy_mode", "redundancy/mode", one_of(&["rpr", "rpr-plus", "sso", "none"]))
            .requires("redundancy")
            .disruptive(),
        list(
            "switch_provision",
            "switch:switch[number]",
            [key("number", int(1, 16)), leaf("provision", "provision", word(64)).example("c9300-24p")],
        )
        .disruptive(),
        flag("transceiver_type_all_monitoring", "transceivers/type/all/monitoring-enable/monitoring")
            .with_feature(SWITCH),
        flag("power_redundancy_mode_combined", "power:power/redundancy-mode-config/combined"),
        flag("power_supply_autolc_shutdown", "power:power/supply/autoLC/shutdown"),
        leaf("power_supply_autolc_priority", "power:power/supply/autoLC/priority", sequence_of(int(1, 10))),
        leaf(
            "multilink_ppp_bundle_name",
            "multilink/ppp:bundle-name",
            one_of(&["authenticated", "both", "endpoint", "rfc"]),
        )
        .without_feature(SWITCH),
        within(
            "ethernet/ethernet:cfm/alarm-config",
            [
                leaf("ethernet_cfm_alarm_config_delay", "delay", int(2500, 10000)).default_to(2500),
                leaf("ethernet_cfm_alarm_config_reset", "reset", int(2500, 10000)).default_to(10000),
            ],
        ),
        group(
            "platform",
            "platform/platform:punt-keepalive",
            [
                leaf("punt_keepalive_disable_kernel_core", "disable-kernel-core", boolean()).default_to(true),
                leaf("punt_keepalive_settings_fatal_count", "settings/fatal-count", int(15, 60)),
                leaf("punt_keepalive_settings_transmit_interval", "settings/transmit-interval", int(2, 30)),
                leaf("punt_keepalive_settings_warning_count", "settings/warning-count", int(10, 60)),
            ],
        ),
    ])
}
