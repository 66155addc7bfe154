//! Syslog.

use linecard_sdk::prelude::*;

use crate::common::{SOURCES, host, interface_text, is_ipv6, name, severity};

const FACILITIES: &[&str] = &[
    "auth", "cron", "daemon", "kern", "local0", "local1", "local2", "local3", "local4", "local5", "local6", "local7",
    "lpr", "mail", "news", "sys9", "sys10", "sys11", "sys12", "sys13", "sys14", "syslog", "user", "uucp",
];
const TRANSPORTS: &[&str] = &["transport_udp_ports", "transport_tcp_ports", "transport_tls_ports"];
const LARGEST: i64 = 2_147_483_647;

pub(super) const LOGGING: Family = Family::new("logging", || {
    within(
        "logging*",
        [
            within(
                "buffered-config/common-config/buffered",
                [
                    leaf("buffered_size", "size-value", int(4096, LARGEST))
                        .alias("buffered")
                        .alias("buffered_size_legacy"),
                    leaf("buffered_severity", "severity-level", severity()).alias("buffered_severity_legacy"),
                ],
            )
            .formerly("17.15", "buffered"),
            choice([
                leaf("console", "console-config/console", boolean()).default_to(true),
                leaf("console_severity", "console-config/common-config/console/severity", severity())
                    .default_to("debugging"),
            ]),
            leaf("monitor_severity", "monitor-config/common-config/monitor/severity", severity())
                .default_to("debugging"),
            flag("trap", "trap").implied_by(&["trap_severity"]),
            leaf("trap_severity", "trap!/severity", severity()).default_to("informational").alias("trap"),
            leaf("facility", "facility", one_of(FACILITIES)).default_to("local7"),
            leaf("history_size", "history/size", int(0, 65535)),
            leaf("history_severity", "history/severity-level", severity()),
            flag("count", "count").since("17.15"),
            choice([
                leaf("origin_id_type", "origin-id/type-value", one_of(&["hostname", "ip", "ipv6"])),
                leaf("origin_id_name", "origin-id/string", text(240)),
            ]),
            leaf(
                "rate_limit_all",
                "rate-limit-config/common-config/rate-limit/all/common-options/range",
                int(1, 10000),
            ),
            within(
                "file",
                [
                    leaf("file_name", "name", word(240)).example("flash:syslog"),
                    leaf("file_max_size", "max-size", int(0, u32::MAX.into())),
                    leaf("file_min_size", "min-size", int(0, u32::MAX.into())),
                    leaf("file_severity", "severity", severity()),
                ],
            ),
            within(
                "persistent!",
                [
                    leaf("persistent_url", "url", word(240)).example("flash:/syslog"),
                    leaf("persistent_size", "size", int(16384, LARGEST)),
                    leaf("persistent_filesize", "filesize", int(8192, LARGEST)),
                ],
            ),
            interface_text("source_interface", "source-interface-conf/interface-name-non-vrf"),
            list(
                "source_interfaces_vrf",
                "source-interface-conf/source-interface-vrf[vrf]",
                [key("vrf", name()), interface_text("interface", "interface-name")],
            ),
            hosts(),
        ],
    )
})
.needs(SOURCES)
.model("logging");

/// The model has a list for each mix of address family, VRF and transport.
fn hosts() -> Node {
    let port = || int(1, 65535);
    let mut hosts = list(
        "hosts",
        "host/ipv4-host-list[ipv4-host={ip}]",
        [
            key("ip", host()).example("192.0.2.14").example("2001:db8::14"),
            key("vrf", name()).optional(),
            leaf("transport_udp_ports", "transport/udp/port-config[port-number={}]", set_of(port())),
            leaf("transport_tcp_ports", "transport/tcp/port-config[port-number={}]", set_of(port())),
            list(
                "transport_tls_ports",
                "transport/tls/port[port-number={port}]",
                [key("port", int(1025, 65535)), leaf("profile", "profile", word(30))],
            ),
        ],
    );
    hosts = hosts
        .or("host/ipv4-host-vrf-list[ipv4-host={ip}][vrf]")
        .or("host/ipv4-host-transport-list[ipv4-host={ip}]")
        .carries(TRANSPORTS)
        .or("host/ipv4-host-vrf-transport-list[ipv4-host={ip}][vrf]")
        .carries(TRANSPORTS);
    for (path, carried) in [
        ("host/ipv6/ipv6-host-list[ipv6-host={ip}]", &[][..]),
        ("host/ipv6/ipv6-host-vrf-list[ipv6-host={ip}][vrf]", &[]),
        ("host/ipv6/ipv6-host-transport-list[ipv6-host={ip}]", TRANSPORTS),
        ("host/ipv6/ipv6-host-vrf-transport-list[ipv6-host={ip}][vrf]", TRANSPORTS),
    ] {
        hosts = hosts.or(path).only_if("ip", is_ipv6).carries(carried);
    }
    hosts
}
