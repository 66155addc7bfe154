//! Method lists. Intent gives the methods in order, and the device holds each in a numbered container.

use linecard_sdk::prelude::*;

use super::users::protect_default_list;
use crate::common::name;

const MOST_METHODS: usize = 4;

/// A list of methods, of which `position` gives the row for each. Rows are named by their number.
fn positional(name: impl Into<String>, position: impl Fn(usize) -> Node) -> Node {
    let split = |methods: &Value| {
        (1..)
            .zip(methods.as_array().into_iter().flatten())
            .map(|(n, method)| (format!("{n}"), method.clone()))
            .collect()
    };
    let join = |parts: &Value| Some(parts.as_object()?.values().cloned().collect());
    computed(name.into(), sequence_of(word(64)), split, join, (1..=MOST_METHODS).map(position))
        .check(|methods| match methods.get(MOST_METHODS) {
            Some(_) => Err(format!("a list takes at most {MOST_METHODS} methods")),
            None => Ok(()),
        })
        .example(json!(["ONE", "TWO", "THREE", "FOUR"]))
}

/// Methods at `path`, in which `#` stands for the position. Each is one of `keywords`, or else a server group.
fn methods(name: impl Into<String>, path: &str, keywords: &'static [&'static str]) -> Node {
    let list = positional(name, |n| {
        let container = path.replace('#', &n.to_string());
        let group = leaf(n.to_string(), format!("{container}/group"), word(64));
        keywords
            .iter()
            .fold(group, |row, keyword| row.case(*keyword, format!("{container}/{}", keyword.replace('_', "-"))))
    });
    keywords.iter().fold(list, |list, keyword| list.example(json!(["ONE", keyword])).example(json!([keyword])))
}

fn list_name() -> Node {
    key("name", word(31))
}

fn command_keys() -> Node {
    all([key("level", int(0, 15)), key("list_name", word(31)).default_to("default")])
}

pub(super) fn authentication() -> Node {
    group(
        "authentication",
        "aaa:authentication",
        [
            list(
                "logins",
                "login[name]",
                [
                    list_name(),
                    methods("methods", "a#", &["local", "local_case", "enable", "line", "none"]).disruptive(),
                ],
            )
            .disruptive()
            .assess(protect_default_list),
            list(
                "dot1xs",
                "dot1x/dot1x-list[name]",
                [list_name(), methods("methods", "a#-config", &["local"]).disruptive()],
            )
            .disruptive(),
            methods("dot1x_defaults", "dot1x/default/a#-config", &["local"]).disruptive(),
            methods("enable_defaults", "enable/default/group#", &["enable", "line", "none"])
                .since("17.15")
                .tidy(unwrap_methods),
        ],
    )
}

pub(super) fn authorization() -> Node {
    let keywords = &["local", "if_authenticated", "none", "tacacs"];
    group(
        "authorization",
        "aaa:authorization",
        [
            flag("config_commands", "config-commands"),
            flag("console", "console"),
            list("execs", "exec[name]", [list_name(), methods("methods", "a#", keywords).disruptive()])
                .disruptive()
                .assess(protect_default_list),
            list(
                "commands",
                "commands[level][list-name={list_name}]",
                [command_keys(), methods("methods", "a#", keywords)],
            ),
            list(
                "networks",
                "network[id={name}]",
                [list_name(), methods("methods", "a#", &["local", "if_authenticated", "none"]).disruptive()],
            )
            .disruptive(),
        ],
    )
}

/// Network as Code writes these methods as `{method: enable}`.
fn unwrap_methods(methods: &mut Value) {
    for method in methods.as_array_mut().into_iter().flatten() {
        let is_plain = |(key, value): (&String, &Value)| key == "method" || key == "cache" && value == false;
        if let Some(name) = method.as_object().filter(|it| it.iter().all(is_plain)).and_then(|it| it.get("method")) {
            *method = name.clone();
        }
    }
}

pub(super) fn accounting() -> Node {
    let session_list = |member: &'static str, path: &'static str| {
        let records = |prefix: &str, container: &'static str| {
            within(
                container,
                [
                    methods(format!("{prefix}_groups"), "group#", &[]),
                    flag(format!("{prefix}_broadcast"), "broadcast"),
                    flag(format!("{prefix}_group_logger"), "logger"),
                ],
            )
        };
        let cases = [flag("none", "none"), records("start_stop", "start-stop"), records("stop_only", "stop-only")];
        list(member, path, [list_name(), choice(cases)])
    };
    group(
        "accounting",
        "aaa:accounting",
        [
            leaf("update_newinfo_periodic", "update/newinfo!/periodic", int(1, 71582)),
            leaf("system_guarantee_first", "system/guarantee-first", boolean()),
            session_list("execs", "exec[name]"),
            session_list("connections", "connection[name]"),
            list(
                "commands",
                "commands[level][list-name={list_name}]",
                [
                    command_keys(),
                    within(
                        "commands-config",
                        [
                            leaf("action_type", "action-type", one_of(&["start-stop", "stop-only"])),
                            methods("groups", "group-config/group#", &[]),
                            flag("group_broadcast", "group-config/broadcast"),
                            flag("group_logger", "group-config/logger"),
                        ],
                    ),
                ],
            ),
            list(
                "networks",
                "network[id={name}]",
                [
                    list_name(),
                    positional("start_stop_groups", |n| {
                        let current =
                            leaf(n.to_string(), format!("a{n}-config/group"), name()).plus("../../mode=start-stop");
                        current.since("17.15").or(format!("start-stop/group-config/group{n}/group")).before("17.15")
                    }),
                ],
            ),
            list("dot1x", "dot1x/accounting-list[name]", [list_name(), start_stop("start_stop_groups", "start_stop")]),
            list(
                "identities",
                "identity/accounting-list[name]",
                [list_name(), start_stop("start_stop_groups", "start_stop")],
            ),
            within("dot1x/default", [start_stop("dot1x_defaults", "dot1x_default_start_stop")]),
            methods("identity_default_start_stop_groups", "identity/default/start-stop/group-config/group#", &[]),
        ],
    )
}

fn start_stop(groups: &str, prefix: &str) -> Node {
    within(
        "start-stop",
        [
            methods(groups, "group-config/group#", &[]),
            flag(format!("{prefix}_broadcast"), "broadcast"),
            flag(format!("{prefix}_group_broadcast"), "group-config/broadcast"),
            flag(format!("{prefix}_group_logger"), "group-config/logger"),
        ],
    )
}
