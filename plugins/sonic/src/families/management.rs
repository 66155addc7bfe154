//! The switch's name, time, logging and logins.

use linecard_sdk::prelude::*;

use crate::kinds::{CAPITALS, ENABLED, any_vrf, field, host, interface, port, worded};
use crate::lockout;

const YES: &[(&str, &str)] = &[("true", "yes"), ("false", "no")];
const SOURCES: &[&str] = &["vrf", "interface_loopback", "interface_port_channel"];

pub(crate) const SYSTEM: Family = Family::new("system", || {
    leaf("hostname", "DEVICE_METADATA[_=localhost]/hostname", matching("[A-Za-z0-9][A-Za-z0-9.-]{0,62}", "leaf1"))
});

pub(crate) const SSH_SERVER: Family = Family::new("ssh_server", || {
    within(
        "SSH_SERVER[_=POLICIES]!",
        [
            field("inactivity_timeout", int(0, 35000)).default_to(15).about("In minutes. 0 is no limit."),
            field("max_sessions", int(0, 100)).default_to(0).about("0 is no limit."),
            field("authentication_retries", int(1, 100)).default_to(6),
            field("login_timeout", int(1, 600)).default_to(120).about("In seconds."),
        ],
    )
});

pub(crate) const DNS: Family = Family::new("dns", || {
    all([
        list("nameservers", "DNS_NAMESERVER[_={address}]", [key("address", ip())]).about("Three at most."),
        within(
            "DNS_OPTIONS[_=GLOBAL]!",
            [
                field("search", set_of(host())),
                field("ndots", int(0, 15)).default_to(1),
                field("timeout", int(1, 30)).default_to(5),
                field("attempts", int(1, 5)).default_to(2),
            ],
        ),
    ])
});

fn management_vrf() -> Node {
    field("vrf", one_of(&["default", "mgmt"])).example("default")
}

pub(crate) const NTP: Family = Family::new("ntp", || {
    all([
        within(
            "NTP[_=global]!",
            [
                field("src_intf", interface()),
                management_vrf(),
                worded("authentication", ENABLED).default_to(false),
                worded("dhcp", ENABLED).default_to(true),
                worded("server_role", ENABLED).default_to(true),
            ],
        ),
        list(
            "keys",
            "NTP_KEY[_={id}]",
            [
                key("id", int(1, 65535)),
                field("type", one_of(&["md5", "sha1", "sha256", "sha384", "sha512"])).default_to("md5"),
                field("value", word(64)).secret().about("In base64."),
                worded("trusted", YES).default_to(false),
            ],
        ),
        list(
            "servers",
            "NTP_SERVER[_={address}]",
            [
                key("address", host()),
                field("association_type", one_of(&["server", "pool"])).default_to("server"),
                worded("iburst", &[("true", "on"), ("false", "off")]).default_to(true),
                field("key", int(1, 65535)).example(7),
                field("resolve_as", host()),
                worded("trusted", YES).default_to(false),
                field("version", int(3, 4)).default_to(4),
            ],
        ),
    ])
})
.needs(SOURCES);

pub(crate) const LOGGING: Family = Family::new("logging", || {
    let severity = || field("severity", one_of(&["none", "debug", "info", "notice", "warn", "error", "crit"]));
    all([
        within(
            "SYSLOG_CONFIG[_=GLOBAL]!",
            [
                severity().default_to("notice"),
                field("rate_limit_interval", int(0, i32::MAX.into())),
                field("rate_limit_burst", int(0, i32::MAX.into())),
            ],
        ),
        list(
            "servers",
            "SYSLOG_SERVER[_={address}]",
            [
                key("address", host()),
                field("port", int(1, 65535)),
                field("protocol", one_of(&["udp", "tcp"])),
                severity(),
                field("source", ip()),
                field("vrf", any_of([any_vrf(), one_of(&["mgmt"])])).example("VrfBlue"),
            ],
        ),
    ])
})
.needs(&["vrf"]);

pub(crate) const AAA: Family = Family::new("aaa", || {
    let methods =
        || field("login", matching(r"((tacacs\+|radius|ldap|local),)*(tacacs\+|radius|ldap|local)", "radius,local"));
    let passkey = |longest: &'static str| field("passkey", matching(longest, "example-key")).secret();
    let timeout = || field("timeout", int(1, 60)).default_to(5);
    let tacacs = || {
        let auth_type = field("auth_type", one_of(&["pap", "chap", "mschap", "login"])).default_to("pap");
        all([auth_type, timeout(), passkey("[^ #,]{1,256}")])
    };
    let radius = || {
        let auth_type = field("auth_type", one_of(&["pap", "chap", "mschapv2"])).default_to("pap");
        all([auth_type, timeout(), passkey("[^ #,]{1,65}"), field("retransmit", int(0, 10)).default_to(3)])
    };
    all([
        group("tacplus", "TACPLUS[_=global]!", [tacacs(), field("src_intf", interface())]),
        list(
            "tacplus_servers",
            "TACPLUS_SERVER[_={address}]",
            [
                key("address", host()),
                tacacs(),
                field("priority", int(1, 64)).default_to(1),
                field("tcp_port", int(1, 65535)).default_to(49),
                management_vrf(),
            ],
        ),
        group("radius", "RADIUS[_=global]!", [radius(), field("src_ip", ip()), field("nas_ip", ip())]),
        list(
            "radius_servers",
            "RADIUS_SERVER[_={address}]",
            [
                key("address", host()),
                radius(),
                field("priority", int(1, 64)),
                field("auth_port", int(1, 65535)).default_to(1812),
                management_vrf(),
            ],
        ),
        group(
            "authentication",
            "AAA[_=authentication]!",
            [
                methods().default_to("local").assess(lockout::method),
                worded("failthrough", CAPITALS).default_to(false),
                worded("fallback", CAPITALS).default_to(false),
            ],
        ),
        group("authorization", "AAA[_=authorization]!", [methods().default_to("local")]),
        group("accounting", "AAA[_=accounting]!", [methods()]),
    ])
})
.needs(SOURCES);

pub(crate) const BANNER: Family = Family::new("banner", || {
    let enabled = leaf("enabled", "state", boolean()).spelled(ENABLED).default_to(false);
    let texts = ["login", "motd", "logout"].map(|name| field(name, banner(16384)));
    within("BANNER_MESSAGE[_=global]!", [enabled.about("No banner is shown without it."), all(texts)])
});

pub(crate) const SNMP: Family = Family::new("snmp", || {
    let access = || one_of(&["RO", "RW"]);
    let password = |name, path| leaf(name, path, matching("[^ @:]{8,64}", "example-password")).secret().permanent();
    let user = json!({
        "type": "Priv", "permission": "RO", "auth_type": "SHA", "auth_password": "example-password",
        "encryption_type": "AES", "encryption_password": "example-password",
    });
    all([
        leaf("contact", "SNMP[_=CONTACT]!/Contact", text(255)),
        leaf("location", "SNMP[_=LOCATION]!/Location", text(255)),
        list(
            "communities",
            "SNMP_COMMUNITY[_={name}]",
            [key("name", matching(r"[^ @,\\'|]{4,32}", "example")).secret(), leaf("type", "TYPE", access()).required()],
        ),
        list(
            "users",
            "SNMP_USER[_={name}]",
            [
                key("name", matching(r"[^ :@,\\'|]{4,32}", "poller")),
                leaf("type", "SNMP_USER_TYPE", one_of(&["Priv"])).required(),
                leaf("permission", "SNMP_USER_PERMISSION", access()).required(),
                leaf("auth_type", "SNMP_USER_AUTH_TYPE", one_of(&["SHA", "MD5", "HMAC-SHA-2"])).required(),
                password("auth_password", "SNMP_USER_AUTH_PASSWORD").required(),
                leaf("encryption_type", "SNMP_USER_ENCRYPTION_TYPE", one_of(&["AES", "DES"])).required(),
                password("encryption_password", "SNMP_USER_ENCRYPTION_PASSWORD").required(),
            ],
        )
        .example(user),
    ])
});

pub(crate) const LLDP: Family = Family::new("lldp", || {
    let state = || all([field("enabled", boolean()).default_to(true), field("mode", one_of(&["RECEIVE", "TRANSMIT"]))]);
    all([
        within(
            "LLDP[_=GLOBAL]!",
            [
                state(),
                field("hello_time", int(5, 254)).default_to(30),
                field("multiplier", int(1, 10)).default_to(4),
                field("system_name", text(255)),
                field("system_description", text(255)),
            ],
        ),
        list("ports", "LLDP_PORT[_={name}]", [key("name", port()), state()]),
    ])
    .assess(crate::kinds::may_go_unread)
});
