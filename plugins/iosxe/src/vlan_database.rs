//! A VTP server or client keeps its VLANs out of the running configuration.

use linecard_sdk::netconf::{Element, Reply, Session};
use linecard_sdk::prelude::*;
use linecard_sdk::{Error, State};

const FILTER: &str =
    r#"<vlans xmlns="http://cisco.com/ns/yang/Cisco-IOS-XE-vlan-oper"><vlan><id/><name/><status/></vlan></vlans>"#;

/// Takes the VLANs from the operational model when the configuration shows none.
pub(crate) fn amend(session: &dyn Session, family: &str, state: &mut State) -> Result<(), Error> {
    if family != "vlan" || state.config.get("vlans").is_some() {
        return Ok(());
    }
    let text = match session.get(FILTER) {
        // A router has no such model.
        Err(Error::Refused(_)) => return Ok(()),
        reply => reply?,
    };
    let reply = Reply::parse(&text)?;
    let vlans: Vec<Value> = reply.root().all("vlans/vlan").into_iter().filter_map(vlan).collect();
    if !vlans.is_empty() {
        state.config["vlans"] = vlans.into();
    }
    Ok(())
}

fn vlan(element: Element<'_>) -> Option<Value> {
    let id = int(1, 4094).parse(&element.text_at("id")?)?;
    let generated_name = format!("VLAN{:04}", id.as_i64()?);
    let mut vlan = json!({"id": id});
    if let Some(name) = element.text_at("name").filter(|name| *name != generated_name) {
        vlan["name"] = text(128).parse(&name)?;
    }
    if element.text_at("status").as_deref() == Some("suspend") {
        vlan["state"] = "suspend".into();
    }
    Some(vlan).filter(|vlan| !is_built_in(vlan))
}

/// VLAN 1, and those reserved for FDDI and Token Ring.
pub(crate) fn is_built_in(vlan: &Value) -> bool {
    matches!(vlan["id"].as_i64(), Some(1 | 1002..=1005))
}
