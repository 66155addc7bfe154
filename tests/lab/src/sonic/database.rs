//! A Redis database, as SONiC shows it.

use std::collections::{BTreeMap, BTreeSet};

use serde_json::{Value, json};

use super::{Options, Routing};

pub(super) type Entry = BTreeMap<String, Value>;
pub(super) type Table = BTreeMap<String, Entry>;
pub(super) type Database = BTreeMap<String, Table>;

/// The common name of the lab's client certificate.
pub(super) const CLIENT: &str = "linecard";

const PORTS: usize = 32;
const LANES_PER_PORT: usize = 4;

pub(super) fn entries<'a>(database: &'a Database, table: &str) -> impl Iterator<Item = (&'a str, &'a Entry)> {
    database.get(table).into_iter().flatten().map(|(key, entry)| (key.as_str(), entry))
}

pub(super) fn entry<'a>(database: &'a Database, table: &str, key: &str) -> Option<&'a Entry> {
    database.get(table)?.get(key)
}

/// Empty when the field is absent.
pub(super) fn text<'a>(entry: &'a Entry, field: &str) -> &'a str {
    entry.get(field).and_then(Value::as_str).unwrap_or_default()
}

/// The table and key of each entry that differs.
pub(super) fn changes<'a>(before: &'a Database, after: &'a Database) -> BTreeSet<(&'a str, &'a str)> {
    let places = [before, after].into_iter().flatten();
    let places = places.flat_map(|(name, table)| table.keys().map(move |key| (name.as_str(), key.as_str())));
    places.filter(|(table, key)| entry(before, table, key) != entry(after, table, key)).collect()
}

pub(super) fn factory(name: &str, options: &Options) -> Value {
    let port = |index: usize| {
        let first = index * LANES_PER_PORT;
        let lanes: Vec<String> = (first..first + LANES_PER_PORT).map(|lane| lane.to_string()).collect();
        let entry = json!({
            "alias": format!("etp{}", index + 1),
            "index": index.to_string(),
            "lanes": lanes.join(","),
            "speed": "100000",
            "mtu": "9100",
        });
        (format!("Ethernet{first}"), entry)
    };
    let daemons = ["bgp", "dhcp_relay", "gnmi", "lldp", "snmp", "swss", "teamd"].into_iter();
    let daemons = daemons.chain((!options.no_iccpd).then_some("iccpd"));
    let mut config = json!({
        "DEVICE_METADATA": {"localhost": {
            "hostname": name,
            "hwsku": "Lab-32x100G",
            "platform": "x86_64-lab_32x100g-r0",
            "mac": "00:00:5e:00:53:01",
            "type": "LeafRouter",
            "docker_routing_config_mode": if options.routing == Routing::Split { "split" } else { "unified" },
            "frr_mgmt_framework_config": (options.routing != Routing::Bgpcfgd).to_string(),
        }},
        "BANNER_MESSAGE": {"global": {"state": "disabled", "login": "Debian GNU/Linux", "motd": "SONiC", "logout": ""}},
        "FEATURE": daemons.map(|daemon| (daemon, json!({"state": "enabled"}))).collect::<Value>(),
        "GNMI": {"gnmi": {"port": "8080", "user_auth": if options.certificate_login { "cert" } else { "password" }}},
        "MGMT_PORT": {"eth0": {"alias": "eth0", "admin_status": "up"}},
        "MGMT_INTERFACE": {"eth0|127.0.0.1/8": {"gwaddr": "127.0.0.254"}},
        "PORT": (0..PORTS).map(port).collect::<Value>(),
    });
    if options.certificate_login {
        config["GNMI_CLIENT_CERT"] = json!({CLIENT: {"role": ["gnmi_config_db_readwrite", "gnmi_readonly"]}});
    }
    config
}
