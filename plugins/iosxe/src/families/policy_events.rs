//! What a control policy does at the events of a subscriber's session, as for 802.1X.

use linecard_sdk::prelude::*;

use crate::common::name;

#[rustfmt::skip]
const EVENTS: &[&str] = &[
    "aaa-available", "absolute-timeout", "agent-found", "authentication-failure", "authentication-success",
    "authorization-failure", "authorization-success", "identity-update", "inactivity-timeout",
    "remote-authentication-failure", "remote-authentication-success", "remote-update", "session-disconnected",
    "session-started", "tag-added", "tag-removed", "template-activated", "template-activation-failed",
    "template-deactivated", "template-deactivation-failed", "timer-expiry", "violation",
];
const METHODS: &[&str] = &["dot1x", "mab", "webauth"];

pub(super) fn events() -> Node {
    let classes = list(
        "classes",
        "class-number[number]",
        [
            key("number", int(1, 254)),
            leaf("class", "class", name()).required().example("always"),
            leaf("execution_type", "execution-type", one_of(&["do-all", "do-until-failure", "do-until-success"]))
                .default_to("do-until-failure"),
            list("actions", "action-number[number]", [key("number", int(1, 254)), action()]),
        ],
    );
    list(
        "events",
        "event[event-type={event_type}]",
        [
            key("event_type", one_of(EVENTS)),
            leaf("match_type", "match-type", one_of(&["match-all", "match-first"]))
                .default_to("match-all")
                .disruptive(),
            classes.whole().disruptive(),
        ],
    )
    .disruptive()
}

/// An entry does one thing.
fn action() -> Node {
    let plain = [
        "authorize",
        "clear-authenticated-data-hosts-on-port",
        "clear-session",
        "err-disable",
        "notify",
        "pause/reauthentication",
        "protect",
        "replace",
        "restrict",
        "resume/reauthentication",
        "unauthorize",
    ];
    let named_after = |path: &str| path.replace(['/', '-'], "_");
    let references = [
        "activate/interface-template",
        "activate/policy/type/control/subscriber",
        "deactivate/interface-template",
        "deactivate/policy/type/control/subscriber",
        "deactivate/service-template",
        "map/attribute-to-service/table",
    ];
    let others = [
        authenticate(),
        activate_service_template(),
        leaf("terminate_config", "terminate-config", one_of(METHODS)),
        leaf("authentication_restart", "authentication-restart", int(1, 65535)),
        leaf("set_domain", "set-domain", one_of(&["data", "switch", "voice"])),
        all([
            leaf("set_timer_name", "set-timer/name", name()).requires("set_timer_value"),
            leaf("set_timer_value", "set-timer/value", int(0, 65535)).requires("set_timer_name"),
        ]),
    ];
    let plain = plain.map(|path| flag(named_after(path), path));
    let references = references.map(|path| leaf(named_after(path), path, name()));
    choice(plain.into_iter().chain(references).chain(others))
}

fn authenticate() -> Node {
    let method_list = |kind: &str| {
        leaf(format!("authenticate_using_{kind}_list"), format!("{kind}-list"), name())
            .formerly("17.18", format!("aaa/{kind}-list"))
    };
    let options = [
        leaf("authenticate_using_priority", "priority", int(1, 254)),
        leaf("authenticate_using_retries", "retries", int(1, 5)),
        leaf("authenticate_using_retry_time", "retry-time", int(0, 65535)),
        flag("authenticate_using_both", "both"),
        leaf("authenticate_using_parameter_map", "parameter-map", name()),
        flag("authenticate_using_aaa_config", "aaa-config").since("17.18"),
        method_list("authc").alias("authenticate_using_aaa_authc_list_legacy"),
        method_list("authz").alias("authenticate_using_aaa_authz_list_legacy"),
    ];
    within(
        "authenticate/using",
        [
            leaf("authenticate_using_method", "method", one_of(METHODS)),
            all(options).requires("authenticate_using_method"),
        ],
    )
}

fn activate_service_template() -> Node {
    const TEMPLATE: &str = "activate_service_template_config_service_template";
    let options = [
        leaf("activate_service_template_config_aaa_list", "aaa-list", name()),
        leaf("activate_service_template_config_precedence", "precedence", int(1, 254)),
        flag("activate_service_template_config_replace_all", "replace-all"),
    ];
    within(
        "activate/service-template-config",
        [leaf(TEMPLATE, "service-template", word(48)), all(options).requires(TEMPLATE)],
    )
}
