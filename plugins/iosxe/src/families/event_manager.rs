//! The Embedded Event Manager and its applets.

use linecard_sdk::kind::decimal;
use linecard_sdk::prelude::*;

use crate::common::{name, severity};
use crate::routing_terms::with_options;

const A_YEAR: f64 = 31_536_000.0;

pub(super) const EVENT_MANAGER: Family =
    Family::new("event_manager", || within("event/eem:manager*", [settings(), applets()])).model("eem");

fn line() -> Kind {
    text(1024)
}

fn yes_or_no(name: &'static str) -> Node {
    let as_word = |yes: Value| if yes == true { "yes" } else { "no" }.into();
    leaf(name, name, one_of(&["yes", "no"])).alias_as(name, boolean(), as_word)
}

fn settings() -> Node {
    let newer = [
        leaf("session_cli_username_privilege", "session/cli/username/privilege_set", int(0, 15))
            .default_to(1)
            .requires("session_cli_username"),
        leaf("history_size_events", "history/size/events", int(0, 50)),
        leaf("history_size_traps", "history/size/traps", int(0, 50)),
        leaf("detector_routing_bootup_delay", "detector/routing/bootup-delay", decimal(0.0, A_YEAR)).example(60),
        group(
            "scheduler_applet_thread_class",
            "scheduler/applet/thread/class",
            [
                leaf("classes", "{}", set_of(one_of(&["default"]))),
                leaf("number", "number", int(1, 65535)).default_to(5),
            ],
        ),
    ];
    all([
        list(
            "environment_variables",
            "environment[name]",
            [key("name", name()), leaf("value", "value", line()).required().permanent()],
        ),
        leaf("session_cli_username", "session/cli/username/username_in_word_set", word(64))
            .formerly("17.15", "session/cli/username/username_in_word[username_in_word={}]"),
        leaf("directory_user_policy", "directory/user/policy", word(255)).example("flash:/policies"),
        all(newer).since("17.15"),
    ])
}

fn applets() -> Node {
    let label =
        key("sequence", word(64)).about("Labels sort as text, so 100 runs before 20. Quote one such as \"1.0\".");
    list(
        "applets",
        "applet[name]",
        [
            key("name", name()),
            leaf("description", "description", line()),
            leaf("authorization", "authorization", one_of(&["bypass"])),
            leaf("class", "class", matching("[A-Z]|default", "A")),
            group("event", "event", [event()]),
            list("actions", "action-config/action[name={sequence}]", [label.example("010"), action()])
                .formerly("17.15", "action[name={sequence}]")
                .whole(),
        ],
    )
}

/// A time in seconds. Before 17.15 it had another leaf, which takes no fraction.
fn seconds(member: &'static str, element: &'static str) -> Node {
    leaf(member, format!("{element}-set"), decimal(0.0, A_YEAR))
        .formerly("17.15", element)
        .only_if(member, Value::is_u64)
        .example(30)
        .example(1.5)
}

fn event() -> Node {
    let limits = || all([seconds("maxrun", "maxrun"), seconds("ratelimit", "ratelimit")]);
    let timer = |trigger| [trigger, leaf("name", "name", name()), limits()];
    let syslog = [
        leaf("pattern", "pattern", line()),
        leaf("occurs", "occurs", int(1, 32)),
        seconds("period", "period"),
        limits(),
    ];
    let track = [
        leaf("object", "track-object-number", int(1, 1000)),
        leaf("state", "state", one_of(&["any", "down", "up"])).default_to("any").requires("object"),
        limits(),
    ];
    let command = [leaf("pattern", "pattern", line()), yes_or_no("sync"), yes_or_no("skip").when("sync", "no")];
    choice([
        group("syslog", "syslog-choice!", syslog),
        group(
            "timer_cron",
            "timer-choice!/cron!",
            timer(leaf("cron_entry", "cron-entry", line()).example("0 3 * * *")),
        ),
        group("timer_watchdog", "timer-choice!/watchdog!", timer(seconds("time", "time"))),
        group("track", "track-choice!", track),
        group("cli", "cli!", command).since("17.15"),
        with_options("none", "none-choice", [seconds("none_maxrun", "maxrun")]),
    ])
}

/// An entry does one thing.
fn action() -> Node {
    let required = |name, path| leaf(name, path, line()).required();
    let optional = |name, path| leaf(name, path, line());
    let comparison = |name, path, [left, operator, right]: [&'static str; 3]| {
        let operator = leaf("operator", operator, one_of(&["eq", "ge", "gt", "le", "lt", "ne"])).required();
        group(name, path, [required("operand1", left), operator, required("operand2", right)])
    };
    let statement = |keyword: &'static str| flag(format!("{keyword}_statement"), keyword);
    let expression = [
        required("pattern", "string-pattern"),
        required("input", "string-input"),
        optional("match_variable", "string-match"),
        optional("submatch1", "string-submatch1").requires("match_variable"),
        optional("submatch2", "string-submatch2").requires("submatch1"),
        optional("submatch3", "string-submatch3").requires("submatch2"),
    ];
    let message =
        [required("message", "msg"), leaf("priority", "priority", severity()), leaf("facility", "facility", name())];
    let always = [
        optional("cli_command", "cli-choice/command"),
        group("syslog", "syslog-option", message),
        group("regexp", "regexp-option", expression),
        comparison("if_statement", "if", ["string-op-1", "keyword", "string-op-2"]),
        statement("end"),
        statement("exit"),
        optional("string_trim", "string/trim"),
        leaf("wait", "wait", int(1, 31_536_000)),
    ];
    let newer = [
        comparison("elseif_statement", "elseif", ["operand1", "operation", "operand2"]),
        comparison("while_statement", "while", ["operand1", "operation", "operand2"]),
        statement("else"),
        statement("break"),
        statement("continue"),
        group("set", "set", [required("variable_name", "varname"), required("variable_value", "value")]),
        group(
            "foreach",
            "foreach",
            [
                required("loop_variable", "loopvar"),
                required("list_variable", "iterator"),
                optional("delimiter", "delimiter"),
            ],
        ),
        group(
            "string_first",
            "string/first",
            [required("string", "string-op-1"), required("substring", "string-op-2")],
        ),
        optional("puts", "puts"),
    ];
    choice(always.into_iter().chain(newer.map(|row| row.since("17.15"))))
}
