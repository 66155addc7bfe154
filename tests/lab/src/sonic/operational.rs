//! The databases that tell of ports and neighbours.

use serde_json::{Value, json};

use super::database::{Database, entries, text};
use crate::wiring::{OCTETS, Wiring};

pub(super) fn application(config: &Database, wiring: &Wiring) -> Value {
    let mut tables = json!({"PORT_TABLE": {"PortInitDone": {"lanes": "0"}}});
    for (configured, table) in [("PORT", "PORT_TABLE"), ("PORTCHANNEL", "LAG_TABLE")] {
        for (name, port) in entries(config, configured) {
            let admin = if text(port, "admin_status") == "up" { "up" } else { "down" };
            tables[table][name] =
                json!({"admin_status": admin, "oper_status": if wiring.is_up(name) { admin } else { "down" }});
        }
    }
    for [port, system, remote_port] in wiring.neighbors() {
        tables["LLDP_ENTRY_TABLE"][port] = json!({"lldp_rem_sys_name": system, "lldp_rem_port_id": remote_port});
    }
    tables
}

pub(super) fn counters(config: &Database) -> Value {
    let mut tables = json!({});
    for (number, (name, _)) in entries(config, "PORT").enumerate() {
        let object = format!("oid:0x1000000000{number:03x}");
        let [received, sent] = [OCTETS, 2 * OCTETS].map(|count| count.to_string());
        tables["COUNTERS"][&object] =
            json!({"SAI_PORT_STAT_IF_IN_OCTETS": received, "SAI_PORT_STAT_IF_OUT_OCTETS": sent});
        tables["COUNTERS_PORT_NAME_MAP"][name] = object.into();
    }
    tables
}
