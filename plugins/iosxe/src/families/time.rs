//! The clock and NTP.

use linecard_sdk::prelude::*;

use crate::common::{SOURCES, host, interface_choice, interface_text, name};

const MONTHS: &[&str] = &["Jan", "Feb", "Mar", "Apr", "May", "Jun", "Jul", "Aug", "Sep", "Oct", "Nov", "Dec"];
const WEEKDAYS: &[&str] = &["Mon", "Tue", "Wed", "Thu", "Fri", "Sat", "Sun"];

pub(super) const CLOCK: Family = Family::new("clock", || {
    within(
        "clock*",
        [
            flag("calendar_valid", "calendar-valid"),
            together([
                leaf("timezone", "timezone/zone", word(7)).requires("timezone_offset_hours"),
                leaf("timezone_offset_hours", "timezone/hours", int(-23, 23)).requires("timezone"),
                leaf("timezone_offset_minutes", "timezone/minutes", int(0, 59)).default_to(0).requires("timezone"),
            ]),
            group(
                "summer_time",
                "summer-time",
                [leaf("zone", "zone", word(7)), choice([one_summer(), every_summer()])],
            ),
        ],
    )
})
.model("clock");

fn one_summer() -> Node {
    let moment = |end: &str, node: &str| {
        all([
            leaf(format!("{end}_day"), format!("{node}-day"), int(1, 31)),
            leaf(format!("{end}_month"), format!("{node}-month"), one_of(MONTHS)),
            leaf(format!("{end}_year"), format!("{node}-year"), int(1993, 2035)),
            leaf(format!("{end}_time"), format!("{node}-time"), time_of_day()),
        ])
    };
    let offset = leaf("offset", "offset", int(1, 1440)).default_to(60);
    group("date", "", [flag("enable", "date"), moment("start", "start"), moment("end", "date-end"), offset])
}

fn every_summer() -> Node {
    let moment = |end: &str| {
        all([
            leaf(format!("{end}_week"), format!("recurring-{end}"), any_of([int(1, 4), one_of(&["first", "last"])])),
            leaf(format!("{end}_weekday"), format!("recurring-{end}-day"), one_of(WEEKDAYS)),
            leaf(format!("{end}_month"), format!("recurring-{end}-month"), one_of(MONTHS)),
            leaf(format!("{end}_time"), format!("recurring-{end}-time"), time_of_day()),
        ])
    };
    let offset = leaf("offset", "recurring-offset", int(1, 1440)).default_to(60);
    group("recurring", "", [flag("enable", "recurring"), moment("start"), moment("end"), offset])
}

fn time_of_day() -> Kind {
    custom("a time such as \"02:00\"", "02:00", |text| {
        let (hours, minutes) = text.split_once(':')?;
        let (hours, minutes) = (hours.parse::<u8>().ok()?, minutes.parse::<u8>().ok()?);
        (hours < 24 && minutes < 60).then(|| format!("{hours:02}:{minutes:02}").into())
    })
}

pub(super) const NTP: Family = Family::new("ntp", || {
    let access = |level: &str| {
        let member = format!("access_group_{}_acl", level.replace('-', "_"));
        leaf(member, format!("ntp:access-group/{level}/acl"), name())
    };
    within(
        "ntp*",
        [
            flag("authenticate", "ntp:authenticate"),
            flag("logging", "ntp:logging"),
            flag("passive", "ntp:passive"),
            flag("update_calendar", "ntp:update-calendar"),
            leaf("clock_period", "ntp:clock-period", int(0, u32::MAX.into())),
            flag("master", "ntp:master"),
            leaf("master_stratum", "ntp:master/stratum-number", int(1, 15)).default_to(8).requires("master"),
            interface_choice("source_interface", "ntp:source"),
            all(["peer", "query-only", "serve", "serve-only"].map(access)),
            authentication_keys(),
            associations("server"),
            associations("peer"),
        ],
    )
})
.needs(SOURCES)
.model("ntp");

fn authentication_keys() -> Node {
    let modes = one_of(&["md5", "cmac_aes_128", "hmac_sha1", "hmac_sha2_256", "sha1", "sha2"]);
    list(
        "authentication_keys",
        "ntp:authentication-key[number]",
        [
            key("number", int(1, u32::MAX.into())),
            together([
                member("mode", modes).spelled(&[
                    ("md5", "md5-cfg"),
                    ("cmac_aes_128", "cmac-aes-128"),
                    ("hmac_sha1", "hmac-sha1"),
                    ("hmac_sha2_256", "hmac-sha2-256"),
                ]),
                leaf("key", "{mode}", word(255)).secret().write_only(),
                leaf("encryption_type", "encryption-type", int(0, 7)).default_to(0).write_only().requires("key"),
            ]),
            flag("trusted", "../ntp:trusted-key[number]!"),
        ],
    )
}

fn associations(role: &str) -> Node {
    list(
        format!("{role}s"),
        format!("ntp:{role}/server-list[ip-address={{ip}}]"),
        [
            key("ip", host()),
            key("vrf", word(32)).optional(),
            leaf("key", "key", int(1, u32::MAX.into())),
            leaf("version", "version", int(1, 4)).default_to(4),
            flag("prefer", "prefer"),
            flag("burst", "burst-opt"),
            flag("iburst", "iburst-opt"),
            flag("periodic", "periodic"),
            interface_text("source_interface", "source").unless("vrf"),
        ],
    )
    .or(format!("ntp:{role}/vrf[name={{vrf}}]!/server-list[ip-address={{ip}}]"))
}
