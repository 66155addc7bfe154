//! Ports, neighbours and sessions, from the databases beside CONFIG_DB.

use linecard_sdk::state::{
    Boot, Counters, Neighbor, Port, PortKind, Session, SessionState, Snapshot, count, members, part, text,
};
use linecard_sdk::{Error, Value};

use crate::gnmi::{self, CONFIG_DB, Gnmi};

const STATE_DATABASES: [&str; 3] = ["APPL_DB", "STATE_DB", "COUNTERS_DB"];
const COUNTERS: [&str; 6] = ["IN_OCTETS", "OUT_OCTETS", "IN_ERRORS", "OUT_ERRORS", "IN_DISCARDS", "OUT_DISCARDS"];

/// What the switch is doing.
pub fn state(session: &impl Gnmi) -> Result<Snapshot, Error> {
    let uptime = part(session.get(&gnmi::other(["proc", "uptime"])))?.unwrap_or_default();
    let total = members(&uptime).find(|(name, _)| name.eq_ignore_ascii_case("total")).and_then(|(_, it)| it.as_f64());
    let neighbor = |(port, heard): (&String, &Value)| Neighbor {
        port: port.clone(),
        system: text(&heard["lldp_rem_sys_name"]),
        remote_port: text(&heard["lldp_rem_port_id"]),
    };
    Ok(Snapshot {
        vendor: "SONiC".into(),
        boot: total.map(|seconds| Boot::SecondsAgo(seconds as u64)),
        ports: part(ports(session))?,
        neighbors: part(table(session, "APPL_DB", "LLDP_ENTRY_TABLE").map(|it| members(&it).map(neighbor).collect()))?,
        sessions: part(sessions(session))?,
    })
}

/// Reads `DATABASE/TABLE`.
pub fn query(session: &impl Gnmi, question: &str) -> Result<String, Error> {
    let is_name = |name: &str| !name.is_empty() && name.chars().all(|c| c.is_ascii_alphanumeric() || c == '_');
    match question.trim().split_once('/') {
        Some((database, name)) if STATE_DATABASES.contains(&database) && is_name(name) => {
            Ok(format!("{:#}\n", table(session, database, name)?))
        }
        _ => Err(Error::Unsupported(format!(
            "a query may not show configuration. It is DATABASE/TABLE, in one of: {}",
            STATE_DATABASES.join(", ")
        ))),
    }
}

fn table(session: &impl Gnmi, database: &str, name: &str) -> Result<Value, Error> {
    session.get(&gnmi::tables(database, [name]))
}

fn ports(session: &impl Gnmi) -> Result<Vec<Port>, Error> {
    let counted = |name| part(table(session, "COUNTERS_DB", name)).map(Result::unwrap_or_default);
    let (objects, counters) = (counted("COUNTERS_PORT_NAME_MAP")?, counted("COUNTERS")?);
    let mut ports = Vec::new();
    for (name, kind) in [("PORT_TABLE", PortKind::Physical), ("LAG_TABLE", PortKind::Aggregate)] {
        // The table also holds markers, such as PortInitDone.
        for (name, port) in
            members(&table(session, "APPL_DB", name)?).filter(|(_, it)| it.get("admin_status").is_some())
        {
            let own = &counters[text(&objects[name])];
            let counters = Counters::named(COUNTERS, |it| count(&own[format!("SAI_PORT_STAT_IF_{it}")]));
            ports.push(Port {
                name: name.clone(),
                kind,
                is_up: port["oper_status"].as_str().map(|it| it == "up"),
                counters,
            });
        }
    }
    Ok(ports)
}

fn sessions(session: &impl Gnmi) -> Result<Vec<Session>, Error> {
    if table(session, CONFIG_DB, "DEVICE_METADATA")?["localhost"]["frr_mgmt_framework_config"] == "true" {
        return Err(Error::Unsupported("SONiC records no BGP sessions while frr_mgmt_framework_config is true".into()));
    }
    let session_of = |(address, peer): (&String, &Value)| Session {
        vrf: "default".into(),
        address: address.clone(),
        state: SessionState::of(&text(&peer["state"])),
        prefixes_received: None,
        prefixes_sent: None,
    };
    Ok(members(&table(session, "STATE_DB", "NEIGH_STATE_TABLE")?).map(session_of).collect())
}

#[cfg(test)]
mod properties;
