//! Why a configuration cannot become the running one: the schema's constraints, the commonest of the model's `must`
//! statements, and what the command parser refuses although the model allows it.

use std::collections::BTreeSet;

use super::{CISCO_IA, Model, factory};
use crate::netconf::{ErrorTag, RpcError};
use crate::yang::{Node, Schema, constraints};

const LONGEST_VLAN_NAME: usize = 32;
const LONGEST_ECHO: usize = 240;

/// Faults that `before` has too are let pass, so that an odd configuration, once loaded, can still be edited.
pub(super) fn admit(schema: Schema, model: Model, before: &Node, after: &Node) -> Result<(), RpcError> {
    keeps_ports(model, before, after)?;
    if after.has("native/vtp/mode/client") && before.select("native/vlan") != after.select("native/vlan") {
        return Err(refused_command("vlan", "VTP VLAN configuration not allowed when device is in CLIENT mode."));
    }
    let found = violations(schema, after);
    if found.is_empty() {
        return Ok(());
    }
    let known: BTreeSet<String> = violations(schema, before).iter().map(RpcError::to_string).collect();
    found.into_iter().find(|violation| !known.contains(&violation.to_string())).map_or(Ok(()), Err)
}

/// The error for an edit that passed the schema and failed as a command. It echoes the line, secrets and all.
pub(super) fn refused_command(command: &str, response: &str) -> RpcError {
    let bad_cli = Node::new(CISCO_IA, "bad-cli")
        .with_leaf("bad-command", command)
        .with_leaf("error-location", 0)
        .with_leaf("parser-response", response)
        .with_leaf("parser-context", command);
    RpcError::new(ErrorTag::InvalidValue, "inconsistent value: Device refused one or more commands")
        .with_detail(Node { text: "error_cli".to_owned(), ..Node::new(CISCO_IA, "severity") })
        .with_detail(Node::new(CISCO_IA, "detail").with(bad_cli))
}

/// A node's names and values in a row, which is much like the command that it stands for.
pub(super) fn as_command(node: &Node) -> String {
    let (mut words, mut length, mut pending) = (Vec::new(), 0, vec![node]);
    while let Some(node) = pending.pop().filter(|_| length < LONGEST_ECHO) {
        words.extend([node.name.as_str(), node.text.trim()].into_iter().filter(|word| !word.is_empty()));
        length += node.name.len() + node.text.len();
        pending.extend(node.children.iter().rev().map(|child| &**child));
    }
    words.join(" ")
}

pub(super) fn syncing() -> RpcError {
    RpcError::new(ErrorTag::ResourceDenied, "resource denied: Sync is in progress")
}

fn keeps_ports(model: Model, before: &Node, after: &Node) -> Result<(), RpcError> {
    let names = |config: &Node| -> BTreeSet<String> {
        config.select("native/interface/GigabitEthernet/name").into_iter().map(|name| name.text.clone()).collect()
    };
    let (before, after) = (names(before), names(after));
    let Some(port) = factory::ports(model).into_iter().find(|port| before.contains(port) && !after.contains(port))
    else {
        return Ok(());
    };
    let command = format!("no interface GigabitEthernet{port}");
    Err(refused_command(&command, "% Removal of physical interfaces is not permitted"))
}

fn violations(schema: Schema, config: &Node) -> Vec<RpcError> {
    let mut found = constraints::violations(schema, config);
    found.extend(vlan_names(config));
    found.extend(interfaces(schema, config));
    found.extend(shared_addresses(config));
    for account in
        config.select("native/username").into_iter().filter(|user| user.has("password") && user.has("secret"))
    {
        found
            .push(refused_command(&as_command(account), "ERROR: Can not have both a user password and a user secret."));
    }
    for priority in config.select("native/spanning-tree/vlan/priority") {
        if priority.text.parse::<u32>().is_ok_and(|priority| !priority.is_multiple_of(4096)) {
            found
                .push(must("native/spanning-tree/vlan/priority", &format!("{} is no multiple of 4096", priority.text)));
        }
    }
    found
}

fn must(path: &str, message: &str) -> RpcError {
    RpcError::new(ErrorTag::OperationFailed, message).below(path)
}

fn vlan_names(config: &Node) -> Vec<RpcError> {
    let long_names = config.text_at("native/vtp/version") == Some("3");
    let mut taken = BTreeSet::new();
    let fault = |vlan: &'_ Node| {
        let (id, name) = (vlan.text_at("id")?, vlan.text_at("name")?);
        let cause = if !taken.insert(name.to_owned()) {
            "another VLAN has this name"
        } else if id == "1" {
            "VLAN 1 cannot be renamed"
        } else if !long_names && name.chars().count() > LONGEST_VLAN_NAME {
            "a name of more than 32 characters needs VTP version 3"
        } else {
            return None;
        };
        Some(must(&format!("native/vlan/vlan-list[id='{id}']/name"), cause))
    };
    config.select("native/vlan/vlan-list").into_iter().filter_map(fault).collect()
}

fn interfaces(schema: Schema, config: &Node) -> Vec<RpcError> {
    let vrfs = [config.select("native/vrf/definition/name"), config.select("native/ip/vrf/name")].concat();
    let fault = |interface: &Node| {
        let (kind, vrf) = (&interface.name, interface.text_at("vrf/forwarding"));
        let default = || schema.find(&format!("native/interface/{kind}/switchport-conf/switchport"))?.default();
        let is_switched = || interface.text_at("switchport-conf/switchport").or_else(default) == Some("true");
        let cause = if vrf.is_some_and(|vrf| vrfs.iter().all(|known| known.text != vrf)) {
            "the VRF must be created first and deleted last"
        } else if (vrf.is_some() || interface.has("ip/address/primary")) && is_switched() {
            "an address or a VRF needs switchport set to false"
        } else {
            return None;
        };
        Some(must(&format!("native/interface/{kind}[name='{}']", interface.text_at("name")?), cause))
    };
    config.select("native/interface/*").into_iter().filter_map(fault).collect()
}

fn shared_addresses(config: &Node) -> Vec<RpcError> {
    let mut taken = BTreeSet::new();
    let mut found = Vec::new();
    for interface in config.select("native/interface/*").into_iter().filter(|interface| !interface.has("shutdown")) {
        for address in interface.select("ip/address/*/address") {
            if !taken.insert((interface.text_at("vrf/forwarding"), &address.text)) {
                let response = format!("% {} overlaps with another interface", address.text);
                found.push(refused_command(&format!("ip address {}", address.text), &response));
            }
        }
    }
    found
}
