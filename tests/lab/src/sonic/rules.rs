//! The `must` and `when` statements of the models, for the tables that configure a switch in a fabric.

use super::database::{Database, Entry, entries, entry, text};

/// A table, what must hold of each of its entries, and the test of that given the key's parts.
type Rule = (&'static str, &'static str, fn(&Database, &[&str], &Entry) -> bool);

const RULES: &[Rule] = &[
    ("VLAN", "vlanid must match the name", |_, key, it| {
        !it.contains_key("vlanid") || key[0].strip_prefix("Vlan") == Some(text(it, "vlanid"))
    }),
    ("VLAN_MEMBER", "a member cannot be routed", |all, key, _| entry(all, "INTERFACE", key[1]).is_none()),
    ("VLAN_MEMBER", "a member cannot be in a port-channel", |all, key, _| {
        with_second_part(all, "PORTCHANNEL_MEMBER", key[1]).next().is_none()
    }),
    ("VLAN_MEMBER", "a port has one untagged VLAN", |all, key, it| {
        let is_untagged = |member: &&Entry| text(member, "tagging_mode") == "untagged";
        !is_untagged(&it) || with_second_part(all, "VLAN_MEMBER", key[1]).filter(is_untagged).count() == 1
    }),
    ("INTERFACE", "an address needs its interface", |all, key, _| entry(all, "INTERFACE", key[0]).is_some()),
    ("VLAN_INTERFACE", "an address needs its interface", |all, key, _| entry(all, "VLAN_INTERFACE", key[0]).is_some()),
    ("VLAN_INTERFACE", "an anycast gateway needs SAG", |all, _, it| {
        matches!(text(it, "static_anycast_gateway"), "" | "false") || entry(all, "SAG", "GLOBAL").is_some()
    }),
    (
        "VLAN_SUB_INTERFACE",
        "a name is short enough and begins with its parent's, and a short one has a vlan",
        |all, key, it| {
            let parent = key[0].split('.').next().unwrap_or_default();
            let exists = |name: &str| entry(all, "PORT", name).or(entry(all, "PORTCHANNEL", name)).is_some();
            let in_full = parent.replacen("Eth", "Ethernet", 1).replacen("Po", "PortChannel", 1);
            key[0].len() <= 15 && (exists(parent) || exists(&in_full) && (key.len() > 1 || it.contains_key("vlan")))
        },
    ),
    ("DNS_OPTIONS", "options need a name server", |all, _, _| all.contains_key("DNS_NAMESERVER")),
    ("NTP", "the management VRF is off", |all, _, it| has_its_vrf(all, it)),
    ("SYSLOG_SERVER", "the management VRF is off", |all, _, it| has_its_vrf(all, it)),
    ("SYSLOG_SERVER", "the source is of another family", |_, key, it| {
        !it.contains_key("source") || [':', '.'].iter().any(|&c| text(it, "source").contains(c) && key[0].contains(c))
    }),
    ("SYSLOG_CONFIG", "a firewall's name needs the format welf", |_, _, it| {
        !it.contains_key("welf_firewall_name") || text(it, "format") == "welf"
    }),
    ("AAA", "authentication by tacacs+ needs a global passkey", |all, key, it| {
        let has_passkey = entry(all, "TACPLUS", "global").is_some_and(|global| global.contains_key("passkey"));
        key[0] != "authentication" || !text(it, "login").contains("tacacs+") || has_passkey
    }),
    ("SNMP_USER", "the protocols and passwords must suit the type", |_, _, it| {
        let suits = |what: &str, is_used: bool, protocols: &[&str]| {
            let [protocol, password] = ["TYPE", "PASSWORD"].map(|part| text(it, &format!("SNMP_USER_{what}_{part}")));
            match is_used {
                true => protocols.contains(&protocol) && password.len() >= 8,
                false => protocol.is_empty() && password.is_empty(),
            }
        };
        let level = text(it, "SNMP_USER_TYPE");
        suits("AUTH", level != "noAuthNoPriv", &["SHA", "MD5", "HMAC-SHA-2"])
            && suits("ENCRYPTION", level == "Priv", &["DES", "AES"])
    }),
    ("MCLAG_DOMAIN", "the session must outlast three keepalives", |_, _, it| {
        let number = |field, default: u32| text(it, field).parse().unwrap_or(default);
        number("keepalive_interval", 1) * 3 <= number("session_timeout", 30)
    }),
    ("MCLAG_UNIQUE_IP", "there is no domain", |all, _, _| all.contains_key("MCLAG_DOMAIN")),
    ("EVPN_ETHERNET_SEGMENT", "the ESI must suit its type", |_, _, it| match (text(it, "type"), text(it, "esi")) {
        ("TYPE_0_OPERATOR_CONFIGURED", esi) => esi.starts_with("00:") && esi.contains(|c| c != '0' && c != ':'),
        (_, esi) => esi == "AUTO",
    }),
    ("PREFIX", "a sequence number is used twice", |all, key, _| {
        let start = format!("{}|{}|", key[0], key[1]);
        let later = all["PREFIX"].range(start.clone()..);
        key.len() == 3 || later.take_while(|(other, _)| other.starts_with(&start)).count() == 1
    }),
    ("ROUTE_MAP", "set_metric needs an action with a value", |_, _, it| {
        !it.contains_key("set_metric") || text(it, "set_metric_action").ends_with("_VALUE")
    }),
    ("BGP_GLOBALS_AF", "a VRF cannot import itself", |_, key, it| text(it, "import_vrf") != key[0]),
    ("DHCPV4_RELAY", "there is no server", |_, _, it| it.contains_key("dhcpv4_servers")),
];

/// The shapes of the keys must have been checked.
pub(super) fn check(config: &Database) -> Result<(), String> {
    for (table, demand, holds) in RULES {
        let breaks = |(key, it): &(&str, &Entry)| !holds(config, &key.split('|').collect::<Vec<_>>(), it);
        if let Some((key, _)) = entries(config, table).find(breaks) {
            return Err(format!("{table}|{key}: {demand}"));
        }
    }
    Ok(())
}

fn with_second_part<'a>(config: &'a Database, table: &str, part: &str) -> impl Iterator<Item = &'a Entry> {
    entries(config, table).filter(move |(key, _)| key.split('|').nth(1) == Some(part)).map(|(_, entry)| entry)
}

fn has_its_vrf(config: &Database, user: &Entry) -> bool {
    let is_on = entry(config, "MGMT_VRF_CONFIG", "vrf_global").is_some_and(|it| text(it, "mgmtVrfEnabled") == "true");
    text(user, "vrf") != "mgmt" || is_on
}
