//! What a port offers to, and asks of, whatever is plugged into it.

use linecard_sdk::prelude::*;

use crate::common::{SWITCH, name};

const HOST_MODES: &[&str] = &["single-host", "multi-auth", "multi-domain", "multi-host"];
const PORT_CONTROLS: &[&str] = &["auto", "force-authorized", "force-unauthorized"];

pub(super) fn neighbor_discovery() -> Node {
    let enabled = |name, path| leaf(name, path, boolean()).default_to(true);
    all([
        enabled("cdp", "cdp:cdp/enable"),
        enabled("cdp_tlv_app", "cdp:cdp/tlv/default-wrp/app"),
        enabled("cdp_tlv_location", "cdp:cdp/tlv/location-config"),
        enabled("cdp_tlv_server_location", "cdp:cdp/tlv/server-location-config"),
        enabled("lldp_receive", "lldp:lldp/receive"),
        enabled("lldp_transmit", "lldp:lldp/transmit"),
    ])
}

/// Rows of the `ipv4` group.
pub(super) fn inspection() -> Node {
    all([
        flag("dhcp_snooping_trust", "dhcp/dhcp:snooping/trust").with_feature(SWITCH),
        leaf("dhcp_snooping_limit_rate", "dhcp/dhcp:snooping/limit/rate", int(1, 2048)).with_feature(SWITCH),
        flag("arp_inspection_trust", "arp/inspection/trust"),
        leaf("arp_inspection_limit_rate", "arp/inspection/limit/rate", int(0, 2048)),
        flag("verify_source", "verify/source").about("IP source guard."),
    ])
    .disruptive()
}

pub(super) fn device_tracking() -> Node {
    within(
        "switch:device-tracking",
        [
            flag("device_tracking", "").implied_by(&["device_tracking_attached_policies"]),
            leaf("device_tracking_attached_policies", "attached-policies[attach-policy={}]", set_of(name())),
        ],
    )
}

pub(super) fn auto_qos() -> Node {
    let macros = [
        flag("classify", "classify").implied_by(&["classify_police"]),
        flag("classify_police", "classify/police"),
        flag("trust", "trust").implied_by(&["trust_cos", "trust_dscp"]),
        flag("trust_cos", "trust/cos"),
        flag("trust_dscp", "trust/dscp"),
        flag("video_cts", "video/cts"),
        flag("video_ip_camera", "video/ip-camera"),
        flag("video_media_player", "video/media-player"),
        flag("voip_cisco_phone", "voip!/cisco-phone"),
        flag("voip_cisco_softphone", "voip!/cisco-softphone"),
        flag("voip_trust", "voip!/trust"),
    ];
    let devices = one_of(&["cisco-phone", "cts", "ip-camera", "media-player"]);
    group("auto_qos", "", [within("switch:auto/qos", macros), leaf("trust_device", "trust/device", devices)])
}

pub(super) fn templates() -> Node {
    list(
        "source_templates",
        "source/template/template-name[template-name={name}]",
        [key("name", name()), flag("merge", "merge")],
    )
    .ordered()
    .disruptive()
}

/// Power over Ethernet.
pub(super) fn power() -> Node {
    group(
        "power_inline",
        "power:power/inline",
        [
            leaf("mode", "{}-choice", one_of(&["static", "auto", "never"])).default_to("auto").disruptive(),
            leaf("max", "{mode}-choice/max", int(4000, 90000))
                .only_if("mode", |mode| mode != "never")
                .about("In milliwatts.")
                .disruptive(),
            leaf("priority", "port/priority", one_of(&["high", "low"])).default_to("low"),
            flag("perpetual", "port/perpetual-poe-ha"),
            flag("police", "police").disruptive(),
        ],
    )
}

/// 802.1X and MAC authentication bypass.
pub(super) fn authentication() -> Node {
    let rows = [
        within("dot1x:dot1x", [dot1x()]),
        flag("mab", "sanet:mab").implied_by(&["mab_eap"]),
        flag("mab_eap", "sanet:mab/eap"),
        within("sanet:authentication", [authentication_manager()]),
        access_session(),
    ];
    group("network_access_control", "", [all(rows).with_feature(SWITCH).disruptive()])
}

fn dot1x() -> Node {
    let timeout = |timer: &str| {
        leaf(format!("dot1x_timeout_{}", timer.replace('-', "_")), format!("timeout/{timer}"), int(1, 65535))
    };
    all([
        leaf("dot1x_pae", "pae", one_of(&["authenticator", "supplicant", "both"])),
        leaf("dot1x_max_req", "max-req", int(1, 10)).default_to(2),
        leaf("dot1x_max_reauth_req", "max-reauth-req", int(1, 10)).default_to(2),
        timeout("auth-period").default_to(30),
        timeout("held-period").default_to(60),
        timeout("quiet-period").default_to(60),
        timeout("ratelimit-period"),
        timeout("server-timeout"),
        timeout("start-period").default_to(30),
        timeout("supp-timeout").default_to(30),
        timeout("tx-period").default_to(30),
    ])
}

/// The `authentication` commands.
fn authentication_manager() -> Node {
    let fallback = |name, event: &str| leaf(name, format!("event/{event}/action/authorize/vlan"), int(1, 4094));
    all([
        // The port is closed once all else is in place, and opened before any of it goes.
        leaf("authentication_port_control", "port-control", one_of(PORT_CONTROLS))
            .default_to("force-authorized")
            .order(1),
        leaf("authentication_host_mode", "host-mode", one_of(HOST_MODES)).default_to("single-host"),
        leaf("authentication_control_direction", "control-direction", one_of(&["both", "in"])).default_to("both"),
        flag("authentication_open", "open"),
        methods("order"),
        methods("priority"),
        flag("authentication_periodic", "periodic"),
        choice([
            leaf("authentication_timer_reauthenticate", "timer/reauthenticate/value-config", int(1, 1_073_741_823))
                .default_to(3600),
            flag("authentication_timer_reauthenticate_server", "timer/reauthenticate/server-config"),
        ]),
        leaf("authentication_violation", "violation", one_of(&["protect", "replace", "restrict", "shutdown"]))
            .default_to("shutdown"),
        choice([
            fallback("authentication_event_fail_action_authorize_vlan", "fail-config"),
            flag("authentication_event_fail_action_next_method", "event/fail-config/action/next-method"),
        ]),
        fallback("authentication_event_no_response_action_authorize_vlan", "no-response"),
        within(
            "event/server/dead/action/authorize!",
            [
                leaf("authentication_event_server_dead_action_authorize_vlan", "vlan", int(1, 4094)),
                flag("authentication_event_server_dead_action_authorize_voice", "voice"),
            ],
        ),
        flag("authentication_event_server_alive_action_reinitialize", "event/server/alive/action/reinitialize"),
    ])
}

/// The first method is a container, and the second a leaf in it.
fn methods(command: &str) -> Node {
    member(format!("authentication_{command}"), one_of(&["dot1x mab", "mab dot1x", "dot1x", "mab"]))
        .case("dot1x mab", format!("{command}-config/dot1x-config!/mab"))
        .case("mab dot1x", format!("{command}-config/mab-config!/dot1x"))
        .case("dot1x", format!("{command}-config/dot1x-config!"))
        .case("mab", format!("{command}-config/mab-config!"))
}

/// The `access-session` commands, which replace most `authentication` ones under a control policy.
fn access_session() -> Node {
    all([
        leaf("access_session_port_control", "access-session/port-control-config", one_of(PORT_CONTROLS))
            .default_to("force-authorized")
            .order(1),
        leaf("access_session_host_mode", "access-session/host-mode-config/modes", one_of(HOST_MODES))
            .default_to("multi-auth"),
        flag("access_session_closed", "access-session/closed"),
        leaf("service_policy_control_subscriber", "policy:service-policy/type/control/subscriber", name()),
    ])
}
