//! Console, auxiliary and virtual terminal lines.

use linecard_sdk::prelude::*;

use crate::common::{encoded_secret, name};

/// A device lists lines 0 to 4 apart from the others, and cannot delete them.
const LAST_FIXED_VTY: i64 = 4;
const PROTOCOLS: &[&str] = &["ssh", "telnet", "rlogin", "pad", "lat", "mop", "nasi", "udptn", "acercon"];

pub(super) const LINE: Family = Family::new("line", || {
    let only_line = || key("number", int(0, 0)).default_to(0);
    let stop_bits =
        |default: &'static str| leaf("stopbits", "stopbits", one_of(&["1", "1.5", "2"])).default_to(default);
    within(
        "line*",
        [
            list("consoles", "console[first={number}]", [only_line(), any_line(), stop_bits("2")]).permanent(),
            list("auxes", "aux[first={number}]", [only_line(), any_line(), stop_bits("1")]).permanent(),
            vtys(),
        ],
    )
})
.needs(&["aaa", "access_list_standard", "access_list_extended"])
.model("line");

fn vtys() -> Node {
    list(
        "vtys",
        "vty[first={number_from}]",
        [
            key("number_from", int(0, 98)).example(16),
            leaf("number_to", "last", int(1, 98)).example(20),
            any_line(),
            leaf("authorization_exec", "authorization/exec/authorization-name", name())
                .default_to("default")
                .disruptive(),
            leaf(
                "transport_preferred_protocol",
                "transport/preferred/protocol",
                any_of([one_of(PROTOCOLS), one_of(&["none"])]),
            ),
            transport("input").disruptive(),
            list(
                "access_classes",
                "access-class/acccess-list[direction]",
                [
                    key("direction", one_of(&["in", "out"])),
                    leaf("access_list", "access-list", name()).required().disruptive(),
                    flag("vrf_also", "vrf-also").disruptive(),
                ],
            ),
        ],
    )
    .permanent_if(|vty| vty["number_from"].as_i64().is_some_and(|first| first <= LAST_FIXED_VTY))
    .tidy(split_after_fixed_lines)
    .about("A range that spans lines 4 and 5 is taken as two, which is how the device keeps it.")
}

fn any_line() -> Node {
    all([
        leaf("exec_timeout_minutes", "exec-timeout/minutes", int(0, 35791)).default_to(10),
        leaf("exec_timeout_seconds", "exec-timeout/seconds", int(0, 2_147_483)).default_to(0),
        leaf("session_timeout", "session-timeout/session-timeout-value", int(0, 35791)),
        leaf("escape_character", "escape-character/char", any_of([int(0, 255), word(7)])),
        leaf("privilege_level", "privilege/level/number", int(0, 15)),
        leaf("login_authentication", "login/authentication", name()).default_to("default").disruptive(),
        flag("login_local", "login/local").disruptive(),
        flag("logging_synchronous", "logging/synchronous"),
        flag("monitor", "monitor"),
        encoded_secret(["password", "password/secret"], ["password_type", "password/type"], &["0", "6", "7"]),
        leaf("password_level", "password/level", int(0, 255)).requires("password"),
        transport("output"),
    ])
}

fn transport(direction: &'static str) -> Node {
    within(
        format!("transport/{direction}"),
        [choice([
            leaf(format!("transport_{direction}"), direction, set_of(one_of(PROTOCOLS)))
                .example(json!(["ssh", "telnet"])),
            flag(format!("transport_{direction}_all"), "all"),
            flag(format!("transport_{direction}_none"), "none"),
        ])],
    )
}

fn split_after_fixed_lines(list: &mut Value) {
    let split = |vty: &Value| {
        let number = |name| int(0, 98).canonical(vty.get(name)?)?.as_i64();
        if number("number_from")? > LAST_FIXED_VTY || number("number_to")? <= LAST_FIXED_VTY {
            return None;
        }
        let (mut low, mut high) = (vty.clone(), vty.clone());
        (low["number_to"], high["number_from"]) = (LAST_FIXED_VTY.into(), (LAST_FIXED_VTY + 1).into());
        Some(vec![low, high])
    };
    if let Value::Array(vtys) = list {
        *vtys = vtys.iter().flat_map(|vty| split(vty).unwrap_or_else(|| vec![vty.clone()])).collect();
    }
}
